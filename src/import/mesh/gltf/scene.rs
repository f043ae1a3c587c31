//! Placing the meshes of a glTF scene's nodes.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use gltf::json::accessor::Type;
use gltf::json::{Accessor, Index};

use super::accessors::{Accessors, Numbers};
use super::document::{Document, Instances, Node, item};
use super::primitives::add_primitive;
use crate::import::limits::{Budget, GLTF_VERTICES};
use crate::import::mesh::Triangles;

/// The scene that the file names, or else its first, as one mesh. Nodes come in depth-first order.
pub(super) fn flatten(document: &Document, accessors: Accessors) -> Result<Triangles, String> {
    let roots = &item(&document.scenes, document.scene.unwrap_or(Index::new(0)), "scene")?.nodes;
    let mut scene =
        Scene { document, accessors, work: Budget::new(GLTF_VERTICES), whole: Triangles::default() };
    let mut visited = vec![false; document.nodes.len()];
    // A stack of levels, since a chain of nodes may be too long for recursion.
    let mut levels = vec![(roots.iter(), DAffine3::IDENTITY)];
    while let Some((siblings, parent)) = levels.last_mut() {
        let Some(&index) = siblings.next() else {
            levels.pop();
            continue;
        };
        let node = item(&document.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(format!("node {index} is its own ancestor, or has two parents"));
        }
        let place = *parent * local_place(node);
        scene.add_node(node, place).map_err(|why| format!("node {index}: {why}"))?;
        levels.push((node.children.iter(), place));
    }
    Ok(scene.whole)
}

struct Scene<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
    work: Budget,
    whole: Triangles,
}

impl Scene<'_> {
    fn add_node(&mut self, node: &Node, place: DAffine3) -> Result<(), String> {
        let Some(mesh) = node.mesh else { return Ok(()) };
        let mesh = item(&self.document.meshes, mesh, "mesh")?;
        let weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let mut part = Triangles::default();
        for primitive in &mesh.primitives {
            add_primitive(&mut part, primitive, weights, &mut self.accessors, &mut self.work)?;
        }
        // A skinned mesh follows its joints and not its node. It is taken in the pose it is stored in.
        let place = if node.skin.is_some() { DAffine3::IDENTITY } else { place };
        match node.extensions.instancing.as_ref().filter(|_| !part.points.is_empty()) {
            None => self.add_part(&part, place),
            Some(instancing) => instances(&instancing.attributes, &mut self.accessors)?
                .try_for_each(|instance| self.add_part(&part, place * instance)),
        }
    }

    fn add_part(&mut self, part: &Triangles, place: DAffine3) -> Result<(), String> {
        let first = self.whole.points.len() as u32;
        for &point in &part.points {
            self.whole.add_point(place.transform_point3(point))?;
        }
        // A mirror would turn the faces inside out.
        let winding = if place.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        for corners in &part.triangles {
            self.whole.add_triangle(winding.map(|i| first + corners[i]))?;
        }
        Ok(())
    }
}

fn local_place(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn instances(
    instances: &Instances,
    accessors: &mut Accessors,
) -> Result<impl Iterator<Item = DAffine3> + use<>, String> {
    let mut list = |index: Option<Index<Accessor>>, of: Type| {
        index.map_or(Ok(Numbers::default()), |index| accessors.get(index, of))
    };
    let shifts = list(instances.translation, Type::Vec3)?;
    let turns = list(instances.rotation, Type::Vec4)?;
    let scales = list(instances.scale, Type::Vec3)?;
    let count = (shifts.len() / 3).max(turns.len() / 4).max(scales.len() / 3);
    Ok((0..count).map(move |i| compose(element(&shifts, i), element(&turns, i), element(&scales, i))))
}

fn element<const WIDTH: usize>(numbers: &[f64], index: usize) -> Option<[f64; WIDTH]> {
    numbers.as_chunks().0.get(index).copied()
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        // A file's quaternion is a unit only to the digits it was written with.
        rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation).normalize()),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}
