//! A swarm's own stream of random numbers, the same on every platform.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::geometry::{Aabb, Vector, VectorExt};

pub(super) struct Random(Pcg64Mcg);

impl Random {
    /// The stream for one seed and one swarm's name, which no other swarm disturbs.
    pub(super) fn new(seed: u64, name: &str) -> Self {
        // FNV-1a, whose values no release of anything else can change.
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3);
        let key = seed.to_le_bytes().into_iter().chain(name.bytes()).fold(0xcbf2_9ce4_8422_2325, mix);
        Self(Pcg64Mcg::seed_from_u64(key))
    }

    /// Uniform in `0.0..1.0`.
    fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(super) fn between(&mut self, least: f64, most: f64) -> f64 {
        (least + (most - least) * self.unit()).min(most)
    }

    pub(super) fn log_between(&mut self, least: f64, most: f64) -> f64 {
        if least == most {
            return least;
        }
        libm::exp(self.between(libm::log(least), libm::log(most))).clamp(least, most)
    }

    pub(super) fn inside<V: Vector>(&mut self, bounds: &Aabb<V>) -> V {
        V::from_fn(|axis| self.between(bounds.min[axis], bounds.max[axis]))
    }

    /// A unit vector, with no direction favoured.
    pub(super) fn direction<V: Vector>(&mut self) -> V {
        loop {
            let point = V::from_fn(|_| self.between(-1.0, 1.0));
            if let Some(direction) = point.direction().filter(|_| point.length_squared() <= 1.0) {
                return direction;
            }
        }
    }

    /// Gaussian, cut off outside `least..=most`.
    pub(super) fn normal_between(&mut self, mean: f64, deviation: f64, least: f64, most: f64) -> f64 {
        if deviation >= most - least {
            return self.between(least, most);
        }
        // With the mean in range, a third of the draws are too.
        let mean = mean.clamp(least, most);
        loop {
            let value = mean + deviation * self.standard_normal();
            if (least..=most).contains(&value) {
                return value;
            }
        }
    }

    /// Marsaglia's polar method.
    fn standard_normal(&mut self) -> f64 {
        loop {
            let (x, y) = (self.between(-1.0, 1.0), self.between(-1.0, 1.0));
            let squared = x * x + y * y;
            if 0.0 < squared && squared < 1.0 {
                return x * (-2.0 * libm::log(squared) / squared).sqrt();
            }
        }
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.0.next_u64() % (last as u64 + 1)) as usize);
        }
    }
}
