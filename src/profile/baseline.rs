//! Comparing a profile with a saved one.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::report::{Case, FORMAT, Report, Run, TickTimes, VERSION};
use super::table::{figure, grouped};
use super::{Failure, Plan};
use crate::files::{counted, input_name, read_text};

/// Far more than any profile takes.
const MAX_BYTES: u64 = 16 << 20;

/// A slowdown of less than this many milliseconds is noise, whatever its share of the tick.
const NOISE_FLOOR_MS: f64 = 0.002;

/// What is needed of a saved `--json`.
#[derive(Deserialize)]
pub(crate) struct Baseline {
    runs: Vec<SavedRun>,
}

#[derive(Deserialize)]
struct SavedRun {
    #[serde(flatten)]
    case: Case,
    tick_ms: TickTimes,
}

/// A line for each run, and the verdict.
pub(crate) struct Comparison {
    pub(crate) text: String,
    pub(crate) is_slower: bool,
}

impl Baseline {
    /// Reads a saved profile, which must have a run in common with `plan`.
    pub(crate) fn load(path: &Path, plan: &Plan) -> Result<Self, Failure> {
        let name = input_name(path);
        let baseline = Self::parse(&read_text(path, MAX_BYTES)?).map_err(|why| format!("{name}: {why}"))?;
        if plan.cases.iter().all(|case| baseline.median(case).is_none()) {
            let why = "no run in this baseline has the bodies, broad phase and threads of one asked for";
            return Err(format!("{name}: {why}").into());
        }
        Ok(baseline)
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

    /// Judges each run's median tick. Up to `margin` percent slower counts as noise.
    pub(crate) fn compare(&self, report: &Report, margin: f64) -> Comparison {
        let mut lines = vec![format!("Median tick against the baseline, with a noise margin of {margin}%:")];
        let mut is_slower = false;
        for run in &report.runs {
            let (verdict, slower) = self.judge(run, margin);
            let Case { bodies, broad_phase, threads } = &run.case;
            lines.push(format!(
                "  {broad_phase}, {} bodies, {}: {verdict}",
                grouped(*bodies),
                counted(*threads as u64, "thread")
            ));
            is_slower |= slower;
        }
        Comparison { text: lines.join("\n"), is_slower }
    }

    fn judge(&self, run: &Run, margin: f64) -> (String, bool) {
        let Some(before) = self.median(&run.case) else { return ("not in the baseline".to_owned(), false) };
        let Some(now) = run.tick_ms.median else {
            return ("SLOWER, as no tick ended in time".to_owned(), true);
        };
        let change = 100.0 * (now / before - 1.0);
        let slower = change > margin && now - before > NOISE_FLOOR_MS;
        let verdict = if slower { "SLOWER" } else { "ok" };
        (format!("{} ms, was {} ms ({change:+.0}%) {verdict}", figure(now), figure(before)), slower)
    }

    fn median(&self, case: &Case) -> Option<f64> {
        self.runs.iter().find(|run| run.case == *case)?.tick_ms.median
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_profile_opens_and_only_a_slowdown_beyond_the_margin_fails() {
        let baseline = Baseline::parse(include_str!("../../tests/fixtures/profile_v1.json")).unwrap();
        let before = baseline.median(&Run::taking(1_000, 0.0).case).unwrap();
        let is_slower = |bodies, factor| baseline.judge(&Run::taking(bodies, before * factor), 25.0).1;
        assert!(!is_slower(1_000, 0.1) && !is_slower(1_000, 1.24) && is_slower(1_000, 1.26));
        assert!(!is_slower(1_234, 100.0));
    }
}
