//! Contacts of turning bodies, built backwards from their answers.
//!
//! Two shapes are put so that they touch at one point, and given velocities at which they close there. Both
//! are then run back to the tick's start. They may well meet before that contact too.

use std::f64::consts::TAU;

use carom::glam::{DQuat, DVec3};
use carom::{Body, Shape};

use super::random::Random;
use super::turn::Turn;

pub const DT: f64 = 1.0 / 60.0;

/// The least and the greatest angular speed, in degrees a second.
const TURNING: [f64; 2] = [10.0, 100_000.0];

/// The same for the speed at the point, and for the share of it that closes the gap.
const SPEEDS: [f64; 2] = [1.0, 1_000.0];
const SLOPES: [f64; 2] = [1e-3, 1.0];

/// Corners within this of leading along a direction lead together.
const LEVEL: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Ball,
    Box,
    Capsule,
    ThinWall,
    Polygon,
    ConcavePolygon,
}

impl Form {
    pub fn all<V: Turn>() -> &'static [Self] {
        let all =
            &[Self::Ball, Self::Box, Self::Capsule, Self::ThinWall, Self::Polygon, Self::ConcavePolygon];
        &all[..if V::DIM == 2 { 6 } else { 3 }]
    }
}

/// One of the two, as the tick begins.
#[derive(Clone, Debug)]
pub struct Party<V> {
    pub shape: Shape<V>,
    pub position: V,
    pub velocity: V,
    pub rotation: DQuat,
    /// Radians a second.
    pub angular_velocity: DVec3,
}

impl<V: Turn> Party<V> {
    /// It turns steadily, since its inertia is the same about every axis.
    pub fn body(&self) -> Body<V> {
        let body = Body::new(self.shape.clone()).position(self.position).velocity(self.velocity);
        let body = body.rotation(V::rotation(self.rotation)).inertia(V::inertia(1.0));
        if self.angular_velocity == DVec3::ZERO {
            body
        } else {
            body.angular_velocity(V::angular_velocity(self.angular_velocity))
        }
    }
}

#[derive(Clone, Debug)]
pub struct Contact<V> {
    pub parties: [Party<V>; 2],
    pub time: f64,
    pub point: V,
    /// From the first towards the second.
    pub normal: V,
    pub closing: f64,
}

impl<V: Turn> Contact<V> {
    /// The first body always turns, and the second does two times in three.
    pub fn new(forms: [Form; 2], random: &mut Random) -> Self {
        let [a, b] = forms.map(|form| Solid::new::<V>(form, random));
        let normal = common_normal::<V>(&a.1, &b.1, random);
        let arms = [a.1.point_towards(normal, random), b.1.point_towards(-normal, random)];
        let turns = [true, random.fraction() < 2.0 / 3.0]
            .map(|turns| V::any_axis(random) * f64::from(turns) * log_between(TURNING, random).to_radians());

        let rim = turns[1].cross(arms[1]) - turns[0].cross(arms[0]);
        let (speed, slope) = (log_between(SPEEDS, random).max(rim.length()), log_between(SLOPES, random));
        let aside = random.heading::<V>(1.0).in_space().reject_from(normal).normalize();
        let relative = (aside * (1.0 - slope * slope).sqrt() - normal * slope) * speed;
        // Half the time the slip is left to the turning, as when a blade strikes something slow.
        let relative = if random.fraction() < 0.5 {
            relative
        } else {
            rim.reject_from(normal) - normal * (slope * speed)
        };
        let velocities = [DVec3::ZERO, relative - rim];

        let (time, point) = (DT * (0.02 + 0.96 * random.fraction()), random.point::<V>(20.0));
        let party = |side: usize, (shape, solid): (Shape<V>, Solid)| Party {
            shape,
            position: point - V::from_space(arms[side] + velocities[side] * time),
            velocity: V::from_space(velocities[side]),
            rotation: DQuat::from_scaled_axis(-turns[side] * time) * solid.rotation,
            angular_velocity: turns[side],
        };
        Self {
            parties: [party(0, a), party(1, b)],
            time,
            point,
            normal: V::from_space(normal),
            closing: slope * speed,
        }
    }
}

/// A shape's convex hull, as it is turned at the contact.
struct Solid {
    rotation: DQuat,
    corners: Vec<DVec3>,
    radius: f64,
    /// The normals of its faces, and in 3D the directions of its edges.
    faces: Vec<DVec3>,
    edges: Vec<DVec3>,
}

impl Solid {
    fn new<V: Turn>(form: Form, random: &mut Random) -> (Shape<V>, Self) {
        let size = V::from_fn(|_| log_between([0.05, 4.0], random));
        let radius =
            if matches!(form, Form::Ball | Form::Capsule) { log_between([0.02, 1.0], random) } else { 0.0 };
        let [from, to] = [(); 2].map(|()| random.gaussian::<V>());
        let axes = || DVec3::AXES[..V::DIM].to_vec();
        let side = |from: V, to: V| (to - from).in_space().cross(DVec3::Z).normalize();
        let (shape, corners, faces, edges) = match form {
            Form::Ball => (Shape::Ball { radius }, vec![V::ZERO], vec![], vec![]),
            Form::Box => {
                let corner = |bits: u32| V::from_fn(|axis| size[axis] * (f64::from(bits >> axis & 1) - 0.5));
                let faces = axes().into_iter().flat_map(|axis| [axis, -axis]).collect();
                (Shape::Box { size }, (0..1 << V::DIM).map(corner).collect(), faces, axes())
            }
            Form::Capsule | Form::ThinWall => {
                let faces = if V::DIM == 2 { vec![side(from, to), side(to, from)] } else { vec![] };
                (Shape::Capsule { from, to, radius }, vec![from, to], faces, vec![(to - from).in_space()])
            }
            Form::Polygon | Form::ConcavePolygon => {
                let on_ellipse =
                    |angle: f64| V::from_fn(|axis| size[axis] * [angle.cos(), angle.sin()][axis]);
                let corners: Vec<V> =
                    (0..6).map(|step| on_ellipse(f64::from(step) + 0.8 * random.fraction())).collect();
                // The side that closes the ring is never touched, so a notch can be cut in it.
                let faces = corners.windows(2).map(|ends| side(ends[0], ends[1])).collect();
                let points = corners
                    .iter()
                    .copied()
                    .chain((form == Form::ConcavePolygon).then_some(V::ZERO))
                    .collect();
                (Shape::Polygon { points, holes: vec![] }, corners, faces, vec![])
            }
        };
        let rotation = DQuat::from_axis_angle(V::any_axis(random), TAU * random.fraction());
        let turned = |vectors: Vec<DVec3>| vectors.into_iter().map(|vector| rotation * vector).collect();
        let corners = turned(corners.into_iter().map(V::in_space).collect());
        let edges = turned(if V::DIM == 3 { edges } else { vec![] });
        (shape, Self { rotation, corners, radius, faces: turned(faces), edges })
    }

    /// A point of the part that leads along `direction`.
    fn point_towards(&self, direction: DVec3, random: &mut Random) -> DVec3 {
        let top = self.corners.iter().map(|corner| corner.dot(direction)).fold(f64::MIN, f64::max);
        let leading = self.corners.iter().filter(|corner| corner.dot(direction) > top - LEVEL);
        let weighted = leading.map(|corner| corner.extend(1.0) * (0.1 + random.fraction()));
        let sum: carom::glam::DVec4 = weighted.sum();
        sum.truncate() / sum.w + direction * self.radius
    }
}

/// A direction in which the two can touch: across a face, two edges, or a rounded part.
fn common_normal<V: Turn>(a: &Solid, b: &Solid, random: &mut Random) -> DVec3 {
    let mut normals: Vec<DVec3> = a.faces.iter().copied().chain(b.faces.iter().map(|face| -*face)).collect();
    normals.extend(a.edges.iter().flat_map(|ours| b.edges.iter().map(|theirs| ours.cross(*theirs))));
    if a.radius + b.radius > 0.0 {
        let any = random.heading::<V>(1.0).in_space();
        normals.extend(a.edges.iter().chain(&b.edges).map(|edge| edge.cross(any)).chain([any]));
    }
    normals[(random.fraction() * normals.len() as f64) as usize].normalize()
}

fn log_between([least, most]: [f64; 2], random: &mut Random) -> f64 {
    least * (most / least).powf(random.fraction())
}
