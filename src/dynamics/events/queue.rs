//! The event queue: predictions, earliest first.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::dynamics::narrow_phase::Change;
use crate::dynamics::state::{BodyId, Moment, RANK_BITS, State};
use crate::geometry::Vector;

/// A tick is cut into spans of time with about this many first predictions each.
const SPAN_LOAD: usize = 256;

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
///
/// Each span of the tick is sorted when it begins. That is quicker than a heap, and shows what is coming.
#[derive(Default)]
pub(super) struct Queue<V> {
    /// The predictions of each span that has yet to begin, in any order.
    spans: Vec<Vec<Prediction<V>>>,
    spans_a_second: f64,
    /// How many spans have begun.
    begun: usize,
    /// Those that the current span began with, latest first.
    sorted: Vec<Prediction<V>>,
    /// Those that it has gained since.
    added: BinaryHeap<Reverse<Prediction<V>>>,
}

impl<V: Copy> Queue<V> {
    /// Begins a tick of `duration`. The last must have emptied the queue.
    pub fn start<'a>(&mut self, batches: impl Iterator<Item = &'a [Prediction<V>]> + Clone, duration: f64)
    where
        V: 'a,
    {
        self.spans.resize_with(1 + batches.clone().map(<[_]>::len).sum::<usize>() / SPAN_LOAD, Vec::new);
        (self.spans_a_second, self.begun) = (self.spans.len() as f64 / duration, 0);
        batches.flatten().for_each(|&prediction| self.push(prediction));
    }

    /// The prediction that is likely to come so many `places` after the next.
    #[inline]
    pub fn coming(&self, places: usize) -> Option<&Prediction<V>> {
        self.sorted.iter().nth_back(places)
    }

    #[inline]
    pub fn push(&mut self, prediction: Prediction<V>) {
        let span = (f64::from_bits(prediction.key[0]) * self.spans_a_second) as usize;
        match span.min(self.spans.len() - 1) {
            span if span < self.begun => self.added.push(Reverse(prediction)),
            span => self.spans[span].push(prediction),
        }
    }

    /// Begins spans until one has a prediction.
    #[inline]
    fn fill(&mut self) -> Option<()> {
        while self.sorted.is_empty() && self.added.is_empty() {
            self.sorted.append(self.spans.get_mut(self.begun)?);
            self.sorted.sort_unstable_by(|a, b| b.cmp(a));
            self.begun += 1;
        }
        Some(())
    }

    pub fn next_time(&mut self) -> Option<f64> {
        self.fill()?;
        self.sorted
            .last()
            .into_iter()
            .chain(self.added.peek().map(|it| &it.0))
            .map(|it| it.time)
            .reduce(f64::min)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Prediction<V>> {
        self.fill()?;
        match (self.sorted.last(), self.added.peek()) {
            (Some(sorted), Some(Reverse(added))) if added >= sorted => self.sorted.pop(),
            (Some(_), None) => self.sorted.pop(),
            _ => self.added.pop().map(|added| added.0),
        }
    }
}
