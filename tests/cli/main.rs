//! Tests that drive the real binary, one file per behaviour.
#![cfg(feature = "cli")]

#[cfg(unix)]
mod browser;
mod cases;
mod diff;
mod docs;
mod expect;
mod failures;
mod golden;
#[cfg(feature = "import")]
mod levels;
#[cfg(target_os = "linux")]
mod limits;
mod nothing_lost;
mod ordinary;
mod pinned;
mod profile;
#[cfg(feature = "import")]
mod recorded;
mod run;
mod scenario_files;
mod search;
mod states;
mod support;
mod usage;
mod variations;
mod verify;
mod view;
mod warnings;
