//! A body's orientation.

use glam::{DMat3, DQuat, DVec2, DVec3};
use smallvec::{SmallVec, smallvec};

use super::angular::Angular;
use super::vector::{Vector, VectorExt};

/// Below so many radians, six terms of a series give a turn to the last bit. Most turns within a tick are that small.
const SMALL_ANGLE: f64 = 0.25;

/// How a body's shape is turned about its position. Two are equal if they leave it the same way.
#[derive(Clone, Copy, Debug)]
pub struct Rotation<V> {
    /// Where each axis points once turned; the third is zero in 2D.
    axes: [V; 3],
    /// In 2D, the angle, whole turns included.
    degrees: f64,
}

impl<V: PartialEq> PartialEq for Rotation<V> {
    fn eq(&self, other: &Self) -> bool {
        self.axes == other.axes
    }
}

impl Rotation<DVec2> {
    /// A turn anticlockwise.
    pub fn degrees(degrees: f64) -> Self {
        let (sin, cos) = sin_cos(degrees);
        Self { axes: [DVec2::new(cos, sin), DVec2::new(-sin, cos), DVec2::ZERO], degrees }
    }

    /// The angle anticlockwise. It is not wrapped, so it counts whole turns.
    pub fn to_degrees(&self) -> f64 {
        self.degrees
    }
}

impl Rotation<DVec3> {
    /// A right-handed turn about `axis`, which may have any length but zero.
    pub fn about(axis: DVec3, degrees: f64) -> Self {
        let (sin, cos) = sin_cos(degrees);
        let scaled = axis / axis.max_norm();
        let unit = scaled / scaled.length();
        let turn = |v: DVec3| {
            let parallel = unit * unit.dot(v);
            parallel + (v - parallel) * cos + unit.cross(v) * sin
        };
        Self { axes: DVec3::AXES.map(turn), degrees: 0.0 }
    }

    /// The turn of a quaternion, which may have any length but zero.
    pub fn from_quaternion(quaternion: DQuat) -> Self {
        let unit = quaternion.normalize();
        Self { axes: DVec3::AXES.map(|axis| unit * axis), degrees: 0.0 }
    }

    /// The unit quaternion whose `w` is not negative.
    pub fn to_quaternion(&self) -> DQuat {
        self.quaternion()
    }
}

impl<V: Vector> Rotation<V> {
    /// `vector`, turned.
    #[inline]
    pub fn apply(&self, vector: V) -> V {
        (0..V::DIM).fold(V::ZERO, |sum, axis| sum + self.axes[axis] * vector[axis])
    }

    /// The vector that [`apply`](Self::apply) turns into `vector`.
    #[inline]
    pub(crate) fn undo(&self, vector: V) -> V {
        V::from_fn(|axis| self.axes[axis].dot(vector))
    }

    /// As [`apply`](Self::apply), of an [`Angular`] quantity.
    #[inline]
    pub(crate) fn apply_angular(&self, angular: V) -> V {
        if V::DIM == 2 { angular } else { self.apply(angular) }
    }

    #[inline]
    pub(crate) fn undo_angular(&self, angular: V) -> V {
        if V::DIM == 2 { angular } else { self.undo(angular) }
    }

    /// Where an axis points once turned.
    #[inline]
    pub(crate) fn axis(&self, axis: usize) -> V {
        self.axes[axis]
    }

    #[inline]
    pub(crate) fn axes(&self) -> &[V] {
        &self.axes[..V::DIM]
    }

    /// The rotation that undoes it.
    pub(crate) fn inverse(&self) -> Self {
        Self { axes: Self::default().axes.map(|axis| self.undo(axis)), degrees: -self.degrees }
    }

    /// A `first` rotation, and then this one.
    pub(crate) fn after(&self, first: &Self) -> Self {
        Self { axes: first.axes.map(|axis| self.apply(axis)), degrees: self.degrees + first.degrees }
    }

    /// This rotation and then a `turn`, as [`Angular`] holds one.
    #[inline(always)]
    pub(crate) fn turned(&self, turn: V) -> Self {
        let squared = turn.length_squared();
        if squared == 0.0 {
            return *self;
        }
        let ([once, twice], mut turned) = (rodrigues(squared), *self);
        for axis in &mut turned.axes[..V::DIM] {
            let swung = turn.at_arm(*axis);
            *axis += swung * once + turn.at_arm(swung) * twice;
        }
        turned.degrees = if V::DIM == 2 { self.degrees + turn[0].to_degrees() } else { 0.0 };
        turned
    }

    /// The same, without the rounding that would in time stretch and shear a body.
    #[inline]
    pub(crate) fn squared_up(&self) -> Self {
        let unit = |nearly: V| nearly * (1.5 - 0.5 * nearly.length_squared());
        let first = unit(self.axes[0]);
        let second = unit(self.axes[1] - first * first.dot(self.axes[1]));
        Self { axes: [first, second, first.bracket(second)], ..*self }
    }

    /// The numbers that stand for it in a file: the angle in 2D, and the quaternion in 3D.
    pub(crate) fn numbers(&self) -> SmallVec<[f64; 4]> {
        if V::DIM == 2 { smallvec![self.degrees] } else { self.quaternion().to_array().into() }
    }

    /// The other way.
    pub(crate) fn from_numbers(numbers: &[f64]) -> Self {
        let Rotation { axes, degrees } = match *numbers {
            [degrees] => Rotation { degrees, ..Rotation::about(DVec3::Z, degrees) },
            _ => Rotation::from_quaternion(DQuat::from_slice(numbers)),
        };
        Self { axes: axes.map(V::from_3d), degrees }
    }

    /// The turn, in radians, that leads to `other`: in 2D by their angles, and in 3D the shorter way.
    pub(crate) fn turn_to(&self, other: &Self) -> V {
        if V::DIM == 2 {
            return V::along_axis(0, (other.degrees - self.degrees).to_radians());
        }
        let turn = other.quaternion() * self.quaternion().conjugate();
        let angle = 2.0 * libm::atan2(turn.xyz().length(), turn.w.abs()) * turn.w.signum();
        V::from_3d(turn.xyz().direction().filter(|_| self != other).unwrap_or_default() * angle)
    }

    pub(crate) fn to_matrix(self) -> DMat3 {
        let [x, y, z] = self.axes.map(V::to_3d);
        DMat3::from_cols(x, y, if V::DIM == 2 { DVec3::Z } else { z })
    }

    fn quaternion(&self) -> DQuat {
        let quaternion = DQuat::from_mat3(&self.to_matrix()).normalize();
        if quaternion.w < 0.0 { -quaternion } else { quaternion }
    }

    /// Whether every axis lands on an axis, so that an upright box stays upright.
    pub(crate) fn is_square(&self) -> bool {
        self.axes.iter().all(|axis| axis.all(|part| part == 0.0 || part.abs() == 1.0))
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.axes.iter().all(|axis| axis.all(f64::is_finite))
    }
}

impl<V: Vector> Default for Rotation<V> {
    /// No turn.
    fn default() -> Self {
        Self { axes: std::array::from_fn(|axis| V::along_axis(axis, 1.0)), degrees: 0.0 }
    }
}

/// The factors of Rodrigues' formula for an angle θ: sin θ / θ, and (1 - cos θ) / θ².
#[inline]
pub(super) fn rodrigues(squared: f64) -> [f64; 2] {
    if squared < SMALL_ANGLE * SMALL_ANGLE {
        let ratio = |term: u32| -squared * (1.0 / f64::from(term * (term + 1)));
        let series = |first: u32| (0..5).rev().fold(1.0, |sum, term| 1.0 + ratio(first + 2 * term) * sum);
        return [series(2), 0.5 * series(3)];
    }
    let angle = squared.sqrt();
    let (sin, cos) = libm::sincos(angle);
    [sin / angle, (1.0 - cos) / squared]
}

/// Sine and cosine, exact at right angles and the same on every platform.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let degrees = degrees % 360.0;
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = libm::sincos((degrees - 90.0 * quarters).to_radians());
    match (quarters as i32).rem_euclid(4) {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}
