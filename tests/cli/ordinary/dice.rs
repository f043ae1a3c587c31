//! Random choices that are the same on every platform.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A whole number, with both ends included.
    pub fn whole(&mut self, least: i32, most: i32) -> i32 {
        least + (self.0.next_u64() % (most - least + 1) as u64) as i32
    }

    /// A number with three decimals, as a person might type it.
    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        let [least, most] = [least, most].map(|end| (end * 1000.0).round() as i32);
        f64::from(self.whole(least, most)) / 1000.0
    }

    pub fn one_in(&mut self, count: i32) -> bool {
        self.whole(1, count) == 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.whole(0, choices.len() as i32 - 1) as usize]
    }

    /// A number from 0 to 1, and often exactly one of those.
    pub fn share(&mut self) -> f64 {
        let between = self.between(0.0, 1.0);
        self.pick(&[0.0, 1.0, between, between])
    }
}
