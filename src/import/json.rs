//! Parsing JSON in bounded memory, and as exporters write it.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};
use serde_json::value::RawValue;

use super::limits::RECORDS;
use super::text::lossy;

/// The text of a JSON file, within the limit on its records.
pub(super) struct Json(String);

impl Json {
    pub(super) fn new(mut text: Vec<u8>) -> Result<Self, String> {
        RECORDS.check_marks(&text, b"{[")?;
        respell_whole_numbers(&mut text);
        Ok(Self(lossy(text)))
    }

    /// As a `T`, which skips whatever fields it does not name.
    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_json::from_str(&self.0).map_err(|error| match error.is_eof() {
            true => format!("it is cut short: {error}"),
            false => error.to_string(),
        })
    }
}

/// Turns `3.0` into `3`, which JSON holds to be the same number, and serde refuses as a count. Spaces keep
/// all else in its place.
fn respell_whole_numbers(mut text: &mut [u8]) {
    while let Some(&first) = text.first() {
        let length = match first {
            b'"' => string_length(text),
            _ => text
                .iter()
                .take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'))
                .count(),
        };
        let (token, rest) = text.split_at_mut(length.clamp(1, text.len()));
        if first != b'"' && token.contains(&b'.') {
            let number = str::from_utf8(token).ok().and_then(|word| word.parse::<f64>().ok());
            let digits = number.filter(|number| number.fract() == 0.0).map(|whole| (whole + 0.0).to_string());
            if let Some(digits) = digits.filter(|digits| digits.len() <= token.len()) {
                token.fill(b' ');
                token[..digits.len()].copy_from_slice(digits.as_bytes());
            }
        }
        text = rest;
    }
}

/// Of the string that `text` starts with, quotes included.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'"') {
        at += if byte == b'\\' { 2 } else { 1 };
    }
    at + 1
}

/// A value whose fault is an error only if the value is used.
pub(super) struct Deferred<T>(pub(super) Result<T, String>);

impl<T> Deferred<T> {
    pub(super) fn get(&self) -> Result<&T, String> {
        self.0.as_ref().map_err(String::clone)
    }
}

impl<T: Default> Default for Deferred<T> {
    fn default() -> Self {
        Self(Ok(T::default()))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Deferred<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        // The error's line and column count from the start of the value, so they would mislead.
        let cause = |error: serde_json::Error| {
            error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
        };
        Ok(Self(serde_json::from_str(text).map_err(cause)))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
        Json::new(text.into())?.parse()
    }

    #[test]
    fn a_whole_number_may_be_written_as_a_float() {
        assert_eq!(parse("[3.0, -0.0, 2.147483649E9, 1.00e+01]"), Ok([3, 0, 2_147_483_649u32, 10]));
        assert!(parse::<u32>("3.5").is_err());
    }

    #[test]
    fn text_and_other_numbers_are_kept() {
        let kept = (r#"1.0 "2.0\"#.to_string(), 1.5e300, -2.0, 0.25, true);
        assert_eq!(parse(r#"["1.0 \"2.0\\", 1.5e300, -2.0, 0.25, true]"#), Ok(kept));
    }
}
