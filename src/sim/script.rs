//! Changes made at exact times.

use super::{Body, Pattern};

/// A change to the world that can be scheduled for any instant, also inside a tick.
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
