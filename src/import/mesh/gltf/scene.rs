//! Placing the meshes of a glTF scene's nodes.

use glam::DAffine3;
use gltf::json::accessor::Type;
use gltf::json::mesh::Primitive;
use gltf::json::{Accessor, Index, Mesh};

use super::accessors::{Accessors, Numbers};
use super::document::{Document, Instances, Node, item};
use super::hierarchy::{Hierarchy, Visit, compose};
use super::primitives::add_primitive;
use super::skin::{Pose, is_skinned};
use crate::import::limits::{Budget, GLTF_VERTICES};
use crate::import::mesh::Triangles;
use crate::import::mesh::objects::Objects;

/// The scene as one mesh, with the nodes that `objects` wants. A node with no name is part of the nearest
/// ancestor that has one.
pub(super) fn flatten(
    document: &Document,
    accessors: Accessors,
    objects: &mut Objects,
) -> Result<Triangles, String> {
    let hierarchy = &Hierarchy::of(document)?;
    let mut scene = Scene {
        document,
        hierarchy,
        accessors,
        work: Budget::new(GLTF_VERTICES),
        whole: Triangles::default(),
    };
    for &Visit { node: index, named } in &hierarchy.scene {
        let id = named.unwrap_or(index);
        let name = named.and_then(|named| document.nodes[named].name.as_deref()).unwrap_or_default();
        match document.nodes.get(index) {
            None if objects.wants(name) => return Err(format!("there is no node {index}")),
            Some(node @ Node { mesh: Some(mesh), .. }) if objects.note(name, id)? => {
                let first = scene.whole.triangles.len();
                let added = mesh.get().and_then(|&mesh| scene.add_node(index, node, mesh));
                added.map_err(|why| match name {
                    "" => format!("node {index}: {why}"),
                    name => format!("node {index}, of \"{name}\": {why}"),
                })?;
                objects.give(id, first..scene.whole.triangles.len());
            }
            _ => {}
        }
    }
    Ok(scene.whole)
}

struct Scene<'a> {
    document: &'a Document,
    hierarchy: &'a Hierarchy,
    accessors: Accessors<'a>,
    work: Budget,
    whole: Triangles,
}

impl Scene<'_> {
    fn add_node(&mut self, index: usize, node: &Node, mesh: Index<Mesh>) -> Result<(), String> {
        let mesh = item(&self.document.meshes, mesh, "mesh")?;
        let weights = node.weights.get()?.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let skin = *node.skin.get()?;
        let (skinned, rigid): (Vec<_>, Vec<_>) =
            mesh.primitives.iter().partition(|it| skin.is_some() && is_skinned(it));

        // These follow their joints, and not their node.
        if let Some(skin) = skin.filter(|_| !skinned.is_empty()) {
            let skin = item(&self.document.skins, skin, "skin")?;
            self.work.spend(skin.joints.len())?;
            let pose = Pose::of(skin, self.hierarchy, &mut self.accessors)?;
            let part = self.part(&skinned, weights, Some(&pose))?;
            self.add_part(&part, DAffine3::IDENTITY, pose.mirrors())?;
        }

        let (part, place) = (self.part(&rigid, weights, None)?, self.hierarchy.place(index)?);
        let instancing = node.extensions.get()?.instancing.as_ref().filter(|_| !part.points.is_empty());
        let copies = instancing.map(|it| instances(&it.attributes, &mut self.accessors)).transpose()?;
        let mut add = |place: DAffine3| self.add_part(&part, place, place.matrix3.determinant() < 0.0);
        match copies {
            None => add(place),
            Some(mut copies) => copies.try_for_each(|copy| add(place * copy)),
        }
    }

    fn part(
        &mut self,
        primitives: &[&Primitive],
        weights: &[f32],
        pose: Option<&Pose>,
    ) -> Result<Triangles, String> {
        let mut part = Triangles::default();
        for primitive in primitives {
            add_primitive(&mut part, primitive, weights, pose, &mut self.accessors, &mut self.work)?;
        }
        Ok(part)
    }

    fn add_part(&mut self, part: &Triangles, place: DAffine3, is_mirrored: bool) -> Result<(), String> {
        let first = self.whole.points.len() as u32;
        for &point in &part.points {
            self.whole.add_point(place.transform_point3(point))?;
        }
        // A mirror would turn the faces inside out.
        let winding = if is_mirrored { [0, 2, 1] } else { [0, 1, 2] };
        for corners in &part.triangles {
            self.whole.add_triangle(winding.map(|i| first + corners[i]))?;
        }
        Ok(())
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
