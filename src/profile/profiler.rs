//! Timing the simulations that a program builds.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::Clock;
use super::report::{Case, Report, Subject};
use super::sample::{Sample, WARM_UP_TICKS};
use super::timing::Timing;
use crate::geometry::Vector;
use crate::sim::{SimError, Simulation};
use crate::threads;

/// Times a simulation at several sizes, in this process. Use a release build.
#[derive(Clone, Debug)]
#[must_use]
pub struct Profiler {
    name: String,
    counts: BTreeSet<u64>,
    noun: String,
    ticks: u64,
    clock: Clock,
    repeat: u32,
    time_limit: Duration,
}

impl Profiler {
    /// For a simulation that the report calls `name`, with each of some `counts`.
    pub fn new(name: impl Into<String>, counts: impl IntoIterator<Item = u64>) -> Self {
        let (name, counts, noun) = (name.into(), counts.into_iter().collect(), "bodies".into());
        Self {
            name,
            counts,
            noun,
            ticks: 120,
            clock: Clock::Wall,
            repeat: 1,
            time_limit: Duration::from_secs(10),
        }
    }

    /// Sets what the tables call the things that are counted, such as `"players"`. They are bodies by default.
    pub fn counting(self, noun: impl Into<String>) -> Self {
        Self { noun: noun.into(), ..self }
    }

    /// Sets how many ticks are timed, after three of warm-up. 120 by default.
    pub fn ticks(self, ticks: u64) -> Self {
        Self { ticks: ticks.max(1), ..self }
    }

    /// Sets what they are timed by.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Makes each run so many times, and takes each tick at its quickest. Use at least 3 with a baseline.
    pub fn repeat(self, repeat: u32) -> Self {
        Self { repeat: repeat.max(1), ..self }
    }

    /// Cuts a run short at the first tick that ends after this long. Ten seconds by default.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Has `build` make a simulation for each run, which is not timed, and steps that.
    ///
    /// # Errors
    /// If `build` or a step fails.
    pub fn run<V: Vector, E: From<SimError>>(
        &self,
        mut build: impl FnMut(u64) -> Result<Simulation<V>, E>,
    ) -> Result<Report, E> {
        let mut runs: Vec<(Case, Timing)> = Vec::new();
        // In rounds, so that one busy spell of the machine does not spoil every repeat of a run.
        for round in 0..self.repeat {
            for (place, &count) in self.counts.iter().enumerate() {
                if round == 0 {
                    let mut simulation = build(count)?;
                    let settings = simulation.settings();
                    let case = Case::new(
                        count,
                        settings.broad_phase,
                        settings.threads.unwrap_or_else(threads::count),
                    );
                    runs.push((case, self.time(&mut simulation)?));
                } else if !runs[place].1.cut_short {
                    runs[place].1.merge(self.time(&mut build(count)?)?);
                }
            }
        }
        let subject = Subject {
            scenario: self.name.clone(),
            scenario_hash: None,
            dimensions: V::DIM,
            noun: self.noun.clone(),
        };
        let runs = runs.into_iter().map(|(case, timing)| timing.into_run(case, self.ticks));
        Ok(Report::new(subject, self.clock, self.repeat, runs.collect()))
    }

    fn time<V: Vector>(&self, simulation: &mut Simulation<V>) -> Result<Timing, SimError> {
        let (start, ticks) = (Instant::now(), self.ticks.saturating_add(WARM_UP_TICKS as u64));
        let in_time = (0..ticks).take_while(|&tick| tick == 0 || start.elapsed() < self.time_limit);
        let samples: Vec<Sample> =
            in_time.map(|_| Sample::of_step(simulation, self.clock.timer())).collect::<Result<_, _>>()?;
        Ok(Timing { cut_short: (samples.len() as u64) < ticks, samples })
    }
}
