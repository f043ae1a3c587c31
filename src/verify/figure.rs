//! Distances between shapes, the slow and plain way. Nothing here is shared with the simulator.
//!
//! Along any direction, two convex pieces leave a gap, and the widest such gap is their signed
//! distance. Only a few directions can be the widest, so all of those are tried.

use glam::{DMat3, DVec3};
use robust::{Coord, orient2d};

use super::facet::Facet;
use super::tree::Tree;
use crate::actors::Actor;
use crate::geometry::{Aabb, Rotation, Shape, Vector, VectorExt};
use crate::sim::Kind;

/// A dynamic thin wall has no width, and for `slop` counts as having this share of its length.
const THIN_WIDTH_OF_LENGTH: f64 = 1e-3;

/// A direction is a wall's normal if it differs by less than this angle, which is only rounding.
const SAME_AS_WALL: f64 = 1e-12;

/// A body's turned shape, relative to its position.
pub(super) struct Figure<V> {
    /// One piece, or the edges of an outline.
    pub pieces: Vec<Piece<V>>,
    /// Whether it is a static or a concave polygon, which is kept as its boundary.
    pub is_outline: bool,
    tree: Tree<V>,
    pub bounds: Aabb<V>,
}

/// Everything within `radius` of the convex hull of some corners, or one side of a wall.
pub(super) struct Piece<V> {
    pub corners: Vec<V>,
    edges: Vec<[V; 2]>,
    /// In 3D, a vector along each set of parallel edges.
    runs: Vec<V>,
    /// The unit vector out of each face. There is at least one.
    normals: Vec<V>,
    pub radius: f64,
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

impl<V: Vector> Figure<V> {
    pub fn of(actor: &Actor<V>) -> Self {
        let rotation = actor.fixed_rotation();
        let bounds = actor.body.shape.bounds(&rotation);
        let turned = |point: V| rotation.apply(point);
        let piece = match (&actor.body.shape, actor.inwards) {
            (_, Some(inwards)) => Piece::wall(inwards),
            (Shape::Ball { radius }, _) => Piece::ball(*radius),
            (Shape::Box { size }, _) => Piece::cuboid(*size, &rotation),
            (Shape::Capsule { from, to, radius }, _) => Piece::capsule([*from, *to].map(turned), *radius),
            (Shape::Polygon { points, holes }, _) if is_outline(actor.body.kind, points, holes) => {
                let edges =
                    boundary([points].into_iter().chain(holes).flat_map(|ring| edges_of(ring)).collect());
                let pieces = edges.into_iter().map(|edge| Piece::capsule(edge.map(turned), 0.0)).collect();
                return Self::new(pieces, true, bounds);
            }
            (Shape::Polygon { points, .. }, _) => {
                Piece::polygon(points.iter().copied().map(turned).collect())
            }
        };
        Self::new(vec![piece], false, bounds)
    }

    fn new(pieces: Vec<Piece<V>>, is_outline: bool, bounds: Aabb<V>) -> Self {
        let tree = Tree::new(pieces.iter().map(|piece| piece.bounds).enumerate());
        Self { pieces, is_outline, tree, bounds }
    }

    pub fn turned(&self, turn: DMat3) -> Self {
        let pieces: Vec<_> = self.pieces.iter().map(|piece| piece.turned(turn)).collect();
        let bounds = pieces.iter().fold(Aabb::around([]), |all, piece| all.union(&piece.bounds));
        Self::new(pieces, self.is_outline, bounds)
    }

    /// The pieces whose boxes overlap `bounds`.
    pub fn pieces_near(&self, bounds: Aabb<V>) -> impl Iterator<Item = &Piece<V>> {
        self.tree.overlapping(bounds).map(|place| &self.pieces[place])
    }

    /// Whether `point` lies inside an outline, by the even-odd rule.
    pub fn encloses(&self, point: V) -> bool {
        let ray = Aabb::new(point, point + V::along_axis(0, f64::INFINITY));
        let is_crossed = |[from, to]: &&[V; 2]| {
            let x_at_point = || from[0] + (to[0] - from[0]) * (point[1] - from[1]) / (to[1] - from[1]);
            (from[1] > point[1]) != (to[1] > point[1]) && x_at_point() > point[0]
        };
        self.is_outline
            && self.pieces_near(ray).flat_map(|piece| &piece.edges).filter(is_crossed).count() % 2 == 1
    }

    /// How far `point` lies inside an outline, if it does.
    pub fn depth_of(&self, point: V) -> Option<f64> {
        let edges = self.pieces.iter().flat_map(|piece| &piece.edges);
        self.encloses(point)
            .then(|| edges.map(|&edge| reach_from(edge, point).length()).fold(f64::INFINITY, f64::min))
    }
}

impl<V: Vector> Piece<V> {
    fn new(corners: Vec<V>, edges: Vec<[V; 2]>, normals: Vec<V>, radius: f64) -> Self {
        let bounds = Aabb::around(corners.iter().copied()).grown(radius);
        Self { corners, edges, runs: Vec::new(), normals, radius, is_wall: false, bounds }
    }

    fn wall(inwards: V) -> Self {
        let point = Self::ball(0.0);
        Self { normals: vec![inwards], is_wall: true, bounds: point.bounds.grown(f64::INFINITY), ..point }
    }

    fn ball(radius: f64) -> Self {
        Self::capsule([V::ZERO; 2], radius)
    }

    fn capsule(ends @ [from, to]: [V; 2], radius: f64) -> Self {
        let corners = if from == to { vec![from] } else { ends.into() };
        let runs = if V::DIM == 3 && from != to { vec![to - from] } else { Vec::new() };
        Self { runs, ..Self::new(corners, vec![ends], both_ways(across(to - from)).into(), radius) }
    }

    fn polygon(corners: Vec<V>) -> Self {
        let edges: Vec<[V; 2]> = edges_of(&corners).filter(|[from, to]| from != to).collect();
        let middle = mean(&corners);
        let outwards =
            |&[from, to]: &[V; 2]| across(to - from) * across(to - from).dot(from - middle).signum();
        let normals = edges.iter().map(outwards).collect();
        Self::new(corners, edges, normals, 0.0)
    }

    fn cuboid(size: V, rotation: &Rotation<V>) -> Self {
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

    /// The piece after a turn about the origin. A wall never turns.
    pub fn turned(&self, turn: DMat3) -> Self {
        if self.is_wall {
            return Self::wall(self.normals[0]);
        }
        let turned = |vector: V| V::from_3d(turn * vector.to_3d());
        let all = |vectors: &[V]| vectors.iter().copied().map(turned).collect();
        let edges = self.edges.iter().map(|edge| edge.map(turned)).collect();
        Self {
            runs: all(&self.runs),
            ..Self::new(all(&self.corners), edges, all(&self.normals), self.radius)
        }
    }

    /// The distance from the origin of the furthest corner.
    pub fn arm(&self) -> f64 {
        self.corners.iter().map(|corner| corner.length()).fold(0.0, f64::max)
    }

    /// A point inside the piece.
    pub fn centre(&self) -> V {
        mean(&self.corners)
    }

    /// The least width, which the default `slop` follows.
    pub fn width(&self) -> f64 {
        let widths = self.normals.iter().map(|&normal| self.reach(normal) + self.reach(-normal));
        let is_thin = self.radius == 0.0 && self.edges.len() == 1;
        if is_thin {
            THIN_WIDTH_OF_LENGTH * self.bounds.size().max_norm()
        } else {
            widths.fold(f64::INFINITY, f64::min)
        }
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
        let between = [self.nearest_approach(other, offset), other.nearest_approach(self, -offset)];
        self.widest_gap(other, offset, &between)
    }

    /// The signed distance to a point.
    pub fn distance_to(&self, point: V) -> f64 {
        self.gap(&Self::ball(0.0), point).distance
    }

    /// The distance that ends a `rest`. Between two sharp pieces it is measured from the planes of
    /// their faces, so past a corner it is less than the true one.
    pub fn clearance(&self, other: &Self, offset: V) -> f64 {
        if self.is_sharp_with(other) { self.widest_gap(other, offset, &[]) } else { self.gap(other, offset) }
            .distance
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
        let faces = self.normals.iter().copied().chain(other.normals.iter().map(|&normal| -normal));
        faces.chain(self.crossings(other).filter_map(V::direction).flat_map(both_ways))
    }

    /// The widest gap across a face, across two edges, or along one of some `more` lines.
    fn widest_gap(&self, other: &Self, offset: V, more: &[V]) -> Gap<V> {
        let along = |direction: V| Gap { distance: self.gap_along(other, offset, direction), direction };
        let first = along(self.normals[0]);
        if self.is_wall {
            return first;
        }
        let more = more.iter().copied().filter_map(V::direction).flat_map(both_ways);
        let wider = |best: Gap<V>, gap: Gap<V>| if gap.distance > best.distance { gap } else { best };
        self.flat_directions(other).chain(more).map(along).fold(first, wider)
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

    /// In 3D, the lines at right angles to an edge of each piece.
    fn crossings(&self, other: &Self) -> impl Iterator<Item = V> {
        let across = |ours: V, theirs: V| V::from_3d(ours.to_3d().cross(theirs.to_3d()));
        self.runs.iter().flat_map(move |&ours| other.runs.iter().map(move |&theirs| across(ours, theirs)))
    }
}

/// The vector to `point` from the nearest place on a segment.
fn reach_from<V: Vector>([from, to]: [V; 2], point: V) -> V {
    let run = to - from;
    let share = if from == to { 0.0 } else { (point - from).dot(run) / run.length_squared() };
    point - from - run * share.clamp(0.0, 1.0)
}

/// A unit vector at right angles to `run`. Where `run` is zero or along z, any in the plane is.
fn across<V: Vector>(run: V) -> V {
    V::from_3d(run.to_3d().cross(DVec3::Z)).direction().unwrap_or(V::along_axis(0, 1.0))
}

fn both_ways<V: Vector>(direction: V) -> [V; 2] {
    [direction, -direction]
}

fn mean<V: Vector>(points: &[V]) -> V {
    points.iter().fold(V::ZERO, |sum, &point| sum + point) / points.len() as f64
}

fn is_outline<V: Vector>(kind: Kind, points: &[V], holes: &[Vec<V>]) -> bool {
    let has_points_on = |side: f64| {
        let is_on_side =
            |[from, to]: [V; 2], point: V| side * orient2d(coord(from), coord(to), coord(point)) > 0.0;
        edges_of(points).any(|edge| points.iter().any(|&point| is_on_side(edge, point)))
    };
    match kind {
        Kind::Static => true,
        Kind::Kinematic => !holes.is_empty() || (has_points_on(1.0) && has_points_on(-1.0)),
        Kind::Dynamic => false,
    }
}

fn coord<V: Vector>(point: V) -> Coord<f64> {
    Coord { x: point[0], y: point[1] }
}

pub(super) fn edges_of<V: Vector>(ring: &[V]) -> impl Iterator<Item = [V; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// What is left of some edges once those that run along each other have cancelled in pairs.
fn boundary<V: Vector>(edges: Vec<[V; 2]>) -> Vec<[V; 2]> {
    let key = |point: &V| [point[0], point[1]];
    let order = |a: &V, b: &V| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal);
    let mut corners: Vec<V> = edges.iter().map(|edge| edge[0]).collect();
    corners.sort_by(order);
    corners.dedup();

    let mut pieces: Vec<[V; 2]> = Vec::new();
    for mut edge in edges {
        edge.sort_by(order);
        let [first, last] = edge.map(|end| corners.partition_point(|corner| order(corner, &end).is_lt()));
        let is_on_edge = |corner: &V| orient2d(coord(edge[0]), coord(edge[1]), coord(*corner)) == 0.0;
        let cuts: Vec<V> = corners[first..=last].iter().copied().filter(is_on_edge).collect();
        pieces.extend(cuts.windows(2).map(|ends| [ends[0], ends[1]]));
    }
    pieces.sort_by(|a, b| order(&a[0], &b[0]).then(order(&a[1], &b[1])));
    pieces.chunk_by(|a, b| a == b).filter(|copies| copies.len() % 2 == 1).map(|copies| copies[0]).collect()
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec2, dvec3};

    use super::*;
    use crate::sim::Body;

    fn figure<V: Vector>(body: Body<V>) -> Figure<V> {
        Figure::of(&Actor { name: "it".into(), body, inwards: None })
    }

    #[track_caller]
    fn assert_distance<V: Vector>(a: Body<V>, b: Body<V>, offset: V, wanted: f64) {
        let found = figure(a).pieces[0].gap(&figure(b).pieces[0], offset).distance;
        assert!((found - wanted).abs() < 1e-12, "{found} is not {wanted}");
    }

    #[test]
    fn faces_edges_and_corners_are_measured_exactly() {
        let (cube, ball) = (|| Body::cuboid(DVec3::splat(2.0)), || Body::ball(1.0));
        assert_distance(cube(), ball(), dvec3(0.5, 0.5, 4.0), 2.0);
        assert_distance(cube(), ball(), dvec3(4.0, 5.0, 0.5), 4.0);
        assert_distance(cube(), cube(), dvec3(3.0, 4.0, 4.0), 3.0);
        let rod = |to: DVec3| Body::new(Shape::Capsule { from: -to, to, radius: 0.25 });
        assert_distance(rod(dvec3(1.0, 1.0, 0.0)), rod(DVec3::Z), dvec3(1.0, -1.0, 0.5), 2f64.sqrt() - 0.5);
    }

    #[test]
    fn an_overlap_is_the_least_move_that_ends_it() {
        let diamond = Body::cuboid(DVec2::splat(2.0)).rotation(Rotation::degrees(45.0));
        assert_distance(Body::cuboid(dvec2(9.0, 2.0)), diamond, dvec2(1.0, 2.0), 1.0 - 2f64.sqrt());
        assert_distance(Body::ball(1.0), Body::ball(2.0), DVec3::ZERO, -3.0);
        let rod = || Body::new(Shape::Capsule { from: -DVec3::Z, to: DVec3::Z, radius: 0.25 });
        assert_distance(rod(), rod(), DVec3::ZERO, -0.5);
    }

    #[test]
    fn a_hole_that_shares_an_edge_opens_the_outline() {
        let ring = |points: [[f64; 2]; 4]| points.map(DVec2::from).to_vec();
        let points = ring([[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0]]);
        let holes = vec![ring([[2.0, 3.0], [4.0, 3.0], [4.0, 6.0], [2.0, 6.0]])];
        let cup = figure(Body::new(Shape::Polygon { points, holes }).kind(Kind::Static));
        assert_eq!(cup.pieces.len(), 8);
        assert_eq!(cup.depth_of(dvec2(3.0, 1.0)), Some(1.0));
        assert_eq!(cup.depth_of(dvec2(3.0, 5.0)), None);
    }
}
