//! Auditing a run by means that do not share its fast path.
//!
//! Each check has a file, reads the run one [`Tick`] at a time, and ends in a [`Finding`].

mod blow;
mod chatter;
mod couple;
mod crushes;
mod distances;
mod energy;
mod facet;
mod figure;
mod friction;
mod ground;
mod groups;
mod hits;
mod inertia;
mod joints;
mod laws;
mod links;
mod normals;
mod paths;
mod piece;
mod placing;
mod reference;
mod report;
mod rules;
mod scene;
mod spins;
mod stretch;
mod swing;
#[cfg(test)]
mod tests;
mod touch;
mod track;
mod tree;
mod turning;

use std::ops::RangeInclusive;

use hecs::Entity;

use crate::actors::Actors;
use crate::geometry::Vector;
use crate::log::Observer;
use crate::scenario::{Scenario, ScenarioError};
use crate::sim::{BodyState, Event, EventKind, Followed, JamCause, Leg, Pair, SimError, Simulation};
use chatter::Chatter;
use crushes::Crushes;
use distances::Distances;
use energy::Energy;
use friction::Friction;
use groups::Group;
use hits::Hits;
use joints::Joints;
use laws::Laws;
use links::Links;
use normals::Normals;
use paths::Paths;
use placing::Placing;
use reference::Reference;
use report::Finding;
pub(crate) use report::Report;
use rules::Rules;
use scene::{Figures, Scene};
use spins::Spins;

/// The work that each of the two costly checks may do, in comparisons of two boxes: a few seconds.
/// Counting work, and not time, makes the report the same on every machine.
const BUDGET: u64 = 3_000_000_000;

/// Why an audit could not be made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum VerifyError {
    #[error("{0}")]
    Scenario(#[from] ScenarioError),
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("the run stopped: {0}")]
    Simulation(#[from] SimError),
}

/// Runs a scenario and audits it. `progress` is called as each tick ends, which `watcher` sees.
pub(crate) fn verify<V: Vector>(
    scenario: &Scenario,
    progress: &dyn Fn(),
    watcher: &mut dyn Observer<V>,
) -> Result<Report, VerifyError> {
    let mut simulation = scenario.simulation::<V>()?;
    let mut actors = Actors::of(&mut simulation, Followed::Everyone);
    let mut audit = Audit::new(scenario, &simulation, &actors, BUDGET)?;
    for _ in 0..scenario.ticks() {
        let tick = Tick::run(&mut simulation, &mut actors)?;
        audit.see(&tick, &actors)?;
        watcher.see_events(&tick.events);
        watcher.see_tick(&simulation)?;
        progress();
    }
    watcher.see_end(&simulation);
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
            bodies: actors.states(simulation).collect(),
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

    /// The bodies that others met as if they were static, for some of the tick.
    fn held(&self) -> impl Iterator<Item = Entity> {
        self.jammed().filter(|jam| jam.1 != JamCause::Fit).map(|jam| jam.0)
    }

    /// Who met in each hit.
    fn hits(&self) -> impl Iterator<Item = &Pair> {
        self.events.iter().filter(|event| matches!(event.kind, EventKind::Hit { .. })).filter_map(Event::pair)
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
    laws: Laws<V>,
    figures: Figures<V>,
    reference: Reference<V>,
    paths: Paths<V>,
    distances: Distances,
    placing: Placing,
    normals: Normals,
    hits: Hits,
    spins: Spins,
    joints: Joints,
    rules: Rules,
    energy: Energy,
    friction: Friction,
    crushes: Crushes,
    links: Links,
    chatter: Chatter,
}

impl<V: Vector> Audit<V> {
    fn new(
        scenario: &Scenario,
        simulation: &Simulation<V>,
        actors: &Actors<V>,
        budget: u64,
    ) -> Result<Self, ScenarioError> {
        let bodies: Vec<_> = actors.states(simulation).collect();
        let laws = Laws::new(simulation.settings(), scenario.script_times::<V>()?);
        Ok(Self {
            figures: Figures::default(),
            reference: Reference::new(scenario, simulation.read().query::<()>().iter().len() as u64, budget)?,
            paths: Paths::new(&bodies),
            distances: Distances::new(scenario.ticks(), budget),
            placing: Placing::default(),
            normals: Normals::default(),
            hits: Hits::default(),
            spins: Spins::new(&bodies, scenario.turned_by_routes::<V>()?.collect()),
            energy: Energy::new(&bodies, actors, &laws),
            joints: Joints::default(),
            rules: Rules::default(),
            friction: Friction::default(),
            crushes: Crushes::default(),
            links: Links::default(),
            chatter: Chatter::default(),
            laws,
        })
    }

    fn see(&mut self, tick: &Tick<V>, actors: &Actors<V>) -> Result<(), SimError> {
        let scene = Scene::new(tick, actors, &self.laws, &self.figures);
        // These come first, since the others ask what was open when, and who may be sunk.
        self.links.see(tick);
        let groups = Group::all(&scene, &self.links);
        let heaps = groups.iter().filter(|group| group.is_heap()).flat_map(|heap| &heap.members);
        self.links.see_heap(heaps.map(|track| track.entity), *tick.span.end());
        self.placing.see(&scene, &mut self.links);

        self.paths.see_flights(&scene, &self.links);
        self.paths.see(tick, actors);
        self.distances.see(&scene, &self.links);
        self.normals.see(&scene, &self.links);
        self.hits.see(&scene, actors, &self.links);
        self.spins.see(&scene, &self.links);
        self.joints.see(&scene, &self.links);
        self.rules.see(&scene);
        self.energy.see(&scene, actors, &self.links, &self.joints);
        self.friction.see(&groups, &scene, &self.links);
        self.crushes.see(&scene, &self.links);
        self.chatter.see(tick);
        self.reference.see(tick, actors)
    }

    fn finish(self) -> Report {
        Report(vec![
            self.reference.finish(),
            self.paths.finish(),
            self.distances.finish(),
            self.placing.finish(),
            self.normals.finish(),
            self.hits.finish(),
            self.spins.finish(),
            self.joints.finish(),
            self.rules.finish(),
            self.energy.finish(),
            self.friction.finish(),
            self.crushes.finish(),
            self.links.finish(),
            self.chatter.finish(),
        ])
    }
}
