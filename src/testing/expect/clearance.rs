//! The expectation `Clearance`.

use std::collections::BTreeMap;

use super::{Finding, Shortfall, listed};
use crate::files::{counted, printable, rounded};
use crate::geometry::Vector;
use crate::sim::{Name, Spell};

/// Significant digits of a gap and a time: all but those that the tick rate may change.
const DIGITS: usize = 9;

/// Each pair's least gap.
#[derive(Default)]
pub(super) struct Breaches<V>(BTreeMap<[Name; 2], Breach<V>>);

#[derive(Clone, Copy)]
struct Breach<V> {
    gap: f64,
    /// The first time of that gap, and its ends then.
    time: f64,
    points: [V; 2],
}

impl<V: Vector> Breaches<V> {
    pub fn see(&mut self, spell: &Spell<V>) {
        let found = Breach { gap: spell.gap, time: spell.closest, points: spell.points };
        let least = self.0.entry([spell.pair.a.name.clone(), spell.pair.b.name.clone()]).or_insert(found);
        if [found.gap, found.time] < [least.gap, least.time] {
            *least = found;
        }
    }

    pub fn judge(&self, at_least: f64) -> Option<Shortfall> {
        let mut pairs = Vec::from_iter(&self.0);
        pairs.sort_by(|(_, a), (_, b)| a.gap.total_cmp(&b.gap).then(a.time.total_cmp(&b.time)));
        let (least, count) = (rounded(pairs.first()?.1.gap, DIGITS), counted(pairs.len() as u64, "pair"));
        let rows = pairs.iter().map(|([a, b], breach)| {
            let [gap, time] = [breach.gap, breach.time].map(|number| rounded(number, DIGITS));
            printable(&format!("{a} / {b}: gap {gap} at time {time}")).into_owned()
        });
        let findings = pairs.iter().map(|&(names, breach)| Finding {
            gap: Some(breach.gap),
            ..Finding::new("gap", names, breach.time).at(breach.points)
        });
        Some(Shortfall {
            headline: format!("wanted a gap of at least {at_least:?}, saw {least}; {count} came too close"),
            evidence: listed("Closest first", rows),
            findings: findings.collect(),
        })
    }
}
