//! Random shapes for the tests, which judge each fast path by brute force or by an answer that is built in.

mod distances;
mod impacts;
mod manifolds;
mod shapes;

use glam::{DVec2, DVec3, dvec2, dvec3};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::*;
use crate::geometry::shapes::Hull;

struct Dice(Pcg64);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    fn log_between(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    fn vector<V: Vector>(&mut self, reach: f64) -> V {
        V::from_fn(|_| self.between(-reach, reach))
    }

    fn unit<V: Vector>(&mut self) -> V {
        self.vector::<V>(1.0).direction().unwrap()
    }
}

trait Space: Vector {
    const SHAPES: usize;
    fn any_rotation(dice: &mut Dice) -> Rotation<Self>;
}

impl Space for DVec2 {
    const SHAPES: usize = 6;
    fn any_rotation(dice: &mut Dice) -> Rotation<Self> {
        Rotation::degrees(dice.between(0.0, 360.0))
    }
}

impl Space for DVec3 {
    const SHAPES: usize = 4;
    fn any_rotation(dice: &mut Dice) -> Rotation<Self> {
        Rotation::about(dice.unit(), dice.between(0.0, 360.0))
    }
}

/// Ball, upright box, turned box, capsule, and in 2D thin wall and polygon.
fn any_collider<V: Space>(kind: usize, dice: &mut Dice) -> Collider<V> {
    let size = V::from_fn(|_| dice.log_between(0.02, 4.0));
    let (from, to, radius) = (dice.vector(2.0), dice.vector(2.0), dice.log_between(0.02, 2.0));
    let on_ellipse = |angle: f64| V::from_fn(|axis| size[axis] * [angle.cos(), angle.sin()][axis]);
    let shape = match kind {
        0 => Shape::Ball { radius },
        1 | 2 => Shape::Box { size },
        3 => Shape::Capsule { from, to, radius },
        4 => Shape::Capsule { from, to, radius: 0.0 },
        _ => {
            let points = (0..6).map(|step| on_ellipse(step as f64 + dice.between(0.0, 0.8))).collect();
            Shape::Polygon { points, holes: vec![] }
        }
    };
    let rotation = if kind == 1 { Rotation::default() } else { V::any_rotation(dice) };
    Collider::new(&shape, &rotation).unwrap()
}

/// A normal along which two colliders can touch, an offset at which they do, and the point.
///
/// It uses vertices and edges alone: some feature of each leads along the normal, and a random
/// point of one is put on a random point of the other.
fn any_contact<V: Space>(a: &Collider<V>, b: &Collider<V>, dice: &mut Dice) -> (V, V, V) {
    let (a, b) = (a.hull(0), b.hull(0));
    let cross = |u: V, v: V| V::from_3d(u.to_3d().cross(v.to_3d()));
    let mut normals: Vec<V> = Vec::new();
    if a.radius + b.radius > 0.0 {
        normals.push(dice.unit());
        let edges = a.directions.iter().chain(&b.directions);
        normals
            .extend(edges.filter_map(|&along| cross(along, dice.unit()).direction()).filter(|_| V::DIM == 3));
    }
    let is_flat = |hull: &Hull<V>, normal: V| {
        hull.vertices.iter().filter(|v| v.dot(normal) > hull.support(normal) - 1e-9).count() > 1
    };
    normals.extend(a.faces.iter().map(|face| face.normal).filter(|&normal| is_flat(&a, normal)));
    normals.extend(b.faces.iter().map(|face| -face.normal).filter(|&normal| is_flat(&b, -normal)));
    if V::DIM == 3 {
        normals.extend(
            a.directions
                .iter()
                .flat_map(|&u| b.directions.iter().filter_map(move |&v| cross(u, v).direction())),
        );
    }
    let normal = normals[dice.between(0.0, normals.len() as f64) as usize];
    let mut point_of = |hull: &Hull<V>, normal: V| {
        let leading = hull.vertices.iter().filter(|v| v.dot(normal) > hull.support(normal) - 1e-9);
        let weighted: Vec<(V, f64)> = leading.map(|&v| (v, dice.between(0.1, 1.0))).collect();
        let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
        weighted.iter().fold(normal * hull.radius, |sum, &(v, weight)| sum + v * (weight / total))
    };
    let (on_a, on_b) = (point_of(&a, normal), point_of(&b, -normal));
    (normal, on_a - on_b, on_a)
}

/// Points on an ellipsoid; or, one time in three, a prism with flat ends in single precision.
fn any_polyhedron(corners: usize, dice: &mut Dice) -> Shape<DVec3> {
    let (size, is_prism) = (DVec3::from_fn(|_| dice.log_between(0.2, 2.0)), dice.between(0.0, 3.0) < 1.0);
    let on_prism = |step: usize| {
        let around = DVec2::from_angle(std::f64::consts::TAU * (step / 2) as f64 / (corners / 2) as f64);
        around.extend((step % 2) as f64 - 0.5).map(|part| f64::from(part as f32))
    };
    let points = (0..corners).map(|step| size * if is_prism { on_prism(step) } else { dice.unit() });
    Shape::Hull { points: points.collect() }
}

/// Squares of side 1 about the origin, each cut in two, at the `height` of each corner.
fn sheet(side: i32, mut height: impl FnMut(DVec2) -> f64) -> Collider<DVec3> {
    let places =
        (0..(side + 1).pow(2)).map(|it| dvec2(f64::from(it / (side + 1)), f64::from(it % (side + 1))));
    let points =
        places.map(|it| it - 0.5 * f64::from(side)).map(|it| dvec3(it.x, height(it), it.y)).collect();
    let (side, row) = (side as u32, side as u32 + 1);
    let firsts = (0..side * side).map(|cell| cell / side * row + cell % side);
    let triangles =
        firsts.flat_map(|it| [[it, it + 1, it + row], [it + 1, it + row + 1, it + row]]).collect();
    Collider::new(&Shape::Mesh { points, triangles }, &Rotation::default()).unwrap()
}
