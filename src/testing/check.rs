//! Running a scenario or a simulation, and judging it.

use std::error::Error;
use std::io;
use std::path::Path;

use glam::{DVec2, DVec3};

use super::golden::{GoldenLog, Mismatch};
use super::report::{Failure, Report, Verdict};
use super::run::{Run, ScenarioFile};
use super::{Judge, Keep, Warnings};
use crate::files::{check_distinct, is_dash, printable_path};
use crate::geometry::Vector;
use crate::log::{self, Tolerance};
use crate::scenario::Scenario;
use crate::sim::Simulation;

/// The environment variable that makes checks accept.
const ACCEPT_VARIABLE: &str = "CAROM_ACCEPT";

/// Bytes of a new log that are held in memory. A longer one goes to a temporary file.
const LOG_IN_MEMORY: usize = 8 << 20;

/// Checks runs against golden logs, for when the `assert_` functions need a tolerance or must not panic.
///
/// ```no_run
/// carom::testing::Checker::new().tolerance(1e-9).scenario("tests/level.ron")?;
/// # Ok::<(), carom::testing::Failure>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Checker {
    tolerance: Option<f64>,
    accept: bool,
    /// What a report says of a new log whose expectations hold.
    advice: &'static str,
    keep: Keep,
}

impl Default for Checker {
    fn default() -> Self {
        Self::new()
    }
}

impl Checker {
    /// Compares exactly. It accepts if the environment variable `CAROM_ACCEPT` is `1` or `true`.
    pub fn new() -> Self {
        let accept = std::env::var_os(ACCEPT_VARIABLE).is_some_and(|value| value == "1" || value == "true");
        Self {
            tolerance: None,
            accept,
            advice: "If it is right, run again with CAROM_ACCEPT=1.",
            keep: Keep::First,
        }
    }

    /// The checker of `carom test`, which only its flags steer.
    #[cfg(feature = "cli")]
    pub(crate) fn from_flags(accept: bool, tolerance: Option<f64>, has_set: bool, keep: Keep) -> Self {
        let advice = match has_set {
            true => {
                "It is of a run with --set, and cannot be accepted. To judge by `expect` alone, add --set 'golden: false'."
            }
            false => "If it is right, run again with --accept.",
        };
        Self { tolerance, accept, advice, keep }
    }

    /// Lets numbers differ by this much, as `carom diff --tolerance` does.
    ///
    /// # Panics
    ///
    /// If `tolerance` is negative or not finite.
    #[track_caller]
    pub fn tolerance(self, tolerance: f64) -> Self {
        assert!(tolerance.is_finite() && tolerance >= 0.0, "a tolerance must be finite, and zero or more");
        Self { tolerance: Some(tolerance), ..self }
    }

    /// Sets whether a golden log that is missing or differs is replaced, whatever the environment
    /// says. That of a scenario whose expectations fail never is.
    pub fn accept(self, accept: bool) -> Self {
        Self { accept, ..self }
    }

    /// Runs the scenario `x.ron` at `path` against its `expect` and, unless it says
    /// `golden: false`, against `x.log.jsonl`. So it does with each case, whose log is `x.CASE.log.jsonl`.
    pub fn scenario(&self, path: impl AsRef<Path>) -> Result<(), Failure> {
        let file = ScenarioFile::load(path.as_ref());
        let failures = Vec::from_iter(
            file.runs().filter_map(|run| Some(self.report_on(run).into_result(&run.name()).err()?.0)),
        );
        if failures.is_empty() { Ok(()) } else { Err(Failure(failures.join("\n\n"))) }
    }

    /// Steps `simulation` `ticks` times, and compares its log with the one at `golden`.
    pub fn simulation<V: Vector>(
        &self,
        simulation: &mut Simulation<V>,
        ticks: u64,
        golden: impl AsRef<Path>,
    ) -> Result<(), Failure> {
        let golden = golden.as_ref();
        reporting(|report| self.run(simulation, ticks, None, Some(golden), report))
            .into_result(&printable_path(golden))
    }

    /// With a seed in place of its own, a scenario is judged by its `expect` alone.
    pub(crate) fn report_on(&self, run: Run) -> Report {
        reporting(|report| {
            let (scenario, path, seed) = (run.read()?, run.file.path.as_path(), run.seed);
            if seed.is_some() {
                let lacks = [
                    (scenario.expectations().is_empty(), "it has no `expect`, so no seed can fail"),
                    (scenario.census().in_swarms == 0, "it has no swarm, so every seed gives the same run"),
                ];
                report.warnings.extend(lacks.into_iter().filter(|lack| lack.0).map(|lack| lack.1.into()));
            }
            report.warnings.extend_from_slice(scenario.warnings());
            report.files.extend(scenario.files().into_iter().map(Path::to_path_buf));
            let golden = run.golden_path();
            if !scenario.golden() && run.fields.is_empty() && golden.exists() {
                report.warnings.push(format!(
                    "{} is orphaned: its scenario says `golden: false`",
                    printable_path(&golden)
                ));
            }
            if scenario.golden() && seed.is_none() && is_dash(path) {
                return Err("standard input has no golden log: name a file, or say `golden: false`".into());
            }
            check_distinct(&[&[path], &scenario.files()[..]].concat(), &[&golden])?;
            let golden = (scenario.golden() && seed.is_none()).then_some(&*golden);
            golden.map_or(Ok(()), |_| run.check_golden_is_own())?;
            match scenario.dimensions() {
                2 => self.run(
                    &mut scenario.simulation::<DVec2>()?,
                    scenario.ticks(),
                    Some(&scenario),
                    golden,
                    report,
                ),
                _ => self.run(
                    &mut scenario.simulation::<DVec3>()?,
                    scenario.ticks(),
                    Some(&scenario),
                    golden,
                    report,
                ),
            }
        })
    }

    /// Judges a run by the expectations of `scenario` and by the log at `golden`, as far as it has them.
    fn run<V: Vector>(
        &self,
        simulation: &mut Simulation<V>,
        ticks: u64,
        scenario: Option<&Scenario>,
        golden: Option<&Path>,
        report: &mut Report,
    ) -> Result<(), Box<dyn Error>> {
        let mut judge = scenario.map(|scenario| Judge::new(scenario, simulation, self.keep));
        let mut warnings = Warnings::default();
        let mut new_log = tempfile::spooled_tempfile(LOG_IN_MEMORY);
        let output: &mut (dyn io::Write + Send) =
            if golden.is_some() { &mut new_log } else { &mut io::sink() };
        log::run(simulation, ticks, output, &mut [&mut judge, &mut warnings])?;
        report.warnings.extend(warnings.into_lines());
        report.add_outcomes(judge.iter().flat_map(Judge::outcomes).collect());
        golden.map_or(Ok(()), |golden| self.settle(&GoldenLog::at(golden), &mut new_log, report))
    }

    pub(super) fn allowance(&self) -> Tolerance {
        Tolerance::new(self.tolerance, None)
    }

    /// Compares `new_log` with the golden one, and accepts it or leaves it pending if they differ.
    pub(super) fn settle(
        &self,
        golden: &GoldenLog,
        new_log: &mut (impl io::Read + io::Seek),
        report: &mut Report,
    ) -> Result<(), Box<dyn Error>> {
        let met_expectations = report.verdict == Verdict::Passed;
        let Some(mismatch) = golden.compare(new_log, self.allowance())? else {
            return Ok(golden.clear_pending()?);
        };
        if self.accept && met_expectations {
            golden.replace(new_log)?;
            report.add(Verdict::Accepted, format_args!("Wrote {}.", golden.name()));
            return Ok(());
        }
        match mismatch {
            Mismatch::Outdated => return Ok(golden.clear_pending()?),
            Mismatch::Missing => {
                report.add(Verdict::Failed, format_args!("There is no golden log {}.", golden.name()))
            }
            Mismatch::Damaged(error) => report.add(Verdict::Broken, error),
            Mismatch::Differs(diff) => report.add_diff(*diff),
        }
        golden.leave_pending(new_log)?;
        let advice =
            if met_expectations { self.advice } else { "It cannot be accepted while an expectation fails." };
        report.add_advice(format_args!("The new log is {}. {advice}", golden.pending_name()));
        Ok(())
    }
}

/// The report that `check` fills in. An error that stops it is the last paragraph.
pub(super) fn reporting(check: impl FnOnce(&mut Report) -> Result<(), Box<dyn Error>>) -> Report {
    let mut report = Report::default();
    if let Err(error) = check(&mut report) {
        report.add(Verdict::Broken, error);
    }
    report
}
