//! The expectation `Reported`: another engine's contacts against the true ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Shortfall, listed};
use crate::files::{counted, printable, rounded};
use crate::sim::{Event, EventKind, Inquiry, Pair, Spell, Vigil};

const DIGITS: usize = 9;

/// A row's time may be this share of itself further off than it is allowed, since it was written in decimals.
const TIME_NOISE: f64 = 1e-12;

type Names = [Arc<str>; 2];

/// The beginning of a true contact.
struct Beginning {
    names: Names,
    time: f64,
    /// Whether it went deeper than the margin. One that pushes always counts.
    counts: bool,
}

pub(super) struct Referee<'a> {
    vigil: &'a Vigil,
    beginnings: Vec<Beginning>,
    /// Each pair's places in `beginnings`.
    by_pair: FxHashMap<Names, Vec<usize>>,
    /// For each row, whether its pair came near enough.
    is_borne_out: Vec<bool>,
    end: f64,
}

fn names_of(pair: &Pair) -> Names {
    [&pair.a, &pair.b].map(|party| party.name.to_string().into())
}

impl<'a> Referee<'a> {
    pub fn new(vigil: &'a Vigil) -> Self {
        let is_borne_out = vec![false; vigil.inquiries.len()];
        Self { vigil, beginnings: Vec::new(), by_pair: FxHashMap::default(), is_borne_out, end: 0.0 }
    }

    pub fn see_event<V>(&mut self, event: &Event<V>) {
        let (pair, counts) = match &event.kind {
            EventKind::Hit { pair, .. } | EventKind::Rest { pair, .. } => (pair, true),
            EventKind::Enter { pair, .. } => (pair, self.vigil.within == 0.0),
            _ => return,
        };
        let [one, other] = &self.vigil.sides;
        if [[&pair.a, &pair.b], [&pair.b, &pair.a]]
            .iter()
            .any(|[a, b]| one.matches(&a.name) && other.matches(&b.name))
        {
            let (names, time) = (names_of(pair), event.time);
            let known = self.by_pair.entry(names.clone()).or_default();
            // A hit that ends in rest is one contact.
            if known.last().is_none_or(|&last| self.beginnings[last].time < time) {
                known.push(self.beginnings.len());
                self.beginnings.push(Beginning { names, time, counts });
            }
        }
    }

    /// Takes in an overlap that is deeper than the margin.
    pub fn see_spell<V>(&mut self, spell: &Spell<V>) {
        let known = self.by_pair.get(&names_of(&spell.pair)).into_iter().flatten();
        let own = known.rev().find(|&&place| self.beginnings[place].time <= spell.since);
        own.into_iter().for_each(|&place| self.beginnings[place].counts = true);
    }

    pub fn bear_out(&mut self, row: usize) {
        self.is_borne_out[row] = true;
    }

    pub fn see_end(&mut self, time: f64) {
        self.end = time;
    }

    pub fn judge(&self) -> Option<Shortfall> {
        let mut spans: FxHashMap<&Names, Vec<[f64; 2]>> = FxHashMap::default();
        self.vigil.inquiries.iter().for_each(|row| spans.entry(&row.names).or_default().push(row.span));
        let is_missed = |Beginning { names, time, counts }: &&Beginning| {
            let (spans, noise) = (spans.get(names).map_or(&[][..], Vec::as_slice), TIME_NOISE * time);
            let next = spans.get(spans.partition_point(|span| span[1] < time - noise));
            *counts && next.is_none_or(|span| span[0] > time + noise)
        };
        let line = |[a, b]: &Names, time: f64| {
            printable(&format!("{a} / {b} at time {}", rounded(time, DIGITS))).into_owned()
        };
        let missed: Vec<String> =
            self.beginnings.iter().filter(is_missed).map(|it| line(&it.names, it.time)).collect();

        let time_of = |row: &Inquiry| 0.5 * (row.span[0] + row.span[1]);
        // What comes after the run's end is not judged.
        let doubtful = self
            .vigil
            .inquiries
            .iter()
            .zip(&self.is_borne_out)
            .filter(|(row, holds)| !**holds && time_of(row) <= self.end);
        let phantom: Vec<String> = doubtful.map(|(row, _)| line(&row.names, time_of(row))).collect();

        let (contacts, rows) =
            (self.beginnings.iter().filter(|it| it.counts).count(), self.is_borne_out.len());
        let headline = format!(
            "{} of {} missed, and {} of {} phantom",
            missed.len(),
            counted(contacts as u64, "contact"),
            phantom.len(),
            counted(rows as u64, "row")
        );
        let lists: Vec<String> =
            [listed("Missed", missed.into_iter()), listed("Phantom", phantom.into_iter())]
                .into_iter()
                .flatten()
                .collect();
        (!lists.is_empty()).then(|| Shortfall { headline, evidence: Some(lists.join("\n")) })
    }
}
