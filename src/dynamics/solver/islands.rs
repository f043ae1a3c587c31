//! Solving islands one at a time, or several side by side.

use fearless_simd::Level;

use super::island::Places;
use super::outcome::Outcome;
use super::pipeline::{Solve, Spaces};
use crate::broad_phase::{Simd, Workers};
use crate::dynamics::state::{BodyId, State};
use crate::geometry::Vector;

/// The most islands in a batch. Each has buffers of its own.
const BATCH: usize = 64;

/// Buffers, and the choice of vector instructions. None of it changes a result.
pub(crate) struct Solver<V: Vector> {
    solves: Vec<Solve<V>>,
    places: Places,
    level: Level,
}

impl<V: Vector> Solver<V> {
    pub fn new(simd: Simd) -> Self {
        let level = if simd == Simd::Auto { Level::new() } else { Level::baseline() };
        Self { solves: vec![Solve::default()], places: Places::default(), level }
    }

    /// Solves the contacts around `seed`, inside the tick. It changes the contact graph, and no body. The answer is
    /// [outcome](Self::swap_outcome) 0.
    pub fn solve_around(&mut self, state: &mut State<V>, seed: BodyId, now: f64) {
        self.solves[0].follow_disturbance(state, &mut self.places, seed, now, self.level);
    }

    /// As a tick begins, solves the islands of the next few `seeds` that are unsettled, and returns how many.
    ///
    /// Islands share no body that can move, so the size of a batch changes no result.
    pub fn solve_batch(
        &mut self,
        state: &mut State<V>,
        seeds: &mut impl Iterator<Item = BodyId>,
        workers: Workers,
    ) -> usize {
        let (most, mut count) = (if workers.size() == 1 { 1 } else { BATCH }, 0);
        while count < most
            && let Some(seed) = seeds.find(|&id| state.contacts.is_unsettled(id))
        {
            self.solves.resize_with(self.solves.len().max(count + 1), Solve::default);
            let solve = &mut self.solves[count];
            solve.gather(state, &mut self.places, seed, 0.0);
            solve.island.moving().for_each(|(_, id)| state.contacts.mark_settled(id));
            count += 1;
        }
        let (workers, level) = (if count > 1 { workers } else { Workers::ONE }, self.level);
        workers.run(self.solves[..count].iter_mut(), |solve| solve.respond(state, level));
        self.solves[..count].iter_mut().for_each(|solve| solve.conclude(state, true));
        count
    }

    /// Hands out the answer for one island of the batch, in exchange for another's buffers.
    pub fn swap_outcome(&mut self, index: usize, outcome: &mut Outcome<V>) {
        std::mem::swap(&mut self.solves[index].outcome, outcome);
    }

    pub(super) fn spaces(&mut self) -> &mut Spaces {
        &mut self.solves[0].spaces
    }
}
