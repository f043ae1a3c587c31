//! How hard a shape is to turn.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use super::convex_hull::ConvexHull;
use super::ring::edges_of;
use super::shape::{Part, Shape};
use crate::geometry::math::{Angular, DRIFT, Rotation, Vector, VectorExt};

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

/// Of a uniform solid of unit mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MassProperties<V> {
    /// Exactly zero for a shape that is centred but for rounding.
    pub centroid: V,
    /// About the centroid.
    inertia: Tensor,
}

impl<V: Vector> MassProperties<V> {
    pub fn of(shape: &Shape<V>) -> Self {
        let Bulk { centroid, inertia, .. } = Bulk::of(shape);
        // The inertia at unit mass is about the square of the shape's size.
        match centroid.length_squared() > DRIFT * DRIFT * inertia.mean() {
            true => Self { centroid, inertia: Bulk::of(&shape.moved(-centroid)).inertia },
            false => Self { centroid: V::ZERO, inertia },
        }
    }

    pub fn inertia_about(&self, point: V) -> Tensor {
        self.inertia.plus(Tensor::of_point(point - self.centroid))
    }
}

/// The area in 2D. Where the parts of a compound overlap, each counts.
pub(crate) fn volume_of<V: Vector>(shape: &Shape<V>) -> f64 {
    match shape {
        Shape::Polygon { points, holes } => {
            let enclosed =
                |ring: &Vec<V>| 0.5 * edges_of(ring).map(|[a, b]| a.moment(b)[0]).sum::<f64>().abs();
            (enclosed(points) - holes.iter().map(enclosed).sum::<f64>()).max(0.0)
        }
        Shape::Tiles { size, rows } => {
            rows.iter().map(|row| row.matches('#').count() as f64 * size * size).sum()
        }
        _ => Bulk::of(shape).volume,
    }
}

/// How a uniform solid is spread out. A shape that is never dynamic has none of this.
#[derive(Default)]
struct Bulk<V> {
    volume: f64,
    centroid: V,
    /// At unit mass, about the origin.
    inertia: Tensor,
}

impl<V: Vector> Bulk<V> {
    fn of(shape: &Shape<V>) -> Self {
        let section = |radius: f64| if V::DIM == 2 { 2.0 * radius } else { PI * radius * radius };
        let ball = |radius: f64| radius * radius * if V::DIM == 2 { PI } else { 4.0 / 3.0 * PI * radius };
        match *shape {
            Shape::Ball { radius } => {
                Self { volume: ball(radius), centroid: V::ZERO, inertia: Tensor::of_capsule(V::ZERO, radius) }
            }
            Shape::Box { size } => {
                let [x, y, z] = (size.to_3d() * size.to_3d() / 12.0).to_array();
                let moments =
                    V::from_fn(|axis| if V::DIM == 2 { x + y } else { [y + z, x + z, x + y][axis] });
                Self {
                    volume: size.components().iter().product(),
                    centroid: V::ZERO,
                    inertia: Tensor::of_moments(moments),
                }
            }
            Shape::Capsule { from, to, radius } => Self {
                volume: ball(radius) + section(radius) * (to - from).length(),
                centroid: (from + to) * 0.5,
                inertia: Tensor::of_capsule(to - from, radius).plus(Tensor::of_point((from + to) * 0.5)),
            },
            Shape::Polygon { ref points, .. } => Self::of_ring(points),
            Shape::Hull { ref points } => match ConvexHull::of(points) {
                Ok(hull) if V::DIM == 2 => Self::of_ring(&hull.corners),
                Ok(hull) => Self::of_polyhedron(&hull),
                Err(_) => Self::default(),
            },
            Shape::Compound { ref parts } => Self::of_parts(parts),
            Shape::Mesh { .. } | Shape::Chain { .. } | Shape::Tiles { .. } => Self::default(),
        }
    }

    /// A fan of triangles from the first point, which keeps the digits of a far polygon.
    fn of_ring(points: &[V]) -> Self {
        let (mut area, mut sum, mut moment) = (0.0, V::ZERO, 0.0);
        for [b, c] in edges_of(points) {
            let (a, triangle) = (points[0], (b - points[0]).moment(c - points[0])[0]);
            area += triangle;
            sum += (a + b + c) * triangle;
            moment += triangle * (a.dot(a + b) + b.dot(b + c) + c.dot(c + a)) / 6.0;
        }
        let inertia = Tensor::of_moments(V::splat(moment / area));
        Self { volume: 0.5 * area.abs(), centroid: sum / (3.0 * area), inertia }
    }

    /// The same with tetrahedra.
    fn of_polyhedron(hull: &ConvexHull<V>) -> Self {
        Self::mixed(hull.triangles().map(|[a, b, c]| {
            let (apex, sum) = (hull.corners[0], hull.corners[0] + a + b + c);
            let volume = (a - apex).bracket(b - apex).dot(c - apex) / 6.0;
            let spread =
                [apex, a, b, c, sum].map(Tensor::of_point).into_iter().fold(Tensor::ZERO, Tensor::plus);
            (volume, Self { volume, centroid: sum * 0.25, inertia: spread.scaled(1.0 / 20.0) })
        }))
    }

    /// Mass goes by volume, or by length if every part is a thin wall.
    fn of_parts(parts: &[Part<V>]) -> Self {
        let placed = |part: &Part<V>| {
            let own = Self::of(&part.shape);
            let central =
                own.inertia.plus(Tensor::of_point(own.centroid).scaled(-1.0)).turned(&part.rotation);
            let centroid = part.position + part.rotation.apply(own.centroid);
            Self { volume: own.volume, centroid, inertia: central.plus(Tensor::of_point(centroid)) }
        };
        let bulks: Vec<Self> = parts.iter().map(placed).collect();
        let is_thin = bulks.iter().all(|bulk| bulk.volume == 0.0);
        let length = |part: &Part<V>| part.shape.bounds(&Rotation::default()).size().length();
        Self::mixed(
            parts.iter().zip(bulks).map(|(part, it)| (if is_thin { length(part) } else { it.volume }, it)),
        )
    }

    /// Several, each with its mass.
    fn mixed(pieces: impl Iterator<Item = (f64, Self)>) -> Self {
        let (mut whole, mut sum) = (0.0, Self::default());
        for (mass, piece) in pieces {
            whole += mass;
            sum.volume += piece.volume;
            sum.centroid += piece.centroid * mass;
            sum.inertia = sum.inertia.plus(piece.inertia.scaled(mass));
        }
        Self { centroid: sum.centroid / whole, inertia: sum.inertia.scaled(1.0 / whole), ..sum }
    }
}
