//! The next change for any pair.

use smallvec::SmallVec;

use super::manifolds::{on_known_side, plane_of};
use super::one_way::parts_placed_inside;
use super::prediction::{Change, Delayed, Meeting};
use super::resting::{curved_contact_persists, next_of_contact};
use super::turning::{next_of_turning, turning_contact_persists};
use crate::dynamics::state::{BodyId, ContactPair, Open, RigidBody, State, Tolerances};
use crate::geometry::{PairQuery, SubShape, Touch, Vector, boxes_miss};

/// One prediction follows a pair through this many radians at most, which bounds its work. A solve near a dead centre
/// can fling a body, for a moment, into more turns a tick than could ever be swept.
const TURN_A_SWEEP: f64 = 256.0;

/// The first change to a pair before the tick ends, and its time. `known` is the pair's record.
#[inline]
pub(crate) fn predict<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    known: Option<&ContactPair<V>>,
) -> Option<(f64, Change<V>)> {
    let bodies @ [a, b] = state.bodies.pair(pair);
    let start = a.since.max(b.since).max(known.map_or(0.0, |known| known.since));
    let just_placed = bodies.iter().any(|body| body.placed && body.since == start);
    let nothing_moves = a.is_still() && b.is_still() && known.is_none_or(|known| known.since == 0.0);
    if (nothing_moves && !just_placed) || !state.interact(pair) {
        return None;
    }
    if is_uneventful(state, pair, known, start) {
        return None;
    }
    search(state, pair, known, (start, just_placed))
}

/// A quick test that settles most pairs of a heap: that they plainly miss, or rest and hardly move.
#[inline(always)]
fn is_uneventful<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    known: Option<&ContactPair<V>>,
    start: f64,
) -> bool {
    let ([a, b], duration) = (state.bodies.pair(pair), (state.clock.horizon() - start).max(0.0));
    let sides = || [state.bodies.posed(pair[0], start), state.bodies.posed(pair[1], start)];
    let paths = || [a.path_from(start), b.path_from(start)];
    let Some(known) = known.filter(|known| known.is_live()) else {
        return (a.collider.turns() || b.collider.turns()) && boxes_miss(sides(), paths(), duration);
    };
    let ([contact], Some(Open::Rest), []) = (&known.contacts[..], known.open, &known.passing[..]) else {
        return false;
    };
    if a.collider.has_parts() || b.collider.has_parts() {
        return false;
    }
    let path = paths()[1].seen_from(&paths()[0]);
    match contact.turns() {
        true => turning_contact_persists(state, pair, contact, (sides(), &path), duration),
        false => curved_contact_persists(contact, state.regime(pair), &path, duration),
    }
}

/// As [`predict`], by a search from the `start` of the pair's paths.
fn search<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    known: Option<&ContactPair<V>>,
    (start, just_placed): (f64, bool),
) -> Option<(f64, Change<V>)> {
    let (bodies @ [a, b], query, end) =
        (state.bodies.pair(pair), state.query(pair, start), state.clock.dt - start);
    let pause =
        query.turns().then(|| query.time_to_turn(TURN_A_SWEEP)).flatten().filter(|&it| it < query.duration);
    let shortened = pause.map(|pause| query.lasting(pause));
    let sweep = shortened.as_ref().unwrap_or(&query);
    let next = match known.filter(|known| known.is_live()) {
        Some(known) => next_while_open(state, known, &query, sweep),
        None if just_placed && is_placed_inside(state, pair, &query) => Some((0.0, Change::PlacedInside)),
        None if a.passes_through(b) => sweep.first_touch().map(|found| meeting(found, Change::Enter)),
        None => sweep
            .first_touch()
            .map(|found| meeting(found, Change::Meet))
            .or_else(|| touch_at_end(bodies, &query, end)),
    };
    let (delay, change) =
        next.filter(|next| pause.is_none_or(|pause| next.0 <= pause)).or(pause.zip(Some(Change::Resume)))?;
    Some((start + delay, change))
}

/// A dynamic solid that is put into another by no more than `slop` only touches it.
fn is_placed_inside<V: Vector>(state: &State<V>, pair: [BodyId; 2], query: &PairQuery<'_, V>) -> bool {
    if state.is_one_way(pair) {
        return !parts_placed_inside(state, pair, query).is_empty();
    }
    let is_deep =
        || query.overlap_exceeds(Tolerances::of(state, pair, query).slop + query.rounding.distance, 0.0);
    query.starts_overlapping() && (state.bodies[pair[0]].passes_through(&state.bodies[pair[1]]) || is_deep())
}

/// `sweep` is the `query`, as far as it is searched this time.
fn next_while_open<V: Vector>(
    state: &State<V>,
    pair: &ContactPair<V>,
    query: &PairQuery<'_, V>,
    sweep: &PairQuery<'_, V>,
) -> Option<Delayed<V>> {
    let overlaps = pair.crushed || pair.open == Some(Open::Enter);
    let exit = overlaps.then(|| sweep.displaced(1, -state.penetration(pair.bodies)).first_exit());
    let exit = exit.flatten().map(|time| (time, Change::Exit));
    let clears = pair.passing.iter().filter_map(|&it| Some((sweep.first_exit_of(it)?, Change::Clear(it))));
    let is_solid = |subshape: SubShape| !pair.passing.contains(&subshape);
    let order =
        |a: &Delayed<V>, b: &Delayed<V>| a.0.total_cmp(&b.0).then(a.1.precedence().cmp(&b.1.precedence()));
    if pair.passes_through || pair.crushed {
        let touch = (!overlaps).then(|| sweep.first_touch_from(0.0, is_solid)).flatten();
        return clears.chain(exit).chain(touch.map(|found| meeting(found, Change::Enter))).min_by(order);
    }
    let bearing = pair.contacts.iter().filter(|contact| contact.bears());
    let touch = (query.has_parts() || bearing.clone().next().is_none()).then(|| {
        let planes: SmallVec<[_; 2]> = bearing.map(|contact| plane_of(query, contact)).collect();
        let is_swept = |part: SubShape| is_solid(part) && !planes.iter().any(|plane| plane.holds(part));
        sweep.first_touch_by(0.0, |part, span| {
            is_swept(part).then(|| on_known_side(sweep, &pair.contacts, part).touch_of(part, span))?
        })
    });
    let touch = touch.flatten().map(|found| meeting(found, Change::Meet));
    let changes = pair.contacts.iter().filter_map(|contact| match contact.turns() {
        true => next_of_turning(state, pair.bodies, contact, query),
        false => next_of_contact(state, pair.bodies, contact, query),
    });
    changes.chain(touch).chain(exit).chain(clears).min_by(order)
}

/// A body that slides over flush supports never closes on the next one, so no cast finds it. One that turns does close.
#[inline]
fn touch_at_end<V: Vector>(
    [a, b]: [&RigidBody<V>; 2],
    query: &PairQuery<'_, V>,
    end: f64,
) -> Option<Delayed<V>> {
    let may_slide = |slider: &RigidBody<V>, onto: &RigidBody<V>| {
        slider.rests() && !slider.collider.turns() && !onto.is_ball()
    };
    if !may_slide(a, b) && !may_slide(b, a) {
        return None;
    }
    let (end, mut touching) = (end.max(0.0), None);
    query.for_subshapes_near(end, end, 0.0, |subshape| {
        let touches = || query.separation(subshape, end).gap <= query.rounding.distance;
        if touching.is_none() && touches() {
            touching = Some((end, Change::SlideOnto(subshape)));
        }
    });
    touching
}

#[inline]
fn meeting<V>((subshape, touch): (SubShape, Touch<V>), change: fn(Meeting<V>) -> Change<V>) -> Delayed<V> {
    let Touch { time, normal, corner } = touch;
    (time, change(Meeting { subshape, normal, already: time == 0.0, corner }))
}
