//! A file or standard input, as UTF-8.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{BUFFER_SIZE, cannot, is_dash, printable_path};

/// An open file of UTF-8, or of UTF-16 with a byte order mark, read as UTF-8 without one.
///
/// What is read must go through [`check_text`], by a caller that can name the line of a fault.
pub(crate) struct Input<'a> {
    name: String,
    reader: BufReader<Box<dyn Read + 'a>>,
}

impl<'a> Input<'a> {
    /// Opens `path`, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let name = input_name(path);
        if is_dash(path) {
            return Ok(Self::new(name, io::stdin()));
        }
        let file = File::open(path).map_err(|error| cannot("read", &name, &error))?;
        Ok(Self::new(name, file))
    }

    /// Reads `source`, which messages call `name`.
    pub(crate) fn new(name: String, source: impl Read + 'a) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self { name, reader: BufReader::with_capacity(BUFFER_SIZE, Box::new(decoded)) }
    }

    /// What messages call this file.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).map_err(|error| cannot("read", &self.name, &error))
    }
}

impl BufRead for Input<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reader.fill_buf().map_err(|error| cannot("read", &self.name, &error))
    }

    fn consume(&mut self, amount: usize) {
        self.reader.consume(amount);
    }
}

/// What messages call the input at `path`.
pub(crate) fn input_name(path: &Path) -> String {
    if is_dash(path) { "standard input".into() } else { printable_path(path) }
}

/// The whole text of `path`, or of standard input for `-`. More than `limit` bytes is an error.
pub(crate) fn read_text(path: &Path, limit: u64) -> io::Result<String> {
    let refuse = |kind, why: String| cannot("read", &input_name(path), &io::Error::new(kind, why));
    let too_large =
        || refuse(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {}", size(limit)));
    if !is_dash(path) && path.metadata().is_ok_and(|file| file.is_file() && file.len() > limit) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    if Input::open(path)?.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
        return Err(too_large());
    }
    for (line, number) in bytes.split(|&byte| byte == b'\n').zip(1u64..) {
        check_text(line).map_err(|why| refuse(io::ErrorKind::InvalidData, format!("line {number} {why}")))?;
    }
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// A line of an [`Input`] as text, or its fault, worded to follow "the line".
pub(crate) fn check_text(line: &[u8]) -> Result<&str, &'static str> {
    if line.contains(&0) {
        return Err("has zero bytes, as in UTF-32 or in UTF-16 with no byte order mark; save it as UTF-8");
    }
    str::from_utf8(line).map_err(|_| "is not UTF-8 or UTF-16 text; save it as UTF-8")
}

fn size(bytes: u64) -> String {
    const MIB: u64 = 1 << 20;
    if bytes.is_multiple_of(MIB) { format!("{} MiB", bytes / MIB) } else { format!("{bytes} bytes") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], limit: u64) -> Result<String, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read_text(file.path(), limit).map_err(|error| error.to_string())
    }

    #[test]
    fn text_is_read_up_to_the_limit() {
        assert_eq!(read(b"abc", 3).unwrap(), "abc");
        assert!(read(b"abcd", 3).unwrap_err().contains("limit of 3 bytes"));
    }

    /// `units` in both byte orders.
    fn utf16(units: &[u16]) -> [Vec<u8>; 2] {
        [u16::to_le_bytes, u16::to_be_bytes].map(|order| units.iter().copied().flat_map(order).collect())
    }

    #[track_caller]
    fn assert_refused(bytes: &[u8], why: &str) {
        let error = read(bytes, 99).unwrap_err();
        assert!(error.contains(why), "{error}");
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        // Five units a repeat, so that some surrogate pair straddles two buffers.
        for text in [String::new(), "(".into(), "(é🎱\n".repeat(5000)] {
            let marked = format!("\u{feff}{text}");
            let [little, big] = utf16(&Vec::from_iter(marked.encode_utf16()));
            for saved in [text.as_bytes(), marked.as_bytes(), &little, &big] {
                assert_eq!(read(saved, 1 << 20).unwrap(), text);
            }
        }
    }

    #[test]
    fn broken_utf8_is_refused_with_its_line() {
        assert_refused(b"a\ncaf\xe9\n", "line 2 is not UTF-8");
        assert_refused(b"\xef\xbb\xbfa\ncaf\xe9\n", "line 2 is not UTF-8");
    }

    #[test]
    fn the_replacement_character_is_text_like_any_other() {
        assert_eq!(read("a\u{fffd}".as_bytes(), 99).unwrap(), "a\u{fffd}");
    }

    #[test]
    fn unmarked_utf16_and_utf32_are_refused_by_name() {
        for saved in utf16(&Vec::from_iter("(é)".encode_utf16())) {
            assert_refused(&saved, "UTF-16 with no byte order mark");
        }
        for text in ["(é)", "\u{feff}(é)"] {
            for order in [u32::to_le_bytes, u32::to_be_bytes] {
                assert_refused(&Vec::from_iter(text.chars().map(u32::from).flat_map(order)), "UTF-32");
            }
        }
    }
}
