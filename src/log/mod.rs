//! Collision logs in JSON Lines: writing, reading and comparing them.

// Parts of this serve only the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod diff;
mod excerpt;
mod line;
mod read;
mod record;
mod run;
mod state;
mod write;

pub(crate) use diff::{Diff, Tolerance, diff, listed_diff};
pub(crate) use excerpt::{Excerpt, crowd, names_of};
pub(crate) use read::{LogReader, ReadError};
pub(crate) use run::{Observer, RunError, run};
pub(crate) use state::write_state;
pub(crate) use write::kind_name;

/// The `format` of a `start` line.
const FORMAT: &str = "carom-log";
/// The version that is written, and the newest that is read.
const VERSION: u64 = 1;

/// Property tests that try the same `cases` on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[cfg(test)]
fn reader_of(log: impl Into<Vec<u8>>) -> Result<LogReader<'static>, ReadError> {
    LogReader::new(crate::files::Input::new("log".into(), std::io::Cursor::new(log.into())))
}
