//! What separates a table's cells, where the wanted ones are, and so which lines are rows.

use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};
use smallvec::SmallVec;

use super::header::Header;
use super::marks::Spelling;
use super::{Column, Need};

/// What a spreadsheet writes for a formula that failed. A line that starts with one is a row, if a bad one.
const FAILED_FORMULAS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

pub(super) type Cells<'a> = SmallVec<[&'a [u8]; 16]>;

pub(super) struct Layout {
    /// How many lines are above the rows.
    pub start: usize,
    /// `None` for JSON Lines.
    pub separator: Option<u8>,
    /// None, if the columns go by number alone.
    pub headers: Vec<Header>,
    /// For each wanted column, its place in `headers` or in a row if the table has it, and what is needed of it.
    pub places: Vec<(Option<usize>, Need)>,
}

pub(super) fn csv_reader<R: Read>(input: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(input)
}

/// Where spaces separate, so do tabs.
pub(super) fn untab(line: &mut [u8], separator: u8) {
    line.iter_mut().filter(|byte| separator == b' ' && **byte == b'\t').for_each(|byte| *byte = b' ');
}

/// The cells of one line, whatever follows it.
pub(super) fn record_of(line: &[u8], separator: u8) -> ByteRecord {
    let mut line = line.to_vec();
    untab(&mut line, separator);
    csv_reader(&line[..], separator).into_byte_records().flatten().next().unwrap_or_default()
}

/// Cells, trimmed. Spaces that separate may come in runs.
pub(super) fn trimmed<'a>(cells: impl IntoIterator<Item = &'a [u8]>, separator: u8) -> Cells<'a> {
    cells.into_iter().map(<[u8]>::trim_ascii).filter(|cell| separator != b' ' || !cell.is_empty()).collect()
}

/// How many cells there are, but for empty ones at the end.
pub(super) fn filled(cells: &[&[u8]]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

pub(super) fn spelling_of(cell: &[u8]) -> Option<Spelling> {
    Spelling::of(str::from_utf8(cell).ok()?.trim())
}

impl Layout {
    /// Whether it has every column that is needed.
    pub fn is_complete(&self) -> bool {
        self.places.iter().all(|(place, need)| place.is_some() || *need == Need::Nothing)
    }

    /// Whether some cells reach every column that is needed, and have numbers where a row must.
    pub fn reads_as_row(&self, cells: &[&[u8]]) -> bool {
        self.places.iter().all(|(place, need)| match (place.and_then(|it| cells.get(it)), need) {
            (_, Need::Nothing) => true,
            (cell, Need::Column) => cell.is_some(),
            (cell, Need::Number) => cell.is_some_and(|cell| spelling_of(cell).is_some()),
        })
    }

    /// Whether a line starts with `#` and a space, or with `#` and is no row.
    pub fn is_comment(&self, line: &[u8]) -> bool {
        let line = line.trim_ascii_start();
        let is_row = |separator: u8| {
            let record = record_of(line, separator);
            let cells = trimmed(&record, separator);
            // Words that happen to have numbers among them are told by how many they are.
            let fits = separator != b' ' || self.headers.is_empty() || cells.len() <= self.headers.len();
            FAILED_FORMULAS.iter().any(|it| cells.first() == Some(&it.as_bytes()))
                || (fits && self.reads_as_row(&cells))
        };
        line.starts_with(b"# ") || (line.starts_with(b"#") && !self.separator.is_some_and(is_row))
    }

    /// How many of the lines that a record spans would be rows, if its quotes were plain text.
    pub fn rows_within(&self, record: &ByteRecord, separator: u8) -> usize {
        let text = Vec::from_iter(record).join(&separator);
        let lines = text.split(|&byte| byte == b'\n');
        lines.filter(|line| self.reads_as_row(&trimmed(line.split(|&it| it == separator), separator))).count()
    }
}

impl Column {
    /// Its place among some `headers`, from 0.
    pub(super) fn place(&self, headers: &[Header]) -> Result<Option<usize>, String> {
        let names = match self {
            Self::Named(names) => names,
            Self::Numbered(number) => return Ok(Some(number - 1)),
        };
        for name in names {
            let mut places = (0..headers.len()).filter(|&it| headers[it].is_exactly(name));
            match [places.next(), places.next()] {
                [Some(one), Some(other)] => {
                    return Err(format!("columns {} and {} are both called `{name}`", one + 1, other + 1));
                }
                [Some(only), _] => return Ok(Some(only)),
                _ => {}
            }
        }
        Ok(names.iter().find_map(|name| headers.iter().position(|header| header.is_loosely(name))))
    }
}
