//! Races of broad phases on bare boxes.

use carom::Vector;
use carom::broad_phase::{BroadPhase, Method, Simd};
use carom_peers::timed;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::finders::{Broccoli, Finder, Pair};
use crate::parry::{self, Upkeep};
use crate::race::{Entrant, Plan, cell, race};
use crate::scenes::baseline::OneAxisSweep;
use crate::scenes::boxes::{Boxes, Layout};
use crate::{BODIES, Field, MILLION, truth};

/// A broad phase with its own copy of a scene.
pub struct Search<V> {
    name: &'static str,
    finder: Box<dyn Finder<V>>,
    boxes: Boxes<V>,
    pool: ThreadPool,
    spare: Vec<Pair>,
    /// The pairs of the last tick; of every tick, if the finder reports changes only.
    proposed: Vec<Pair>,
}

impl<V: Vector> Search<V> {
    fn new(name: &'static str, finder: Box<dyn Finder<V>>, boxes: Boxes<V>, threads: usize) -> Self {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start");
        Self { name, finder, boxes, pool, spare: Vec::new(), proposed: Vec::new() }
    }

    pub fn carom(layout: Layout, count: usize, threads: usize) -> Self {
        let finder = Box::new(BroadPhase::new(Method::Sweep, Simd::Auto));
        Self::new("carom", finder, Boxes::new(layout, count), threads)
    }

    fn assert_proposed(&self, meeting: &[Pair]) {
        let mut proposed: Vec<Pair> = self.proposed.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        proposed.sort_unstable();
        let missed = meeting.iter().find(|pair| proposed.binary_search(pair).is_err());
        assert_eq!(missed, None, "{} missed a pair that meets", self.name);
    }
}

impl<V: Vector> Entrant for Search<V> {
    fn tick(&mut self) -> f64 {
        self.pool.install(|| {
            self.boxes.advance();
            self.spare.clear();
            if !self.finder.reports_changes_only() {
                self.proposed.clear();
            }
            let (pairs, milliseconds) = timed(|| self.finder.find_pairs(&self.boxes, &mut self.spare));
            self.proposed.extend_from_slice(pairs);
            milliseconds
        })
    }

    fn check(entrants: &[Self]) {
        for on_one_scene in entrants.chunk_by(|a, b| a.boxes == b.boxes) {
            let meeting = truth::meeting_pairs(&on_one_scene[0].boxes.bodies);
            assert!(!meeting.is_empty(), "a scene in which nothing meets checks nothing");
            on_one_scene.iter().for_each(|search| search.assert_proposed(&meeting));
        }
    }
}

/// The peers, in the order of the table's columns.
#[derive(Clone, Copy, PartialEq)]
enum Peer {
    Parry(Upkeep),
    Broccoli,
}

impl Peer {
    const ALL: [Self; 4] = [
        Self::Parry(Upkeep::Exact),
        Self::Parry(Upkeep::Margin),
        Self::Parry(Upkeep::Reinserting),
        Self::Broccoli,
    ];

    /// broccoli is quadratic on `plane`, and reinserting pays only where few bodies move.
    fn suits<V: Vector>(self, layout: Layout) -> bool {
        match self {
            Self::Broccoli => V::DIM == 2 && layout != Layout::Plane,
            Self::Parry(upkeep) => upkeep != Upkeep::Reinserting || layout == Layout::MostlyStatic,
        }
    }

    fn search<V: Vector>(self, boxes: Boxes<V>) -> Search<V> {
        match self {
            Self::Parry(upkeep) => Search::new("parry", parry::finder(upkeep, &boxes), boxes, 1),
            Self::Broccoli => Search::new("broccoli", Box::new(Broccoli::default()), boxes, 1),
        }
    }
}

pub fn six_scenes<V: Vector>(field: Field) {
    let leads = Layout::SIX.map(|layout| against_peers::<V>(layout, BODIES, Plan::PEERS, field));
    if let Some(product) = leads.into_iter().product::<Option<f64>>() {
        println!("| {}D geometric mean | | | | | | {:.2} |", V::DIM, product.powf(1.0 / leads.len() as f64));
    }
}

pub fn million<V: Vector>(field: Field) {
    against_peers::<V>(Layout::Gas, MILLION, Plan::SLOW_PEERS, field);
}

pub fn baseline<V: Vector>(_: Field) {
    let carom = Search::<V>::carom(Layout::Gas, BODIES, 1);
    let baseline = Search::new("the baseline", Box::new(OneAxisSweep::default()), carom.boxes.clone(), 1);
    let times = race(&mut [carom, baseline], Plan { warm_up: 3, rounds: 4, round_ticks: 5 });
    println!("| {}D gas | {:.2} | {:.2} | {:.2} |", V::DIM, times[0], times[1], times[1] / times[0]);
}

/// Prints a row, and returns the best peer's time over carom's.
fn against_peers<V: Vector>(layout: Layout, count: usize, plan: Plan, field: Field) -> Option<f64> {
    let takes_part = |peer: &Peer| field == Field::Everyone && peer.suits::<V>(layout);
    let mut searches = vec![Search::<V>::carom(layout, count, 1)];
    searches
        .extend(Peer::ALL.into_iter().filter(takes_part).map(|peer| peer.search(Boxes::new(layout, count))));

    let times = race(&mut searches, plan);
    let (carom, mut peers) = (times[0], times[1..].iter().copied());
    let lead = peers.clone().reduce(f64::min).map(|best| best / carom);
    let cells = Peer::ALL.map(|peer| cell(takes_part(&peer).then(|| peers.next()).flatten()));
    println!("| {}D {} | {carom:.2} | {} | {} |", V::DIM, layout.name(), cells.join(" | "), cell(lead));
    lead
}
