//! How a body moves through a run, as few parabolas.

use serde::Serialize;

use super::accuracy::{Doubts, Tolerance, worst_over};
use crate::geometry::{Path, Vector, VectorExt};
use crate::sim::{Leg, LegStart};

#[derive(Debug, Default, Serialize)]
pub(super) struct Legs {
    /// For each leg in turn: its time, then its position, velocity and acceleration.
    pub numbers: Vec<f64>,
    doubts: Doubts,
}

/// Follows one body's path.
pub(super) struct Tracer<V> {
    /// The last leg that was kept, with its time.
    kept: Option<(f64, Path<V>)>,
    /// Whether the run's last leg had only the mean velocity of its step.
    is_chord: bool,
    tolerance: Tolerance,
}

impl Legs {
    /// Adds a leg in place of one that had no time to run, and returns by how many numbers that grows the list.
    fn add<V: Vector>(&mut self, time: f64, path: &Path<V>) -> usize {
        let (known, stride) = (self.numbers.len(), 1 + 3 * V::DIM);
        if known >= stride && self.numbers[known - stride] == time {
            self.numbers.truncate(known - stride);
        }
        self.doubts.begin(self.numbers.len() / stride);
        self.numbers.push(time);
        for vector in [path.position, path.velocity, path.acceleration] {
            self.numbers.extend(vector.components());
        }
        self.numbers.len() - known
    }
}

impl<V: Vector> Tracer<V> {
    pub fn new(tolerance: Tolerance) -> Self {
        Self { kept: None, is_chord: false, tolerance }
    }

    /// Takes in a leg that lasts until `end` at the latest. Returns how many numbers that adds.
    pub fn follow(
        &mut self,
        &Leg { time, path, start, is_chord, .. }: &Leg<V>,
        end: f64,
        legs: &mut Legs,
    ) -> usize {
        self.is_chord = is_chord;
        if let Some((_, kept)) = &self.kept
            && matches!(start, LegStart::Tick | LegStart::Other)
            // A body that has stopped gets no more legs, so nothing would correct a slow drift.
            && (kept.is_still() || !path.is_still())
        {
            let errors = worst_over(end - time, |elapsed| self.errors(time + elapsed, &path.after(elapsed)));
            if self.tolerance.allows(errors, path.velocity.length()) {
                legs.doubts.admit(errors);
                return 0;
            }
        }
        self.kept = Some((time, path));
        legs.add(time, &path)
    }

    /// Notes how far the film is from the body's true state at `time`. After a chord, that state may need a leg of its own.
    /// Returns how many numbers that adds.
    pub fn compare(&mut self, time: f64, truth: &Path<V>, legs: &mut Legs) -> usize {
        let errors = self.errors(time, truth);
        if self.is_chord && !self.tolerance.allows(errors, truth.velocity.length()) {
            self.kept = Some((time, *truth));
            return legs.add(time, truth);
        }
        legs.doubts.admit(errors);
        0
    }

    fn errors(&self, time: f64, truth: &Path<V>) -> [f64; 2] {
        let Some((since, kept)) = &self.kept else { return [0.0; 2] };
        let error = kept.after(time - since).seen_from(truth);
        [error.position.max_norm(), error.velocity.max_norm()]
    }
}
