//! A lasting contact in which a collider turns: its points, and what next happens to it.

use smallvec::SmallVec;

use super::prediction::{Change, Delayed, Meeting};
use super::resting::{SINK_DEPTH, SINK_STEP, bounces, cover_of, end_of_slip, sinking};
use crate::dynamics::state::{BodyId, Contact, Footing, Kind, PairId, RigidBody, State};
use crate::geometry::{ContactPoint, Manifold, PairQuery, Separation, Vector, fall_time};

/// Normals with a greater dot product than this are of one face, as it turns from solve to solve.
const SAME_FACE: f64 = 0.9;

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

/// Finds the points of a turning pair anew. Each keeps the force of the nearest that it had.
pub(crate) fn measure_points<V: Vector>(state: &mut State<V>, pair: PairId, now: f64) {
    let (known, mut found) = (&state.contacts[pair], SmallVec::<[Contact<V>; 4]>::new());
    let query = state.query(known.bodies, now);
    for patch in known.contacts.chunk_by(|a, b| a.subshape == b.subshape) {
        let normal = separation_of(state, known.bodies, &query, &patch[0]).normal;
        let mut points = points_of(&query, &patch[0], normal);
        let deepest = points.iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
        points.retain(|point| point.gap <= patch[0].depth.max(deepest));
        // The points as a whole may have slid far over either body.
        let mean = |arms: &mut dyn ExactSizeIterator<Item = V>| {
            let count = arms.len() as f64;
            arms.fold(V::ZERO, |sum, arm| sum + arm) / count
        };
        let shift =
            mean(&mut points.iter().map(|it| it.arm)) - mean(&mut patch.iter().map(|it| it.point.arm));
        let first = found.len();
        for &point in &points {
            let footing = if is_landing(state, known.bodies, &patch[0], &query, &point, normal) {
                Footing::Landing
            } else {
                Footing::Point
            };
            let reach = query.relative.position.dot(normal) - point.gap;
            found.push(Contact { footing, normal, reach, point, force: V::ZERO, slips: false, ..patch[0] });
        }
        for old in patch {
            let distance = |new: &Contact<V>| (new.point.arm - shift - old.point.arm).length_squared();
            let bearing = found[first..].iter_mut().filter(|new| new.footing.bears());
            if let Some(new) = bearing.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                (new.force, new.sticks) = (new.force + old.force, old.sticks);
            }
        }
    }
    state.contacts.edit_contacts(pair, &mut state.bodies, |contacts| {
        contacts.clear();
        contacts.extend(found);
    });
}

/// The contact's normal at time 0, with the pair's gap.
pub(crate) fn separation_of<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    contact: &Contact<V>,
) -> Separation<V> {
    let query = query.touching_along(contact.normal);
    let mut found = query.separation(contact.subshape, 0.0);
    found.normal = lent_normal(state, pair, &query, contact, found.gap).unwrap_or(found.normal);
    // At a corner several normals are as good, and the one in use was chosen with care.
    let least = contact.surface - SINK_DEPTH * contact.depth;
    let is_as_good = || query.gap_along(contact.subshape, contact.normal, 0.0) >= least;
    // On ground that turns, a fixed face is the mover's, and would ride on the corners inside a join.
    let is_turning_ground = |body: &RigidBody<V>| body.kind == Kind::Kinematic && body.collider.turns();
    if found.normal != contact.normal
        && !state.bodies.pair(pair).into_iter().any(is_turning_ground)
        && query.fixed_face_near(contact.subshape, contact.normal) == Some(contact.normal)
        && is_as_good()
    {
        found.normal = contact.normal;
    } else if found.normal.dot(contact.normal) < SAME_FACE {
        let faces = query.corner_normals(contact.subshape, contact.depth).into_iter();
        let gap = |face: &V| query.gap_along(contact.subshape, *face, 0.0);
        let same = faces.filter(|face| {
            face.dot(contact.normal) >= SAME_FACE && gap(face) >= contact.surface - contact.depth
        });
        found.normal = same.max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(found.normal);
    }
    found
}

/// A round body that has rolled from the corner of a part onto the next takes that one's normal.
fn lent_normal<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    contact: &Contact<V>,
    gap: f64,
) -> Option<V> {
    if !query.has_parts() {
        return None;
    }
    let patches = state.record(pair)?.contacts.chunk_by(|a, b| a.subshape == b.subshape);
    let mut others = patches.map(|it| it[0].subshape).filter(|&next| next != contact.subshape).peekable();
    if others.peek().is_none() || query.radius(contact.subshape) <= contact.depth {
        return None;
    }
    let covers = others.filter_map(|next| cover_of(query, contact.subshape, gap, next));
    Some(covers.min_by(|a, b| a.gap.total_cmp(&b.gap))?.normal)
}

/// The points along `normal` at time 0, with their gaps from the contact's surface.
fn points_of<V: Vector>(query: &PairQuery<'_, V>, contact: &Contact<V>, normal: V) -> Manifold<V> {
    let mut points = query.manifold(contact.subshape, normal, SAME_POINT * contact.depth);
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

/// What comes next for the points of one sub-shape.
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
    let Separation { gap, normal } = separation_of(state, pair, query, contact);
    let lasts = time_to_next_solve(state, pair, [gap - surface, depth], |angle| query.time_to_turn(angle));
    let turns = can_yield.then_some((lasts, Change::Sink));
    let first = stops.chain(turns).filter(|change| change.0 <= query.duration).min_by(earlier);

    let mut until_then = query.touching_along(contact.normal);
    until_then.duration = first.map_or(query.duration, |change| change.0);
    let travel = until_then.top_speed() * until_then.duration;
    // The search for a parting may miss a rise of `precision`.
    let apart = depth - precision;
    if travel <= SINK_STEP * depth && gap - surface + travel <= apart {
        return first;
    }
    let (gap, points) = (gap - surface, points_of(query, contact, normal));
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
    let sinks = (gap - travel < level)
        .then(|| until_then.first_sinking(subshape, surface + level, precision.min(step)));
    let sinks = sinks.flatten().map(|time| (time, sinking(state, pair, contact)));
    let parts = (gap + travel > apart).then(|| until_then.first_gap_of(subshape, surface + apart, precision));
    [parts.flatten().map(|time| (time, Change::Separate(subshape))), sinks, first]
        .into_iter()
        .flatten()
        .min_by(earlier)
}
