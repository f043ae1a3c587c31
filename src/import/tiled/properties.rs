//! Classes and custom properties, by which a map's author marks what is solid.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::import::json::ListOr;

/// The properties that mark a thing if they are true, and unmark it if they are false.
const MARKING_PROPERTIES: [&str; 3] = ["collides", "collision", "solid"];
/// What marks a thing if it is in its class, or in a layer's name.
const MARKING_WORDS: [&str; 2] = ["colli", "solid"];

/// Names and values. A value is text whatever its type, as in Tiled's XML.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Option<SavedProperties>")]
pub(super) struct Properties(pub(super) Vec<(String, String)>);

/// In JSON: a list, or before Tiled 1.2 an object.
type SavedProperties = ListOr<SavedProperty, BTreeMap<String, Box<RawValue>>>;

#[derive(Deserialize)]
struct SavedProperty {
    name: String,
    value: Option<Box<RawValue>>,
}

impl From<Option<SavedProperties>> for Properties {
    fn from(saved: Option<SavedProperties>) -> Self {
        let text =
            |value: Box<RawValue>| serde_json::from_str(value.get()).unwrap_or_else(|_| value.to_string());
        Self(match saved {
            Some(ListOr::List(list)) => {
                list.into_iter().filter_map(|it| Some((it.name, text(it.value?)))).collect()
            }
            Some(ListOr::Other(map)) => map.into_iter().map(|(name, value)| (name, text(value))).collect(),
            None => Vec::new(),
        })
    }
}

/// What one layer, object, template or tile says of itself.
///
/// The functions here take a list of these: a thing's own, and then those that it inherits, nearest first.
#[derive(Clone, Copy)]
pub(super) struct Metadata<'a> {
    /// It may be empty.
    pub(super) class: &'a str,
    pub(super) properties: &'a Properties,
}

/// True if a thing is marked as solid, false if it is unmarked by a property, and `None` if nothing says.
pub(super) fn mark(levels: &[Metadata]) -> Option<bool> {
    let says = |name: &str| truth(property(levels, |own| own.eq_ignore_ascii_case(name))?);
    let by_properties = MARKING_PROPERTIES.into_iter().filter_map(says).reduce(|a, b| a && b);
    by_properties.or_else(|| mark_of_name(class(levels)))
}

pub(super) fn mark_of_name(name: &str) -> Option<bool> {
    let name = name.to_ascii_lowercase();
    MARKING_WORDS.iter().any(|word| name.contains(word)).then_some(true)
}

pub(super) fn is_marking(name: &str) -> bool {
    MARKING_PROPERTIES.iter().any(|marking| name.eq_ignore_ascii_case(marking))
}

/// Whether a thing has every one of the `wanted` properties, where `class` stands for its class.
pub(super) fn has_all(levels: &[Metadata], wanted: &[(String, String)]) -> bool {
    wanted.iter().all(|(name, wanted)| {
        let value = if name == "class" { Some(class(levels)) } else { property(levels, |own| own == name) };
        value.is_some_and(|value| is_same(value, wanted))
    })
}

/// By value, so `1.0` is `1`, and `True` is `true`.
fn is_same(a: &str, b: &str) -> bool {
    let number = |text: &str| text.parse::<f64>().ok();
    a == b || number(a).is_some_and(|a| Some(a) == number(b)) || truth(a).is_some_and(|a| Some(a) == truth(b))
}

/// Properties had no types before Tiled 0.16, and authors still write truth as text or a number.
fn truth(value: &str) -> Option<bool> {
    let is = |words: [&str; 3]| words.iter().any(|word| value.trim().eq_ignore_ascii_case(word));
    if is(["true", "yes", "1"]) { Some(true) } else { is(["false", "no", "0"]).then_some(false) }
}

fn class<'a>(levels: &[Metadata<'a>]) -> &'a str {
    levels.iter().map(|level| level.class).find(|class| !class.is_empty()).unwrap_or_default()
}

fn property<'a>(levels: &[Metadata<'a>], is_it: impl Fn(&str) -> bool) -> Option<&'a str> {
    let mut all = levels.iter().flat_map(|level| &level.properties.0);
    all.find(|(name, _)| is_it(name)).map(|(_, value)| value.as_str())
}
