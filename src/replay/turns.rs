//! How a body turns through a run, as few steady or steadily changing spins.

use serde::Serialize;

use crate::geometry::{Spin, Vector};

/// A leg is left out if the last one strays from it by less than this many radians, however thin the body.
const LEAST_UNSEEN: f64 = 1e-6;

/// Poses that are whole turns apart look the same, so spins must also differ by less than this many radians a leg.
const SAME_COUNT_OF_TURNS: f64 = 1.0;

/// For each leg in turn: its time, its angle in degrees or its quaternion, and then its angular velocity and
/// acceleration in radians. They are apart from the path's legs, since one often changes without the other.
#[derive(Debug, Default, Serialize)]
pub(super) struct Turns(Vec<f64>);

/// Follows one body's turning.
pub(super) struct Turner<V> {
    /// The last leg that was kept, with its time.
    kept: Option<(f64, Spin<V>)>,
    /// In radians.
    unseen: f64,
}

impl Turns {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a leg in place of one that had no time to run, and returns by how many numbers that grows the list.
    fn add<V: Vector>(&mut self, time: f64, spin: &Spin<V>) -> usize {
        let axes = if V::DIM == 2 { 1 } else { 3 };
        let mut leg = vec![time];
        leg.extend(spin.rotation.numbers());
        leg.extend([&spin.velocity, &spin.acceleration].into_iter().flat_map(|it| &it.components()[..axes]));
        let known = self.0.len();
        if let Some(last) = known.checked_sub(leg.len()).filter(|&last| self.0[last] == time) {
            self.0.truncate(last);
        }
        self.0.extend(leg);
        self.0.len() - known
    }
}

impl<V: Vector> Turner<V> {
    pub fn new(unseen: f64) -> Self {
        Self { kept: None, unseen: unseen.max(LEAST_UNSEEN) }
    }

    /// Takes in a spin that lasts from `time` until `end` at the latest. Returns how many numbers that adds.
    pub fn follow(&mut self, spin: &Spin<V>, [time, end]: [f64; 2], turns: &mut Turns) -> usize {
        if self.foresees(spin, [time, end]) {
            return 0;
        }
        self.kept = Some((time, *spin));
        turns.add(time, spin)
    }

    fn foresees(&self, spin: &Spin<V>, [time, end]: [f64; 2]) -> bool {
        let Some((since, kept)) = &self.kept else { return false };
        let is_close = |share: f64| {
            let (ours, theirs) = (time - since + share * (end - time), share * (end - time));
            let (foreseen, truth) = (kept.rotation_at(ours), spin.rotation_at(theirs));
            (kept.velocity_at(ours) - spin.velocity_at(theirs)).length() * (end - time) < SAME_COUNT_OF_TURNS
                && (0..V::DIM).all(|axis| (foreseen.axis(axis) - truth.axis(axis)).length() <= self.unseen)
        };
        // A body that has stopped gets no more legs, so nothing would correct a slow drift.
        let stops = spin.is_still() && !kept.is_still();
        !stops && [0.0, 0.5, 1.0].into_iter().all(is_close)
    }
}
