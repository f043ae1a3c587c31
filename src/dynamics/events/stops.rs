//! A joint reaches a limit, a rope its end, or a soft joint the end of its give.

use super::context::Context;
use super::journal::{Entry, LegStart};
use super::lag::Chords;
use super::{impulse, jams, joints};
use crate::dynamics::solver::Stop;
use crate::dynamics::state::{BodyId, Joint, Unsettled, excess_error};
use crate::dynamics::work::{self, Hit};
use crate::geometry::Vector;

/// All the limits that the linkage of a `pair` reaches at this instant are one impact.
pub(crate) fn stop<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let Some(seed) = pair.into_iter().find(|&id| cx.state.bodies[id].is_movable()) else { return };
    if jams::hold_if_exhausted(cx, &pair) {
        return;
    }
    joints::finish_steps(cx, &[seed]);
    let (stops, reactions) = cx.solver.stop(cx.state, &[seed], cx.now);
    for Stop { joint, speed, impulse } in stops {
        cx.report(Entry::Stop { joint, speed, impulse });
        let (pair, slop) =
            (cx.state.joints[joint].pair(), cx.state.joint_tolerances(&cx.state.joints[joint]).slop);
        work::charge_hit(
            cx.state,
            pair,
            &Hit { is_elastic: false, was_resting: false, slop, no_time: 0.0 },
            cx.now,
        );
    }
    for id in cx.state.joints.of_body(seed).to_vec() {
        cx.state.joints[id].due.take_if(|time| *time <= cx.now);
    }
    let chords = Chords::of(cx, reactions.gains.iter().map(|gain| gain.0));
    joints::react(cx, &reactions, LegStart::Other);
    chords.keep_energy(cx);
    reactions.gains.iter().for_each(|&(id, _)| impulse::strike(cx, id));
    cx.require_solve(seed, Unsettled::Struck);
    joints::remove_broken(cx, reactions.loads.iter().map(|load| load.0));
}

/// A soft joint of a `pair` is about to give too far. Its island takes a new step, which follows its arc more closely and its
/// load more stiffly. If it has next to no room left, a blow draws it together, or else finds what jams it.
pub(crate) fn strain<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let has_excess = |joint: &Joint<V>| {
        excess_error(joint.error(&cx.state.joint_pose(joint, cx.now)), cx.state.joint_tolerances(joint).depth)
            > 0.0
    };
    let why =
        if cx.state.joints.between(pair).any(has_excess) { Unsettled::Supports } else { Unsettled::Island };
    pair.into_iter().for_each(|id| cx.require_solve(id, why));
}
