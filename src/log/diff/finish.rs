//! How the ends of two runs differ, body by body.

use std::collections::BTreeSet;

use serde_json::Value;

use super::compare::{Comparison, FieldChange};
use crate::log::record::Record;

/// The differences of two `finish` lines. Bodies come first, those that are furthest out before the others.
pub(super) fn changes(comparison: Comparison, a: &Record, b: &Record) -> Vec<FieldChange> {
    let both = |key: &str| [a, b].map(|record| record.fields.get(key));
    let have_final = !both("final").contains(&None);
    let mut changes = Vec::new();
    for (body, states) in members(both("final")).filter(|_| have_final) {
        match states.contains(&None) {
            true => changes.extend(comparison.change(body, "state", states)),
            false => {
                changes.extend(members(states).filter_map(|(field, it)| comparison.change(body, field, it)))
            }
        }
    }
    changes.sort_by(|a, b| b.by.unwrap_or(f64::INFINITY).total_cmp(&a.by.unwrap_or(f64::INFINITY)));
    for (label, entities) in members(both("components")) {
        changes.extend(members(entities).filter_map(|(entity, it)| comparison.change(entity, label, it)));
    }
    let is_told = |field: &str| field == "final" || field == "components" || (field == "state" && have_final);
    changes.extend(comparison.changes(a, b).into_iter().filter(|change| !is_told(&change.field)));
    changes
}

/// Each key of either of two objects, with what each has under it.
fn members(objects: [Option<&Value>; 2]) -> impl Iterator<Item = (&String, [Option<&Value>; 2])> {
    let keys = BTreeSet::from_iter(
        objects.into_iter().flatten().filter_map(Value::as_object).flat_map(|it| it.keys()),
    );
    keys.into_iter().map(move |key| (key, objects.map(|object| object?.get(key))))
}
