//! Actions waiting for their time.

use std::collections::{BTreeMap, VecDeque};

use super::Engine;
use super::gather::NAME_TAKEN;
use super::queue::Forecast;
use super::roster::Id;
use crate::geometry::{Vector, in_range};
use crate::sim::error::{Fault, require};
use crate::sim::spec::Spec;
use crate::sim::{Action, Name, SimError};

/// An action that falls in this tick.
pub(super) struct Due<V> {
    /// Seconds since the tick began.
    pub time: f64,
    pub action: Action<V>,
    /// The place made ready for the body that it adds.
    pub slot: Option<Id>,
    /// Whether it is a spawn that has found its place taken.
    pub blocked: bool,
}

#[derive(Default)]
pub(super) struct Timeline<V> {
    /// By the bits of a time since the run began, which sort as it does, then by arrival.
    scheduled: BTreeMap<(u64, u64), Action<V>>,
    arrivals: u64,
    /// In the order that they will run.
    pub due: VecDeque<Due<V>>,
    /// Spawns whose place was taken, longest waiting first.
    pub waiting: Vec<Due<V>>,
    /// Whether any spawn of this tick has been blocked, so that a despawn must look for it.
    pub has_blocked: bool,
}

impl<V: Vector> Engine<V> {
    pub fn schedule(&mut self, time: f64, mut action: Action<V>) -> Result<(), Fault> {
        let is_ahead = time >= (self.clock.start() - self.clock.noise()).max(0.0);
        require(is_ahead && in_range(time), "an action's time", "finite and not in the past")?;
        if let Action::Spawn(body) | Action::SpawnWhenClear(body) = &mut action {
            body.name.get_or_insert_with(|| self.roster.next_number());
        }
        self.timeline.arrivals += 1;
        self.timeline.scheduled.insert((time.abs().to_bits(), self.timeline.arrivals), action);
        Ok(())
    }

    /// Lists this tick's actions, and gives each body that they add a slot, since ranks cannot
    /// change within a tick.
    pub fn admit_due_spawns(&mut self) -> Result<(), SimError> {
        self.roster.update_order();
        self.check_due_names()?;
        let mut due: Vec<Due<V>> = Vec::new();
        while let Some(next) = self.timeline.scheduled.first_entry()
            && let Some(time) = self.clock.within_tick(f64::from_bits(next.key().0))
        {
            due.push(Due { time, action: next.remove(), slot: None, blocked: false });
        }
        due.sort_by(|a, b| name_of(&a.action).cmp(&name_of(&b.action)));
        for due in &mut due {
            let (Some(body), Some(name)) = (due.action.newcomer(), name_of(&due.action)) else { continue };
            due.slot = Some(self.admit(name.clone(), &Spec::of_body(body)).map_err(SimError::InvalidInput)?);
        }
        self.roster.update_order();

        self.timeline.has_blocked = !self.timeline.waiting.is_empty();
        let again_at_end = |waiting: Due<V>| Due { time: self.clock.dt, ..waiting };
        self.timeline.due.extend(self.timeline.waiting.drain(..).map(again_at_end).chain(due));
        let order = |due: &Due<V>| (due.time.to_bits(), due.action.precedence());
        self.timeline.due.make_contiguous().sort_by_key(order);
        Ok(())
    }

    /// Refuses, and drops, a spawn under a name that will be in use at its time.
    fn check_due_names(&mut self) -> Result<(), SimError> {
        let is_due = |key: &(u64, u64)| self.clock.within_tick(f64::from_bits(key.0)).is_some();
        let due = || self.timeline.scheduled.iter().take_while(|(key, _)| is_due(key));
        let is_freed = |name: &Name, after: Option<u64>, by: u64| {
            let mut between = due().filter(|(key, _)| Some(key.0) > after && key.0 <= by);
            between.any(|(_, action)| matches!(action, Action::Despawn(gone) if gone.matches(name)))
        };
        let mut last_spawns = rustc_hash::FxHashMap::default();
        let clash = due().filter_map(|(key, action)| Some((*key, name_of(action)?))).find(|&(key, name)| {
            let earlier = last_spawns.insert(name, key.0);
            (earlier.is_some() || self.roster.is_taken(name)) && !is_freed(name, earlier, key.0)
        });
        let Some((key, name)) = clash else { return Ok(()) };
        let error = SimError::InvalidInput(format!("cannot spawn {:?}: {NAME_TAKEN}", name.to_string()));
        self.timeline.scheduled.remove(&key);
        Err(error)
    }

    pub(super) fn queue_next_actions(&mut self) {
        if let Some(next) = self.timeline.due.front() {
            self.queue.push(Forecast::of_actions(self.clock.moment_of_actions(next.time)));
        }
    }
}

pub(super) fn name_of<V: Vector>(action: &Action<V>) -> Option<&Name> {
    action.newcomer()?.name.as_ref()
}
