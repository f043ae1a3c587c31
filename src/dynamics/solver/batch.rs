//! Solving islands one at a time, or several side by side.

use super::island::{Places, Role};
use super::outcome::Outcome;
use super::pipeline::{Scope, Solve};
use crate::broad_phase::Workers;
use crate::dynamics::state::{BodyId, State};
use crate::geometry::Vector;

/// The most islands in a batch. Each has buffers of its own.
const BATCH: usize = 64;

/// With fewer contacts than this in a batch, waking another thread costs more than it saves.
const SHARED_CONTACTS: usize = 512;

/// `TURNS` is 1 for a world in which any body can turn, and otherwise 0.
#[derive(Default)]
pub(crate) struct Solver<V, const TURNS: usize> {
    solves: Vec<Solve<V, TURNS>>,
    places: Places,
}

impl<V: Vector, const TURNS: usize> Solver<V, TURNS> {
    /// Solves the contacts around `seed`. It changes the contact graph, and no body.
    pub fn solve(&mut self, state: &mut State<V>, seed: BodyId, scope: Scope, now: f64) -> &Outcome<V> {
        self.pose(0, state, seed, scope, now).respond(state);
        self.conclude(0, state)
    }

    /// As a tick begins, takes the islands of the next few `seeds` that are unsettled, and returns how many.
    /// Each must then be [concluded](Self::conclude) in turn.
    ///
    /// Whole islands share no body that can move, so the size of a batch changes no result.
    pub fn start_batch(
        &mut self,
        state: &mut State<V>,
        seeds: &mut impl Iterator<Item = BodyId>,
        workers: Workers,
    ) -> usize {
        let (most, mut count, mut contacts) = (if workers.size() == 1 { 1 } else { BATCH }, 0, 0);
        while count < most
            && let Some(seed) = seeds.find(|&id| state.contacts.is_unsettled(id))
        {
            let island = &self.pose(count, state, seed, Scope::Tick, 0.0).island;
            (count, contacts) = (count + 1, contacts + island.joints.len());
            // Part of a pile may yet grow to take in the next seed.
            if island.has(Role::Border) {
                break;
            }
            island.moving().for_each(|member| state.contacts.mark_settled(member.id));
        }
        let workers = if count > 1 && contacts >= SHARED_CONTACTS { workers } else { Workers::ONE };
        workers.run(self.solves[..count].iter_mut(), |solve| solve.respond(state));
        count
    }

    /// The answer for one island of the batch.
    pub fn conclude(&mut self, index: usize, state: &mut State<V>) -> &Outcome<V> {
        self.solves[index].conclude(state, &mut self.places)
    }

    fn pose(
        &mut self,
        index: usize,
        state: &mut State<V>,
        seed: BodyId,
        scope: Scope,
        now: f64,
    ) -> &mut Solve<V, TURNS> {
        self.solves.resize_with(self.solves.len().max(index + 1), Solve::default);
        self.solves[index].pose(state, &mut self.places, seed, scope, now);
        &mut self.solves[index]
    }
}
