//! One line of a log as it was read, with every key that it had.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// Keys that are stored without allocating.
const COMMON_KEYS: [&str; 11] =
    ["event", "tick", "time", "a", "b", "point", "normal", "speed", "impulse", "tunnel", "cause"];

/// Far more than any event needs. Keys are found by a scan, which this keeps short.
const MAX_KEYS: usize = 256;

/// A line of a log.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Record {
    /// Its number in the file, from 1.
    pub(super) line: u64,
    /// Its `time`; for a line without one, that of the line before.
    #[serde(skip)]
    pub(super) time: f64,
    #[serde(rename = "event")]
    pub(super) fields: Fields,
}

/// A JSON object that keeps the order of its keys.
#[derive(Clone, Debug)]
pub(super) struct Fields(Vec<(Cow<'static, str>, Value)>);

impl Fields {
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (&**key, value))
    }

    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.iter().find_map(|(known, value)| (known == key).then_some(value))
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_f64()
    }
}

impl Record {
    /// Its `event`, which the reader has checked is there.
    pub(super) fn kind(&self) -> &str {
        self.fields.text("event").unwrap_or_default()
    }

    /// Who it is about: two bodies, or else a probe's or a joint's name, or a jam's cause, and its kind.
    pub(super) fn subject(&self) -> [&str; 2] {
        let text = |key| self.fields.text(key);
        match (text("a"), text("b")) {
            (Some(a), Some(b)) => [a, b],
            _ => [self.kind(), text("name").or(text("cause")).unwrap_or_default()],
        }
    }
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(FieldsVisitor)
    }
}

struct FieldsVisitor;

impl<'de> Visitor<'de> for FieldsVisitor {
    type Value = Fields;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Fields, M::Error> {
        let mut fields = Fields(Vec::with_capacity(COMMON_KEYS.len()));
        while let Some(Key(key)) = map.next_key()? {
            if fields.get(&key).is_some() {
                return Err(de::Error::custom(format_args!("the key `{key}` comes twice")));
            }
            if fields.0.len() == MAX_KEYS {
                return Err(de::Error::custom(format_args!("more than {MAX_KEYS} keys")));
            }
            let common = COMMON_KEYS.into_iter().find(|&common| common == key);
            fields.0.push((common.map_or_else(|| key.into_owned().into(), Cow::Borrowed), map.next_value()?));
        }
        Ok(fields)
    }
}

/// A key, borrowed from the line unless it has escapes.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
