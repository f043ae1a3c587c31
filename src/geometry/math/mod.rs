//! Vectors, rotations, paths and rounding.

mod aabb;
mod angular;
mod path;
mod rotation;
mod rounding;
mod spin;
mod vector;

pub use aabb::Aabb;
pub(crate) use angular::{Angular, right_of};
pub(crate) use path::Path;
pub use rotation::Rotation;
pub(crate) use rounding::{
    DRIFT, FEW_ULPS, MAX_MAGNITUDE, NEGLIGIBLE, Rounding, SAME_NORMAL, are_aligned, in_range,
};
pub(crate) use spin::Spin;
pub use vector::Vector;
pub(crate) use vector::{VectorExt, mean};
