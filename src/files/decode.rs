//! From the encodings that editors and shells save to plain UTF-8.

use std::io::{self, BufReader, Chain, Cursor, Read};

/// Stands in for broken UTF-16. No UTF-8 holds this byte, so whoever checks the text finds the place.
const INVALID: u8 = 0xff;

/// The bytes that were read to tell the encoding, less any byte order mark, and then the rest.
type Rejoined<R> = Chain<Cursor<Vec<u8>>, R>;

/// Streams UTF-8 or UTF-16, with or without a byte order mark, as UTF-8 without one.
///
/// It does not check the text: the caller knows the line, and can say where a fault is.
pub(crate) enum Decoder<R> {
    Utf8(Rejoined<R>),
    Utf16(Utf16<Rejoined<R>>),
}

impl<R: Read> Decoder<R> {
    /// Tells the encoding from the first bytes of `source`.
    pub(crate) fn new(mut source: R) -> io::Result<Self> {
        let mut head = Vec::new();
        source.by_ref().take(4).read_to_end(&mut head)?;
        let (mark, to_unit): (usize, Option<ToUnit>) = match head[..] {
            [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "it is UTF-32; save it as UTF-8"));
            }
            [0xef, 0xbb, 0xbf, ..] => (3, None),
            [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
            // Scenarios and logs open with ASCII, which UTF-16 pads with a zero byte.
            [1..=0x7f, 0, ..] => (0, Some(u16::from_le_bytes)),
            [0, 1..=0x7f, ..] => (0, Some(u16::from_be_bytes)),
            _ => (0, None),
        };
        let source = Cursor::new(head.split_off(mark)).chain(source);
        Ok(match to_unit {
            None => Self::Utf8(source),
            Some(to_unit) => Self::Utf16(Utf16::new(source, to_unit)),
        })
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Utf8(source) => source.read(buffer),
            Self::Utf16(source) => source.read(buffer),
        }
    }
}

/// A byte order.
type ToUnit = fn([u8; 2]) -> u16;

/// Turns UTF-16 into UTF-8, a block at a time.
pub(crate) struct Utf16<R> {
    source: BufReader<R>,
    to_unit: ToUnit,
    /// Read and not yet decoded. Between blocks, at most the first half of a surrogate pair.
    raw: Vec<u8>,
    decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    /// Even, so that only the last block can end inside a unit.
    const BLOCK: u64 = 4096;

    fn new(source: R, to_unit: ToUnit) -> Self {
        Self { source: BufReader::new(source), to_unit, raw: Vec::new(), decoded: Cursor::default() }
    }

    fn decode_block(&mut self) -> io::Result<Vec<u8>> {
        let is_last =
            (self.source.by_ref().take(Self::BLOCK).read_to_end(&mut self.raw)? as u64) < Self::BLOCK;
        let (mut units, odd_byte) = self.raw.as_chunks();
        if let [whole @ .., last] = units
            && !is_last
            && (0xd800..0xdc00).contains(&(self.to_unit)(*last))
        {
            units = whole;
        }
        let mut text = Vec::with_capacity(units.len());
        for character in char::decode_utf16(units.iter().copied().map(self.to_unit)) {
            match character {
                Ok(character) => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                Err(_) => text.push(INVALID),
            }
        }
        text.extend(odd_byte.iter().map(|_| INVALID));
        self.raw.drain(..2 * units.len() + odd_byte.len());
        Ok(text)
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            self.decoded = Cursor::new(self.decode_block()?);
        }
        self.decoded.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        Decoder::new(bytes).unwrap().read_to_end(&mut text).unwrap();
        text
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        // Five units a repeat, so that some surrogate pair straddles two blocks.
        for text in [String::new(), "(".into(), "(é🎱\n".repeat(5000)] {
            for saved in [text.clone(), format!("\u{feff}{text}")] {
                assert_eq!(decode(saved.as_bytes()), text.as_bytes());
                for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                    let bytes: Vec<u8> = saved.encode_utf16().flat_map(to_bytes).collect();
                    assert_eq!(decode(&bytes), text.as_bytes());
                }
            }
        }
    }

    #[test]
    fn broken_utf16_stays_broken_at_the_same_place() {
        assert_eq!(decode(b"\xff\xfea\0\x00\xd8b\0"), [b'a', INVALID, b'b']);
        assert_eq!(decode(b"\xff\xfea\0b"), [b'a', INVALID]);
    }
}
