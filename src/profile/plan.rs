//! The runs with which `carom profile` times a scenario, by number of bodies and by broad phase.
//!
//! Each run is timed in a process of its own. That is the only way to stop a tick that would take
//! minutes, and to see the peak memory of one run apart from the others.

use std::error::Error;
use std::hash::Hasher;
use std::process::Command;
use std::time::Duration;

use fnv::FnvHasher;

use super::report::{Case, Report, Subject};
use super::timing::Timing;
use super::worker::Job;
use super::{Baseline, BaselineError, Clock, supervisor};
use crate::broad_phase::Method;
use crate::scenario::{Scenario, ScenarioError};
use crate::threads;

pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// The sizes tried beside the scenario's own, unless others are asked for.
const USUAL_COUNTS: [u64; 3] = [1_000, 10_000, 100_000];

/// Those sizes are left out where copies of the scenario would have more corners, keys and the like than this.
/// It keeps their loading to seconds.
const USUAL_BULK: u64 = 2_000_000;

/// Unless told, a run is as long as the scenario, but long enough for a median and no longer than needed.
const USUAL_TICKS: [u64; 2] = [30, 600];

/// What the user asks for. An empty list or `None` leaves the choice open.
pub(crate) struct Request {
    pub(crate) counts: Vec<u64>,
    pub(crate) methods: Vec<Method>,
    pub(crate) ticks: Option<u64>,
    pub(crate) threads: Option<usize>,
    pub(crate) clock: Clock,
    /// How many times each run is made.
    pub(crate) repeat: u32,
    /// How long one run may tick before it is cut short.
    pub(crate) time_limit: Duration,
}

/// The runs that will answer a [`Request`].
pub(crate) struct Plan<'a> {
    scenario: &'a Scenario,
    /// By broad phase, then from few bodies to many.
    cases: Vec<Case>,
    own_count: u64,
    ticks: u64,
    clock: Clock,
    repeat: u32,
    time_limit: Duration,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(scenario: &'a Scenario, request: &Request) -> Result<Self, ScenarioError> {
        let census = scenario.census();
        let own_count = census.listed + census.in_swarms;
        let mut counts = request.counts.clone();
        counts.iter().try_for_each(|&count| scenario.check_count(count))?;
        if counts.is_empty() {
            let adds_news = |&count: &u64| count > 2 * census.listed && count.abs_diff(own_count) > count / 2;
            let is_cheap = |&count: &u64| own_count > 0 && scenario.copied_bulk(count) <= USUAL_BULK;
            counts.extend(USUAL_COUNTS.into_iter().filter(adds_news).filter(is_cheap));
            counts.push(own_count);
        }
        counts.sort_unstable();
        counts.dedup();

        let methods = if request.methods.is_empty() { &[Method::default()] } else { &request.methods[..] };
        let distinct =
            methods.iter().enumerate().filter(|&(index, method)| !methods[..index].contains(method));
        let threads = request.threads.unwrap_or_else(threads::count);
        let cases = distinct
            .flat_map(|(_, &method)| counts.iter().map(move |&bodies| Case::new(bodies, method, threads)));
        let ticks = request.ticks.unwrap_or(scenario.ticks().clamp(USUAL_TICKS[0], USUAL_TICKS[1]));
        request.ticks.map(|ticks| scenario.check_ticks(ticks)).transpose()?;
        let &Request { clock, repeat, time_limit, .. } = request;
        Ok(Self { scenario, cases: cases.collect(), own_count, ticks, clock, repeat, time_limit })
    }

    /// How many runs there are, repeats included.
    pub(crate) fn len(&self) -> usize {
        self.cases.len().saturating_mul(self.repeat as usize)
    }

    /// Times every run. `worker` makes a command that calls [`work`]; `done` is called after each run.
    pub(crate) fn measure(&self, worker: impl Fn() -> Command, done: impl Fn()) -> Result<Report, Failure> {
        let mut timings: Vec<Timing> = self.cases.iter().map(|_| Timing::default()).collect();
        // In rounds, so that one busy spell of the machine does not spoil every repeat of a case.
        for _ in 0..self.repeat {
            // If not one tick of fewer bodies ended in time, none of more will.
            let mut hopeless: Option<&str> = None;
            for (case, timing) in self.cases.iter().zip(&mut timings) {
                if !timing.cut_short && hopeless != Some(&case.broad_phase) {
                    timing.merge(supervisor::supervise(worker(), &self.job(case))?);
                }
                hopeless = timing.samples.is_empty().then_some(&case.broad_phase);
                done();
            }
        }
        let runs =
            self.cases.iter().zip(timings).map(|(case, timing)| timing.into_run(case.clone(), self.ticks));
        Ok(Report::new(self.subject(), self.clock, self.repeat, runs.collect()))
    }

    /// Refuses a `baseline` whose runs could not be compared with these.
    pub(crate) fn check(&self, baseline: &Baseline) -> Result<(), BaselineError> {
        baseline.check(&self.subject(), self.cases.iter())
    }

    fn subject(&self) -> Subject {
        let (scenario, mut hash) = (self.scenario, FnvHasher::default());
        hash.write(scenario.text().as_bytes());
        let scenario_hash = Some(format!("{:016x}", hash.finish()));
        Subject {
            scenario: scenario.name().into(),
            scenario_hash,
            dimensions: scenario.dimensions(),
            noun: "bodies".into(),
        }
    }

    fn job(&self, case: &Case) -> Job {
        Job {
            draft: self.scenario.draft(),
            case: case.clone(),
            resize: case.bodies != self.own_count,
            ticks: self.ticks,
            clock: self.clock,
            time_limit: self.time_limit,
        }
    }
}
