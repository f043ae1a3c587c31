//! The cells of one row, as text and as numbers.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::marks::Marks;
use super::{Decimal, Flaw};
use crate::files::{check_text, without_text_mark};
use crate::geometry::{MAX_MAGNITUDE, in_range};

pub(crate) struct Row<'a> {
    /// The line that it begins on, from 1.
    pub line: u64,
    /// One for each column that was wanted. A missing one is empty.
    pub(super) cells: SmallVec<[&'a [u8]; 16]>,
    pub(super) marks: &'a Marks<'a>,
}

impl Row<'_> {
    pub fn is_empty(&self, column: usize) -> bool {
        self.cells[column].is_empty()
    }

    pub fn flaw(&self, column: usize, why: impl Into<String>) -> Flaw {
        Flaw { line: self.line, column: Some(column), why: why.into() }
    }

    pub fn text(&self, column: usize) -> Result<&str, Flaw> {
        match check_text(self.cells[column]).map_err(|why| self.flaw(column, format!("it {why}")))?.trim() {
            "" => Err(self.flaw(column, "it is empty")),
            text => Ok(without_text_mark(text)),
        }
    }

    /// A number, multiplied by `scale`.
    pub fn number(&self, column: usize, scale: f64) -> Result<f64, Flaw> {
        Ok(self.scaled(column, scale)?.0)
    }

    /// The same, with the digits of the number itself.
    pub fn number_and_digits(&self, column: usize, scale: f64) -> Result<(f64, Decimal), Flaw> {
        let (number, plain) = self.scaled(column, scale)?;
        Ok((number, Decimal::parse(&plain).unwrap_or_else(|| Decimal::of(number / scale))))
    }

    fn scaled(&self, column: usize, scale: f64) -> Result<(f64, Cow<'_, str>), Flaw> {
        let text = self.text(column)?;
        let flaw = |why: &str| self.flaw(column, format!("`{text}` {why}"));
        let plain = self.marks.plain(text).map_err(flaw)?;
        match plain.parse::<f64>().map_err(|_| flaw("is not a number"))? * scale {
            number if in_range(number) => Ok((number + 0.0, plain)),
            _ => Err(flaw(&format!("is not finite and within ±{MAX_MAGNITUDE:e}"))),
        }
    }
}
