//! A file a line at a time, whatever its line ends.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use crate::files::Input;

/// As a [`Read`] it gives at most one line a call. So a CSV reader holds nothing beyond the record that it has just
/// read, and the lines between records can be judged, and passed over, before it sees them.
pub(super) struct Lines {
    input: Input<'static>,
    /// The current line, ended by `\n`.
    line: Vec<u8>,
    /// How many of its bytes have been read.
    given: usize,
    /// Its number, from 1.
    pub number: u64,
    /// Whether the last one ended with a `\r`, which may have a `\n` after it.
    after_return: bool,
    /// Whether there was no line to advance to.
    pub has_ended: bool,
}

impl Lines {
    pub fn open(path: &Path) -> io::Result<Self> {
        let input = Input::new("it".into(), File::open(path)?);
        Ok(Self { input, line: Vec::new(), given: 0, number: 0, after_return: false, has_ended: false })
    }

    /// Goes on to the next line, and returns it without its end.
    pub fn advance(&mut self) -> io::Result<Option<&mut [u8]>> {
        if std::mem::take(&mut self.after_return) && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        self.line.clear();
        self.given = 0;
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() && self.line.is_empty() {
                self.has_ended = true;
                return Ok(None);
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let (is_whole, length) = (end.is_some() || buffer.is_empty(), end.unwrap_or(buffer.len()));
            self.line.extend(&buffer[..length]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if is_whole {
                self.number += 1;
                self.line.push(b'\n');
                return Ok(self.line.split_last_mut().map(|(_, text)| text));
            }
        }
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.line.len() {
            self.advance()?;
        }
        let count = (&self.line[self.given..]).read(buffer)?;
        self.given += count;
        Ok(count)
    }
}
