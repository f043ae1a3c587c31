//! Where two colliders touch, and along what normal.

mod boxes;
mod clipping;
mod facing;
mod junction;
mod patch;
mod plane;
mod points;
mod queries;

pub(crate) use clipping::manifold;
pub(crate) use junction::{CORNER_ROUNDINGS, Junction};
pub(crate) use plane::{ContactPlane, FLUSH, SAME_FACE};
pub(crate) use points::{ContactPoint, FeatureId, Manifold, reduce};
