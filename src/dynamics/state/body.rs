//! One body: what the user sets of it, and its record.

use super::{Extras, Filter, Turning};
use crate::geometry::{Collider, Path, Vector};

/// The bits of a body's rank. The queue's keys hold two, with a precedence.
pub(crate) const RANK_BITS: u32 = 30;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Feels gravity and is pushed by hits.
    #[default]
    Dynamic,
    /// Follows its velocity and is never pushed.
    Kinematic,
    /// Never moves.
    Static,
}

/// How a body answers a push.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Material {
    pub mass: f64,
    pub restitution: f64,
    pub friction: f64,
}

/// All that the user sets of a body, but for its shape and motion.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Properties {
    pub kind: Kind,
    pub sensor: bool,
    pub material: Material,
    pub filter: Filter,
    /// Whether it has an `attract`, which keeps it awake.
    pub attracted: bool,
    /// Whether its contacts need a [`Verdict`](super::Verdict).
    pub hooked: bool,
    pub is_character: bool,
    pub extras: Extras,
}

/// What every pair test reads of a body: two cache lines in 3D.
#[derive(Clone, Default)]
#[repr(C)]
pub(crate) struct RigidBody<V: Vector> {
    /// Of the point that it turns about: for a free body, its centre of mass. Its collider is centred there too.
    pub path: Path<V>,
    /// When the path's clock started.
    pub since: f64,
    pub collider: Collider<V>,
    /// Counts changes of path, so that a prediction can tell that it is stale.
    pub version: u32,
    /// It rises with the body's place in name order, which settles every tie.
    pub rank: u32,
    pub kind: Kind,
    pub sensor: bool,
    /// False before a spawn and after a despawn.
    pub present: bool,
    /// Whether it was put in place at `since`, and so may overlap things.
    pub placed: bool,
    /// Whether it is stopped: by the work limit for the rest of the tick, or while it is crushed.
    pub held: bool,
    pub turning: Turning,
    /// Whether it is in any pair of the contact graph.
    pub paired: bool,
    /// Whether it has any lasting contact or joint.
    pub supported: bool,
    _alignment: [V::Line; 0],
}

impl<V: Vector> RigidBody<V> {
    /// One that is still, at the origin, and not yet present.
    pub(super) fn new(collider: Collider<V>) -> Self {
        Self { collider, ..Self::default() }
    }

    /// The body's path, with its clock started at `time`.
    #[inline(always)]
    pub fn path_from(&self, time: f64) -> Path<V> {
        if time == self.since { self.path } else { self.path.after(time - self.since) }
    }

    /// Whether it moves, or has just been put in place, and so may meet something that stands still.
    #[inline]
    pub fn is_restless(&self) -> bool {
        self.present && (self.placed || !self.is_still())
    }

    /// Whether it neither moves nor turns.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.path.is_still() && !self.spins()
    }

    #[inline]
    pub fn spins(&self) -> bool {
        matches!(self.turning, Turning::Steady | Turning::Changing)
    }

    #[inline]
    pub fn can_turn(&self) -> bool {
        self.turning != Turning::Never
    }

    /// Whether an impulse can change its velocity.
    #[inline]
    pub fn is_movable(&self) -> bool {
        self.kind == Kind::Dynamic && !self.held
    }

    /// Whether it has a lasting contact or a joint, and so is moved by a solve.
    #[inline]
    pub fn rests(&self) -> bool {
        self.supported && self.is_movable()
    }

    /// Whether the two overlap with nobody pushed.
    #[inline]
    pub fn passes_through(&self, other: &Self) -> bool {
        self.sensor || other.sensor || (self.kind != Kind::Dynamic && other.kind != Kind::Dynamic)
    }

    /// Zero unless it is a ball.
    #[inline]
    pub fn radius(&self) -> f64 {
        if let Collider::Ball(radius) = self.collider { radius } else { 0.0 }
    }

    #[inline]
    pub fn is_ball(&self) -> bool {
        matches!(self.collider, Collider::Ball(_))
    }

    #[inline]
    pub fn is_wall(&self) -> bool {
        matches!(self.collider, Collider::Wall(_))
    }
}
