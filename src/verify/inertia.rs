//! How hard a body is to turn, worked out from how its mass is spread.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use super::figure::edges_of;
use crate::actors::Actor;
use crate::geometry::{Shape, Vector, VectorExt};

/// Moments that differ by less than this share are the same, but for rounding.
const SAME_MOMENT: f64 = 1e-14;

/// The tensor about a body's position.
#[derive(Clone, Copy)]
pub(super) struct Inertia(DMat3);

impl Inertia {
    pub const UNIT: Self = Self(DMat3::IDENTITY);

    /// In the body's own axes, if contacts can turn it.
    pub fn of<V: Vector>(Actor { body, .. }: &Actor<V>) -> Option<Self> {
        body.borrowed().is_turned_by_contacts().then(|| {
            let tensor = body.inertia.map_or_else(
                || {
                    let spread = spread(&body.shape) * body.mass.0;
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

/// The mean of `x xᵀ` over the points of a convex shape.
fn spread<V: Vector>(shape: &Shape<V>) -> DMat3 {
    match shape {
        Shape::Ball { radius } => spread_of_capsule(V::ZERO, *radius),
        Shape::Box { size } => DMat3::from_diagonal(size.to_3d() * size.to_3d() / 12.0),
        Shape::Capsule { from, to, radius } => {
            spread_of_capsule((*to - *from) * 0.5, *radius) + outer((*from + *to) * 0.5)
        }
        Shape::Polygon { points, .. } => {
            let (mut sum, mut whole) = (DMat3::ZERO, 0.0);
            for [b, c] in edges_of(points) {
                let a = points[0];
                let area = (b - a).to_3d().cross((c - a).to_3d()).z;
                sum += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (area / 12.0);
                whole += area;
            }
            sum / whole
        }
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
