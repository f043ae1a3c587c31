//! The expectations about events: `Count`, `Never`, `NoTunnelling` and `First`.

use std::ops::RangeInclusive;

use super::{Check, DIGITS, Shortfall};
use crate::files::{counted, rounded};
use crate::geometry::Vector;
use crate::log::{Excerpt, Observer, crowd};
use crate::scenario::{EventName, Selector};
use crate::sim::{Event, EventKind, Party, Pattern};

/// How many events a failure lists.
const EVENTS_SHOWN: usize = 8;

/// The events of a run that a selector chooses, and those that may explain why it chose none.
struct Sightings<'a> {
    selector: &'a Selector,
    chosen: Excerpt,
    first_time: Option<f64>,
    /// Of the right bodies and another kind.
    other_kinds: Excerpt,
    /// The first few between one of the bodies and a stranger.
    other_bodies: Excerpt,
}

impl<'a> Sightings<'a> {
    fn new(selector: &'a Selector) -> Self {
        let [chosen, other_kinds, other_bodies] = [EVENTS_SHOWN; 3].map(Excerpt::new);
        Self { selector, chosen, first_time: None, other_kinds, other_bodies }
    }

    fn see<V: Vector>(&mut self, event: &Event<V>) {
        if !concerns(self.selector, event) {
            if !self.other_bodies.is_full() && concerns_either(self.selector, event) {
                self.other_bodies.push(event);
            }
        } else if self.selector.event.map_or(begins_contact(event), |wanted| wanted == name_of(event)) {
            self.first_time.get_or_insert(event.time);
            self.chosen.push(event);
        } else {
            self.other_kinds.push(event);
        }
    }

    fn shortfall(&self, headline: String) -> Shortfall {
        let excerpts = [
            ("Seen", &self.chosen),
            ("Seen instead", &self.other_kinds),
            ("Their first events with others", &self.other_bodies),
        ];
        let closest = excerpts.iter().find(|(_, events)| events.count() > 0);
        Shortfall { headline, evidence: closest.map(|(title, events)| format!("{title}:\n{events}")) }
    }

    /// What one chosen event is called: "hit", "rest event".
    fn noun(&self) -> String {
        match self.selector.event {
            None => "contact".into(),
            Some(EventName::Hit) => "hit".into(),
            Some(name) => format!("{name:?} event").to_lowercase(),
        }
    }

    /// The bodies, as words to follow the noun.
    fn bodies(&self) -> String {
        match (&self.selector.a, &self.selector.b) {
            (Some(a), Some(b)) => format!(" between `{a}` and `{b}`"),
            (Some(one), None) | (None, Some(one)) => format!(" of `{one}`"),
            (None, None) => String::new(),
        }
    }
}

/// Whether `event` involves the selector's bodies: a pair in either order, or any of a crowd.
fn concerns<V>(Selector { a, b, .. }: &Selector, event: &Event<V>) -> bool {
    let fits = |pattern: &Option<Pattern>, body: &Party| {
        pattern.as_ref().is_none_or(|pattern| pattern.matches(&body.name))
    };
    match event.pair() {
        Some(pair) => (fits(a, &pair.a) && fits(b, &pair.b)) || (fits(a, &pair.b) && fits(b, &pair.a)),
        None => [a, b]
            .into_iter()
            .flatten()
            .all(|pattern| crowd(event).iter().any(|body| pattern.matches(&body.name))),
    }
}

fn concerns_either<V>(Selector { a, b, .. }: &Selector, event: &Event<V>) -> bool {
    let Some(pair) = event.pair() else { return false };
    [a, b].into_iter().flatten().any(|pattern| pattern.matches(&pair.a.name) || pattern.matches(&pair.b.name))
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
        EventKind::Jam { .. } => EventName::Jam,
        EventKind::Probe { .. } => EventName::Probe,
    }
}

/// Wants the number of chosen events to lie in a range.
pub(super) struct Tally<'a> {
    sightings: Sightings<'a>,
    allowed: RangeInclusive<u64>,
    only_tunnelling: bool,
}

impl<'a> Tally<'a> {
    pub(super) fn count(selector: &'a Selector, allowed: RangeInclusive<u64>) -> Self {
        Self { sightings: Sightings::new(selector), allowed, only_tunnelling: false }
    }

    pub(super) fn no_tunnelling(selector: &'a Selector) -> Self {
        Self { only_tunnelling: true, ..Self::count(selector, 0..=0) }
    }

    fn wanted(&self) -> String {
        let noun = if self.only_tunnelling { "tunnelling contact".into() } else { self.sightings.noun() };
        match (*self.allowed.start(), *self.allowed.end()) {
            (0, 0) => format!("no {noun}"),
            (least, most) if least == most => counted(most, &noun),
            (least, u64::MAX) => format!("at least {}", counted(least, &noun)),
            (0, most) => format!("at most {}", counted(most, &noun)),
            (least, most) => format!("{least} to {}", counted(most, &noun)),
        }
    }
}

impl<V: Vector> Observer<V> for Tally<'_> {
    fn see_events(&mut self, events: &[Event<V>]) {
        for event in events.iter().filter(|event| !self.only_tunnelling || event.tunnels()) {
            self.sightings.see(event);
        }
    }
}

impl<V: Vector> Check<V> for Tally<'_> {
    fn shortfall(&self) -> Option<Shortfall> {
        let count = self.sightings.chosen.count();
        let headline = format!("wanted {}{}, saw {count}", self.wanted(), self.sightings.bodies());
        (!self.allowed.contains(&count)).then(|| self.sightings.shortfall(headline))
    }
}

/// Wants the first chosen event near a time.
pub(super) struct First<'a> {
    sightings: Sightings<'a>,
    time: f64,
    within: f64,
}

impl<'a> First<'a> {
    pub(super) fn new(selector: &'a Selector, time: f64, within: f64) -> Self {
        Self { sightings: Sightings::new(selector), time, within }
    }
}

impl<V: Vector> Observer<V> for First<'_> {
    fn see_events(&mut self, events: &[Event<V>]) {
        for event in events {
            if self.sightings.first_time.is_some() {
                break;
            }
            self.sightings.see(event);
        }
    }
}

impl<V: Vector> Check<V> for First<'_> {
    fn shortfall(&self) -> Option<Shortfall> {
        let Self { sightings, time, within } = self;
        let outcome = match sightings.first_time {
            Some(first) if (first - time).abs() <= *within => return None,
            Some(first) => {
                format!("saw it at {}, off by {}", rounded(first, DIGITS), rounded((first - time).abs(), 3))
            }
            None => "saw none".into(),
        };
        let (noun, bodies) = (sightings.noun(), sightings.bodies());
        Some(
            sightings.shortfall(format!(
                "wanted the first {noun}{bodies} at {time:?} within {within:?}, {outcome}"
            )),
        )
    }
}
