//! Moving apart the solids that overlap, by a step at each tick's end. Velocities are left as they are.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::journal::{EndCause, LegStart};
use super::{edits, pairs};
use crate::dynamics::narrow_phase::{Piece, Surroundings, Tolerances};
use crate::dynamics::solver::{Spacing, shifts};
use crate::dynamics::state::{BodyId, ContactPair, Open};
use crate::geometry::{FLUSH, PairQuery, Path, SubShape, Vector};

/// An overlap is over once it is down to this share of the allowed depth. In a heap, the last of it goes slowly.
const OUT: f64 = 0.1;

/// Seconds in which no body turns by much.
const INSTANT: f64 = 1e-9;

fn is_stuck<V>(pair: &ContactPair<V>) -> bool {
    pair.open == Some(Open::Enter) && !pair.passes_through && !pair.crushed
}

pub(crate) fn push_apart<V: Vector>(cx: &mut Context<'_, V>) {
    let mut stuck: Vec<[BodyId; 2]> =
        cx.state.contacts.all().filter(|it| is_stuck(it)).map(|it| it.bodies).collect();
    stuck.sort_unstable_by_key(|pair| pair.map(|id| cx.state.bodies[id].rank));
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
        let query = cx.query(pair);
        let is_out = !query.overlap_exceeds(OUT * Tolerances::of(cx.state, pair, &query).depth, 0.0);
        if is_out && cx.state.record(pair).is_some_and(is_stuck) {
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
        let is_stuck_in =
            |other: BodyId| state.record(state.bodies.in_rank_order([other, id])).is_some_and(is_stuck);
        let holders = state.contacts.of_body(id).filter(|pair| is_stuck(pair)).map(|pair| pair.other(id));
        let as_wholes: Vec<(BodyId, (V, f64))> =
            holders.filter_map(|other| Some((other, way_out_of_whole(around, [other, id])?))).collect();
        // Both bodies of a pair may move by a stride.
        around.for_touching(id, 2.0 * stride, |other, query, subshape| {
            if as_wholes.iter().all(|(whole, _)| *whole != other) {
                let (normal, gap) = way_out(around, [other, id], query, subshape);
                add(other, query, normal, gap, gap < 0.0 && is_stuck_in(other));
            }
        });
        for (other, (normal, gap)) in as_wholes {
            add(other, &state.query([other, id], around.now), normal, gap, true);
        }
    }
    (ids, spacings)
}

/// The normal and the gap of a solid whose parts do not show the way out of it. For an outline that is through its
/// nearest edge. Where parts push against each other, it is along the face of theirs that leads out soonest.
fn way_out_of_whole<V: Vector>(around: Surroundings<'_, V>, pair: [BodyId; 2]) -> Option<(V, f64)> {
    let (query, solid) = (around.state.query(pair, around.now), &around.state.bodies[pair[0]].collider);
    if solid.is_outline() {
        let (_, found) = query.nearest(0.0);
        return Some((found.normal, found.gap));
    }
    let mut parts = Vec::new();
    if solid.has_parts() {
        around.for_touching_parts(pair, 0.0, |_, query, part| {
            parts.push((part, way_out(around, pair, query, part).0))
        });
    }
    let is_opposed = parts.iter().any(|(_, one)| parts.iter().any(|(_, other)| one.dot(*other) < -FLUSH));
    let faces =
        parts.iter().filter(|_| is_opposed).flat_map(|&(part, _)| query.normals_within(part, f64::INFINITY));
    let far = 2.0 * (solid.reach() + around.state.bodies[pair[1]].collider.reach());
    let ways = faces.filter_map(|normal| {
        let mut leaving = query;
        (leaving.relative, leaving.duration) =
            (Path::straight(query.relative.position, normal * (far / INSTANT)), INSTANT);
        Some((normal, -leaving.first_exit()? * (far / INSTANT)))
    });
    ways.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// The normal of a piece as part of the surface that it is in, and the gap along that.
fn way_out<'a, V: Vector>(
    around: Surroundings<'a, V>,
    [solid, id]: [BodyId; 2],
    query: &PairQuery<'a, V>,
    subshape: SubShape,
) -> (V, f64) {
    let found = query.separation(subshape, 0.0);
    let exposed = (found.gap < 0.0 && !around.state.bodies[solid].is_ball()).then(|| {
        let within = around.sinking([id; 2]);
        Piece::new(solid, query, subshape, within).instead_of(found.normal, around, id, within)
    });
    exposed
        .flatten()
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
