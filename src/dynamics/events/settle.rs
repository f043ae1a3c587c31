//! When lasting contacts are solved, and what the answer does to legs.

use super::context::Context;
use super::journal::LegStart;
use super::{fractures, jams, joints, pairs};
use crate::broad_phase::Workers;
use crate::dynamics::narrow_phase::Change;
use crate::dynamics::solver::{NewLeg, Outcome};
use crate::dynamics::state::{BodyId, Precession, Rotor, Unsettled};
use crate::dynamics::work;
use crate::geometry::{Path, Vector};

/// Solves every island that is not asleep, as the tick begins.
pub(crate) fn solve_awake<V: Vector>(cx: &mut Context<'_, V>) {
    let mut awake = cx.state.contacts.unsettle_awake(&cx.state.bodies);
    while !awake.is_empty() {
        awake.sort_by_cached_key(|&id| cx.state.bodies[id].rank);
        let (workers, mut has_upset) = (Workers::for_bodies(awake.len()), false);
        let mut seeds = std::mem::take(&mut awake).into_iter();
        while let count @ 1.. = cx.solver.solve_batch(cx.state, &mut seeds, workers) {
            for index in 0..count {
                with_outcome(cx, index, |cx, outcome| {
                    has_upset |= !outcome.pressed.is_empty() | follow(cx, outcome);
                });
            }
        }
        // A jam or a break unsettles bodies that have had their turn.
        if has_upset {
            awake.extend(cx.state.contacts.unsettled());
        }
    }
}

/// Gives the bodies that turn in direct contact, or on joints, their true velocities, once the tick is over.
pub(crate) fn finish_steps<V: Vector>(cx: &mut Context<'_, V>) {
    if cx.state.bodies.have_rotors() || !cx.state.joints.is_unused() {
        let mut seeds = cx.state.contacts.unsettle_unfinished(&cx.state.bodies, &cx.state.joints);
        seeds.sort_by_cached_key(|&id| cx.state.bodies[id].rank);
        cx.solver.finish_steps(cx.state, seeds);
    }
}

/// Has the bodies that have just been set down stop falling into their supports, and predicts them, ahead of their solve.
/// What lies on them then rests in turn, so that a stack is solved once and not once for each layer.
pub(crate) fn support<V: Vector>(cx: &mut Context<'_, V>) {
    let mut set_down = std::mem::take(&mut cx.predictor.set_down);
    set_down.retain(|&([id, support], up)| {
        let (path, body) = (cx.path(id), &cx.state.bodies[id]);
        let falling = (cx.path(support).acceleration - path.acceleration).dot(up);
        // What has been struck must first settle.
        let is_held_up = falling > 0.0
            && body.supported
            && cx.state.bodies.translates(id)
            && !cx.state.deferred.contains(id);
        if is_held_up {
            cx.set_path(id, Path { acceleration: path.acceleration + up * falling, ..path }, LegStart::Other);
        }
        is_held_up
    });
    set_down.into_iter().for_each(|([id, _], _)| cx.predictor.predict_now(cx.state, id, cx.now));
}

/// Notes a pair that is about to rest with no impact, if one of them is free and the other can bear it.
pub(super) fn set_down<V: Vector>(cx: &mut Context<'_, V>, [a, b]: [BodyId; 2], normal: V) {
    let is_free = |id: BodyId| cx.state.bodies[id].is_movable() && !cx.state.bodies[id].supported;
    let entry = match [is_free(a), is_free(b)] {
        [true, false] => ([a, b], -normal),
        [false, true] => ([b, a], normal),
        _ => return,
    };
    if cx.predictor.set_down.is_empty() {
        cx.predictor.remind(cx.state, a, cx.now, Change::Support);
    }
    cx.predictor.set_down.push(entry);
}

/// Solves the contacts around a body that has been disturbed inside the tick.
pub(crate) fn solve_around<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    cx.predictor.row_ends.clear();
    if jams::hold_if_exhausted(cx, &[id]) {
        return;
    }
    cx.solver.solve_around(cx.state, id, cx.now);
    with_outcome(cx, 0, |cx, outcome| {
        for id in outcome.legs.iter().map(|leg| leg.id).chain(outcome.unmoved.iter().copied()) {
            let why = cx.state.contacts.nodes[id as usize].unsettled;
            if why != Unsettled::No {
                let (is_struck, absorbed) = (why == Unsettled::Struck, !outcome.exchanged.is_empty());
                work::charge_solve(cx.state, id, is_struck && absorbed, is_struck && outcome.brakes);
            }
        }
        outcome.exchanged.iter().for_each(|&(pair, normal, impulse)| cx.add_to_hit(pair, normal, impulse));
        follow(cx, outcome);
    });
}

fn with_outcome<V: Vector>(
    cx: &mut Context<'_, V>,
    index: usize,
    work: impl FnOnce(&mut Context<'_, V>, &Outcome<V>),
) {
    let mut outcome = Outcome::default();
    cx.solver.swap_outcome(index, &mut outcome);
    fractures::cut_short(cx, &mut outcome);
    work(cx, &outcome);
    cx.solver.swap_outcome(index, &mut outcome);
}

/// Returns whether a joint has broken.
fn follow<V: Vector>(cx: &mut Context<'_, V>, outcome: &Outcome<V>) -> bool {
    for (turn, leg) in outcome.legs.iter().enumerate() {
        outcome.legs.get(turn + 4).into_iter().for_each(|coming| cx.state.prefetch(coming.id));
        let is_resting = cx.state.bodies[leg.id].supported;
        let node = cx.state.contacts.node(leg.id);
        (node.unsettled, node.step) = (Unsettled::No, leg.step.filter(|_| is_resting));
        node.regime = if is_resting { outcome.regime } else { node.regime };
        if let Some(step) = node.step.filter(|step| step.until < cx.state.clock.dt) {
            cx.predictor.remind_of_step(cx.state, leg.id, step.until);
        }
        start_leg(cx, leg);
    }
    outcome.unmoved.iter().for_each(|&id| cx.state.contacts.mark_settled(id));
    outcome.unplanned.iter().for_each(|&id| cx.require_solve(id, Unsettled::Island));
    outcome.exchanged.iter().for_each(|&(pair, normal, impulse)| cx.carry(pair, normal, impulse));
    outcome.joints.iter().for_each(|&id| joints::predict(cx, id));
    for &pair in &outcome.revised {
        // Its contacts are as they lie now, so they say nothing of the earlier part of its legs.
        let bodies = cx.state.contacts[pair].bodies;
        cx.revise(bodies);
        cx.predictor.defer_pair(cx.state, bodies, cx.now);
    }
    outcome.parted.iter().for_each(|&(pair, subshape)| pairs::separate(cx, pair, subshape));
    cx.state.jams.wedged.extend(&outcome.jammed);
    if !outcome.pressed.is_empty() {
        outcome.unmoved.iter().for_each(|&id| cx.require_solve(id, Unsettled::Supports));
        jams::stop(cx, &outcome.pressed, &outcome.crushed);
    }
    joints::remove_broken(cx, outcome.joints.iter().copied())
}

/// A body that is left as it was keeps its predictions.
#[inline]
fn start_leg<V: Vector>(cx: &mut Context<'_, V>, &NewLeg { id, path, turning, torque, .. }: &NewLeg<V>) {
    let is_in_step = |rotor: &Rotor<V>| rotor.step_ends.is_some() || rotor.precession.is_some();
    let turns = cx.state.bodies.rotor(id).is_some_and(|rotor| is_in_step(rotor) || turning != cx.turning(id));
    if let Some(torque) = torque.filter(|_| cx.state.bodies[id].supported) {
        let began = cx.now;
        let turn = |rotor: &mut Rotor<V>| {
            rotor.set_spin(turning[0], turning[1]);
            let momentum = rotor.momentum(&rotor.spin.rotation, turning[0]);
            rotor.precession =
                Some(Precession { momentum, energy: 0.0, began, is_aimed: false, torque: Some(torque) });
        };
        cx.set_motion(id, path, turn, LegStart::Other);
    } else if turns {
        cx.set_path_and_turning(id, path, turning, LegStart::Other);
    } else if path != cx.path(id) {
        cx.set_path(id, path, LegStart::Other);
    } else {
        return;
    }
    cx.defer_body(id);
}
