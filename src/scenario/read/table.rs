//! What every entry that names a table has: its columns, the unit of its times, and a choice of its rows.

use super::values::{boolean, number, positive, text, whole_within};
use crate::import::{Column, Decimal, Flaw, Need, Row, Table, Wanted};
use crate::scenario::Timestamp;
use crate::scenario::node::{Fields, Node};
use crate::scenario::source::Fault;

/// The place of the time among the columns that are wanted.
pub(super) const TIME: usize = 0;
pub(super) const TIME_HEADERS: &[&str] = &["time", "t", "timestamp"];

/// Units of time as headers spell them, in seconds.
const TIME_UNITS: &[(&[&str], f64)] = &[
    (&["s", "sec", "secs", "second", "seconds"], 1.0),
    (&["ms", "msec", "milliseconds"], 1e-3),
    (&["us", "µs", "μs", "usec", "microseconds"], 1e-6),
    (&["ns", "nsec", "nanoseconds"], 1e-9),
    (&["min", "minutes"], 60.0),
    (&["h", "hours"], 3600.0),
];

pub(super) fn named(names: &[&str]) -> Column {
    Column::Named(names.iter().map(|&name| name.into()).collect())
}

pub(super) fn column(node: Node) -> Result<Column, Fault> {
    match text(node) {
        Ok(header) => Ok(Column::Named(vec![header])),
        Err(_) => whole_within(node, 1..=u32::MAX.into())
            .map(|number| Column::Numbered(number as usize))
            .map_err(|_| node.must("be a header in double quotes, or a column's number from 1")),
    }
}

/// A number with all the digits that it is written with.
fn digits(node: Node) -> Result<Decimal, Fault> {
    Decimal::parse(&node.text().replace('_', "")).map_or_else(|| number(node).map(Decimal::of), Ok)
}

fn timestamp(time: Decimal, scale: Decimal) -> Timestamp {
    Timestamp(time.times(scale, -(Timestamp::PLACES as i32)))
}

/// The scenario's `start`.
pub(super) fn start(node: Node) -> Result<Timestamp, Fault> {
    number(node).and(digits(node)).map(|seconds| timestamp(seconds, Decimal::of(1.0)))
}

/// What a cell holds. Numbers are equal by value, so `212` is `212.0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Number(Decimal),
    Text(String),
}

impl Value {
    pub fn of(cell: &str) -> Self {
        let number = Decimal::parse(cell.strip_suffix(",0").unwrap_or(cell));
        let truth = ["true", "false"].into_iter().find(|truth| cell.eq_ignore_ascii_case(truth));
        number.map_or_else(|| Self::Text(truth.unwrap_or(cell).into()), Self::Number)
    }

    pub fn read(node: Node) -> Result<Self, Fault> {
        let value = text(node).map(|text| Self::of(&text)).or_else(|_| digits(node).map(Self::Number));
        let value = value.or_else(|_| boolean(node).map(|truth| Self::Text(truth.to_string())));
        value.map_err(|_| node.must("have text in double quotes, or a number"))
    }
}

/// The rows that `where` takes: those with each of these values, in a column that is wanted.
pub(super) struct Choice(Vec<(usize, Value)>);

impl Choice {
    /// Adds its columns to those that are `wanted`.
    pub fn read(fields: &Fields, wanted: &mut Vec<Wanted>) -> Result<Self, Fault> {
        let mut term = |(key, value): (Node, Node)| {
            wanted.push(Wanted { column: column(key)?, need: Need::Column });
            Ok((wanted.len() - 1, Value::read(value)?))
        };
        let terms = fields.optional("where", |node| {
            node.entries(r#"columns with values, as in `{"case_id": 13}`"#)?
                .into_iter()
                .map(&mut term)
                .collect()
        })?;
        Ok(Self(terms.unwrap_or_default()))
    }

    pub fn takes(&self, row: &Row<'_>) -> Result<bool, Flaw> {
        for (column, value) in &self.0 {
            if Value::of(if row.is_empty(*column) { "" } else { row.text(*column)? }) != *value {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The time of a row.
#[derive(Clone, Copy)]
pub(super) struct RowTime {
    pub exact: Timestamp,
    /// As floats multiply out. It keeps the digits of a time that is tiny.
    seconds: f64,
}

impl RowTime {
    /// The time in a run that begins at `start`.
    pub fn since(self, start: Timestamp) -> f64 {
        if start == Timestamp::default() { self.seconds } else { self.exact.since(start) }
    }
}

/// The seconds in a unit of a table's times.
pub(super) struct TimeScale(f64, Decimal);

impl TimeScale {
    /// The entry's `time_scale`, or else what the header says. A column that the entry names is in seconds, unless
    /// its unit is known.
    pub fn read(fields: &Fields, table: &Table) -> Result<Self, Fault> {
        let is_named = fields.optional("columns", |node| Ok(node.peek("time").is_some()))? == Some(true);
        let scale = match (fields.optional("time_scale", positive)?, table.header_and_unit(TIME)) {
            (None, Some((header, unit))) => {
                match TIME_UNITS.iter().find(|(names, _)| names.contains(&unit)) {
                    Some((_, seconds)) => *seconds,
                    None if is_named => 1.0,
                    None => {
                        let fault = fields
                            .place("file")
                            .fault(format!("the unit of the column `{header}` is unknown"));
                        return Err(fault.help("give the seconds in one as `time_scale`"));
                    }
                }
            }
            (given, _) => given.unwrap_or(1.0),
        };
        Ok(Self(scale, Decimal::of(scale)))
    }

    pub fn time_of(&self, row: &Row<'_>) -> Result<RowTime, Flaw> {
        let (seconds, digits) = row.number_and_digits(TIME, self.0)?;
        Ok(RowTime { exact: timestamp(digits, self.1), seconds })
    }
}
