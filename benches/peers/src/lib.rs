//! What the benchmarks share: scenes, races, a stopwatch and Markdown tables.

pub mod distances;
pub mod gas;
pub mod misses;
pub mod pile;
pub mod race;
pub mod recording;
#[path = "../../scenes/mod.rs"]
pub mod scenes;
pub mod search;
pub mod terrain;
mod truth;

use std::time::Instant;

use carom::Vector;
use cpu_time::ThreadTime;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

/// A source of points that is the same in every run.
pub struct Random(Pcg64Mcg);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A point in the square or cube from the origin to `side`.
    pub fn uniform<V: Vector>(&mut self, side: f64) -> V {
        V::from_fn(|_| self.0.random::<f64>() * side)
    }

    /// A Gaussian offset, with the given standard deviation on each axis.
    pub fn gaussian<V: Vector>(&mut self, deviation: f64) -> V {
        V::from_fn(|_| self.0.sample::<f64, _>(StandardNormal) * deviation)
    }

    /// A vector of the given length, in any direction.
    pub fn heading<V: Vector>(&mut self, length: f64) -> V {
        let offset: V = self.gaussian(1.0);
        offset * (length / offset.length())
    }
}

/// The side of a square or cube of the given volume.
pub fn side_of<V: Vector>(volume: f64) -> f64 {
    volume.powf(1.0 / V::DIM as f64)
}

/// What `work` returns, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e3)
}

/// As [`timed`], for work on this thread alone: in processor time, which leaves out the turns of
/// other programs.
pub fn cpu_timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e3)
}

/// Starts a Markdown table whose columns are separated by `|`.
pub fn print_header(columns: &str) {
    println!("\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}
