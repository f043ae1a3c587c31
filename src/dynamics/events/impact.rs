//! Two solids meet: they bounce, or come to rest.

use smallvec::SmallVec;

use super::context::Context;
use super::impulse::{land_points, push, strike};
use super::journal::{Entry, LegStart};
use super::lag::Chords;
use super::plan::{Outcome, Plan, plan};
use super::rules::{self, Judge};
use super::{fit, flight, joints, pairs, rows, settle, together};
use crate::dynamics::narrow_phase::Meeting;
use crate::dynamics::solver::{Answer, Collision, Reactions};
use crate::dynamics::state::{BodyId, State, Unsettled};
use crate::geometry::{NEGLIGIBLE, Vector};

pub(crate) fn meet<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    meeting: Meeting<V>,
) {
    let mut planned = plan(cx, judge, pair, meeting);
    let Some(first) = &mut planned else { return };
    if first.verdict.is_none() && !needs_solver(cx.state, pair) {
        let collision = first.approach.collision(cx.state, pair, first.surface(cx.state), cx.now);
        commit(cx, judge, std::slice::from_mut(first), &[collision], None);
        if first.arrives && first.outcome == Outcome::Rests {
            rows::extend(cx, pair, first.approach.normal);
        }
        return;
    }
    let others = if first.logged.is_some() && needs_solver(cx.state, pair) {
        together::meetings_with(cx, (pair, Meeting::at(first.subshape, first.approach.normal, false)))
    } else {
        Vec::new()
    };
    let mut plans = SmallVec::<[Plan<V>; 1]>::from_iter(planned);
    for (pair, meeting) in others {
        // A verdict on one that passes may have removed a body.
        match cx.state.interact(pair).then(|| plan(cx, judge, pair, meeting)).flatten() {
            Some(plan) if plan.logged.is_some() => plans.push(plan),
            other => put_off(cx, other),
        }
    }
    while let Some(place) = plans.iter().position(|plan| !cx.state.interact(plan.pair)) {
        put_off(cx, Some(plans.remove(place)));
    }
    if plans.is_empty() {
        return;
    }
    let (collisions, reactions) = match collide(cx, &plans) {
        Some(answer) => cut_short(cx, &mut plans, answer),
        None => leave_to_island(&mut plans),
    };
    commit(cx, judge, &mut plans, &collisions, reactions.as_ref());
}

/// No impulse can stop some pairs closing, because joints, a pin or a kinematic body leave them no way. They rest, and their
/// island's solve finds what is wedged or crushed.
fn leave_to_island<V: Vector>(plans: &mut [Plan<V>]) -> Answer<V> {
    for plan in &mut *plans {
        (plan.outcome, plan.logged, plan.arrives) = (Outcome::Rests, None, false);
    }
    (SmallVec::from_elem(Collision::default(), plans.len()), None)
}

/// Leaves a meeting to be met again, once the hits before it are over.
fn put_off<V: Vector>(cx: &mut Context<'_, V>, plan: Option<Plan<V>>) {
    let Some(Plan { pair, stepping, verdict, .. }) = plan else { return };
    stepping.into_iter().flatten().for_each(|id| cx.predict_body(id));
    cx.state.verdicts.waiting.extend(verdict.map(|verdict| (pair, *verdict)));
}

/// Whether a pair's hit has no closed form.
#[inline]
fn needs_solver<V: Vector>(state: &State<V>, pair: [BodyId; 2]) -> bool {
    state.can_turn(pair) || state.joints.join_any(&pair)
}

fn collide<V: Vector>(cx: &mut Context<'_, V>, plans: &[Plan<V>]) -> Option<Answer<V>> {
    if let [plan] = plans
        && !needs_solver(cx.state, plan.pair)
    {
        let collision = plan.approach.collision(cx.state, plan.pair, plan.surface(cx.state), cx.now);
        return Some((SmallVec::from_buf([collision]), None));
    }
    let strike = |plan: &Plan<V>| plan.approach.strike(cx.state, plan.pair, plan.surface(cx.state), cx.now);
    let strikes: SmallVec<[_; 1]> = plans.iter().map(strike).collect();
    cx.solver.collide(cx.state, &strikes, cx.now)
}

/// What comes of some hits in place of their `answer`, if any is more than a body survives. Such a hit is dead, and all are
/// cut short where the first reaches that strength.
fn cut_short<V: Vector>(cx: &mut Context<'_, V>, plans: &mut [Plan<V>], answer: Answer<V>) -> Answer<V> {
    let share_survived = |plan: &Plan<V>, collision: &Collision<V>| {
        let strength = plan.verdict.as_ref().map_or(f64::INFINITY, |verdict| verdict.strength());
        let impulse = collision.impulse.dot(plan.approach.normal);
        if impulse > strength { strength / impulse } else { 1.0 }
    };
    let breaking =
        Vec::from_iter((0..plans.len()).filter(|&it| share_survived(&plans[it], &answer.0[it]) < 1.0));
    if breaking.is_empty() {
        return answer;
    }
    breaking.iter().for_each(|&it| plans[it].outcome = Outcome::Bounces(0.0));
    let (mut collisions, mut reactions) = collide(cx, plans).unwrap_or(answer);
    let share = plans.iter().zip(&collisions).map(|(plan, it)| share_survived(plan, it)).fold(1.0, f64::min);
    for (place, (plan, collision)) in plans.iter_mut().zip(&collisions).enumerate() {
        let own = share_survived(plan, collision);
        if own <= share * (1.0 + NEGLIGIBLE) && (own < 1.0 || breaking.contains(&place)) {
            plan.verdict.iter_mut().for_each(|verdict| verdict.break_weakest());
            let place = plan.approach.place(&cx.query(plan.pair), plan.subshape);
            (plan.outcome, plan.arrives) = (Outcome::Bounces(0.0), true);
            plan.logged = plan.logged.or(Some((place, false)));
        }
    }
    for Collision { impulse, turning, .. } in &mut collisions {
        (*impulse, *turning) = (*impulse * share, turning.map(|it| it * share));
    }
    reactions.iter_mut().flat_map(|it| &mut it.gains).for_each(|(_, gain)| *gain = gain.map(|it| it * share));
    (collisions, reactions)
}

/// Logs some hits that were solved together, and has their bodies follow.
#[inline]
fn commit<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    plans: &mut [Plan<V>],
    collisions: &[Collision<V>],
    reactions: Option<&Reactions<V>>,
) {
    let (first, count) = (cx.journal.hits, plans.iter().filter(|plan| plan.logged.is_some()).count() as u32);
    let joined = reactions.into_iter().flat_map(|it| &it.gains).map(|gain| gain.0);
    let chords = Chords::of(cx, plans.iter().flat_map(|plan| plan.pair).chain(joined));
    for (plan, collision) in plans.iter().zip(collisions) {
        let (pair, normal) = (plan.pair, plan.approach.normal);
        plan.stepping.into_iter().flatten().for_each(|id| flight::write_off(cx, id, 0.5 * collision.loss));
        if plan.logged.is_none() {
            cx.add_to_hit(pair, normal, collision.impulse);
        }
        let start = plan.logged.map_or(LegStart::Other, |((point, speed), tunnel)| {
            let (impulse, collapsed) = (collision.impulse.dot(normal), plan.outcome == Outcome::Collapses);
            cx.report(Entry::Hit { pair, point, normal, speed, impulse, tunnel, collapsed });
            if !matches!(plan.outcome, Outcome::Bounces(_))
                || pair.iter().any(|&id| cx.state.bodies[id].rests())
            {
                cx.journal.open_hit(pair);
            }
            cx.journal.hits += 1;
            LegStart::Hit { number: cx.journal.hits - 1, together: [first, first + count] }
        });
        for (side, id) in plan.moved(cx.state, collision).into_iter().enumerate() {
            let impulse = [-collision.impulse, collision.impulse][side];
            id.into_iter().for_each(|id| push(cx, id, [impulse, collision.turning[side]], start));
        }
    }
    reactions.into_iter().for_each(|reactions| joints::react(cx, reactions, LegStart::Joint));
    chords.keep_energy(cx);
    for plan in plans.iter().filter(|plan| plan.logged.is_some()) {
        plan.verdict.iter().for_each(|verdict| rules::remove(cx, judge, plan.pair, verdict));
    }
    for (plan, collision) in plans.iter_mut().zip(collisions) {
        if plan.pair.iter().any(|&id| !cx.state.bodies[id].present) {
            continue;
        }
        if !matches!(plan.outcome, Outcome::Bounces(_)) {
            if !plan.arrives {
                settle::set_down(cx, plan.pair, plan.approach.normal);
            }
            pairs::rest(cx, plan.pair, plan.subshape, plan.approach.normal);
            cx.carry(plan.pair, plan.approach.normal, collision.impulse);
            plan.pair.into_iter().for_each(|id| cx.require_solve(id, Unsettled::Struck));
        }
        if cx.state.can_turn(plan.pair) {
            land_points(cx, plan.pair);
        }
        if !plan.wedged.is_empty() {
            fit::wedge(cx, std::mem::take(&mut plan.wedged));
        }
    }
    for (plan, collision) in plans.iter().zip(collisions) {
        let moved = plan.moved(cx.state, collision);
        moved.into_iter().flatten().for_each(|id| strike(cx, id));
        moved.into_iter().flatten().for_each(|id| cx.predict_body(id));
        cx.predictor.after_hit(cx.state, plan.pair, cx.now);
    }
    if let Some(Reactions { gains, loads }) = reactions {
        let others = gains.iter().filter(|gain| plans.iter().all(|plan| !plan.pair.contains(&gain.0)));
        others.for_each(|&(id, _)| strike(cx, id));
        joints::remove_broken(cx, loads.iter().map(|load| load.0));
    }
    for plan in plans {
        plan.verdict.iter().for_each(|verdict| rules::carry_out(cx, judge, plan.pair, verdict));
    }
}
