//! What a walk outwards from a point is looking for.

use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use super::Neighbour;
use super::strip::Entry;
use crate::geometry::Vector;
use crate::index::{Handle, Radius};

/// A lower bound on a squared distance adds its terms in another order than the distance does, so
/// it can come out a few roundings higher. This factor takes them back.
const ROUNDING_ALLOWANCE: f64 = 1.0 - 8.0 * f64::EPSILON;

pub(super) trait Search {
    /// The squared distance beyond which no point is wanted. It never grows.
    fn reach(&self) -> f64;

    /// Considers `entry` for a search that began at `origin`.
    fn offer<V: Vector>(&mut self, origin: V, entry: &Entry<V>);

    /// Whether a point at the position of `entry`, with a higher handle, may be wanted.
    fn wants_twins<V: Vector>(&self, origin: V, entry: &Entry<V>) -> bool;

    /// Whether no point is wanted whose squared distance is at least `floor`.
    #[inline]
    fn rules_out(&self, floor: f64) -> bool {
        floor * ROUNDING_ALLOWANCE > self.reach()
    }
}

/// A point in the running, ordered by distance and then by handle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of the squared distance, which sort as it does because it is never negative.
    squared: u64,
    handle: Handle,
}

impl Candidate {
    /// Further than every point.
    const NONE: Self = Self { squared: f64::INFINITY.to_bits(), handle: Handle::LAST };

    #[inline]
    fn new<V: Vector>(origin: V, entry: &Entry<V>) -> Self {
        Self { squared: (entry.position - origin).length_squared().to_bits(), handle: entry.handle }
    }

    #[inline]
    fn squared(self) -> f64 {
        f64::from_bits(self.squared)
    }

    #[inline]
    fn neighbour(self) -> Neighbour {
        Neighbour { handle: self.handle, distance: self.squared().sqrt() }
    }
}

/// The one nearest point that passes a test.
pub(super) struct Nearest<F> {
    accept: F,
    best: Candidate,
}

impl<F: FnMut(Handle) -> bool> Nearest<F> {
    pub fn among(accept: F) -> Self {
        Self { accept, best: Candidate::NONE }
    }

    pub fn found(self) -> Option<Neighbour> {
        (self.best != Candidate::NONE).then(|| self.best.neighbour())
    }
}

impl<F: FnMut(Handle) -> bool> Search for Nearest<F> {
    #[inline]
    fn reach(&self) -> f64 {
        self.best.squared()
    }

    #[inline]
    fn offer<V: Vector>(&mut self, origin: V, entry: &Entry<V>) {
        let (Candidate { squared, handle }, best) = (Candidate::new(origin, entry), &mut self.best);
        let squared = select_unpredictable((self.accept)(handle), squared, u64::MAX);
        // Ties are rare enough for a branch. Which of two distances is less cannot be guessed.
        if squared == best.squared {
            best.handle = best.handle.min(handle);
        } else {
            best.handle = select_unpredictable(squared < best.squared, handle, best.handle);
            best.squared = best.squared.min(squared);
        }
    }

    fn wants_twins<V: Vector>(&self, origin: V, entry: &Entry<V>) -> bool {
        Candidate::new(origin, entry) < self.best
    }
}

/// The `k` nearest points, in a heap with the furthest on top.
pub(super) struct KNearest {
    k: usize,
    best: BinaryHeap<Candidate>,
}

impl KNearest {
    pub fn new(k: usize) -> Self {
        Self { k, best: BinaryHeap::with_capacity(k) }
    }

    pub fn found(self) -> Vec<Neighbour> {
        self.best.into_sorted_vec().into_iter().map(Candidate::neighbour).collect()
    }
}

impl Search for KNearest {
    #[inline]
    fn reach(&self) -> f64 {
        self.best.peek().filter(|_| self.best.len() == self.k).map_or(f64::INFINITY, |last| last.squared())
    }

    #[inline]
    fn offer<V: Vector>(&mut self, origin: V, entry: &Entry<V>) {
        let candidate = Candidate::new(origin, entry);
        if self.best.len() < self.k {
            self.best.push(candidate);
        } else if let Some(mut last) = self.best.peek_mut().filter(|last| candidate < **last) {
            *last = candidate;
        }
    }

    fn wants_twins<V: Vector>(&self, origin: V, entry: &Entry<V>) -> bool {
        self.best.len() < self.k || self.best.peek().is_some_and(|&last| Candidate::new(origin, entry) < last)
    }
}

/// Every point within a radius.
pub(super) struct Within {
    radius: Radius,
    found: Vec<Handle>,
}

impl Within {
    pub fn new(radius: Radius) -> Self {
        Self { radius, found: Vec::new() }
    }

    pub fn found(mut self) -> Vec<Handle> {
        self.found.sort_unstable();
        self.found
    }
}

impl Search for Within {
    #[inline]
    fn reach(&self) -> f64 {
        self.radius.squared()
    }

    #[inline]
    fn offer<V: Vector>(&mut self, origin: V, entry: &Entry<V>) {
        if self.radius.reaches(origin, entry.position) {
            self.found.push(entry.handle);
        }
    }

    fn wants_twins<V: Vector>(&self, origin: V, entry: &Entry<V>) -> bool {
        self.radius.reaches(origin, entry.position)
    }
}
