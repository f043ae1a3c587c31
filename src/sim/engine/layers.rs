//! Which bodies pass through each other in silence.

use rustc_hash::FxHashMap;

use crate::sim::Layer;

/// A layer together with the layers that it ignores. The default has neither set.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Filter(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Rule {
    layer: String,
    ignores: Vec<String>,
}

/// Every distinct filter in use.
pub(super) struct Layers {
    rules: Vec<Rule>,
    known: FxHashMap<Rule, Filter>,
}

impl Default for Layers {
    fn default() -> Self {
        let plain = Rule { layer: Layer::DEFAULT.into(), ignores: Vec::new() };
        Self { rules: vec![plain.clone()], known: [(plain, Filter::default())].into_iter().collect() }
    }
}

impl Layers {
    pub fn filter(&mut self, layer: Option<&Layer>, ignores: &[String]) -> Filter {
        if self.describes(Filter::default(), layer, ignores) {
            return Filter::default();
        }
        let rule = Rule { layer: name_of(layer).into(), ignores: ignores.to_vec() };
        *self.known.entry(rule).or_insert_with_key(|rule| {
            self.rules.push(rule.clone());
            Filter(self.rules.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn describes(&self, filter: Filter, layer: Option<&Layer>, ignores: &[String]) -> bool {
        if layer.is_none() && ignores.is_empty() {
            return filter == Filter::default();
        }
        let rule = &self.rules[filter.0 as usize];
        rule.layer == name_of(layer) && rule.ignores == ignores
    }

    pub fn collide(&self, filters: [Filter; 2]) -> bool {
        let [a, b] = filters.map(|filter| &self.rules[filter.0 as usize]);
        !a.ignores.contains(&b.layer) && !b.ignores.contains(&a.layer)
    }
}

fn name_of(layer: Option<&Layer>) -> &str {
    layer.map_or(Layer::DEFAULT, |layer| &layer.0)
}
