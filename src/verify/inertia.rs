//! How hard a body is to turn, worked out from how its mass is spread.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use super::piece::edges_of;
use super::turning::pose_of;
use crate::actors::Actor;
use crate::geometry::{ConvexHull, Part, Shape, Vector, VectorExt};

/// Moments that differ by less than this share are the same, but for rounding.
const SAME_MOMENT: f64 = 1e-14;

/// The tensor about the point that a body turns about.
#[derive(Clone, Copy)]
pub(super) struct Inertia(DMat3);

impl Inertia {
    pub const UNIT: Self = Self(DMat3::IDENTITY);

    /// In the body's own axes, if contacts can turn it.
    pub fn of<V: Vector>(Actor { body, centre, spread, .. }: &Actor<V>) -> Option<Self> {
        body.borrowed().is_turned_by_contacts().then(|| {
            let tensor = body.inertia.map_or_else(
                || {
                    let about_centre = || Matter::of(&body.shape).moved(-centre.to_3d()).spread();
                    let spread = *spread.get_or_init(|| about_centre() + outer(*centre)) * body.mass.0;
                    DMat3::IDENTITY * trace(&spread) - spread
                },
                |given| DMat3::from_diagonal(DVec3::from_fn(|axis| given.0[axis % V::DIM])),
            );
            Self(if V::DIM == 2 { DMat3::IDENTITY * tensor.z_axis.z } else { tensor })
        })
    }

    /// In the world's axes.
    pub fn posed(self, pose: DMat3) -> Self {
        Self(pose * self.0 * pose.transpose())
    }

    pub fn momentum(&self, velocity: DVec3) -> DVec3 {
        self.0 * velocity
    }

    pub fn energy(&self, velocity: DVec3) -> f64 {
        0.5 * velocity.dot(self.momentum(velocity))
    }

    /// At least its greatest moment.
    pub fn most(&self) -> f64 {
        trace(&self.0)
    }

    /// Its moment, if that is the same about every axis.
    pub fn only_moment(&self) -> Option<f64> {
        let mean = trace(&self.0) / 3.0;
        self.0.abs_diff_eq(DMat3::IDENTITY * mean, SAME_MOMENT * mean).then_some(mean)
    }
}

/// The integrals of 1, `x` and `x xᵀ` over a shape.
#[derive(Clone, Copy)]
struct Matter(f64, DVec3, DMat3);

impl Matter {
    /// A thin wall counts as this thick, which is nothing beside any true width.
    const THIN: f64 = 1e-100;

    fn of<V: Vector>(shape: &Shape<V>) -> Self {
        let central = |volume: f64, spread: DMat3| Self(volume, DVec3::ZERO, spread * volume);
        match shape {
            Shape::Ball { radius } => {
                Self::of(&Shape::Capsule { from: V::ZERO, to: V::ZERO, radius: *radius })
            }
            Shape::Box { size } => central(
                size.components().iter().product(),
                DMat3::from_diagonal(size.to_3d() * size.to_3d() / 12.0),
            ),
            &Shape::Capsule { from, to, radius } => {
                let (length, width) = ((to - from).length(), radius.max(Self::THIN));
                let volume = match V::DIM {
                    2 => width * (2.0 * length + PI * width),
                    _ => PI * width * width * (length + 4.0 / 3.0 * width),
                };
                central(volume, spread_of_capsule((to - from) * 0.5, radius))
                    .moved(((from + to) * 0.5).to_3d())
            }
            Shape::Polygon { points, .. } => {
                Self::sum(edges_of(points).map(|[b, c]| Self::of_simplex(&[points[0], b, c])))
            }
            Shape::Hull { points } => match ConvexHull::of(points) {
                Ok(hull) if V::DIM == 2 => {
                    Self::of(&Shape::Polygon { points: hull.corners, holes: Vec::new() })
                }
                hull => Self::sum(
                    hull.iter()
                        .flat_map(|it| it.triangles())
                        .map(|[a, b, c]| Self::of_simplex(&[points[0], a, b, c])),
                ),
            },
            Shape::Compound { parts } => Self::sum(parts.iter().map(Self::of_part)),
            Shape::Mesh { .. } | Shape::Chain { .. } | Shape::Tiles { .. } => central(0.0, DMat3::ZERO),
        }
    }

    fn of_part<V: Vector>(part: &Part<V>) -> Self {
        let (Self(volume, first, second), pose) = (Self::of(&part.shape), pose_of(&part.rotation));
        Self(volume, pose * first, pose * second * pose.transpose()).moved(part.position.to_3d())
    }

    /// Of a triangle in 2D, or a tetrahedron in 3D.
    fn of_simplex<V: Vector>(corners: &[V]) -> Self {
        let edge =
            |index: usize| corners.get(index).map_or(DVec3::Z, |&corner| (corner - corners[0]).to_3d());
        let count = corners.len() as f64;
        let volume = edge(1).cross(edge(2)).dot(edge(3)).abs() / [2.0, 6.0][V::DIM - 2];
        let sum = corners.iter().fold(V::ZERO, |sum, &corner| sum + corner);
        let squares = corners.iter().fold(outer(sum), |squares, &corner| squares + outer(corner));
        Self(volume, sum.to_3d() * (volume / count), squares * (volume / (count * (count + 1.0))))
    }

    fn moved(self, offset: DVec3) -> Self {
        let Self(volume, first, second) = self;
        let mixed = DMat3::from_cols(first * offset.x, first * offset.y, first * offset.z);
        Self(volume, first + offset * volume, second + mixed + mixed.transpose() + outer(offset) * volume)
    }

    fn sum(pieces: impl Iterator<Item = Self>) -> Self {
        pieces.fold(Self(0.0, DVec3::ZERO, DMat3::ZERO), |a, b| Self(a.0 + b.0, a.1 + b.1, a.2 + b.2))
    }

    /// The mean of `x xᵀ`.
    fn spread(self) -> DMat3 {
        self.2 / self.0
    }
}

/// Of a bar from `-end` to `end`, with half a ball on each end.
fn spread_of_capsule<V: Vector>(end: V, radius: f64) -> DMat3 {
    let (half, dimensions) = (end.length(), V::DIM as f64);
    // The volumes, but for a common factor, and the height of a half ball's centroid.
    let (caps, bar, centroid) = match V::DIM {
        2 => (PI * radius, 4.0 * half, 4.0 * radius / (3.0 * PI)),
        _ => (2.0 * radius, 3.0 * half, 3.0 * radius / 8.0),
    };
    let along = outer(end.direction().unwrap_or(V::ZERO));
    let all = DMat3::from_diagonal(V::splat(1.0).to_3d());
    let of_caps = all * (radius * radius / (dimensions + 2.0)) + along * (half * (half + 2.0 * centroid));
    let of_bar = (all - along) * (radius * radius / (dimensions + 1.0)) + along * (half * half / 3.0);
    (of_caps * caps + of_bar * bar) / (caps + bar)
}

fn outer<V: Vector>(vector: V) -> DMat3 {
    let vector = vector.to_3d();
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn trace(matrix: &DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}
