//! Seams between separate bodies, such as floor tiles, which can be known only as a body touches them.
//!
//! The rule is that of the seams within a shape: solids that stay together make one surface. So a normal that one
//! of them buries is no normal, and to come to the next of them at the same level is no hit.

use super::prediction::Meeting;
use super::resting::bounces;
use super::surroundings::{Surroundings, may_catch};
use crate::dynamics::state::{BodyId, Contact, ContactKind, ContactPair, Open, RigidBody, State, Tolerances};
use crate::geometry::{CORNER_ROUNDINGS, FLUSH, SubShape, Vector, are_aligned};

/// The place of a meeting, in the surface as a whole.
pub(crate) struct Exposure<V> {
    pub normal: V,
    /// Whether the pair rests, and has only sunk as far as a crease. That is no hit.
    pub is_in_crease: bool,
}

#[inline]
pub(crate) fn exposure_of<V: Vector>(
    around: Surroundings<'_, V>,
    pair: [BodyId; 2],
    meeting: &Meeting<V>,
) -> Exposure<V> {
    let at_no_seam = Exposure { normal: meeting.normal, is_in_crease: false };
    let (Surroundings { state, now, .. }, [a, b]) = (around, around.state.bodies.pair(pair));
    let has_seams = |body: &RigidBody<V>, solid: &RigidBody<V>| {
        may_catch(body, solid) || (solid.collider.has_parts() && !body.is_wall())
    };
    if !has_seams(a, b) && !has_seams(b, a) {
        return at_no_seam;
    }
    let query = state.query(pair, now);
    let (leeway, tolerances) =
        (CORNER_ROUNDINGS * query.rounding.distance, Tolerances::of(state, pair, &query));
    let rests = pair.iter().any(|&id| state.bodies[id].is_movable() && state.has_contact(id));
    let is_at_rim = || {
        query.corner_normals(meeting.subshape, tolerances.depth).len() > 1
            || ((query.has_parts() || state.has_ground(pair)) && !query.is_flat(meeting.subshape))
    };
    if !rests && !meeting.already && !is_at_rim() {
        return at_no_seam;
    }
    // A flat side that rests glides over whatever lies within its allowed depth. Anything else is exact, unless
    // it has yet to come out of something that it sank into. A thin wall that touches glides too, since its depth never shows.
    let glides = (rests || (meeting.already && query.has_sliver())) && query.is_sharp(meeting.subshape);
    let depth = around.depth_at_seams(pair, [tolerances.depth, tolerances.heap_depth]);
    let within = if glides { depth } else { leeway + (2.0 * around.sinking(pair)).min(depth) };
    let junction = around.junction((pair, &query), meeting.subshape, meeting.normal, within);
    let (normal, open) = (junction.normal(), state.record(pair).and_then(|known| known.open));
    Exposure { normal, is_in_crease: open == Some(Open::Rest) && junction.is_in_crease(normal) }
}

/// The normal of a solid that a body has slid onto, if it is level with one that bears its weight.
pub(crate) fn slides_onto<V: Vector>(
    around: Surroundings<'_, V>,
    pair: [BodyId; 2],
    subshape: SubShape,
) -> Option<V> {
    let (state, query) = (around.state, around.state.query(pair, around.now));
    let tolerances = Tolerances::of(state, pair, &query);
    // A body that has only reached the edge is not on it yet.
    let depth = around.depth_at_seams(pair, [tolerances.depth, tolerances.heap_depth]);
    let [normal] = query.corner_normals(subshape, depth)[..] else { return None };
    let is_level = |(beside, contact, normal): (&ContactPair<V>, &Contact<V>, V)| {
        let bears = beside.open == Some(Open::Rest)
            && contact.kind == ContactKind::Flat
            && contact.force() != V::ZERO;
        bears && are_aligned(contact.normal, normal)
    };
    let slides = query.relative.velocity.dot(normal).abs() <= tolerances.rest_speed;
    (slides && state.is_solid_along(pair, normal) && other_supports(state, pair, normal).any(is_level))
        .then_some(normal)
}

/// The same for a pair that turns, and meets along `normal` at a `speed`: whether it has only come to the next piece
/// of the ground that it rests on. Its points close a little there, since they are followed only solve by solve.
pub(crate) fn rolls_onto<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    normal: V,
    speed: f64,
    now: f64,
) -> bool {
    let is_level = |(beside, contact, normal): (&ContactPair<V>, &Contact<V>, V)| {
        let (query, cosine) = (state.query(beside.bodies, now), contact.normal.dot(normal));
        // A rounded body may have begun to go round the rim of its piece.
        let (radius, gap) = (query.radius(contact.subshape), query.gap_along(contact.subshape, normal, 0.0));
        let is_on_rim = radius > contact.depth && ((1.0 - cosine) * radius).max(gap.abs()) < contact.depth;
        (cosine > FLUSH || is_on_rim) && !bounces(state, beside.bodies, contact, speed, now)
    };
    let supports = other_supports(state, pair, normal);
    state.has_ground(pair)
        && supports.filter(|it| it.1.turns() && state.has_ground(it.0.bodies)).any(is_level)
}

/// The contacts that a pair's movable bodies have with others, each with the pair's `normal` as that contact would have it.
fn other_supports<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    normal: V,
) -> impl Iterator<Item = (&ContactPair<V>, &Contact<V>, V)> {
    let movable = pair.into_iter().zip([-normal, normal]).filter(|side| state.bodies[side.0].is_movable());
    movable.flat_map(move |(id, towards)| {
        let others = state.contacts.of_body(id).filter(move |beside| beside.bodies != pair);
        others.flat_map(move |beside| {
            beside.contacts.iter().map(move |it| (beside, it, towards * beside.sign_for(id)))
        })
    })
}
