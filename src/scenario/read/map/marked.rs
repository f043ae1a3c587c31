//! What a Tiled map gives if the scenario does not list its `layers`.

use super::keys::{Paths, object_names};
use super::patterns::Naming;
use super::tiled::{Pick, bodies};
use super::{MapEntry, listed};
use crate::import::{Layer, Selection, Survey};
use crate::scenario::model::Entry;
use crate::scenario::read::Reader;
use crate::scenario::read::turning::Turn;
use crate::scenario::source::Fault;
use crate::sim::Pattern;

impl Reader {
    /// What is marked as solid, or all if nothing is, and the layers that `patterns` name.
    pub(super) fn marked_layers<V: Turn>(
        &mut self,
        entry: &MapEntry<V>,
        patterns: &[Pattern],
    ) -> Result<Vec<Entry<V>>, Fault> {
        let map = self.tiled_map(entry)?;
        let place = entry.fields.place("file");
        let surveys = map.survey().map_err(|error| place.fault(error.to_string()))?;
        let has_marks = surveys.iter().any(|survey| matches!(survey, Survey::Marked));
        let (paths, naming) = (Paths::of(&map), Naming::new(&entry.name, patterns));

        let (mut picks, mut keys) = (Vec::new(), Vec::new());
        for (path, same) in &paths.0 {
            let key = paths.shortest_key(path);
            let name = entry.name_of(key);
            let names = object_names(&name, same.iter().map(|&index| &map.layers()[index]));
            let mut layers = Vec::new();
            for (&index, names) in same.iter().zip(names) {
                let layer = &map.layers()[index];
                let selection = match &surveys[index] {
                    Survey::Marked if names_more(&naming, layer, &names) => Selection::AllButUnmarked,
                    Survey::Marked => Selection::Marked,
                    _ if !has_marks && layer.mark().is_none() => Selection::AllButUnmarked,
                    _ if naming.names_layer(&name) || names.iter().any(|name| naming.names_body(name)) => {
                        Selection::Chosen(Vec::new())
                    }
                    Survey::Unmarked => continue,
                    Survey::Unknown(why) => {
                        let message = format!(
                            "the layer `{key}` is left out, as nothing that can be read of it is marked as solid"
                        );
                        entry.fields.warn(place.fault(message).help(why));
                        continue;
                    }
                };
                layers.push((layer, selection, names));
            }
            if !layers.is_empty() {
                keys.push(key);
                picks.push(Pick { name, layers, cells: None, template: entry.template() });
            }
        }
        if !has_marks && keys.len() > 1 {
            let message = format!(
                "nothing in this map is marked as solid, so all of these layers are: {}",
                listed(keys)
            );
            let help = "choose among them with `layers`, or give what is solid the property `collides`";
            entry.fields.warn(place.fault(message).help(help));
        }
        Ok(bodies(entry, &map, &picks)?.into_iter().flatten().collect())
    }
}

/// Whether a pattern names an object of a `layer` that is neither marked nor unmarked. Naming what is marked
/// changes nothing, so that a check on a wall does not make all beside it solid.
fn names_more(naming: &Naming, layer: &Layer, names: &[String]) -> bool {
    layer.objects().iter().zip(names).any(|(object, name)| {
        let [is_marked, may_be] =
            [Selection::Marked, Selection::AllButUnmarked].map(|it| it.takes(object, layer.mark()));
        !is_marked && may_be && naming.names_body(name)
    })
}
