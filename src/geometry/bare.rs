//! The distance of two shapes without a simulation around them, for benchmarks. No part of the stable API.

use super::{Collider, PairQuery, Path, Posed, Rotation, Shape, Spin, Vector};

/// A shape as a body that turns has it, at one instant.
pub struct Placed<V> {
    collider: Collider<V>,
    path: Path<V>,
    spin: Spin<V>,
}

impl<V: Vector> Placed<V> {
    /// `None` if the shape is invalid.
    pub fn new(shape: &Shape<V>) -> Option<Self> {
        let collider = Collider::new(shape, &Rotation::default()).ok()?.turning();
        Some(Self { collider, path: Path::default(), spin: Spin::default() })
    }

    /// The same shape in another pose.
    pub fn at(&self, position: V, rotation: Rotation<V>) -> Self {
        let (path, spin) = (Path::straight(position, V::ZERO), Spin::steady(rotation, V::ZERO));
        Self { collider: self.collider.clone(), path, spin }
    }

    /// The gap between the two, which is negative if they overlap.
    pub fn distance(&self, other: &Self) -> f64 {
        let query = PairQuery::between(self.posed(), self.path, other.posed(), other.path, [0.0; 2]);
        query.distance(0.0, f64::INFINITY).map_or(f64::INFINITY, |(_, found)| found.gap)
    }

    fn posed(&self) -> Posed<'_, V> {
        Posed::new(&self.collider, || (&self.spin, 0.0))
    }
}
