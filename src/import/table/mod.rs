//! Tables as people save them, in CSV or JSON Lines, read a row at a time.

mod decimal;
mod head;
mod header;
mod layout;
mod lines;
mod marks;
mod records;
mod row;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::{ImportError, disk};
pub(crate) use decimal::Decimal;
use head::Head;
use layout::{Layout, spelling_of};
use marks::{Mark, Marks, Spelling};
use records::Stop;
pub(crate) use row::Row;

const OPEN_QUOTE: &str = "it opens a quote and does not close it, so the rows below would be lost";

/// How a column is found.
#[derive(Clone, Debug)]
pub(crate) enum Column {
    /// The first of these headers that the table has, in any letter case, or else the first that it has with a unit.
    /// In JSON, `key.0` is an item of a list.
    Named(Vec<String>),
    /// Counted from 1.
    Numbered(usize),
}

/// What a table must have of a column. Headers and rows are told from titles and comments by it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Need {
    Nothing,
    Column,
    /// A number in every row.
    Number,
}

#[derive(Clone, Debug)]
pub(crate) struct Wanted {
    pub column: Column,
    pub need: Need,
}

/// What is wrong with a row.
pub(crate) struct Flaw {
    pub line: u64,
    /// By its place among those that were wanted.
    pub column: Option<usize>,
    pub why: String,
}

pub(crate) struct Table {
    path: PathBuf,
    layout: Layout,
}

impl Table {
    /// Finds the `wanted` columns, of which the first is a time.
    pub fn open(path: &Path, wanted: &[Wanted]) -> Result<Self, ImportError> {
        let head = disk::ordinary(path).and_then(|_| Head::read(path, wanted).map_err(|it| it.to_string()));
        let layout = head.and_then(|head| head.layout()).map_err(|cause| ImportError::new(path, cause))?;
        Ok(Self { path: path.into(), layout })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn has(&self, column: usize) -> bool {
        self.layout.places[column].0.is_some()
    }

    /// A column's header, and the unit in that, in lower case.
    pub fn header_and_unit(&self, column: usize) -> Option<(&str, &str)> {
        let header = self.layout.headers.get(self.layout.places[column].0?)?;
        Some((&header.text, header.unit.as_deref()?))
    }

    /// Hands each row that is not empty to `take`.
    pub fn for_each(&self, mut take: impl FnMut(&Row<'_>) -> Result<(), Flaw>) -> Result<(), ImportError> {
        let settle = |mark: Mark| self.settle(mark);
        let marks = Marks::new(&settle);
        let read = records::read(&self.path, &self.layout, &mut |line, cells| {
            let cell = |place: Option<usize>| place.and_then(|it| cells.get(it).copied()).unwrap_or_default();
            let cells = self.layout.places.iter().map(|(place, _)| cell(*place)).collect();
            take(&Row { line, cells, marks: &marks }).map(ControlFlow::Continue)
        });
        read.map_err(|stop| match stop {
            Stop::Flaw(flaw) => self.error(flaw),
            Stop::Io(error) => ImportError::new(&self.path, error.to_string()),
        })
    }

    /// What the `mark` of a number such as `1,500` means, if the table shows it.
    fn settle(&self, mark: Mark) -> Option<Spelling> {
        // A point marks thousands only in what a spreadsheet saves where commas mark decimals, and that has
        // semicolons or tabs.
        match (mark, self.layout.separator) {
            (Mark::Comma, Some(b';')) | (Mark::Point, None | Some(b',' | b' ' | b'|')) => {
                return Some(Spelling::Decimal(mark));
            }
            _ => {}
        }
        let (mut shown, mut has_others) = (None, false);
        let numbers = self.layout.places.iter().filter(|(_, need)| *need == Need::Number);
        // A fault will be met again, and reported, by the reading that asked.
        let _ = records::read(&self.path, &self.layout, &mut |_, cells| {
            shown = cells.iter().find_map(|cell| spelling_of(cell)?.settles(mark));
            let mut own = numbers.clone().filter_map(|(place, _)| spelling_of(cells.get((*place)?)?));
            has_others = has_others || own.any(|spelling| spelling != Spelling::Doubtful(mark));
            Ok(if shown.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        // Numbers that all have three digits after a point were written with three decimals.
        shown.or((mark == Mark::Point && !has_others).then_some(Spelling::Decimal(mark)))
    }

    /// Names the row and the column of a flaw.
    pub fn error(&self, Flaw { line, column, why }: Flaw) -> ImportError {
        let Layout { places, headers, separator, .. } = &self.layout;
        let column = column.and_then(|it| places[it].0).map(|place| match headers.get(place) {
            Some(key) if separator.is_none() => format!(", key `{}`", key.text),
            Some(header) => format!(", column {} (`{}`)", place + 1, header.text),
            None => format!(", column {}", place + 1),
        });
        ImportError::new(&self.path, format!("row {line}{}: {why}", column.unwrap_or_default()))
    }
}
