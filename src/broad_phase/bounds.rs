//! Single-precision boxes.

use glam::Vec3A;

use crate::geometry::{Aabb, Vector, VectorExt};

/// A box in single precision. Two overlap whenever the exact boxes that they were made from do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds<V: Vector> {
    pub min: V::Single,
    pub max: V::Single,
}

/// Padding on every side, as a share of the box's largest coordinate. Bodies within rounding of
/// each other count as touching, and this is wider than any such gap.
pub(super) const PADDING: f64 = 1e-11;

/// Coordinates are clamped to this, which keeps order and leaves room to subtract and multiply.
const FARTHEST: f32 = 1e18;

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
        Self::rounded(&exact.grown(PADDING * exact.max_norm()))
    }

    /// Bounds that [surround](Self::surrounds) only what is clear of the boundary of `exact`.
    #[inline]
    pub fn within(exact: &Aabb<V>) -> Self {
        Self::rounded(&exact.grown(-PADDING * exact.max_norm()))
    }

    /// The bounds of `exact` with no padding; empty if it is inside out or NaN. Every body needs
    /// this every tick, so it works on all axes at once.
    #[inline(always)]
    pub fn rounded(exact: &Aabb<V>) -> Self {
        let [min, max] = [exact.min, exact.max].map(|corner| corner.to_3d().as_vec3a());
        if !min.cmple(max).all() {
            return Self::empty();
        }
        let [min, max] =
            [min, max].map(|corner| corner.clamp(Vec3A::splat(-FARTHEST), Vec3A::splat(FARTHEST)));
        let mut bounds = Self::default();
        for axis in 0..V::DIM {
            (bounds.min[axis], bounds.max[axis]) = (min[axis], max[axis]);
        }
        bounds
    }

    /// A box around all that rounds to this one.
    #[inline]
    pub fn widened(&self) -> Aabb<V> {
        let corner = |of: V::Single, step: fn(f32) -> f32| V::from_fn(|axis| f64::from(step(of[axis])));
        Aabb::new(corner(self.min, f32::next_down), corner(self.max, f32::next_up))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min[0] > self.max[0]
    }

    #[inline]
    pub fn width(&self, axis: usize) -> f32 {
        self.max[axis] - self.min[axis]
    }

    #[inline]
    pub fn greatest_width(&self) -> f32 {
        (1..V::DIM)
            .fold(self.width(0), |most, axis| if self.width(axis) > most { self.width(axis) } else { most })
    }

    /// Whether `inner` is inside, clear of the boundary. An empty box is.
    #[inline]
    pub fn surrounds(&self, inner: &Self) -> bool {
        (0..V::DIM).fold(true, |all, axis| {
            all & (self.min[axis] < inner.min[axis]) & (inner.max[axis] < self.max[axis])
        })
    }

    /// Whether the boxes share a point, boundaries included.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..V::DIM).fold(true, |all, axis| {
            all & (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis])
        })
    }
}
