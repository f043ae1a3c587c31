//! Auditing a run by means that do not share its fast path.
//!
//! Each check has a file, reads the run one [`Tick`] at a time, and ends in a [`Finding`].

mod couple;
mod distances;
mod figure;
mod hits;
mod links;
mod paths;
mod reference;
mod report;
mod stretch;
#[cfg(test)]
mod tests;
mod track;

use std::ops::RangeInclusive;

use hecs::Entity;

use crate::actors::Actors;
use crate::geometry::Vector;
use crate::scenario::{Scenario, ScenarioError};
use crate::sim::{BodyState, Event, EventKind, JamCause, Leg, SimError, Simulation};
use distances::Distances;
use hits::Hits;
use links::Links;
use paths::Paths;
use reference::Reference;
use report::Finding;
pub(crate) use report::Report;

/// The work that each of the two costly checks may do, in comparisons of two boxes: a few seconds.
/// Counting work, and not time, makes the report the same on every machine.
const BUDGET: u64 = 3_000_000_000;

/// Why an audit could not be made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum VerifyError {
    #[error("{0}")]
    Scenario(#[from] ScenarioError),
    #[error("the run stopped: {0}")]
    Simulation(#[from] SimError),
}

/// Runs a scenario and audits it. `progress` is called as each tick ends.
pub(crate) fn verify<V: Vector>(scenario: &Scenario, progress: &dyn Fn()) -> Result<Report, VerifyError> {
    let mut simulation = scenario.simulation::<V>()?;
    let mut actors = Actors::of(&mut simulation);
    let mut audit = Audit::new(scenario, &simulation, BUDGET)?;
    for _ in 0..scenario.ticks() {
        audit.see(&Tick::run(&mut simulation, &mut actors)?, &actors)?;
        progress();
    }
    Ok(audit.finish())
}

/// All that a run says about one tick.
struct Tick<V> {
    number: u64,
    /// Seconds since the run began.
    span: RangeInclusive<f64>,
    events: Vec<Event<V>>,
    legs: Vec<Leg<V>>,
    /// As the tick ended, in name order.
    bodies: Vec<BodyState<V>>,
}

impl<V: Vector> Tick<V> {
    fn run(simulation: &mut Simulation<V>, actors: &mut Actors<V>) -> Result<Self, SimError> {
        let start = simulation.time();
        simulation.step()?;
        actors.admit_newcomers(simulation);
        Ok(Self {
            number: simulation.tick(),
            span: start..=simulation.time(),
            events: simulation.events().to_vec(),
            legs: simulation.legs().to_vec(),
            bodies: simulation.bodies().collect(),
        })
    }

    /// The bodies that the tick's `jam` events name, each with the cause.
    fn jammed(&self) -> impl Iterator<Item = (Entity, JamCause)> {
        let jams = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Jam { cause, bodies } => Some(bodies.iter().map(|body| (body.entity, *cause))),
            _ => None,
        });
        jams.flatten()
    }

    /// How far a logged time may be from the true one: it is rounded, and one just past the
    /// tick's end is moved on to it.
    fn time_noise(&self) -> f64 {
        const PAST_THE_END: f64 = 1e-9;
        8.0 * f64::EPSILON * self.span.end() + PAST_THE_END * (self.span.end() - self.span.start())
    }
}

/// Every check, part of the way through a run.
struct Audit<V: Vector> {
    reference: Reference<V>,
    paths: Paths<V>,
    distances: Distances<V>,
    hits: Hits,
    links: Links,
}

impl<V: Vector> Audit<V> {
    fn new(scenario: &Scenario, simulation: &Simulation<V>, budget: u64) -> Result<Self, ScenarioError> {
        Ok(Self {
            reference: Reference::new(scenario, simulation.world_to_read().len().into(), budget)?,
            paths: Paths::new(simulation.bodies()),
            distances: Distances::new(simulation.settings().slop, scenario.ticks(), budget),
            hits: Hits::default(),
            links: Links::default(),
        })
    }

    fn see(&mut self, tick: &Tick<V>, actors: &Actors<V>) -> Result<(), SimError> {
        // First, since other checks ask it what was open when.
        self.links.see(tick);
        self.paths.see(tick, actors);
        self.distances.see(tick, actors, &self.links);
        self.hits.see(tick, actors, &self.links);
        self.reference.see(tick)
    }

    fn finish(self) -> Report {
        let Self { reference, paths, distances, hits, links } = self;
        Report(vec![reference.finish(), paths.finish(), distances.finish(), hits.finish(), links.finish()])
    }
}
