//! From the names of layers to the core's filters.

use rustc_hash::FxHashMap;

use super::{Ignores, Layer};
use crate::dynamics::state::{Filter, Filters};

/// The names in a filter: its own layer, then those that it ignores.
fn names<'a>(layer: Option<&'a Layer>, ignores: Option<&'a Ignores>) -> impl Iterator<Item = &'a str> {
    let ignored = ignores.into_iter().flat_map(|ignores| &ignores.0).map(String::as_str);
    [layer.map_or(Layer::DEFAULT, |layer| &layer.0)].into_iter().chain(ignored)
}

#[derive(Clone, Default)]
pub(super) struct Layers {
    numbers: FxHashMap<String, u32>,
    /// The [`names`] of each filter but the default.
    rules: FxHashMap<Filter, Vec<String>>,
    filters: FxHashMap<Vec<String>, Filter>,
}

impl Layers {
    /// The filter with these names, which is added to `filters` if it is new.
    pub fn filter(
        &mut self,
        layer: Option<&Layer>,
        ignores: Option<&Ignores>,
        filters: &mut Filters,
    ) -> Filter {
        if self.describes(Filter::default(), layer, ignores) {
            return Filter::default();
        }
        let rule: Vec<String> = names(layer, ignores).map(Into::into).collect();
        let mut number = |name: &String| {
            let next = self.numbers.len() as u32 + 1;
            if name == Layer::DEFAULT { 0 } else { *self.numbers.entry(name.clone()).or_insert(next) }
        };
        let add = || filters.add(number(&rule[0]), rule[1..].iter().map(number).collect());
        let filter = *self.filters.entry(rule.clone()).or_insert_with(add);
        self.rules.insert(filter, rule);
        filter
    }

    /// The name of a filter's own layer.
    pub fn name(&self, filter: Filter) -> &str {
        self.rules.get(&filter).map_or(Layer::DEFAULT, |names| &names[0])
    }

    #[inline]
    pub fn describes(&self, filter: Filter, layer: Option<&Layer>, ignores: Option<&Ignores>) -> bool {
        match filter == Filter::default() {
            true => (layer, ignores) == (None, None) || names(layer, ignores).eq([Layer::DEFAULT]),
            false => self.rules[&filter].iter().eq(names(layer, ignores)),
        }
    }
}
