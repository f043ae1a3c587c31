//! The distance from the origin to a convex set that is known by its support points (Gilbert, Johnson and Keerthi,
//! 1988). A 2D set lies in the plane z = 0.

use glam::DVec3;
use smallvec::SmallVec;

use super::minkowski::Separation;
use crate::geometry::math::{FEW_ULPS, VectorExt};
use crate::geometry::shapes::{Triangle, away_from_segment};

/// Each iteration ends on a nearer feature, and a dozen is many. Only rounding can go round in a circle.
const MAX_ITERATIONS: usize = 40;

/// Up to three points of the set, the newest first.
#[derive(Clone, Copy)]
struct Simplex {
    points: [DVec3; 3],
    count: usize,
}

/// A simplex, and the distance and the direction from it to the origin.
type Nearest = (Simplex, Separation<DVec3>);

impl Simplex {
    fn of<const N: usize>(points: [DVec3; N]) -> Self {
        Self { points: std::array::from_fn(|index| points[index.min(N - 1)]), count: N }
    }

    fn points(&self) -> &[DVec3] {
        &self.points[..self.count]
    }
}

/// The best plane that was found between the set and the origin. Its gap is the distance, unless this also returns
/// the simplex on which the search failed: one that holds the origin, or all but does. `support` gives the point of
/// the set that leads along a direction, and `guess` points at the origin.
#[inline]
pub(crate) fn gjk(
    support: impl Fn(DVec3) -> DVec3,
    guess: DVec3,
) -> (Separation<DVec3>, Option<SmallVec<[DVec3; 4]>>) {
    let first = support(guess);
    let (mut simplex, mut near) = from_point(first);
    let (mut best, mut scale) =
        (Separation { gap: f64::NEG_INFINITY, normal: near.normal }, first.max_norm());
    for _ in 0..MAX_ITERATIONS {
        let new = support(near.normal);
        let plane = Separation { gap: -new.dot(near.normal), ..near };
        (best, scale) = (if plane.gap > best.gap { plane } else { best }, scale.max(new.max_norm()));
        if near.gap - best.gap <= FEW_ULPS * scale {
            return (best, None);
        }
        (simplex, near) = match *simplex.points() {
            _ if simplex.points().contains(&new) => break,
            [a] => from_segment([new, a]),
            [a, b] => from_triangle([new, a, b]),
            [a, b, c, ..] => match from_tetrahedron([new, a, b, c]) {
                Some(nearest) => nearest,
                None => return (best, Some([new, a, b, c].into())),
            },
            [] => break,
        };
    }
    (best, Some(simplex.points().into()))
}

#[inline]
fn from_point(point: DVec3) -> Nearest {
    (
        Simplex::of([point]),
        Separation { gap: point.length(), normal: (-point).direction().unwrap_or(DVec3::X) },
    )
}

#[inline]
fn from_segment(ends @ [a, b]: [DVec3; 2]) -> Nearest {
    if a.dot(b - a) >= 0.0 {
        return from_point(a);
    }
    if b.dot(a - b) >= 0.0 {
        return from_point(b);
    }
    let away = away_from_segment(ends, DVec3::ZERO);
    let normal = away.direction().unwrap_or_else(|| (b - a).normalize_or(DVec3::X).any_orthonormal_vector());
    (Simplex::of(ends), Separation { gap: away.length(), normal })
}

#[inline]
fn from_triangle(corners @ [a, b, c]: [DVec3; 3]) -> Nearest {
    let normal = Triangle::normal_of(corners);
    let is_outside = |&[from, to]: &[DVec3; 2]| normal.is_none_or(|it| from.cross(to - from).dot(it) < 0.0);
    nearest_of([[a, b], [c, a], [b, c]].into_iter().filter(is_outside).map(from_segment)).unwrap_or_else(
        || {
            let normal = normal.unwrap_or(DVec3::X);
            let height = -normal.dot(corners[0]);
            (Simplex::of(corners), Separation { gap: height.abs(), normal: normal * height.signum() })
        },
    )
}

/// `None` if it holds the origin, which is known to be on the first point's side of the others.
fn from_tetrahedron([new, a, b, c]: [DVec3; 4]) -> Option<Nearest> {
    let is_outside = |&[from, to, other]: &[DVec3; 3]| {
        let normal = (from - new).cross(to - new);
        normal.dot(new) * normal.dot(other - new) > 0.0
    };
    let faces = [[a, b, c], [b, c, a], [c, a, b]].into_iter().filter(is_outside);
    nearest_of(faces.map(|[from, to, _]| from_triangle([new, from, to])))
}

fn nearest_of(choices: impl Iterator<Item = Nearest>) -> Option<Nearest> {
    choices.reduce(|best, next| if next.1.gap < best.1.gap { next } else { best })
}
