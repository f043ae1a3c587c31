//! Changes made at exact times.

use super::error::{Fault, IN_RANGE, require};
use super::turning::check_angular_velocity;
use super::{AngularVelocity, Body, Motor, Pattern};
use crate::geometry::{Rotation, Vector, VectorExt, in_range};

/// A change to the world that can be scheduled for any instant, also inside a tick.
///
/// A [`Pattern`] may be made from an entity, for an action on just that one.
///
/// Actions for one instant run in the order of the variants below, unless one says otherwise: spawns by name, and the others
/// as they were scheduled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action<V> {
    /// Removes the matching bodies.
    Despawn(Pattern),
    /// Adds a body.
    Spawn(Box<Body<V>>),
    /// Adds a body if no solid is in its way, and otherwise at the first tick's end when none is.
    /// A `Despawn` that matches it while it waits cancels it.
    SpawnWhenClear(Box<Body<V>>),
    /// Puts the matching bodies at a position. The jump is not swept.
    Teleport(Pattern, V),
    /// Gives a velocity to the matching bodies that are not static.
    SetVelocity(Pattern, V),
    /// As [`Teleport`](Self::Teleport), and runs with those. Bodies that can turn also take the rotation.
    TeleportAndTurn(Pattern, V, Rotation<V>),
    /// Gives an angular velocity to the matching bodies that can turn. It runs with
    /// [`SetVelocity`](Self::SetVelocity).
    SetAngularVelocity(Pattern, AngularVelocity<V>),
    /// Gives an impulse to the matching dynamic bodies, at a point of the world or else at their centres.
    ApplyImpulse(Pattern, V, Option<V>),
    /// Gives a motor to the hinges and sliders whose names match. If it has no `force`, each keeps the limit that it had.
    SetMotor(Pattern, Motor),
}

impl<V: Vector> Action<V> {
    /// The body that the action adds.
    pub(super) fn newcomer(&self) -> Option<&Body<V>> {
        match self {
            Self::Spawn(body) | Self::SpawnWhenClear(body) => Some(body),
            _ => None,
        }
    }

    /// The action's place among those of one instant.
    pub(super) fn precedence(&self) -> u8 {
        match self {
            Self::Despawn(_) => 0,
            Self::Spawn(_) => 1,
            Self::SpawnWhenClear(_) => 2,
            Self::Teleport(..) | Self::TeleportAndTurn(..) => 3,
            Self::SetVelocity(..) | Self::SetAngularVelocity(..) => 4,
            Self::ApplyImpulse(..) => 5,
            Self::SetMotor(..) => 6,
        }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        match self {
            Self::Despawn(_) => Ok(()),
            Self::SetMotor(_, motor) => motor.check(),
            Self::Spawn(body) | Self::SpawnWhenClear(body) => body.check_scheduled(),
            Self::Teleport(_, position) => require(position.all(in_range), "position", IN_RANGE),
            Self::SetVelocity(_, velocity) => require(velocity.all(in_range), "velocity", IN_RANGE),
            Self::TeleportAndTurn(_, position, rotation) => require(
                position.all(in_range),
                "position",
                IN_RANGE,
            )
            .and(require(rotation.is_finite(), "rotation", "finite")),
            Self::SetAngularVelocity(_, velocity) => check_angular_velocity(velocity),
            Self::ApplyImpulse(_, impulse, point) => {
                require(impulse.all(in_range), "impulse", IN_RANGE)?;
                require(point.is_none_or(|point| point.all(in_range)), "point", IN_RANGE)
            }
        }
    }
}
