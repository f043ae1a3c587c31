//! What levels ask of a few bodies.

use glam::DVec3;

use super::Locks;
use crate::geometry::{SAME_NORMAL, Vector, VectorExt};

/// Vectors are in the world's axes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extras {
    /// The side from which the body is solid, if not from all.
    pub one_way: Option<DVec3>,
    pub surface_velocity: DVec3,
    pub gravity_scale: f64,
    /// What a steady force gives it.
    pub acceleration: DVec3,
    /// The rate at which its velocity decays, a second.
    pub damping: f64,
    pub rolling_resistance: f64,
    pub locks: Locks,
}

impl Default for Extras {
    fn default() -> Self {
        Self::NONE
    }
}

impl Extras {
    pub const NONE: Self = Self {
        one_way: None,
        surface_velocity: DVec3::ZERO,
        gravity_scale: 1.0,
        acceleration: DVec3::ZERO,
        damping: 0.0,
        rolling_resistance: 0.0,
        locks: [[false; 3]; 2],
    };

    /// Rounding never makes a flank solid.
    pub fn is_solid<V: Vector>(&self, outwards: V) -> bool {
        self.one_way.is_none_or(|side| side.dot(outwards.to_3d()) > SAME_NORMAL * side.length())
    }
}
