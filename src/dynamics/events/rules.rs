//! Asking for a verdict as a contact begins, and carrying it out.

use super::approach::Approach;
use super::context::Context;
use super::journal::{EndCause, Entry, LegStart};
use super::{joints, pairs};
use crate::dynamics::narrow_phase::{Change, Meeting, slides_onto};
use crate::dynamics::state::{BodyId, Freedom, Joint, JointId, JointLaws, Kind, Verdict};
use crate::geometry::{SubShape, Vector, VectorExt};

/// A contact that is about to begin.
pub(crate) struct Arrival<V> {
    pub pair: [BodyId; 2],
    pub point: V,
    /// From the first body towards the second.
    pub normal: V,
    pub speed: f64,
    /// Whether nobody would be pushed, whatever the verdict.
    pub is_overlap: bool,
}

/// Gives the verdicts, and is told what comes of them.
pub(crate) trait Judge<V: Vector> {
    /// It may write to the journal, and must change nothing else.
    fn verdict(&mut self, cx: &mut Context<'_, V>, arrival: &Arrival<V>) -> Verdict;

    fn despawned(&mut self, id: BodyId);

    fn stuck(&mut self, cx: &Context<'_, V>, pair: [BodyId; 2], joint: JointId);
}

/// The verdict on a pair that needs one.
pub(super) fn ask<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    arrival: &Arrival<V>,
) -> Verdict {
    let waiting = cx.state.verdicts.waiting.remove(&arrival.pair);
    let mut verdict = waiting.unwrap_or_else(|| judge.verdict(cx, arrival));
    for side in (0..2).filter(|&side| cx.state.bodies[arrival.pair[side]].is_wall()) {
        (verdict.despawns[side], verdict.strengths[side]) = (false, f64::INFINITY);
    }
    verdict
}

/// The same where the pair touches at a sub-shape.
fn ask_at<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    Meeting { subshape, normal, .. }: Meeting<V>,
) -> Verdict {
    if !cx.state.needs_verdict(pair) {
        return Verdict::ORDINARY;
    }
    let query = cx.query(pair);
    let (point, speed) = Approach::of(&query, subshape, normal, 0.0).place(&query, subshape);
    let is_overlap = cx.state.bodies[pair[0]].passes_through(&cx.state.bodies[pair[1]]);
    ask(cx, judge, &Arrival { pair, point, normal, speed: speed.max(0.0), is_overlap })
}

/// An overlap begins in which nobody is pushed.
pub(crate) fn enter<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    meeting: Meeting<V>,
) {
    if !pairs::lets_pass(cx, pair, &meeting) {
        let verdict = ask_at(cx, judge, pair, meeting);
        pairs::enter(cx, pair, meeting, false);
        carry_out(cx, judge, pair, &verdict);
    }
}

/// A body has just been put where it overlaps another.
pub(crate) fn placed_inside<V: Vector>(cx: &mut Context<'_, V>, judge: &mut dyn Judge<V>, pair: [BodyId; 2]) {
    if cx.state.is_one_way(pair) {
        return pairs::placed_in_one_way(cx, pair);
    }
    let (meeting, depth) = pairs::way_out(cx, pair);
    let verdict = ask_at(cx, judge, pair, meeting);
    let id = cx.revise(pair);
    if verdict.passes || verdict.is_final() {
        (cx.state.contacts[id].is_pierced, cx.state.contacts[id].passes_through) = (true, true);
    }
    pairs::placed_inside(cx, id, meeting, depth);
    carry_out(cx, judge, pair, &verdict);
}

/// Starts a contact with something that a body has slid onto, if it is level with a support.
pub(crate) fn slide_onto<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    subshape: SubShape,
) {
    let Some(normal) = slides_onto(cx.surroundings(), pair, subshape) else { return };
    let meeting = Meeting::at(subshape, normal, true);
    let verdict = ask_at(cx, judge, pair, meeting);
    if verdict.passes {
        return pass(cx, judge, pair, meeting, &verdict);
    }
    pairs::rest(cx, pair, subshape, normal);
    cx.unsettle(pair);
    carry_out(cx, judge, pair, &verdict);
}

/// Has two solids that meet pass through each other.
pub(super) fn pass<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    meeting: Meeting<V>,
    verdict: &Verdict,
) {
    let id = cx.revise(pair);
    if !cx.state.contacts[id].contacts.is_empty() {
        cx.unsettle(pair);
    }
    pairs::close(cx, id, EndCause::Moved);
    cx.state.contacts[id].is_pierced = true;
    pairs::enter(cx, pair, meeting, false);
    carry_out(cx, judge, pair, verdict);
}

/// Does all that a verdict asks for once its event has been logged.
pub(super) fn carry_out<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    verdict: &Verdict,
) {
    remove(cx, judge, pair, verdict);
    if verdict.sticks && cx.state.interact(pair) {
        stick(cx, judge, pair);
    }
    if verdict.strength().is_finite() && cx.state.record(pair).is_some_and(|known| !known.contacts.is_empty())
    {
        cx.state.verdicts.strengths.entry(pair).or_insert(verdict.strengths);
    }
}

/// Despawns the bodies that a verdict says are to go, unless they have.
pub(super) fn remove<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    verdict: &Verdict,
) {
    let going = [0, 1]
        .map(|side| (verdict.despawns[side] && cx.state.bodies[pair[side]].present).then_some(pair[side]));
    going.into_iter().flatten().for_each(|id| cx.report(Entry::Despawn(id)));
    for id in going.into_iter().flatten() {
        despawn(cx, id);
        judge.despawned(id);
    }
}

/// Takes a body out inside a tick.
pub(crate) fn despawn<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    cx.unsettle_around(id);
    joints::release(cx, id);
    for pair in cx.state.contacts.in_rank_order(id, &cx.state.bodies) {
        cx.state.contacts[pair].passing.clear();
        pairs::close(cx, pair, EndCause::Despawn);
    }
    cx.set_path(id, cx.path(id), LegStart::Gone);
    cx.state.bodies[id].present = false;
    cx.state.contacts.mark_settled(id);
    cx.state.contacts.take_step(id);
}

/// Welds the lighter dynamic body of a pair to the other. If it cannot turn, it is held by its centre alone, or else a bullet
/// would stop a door from swinging.
fn stick<V: Vector>(cx: &mut Context<'_, V>, judge: &mut dyn Judge<V>, pair: [BodyId; 2]) {
    let bodies = &cx.state.bodies;
    let mass = |id: BodyId| if bodies[id].kind == Kind::Dynamic { bodies.mass(id) } else { f64::INFINITY };
    let [light, heavy] = if mass(pair[0]) <= mass(pair[1]) { pair } else { [pair[1], pair[0]] };
    // Two immovable bodies might pull it different ways, so it sticks to the first alone.
    let is_anchor = |id: BodyId| mass(id).is_infinite();
    let holds_fast = |joint: &Joint<V>| {
        let is_stuck = joint.freedom == Freedom::Weld && joint.bodies().any(is_anchor);
        (is_stuck && is_anchor(heavy))
            || (joint.freedom == Freedom::Weld && joint.bodies().any(|id| id == heavy))
    };
    if is_anchor(light) || cx.state.joints.of_body(light).iter().any(|&id| holds_fast(&cx.state.joints[id])) {
        return;
    }
    let is_turned = bodies.rotor(light).is_some_and(|rotor| !rotor.inverse_inertia.is_zero());
    let freedom = if is_turned || !bodies[heavy].can_turn() { Freedom::Weld } else { Freedom::Socket };
    // An overlap with a sensor goes on.
    let laws = JointLaws { collide: bodies[light].passes_through(&bodies[heavy]), ..JointLaws::NONE };
    let ends = (light, Some(heavy));
    let joint = Joint::new(
        (bodies, cx.now),
        ends,
        (freedom, laws),
        [cx.path(light).position; 2],
        V::along_axis(0, 1.0),
    );
    let id = joints::make(cx, joint);
    // The impulse that gives them one motion is found as that of a stop is.
    cx.state.joints[id].due = Some(cx.now);
    cx.predictor.remind_of_joint(cx.state, cx.state.joints[id].pair(), cx.now, Change::Stop);
    judge.stuck(cx, pair, id);
}
