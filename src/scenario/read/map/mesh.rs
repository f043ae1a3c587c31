//! A 3D map: the named nodes or objects of a mesh file as bodies.

use std::collections::BTreeSet;

use super::{LayerEntry, MapEntry, listed, unique_names};
use crate::geometry::{Aabb, Shape, Vector, VectorExt};
use crate::import::{self, Triangles};
use crate::scenario::model::Entry;
use crate::scenario::read::Reader;
use crate::scenario::read::body::SHARED_FIELDS;
use crate::scenario::read::turning::Turn;
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::{Pattern, PatternMap};

impl Reader {
    pub(super) fn mesh_map<V: Turn>(&mut self, entry: &MapEntry<V>) -> Result<Vec<Entry<V>>, Fault> {
        let layers = entry.layers.as_deref().unwrap_or_default();
        // A pattern's number is its place in both.
        let (mut patterns, mut templates) = (PatternMap::<()>::default(), Vec::new());
        for layer in layers {
            if patterns.insert(&Pattern::new(&layer.key)) < templates.len() {
                return Err(layer.node.fault(format!("`{}` is chosen twice", layer.key)));
            }
            templates.push(self.template(entry, layer, &layer.value.fields(tags::LAYER, SHARED_FIELDS)?)?);
        }
        if entry.layers.is_none() {
            patterns.insert(&Pattern::new("*"));
            templates.push(entry.template());
        }

        let matching = |name: &str| patterns.matching(&name.into());
        let map = self
            .import(&entry.fields, |path| import::read_mesh_map(path, &|name| !matching(name).is_empty()))?;
        self.files.extend(map.files);
        let all = BTreeSet::from_iter(map.objects.iter().map(|object| object.name.as_str()));
        let matched = BTreeSet::from_iter(all.iter().flat_map(|name| matching(name)));
        if let Some((_, layer)) = layers.iter().enumerate().find(|(number, _)| !matched.contains(number)) {
            return Err(unmatched(layer, all));
        }

        let names = unique_names(map.objects.iter().map(|object| (object.name.as_str(), object.id)));
        let mut bodies = Vec::new();
        for (object, name) in
            map.objects.into_iter().zip(names).filter(|(it, _)| !it.mesh.triangles.is_empty())
        {
            let is_exact = |number: usize| layers.get(number).is_some_and(|layer| layer.key == object.name);
            let last = matching(&object.name).into_iter().max_by_key(|&number| (is_exact(number), number));
            let Some(number) = last else { continue };
            bodies.push(entry.body(
                &templates[number],
                entry.name_of(&name),
                placed(object.mesh, entry.scale),
            )?);
        }
        Ok(bodies)
    }
}

fn unmatched(LayerEntry { key, node, .. }: &LayerEntry, mut names: BTreeSet<&str>) -> Fault {
    names.remove("");
    let fault = node.fault(format!("`{key}` matches no node or object of the map that has a mesh"));
    fault.help(format!("it has {}", listed(names.iter().copied()))).suggest(key, names)
}

/// A mesh as a shape, and its position: the middle of its bounds.
fn placed<V: Vector>(mesh: Triangles, scale: f64) -> (Shape<V>, V) {
    let middle = Aabb::around(mesh.points.iter().copied()).centre();
    let points = mesh.points.into_iter().map(|point| V::from_3d((point - middle) * scale)).collect();
    (Shape::Mesh { points, triangles: mesh.triangles.into() }, V::from_3d(middle * scale + 0.0))
}
