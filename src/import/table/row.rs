//! The cells of one row, as text and as numbers.

use std::cell::Cell;

use smallvec::SmallVec;

use super::Flaw;
use crate::files::{check_text, without_text_mark};
use crate::geometry::{MAX_MAGNITUDE, in_range};

pub(crate) struct Row<'a> {
    /// Where it is in the file.
    pub offset: u64,
    /// One for each column that was wanted. A missing one is empty.
    pub(super) cells: SmallVec<[&'a [u8]; 12]>,
    pub(super) marks: &'a Marks,
}

impl Row<'_> {
    pub fn is_empty(&self, column: usize) -> bool {
        self.cells[column].is_empty()
    }

    pub fn flaw(&self, column: usize, why: impl Into<String>) -> Flaw {
        Flaw { offset: self.offset, column: Some(column), why: why.into() }
    }

    pub fn text(&self, column: usize) -> Result<&str, Flaw> {
        match check_text(self.cells[column]).map_err(|why| self.flaw(column, format!("it {why}")))? {
            "" => Err(self.flaw(column, "it is empty")),
            text => Ok(without_text_mark(text)),
        }
    }

    /// A number, multiplied by `scale`.
    pub fn number(&self, column: usize, scale: f64) -> Result<f64, Flaw> {
        let text = self.text(column)?;
        self.marks.see_points(text, (self.offset, column));
        match self.marks.number(text).map_err(|why| self.flaw(column, format!("`{text}` {why}")))? * scale {
            number if in_range(number) => Ok(number + 0.0),
            _ => Err(self.flaw(column, format!("`{text}` is not finite and within ±{MAX_MAGNITUDE:e}"))),
        }
    }
}

/// Whether the digits before and after a mark could be thousands and units.
fn may_group((before, after): (&str, &str)) -> bool {
    after.len() == 3 && matches!(before.parse::<i16>().map(i16::unsigned_abs), Ok(1..=999))
}

/// Which decimal mark a table has.
#[derive(Default)]
pub(super) struct Marks {
    separator: u8,
    /// Once a number has shown it.
    is_comma: Cell<Option<bool>>,
    /// Semicolons go with points between thousands. These are the offset and the column of the first number that
    /// may have one, whether any number has no point, and whether any has a point that can only be a decimal one.
    first_grouped: Cell<Option<(u64, usize)>>,
    has_whole: Cell<bool>,
    has_fraction: Cell<bool>,
}

impl Marks {
    pub fn new(separator: u8) -> Self {
        Self { separator, ..Self::default() }
    }

    fn see_points(&self, text: &str, place: (u64, usize)) {
        match (self.separator == b';').then(|| text.split_once('.')) {
            Some(Some(parts)) if may_group(parts) => self.first_grouped.update(|first| first.or(Some(place))),
            Some(Some(_)) => self.has_fraction.set(true),
            Some(None) => self.has_whole.set(true),
            None => {}
        }
    }

    /// Refuses a table that has ended without showing what its points mean.
    pub fn check(&self) -> Result<(), Flaw> {
        let doubt = self.first_grouped.get().filter(|_| self.has_whole.get() && !self.has_fraction.get());
        let why = "it is ambiguous: its point may mark decimals or thousands";
        doubt.map_or(Ok(()), |(offset, column)| Err(Flaw { offset, column: Some(column), why: why.into() }))
    }

    pub fn number(&self, text: &str) -> Result<f64, &'static str> {
        let comma = text.split_once(',');
        let number = if comma.is_some() { text.replacen(',', ".", 1).parse() } else { text.parse() };
        let number: f64 = number.map_err(|_| "is not a number")?;
        if self.separator == b',' && self.is_comma.get().is_none() && comma.is_some_and(may_group) {
            return Err("is ambiguous: its comma may mark decimals or thousands");
        }
        if (comma.is_some() || text.contains('.'))
            && self.is_comma.replace(Some(comma.is_some())) == Some(comma.is_none())
        {
            return Err(
                "is ambiguous: the table has both points and commas in its numbers, so one may mark thousands",
            );
        }
        Ok(number)
    }
}
