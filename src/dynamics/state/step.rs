//! How a resting body's island is solved, and for how long that holds.

use crate::geometry::Vector;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Regime {
    /// To convergence, with a steady force at each contact.
    #[default]
    Direct,
    /// In substeps of this many seconds. An island that is no heap is here only because its direct solve has failed.
    Stepped {
        substep: f64,
        is_heap: bool,
        has_joints: bool,
        /// Whether a torn joint drags its bodies along. Their legs have that motion, and their true velocities do not.
        is_mending: bool,
        /// The body's share of the energy that its island has gained by this step's end, and has yet to give back.
        surplus: f64,
    },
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

    #[inline]
    pub fn is_mending(self) -> bool {
        matches!(self, Self::Stepped { is_mending: true, .. })
    }

    #[inline]
    pub fn surplus(self) -> f64 {
        if let Self::Stepped { surplus, .. } = self { surplus } else { 0.0 }
    }
}

/// The part of a tick for which a resting body's leg was planned.
#[derive(Clone, Copy)]
pub(crate) struct Step<V> {
    pub from: f64,
    pub until: f64,
    /// A stepped body's leg is a chord, at its mean velocity and angular velocity. This is what they lack of the true
    /// ones as the step begins, and as it ends.
    pub first_lag: [V; 2],
    pub last_lag: [V; 2],
}

impl<V: Vector> Step<V> {
    /// One whose leg has the true velocities.
    pub fn exact(from: f64, until: f64) -> Self {
        Self { from, until, first_lag: [V::ZERO; 2], last_lag: [V::ZERO; 2] }
    }

    /// What they lack at `time`, if the true ones change steadily.
    #[inline]
    pub fn lag_at(&self, time: f64) -> [V; 2] {
        let left = if time < self.until { (self.until - time) / (self.until - self.from) } else { 0.0 };
        [0, 1].map(|part| self.last_lag[part] + (self.first_lag[part] - self.last_lag[part]) * left)
    }

    /// Its leg has gained a `change` that the true velocities have not.
    pub fn leave_behind(&mut self, change: [V; 2]) {
        for lag in [&mut self.first_lag, &mut self.last_lag] {
            *lag = [lag[0] - change[0], lag[1] - change[1]];
        }
    }

    /// The share of a steady `acceleration` that the body's true velocity has in this step, from 0 to 1.
    pub fn share_of(&self, acceleration: V) -> f64 {
        let gained = (self.last_lag[0] - self.first_lag[0]).dot(acceleration);
        let whole = acceleration.length_squared() * (self.until - self.from);
        if gained < whole { gained.max(0.0) / whole.max(f64::MIN_POSITIVE) } else { 1.0 }
    }
}
