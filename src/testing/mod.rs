//! Golden-log tests from `cargo test`.
//!
//! A golden log is the log of a run that you have judged right, kept in version control. A check
//! runs again and compares. If the log is missing or differs, the check fails with the report of
//! `carom diff`, and leaves the new log beside the golden one, with `.new` added to its name. To
//! accept new logs, run the tests with `CAROM_ACCEPT=1`.
//!
//! ```no_run
//! use carom::{Scenario, glam::DVec2, testing};
//!
//! // Against its `expect` and tests/level.log.jsonl.
//! testing::assert_scenario("tests/level.ron");
//!
//! // The same level with a system of your own.
//! let mut simulation = Scenario::load("tests/level.ron")?.simulation::<DVec2>()?;
//! simulation.after_step(|simulation| { /* your rules */ });
//! testing::assert_simulation(&mut simulation, 600, "tests/rules.log.jsonl");
//! # Ok::<(), carom::ScenarioError>(())
//! ```
//!
//! A [`Trial`] adds `expect` rules to the second, and a page on which to watch it.

mod check;
mod expect;
mod golden;
mod page;
mod report;
mod run;
#[cfg(feature = "cli")]
pub(crate) mod suite;
mod trial;
mod warnings;

use std::path::Path;

use crate::geometry::Vector;
use crate::sim::Simulation;
pub use check::Checker;
pub(crate) use expect::{Judge, Keep};
pub use report::Failure;
pub use trial::Trial;
pub(crate) use warnings::Warnings;
#[cfg(feature = "cli")]
pub(crate) use {
    expect::Outcome,
    page::{Page, file_title},
    report::{Report, Verdict},
    run::Run,
};

/// Runs the scenario `x.ron` at `path` against its `expect` and its golden log, `x.log.jsonl`. So it does with each
/// case, whose log is `x.CASE.log.jsonl`.
///
/// # Panics
///
/// With the report, if [`Checker::scenario`] fails.
#[track_caller]
pub fn assert_scenario(path: impl AsRef<Path>) {
    if let Err(failure) = Checker::new().scenario(path) {
        panic!("{failure}");
    }
}

/// Steps `simulation` `ticks` times, systems and all, against the log at `golden`.
///
/// # Panics
///
/// With the report, if [`Checker::simulation`] fails.
#[track_caller]
pub fn assert_simulation<V: Vector>(simulation: &mut Simulation<V>, ticks: u64, golden: impl AsRef<Path>) {
    if let Err(failure) = Checker::new().simulation(simulation, ticks, golden) {
        panic!("{failure}");
    }
}
