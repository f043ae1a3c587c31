//! Joints are made and removed, reach their limits, and break.

use super::context::Context;
use super::journal::{EndCause, Entry, LegStart};
use super::pairs;
use crate::dynamics::narrow_phase::{Change, next_stop, next_strain};
use crate::dynamics::solver::Reactions;
use crate::dynamics::state::{BodyId, Freedom, Joint, JointId, JointLaws, Kind, Regime, Unsettled};
use crate::geometry::{Path, Vector, VectorExt};

pub(crate) fn make<V: Vector>(cx: &mut Context<'_, V>, joint: Joint<V>) -> JointId {
    joint.bodies().for_each(|id| cx.state.contacts.count_support(id, true, &mut cx.state.bodies));
    let id = cx.state.joints.insert(joint);
    follow_edit(cx, id);
    id
}

pub(crate) fn set_laws<V: Vector>(cx: &mut Context<'_, V>, id: JointId, laws: JointLaws) {
    let joint = &mut cx.state.joints[id];
    let known = std::mem::replace(&mut joint.laws, laws);
    joint.load.may_lag &= known.motor == laws.motor;
    follow_edit(cx, id);
}

pub(crate) fn remove<V: Vector>(cx: &mut Context<'_, V>, id: JointId) {
    detach(cx, id);
    follow_edit(cx, id);
}

/// Removes all the joints of a body that is about to go.
pub(super) fn release<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    while let Some(&joint) = cx.state.joints.of_body(id).last() {
        detach(cx, joint);
        unsettle(cx, joint);
    }
}

fn detach<V: Vector>(cx: &mut Context<'_, V>, id: JointId) {
    cx.state.joints.remove(id);
    for body in cx.state.joints[id].bodies() {
        cx.state.contacts.count_support(body, false, &mut cx.state.bodies);
        if cx.state.bodies[body].is_movable() && !cx.state.bodies[body].supported {
            pairs::set_free(cx, body);
        }
    }
}

/// Gives a body the lock that it asks for, if any.
pub(crate) fn lock<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    let (locks, known) = (cx.state.bodies.extras(id).locks, cx.state.lock_of(id));
    let is_locked = cx.state.bodies[id].kind == Kind::Dynamic && locks.as_flattened().contains(&true);
    let wanted = is_locked.then_some(Freedom::Lock(locks));
    if wanted != known.map(|joint| cx.state.joints[joint].freedom) {
        known.into_iter().for_each(|joint| remove(cx, joint));
        if let Some(freedom) = wanted {
            let (anchors, axis) = ([cx.path(id).position; 2], V::along_axis(0, 1.0));
            make(
                cx,
                Joint::new((&cx.state.bodies, cx.now), (id, None), (freedom, JointLaws::NONE), anchors, axis),
            );
        }
    }
}

fn unsettle<V: Vector>(cx: &mut Context<'_, V>, id: JointId) {
    for body in cx.state.joints[id].bodies() {
        if cx.state.bodies[body].rests() {
            cx.state.contacts.node(body).calm = Default::default();
            cx.require_solve(body, Unsettled::Island);
        }
    }
}

/// Has a joint's bodies solved anew, and touch each other or not, as it now says.
fn follow_edit<V: Vector>(cx: &mut Context<'_, V>, id: JointId) {
    unsettle(cx, id);
    let pair = cx.state.bodies.in_rank_order(cx.state.joints[id].pair());
    if pair[0] == pair[1] {
        return;
    }
    match cx.state.contacts.find(pair, &cx.state.bodies) {
        Some(known) if !cx.state.interact(pair) => pairs::close(cx, known, EndCause::Joint),
        Some(known) if cx.state.contacts[known].is_live() => {}
        _ if cx.state.interact(pair) => {
            let mover = cx.state.bodies.dynamic_of(pair);
            if cx.query(pair).starts_overlapping() {
                cx.set_path(mover, cx.path(mover), LegStart::Placed);
                cx.state.bodies[mover].placed = true;
            }
            cx.revise(pair);
            cx.predictor.defer_pair(cx.state, pair, cx.now);
        }
        _ => {}
    }
}

/// Gives the bodies that are joined to some `seeds` their true velocities, on which an impact acts. Returns whether any has changed.
#[inline]
pub(super) fn finish_steps<V: Vector>(cx: &mut Context<'_, V>, seeds: &[BodyId]) -> bool {
    let is_unfinished = |&id: &BodyId| {
        let mut joints = cx.state.joints.of_body(id).iter().map(|&it| &cx.state.joints[it]);
        cx.state.bodies[id].is_movable()
            && (cx.state.regime_of(id).is_mending() || joints.any(|joint| joint.load.is_unfinished))
    };
    if cx.state.joints.is_unused() || !seeds.iter().any(is_unfinished) {
        return false;
    }
    let reactions = cx.solver.finish_joints(cx.state, seeds, cx.now);
    for &(id, gain) in &reactions.gains {
        if cx.state.regime_of(id).is_mending() {
            cx.state.contacts.node(id).step.iter_mut().for_each(|step| step.leave_behind(gain));
        }
    }
    react(cx, &reactions, LegStart::Other);
    for &id in seeds {
        // The drag has now stopped. A few bodies can afford a new step, which takes it up again.
        match cx.state.regime_of(id) {
            Regime::Stepped { is_mending: true, is_heap: false, .. } => {
                cx.require_solve(id, Unsettled::Island)
            }
            _ => cx.unsettle([id]),
        }
    }
    !reactions.gains.is_empty()
}

/// Has bodies and joints take what an impulse has left them. Their island must then be solved.
pub(super) fn react<V: Vector>(cx: &mut Context<'_, V>, reactions: &Reactions<V>, start: LegStart) {
    for &(id, [linear, angular]) in &reactions.gains {
        let (path, [turning, acceleration]) = (cx.path(id), cx.turning(id));
        let [velocity, turning] = cx.state.unlocked(id, [path.velocity + linear, turning + angular]);
        cx.set_path_and_turning(id, Path { velocity, ..path }, [turning, acceleration], start);
        cx.require_solve(id, Unsettled::Struck);
    }
    reactions.loads.iter().for_each(|&(id, load)| cx.state.joints[id].load = load);
}

/// Logs and removes those of some joints that have broken, and returns whether any has.
pub(super) fn remove_broken<V: Vector>(cx: &mut Context<'_, V>, ids: impl Iterator<Item = JointId>) -> bool {
    let broken =
        Vec::from_iter(ids.filter(|&id| cx.state.joints[id].load.is_broken && cx.state.joints.contains(id)));
    for &id in &broken {
        cx.report(Entry::Break(id));
        remove(cx, id);
    }
    !broken.is_empty()
}

/// Predicts a joint whose bodies have been given new legs.
#[inline]
pub(super) fn predict<V: Vector>(cx: &mut Context<'_, V>, id: JointId) {
    let (state, joint) = (&*cx.state, &cx.state.joints[id]);
    if joint.freedom == Freedom::Hinge {
        let turning = state.joint_motions(joint, cx.now).map(|motions| joint.rate(&joint.load.pose, motions));
        cx.state.joints[id].turning = turning;
    }
    let (state, joint) = (&*cx.state, &cx.state.joints[id]);
    let ends = joint.bodies().filter_map(|body| state.contacts.step(body)).map(|step| step.until);
    let until = ends.filter(|&until| until < state.clock.dt).fold(state.clock.horizon(), f64::min);
    let (span, pair) = ([cx.now, until.max(cx.now)], joint.pair());
    let strain = state.regime(pair).is_stepped().then(|| next_strain(state, joint, span)).flatten();
    let (stop, strain) =
        (next_stop(state, joint, span).zip(Some(Change::Stop)), strain.zip(Some(Change::Strain)));
    let first = stop.into_iter().chain(strain).min_by(|a, b| a.0.total_cmp(&b.0));
    cx.state.joints[id].due = first.map(|first| first.0);
    first.into_iter().for_each(|(time, change)| cx.predictor.remind_of_joint(cx.state, pair, time, change));
}
