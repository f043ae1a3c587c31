//! From a file's bytes to text, and from text to numbers.

use std::io::{self, Read};
use std::str::FromStr;

use crate::files::Input;

/// `saved` text without its byte order mark, and as UTF-8 if that mark was UTF-16's.
pub(super) fn decode(saved: Vec<u8>) -> Result<Vec<u8>, String> {
    let mut text = Vec::with_capacity(saved.len());
    Input::new("its text".into(), io::Cursor::new(saved))
        .read_to_end(&mut text)
        .map_err(|error| error.to_string())?;
    Ok(text)
}

/// `text` with U+FFFD for what is not UTF-8. Exporters write names and comments in any encoding.
pub(super) fn lossy(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// `word` as a number of any type. A whole number may be written as a float, such as `3.0`.
pub(super) fn parse_number<T: FromStr>(word: &str) -> Option<T> {
    word.parse().ok().or_else(|| word.parse::<f64>().ok()?.to_string().parse().ok())
}
