//! Piles in any engine: what a whole run costs, and how far bodies sink into each other.

mod overlap;
pub mod scene;

use carom::{Simulation, Vector};

use crate::cpu_timed;
use scene::{Pile, TICKS};

/// Overlap is measured once in this many ticks. Each look disturbs the cache a little.
const SAMPLE_TICKS: usize = 5;

pub trait Engine<V> {
    fn step(&mut self);

    /// Of every falling body, in any order.
    fn positions(&mut self) -> Vec<V>;
}

impl<V: Vector> Engine<V> for Simulation<V> {
    fn step(&mut self) {
        Simulation::step(self).expect("the pile is valid");
    }

    fn positions(&mut self) -> Vec<V> {
        self.bodies().map(|body| body.position).collect()
    }
}

/// The seconds of this thread's processor time, and the worst overlap.
pub fn run<V: Vector>(mut engine: Box<dyn Engine<V>>, pile: &Pile<V>) -> [f64; 2] {
    let (mut seconds, mut worst) = (0.0, 0.0f64);
    for tick in 1..=TICKS {
        seconds += cpu_timed(|| engine.step()).1 / 1e3;
        if tick % SAMPLE_TICKS == 0 {
            worst = worst.max(overlap::worst(pile, engine.positions()));
        }
    }
    [seconds, worst]
}
