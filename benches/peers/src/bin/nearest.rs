//! Moves 100,000 points, indexes them again and finds each one's nearest neighbour, on one thread,
//! with carom and with kiddo.
//!
//! `cargo run --release --no-default-features --features kiddo --bin nearest`

use std::num::NonZero;

use carom::Vector;
use carom::glam::{DVec2, DVec3};
use carom::index::PointIndex;
use carom_peers::{Random, cpu_timed, print_header, side_of};
use kiddo::{Eytzinger, FlatVec, KdTree, MutableKdTree, SquaredEuclidean, VecOfArenas};

const POINTS: usize = 100_000;
/// Every way takes its turn in each round, and keeps its best time.
const ROUNDS: usize = 20;
/// How far a point moves in a round. Uniform points have a unit of area or volume each.
const STEP: f64 = 0.1;
const CLUSTERS: usize = 20;

/// A tree finds the point itself first.
const TWO: NonZero<usize> = NonZero::new(2).unwrap();
type Metric = SquaredEuclidean<f64>;

/// One round: moves every point by its step, and notes each one's nearest neighbour.
type Round = Box<dyn FnMut(&mut [u32])>;

#[derive(Clone)]
struct Scene<V> {
    positions: Vec<V>,
    steps: Vec<V>,
}

impl<V: Vector> Scene<V> {
    fn new(clustered: bool) -> Self {
        let (mut random, side) = (Random::new(1), side_of::<V>(POINTS as f64));
        let centres: Vec<V> = (0..CLUSTERS).map(|_| random.uniform(10.0 * side)).collect();
        // The centre of a cluster is four times as dense as the uniform scene.
        let deviation = side / side_of::<V>(4.0 * CLUSTERS as f64) / std::f64::consts::TAU.sqrt();
        let position = |id| match clustered {
            true => centres[id % CLUSTERS] + random.gaussian(deviation),
            false => random.uniform(side),
        };
        let positions = (0..POINTS).map(position).collect();
        Self { positions, steps: (0..POINTS).map(|_| random.heading(STEP)).collect() }
    }

    fn arrays<const K: usize>(&self) -> Scene<[f64; K]> {
        let convert = |all: &[V]| all.iter().map(|each| std::array::from_fn(|axis| each[axis])).collect();
        Scene { positions: convert(&self.positions), steps: convert(&self.steps) }
    }
}

impl<const K: usize> Scene<[f64; K]> {
    fn advance(&mut self) {
        let coordinates = self.positions.as_flattened_mut().iter_mut();
        coordinates.zip(self.steps.as_flattened()).for_each(|(coordinate, step)| *coordinate += step);
    }
}

fn carom<V: Vector>(scene: &Scene<V>, find: fn(&PointIndex<V>, &mut [u32])) -> Round {
    let (mut index, steps) = (PointIndex::build(scene.positions.clone()).unwrap(), scene.steps.clone());
    Box::new(move |nearest| {
        index.move_all(|handle, position| position + steps[handle.index()]).unwrap();
        find(&index, nearest);
    })
}

fn all_at_once<V: Vector>(index: &PointIndex<V>, nearest: &mut [u32]) {
    index
        .nearest_neighbours()
        .for_each(|(handle, other)| nearest[handle.index()] = other.handle.index() as u32);
}

fn one_by_one<V: Vector>(index: &PointIndex<V>, nearest: &mut [u32]) {
    for (handle, position) in index.iter() {
        let other = index.nearest_where(position, |other| other != handle).unwrap().unwrap();
        nearest[handle.index()] = other.handle.index() as u32;
    }
}

/// The order in which a tree is asked.
#[derive(Clone, Copy, Debug)]
enum Order {
    Listed,
    Leaves,
    Batch,
}

/// kiddo's trees share no trait that is short to name, so these are macros.
macro_rules! ask {
    ($tree:expr, $positions:expr, $order:expr, $nearest:expr) => {{
        let mut scratch = $tree.create_scratch::<Metric>();
        let mut ask = |(id, position): (u32, [f64; K])| {
            let found = $tree.query(&position).nearest_n::<Metric>(TWO).with_scratch(&mut scratch).execute();
            $nearest[id as usize] = found[1].item;
        };
        match $order {
            Order::Listed => (0..).zip($positions.iter().copied()).for_each(&mut ask),
            Order::Leaves => $tree.iter().for_each(&mut ask),
            Order::Batch => {
                let found = $tree.query_batch(&$positions).nearest_n::<Metric>(TWO).execute();
                $nearest.iter_mut().zip(found.iter()).for_each(|(nearest, found)| *nearest = found[1].item);
            }
        }
    }};
}

macro_rules! rebuilt {
    ($scene:expr, $leaves:ident, $bucket:literal, $order:expr) => {{
        type Tree<const K: usize> = KdTree<f64, u32, Eytzinger, $leaves<f64, u32, K, $bucket>, K, $bucket>;
        let mut scene = $scene.clone();
        let round: Round = Box::new(move |nearest| {
            scene.advance();
            let tree = Tree::<K>::new_from_slice(&scene.positions).unwrap();
            ask!(tree, scene.positions, $order, nearest);
        });
        (format!("immutable, {} of {}, {:?}", stringify!($leaves), $bucket, $order), round)
    }};
}

fn edited<const K: usize>(mut scene: Scene<[f64; K]>) -> (String, Round) {
    let mut tree = MutableKdTree::<f64, K>::new_from_slice(&scene.positions).unwrap();
    let round: Round = Box::new(move |nearest| {
        for (id, (position, step)) in (0..).zip(scene.positions.iter_mut().zip(&scene.steps)) {
            tree.remove(position, id);
            *position = std::array::from_fn(|axis| position[axis] + step[axis]);
            tree.add(position, id).unwrap();
        }
        ask!(tree, scene.positions, Order::Leaves, nearest);
    });
    ("mutable, remove and add, Leaves".into(), round)
}

fn kiddo_ways<const K: usize>(scene: Scene<[f64; K]>) -> Vec<(String, Round)> {
    vec![
        rebuilt!(scene, VecOfArenas, 16, Order::Listed),
        rebuilt!(scene, VecOfArenas, 16, Order::Batch),
        rebuilt!(scene, VecOfArenas, 4, Order::Leaves),
        rebuilt!(scene, VecOfArenas, 8, Order::Leaves),
        rebuilt!(scene, VecOfArenas, 16, Order::Leaves),
        rebuilt!(scene, VecOfArenas, 32, Order::Leaves),
        rebuilt!(scene, FlatVec, 8, Order::Leaves),
        edited(scene),
    ]
}

/// The best time of each way, once all have given the same answers in every round.
fn race(ways: &mut [(String, Round)]) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; ways.len()];
    for _ in 0..ROUNDS {
        let mut agreed = None;
        for ((name, round), best) in ways.iter_mut().zip(&mut best) {
            let mut nearest = vec![u32::MAX; POINTS];
            *best = best.min(cpu_timed(|| round(&mut nearest)).1);
            assert!(*agreed.get_or_insert_with(|| nearest.clone()) == nearest, "{name} disagrees");
        }
    }
    best
}

/// Prints a row of the table, and the time of every way on standard error.
fn compare<V: Vector, const K: usize>(clustered: bool) {
    let scene = Scene::<V>::new(clustered);
    let mut ways = vec![
        ("carom, all at once".into(), carom(&scene, all_at_once)),
        ("carom, one by one".into(), carom(&scene, one_by_one)),
    ];
    ways.extend(kiddo_ways(scene.arrays::<K>()));
    let times = race(&mut ways);
    ways.iter().zip(&times).for_each(|((name, _), time)| eprintln!("{time:8.2} ms  {name}"));

    let (together, singly) = (times[0], times[1]);
    let kiddo = times[2..].iter().copied().fold(f64::INFINITY, f64::min);
    let points = if clustered { "clustered" } else { "uniform" };
    println!(
        "| {K}D {points} | {kiddo:.1} | {together:.1} | {:.1}x | {singly:.1} | {:.1}x |",
        kiddo / together,
        kiddo / singly
    );
}

fn main() {
    print_header("points | kiddo's best, ms | `nearest_neighbours`, ms | lead | `nearest_where`, ms | lead");
    for clustered in [false, true] {
        compare::<DVec2, 2>(clustered);
        compare::<DVec3, 3>(clustered);
    }
}
