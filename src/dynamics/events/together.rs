//! Hits of one body that can turn, which close at one instant. They are solved together, so that a symmetric landing stays
//! symmetric.

use super::approach::Approach;
use super::context::Context;
use crate::dynamics::narrow_phase::{Meeting, contact_of};
use crate::dynamics::state::{BodyId, Contact, NO_GAP, PRECISION, Tolerances};
use crate::geometry::{CORNER_ROUNDINGS, ContactPlane, PairQuery, SubShape, Vector};

/// Meetings within this share of a tick are at one instant. It allows for what many bounces make of a rounding.
const INSTANT: f64 = 1e-7;

type Meetings<V> = Vec<([BodyId; 2], Meeting<V>)>;

/// The other meetings of this instant that the bodies of a `first` one have, if they can turn and are in no heap.
pub(super) fn meetings_with<V: Vector>(
    cx: &mut Context<'_, V>,
    first @ (pair, _): ([BodyId; 2], Meeting<V>),
) -> Meetings<V> {
    let shared = pair.map(|id| {
        let body = &cx.state.bodies[id];
        (body.is_movable() && body.can_turn() && !cx.state.regime_of(id).is_heap()).then_some(id)
    });
    // Each would be in the queue, unless it is of a lasting contact or of another part of this same pair.
    let is_queued = shared.iter().flatten().all(|&id| !cx.state.bodies[id].supported)
        && !cx.state.bodies.pair(pair).iter().any(|body| body.collider.has_parts());
    let instant = INSTANT * cx.state.clock.dt;
    if shared == [None; 2] || (is_queued && !cx.predictor.has_more_by(cx.state, cx.now + 2.0 * instant)) {
        return Vec::new();
    }
    let (cx, query, mut found) = (&*cx, cx.query(pair), vec![first]);
    let within = (NO_GAP * query.rounding.distance).max(instant * query.top_speed());
    for id in shared.into_iter().flatten() {
        cx.surroundings().for_touching(id, within, |other, query, subshape| {
            let (pair, subshape) = cx.surroundings().in_rank_order([other, id], query, subshape);
            let query = cx.query(pair);
            let is_known = |&(known, Meeting { subshape: part, normal, .. }): &([BodyId; 2], Meeting<V>)| {
                known == pair
                    && ContactPlane::new(&query, part, normal, CORNER_ROUNDINGS * query.rounding.distance)
                        .holds(subshape)
            };
            if !found.iter().any(is_known) {
                found.extend(closing(cx, pair, &query, subshape).map(|meeting| (pair, meeting)));
            }
        });
    }
    found.split_off(1)
}

/// The meeting of a sub-shape that touches, if it is a hit of this instant. A lasting contact has one only if a lifted
/// point lands. Corner on corner comes after all others, and so has none.
fn closing<V: Vector>(
    cx: &Context<'_, V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    subshape: SubShape,
) -> Option<Meeting<V>> {
    let known = cx.state.record(pair);
    let contact = known.and_then(|known| contact_of(known, query, subshape));
    let is_down = |contact: &Contact<V>| contact.points.iter().all(|point| !point.is_lifted);
    if known.is_some_and(|known| known.crushed) || contact.is_some_and(is_down) {
        return None;
    }
    let (found, leeway) = (query.separation(subshape, 0.0), contact.map_or(0.0, |it| PRECISION * it.depth));
    let closing = Approach::of(query, subshape, found.normal, leeway).closing;
    let is_hit = closing > Tolerances::of(cx.state, pair, query).rest_speed
        && found.gap <= closing * INSTANT * cx.state.clock.dt;
    let is_on_face =
        || query.corner_normals(subshape, leeway.max(NO_GAP * query.rounding.distance)).len() < 2;
    (is_hit && is_on_face()).then(|| Meeting::at(subshape, found.normal, false))
}
