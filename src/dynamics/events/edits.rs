//! Changes from outside: scheduled ones inside a tick, and the user's edits between ticks.

use super::context::Context;
pub(crate) use super::joints::lock;
use super::journal::{EndCause, LegStart};
pub(crate) use super::rules::despawn;
use super::{impulse, joints, pairs};
use crate::broad_phase::Bounds;
use crate::dynamics::precession::released;
use crate::dynamics::state::{BodyId, Kind, Moment, Rotor, State};
use crate::geometry::{Angular, PairQuery, Path, Rotation, Spin, Vector};

pub(crate) fn set_velocity<V: Vector>(cx: &mut Context<'_, V>, id: BodyId, velocity: V) {
    if cx.state.is_crushed(id) {
        return;
    }
    if cx.state.bodies[id].held {
        cx.state.jams.held.push((id, velocity));
    } else if cx.state.bodies[id].kind == Kind::Kinematic || cx.state.bodies.translates(id) {
        forget_lag(cx, id, 0);
        let [velocity, _] = cx.state.unlocked(id, [velocity, V::ZERO]);
        cx.set_path(id, Path { velocity, ..cx.path(id) }, LegStart::Other);
        follow_jump(cx, id);
    }
}

/// It does nothing to a body that cannot turn.
pub(crate) fn set_angular_velocity<V: Vector>(cx: &mut Context<'_, V>, id: BodyId, velocity: V) {
    let body = &cx.state.bodies[id];
    if cx.state.is_crushed(id) || body.kind == Kind::Static || !body.can_turn() {
        return;
    }
    if body.held {
        return cx.state.jams.held_turning.push((id, velocity));
    }
    forget_lag(cx, id, 1);
    // The old energy is no longer owed.
    cx.state
        .bodies
        .set_rotor(id, cx.state.bodies.rotor(id).map(|rotor| Rotor { precession: None, ..*rotor }));
    cx.set_path_and_turning(id, cx.path(id), [velocity, V::ZERO], LegStart::Other);
    follow_jump(cx, id);
}

/// A body is being given its true velocity, which is `part` 0, or its true angular velocity.
fn forget_lag<V: Vector>(cx: &mut Context<'_, V>, id: BodyId, part: usize) {
    if cx.state.contacts.step(id).is_some() {
        cx.state
            .contacts
            .node(id)
            .step
            .iter_mut()
            .for_each(|step| (step.first_lag[part], step.last_lag[part]) = (V::ZERO, V::ZERO));
    }
}

/// A kinematic body has reached a key of its route, but for rounding. It is put exactly there, and goes on anew.
pub(crate) fn pass_key<V: Vector>(cx: &mut Context<'_, V>, id: BodyId, path: Path<V>, spin: Option<Spin<V>>) {
    cx.set_motion(id, path, |rotor| rotor.spin = spin.unwrap_or(rotor.spin), LegStart::Other);
    follow_jump(cx, id);
}

/// Strikes a dynamic body at a `point` of the world, or else at the point that it turns about.
pub(crate) fn apply_impulse<V: Vector>(cx: &mut Context<'_, V>, id: BodyId, impulse: V, point: Option<V>) {
    let (bodies, path) = (&cx.state.bodies, cx.path(id));
    if bodies[id].is_movable() {
        let moment = point.map_or(V::ZERO, |point| (point - path.position).moment(impulse));
        let gain = bodies
            .rotor(id)
            .map_or(V::ZERO, |it| it.inverse_inertia_at(cx.now - bodies[id].since).times(moment));
        impulse::push(cx, id, [impulse, gain], LegStart::Other);
        follow_jump(cx, id);
    }
}

/// A body's velocity has been changed from outside.
fn follow_jump<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    impulse::strike(cx, id);
    // A dynamic body's own jump is a blow like any other.
    if cx.state.bodies[id].kind == Kind::Kinematic {
        cx.unsettle_around(id);
    }
    cx.predict_body(id);
}

/// Puts the origins of their shapes at `position`. Those that can turn also take a `rotation`.
pub(crate) fn teleport<V: Vector>(
    cx: &mut Context<'_, V>,
    ids: &[BodyId],
    position: V,
    rotation: Option<Rotation<V>>,
) {
    for &id in ids {
        let ([velocity, _], span) = (cx.turning(id), [cx.now, cx.state.clock.dt]);
        let (weight, pivot) = (cx.state.swinging_weight(id), cx.state.bodies.pivot(id));
        let turn = |rotor: &mut Rotor<V>| {
            let Some(rotation) = rotation else { return };
            (rotor.spin.rotation, rotor.precession) = (rotation, None);
            if rotor.step_ends.is_some() || rotor.has_torque(weight) {
                *rotor = released(rotor, velocity, weight, span);
            }
        };
        let spin = cx.state.bodies.spin_from(id, cx.now).filter(|_| pivot != V::ZERO);
        let position =
            spin.map_or(position, |spin| position + rotation.unwrap_or(spin.rotation).apply(pivot));
        cx.set_motion(id, Path { position, ..cx.path(id) }, turn, LegStart::Placed);
        cx.state.bodies[id].placed = true;
    }
    follow_placing(cx, ids, EndCause::Teleport);
}

/// Some bodies have been put in new places. What they no longer touch ends with this `cause`.
pub(super) fn follow_placing<V: Vector>(cx: &mut Context<'_, V>, ids: &[BodyId], cause: EndCause) {
    for &id in ids {
        cx.unsettle_around(id);
        for pair in cx.state.contacts.in_rank_order(id, &cx.state.bodies) {
            pairs::review(cx, pair, cause);
        }
        cx.predict_body_anew(id);
        // Others must find it at its new place, even while it is deferred.
        cx.predictor.extend_path(cx.state, id, cx.now);
    }
}

/// Makes a body that was inserted before the tick present.
pub(crate) fn spawn<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    let (bodies, span) = (&cx.state.bodies, [cx.now, cx.state.clock.dt]);
    // Its motion begins now, whatever its clock says.
    let given = bodies
        .rotor(id)
        .map(|rotor| released(rotor, rotor.spin.velocity, cx.state.swinging_weight(id), span));
    cx.set_motion(id, bodies[id].path, |rotor| *rotor = given.unwrap_or(*rotor), LegStart::Placed);
    (cx.state.bodies[id].present, cx.state.bodies[id].placed) = (true, true);
    cx.predict_body(id);
    lock(cx, id);
}

/// Whether an absent body would overlap a solid that it collides with.
pub(crate) fn is_blocked<V: Vector>(cx: &Context<'_, V>, id: BodyId) -> bool {
    let (body, mut nearby) = (&cx.state.bodies[id], Vec::new());
    cx.predictor
        .proposer
        .index
        .query(&Bounds::around(&body.collider.bounds().moved(body.path.position)), &mut nearby);
    nearby.into_iter().any(|other| {
        let (bodies, standing) = (&cx.state.bodies, |position: V| Path::straight(position, V::ZERO));
        bodies[other].present && !bodies[other].sensor && cx.state.collide([id, other]) && {
            let (waiting, solid) = (bodies.posed(id, body.since), bodies.posed(other, cx.now));
            PairQuery::between(
                waiting,
                standing(body.path.position),
                solid,
                standing(cx.path(other).position),
                [0.0; 2],
            )
            .starts_overlapping()
        }
    })
}

/// Has the tick pause at `time` for scheduled actions.
pub(crate) fn pause_at<V: Vector>(cx: &mut Context<'_, V>, time: f64) {
    cx.predictor.remind_of_actions(cx.state, cx.state.clock.moment_of_actions(time));
}

/// Has it pause once the events of this instant are over.
pub(crate) fn pause_after_instant<V: Vector>(cx: &mut Context<'_, V>) {
    let now = cx.state.clock.moment(cx.now);
    cx.predictor.remind_of_actions(cx.state, Moment { order: now.order.next_up(), ..now });
}

/// Has a body's joints follow it, between ticks, when its own axes have been turned or its pivot moved.
pub(crate) fn remount<V: Vector>(state: &mut State<V>, id: BodyId, turn: &Rotation<V>, old_pivot: V) {
    for joint in state.joints.of_body(id).to_vec() {
        state.joints[joint].remount(&state.bodies, id, turn, old_pivot);
    }
}

/// Wakes a body and those that it touches or is joined to, between ticks.
pub(crate) fn wake_around<V: Vector>(state: &mut State<V>, id: BodyId) {
    state.with_neighbours(id).into_iter().for_each(|id| state.contacts.wake(id));
}

/// Ends a body's contacts and takes it out, between ticks.
pub(crate) fn remove<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    wake_around(cx.state, id);
    joints::release(cx, id);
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
        pairs::review(cx, pair, EndCause::Teleport);
        restore_free_fall(cx.state, cx.state.contacts[pair].other(id));
    }
}

/// Lets a body that has lost its last support fall, since no solve will visit it.
fn restore_free_fall<V: Vector>(state: &mut State<V>, id: BodyId) {
    if !state.bodies[id].supported {
        state.bodies[id].path.acceleration = state.free_acceleration(id);
    }
}

/// Has every body follow laws that have been changed between ticks.
pub(crate) fn follow_laws<V: Vector>(state: &mut State<V>) {
    for id in 0..state.bodies.all().len() as BodyId {
        if state.bodies[id].kind == Kind::Dynamic {
            state.bodies[id].path.acceleration = state.free_acceleration(id);
            state.contacts.wake(id);
        }
    }
}
