//! What "beyond rounding" means for one pair of bodies.

use super::path::Path;
use super::vector::{Vector, VectorExt};

/// The error that thousands of ticks can leave in a number, as a share of that number.
pub(crate) const DRIFT: f64 = 1e-12;

/// A share so small that its square is only [`DRIFT`]. A solve works with squares, and cannot tell it from nothing.
pub(crate) const NEGLIGIBLE: f64 = 1e-6;

/// The error of a few operations, as a share of their operands.
pub(crate) const FEW_ULPS: f64 = 8.0 * f64::EPSILON;

/// Unit vectors that differ by less than this on every axis are the same but for rounding.
pub(crate) const SAME_NORMAL: f64 = 1e-9;

/// Far from the origin, `DRIFT` could swallow a small body. It may claim this share of the width.
const MOST_OF_WIDTH: f64 = 1e-4;

/// A search has arrived when it is within this share of rounding.
const ARRIVAL: f64 = 1.0 / 64.0;

/// Every Minkowski difference reaches at least this many roundings from its middle.
const LEAST_HALF_WIDTH: f64 = 4.0;

/// The amounts below which a pair's distance, speed and acceleration are noise.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounding {
    pub distance: f64,
    pub speed: f64,
    pub acceleration: f64,
    /// What a thin wall is padded by beyond that, so that the errors of lasting contact cannot carry it through another.
    pub margin: f64,
}

impl Rounding {
    /// For two paths followed for `duration` in all, by bodies that together span `reach` and are at
    /// least `width` thick.
    #[inline]
    pub fn new<V: Vector>(a: &Path<V>, b: &Path<V>, duration: f64, reach: f64, width: f64) -> Self {
        let magnitude = a.position.upper(b.position).upper(-a.position.lower(b.position)).max_norm() + reach;
        let speed = a.velocity.max_norm() + b.velocity.max_norm();
        let acceleration = a.acceleration.max_norm() + b.acceleration.max_norm();
        let travel = (speed + acceleration * duration) * duration;
        Self {
            distance: (DRIFT * magnitude).min(MOST_OF_WIDTH * width).max(FEW_ULPS * (magnitude + travel)),
            speed: DRIFT * speed,
            acceleration: DRIFT * acceleration,
            margin: 0.0,
        }
    }

    /// The same, where turning also moves the surfaces at up to `rim_speed` for `duration`.
    pub fn with_turning(self, rim_speed: f64, duration: f64) -> Self {
        let distance = self.distance.max(FEW_ULPS * rim_speed * duration);
        Self { distance, speed: self.speed + DRIFT * rim_speed, ..self }
    }

    /// How near a surface a search must come. One more step then lands on it.
    #[inline]
    pub fn arrival(&self) -> f64 {
        ARRIVAL * self.distance
    }

    /// A distance that is surely beyond both rounding and padding.
    #[inline]
    pub fn clearance(&self) -> f64 {
        2.0 * (LEAST_HALF_WIDTH * self.distance + self.margin)
    }

    /// What a pair `width` thick is padded by, so that rounding cannot carry one through the other.
    #[inline]
    pub fn padding(&self, width: f64) -> f64 {
        (LEAST_HALF_WIDTH * self.distance - 0.5 * width).max(0.0) + self.margin
    }
}

/// Whether two unit vectors point so nearly the same way that their dot product cannot tell them apart.
#[inline]
pub(crate) fn are_aligned<V: Vector>(one: V, other: V) -> bool {
    one.dot(other) > 1.0 - FEW_ULPS
}

/// The largest coordinate, size, speed or time accepted. Its fourth power, which a discriminant
/// can reach, is far from overflow, and it fits the single-precision bounds of the broad phase.
pub(crate) const MAX_MAGNITUDE: f64 = 1e15;

/// Whether `value` is a number no larger than [`MAX_MAGNITUDE`].
pub(crate) fn in_range(value: f64) -> bool {
    value.abs() <= MAX_MAGNITUDE
}
