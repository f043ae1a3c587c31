//! A gas of elastic balls in any engine, and the work that it does.

use carom::{Simulation, Vector};

use crate::race::Entrant;
use crate::timed;

/// A velocity that changes by less than this in a tick has only been rounded.
const ROUNDING: f64 = 1e-3;

/// Ticks over which deflections are counted.
const COUNTED_TICKS: usize = 5;

pub trait Gas<V> {
    fn step(&mut self);

    /// Of every ball, in an order that stays the same.
    fn velocities(&self) -> Vec<V>;
}

impl<V: Vector> Gas<V> for Simulation<V> {
    fn step(&mut self) {
        Simulation::step(self).expect("the gas is valid");
    }

    fn velocities(&self) -> Vec<V> {
        self.bodies().map(|body| body.velocity).collect()
    }
}

/// Times whole ticks. Its work is the balls deflected in a tick, and the share of its energy that is left.
pub struct Ticks<V> {
    gas: Box<dyn Gas<V>>,
    first_energy: f64,
}

impl<V: Vector> Ticks<V> {
    pub fn entrant(gas: impl Gas<V> + 'static) -> Box<dyn Entrant> {
        Box::new(Self { first_energy: energy(&gas.velocities()), gas: Box::new(gas) })
    }
}

impl<V: Vector> Entrant for Ticks<V> {
    fn tick(&mut self) -> f64 {
        timed(|| self.gas.step()).1
    }

    fn finish(&mut self) -> String {
        let (mut velocities, mut deflected) = (self.gas.velocities(), 0);
        for _ in 0..COUNTED_TICKS {
            self.gas.step();
            let before = std::mem::replace(&mut velocities, self.gas.velocities());
            deflected +=
                before.iter().zip(&velocities).filter(|(a, b)| (**a - **b).length() > ROUNDING).count();
        }
        format!("{} | {:.3}", deflected / COUNTED_TICKS, energy(&velocities) / self.first_energy)
    }
}

fn energy<V: Vector>(velocities: &[V]) -> f64 {
    velocities.iter().map(|velocity| velocity.length_squared()).sum()
}
