//! Races of whole ticks, and of their stages, on gases of elastic balls.

use carom::{EventKind, Simulation, Stage, Vector};
use carom_peers::gas::Ticks;
use carom_peers::race::{Entrant, Plan, Score, cell, lead, race};
use carom_peers::scenes::balls::Balls;

use crate::peer::Peer;
use crate::{BODIES, Field};

/// Times one stage of each tick, as `carom profile` does.
pub struct Stages<V: Vector> {
    simulation: Simulation<V>,
    stage: Stage,
}

impl<V: Vector> Stages<V> {
    pub fn entrant(simulation: Simulation<V>, stage: Stage) -> Box<dyn Entrant> {
        Box::new(Self { simulation, stage })
    }
}

impl<V: Vector> Entrant for Stages<V> {
    fn tick(&mut self) -> f64 {
        self.simulation.step().expect("the gas is valid");
        self.simulation.stats().time(self.stage).as_secs_f64() * 1e3
    }
}

/// Times whole ticks. Its work is what the events of the last one add up to.
pub struct Counted<V: Vector> {
    simulation: Simulation<V>,
    count: fn(&EventKind<V>) -> usize,
}

impl<V: Vector> Counted<V> {
    pub fn entrant(simulation: Simulation<V>, count: fn(&EventKind<V>) -> usize) -> Box<dyn Entrant> {
        Box::new(Self { simulation, count })
    }
}

impl<V: Vector> Entrant for Counted<V> {
    fn tick(&mut self) -> f64 {
        carom_peers::timed(|| self.simulation.step().expect("the gas is valid")).1
    }

    fn finish(&mut self) -> String {
        self.simulation.events().iter().map(|event| (self.count)(&event.kind)).sum::<usize>().to_string()
    }
}

pub fn against_rapier<V: Vector>(field: Field) {
    for count in [1_000, 10_000, BODIES] {
        print_race::<V>(
            ("gas", count),
            Ticks::entrant(Balls::<V>::gas(count).simulation(1)),
            Plan::gas(count),
            field,
        );
    }
}

/// Races `carom` against Rapier on the gas that the peer knows as `scene`.
pub fn print_race<V: Vector>(
    (scene, count): (&str, usize),
    carom: Box<dyn Entrant>,
    plan: Plan,
    field: Field,
) {
    let mut engines = vec![carom];
    engines.extend((field == Field::Everyone).then(|| Peer::entrant::<V>(&format!("{scene} {count}"))));
    let scores = race(engines, plan);
    let (carom, rapier) = (&scores[0], scores.get(1));
    let (time, work) = (rapier.map(|it| it.time), rapier.map_or("- | -", |it| &it.work));
    let ratio = lead(time.map(|rapier| rapier / carom.time));
    println!(
        "| {}D {scene} | {count} | {:.3} | {} | {} | {work} | {ratio} |",
        V::DIM,
        carom.time,
        carom.work,
        cell(time)
    );
}

pub fn dense<V: Vector>(_: Field) {
    for count in [4_000, BODIES] {
        let hits = |kind: &EventKind<V>| usize::from(matches!(kind, EventKind::Hit { .. }));
        let gas = Counted::entrant(Balls::<V>::dense_gas(count).simulation(1), hits);
        let Score { time, work } = race(vec![gas], Plan::TICKS).remove(0);
        let rate = work.parse::<f64>().expect("a count") / time * 1e3;
        println!("| {}D dense gas | {count} | {time:.2} | {rate:.0} |", V::DIM);
    }
}
