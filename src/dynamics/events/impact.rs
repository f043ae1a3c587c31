//! Two solids meet: they bounce, or come to rest.

use super::approach::Approach;
use super::context::Context;
use super::fit::{self, Touch};
use super::journal::{Entry, LegStart};
use super::{flight, jams, pairs};
use crate::dynamics::narrow_phase::{
    Change, Meeting, NO_GAP, Tolerances, follow, measure, measure_points, normal_of, passes_on, place_of,
    rolls_onto,
};
use crate::dynamics::solver::Collision;
use crate::dynamics::state::{BodyId, Footing, Kind, RigidBody, State, Unsettled};
use crate::dynamics::work;
use crate::geometry::{FLUSH, Path, Vector, VectorExt};

/// The default `rest_speed` is too coarse for a scene in which nothing is this many times as fast.
const SLOW_SCENE: f64 = 30.0;

/// What comes of a meeting.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    /// The pair parts with this share of its closing speed.
    Bounces(f64),
    /// It is dead, or is pressed together so hard that it would not rise clear.
    Rests,
    /// It would part slower than `rest_speed`.
    TooSlow,
    /// Its bounce is cut to end a collapse.
    Collapses,
}

pub(crate) fn meet<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], meeting: Meeting<V>) {
    if pairs::lets_pass(cx, pair, &meeting) || jams::hold_if_exhausted(cx, &pair) {
        return;
    }
    if !pair.iter().any(|&id| cx.state.bodies[id].is_movable()) {
        return jams::crush(cx, pair);
    }
    let stepping = flight::end_steps(cx, pair);
    let (query, known) = (cx.query(pair), cx.state.record(pair));
    let contact =
        known.and_then(|known| Some(&known.contacts[place_of(&known.contacts, &query, meeting.subshape)?]));
    let was_resting = contact.is_some();
    let (subshape, normal) = match contact.filter(|contact| contact.footing.is_point()) {
        Some(contact) => {
            let (subshape, found) = follow(cx.state, pair, &query, contact);
            (subshape, found.normal)
        }
        None => (meeting.subshape, normal_of(cx.surroundings(), pair, &meeting)),
    };

    let tolerances = Tolerances::of(cx.state, pair, &query);
    let approach = Approach::of(&query, subshape, normal, if was_resting { tolerances.depth } else { 0.0 });
    if stepping != [None; 2] && approach.closing < -query.rounding.speed {
        // Only the error of a step had them closing.
        return stepping.into_iter().flatten().for_each(|id| cx.predict_body(id));
    }
    let arrives = approach
        .arrives(&query, if meeting.already || was_resting { tolerances.slop } else { 0.0 })
        && (was_resting || !query.turns() || !rolls_onto(cx.state, pair, normal, approach.closing, cx.now));
    let mut outcome = if arrives { outcome(cx, pair, &approach, &tolerances) } else { Outcome::Rests };
    // An open `enter` stands for the surface that a body is stuck in, and not for the walls of the same level.
    let is_stuck_in = known.is_some_and(|known| known.is_stuck())
        && (!query.has_parts()
            || cx.state.penetration(pair).direction().is_some_and(|it| it.dot(normal) > FLUSH));
    let logged =
        (arrives && !is_stuck_in).then(|| (approach.place(&query, subshape), cx.would_tunnel(&query)));

    let no_time = NO_GAP * query.rounding.distance / approach.closing;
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

    let bounce = if let Outcome::Bounces(share) = outcome { share } else { 0.0 };
    let Some(Collision { impulse, angular_velocities, loss }) =
        approach.collision(cx.state, pair, bounce, cx.now)
    else {
        return jams::crush(cx, pair);
    };
    stepping.into_iter().flatten().for_each(|id| flight::write_off(cx, id, 0.5 * loss));
    let start = logged.map_or(LegStart::Other, |((point, speed), tunnel)| {
        let (impulse, collapsed) = (impulse.dot(normal), outcome == Outcome::Collapses);
        cx.report(Entry::Hit { pair, point, normal, speed, impulse, tunnel, collapsed });
        cx.journal.hits += 1;
        LegStart::Hit(cx.journal.hits - 1)
    });
    // A touch that changes no velocity leaves the bodies' other meetings of this instant standing.
    let is_felt = arrives || impulse != V::ZERO || stepping != [None; 2];
    let moved = pair.map(|id| (is_felt && cx.state.bodies[id].is_movable()).then_some(id));
    for (side, id) in moved.into_iter().enumerate() {
        id.into_iter()
            .for_each(|id| push(cx, id, [-impulse, impulse][side], angular_velocities[side], start));
    }
    if !matches!(outcome, Outcome::Bounces(_)) {
        pairs::rest(cx, pair, subshape, normal);
        pair.into_iter().for_each(|id| cx.require_solve(id, Unsettled::Struck));
    }
    if !wedged.is_empty() {
        fit::wedge(cx, wedged);
    }
    moved.into_iter().flatten().for_each(|id| strike(cx, id));
    moved.into_iter().flatten().for_each(|id| cx.predict_body(id));
    cx.predictor.after_hit(cx.state, pair, cx.now);
}

/// Gives a dynamic body an `impulse`, which leaves it with `angular_velocity` if it can turn.
#[inline]
pub(super) fn push<V: Vector>(
    cx: &mut Context<'_, V>,
    id: BodyId,
    impulse: V,
    angular_velocity: V,
    start: LegStart,
) {
    let (bodies, mut path) = (&cx.state.bodies, cx.path(id));
    if bodies.translates(id) {
        path.velocity += impulse / bodies.mass(id);
    }
    match bodies[id].can_turn() {
        true => cx.set_path_and_turning(id, path, [angular_velocity, bodies.angular_acceleration(id)], start),
        false => cx.set_path(id, path, start),
    }
}

#[inline]
fn outcome<V: Vector>(
    cx: &Context<'_, V>,
    pair: [BodyId; 2],
    approach: &Approach<V>,
    tolerances: &Tolerances,
) -> Outcome {
    let restitution = cx.state.restitution(pair);
    // Turning presses two free bodies together only for a moment, which is no reason to stop an elastic bounce.
    let is_free = |body: &RigidBody<V>| body.kind != Kind::Kinematic && !body.supported;
    let is_brief = restitution == 1.0 && cx.state.bodies.pair(pair).into_iter().all(is_free);
    let (parting, pressing) =
        (restitution * approach.closing, if is_brief { approach.falling } else { approach.pressing });
    // In a pile, what a body bounces towards is as near as what it bounces from.
    let is_in_pile =
        |&id: &BodyId| cx.state.bodies[id].supported && cx.state.contacts.nodes[id as usize].pile_mass > 0.0;
    let pressing =
        if pair.iter().any(is_in_pile) { pressing.max(cx.state.laws.gravity.length()) } else { pressing };
    if parting == 0.0 || parting * parting < 2.0 * pressing * tolerances.slop {
        Outcome::Rests
    } else if restitution < 1.0 && parting < tolerances.rest_speed {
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
        let mut relative = cx.path(bodies[1]).seen_from(&cx.path(bodies[0]));
        relative.position = cx.state.offset(bodies, relative.position);
        if cx.state.contacts[pair].contacts.first().is_some_and(|contact| contact.footing.is_point()) {
            measure_points(cx.state, pair, cx.now);
        }
        for index in 0..cx.state.contacts[pair].contacts.len() {
            measure(cx.state, pair, index, relative.position, cx.now);
            let contact = &cx.state.contacts[pair].contacts[index];
            let mut closing = -relative.velocity.dot(contact.normal);
            if contact.footing == Footing::Point {
                let [turning, _] =
                    cx.state.turning_at(bodies, cx.state.arms(bodies, contact, relative.position), cx.now);
                closing -= turning.dot(contact.normal);
            }
            if closing > 0.0
                && contact.footing.bears()
                && passes_on(cx.state, bodies, contact, closing, cx.now)
            {
                let change = Change::Meet(Meeting::at(contact.subshape, contact.normal, false));
                cx.predictor.remind_pair(cx.state, &cx.state.contacts[pair], cx.now, change);
                break;
            }
        }
    }
}
