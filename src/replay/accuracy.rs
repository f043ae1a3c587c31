//! How far a film may stray from the run, and how far it does.

use serde::Serialize;

use crate::actors::Actor;
use crate::geometry::{Vector, VectorExt};
use crate::sim::Kind;

/// A leg is left out if the last one strays from it by less than this share of the body's least width,
/// and of its speed. That drops every leg of free flight.
const UNSEEN: f64 = 1e-3;

/// A pile trembles by about this share of the speed that gravity gives in a tick, which is left out too.
const TREMBLING: f64 = 0.05;

/// A turn of less than this many radians is left out, however thin the body.
const LEAST_TURN: f64 = 1e-6;

/// The changes to a body's place and speed, or to its pose and spin, that are too small to keep.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    place: f64,
    trembling: f64,
}

/// For each leg, the most that its place and its rate were found to differ from the run's.
/// Each bound is a power of two, and is held as its exponent to keep the page small.
#[derive(Debug, Default, Serialize)]
pub(super) struct Doubts(Vec<[i8; 2]>);

impl Tolerance {
    /// `fall` is the speed that gravity gives in a tick.
    pub fn of<V: Vector>(actor: &Actor<V>, fall: f64) -> Self {
        let least_width = actor.body.shape.bounds(&Default::default()).size().least();
        let trembling = if actor.body.kind == Kind::Dynamic { TREMBLING * fall } else { 0.0 };
        Self { place: UNSEEN * least_width, trembling }
    }

    /// The same in radians, for a body that reaches so far from its position.
    pub fn of_turning(self, reach: f64) -> Self {
        Self { place: (self.place / reach).max(LEAST_TURN), trembling: self.trembling / reach }
    }

    pub fn allows(self, [place, rate]: [f64; 2], true_rate: f64) -> bool {
        place <= self.place && rate <= UNSEEN * true_rate + self.trembling
    }
}

impl Doubts {
    /// Makes the leg at `index` the last, with no error yet.
    pub fn begin(&mut self, index: usize) {
        self.0.truncate(index);
        self.0.push([i8::MIN; 2]);
    }

    /// Widens the bounds of the last leg.
    pub fn admit(&mut self, errors: [f64; 2]) {
        for (bound, error) in self.0.last_mut().into_iter().flatten().zip(errors) {
            *bound = (*bound).max(error.log2().ceil() as i8);
        }
    }
}

/// The greatest errors at the start, middle and end of a span of seconds. Three points fix a parabola.
pub(super) fn worst_over(span: f64, errors_at: impl Fn(f64) -> [f64; 2]) -> [f64; 2] {
    let errors = [0.0, 0.5, 1.0].map(|share| errors_at(share * span));
    [0, 1].map(|kind| errors.iter().map(|it| it[kind]).fold(0.0, f64::max))
}
