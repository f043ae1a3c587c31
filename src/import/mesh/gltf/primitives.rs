//! A glTF primitive as triangles: in its mesh's frame, or if it is skinned, in the scene's.

use std::collections::hash_map::Entry;

use glam::DVec3;
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use rustc_hash::FxHashMap;

use super::accessors::{Accessors, as_index};
use super::document::known;
use super::skin::{Influences, Pose};
use crate::import::limits::Budget;
use crate::import::mesh::Triangles;

/// Adds `primitive` to `mesh`, with its morph targets at `weights`, and its skin in a `pose`. Each vertex drawn
/// or moved is `work`.
pub(super) fn add_primitive(
    mesh: &mut Triangles,
    primitive: &Primitive,
    weights: &[f32],
    pose: Option<&Pose>,
    accessors: &mut Accessors,
    work: &mut Budget,
) -> Result<(), String> {
    let targets = primitive.targets.as_deref().unwrap_or_default();
    work.spend(1 + targets.len())?;
    let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
        return Ok(());
    };
    let positions = accessors.get(positions, Type::Vec3)?;
    let indices = primitive.indices.map(|indices| accessors.get(indices, Type::Scalar)).transpose()?;
    let count = positions.len() / 3;

    let mut morphs = Vec::new();
    for (target, &weight) in targets.iter().zip(weights) {
        let Some(shifts) = target.positions.filter(|_| weight != 0.0) else { continue };
        let shifts = accessors.get(shifts, Type::Vec3)?;
        if shifts.len() != positions.len() {
            return Err("a morph target differs from its primitive in size".into());
        }
        morphs.push((shifts, f64::from(weight)));
    }
    let influences = pose.map(|pose| pose.influences(primitive, count, accessors)).transpose()?;
    let drawn = indices.as_ref().map_or(count, |indices| indices.len());
    work.spend(drawn.saturating_mul(1 + morphs.len() + influences.as_ref().map_or(0, Influences::sets)))?;

    let add_vertex = |vertex: usize| {
        let at = |numbers: &[f64]| DVec3::from_slice(&numbers[3 * vertex..]);
        let shifts = morphs.iter().map(|(shifts, weight)| at(shifts) * weight);
        let point = shifts.fold(at(&positions), |point, shift| point + shift);
        mesh.add_point(influences.as_ref().map_or(Ok(point), |joints| joints.apply(vertex, point))?)
    };
    let corners = match indices {
        Some(indices) => add_indexed(&indices, count, add_vertex)?,
        None => (0..count).map(add_vertex).collect::<Result<_, _>>()?,
    };
    add_triangles(mesh, known(primitive.mode, "mode")?, &corners)
}

/// The point for each of the `indices` into `count` vertices. Primitives may share one list of vertices,
/// so only those in use become points.
fn add_indexed(
    indices: &[f64],
    count: usize,
    mut add_vertex: impl FnMut(usize) -> Result<u32, String>,
) -> Result<Vec<u32>, String> {
    let mut points: FxHashMap<u32, u32> = FxHashMap::default();
    let point = |&index: &f64| match points.entry(as_index(index, count)? as u32) {
        Entry::Occupied(entry) => Ok(*entry.get()),
        Entry::Vacant(entry) => add_vertex(*entry.key() as usize).map(|point| *entry.insert(point)),
    };
    indices.iter().map(point).collect()
}

fn add_triangles(mesh: &mut Triangles, mode: Mode, corners: &[u32]) -> Result<(), String> {
    let mut runs = corners.windows(3).map(|run| [run[0], run[1], run[2]]);
    match mode {
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Ok(()),
        Mode::Triangles => match corners.as_chunks() {
            (triangles, []) => triangles.iter().try_for_each(|&triangle| mesh.add_triangle(triangle)),
            _ => Err(format!("{} corners do not make whole triangles", corners.len())),
        },
        Mode::TriangleStrip => runs
            .enumerate()
            .try_for_each(|(i, [a, b, c])| mesh.add_triangle(if i % 2 == 0 { [a, b, c] } else { [a, c, b] })),
        Mode::TriangleFan => runs.try_for_each(|[_, b, c]| mesh.add_triangle([b, c, corners[0]])),
    }
}
