//! Parsing JSON in bounded memory.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};

use super::limits::RECORDS;

/// `text` as a `T`, which skips whatever fields it does not name.
pub(super) fn parse<T: DeserializeOwned>(text: &[u8]) -> Result<T, String> {
    RECORDS.check_marks(text, b"{[")?;
    serde_json::from_slice(text).map_err(|error| match error.is_eof() {
        true => format!("it is cut short: {error}"),
        false => error.to_string(),
    })
}

/// A field that is written as an array, or else as a string or an object. Serde's untagged enums
/// would first copy the whole of it, at 32 bytes a number.
pub(super) enum ListOr<T, Other> {
    List(Vec<T>),
    Other(Other),
}

impl<'de, T: Deserialize<'de>, Other: Deserialize<'de>> Deserialize<'de> for ListOr<T, Other> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor(PhantomData))
    }
}

struct Visitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>, Other: Deserialize<'de>> de::Visitor<'de> for Visitor<ListOr<T, Other>> {
    type Value = ListOr<T, Other>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(ListOr::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Other::deserialize(de::value::MapAccessDeserializer::new(map)).map(ListOr::Other)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Other::deserialize(de::value::StrDeserializer::new(text)).map(ListOr::Other)
    }
}
