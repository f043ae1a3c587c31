//! A lasting contact in which a collider turns: its points, and what next happens to it.

use smallvec::SmallVec;

use super::manifolds::{follow, follow_among, place_of, plane_of};
use super::prediction::{Change, Delayed, Meeting};
use super::resting::{SINK_STEP, bounces, end_of_slip, sinking};
use crate::dynamics::state::{BodyId, Contact, Footing, PairId, State};
use crate::geometry::{
    ContactPoint, Manifold, PairQuery, Separation, SubShape, Vector, fall_time, first_sinking, manifold,
    reduce,
};

/// Points nearer each other than this share of the allowed depth are one.
const SAME_POINT: f64 = 0.01;

/// The share of the allowed depth to which the times of sinking and of parting are found.
const PRECISION: f64 = 0.02;

/// A contact is solved again once its pair has turned by at most this many radians.
const TURN_A_SOLVE: f64 = 0.1;

/// The share of the allowed depth at which a sinking pair is first solved again, and then the share of what is left.
const FIRST_SINK: f64 = 0.75;
const SHARE_OF_ROOM: f64 = 0.2;

/// A pair is solved more often once less than this share of its allowed depth is left, in proportion, but
/// no more often than when the second is left.
const SHORT_OF_ROOM: [f64; 2] = [0.4, 0.01];

/// The seconds for which the solve of a contact with this `gap` holds. `time_to_turn` gives those in which its
/// pair turns by an angle. Its points follow parabolas only to the cube of that, over 6, of their reach.
pub(crate) fn time_to_next_solve<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    [gap, depth]: [f64; 2],
    time_to_turn: impl FnOnce(f64) -> Option<f64>,
) -> f64 {
    let turning = state.bodies.pair(pair).into_iter().filter(|body| body.collider.turns());
    let cube = 0.5 * depth / turning.map(|body| body.collider.reach()).fold(0.0, f64::max);
    let angle = if cube < TURN_A_SOLVE.powi(3) { libm::cbrt(cube) } else { TURN_A_SOLVE };
    let (time, room) = (time_to_turn(angle).unwrap_or(f64::INFINITY), 1.0 + gap / depth);
    let [short, least] = SHORT_OF_ROOM;
    // A pair that is wedged in gains nothing by it, but then it soon stops turning.
    if room < short && time < LONG_TURN * state.clock.dt {
        time.min(state.clock.dt) * room.max(least) / short
    } else {
        time
    }
}

/// A pair that takes more than this many ticks to turn by that much is as good as still.
const LONG_TURN: f64 = 30.0;

/// Finds the points of a turning pair anew. Manifolds that have come to share a plane become one.
pub(crate) fn measure_points<V: Vector>(state: &mut State<V>, pair: PairId, now: f64) {
    let (known, mut found) = (&state.contacts[pair], SmallVec::<[Contact<V>; 4]>::new());
    let query = state.query(known.bodies, now);
    for patch in known.contacts.chunk_by(|a, b| a.subshape == b.subshape) {
        let (subshape, Separation { normal, .. }) =
            follow_among(state, known.bodies, &query, &patch[0], &found);
        let shared = place_of(&found, &query, subshape).map(|place| found[place].subshape);
        if shared.is_none() {
            let contact = Contact { subshape, normal, force: V::ZERO, slips: false, ..patch[0] };
            let mut points = points_of(&query, &contact, contact.depth);
            let deepest = points.iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
            points.retain(|point| point.gap <= contact.depth.max(deepest));
            reduce(&mut points, normal);
            found.extend(points.into_iter().map(|point| {
                let lands = is_landing(state, known.bodies, &patch[0], &query, &point, normal);
                let footing = if lands { Footing::Landing } else { Footing::Point };
                Contact { footing, reach: query.relative.position.dot(normal) - point.gap, point, ..contact }
            }));
        }
        let heirs = found.chunk_by_mut(|a, b| a.subshape == b.subshape);
        heirs
            .filter(|new| new[0].subshape == shared.unwrap_or(subshape))
            .for_each(|new| warm_start(new, patch));
    }
    state.contacts.edit_contacts(pair, &mut state.bodies, |contacts| {
        contacts.clear();
        contacts.extend(found);
    });
}

/// Gives each `old` point's force to the `new` one with the same features, or else to the nearest.
fn warm_start<V: Vector>(new: &mut [Contact<V>], old: &[Contact<V>]) {
    // The points as a whole may have slid far over either body.
    let middle =
        |patch: &[Contact<V>]| patch.iter().fold(V::ZERO, |sum, it| sum + it.point.arm) / patch.len() as f64;
    let shift = middle(new) - middle(old);
    for Contact { point, force, sticks, .. } in old {
        let distance = |new: &Contact<V>| (new.point.arm - shift - point.arm).length_squared();
        let is_other = |new: &Contact<V>| new.point.feature != point.feature;
        let bearing = new.iter_mut().filter(|new| new.footing.bears());
        if let Some(new) =
            bearing.min_by(|a, b| is_other(a).cmp(&is_other(b)).then(distance(a).total_cmp(&distance(b))))
        {
            (new.force, new.sticks) = (new.force + *force, *sticks);
        }
    }
}

/// A contact's points at time 0, on all its parts within `margin`, with their gaps from its surface.
fn points_of<V: Vector>(query: &PairQuery<'_, V>, contact: &Contact<V>, margin: f64) -> Manifold<V> {
    let mut points =
        manifold(&plane_of(query, contact), SAME_POINT * contact.depth, contact.surface.max(0.0) + margin);
    points.iter_mut().for_each(|point| point.gap -= contact.surface);
    points
}

/// Whether a point is too far to bear, or comes so fast that it should hit at its true time.
fn is_landing<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    query: &PairQuery<'_, V>,
    point: &ContactPoint<V>,
    normal: V,
) -> bool {
    let (closing, now) = (-query.opening_at(point.arm, normal), state.clock.horizon() - query.duration);
    let is_fast = || closing * state.clock.dt > contact.depth && bounces(state, pair, contact, closing, now);
    point.gap > contact.depth || (point.gap > PRECISION * contact.depth && is_fast())
}

/// What comes next for the points of one manifold.
pub(super) fn next_of_points<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    patch: &[Contact<V>],
    query: &PairQuery<'_, V>,
) -> Option<Delayed<V>> {
    let contact = &patch[0];
    let (Contact { subshape, surface, depth, .. }, precision) = (*contact, PRECISION * contact.depth);
    let earlier = |a: &Delayed<V>, b: &Delayed<V>| a.0.total_cmp(&b.0);
    let stops = patch
        .iter()
        .filter_map(|contact| Some((end_of_slip(state, pair, contact, query)?, Change::Stick(subshape))));
    let can_yield = pair.iter().any(|&id| state.bodies[id].is_movable());
    let (nearest, Separation { gap, normal }) = follow(state, pair, query, contact);
    let own_gap = if nearest == subshape { gap } else { query.separation(subshape, 0.0).gap } - surface;
    let lasts = time_to_next_solve(state, pair, [gap - surface, depth], |angle| query.time_to_turn(angle));
    let turns = can_yield.then_some((lasts, Change::Sink));
    let first = stops.chain(turns).filter(|change| change.0 <= query.duration).min_by(earlier);

    let mut until_then = query.touching_along(contact.normal);
    until_then.duration = first.map_or(query.duration, |change| change.0);
    let travel = until_then.top_speed() * until_then.duration;
    // The search for a parting may miss a rise of `precision`.
    let apart = depth - precision;
    if travel <= SINK_STEP * depth && own_gap + travel <= apart {
        return first;
    }
    let (gap, points) =
        (gap - surface, points_of(query, &Contact { subshape: nearest, normal, ..*contact }, travel));
    let landing = points
        .iter()
        .filter(|point| point.gap <= travel && is_landing(state, pair, contact, query, point, normal));
    let lands = landing.filter_map(|point| {
        fall_time(point.gap, query.opening_at(point.arm, normal), query.acceleration_at(point, normal))
    });
    let lands = lands
        .filter(|&time| time <= until_then.duration)
        .map(|time| (time, Change::Meet(Meeting::at(subshape, normal, false))));
    let first = lands.min_by(earlier).or(first);
    until_then.duration = first.map_or(query.duration, |change| change.0);

    // Each solve gets a share of what room is left.
    let step = (SHARE_OF_ROOM * (depth + gap)).max(SINK_STEP * depth);
    let level = (-FIRST_SINK * depth).min(gap - step);
    let sinks = (gap - travel < level).then(|| {
        let others = plane_of(query, contact).others(until_then.duration, surface + level);
        // Every part has some way to go, or no time would pass before the next solve.
        let level_of =
            |part: SubShape| (surface + level).min(until_then.separation(part, 0.0).gap - SINK_STEP * depth);
        let time_of = |part: SubShape| first_sinking(&until_then, part, level_of(part), precision.min(step));
        others.into_iter().chain([subshape]).filter_map(time_of).reduce(f64::min)
    });
    let sinks = sinks.flatten().map(|time| (time, sinking(state, pair, contact)));
    let parts =
        (own_gap + travel > apart).then(|| until_then.first_gap_of(subshape, surface + apart, precision));
    [parts.flatten().map(|time| (time, Change::Separate(subshape))), sinks, first]
        .into_iter()
        .flatten()
        .min_by(earlier)
}
