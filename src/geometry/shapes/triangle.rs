//! One triangle, with a normal that keeps its digits however thin it is.

use super::ring::away_from_segment;
use crate::geometry::math::{Angular, FEW_ULPS, Vector, VectorExt};

/// The cross product of two edges loses under three bits if the squared sine of their angle is more than this.
const WIDE: f64 = 1.0 / 64.0;

#[derive(Clone, Copy)]
pub(crate) struct Triangle<V> {
    /// The longest edge is between the first two. They go anticlockwise round the normal.
    pub corners: [V; 3],
    /// `None` if it has no area beyond rounding.
    pub normal: Option<V>,
}

impl<V: Vector> Triangle<V> {
    #[inline]
    pub fn new([a, b, c]: [V; 3]) -> Self {
        let [ab, bc, ca] = [b - a, c - b, a - c].map(V::length_squared);
        let corners @ [a, b, c] = match ab >= bc.max(ca) {
            true => [a, b, c],
            false if bc >= ca => [b, c, a],
            false => [c, a, b],
        };
        // Two edges of a sliver would cancel each other's digits. Its base and its height do not.
        let height = away_from_segment([a, b], c);
        let has_area = height.max_norm() > FEW_ULPS * a.max_norm().max(b.max_norm());
        Self { corners, normal: (b - a).bracket(height).direction().filter(|_| has_area) }
    }

    /// Its normal alone, which is quicker to find unless the triangle is thin.
    #[inline]
    pub fn normal_of(corners @ [a, b, c]: [V; 3]) -> Option<V> {
        let (u, v) = (b - a, c - a);
        let across = u.bracket(v);
        match across.length_squared() > WIDE * u.length_squared() * v.length_squared() {
            true => across.direction(),
            false => Self::new(corners).normal,
        }
    }

    #[inline]
    pub fn edges(&self) -> [[V; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}
