//! Two solids meet: they bounce, or come to rest.

use super::context::Context;
use super::journal::{Entry, LegStart};
use super::{jams, pairs};
use crate::dynamics::narrow_phase::{Meeting, Tolerances, flush_normal, seam_normal};
use crate::dynamics::solver::limit_friction;
use crate::dynamics::state::{BodyId, Open, State};
use crate::dynamics::work;
use crate::geometry::{PairQuery, Path, Vector};

/// What comes of a meeting.
struct Outcome {
    /// The share of the closing speed that is given back; `None` if the pair rests.
    bounce: Option<f64>,
    /// Whether it counts as a hit, and not as a touch that was there already.
    arrives: bool,
}

pub(crate) fn meet<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], meeting: Meeting<V>) {
    if jams::hold_if_exhausted(cx, &pair) {
        return;
    }
    if !pair.iter().any(|&id| cx.state.bodies[id].is_movable()) {
        return jams::crush(cx, pair);
    }
    let at_seam =
        meeting.corner.then(|| seam_normal(cx.state, &cx.predictor.broad_phase, pair, &meeting, cx.now));
    let (subshape, normal) = (meeting.subshape, at_seam.flatten().unwrap_or(meeting.normal));
    let normal = flush_normal(cx.state, pair, subshape, normal, cx.now).unwrap_or(normal);

    let query = cx.query(pair);
    let tolerances = Tolerances::of(cx.state, pair, &query);
    let Outcome { bounce, arrives } =
        outcome(cx.state, pair, &Meeting { normal, ..meeting }, &query, &tolerances);
    let impulse = impulse(cx.state, pair, query.relative.velocity, normal, bounce.unwrap_or(0.0));
    let known = cx.state.contacts.find(pair, &cx.state.bodies);
    let was_placed_overlapping = known.is_some_and(|id| cx.state.contacts[id].open == Some(Open::Enter));
    let mut start = LegStart::Other;
    if arrives && !was_placed_overlapping {
        let (point, tunnel) = (query.contact_point(subshape, normal), cx.would_tunnel(&query));
        let (speed, impulse) = (-query.relative.velocity.dot(normal), impulse.dot(normal));
        cx.report(Entry::Hit { pair, point, normal, speed, impulse, tunnel, collapsed: false });
        start = LegStart::Hit(cx.journal.hits);
        cx.journal.hits += 1;
    }

    // A bounce inside an overlap is no hit, and earns no share of the elastic budget.
    let is_elastic = bounce == Some(1.0) && !was_placed_overlapping;
    work::charge_hit(cx.state, pair, is_elastic, tolerances.slop, cx.now);
    for (id, gain) in pair.into_iter().zip([-impulse, impulse]) {
        if cx.state.bodies[id].is_movable() {
            let path = cx.path(id);
            let velocity = path.velocity + gain / cx.state.bodies.details(id).material.mass;
            cx.set_path(id, Path { velocity, ..path }, start);
        }
    }
    if bounce.is_none() {
        pairs::rest(cx, pair, subshape, normal);
    }
    cx.unsettle(pair);
    for id in pair {
        if cx.state.bodies[id].is_movable() {
            cx.predict_body(id);
        }
    }
}

#[inline]
fn outcome<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    meeting: &Meeting<V>,
    query: &PairQuery<'_, V>,
    tolerances: &Tolerances,
) -> Outcome {
    let closing = -query.relative.velocity.dot(meeting.normal);
    let pressing = -query.relative.acceleration.dot(meeting.normal);
    let restitution = state.restitution(pair);
    let is_small = |speed: f64| speed * speed < 2.0 * pressing * tolerances.slop;
    let arrives = closing > query.rounding.speed && !(meeting.already && is_small(closing));
    let parting = restitution * closing;
    let is_collapsing = || work::is_collapsing(state, pair);
    let dies_away =
        restitution < 1.0 && (parting == 0.0 || parting < tolerances.rest_speed || is_collapsing());
    Outcome { bounce: (arrives && !dies_away && !is_small(parting)).then_some(restitution), arrives }
}

/// The momentum that the second body gains, given its `velocity` as the first sees it.
#[inline]
fn impulse<V: Vector>(state: &State<V>, pair: [BodyId; 2], velocity: V, normal: V, bounce: f64) -> V {
    let mass = 1.0 / (state.bodies.inverse_mass(pair[0]) + state.bodies.inverse_mass(pair[1]));
    let rate = velocity.dot(normal);
    let push = (-(1.0 + bounce) * rate * mass).max(0.0);
    normal * push + limit_friction((normal * rate - velocity) * mass, state.friction(pair) * push)
}
