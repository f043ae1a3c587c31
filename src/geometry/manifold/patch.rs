//! Where two touching hulls meet.

use glam::DVec2;
use smallvec::SmallVec;

use crate::geometry::math::{Aabb, Vector, VectorExt, right_of};
use crate::geometry::pair::{Convex, Features};
use crate::geometry::shapes::{Face, away_from_segment, convex_ring, edges_of};

/// Each try at cutting a patch is this many times as generous as the last. So many take rounding to any size.
const WIDENING: f64 = 4.0;
const MAX_WIDENINGS: usize = 32;

/// A flat convex patch: a point, a segment, or the ring of a face. Two box faces share at most
/// eight corners.
pub(crate) type Patch<V> = SmallVec<[V; 8]>;

/// The part of a hull, placed at `position`, that leads along `normal`, on its rounded surface.
pub(crate) fn leading_patch<V: Vector>(
    convex: Convex<'_, V>,
    position: V,
    normal: V,
    tolerance: f64,
) -> Patch<V> {
    let ring = leading_ring(convex, normal, tolerance).into_iter();
    ring.map(|vertex| position + convex.vertex(vertex) + normal * convex.hull.radius).collect()
}

/// The vertices of that part, in order round it.
pub(crate) fn leading_ring<V: Vector>(convex: Convex<'_, V>, normal: V, tolerance: f64) -> Features {
    let leading = convex.leading(normal, tolerance);
    if V::DIM == 2 || leading.len() <= 3 {
        return leading;
    }
    corners_across(&leading, |&vertex| convex.vertex(vertex), normal, tolerance).into()
}

/// Those of some `items` that are the corners of them all, in order round `normal`. Any within `tolerance` of a side
/// are left out.
pub(crate) fn corners_across<T: Copy, V: Vector>(
    items: &[T],
    at: impl Fn(&T) -> V,
    normal: V,
    tolerance: f64,
) -> Vec<T> {
    let [u, v] = match V::DIM {
        2 => [right_of(normal), V::ZERO],
        _ => <[_; 2]>::from(normal.to_3d().any_orthonormal_pair()).map(V::from_3d),
    };
    let flat = |item: &T| DVec2::new(at(item).dot(u), at(item).dot(v));
    let mut ring = convex_ring(items, flat);
    for index in (0..ring.len()).rev() {
        let [before, own, after] =
            [ring.len() - 1, 0, 1].map(|step| flat(&ring[(index + step) % ring.len()]));
        if ring.len() > 1 && away_from_segment([before, after], own).length() <= tolerance {
            ring.remove(index);
        }
    }
    ring
}

/// What two patches share, seen along `normal`.
pub(crate) fn shared<V: Vector>(a: Patch<V>, b: Patch<V>, normal: V, tolerance: f64) -> Patch<V> {
    // Cutting the smaller patch keeps the digits that a huge floor would lose.
    let span = |patch: &Patch<V>| Aabb::around(patch.iter().copied()).size().max_norm();
    let (small, large) = if span(&a) <= span(&b) { (a, b) } else { (b, a) };
    if small.len() == 1 { small } else { within(&small, &rim(&large, normal), tolerance) }
}

/// The centre of area of a patch, or the middle of one that is no wider than `tolerance`.
pub(crate) fn centre<V: Vector>(patch: &[V], tolerance: f64) -> V {
    let extent = Aabb::around(patch.iter().copied());
    let (mut area, mut moment) = (0.0, V::ZERO);
    for corners in patch.windows(2).skip(1) {
        let (u, v) = (corners[0] - patch[0], corners[1] - patch[0]);
        let triangle = u.to_3d().cross(v.to_3d()).length();
        area += triangle;
        moment += (u + v) * triangle;
    }
    let is_wide = area > tolerance * extent.size().length() * patch.len() as f64;
    if V::DIM == 3 && is_wide { patch[0] + moment / (3.0 * area) } else { extent.centre() }
}

/// The planes around a patch that stand along `normal`.
pub(crate) fn rim<V: Vector>(patch: &[V], normal: V) -> SmallVec<[Face<V>; 8]> {
    let across = |along: V| V::from_3d(along.to_3d().cross(normal.to_3d()));
    let axes: SmallVec<[V; 4]> = match patch {
        _ if V::DIM == 2 => [right_of(normal)].into_iter().collect(),
        &[from, to] => [to - from, across(to - from)].into_iter().collect(),
        _ => edges_of(patch).map(|[from, to]| across(to - from)).collect(),
    };
    let height = |side: V| patch.iter().map(|point| point.dot(side)).fold(f64::NEG_INFINITY, f64::max);
    let sides = axes.into_iter().filter_map(V::direction).flat_map(|axis| [axis, -axis]);
    sides.map(|normal| Face { normal, height: height(normal) }).collect()
}

/// The part of `patch` inside all of some `sides`. If there is none, they are moved out until there is.
pub(crate) fn within<V: Vector>(patch: &Patch<V>, sides: &[Face<V>], tolerance: f64) -> Patch<V> {
    let misses = sides.iter().map(|side| least_gap(patch, side));
    let least = misses.filter(|&miss| miss > tolerance).fold(0.0, f64::max);
    let margins = std::iter::successors(Some(least), |margin: &f64| Some(WIDENING * margin + tolerance));
    margins
        .take(MAX_WIDENINGS)
        .find_map(|margin| clipped(patch, sides, margin, tolerance))
        .unwrap_or_else(|| patch.clone())
}

/// The part of `patch` within `margin` of the inside of all of some `sides`, if there is any.
pub(crate) fn clipped<V: Vector>(
    patch: &Patch<V>,
    sides: &[Face<V>],
    margin: f64,
    tolerance: f64,
) -> Option<Patch<V>> {
    sides.iter().try_fold(patch.clone(), |patch, side| clip(patch, side, margin, tolerance))
}

/// The part of `patch` within `margin` of the inside of `side`, if there is any but for rounding.
fn clip<V: Vector>(patch: Patch<V>, side: &Face<V>, margin: f64, tolerance: f64) -> Option<Patch<V>> {
    let nearest = least_gap(&patch, side).max(margin);
    let excess = |point: V| side.gap(point) - nearest;
    if nearest > margin + tolerance {
        return None;
    }
    if patch.iter().all(|&point| excess(point) <= tolerance) {
        return Some(patch);
    }
    let mut kept = Patch::new();
    for (&from, &to) in patch.iter().zip(patch.iter().cycle().skip(1)) {
        let (before, after) = (excess(from), excess(to));
        if before <= 0.0 {
            kept.push(from);
        }
        if before * after < 0.0 {
            kept.push(from + (to - from) * (before / (before - after)));
        }
    }
    Some(kept)
}

fn least_gap<V: Vector>(patch: &[V], side: &Face<V>) -> f64 {
    patch.iter().map(|&point| side.gap(point)).fold(f64::INFINITY, f64::min)
}
