//! Tests that drive the real binary, one file per behaviour.
#![cfg(feature = "cli")]

mod diff;
mod expect;
mod golden;
mod nothing_lost;
mod run;
mod support;
mod tutorial;
mod usage;
