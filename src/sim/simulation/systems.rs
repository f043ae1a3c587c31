//! The user's own code: systems around a tick, hooks inside it, and what they put in the log.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use hecs::{Component, Entity, World};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Simulation, locked};
use crate::geometry::Vector;
use crate::sim::hook::Requests;
use crate::sim::stats::Stopwatch;
use crate::sim::{Event, EventKind, Impact, Name, Response};

pub(super) struct System<V: Vector> {
    name: Option<Arc<str>>,
    run: Run<V>,
}

type Run<V> = Box<dyn FnMut(&mut Simulation<V>) + Send>;

/// Only a step touches them. The lock is what lets threads share a simulation.
pub(super) type Systems<V> = Mutex<Vec<System<V>>>;

/// Gives every component of one type as JSON, by the name of its entity.
pub(super) type Recorder = fn(&World) -> serde_json::Result<Value>;

impl<V: Vector> Simulation<V> {
    /// Adds a system that runs at the start of every step, after those added before it. A function is timed under its
    /// name, in [`stats`](Self::stats) and in profiles.
    pub fn before_step<F: FnMut(&mut Self) + Send + 'static>(&mut self, system: F) {
        locked(&self.before).push(System { name: name_of::<F>(), run: Box::new(system) });
    }

    /// Likewise, one that runs at the end of every step, when the tick's events are ready.
    pub fn after_step<F: FnMut(&mut Self) + Send + 'static>(&mut self, system: F) {
        locked(&self.after).push(System { name: name_of::<F>(), run: Box::new(system) });
    }

    /// As [`before_step`](Self::before_step), with a name to time it under. A closure has none of its own.
    pub fn before_step_as(&mut self, name: &str, system: impl FnMut(&mut Self) + Send + 'static) {
        locked(&self.before).push(System { name: Some(name.into()), run: Box::new(system) });
    }

    /// The same for [`after_step`](Self::after_step).
    pub fn after_step_as(&mut self, name: &str, system: impl FnMut(&mut Self) + Send + 'static) {
        locked(&self.after).push(System { name: Some(name.into()), run: Box::new(system) });
    }

    /// Adds a hook, which decides what comes of each contact of a [`Hooked`](crate::Hooked) body at its own instant.
    ///
    /// It is called before each `hit` and `enter`, and before a `rest` that no hit leads to: once for each hooked body of
    /// the pair, in name order. Calls come one at a time, in the order of the log.
    pub fn on_hit(&mut self, hook: impl FnMut(&mut Impact<'_, V>) -> Response + Send + 'static) {
        locked(&self.hooks).push(Box::new(hook));
    }

    /// Logs a [note](EventKind::Note) of the game's own, so that a golden log pins it. That of an `after_step` system is
    /// among the events of the tick that has just ended, and any other among those of the next.
    pub fn emit(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        let (time, kind) = (self.time(), EventKind::Note { name: name.into(), value: value.into() });
        match (self.is_ending_step, self.tick()) {
            (true, tick) => self.report.events.push(Event { tick, time, kind }),
            (false, tick) => self.next_report.events.push(Event { tick: tick + 1, time, kind }),
        }
    }

    /// [Registers](Self::register) a component of your own, and has a log end with each entity's, under a `label`.
    /// Writing the log fails if JSON cannot hold one, or if two types have one label.
    pub fn record<T: Component + Clone + Serialize>(&mut self, label: impl Into<String>) {
        self.register::<T>();
        self.recorded.insert((label.into(), TypeId::of::<T>()), recorder::<T>);
    }

    /// Those components by their labels, if there are any.
    pub(crate) fn recorded(&self) -> Result<Option<Value>, String> {
        let mut labelled = Map::new();
        for ((label, _), recorder) in &self.recorded {
            let components =
                recorder(&self.world).map_err(|error| format!("cannot record `{label}` as JSON: {error}"))?;
            if labelled.insert(label.clone(), components).is_some() {
                return Err(format!("two types are recorded as `{label}`; give each its own label"));
            }
        }
        Ok((!labelled.is_empty()).then(|| labelled.into()))
    }

    pub(super) fn run_systems(&mut self, list: fn(&Self) -> &Systems<V>, stopwatch: &mut Stopwatch) {
        let mut systems = std::mem::take(&mut *locked(list(self)));
        for System { name, run } in &mut systems {
            run(self);
            stopwatch.lap_system(name.as_ref());
        }
        // A system may have added others.
        locked(list(self)).splice(..0, systems);
    }

    /// Makes the edits that hooks have left for the tick's end.
    pub(super) fn grant(&mut self, Requests { commands, spawns, .. }: Requests<V>) {
        commands.into_iter().for_each(|mut commands| commands.run_on(self.world_mut()));
        spawns.into_iter().for_each(|body| _ = self.spawn(body));
    }
}

/// The last part of a function's path. A closure or a pointer has none.
fn name_of<F>() -> Option<Arc<str>> {
    let name = type_name::<F>().split('<').next()?.rsplit("::").next()?;
    (size_of::<F>() == 0 && !name.starts_with('{')).then(|| name.into())
}

/// By the entities' names. A name that several share has a list, in the order of their ids.
fn recorder<T: Component + Serialize>(world: &World) -> serde_json::Result<Value> {
    let mut by_name: BTreeMap<String, BTreeMap<u32, Value>> = BTreeMap::new();
    for (entity, name, component) in &mut world.query::<(Entity, Option<&Name>, &T)>() {
        let name = name.map_or_else(|| format!("entity {}", entity.id()), Name::to_string);
        by_name.entry(name).or_default().insert(entity.id(), serde_json::to_value(component)?);
    }
    let entries = by_name.into_iter().map(|(name, values)| {
        let values = <[Value; 1]>::try_from(Vec::from_iter(values.into_values()));
        (name, values.map_or_else(Value::from, |[only]| only))
    });
    Ok(entries.collect())
}
