//! Races of whole ticks on gases of elastic balls.

use carom::{EventKind, Simulation, Vector};
use carom_peers::timed;

use crate::race::{Entrant, Plan, cell, race};
use crate::scenes::balls::Balls;
use crate::{BODIES, Field, rapier};

/// A function that runs one tick of some engine.
pub type Stepper<'a> = Box<dyn FnMut() + 'a>;

impl Entrant for Stepper<'_> {
    fn tick(&mut self) -> f64 {
        timed(self).1
    }
}

pub fn stepper<V: Vector>(mut simulation: Simulation<V>) -> Stepper<'static> {
    Box::new(move || simulation.step().expect("the gas is valid"))
}

pub fn against_rapier<V: Vector>(field: Field) {
    let balls = Balls::<V>::gas(BODIES);
    let mut engines = vec![stepper(balls.simulation(1))];
    engines.extend((field == Field::Everyone).then(|| rapier::stepper(&balls)));
    let times = race(&mut engines, Plan::TICKS);
    let (carom, rapier) = (times[0], times.get(1).copied());
    let lead = rapier.map(|rapier| rapier / carom);
    println!("| {}D gas | {carom:.2} | {} | {} |", V::DIM, cell(rapier), cell(lead));
}

pub fn dense<V: Vector>(_: Field) {
    for count in [10_000, BODIES] {
        let mut simulation = Balls::<V>::dense_gas(count).simulation(1);
        let mut hits = Vec::new();
        let step_and_count: Stepper = Box::new(|| {
            simulation.step().expect("the gas is valid");
            hits.push(
                simulation
                    .events()
                    .iter()
                    .filter(|event| matches!(event.kind, EventKind::Hit { .. }))
                    .count(),
            );
        });
        let tick = race(&mut [step_and_count], Plan::TICKS)[0];
        let steady = &hits[Plan::TICKS.warm_up..];
        let hits = steady.iter().sum::<usize>() as f64 / steady.len() as f64;
        println!("| {}D dense gas | {count} | {tick:.2} | {hits:.0} | {:.0} |", V::DIM, hits / tick * 1e3);
    }
}
