//! How two logs differ, found in one pass over both.
//!
//! The logs are merged by time. An event that meets its like from the other log is done with; the
//! rest wait in a [`window`], and leave it as missing, extra or changed.

mod account;
mod compare;
mod finish;
mod report;
#[cfg(test)]
mod tests;
mod window;

use serde::Serialize;

use super::read::{LogReader, ReadError};
use super::record::Record;
use account::Account;
pub(crate) use compare::Tolerance;
use compare::{Comparison, FieldChange};
use window::Window;

/// The outcome of comparing log A with log B. It displays as a report, in colour with `{:#}`, and
/// serialises as `carom diff --json`.
#[derive(Debug, Serialize)]
pub(crate) struct Diff {
    /// Whether the logs match, within the tolerance.
    pub(crate) same: bool,
    a: Source,
    b: Source,
    /// How the `start` lines differ.
    start: Vec<FieldChange>,
    #[serde(flatten)]
    account: Account,
    /// How the `finish` lines differ.
    finish: Vec<FieldChange>,
}

#[derive(Debug, Serialize)]
struct Source {
    file: String,
    events: u64,
    #[serde(skip)]
    has_final: bool,
}

/// One of the two logs, as an index into a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    A,
    B,
}

impl Side {
    fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }

    /// What belongs to this side and to the other, as A's and B's.
    fn arrange<T>(self, own: T, other: T) -> [T; 2] {
        if self == Self::A { [own, other] } else { [other, own] }
    }
}

/// Compares two logs. Both are read to the end, so damage anywhere is an error.
pub(crate) fn diff(a: LogReader, b: LogReader, tolerance: Tolerance) -> Result<Diff, ReadError> {
    compare(a, b, tolerance, Account::default())
}

/// The same for a page, with a list of the differences, and the logs' names without their folders.
pub(crate) fn listed_diff(a: LogReader, b: LogReader, tolerance: Tolerance) -> Result<Diff, ReadError> {
    let mut diff = compare(a, b, tolerance, Account::listing())?;
    diff.a.file = diff.a.file.rsplit(std::path::is_separator).next().unwrap_or_default().into();
    Ok(diff)
}

fn compare(a: LogReader, b: LogReader, tolerance: Tolerance, account: Account) -> Result<Diff, ReadError> {
    let comparison = Comparison::new(tolerance, a.start());
    let (mut a, mut b) = (Lookahead::new(a)?, Lookahead::new(b)?);
    let mut window = Window::new(comparison, account);
    loop {
        let (due_a, due_b) = (a.due(), b.due());
        window.make_room(due_a.min(due_b));
        let heads = a.head.as_ref().zip(b.head.as_ref());
        let in_step = heads.is_some_and(|(a, b)| window.are_partners(a, b));
        match (a.take_if(in_step || due_a <= due_b)?, b.take_if(in_step || due_b <= due_a)?) {
            (None, None) => break,
            (Some(a), Some(b)) if in_step => window.pass(a, b),
            (from_a, from_b) => {
                for (side, event) in [(Side::A, from_a), (Side::B, from_b)] {
                    event.into_iter().for_each(|event| window.admit(side, event));
                }
            }
        }
    }
    Ok(Diff::new(&a.reader, &b.reader, comparison, window.close()))
}

impl Diff {
    fn new(a: &LogReader, b: &LogReader, comparison: Comparison, account: Account) -> Self {
        let source = |log: &LogReader| Source {
            file: log.name().into(),
            events: log.events(),
            has_final: log.finish().is_some_and(|it| it.fields.get("final").is_some()),
        };
        let start = comparison.changes(a.start(), b.start());
        let finish =
            a.finish().zip(b.finish()).map_or(Vec::new(), |(a, b)| finish::changes(comparison, a, b));
        let same = start.is_empty() && account.first.is_none() && finish.is_empty();
        Self { same, a: source(a), b: source(b), start, account, finish }
    }

    /// The same, given that B is of this release. It then lacks `final` only if it has too many bodies, and so more than an A
    /// that has it.
    pub(crate) fn of_new_log(mut self) -> Self {
        if self.a.has_final && !self.b.has_final {
            let [a, b] = ["listed", "too many to list"].map(|words| Some(words.into()));
            self.finish.insert(0, FieldChange { field: "bodies".into(), body: None, a, b, by: None });
            self.same = false;
        }
        self
    }

    /// Whether only B has `final`.
    pub(crate) fn gains_final(&self) -> bool {
        self.b.has_final && !self.a.has_final
    }
}

/// A log with its next two events in view.
struct Lookahead<'a> {
    reader: LogReader<'a>,
    head: Option<Record>,
    second: Option<Record>,
}

impl<'a> Lookahead<'a> {
    fn new(mut reader: LogReader<'a>) -> Result<Self, ReadError> {
        Ok(Self { head: reader.next_event()?, second: reader.next_event()?, reader })
    }

    /// When the merge takes the head: at its time, or sooner if it is out of order, so that one
    /// wrong time does not hold up its whole log. Never, once the log has ended.
    fn due(&self) -> f64 {
        self.head.iter().chain(&self.second).map(|event| event.time).fold(f64::INFINITY, f64::min)
    }

    fn take_if(&mut self, wanted: bool) -> Result<Option<Record>, ReadError> {
        if !wanted {
            return Ok(None);
        }
        let second = std::mem::replace(&mut self.second, self.reader.next_event()?);
        Ok(std::mem::replace(&mut self.head, second))
    }
}
