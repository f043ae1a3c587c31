//! The cells of each row of a table whose layout is known.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use csv::ByteRecord;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::layout::{Cells, Layout, csv_reader, filled, trimmed, untab};
use super::lines::Lines;
use super::{Flaw, OPEN_QUOTE};
use crate::files::check_text;

/// Why a table was not read to its end.
pub(super) enum Stop {
    Io(io::Error),
    Flaw(Flaw),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

fn flaw(line: u64, why: impl Into<String>) -> Stop {
    Stop::Flaw(Flaw { line, column: None, why: why.into() })
}

/// Takes the line that a row begins on, and its cells.
type Take<'a> = dyn FnMut(u64, &[&[u8]]) -> Result<ControlFlow<()>, Flaw> + 'a;

pub(super) fn read(path: &Path, layout: &Layout, take: &mut Take<'_>) -> Result<(), Stop> {
    let mut lines = Lines::open(path)?;
    for _ in 0..layout.start {
        lines.advance()?;
    }
    match layout.separator {
        Some(separator) => read_csv(lines, layout, separator, take),
        None => read_json(lines, layout, take),
    }
}

fn read_csv(lines: Lines, layout: &Layout, separator: u8, take: &mut Take<'_>) -> Result<(), Stop> {
    let (mut reader, mut record) = (csv_reader(lines, separator), ByteRecord::new());
    // First cells such as `#1` that have begun a row. Another line that they begin is a row too, if a bad one.
    let mut hashed = FxHashSet::<Vec<u8>>::default();
    while let Some(text) = reader.get_mut().advance()? {
        let first = text.trim_ascii_start().split(|&byte| byte == separator).next().unwrap_or_default();
        if text.trim_ascii().is_empty() || (!hashed.contains(first) && layout.is_comment(text)) {
            continue;
        }
        if first.len() > 1 && first.starts_with(b"#") && !hashed.contains(first) {
            hashed.insert(first.into());
        }
        untab(text, separator);
        let line = reader.get_ref().number;
        reader.read_byte_record(&mut record).map_err(io::Error::from)?;
        // Quotes may hold a note of several lines, but not another row.
        let Lines { number: last, has_ended, .. } = *reader.get_ref();
        if has_ended || (last > line && layout.rows_within(&record, separator) > 1) {
            return Err(flaw(line, OPEN_QUOTE));
        }
        let cells = trimmed(&record, separator);
        let (count, width) = (filled(&cells), layout.headers.len());
        if count > width && width > 0 {
            let why =
                format!("it has {count} cells, and the header {width}. Do its numbers have decimal commas?");
            return Err(flaw(line, why));
        }
        if count > 0 && !repeats_header(&cells, layout) && take(line, &cells).map_err(Stop::Flaw)?.is_break()
        {
            break;
        }
    }
    Ok(())
}

/// As happens where files have been joined.
fn repeats_header(cells: &[&[u8]], layout: &Layout) -> bool {
    cells.iter().copied().eq(layout.headers.iter().map(|header| header.text.as_bytes()))
}

fn read_json(mut lines: Lines, layout: &Layout, take: &mut Take<'_>) -> Result<(), Stop> {
    for line in lines.number + 1.. {
        let Some(text) = lines.advance()? else { break };
        if text.trim_ascii().is_empty() || layout.is_comment(text) {
            continue;
        }
        let text = check_text(text).map_err(|why| flaw(line, format!("it {why}")))?;
        let object = serde_json::from_str(text).map_err(|_| flaw(line, "it is not a JSON object"))?;
        let mut cells = vec![String::new(); layout.headers.len()];
        for place in layout.places.iter().filter_map(|(place, _)| *place) {
            cells[place] = cell_of(&object, &layout.headers[place].text);
        }
        if take(line, &Cells::from_iter(cells.iter().map(String::as_bytes))).map_err(Stop::Flaw)?.is_break() {
            break;
        }
    }
    Ok(())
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
