//! Tables as people save them, in CSV or JSON Lines, read a row at a time.

mod layout;
mod row;

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{ImportError, disk};
use crate::files::{Input, check_text};
use layout::{Layout, csv_reader, lines_of, split};
use row::Marks;
pub(crate) use row::Row;

/// The header, or the first row, must be within this many bytes.
const HEAD_BYTES: u64 = 1 << 20;

/// A column that is wanted.
#[derive(Clone, Debug)]
pub(crate) enum Column {
    /// The first of these headers that the table has, in any letter case. In JSON, `key.0` is an item of a list.
    Named(Vec<String>),
    /// Counted from 1.
    Numbered(usize),
}

/// What is wrong with a row.
pub(crate) struct Flaw {
    /// The row's [`offset`](Row::offset).
    pub offset: u64,
    /// By its place among those that were wanted.
    pub column: Option<usize>,
    pub why: String,
}

pub(crate) struct Table {
    path: PathBuf,
    layout: Layout,
    /// For each wanted column, its place in `layout.headers` or in a row, if the table has it.
    places: Vec<Option<usize>>,
}

impl Table {
    /// Finds the `wanted` columns. The first is a time, and the first `required` must be there.
    pub fn open(path: &Path, wanted: &[Column], required: usize) -> Result<Self, ImportError> {
        let mut head = Vec::new();
        let read = disk::ordinary(path).and_then(|_| {
            input(path)
                .and_then(|it| it.take(HEAD_BYTES).read_to_end(&mut head))
                .map_err(|error| error.to_string())
        });
        let found = read.and_then(|_| Layout::of(&head, &wanted[..required])).and_then(|layout| {
            let places = wanted.iter().map(|column| layout.place_of(column)).collect::<Result<_, _>>()?;
            Ok(Self { path: path.into(), layout, places })
        });
        found.map_err(|cause| ImportError::new(path, cause))
    }

    pub fn has(&self, column: usize) -> bool {
        self.places[column].is_some()
    }

    /// Hands each row that is not empty to `take`.
    pub fn for_each(&self, mut take: impl FnMut(&Row<'_>) -> Result<(), Flaw>) -> Result<(), ImportError> {
        let read = input(&self.path).and_then(|mut input| {
            io::copy(&mut (&mut input).take(self.layout.start), &mut io::sink())?;
            match self.layout.separator {
                Some(separator) => self.read_csv(input, separator, &mut take),
                None => self.read_json(input, &mut take),
            }
        });
        read.map_err(|error| ImportError::new(&self.path, error.to_string()))?
            .map_err(|flaw| self.error(flaw))
    }

    fn read_csv(&self, input: Input<'_>, separator: u8, take: &mut Take<'_>) -> io::Result<Result<(), Flaw>> {
        let (mut reader, mut record, marks) =
            (csv_reader(input, separator), csv::ByteRecord::new(), Marks::new(separator));
        while reader.read_byte_record(&mut record)? {
            let offset = self.layout.start + record.position().map_or(0, csv::Position::byte);
            let cells = split(&record, separator);
            let is_indented =
                record.get(0).is_some_and(|first| first.first().is_none_or(u8::is_ascii_whitespace));
            if is_indented && cells.first().is_some_and(|first| first.starts_with(b"#")) {
                continue;
            }
            let count = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            if let Some(why) = self.why_misshapen(&record, count, separator) {
                return Ok(Err(Flaw { offset, column: None, why }));
            }
            let wanted = self
                .places
                .iter()
                .map(|place| place.and_then(|it| cells.get(it).copied()).unwrap_or_default());
            if count > 0
                && let Err(flaw) = take(&Row { offset, cells: wanted.collect(), marks: &marks })
            {
                return Ok(Err(flaw));
            }
        }
        Ok(marks.check())
    }

    /// What is wrong with a record that fills `count` cells, whatever those say.
    fn why_misshapen(&self, record: &csv::ByteRecord, count: usize, separator: u8) -> Option<String> {
        // Quotes may hold a note of several lines, but one with a row's separators is a row.
        let separators = self.places.iter().flatten().max().copied().unwrap_or(0);
        let is_row = |line: &[u8]| line.iter().filter(|&&byte| byte == separator).count() >= separators;
        let holds_rows = |cell: &[u8]| cell.split(|byte| matches!(byte, b'\r' | b'\n')).skip(1).any(is_row);
        if record.iter().any(holds_rows) {
            return Some("it opens a quote and does not close it, so the rows below would be lost".into());
        }
        let width = self.layout.width.filter(|&width| count > width)?;
        Some(format!("it has {count} cells, and the header {width}. Do its numbers have decimal commas?"))
    }

    fn read_json(&self, input: Input<'_>, take: &mut Take<'_>) -> io::Result<Result<(), Flaw>> {
        let (mut offset, marks) = (self.layout.start, Marks::new(b','));
        for line in input.split(b'\n') {
            let line = line?;
            for (within, text) in lines_of(&line) {
                let offset = offset + within as u64;
                let flaw = |why: String| Flaw { offset, column: None, why };
                let object = check_text(text).map_err(|why| flaw(format!("it {why}"))).and_then(|text| {
                    serde_json::from_str::<Map<String, Value>>(text)
                        .map_err(|_| flaw("it is not a JSON object".into()))
                });
                let taken = object.and_then(|object| {
                    let cell = |place: &Option<usize>| {
                        place.map_or(String::new(), |it| cell_of(&object, &self.layout.headers[it]))
                    };
                    let cells: Vec<String> = self.places.iter().map(cell).collect();
                    take(&Row { offset, cells: cells.iter().map(String::as_bytes).collect(), marks: &marks })
                });
                if taken.is_err() {
                    return Ok(taken);
                }
            }
            offset += line.len() as u64 + 1;
        }
        Ok(Ok(()))
    }

    /// Names the row and the column of a flaw.
    pub fn error(&self, Flaw { offset, column, why }: Flaw) -> ImportError {
        let column =
            column.and_then(|it| self.places[it]).map(|place| match self.layout.headers.get(place) {
                Some(key) if self.layout.separator.is_none() => format!(", key `{key}`"),
                Some(header) => format!(", column {} (`{header}`)", place + 1),
                None => format!(", column {}", place + 1),
            });
        ImportError::new(
            &self.path,
            format!("row {}{}: {why}", self.row_at(offset), column.unwrap_or_default()),
        )
    }

    /// The number that an editor gives to the first row from an offset on. Only a fault needs one, so it reads anew.
    pub fn row_at(&self, offset: u64) -> u64 {
        let (mut row, mut previous, mut is_comment) = (1, 0, false);
        for (byte, at) in input(&self.path).into_iter().flat_map(Read::bytes).map_while(Result::ok).zip(0..) {
            let is_break = matches!(byte, b'\r' | b'\n');
            is_comment = !is_break && (is_comment || (at >= offset && byte == b'#'));
            if at >= offset && !is_break && !is_comment {
                break;
            }
            row += u64::from(is_break && [previous, byte] != *b"\r\n");
            previous = byte;
        }
        row
    }
}

type Take<'a> = dyn FnMut(&Row<'_>) -> Result<(), Flaw> + 'a;

fn input(path: &Path) -> io::Result<Input<'static>> {
    Ok(Input::new("it".into(), File::open(path)?))
}

fn cell_of(object: &Map<String, Value>, header: &str) -> String {
    let item =
        || header.rsplit_once('.').and_then(|(key, item)| object.get(key)?.get(item.parse::<usize>().ok()?));
    match object.get(header).or_else(item) {
        Some(Value::String(text)) => text.clone(),
        Some(Value::Null) | None => String::new(),
        Some(value) => value.to_string(),
    }
}
