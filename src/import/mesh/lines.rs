//! What OBJ and ASCII STL share: lines of words.

use glam::DVec3;

use crate::import::disk::decode;

/// Characters of a word that an error quotes. One word may be the whole of a large file.
pub(super) const QUOTED: usize = 40;

/// The text of a file, with `?` for all that is not ASCII. Only names and comments can hold such
/// bytes, and exporters write them in any encoding.
pub(super) fn ascii(saved: Vec<u8>) -> Result<String, String> {
    let mut text = decode(saved)?;
    text.iter_mut().for_each(|byte| *byte = if byte.is_ascii() { *byte } else { b'?' });
    String::from_utf8(text).map_err(|error| error.to_string())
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
