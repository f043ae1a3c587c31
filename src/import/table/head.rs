//! Finding a table's header and its first row, below any title and comments.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use csv::ByteRecord;
use serde_json::{Map, Value};

use super::header::Header;
use super::layout::{Layout, csv_reader, filled, record_of, spelling_of, trimmed, untab};
use super::lines::Lines;
use super::{Column, Need, OPEN_QUOTE, Wanted};
use crate::files::check_text;

/// In the order that they are tried. A comma may also be a decimal one, and a space may be in any text.
const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// The header, or the first row, must be within this many bytes, and this many lines that are no comments.
const HEAD_BYTES: usize = 1 << 20;
const HEAD_LINES: usize = 100;

/// How many lines a header may span, by line breaks in its cells.
const HEADER_LINES: usize = 100;

/// The first lines of a file, and what is looked for in them.
pub(super) struct Head<'a> {
    lines: Vec<Vec<u8>>,
    wanted: &'a [Wanted],
}

/// A layout, unless its headers are at fault.
type Reading = Result<Layout, String>;

fn has_hash(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"#")
}

fn headers_of(record: &ByteRecord, separator: u8) -> Vec<Header> {
    let mut texts: Vec<String> = Vec::new();
    for cell in trimmed(record, separator).into_iter().map(String::from_utf8_lossy) {
        // Between spaces, `x [m]` is still one header.
        match texts.last_mut().filter(|_| separator == b' ' && cell.starts_with(['[', '('])) {
            Some(name) => *name = format!("{name} {cell}"),
            None => texts.push(cell.into()),
        }
    }
    texts.into_iter().map(Header::new).collect()
}

impl<'a> Head<'a> {
    pub fn read(path: &Path, wanted: &'a [Wanted]) -> io::Result<Self> {
        let (mut input, mut lines, mut bytes) = (Lines::open(path)?, Vec::new(), 0);
        while bytes < HEAD_BYTES
            && let Some(line) = input.advance()?
        {
            bytes += line.len() + 1;
            lines.push(line[..line.len().min(HEAD_BYTES)].to_vec());
        }
        Ok(Self { lines, wanted })
    }

    pub fn layout(&self) -> Reading {
        let filled =
            Vec::from_iter((0..self.lines.len()).filter(|&it| !self.lines[it].trim_ascii().is_empty()));
        let first = filled.iter().map(|&it| &self.lines[it]).find(|line| !has_hash(line));
        if first.is_some_and(|line| line.trim_ascii().starts_with(b"{")) {
            return self.of_json();
        }
        let layout = match self.needed().all(|(_, wanted)| matches!(wanted.column, Column::Numbered(_))) {
            true => self.by_numbers(&filled),
            false => self.by_headers(&filled),
        };
        match first.filter(|line| layout.is_err() && line.contains(&0)) {
            Some(line) => check_text(line).map_err(|why| format!("it {why}")).and(layout),
            None if filled.is_empty() => Err("it has no rows".into()),
            None => layout,
        }
    }

    /// The columns that the table must have, each with its place among those that are wanted.
    fn needed(&self) -> impl Iterator<Item = (usize, &Wanted)> {
        self.wanted.iter().enumerate().filter(|(_, wanted)| wanted.need != Need::Nothing)
    }

    fn reading(&self, start: usize, separator: Option<u8>, headers: Vec<Header>) -> Reading {
        let places = self.wanted.iter().map(|wanted| Ok((wanted.column.place(&headers)?, wanted.need)));
        Ok(Layout { start, separator, places: places.collect::<Result<_, String>>()?, headers })
    }

    /// `filled` are the lines that are not blank.
    fn by_headers(&self, filled: &[usize]) -> Reading {
        let plain = filled.iter().filter(|&&line| !has_hash(&self.lines[line])).take(HEAD_LINES);
        let own = plain.flat_map(|&line| SEPARATORS.map(|separator| self.with_header(line, separator)));
        let comments = filled.windows(2).filter(|pair| has_hash(&self.lines[pair[0]]));
        let last = comments.filter(|pair| !self.lines[pair[1]].trim_ascii_start().starts_with(b"# "));
        let in_comments = last.take(HEAD_LINES).flat_map(|pair| self.with_header_above(pair[0], pair[1]));

        let found = |layout: &Layout| self.needed().filter(|(it, _)| layout.places[*it].0.is_some()).count();
        let (mut nearest, mut fault): (Option<Layout>, _) = (None, None);
        for reading in own.chain(in_comments) {
            match reading {
                Ok(layout) if layout.is_complete() => return self.check_title(layout),
                Ok(layout) if found(&layout) > nearest.as_ref().map_or(0, found) => nearest = Some(layout),
                Ok(_) => {}
                // It may be a title's, and then is no fault.
                Err(why) => fault = fault.or(Some(why)),
            }
        }
        Err(fault.unwrap_or_else(|| self.what_is_missing(nearest.as_ref())))
    }

    /// If the header begins on this `line`.
    fn with_header(&self, line: usize, separator: u8) -> Reading {
        let mut text = self.lines[line..self.lines.len().min(line + HEADER_LINES)].join(&b'\n');
        untab(&mut text, separator);
        let record =
            csv_reader(&text[..], separator).into_byte_records().flatten().next().unwrap_or_default();
        let breaks = record.as_slice().iter().filter(|&&byte| byte == b'\n').count();
        let layout = self.reading(line + 1 + breaks, Some(separator), headers_of(&record, separator))?;
        match layout.is_complete() && breaks > 0 && layout.rows_within(&record, separator) > 0 {
            true => Err(format!("row {}: {OPEN_QUOTE}", line + 1)),
            false => Ok(layout),
        }
    }

    /// Each way in which a `line`, which may be a comment, has a header for every cell of the `row` below it.
    fn with_header_above(&self, line: usize, row: usize) -> Vec<Reading> {
        let text = self.lines[line].trim_ascii_start();
        let text = &text[text.iter().take_while(|&&byte| byte == b'#').count()..];
        let after_label = text.iter().position(|&byte| byte == b':').map(|colon| &text[colon + 1..]);
        let mut readings = Vec::new();
        for separator in SEPARATORS {
            let record = record_of(&self.lines[row], separator);
            let cells = trimmed(&record, separator);
            for (text, own) in
                after_label.into_iter().chain([text]).flat_map(|it| [(it, separator), (it, b' ')])
            {
                let headers = headers_of(&record_of(text, own), own);
                if (filled(&cells).max(2)..=cells.len()).contains(&headers.len()) {
                    readings.push(self.reading(line + 1, Some(separator), headers));
                }
            }
        }
        readings.retain(|reading| !reading.as_ref().is_ok_and(|it| it.is_comment(&self.lines[row])));
        readings
    }

    /// Refuses a row above the header, which would be lost as a title.
    fn check_title(&self, layout: Layout) -> Reading {
        let is_row = |line: &Vec<u8>| {
            layout.separator.is_some_and(|separator| {
                let record = record_of(line, separator);
                let cells = trimmed(&record, separator);
                filled(&cells) <= layout.headers.len() && layout.reads_as_row(&cells)
            })
        };
        let mut above = self.lines.iter().take(layout.start);
        match above.position(|line| !line.is_empty() && !layout.is_comment(line) && is_row(line)) {
            Some(line) => Err(format!("row {}: it is above the header, which must come first", line + 1)),
            None => Ok(layout),
        }
    }

    /// The rows begin with the first line that has numbers where they are needed. The one above may be a header.
    fn by_numbers(&self, filled: &[usize]) -> Reading {
        let lines = filled.iter().enumerate().filter(|&(_, &it)| !self.lines[it].starts_with(b"# "));
        for ((place, &line), separator) in lines.take(HEAD_LINES).flat_map(|it| SEPARATORS.map(|by| (it, by)))
        {
            let layout = self.reading(line, Some(separator), Vec::new())?;
            let record = record_of(&self.lines[line], separator);
            let cells = trimmed(&record, separator);
            let cell = |column: usize| cells.get(layout.places[column].0?);
            let numbers = self.needed().filter(|(_, wanted)| wanted.need == Need::Number);
            let numbers = Vec::from_iter(numbers.map(|(it, _)| cell(it).and_then(|it| spelling_of(it))));
            // A first row with a bad time must not pass for a title.
            let is_row = self.needed().all(|(column, _)| cell(column).is_some())
                && (numbers[0].is_some() || numbers.iter().flatten().count() > 1);
            if is_row && !layout.is_comment(&self.lines[line]) {
                let above = filled[..place].last().map(|&above| self.with_header_above(above, line));
                let headed = above.into_iter().flatten().flatten().find(|it| it.separator == Some(separator));
                return Ok(headed.unwrap_or(layout));
            }
        }
        Err(self.what_is_missing(None))
    }

    /// The headers are the keys that show in the head.
    fn of_json(&self) -> Reading {
        if self.wanted.iter().any(|wanted| matches!(wanted.column, Column::Numbered(_))) {
            return Err("JSON has keys, so `columns` cannot give numbers".into());
        }
        let mut keys = BTreeSet::new();
        for (key, value) in self.lines.iter().flat_map(|it| serde_json::from_slice::<Map<_, _>>(it)).flatten()
        {
            match value {
                Value::Array(items) => keys.extend((0..items.len()).map(|item| format!("{key}.{item}"))),
                _ => _ = keys.insert(key),
            }
        }
        let layout = self.reading(0, None, keys.into_iter().map(Header::new).collect())?;
        if layout.is_complete() { Ok(layout) } else { Err(self.what_is_missing(Some(&layout))) }
    }

    /// From the reading that has the most of the columns, if any has some.
    fn what_is_missing(&self, nearest: Option<&Layout>) -> String {
        let missing = |layout: &Layout| self.needed().find(|(column, _)| layout.places[*column].0.is_none());
        let Some((layout, (_, Wanted { column: Column::Named(names), .. }))) =
            nearest.filter(|it| !it.headers.is_empty()).and_then(|it| Some((it, missing(it)?)))
        else {
            return "no row has the columns that are needed; give their headers, or their numbers, in `columns`"
                .into();
        };
        let names =
            Vec::from_iter(names.iter().map(String::as_str).filter(|it| !it.starts_with("position.")));
        let headers = Vec::from_iter(layout.headers.iter().map(|header| header.text.as_str()));
        format!(
            "it has no column `{}`, but `{}`; name yours in `columns`",
            names.join("` or `"),
            headers.join("`, `")
        )
    }
}
