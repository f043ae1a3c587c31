//! Races of broad phases.

use carom::broad_phase::{BroadPhase, Method, Simd};
use carom::{Stage, Vector};
use carom_peers::race::{Entrant, Entrants, Plan, cell, lead, race};
use carom_peers::scenes::balls::Balls;
use carom_peers::scenes::baseline::OneAxisSweep;
use carom_peers::scenes::boxes::{Boxes, Layout};
use carom_peers::search::Search;

use crate::peer::Peer;
use crate::ticks::Stages;
use crate::{BODIES, Field, MILLION};

/// The peers, in the order of the table's columns.
const PEERS: [&str; 4] = ["exact", "margin", "reinserting", "broccoli"];

/// carom on bare boxes.
pub fn search<V: Vector>(layout: Layout, count: usize, threads: usize) -> Box<dyn Entrant> {
    Search::entrant(
        Box::new(BroadPhase::<V>::new(Method::Sweep, Simd::Auto)),
        Boxes::new(layout, count),
        threads,
    )
}

pub fn six_scenes<V: Vector>(field: Field) {
    let leads = Layout::SIX.map(|layout| {
        against_peers::<V>(layout.name(), search::<V>(layout, BODIES, 1), (layout, BODIES), field)
    });
    if let Some(product) = leads.into_iter().product::<Option<f64>>() {
        let mean = product.powf(1.0 / leads.len() as f64);
        println!("| {}D geometric mean | | | | | | {} |", V::DIM, lead(Some(mean)));
    }
    let in_a_tick = Stages::entrant(Balls::<V>::gas(BODIES).simulation(1), Stage::BroadPhase);
    against_peers::<V>("gas, in a tick", in_a_tick, (Layout::Gas, BODIES), field);
    let in_a_tick = Stages::entrant(Balls::<V>::gas(BODIES).with_bullets(1), Stage::BroadPhase);
    against_peers::<V>("bullets, in a tick", in_a_tick, (Layout::Bullets, BODIES), field);
}

pub fn million<V: Vector>(field: Field) {
    against_peers::<V>("gas", search::<V>(Layout::Gas, MILLION, 1), (Layout::Gas, MILLION), field);
}

pub fn baseline<V: Vector>(_: Field) {
    let baseline =
        Search::<V>::entrant(Box::new(OneAxisSweep::default()), Boxes::new(Layout::Gas, BODIES), 1);
    let plan = Plan { warm_up: 3, rounds: 4, round_ticks: 5 };
    let scores = race(vec![search::<V>(Layout::Gas, BODIES, 1), baseline], plan);
    let [carom, baseline] = [scores[0].time, scores[1].time];
    println!("| {}D gas | {carom:.2} | {baseline:.2} | {} |", V::DIM, lead(Some(baseline / carom)));
}

/// Prints a row, and returns the best peer's time over carom's.
fn against_peers<V: Vector>(
    name: &str,
    carom: Box<dyn Entrant>,
    (layout, count): (Layout, usize),
    field: Field,
) -> Option<f64> {
    // broccoli is quadratic on `plane`, and reinserting pays only where few bodies move.
    let takes_part = |peer: &&str| match *peer {
        _ if field != Field::Everyone => false,
        "broccoli" => V::DIM == 2 && layout != Layout::Plane,
        "reinserting" => layout == Layout::MostlyStatic,
        _ => true,
    };
    let start = |peer: &str| Peer::entrant::<V>(&format!("search {peer} {} {count}", layout.name()));
    let entrants: Entrants =
        [carom].into_iter().chain(PEERS.into_iter().filter(takes_part).map(start)).collect();

    let scores = race(entrants, if count < MILLION { Plan::PEERS } else { Plan::SLOW_PEERS });
    let (carom, mut peers) = (scores[0].time, scores[1..].iter().map(|score| score.time));
    let ratio = peers.clone().reduce(f64::min).map(|best| best / carom);
    let cells = PEERS.map(|peer| cell(takes_part(&peer).then(|| peers.next()).flatten()));
    println!("| {}D {name} | {carom:.2} | {} | {} |", V::DIM, cells.join(" | "), lead(ratio));
    ratio
}
