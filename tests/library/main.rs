//! Tests of the public library, one file per behaviour.

mod casts;
mod checkpoints;
mod constructed;
mod contact;
mod edits;
mod extremes;
mod free_flight;
mod gas;
mod golden;
mod jams;
mod levels;
mod near;
mod questions;
mod repeatable;
mod resting;
mod rolling;
mod runs;
mod scenarios;
mod spawn_order;
mod spin;
mod still;
mod touching;
mod trials;
mod turning_edits;
mod warnings;
mod worlds;
