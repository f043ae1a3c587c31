//! What one convex piece shows to a contact: a face, an edge or a corner.

use smallvec::{SmallVec, smallvec};

use super::patch::{Patch, leading_ring};
use crate::geometry::math::{Vector, VectorExt};
use crate::geometry::pair::{Convex, Features};
use crate::geometry::shapes::Face;

/// What leans further from the contact's plane than this cosine gives no useful heights.
const LEAST_ALIGNMENT: f64 = 0.1;

/// A polyhedron whose faces all lean further than this cosine meets the plane with an edge. A box never does.
const EDGE_ON: f64 = 0.5;

/// Corners of a polyhedron within this share of its size of a face's plane bear with that face. Files hold points
/// in single precision, which breaks a flat face into many.
const FLAT: f64 = 1e-6;

/// The face of a hull's core that looks most nearly along some direction, or its one edge.
pub(crate) struct Facing<V> {
    /// In order round it: their numbers in the hull, and where they are.
    pub vertices: Features,
    pub corners: Patch<V>,
    pub plane: Face<V>,
    /// The cosine between its normal and that direction.
    pub alignment: f64,
    pub radius: f64,
}

impl<V: Vector> Facing<V> {
    pub fn of(convex: Convex<'_, V>, position: V, direction: V) -> Self {
        let hull = convex.hull;
        let (vertices, normal) = if hull.is_triangle() || hull.is_polyhedron() {
            leading_feature(convex, direction)
        } else if hull.vertices.len() > 2 {
            let alignment = |&face: &usize| hull.faces[face].normal.dot(direction);
            let best =
                (0..hull.faces.len()).max_by(|a, b| alignment(a).total_cmp(&alignment(b))).unwrap_or(0);
            (hull.vertices_of(best), hull.faces[best].normal)
        } else {
            ((0..hull.vertices.len() as u32).collect(), across(&hull.directions, direction))
        };
        // What is seen end on shows only its near end.
        let is_steep = normal.dot(direction) < LEAST_ALIGNMENT;
        let (vertices, normal) =
            if is_steep { (smallvec![convex.top(direction)], direction) } else { (vertices, normal) };
        let corners: Patch<V> = vertices.iter().map(|&vertex| convex.vertex(vertex) + position).collect();
        let plane = Face { normal, height: normal.dot(corners[0]) };
        Self { vertices, corners, plane, alignment: normal.dot(direction), radius: hull.radius }
    }

    /// The better face cuts the other to size. A true face is better than an edge, and that than a point.
    pub fn merit(&self) -> f64 {
        self.corners.len().min(V::DIM) as f64 + self.alignment
    }

    /// The number of the vertex that is nearest to a point.
    pub fn vertex_near(&self, point: V) -> u32 {
        let distance = |&place: &usize| (self.corners[place] - point).length_squared();
        self.vertices[(0..self.corners.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)]
    }

    /// Whether its corners are all within `tolerance` of a plane.
    pub fn lies_in(&self, plane: &Face<V>, tolerance: f64) -> bool {
        self.corners.iter().all(|&corner| plane.gap(corner).abs() <= tolerance)
    }
}

/// The unit vector nearest to `direction` that is at right angles to some `edges`, which are unit vectors.
fn across<V: Vector>(edges: &[V], direction: V) -> V {
    edges.iter().fold(direction, |rest, &edge| rest - edge * edge.dot(rest)).direction().unwrap_or(V::ZERO)
}

/// The vertices and the normal of what a triangle or a polyhedron shows along `direction`. The face that looks most
/// nearly that way need not hold the place that touches. Those beside the most level edge at the top do.
fn leading_feature<V: Vector>(convex: Convex<'_, V>, direction: V) -> (Features, V) {
    let (hull, top) = (convex.hull, convex.top(direction));
    let slope = |edge: &u32| convex.direction(*edge).dot(direction).abs();
    let at_top =
        convex.directions_at(&[top]).into_iter().filter(|&edge| hull.edges[edge as usize].contains(&top));
    let edge = at_top.min_by(|a, b| slope(a).total_cmp(&slope(b)));
    let ends = edge.map_or([top; 2], |edge| hull.edges[edge as usize]);
    let flat = FLAT * hull.polyhedron.as_ref().map_or(0.0, |polyhedron| polyhedron.diameter);
    let is_beside = |&face: &u32| match hull.is_triangle() {
        true => face < 2,
        false => ends.iter().all(|&end| hull.faces[face as usize].gap(hull.vertices[end as usize]) >= -flat),
    };
    let beside = convex.faces_at(&[top]).into_iter().filter(is_beside).map(|face| convex.face_normal(face));
    let normal = beside.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
    match (edge, normal.filter(|normal| normal.dot(direction) >= EDGE_ON)) {
        (Some(edge), None) => (ends[..].into(), across(&[convex.direction(edge)], direction)),
        (_, Some(normal)) if hull.is_triangle() => (SmallVec::from_slice(&[0, 1, 2]), normal),
        (_, normal) => (leading_ring(convex, normal.unwrap_or(direction), flat), normal.unwrap_or(direction)),
    }
}
