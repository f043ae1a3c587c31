//! The expectations about events: `Count`, `Never`, `NoTunnelling` and `First`.

use std::ops::RangeInclusive;

use super::pairs::ByPair;
use super::{DIGITS, Finding, Keep, Shortfall};
use crate::files::{counted, rounded};
use crate::geometry::Vector;
use crate::log::Excerpt;
use crate::scenario::{EventName, Selector};
use crate::sim::{Event, EventKind};

/// How many events a failure lists.
const EVENTS_SHOWN: usize = 8;

/// What an expectation needs to be told of a run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Watch<'a> {
    pub selector: &'a Selector,
    interest: Interest,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Interest {
    First,
    /// The number, of which this many are allowed.
    Number(u64),
    /// Every event of the bodies, of whatever kind.
    AnyKind,
    /// The number for each pair, which is worth its cost where there should be none.
    Pairs,
}

impl<'a> Watch<'a> {
    /// To count events, of which a number in `allowed` is wanted.
    pub fn counting(selector: &'a Selector, allowed: &RangeInclusive<u64>) -> Self {
        if *allowed.end() == 0 {
            Self::forbidding(selector)
        } else {
            Self { selector, interest: Interest::Number(*allowed.end()) }
        }
    }

    pub fn forbidding(selector: &'a Selector) -> Self {
        Self { selector, interest: Interest::Pairs }
    }

    pub fn any_kind(selector: &'a Selector) -> Self {
        Self { selector, interest: Interest::AnyKind }
    }

    pub fn until_first(selector: &'a Selector) -> Self {
        Self { selector, interest: Interest::First }
    }
}

/// The events of a run that a selector chooses, and those that may explain why it chose none.
pub(super) struct Sightings<'a> {
    watch: Watch<'a>,
    chosen: Excerpt,
    keep: Keep,
    /// Of the chosen events.
    findings: Vec<Finding>,
    by_pair: ByPair,
    /// Of the right bodies, and another kind or too little impulse.
    other_kinds: Excerpt,
    /// The first few between one of the bodies and a stranger.
    other_bodies: Excerpt,
}

impl<'a> Sightings<'a> {
    pub fn new(watch: Watch<'a>, keep: Keep) -> Self {
        let [chosen, other_kinds, other_bodies] = [EVENTS_SHOWN; 3].map(Excerpt::new);
        Self {
            watch,
            chosen,
            keep,
            findings: Vec::new(),
            by_pair: ByPair::default(),
            other_kinds,
            other_bodies,
        }
    }

    /// Takes in an event that involves the selector's bodies.
    pub fn see<V: Vector>(&mut self, event: &Event<V>) {
        if self.watch.interest == Interest::First && self.chosen.count() > 0 {
            return;
        }
        if self.watch.interest == Interest::AnyKind || is_chosen(self.watch.selector, event) {
            let allowed = if let Interest::Number(most) = self.watch.interest { most } else { 0 };
            if self.keep == Keep::All || self.chosen.count() == allowed {
                self.findings
                    .push(Finding { is_allowed: self.chosen.count() < allowed, ..Finding::of_event(event) });
            }
            self.chosen.push(event);
            if self.watch.interest == Interest::Pairs {
                self.by_pair.add(event);
            }
        } else {
            self.other_kinds.push(event);
        }
    }

    /// Takes in an event between one of the selector's bodies and a stranger.
    pub fn see_stranger<V: Vector>(&mut self, event: &Event<V>) {
        if self.wants_strangers() {
            self.other_bodies.push(event);
        }
    }

    /// Whether a failure could show another event with a stranger. Once false, it stays so.
    pub fn wants_strangers(&self) -> bool {
        self.chosen.count() + self.other_kinds.count() == 0 && !self.other_bodies.is_full()
    }

    /// Wants the number of chosen events to lie in a range.
    pub fn judge_count(&self, allowed: &RangeInclusive<u64>) -> Option<Shortfall> {
        self.tally(allowed, &self.noun())
    }

    /// Wants no chosen event, of sightings that were shown only those that tunnel.
    pub fn judge_tunnelling(&self) -> Option<Shortfall> {
        self.tally(&(0..=0), "tunnelling contact")
    }

    /// The chosen events, if there were any.
    pub fn chosen(&self) -> Option<(&Excerpt, &[Finding])> {
        (self.chosen.count() > 0).then_some((&self.chosen, &self.findings))
    }

    /// Wants the first chosen event near a time.
    pub fn judge_first(&self, time: f64, within: f64) -> Option<Shortfall> {
        let outcome = match self.findings.first().map(|first| first.time) {
            Some(first) if (first - time).abs() <= within => return None,
            Some(first) => {
                format!("saw it at {}, off by {}", rounded(first, DIGITS), rounded((first - time).abs(), 3))
            }
            None => "saw none".into(),
        };
        let (noun, bodies) = (self.noun(), self.bodies());
        Some(
            self.shortfall(format!(
                "wanted the first {noun}{bodies} at {time:?} within {within:?}, {outcome}"
            )),
        )
    }

    fn tally(&self, allowed: &RangeInclusive<u64>, noun: &str) -> Option<Shortfall> {
        let count = self.chosen.count();
        let headline = || format!("wanted {}{}, saw {count}", in_words(allowed, noun), self.bodies());
        (!allowed.contains(&count)).then(|| self.shortfall(headline()))
    }

    fn shortfall(&self, headline: String) -> Shortfall {
        let excerpts = [
            ("Seen", &self.chosen),
            ("Seen instead", &self.other_kinds),
            ("Their first events with others", &self.other_bodies),
        ];
        let closest = excerpts.iter().find(|(_, events)| events.count() > 0);
        let sums =
            if self.by_pair.is_empty() { String::new() } else { format!("\nBy pair:{}", self.by_pair) };
        let evidence = closest.map(|(title, events)| format!("{title}:\n{events}{sums}"));
        Shortfall { headline, evidence, findings: self.findings.clone() }
    }

    /// What one chosen event is called: "hit", "rest event".
    fn noun(&self) -> String {
        match self.watch.selector.event {
            None => "contact".into(),
            Some(EventName::Hit) => "hit".into(),
            Some(name) => format!("{name:?} event").to_lowercase(),
        }
    }

    /// The bodies and the least impulse, as words to follow the noun.
    fn bodies(&self) -> String {
        let Selector { a, b, min_impulse, .. } = self.watch.selector;
        let impulse = min_impulse
            .map_or(String::new(), |least| format!(" with an impulse of at least {}", least.get()));
        match (a, b) {
            (Some(a), Some(b)) => format!(" between `{a}` and `{b}`{impulse}"),
            (Some(one), None) | (None, Some(one)) => format!(" of `{one}`{impulse}"),
            (None, None) => impulse,
        }
    }
}

fn in_words(allowed: &RangeInclusive<u64>, noun: &str) -> String {
    match (*allowed.start(), *allowed.end()) {
        (0, 0) => format!("no {noun}"),
        (least, most) if least == most => counted(most, noun),
        (least, u64::MAX) => format!("at least {}", counted(least, noun)),
        (0, most) => format!("at most {}", counted(most, noun)),
        (least, most) => format!("{least} to {}", counted(most, noun)),
    }
}

/// Whether an event is of the kind that a selector wants, and hard enough.
fn is_chosen<V>(selector: &Selector, event: &Event<V>) -> bool {
    let is_hard_enough = selector.min_impulse.is_none_or(|least| match event.kind {
        EventKind::Hit { impulse, .. } | EventKind::Stop { impulse, .. } => impulse >= least.get(),
        _ => false,
    });
    is_hard_enough && selector.event.map_or(begins_contact(event), |wanted| wanted == name_of(event))
}

fn begins_contact<V>(event: &Event<V>) -> bool {
    matches!(name_of(event), EventName::Hit | EventName::Enter | EventName::Rest)
}

fn name_of<V>(event: &Event<V>) -> EventName {
    match event.kind {
        EventKind::Hit { .. } => EventName::Hit,
        EventKind::Enter { .. } => EventName::Enter,
        EventKind::Exit { .. } => EventName::Exit,
        EventKind::Rest { .. } => EventName::Rest,
        EventKind::Leave { .. } => EventName::Leave,
        EventKind::Stop { .. } => EventName::Stop,
        EventKind::Break { .. } => EventName::Break,
        EventKind::Despawn { .. } => EventName::Despawn,
        EventKind::Note { .. } => EventName::Note,
        EventKind::Jam { .. } => EventName::Jam,
        EventKind::Probe { .. } => EventName::Probe,
        EventKind::Near { .. } => EventName::Near,
    }
}
