//! The patterns of a scenario, found before its maps are read, since they may name layers.

use super::super::FIELDS;
use super::super::values::text;
use crate::scenario::limits::MAX_NESTING;
use crate::scenario::node::{Fields, Node};
use crate::sim::{Name, Pattern, PatternMap};

/// The fields that hold a pattern, where they hold text.
const PATTERN_FIELDS: [&str; 6] = ["a", "b", "body", "bodies", "among", "to"];

/// Every pattern in a `scenario`. What is malformed is passed over here, and refused when it is read.
pub(super) fn of(scenario: &Fields) -> Vec<Pattern> {
    let mut found = Vec::new();
    // What a case names is its own affair.
    for node in FIELDS
        .iter()
        .filter(|&&field| field != "cases")
        .filter_map(|field| scenario.optional(field, Ok).ok()?)
    {
        gather(node, MAX_NESTING, &mut found);
    }
    found
}

fn gather(node: Node, levels: usize, found: &mut Vec<Pattern>) {
    let Some(levels) = levels.checked_sub(1) else { return };
    for (_, value) in node.entries("").unwrap_or_default() {
        gather(value, levels, found);
    }
    for part in node.parts().into_iter().flatten() {
        let (field, value) = part.as_field().map_or(("", part), |(field, value)| (field.text(), value));
        if PATTERN_FIELDS.contains(&field) {
            found.extend(value.unwrapped().and_then(|value| text(value).ok()).map(Pattern::from));
        }
        // A shape has no patterns, and may be most of the text.
        if field != "shape" {
            gather(value, levels, found);
        }
    }
}

/// The patterns that say which of a map's bodies they mean, as `*` and `level.*` do not.
pub(super) struct Naming<'a> {
    patterns: Vec<&'a Pattern>,
    index: PatternMap<()>,
}

impl<'a> Naming<'a> {
    pub(super) fn new(map: &Name, patterns: &'a [Pattern]) -> Self {
        // No pattern spells these names, so only a `*` matches what they have for a layer and an object.
        let any = [format!("{map}.\0"), format!("{map}.\0.\0")].map(Name::from);
        let patterns =
            Vec::from_iter(patterns.iter().filter(|pattern| !any.iter().any(|it| pattern.matches(it))));
        Self { index: patterns.iter().copied().cloned().collect(), patterns }
    }

    pub(super) fn names_body(&self, name: &str) -> bool {
        !self.index.matching(&name.into()).is_empty()
    }

    /// Whether one matches the layer with this `name`, or spells it before that of an object.
    pub(super) fn names_layer(&self, name: &str) -> bool {
        let spells = |it: &&Pattern| it.text().strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
        self.names_body(name) || self.patterns.iter().any(spells)
    }
}
