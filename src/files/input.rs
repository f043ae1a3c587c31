//! A file or standard input, as UTF-8.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::{BUFFER_SIZE, Decoder, cannot, is_dash, printable_path};

/// An open text file. See [`Decoder`] for the encodings.
pub(crate) struct Input<'a> {
    name: String,
    reader: BufReader<Decoder<Box<dyn Read + 'a>>>,
}

impl<'a> Input<'a> {
    /// Opens `path`, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let name = input_name(path);
        if is_dash(path) {
            return Self::new(name, io::stdin());
        }
        let file = File::open(path).map_err(|error| cannot("read", &name, &error))?;
        Self::new(name, file)
    }

    /// Reads `source`, which messages call `name`.
    pub(crate) fn new(name: String, source: impl Read + 'a) -> io::Result<Self> {
        let decoder = Decoder::new(Box::new(source) as _).map_err(|error| cannot("read", &name, &error))?;
        Ok(Self { name, reader: BufReader::with_capacity(BUFFER_SIZE, decoder) })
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
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        refuse(
            io::ErrorKind::InvalidData,
            format!("line {line} is not UTF-8 or UTF-16 text; save it as UTF-8"),
        )
    })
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

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        assert!(read(b"a\ncaf\xe9\n", 99).unwrap_err().contains("line 2 is not UTF-8"));
    }
}
