//! Judging a run by its scenario's `expect`.

mod energy;
mod events;
mod inside;

use std::io;

use crate::geometry::Vector;
use crate::log::Observer;
use crate::scenario::{Claim, Scenario};
use crate::sim::{Event, Simulation};
use energy::Energy;
use events::{First, Tally};
use inside::Inside;

/// Significant digits in a failure: enough to show a near miss, without the last ones' noise.
const DIGITS: usize = 15;

/// Watches a run for one expectation.
trait Check<V: Vector>: Observer<V> {
    /// What is wrong, once the run has ended.
    fn shortfall(&self) -> Option<Shortfall>;
}

struct Shortfall {
    /// What was wanted and what happened, on one line.
    headline: String,
    /// What was seen. It is safe to print.
    evidence: Option<String>,
}

/// Watches a run for all of a scenario's expectations. Only `Inside` and `Energy` look at bodies.
pub(crate) struct Judge<'a, V> {
    scenario: &'a Scenario,
    /// One for each expectation, in order.
    checks: Vec<Box<dyn Check<V> + 'a>>,
}

impl<'a, V: Vector> Judge<'a, V> {
    /// A judge for `simulation`, which has not yet been stepped.
    pub(crate) fn new(scenario: &'a Scenario, simulation: &Simulation<V>) -> Self {
        let check = |claim: &'a Claim| -> Box<dyn Check<V> + 'a> {
            match claim {
                Claim::Count { events, allowed } => Box::new(Tally::count(events, allowed.clone())),
                Claim::Never(events) => Box::new(Tally::count(events, 0..=0)),
                Claim::NoTunnelling(events) => Box::new(Tally::no_tunnelling(events)),
                Claim::First { events, time, within } => Box::new(First::new(events, *time, *within)),
                Claim::Inside { bodies, bounds } => Box::new(Inside::new(bodies, bounds)),
                Claim::Energy { drift } => Box::new(Energy::new(*drift, simulation)),
            }
        };
        Self { scenario, checks: scenario.expectations().iter().map(|entry| check(&entry.claim)).collect() }
    }

    /// A report for each expectation that failed, which points at its line.
    pub(crate) fn failures(&self) -> Vec<String> {
        let judged = self.scenario.expectations().iter().zip(&self.checks);
        let reports = judged.filter_map(|(expectation, check)| {
            let Shortfall { headline, evidence } = check.shortfall()?;
            let report =
                self.scenario.point_at(expectation.place, &format!("expectation failed: {headline}"));
            Some([report].into_iter().chain(evidence).collect::<Vec<_>>().join("\n"))
        });
        reports.collect()
    }
}

impl<V: Vector> Observer<V> for Judge<'_, V> {
    fn see_events(&mut self, events: &[Event<V>]) {
        self.checks.iter_mut().for_each(|check| check.see_events(events));
    }

    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        self.checks.iter_mut().try_for_each(|check| check.see_tick(simulation))
    }
}
