//! Which parts of a one-way body let another through.

use crate::dynamics::state::{BodyId, NO_GAP, State, Tolerances};
use crate::geometry::{PairQuery, SubShape, Vector};

/// Whether a sub-shape that is first touched along `normal` is passed through. It is also passed if it is touched
/// inside an outline, or where it joins one that is being passed.
pub(crate) fn is_passed<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    subshape: SubShape,
    normal: V,
    now: f64,
) -> bool {
    let query = state.query(pair, now);
    let is_at_seam = |&passing: &SubShape| {
        let (point, within) = (query.contact_point(subshape, normal), NO_GAP * query.rounding.distance);
        (0..2).all(|side| {
            state.bodies.extras(pair[side]).one_way.is_none() || query.reaches(side, passing, point, within)
        })
    };
    // What rests on an outline may have sunk into it a little, and is outside all the same.
    let is_outside =
        state.record(pair).is_some_and(|known| known.passing.is_empty() && !known.contacts.is_empty());
    !state.is_solid_along(pair, normal)
        || (!is_outside && query.touches_from_inside(subshape, normal))
        || state.record(pair).is_some_and(|known| known.passing.iter().any(is_at_seam))
}

/// The sub-shapes that a body has been put so far into that they have no first touch.
pub(crate) fn parts_placed_inside<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
) -> Vec<SubShape> {
    let is_pushed = !state.bodies[pair[0]].passes_through(&state.bodies[pair[1]]);
    let depth = query.least_overlap() + if is_pushed { Tolerances::of(state, pair, query).slop } else { 0.0 };
    let mut inside = Vec::new();
    query.for_subshapes_near(0.0, 0.0, 0.0, |it| {
        inside.extend((query.separation(it, 0.0).gap < -depth).then_some(it))
    });
    inside
}
