//! One lasting contact: which way it pushes, and when it ends.

use smallvec::SmallVec;

use super::joins::flush_normal;
use super::prediction::{Change, Delayed, Meeting};
use super::tolerances::Tolerances;
use crate::dynamics::state::{BodyId, Contact, ContactPair, State};
use crate::dynamics::work;
use crate::geometry::{PairQuery, Separation, Vector, fall_time};

/// The share of the allowed depth at which a sinking contact is solved again.
const SINK_DEPTH: f64 = 0.95;

/// The share of the allowed depth that a contact found beyond that may sink before the next solve.
const SINK_STEP: f64 = 0.01;

/// What comes next for one contact.
pub(super) fn next_of_contact<V: Vector>(
    state: &State<V>,
    pair: &ContactPair<V>,
    contact: &Contact<V>,
    query: &PairQuery<'_, V>,
) -> Option<Delayed<V>> {
    if pair.bodies.iter().any(|&id| state.contacts.is_unsettled(id)) {
        return answer_to_blow(state, pair.bodies, contact, query).map(|change| (0.0, change));
    }
    let Contact { subshape, normal, surface, .. } = *contact;
    let depth = Tolerances::of(state, pair.bodies, query).depth;
    let gap = query.gap_along(subshape, normal, 0.0) - surface;
    let room = (gap + SINK_DEPTH * depth).max(SINK_STEP * depth);
    let (rate, acceleration) = (query.relative.velocity.dot(normal), query.relative.acceleration.dot(normal));
    let sinking = fall_time(room, rate, acceleration).filter(|&time| time <= query.duration);
    match (sinking, query.first_gap_of(subshape, surface + depth)) {
        (Some(time), parting) if parting.is_none_or(|parting| time < parting) => {
            // Between a held body and a kinematic one, the meeting is a crush.
            let can_yield = pair.bodies.iter().any(|&id| state.bodies[id].is_movable());
            Some((
                time,
                if can_yield { Change::Sink } else { Change::Meet(Meeting::at(subshape, normal, true)) },
            ))
        }
        (_, parting) => parting.map(|time| (time, Change::Separate(subshape))),
    }
}

/// A body has just been struck or thrown. If that is more than the contact absorbs, it passes the
/// hit on or ends at once.
fn answer_to_blow<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    &Contact { subshape, normal, force, .. }: &Contact<V>,
    query: &PairQuery<'_, V>,
) -> Option<Change<V>> {
    let Tolerances { slop, rest_speed, .. } = Tolerances::of(state, pair, query);
    let load = force.dot(normal) * pair.iter().map(|&id| state.bodies.inverse_mass(id)).sum::<f64>();
    let pressing = load.max(state.laws.gravity.dot(normal).abs());
    let bounces = |speed: f64| speed > rest_speed && speed * speed > 2.0 * pressing * slop;
    let rate = query.relative.velocity.dot(normal);
    if rate.abs() <= query.rounding.speed {
        None
    } else if bounces(rate) {
        Some(Change::Separate(subshape))
    } else {
        let passes_on = bounces(-rate * state.restitution(pair)) && !work::is_collapsing(state, pair);
        passes_on.then_some(Change::Meet(Meeting::at(subshape, normal, false)))
    }
}

/// The direction that a contact pushes in `now`, and its gap that way, counted from its surface.
pub(crate) fn measure<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    &Contact { subshape, normal, surface, .. }: &Contact<V>,
    now: f64,
) -> (Separation<V>, Tolerances) {
    let query = state.query(pair, now);
    let tolerances = Tolerances::of(state, pair, &query);
    let along = |normal: V| Separation { gap: query.gap_along(subshape, normal, 0.0) - surface, normal };
    let (old, found) = (along(normal), query.separation(subshape, 0.0));
    let has_round_side = pair.iter().any(|&id| state.bodies[id].is_ball());
    // At a corner several normals are as good, and the one in use was chosen with care.
    let is_as_good = !has_round_side && old.gap >= found.gap - surface - query.rounding.distance;
    // Shapes thinner than the allowed depth can sink right through each other.
    let has_sunk_through = found.normal.dot(old.normal) < 0.0 && old.gap >= -tolerances.depth;
    if is_as_good || has_sunk_through {
        return (old, tolerances);
    }
    let flush = flush_normal(state, pair, subshape, found.normal, now);
    (flush.map_or(Separation { gap: found.gap - surface, ..found }, along), tolerances)
}

/// The contacts that outlast a teleport or an edit: none if the pair now overlaps too deeply.
pub(crate) fn surviving_contacts<V: Vector>(
    state: &State<V>,
    pair: &ContactPair<V>,
    query: &PairQuery<'_, V>,
) -> SmallVec<[Contact<V>; 1]> {
    let (depth, mut kept) = (Tolerances::of(state, pair.bodies, query).depth, SmallVec::new());
    if !query.overlap_exceeds(depth, 0.0) {
        // An edited polygon may no longer have the sub-shape, so ask for those that are near.
        query.for_subshapes_near(0.0, 0.0, depth, |subshape| {
            let Separation { gap, normal } = query.separation(subshape, 0.0);
            let known = pair.contacts.iter().find(|contact| contact.subshape == subshape && gap <= depth);
            kept.extend(known.map(|contact| Contact { normal, ..*contact }));
        });
    }
    kept
}
