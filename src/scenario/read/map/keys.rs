//! What a scenario calls the layers of a Tiled map.

use std::collections::BTreeMap;

use super::{LayerEntry, listed, unique_names};
use crate::import::{Layer, Map};
use crate::scenario::source::Fault;

/// A map's layers by their whole paths. Tiled lets several have the same, and they are then taken together.
pub(super) struct Paths(pub(super) BTreeMap<String, Vec<usize>>);

impl Paths {
    pub(super) fn of(map: &Map) -> Self {
        let mut paths: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        map.layers()
            .iter()
            .enumerate()
            .for_each(|(index, layer)| paths.entry(layer.path()).or_default().push(index));
        Self(paths)
    }

    /// The one path that an entry of `layers` names.
    pub(super) fn find(&self, LayerEntry { key, node, .. }: &LayerEntry) -> Result<&str, Fault> {
        match self.matching(key)[..] {
            [only] => Ok(only),
            [] => {
                let all = listed(self.0.keys().map(String::as_str));
                Err(node
                    .fault(format!("the map has no tile or object layer `{key}`"))
                    .help(format!("it has {all}")))
            }
            ref several => {
                let help = format!("write one of {}", listed(several.iter().copied()));
                Err(node.fault(format!("several layers are called `{key}`")).help(help))
            }
        }
    }

    /// A layer's name, with as many of its groups as it takes to tell it from the others.
    pub(super) fn shortest_key<'a>(&self, path: &'a str) -> &'a str {
        let mut ends = path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]);
        ends.find(|end| self.matching(end) == [path]).unwrap_or(path)
    }

    /// The paths that `key` is, or else is the end of.
    fn matching(&self, key: &str) -> Vec<&str> {
        let is_end = |path: &&String| path.strip_suffix(key).is_some_and(|groups| groups.ends_with('/'));
        match self.0.get_key_value(key) {
            Some((whole, _)) => vec![whole],
            None => self.0.keys().filter(is_end).map(String::as_str).collect(),
        }
    }
}

/// For each of some `layers` of one path, the names of its objects' bodies, which start with the layers' own `name`.
/// They do not depend on which are taken. In a map from before ids, an object's place among them serves as one.
pub(super) fn object_names<'a>(
    name: &str,
    layers: impl Iterator<Item = &'a Layer> + Clone,
) -> Vec<Vec<String>> {
    let objects = layers.clone().flat_map(Layer::objects).zip(1..);
    let own = unique_names(
        objects.map(|(it, place)| (it.name(), if it.id() == 0 { place } else { it.id() as usize })),
    );
    let mut names = own.into_iter().map(|own| format!("{name}.{own}"));
    layers.map(|layer| names.by_ref().take(layer.objects().len()).collect()).collect()
}
