//! Actions that wait for their time, and what they do when it comes.

use std::collections::{BTreeMap, VecDeque};

use hecs::{EntityBuilder, World};

use super::error::{Fault, NAME_TAKEN, require};
use super::report::Report;
use super::scene::Scene;
use super::{Action, Name, Pattern, SimError};
use crate::dynamics::events::edits;
use crate::dynamics::state::BodyId;
use crate::geometry::{Vector, in_range};

/// An action that falls in this tick.
struct Due<V> {
    /// Seconds since the tick began.
    time: f64,
    action: Action<V>,
    /// The id made ready for the body that it adds.
    newcomer: Option<BodyId>,
    /// Whether it is a spawn that has found its place taken.
    blocked: bool,
}

#[derive(Default)]
pub(super) struct Schedule<V> {
    /// By the bits of a time since the run began, which sort as it does, then by arrival.
    later: BTreeMap<(u64, u64), Action<V>>,
    arrivals: u64,
    /// In the order that they will run.
    due: VecDeque<Due<V>>,
    /// Spawns whose place was taken, longest waiting first.
    waiting: Vec<Due<V>>,
    /// Whether any spawn of this tick has been blocked, so that a despawn must look for it.
    has_blocked: bool,
}

impl<V: Vector> Schedule<V> {
    pub fn add(&mut self, scene: &mut Scene<V>, time: f64, mut action: Action<V>) -> Result<(), Fault> {
        let clock = &scene.core.state.clock;
        let is_ahead = time >= (clock.start() - clock.noise()).max(0.0);
        require(is_ahead && in_range(time), "an action's time", "finite and not in the past")?;
        if let Action::Spawn(body) | Action::SpawnWhenClear(body) = &mut action {
            body.name.get_or_insert_with(|| scene.registry.next_number());
        }
        self.arrivals += 1;
        self.later.insert((time.abs().to_bits(), self.arrivals), action);
        Ok(())
    }

    /// Lists this tick's actions, and admits the bodies that they add, since ranks cannot change
    /// within a tick.
    pub fn begin_tick(&mut self, scene: &mut Scene<V>) -> Result<(), SimError> {
        scene.update_order();
        self.check_due_names(scene)?;
        let mut due: Vec<Due<V>> = Vec::new();
        while let Some(next) = self.later.first_entry()
            && let Some(time) = scene.core.state.clock.within_tick(f64::from_bits(next.key().0))
        {
            due.push(Due { time, action: next.remove(), newcomer: None, blocked: false });
        }
        due.sort_by(|a, b| name_of(&a.action).cmp(&name_of(&b.action)));
        for due in &mut due {
            let (Some(body), Some(name)) = (due.action.newcomer(), name_of(&due.action)) else { continue };
            due.newcomer = Some(scene.admit(name.clone(), &body.borrowed()).map_err(SimError::InvalidInput)?);
        }
        scene.update_order();

        self.has_blocked = !self.waiting.is_empty();
        let again_at_end = |waiting: Due<V>| Due { time: scene.core.state.clock.dt, ..waiting };
        self.due.extend(self.waiting.drain(..).map(again_at_end).chain(due));
        self.due.make_contiguous().sort_by_key(|due| (due.time.to_bits(), due.action.precedence()));
        Ok(())
    }

    /// Refuses, and drops, a spawn under a name that will be in use at its time.
    fn check_due_names(&mut self, scene: &Scene<V>) -> Result<(), SimError> {
        let is_due = |key: &(u64, u64)| scene.core.state.clock.within_tick(f64::from_bits(key.0)).is_some();
        let due = || self.later.iter().take_while(|(key, _)| is_due(key));
        let is_freed = |name: &Name, after: Option<u64>, by: u64| {
            let mut between = due().filter(|(key, _)| Some(key.0) > after && key.0 <= by);
            between.any(|(_, action)| matches!(action, Action::Despawn(gone) if gone.matches(name)))
        };
        let mut last_spawns = rustc_hash::FxHashMap::default();
        let clash = due().filter_map(|(key, action)| Some((*key, name_of(action)?))).find(|&(key, name)| {
            let earlier = last_spawns.insert(name, key.0);
            (earlier.is_some() || scene.registry.is_taken(name)) && !is_freed(name, earlier, key.0)
        });
        let Some((key, name)) = clash else { return Ok(()) };
        let error = SimError::InvalidInput(format!("cannot spawn {:?}: {NAME_TAKEN}", name.to_string()));
        self.later.remove(&key);
        Err(error)
    }

    pub fn pause_for_next(&self, scene: &mut Scene<V>) {
        if let Some(next) = self.due.front() {
            edits::pause_at(&mut scene.core.context(), next.time);
        }
    }

    /// Runs every action of this instant.
    pub fn run_due(&mut self, scene: &mut Scene<V>, world: &mut World, report: &mut Report<V>) {
        let (cx, registry) = (&mut scene.core.context(), &mut scene.registry);
        while self.due.front().is_some_and(|next| next.time <= cx.now) {
            let Some(due) = self.due.pop_front() else { break };
            match (due.action, due.newcomer) {
                (Action::Despawn(pattern), _) => {
                    for id in registry.matching(&pattern) {
                        edits::despawn(cx, id);
                        // It cannot fail: a present body's entity exists.
                        let _ = world.despawn(registry.of(id).entity);
                        registry.dismiss(id);
                    }
                    self.cancel_blocked(&pattern, |id| registry.dismiss(id));
                }
                (action @ Action::SpawnWhenClear(_), Some(id)) if edits::is_blocked(cx, id) => {
                    self.put_off(Due { action, blocked: true, ..due }, cx.state.clock.dt);
                }
                (Action::Spawn(body) | Action::SpawnWhenClear(body), Some(id)) => {
                    let copy = cx.journal.legs.is_some().then(|| (*body).clone());
                    let entity = world.spawn(body.add_to(&mut EntityBuilder::new()).build());
                    report.spawned.extend(copy.map(|body| (entity, body)));
                    registry.embody(id, entity);
                    edits::spawn(cx, id);
                }
                (Action::Spawn(_) | Action::SpawnWhenClear(_), None) => {}
                (Action::Teleport(pattern, position), _) => {
                    edits::teleport(cx, &registry.matching(&pattern), position)
                }
                (Action::SetVelocity(pattern, velocity), _) => {
                    registry
                        .matching(&pattern)
                        .into_iter()
                        .for_each(|id| edits::set_velocity(cx, id, velocity));
                }
            }
        }
        self.pause_for_next(scene);
    }

    /// Puts a blocked spawn off until this tick's `end`, or from there until the next one's.
    fn put_off(&mut self, spawn: Due<V>, end: f64) {
        self.has_blocked = true;
        if spawn.time < end {
            let is_earlier =
                |other: &Due<V>| other.time < end || other.action.precedence() <= spawn.action.precedence();
            self.due.insert(self.due.partition_point(is_earlier), Due { time: end, ..spawn });
        } else {
            self.waiting.push(spawn);
        }
    }

    fn cancel_blocked(&mut self, pattern: &Pattern, mut dismiss: impl FnMut(BodyId)) {
        if self.has_blocked {
            self.due.retain(|due| {
                let is_cancelled =
                    due.blocked && name_of(&due.action).is_some_and(|name| pattern.matches(name));
                due.newcomer.filter(|_| is_cancelled).into_iter().for_each(&mut dismiss);
                !is_cancelled
            });
        }
    }
}

fn name_of<V: Vector>(action: &Action<V>) -> Option<&Name> {
    action.newcomer()?.name.as_ref()
}
