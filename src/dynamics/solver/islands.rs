//! Solving islands one at a time, or several side by side.

use fearless_simd::Level;

use super::island::Places;
use super::outcome::{NewLeg, Outcome};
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
        let level = self.level;
        let count = self.run_batch(state, seeds, workers, |solve, state| solve.respond(state, level));
        self.solves[..count].iter_mut().for_each(|solve| solve.conclude(state, true));
        count
    }

    /// As a tick ends, [finishes](super::rattle) the steps of the islands of some unsettled `seeds`.
    pub fn finish_steps(&mut self, state: &mut State<V>, seeds: Vec<BodyId>) {
        let (workers, mut seeds) = (Workers::for_bodies(seeds.len()), seeds.into_iter());
        while let count @ 1.. = self.run_batch(state, &mut seeds, workers, Solve::finish_step) {
            for Solve { island, outcome, .. } in &mut self.solves[..count] {
                island.give_back(state);
                for &NewLeg { id, path, turning, .. } in &outcome.legs {
                    let known = [state.bodies[id].path.velocity, state.bodies.angular_velocity(id, 0.0)];
                    state.bodies.speed_up(id, [path.velocity - known[0], turning[0] - known[1]]);
                }
            }
        }
    }

    /// Gathers a batch between ticks, and does some `work` on each of its islands.
    fn run_batch(
        &mut self,
        state: &mut State<V>,
        seeds: &mut impl Iterator<Item = BodyId>,
        workers: Workers,
        work: impl Fn(&mut Solve<V>, &State<V>) + Sync,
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
        let workers = if count > 1 { workers } else { Workers::ONE };
        workers.run(self.solves[..count].iter_mut(), |solve| work(solve, state));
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
