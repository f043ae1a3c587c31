//! One triangle, with a normal that keeps its digits however thin it is.

use super::ring::away_from_segment;
use crate::geometry::math::{Angular, FEW_ULPS, Vector, VectorExt};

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

    #[inline]
    pub fn edges(&self) -> [[V; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}
