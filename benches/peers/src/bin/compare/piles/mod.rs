//! Piles in carom, Rapier and Box2D: what a whole run costs, and how far bodies sink into each other.

mod engines;
mod overlap;
mod scene;

use carom::Vector;
use carom::glam::{DVec2, DVec3};
use carom_peers::cpu_timed;
use rayon::ThreadPoolBuilder;

use crate::race::cell;
use crate::{Field, Options};
use engines::Engine;
use scene::{Pile, Shape, TICKS};

/// A row is run if every one of these that is given describes it.
pub const FILTERS: [&str; 6] = ["2d", "3d", "balls", "boxes", "2000", "10000"];

const COUNTS: [usize; 2] = [2_000, 10_000];

/// Overlap is measured once in this many ticks. Each look disturbs the cache a little.
const SAMPLE_TICKS: usize = 5;

/// What one engine made of one pile.
#[derive(Clone, Copy, Default)]
struct Outcome {
    seconds: f64,
    overlap: f64,
}

pub fn rows(options: &Options) {
    // carom hands a large tick to a rayon pool. Only from inside a pool of one is that the thread timed.
    let pool = ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    let leads = pool.install(|| [rows_in::<DVec2>(options), rows_in::<DVec3>(options)].concat());
    if leads.len() > 1 {
        let mean = (leads.iter().map(|lead| lead.ln()).sum::<f64>() / leads.len() as f64).exp();
        println!("| geometric mean | | | | | | | | {mean:.2} |");
    }
}

/// Returns Rapier's time over carom's, for each row that has both.
fn rows_in<V: Vector>(options: &Options) -> Vec<f64> {
    let cases = [Shape::Ball, Shape::Box].into_iter().flat_map(|shape| COUNTS.map(|count| (shape, count)));
    let is_chosen = |(shape, count): &(Shape, usize)| {
        let words = [format!("{}d", V::DIM), shape.to_string(), count.to_string()];
        options.filters.iter().all(|filter| words.contains(filter))
    };
    cases
        .filter(is_chosen)
        .filter_map(|(shape, count)| row(&Pile::<V>::new(shape, count), options.field))
        .collect()
}

fn row<V: Vector>(pile: &Pile<V>, field: Field) -> Option<f64> {
    let has_peers = field != Field::CaromOnly;
    let entrants = [
        (field != Field::PeersOnly).then(|| engines::carom(pile)),
        has_peers.then(|| engines::rapier(pile)),
        (has_peers && V::DIM == 2).then(|| engines::box2d(pile)),
    ];
    let outcomes @ [carom, rapier, _] = entrants.map(|engine| engine.map(|engine| run(engine, pile)));
    let lead = carom.zip(rapier).map(|(carom, rapier)| rapier.seconds / carom.seconds);
    let cells = outcomes.map(|outcome| match outcome {
        Some(Outcome { seconds, overlap }) => format!("{seconds:.2} | {overlap:.4}"),
        None => "- | -".into(),
    });
    println!(
        "| {}D {} | {} | {} | {} |",
        V::DIM,
        pile.shape,
        pile.starts.len(),
        cells.join(" | "),
        cell(lead)
    );
    lead
}

fn run<V: Vector>(mut engine: Box<dyn Engine<V>>, pile: &Pile<V>) -> Outcome {
    let mut outcome = Outcome::default();
    for tick in 1..=TICKS {
        outcome.seconds += cpu_timed(|| engine.step()).1 / 1e3;
        if tick % SAMPLE_TICKS == 0 {
            outcome.overlap = outcome.overlap.max(overlap::worst(pile, engine.positions()));
        }
    }
    outcome
}
