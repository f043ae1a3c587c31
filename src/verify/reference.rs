//! The same run again, with nothing clever: brute force, scalar code and one thread.

use super::report::Faults;
use super::{Finding, Tick};
use crate::actors::Actors;
use crate::broad_phase::{Method, Simd};
use crate::files::counted;
use crate::geometry::Vector;
use crate::log::Excerpt;
use crate::scenario::{Scenario, ScenarioError};
use crate::sim::{Event, SimError, Simulation};

/// About what the sweep spends on a body in a tick, in comparisons of two boxes.
const SWEEP_WORK: u64 = 500;

/// Steps a second simulation beside the audited one, until they differ or the budget is spent.
pub(super) struct Reference<V: Vector> {
    twin: Option<Simulation<V>>,
    /// Whether one tick of brute force fits the budget. If not, the twin uses the scalar sweep.
    is_brute: bool,
    budget: u64,
    ticks_compared: u64,
    events_compared: u64,
    ticks_skipped: u64,
    faults: Faults,
}

impl<V: Vector> Reference<V> {
    pub fn new(scenario: &Scenario, bodies: u64, budget: u64) -> Result<Self, ScenarioError> {
        let is_brute = bodies * bodies / 2 <= budget;
        let mut plain = scenario.clone();
        plain.set_broad_phase(if is_brute { Method::Brute } else { Method::Sweep });
        plain.set_simd(Simd::Scalar);
        plain.set_threads(1);
        let (ticks_compared, events_compared, ticks_skipped, faults) = Default::default();
        let twin = Some(plain.simulation()?);
        Ok(Self { twin, is_brute, budget, ticks_compared, events_compared, ticks_skipped, faults })
    }

    pub fn see(&mut self, tick: &Tick<V>, actors: &Actors<V>) -> Result<(), SimError> {
        let Some(twin) = &mut self.twin else {
            self.ticks_skipped += 1;
            return Ok(());
        };
        twin.step()?;
        let difference = first_difference(tick, twin, actors);
        self.ticks_compared += 1;
        self.events_compared += tick.events.len() as u64;

        // Brute force compares every pair, and then each new leg with every body.
        let (bodies, legs) = (tick.bodies.len() as u64, tick.legs.len() as u64);
        let work = if self.is_brute { bodies * legs.saturating_sub(bodies / 2) } else { SWEEP_WORK * legs };
        self.budget = self.budget.saturating_sub(work);
        if difference.is_some() || self.budget < work {
            self.twin = None;
        }
        difference.into_iter().for_each(|difference| self.faults.add(tick.number, difference));
        Ok(())
    }

    pub fn finish(self) -> Finding {
        let (ticks, events) = (counted(self.ticks_compared, "tick"), counted(self.events_compared, "event"));
        let method = if self.is_brute { "brute force" } else { "the sweep" };
        let skipped = [
            (!self.is_brute).then(|| "brute force, which is too slow for so many bodies".to_owned()),
            (self.ticks_skipped > 0).then(|| format!("the last {}", counted(self.ticks_skipped, "tick"))),
        ];
        Finding {
            check: "reference",
            checked: format!("{ticks} and {events} against {method}, scalar, on one thread"),
            skipped: skipped.into_iter().flatten().reduce(|one, other| format!("{one}, and {other}")),
            faults: self.faults,
        }
    }
}

fn first_difference<V: Vector>(tick: &Tick<V>, twin: &Simulation<V>, actors: &Actors<V>) -> Option<String> {
    let (ours, theirs) = (&tick.events, twin.events());
    if let Some(at) = (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at)) {
        let [ours, theirs] = [ours.get(at), theirs.get(at)].map(describe);
        return Some(format!("the run has {ours} where the reference has {theirs}"));
    }
    let mut theirs = actors.states(twin);
    let differs = tick.bodies.iter().find(|&ours| theirs.next().as_ref() != Some(ours)).cloned();
    let name = differs.or_else(|| theirs.next())?.name;
    Some(format!("{name} ends the tick differently in the reference"))
}

fn describe<V: Vector>(event: Option<&Event<V>>) -> String {
    let Some(event) = event else { return "no more events".into() };
    let mut table = Excerpt::new(1);
    table.push(event);
    format!("`{}`", table.to_string().lines().last().unwrap_or_default().trim())
}
