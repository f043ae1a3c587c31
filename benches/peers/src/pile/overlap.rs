//! How far bodies have sunk into each other, judged from their poses alone.

use carom::Kind;
use carom::glam::{DMat3, DVec3};

use super::Pose;
use super::scene::{Scene, Solid};

/// Edges that cross at less than this angle give no direction.
const PARALLEL: f64 = 1e-6;

/// A box with rounded edges, which a ball is too.
struct Piece {
    centre: DVec3,
    axes: DMat3,
    half_size: DVec3,
    radius: f64,
    /// The least width, if its body is dynamic.
    width: f64,
    /// The corners of an upright box around it.
    bounds: [DVec3; 2],
}

/// The greatest depth of one body in another, in widths of the thinner one that is dynamic.
pub fn worst(scene: &Scene, poses: Vec<Pose>) -> f64 {
    let (mut poses, mut pieces) = (poses.into_iter(), Vec::new());
    for item in scene.with_walls() {
        let is_static = item.kind == Kind::Static;
        let pose =
            if is_static { (item.position, DMat3::IDENTITY) } else { poses.next().expect("no body is lost") };
        assert!(pose.0.is_finite(), "a position is not finite");
        pieces.extend(item.parts.iter().map(|&part| Piece::new(scene.dimensions, item.kind, part, pose)));
    }
    let spread = pieces.iter().fold(DVec3::ZERO, |most, it| most.max((it.centre - pieces[0].centre).abs()));
    let axis = spread.max_position();
    pieces.sort_by(|a, b| a.bounds[0][axis].total_cmp(&b.bounds[0][axis]));
    let depths = pieces.iter().enumerate().flat_map(|(index, a)| {
        let near = pieces[index + 1..].iter().take_while(move |b| b.bounds[0][axis] < a.bounds[1][axis]);
        let near = near.filter(|b| (a.bounds[0].cmple(b.bounds[1]) & b.bounds[0].cmple(a.bounds[1])).all());
        near.map(|b| depth(scene.dimensions, a, b) / a.width.min(b.width))
    });
    depths.fold(0.0, f64::max)
}

impl Piece {
    fn new(dimensions: usize, kind: Kind, (solid, offset): (Solid, DVec3), (position, axes): Pose) -> Self {
        let (half_size, radius) = match solid {
            Solid::Ball(radius) => (DVec3::ZERO, radius),
            Solid::Box(size) => (size / 2.0, 0.0),
        };
        let least =
            if dimensions == 2 { half_size.truncate().min_element() } else { half_size.min_element() };
        let width = if kind == Kind::Dynamic { 2.0 * (least + radius) } else { f64::INFINITY };
        let centre = (position + axes * offset) * DVec3::ONE.with_z(f64::from(dimensions == 3));
        let reach = axes.abs() * half_size + radius;
        Self { centre, axes, half_size, radius, width, bounds: [centre - reach, centre + reach] }
    }

    /// How far it reaches along a unit vector.
    fn reach(&self, direction: DVec3) -> f64 {
        (self.axes.transpose() * direction).abs().dot(self.half_size) + self.radius
    }

    /// From its nearest point, with no radius, to another's centre.
    fn way_to(&self, other: &Self) -> DVec3 {
        let own = self.axes.transpose() * (other.centre - self.centre);
        self.axes * (own - own.clamp(-self.half_size, self.half_size))
    }
}

/// The least move that would part two pieces. Negative if they are apart.
fn depth(dimensions: usize, a: &Piece, b: &Piece) -> f64 {
    let [ours, theirs] = [a, b].map(|it| (0..dimensions).map(|axis| it.axes.col(axis)));
    let crossings = ours.clone().flat_map(|own| theirs.clone().map(move |other| own.cross(other)));
    let directions = ours.clone().chain(theirs.clone()).chain(crossings.filter(|_| dimensions == 3));
    let along = |axis: DVec3| a.reach(axis) + b.reach(axis) - (b.centre - a.centre).dot(axis).abs();
    let directions = directions.chain([a.way_to(b), b.way_to(a)]).filter(|axis| axis.length() > PARALLEL);
    directions.map(|axis| along(axis.normalize())).fold(f64::INFINITY, f64::min)
}
