//! What is kept of the differences between two logs: the first in full, and counts of the rest.

use std::rc::Rc;

use serde::Serialize;

use super::compare::{Comparison, FieldChange};
use crate::log::record::Record;

/// How many matching events are shown before the first divergence.
const CONTEXT_EVENTS: usize = 3;

/// How many pairs get counts of their own. Once a gas diverges, every pair differs.
const MAX_PAIRS: usize = 20;

/// How many differences are listed, where they are: as many as a page has room for.
const MAX_LISTED: usize = 100_000;

/// How an event differs, from A's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    /// Only in A.
    Missing,
    /// Only in B.
    Extra,
    /// In both, with fields that differ.
    Changed,
    /// In both, at different places in the order.
    Moved,
}

/// A point in the merge of two logs.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// How many events had waited before. It orders findings, which are not made in order.
    rank: u64,
    /// The last events to match, oldest first.
    matched: [Option<Rc<Record>>; CONTEXT_EVENTS],
}

impl Context {
    pub(super) fn push(&mut self, matched: Rc<Record>) {
        self.matched[0] = Some(matched);
        self.matched.rotate_left(1);
    }

    /// The context of an event that starts to wait now.
    pub(super) fn next(&mut self) -> Self {
        self.rank += 1;
        self.clone()
    }
}

/// One difference, with the event as each log has it.
pub(super) struct Finding {
    pub(super) kind: Kind,
    pub(super) a: Option<Record>,
    pub(super) b: Option<Record>,
    pub(super) context: Context,
}

/// The first difference.
#[derive(Debug, Serialize)]
pub(super) struct Divergence {
    pub(super) kind: Kind,
    /// In A, unless the event is extra; likewise `tick`.
    pub(super) time: f64,
    pub(super) tick: Option<u64>,
    pub(super) event: String,
    pub(super) pair: [String; 2],
    pub(super) fields: Vec<FieldChange>,
    pub(super) a: Option<Record>,
    pub(super) b: Option<Record>,
    /// The matching lines of A just before.
    pub(super) context: Vec<Record>,
    #[serde(skip)]
    rank: u64,
}

/// A difference as a page marks it.
#[derive(Debug, Serialize)]
struct Mark {
    kind: Kind,
    /// The event in A, and its line in B.
    a: Option<Record>,
    line: Option<u64>,
    fields: Vec<FieldChange>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(super) struct Counts {
    pub(super) missing: u64,
    pub(super) extra: u64,
    pub(super) changed: u64,
    pub(super) moved: u64,
}

impl Counts {
    fn add(&mut self, kind: Kind) {
        *match kind {
            Kind::Missing => &mut self.missing,
            Kind::Extra => &mut self.extra,
            Kind::Changed => &mut self.changed,
            Kind::Moved => &mut self.moved,
        } += 1;
    }
}

#[derive(Debug, Serialize)]
pub(super) struct PairCounts {
    pub(super) pair: [String; 2],
    #[serde(flatten)]
    pub(super) counts: Counts,
}

/// Every difference among the events, in bounded space.
#[derive(Debug, Default, Serialize)]
pub(super) struct Account {
    pub(super) first: Option<Divergence>,
    pub(super) total: Counts,
    /// The first pairs found to differ.
    pub(super) pairs: Vec<PairCounts>,
    pub(super) other_pairs: Counts,
    /// In the order in which they were found, if they are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    marks: Option<Vec<Mark>>,
}

impl Account {
    pub(super) fn listing() -> Self {
        Self { marks: Some(Vec::new()), ..Self::default() }
    }

    pub(super) fn add(&mut self, finding: Finding, comparison: Comparison) {
        let Finding { kind, a, b, context } = finding;
        let Some(event) = a.as_ref().or(b.as_ref()) else { return };
        self.total.add(kind);
        self.counts_of(event.subject()).add(kind);
        let fields = || a.as_ref().zip(b.as_ref()).map_or(Vec::new(), |(a, b)| comparison.changes(a, b));
        if let Some(marks) = self.marks.as_mut().filter(|marks| marks.len() < MAX_LISTED) {
            marks.push(Mark { kind, a: a.clone(), line: b.as_ref().map(|b| b.line), fields: fields() });
        }
        if self.first.as_ref().is_none_or(|first| context.rank < first.rank) {
            self.first = Some(Divergence {
                kind,
                time: event.time,
                tick: event.fields.number("tick").map(|tick| tick as u64),
                event: event.kind().into(),
                pair: event.subject().map(String::from),
                fields: fields(),
                a,
                b,
                context: context.matched.into_iter().flatten().map(Rc::unwrap_or_clone).collect(),
                rank: context.rank,
            });
        }
    }

    fn counts_of(&mut self, pair: [&str; 2]) -> &mut Counts {
        let index = self.pairs.iter().position(|known| known.pair == pair).unwrap_or(self.pairs.len());
        if index == MAX_PAIRS {
            return &mut self.other_pairs;
        }
        if index == self.pairs.len() {
            self.pairs.push(PairCounts { pair: pair.map(String::from), counts: Counts::default() });
        }
        &mut self.pairs[index].counts
    }
}
