//! Points and commas in numbers: which marks decimals, and which thousands.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    Point,
    Comma,
}

impl Mark {
    fn sign(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// What a number shows by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spelling {
    Whole,
    /// Decimals follow this mark, as in `0.5`.
    Decimal(Mark),
    /// This mark is between thousands, as in `1,500.5` and `1,500,000`.
    Grouped(Mark),
    /// It could be either, as in `1,500`.
    Doubtful(Mark),
}

/// Whether `text` is a whole number with a `mark` before each three digits.
fn is_grouped(text: &str, mark: Mark) -> bool {
    let Some((first, rest)) = text.trim_start_matches(['+', '-']).split_once(mark.sign()) else {
        return false;
    };
    let are_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&first.len()) && are_digits(first) && !first.starts_with('0');
    leads && rest.split(mark.sign()).all(|group| group.len() == 3 && are_digits(group))
}

impl Spelling {
    /// `None` if it is no number.
    pub fn of(text: &str) -> Option<Self> {
        let spelling = Self::of_marks(text);
        spelling.plain(text).parse::<f64>().is_ok().then_some(spelling)
    }

    fn of_marks(text: &str) -> Self {
        let Some(place) = text.rfind(['.', ',']) else { return Self::Whole };
        let last = if text[place..].starts_with('.') { Mark::Point } else { Mark::Comma };
        match is_grouped(text, last) {
            true if text[..place].contains(last.sign()) => Self::Grouped(last),
            true => Self::Doubtful(last),
            false if is_grouped(&text[..place], last.other()) => Self::Grouped(last.other()),
            false => Self::Decimal(last),
        }
    }

    /// The number as Rust spells it.
    fn plain(self, text: &str) -> Cow<'_, str> {
        let plain: Cow<'_, str> = match self {
            Self::Grouped(mark) => text.replace(mark.sign(), "").replace(',', ".").into(),
            Self::Decimal(Mark::Comma) | Self::Doubtful(Mark::Comma) => text.replace(',', ".").into(),
            _ => text.into(),
        };
        // The minus sign of typesetting.
        plain.strip_prefix('\u{2212}').map(|rest| format!("-{rest}").into()).unwrap_or(plain)
    }

    /// What it shows about the numbers in which `mark` is doubtful.
    pub fn settles(self, mark: Mark) -> Option<Self> {
        match self {
            Self::Decimal(own) | Self::Grouped(own) if own == mark => Some(self),
            Self::Grouped(_) => Some(Self::Decimal(mark)),
            _ => None,
        }
    }
}

/// How one table spells its numbers.
pub(super) struct Marks<'a> {
    /// Looks through the table for what a doubtful mark means.
    settle: &'a dyn Fn(Mark) -> Option<Spelling>,
    /// Its answers, for a point and for a comma.
    settled: [OnceCell<Option<Spelling>>; 2],
    /// Once a number has shown it.
    decimal: Cell<Option<Mark>>,
}

impl<'a> Marks<'a> {
    pub fn new(settle: &'a dyn Fn(Mark) -> Option<Spelling>) -> Self {
        Self { settle, settled: Default::default(), decimal: Cell::default() }
    }

    /// A number as Rust spells it, if `text` is one; or why it is ambiguous.
    pub fn plain<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, &'static str> {
        let spelling = match Spelling::of_marks(text) {
            Spelling::Doubtful(mark) => {
                self.settled[mark as usize].get_or_init(|| (self.settle)(mark)).ok_or(match mark {
                    Mark::Point => "is ambiguous: its point may mark decimals or thousands",
                    Mark::Comma => "is ambiguous: its comma may mark decimals or thousands",
                })?
            }
            spelling => spelling,
        };
        let decimal = match spelling {
            Spelling::Decimal(mark) => mark,
            Spelling::Grouped(mark) => mark.other(),
            _ => return Ok(spelling.plain(text)),
        };
        if self.decimal.replace(Some(decimal)) == Some(decimal.other()) && Spelling::of(text).is_some() {
            return Err(
                "is ambiguous: the table has both points and commas in its numbers, so one may mark thousands",
            );
        }
        Ok(spelling.plain(text))
    }
}

#[cfg(test)]
mod tests {
    use super::Mark::*;
    use super::Spelling::*;
    use super::*;

    #[test]
    fn only_three_digits_after_a_few_are_doubtful() {
        for (text, spelling, plain) in [
            ("-15", Whole, "-15"),
            ("0,500", Decimal(Comma), "0.500"),
            ("1234.500", Decimal(Point), "1234.500"),
            ("1.5e3", Decimal(Point), "1.5e3"),
            ("-1,500", Doubtful(Comma), "-1.500"),
            ("1,500.25", Grouped(Comma), "1500.25"),
            ("1.500,250", Grouped(Point), "1500.250"),
            ("1.500.000", Grouped(Point), "1500000"),
        ] {
            assert_eq!((Spelling::of(text), &*spelling.plain(text)), (Some(spelling), plain));
        }
        assert_eq!(["1.2.3", "1,50.5", "a,b", ""].map(Spelling::of), [None; 4]);
    }
}
