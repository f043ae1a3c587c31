//! Piles in any engine: what a whole run costs, and how far bodies sink into each other.

mod overlap;
pub mod scene;

use carom::{Simulation, Vector};

use crate::cpu_timed;
use crate::scenes::turn::Turn;
use scene::{Pile, TICKS};

/// Overlap is measured once in this many ticks. Each look disturbs the cache a little.
const SAMPLE_TICKS: usize = 5;

pub trait Engine<V> {
    fn step(&mut self);

    /// Of every falling body, in any order.
    fn positions(&mut self) -> Vec<V>;

    /// Their own axes, in the same order; or none, if they are upright.
    fn axes(&mut self) -> Vec<[V; 3]> {
        Vec::new()
    }
}

impl<V: Vector> Engine<V> for Simulation<V> {
    fn step(&mut self) {
        Simulation::step(self).expect("the pile is valid");
    }

    fn positions(&mut self) -> Vec<V> {
        self.bodies().map(|body| body.position).collect()
    }

    fn axes(&mut self) -> Vec<[V; 3]> {
        let rotations = self.bodies().filter_map(|body| body.rotation);
        rotations.map(|rotation| upright::<V>().map(|axis| rotation.apply(axis))).collect()
    }
}

/// In 2D the third axis is zero.
pub fn upright<V: Vector>() -> [V; 3] {
    [0, 1, 2].map(|own| V::from_fn(|axis| f64::from(axis == own)))
}

/// The seconds of this thread's processor time, and the worst overlap.
pub fn run<V: Turn>(mut engine: Box<dyn Engine<V>>, pile: &Pile<V>) -> [f64; 2] {
    let (mut seconds, mut worst) = (0.0, 0.0f64);
    for tick in 1..=TICKS {
        seconds += cpu_timed(|| engine.step()).1 / 1e3;
        if tick % SAMPLE_TICKS == 0 {
            worst = worst.max(overlap::worst(pile, engine.positions(), engine.axes()));
        }
    }
    [seconds, worst]
}
