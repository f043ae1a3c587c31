//! The face of a convex solid that is nearest to the origin, from inside or all but on it: the expanding polytope
//! algorithm (van den Bergen, 2001).

use glam::DVec3;
use smallvec::SmallVec;

use super::minkowski::Separation;
use crate::geometry::math::{FEW_ULPS, VectorExt};
use crate::geometry::shapes::{Triangle, edges_of_facet};

/// A shallow overlap takes about ten. One that is deep in a round hull may be given a plane that is a little too deep.
const MAX_POINTS: usize = 96;

/// The point of a set that leads along a direction.
type Support<'a> = &'a dyn Fn(DVec3) -> DVec3;

/// A triangle of the polytope, anticlockwise from outside, and how far the origin is in front of it.
#[derive(Clone, Copy)]
struct Facet {
    corners: [u32; 3],
    plane: Separation<DVec3>,
}

/// The plane with the greatest gap: `best`, or a better one that it finds from a `simplex` of the solid.
pub(crate) fn epa(support: Support<'_>, simplex: &[DVec3], mut best: Separation<DVec3>) -> Separation<DVec3> {
    let mut points: SmallVec<[DVec3; 24]> = tetrahedron(support, simplex).into_iter().collect();
    let facet = |points: &[DVec3], corners: [u32; 3]| {
        let placed = corners.map(|corner| points[corner as usize]);
        let plane =
            Triangle::normal_of(placed).map(|normal| Separation { gap: -normal.dot(placed[0]), normal });
        Facet { corners, plane: plane.unwrap_or(Separation { gap: f64::NEG_INFINITY, normal: DVec3::ZERO }) }
    };
    let mut facets: SmallVec<[Facet; 32]> = [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]]
        .into_iter()
        .map(|corners| facet(&points, corners))
        .collect();
    let tolerance = FEW_ULPS * points.iter().map(|point| point.max_norm()).fold(0.0, f64::max);
    while points.len() < MAX_POINTS
        && let Some(near) = facets.iter().map(|it| it.plane).reduce(|a, b| if b.gap > a.gap { b } else { a })
        && near.gap - best.gap > tolerance
    {
        let new = support(near.normal);
        let plane = Separation { gap: -new.dot(near.normal), ..near };
        best = if plane.gap > best.gap { plane } else { best };
        if near.gap - best.gap <= tolerance || points.contains(&new) {
            break;
        }
        // The facets that the new point is in front of make way for a cone from their rim.
        let mut rim: SmallVec<[[u32; 2]; 16]> = SmallVec::new();
        facets.retain(|Facet { corners, plane }| {
            let stays = plane.normal.dot(new) + plane.gap <= 0.5 * tolerance;
            for [from, to] in edges_of_facet(*corners).into_iter().filter(|_| !stays) {
                match rim.iter().position(|edge| *edge == [to, from]) {
                    Some(place) => _ = rim.swap_remove(place),
                    None => rim.push([from, to]),
                }
            }
            stays
        });
        points.push(new);
        facets.extend(rim.into_iter().map(|[from, to]| facet(&points, [from, to, points.len() as u32 - 1])));
    }
    best
}

/// Some `known` points and as many more as make a solid, with the last behind the first three.
fn tetrahedron(support: Support<'_>, known: &[DVec3]) -> [DVec3; 4] {
    let a = known[0];
    let farthest = |direction: DVec3| {
        let [one, other] = [direction, -direction].map(support);
        if (one - a).dot(direction) >= (a - other).dot(direction) { one } else { other }
    };
    let b = known.get(1).copied().unwrap_or_else(|| farthest(DVec3::X));
    let c = known.get(2).copied().unwrap_or_else(|| farthest((b - a).any_orthogonal_vector()));
    let normal = (b - a).cross(c - a);
    let d = known.get(3).copied().unwrap_or_else(|| farthest(normal));
    if normal.dot(d - a) > 0.0 { [a, c, b, d] } else { [a, b, c, d] }
}
