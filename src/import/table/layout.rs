//! Finding where a table's rows begin, what separates their cells, and what its columns are called.

use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};
use serde_json::{Map, Value};
use smallvec::SmallVec;

use super::Column;
use super::row::Marks;
use crate::files::check_text;

/// In the order that they are tried. A comma may also be a decimal one, and a space may be in any text.
const SEPARATORS: [u8; 4] = *b"\t;, ";

/// The header, or the first row, must be among this many lines, not counting comments.
const HEAD_LINES: usize = 100;

/// A key of JSON Lines must show within this many.
const JSON_LINES: usize = 10_000;

pub(super) struct Layout {
    /// The offset of the first row.
    pub start: u64,
    /// `None` for JSON Lines.
    pub separator: Option<u8>,
    /// None if the columns go by number.
    pub headers: Vec<String>,
    /// The most cells that a row may fill.
    pub width: Option<usize>,
}

pub(super) fn csv_reader<R: Read>(input: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .comment(Some(b'#'))
        .from_reader(input)
}

/// A record's cells, trimmed. Spaces that separate may come in runs.
pub(super) fn split(record: &ByteRecord, separator: u8) -> SmallVec<[&[u8]; 16]> {
    record.iter().map(<[u8]>::trim_ascii).filter(|cell| separator != b' ' || !cell.is_empty()).collect()
}

/// The lines that are neither blank nor comments, each with its offset.
pub(super) fn lines_of(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = text.split(|byte| matches!(byte, b'\r' | b'\n'));
    let placed =
        lines.scan(0, |offset, line| Some((std::mem::replace(offset, *offset + line.len() + 1), line)));
    placed.filter(|(_, line)| line.trim_ascii().first().is_some_and(|&first| first != b'#'))
}

impl Layout {
    /// From the `head` of a file. The first of the `required` columns holds numbers.
    pub fn of(head: &[u8], required: &[Column]) -> Result<Self, String> {
        let (_, first) = lines_of(head).next().ok_or("it has no rows")?;
        let mut nearest: Option<(usize, Self)> = None;
        let json = first.trim_ascii().starts_with(b"{").then(|| Self::of_json(head));
        let lines = lines_of(head).take(if json.is_some() { 0 } else { HEAD_LINES });
        let readings =
            lines.flat_map(|line| SEPARATORS.map(|separator| Self::of_line(line, separator, required)));
        for layout in json.into_iter().chain(readings.flatten()) {
            let found = required.iter().filter(|column| layout.place_of(column) != Ok(None)).count();
            if found == required.len() {
                return Ok(layout);
            }
            nearest = nearest.filter(|nearest| nearest.0 >= found).or(Some((found, layout)));
        }
        if first.contains(&0) {
            check_text(first).map_err(|why| format!("it {why}"))?;
        }
        Err(match nearest.filter(|(found, _)| *found > 0) {
            Some((_, layout)) => {
                let missing = required.iter().find(|column| layout.place_of(column) == Ok(None));
                let names = missing
                    .into_iter()
                    .flat_map(|it| if let Column::Named(names) = it { &names[..] } else { &[] });
                let names: Vec<&str> =
                    names.map(String::as_str).filter(|name| !name.starts_with("position.")).collect();
                format!(
                    "it has no column `{}`, but `{}`; name yours in `columns`",
                    names.join("` or `"),
                    layout.headers.join("`, `")
                )
            }
            None => {
                "no row has the columns that are needed; give their headers, or their numbers, in `columns`"
                    .into()
            }
        })
    }

    /// If a line is the header, or else the first row.
    fn of_line((offset, line): (usize, &[u8]), separator: u8, required: &[Column]) -> Option<Self> {
        let record = csv_reader(line, separator).into_byte_records().next()?.ok()?;
        let (cells, numbers) = (split(&record, separator), required.iter().map(Column::number));
        let Some(numbers) = numbers.collect::<Option<Vec<usize>>>() else {
            let headers = cells.iter().map(|cell| String::from_utf8_lossy(cell).into()).collect();
            return Some(Self {
                start: (offset + line.len()) as u64,
                separator: Some(separator),
                headers,
                width: Some(cells.len()),
            });
        };
        let is_number = |column: &&usize| {
            Marks::new(separator).number(&String::from_utf8_lossy(cells[**column - 1])).is_ok()
        };
        // A first row with a bad time must not pass for a title.
        let is_row = numbers.iter().all(|&number| number <= cells.len())
            && (is_number(&&numbers[0]) || numbers.iter().filter(is_number).count() > 1);
        is_row.then_some(Self {
            start: offset as u64,
            separator: Some(separator),
            headers: Vec::new(),
            width: None,
        })
    }

    fn of_json(head: &[u8]) -> Self {
        let objects = lines_of(head)
            .take(JSON_LINES)
            .flat_map(|(_, line)| serde_json::from_slice::<Map<String, Value>>(line));
        let mut headers: Vec<String> = Vec::new();
        for (key, value) in objects.flatten() {
            match value {
                Value::Array(items) => headers.extend((0..items.len()).map(|item| format!("{key}.{item}"))),
                _ => headers.push(key),
            }
        }
        headers.sort_unstable();
        headers.dedup();
        Self { start: 0, separator: None, headers, width: None }
    }

    pub fn place_of(&self, column: &Column) -> Result<Option<usize>, String> {
        let names = match (column, self.separator) {
            (Column::Named(names), _) => names,
            (Column::Numbered(number), Some(_)) => return Ok(Some(number - 1)),
            (Column::Numbered(_), None) => {
                return Err("JSON has keys, so `columns` cannot give numbers".into());
            }
        };
        for name in names {
            let mut places =
                (0..self.headers.len()).filter(|&it| self.headers[it].to_lowercase() == name.to_lowercase());
            match [places.next(), places.next()] {
                [Some(one), Some(other)] => {
                    return Err(format!("columns {} and {} are both called `{name}`", one + 1, other + 1));
                }
                [Some(only), _] => return Ok(Some(only)),
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Column {
    fn number(&self) -> Option<usize> {
        if let Self::Numbered(number) = self { Some(*number) } else { None }
    }
}
