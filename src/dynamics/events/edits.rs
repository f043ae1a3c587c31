//! Changes from outside: scheduled ones inside a tick, and the user's edits between ticks.

use super::context::Context;
use super::journal::{EndCause, LegStart};
use super::{impact, pairs};
use crate::broad_phase::Bounds;
use crate::dynamics::state::{BodyId, Kind, State};
use crate::geometry::{PairQuery, Path, Vector};

pub(crate) fn set_velocity<V: Vector>(cx: &mut Context<'_, V>, id: BodyId, velocity: V) {
    if cx.state.is_crushed(id) {
        return;
    }
    if cx.state.bodies[id].held {
        cx.state.jams.held.push((id, velocity));
    } else if cx.state.bodies[id].kind != Kind::Static {
        cx.set_path(id, Path { velocity, ..cx.path(id) }, LegStart::Other);
        impact::strike(cx, id);
        // A dynamic body's own jump is a blow like any other.
        if cx.state.bodies[id].kind == Kind::Kinematic {
            cx.unsettle_around(id);
        }
        cx.predict_body(id);
    }
}

pub(crate) fn teleport<V: Vector>(cx: &mut Context<'_, V>, ids: &[BodyId], position: V) {
    for &id in ids {
        cx.set_path(id, Path { position, ..cx.path(id) }, LegStart::Placed);
        cx.state.bodies[id].placed = true;
    }
    for &id in ids {
        cx.unsettle_around(id);
        cx.state
            .contacts
            .in_rank_order(id, &cx.state.bodies)
            .into_iter()
            .for_each(|pair| pairs::review(cx, pair));
        cx.predict_body_anew(id);
        // Others must find it at its new place, even while it is deferred.
        cx.predictor.extend_path(cx.state, id, cx.now);
    }
}

/// Makes a body that was inserted before the tick present.
pub(crate) fn spawn<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    cx.set_path(id, cx.state.bodies[id].path, LegStart::Placed);
    (cx.state.bodies[id].present, cx.state.bodies[id].placed) = (true, true);
    cx.predict_body(id);
}

pub(crate) fn despawn<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    cx.unsettle_around(id);
    for pair in cx.state.contacts.in_rank_order(id, &cx.state.bodies) {
        pairs::close(cx, pair, EndCause::Despawn);
    }
    cx.set_path(id, cx.path(id), LegStart::Gone);
    cx.state.bodies[id].present = false;
    cx.state.contacts.mark_settled(id);
}

/// Whether an absent body would overlap a solid that it collides with.
pub(crate) fn is_blocked<V: Vector>(cx: &Context<'_, V>, id: BodyId) -> bool {
    let (body, mut nearby) = (&cx.state.bodies[id], Vec::new());
    cx.predictor
        .broad_phase
        .query(&Bounds::around(&body.collider.bounds().moved(body.path.position)), &mut nearby);
    nearby.into_iter().any(|other| {
        let (solid, position) = (&cx.state.bodies[other], cx.path(other).position);
        let both_concave = body.collider.is_concave() && solid.collider.is_concave();
        solid.present && !solid.sensor && !both_concave && cx.state.collide([id, other]) && {
            PairQuery::standing(&body.collider, body.path.position, &solid.collider, position)
                .starts_overlapping()
        }
    })
}

/// Has the tick pause at `time` for scheduled actions.
pub(crate) fn pause_at<V: Vector>(cx: &mut Context<'_, V>, time: f64) {
    cx.predictor.remind_of_actions(cx.state, time);
}

/// Wakes a body and those that it touches, between ticks.
pub(crate) fn wake_around<V: Vector>(state: &mut State<V>, id: BodyId) {
    state.contacts.with_touching(id).into_iter().for_each(|id| state.contacts.wake(id));
}

/// Ends a body's contacts and takes it out, between ticks.
pub(crate) fn remove<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    wake_around(cx.state, id);
    for pair in cx.state.contacts.in_rank_order(id, &cx.state.bodies) {
        pairs::close(cx, pair, EndCause::Despawn);
        cx.state.contacts.remove(pair, &mut cx.state.bodies);
        restore_free_fall(cx.state, cx.state.contacts[pair].other(id));
    }
    cx.state.bodies[id].present = false;
}

/// Ends the contacts that an edit has broken, between ticks.
pub(crate) fn review<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    for pair in cx.state.contacts.in_rank_order(id, &cx.state.bodies) {
        pairs::review(cx, pair);
        restore_free_fall(cx.state, cx.state.contacts[pair].other(id));
    }
}

/// Lets a body that has lost its last support fall, since no solve will visit it.
fn restore_free_fall<V: Vector>(state: &mut State<V>, id: BodyId) {
    if !state.bodies[id].supported {
        state.bodies[id].path.acceleration = state.free_acceleration(id);
    }
}
