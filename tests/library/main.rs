//! Tests of the public library, one file per behaviour.

mod golden;
mod scenarios;
