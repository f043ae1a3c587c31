//! One lasting contact: how it is made and measured, and what next happens to it.

use smallvec::SmallVec;

use super::manifolds::follow;
use super::prediction::{Change, Delayed, Meeting};
use super::tolerances::{SINK_DEPTH, Tolerances};
use crate::dynamics::state::{BodyId, Contact, ContactPair, Footing, PairId, State};
use crate::dynamics::work;
use crate::geometry::{PairQuery, Path, SAME_NORMAL, Separation, SubShape, Vector, VectorExt, fall_time};

/// The share of the allowed depth that a contact found beyond that may sink before the next solve.
pub(super) const SINK_STEP: f64 = 0.01;

/// The share of the allowed depth at which a thin wall that turns counts as touching.
const HELD_OFF: f64 = 0.3;

/// A contact along `normal`, with no force yet. A pair that is too deep already is held where it is.
pub(crate) fn new_contact<V: Vector>(
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    normal: V,
    depth: f64,
) -> Contact<V> {
    let gap = match query.turns() {
        true => query.separation(subshape, 0.0).gap,
        false => query.gap_along(subshape, normal, 0.0),
    };
    let surface = if gap < -depth { gap } else { 0.0 };
    // A normal that was taken from a flush neighbour is that of the flat surface that the two make.
    let is_borrowed = || (query.separation(subshape, 0.0).normal - normal).max_norm() > SAME_NORMAL;
    let footing = if query.turns() {
        Footing::Point
    } else if !query.is_between_balls() && (query.is_flat(subshape) || is_borrowed()) {
        Footing::Flat
    } else {
        Footing::Curved
    };
    // The errors of turning would take a thin wall through another, so it is held a little way off.
    let is_held_off = query.turns() && query.has_sliver() && surface == 0.0;
    let (surface, depth) =
        if is_held_off { (HELD_OFF * depth, (1.0 - HELD_OFF) * depth) } else { (surface, depth) };
    let reach = query.relative.position.dot(normal) - gap + surface;
    let (point, force, sticks, slips, wedged, slide_offs, stops) = Default::default();
    Contact {
        subshape,
        footing,
        normal,
        reach,
        point,
        surface,
        depth,
        may_sink: !query.has_sliver() || query.turns(),
        force,
        sticks,
        slips,
        wedged,
        slide_offs,
        stops,
    }
}

/// Brings a contact's normal up to date, and returns its gap. `offset` is the second body's from the first.
#[inline]
pub(crate) fn measure<V: Vector>(
    state: &mut State<V>,
    pair: PairId,
    index: usize,
    offset: V,
    now: f64,
) -> f64 {
    let (bodies, known) = (state.contacts[pair].bodies, &mut state.contacts[pair].contacts[index]);
    if known.footing != Footing::Curved {
        return known.gap(offset);
    }
    if state.bodies.pair(bodies).iter().all(|body| body.is_ball()) {
        known.normal = offset.direction().unwrap_or(known.normal);
        return known.gap(offset);
    }
    let (mut contact, query) = (*known, state.query(bodies, now));
    let (nearest, Separation { gap, normal }) = follow(state, bodies, &query, &contact);
    if state.contacts[pair].contacts.iter().all(|known| known.subshape != nearest) {
        contact.subshape = nearest;
    }
    contact.footing = if query.is_flat(contact.subshape) { Footing::Flat } else { Footing::Curved };
    (contact.normal, contact.reach) = (normal, offset.dot(normal) - gap + contact.surface);
    state.contacts[pair].contacts[index] = contact;
    contact.gap(offset)
}

/// What comes next for one contact.
pub(super) fn next_of_contact<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    query: &PairQuery<'_, V>,
) -> impl Iterator<Item = Delayed<V>> {
    let Contact { subshape, footing, normal, surface, depth, .. } = *contact;
    let (path, bears) = (&query.relative, footing != Footing::Lost);
    let (rate, acceleration) = (path.velocity.dot(normal), path.acceleration.dot(normal));

    let room = (contact.gap(path.position) + SINK_DEPTH * depth).max(SINK_STEP * depth);
    let sinks = bears.then(|| fall_time(room, rate, acceleration)).flatten();

    let stops = end_of_slip(state, pair, contact, query);

    let edge =
        (footing == Footing::Flat && contact.may_slide_off()).then(|| query.first_edge(subshape, normal));
    let changes = [
        (sinks, sinking(state, pair, contact)),
        (stops, Change::Stick(subshape)),
        (edge.flatten(), Change::SlideOff(subshape)),
        (query.first_gap_of(subshape, surface + depth, 0.0), Change::Separate(subshape)),
    ];
    let duration = query.duration;
    changes
        .into_iter()
        .filter_map(move |(time, change)| Some((time.filter(|&time| time <= duration)?, change)))
}

/// When friction stops the slip that it is braking.
#[inline]
pub(super) fn end_of_slip<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    query: &PairQuery<'_, V>,
) -> Option<f64> {
    let (Path { position, mut velocity, mut acceleration }, normal) =
        (contact.slips.then_some(query.relative)?, contact.normal);
    if state.can_turn(pair) {
        let now = state.clock.horizon() - query.duration;
        let [rim, gain] = state.turning_at(pair, state.arms(pair, contact, position), now);
        if contact.footing.is_point() {
            let turning = pair.map(|id| state.bodies.angular_velocity(id, now));
            acceleration += contact.point.swerve([position, velocity], turning, normal);
        }
        (velocity, acceleration) = (velocity + rim, acceleration + gain);
    }
    let slip = velocity - normal * velocity.dot(normal) + state.belt(pair, normal);
    let braking = -slip.dot(acceleration);
    (braking > 0.0).then(|| slip.length_squared() / braking)
}

/// What comes of sinking too deep. Between a held body and a kinematic one, it is a crush.
#[inline]
pub(super) fn sinking<V: Vector>(state: &State<V>, pair: [BodyId; 2], contact: &Contact<V>) -> Change<V> {
    let can_yield = pair.iter().any(|&id| state.bodies[id].is_movable());
    if can_yield { Change::Sink } else { Change::Meet(Meeting::at(contact.subshape, contact.normal, true)) }
}

/// Whether a resting pair that opens at `speed` would rise clear of its `slop`.
pub(super) fn bounces<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    speed: f64,
    now: f64,
) -> bool {
    let Tolerances { slop, rest_speed, .. } = Tolerances::at_least(state, pair, contact.depth);
    let load =
        contact.force.dot(contact.normal) * pair.iter().map(|&id| state.bodies.inverse_mass(id)).sum::<f64>();
    speed > rest_speed
        && speed * speed > 2.0 * load.max(state.laws.gravity.length()) * slop
        && !work::has_collapsed(state, pair, slop, now)
}

/// Whether a blow that closes a contact at `speed` is more than it absorbs, and so passes on as a hit.
pub(crate) fn passes_on<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    speed: f64,
    now: f64,
) -> bool {
    !contact.wedged && bounces(state, pair, contact, speed * state.restitution(pair), now)
}

/// Whether a contact that opens at `speed` ends now, and not when it has drifted apart. A pair does so
/// only once at an instant, or it could rest and leave without end. A thin wall that is held off must not have sunk.
pub(crate) fn parts_at_once<V: Vector>(
    state: &State<V>,
    pair: &ContactPair<V>,
    contact: &Contact<V>,
    speed: f64,
    now: f64,
) -> bool {
    let is_clear = contact.surface <= 0.0 || contact.point.gap + contact.surface >= 0.0;
    is_clear
        && pair.left.is_none_or(|left| now - left > state.clock.noise())
        && bounces(state, pair.bodies, contact, speed, now)
}

/// The contacts that outlast a teleport or an edit: none if the pair now overlaps too deeply.
pub(crate) fn surviving_contacts<V: Vector>(
    state: &State<V>,
    pair: &ContactPair<V>,
    query: &PairQuery<'_, V>,
) -> SmallVec<[Contact<V>; 1]> {
    let (Tolerances { slop, depth, .. }, mut kept) =
        (Tolerances::of(state, pair.bodies, query), SmallVec::new());
    if !query.overlap_exceeds(slop, 0.0) {
        // An edited shape may no longer have the sub-shape, so ask for those that are near.
        query.for_subshapes_near(0.0, 0.0, depth, |subshape| {
            let Separation { gap, normal } = query.separation(subshape, 0.0);
            let Some(old) = pair.contacts.iter().find(|it| it.subshape == subshape && gap <= depth) else {
                return;
            };
            // At a corner several normals are as good, and the one in use was chosen with care.
            let is_as_good = query.gap_along(subshape, old.normal, 0.0) >= gap - query.rounding.distance;
            let new = new_contact(query, subshape, if is_as_good { old.normal } else { normal }, depth);
            let footing = if old.footing == Footing::Lost { old.footing } else { new.footing };
            let is_solid = state.is_solid_along(pair.bodies, new.normal);
            kept.extend(is_solid.then_some(Contact { footing, force: old.force, ..new }));
        });
    }
    kept
}
