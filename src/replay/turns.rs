//! How a body turns through a run, as few steady or steadily changing spins.

use serde::Serialize;

use super::accuracy::{Doubts, Tolerance, worst_over};
use crate::geometry::{Spin, Vector};

/// Poses that are whole turns apart look the same, so spins must also differ by less than this many radians a leg.
const SAME_COUNT_OF_TURNS: f64 = 1.0;

/// These are apart from the path's legs, since one often changes without the other.
#[derive(Debug, Default, Serialize)]
pub(super) struct Turns {
    /// For each leg in turn: its time, its angle in degrees or its quaternion, and then its angular velocity
    /// and acceleration in radians.
    numbers: Vec<f64>,
    doubts: Doubts,
}

/// Follows one body's turning.
pub(super) struct Turner<V> {
    /// The last leg that was kept, with its time.
    kept: Option<(f64, Spin<V>)>,
    tolerance: Tolerance,
}

impl Turns {
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// Adds a leg in place of one that had no time to run, and returns by how many numbers that grows the list.
    fn add<V: Vector>(&mut self, time: f64, spin: &Spin<V>) -> usize {
        let axes = if V::DIM == 2 { 1 } else { 3 };
        let mut leg = vec![time];
        leg.extend(spin.rotation.numbers());
        leg.extend([&spin.velocity, &spin.acceleration].into_iter().flat_map(|it| &it.components()[..axes]));
        let known = self.numbers.len();
        if let Some(last) = known.checked_sub(leg.len()).filter(|&last| self.numbers[last] == time) {
            self.numbers.truncate(last);
        }
        self.doubts.begin(self.numbers.len() / leg.len());
        self.numbers.extend(leg);
        self.numbers.len() - known
    }
}

impl<V: Vector> Turner<V> {
    pub fn new(tolerance: Tolerance) -> Self {
        Self { kept: None, tolerance }
    }

    /// Takes in a spin that lasts from `time` until `end` at the latest. Returns how many numbers that adds.
    pub fn follow(&mut self, spin: &Spin<V>, [time, end]: [f64; 2], turns: &mut Turns) -> usize {
        // A body that has stopped gets no more legs, so nothing would correct a slow drift.
        if self.kept.is_some_and(|(_, kept)| kept.is_still() || !spin.is_still()) {
            let errors = worst_over(end - time, |elapsed| self.errors(time + elapsed, &spin.after(elapsed)));
            if self.tolerance.allows(errors, spin.velocity.length())
                && errors[1] * (end - time) < SAME_COUNT_OF_TURNS
            {
                turns.doubts.admit(errors);
                return 0;
            }
        }
        self.kept = Some((time, *spin));
        turns.add(time, spin)
    }

    /// Notes how far the film is from the body's true state at `time`. A step of precession has one spin
    /// throughout, so a tumbling body differs even from a leg that was kept.
    pub fn compare(&self, time: f64, truth: &Spin<V>, turns: &mut Turns) {
        turns.doubts.admit(self.errors(time, truth));
    }

    fn errors(&self, time: f64, truth: &Spin<V>) -> [f64; 2] {
        let Some((since, kept)) = &self.kept else { return [0.0; 2] };
        let pose = kept.rotation_at(time - since);
        let strays = (0..V::DIM).map(|axis| (pose.axis(axis) - truth.rotation.axis(axis)).length());
        [strays.fold(0.0, f64::max), (kept.velocity_at(time - since) - truth.velocity).length()]
    }
}
