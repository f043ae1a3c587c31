//! Vectors, shapes, paths, distance and time of impact, as pure functions.
//!
//! At any instant, a pair of convex pieces reduces to one point, their offset, and one convex set: their
//! Minkowski difference. Every [`PairQuery`] is asked of that. Unless a piece turns, the set stays as it is.

mod aabb;
mod angular;
mod boxes;
mod cast;
mod closeness;
mod collider;
mod containment;
mod convex_hull;
mod distance;
mod drawn;
mod hull;
mod inertia;
mod manifold;
mod minkowski;
mod oriented;
mod outline;
mod pair_faces;
mod pair_query;
mod pair_sweep;
mod parts;
mod patch;
mod path;
mod penetration;
mod polytope;
mod posed;
mod ring;
mod rotation;
mod rounding;
mod shape;
mod shell;
mod spin;
mod swing;
#[cfg(test)]
mod tests;
mod tiles;
mod touching;
mod tree;
mod triangle;
mod turning_cast;
mod vector;

pub use aabb::Aabb;
pub(crate) use angular::Angular;
pub(crate) use cast::{Touch, fall_time};
pub(crate) use collider::Collider;
pub(crate) use convex_hull::ConvexHull;
pub(crate) use inertia::{MassProperties, Tensor, volume_of};
pub(crate) use manifold::{ContactPoint, Manifold};
pub(crate) use minkowski::{Normals, Separation};
pub(crate) use oriented::OrientedBox;
pub(crate) use outline::self_crossing;
pub(crate) use pair_faces::FLUSH;
pub(crate) use pair_query::{PairQuery, SubShape, gap};
pub(crate) use pair_sweep::plainly_miss;
pub(crate) use path::Path;
pub(crate) use penetration::penetration;
pub(crate) use posed::Posed;
pub use rotation::Rotation;
#[cfg(feature = "import")]
pub(crate) use shape::MAX_PARTS;
pub(crate) use shape::{MIN_SIZE, ShapeError};
pub use shape::{Part, Shape};
pub(crate) use shell::Shell;
pub(crate) use spin::Spin;
#[cfg_attr(not(feature = "import"), allow(unused_imports))]
pub(crate) use tiles::{merged, rectangles_of};
pub use vector::Vector;
pub(crate) use vector::VectorExt;

/// The largest coordinate, size, speed or time accepted. Its fourth power, which a discriminant
/// can reach, is far from overflow, and it fits the single-precision bounds of the broad phase.
pub(crate) const MAX_MAGNITUDE: f64 = 1e15;

/// Whether `value` is a number no larger than [`MAX_MAGNITUDE`].
pub(crate) fn in_range(value: f64) -> bool {
    value.abs() <= MAX_MAGNITUDE
}
