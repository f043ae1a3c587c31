//! Two solids meet: they bounce, or come to rest.

use smallvec::SmallVec;

use super::approach::Approach;
use super::context::Context;
use super::fit::{self, Touch};
use super::journal::{Entry, LegStart};
use super::lag::Chords;
use super::rules::{self, Arrival, Judge};
use super::{flight, jams, joints, pairs, settle, together};
use crate::dynamics::narrow_phase::{
    Change, Meeting, contact_of, follow, measure, normal_of, passes_on, rolls_onto,
};
use crate::dynamics::solver::{Answer, Collision, Reactions};
use crate::dynamics::state::{
    BodyId, Contact, Kind, NO_GAP, PRECISION, PairId, Placement, RigidBody, State, Tolerances, Unsettled,
    Verdict,
};
use crate::dynamics::work;
use crate::geometry::{FLUSH, NEGLIGIBLE, Path, SubShape, Vector, VectorExt};

/// The default `rest_speed` is too coarse for a scene in which nothing is this many times as fast.
const SLOW_SCENE: f64 = 30.0;

/// What comes of a meeting.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    /// The pair parts with this share of its closing speed.
    Bounces(f64),
    /// It is dead, or is pressed together so hard that it would not rise clear.
    Rests,
    /// It would part slower than `rest_speed`. An elastic pair may, unless it has joints, which are solved less finely.
    TooSlow,
    /// Its bounce is cut to end a collapse.
    Collapses,
}

/// A meeting, once it is known what kind it is.
struct Plan<V> {
    pair: [BodyId; 2],
    subshape: SubShape,
    approach: Approach<V>,
    outcome: Outcome,
    /// Whether the pair closes faster than it would if it had been touching already.
    arrives: bool,
    /// If it is logged: its point and speed, and whether it would have tunnelled.
    logged: Option<((V, f64), bool)>,
    /// The bodies whose velocities were only near the truth, and have now been put right.
    stepping: [Option<BodyId>; 2],
    wedged: Vec<Touch<V>>,
    /// If the pair needs one.
    verdict: Option<Box<Verdict>>,
}

pub(crate) fn meet<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    meeting: Meeting<V>,
) {
    let Some(first) = plan(cx, judge, pair, meeting) else { return };
    if first.verdict.is_none() && !needs_solver(cx.state, pair) {
        let collision = first.approach.collision(cx.state, pair, first.surface(cx.state), cx.now);
        return commit(cx, judge, &mut [first], &[collision], None);
    }
    let others = if first.logged.is_some() && needs_solver(cx.state, pair) {
        together::meetings_with(cx, (pair, Meeting::at(first.subshape, first.approach.normal, false)))
    } else {
        Vec::new()
    };
    let mut plans = SmallVec::<[Plan<V>; 1]>::from_buf([first]);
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
    // Hits that friction locks against each other may have no common answer, and then come in turn.
    while let Some(&Plan { pair, .. }) = plans.first() {
        if let Some(answer) = collide(cx, &plans) {
            let (collisions, reactions) = cut_short(cx, &mut plans, answer);
            return commit(cx, judge, &mut plans, &collisions, reactions.as_ref());
        } else if plans.len() == 1 && cx.state.joints.join_any(&pair) {
            // Joints leave them no way to part, so only their errors can be closing. The pair rests, and its island is solved.
            (plans[0].outcome, plans[0].logged, plans[0].arrives) = (Outcome::Rests, None, false);
            return commit(cx, judge, &mut plans, &[Collision::default()], None);
        } else if plans.len() == 1 {
            let is_driven = cx.state.bodies.pair(pair).iter().any(|it| it.kind == Kind::Kinematic);
            return jams::stop(cx, &[cx.state.bodies.dynamic_of(pair)], is_driven.then_some(pair).as_slice());
        }
        put_off(cx, plans.pop());
    }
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

/// `None` if there turns out to be no hit.
#[inline]
fn plan<V: Vector>(
    cx: &mut Context<'_, V>,
    judge: &mut dyn Judge<V>,
    pair: [BodyId; 2],
    meeting: Meeting<V>,
) -> Option<Plan<V>> {
    if pairs::lets_pass(cx, pair, &meeting) || jams::hold_if_exhausted(cx, &pair) {
        return None;
    }
    if !pair.iter().any(|&id| cx.state.bodies[id].is_movable()) {
        jams::crush(cx, pair);
        return None;
    }
    let is_finished = joints::finish_steps(cx, &pair);
    let mut stepping = flight::end_steps(cx, pair);
    if is_finished {
        stepping = pair.map(|id| cx.state.bodies[id].is_movable().then_some(id));
    }
    let (query, known) = (cx.query(pair), cx.state.record(pair));
    let contact = known.and_then(|known| contact_of(known, &query, meeting.subshape));
    let (was_resting, turning) = (contact.is_some(), contact.filter(|contact| contact.turns()));
    let (subshape, normal) = match turning {
        Some(contact) => {
            let (subshape, found) = follow(cx.surroundings(), pair, &query, contact, &[]);
            if found.gap > 2.0 * PRECISION * contact.depth {
                // The point has slid off its face, and lands on nothing.
                pairs::look_again(cx, pair, Unsettled::Supports);
                stepping.into_iter().flatten().for_each(|id| cx.predict_body(id));
                return None;
            }
            (subshape, found.normal)
        }
        None => (meeting.subshape, normal_of(cx.surroundings(), pair, &meeting)),
    };

    let tolerances = Tolerances::of(cx.state, pair, &query);
    let leeway = turning.map_or(0.0, |contact| PRECISION * contact.depth);
    let own = if was_resting { normal } else { meeting.normal };
    let approach = Approach::across_seam(&query, subshape, [own, normal], leeway);
    if stepping != [None; 2] && !was_resting && !meeting.already && approach.closing < -query.rounding.speed {
        // Only the error of a step had them closing.
        stepping.into_iter().flatten().for_each(|id| cx.predict_body(id));
        return None;
    }
    let arrives = match turning {
        Some(_) => approach.closing > tolerances.rest_speed.max(query.rounding.speed),
        None => {
            // A solve leaves the bodies that it holds with a negligible speed, and not with none.
            let is_solved = cx.state.can_turn(pair) || pair.iter().any(|&id| cx.state.bodies[id].rests());
            let is_noise =
                is_solved && meeting.already && approach.closing <= NEGLIGIBLE * tolerances.rest_speed;
            !is_noise
                && approach
                    .arrives(&query, if meeting.already || was_resting { tolerances.slop } else { 0.0 })
                && (!query.turns() || !rolls_onto(cx.state, pair, normal, approach.closing, cx.now))
        }
    };

    // An open `enter` stands for the surface that a body is stuck in, and not for the walls of the same level.
    let is_stuck_in = known.is_some_and(|known| known.is_stuck())
        && (!query.has_parts()
            || cx.state.penetration(pair).direction().is_some_and(|it| it.dot(normal) > FLUSH));
    let logged =
        (arrives && !is_stuck_in).then(|| (approach.place(&query, subshape), cx.would_tunnel(&query)));

    let no_time = NO_GAP * query.rounding.distance / approach.closing;

    let mut verdict = None;
    if cx.state.needs_verdict(pair) {
        let begins = logged.is_some() || known.is_none_or(|known| known.open.is_none());
        let (point, speed) = approach.place(&query, subshape);
        let given = match begins {
            true => rules::ask(
                cx,
                judge,
                &Arrival { pair, point, normal, speed: speed.max(0.0), is_overlap: false },
            ),
            false => cx.state.verdicts.standing(pair, cx.journal.impulse_of_open_hit(pair)),
        };
        if given.passes {
            stepping.into_iter().flatten().for_each(|id| cx.predict_body(id));
            rules::pass(cx, judge, pair, Meeting::at(subshape, normal, false), &given);
            return None;
        }
        verdict = Some(Box::new(given));
    }
    let restitution =
        verdict.as_ref().and_then(|it| it.restitution).unwrap_or_else(|| cx.state.restitution(pair));
    let mut outcome = match &verdict {
        _ if !arrives => Outcome::Rests,
        Some(verdict) if verdict.is_final() => {
            Outcome::Bounces(if verdict.sticks { 0.0 } else { restitution })
        }
        _ => outcome(cx, pair, &approach, (restitution, &tolerances)),
    };
    let hit = work::Hit {
        is_elastic: outcome == Outcome::Bounces(1.0),
        was_resting,
        slop: tolerances.slop,
        no_time,
    };
    let mut wedged = Vec::new();
    if let Some(stalls) = work::charge_hit(cx.state, pair, &hit, cx.now) {
        wedged = fit::wedged_with(cx, Touch { pair, subshape, normal }, stalls);
        outcome = if wedged.is_empty() { outcome } else { Outcome::Rests };
    }
    watch_speeds(cx, approach.closing, (outcome == Outcome::TooSlow).then_some(tolerances.rest_speed));
    Some(Plan { pair, subshape, approach, outcome, arrives, logged, stepping, wedged, verdict })
}

impl<V: Vector> Plan<V> {
    /// The share of its closing speed with which the pair parts, and its friction.
    #[inline]
    fn surface(&self, state: &State<V>) -> [f64; 2] {
        let friction =
            self.verdict.as_ref().and_then(|it| it.friction).unwrap_or_else(|| state.friction(self.pair));
        [if let Outcome::Bounces(share) = self.outcome { share } else { 0.0 }, friction]
    }

    /// The bodies that it moves. A touch that changes no velocity leaves their other meetings of this instant standing.
    #[inline]
    fn moved(&self, state: &State<V>, collision: &Collision<V>) -> [Option<BodyId>; 2] {
        let is_felt = self.arrives || collision.impulse != V::ZERO || self.stepping != [None; 2];
        self.pair
            .map(|id| (is_felt && state.bodies[id].is_movable() && state.bodies[id].present).then_some(id))
    }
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
            cx.journal.add_to_hit(pair, normal, collision.impulse);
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
fn land_points<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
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

#[inline]
fn outcome<V: Vector>(
    cx: &Context<'_, V>,
    pair: [BodyId; 2],
    approach: &Approach<V>,
    (restitution, tolerances): (f64, &Tolerances),
) -> Outcome {
    // Turning presses two free bodies together only for a moment, which is no reason to stop an elastic bounce.
    let is_free = |body: &RigidBody<V>| body.kind != Kind::Kinematic && !body.supported;
    let is_brief = restitution == 1.0 && cx.state.bodies.pair(pair).into_iter().all(is_free);
    let (parting, pressing) =
        (restitution * approach.closing, if is_brief { approach.falling } else { approach.pressing });
    let pressing = cx.state.true_pressing(pair, pressing);
    if parting == 0.0 || parting * parting < 2.0 * pressing * tolerances.slop {
        Outcome::Rests
    } else if parting < tolerances.rest_speed && (restitution < 1.0 || cx.state.joints.join_any(&pair)) {
        Outcome::TooSlow
    } else if work::has_collapsed(cx.state, pair, tolerances.slop, cx.now) {
        Outcome::Collapses
    } else {
        Outcome::Bounces(restitution)
    }
}

/// Warns, once, if the default `rest_speed` has `stopped` a bounce in a weightless scene that has never
/// been much faster.
#[inline]
fn watch_speeds<V: Vector>(cx: &mut Context<'_, V>, speed: f64, stopped: Option<f64>) {
    let state = &mut *cx.state;
    state.fastest = state.fastest.max(speed);
    let is_slow = |state: &State<V>, rest_speed: f64| state.fastest < SLOW_SCENE * rest_speed;
    let may_warn = state.laws.rest_speed.is_none() && state.laws.gravity == V::ZERO;
    let Some(rest_speed) = stopped.filter(|&it| may_warn && is_slow(state, it)) else {
        return;
    };
    let speeds = state
        .bodies
        .all()
        .iter()
        .filter(|body| body.present)
        .map(|body| body.path_from(cx.now).velocity.length());
    state.fastest = speeds.fold(state.fastest, f64::max);
    if is_slow(state, rest_speed) {
        let fastest = std::mem::replace(&mut state.fastest, f64::INFINITY);
        cx.report(Entry::SlowScene { rest_speed, fastest });
    }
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
