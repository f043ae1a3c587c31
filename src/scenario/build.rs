//! From a model to a simulation.

use rustc_hash::FxHashSet;

use super::model::{Cue, Entry, Model};
use super::source::Source;
use super::swarm::Crowd;
use crate::geometry::{Vector, in_range};
use crate::sim::{Action, Body, Kind, Name, Pattern, PatternMap, Rotates, Settings, SimError, Simulation};

/// A spawn within this share of a tick before its despawn, plus [`TIME_NOISE`] of its time, is dropped. The
/// simulation could round both to one instant, at which the despawn would come first and miss the body.
const LEAST_LIFE: f64 = 1e-9;
const TIME_NOISE: f64 = 16.0 * f64::EPSILON;

/// `crowds` are the model's swarms, placed and in name order.
pub(super) fn simulation<V: Vector>(
    model: &Model<V>,
    settings: Settings<V>,
    crowds: Vec<Crowd<V>>,
    source: &Source,
) -> Result<Simulation<V>, SimError> {
    let mut simulation = Simulation::new(settings)?;
    let (mut crowds, turned) = (crowds.into_iter().peekable(), Turned::by(model));
    for entry in &model.entries {
        match crowds.next_if(|crowd| crowd.entry.name == entry.name) {
            Some(crowd) => crowd
                .into_bodies()
                .try_for_each(|(time, body)| add(&mut simulation, entry, time, turned.ready(body)))?,
            None => add(
                &mut simulation,
                entry,
                entry.spawn,
                turned.ready(entry.body.clone().name(entry.name.clone())),
            )?,
        }
        if let Some(route) = &entry.route {
            simulation.follow(entry.name.clone(), route.clone(), entry.spawn);
        }
        if let Some(time) = entry.despawn.filter(|&time| time > entry.spawn || time == 0.0) {
            let despawn = Action::Despawn(Pattern::new(entry.name.stem()));
            simulation.schedule_from(Some(source.cite(entry.place)), time, despawn)?;
        }
    }
    simulation.join_by_name(&model.joints);
    for Cue { place, time, action } in &model.script {
        simulation.schedule_from(Some(source.cite(*place)), *time, action.clone())?;
    }
    model.near.iter().for_each(|vigil| simulation.add_vigil(vigil.clone()));
    for probe in &model.probes {
        simulation.add_probe(probe.clone())?;
    }
    Ok(simulation)
}

/// The bodies that must be able to turn.
struct Turned<'a> {
    /// The patterns of those that a script turns, each with whether it does so by a teleport.
    scripted: PatternMap<bool>,
    jointed: FxHashSet<&'a Name>,
}

impl<'a> Turned<'a> {
    fn by<V>(model: &'a Model<V>) -> Self {
        let mut patterns = PatternMap::default();
        for cue in &model.script {
            if let Action::SetAngularVelocity(bodies, _) | Action::TeleportAndTurn(bodies, ..) = &cue.action {
                *patterns.entry(bodies) |= matches!(cue.action, Action::TeleportAndTurn(..));
            }
        }
        let jointed = model.joints.iter().flat_map(|joint| std::iter::once(&joint.a).chain(&joint.b));
        Self { scripted: patterns, jointed: jointed.collect() }
    }

    /// Lets such a body turn from the start. A script does not let contacts turn it.
    fn ready<V: Vector>(&self, mut body: Body<V>) -> Body<V> {
        if body.kind == Kind::Dynamic && body.name.as_ref().is_some_and(|name| self.jointed.contains(name)) {
            body.rotates.get_or_insert(Rotates(true));
        }
        let mut matching = body
            .name
            .iter()
            .filter(|_| !self.scripted.is_empty())
            .flat_map(|name| self.scripted.matching(name));
        let is_turned = matching.any(|pattern| self.scripted[pattern] || body.kind != Kind::Static);
        drop(matching);
        if is_turned && !body.borrowed().can_turn() {
            body.rotates(false).angular_velocity(Default::default())
        } else {
            body
        }
    }
}

/// Spawns one of the entry's bodies now, or has it spawn at `time`.
fn add<V: Vector>(
    simulation: &mut Simulation<V>,
    entry: &Entry<V>,
    time: f64,
    body: Body<V>,
) -> Result<(), SimError> {
    let least_life = LEAST_LIFE * simulation.settings().dt + TIME_NOISE * time;
    let never_comes = !in_range(time) || entry.despawn.is_some_and(|despawn| despawn - time <= least_life);
    if time == 0.0 {
        simulation.spawn(body);
    } else if !never_comes {
        let spawn = if entry.swarm.is_some() && body.sensor.is_none() {
            Action::SpawnWhenClear
        } else {
            Action::Spawn
        };
        simulation.schedule(time, spawn(Box::new(body)))?;
    }
    Ok(())
}
