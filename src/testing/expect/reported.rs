//! The expectation `Reported`: another engine's contacts against the true ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Finding, Shortfall, listed};
use crate::files::{counted, printable, rounded};
use crate::sim::{self, Event, EventKind, FindingKind, Inquiry, Name, Pair, Vigil};

const DIGITS: usize = 9;

/// Two times may be this share of themselves apart and yet be one, since rows are written in decimals.
const TIME_NOISE: f64 = 1e-12;

type Names = [Arc<str>; 2];

/// A true hit, overlap or lasting contact, as the events tell it.
struct Meeting {
    since: f64,
    /// Infinite while it lasts.
    until: f64,
    /// Whether its bodies push each other, and so have an event for each new contact.
    pushes: bool,
    /// Whether it went deeper than the margin. One that pushes always counts.
    counts: bool,
    /// The bits of the time at which each further contact that counts began.
    further: BTreeSet<u64>,
    /// When it first went too deep, and how deep that is.
    tunnelled: Option<[f64; 2]>,
}

pub(super) struct Referee<'a> {
    vigil: &'a Vigil,
    /// Each pair's, in time order.
    meetings: FxHashMap<[Name; 2], Vec<Meeting>>,
    /// For each row, whether its pair came near enough.
    is_borne_out: Vec<bool>,
    end: f64,
}

fn key_of(pair: &Pair) -> [Name; 2] {
    [pair.a.name.clone(), pair.b.name.clone()]
}

fn line(Finding { a, b, time, detail, .. }: &Finding) -> String {
    let names = Vec::from_iter(a.iter().chain(b).map(String::as_str)).join(" / ");
    let detail = detail.as_ref().map_or(String::new(), |detail| format!(", {detail}"));
    printable(&format!("{names} at time {}{detail}", rounded(*time, DIGITS))).into_owned()
}

impl<'a> Referee<'a> {
    pub fn new(vigil: &'a Vigil) -> Self {
        let is_borne_out = vec![false; vigil.inquiries.len()];
        Self { vigil, meetings: FxHashMap::default(), is_borne_out, end: 0.0 }
    }

    pub fn see_event<V>(&mut self, event: &Event<V>) {
        let (since, lasting) = (event.time, f64::INFINITY);
        let (pair, until, pushes) = match &event.kind {
            EventKind::Hit { pair, .. } => (pair, since, true),
            EventKind::Rest { pair, .. } => (pair, lasting, true),
            EventKind::Enter { pair, .. } => (pair, lasting, false),
            EventKind::Exit { pair, .. } | EventKind::Leave { pair, .. } => {
                let known = self.meetings.get_mut(&key_of(pair)).into_iter().flatten();
                return known
                    .rev()
                    .find(|it| it.until == lasting)
                    .into_iter()
                    .for_each(|it| it.until = since);
            }
            _ => return,
        };
        let ([one, other], orders) = (&self.vigil.sides, [[&pair.a, &pair.b], [&pair.b, &pair.a]]);
        if !orders.iter().any(|[a, b]| one.matches(&a.name) && other.matches(&b.name)) {
            return;
        }
        let counts = pushes || self.vigil.depths.is_none_or(|depths| depths.margin == 0.0);
        let known = self.meetings.entry(key_of(pair)).or_default();
        match known.last_mut().filter(|last| last.since == since) {
            // A hit that ends in rest is one contact.
            Some(last) => last.until = last.until.max(until),
            None => known.push(Meeting {
                since,
                until,
                pushes,
                counts,
                further: BTreeSet::new(),
                tunnelled: None,
            }),
        }
    }

    /// Takes in what was found of an overlap, after the events of its tick. One that has no events, as between
    /// layers that ignore each other, is none.
    pub fn see(&mut self, sim::Finding { pair, time, kind, .. }: &sim::Finding) {
        let (known, noise) = (self.meetings.get_mut(&key_of(pair)).into_iter().flatten(), TIME_NOISE * time);
        let mut begun =
            known.rev().filter(|it| it.since <= time + noise && (it.since < it.until || !it.pushes));
        let Some(meeting) = begun.next().filter(|it| it.until >= time - noise) else { return };
        match *kind {
            FindingKind::FirstContact => meeting.counts = true,
            FindingKind::FurtherContact(since) => {
                meeting.further.extend((!meeting.pushes).then(|| since.to_bits()))
            }
            FindingKind::Tunnelled(max_depth) => _ = meeting.tunnelled.get_or_insert([*time, max_depth]),
        }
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
        let (mut contacts, mut missed, mut tunnelled) = (0, Vec::new(), Vec::new());
        for (pair, meetings) in &self.meetings {
            let names: Names = pair.each_ref().map(|name| name.to_string().into());
            let spans = spans.get(&names).map_or(&[][..], Vec::as_slice);
            for meeting in meetings {
                let further = meeting.further.iter().map(|&bits| f64::from_bits(bits));
                for time in meeting.counts.then_some(meeting.since).into_iter().chain(further) {
                    let noise = TIME_NOISE * time;
                    let next = spans.get(spans.partition_point(|span| span[1] < time - noise));
                    contacts += 1;
                    if next.is_none_or(|span| span[0] > time + noise) {
                        missed.push(Finding::new("missed", &names, time));
                    }
                }
                tunnelled.extend(meeting.tunnelled.map(|[time, max_depth]| {
                    let detail = format!("deeper than a `max_depth` of {}", rounded(max_depth, DIGITS));
                    Finding::new("tunnelled", &names, time).detail(detail)
                }));
            }
        }

        let time_of = |row: &Inquiry| 0.5 * (row.span[0] + row.span[1]);
        // What is outside the run is not judged.
        let rows = self.vigil.inquiries.iter().zip(&self.is_borne_out);
        let doubtful = rows.filter(|(row, holds)| !**holds && (0.0..=self.end).contains(&time_of(row)));
        let phantom =
            Vec::from_iter(doubtful.map(|(row, _)| Finding::new("phantom", &row.names, time_of(row))));

        let mut headline = format!(
            "{} of {} missed, and {} of {} phantom",
            missed.len(),
            counted(contacts, "contact"),
            phantom.len(),
            counted(self.is_borne_out.len() as u64, "row")
        );
        if !tunnelled.is_empty() {
            headline += &format!("; {} tunnelled", counted(tunnelled.len() as u64, "overlap"));
        }
        let mut findings = [missed, phantom, tunnelled].concat();
        findings.sort_by(|x, y| x.time.total_cmp(&y.time).then_with(|| (&x.a, &x.b).cmp(&(&y.a, &y.b))));
        let list = |title: &str| {
            let lines = findings.iter().filter(|it| it.kind.eq_ignore_ascii_case(title)).map(line);
            listed(title, Vec::from_iter(lines).into_iter())
        };
        let lists = Vec::from_iter(["Missed", "Phantom", "Tunnelled"].into_iter().filter_map(list));
        (!lists.is_empty()).then(|| Shortfall { headline, evidence: Some(lists.join("\n")), findings })
    }
}
