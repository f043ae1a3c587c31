//! How a resting body's island is solved, and for how long that holds.

use crate::geometry::Vector;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Regime {
    /// To convergence, with a steady force at each contact.
    #[default]
    Direct,
    /// In substeps of this many seconds. An island that is no heap is here only because its direct solve has failed.
    Stepped { substep: f64, is_heap: bool },
}

impl Regime {
    #[inline]
    pub fn is_stepped(self) -> bool {
        self != Self::Direct
    }

    #[inline]
    pub fn is_heap(self) -> bool {
        matches!(self, Self::Stepped { is_heap: true, .. })
    }
}

/// The part of a tick for which a resting body's leg was planned.
#[derive(Clone, Copy)]
pub(crate) struct Step<V> {
    pub from: f64,
    pub until: f64,
    /// A stepped body's leg is a chord, at its mean velocity and angular velocity. This is what they lack of the true
    /// ones at the step's end.
    pub lag: [V; 2],
}

impl<V: Vector> Step<V> {
    /// What they lack at `time`, if the true ones change steadily.
    #[inline]
    pub fn lag_at(&self, time: f64) -> [V; 2] {
        let share =
            if time < self.until { 2.0 * (time - self.from) / (self.until - self.from) - 1.0 } else { 1.0 };
        self.lag.map(|lag| lag * share)
    }
}
