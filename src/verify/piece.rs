//! Distances between convex pieces, the slow and plain way.
//!
//! Along any direction, two pieces leave a gap, and the widest such gap is their signed distance. Only a few
//! directions can be the widest, so all of those are tried. The simulator lends nothing but the facets of a hull,
//! as directions to try. Were they wrong, a gap would seem too narrow, and never too wide.

use glam::{DMat3, DVec3};

use super::facet::{Facet, reach_from};
use crate::geometry::{Aabb, ConvexHull, Rotation, Vector, VectorExt};

/// A direction is a wall's normal if it differs by less than this angle, which is only rounding.
const SAME_AS_WALL: f64 = 1e-12;

/// An edge is outermost if it is within this share of its piece's size of being so. Nearly parallel edges give
/// their direction few digits.
const LEVEL_EDGE: f64 = 1e-6;

/// Everything within `radius` of the convex hull of some corners, or one side of a wall.
pub(super) struct Piece<V> {
    pub corners: Vec<V>,
    pub edges: Vec<[V; 2]>,
    /// In 3D, a vector along each set of parallel edges.
    runs: Vec<V>,
    /// The unit vector out of each face. There is at least one.
    normals: Vec<V>,
    pub radius: f64,
    /// The least across any face.
    pub width: f64,
    /// Whether it is everything behind its one corner, as seen along its one normal.
    pub is_wall: bool,
    pub bounds: Aabb<V>,
}

/// How far apart two pieces are: negative when they overlap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap<V> {
    pub distance: f64,
    /// The unit vector along which that is measured, from the first piece towards the second.
    pub direction: V,
}

impl<V: Vector> Piece<V> {
    fn new(corners: Vec<V>, edges: Vec<[V; 2]>, normals: Vec<V>, radius: f64) -> Self {
        let bounds = Aabb::around(corners.iter().copied()).grown(radius);
        let piece =
            Self { corners, edges, runs: Vec::new(), normals, radius, width: 0.0, is_wall: false, bounds };
        let widths = piece.normals.iter().map(|&normal| piece.reach(normal) + piece.reach(-normal));
        Self { width: widths.fold(f64::INFINITY, f64::min), ..piece }
    }

    pub fn wall(inwards: V) -> Self {
        let point = Self::ball(0.0);
        Self { normals: vec![inwards], is_wall: true, bounds: point.bounds.grown(f64::INFINITY), ..point }
    }

    pub fn ball(radius: f64) -> Self {
        Self::capsule([V::ZERO; 2], radius)
    }

    pub fn capsule(ends @ [from, to]: [V; 2], radius: f64) -> Self {
        let corners = if from == to { vec![from] } else { ends.into() };
        let runs = if V::DIM == 3 && from != to { vec![to - from] } else { Vec::new() };
        Self { runs, ..Self::new(corners, vec![ends], both_ways(across(to - from)).into(), radius) }
    }

    pub fn polygon(corners: Vec<V>) -> Self {
        let edges: Vec<[V; 2]> = edges_of(&corners).filter(|[from, to]| from != to).collect();
        let middle = mean(&corners);
        let outwards =
            |&[from, to]: &[V; 2]| across(to - from) * across(to - from).dot(from - middle).signum();
        let normals = edges.iter().map(outwards).collect();
        Self::new(corners, edges, normals, 0.0)
    }

    pub fn cuboid(size: V, rotation: &Rotation<V>) -> Self {
        let is_upper = |corner: usize, axis: usize| corner >> axis & 1 == 1;
        let corner = |corner: usize| {
            rotation.apply(V::from_fn(|axis| size[axis] * if is_upper(corner, axis) { 0.5 } else { -0.5 }))
        };
        let edges = (0..1 << V::DIM).flat_map(|from| {
            let onwards = (0..V::DIM).filter(move |&axis| !is_upper(from, axis));
            onwards.map(move |axis| [from, from | 1 << axis].map(corner))
        });
        let axes = || (0..V::DIM).map(|axis| rotation.apply(V::along_axis(axis, 1.0)));
        let (corners, normals) =
            ((0..1 << V::DIM).map(corner).collect(), axes().flat_map(both_ways).collect());
        Self {
            runs: axes().filter(|_| V::DIM == 3).collect(),
            ..Self::new(corners, edges.collect(), normals, 0.0)
        }
    }

    pub fn triangle(corners @ [a, b, c]: [V; 3]) -> Self {
        let edges: Vec<[V; 2]> = edges_of(&corners).collect();
        let runs: Vec<V> = edges.iter().map(|&[from, to]| to - from).collect();
        let normal = normal_of([a, b, c]).unwrap_or_else(|| across(runs[0] - runs[1]));
        Self { runs, ..Self::new(corners.into(), edges, both_ways(normal).into(), 0.0) }
    }

    pub fn hull(points: &[V]) -> Option<Self> {
        let hull = ConvexHull::of(points).ok()?;
        if V::DIM == 2 {
            return Some(Self::polygon(hull.corners));
        }
        let sides =
            hull.facets.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[from, to]| from < to);
        let edges: Vec<[V; 2]> = sides.map(|ends| ends.map(|end| hull.corners[end as usize])).collect();
        let (runs, normals) =
            (edges.iter().map(|&[from, to]| to - from).collect(), hull.triangles().filter_map(normal_of));
        Some(Self { runs, ..Self::new(points.into(), edges, normals.collect(), 0.0) })
    }

    /// The piece after a turn about the origin. A wall never turns.
    pub fn turned(&self, turn: DMat3) -> Self {
        if self.is_wall {
            return Self::wall(self.normals[0]);
        }
        let turned = |vector: V| V::from_3d(turn * vector.to_3d());
        let all = |vectors: &[V]| vectors.iter().copied().map(turned).collect();
        Self { runs: all(&self.runs), normals: all(&self.normals), ..self.with_points(turned) }
    }

    pub fn moved(self, offset: V) -> Self {
        let points = self.with_points(|point| point + offset);
        Self { runs: self.runs, normals: self.normals, ..points }
    }

    /// With each point changed, and no directions.
    fn with_points(&self, change: impl Fn(V) -> V) -> Self {
        let edges = self.edges.iter().map(|edge| edge.map(&change)).collect();
        let corners = self.corners.iter().copied().map(&change).collect();
        Self { width: self.width, ..Self::new(corners, edges, Vec::new(), self.radius) }
    }

    /// The distance from the origin of the furthest corner.
    pub fn arm(&self) -> f64 {
        self.corners.iter().map(|corner| corner.length()).fold(0.0, f64::max)
    }

    /// A point inside the piece.
    pub fn centre(&self) -> V {
        mean(&self.corners)
    }

    pub fn is_thin(&self) -> bool {
        self.radius == 0.0 && self.edges.len() == 1
    }

    /// About how many dot products [`gap`](Self::gap) takes.
    pub fn work_against(&self, other: &Self) -> u64 {
        let crossings = self.runs.len() * other.runs.len();
        let directions = self.normals.len() + other.normals.len() + 2 * (crossings + 2);
        let approaches = self.edges.len() * other.corners.len() + other.edges.len() * self.corners.len();
        (directions * (self.corners.len() + other.corners.len()) + approaches) as u64
    }

    /// The signed distance to `other`, which is not a wall and stands at `offset` from this piece.
    pub fn gap(&self, other: &Self, offset: V) -> Gap<V> {
        let along = |direction: V| Gap { distance: self.gap_along(other, offset, direction), direction };
        let first = along(self.normals[0]);
        if self.is_wall {
            return first;
        }
        let between = [self.nearest_approach(other, offset), other.nearest_approach(self, -offset)];
        let between = between.into_iter().filter_map(V::direction).flat_map(both_ways);
        let wider = |best: Gap<V>, gap: Gap<V>| if gap.distance > best.distance { gap } else { best };
        self.flat_directions(other).chain(between).map(along).fold(first, wider)
    }

    /// The signed distance to a point.
    pub fn distance_to(&self, point: V) -> f64 {
        self.gap(&Self::ball(0.0), point).distance
    }

    /// The distance that ends a `rest`. Between two sharp pieces it is measured from the planes of
    /// their faces, so past a corner it is less than the true one.
    pub fn clearance(&self, other: &Self, offset: V) -> f64 {
        if !self.is_sharp_with(other) || self.is_wall {
            return self.gap(other, offset).distance;
        }
        let along = |direction: V| self.gap_along(other, offset, direction);
        let of_faces = self.face_directions(other).map(along).fold(f64::NEG_INFINITY, f64::max);
        self.edge_directions(other).fold(of_faces, |widest, direction| {
            // Two edges stand for a face only where each is outermost.
            let is_face = || self.leads_with_edge(direction) && other.leads_with_edge(-direction);
            Some(along(direction)).filter(|&gap| gap > widest && is_face()).unwrap_or(widest)
        })
    }

    fn leads_with_edge(&self, direction: V) -> bool {
        let level = self.reach(direction) - LEVEL_EDGE * self.bounds.size().max_norm();
        self.edges.iter().any(|ends| ends.iter().all(|end| end.dot(direction) >= level))
    }

    /// The [`clearance`](Self::clearance) of a point.
    pub fn clearance_of(&self, point: V) -> f64 {
        let is_solid = self.corners.len() > 2;
        if is_solid { self.clearance(&Self::ball(0.0), point) } else { self.distance_to(point) }
    }

    fn is_sharp_with(&self, other: &Self) -> bool {
        self.radius + other.radius == 0.0
    }

    /// The gap that the two leave along a unit vector.
    pub fn gap_along(&self, other: &Self, offset: V, direction: V) -> f64 {
        offset.dot(direction) - self.reach(direction) - other.reach(-direction)
    }

    /// The unit vectors towards `other` across a face of either piece, or across an edge of each.
    pub fn flat_directions(&self, other: &Self) -> impl Iterator<Item = V> {
        self.face_directions(other).chain(self.edge_directions(other))
    }

    fn face_directions(&self, other: &Self) -> impl Iterator<Item = V> {
        self.normals.iter().copied().chain(other.normals.iter().map(|&normal| -normal))
    }

    /// How far the piece extends along a unit vector.
    pub fn reach(&self, direction: V) -> f64 {
        if self.is_wall && (direction - self.normals[0]).length() > SAME_AS_WALL {
            return f64::INFINITY;
        }
        self.corners.iter().map(|corner| corner.dot(direction)).fold(f64::NEG_INFINITY, f64::max)
            + self.radius
    }

    /// The part of the piece that is within `noise` of outermost along a unit vector.
    pub fn facet(&self, direction: V, noise: f64) -> Facet<V> {
        if self.is_wall {
            return Facet::of_wall(self.normals[0]);
        }
        let top = self.corners.iter().map(|corner| corner.dot(direction)).fold(f64::NEG_INFINITY, f64::max);
        let is_below = |corner: &V| corner.dot(direction) < top - noise;
        let corners: Vec<V> = self.corners.iter().copied().filter(|corner| !is_below(corner)).collect();
        let edges = self.edges.iter().copied().filter(|ends| !ends.iter().any(is_below));
        Facet::new(&corners, edges, direction, self.radius)
    }

    /// The shortest way from one of this piece's edges to one of the other's corners.
    fn nearest_approach(&self, other: &Self, offset: V) -> V {
        let ways_from = |&edge| other.corners.iter().map(move |&corner| reach_from(edge, corner + offset));
        let ways = self.edges.iter().flat_map(ways_from);
        ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(V::ZERO)
    }

    /// In 3D, the unit vectors at right angles to an edge of each piece.
    fn edge_directions(&self, other: &Self) -> impl Iterator<Item = V> {
        let across = |ours: V, theirs: V| V::from_3d(ours.to_3d().cross(theirs.to_3d()));
        let lines = self
            .runs
            .iter()
            .flat_map(move |&ours| other.runs.iter().map(move |&theirs| across(ours, theirs)));
        lines.filter_map(V::direction).flat_map(both_ways)
    }
}

/// A unit vector at right angles to `run`. Where `run` is zero or along z, any in the plane is.
fn across<V: Vector>(run: V) -> V {
    V::from_3d(run.to_3d().cross(DVec3::Z)).direction().unwrap_or(V::along_axis(0, 1.0))
}

/// Of a triangle that has an area. It is at right angles to the longest edge, however thin the triangle.
fn normal_of<V: Vector>([a, b, c]: [V; 3]) -> Option<V> {
    let base = |[from, to, _]: &[V; 3]| (*to - *from).length_squared();
    let [from, to, apex] =
        [[a, b, c], [b, c, a], [c, a, b]].into_iter().max_by(|p, q| base(p).total_cmp(&base(q)))?;
    V::from_3d((to - from).to_3d().cross(reach_from([from, to], apex).to_3d())).direction()
}

fn both_ways<V: Vector>(direction: V) -> [V; 2] {
    [direction, -direction]
}

fn mean<V: Vector>(points: &[V]) -> V {
    points.iter().fold(V::ZERO, |sum, &point| sum + point) / points.len() as f64
}

pub(super) fn edges_of<V: Vector>(ring: &[V]) -> impl Iterator<Item = [V; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
