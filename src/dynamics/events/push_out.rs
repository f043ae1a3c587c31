//! Moving apart the solids that overlap, by a step at each tick's end. Velocities are left as they are.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::journal::{EndCause, LegStart};
use super::{edits, overlaps, pairs};
use crate::dynamics::narrow_phase::Surroundings;
use crate::dynamics::solver::{Spacing, shifts};
use crate::dynamics::state::{BodyId, ContactPair, TOUCHING, Tolerances};
use crate::geometry::{PairQuery, Path, SubShape, Vector, VectorExt};

pub(crate) fn push_apart<V: Vector>(cx: &mut Context<'_, V>) {
    overlaps::end_tick(cx);
    let stuck = overlaps::all(cx.state);
    let (stride, mut places) = (cx.state.laws.push_out * cx.state.clock.dt, FxHashMap::default());
    for &seed in stuck.as_flattened() {
        if cx.state.bodies.translates(seed) && !places.contains_key(&seed) {
            let (ids, spacings) = gather(cx.surroundings(), seed, stride, &mut places);
            let inverse_masses =
                [0.0].into_iter().chain(ids.iter().map(|&id| cx.state.bodies.inverse_mass(id)));
            shift(cx, ids.iter().copied().zip(shifts(inverse_masses, &spacings, stride).into_iter().skip(1)));
        }
    }
    for pair in stuck {
        let query = cx.state.true_query(pair, cx.now);
        // In a heap, the last of an overlap would go slowly.
        let is_out = !query.overlap_exceeds(TOUCHING * Tolerances::of(cx.state, pair, &query).depth, 0.0);
        if is_out && cx.state.record(pair).is_some_and(ContactPair::is_stuck) {
            pairs::exit(cx, pair);
        }
    }
}

/// The bodies that a push on `seed` may be passed on to, and how they must keep or change their distances. Their
/// `places` count from 1, and 0 stands for all that cannot be moved.
fn gather<V: Vector>(
    around: Surroundings<'_, V>,
    seed: BodyId,
    stride: f64,
    places: &mut FxHashMap<BodyId, u32>,
) -> (Vec<BodyId>, Vec<Spacing<V>>) {
    let (state, mut ids, mut spacings) = (around.state, vec![seed], Vec::new());
    places.insert(seed, 1);
    let mut next = 0;
    while let Some(&id) = ids.get(next) {
        next += 1;
        let mut add = |other: BodyId, query: &PairQuery<'_, V>, normal: V, gap: f64, parts: bool| {
            // One that an earlier push has moved stays where that left it.
            let is_done =
                places.get(&other).is_some_and(|&place| ids.get(place as usize - 1) != Some(&other));
            let place = match state.bodies.translates(other) && !is_done {
                true => *places.entry(other).or_insert_with(|| {
                    ids.push(other);
                    ids.len() as u32
                }),
                false => 0,
            };
            if (place == 0 || place as usize > next) && state.is_solid_along([other, id], normal) {
                let depth = Tolerances::of(state, [other, id], query).depth;
                spacings.push(Spacing { bodies: [place, next as u32], normal, gap, depth, parts });
            }
        };
        // Both bodies of a pair may move by a stride.
        around.for_touching(id, 2.0 * stride, |other, query, subshape| {
            if state.penetration([other, id]) == V::ZERO {
                let (normal, gap) = exposed_gap(around, [other, id], query, subshape);
                add(other, query, normal, gap, false);
            }
        });
        for other in
            state.contacts.in_rank_order(id, &state.bodies).into_iter().map(|it| state.contacts[it].other(id))
        {
            let way_out = state.penetration([other, id]);
            if let Some(normal) = way_out.direction() {
                add(other, &state.query([other, id], around.now), normal, -way_out.length(), true);
            }
        }
    }
    (ids, spacings)
}

/// The normal of a piece as part of the surface that it is in, and the gap along that.
fn exposed_gap<'a, V: Vector>(
    around: Surroundings<'a, V>,
    [solid, id]: [BodyId; 2],
    query: &PairQuery<'a, V>,
    subshape: SubShape,
) -> (V, f64) {
    let found = query.separation(subshape, 0.0);
    let exposed = (found.gap < 0.0 && !around.state.bodies[solid].is_ball()).then(|| {
        let within = 2.0 * around.sinking([id; 2]);
        around.junction(([solid, id], query), subshape, found.normal, within).normal()
    });
    exposed
        .filter(|&normal| normal != found.normal)
        .map_or((found.normal, found.gap), |normal| (normal, query.gap_along(subshape, normal, 0.0)))
}

fn shift<V: Vector>(cx: &mut Context<'_, V>, shifts: impl Iterator<Item = (BodyId, V)>) {
    let mut moved = Vec::new();
    for (id, shift) in shifts.filter(|(_, shift)| *shift != V::ZERO) {
        let path = cx.path(id);
        cx.set_path(id, Path { position: path.position + shift, ..path }, LegStart::Placed);
        cx.state.bodies[id].placed = true;
        moved.push(id);
    }
    edits::follow_placing(cx, &moved, EndCause::Moved);
}
