//! What a hook sees at the instant of a contact, and what it may answer.

use std::any::{TypeId, type_name};
use std::fmt;

use hecs::{CommandBuffer, Component, Entity, World};
use serde_json::Value;

use super::body::is_of_body;
use super::registry::Registry;
use super::{AngularVelocity, Body, BodyState, EventKind, Position, Velocity};
use crate::dynamics::state::State;
use crate::geometry::{Rotation, Spin, Vector};

pub(super) type Hook<V> = Box<dyn FnMut(&mut Impact<'_, V>) -> Response + Send>;

/// Marks a body for whose contacts the [hooks](crate::Simulation::on_hit) are called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hooked;

/// A contact that is about to begin, as one of its bodies sees it.
#[non_exhaustive]
pub struct Impact<'a, V: Vector> {
    /// Seconds since the run began.
    pub time: f64,
    /// The body that is [`Hooked`].
    pub entity: Entity,
    /// The body, or the wall of the arena, that it meets.
    pub other: Entity,
    /// Where.
    pub point: V,
    /// The unit vector from the other body towards this one.
    pub normal: V,
    /// The closing speed along the normal.
    pub speed: f64,
    /// Whether nobody can be pushed, as when one is a sensor.
    pub is_overlap: bool,
    pub(super) world: &'a mut World,
    pub(super) bodies: (&'a State<V>, &'a Registry<V>),
    /// Seconds since the tick began.
    pub(super) now: f64,
    pub(super) requests: &'a mut Requests<V>,
}

/// What hooks have asked for.
#[derive(Default)]
pub(super) struct Requests<V> {
    pub notes: Vec<EventKind<V>>,
    pub warnings: Vec<String>,
    /// These two wait for the tick's end.
    pub commands: Option<CommandBuffer>,
    pub spawns: Vec<Body<V>>,
}

impl<V: Vector> Impact<'_, V> {
    /// A body as it is at this instant, before the hit.
    pub fn body(&self, entity: Entity) -> Option<BodyState<V>> {
        let (State { bodies, .. }, registry) = self.bodies;
        let id = registry.id_of(entity)?;
        let (path, velocity) = (bodies[id].path_from(self.now), bodies.angular_velocity(id, self.now));
        let spin = bodies.spin_from(id, self.now).map(|spin| Spin::steady(spin.rotation, velocity));
        let origin = spin.map_or(path.position, |spin| path.position - spin.rotation.apply(bodies.pivot(id)));
        Some(BodyState::new(entity, &registry.of(id).name, [origin, path.velocity], spin))
    }

    /// A component of any entity. Those of motion are out of date inside a tick, so ask [`body`](Self::body) for them.
    pub fn get<T: Component>(&mut self, entity: Entity) -> Option<&T> {
        let motion = [
            TypeId::of::<Position<V>>(),
            TypeId::of::<Velocity<V>>(),
            TypeId::of::<Rotation<V>>(),
            TypeId::of::<AngularVelocity<V>>(),
        ];
        if motion.contains(&TypeId::of::<T>()) {
            return self.refuse::<T, _>("read", "body");
        }
        self.world.query_one_mut::<&T>(entity).ok()
    }

    /// A component of your own, to be changed. Those of a body are changed through [`commands`](Self::commands).
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        if is_of_body::<V>(TypeId::of::<T>()) {
            return self.refuse::<T, _>("change", "commands");
        }
        self.world.query_one_mut::<&mut T>(entity).ok()
    }

    fn refuse<T, R>(&mut self, verb: &str, method: &str) -> Option<R> {
        let (component, time) = (type_name::<T>(), self.time);
        self.requests.warnings.push(format!(
            "a hook cannot {verb} `{component}`, as one tried to at time {time}; use `{method}`"
        ));
        None
    }

    /// Logs a [note](EventKind::Note), just before the contact's own event.
    pub fn emit(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        self.requests.notes.push(EventKind::Note { name: name.into(), value: value.into() });
    }

    /// Edits that are made as the tick ends, before the `after_step` systems run.
    pub fn commands(&mut self) -> &mut CommandBuffer {
        self.requests.commands.get_or_insert_with(CommandBuffer::new)
    }

    /// Spawns a body at that time.
    pub fn spawn(&mut self, body: Body<V>) {
        self.requests.spawns.push(body);
    }
}

impl<V: Vector> fmt::Debug for Impact<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { time, entity, other, .. } = self;
        f.debug_struct("Impact")
            .field("time", time)
            .field("entity", entity)
            .field("other", other)
            .finish_non_exhaustive()
    }
}

/// A hook's answer: one of the three constants, changed by any of the methods.
///
/// Where a contact has several answers, all take effect. Passing comes before sticking, and sticking before bouncing.
/// The least restitution counts, and the greatest friction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Response {
    pub(super) passes: bool,
    pub(super) sticks: bool,
    pub(super) restitution: Option<f64>,
    pub(super) friction: Option<f64>,
    /// The hooked body, and the other.
    pub(super) despawns: [bool; 2],
    pub(super) strength: Option<f64>,
}

impl Response {
    /// What would have happened with no hook.
    pub const BOUNCE: Self = Self {
        passes: false,
        sticks: false,
        restitution: None,
        friction: None,
        despawns: [false; 2],
        strength: None,
    };

    /// The two pass through each other, with an `enter` and an `exit`.
    pub const PASS: Self = Self { passes: true, ..Self::BOUNCE };

    /// A dead hit, after which a [`Joint`](crate::Joint) named `a+b` holds the two together.
    pub const STICK: Self = Self { sticks: true, ..Self::BOUNCE };

    /// Sets the restitution of this one hit, from 0 to 1.
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// Sets its friction.
    pub fn friction(self, friction: f64) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Despawns the hooked body, straight after the contact's event.
    pub fn despawn(self) -> Self {
        Self { despawns: [true, self.despawns[1]], ..self }
    }

    /// Despawns the other body, unless that is a wall of the arena.
    pub fn despawn_other(self) -> Self {
        Self { despawns: [self.despawns[0], true], ..self }
    }

    /// Has the hooked body [break](crate::OnHit::Break) under more than this impulse, in this hit or for as long as the
    /// contact lasts.
    pub fn breaks_at(self, impulse: f64) -> Self {
        Self { strength: Some(impulse), ..self }
    }
}
