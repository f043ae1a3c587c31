//! Cutting a figure into convex ones.

use std::collections::BTreeMap;

use earcut::Earcut;
use glam::{DVec2, dvec2};

use crate::geometry::{Aabb, Collider, Rotation, Shape, ShapeError};
use crate::import::Figure;

/// The most corners of an outline that meets itself. Cutting it up can take time that grows with the cube of this.
const MAX_TANGLED_CORNERS: usize = 500;

type Edge = [DVec2; 2];

/// Convex figures that cover just what `figure` does. A line becomes thin walls, as does a polygon with no area.
pub(super) fn pieces(figure: &Figure) -> Result<Vec<Figure>, ShapeError> {
    let wall = |[from, to]: Edge| Figure::Capsule { from, to, radius: 0.0 };
    let mut ring = match figure {
        Figure::Polygon(points) => points.clone(),
        Figure::Polyline(points) => {
            return Ok(points.windows(2).map(|ends| wall([ends[0], ends[1]])).collect());
        }
        _ => return Ok(vec![figure.clone()]),
    };
    ring.dedup();
    ring.truncate(ring.len() - usize::from(ring.first() == ring.last()));
    let edges = Vec::from_iter((0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]]));
    match Collider::new(&Shape::Polygon { points: ring.clone(), holes: Vec::new() }, &Rotation::default()) {
        Err(ShapeError::NoArea) => Ok(edges.into_iter().map(wall).collect()),
        Ok(collider) if !collider.has_parts() => Ok(vec![figure.clone()]),
        _ if meetings(&edges).next().is_none() => Ok(triangles(&ring)),
        _ if ring.len() <= MAX_TANGLED_CORNERS => Ok(trapezoids(&edges)),
        _ => Err(ShapeError::TooMany(
            "corners of an outline that crosses or touches itself",
            MAX_TANGLED_CORNERS,
        )),
    }
}

/// Of a `ring` that never meets itself. They have no corners but its own.
fn triangles(ring: &[DVec2]) -> Vec<Figure> {
    let mut ears: Vec<usize> = Vec::new();
    Earcut::new().earcut(ring.iter().map(DVec2::to_array), &[], &mut ears);
    ears.chunks(3).map(|ear| Figure::Polygon(ear.iter().map(|&corner| ring[corner]).collect())).collect()
}

/// The pairs of a ring's `edges` that cross or touch, other than neighbours.
fn meetings(edges: &[Edge]) -> impl Iterator<Item = [Edge; 2]> {
    let mut boxes = Vec::from_iter(edges.iter().map(|&edge| Aabb::around(edge)).zip(0usize..));
    boxes.sort_by(|(a, _), (b, _)| a.min.x.total_cmp(&b.min.x));
    let reaches = |edge: Edge, [from, to]: Edge| side(edge, from) * side(edge, to) <= 0.0;
    (0..boxes.len()).flat_map(move |place| {
        let (own, a) = boxes[place];
        let near = boxes[place + 1..].iter().take_while(|(other, _)| other.min.x <= own.max.x);
        let near = near.filter(|(other, _)| other.min.y <= own.max.y && own.min.y <= other.max.y);
        let apart = near.filter(|(_, b)| ![1, edges.len() - 1].contains(&a.abs_diff(*b)));
        Vec::from_iter(
            apart.map(|&(_, b)| [edges[a], edges[b]]).filter(|&[a, b]| reaches(a, b) && reaches(b, a)),
        )
    })
}

/// Positive if `point` is left of the edge's line, and zero only if it is exactly on it.
fn side([from, to]: Edge, point: DVec2) -> f64 {
    let [a, b, c] = [from, to, point].map(|point| robust::Coord { x: point.x, y: point.y });
    robust::orient2d(a, b, c)
}

/// What is inside a ring's `edges` by the even-odd rule. Between two heights at which edges end or meet, they keep
/// their order from left to right, and every other gap is inside.
fn trapezoids(edges: &[Edge]) -> Vec<Figure> {
    let crossings = meetings(edges).filter_map(|[edge, [from, to]]| {
        let (before, after) = (side(edge, from), side(edge, to));
        (before * after < 0.0).then(|| from.y + (to.y - from.y) * (before / (before - after)))
    });
    let mut heights = Vec::from_iter(edges.iter().map(|[from, _]| from.y).chain(crossings));
    heights.sort_by(f64::total_cmp);
    heights.dedup();

    let at = |edge: usize, y: f64| match edges[edge] {
        [_, to] if y == to.y => to,
        [from, to] => dvec2(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y), y),
    };
    // A trapezoid grows for as long as the same two edges bound it. These are its sides, and its lowest height.
    let (mut open, mut pieces) = (BTreeMap::<[usize; 2], f64>::new(), Vec::new());
    for (index, &low) in heights.iter().enumerate() {
        let high = heights.get(index + 1).copied().unwrap_or(f64::INFINITY);
        let spans = |&edge: &usize| {
            edges[edge][0].y.min(edges[edge][1].y) <= low && high <= edges[edge][0].y.max(edges[edge][1].y)
        };
        let mut order = Vec::from_iter(
            (0..edges.len()).filter(spans).map(|edge| (at(edge, low).x + at(edge, high).x, edge)),
        );
        order.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let gaps = order.chunks_exact(2).map(|sides| [sides[0].1, sides[1].1]);
        let next = gaps.map(|sides| (sides, open.remove(&sides).unwrap_or(low))).collect();
        for ([left, right], foot) in std::mem::replace(&mut open, next) {
            // Where the sides meet, rounding may leave them crossed.
            let level = |y: f64| [at(left, y), at(right, y).max(at(left, y))];
            let ([a, b], [d, c]) = (level(foot), level(low));
            pieces.push(Figure::Polygon(vec![a, b, c, d]));
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::{Rng, SeedableRng};

    use super::super::{part, placed};
    use super::*;

    fn is_inside(ring: &[DVec2], point: DVec2) -> bool {
        let edges = ring.iter().zip(ring.iter().cycle().skip(1));
        let across = edges.filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
        across.filter(|(a, b)| a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) > point.x).count() % 2 == 1
    }

    /// Corners on a small grid often repeat, lie on other edges, and make edges run along each other.
    #[test]
    fn parts_cover_once_what_the_even_odd_rule_fills() {
        let mut random = Pcg32::seed_from_u64(1);
        let mut below = |count: u32| f64::from(random.next_u32() % count);
        for round in 0..2000 {
            let (size, unit) = [(4, 1.0), (7, 0.1), (1000, 0.016)][round % 3];
            let ring = Vec::from_iter((0..3 + round % 10).map(|_| dvec2(below(size), below(size)) * unit));
            let pieces = pieces(&Figure::Polygon(ring.clone())).unwrap();
            let shift = dvec2(4096.0, -160.0);
            let parts =
                pieces.iter().filter_map(|piece| part::<DVec2>(placed(piece, |point| point + shift, 0.1)));
            let parts = Vec::from_iter(parts.map(|part| part.shape));
            for _ in 0..40 {
                let point =
                    dvec2(below(999_983) + 0.31, below(999_979) + 0.57) * 1e-6 * f64::from(size) * unit;
                let holds = |it: &&Shape<DVec2>| matches!(it, Shape::Polygon { points, .. } if is_inside(points, (point + shift) * 0.1));
                assert_eq!(
                    parts.iter().filter(holds).count(),
                    usize::from(is_inside(&ring, point)),
                    "{ring:?} {point}"
                );
            }
        }
    }
}
