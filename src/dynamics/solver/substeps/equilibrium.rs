//! An island that is put down at rest, and may stay so.

use fearless_simd::Level;

use super::Substeps;
use super::lanes::{BodyState, Pass};
use crate::broad_phase::Workers;

/// A body is in equilibrium if it creeps by less than this share of what it would gain by falling for a substep.
const CREEP: f32 = 0.05;

/// Or if the drag on it is less than this share of its weight. A large island has so little drag that it creeps faster.
const UNBALANCED: f32 = 0.004;

/// The search for it takes up to this many substeps for each body across the island.
const SEARCH: f32 = 128.0;

impl<const N: usize> Substeps<N> {
    /// Looks for forces that hold an island as it was placed, so that a wall or a pyramid need not sag before it sleeps. This
    /// is dynamic relaxation (Day, 1965): the substeps are made with the bodies held in place, and under a drag.
    pub(super) fn finds_equilibrium(&mut self, workers: Workers, level: Level) -> bool {
        let (drag, substeps) = self.relaxation();
        let (kept, most) = (1.0 - drag, CREEP.max(UNBALANCED / drag));
        let is_still = |(now, start): (&BodyState<N>, &BodyState<N>)| {
            let size = |velocity: &[f32; N]| velocity.iter().map(|it| it.abs()).sum::<f32>();
            size(&now.velocity) <= most * size(&start.velocity)
        };
        self.pass(workers, level, Pass::WarmStart, |_| {});
        let balances = (0..substeps).any(|substep| {
            self.pass(workers, level, Pass::Relax(0.0), |body| body.begin_substep(substep, kept));
            self.bodies.iter().zip(&self.free).all(is_still)
        });
        self.bodies.clone_from(&self.free);
        balances
    }

    /// Lets an island in equilibrium creep down until its springs bear it. If it fell, it would for a moment weigh twice as much.
    pub(super) fn sink_into_springs(&mut self, workers: Workers, level: Level) {
        let (drag, substeps) = self.relaxation();
        self.pass(workers, level, Pass::WarmStart, |_| {});
        for substep in 0..substeps {
            self.pass(workers, level, Pass::Solve, |body| body.begin_substep(substep, 1.0 - drag));
            self.pass(workers, level, Pass::Relax(0.0), BodyState::advance);
        }
    }

    /// The drag of dynamic relaxation, and its most substeps. The drag is the frequency of the slowest wave, which damps that
    /// about critically.
    fn relaxation(&self) -> (f32, u32) {
        let across = (self.bodies.len() as f32).sqrt();
        ((std::f32::consts::PI / across).min(0.5), (SEARCH * across) as u32)
    }
}
