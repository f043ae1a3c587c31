//! Segments, and tidying the rings of a 2D polygon.

use crate::geometry::math::{DRIFT, FEW_ULPS, Vector, VectorExt, right_of};

/// Positive if `c` is left of the line from `a` to `b`, and zero only if it is exactly on it.
pub(crate) fn side<V: Vector>(a: V, b: V, c: V) -> f64 {
    let [a, b, c] = [a, b, c].map(|point| robust::Coord { x: point[0], y: point[1] });
    robust::orient2d(a, b, c)
}

/// The ring's true corners, without repeats, spikes or points along an edge. A ring that encloses
/// nothing has none.
pub(crate) fn corners_of<V: Vector>(points: &[V]) -> Vec<V> {
    let mut ring: Vec<V> = Vec::with_capacity(points.len());
    for &point in points {
        while matches!(ring[..], [.., before, last] if is_straight(before, last, point)) {
            ring.pop();
        }
        if ring.last() != Some(&point) {
            ring.push(point);
        }
    }
    // The same again, across the join of the two ends.
    let mut kept = &ring[..];
    loop {
        kept = match *kept {
            [first, .., before, last] if is_straight(before, last, first) => &kept[..kept.len() - 1],
            [first, second, .., last] if is_straight(last, first, second) => &kept[1..],
            [_, _, _, ..] => return kept.to_vec(),
            _ => return Vec::new(),
        };
    }
}

/// Whether three points lie on one line, as nearly as decimal input can say.
fn is_straight<V: Vector>(a: V, b: V, c: V) -> bool {
    let span = (b - a).max_norm().max((c - b).max_norm());
    let noise = DRIFT * (b - a).max_norm().min((c - b).max_norm()) + FEW_ULPS * b.max_norm();
    right_of(b - a).dot(c - b).abs() <= noise * span
}

/// The ring, made anticlockwise, if it is convex.
pub(crate) fn as_convex<V: Vector>(ring: &[V]) -> Option<Vec<V>> {
    let at = |index: usize| ring[index % ring.len()];
    let turns_left = |index: usize| side(at(index), at(index + 1), at(index + 2)) > 0.0;
    let goes_up = |index: usize| (at(index)[1], at(index)[0]) < (at(index + 1)[1], at(index + 1)[0]);
    let turns_one_way = (1..ring.len()).all(|index| turns_left(index) == turns_left(0));
    // A star also turns one way, but goes round more than once.
    let reversals = (0..ring.len()).filter(|&index| goes_up(index) != goes_up(index + 1)).count();
    (turns_one_way && reversals == 2)
        .then(|| if turns_left(0) { ring.to_vec() } else { ring.iter().rev().copied().collect() })
}

pub(crate) fn edges_of<V: Vector>(ring: &[V]) -> impl Iterator<Item = [V; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The vector from the nearest point of a segment to `point`.
#[inline]
pub(crate) fn away_from_segment<V: Vector>([from, to]: [V; 2], point: V) -> V {
    let (along, relative) = (to - from, point - from);
    let (reach, squared) = (relative.dot(along), along.length_squared());
    if reach <= 0.0 {
        relative
    } else if reach >= squared {
        point - to
    } else {
        // A second projection removes what rounding left along a long segment.
        let across = relative - along * (reach / squared);
        across - along * (across.dot(along) / squared)
    }
}
