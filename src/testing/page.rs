//! A replay page with all that the checks know of its run.

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;

use glam::{DVec2, DVec3};
use serde::Serialize;

use super::Warnings;
use super::expect::{Judge, Keep, Outcome};
use crate::files::{Input, printable_path};
use crate::geometry::Vector;
use crate::log::{self, Diff, LogReader, ReadError, Tolerance};
use crate::replay::Replay;
use crate::scenario::Scenario;

type AnyError = Box<dyn Error + Send + Sync>;

#[derive(Serialize)]
pub(crate) struct Page {
    #[serde(skip)]
    replay: Replay,
    expectations: Vec<Outcome>,
    /// How the run differs from another log.
    against: Option<Diff>,
}

impl Page {
    pub(super) fn new(replay: Replay, expectations: Vec<Outcome>) -> Self {
        Self { replay, expectations, against: None }
    }

    /// Runs a scenario. `progress` is called as each tick ends.
    ///
    /// It fails if the run does, or is too large for a page; the message then says how to cut it down.
    pub(crate) fn record(
        scenario: &Scenario,
        title: &str,
        progress: &(dyn Fn() + Sync),
        warnings: &mut Warnings,
    ) -> Result<Self, AnyError> {
        let record =
            if scenario.dimensions() == 2 { Self::record_in::<DVec2> } else { Self::record_in::<DVec3> };
        record(scenario, title, progress, warnings)
    }

    fn record_in<V: Vector>(
        scenario: &Scenario,
        title: &str,
        progress: &(dyn Fn() + Sync),
        warnings: &mut Warnings,
    ) -> Result<Self, AnyError> {
        Replay::check_census(scenario)?;
        let mut simulation = scenario.simulation::<V>()?;
        let mut judge = Judge::new(scenario, &mut simulation, Keep::All);
        let replay =
            Replay::record(&mut simulation, scenario.ticks(), title, progress, &mut [&mut judge, warnings])?;
        Ok(Self::new(replay, judge.outcomes()))
    }

    /// Compares the run with the `other` log, which is taken as right.
    pub(crate) fn compare(&mut self, other: LogReader, tolerance: Tolerance) -> Result<&Diff, ReadError> {
        let own = LogReader::new(Input::new("this run".into(), self.replay.log()))?;
        Ok(self.against.insert(log::listed_diff(other, own, tolerance)?))
    }

    pub(crate) fn write(&self, output: &mut impl Write) -> io::Result<()> {
        self.replay.write_page(self, output)
    }
}

/// What a page calls a file. Pages get passed around, so the folder stays out of it.
pub(crate) fn file_title(path: &Path) -> String {
    path.file_name().map_or_else(|| printable_path(path), |name| name.to_string_lossy().into())
}
