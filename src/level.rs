//! Meshes and maps, loaded from Rust. `docs/levels.md` says which files are read, and what is taken from them.

use std::path::Path;

use glam::DVec3;

use crate::geometry::{Shape, Vector};
use crate::import::{Triangles, read_mesh};
use crate::scenario::{Scenario, ScenarioError};
use crate::sim::Body;

/// Reads an OBJ, STL or glTF file as one [mesh](Shape::Mesh), with every length multiplied by `scale`.
///
/// # Errors
/// If the file cannot be read, or is not a mesh, or `scale` is not positive.
pub fn mesh(path: impl AsRef<Path>, scale: f64) -> Result<Shape<DVec3>, ScenarioError> {
    if !(scale > 0.0 && scale.is_finite()) {
        return Err(ScenarioError::of("`scale` must be positive"));
    }
    let Triangles { points, triangles, .. } = read_mesh(path.as_ref()).map_err(ScenarioError::of)?;
    Ok(Shape::Mesh {
        points: points.into_iter().map(|point| point * scale).collect(),
        triangles: triangles.into(),
    })
}

/// Reads a Tiled map in 2D, or a mesh file in 3D, as the static bodies that an entry of a scenario's `maps` would give.
///
/// Each body's name begins with `name` and a dot. With no `layers`, it takes what is marked as solid.
///
/// # Errors
/// If the file cannot be read, or lacks one of the `layers`.
pub fn map<V: Vector>(
    name: &str,
    path: impl AsRef<Path>,
    scale: f64,
    layers: &[&str],
) -> Result<Vec<Body<V>>, ScenarioError> {
    Scenario::bodies_of_map(name, path.as_ref(), scale, layers)
}
