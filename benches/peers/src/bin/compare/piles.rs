//! Piles in carom, Rapier and Box2D: what a whole run costs, and how far bodies sink into each other.

use carom::glam::{DVec2, DVec3};
use carom::{Arena, Body, Settings, Simulation, Vector};
use carom_peers::pile::scene::{DT, FRICTION, Pile, RADIUS, RESTITUTION, Shape};
use carom_peers::pile::{Engine, run};
use carom_peers::race::lead;
use rayon::ThreadPoolBuilder;

use crate::peer::Peer;
use crate::{Field, Options};

/// A row is run if every one of these that is given describes it.
pub const FILTERS: [&str; 6] = ["2d", "3d", "balls", "boxes", "2000", "10000"];

const COUNTS: [usize; 2] = [2_000, 10_000];

pub fn rows(options: &Options) {
    // carom hands a large tick to a rayon pool. Only from inside a pool of one is that the thread timed.
    let pool = ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    let leads = pool.install(|| [rows_in::<DVec2>(options), rows_in::<DVec3>(options)].concat());
    if leads.len() > 1 {
        let mean = (leads.iter().map(|lead| lead.ln()).sum::<f64>() / leads.len() as f64).exp();
        println!("| geometric mean | | | | | | | | {} |", lead(Some(mean)));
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
    let (shape, count) = (pile.shape, pile.starts.len());
    let peer = |engine: &str| Peer::start::<V>(&format!("pile {engine} {shape} {count}")).numbers();
    let outcomes @ [ours, rapier, _] = [
        (field != Field::PeersOnly).then(|| run(carom(pile), pile)),
        (field != Field::CaromOnly).then(|| peer("rapier")),
        (field != Field::CaromOnly && V::DIM == 2).then(|| peer("box2d")),
    ];
    let ratio = ours.zip(rapier).map(|(ours, rapier)| rapier[0] / ours[0]);
    let cells = outcomes.map(|outcome| match outcome {
        Some([seconds, overlap]) => format!("{seconds:.2} | {overlap:.4}"),
        None => "- | -".into(),
    });
    println!("| {}D {shape} | {count} | {} | {} |", V::DIM, cells.join(" | "), lead(ratio));
    ratio
}

/// It uses the threads of the rayon pool that steps it.
fn carom<V: Vector>(pile: &Pile<V>) -> Box<dyn Engine<V>> {
    let mut arena = Arena::new(V::ZERO, pile.size);
    (arena.restitution, arena.friction) = (RESTITUTION, FRICTION);
    let mut settings = Settings::default();
    (settings.dt, settings.gravity, settings.arena) = (DT, pile.gravity, Some(arena));
    let mut simulation = Simulation::new(settings).expect("the settings are valid");
    for &position in &pile.starts {
        let body = match pile.shape {
            Shape::Ball => Body::ball(RADIUS),
            Shape::Box => Body::cuboid(V::from_fn(|_| 2.0 * RADIUS)),
        };
        simulation.spawn(body.position(position).restitution(RESTITUTION).friction(FRICTION));
    }
    Box::new(simulation)
}
