//! From the names of layers to the core's filters.

use rustc_hash::FxHashMap;

use super::{Ignores, Layer};
use crate::dynamics::state::{Filter, Filters};

/// The names in a filter: its own layer, then those that it ignores.
fn names<'a>(layer: Option<&'a Layer>, ignores: Option<&'a Ignores>) -> impl Iterator<Item = &'a str> {
    let ignored = ignores.into_iter().flat_map(|ignores| &ignores.0).map(String::as_str);
    [layer.map_or(Layer::DEFAULT, |layer| &layer.0)].into_iter().chain(ignored)
}

pub(super) struct Layers {
    numbers: FxHashMap<String, u32>,
    /// The [`names`] of each filter, by its number.
    rules: Vec<Vec<String>>,
    filters: FxHashMap<Vec<String>, Filter>,
}

impl Default for Layers {
    fn default() -> Self {
        let numbers = [(Layer::DEFAULT.into(), 0)].into_iter().collect();
        Self { numbers, rules: vec![vec![Layer::DEFAULT.into()]], filters: FxHashMap::default() }
    }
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
        *self.filters.entry(names(layer, ignores).map(Into::into).collect()).or_insert_with_key(|rule| {
            self.rules.push(rule.clone());
            let mut numbers = rule.iter().map(|name| {
                let next = self.numbers.len() as u32;
                *self.numbers.entry(name.clone()).or_insert(next)
            });
            filters.add(numbers.next().unwrap_or_default(), numbers.collect())
        })
    }

    #[inline]
    pub fn describes(&self, filter: Filter, layer: Option<&Layer>, ignores: Option<&Ignores>) -> bool {
        match (layer, ignores) {
            (None, None) => filter == Filter::default(),
            _ => self.rules[filter.0 as usize].iter().eq(names(layer, ignores)),
        }
    }
}
