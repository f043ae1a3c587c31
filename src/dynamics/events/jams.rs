//! Bodies that are held where they are: at the work limit, or while a kinematic one crushes them.

use super::context::Context;
use super::journal::{Entry, JamCause, LegStart};
use crate::dynamics::state::{BodyId, Rotor, State, Unsettled};
use crate::dynamics::work;
use crate::geometry::{Path, Spin, Vector};

/// Holds the first of `ids` that has reached the limit until the tick's end, and says whether there was one.
#[inline]
pub(super) fn hold_if_exhausted<V: Vector>(cx: &mut Context<'_, V>, ids: &[BodyId]) -> bool {
    let exhausted = ids.iter().find(|&&id| work::is_exhausted(cx.state, id));
    if let Some(&id) = exhausted {
        cx.state.jams.held.push((id, cx.path(id).velocity));
        cx.state.jams.held_turning.push((id, cx.state.bodies.angular_velocity(id, cx.now)));
        hold(cx, id);
    }
    exhausted.is_some()
}

/// Stops the bodies that have been `pressed` into a place with no room, whether they have wedged themselves there or a
/// kinematic body has `crushed` them.
pub(super) fn stop<V: Vector>(cx: &mut Context<'_, V>, pressed: &[BodyId], crushed: &[[BodyId; 2]]) {
    let was_at_rest = pressed.iter().all(|&id| began_step_at_rest(cx.state, id));
    for &id in pressed {
        stand_still(cx, id);
        work::charge_solve(cx.state, id, false, false);
        cx.unsettle([id]);
        cx.predict_body_anew(id);
    }
    crushed.iter().for_each(|&pair| crush(cx, pair));
    if crushed.is_empty() {
        cx.state.jams.wedged.extend(pressed);
        // What locks from rest would do so at every step, and a little deeper each time.
        let is_alone =
            |&id: &BodyId| cx.state.with_neighbours(id).iter().all(|&it| cx.state.bodies[it].is_still());
        if was_at_rest && pressed.iter().all(is_alone) {
            for &id in pressed {
                let node = cx.state.contacts.node(id);
                (node.asleep, node.unsettled) = (true, Unsettled::No);
            }
        }
    }
}

fn began_step_at_rest<V: Vector>(state: &State<V>, id: BodyId) -> bool {
    let chord = [state.bodies[id].path.velocity, state.bodies.angular_velocity(id, state.bodies[id].since)];
    state.contacts.step(id).is_some_and(|step| step.first_lag == chord.map(|it| -it))
}

fn stand_still<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    cx.state.contacts.take_step(id);
    // No solve will give a body that rests on nothing its weight again.
    let acceleration = if cx.state.bodies[id].supported { V::ZERO } else { cx.state.free_acceleration(id) };
    let path = Path { position: cx.path(id).position, velocity: V::ZERO, acceleration };
    cx.set_path_and_turning(id, path, [V::ZERO; 2], LegStart::Other);
}

fn hold<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    cx.state.bodies[id].held = true;
    stand_still(cx, id);
    cx.state.contacts.mark_settled(id);
    cx.unsettle(cx.state.with_neighbours(id));
    cx.predict_body_anew(id);
}

/// Lets a kinematic body pass into a dynamic one that cannot give way, which is held until they part. One that is only
/// pulled by a joint is held until the tick ends.
pub(super) fn crush<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let victim = cx.state.bodies.dynamic_of(pair);
    if cx.state.joints.between(pair).next().is_some()
        && cx.state.record(pair).is_none_or(|it| it.contacts.is_empty())
    {
        cx.state.jams.held.push((victim, V::ZERO));
    } else {
        let id = cx.revise(pair);
        cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, Vec::clear);
        cx.state.contacts[id].crushed = true;
        cx.state.penetrations.remove(&pair);
    }
    cx.state.jams.crushed.push(victim);
    hold(cx, victim);
}

/// Logs one `jam` for each cause, and lets go of the bodies that reached the limit. A crushed body is
/// listed only as that.
pub(crate) fn end_tick<V: Vector>(cx: &mut Context<'_, V>) {
    let (mut jams, bodies) = (std::mem::take(&mut cx.state.jams), &cx.state.bodies);
    jams.crushed.extend(
        cx.state.contacts.revised().filter(|pair| pair.crushed).map(|pair| bodies.dynamic_of(pair.bodies)),
    );
    jams.crushed.sort_unstable();
    let is_crushed = |id: &BodyId| jams.crushed.binary_search(id).is_ok();
    let held = jams.held.iter().map(|&(id, _)| id).filter(|id| !is_crushed(id)).collect();
    jams.wedged.retain(|id| !is_crushed(id));
    for (cause, mut ids) in
        [(JamCause::Limit, held), (JamCause::Crush, jams.crushed.clone()), (JamCause::Fit, jams.wedged)]
    {
        ids.sort_unstable_by_key(|&id| cx.state.bodies[id].rank);
        ids.dedup();
        if !ids.is_empty() {
            cx.report(Entry::Jam(cause, ids));
        }
    }
    for (id, velocity) in jams.held {
        if !cx.state.is_crushed(id) {
            cx.state.bodies[id].held = false;
            let velocity = if is_crushed(&id) { V::ZERO } else { velocity };
            let path =
                Path { velocity, acceleration: cx.state.free_acceleration(id), ..cx.state.bodies[id].path };
            cx.state.bodies.set_path(id, path, cx.now);
            cx.state.contacts.wake(id);
        }
    }
    for (id, velocity) in jams.held_turning.into_iter().filter(|(id, _)| !is_crushed(id)) {
        let resumed = |rotor: &Rotor<V>| Rotor { spin: Spin { velocity, ..rotor.spin }, ..*rotor };
        cx.state.bodies.set_rotor(id, cx.state.bodies.rotor(id).map(resumed));
    }
}
