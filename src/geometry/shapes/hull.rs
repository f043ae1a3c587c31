//! A convex core with a radius: the general form of every convex shape.

use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

use super::convex_hull::{ConvexHull, edges_of_facet};
use super::polyhedron::{Polyhedron, facets_by_edge, leader};
use super::triangle::Triangle;
use crate::geometry::math::{Aabb, Angular, DRIFT, Rotation, Vector, VectorExt, right_of};

/// It is quicker to try all of a polyhedron's vertices, if it has no more than this, than to climb.
const FEW_VERTICES: usize = 16;

/// Half the thickness of a sliver, as a share of its length: more than rounding, too little to
/// show in a time.
const SLIVER: f64 = 1e-11;

/// A 3D box has this many vertices. In 2D only a polygon has more, and it lists them in order.
const BOX_VERTICES: usize = 8;

/// A triangle less high than this share of its base gets faces across its ends. Its sides alone, moved out by a
/// rounding, would meet far beyond them.
const NEEDLE: f64 = 1e-2;

/// A plane with the core on its inner side, touching it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face<V> {
    /// Unit, outward.
    pub normal: V,
    /// The plane's distance from the origin along the normal.
    pub height: f64,
}

impl<V: Vector> Face<V> {
    /// How far `point` is outside the plane.
    #[inline]
    pub fn gap(&self, point: V) -> f64 {
        self.normal.dot(point) - self.height
    }
}

/// Everything within `radius` of a point, a segment, a triangle, or a convex polygon or polyhedron. Inline
/// capacities fit a 3D box.
#[derive(Clone, Debug)]
pub(crate) struct Hull<V> {
    pub vertices: SmallVec<[V; BOX_VERTICES]>,
    /// Pairs of vertices. A lone point has none.
    pub edges: SmallVec<[[u32; 2]; 12]>,
    /// A segment has a face across each end, and in 2D along each side. A triangle has its two sides, and then its rim.
    pub faces: SmallVec<[Face<V>; 6]>,
    /// The unit directions of its edges, unless it is a polygon. A box has just three.
    pub directions: SmallVec<[V; 3]>,
    /// Of a polyhedron other than a box.
    pub polyhedron: Option<Arc<Polyhedron<V>>>,
    pub radius: f64,
    /// The least width, radius included.
    pub width: f64,
    /// What was added to each side of a thin wall, which the width leaves out.
    pub skin: f64,
    /// Of a polygon: more than rounding can make it seem dented by.
    dent: f64,
}

impl<V: Vector> Hull<V> {
    pub fn ball(centre: V, radius: f64) -> Self {
        let (edges, faces, directions) = Default::default();
        Self {
            vertices: smallvec![centre],
            edges,
            faces,
            directions,
            polyhedron: None,
            radius,
            width: 2.0 * radius,
            skin: 0.0,
            dent: 0.0,
        }
    }

    pub fn capsule([from, to]: [V; 2], radius: f64) -> Self {
        let Some(along) = (to - from).direction() else { return Self::ball(from, radius) };
        let mut hull = Self::ball(from, radius);
        hull.vertices.push(to);
        hull.edges.push([0, 1]);
        hull.directions.push(along);
        hull.add_slab(along);
        if V::DIM == 2 {
            hull.add_slab(right_of(along));
        }
        hull
    }

    /// A box that turns builds one for each manifold, so this fills whole arrays.
    #[inline(always)]
    pub fn cuboid(half: V, rotation: &Rotation<V>) -> Self {
        const EDGES_2D: [[u32; 2]; 4] = [[0, 1], [2, 3], [0, 2], [1, 3]];
        const EDGES_3D: [[u32; 2]; 12] =
            [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];
        let mut axes = [V::ZERO; 3];
        let mut faces = [Face { normal: V::ZERO, height: 0.0 }; 6];
        for axis in 0..V::DIM {
            axes[axis] = rotation.apply(V::along_axis(axis, 1.0));
            faces[2 * axis] = Face { normal: axes[axis], height: half[axis] };
            faces[2 * axis + 1] = Face { normal: -axes[axis], height: half[axis] };
        }
        Self {
            vertices: SmallVec::from_buf_and_len(box_corners(half, rotation), 1 << V::DIM),
            edges: SmallVec::from_slice(if V::DIM == 2 { &EDGES_2D } else { &EDGES_3D }),
            faces: SmallVec::from_buf_and_len(faces, 2 * V::DIM),
            directions: SmallVec::from_buf_and_len(axes, V::DIM),
            polyhedron: None,
            radius: 0.0,
            width: 2.0 * half.least(),
            skin: 0.0,
            dent: 0.0,
        }
    }

    /// A convex 2D polygon, from an anticlockwise ring without repeats.
    pub fn polygon(ring: &[V]) -> Self {
        let mut hull = Self::ball(V::ZERO, 0.0);
        hull.vertices = ring.into();
        hull.width = f64::INFINITY;
        hull.dent = DRIFT * Aabb::around(ring.iter().copied()).max_norm();
        let next = |index: usize| (index + 1) % ring.len();
        // The vertex deepest behind each face only ever moves on round the ring.
        let mut deepest = 1;
        for (index, &start) in ring.iter().enumerate() {
            let Some(normal) = right_of(ring[next(index)] - start).direction() else { continue };
            let face = Face { normal, height: normal.dot(start) };
            while next(deepest) != index && face.gap(ring[next(deepest)]) <= face.gap(ring[deepest]) {
                deepest = next(deepest);
            }
            hull.width = hull.width.min(face.gap(ring[deepest]).abs());
            hull.faces.push(face);
            hull.edges.push([index as u32, next(index) as u32]);
        }
        hull
    }

    /// One with no area is its longest edge.
    pub fn triangle(triangle: &Triangle<V>) -> Self {
        let [a, b, c] = triangle.corners;
        let Some(normal) = triangle.normal else { return Self::capsule([a, b], 0.0) };
        let mut hull = Self::ball(a, 0.0);
        hull.vertices.extend([b, c]);
        hull.edges.extend([[0, 1], [1, 2], [2, 0]]);
        hull.add_slab(normal);
        for along in triangle.edges().into_iter().filter_map(|[from, to]| (to - from).direction()) {
            let outwards = along.bracket(normal);
            hull.directions.push(along);
            hull.faces.push(Face { normal: outwards, height: hull.support(outwards) });
        }
        if -hull.faces[2].gap(c) < NEEDLE * (b - a).max_norm() {
            hull.add_slab(hull.directions[0]);
        }
        hull
    }

    /// Facets that lie in one plane make one face, with no edge between them.
    pub fn polyhedron(shell: &ConvexHull<V>, rotation: &Rotation<V>) -> Self {
        let vertices = shell.corners.iter().map(|&corner| rotation.apply(corner)).collect();
        let mut hull = Self { vertices, width: f64::INFINITY, ..Self::ball(V::ZERO, 0.0) };
        let (mut polyhedron, left_of) = (Polyhedron::new(shell, rotation), facets_by_edge(&shell.facets));
        let normals: Vec<Option<V>> =
            shell.triangles().map(|corners| Triangle::new(corners).normal).collect();
        let are_level =
            |a: usize, b: usize| normals[a].zip(normals[b]).is_some_and(|(a, b)| (a - b).max_norm() <= DRIFT);
        let mut is_taken = vec![false; normals.len()];
        for first in 0..normals.len() {
            let normal = normals[first].filter(|_| !is_taken[first]).map(|normal| rotation.apply(normal));
            let (face, mut open) = (hull.faces.len() as u32, vec![first]);
            while let Some(facet) = open.pop() {
                if std::mem::replace(&mut is_taken[facet], true) {
                    continue;
                }
                for edge @ [from, to] in edges_of_facet(shell.facets[facet]) {
                    let ((_, ours), (other, theirs)) = (left_of[&edge], left_of[&[to, from]]);
                    let faces = &mut polyhedron.faces[from as usize];
                    faces.extend(normal.map(|_| face).filter(|face| faces.last() != Some(face)));
                    if are_level(facet, other) {
                        open.push(other);
                    } else if from < to {
                        hull.add_ridge(&mut polyhedron, edge, [ours, theirs]);
                    }
                }
            }
            if let Some(normal) = normal {
                let reach = |direction: V| hull.vertices[polyhedron.top(direction) as usize].dot(direction);
                hull.width = hull.width.min(reach(normal) + reach(-normal));
                hull.faces.push(Face { normal, height: reach(normal) });
            }
        }
        Self { polyhedron: Some(Arc::new(polyhedron)), ..hull }
    }

    /// Adds an edge, given a further vertex of each of its faces.
    fn add_ridge(&mut self, polyhedron: &mut Polyhedron<V>, edge: [u32; 2], apexes: [u32; 2]) {
        let from_start = |vertex: u32| self.vertices[vertex as usize] - self.vertices[edge[0] as usize];
        let Some(along) = from_start(edge[1]).direction() else { return };
        let wing = |apex: u32| along.bracket(from_start(apex)).bracket(along).direction().unwrap_or(V::ZERO);
        polyhedron.add_edge(edge, apexes.map(wing));
        self.edges.push(edge);
        self.directions.push(along);
    }

    #[inline]
    pub fn is_triangle(&self) -> bool {
        V::DIM == 3 && self.vertices.len() == 3
    }

    /// Whether it is a polyhedron other than a box.
    #[inline]
    pub fn is_polyhedron(&self) -> bool {
        V::DIM == 3 && self.polyhedron.is_some()
    }

    pub fn bounds(&self) -> Aabb<V> {
        Aabb::around(self.vertices.iter().copied()).grown(self.radius)
    }

    pub fn moved(mut self, offset: V) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex += offset);
        self.faces.iter_mut().for_each(|face| face.height += face.normal.dot(offset));
        Self { dent: self.dent + DRIFT * offset.max_norm(), ..self }
    }

    /// The same, unless it is a thin wall. That gets just enough thickness not to slip end-on through a seam.
    pub fn thickened(&self) -> Self {
        if self.width > 0.0 { self.clone() } else { Self::sliver([self.vertices[0], self.vertices[1]]) }
    }

    /// A thin wall as a sliver, with its ends where they were.
    pub fn sliver([from, to]: [V; 2]) -> Self {
        let across = right_of(to - from) * SLIVER;
        let mut hull = Self::capsule([from, to], 0.0);
        hull.vertices = smallvec![from + across, to + across, to - across, from - across];
        hull.edges = smallvec![[0, 1], [1, 2], [2, 3], [3, 0]];
        hull.faces =
            hull.faces.iter().map(|face| Face { height: hull.support(face.normal), ..*face }).collect();
        Self { skin: across.length(), ..hull }
    }

    /// Not for a polyhedron, which has too much to turn.
    pub fn turn(&mut self, rotation: &Rotation<V>) -> &Self {
        let normals = self.faces.iter_mut().map(|face| &mut face.normal);
        let vectors = self.vertices.iter_mut().chain(&mut self.directions).chain(normals);

        vectors.for_each(|vector| *vector = rotation.apply(*vector));
        self
    }

    /// The vertices of one face of a box or a polygon, in order round it.
    pub fn vertices_of(&self, face: usize) -> SmallVec<[u32; BOX_VERTICES]> {
        if V::DIM == 3 {
            let [own, one, other] = [0, 1, 2].map(|step| 1 << ((face / 2 + step) % 3));
            let first = if face.is_multiple_of(2) { own } else { 0 };
            return SmallVec::from_slice(&[0, one, one | other, other].map(|bits| first | bits));
        }
        let depth = |[from, to]: &&[u32; 2]| {
            -self.faces[face].gap(self.vertices[*from as usize] + self.vertices[*to as usize])
        };
        self.edges
            .iter()
            .min_by(|a, b| depth(a).total_cmp(&depth(b)))
            .map_or_else(SmallVec::new, |ends| ends[..].into())
    }

    /// The vertex that leads along a direction.
    #[inline(always)]
    pub fn top(&self, direction: V) -> u32 {
        match &self.polyhedron {
            Some(polyhedron) if V::DIM == 3 && self.vertices.len() > FEW_VERTICES => {
                polyhedron.top(direction)
            }
            _ if V::DIM == 3 || self.vertices.len() <= BOX_VERTICES => leader(&self.vertices, direction),
            _ => self.climb(direction, self.vertex_facing(direction)) as u32,
        }
    }

    /// How far the core reaches along a unit vector.
    #[inline]
    pub fn support(&self, direction: V) -> f64 {
        self.support_near(direction, &mut None)
    }

    /// As [`support`](Self::support), for each of a series of directions that turn little by little.
    /// `last` keeps a large polygon's leading vertex from one to the next.
    #[inline]
    pub fn support_near(&self, direction: V, last: &mut Option<usize>) -> f64 {
        if self.is_polyhedron() {
            return self.vertices[self.top(direction) as usize].dot(direction);
        }
        if V::DIM == 3 || self.vertices.len() <= BOX_VERTICES {
            return self
                .vertices
                .iter()
                .map(|vertex| vertex.dot(direction))
                .fold(f64::NEG_INFINITY, f64::max);
        }
        let top = self.climb(direction, last.unwrap_or_else(|| self.vertex_facing(direction)));
        *last = Some(top);
        self.vertices[top].dot(direction)
    }

    /// A polygon's vertex that leads along `direction`, or one near it.
    fn vertex_facing(&self, direction: V) -> usize {
        let turn = |to: V| turn_between(self.faces[0].normal, to);
        let wanted = turn(direction);
        let face = self.faces.partition_point(|face| turn(face.normal) < wanted);
        self.edges[face % self.edges.len()][0] as usize
    }

    /// A polygon's vertex that leads along `direction`. It walks each way round from `start` until
    /// it is surely going down, so the height is the same to the last bit as that of trying them all.
    fn climb(&self, direction: V, start: usize) -> usize {
        let (mut top, mut best) = (start, self.vertices[start].dot(direction));
        let mut goes_on = |index: usize| {
            let height = self.vertices[index].dot(direction);
            if height > best {
                (top, best) = (index, height);
            }
            height >= best - self.dent
        };
        let others = (start + 1..self.vertices.len()).chain(0..start);
        others.clone().all(&mut goes_on);
        others.rev().all(&mut goes_on);
        top
    }

    pub fn segments(&self) -> impl Iterator<Item = [V; 2]> {
        self.edges.iter().map(|edge| edge.map(|index| self.vertices[index as usize]))
    }

    fn add_slab(&mut self, axis: V) {
        for normal in [axis, -axis] {
            self.faces.push(Face { normal, height: self.support(normal) });
        }
    }
}

/// Bit `axis` of a corner's index says whether it is on the upper side. In 2D only the first four count.
#[inline(always)]
pub(crate) fn box_corners<V: Vector>(half: V, rotation: &Rotation<V>) -> [V; BOX_VERTICES] {
    let mut corners = [V::ZERO; BOX_VERTICES];
    for axis in 0..V::DIM {
        let step = rotation.axis(axis) * half[axis];
        for low in 0..1 << axis {
            (corners[low], corners[low | 1 << axis]) = (corners[low] - step, corners[low] + step);
        }
    }
    corners
}

/// A number from 0 to 4 that grows with the angle anticlockwise between two 2D unit vectors.
pub(crate) fn turn_between<V: Vector>(from: V, to: V) -> f64 {
    let (cos, sin) = (from.dot(to), from.dot(right_of(to)));
    let share = cos / (cos.abs() + sin.abs());
    if sin >= 0.0 { 1.0 - share } else { 3.0 + share }
}
