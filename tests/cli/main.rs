//! Tests that drive the real binary, one file per behaviour.
#![cfg(feature = "cli")]

mod support;
mod usage;
