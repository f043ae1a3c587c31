//! Motion under a constant acceleration.

use super::aabb::Aabb;
use super::vector::{Vector, VectorExt};

/// A parabola, with time counted from its start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Path<V> {
    pub position: V,
    pub velocity: V,
    pub acceleration: V,
}

impl<V: Vector> Path<V> {
    pub fn straight(position: V, velocity: V) -> Self {
        Self { position, velocity, acceleration: V::ZERO }
    }

    #[inline]
    pub fn position_at(&self, time: f64) -> V {
        self.position + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> V {
        self.velocity + self.acceleration * time
    }

    /// The same motion, with its clock started `time` later.
    #[inline]
    pub fn after(&self, time: f64) -> Self {
        Self { position: self.position_at(time), velocity: self.velocity_at(time), ..*self }
    }

    /// This motion as seen from a body that follows `observer`.
    #[inline]
    pub fn seen_from(&self, observer: &Self) -> Self {
        Self {
            position: self.position - observer.position,
            velocity: self.velocity - observer.velocity,
            acceleration: self.acceleration - observer.acceleration,
        }
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.velocity == V::ZERO && self.acceleration == V::ZERO
    }

    /// Where the tangents at times `from` and `to` cross. The arc between those times lies in the
    /// triangle of this point and its two ends.
    #[inline]
    pub fn apex(&self, from: f64, to: f64) -> V {
        self.position_at(from) + self.velocity_at(from) * (0.5 * (to - from))
    }

    /// A box around the first `duration` seconds.
    #[inline]
    pub fn bounds(&self, duration: f64) -> Aabb<V> {
        let (apex, end) = (self.position + self.velocity * (0.5 * duration), self.position_at(duration));
        Aabb::new(self.position.lower(apex).lower(end), self.position.upper(apex).upper(end))
    }
}
