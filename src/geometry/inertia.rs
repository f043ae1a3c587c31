//! How hard a shape is to turn.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use super::ring::edges_of;
use super::rounding::DRIFT;
use super::{Angular, Rotation, Shape, Vector, VectorExt};

/// An inertia tensor, or the inverse of one. In 2D it is a multiple of the identity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tensor(DMat3);

impl Default for Tensor {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Tensor {
    pub const ZERO: Self = Self(DMat3::ZERO);

    /// From the moments about the body's own axes, as [`Angular`] holds them.
    pub fn of_moments<V: Vector>(moments: V) -> Self {
        Self(DMat3::from_diagonal(if V::DIM == 2 { DVec3::splat(moments[0]) } else { moments.to_3d() }))
    }

    /// Of a point of unit mass at the end of `arm`.
    pub fn of_point<V: Vector>(arm: V) -> Self {
        let (arm, square) = (arm.to_3d(), DMat3::IDENTITY * arm.length_squared());
        Self(if V::DIM == 2 {
            square
        } else {
            square - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
        })
    }

    /// Of a uniform convex solid of unit mass, about the origin.
    pub fn of_shape<V: Vector>(shape: &Shape<V>) -> Self {
        match *shape {
            Shape::Ball { radius } => Self::of_capsule(V::ZERO, radius),
            Shape::Box { size } => {
                let [x, y, z] = (size.to_3d() * size.to_3d() / 12.0).to_array();
                Self::of_moments(V::from_fn(
                    |axis| if V::DIM == 2 { x + y } else { [y + z, x + z, x + y][axis] },
                ))
            }
            Shape::Capsule { from, to, radius } => {
                Self::of_capsule(to - from, radius).plus(Self::of_point((from + to) * 0.5))
            }
            Shape::Polygon { ref points, .. } => {
                // A fan of triangles from the first point, which keeps the digits of a far polygon.
                let (mut area, mut moment) = (0.0, 0.0);
                for [b, c] in edges_of(points) {
                    let (a, triangle) = (points[0], (b - points[0]).moment(c - points[0])[0]);
                    area += triangle;
                    moment += triangle * (a.dot(a + b) + b.dot(b + c) + c.dot(c + a)) / 6.0;
                }
                Self::of_moments(V::splat(moment / area))
            }
        }
    }

    /// About its middle. It is a bar, and the two halves of a ball.
    fn of_capsule<V: Vector>(run: V, radius: f64) -> Self {
        let (length, square) = (run.length(), radius * radius);
        let ball_share = match V::DIM {
            2 => PI * radius / (PI * radius + 2.0 * length),
            _ => 4.0 * radius / (4.0 * radius + 3.0 * length),
        };
        let mixed = |ball: f64, bar: f64| ball * ball_share + bar * (1.0 - ball_share);
        let (apart, bar) = (length * length / 4.0, length * length / 12.0);
        if V::DIM == 2 {
            let ball = square / 2.0 + apart + 4.0 * radius * length / (3.0 * PI);
            return Self::of_moments(V::splat(mixed(ball, bar + square / 3.0)));
        }
        let along = mixed(0.4 * square, square / 2.0);
        let across = mixed(0.4 * square + apart + 3.0 * radius * length / 8.0, bar + square / 4.0);
        Self::of_moments(V::splat(along))
            .plus(Self::of_point(run.direction().unwrap_or(V::ZERO)).scaled(across - along))
    }

    #[inline(always)]
    pub fn times<V: Vector>(&self, vector: V) -> V {
        if V::DIM == 2 { vector * self.0.x_axis.x } else { V::from_3d(self.0 * vector.to_3d()) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }

    /// The inverse. That of zero, which stands for a body that nothing turns, is zero.
    pub fn inverse(&self) -> Self {
        let scale = 1.0 / self.mean();
        if self.is_zero() { *self } else { Self((self.0 * scale).inverse() * scale) }
    }

    /// The mean of its moments.
    pub fn mean(&self) -> f64 {
        (self.0.x_axis.x + self.0.y_axis.y + self.0.z_axis.z) / 3.0
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.0.x_axis.x == 0.0
    }

    /// Whether it is the same about every axis, but for rounding.
    pub fn is_isotropic(&self) -> bool {
        self.0.abs_diff_eq(DMat3::IDENTITY * self.mean(), DRIFT * self.mean())
    }

    /// From a body's own axes to the world's.
    pub fn turned<V: Vector>(&self, rotation: &Rotation<V>) -> Self {
        let matrix = rotation.to_matrix();
        if V::DIM == 2 { *self } else { Self(matrix * self.0 * matrix.transpose()) }
    }
}
