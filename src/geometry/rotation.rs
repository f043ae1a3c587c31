//! A body's fixed orientation.

use glam::{DVec2, DVec3};

use super::{Vector, VectorExt};

/// How a body's shape is turned about its position. Bodies keep their orientation as they move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotation<V> {
    /// Where each axis points once turned; the third is zero in 2D.
    axes: [V; 3],
}

impl Rotation<DVec2> {
    /// A turn anticlockwise.
    pub fn degrees(degrees: f64) -> Self {
        let (sin, cos) = sin_cos(degrees);
        Self { axes: [DVec2::new(cos, sin), DVec2::new(-sin, cos), DVec2::ZERO] }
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
        Self { axes: DVec3::AXES.map(turn) }
    }
}

impl<V: Vector> Rotation<V> {
    /// `vector`, turned.
    pub fn apply(&self, vector: V) -> V {
        (0..V::DIM).fold(V::ZERO, |sum, axis| sum + self.axes[axis] * vector[axis])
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
        Self { axes: std::array::from_fn(|axis| V::along_axis(axis, 1.0)) }
    }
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
