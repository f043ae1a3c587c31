//! The event queue: predictions, earliest first.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::dynamics::narrow_phase::Change;
use crate::dynamics::state::{BodyId, Moment, State};
use crate::geometry::Vector;

/// Bits for each rank in a key, which is room for 268 million bodies.
const RANK_BITS: u32 = 28;

/// Predictions in one preview: about as many as the processor can fetch bodies for at once.
const PREVIEW: usize = 16;

/// Something that will happen to a pair unless their paths or their record change first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prediction<V> {
    pub time: f64,
    /// The sort key: the time, then the precedence, then the ranks of the two bodies.
    key: [u64; 2],
    /// The same body twice, where only one is concerned.
    pub pair: [BodyId; 2],
    /// Of the bodies' paths. The prediction is stale once these, or the revision, have moved on.
    pub versions: [u32; 2],
    /// Of the pair's record in the contact graph, or zero.
    pub revision: u32,
    pub change: Change<V>,
}

impl<V: Vector> Prediction<V> {
    #[inline]
    pub fn new(state: &State<V>, at: Moment, change: Change<V>, pair: [BodyId; 2], revision: u32) -> Self {
        // Actions concern no body, and there may be none.
        let stamp = |id: BodyId| state.bodies.all().get(id as usize).map(|it| [it.rank, it.version]);
        let [a, b] = pair.map(|id| stamp(id).unwrap_or_default());
        let ranks = u64::from(a[0]) << RANK_BITS | u64::from(b[0]);
        // Times are never negative, so their bits sort as they do.
        let key = [at.order.abs().to_bits(), u64::from(change.precedence()) << (2 * RANK_BITS) | ranks];
        Self { time: at.time, key, pair, versions: [a[1], b[1]], revision, change }
    }
}

impl<V> Ord for Prediction<V> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let whole = |[high, low]: [u64; 2]| u128::from(high) << 64 | u128::from(low);
        whole(self.key).cmp(&whole(other.key))
    }
}

impl<V> PartialOrd for Prediction<V> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<V> PartialEq for Prediction<V> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<V> Eq for Prediction<V> {}

/// Two predictions with equal keys are the same or stale, so the order in which they came never shows.
#[derive(Default)]
pub(super) struct Queue<V> {
    /// Those made as the tick began, latest first. One sort is quicker than a heap.
    first: Vec<Prediction<V>>,
    /// How many of those have not been previewed.
    unseen: usize,
    later: BinaryHeap<Reverse<Prediction<V>>>,
}

impl<V: Copy> Queue<V> {
    pub fn start(&mut self, batches: &[Vec<Prediction<V>>]) {
        batches.iter().for_each(|batch| self.first.extend(batch));
        self.first.sort_unstable_by(|a, b| b.cmp(a));
        self.unseen = self.first.len();
    }

    /// The next few of the first predictions, each given once, so that their bodies can be prefetched.
    #[inline]
    pub fn preview(&mut self) -> &[Prediction<V>] {
        if self.first.len() > self.unseen {
            return &[];
        }
        let end = self.first.len();
        self.unseen = end.saturating_sub(PREVIEW);
        &self.first[self.unseen..end]
    }

    #[inline]
    pub fn push(&mut self, prediction: Prediction<V>) {
        self.later.push(Reverse(prediction));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Prediction<V>> {
        match (self.first.last(), self.later.peek()) {
            (Some(first), Some(Reverse(later))) if later < first => self.later.pop().map(|later| later.0),
            (Some(_), _) => self.first.pop(),
            (None, _) => self.later.pop().map(|later| later.0),
        }
    }
}
