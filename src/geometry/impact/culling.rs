//! Quick tests that a pair stays apart, which spare most pairs a search.

use super::advance::LOOK_AHEAD;
use crate::geometry::math::{Angular, Path, Vector, VectorExt};
use crate::geometry::pair::{Posed, relative_motion, sag_of};
use crate::geometry::shapes::Collider;

/// A share of the numbers involved that is far beyond any rounding.
const WELL_APART: f64 = 1e-10;

/// A quick test that two colliders stay well apart for `duration`; or that two true balls only recede, and are not
/// `placed` where they might overlap. False settles nothing.
///
/// Balls, and the balls in which bodies turn, are tested with no branch on the answer. Others are tested by their boxes.
#[inline(always)]
pub(crate) fn plainly_miss<V: Vector>(
    colliders: [&Collider<V>; 2],
    [a, b]: [Path<V>; 2],
    duration: f64,
    placed: bool,
) -> bool {
    let radius = |collider: &Collider<V>| match *collider {
        Collider::Ball(radius) | Collider::Turning { reach: radius, .. } => Some(radius),
        _ => None,
    };
    let [Some(a_radius), Some(b_radius)] = colliders.map(radius) else {
        return bounds_miss(colliders, [a, b], duration);
    };
    let Path { position, velocity, acceleration } = b.seen_from(&a);
    let (closing, speed_squared) = (-position.dot(velocity), velocity.length_squared());
    // The parabola strays from its tangent by no more than this.
    let stray = acceleration.sum_norm() * (0.5 * duration * duration);
    let size = |vector: V| vector.map(f64::abs);
    let scale = size(a.position) + size(position) + (size(a.velocity) * 2.0 + size(velocity)) * duration;
    let reach = a_radius + b_radius + stray + WELL_APART * scale.sum_norm();
    // With no speed it is NaN, which counts as zero.
    let nearest = closing / speed_squared;
    let nearest = if nearest > 0.0 { nearest } else { 0.0 };
    let nearest = if nearest < duration { nearest } else { duration };
    let stays_apart = (position + velocity * nearest).length_squared() > reach * reach;
    stays_apart | ((closing < 0.0) & (stray == 0.0) & !placed & !colliders[0].turns() & !colliders[1].turns())
}

#[inline]
fn bounds_miss<V: Vector>(colliders: [&Collider<V>; 2], [a, b]: [Path<V>; 2], duration: f64) -> bool {
    let ([ours, theirs], places) = (colliders.map(Collider::bounds), b.seen_from(&a).bounds(duration));
    let travel = (a.velocity.sum_norm() + a.acceleration.sum_norm() * duration) * duration;
    let scale = a.position.sum_norm() + travel + places.max_norm() + ours.max_norm() + theirs.max_norm();

    let swept = theirs.swept(&places).grown(WELL_APART * scale);
    let apart = [swept.min - ours.max, ours.min - swept.max];
    let beyond = |[above, below]: [V; 2], normal: V| {
        above.dot(normal.upper(V::ZERO)) - below.dot(normal.lower(V::ZERO))
    };
    match colliders {
        [Collider::Wall(normal), _] => beyond(apart, *normal) > 0.0,
        [_, Collider::Wall(normal)] => beyond(apart, -*normal) > 0.0,
        _ => !swept.overlaps(&ours),
    }
}

/// A quick test that two boxes, of which one turns, stay well apart on their paths for `duration`. False settles nothing.
///
/// It looks for a plane that turns with one box, and parts them at the start and at the end. No corner's
/// height over it can sag far between.
pub(crate) fn boxes_miss<V: Vector>(sides: [Posed<'_, V>; 2], paths: [Path<V>; 2], duration: f64) -> bool {
    let (Some(a), Some(b)) = (sides[0].half_widths(), sides[1].half_widths()) else { return false };
    let (path, duration) = (&paths[1].seen_from(&paths[0]), duration * (1.0 + LOOK_AHEAD));
    let scale = |path: &Path<V>| {
        path.position.sum_norm()
            + (path.velocity.sum_norm() + path.acceleration.sum_norm() * duration) * duration
    };
    let least = WELL_APART * (scale(&paths[0]) + scale(&paths[1]) + a.sum_norm() + b.sum_norm());
    // Everything is as the first box sees it, and then as the second does.
    let seen_at = |time: f64| {
        let (ours, theirs) = (sides[0].rotation_at(time), sides[1].rotation_at(time));
        let (ours, theirs, offset) =
            (ours.unwrap_or_default(), theirs.unwrap_or_default(), path.position_at(time));
        let axes = [ours.undo(theirs.axis(0)), ours.undo(theirs.axis(1)), ours.undo(theirs.axis(2))];
        (axes, [ours.undo(offset), theirs.undo(offset)])
    };
    // Most pairs in a heap hardly move, and are settled by how they lie at the start.
    let start = seen_at(0.0);
    let viewer = usize::from(b.length_squared() > a.length_squared());
    let [speed, bend] = relative_motion(sides, path, duration, viewer, [b, a][viewer].length());
    if are_apart([a, b], start, least + (speed + 0.5 * bend * duration) * duration) {
        return true;
    }
    let ends = [start, seen_at(duration)];
    let sags = [sag_of(sides, path, [0.0, duration]), sag_of([sides[1], sides[0]], path, [0.0, duration])];
    let margin = |[of_origin, of_arm]: [f64; 2], other: V| least + of_origin + of_arm * other.length();
    let (margins, [(first_axes, first), (last_axes, last)]) =
        ([margin(sags[0], b), margin(sags[1], a)], ends);
    let across_faces = |own: usize, half: V, reach: &dyn Fn(&[V; 3]) -> V| {
        let gaps =
            |offset: V, axes| offset.zip_with(first[own], |it, side| it * side.signum()) - half - reach(axes);
        !gaps(first[own], &first_axes).lower(gaps(last[own], &last_axes)).all(|gap| gap <= margins[own])
    };
    let by_edges = |index: usize| {
        let axis = V::along_axis(index / 3, 1.0).bracket(first_axes[index % 3] + last_axes[index % 3]);
        let (room, side) =
            (a.dot(axis.map(f64::abs)) + margins[0] * axis.length(), first[0].dot(axis).signum());
        let gap = |offset: V, axes: &[V; 3]| {
            offset.dot(axis) * side - b.dot(V::from_fn(|it| axes[it].dot(axis).abs()))
        };
        gap(first[0], &first_axes) > room && gap(last[0], &last_axes) > room
    };
    across_faces(0, a, &|axes| (0..V::DIM).fold(V::ZERO, |sum, it| sum + axes[it].map(f64::abs) * b[it]))
        || across_faces(1, b, &|axes| V::from_fn(|it| a.dot(axes[it].map(f64::abs))))
        || (V::DIM == 3 && (0..9).any(by_edges))
}

/// Whether two boxes are more than `least` apart, given the second's `axes` and its offset in the axes of each.
#[inline(always)]
fn are_apart<V: Vector>([a, b]: [V; 2], (axes, offsets): ([V; 3], [V; 2]), least: f64) -> bool {
    let sizes = [axes[0].map(f64::abs), axes[1].map(f64::abs), axes[2].map(f64::abs)];
    let by_ours = offsets[0].map(f64::abs) - a - (0..V::DIM).fold(V::ZERO, |sum, it| sum + sizes[it] * b[it]);
    let by_theirs = offsets[1].map(f64::abs) - b - V::from_fn(|it| a.dot(sizes[it]));
    // Each is the gap times the sine of the edges' angle.
    let by_edges = |(i, j): (usize, usize)| {
        let ([i1, i2], [j1, j2]) = ([(i + 1) % 3, (i + 2) % 3], [(j + 1) % 3, (j + 2) % 3]);
        let reaches =
            a[i1] * sizes[j][i2] + a[i2] * sizes[j][i1] + b[j1] * sizes[j2][i] + b[j2] * sizes[j1][i];
        (offsets[0][i2] * axes[j][i1] - offsets[0][i1] * axes[j][i2]).abs() - reaches > least
    };
    !by_ours.upper(by_theirs).all(|gap| gap <= least)
        || (V::DIM == 3 && (0..3).any(|i| by_edges((i, 0)) | by_edges((i, 1)) | by_edges((i, 2))))
}
