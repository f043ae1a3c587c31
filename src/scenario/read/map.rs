//! The entries of `maps`.

use std::collections::{BTreeMap, BTreeSet};

use super::body::{SHARED_FIELDS, check_compiles, check_inside, name};
use super::turning::Turn;
use super::values::{boolean, positive, text};
use super::{Reader, figures};
use crate::geometry::Shape;
use crate::import::{self, Contents, Layer, Object};
use crate::scenario::model::Entry;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::{Arena, Body, Kind};

/// A map's layers by their whole paths. Tiled lets several have the same, and they are then taken together.
type Layers<'a> = BTreeMap<String, Vec<&'a Layer>>;

impl Reader {
    /// The bodies of all the `maps` of a `scenario`.
    pub(super) fn maps<V: Turn>(
        &mut self,
        scenario: &Fields,
        arena: Option<&Arena<V>>,
    ) -> Result<Vec<Entry<V>>, Fault> {
        Ok(scenario.list("maps", |node| self.map(node, arena))?.into_iter().flatten().collect())
    }

    pub(super) fn map<V: Turn>(
        &mut self,
        node: Node,
        arena: Option<&Arena<V>>,
    ) -> Result<Vec<Entry<V>>, Fault> {
        let fields = node.fields(tags::MAP, &["name", "file", "scale", "layers"])?;
        if V::DIM != 2 {
            return Err(node.fault("a map needs `dimensions: 2`"));
        }
        let (name, scale) =
            (fields.required("name", name)?, fields.optional("scale", positive)?.unwrap_or(1.0));
        let map = self.import(&fields, import::read_map)?;
        self.files.extend_from_slice(map.files());
        let mut layers = Layers::new();
        map.layers().iter().for_each(|layer| layers.entry(layer.path().join("/")).or_default().push(layer));

        let (plain, mut entries) = (Body::ball(1.0).kind(Kind::Static), Vec::new());
        let named = |key: &str| format!("{name}.{}", key.replace('*', "_")).into();
        let Some(chosen) =
            fields.optional("layers", |node| node.entries(r#"a map, as in `{"ground": ()}`"#))?
        else {
            for (path, same) in &layers {
                let (name, place, body) =
                    (named(shortest_key(path, &layers)), fields.place("name"), plain.clone());
                let template =
                    Entry { name, place, body, spawn: 0.0, despawn: None, swarm: None, route: None };
                entries.extend(bodies_of(same, None, scale, &template, arena)?);
            }
            return Ok(warn_if_empty(entries, &fields, "this map"));
        };
        let mut taken = BTreeSet::new();
        for (key, value) in chosen {
            let words = text(key).map_err(|fault| fault.about("a layer's name"))?;
            let path = path_of(&words, &layers).map_err(|(message, help)| key.fault(message).help(help))?;
            if !taken.insert(path) {
                return Err(key.fault(format!("the layer `{path}` is chosen twice")));
            }
            let own = value.fields(tags::LAYER, &[SHARED_FIELDS, &["cells"]].concat())?;
            let template =
                Entry { place: key.place(), ..self.described(named(&words), plain.clone(), &own, arena)? };
            let bodies = bodies_of(&layers[path], own.optional("cells", boolean)?, scale, &template, arena)?;
            entries.extend(warn_if_empty(bodies, &own, "this layer"));
        }
        Ok(if taken.is_empty() { warn_if_empty(entries, &fields, "this map") } else { entries })
    }
}

fn warn_if_empty<V>(entries: Vec<Entry<V>>, fields: &Fields, what: &str) -> Vec<Entry<V>> {
    if entries.is_empty() {
        fields.warn(fields.place("name").fault(format!("{what} gives no bodies")));
    }
    entries
}

/// The paths that `key` is, or else is the end of.
fn matching<'a>(key: &str, layers: &'a Layers<'_>) -> Vec<&'a str> {
    let is_end = |path: &&String| path.strip_suffix(key).is_some_and(|groups| groups.ends_with('/'));
    match layers.get_key_value(key) {
        Some((whole, _)) => vec![whole],
        None => layers.keys().filter(is_end).map(String::as_str).collect(),
    }
}

/// The one path that `key` names, or else what is wrong and some advice.
fn path_of<'a>(key: &str, layers: &'a Layers<'_>) -> Result<&'a str, (String, String)> {
    match matching(key, layers)[..] {
        [only] => Ok(only),
        [] => {
            let all: Vec<&str> = layers.keys().map(String::as_str).collect();
            let help =
                if all.is_empty() { "it has none".into() } else { format!("it has `{}`", all.join("`, `")) };
            Err((format!("the map has no tile or object layer `{key}`"), help))
        }
        ref several => Err((
            format!("several layers are called `{key}`"),
            format!("write one of `{}`", several.join("`, `")),
        )),
    }
}

/// A layer's name, with as many of its groups as it takes to tell it from the others.
fn shortest_key<'a>(path: &'a str, layers: &Layers<'_>) -> &'a str {
    let mut ends = path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]);
    ends.find(|end| matching(end, layers) == [path]).unwrap_or(path)
}

/// A body for all the tiles of some layers, and one for each object. Each is like the `template`.
fn bodies_of<V: Turn>(
    layers: &[&Layer],
    cells: Option<bool>,
    scale: f64,
    template: &Entry<V>,
    arena: Option<&Arena<V>>,
) -> Result<Vec<Entry<V>>, Fault> {
    let (mut tiles, mut objects) = (Vec::new(), Vec::new());
    for layer in layers {
        match layer.contents(cells) {
            Contents::Tiles(figures) => tiles.extend(figures),
            Contents::Objects(found) => objects.extend(found),
        }
    }
    let entry = |name: String, (shape, position): (Shape<V>, V)| {
        let body = Body { shape, position, ..template.body.clone() };
        let entry = Entry { name: name.into(), body, ..template.clone() };
        check_compiles(&entry.body)
            .map_err(|error| entry.place.fault(format!("`{}`: {error}", entry.name)))?;
        arena.map_or(Ok(()), |arena| check_inside(&entry, arena, entry.place)).and(Ok(entry))
    };
    let of_tiles =
        figures::of_tiles(&tiles, scale).map(|shape| entry(template.name.to_string(), (shape, V::ZERO)));
    let of_objects = names_of(&objects).into_iter().zip(&objects).map(|(own, object)| {
        let placed = figures::of_object(&object.figures, scale, template.body.kind == Kind::Dynamic);
        entry(format!("{}.{own}", template.name), placed)
    });
    of_tiles.into_iter().chain(of_objects).collect()
}

/// Each has its id added if it is empty or repeats. In a map from before ids, its place in the layer serves.
fn names_of(objects: &[Object]) -> Vec<String> {
    let names: Vec<String> = objects.iter().map(|object| object.name.replace('*', "_")).collect();
    let mut counts: BTreeMap<&str, u32> = BTreeMap::new();
    names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let unique = |((name, object), place): ((&String, &Object), u32)| match counts[name.as_str()] {
        1 if !name.is_empty() => name.clone(),
        _ => format!("{name}#{}", if object.id == 0 { place } else { object.id }),
    };
    names.iter().zip(objects).zip(1..).map(unique).collect()
}
