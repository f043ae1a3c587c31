//! How far apart two colliders are, or how deep in each other.

mod boxes;
mod epa;
mod gjk;
mod minkowski;
mod penetration;
mod polyhedra;
mod polytope;
mod queries;
mod rounded_triangle;

pub(crate) use boxes::Boxes;
pub(crate) use minkowski::{Minkowski, Normals, Separation};
pub(crate) use penetration::{least_move, penetration};
#[cfg(test)]
pub(crate) use polytope::Polytope;
pub(crate) use queries::{Witness, gap};
