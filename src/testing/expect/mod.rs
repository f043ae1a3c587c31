//! Judging a run by its scenario's `expect`.

mod burials;
mod clearance;
mod ends;
mod energy;
mod events;
mod excursion;
mod finding;
mod inside;
mod intrusions;
mod judge;
mod lookout;
mod pairs;
mod reported;
#[cfg(test)]
mod tests;
mod unsettled;

use std::io;
use std::sync::Arc;

use crate::geometry::Vector;
use crate::log::Observer;
use crate::scenario::{Claim, Scenario};
use crate::sim::{Event, Simulation, Spell, Vigil};
use clearance::Breaches;
use ends::Ends;
use energy::Energy;
use events::Watch;
use finding::Finding;
pub(crate) use finding::{Keep, Outcome};
use inside::Fences;
use intrusions::Intrusions;
pub(crate) use judge::Judge;
use lookout::Lookout;
use reported::Referee;

/// Significant digits in a failure: enough to show a near miss, without the last ones' noise.
const DIGITS: usize = 15;

struct Shortfall {
    /// What was wanted and what happened, on one line.
    headline: String,
    /// What was seen. It is safe to print.
    evidence: Option<String>,
    findings: Vec<Finding>,
}

impl Shortfall {
    /// One with nothing to show.
    fn new(headline: String) -> Self {
        Self { headline, evidence: None, findings: Vec::new() }
    }
}

/// How many rows a list in a failure shows.
const ROWS_SHOWN: usize = 20;

/// The first `rows` under a `title`, if there are any.
fn listed(title: &str, rows: impl ExactSizeIterator<Item = String>) -> Option<String> {
    let (count, shown) = (rows.len(), rows.take(ROWS_SHOWN));
    let more = (count > ROWS_SHOWN).then(|| format!("... and {} more", count - ROWS_SHOWN));
    (count > 0).then(|| format!("{title}:\n  {}", Vec::from_iter(shown.chain(more)).join("\n  ")))
}

/// The place of the one of some expectations that has this `vigil`.
fn of_vigil<T>(all: &[(&Arc<Vigil>, T)], vigil: &Arc<Vigil>) -> Option<usize> {
    all.iter().position(|(known, _)| Arc::ptr_eq(known, vigil))
}

/// What one run shows of a scenario's expectations. Only `Inside`, `Ends` and `Energy` look at bodies.
struct Checks<'a, V: Vector> {
    scenario: &'a Scenario,
    events: Lookout<'a>,
    /// Sees only the events that tunnel.
    tunnels: Lookout<'a>,
    intrusions: Option<Intrusions<'a, V>>,
    fences: Fences<V>,
    ends: Option<Ends<V>>,
    energy: Option<Energy>,
    clearances: Vec<(&'a Arc<Vigil>, Breaches<V>)>,
    referees: Vec<(&'a Arc<Vigil>, Referee<'a>)>,
}

impl<'a, V: Vector> Checks<'a, V> {
    /// Of the expectations with `chosen` numbers, from the `simulation`'s next tick on.
    fn new(
        scenario: &'a Scenario,
        simulation: &mut Simulation<V>,
        keep: Keep,
        chosen: impl Fn(usize) -> bool,
    ) -> Self {
        let (mut events, mut tunnels, mut fences, mut energy) = (vec![], vec![], Fences::new(keep), None);
        let (mut clearances, mut referees, mut ending) = (vec![], vec![], vec![]);
        for (number, expectation) in scenario.expectations().iter().enumerate().filter(|it| chosen(it.0)) {
            match &expectation.claim {
                Claim::Count { events: chosen, allowed } => events.push(Watch::counting(chosen, allowed)),
                Claim::Never(chosen) => events.push(Watch::forbidding(chosen)),
                Claim::First { events: chosen, .. } => events.push(Watch::until_first(chosen)),
                Claim::NoTunnelling(chosen) => tunnels.push(Watch::forbidding(chosen)),
                Claim::Inside { bodies, bounds } => fences.add(number, bodies, bounds),
                Claim::Ends(wanted) => ending.push(&wanted.bodies),
                Claim::Clearance(vigil) => clearances.push((vigil, Breaches::default())),
                Claim::Reported(vigil) => referees.push((vigil, Referee::new(vigil))),
                Claim::Energy { .. } => energy = energy.or_else(|| Some(Energy::new(simulation))),
            }
        }
        fences.begin(simulation);
        Self {
            scenario,
            events: Lookout::new(&events, keep),
            tunnels: Lookout::new(&tunnels, keep),
            intrusions: Intrusions::new(scenario, keep),
            fences,
            ends: Ends::new(&ending, simulation),
            energy,
            clearances,
            referees,
        }
    }

    /// What is wrong with the expectation of this `number`, as far as the run has been seen.
    fn shortfall(&self, number: usize) -> Option<Shortfall> {
        let claim = &self.scenario.expectations()[number].claim;
        let own = match claim {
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
            Claim::Ends(wanted) => self.ends.as_ref()?.judge(wanted),
            Claim::Energy { drift } => self.energy.as_ref()?.judge(*drift),
            Claim::Clearance(vigil) => {
                self.clearances[of_vigil(&self.clearances, vigil)?].1.judge(vigil.within)
            }
            Claim::Reported(vigil) => self.referees[of_vigil(&self.referees, vigil)?].1.judge(),
        };
        own.or_else(|| self.intrusions.as_ref()?.judge(claim))
    }

    fn see_spells(&mut self, spells: &[Spell<V>]) {
        for spell in spells {
            of_vigil(&self.clearances, &spell.vigil)
                .into_iter()
                .for_each(|it| self.clearances[it].1.see(spell));
        }
    }
}

impl<V: Vector> Observer<V> for Checks<'_, V> {
    fn see_events(&mut self, events: &[Event<V>]) {
        events.iter().for_each(|event| self.events.see(event));
        events.iter().filter(|event| event.tunnels()).for_each(|event| self.tunnels.see(event));
        for (_, referee) in &mut self.referees {
            events.iter().for_each(|event| referee.see_event(event));
        }
        self.intrusions.iter_mut().for_each(|intrusions| intrusions.see_events(events));
    }

    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        self.intrusions.iter_mut().for_each(|intrusions| intrusions.see_tick(simulation));
        self.see_spells(simulation.spells());
        for (vigil, row) in simulation.answers() {
            of_vigil(&self.referees, vigil).into_iter().for_each(|it| self.referees[it].1.bear_out(*row));
        }
        for finding in &simulation.vigils().findings {
            of_vigil(&self.referees, &finding.vigil)
                .into_iter()
                .for_each(|it| self.referees[it].1.see(finding));
        }
        self.fences.see_tick(simulation)?;
        self.ends.see_tick(simulation)?;
        self.energy.see_tick(simulation)
    }

    fn see_end(&mut self, simulation: &Simulation<V>) {
        self.ends.see_end(simulation);
        self.see_spells(&simulation.open_spells());
        self.referees.iter_mut().for_each(|(_, referee)| referee.see_end(simulation.time()));
    }
}
