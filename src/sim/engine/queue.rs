//! What is forecast to happen, in the order that it will.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::clock::Moment;
use super::roster::{Id, Slot};
use crate::geometry::{SubShape, Vector};

/// Bits for each rank in a key, which is room for 268 million bodies.
const RANK_BITS: u32 = 28;

/// Forecasts in one preview: about as many as the processor can fetch bodies for at once.
const PREVIEW: usize = 16;

/// How two bodies come together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting<V> {
    pub subshape: SubShape,
    /// Unit vector from the first body towards the second.
    pub normal: V,
    /// Whether they were touching when their paths began, and so do not arrive.
    pub already: bool,
    /// Whether corner meets corner, so that the normal is open to question.
    pub corner: bool,
}

impl<V> Meeting<V> {
    /// A meeting that no cast found.
    pub fn at(subshape: SubShape, normal: V, already: bool) -> Self {
        Self { subshape, normal, already, corner: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Happening<V> {
    /// Scheduled actions are due.
    Act,
    /// A body has been put where it overlaps another.
    Appear,
    /// Two solids touch, to bounce or to rest.
    Meet(Meeting<V>),
    /// A lasting contact opens.
    LetGo(SubShape),
    /// A lasting contact is about to sink too deep.
    Strain,
    /// A body's lasting contacts need solving.
    Settle,
    /// An overlap ends.
    Exit,
    /// An overlap begins.
    Enter(Meeting<V>),
    /// A supported body ends the tick touching something that it may have slid onto.
    Brush(SubShape),
    /// A body nears the end of the piece of its path that is indexed.
    SweepOn,
}

impl<V> Happening<V> {
    /// The order within one instant. Hits come before solving, so that they can pass through
    /// resting bodies, and before overlaps, so that a sensor flush behind a wall stays silent.
    pub fn precedence(&self) -> u8 {
        match self {
            Self::Act => 0,
            Self::Appear => 1,
            Self::Meet(Meeting { corner: false, .. }) => 2,
            Self::Meet(_) => 3,
            Self::LetGo(_) => 4,
            Self::Strain => 5,
            Self::Settle => 6,
            Self::Exit => 7,
            Self::Enter(_) => 8,
            Self::Brush(_) => 9,
            Self::SweepOn => 10,
        }
    }
}

/// Something that will happen to a pair unless their paths or their link change first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast<V> {
    pub time: f64,
    /// Time as it counts for order, precedence and the two ranks, in one number that sorts as they do.
    key: [u64; 2],
    /// The same body twice, where only one is concerned.
    pub pair: [Id; 2],
    pub versions: [u32; 2],
    /// Of the pair's link, or zero.
    pub revision: u32,
    pub happening: Happening<V>,
}

impl<V: Vector> Forecast<V> {
    #[inline]
    pub fn new(
        Moment { time, order }: Moment,
        happening: Happening<V>,
        pair: [Id; 2],
        slots: [&Slot<V>; 2],
        revision: u32,
    ) -> Self {
        let ranks = u64::from(slots[0].rank) << RANK_BITS | u64::from(slots[1].rank);
        let key = Self::key(order, &happening, ranks);
        Self { time, key, pair, versions: slots.map(|slot| slot.version), revision, happening }
    }

    pub fn of_actions(Moment { time, order }: Moment) -> Self {
        let key = Self::key(order, &Happening::Act, 0);
        Self { time, key, pair: [0; 2], versions: [0; 2], revision: 0, happening: Happening::Act }
    }

    /// Times are never negative, so their bits sort as they do.
    #[inline]
    fn key(time: f64, happening: &Happening<V>, ranks: u64) -> [u64; 2] {
        [time.abs().to_bits(), u64::from(happening.precedence()) << (2 * RANK_BITS) | ranks]
    }
}

impl<V> Ord for Forecast<V> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let whole = |[high, low]: [u64; 2]| u128::from(high) << 64 | u128::from(low);
        whole(self.key).cmp(&whole(other.key))
    }
}

impl<V> PartialOrd for Forecast<V> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<V> PartialEq for Forecast<V> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<V> Eq for Forecast<V> {}

/// Forecasts with equal keys are alike or void, so the order of arrival never shows.
#[derive(Default)]
pub(super) struct Queue<V> {
    /// Those made as the tick began, latest first. One sort is quicker than a heap.
    first: Vec<Forecast<V>>,
    /// How many of those have not been previewed.
    unseen: usize,
    later: BinaryHeap<Reverse<Forecast<V>>>,
}

impl<V: Copy> Queue<V> {
    pub fn start(&mut self, batches: &[Vec<Forecast<V>>]) {
        batches.iter().for_each(|batch| self.first.extend(batch));
        self.first.sort_unstable_by(|a, b| b.cmp(a));
        self.unseen = self.first.len();
    }

    /// Every so often, the next several of the first forecasts.
    #[inline]
    pub fn preview(&mut self) -> &[Forecast<V>] {
        if self.first.len() > self.unseen {
            return &[];
        }
        let end = self.first.len();
        self.unseen = end.saturating_sub(PREVIEW);
        &self.first[self.unseen..end]
    }

    #[inline]
    pub fn push(&mut self, forecast: Forecast<V>) {
        self.later.push(Reverse(forecast));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Forecast<V>> {
        match (self.first.last(), self.later.peek()) {
            (Some(first), Some(Reverse(later))) if later < first => self.later.pop().map(|later| later.0),
            (Some(_), _) => self.first.pop(),
            (None, _) => self.later.pop().map(|later| later.0),
        }
    }
}
