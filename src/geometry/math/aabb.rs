//! Upright boxes given by two corners.

use super::vector::{Vector, VectorExt};

/// An upright box. Its boundary belongs to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<V> {
    /// The corner with the least coordinates.
    pub min: V,
    /// The corner with the greatest coordinates.
    pub max: V,
}

impl<V: Vector> Aabb<V> {
    /// The box between two corners.
    pub fn new(min: V, max: V) -> Self {
        Self { min, max }
    }

    /// Whether `point` is inside or on the boundary.
    #[inline]
    pub fn contains(&self, point: V) -> bool {
        (0..V::DIM).all(|axis| self.min[axis] <= point[axis] && point[axis] <= self.max[axis])
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..V::DIM).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// The least box around `points`; with none, a box that overlaps nothing.
    #[inline]
    pub(crate) fn around(points: impl IntoIterator<Item = V>) -> Self {
        let empty = Self::new(V::splat(f64::INFINITY), V::splat(f64::NEG_INFINITY));
        points.into_iter().fold(empty, |all, point| all.union(&Self::new(point, point)))
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::new(self.min.lower(other.min), self.max.upper(other.max))
    }

    #[inline]
    pub(crate) fn size(&self) -> V {
        self.max - self.min
    }

    #[inline]
    pub(crate) fn centre(&self) -> V {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub(crate) fn moved(&self, offset: V) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// The box with `margin` added on every side.
    #[inline]
    pub(crate) fn grown(&self, margin: f64) -> Self {
        Self::new(self.min - V::splat(margin), self.max + V::splat(margin))
    }

    /// What the box covers as its origin ranges over `places`.
    #[inline]
    pub(crate) fn swept(&self, places: &Self) -> Self {
        Self::new(self.min + places.min, self.max + places.max)
    }

    /// The largest absolute coordinate.
    #[inline]
    pub(crate) fn max_norm(&self) -> f64 {
        self.max.upper(-self.min).max_norm()
    }
}
