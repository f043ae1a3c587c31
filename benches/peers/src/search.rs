//! The broad phases behind one trait. Each starts from the same f64 boxes and steps.
//!
//! The peers work in f32. Rounding to the nearest keeps order, so boxes that touched still do.

use carom::Vector;
use carom::broad_phase::BroadPhase;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::race::Entrant;
use crate::scenes::baseline::OneAxisSweep;
use crate::scenes::boxes::Boxes;
use crate::{timed, truth};

pub type Pair = [u32; 2];

pub trait Finder<V>: Send {
    /// The pairs of one tick. `spare` is an empty buffer, for a finder that has none of its own.
    fn find_pairs<'a>(&'a mut self, boxes: &Boxes<V>, spare: &'a mut Vec<Pair>) -> &'a [Pair];

    /// Whether it reports a pair only when a box changes, and leaves its caller to remember the
    /// rest. That bookkeeping is not timed, which favours the finder.
    fn reports_changes_only(&self) -> bool {
        false
    }
}

impl<V: Vector> Finder<V> for BroadPhase<V> {
    fn find_pairs<'a>(&'a mut self, boxes: &Boxes<V>, _: &'a mut Vec<Pair>) -> &'a [Pair] {
        boxes.pairs_from(self)
    }
}

impl<V: Vector> Finder<V> for OneAxisSweep<V> {
    fn find_pairs<'a>(&'a mut self, boxes: &Boxes<V>, pairs: &'a mut Vec<Pair>) -> &'a [Pair] {
        self.find_pairs(&boxes.bodies, pairs);
        pairs
    }
}

/// A broad phase with its own copy of a scene.
pub struct Search<V> {
    finder: Box<dyn Finder<V>>,
    boxes: Boxes<V>,
    pool: ThreadPool,
    spare: Vec<Pair>,
    /// The pairs of the last tick; of every tick, if the finder reports changes only.
    proposed: Vec<Pair>,
}

impl<V: Vector> Search<V> {
    pub fn entrant(finder: Box<dyn Finder<V>>, boxes: Boxes<V>, threads: usize) -> Box<dyn Entrant> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start");
        Box::new(Self { finder, boxes, pool, spare: Vec::new(), proposed: Vec::new() })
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

    fn finish(&mut self) -> String {
        let meeting = truth::meeting_pairs(&self.boxes.bodies);
        assert!(!meeting.is_empty(), "a scene in which nothing meets checks nothing");
        self.proposed.iter_mut().for_each(|pair| pair.sort_unstable());
        self.proposed.sort_unstable();
        let missed = meeting.iter().find(|pair| self.proposed.binary_search(pair).is_err());
        assert_eq!(missed, None, "it missed a pair that meets");
        String::new()
    }
}
