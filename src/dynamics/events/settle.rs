//! When lasting contacts are solved, and what the answer does to paths.

use super::context::Context;
use super::journal::LegStart;
use super::{jams, pairs};
use crate::broad_phase::Workers;
use crate::dynamics::solver::{Outcome, Scope, Solver};
use crate::dynamics::state::{BodyId, Unsettled};
use crate::dynamics::work;
use crate::geometry::Vector;

/// Solves every island that is not asleep, as the tick begins.
pub(crate) fn solve_awake<V: Vector, const TURNS: usize>(
    cx: &mut Context<'_, V>,
    solver: &mut Solver<V, TURNS>,
) {
    let mut awake = cx.state.contacts.unsettle_awake(&cx.state.bodies);
    while !awake.is_empty() {
        awake.sort_by_cached_key(|&id| cx.state.bodies[id].rank);
        let (workers, mut has_crushed) = (Workers::for_bodies(awake.len()), false);
        let mut seeds = std::mem::take(&mut awake).into_iter();
        while let count @ 1.. = solver.start_batch(cx.state, &mut seeds, workers) {
            for index in 0..count {
                let outcome = solver.conclude(index, cx.state);
                has_crushed |= !outcome.crushed.is_empty();
                follow(cx, outcome);
            }
        }
        // A crush unsettles bodies that have had their turn.
        if has_crushed {
            awake.extend(cx.state.contacts.unsettled());
        }
    }
}

/// Solves the contacts around a body that has been disturbed inside the tick.
pub(crate) fn solve_around<V: Vector, const TURNS: usize>(
    cx: &mut Context<'_, V>,
    solver: &mut Solver<V, TURNS>,
    id: BodyId,
) {
    if !jams::hold_if_exhausted(cx, &[id]) {
        let outcome = solver.solve(cx.state, id, Scope::Disturbance, cx.now);
        for &(id, _) in &outcome.paths {
            let why = cx.state.contacts.nodes[id as usize].unsettled;
            if why != Unsettled::No {
                let is_struck = why == Unsettled::Struck;
                work::charge_solve(cx.state, id, is_struck && outcome.absorbed, is_struck && outcome.brakes);
            }
        }
        follow(cx, outcome);
    }
}

fn follow<V: Vector>(cx: &mut Context<'_, V>, outcome: &Outcome<V>) {
    for (place, &(id, path)) in outcome.paths.iter().enumerate() {
        let turning = outcome.turning.get(place).filter(|_| cx.state.bodies[id].can_turn());
        let is_stepping =
            |id: BodyId| cx.state.bodies.rotor(id).is_some_and(|rotor| rotor.step_ends.is_some());
        if let Some(&turning) = turning.filter(|&&turning| turning != cx.turning(id) || is_stepping(id)) {
            cx.set_path_and_turning(id, path, turning, LegStart::Other);
            cx.defer_body(id);
        } else if path != cx.path(id) {
            cx.set_path(id, path, LegStart::Other);
            cx.defer_body(id);
        }
        cx.state.contacts.mark_settled(id);
    }
    outcome.slipping.iter().for_each(|&pair| cx.predict_pair(pair));
    outcome.parted.iter().for_each(|&(pair, subshape)| pairs::separate(cx, pair, subshape));
    if !outcome.crushed.is_empty() {
        outcome.crushed.iter().for_each(|&pair| jams::crush(cx, pair));
        for &(id, _) in &outcome.paths {
            cx.require_solve(id, Unsettled::Supports);
        }
    }
}
