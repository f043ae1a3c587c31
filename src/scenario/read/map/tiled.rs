//! The layers of a Tiled map as bodies.

use std::collections::BTreeSet;

use super::keys::{Paths, object_names};
use super::{LayerEntry, MapEntry};
use crate::geometry::{ShapeError, Vector};
use crate::import::{self, Contents, Layer, Map, Selection};
use crate::scenario::model::Entry;
use crate::scenario::node::Node;
use crate::scenario::read::Reader;
use crate::scenario::read::body::SHARED_FIELDS;
use crate::scenario::read::figures::{self, TileParts};
use crate::scenario::read::turning::Turn;
use crate::scenario::read::values::{boolean, number, text};
use crate::scenario::source::Fault;
use crate::scenario::tags;
use crate::sim::Kind;

/// What is taken from the layers of one path.
pub(super) struct Pick<'a, V> {
    /// Of the body of their tiles.
    pub(super) name: String,
    /// Each with the names of all its objects.
    pub(super) layers: Vec<(&'a Layer, Selection, Vec<String>)>,
    pub(super) cells: Option<bool>,
    pub(super) template: Entry<V>,
}

impl Reader {
    pub(super) fn tiled_map<V>(&mut self, entry: &MapEntry<V>) -> Result<Map, Fault> {
        let map = self.import(&entry.fields, import::read_map)?;
        self.files.extend_from_slice(map.files());
        Ok(map)
    }

    pub(super) fn chosen_layers<V: Turn>(
        &mut self,
        entry: &MapEntry<V>,
        chosen: &[LayerEntry],
    ) -> Result<Vec<Entry<V>>, Fault> {
        let map = self.tiled_map(entry)?;
        let (paths, mut taken, mut picks) = (Paths::of(&map), BTreeSet::new(), Vec::new());
        for layer in chosen {
            let path = paths.find(layer)?;
            if !taken.insert(path) {
                return Err(layer.node.fault(format!("the layer `{path}` is chosen twice")));
            }
            let fields = layer.value.fields(tags::LAYER, &[SHARED_FIELDS, &["cells", "only"]].concat())?;
            if fields.has("solid") {
                let fault = fields.place("solid").fault("only a `Mesh` can be `solid` or not");
                return Err(
                    fault.help(r#"to choose by a property of the map, write `only: {"solid": true}`"#)
                );
            }
            let selection = Selection::Chosen(fields.optional("only", properties)?.unwrap_or_default());
            let (name, same) =
                (entry.name_of(&layer.key), paths.0[path].iter().map(|&index| &map.layers()[index]));
            let layers = same.clone().zip(object_names(&name, same));
            picks.push(Pick {
                layers: layers.map(|(layer, names)| (layer, selection.clone(), names)).collect(),
                name,
                cells: fields.optional("cells", boolean)?,
                template: self.template(entry, layer, &fields)?,
            });
        }
        let bodies = bodies(entry, &map, &picks)?;
        for (layer, _) in chosen.iter().zip(&bodies).filter(|(_, bodies)| bodies.is_empty()) {
            entry.fields.warn(layer.value.fault("this layer gives no bodies"));
        }
        Ok(bodies.into_iter().flatten().collect())
    }
}

/// Names and values, as text.
fn properties(node: Node) -> Result<Vec<(String, String)>, Fault> {
    let property = |(name, value): (Node, Node)| {
        let other =
            || boolean(value).map(|it| it.to_string()).or_else(|_| number(value).map(|it| it.to_string()));
        let text_of_value = text(value).or_else(|_| other());
        Ok((
            text(name).map_err(|fault| fault.about("a property's name"))?,
            text_of_value
                .map_err(|_| value.must("have text, a number, `true` or `false` for each property"))?,
        ))
    };
    node.entries(r#"a map, as in `{"class": "wall"}`"#)?.into_iter().map(property).collect()
}

/// For each of the `picks`, a body for all its tiles and one for each object.
pub(super) fn bodies<V: Vector>(
    entry: &MapEntry<V>,
    map: &Map,
    picks: &[Pick<V>],
) -> Result<Vec<Vec<Entry<V>>>, Fault> {
    // All limits are checked first, since shapes take far more time and memory.
    let (mut taker, mut parts, mut taken) = (map.taker(), 0, Vec::new());
    for pick in picks {
        let (mut tiles, mut objects) = (Vec::new(), Vec::new());
        for (layer, selection, names) in &pick.layers {
            let contents = taker.take(layer, selection, pick.cells);
            let Contents { tiles: own, objects: figures, stray } =
                contents.map_err(|error| entry.fields.place("file").fault(error.to_string()))?;
            if let Some(tile) = stray {
                let message =
                    format!("in the layer `{}`, {tile}, is past the end of its tileset", layer.path());
                entry.fields.warn(
                    pick.template.place.fault(message).help("it counts as a tile with no collision shapes"),
                );
            }
            tiles.extend(own);
            objects.extend(names.iter().zip(figures).filter(|(_, figures)| !figures.is_empty()));
        }
        taken.push((
            TileParts::new(tiles, &mut parts).map_err(|error| pick.fault(&pick.name, error))?,
            objects,
        ));
    }

    let mut all = Vec::new();
    for (pick @ Pick { name, template, .. }, (tiles, objects)) in picks.iter().zip(taken) {
        let of_tiles =
            tiles.shape(entry.scale).map(|shape| entry.body(template, name.clone(), (shape, V::ZERO)));
        let of_objects = objects.into_iter().map(|(name, figures)| {
            let placed = figures::of_object(&figures, entry.scale, template.body.kind == Kind::Dynamic);
            entry.body(template, name.clone(), placed.map_err(|error| pick.fault(name, error))?)
        });
        all.push(of_tiles.into_iter().chain(of_objects).collect::<Result<_, _>>()?);
    }
    Ok(all)
}

impl<V> Pick<'_, V> {
    fn fault(&self, body: &str, error: ShapeError) -> Fault {
        self.template.place.fault(format!("`{body}`: {error}"))
    }
}
