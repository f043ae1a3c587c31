//! What kind of meeting two solids have, before any impulse is found.

use super::approach::Approach;
use super::context::Context;
use super::fit::{self, Touch};
use super::journal::Entry;
use super::rules::{self, Arrival, Judge};
use super::{flight, jams, joints, pairs};
use crate::dynamics::narrow_phase::{Meeting, contact_of, exposure_of, follow, rolls_onto};
use crate::dynamics::solver::Collision;
use crate::dynamics::state::{
    BodyId, Kind, NO_GAP, PRECISION, RigidBody, State, Tolerances, Unsettled, Verdict,
};
use crate::dynamics::work;
use crate::geometry::{FLUSH, NEGLIGIBLE, SubShape, Vector, VectorExt};

/// The default `rest_speed` is too coarse for a scene in which nothing is this many times as fast.
const SLOW_SCENE: f64 = 30.0;

/// What comes of a meeting.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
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
pub(super) struct Plan<V> {
    pub pair: [BodyId; 2],
    pub subshape: SubShape,
    pub approach: Approach<V>,
    pub outcome: Outcome,
    /// Whether the pair closes faster than it would if it had been touching already.
    pub arrives: bool,
    /// If it is logged: its point and speed, and whether it would have tunnelled.
    pub logged: Option<((V, f64), bool)>,
    /// The bodies whose velocities were only near the truth, and have now been put right.
    pub stepping: [Option<BodyId>; 2],
    pub wedged: Vec<Touch<V>>,
    /// If the pair needs one.
    pub verdict: Option<Box<Verdict>>,
}

/// `None` if there turns out to be no hit.
#[inline]
pub(super) fn plan<V: Vector>(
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
    let (subshape, normal, is_in_crease) = match turning {
        Some(contact) => {
            let (subshape, found) = follow(cx.surroundings(), pair, &query, contact, &[]);
            if found.gap > 2.0 * PRECISION * contact.depth {
                // The point has slid off its face, and lands on nothing.
                pairs::look_again(cx, pair, Unsettled::Supports);
                stepping.into_iter().flatten().for_each(|id| cx.predict_body(id));
                return None;
            }
            (subshape, found.normal, false)
        }
        None => {
            let exposure = exposure_of(cx.surroundings(), pair, &meeting);
            (meeting.subshape, exposure.normal, exposure.is_in_crease)
        }
    };

    let tolerances = Tolerances::of(cx.state, pair, &query);
    let leeway = turning.map_or(0.0, |contact| PRECISION * contact.depth);
    let own = if was_resting { normal } else { meeting.normal };
    let approach = Approach::across_seam(&query, subshape, [own, normal], leeway);
    // What a torn joint drags into another body must rest on it, however it truly moves.
    let may_miss =
        !was_resting && !meeting.already && !pair.iter().any(|&id| cx.state.regime_of(id).is_mending());
    if stepping != [None; 2] && may_miss && approach.closing < -query.rounding.speed {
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
                && !is_in_crease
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
    pub fn surface(&self, state: &State<V>) -> [f64; 2] {
        let friction =
            self.verdict.as_ref().and_then(|it| it.friction).unwrap_or_else(|| state.friction(self.pair));
        [if let Outcome::Bounces(share) = self.outcome { share } else { 0.0 }, friction]
    }

    /// The bodies that it moves. A touch that changes no velocity leaves their other meetings of this instant standing.
    #[inline]
    pub fn moved(&self, state: &State<V>, collision: &Collision<V>) -> [Option<BodyId>; 2] {
        let is_felt = self.arrives || collision.impulse != V::ZERO || self.stepping != [None; 2];
        self.pair
            .map(|id| (is_felt && state.bodies[id].is_movable() && state.bodies[id].present).then_some(id))
    }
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
