//! Single-precision boxes.

use crate::geometry::{Aabb, Vector};

/// A box in single precision. Two overlap whenever the exact boxes that they were made from do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds<V: Vector> {
    pub min: V::Single,
    pub max: V::Single,
}

/// Padding on every side, as a share of the box's largest coordinate. Bodies within rounding of
/// each other count as touching, and this is wider than any such gap.
const PADDING: f64 = 1e-11;

impl<V: Vector> Bounds<V> {
    /// A box that overlaps nothing.
    pub fn empty() -> Self {
        let mut empty = Self::default();
        for axis in 0..V::DIM {
            (empty.min[axis], empty.max[axis]) = (f32::INFINITY, f32::NEG_INFINITY);
        }
        empty
    }

    /// The bounds of `exact`, padded.
    ///
    /// Rounding to the nearest keeps order, so boxes that overlap in double precision still do.
    #[inline]
    pub fn around(exact: &Aabb<V>) -> Self {
        let padded = exact.grown(PADDING * exact.magnitude());
        let mut bounds = Self::default();
        for axis in 0..V::DIM {
            (bounds.min[axis], bounds.max[axis]) = (padded.min[axis] as f32, padded.max[axis] as f32);
        }
        bounds
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min[0] > self.max[0]
    }

    #[inline]
    pub fn width(&self, axis: usize) -> f32 {
        self.max[axis] - self.min[axis]
    }

    /// Whether the boxes share a point, boundaries included.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..V::DIM).fold(true, |all, axis| {
            all & (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis])
        })
    }
}
