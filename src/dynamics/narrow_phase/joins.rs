//! Ghost collisions: flush pieces act as one surface, and nothing catches on the join between them.
//!
//! This looks at a third body, so it is asked when an event comes up, never in a prediction.

use super::prediction::Meeting;
use super::tolerances::Tolerances;
use crate::broad_phase::{Bounds, BroadPhase};
use crate::dynamics::state::{BodyId, Contact, ContactPair, Open, State};
use crate::geometry::{SubShape, Vector};

/// Normals whose dot product is this near 1 are the same but for rounding.
const SAME_DIRECTION: f64 = 1e-14;

/// Normals whose dot product is this far below 1 are on opposite sides of a body.
const OPPOSING: f64 = 1.5;

/// A touch of corners is found a rounding deep on one face, when on a steeper one it may be this many.
const CORNER_ROUNDINGS: f64 = 1024.0;

/// Where corner meets corner, each face there could give the normal. If a neighbouring solid
/// pokes through the plane of the face that was found, this returns a face that it lies behind.
pub(crate) fn seam_normal<V: Vector>(
    state: &State<V>,
    broad_phase: &BroadPhase<V>,
    pair: [BodyId; 2],
    meeting: &Meeting<V>,
    now: f64,
) -> Option<V> {
    let (query, mut nearby) = (state.query(pair, now), Vec::new());
    let depth = CORNER_ROUNDINGS * query.rounding.distance;
    let normals = query.corner_normals(meeting.subshape, depth);
    let is_behind_only_second = |pair @ [id, other]: [BodyId; 2], normals: [V; 2]| {
        if id == other || !state.interact(pair) || state.bodies[id].passes_through(&state.bodies[other]) {
            return false;
        }
        let (query, mut found) = (state.query(pair, now), false);
        query.for_subshapes_near(0.0, 0.0, depth, |subshape| {
            let is_behind = normals.map(|normal| query.gap_along(subshape, normal, 0.0) >= -depth);
            found |= is_behind == [false, true] && query.separation(subshape, 0.0).gap <= depth;
        });
        found
    };
    let mut movers = pair.into_iter().zip([1.0, -1.0]).filter(|&(id, _)| state.bodies[id].is_movable());
    movers.find_map(|(id, sign)| {
        let reach = state.bodies[id].collider.bounds().moved(state.bodies[id].path_from(now).position);
        broad_phase.query(&Bounds::around(&reach.grown(depth)), &mut nearby);
        normals.iter().copied().find(|&normal| {
            nearby
                .iter()
                .any(|&other| is_behind_only_second([id, other], [meeting.normal * sign, normal * sign]))
        })
    })
}

/// The normal of a support that this sub-shape lies flush with, where that differs from `normal`.
///
/// A body that has sunk a little into one tile would otherwise catch on the side of the next,
/// and a ball would be pushed along by the corner of the last.
#[inline]
pub(crate) fn flush_normal<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    subshape: SubShape,
    normal: V,
    now: f64,
) -> Option<V> {
    other_supports(state, pair, subshape).find_map(|(beside, contact, sign)| {
        let support = state.query(beside.bodies, now).separation(contact.subshape, 0.0);
        let (level, tilt) = (support.normal * sign, 1.0 - support.normal.dot(normal) * sign);
        let is_flush = || {
            let query = state.query(pair, now);
            let depth = Tolerances::of(state, pair, &query).depth;
            // The more the normals differ, the more a small step would do harm, and is forgiven.
            let step = query.rounding.distance + depth * tilt.min(1.0);
            query.gap_along(subshape, level, 0.0) >= (support.gap.min(0.0) - step).max(-depth)
        };
        (tilt > SAME_DIRECTION && tilt < OPPOSING && is_flush()).then_some(level)
    })
}

/// The normal of a sub-shape that a body has slid onto, if it is level with one that bears its weight.
pub(crate) fn slides_onto<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    subshape: SubShape,
    now: f64,
) -> Option<V> {
    let query = state.query(pair, now);
    let normal = query.separation(subshape, 0.0).normal;
    let is_level = |(beside, contact, sign): (&ContactPair<V>, &Contact<V>, f64)| {
        let bears_weight = contact.force.dot(contact.normal) > 0.0 && beside.open == Some(Open::Rest);
        bears_weight && contact.normal.dot(normal) * sign > 1.0 - SAME_DIRECTION
    };
    let slides = query.relative.velocity.dot(normal).abs() <= Tolerances::of(state, pair, &query).rest_speed;
    (slides && other_supports(state, pair, subshape).any(is_level)).then_some(normal)
}

/// The other contacts that a pair's dynamic bodies have with flat things, if the body across
/// this pair has edges. Each comes with the sign that turns its normal into this pair's sense.
#[inline]
fn other_supports<V: Vector>(
    State { bodies, contacts, .. }: &State<V>,
    pair: [BodyId; 2],
    subshape: SubShape,
) -> impl Iterator<Item = (&ContactPair<V>, &Contact<V>, f64)> {
    let sliders =
        [(pair[0], pair[1], -1.0), (pair[1], pair[0], 1.0)].into_iter().filter(|&(id, other, _)| {
            bodies[id].supported && bodies[id].is_movable() && !bodies[other].is_ball()
        });
    sliders.flat_map(move |(id, _, sign)| {
        contacts.of_body(id).filter(move |beside| !bodies[beside.other(id)].is_ball()).flat_map(
            move |beside| {
                let others =
                    beside.contacts.iter().filter(move |it| (beside.bodies, it.subshape) != (pair, subshape));
                others.map(move |contact| (beside, contact, sign * beside.sign_for(id)))
            },
        )
    })
}
