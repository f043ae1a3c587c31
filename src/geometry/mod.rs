//! Vectors, shapes, paths, distance and time of impact, as pure functions.

mod aabb;
mod path;
mod rotation;
mod shape;
mod vector;

pub use aabb::Aabb;
pub(crate) use path::Path;
pub use rotation::Rotation;
pub use shape::{Shape, ShapeError};
pub use vector::Vector;
pub(crate) use vector::VectorExt;

/// The largest coordinate, size, speed or time accepted. Its fourth power, which a discriminant
/// can reach, is far from overflow, and it fits the single-precision bounds of the broad phase.
pub(crate) const MAX_MAGNITUDE: f64 = 1e15;

/// Whether `value` is a number no larger than [`MAX_MAGNITUDE`].
pub(crate) fn in_range(value: f64) -> bool {
    value.abs() <= MAX_MAGNITUDE
}
