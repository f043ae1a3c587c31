//! What OBJ and ASCII STL share: lines of words.

use glam::DVec3;

use crate::import::text::{decode, lossy};

/// Characters of a word that an error quotes. One word may be the whole of a large file.
pub(super) const QUOTED: usize = 40;

pub(super) fn text(saved: Vec<u8>) -> Result<String, String> {
    let text = lossy(decode(saved)?);
    // Zeros part words, so each digit of such a file would be read as a number.
    if text.bytes().take(2).any(|byte| byte == 0) {
        return Err(
            "it starts with zero bytes, as UTF-16 with no byte order mark does; save it as UTF-8".into()
        );
    }
    Ok(text)
}

/// Whether a character parts words. Programs pad files with zeros or end them with Ctrl-Z, and files that
/// were joined keep their byte order marks.
pub(super) fn is_blank(character: char) -> bool {
    character <= ' ' || character.is_whitespace() || character == '\u{feff}'
}

/// The first word of `text`, which is empty if it has none, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_blank);
    text.split_once(is_blank).unwrap_or((text, ""))
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_blank).filter(|word| !word.is_empty())
}

/// Each line with its number, however lines end.
pub(super) fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// The next three `words` as a point.
pub(super) fn point<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<DVec3, String> {
    let mut coordinate = || {
        let word = words.next().ok_or("a point needs three numbers")?;
        word.parse::<f64>().map_err(|_| format!("`{word:.QUOTED$}` is not a number"))
    };
    Ok(DVec3::new(coordinate()?, coordinate()?, coordinate()?))
}
