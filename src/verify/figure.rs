//! A body's shape as convex pieces.

use std::rc::Rc;

use glam::DMat3;
use robust::{Coord, orient2d};

use super::piece::{Piece, edges_of};
use super::tree::Tree;
use super::turning::pose_of;
use crate::actors::Actor;
use crate::geometry::{Aabb, Rotation, Shape, Shell, Vector, VectorExt};
use crate::sim::Kind;

/// A dynamic thin wall has no width, and for `slop` counts as having this share of its length.
const THIN_WIDTH_OF_LENGTH: f64 = 0.05;

/// A body's turned shape, relative to its position.
pub(super) struct Figure<V> {
    /// Those of an outline are its edges.
    pub pieces: Vec<Piece<V>>,
    /// Whether its pieces only bound it, as those of a solid mesh, or of a static or a concave polygon.
    pub is_outline: bool,
    /// Of a solid mesh, with how that has turned since.
    shell: Option<(Rc<Shell<V>>, DMat3)>,
    tree: Tree<V>,
    pub bounds: Aabb<V>,
}

impl<V: Vector> Figure<V> {
    pub fn of(actor: &Actor<V>) -> Self {
        let (rotation, shape) = (actor.fixed_rotation(), &actor.body.shape);
        match (shape, actor.inwards) {
            (_, Some(inwards)) => Self::new(vec![Piece::wall(inwards)], false, actor.bounds),
            (Shape::Polygon { points, holes }, _) if is_outline(actor.body.kind, points, holes) => {
                let edges =
                    boundary([points].into_iter().chain(holes).flat_map(|ring| edges_of(ring)).collect());
                let pieces =
                    edges.into_iter().map(|edge| Piece::capsule(edge.map(|end| rotation.apply(end)), 0.0));
                Self::new(pieces.collect(), true, actor.bounds)
            }
            _ => {
                let shell = actor
                    .body
                    .borrowed()
                    .shell(&rotation)
                    .ok()
                    .flatten()
                    .map(|it| (Rc::new(it), DMat3::IDENTITY));
                let is_outline = shell.is_some();
                Self { shell, ..Self::new(pieces_of(shape, &rotation), is_outline, actor.bounds) }
            }
        }
    }

    /// The least width of a piece, which the default `slop` follows. A thin wall has none, and counts by the length
    /// of the whole.
    pub fn width(&self) -> f64 {
        match self.pieces.iter().any(Piece::is_thin) {
            true => THIN_WIDTH_OF_LENGTH * self.bounds.size().max_norm(),
            false => self.pieces.iter().map(|piece| piece.width).fold(f64::INFINITY, f64::min),
        }
    }

    fn new(pieces: Vec<Piece<V>>, is_outline: bool, bounds: Aabb<V>) -> Self {
        let tree = Tree::new(pieces.iter().map(|piece| piece.bounds).enumerate());
        Self { pieces, is_outline, shell: None, tree, bounds }
    }

    pub fn turned(&self, turn: DMat3) -> Self {
        let pieces: Vec<_> = self.pieces.iter().map(|piece| piece.turned(turn)).collect();
        let bounds = pieces.iter().fold(Aabb::around([]), |all, piece| all.union(&piece.bounds));
        let shell = self.shell.clone().map(|(shell, pose)| (shell, turn * pose));
        Self { shell, ..Self::new(pieces, self.is_outline, bounds) }
    }

    /// The pieces whose boxes overlap `bounds`.
    pub fn pieces_near(&self, bounds: Aabb<V>) -> impl Iterator<Item = &Piece<V>> {
        self.tree.overlapping(bounds).map(|place| &self.pieces[place])
    }

    /// Whether `point` lies inside a solid mesh, or inside an outline by the even-odd rule.
    pub fn encloses(&self, point: V) -> bool {
        if let Some((shell, pose)) = &self.shell {
            return shell.contains(V::from_3d(pose.transpose() * point.to_3d()));
        }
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
        let distances = self.pieces.iter().map(|piece| piece.distance_to(point));
        self.encloses(point).then(|| distances.fold(f64::INFINITY, f64::min))
    }
}

fn pieces_of<V: Vector>(shape: &Shape<V>, rotation: &Rotation<V>) -> Vec<Piece<V>> {
    let turned = |point: &V| rotation.apply(*point);
    match shape {
        Shape::Ball { radius } => vec![Piece::ball(*radius)],
        Shape::Box { size } => vec![Piece::cuboid(*size, rotation)],
        Shape::Capsule { from, to, radius } => vec![Piece::capsule([from, to].map(turned), *radius)],
        Shape::Polygon { points, .. } => vec![Piece::polygon(points.iter().map(turned).collect())],
        Shape::Hull { points } => {
            Vec::from_iter(Piece::hull(points).map(|hull| hull.turned(pose_of(rotation))))
        }
        Shape::Compound { parts } => {
            let own = parts.iter().flat_map(|part| {
                pieces_of(&part.shape, &part.rotation).into_iter().map(|piece| piece.moved(part.position))
            });
            own.map(|piece| piece.turned(pose_of(rotation))).collect()
        }
        Shape::Mesh { points, triangles } => triangles
            .iter()
            .map(|corners| Piece::triangle(corners.map(|it| turned(&points[it as usize]))))
            .collect(),
        Shape::Chain { points, closed } => {
            let edges = edges_of(points).take(points.len() - usize::from(!closed));
            edges.map(|[from, to]| Piece::capsule([&from, &to].map(turned), 0.0)).collect()
        }
        Shape::Tiles { size, rows } => {
            let cells = rows.iter().enumerate().flat_map(|(row, text)| {
                text.chars().enumerate().filter(|cell| cell.1 == '#').map(move |(column, _)| [column, row])
            });
            let middle =
                |cell: [usize; 2]| V::from_fn(|axis| (cell[axis] as f64 + 0.5) * [*size, -size][axis]);
            cells.map(|cell| Piece::cuboid(V::splat(*size), rotation).moved(turned(&middle(cell)))).collect()
        }
    }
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
    use glam::{DVec2, DVec3, dvec2, dvec3};

    use super::*;
    use crate::sim::Body;

    fn figure<V: Vector>(body: Body<V>) -> Figure<V> {
        Figure::of(&Actor::new("it".into(), body, None))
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
