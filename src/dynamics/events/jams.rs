//! Bodies that reach the work limit, or that a kinematic one leaves no room.

use smallvec::SmallVec;

use super::context::Context;
use super::journal::{Entry, JamCause, LegStart};
use crate::dynamics::state::BodyId;
use crate::dynamics::work;
use crate::geometry::{Path, Vector};

/// Holds the first of `ids` that has reached the limit, and says whether there was one.
#[inline]
pub(super) fn hold_if_exhausted<V: Vector>(cx: &mut Context<'_, V>, ids: &[BodyId]) -> bool {
    let exhausted = ids.iter().find(|&&id| work::is_exhausted(cx.state, id));
    if let Some(&id) = exhausted {
        hold(cx, id, cx.path(id).velocity);
        cx.predict_body(id);
    }
    exhausted.is_some()
}

/// Stops a body until the tick's end, when it resumes with `velocity`.
pub(super) fn hold<V: Vector>(cx: &mut Context<'_, V>, id: BodyId, velocity: V) {
    cx.state.jams.held.push((id, velocity));
    cx.state.bodies[id].held = true;
    cx.set_path(id, Path::straight(cx.path(id).position, V::ZERO), LegStart::Other);
    cx.state.contacts.mark_settled(id);
}

/// Lets a kinematic body pass into a dynamic one that cannot give way, which stops.
pub(super) fn crush<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let (id, victim) = (cx.revise(pair), cx.state.bodies.dynamic_of(pair));
    cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, SmallVec::clear);
    cx.state.contacts[id].crushed = true;
    cx.state.jams.crushed.push(victim);
    if cx.state.bodies[victim].held {
        cx.state.jams.held.push((victim, V::ZERO));
    } else {
        cx.set_path(victim, Path { velocity: V::ZERO, ..cx.path(victim) }, LegStart::Other);
        cx.require_solve(victim);
    }
    cx.predict_pair(id);
}

/// Logs one `jam` for each cause, and lets the held bodies go. A crushed body is not also listed as held.
pub(crate) fn end_tick<V: Vector>(cx: &mut Context<'_, V>) {
    let (mut jams, bodies) = (std::mem::take(&mut cx.state.jams), &cx.state.bodies);
    jams.crushed.extend(
        cx.state.contacts.all().filter(|pair| pair.crushed).map(|pair| bodies.dynamic_of(pair.bodies)),
    );
    jams.crushed.sort_unstable();
    let held = jams.held.iter().map(|&(id, _)| id).filter(|id| jams.crushed.binary_search(id).is_err());
    for (cause, mut ids) in [(JamCause::Limit, held.collect()), (JamCause::Crush, jams.crushed)] {
        ids.sort_unstable_by_key(|&id| cx.state.bodies[id].rank);
        ids.dedup();
        if !ids.is_empty() {
            cx.report(Entry::Jam(cause, ids));
        }
    }
    for (id, velocity) in jams.held {
        cx.state.bodies[id].held = false;
        let path =
            Path { velocity, acceleration: cx.state.free_acceleration(id), ..cx.state.bodies[id].path };
        cx.state.bodies.set_path(id, path, cx.now);
    }
}
