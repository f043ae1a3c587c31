//! The true paths of bodies, for replays and audits.

use hecs::Entity;

use crate::geometry::Path;

/// A stretch of one body's motion. It lasts until that body's next leg, or the tick's end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg<V> {
    pub entity: Entity,
    /// Seconds since the run began; the path's clock starts here.
    pub time: f64,
    pub path: Path<V>,
    /// The body's velocity just before.
    pub before: V,
    pub turn: Turn,
}

/// Why a leg begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// A tick began. Every body but the arena's walls has one such leg a tick.
    Tick,
    /// The body was spawned or teleported inside the tick.
    Placed,
    /// The body was despawned.
    Gone,
    /// A logged hit, the `n`th of the tick counting from 0. Each body that it can move gets a leg,
    /// so a dynamic body without one was being held.
    Hit(usize),
    /// Anything else: a script, lasting contact, being held or crushed.
    Other,
}
