//! Events summed up by their pair of bodies.

use std::fmt::{self, Display};

use super::DIGITS;
use crate::files::{counted, printable, rounded};
use crate::sim::{Event, Name};

/// How many pairs get a line of their own.
const PAIRS_SHOWN: usize = 20;

/// It displays as a line for each of the first pairs, each of which starts with a newline.
#[derive(Default)]
pub(super) struct ByPair {
    /// In the order of their first events.
    rows: Vec<Row>,
    /// The events of later pairs.
    others: u64,
}

struct Row {
    names: [Name; 2],
    first_time: f64,
    count: u64,
}

impl ByPair {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn add<V>(&mut self, event: &Event<V>) {
        let Some(pair) = event.pair() else { return };
        let names = [&pair.a.name, &pair.b.name];
        match self.rows.iter().position(|row| row.names.each_ref() == names) {
            Some(known) => self.rows[known].count += 1,
            None if self.rows.len() == PAIRS_SHOWN => self.others += 1,
            None => self.rows.push(Row { names: names.map(Name::clone), first_time: event.time, count: 1 }),
        }
    }
}

impl Display for ByPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Row { names: [a, b], first_time, count } in &self.rows {
            let (pair, first_time) = (format!("{a} / {b}"), rounded(*first_time, DIGITS));
            write!(f, "\n  {}: {}, from time {first_time}", printable(&pair), counted(*count, "event"))?;
        }
        if self.others > 0 { write!(f, "\n  other pairs: {}", counted(self.others, "event")) } else { Ok(()) }
    }
}
