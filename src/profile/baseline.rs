//! Comparing a profile with a saved one.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::Clock;
use super::report::{Case, FORMAT, Report, Run, Subject, TickTimes, VERSION};
use super::table::{figure, grouped};
use crate::files::{counted, input_name, printable, read_text};

/// Far more than any profile takes.
const MAX_BYTES: u64 = 16 << 20;

/// A slowdown of less than this many milliseconds is noise, whatever its share of the tick.
const NOISE_FLOOR_MS: f64 = 0.002;

/// One run can be slow by ill luck, so a verdict rests on this many unless the user says otherwise.
const LEAST_REPEAT: u32 = 3;

/// A saved [`Report`], to compare later ones with.
// The first release saved no hash, clock or repeats.
#[derive(Debug, Deserialize)]
pub struct Baseline {
    /// What messages call the file.
    #[serde(skip)]
    name: String,
    scenario: Option<String>,
    scenario_hash: Option<String>,
    dimensions: Option<usize>,
    #[serde(default)]
    clock: Clock,
    #[serde(default)]
    repeat: u32,
    runs: Vec<SavedRun>,
}

#[derive(Debug, Deserialize)]
struct SavedRun {
    #[serde(flatten)]
    case: Case,
    ticks: Option<usize>,
    tick_ms: TickTimes,
}

/// The verdict on a report. It displays as a line for each run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    text: String,
    /// Whether any run's median or mean tick is slower by more than the margin.
    pub is_slower: bool,
    /// Each way in which the report was not taken as the baseline was.
    pub warnings: Vec<String>,
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Why a baseline cannot be read, or compared with a report.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BaselineError(String);

impl Baseline {
    /// Reads what [`Report::to_json`] or `carom profile --json` gave.
    ///
    /// # Errors
    /// If the file cannot be read, or is not such a report.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BaselineError> {
        let name = input_name(path.as_ref());
        let text = read_text(path.as_ref(), MAX_BYTES).map_err(|error| BaselineError(error.to_string()))?;
        let baseline = Self::parse(&text).map_err(|why| BaselineError(format!("{name}: {why}")))?;
        Ok(Self { name, ..baseline })
    }

    fn parse(text: &str) -> Result<Self, String> {
        let not_a_profile = |why| format!("not the output of `carom profile --json`: {why}");
        let saved: Value = serde_json::from_str(text).map_err(|error| not_a_profile(error.to_string()))?;
        match saved["version"].as_u64().filter(|_| saved["format"] == FORMAT) {
            None => Err(not_a_profile("it lacks the `format` and `version` of one".to_owned())),
            Some(..=VERSION) => Self::deserialize(saved).map_err(|error| not_a_profile(error.to_string())),
            Some(newer) => Err(format!(
                "this profile is version {newer}, which is newer than this carom reads (version {VERSION})"
            )),
        }
    }

    /// What its ticks were timed by.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// How many times to make a run that is to be compared with this.
    pub fn repeat(&self) -> u32 {
        self.repeat.max(LEAST_REPEAT)
    }

    /// Refuses runs that could not be compared with these.
    pub(super) fn check<'a>(
        &self,
        subject: &Subject,
        mut cases: impl Iterator<Item = &'a Case>,
    ) -> Result<(), BaselineError> {
        let Subject { scenario, dimensions, .. } = subject;
        let why = match self.dimensions {
            Some(saved) if saved != *dimensions => {
                format!("this baseline is of a {saved}D scenario, and {scenario} is {dimensions}D")
            }
            _ if cases.all(|case| self.run(case).is_none()) => {
                "no run in this baseline has the bodies, broad phase and threads of one asked for".to_owned()
            }
            _ => return Ok(()),
        };
        Err(BaselineError(format!("{}: {why}", self.name)))
    }

    fn warnings(&self, report: &Report) -> Vec<String> {
        let scenario = match (&self.scenario, &self.scenario_hash) {
            (Some(saved), _)
                if Path::new(saved).file_name() != Path::new(&report.subject.scenario).file_name() =>
            {
                Some(format!("is of another scenario, {}", printable(saved)))
            }
            (_, Some(hash)) if Some(hash) != report.subject.scenario_hash.as_ref() => {
                Some(format!("is of another scenario, or {} has been edited since", report.subject.scenario))
            }
            _ => None,
        };
        let clock = (self.clock != report.clock).then(|| {
            format!("holds {}, and this is {}", self.clock.description(), report.clock.description())
        });
        let ticks = report.runs.iter().find_map(|run| {
            let saved = self.run(&run.case)?.ticks.filter(|&saved| saved != run.ticks)?;
            Some(format!("timed {}, and this run {}", counted(saved as u64, "tick"), run.ticks))
        });
        [scenario, clock, ticks]
            .into_iter()
            .flatten()
            .map(|how| format!("the baseline {} {how}", self.name))
            .collect()
    }

    /// Judges each run's median and mean tick. Up to `margin` percent slower counts as noise.
    ///
    /// # Errors
    /// If the two have other dimensions, or no run in common.
    pub fn compare(&self, report: &Report, margin: f64) -> Result<Comparison, BaselineError> {
        self.check(&report.subject, report.runs.iter().map(|run| &run.case))?;
        let mut lines = vec![format!("A tick against the baseline, with a noise margin of {margin}%:")];
        let mut is_slower = false;
        for run in &report.runs {
            let Case { bodies, broad_phase, threads } = &run.case;
            let case = format!(
                "{broad_phase}, {} {}, {}",
                grouped(*bodies),
                report.subject.noun,
                counted(*threads as u64, "thread")
            );
            for (verdict, slower) in self.judge(run, margin) {
                lines.push(format!("  {case}: {verdict}"));
                is_slower |= slower;
            }
        }
        Ok(Comparison { text: lines.join("\n"), is_slower, warnings: self.warnings(report) })
    }

    /// A verdict for each figure that both have, and whether it is a slowdown.
    fn judge(&self, run: &Run, margin: f64) -> Vec<(String, bool)> {
        let Some(SavedRun { tick_ms: saved, .. }) = self.run(&run.case) else {
            return vec![("not in the baseline".to_owned(), false)];
        };
        if run.ticks == 0 {
            return vec![("SLOWER, as no tick ended in time".to_owned(), true)];
        }
        let figures = [("median", run.tick_ms.median, saved.median), ("mean", run.tick_ms.mean, saved.mean)];
        let verdicts = figures.into_iter().filter_map(|(name, now, before)| {
            let (now, before) = now.zip(before)?;
            let change = 100.0 * (now / before - 1.0);
            let slower = change > margin && now - before > NOISE_FLOOR_MS;
            let verdict = if slower { "SLOWER" } else { "ok" };
            Some((
                format!("{name} {} ms, was {} ms ({change:+.0}%) {verdict}", figure(now), figure(before)),
                slower,
            ))
        });
        verdicts.collect()
    }

    /// The saved run of this case, if a tick of it ended in time.
    fn run(&self, case: &Case) -> Option<&SavedRun> {
        self.runs.iter().find(|run| run.case == *case && run.tick_ms.median.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_profile_opens_and_only_a_slowdown_beyond_the_margin_fails() {
        let baseline = Baseline::parse(include_str!("../../tests/fixtures/profile_v1.json")).unwrap();
        let before = baseline.run(&Run::taking(1_000, 0.0).case).unwrap().tick_ms.median.unwrap();
        let is_slower = |bodies, factor| baseline.judge(&Run::taking(bodies, before * factor), 25.0)[0].1;
        assert!(!is_slower(1_000, 0.1) && !is_slower(1_000, 1.24) && is_slower(1_000, 1.26));
        assert!(!is_slower(1_234, 100.0));
    }
}
