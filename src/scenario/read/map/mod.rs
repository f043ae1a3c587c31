//! The entries of `maps`: Tiled maps in 2D, and mesh files in 3D.

mod keys;
mod marked;
mod mesh;
mod patterns;
mod tiled;

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::body::{check_compiles, check_inside, name};
use super::turning::Turn;
use super::values::{positive, text};
use crate::geometry::{Shape, Vector};
use crate::scenario::model::Entry;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::{Arena, Body, Kind, Name};

/// The most names that a message lists.
const MAX_LISTED: usize = 30;

/// One entry of `maps`.
struct MapEntry<'a, V> {
    fields: Fields<'a>,
    name: Name,
    scale: f64,
    layers: Option<Vec<LayerEntry<'a>>>,
    arena: Option<&'a Arena<V>>,
}

/// One entry of a map's `layers`.
struct LayerEntry<'a> {
    key: String,
    /// Where the key is written.
    node: Node<'a>,
    value: Node<'a>,
}

impl Reader {
    /// The bodies of all the `maps` of a `scenario`.
    pub(super) fn maps<V: Turn>(
        &mut self,
        scenario: &Fields,
        arena: Option<&Arena<V>>,
    ) -> Result<Vec<Entry<V>>, Fault> {
        let patterns = LazyCell::new(|| patterns::of(scenario));
        let bodies = scenario.list("maps", |node| {
            let map = MapEntry::read(node, arena)?;
            let bodies = match &map.layers {
                _ if V::DIM == 3 => self.mesh_map(&map)?,
                Some(layers) => self.chosen_layers(&map, layers)?,
                None => self.marked_layers(&map, &patterns)?,
            };
            if bodies.is_empty() && map.layers.as_ref().is_none_or(Vec::is_empty) {
                map.fields.warn(map.fields.place("name").fault("this map gives no bodies"));
            }
            Ok(bodies)
        })?;
        Ok(bodies.into_iter().flatten().collect())
    }

    /// What the bodies of a `layer` are like, by its own `fields`.
    fn template<V: Turn>(
        &mut self,
        map: &MapEntry<V>,
        layer: &LayerEntry,
        fields: &Fields,
    ) -> Result<Entry<V>, Fault> {
        let Entry { name, body, .. } = map.template();
        Ok(Entry { place: layer.node.place(), ..self.described(name, body, fields, map.arena)? })
    }
}

impl<'a, V: Vector> MapEntry<'a, V> {
    fn read(node: Node<'a>, arena: Option<&'a Arena<V>>) -> Result<Self, Fault> {
        let fields = node.fields(tags::MAP, &["name", "file", "scale", "layers"])?;
        let layer = |(node, value)| {
            Ok(LayerEntry { key: text(node).map_err(|fault| fault.about("a layer's name"))?, node, value })
        };
        let layers = |node: Node<'a>| {
            node.entries(r#"a map, as in `{"ground": ()}`"#)?.into_iter().map(layer).collect()
        };
        Ok(Self {
            name: fields.required("name", name)?,
            scale: fields.optional("scale", positive)?.unwrap_or(1.0),
            layers: fields.optional("layers", layers)?,
            fields,
            arena,
        })
    }

    /// What its bodies are like, if it has no `layers`.
    fn template(&self) -> Entry<V> {
        let (name, place, body) =
            (self.name.clone(), self.fields.place("name"), Body::ball(1.0).kind(Kind::Static));
        Entry { name, place, body, spawn: 0.0, despawn: None, swarm: None, route: None }
    }

    /// The name of the body that is `own` within the map.
    fn name_of(&self, own: &str) -> String {
        format!("{}.{}", self.name, own.replace('*', "_"))
    }

    /// A body like the `template`, with a shape at a position.
    fn body(
        &self,
        template: &Entry<V>,
        name: String,
        (shape, position): (Shape<V>, V),
    ) -> Result<Entry<V>, Fault> {
        let entry = Entry {
            name: name.into(),
            body: Body { shape, position, ..template.body.clone() },
            ..template.clone()
        };
        let checked = match (&entry.body.shape, entry.body.kind) {
            // Its parts, of which there may be millions, were compiled as they were made.
            (compound @ Shape::Compound { .. }, Kind::Static | Kind::Kinematic) => compound.check(),
            _ => check_compiles(&entry.body),
        };
        checked.map_err(|error| entry.place.fault(format!("`{}`: {error}", entry.name)))?;
        self.arena.map_or(Ok(()), |arena| check_inside(&entry, arena, entry.place)).and(Ok(entry))
    }
}

/// Different names for some objects, from their own and their ids. One that is empty or repeats gains its id, and
/// if that repeats too, a count.
fn unique_names<'a>(objects: impl Iterator<Item = (&'a str, usize)>) -> Vec<String> {
    let objects = Vec::from_iter(objects.map(|(name, id)| (name.replace('*', "_"), id)));
    let mut counts: FxHashMap<&str, u32> = FxHashMap::default();
    objects.iter().for_each(|(name, _)| *counts.entry(name).or_default() += 1);
    let is_unique = |name: &str| !name.is_empty() && counts[name] == 1;
    let mut used: FxHashSet<String> =
        counts.keys().filter(|name| is_unique(name)).map(|&name| name.into()).collect();
    let mut repeats: FxHashMap<(&str, usize), u32> = FxHashMap::default();
    let mut names = Vec::new();
    for (own, id) in &objects {
        let mut name = if is_unique(own) { own.clone() } else { format!("{own}#{id}") };
        while !is_unique(own) && !used.insert(name.clone()) {
            let count = repeats.entry((own, *id)).or_insert(1);
            *count += 1;
            name = format!("{own}#{id}#{count}");
        }
        names.push(name);
    }
    names
}

/// Some names in quotes, for a message.
fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names);
    match names.split_at_checked(MAX_LISTED) {
        _ if names.is_empty() => "none".into(),
        Some((shown, rest @ [_, ..])) => format!("`{}` and {} more", shown.join("`, `"), rest.len()),
        _ => format!("`{}`", names.join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_differ_whatever_repeats() {
        let objects = [("", 7), ("", 7), ("a", 1), ("a", 2), ("a#1", 3), ("b*", 4), ("", 7)];
        assert_eq!(unique_names(objects.into_iter()), ["#7", "#7#2", "a#1#2", "a#2", "a#1", "b_", "#7#3"]);
    }
}
