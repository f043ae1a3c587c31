//! Where the parts of one shape adjoin.
//!
//! A normal at a seam is the shape's own only if no part across it rises above that plane. So a flat seam admits just
//! the face's normal, a convex one the normals between its faces, and a concave one none: the active edges of Jolt
//! and Box3D, without their threshold angle. Seams are found by geometry and not by shared vertex numbers, so
//! T-junctions, unwelded meshes and overlapping solids have them too.

use std::sync::OnceLock;

use super::hull::{Face, Hull};
use super::parts::Parts;
use super::ring::away_from_segment;
use super::tree::Course;
use crate::geometry::math::{Vector, VectorExt};

/// Parts adjoin across a gap of this share of their coordinates, since files hold points in single precision.
const WELD: f64 = 4.0 * f32::EPSILON as f64;

/// Far from the origin, that could swallow a small part. It may claim this share of the part's size.
const WELD_OF_SIZE: f64 = 1e-4;

/// A segment, or a point, that a part shares with a neighbour.
#[derive(Debug)]
pub(crate) struct Seam<V> {
    pub ends: [V; 2],
    pub neighbour: u32,
}

/// Each part's are found once, when it is first touched near its rim. Most of a large level never is.
#[derive(Debug, Default)]
pub(crate) struct Seams<V>(OnceLock<Vec<OfPart<V>>>);

type OfPart<V> = OnceLock<Box<[Seam<V>]>>;

impl<V: Vector> Seams<V> {
    pub fn of(&self, parts: &Parts<V>, part: u32) -> &[Seam<V>] {
        let all = self.0.get_or_init(|| (0..parts.count()).map(|_| OnceLock::new()).collect());
        all[part as usize].get_or_init(|| find(parts, part).into())
    }
}

fn find<V: Vector>(parts: &Parts<V>, part: u32) -> Vec<Seam<V>> {
    let (own, mut seams) = (parts.hull(part), Vec::new());
    let bounds = own.bounds();
    let weld = (WELD * bounds.max_norm()).min(WELD_OF_SIZE * bounds.size().max_norm());
    parts.tree().for_leaves_on(&Course::within(bounds.grown(weld)), &mut |neighbour| {
        if neighbour != part {
            let other = parts.hull(neighbour);
            let shared = rim_within(&own, &other, weld).chain(rim_within(&other, &own, weld));
            seams.extend(shared.map(|ends| Seam { ends, neighbour }));
        }
    });
    seams
}

/// The stretches of a hull's edges that lie in a `solid`. A rounded hull has no edges on its surface.
fn rim_within<V: Vector>(hull: &Hull<V>, solid: &Hull<V>, weld: f64) -> impl Iterator<Item = [V; 2]> {
    let edges = hull.segments().filter(|_| hull.radius == 0.0);
    edges.filter_map(move |edge| match solid.vertices[..] {
        [from, .., to] | [from @ to] if solid.vertices.len() <= 2 => {
            let is_in = |end: &V| away_from_segment([from, to], *end).length() <= solid.radius + weld;
            let mut ends = edge.into_iter().filter(is_in);
            ends.next().map(|first| [first, ends.next().unwrap_or(first)])
        }
        _ => solid.faces.iter().try_fold(edge, |edge, face| behind(edge, face, weld)),
    })
}

/// The part of a segment that is no more than `margin` in front of a plane.
fn behind<V: Vector>([from, to]: [V; 2], face: &Face<V>, margin: f64) -> Option<[V; 2]> {
    let [before, after] = [from, to].map(|end| face.gap(end) - margin);
    let crossing = || from + (to - from) * (before / (before - after));
    match [before <= 0.0, after <= 0.0] {
        [true, true] => Some([from, to]),
        [true, false] => Some([from, crossing()]),
        [false, true] => Some([crossing(), to]),
        [false, false] => None,
    }
}
