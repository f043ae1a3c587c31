//! Tests of the public library, one file per behaviour.

mod contact;
mod edits;
mod extremes;
mod free_flight;
mod gas;
mod golden;
mod jams;
mod questions;
mod repeatable;
mod resting;
mod runs;
mod scenarios;
mod spawn_order;
mod still;
mod warnings;
mod worlds;
