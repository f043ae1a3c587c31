//! Where a kinematic body's steady motion began. Its place is worked out from there, so that rounding does not add
//! up tick by tick, and the tick rate does not decide whether it touches.

use crate::geometry::{Path, Spin, Vector};

#[derive(Clone)]
pub(super) struct Anchor<V> {
    start: (Path<V>, Option<Spin<V>>),
    /// When in its tick that was, and how many ticks have ended since.
    since: f64,
    ticks: u64,
    /// As the last tick left it. Any other motion is a new one.
    latest: (Path<V>, Option<Spin<V>>),
}

impl<V: Vector> Anchor<V> {
    pub fn new(motion: (Path<V>, Option<Spin<V>>), since: f64) -> Self {
        Self { start: motion, since, ticks: 0, latest: motion }
    }

    pub fn holds(&self, motion: &(Path<V>, Option<Spin<V>>), since: f64) -> bool {
        since == 0.0 && self.latest == *motion
    }

    /// The motion at the end of one more tick.
    pub fn advance(&mut self, dt: f64) -> (Path<V>, Option<Spin<V>>) {
        self.ticks += 1;
        let elapsed = self.ticks as f64 * dt - self.since;
        self.latest = (self.start.0.after(elapsed), self.start.1.map(|spin| spin.after(elapsed)));
        self.latest
    }
}
