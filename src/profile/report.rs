//! The figures of a profile, as `--json` writes them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::growth::Growth;
use super::sample::Sample;
use super::{Clock, table};
use crate::broad_phase::Method;
use crate::files::rounded;
use crate::sim::Stage;

pub(super) const FORMAT: &str = "carom-profile";
pub(super) const VERSION: u64 = 1;

/// With a smaller share of its bodies present, a run says little about that many.
const FULL_SHARE: f64 = 0.9;

/// The figures of every run. It displays as tables. `docs/profiling.md` says what each figure means.
#[derive(Serialize)]
pub struct Report {
    format: &'static str,
    version: u64,
    #[serde(flatten)]
    pub(super) subject: Subject,
    pub(super) clock: Clock,
    pub(super) repeat: u32,
    /// By broad phase, then from few bodies to many.
    pub(super) runs: Vec<Run>,
    /// For each broad phase that was timed at two sizes or more.
    pub(super) growth: Vec<Growth>,
}

/// What was timed.
#[derive(Serialize)]
pub(super) struct Subject {
    pub(super) scenario: String,
    /// FNV-1a of its text, if it has any, in hexadecimal.
    pub(super) scenario_hash: Option<String>,
    pub(super) dimensions: usize,
    /// What the counts are of.
    #[serde(skip)]
    pub(super) noun: String,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&table::table(self))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

impl Report {
    pub(super) fn new(subject: Subject, clock: Clock, repeat: u32, runs: Vec<Run>) -> Self {
        let mut report =
            Self { format: FORMAT, version: VERSION, subject, clock, repeat, runs, growth: Vec::new() };
        report.growth = report.series().filter_map(Growth::of).collect();
        report
    }

    /// The object that `carom profile --json` prints. Save it as a [`Baseline`](super::Baseline).
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is text")
    }

    /// One for each count whose bodies were not there to be timed. Every broad phase has the same.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let sparse = self.runs.iter().filter_map(|run| Some((run.case.bodies, run.sparse_count()?)));
        BTreeMap::from_iter(sparse).into_iter().map(|(bodies, present)| {
            format!(
                "only {} of the {bodies} bodies were present, on average, in the ticks that were timed; \
                 the rest had not spawned, or had despawned. `--ticks` sets how far a run goes",
                rounded(present, 3)
            )
        })
    }

    /// The runs of each broad phase.
    pub(super) fn series(&self) -> impl Iterator<Item = &[Run]> {
        self.runs.chunk_by(|a, b| a.case.broad_phase == b.case.broad_phase)
    }
}

/// What tells one run from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Case {
    pub(super) bodies: u64,
    /// By name, so that a saved profile can hold one that this release lacks.
    pub(super) broad_phase: String,
    pub(super) threads: usize,
}

impl Case {
    pub(super) fn new(bodies: u64, method: Method, threads: usize) -> Self {
        Self { bodies, broad_phase: method.name().into(), threads }
    }
}

/// The figures of one run. Each is `None` if not one tick ended in time.
#[derive(Serialize)]
pub(super) struct Run {
    #[serde(flatten)]
    pub(super) case: Case,
    /// How many ticks the figures are drawn from.
    pub(super) ticks: usize,
    /// Whether the time limit stopped the run.
    pub(super) cut_short: bool,
    /// The mean over those ticks.
    pub(super) bodies_present: Option<f64>,
    pub(super) tick_ms: TickTimes,
    /// The median of each stage.
    pub(super) stages_ms: BTreeMap<&'static str, Option<f64>>,
    /// The mean of each system that has a name. Many work in only a few ticks, which a median would hide.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) systems_ms: BTreeMap<String, f64>,
    pub(super) ns_per_body: Option<f64>,
    pub(super) pairs_per_tick: Option<f64>,
    pub(super) events_per_tick: Option<f64>,
    pub(super) peak_memory_bytes: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TickTimes {
    pub(super) median: Option<f64>,
    /// The first release did not save it.
    pub(super) mean: Option<f64>,
    pub(super) p99: Option<f64>,
}

impl Run {
    pub(super) fn new(case: Case, samples: &[Sample], cut_short: bool) -> Self {
        let tick = |share| quantile(samples.iter().map(|sample| sample.ms), share);
        let stage = |index: usize| quantile(samples.iter().map(|sample| sample.stages_ms[index]), 0.5);
        let mean = |figure: fn(&Sample) -> f64| {
            (!samples.is_empty()).then(|| samples.iter().map(figure).sum::<f64>() / samples.len() as f64)
        };
        let mut systems_ms = BTreeMap::new();
        for (name, ms) in samples.iter().flat_map(|sample| &sample.systems_ms) {
            *systems_ms.entry(name.clone()).or_default() += ms / samples.len() as f64;
        }
        let bodies_present = mean(|sample| sample.bodies as f64);
        Self {
            ticks: samples.len(),
            cut_short,
            bodies_present,
            tick_ms: TickTimes { median: tick(0.5), mean: mean(|sample| sample.ms), p99: tick(0.99) },
            stages_ms: Stage::ALL
                .iter()
                .enumerate()
                .map(|(index, each)| (each.name(), stage(index)))
                .collect(),
            systems_ms,
            ns_per_body: tick(0.5)
                .zip(bodies_present.filter(|&bodies| bodies > 0.0))
                .map(|(ms, bodies)| ms * 1e6 / bodies),
            pairs_per_tick: mean(|sample| sample.pairs as f64),
            events_per_tick: mean(|sample| sample.events as f64),
            peak_memory_bytes: samples.last().and_then(|sample| sample.peak_bytes),
            case,
        }
    }

    /// How many bodies were present, if that is well short of how many the run is said to have.
    pub(super) fn sparse_count(&self) -> Option<f64> {
        self.bodies_present.filter(|&present| present < FULL_SHARE * self.case.bodies as f64)
    }

    /// The number of bodies and the median tick in milliseconds, if both can go on a logarithmic scale.
    pub(super) fn point(&self) -> Option<(f64, f64)> {
        Some((self.case.bodies as f64, self.tick_ms.median?)).filter(|&(bodies, ms)| bodies > 0.0 && ms > 0.0)
    }

    /// A run of the default broad phase on one thread, with one tick.
    #[cfg(test)]
    pub(super) fn taking(bodies: u64, ms: f64) -> Self {
        let sample = Sample { bodies: bodies as usize, ..Sample::taking(ms) };
        Self::new(Case::new(bodies, Method::default(), 1), &[sample], false)
    }
}

/// The least value that at least `share` of the values do not exceed.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let rank = (share * values.len() as f64).ceil() as usize;
    values.get(rank.checked_sub(1)?).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_by_nearest_rank() {
        let values = || (1..=200).rev().map(f64::from);
        assert_eq!((quantile(values(), 0.5), quantile(values(), 0.99)), (Some(100.0), Some(198.0)));
        assert_eq!(quantile(values().take(1), 0.99), Some(200.0));
        assert_eq!(quantile(values().take(0), 0.5), None);
    }
}
