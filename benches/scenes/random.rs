//! Numbers that are the same in every run.

use std::f64::consts::TAU;

use carom::Vector;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Random(Pcg64Mcg);

impl Random {
    pub fn seeded() -> Self {
        Self(Pcg64Mcg::seed_from_u64(1))
    }

    /// At least 0, and less than 1.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A point in the square or cube from the origin to `side`.
    pub fn point<V: Vector>(&mut self, side: f64) -> V {
        V::from_fn(|_| self.fraction() * side)
    }

    /// An offset with a standard deviation of 1 on each axis, by the Box-Muller transform.
    pub fn gaussian<V: Vector>(&mut self) -> V {
        V::from_fn(|_| (-2.0 * (1.0 - self.fraction()).ln()).sqrt() * (TAU * self.fraction()).cos())
    }

    /// A vector of the given length, in any direction.
    pub fn heading<V: Vector>(&mut self, length: f64) -> V {
        let offset: V = self.gaussian();
        offset * (length / offset.length())
    }
}
