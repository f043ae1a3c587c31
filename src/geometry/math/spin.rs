//! Turning under a constant angular acceleration.

use super::angular::Angular;
use super::rotation::{Rotation, rodrigues};
use super::vector::Vector;

/// Below this squared angle, the series for a turn's rate is more precise than its closed form.
const SMALL_ANGLE_SQUARED: f64 = 1e-6;

/// The angular counterpart of a [`Path`](super::Path): by a time `t` the body has made one turn, of
/// `velocity t + acceleration t² / 2`. Only a lasting contact accelerates it about a second axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spin<V> {
    pub rotation: Rotation<V>,
    /// Radians a second, as [`Angular`] holds them.
    pub velocity: V,
    pub acceleration: V,
}

impl<V: Vector> Default for Spin<V> {
    fn default() -> Self {
        Self::steady(Rotation::default(), V::ZERO)
    }
}

impl<V: Vector> Spin<V> {
    pub fn steady(rotation: Rotation<V>, velocity: V) -> Self {
        Self { rotation, velocity, acceleration: V::ZERO }
    }

    #[inline]
    pub fn rotation_at(&self, time: f64) -> Rotation<V> {
        self.rotation.turned(self.turn_by(time))
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> V {
        self.velocity + self.acceleration * time
    }

    /// The same motion, with its clock started `time` later.
    #[inline]
    pub fn after(&self, time: f64) -> Self {
        Self { rotation: self.rotation_at(time), velocity: self.velocity_at(time), ..*self }
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.velocity == V::ZERO && self.acceleration == V::ZERO
    }

    /// At least the greatest angular speed up to `time`.
    #[inline]
    pub fn top_speed(&self, time: f64) -> f64 {
        self.velocity.length() + self.acceleration.length() * time
    }

    /// The rate at which [`rotation_at`](Self::rotation_at) changes. About two axes, that is not quite
    /// [`velocity_at`](Self::velocity_at).
    #[inline]
    pub fn rate_at(&self, time: f64) -> V {
        let (turn, velocity) = (self.turn_by(time), self.velocity_at(time));
        if V::DIM == 2 || self.acceleration == V::ZERO {
            return velocity;
        }
        let (squared, once) = (turn.length_squared(), turn.bracket(velocity));
        let [sine, first] = rodrigues(squared);
        let second = if squared < SMALL_ANGLE_SQUARED { 1.0 / 6.0 } else { (1.0 - sine) / squared };
        velocity + once * first + turn.bracket(once) * second
    }

    /// At least how far the rate's own rate of change is from `acceleration`, up to `time`.
    pub fn wobble(&self, time: f64) -> f64 {
        self.velocity.bracket(self.acceleration).length() * time
    }

    #[inline]
    fn turn_by(&self, time: f64) -> V {
        (self.velocity + self.acceleration * (0.5 * time)) * time
    }
}
