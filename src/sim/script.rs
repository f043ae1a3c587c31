//! Changes made at exact times.

use super::error::{Fault, IN_RANGE, require};
use super::{Body, Pattern};
use crate::geometry::{Vector, VectorExt, in_range};

/// A change to the world that can be scheduled for any instant, also inside a tick.
///
/// Actions for one instant run in the order of the variants below: spawns by name, and the others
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
            Self::Teleport(..) => 3,
            Self::SetVelocity(..) => 4,
        }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        match self {
            Self::Despawn(_) => Ok(()),
            Self::Spawn(body) | Self::SpawnWhenClear(body) => {
                body.borrowed().check().and(body.borrowed().collider().map(drop))
            }
            Self::Teleport(_, position) => require(position.all(in_range), "position", IN_RANGE),
            Self::SetVelocity(_, velocity) => require(velocity.all(in_range), "velocity", IN_RANGE),
        }
    }
}
