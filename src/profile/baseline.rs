//! Comparing a profile with a saved one.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::report::{Case, FORMAT, Report, Run, TickTimes, VERSION};
use super::table::{figure, grouped};
use super::{Clock, Failure, Plan};
use crate::files::{counted, input_name, printable, read_text};

/// Far more than any profile takes.
const MAX_BYTES: u64 = 16 << 20;

/// A slowdown of less than this many milliseconds is noise, whatever its share of the tick.
const NOISE_FLOOR_MS: f64 = 0.002;

/// One run can be slow by ill luck, so a verdict rests on this many unless the user says otherwise.
const LEAST_REPEAT: u32 = 3;

/// What is needed of a saved `--json`. The first release saved no hash, clock or repeats.
#[derive(Deserialize)]
pub(crate) struct Baseline {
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

#[derive(Deserialize)]
struct SavedRun {
    #[serde(flatten)]
    case: Case,
    ticks: Option<usize>,
    tick_ms: TickTimes,
}

/// A line for each run, and the verdict.
pub(crate) struct Comparison {
    pub(crate) text: String,
    pub(crate) is_slower: bool,
}

impl Baseline {
    pub(crate) fn load(path: &Path) -> Result<Self, Failure> {
        let name = input_name(path);
        let baseline = Self::parse(&read_text(path, MAX_BYTES)?).map_err(|why| format!("{name}: {why}"))?;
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

    pub(crate) fn clock(&self) -> Clock {
        self.clock
    }

    /// How many times to make a run that is to be compared with this.
    pub(crate) fn repeat(&self) -> u32 {
        self.repeat.max(LEAST_REPEAT)
    }

    /// Refuses a plan whose runs could not be compared with these.
    pub(crate) fn check(&self, plan: &Plan) -> Result<(), String> {
        let dimensions = plan.scenario.dimensions();
        let why = match self.dimensions {
            Some(saved) if saved != dimensions => {
                format!(
                    "this baseline is of a {saved}D scenario, and {} is {dimensions}D",
                    plan.scenario.name()
                )
            }
            _ if plan.cases.iter().all(|case| self.run(case).is_none()) => {
                "no run in this baseline has the bodies, broad phase and threads of one asked for".to_owned()
            }
            _ => return Ok(()),
        };
        Err(format!("{}: {why}", self.name))
    }

    /// Each way in which `report` was not taken as this was.
    pub(crate) fn warnings(&self, report: &Report) -> Vec<String> {
        let scenario = match (&self.scenario, &self.scenario_hash) {
            (Some(saved), _) if Path::new(saved).file_name() != Path::new(&report.scenario).file_name() => {
                Some(format!("is of another scenario, {}", printable(saved)))
            }
            (_, Some(hash)) if *hash != report.scenario_hash => {
                Some(format!("is of another scenario, or {} has been edited since", report.scenario))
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
    pub(crate) fn compare(&self, report: &Report, margin: f64) -> Comparison {
        let mut lines = vec![format!("A tick against the baseline, with a noise margin of {margin}%:")];
        let mut is_slower = false;
        for run in &report.runs {
            let Case { bodies, broad_phase, threads } = &run.case;
            let case =
                format!("{broad_phase}, {} bodies, {}", grouped(*bodies), counted(*threads as u64, "thread"));
            for (verdict, slower) in self.judge(run, margin) {
                lines.push(format!("  {case}: {verdict}"));
                is_slower |= slower;
            }
        }
        Comparison { text: lines.join("\n"), is_slower }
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
