//! A body's velocity jumps, and its lasting contacts follow.

use super::context::Context;
use super::journal::LegStart;
use crate::dynamics::narrow_phase::{Change, Meeting, measure, passes_on};
use crate::dynamics::state::{BodyId, Contact, PRECISION, PairId, Placement, Tolerances, Unsettled};
use crate::geometry::{Path, Vector};

/// Gives a dynamic body an impulse, and a gain of angular velocity if it can turn.
#[inline]
pub(super) fn push<V: Vector>(
    cx: &mut Context<'_, V>,
    id: BodyId,
    [impulse, turning]: [V; 2],
    start: LegStart,
) {
    let (bodies, mut path) = (&cx.state.bodies, cx.path(id));
    if bodies.translates(id) {
        path.velocity += impulse / bodies.mass(id);
    }
    if bodies[id].can_turn() {
        let [velocity, acceleration] = cx.turning(id);
        cx.set_path_and_turning(id, path, [velocity + turning, acceleration], start);
    } else {
        cx.set_path(id, path, start);
    }
}

/// The lifted points of a pair that has hit are no longer so, if they are down.
pub(super) fn land_points<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let Some(id) = cx.state.contacts.find(pair, &cx.state.bodies) else { return };
    if cx.state.contacts[id].contacts.iter().flat_map(|it| &it.points).any(|point| point.is_lifted) {
        measure_now(cx, id);
        for Contact { points, depth, .. } in &mut cx.state.contacts[id].contacts {
            points.iter_mut().for_each(|point| point.is_lifted &= point.gap > PRECISION * *depth);
        }
    }
}

fn measure_now<V: Vector>(cx: &mut Context<'_, V>, id: PairId) {
    let (pair, mut contacts) =
        (cx.state.contacts[id].bodies, std::mem::take(&mut cx.state.contacts[id].contacts));
    let rotations = pair.map(|id| cx.state.bodies.rotation_at(id, cx.now));
    let offset = cx.state.offset(pair, cx.path(pair[1]).position - cx.path(pair[0]).position);
    measure(cx.state, pair, &mut contacts, &Placement { offset, rotations: rotations.each_ref() }, cx.now);
    cx.state.contacts[id].contacts = contacts;
}

/// A body's velocity has jumped. If it rests on anything, its contacts pass on what they cannot absorb,
/// and are then solved.
#[inline]
pub(super) fn strike<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    if !cx.state.bodies[id].supported {
        return;
    }
    cx.require_solve(id, Unsettled::Struck);
    // A blow too weak to lift the body clear passes to nothing, which spares a raft a look at all its load.
    let least = 2.0 * cx.state.laws.gravity.length() * Tolerances::at_least(cx.state, [id; 2], 0.0).slop;
    let is_weak = |known: Path<V>| (cx.path(id).velocity - known.velocity).length_squared() < least;
    if cx.state.bodies[id].is_movable() && cx.state.predicted_path(id, cx.now).is_some_and(is_weak) {
        return;
    }
    for turn in 0..cx.state.contacts.nodes[id as usize].pairs.len() {
        let pair = cx.state.contacts.nodes[id as usize].pairs[turn];
        let bodies = cx.state.contacts[pair].bodies;
        if !may_pass_on(cx, pair, least) {
            continue;
        }
        measure_now(cx, pair);
        let (state, velocity) = (&*cx.state, cx.path(bodies[1]).velocity - cx.path(bodies[0]).velocity);
        let is_struck = |contact: &&Contact<V>| {
            let closing = |point| {
                let turning = || state.turning_at(bodies, contact.arms(point, [0.0; 2]), cx.now)[0];
                -(if contact.turns() { velocity + turning() } else { velocity }).dot(contact.normal)
            };
            let down = contact
                .points
                .iter()
                .filter(|point| !contact.turns() || point.gap <= PRECISION * contact.depth);
            let closing = down.map(closing).fold(0.0, f64::max);
            closing > 0.0 && contact.bears() && passes_on(state, bodies, contact, closing, cx.now)
        };
        if let Some(contact) = state.contacts[pair].contacts.iter().find(is_struck) {
            let change = Change::Meet(Meeting::at(contact.subshape, contact.normal, false));
            cx.predictor.remind_pair(state, &state.contacts[pair], cx.now, change);
        }
    }
}

/// Whether a resting pair could bounce with a squared speed of at `least` so much.
#[inline]
fn may_pass_on<V: Vector>(cx: &Context<'_, V>, id: PairId, least: f64) -> bool {
    let (pair, Some(contact)) = (cx.state.contacts[id].bodies, cx.state.contacts[id].contacts.first()) else {
        return false;
    };
    let rim = |id: BodyId| {
        if cx.state.bodies[id].collider.turns() {
            cx.turning(id)[0].length() * cx.state.bodies[id].collider.reach()
        } else {
            0.0
        }
    };
    let speed =
        (cx.path(pair[1]).velocity - cx.path(pair[0]).velocity).length() + rim(pair[0]) + rim(pair[1]);
    (speed * cx.state.restitution(pair)).powi(2)
        > least.min(2.0 * cx.state.laws.gravity.length() * contact.depth)
}
