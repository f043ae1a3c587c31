//! Short rays through a gas: asked as probes, and cast by parry.

use carom::{EventKind, Probe, Question, Vector};
use carom_peers::gas::Ticks;
use carom_peers::race::{Plan, cell, lead, race};
use carom_peers::scenes::balls::Balls;

use crate::Field;
use crate::peer::Peer;
use crate::ticks::Counted;

const BODIES: usize = 20_000;

pub fn against_parry<V: Vector>(field: Field) {
    let balls = Balls::<V>::gas(BODIES);
    let mut probed = balls.simulation(1);
    for [from, to] in balls.rays() {
        probed.add_probe(Probe::new("ray", Question::Ray { from, to })).expect("the ray is valid");
    }
    let met = |kind: &EventKind<V>| if let EventKind::Probe { bodies, .. } = kind { bodies.len() } else { 0 };
    let mut entrants = vec![Ticks::entrant(balls.simulation(1)), Counted::entrant(probed, met)];
    entrants.extend((field == Field::Everyone).then(|| Peer::entrant::<V>(&format!("rays {BODIES}"))));
    let scores = race(entrants, Plan { rounds: 30, ..Plan::TICKS });
    let (tick, rays, parry) = (scores[0].time, scores[1].time - scores[0].time, scores.get(2));
    let (time, met) = (parry.map(|it| it.time), parry.map_or("-", |it| &it.work));
    let ratio = lead(time.map(|parry| parry / rays));
    println!(
        "| {}D gas | {tick:.2} | {rays:.2} | {} | {} | {met} | {ratio} |",
        V::DIM,
        scores[1].work,
        cell(time)
    );
}
