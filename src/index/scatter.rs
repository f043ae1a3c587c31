//! Seeded random input for tests.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::geometry::{Aabb, Vector, VectorExt};

/// A way to lay out points that has its own way of going wrong.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Spread {
    Even,
    /// Small whole numbers, so that ties and duplicates abound.
    Lattice,
    Clusters,
    Line,
    Cross,
    Outliers,
    /// Points that differ only in their last bits.
    Speck,
    /// A few positions, each taken many times, with zeros of either sign.
    Piles,
}

impl Spread {
    pub const ALL: [Self; 8] = [
        Self::Even,
        Self::Lattice,
        Self::Clusters,
        Self::Line,
        Self::Cross,
        Self::Outliers,
        Self::Speck,
        Self::Piles,
    ];
}

pub(crate) struct Scatter(Pcg64Mcg);

impl Scatter {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() as f64 / u64::MAX as f64)
    }

    pub fn point<V: Vector>(&mut self, spread: Spread) -> V {
        let even = V::from_fn(|_| self.between(-10.0, 10.0));
        match spread {
            Spread::Even => even,
            Spread::Lattice => even.map(f64::round),
            Spread::Clusters => even * 1e-3 + V::splat(self.below(4) as f64 * 5.0),
            Spread::Line => V::along_axis(1, even[0]),
            Spread::Cross => V::along_axis(self.below(V::DIM), even[0]),
            Spread::Outliers => even * if self.below(50) == 0 { 1e12 } else { 1.0 },
            Spread::Speck => even * 1e-14 + V::splat(1.0),
            Spread::Piles => (even * 0.06).map(f64::round),
        }
    }

    /// The box between two points.
    pub fn area<V: Vector>(&mut self, spread: Spread) -> Aabb<V> {
        Aabb::around([self.point(spread), self.point(spread)])
    }

    /// A box that is usually small, and may be a single point.
    pub fn mixed_area<V: Vector>(&mut self, spread: Spread) -> Aabb<V> {
        if self.below(20) == 0 {
            return self.area(spread);
        }
        let corner: V = self.point(spread);
        Aabb::new(corner, corner + V::from_fn(|_| self.below(3) as f64))
    }
}
