//! Judging a run by its scenario's `expect`.

mod energy;
mod events;
mod inside;
mod lookout;
mod pairs;
#[cfg(test)]
mod tests;

use std::io;

use crate::geometry::Vector;
use crate::log::Observer;
use crate::scenario::{Claim, EventName, Scenario};
use crate::sim::{Event, EventKind, Pair, Simulation};
use energy::Energy;
use events::Watch;
use inside::Fences;
use lookout::Lookout;

/// Significant digits in a failure: enough to show a near miss, without the last ones' noise.
const DIGITS: usize = 15;

struct Shortfall {
    /// What was wanted and what happened, on one line.
    headline: String,
    /// What was seen. It is safe to print.
    evidence: Option<String>,
}

/// Watches a run for all of a scenario's expectations. Only `Inside` and `Energy` look at bodies.
pub(crate) struct Judge<'a, V: Vector> {
    scenario: &'a Scenario,
    events: Lookout<'a>,
    /// Sees only the events that tunnel.
    tunnels: Lookout<'a>,
    /// Sees only the solids that enter each other, for the expectations that would not notice.
    intrusions: Option<Lookout<'a>>,
    fences: Fences<V>,
    energy: Option<Energy>,
}

impl<'a, V: Vector> Judge<'a, V> {
    /// A judge for `simulation`, which has not yet been stepped.
    pub(crate) fn new(scenario: &'a Scenario, simulation: &Simulation<V>) -> Self {
        let (mut events, mut tunnels, mut fences, mut energy) = (vec![], vec![], Fences::default(), None);
        for (number, expectation) in scenario.expectations().iter().enumerate() {
            match &expectation.claim {
                Claim::Count { events: chosen, allowed } => events.push(Watch::counting(chosen, allowed)),
                Claim::Never(chosen) => events.push(Watch::forbidding(chosen)),
                Claim::First { events: chosen, .. } => events.push(Watch::until_first(chosen)),
                Claim::NoTunnelling(chosen) => tunnels.push(Watch::forbidding(chosen)),
                Claim::Inside { bodies, bounds } => fences.add(number, bodies, bounds),
                Claim::Energy { .. } => energy = energy.or_else(|| Some(Energy::new(simulation))),
            }
        }
        let blind: Vec<Watch> =
            scenario.expectations().iter().filter_map(|it| caps_hits(&it.claim)).collect();
        let intrusions = (!blind.is_empty()).then(|| Lookout::new(&blind));
        Self {
            scenario,
            events: Lookout::new(&events),
            tunnels: Lookout::new(&tunnels),
            intrusions,
            fences,
            energy,
        }
    }

    /// A warning for each limit on hits that held while its bodies went into each other.
    pub(crate) fn warnings(&self) -> Vec<String> {
        const MESSAGE: &str =
            "this expectation holds, but some of its solids entered each other, which is no `hit`";
        let warnings = self.scenario.expectations().iter().enumerate().filter_map(|(number, expectation)| {
            let entries =
                self.intrusions.as_ref()?.sightings(caps_hits(&expectation.claim)?).other_kinds()?;
            let holds = self.shortfall(number, &expectation.claim).is_none();
            holds.then(|| format!("{}\n{entries}", self.scenario.point_at(expectation.place, MESSAGE)))
        });
        warnings.collect()
    }

    /// A report for each expectation that failed, which points at its line.
    pub(crate) fn failures(&self) -> Vec<String> {
        let reports = self.scenario.expectations().iter().enumerate().filter_map(|(number, expectation)| {
            let Shortfall { headline, evidence } = self.shortfall(number, &expectation.claim)?;
            let report =
                self.scenario.point_at(expectation.place, &format!("expectation failed: {headline}"));
            Some([report].into_iter().chain(evidence).collect::<Vec<_>>().join("\n"))
        });
        reports.collect()
    }

    /// What is wrong with the expectation of this `number`, once the run has ended.
    fn shortfall(&self, number: usize, claim: &'a Claim) -> Option<Shortfall> {
        match claim {
            Claim::Count { events, allowed } => {
                self.events.sightings(Watch::counting(events, allowed)).judge_count(allowed)
            }
            Claim::Never(events) => self.events.sightings(Watch::forbidding(events)).judge_count(&(0..=0)),
            Claim::First { events, time, within } => {
                self.events.sightings(Watch::until_first(events)).judge_first(*time, *within)
            }
            Claim::NoTunnelling(events) => {
                self.tunnels.sightings(Watch::forbidding(events)).judge_tunnelling()
            }
            Claim::Inside { bodies, bounds } => self.fences.judge(number, bodies, bounds),
            Claim::Energy { drift } => self.energy.as_ref()?.judge(*drift),
        }
    }
}

/// What to watch of a claim that there are no hits, or only so many.
fn caps_hits(claim: &Claim) -> Option<Watch<'_>> {
    claim.capped().filter(|events| events.event == Some(EventName::Hit)).map(Watch::until_first)
}

impl<V: Vector> Observer<V> for Judge<'_, V> {
    fn see_events(&mut self, events: &[Event<V>]) {
        events.iter().for_each(|event| self.events.see(event));
        events.iter().filter(|event| event.tunnels()).for_each(|event| self.tunnels.see(event));
        let Some(intrusions) = &mut self.intrusions else { return };
        let are_solid =
            |Pair { a, b }: &Pair| ![a, b].iter().any(|it| self.scenario.is_sensor::<V>(&it.name));
        for event in events {
            if matches!(&event.kind, EventKind::Enter { pair, .. } if are_solid(pair)) {
                intrusions.see(event);
            }
        }
    }

    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        self.fences.see_tick(simulation)?;
        self.energy.see_tick(simulation)
    }
}
