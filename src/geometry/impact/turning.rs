//! When one sub-shape touches or sinks, if either collider turns.
//!
//! Towards a touch the steps shrink quadratically, and past a graze they grow again.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::advance::{HASTY_STEPS, LOOK_AHEAD, Search, advance};
use super::cast::Touch;
use super::swing::{Parted, Rest, Swing};
use crate::geometry::distance::Minkowski;
use crate::geometry::distance::Separation;
use crate::geometry::manifold::CORNER_ROUNDINGS;
use crate::geometry::math::{DRIFT, Vector};
use crate::geometry::pair::{Convex, PairQuery, SubShape};

/// A pair that began to sink from rest takes 0.41 as long again to sink twice as far. With speed, it takes longer.
const SINKING_FROM_REST: f64 = 0.3;

/// Normals with a greater dot product than this are of one face, a rounding apart in depth.
const ONE_FACE: f64 = 1.0 - 1e-6;

/// Of a polyhedron, only the vertices within this share of its reach of the plane are followed one by one.
const NEAR_THE_PLANE: f64 = 0.05;

/// As [`Cast::first_touch`].
pub(crate) fn first_turning_touch<V: Vector>(
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    [from, until]: [f64; 2],
) -> Option<Touch<V>> {
    let (tolerance, end) = (query.rounding.distance, until + LOOK_AHEAD * query.duration);
    // An overlapping pair touches at the most that it has drawn back to. `clear` is the last look that found the
    // pair no deeper than that, and `touched` says whether it touched.
    let (mut surface, mut clear, mut touched) = (f64::NEG_INFINITY, from, false);
    let search = advance(query, [from, end], |time, steps| {
        look(query, subshape, time, None, |found, parted| {
            if found.gap >= surface {
                (surface, clear, touched) = (found.gap.min(0.0), time, found.gap <= query.rounding.arrival());
            }
            let is_thorough = steps > HASTY_STEPS;
            if found.gap > surface - tolerance {
                return ControlFlow::Continue(parted.safe_time(
                    found.gap - surface + 2.0 * tolerance,
                    end - time,
                    is_thorough,
                ));
            }
            // It took as long to sink so far as it would take to sink as far again.
            let again = parted.safe_time(surface - found.gap, query.duration, touched || is_thorough);
            ControlFlow::Break((time, found, again.min(query.duration)))
        })
    });
    let (time, normal) = match search {
        Search::Clear => return None,
        Search::Exhausted(time) => (time, query.separation(subshape, time).normal),
        Search::Found((time, sunk, step)) => {
            let began_there = touched && step >= SINKING_FROM_REST * (time - clear);
            let back = if began_there { clear } else { (time - step).max(clear) };
            let touching = query.separation(subshape, back);
            // That step is a cautious one, and at a graze falls short. Past a corner it may go too far. The secant has the rest.
            let rest = (surface - touching.gap) / (touching.gap - sunk.gap) * (time - back);
            let is_off = rest > 0.0 || touching.gap > surface + tolerance;
            let time = if touching.gap > sunk.gap && is_off { (back - rest).max(clear) } else { back };
            // A slow touch moves far in time, and the pair turns meanwhile.
            let rim_speed: f64 = query.sides().iter().map(|side| side.rim_speed(query.duration)).sum();
            let has_turned = (time - back).abs() * rim_speed > CORNER_ROUNDINGS * tolerance;
            let touching = if has_turned { query.separation(subshape, time) } else { touching };
            // At a corner, the face that it sinks through has the better claim.
            (time, if touching.normal.dot(sunk.normal) > ONE_FACE { touching.normal } else { sunk.normal })
        }
    };
    (time <= until).then_some(Touch { time, normal, corner: false })
}

/// A time at which the gap of one sub-shape is below `level`, and has never been below it by `margin`.
pub(crate) fn first_sinking<V: Vector>(
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    level: f64,
    margin: f64,
) -> Option<f64> {
    let search = advance(query, [0.0, query.duration], |time, steps| {
        look(query, subshape, time, None, |found, parted| match found.gap - level {
            ..=0.0 => ControlFlow::Break(time),
            room => ControlFlow::Continue(parted.safe_time(
                room + margin,
                query.duration - time,
                steps > HASTY_STEPS,
            )),
        })
    });
    search.time()
}

/// Poses one sub-shape at `time`, and asks about a `plane` that parts the pair, or else the one that best does.
#[inline]
pub(crate) fn look<V: Vector, T>(
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    time: f64,
    plane: Option<Separation<V>>,
    ask: impl FnOnce(Separation<V>, &Parted<'_, V>) -> T,
) -> T {
    let (rotations, path) = (query.rotations(time), query.relative.after(time));
    let parted = |found: Separation<V>, sides: [Swing<'_, V>; 2]| {
        ask(found, &Parted { sides, path, normal: found.normal, is_fixed: query.wall_normal().is_some() })
    };
    if let Some(boxes) = query.boxes(&rotations) {
        let found = plane.unwrap_or_else(|| boxes.separation(path.position));
        let corners = [boxes.corners(0), boxes.corners(1)];
        let of_box = |side: usize| {
            let axes = boxes.rotations[side].axes();
            let owns_plane = axes.iter().any(|axis| axis.dot(found.normal).abs() > 1.0 - DRIFT);
            swing(query, side, time, [&corners[side][..1 << V::DIM], axes], owns_plane)
        };
        return parted(found, [of_box(0), of_box(1)]);
    }
    query.with_hulls(subshape, &rotations, |hulls| {
        let found = plane.unwrap_or_else(|| query.difference_of(hulls, |it| it.separation(path.position)));
        let outwards = [found.normal, -found.normal];
        let caps = [0, 1].map(|side| Cap::of(query, side, hulls[side], outwards[side]));
        let of_hull = |side: usize| match (&caps[side], hulls[side].hull) {
            (Some(cap), _) => Swing {
                rest: Some(cap.rest),
                ..swing(query, side, time, [&cap.vertices, &cap.directions], cap.owns_plane)
            },
            (None, hull) => {
                let owns_plane = hull.faces.iter().any(|face| face.normal.dot(outwards[side]) > 1.0 - DRIFT);
                swing(query, side, time, [&hull.vertices, &hull.directions], owns_plane)
            }
        };
        parted(found, [of_hull(0), of_hull(1)])
    })
}

#[inline(always)]
fn swing<'h, V: Vector>(
    query: &PairQuery<'_, V>,
    side: usize,
    time: f64,
    [vertices, directions]: [&'h [V]; 2],
    owns_plane: bool,
) -> Swing<'h, V> {
    let (rate, acceleration, wobble) =
        query.sides()[side].spin.map_or((V::ZERO, V::ZERO, 0.0), |(spin, elapsed)| {
            (spin.rate_at(elapsed + time), spin.acceleration, spin.wobble(elapsed + query.duration))
        });
    Swing { vertices, directions, rest: None, owns_plane, rate, acceleration, wobble }
}

/// The part of a polyhedron that is near a plane.
struct Cap<V> {
    vertices: SmallVec<[V; 8]>,
    directions: SmallVec<[V; 8]>,
    owns_plane: bool,
    rest: Rest,
}

impl<V: Vector> Cap<V> {
    fn of(query: &PairQuery<'_, V>, side: usize, convex: Convex<'_, V>, outwards: V) -> Option<Self> {
        let (polyhedron, posed) = (convex.hull.polyhedron.as_ref()?, query.sides()[side]);
        let reach = polyhedron.diameter.max(if posed.spin.is_some() { posed.collider.reach() } else { 0.0 });
        let height = reach * NEAR_THE_PLANE.min(2.0 * query.top_angular_speed() * query.duration);
        let top = [convex.top(outwards)];
        Some(Self {
            vertices: convex
                .leading(outwards, height)
                .into_iter()
                .map(|vertex| convex.vertex(vertex))
                .collect(),
            directions: convex.directions_at(&top).into_iter().map(|edge| convex.direction(edge)).collect(),
            owns_plane: convex
                .faces_at(&top)
                .into_iter()
                .any(|it| convex.face_normal(it).dot(outwards) > 1.0 - DRIFT),
            rest: Rest { height, reach },
        })
    }
}
