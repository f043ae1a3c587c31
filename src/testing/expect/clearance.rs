//! The expectation `Clearance`.

use std::collections::BTreeMap;

use super::{Shortfall, listed};
use crate::files::{counted, printable, rounded};
use crate::sim::{Name, Spell};

/// Significant digits of a gap and a time: all but those that the tick rate may change.
const DIGITS: usize = 9;

/// Each pair's least gap, and the first time of it.
#[derive(Default)]
pub(super) struct Breaches(BTreeMap<[Name; 2], [f64; 2]>);

impl Breaches {
    pub fn see<V>(&mut self, spell: &Spell<V>) {
        let found = [spell.gap, spell.closest];
        let least = self.0.entry([spell.pair.a.name.clone(), spell.pair.b.name.clone()]).or_insert(found);
        *least = if found < *least { found } else { *least };
    }

    pub fn judge(&self, at_least: f64) -> Option<Shortfall> {
        let mut pairs: Vec<(&[Name; 2], &[f64; 2])> = self.0.iter().collect();
        pairs.sort_by(|(_, a), (_, b)| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        let (least, count) = (rounded(pairs.first()?.1[0], DIGITS), counted(pairs.len() as u64, "pair"));
        let rows = pairs.iter().map(|([a, b], found)| {
            let [gap, time] = found.map(|number| rounded(number, DIGITS));
            printable(&format!("{a} / {b}: gap {gap} at time {time}")).into_owned()
        });
        let headline = format!("wanted a gap of at least {at_least:?}, saw {least}; {count} came too close");
        Some(Shortfall { headline, evidence: listed("Closest first", rows) })
    }
}
