//! Piles in carom, Rapier and Box2D: what a whole run costs, and how far bodies sink into each other.

use carom::glam::{DVec2, DVec3};
use carom::{Arena, Body, Settings, Simulation};
use carom_peers::pile::scene::{DT, FRICTION, Pile, RADIUS, RESTITUTION, Shape};
use carom_peers::pile::{Engine, run};
use carom_peers::race::lead;
use carom_peers::scenes::turn::Turn;
use carom_peers::timed;
use rayon::ThreadPoolBuilder;

use crate::peer::Peer;
use crate::{Field, Options};

/// A row is run if every one of these that is given describes it.
pub const FILTERS: [&str; 6] = ["2d", "3d", "balls", "boxes", "2000", "10000"];

const COUNTS: [usize; 2] = [2_000, 10_000];

pub fn rows(options: &Options) {
    let leads = on_one_thread(|| [rows_in::<DVec2>(options), rows_in::<DVec3>(options)].concat());
    if leads.len() > 1 {
        let mean = (leads.iter().map(|lead| lead.ln()).sum::<f64>() / leads.len() as f64).exp();
        println!("| geometric mean | | | | | | | | {} |", lead(Some(mean)));
    }
}

pub fn tumbling(options: &Options) {
    on_one_thread(|| {
        row(&Pile::<DVec2>::new(Shape::Tumbling, COUNTS[0]), options.field);
        row(&Pile::<DVec3>::new(Shape::Tumbling, COUNTS[0]), options.field);
    });
}

/// carom hands a large tick to a rayon pool. Only from inside a pool of one is that the thread timed.
fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started").install(work)
}

/// Returns Rapier's time over carom's, for each row that has both.
fn rows_in<V: Turn>(options: &Options) -> Vec<f64> {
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

fn row<V: Turn>(pile: &Pile<V>, field: Field) -> Option<f64> {
    let (shape, count) = (pile.shape, pile.starts.len());
    let peer = |engine: &str| Peer::start::<V>(&format!("pile {engine} {shape} {count}")).numbers();
    let outcomes @ [ours, rapier, _] = [
        (field != Field::PeersOnly).then(|| run(carom(pile), pile)),
        (field != Field::CaromOnly).then(|| peer("rapier")),
        (field != Field::CaromOnly && V::DIM == 2 && shape != Shape::Tumbling).then(|| peer("box2d")),
    ];
    let ratio = ours.zip(rapier).map(|(ours, rapier)| rapier[0] / ours[0]);
    let cells = outcomes.map(|outcome| match outcome {
        Some([seconds, overlap]) => format!("{seconds:.2} | {overlap:.4}"),
        None => "- | -".into(),
    });
    println!("| {}D {shape} | {count} | {} | {} |", V::DIM, cells.join(" | "), lead(ratio));
    ratio
}

/// A checkpoint and a restore of a pile of balls that has landed and is still awake, against its tick.
pub fn rollback<V: Turn>(_: Field) {
    const FALL_TICKS: usize = 240;
    const ROUNDS: usize = 10;
    let [mut tick, mut rollback, mut tick_after] = [0.0; 3];
    on_one_thread(|| {
        let mut pile = simulation(&Pile::<V>::new(Shape::Ball, COUNTS[1]));
        let step = |pile: &mut Simulation<V>| timed(|| pile.step().expect("the pile is valid")).1;
        (0..FALL_TICKS).for_each(|_| _ = step(&mut pile));
        for _ in 0..ROUNDS {
            let (checkpoint, saving) = timed(|| pile.checkpoint());
            tick += step(&mut pile);
            rollback += saving + timed(|| pile.restore(&{ checkpoint })).1;
            tick_after += step(&mut pile);
        }
    });
    let [tick, rollback, tick_after] = [tick, rollback, tick_after].map(|sum| sum / ROUNDS as f64);
    println!(
        "| {}D balls | {tick:.2} | {rollback:.2} | {tick_after:.2} | {} |",
        V::DIM,
        lead(Some(tick / rollback))
    );
}

fn carom<V: Turn>(pile: &Pile<V>) -> Box<dyn Engine<V>> {
    Box::new(simulation(pile))
}

/// It uses the threads of the rayon pool that steps it.
fn simulation<V: Turn>(pile: &Pile<V>) -> Simulation<V> {
    let mut arena = Arena::new(V::ZERO, pile.size);
    (arena.restitution, arena.friction) = (RESTITUTION, FRICTION);
    let mut settings = Settings::default();
    (settings.dt, settings.gravity, settings.arena) = (DT, pile.gravity, Some(arena));
    let mut simulation = Simulation::new(settings).expect("the settings are valid");
    for (&position, turning) in pile.starts.iter().zip(pile.turning()) {
        let body = match pile.shape {
            Shape::Ball => Body::ball(RADIUS),
            Shape::Box => Body::cuboid(V::from_fn(|_| 2.0 * RADIUS)),
            Shape::Tumbling => {
                Body::cuboid(V::from_fn(|_| 2.0 * RADIUS)).angular_velocity(V::angular_velocity(turning))
            }
        };
        simulation.spawn(body.position(position).restitution(RESTITUTION).friction(FRICTION));
    }
    simulation
}
