//! The first of many events, as a table for people to read.

use std::borrow::Cow;
use std::fmt::{self, Display};

use super::Observer;
use super::write::{end_cause_name, jam_cause_name, kind_name};
use crate::files::{printable, rounded, rounded_vector};
use crate::geometry::Vector;
use crate::sim::{Event, EventKind, Name, Party};

const HEADINGS: [&str; 5] = ["tick", "time", "event", "bodies", "details"];

/// How many of a jam's or a probe's bodies a row names.
const NAMES_SHOWN: usize = 3;

/// Significant digits of a place or a speed.
const DIGITS: usize = 6;

/// Keeps the first events that it is given, and counts them all.
#[derive(Debug)]
pub(crate) struct Excerpt {
    rows: Vec<[String; HEADINGS.len()]>,
    limit: usize,
    count: u64,
}

impl Excerpt {
    pub(crate) fn new(limit: usize) -> Self {
        Self { rows: Vec::new(), limit, count: 0 }
    }

    pub(crate) fn push<V: Vector>(&mut self, event: &Event<V>) {
        self.count += 1;
        if !self.is_full() {
            let (tick, time, kind) =
                (event.tick.to_string(), format!("{:.9}", event.time), kind_name(&event.kind));
            self.rows.push([
                tick,
                time,
                kind.into(),
                printable(&bodies(event)).into(),
                printable(&details(event)).into(),
            ]);
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.rows.len() == self.limit
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }
}

impl<V: Vector> Observer<V> for Excerpt {
    fn see_events(&mut self, events: &[Event<V>]) {
        events.iter().for_each(|event| self.push(event));
    }
}

impl Display for Excerpt {
    /// It ends without a newline.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count == 0 {
            return f.write_str("no events");
        }
        let headings = HEADINGS.map(String::from);
        let rows = || [&headings].into_iter().chain(&self.rows);
        let pad = |column: usize, cell: &str| {
            let width = rows().map(|row| row[column].chars().count()).max().unwrap_or(0);
            " ".repeat(width - cell.chars().count())
        };
        for (index, [tick, time, kind, bodies, details]) in rows().enumerate() {
            let newline = if index == 0 { "" } else { "\n" };
            write!(f, "{newline}{}{tick}  {}{time}  ", pad(0, tick), pad(1, time))?;
            write!(f, "{kind}{}  {bodies}{}  {details}", pad(2, kind), pad(3, bodies))?;
        }
        match self.count - self.rows.len() as u64 {
            0 => Ok(()),
            more => write!(f, "\n... and {more} more"),
        }
    }
}

fn bodies<V>(event: &Event<V>) -> String {
    match event.pair() {
        Some(pair) => format!("{} / {}", pair.a.name, pair.b.name),
        None => listed(crowd(event)),
    }
}

/// The bodies of a jam, a probe or a despawn, or the joint of a stop or a break.
pub(crate) fn crowd<V>(event: &Event<V>) -> &[Party] {
    match &event.kind {
        EventKind::Jam { bodies, .. } | EventKind::Probe { bodies, .. } => bodies,
        EventKind::Stop { joint: party, .. }
        | EventKind::Break { joint: party }
        | EventKind::Despawn { body: party } => std::slice::from_ref(party),
        _ => &[],
    }
}

/// All the names that an event has: of bodies, of a joint, or of a note.
pub(crate) fn names_of<V>(event: &Event<V>) -> impl Iterator<Item = Cow<'_, Name>> {
    let parties = event.pair().into_iter().flat_map(|pair| [&pair.a, &pair.b]).chain(crowd(event));
    let note =
        if let EventKind::Note { name, .. } = &event.kind { Some(Cow::Owned(Name::new(name))) } else { None };
    parties.map(|party| Cow::Borrowed(&party.name)).chain(note)
}

fn listed(bodies: &[Party]) -> String {
    let names: Vec<_> = bodies.iter().take(NAMES_SHOWN).map(|body| body.name.to_string()).collect();
    match bodies.len() {
        0 => "none".into(),
        1..=NAMES_SHOWN => names.join(", "),
        count => format!("{} and {} more", names.join(", "), count - NAMES_SHOWN),
    }
}

fn details<V: Vector>(event: &Event<V>) -> String {
    let details = match &event.kind {
        EventKind::Enter { initial: true, point, .. } => {
            format!("at {}, initial", rounded_vector(point.components(), DIGITS))
        }
        EventKind::Hit { point, speed, impulse, .. } => {
            let [speed, impulse] = [speed, impulse].map(|number| rounded(*number, DIGITS));
            format!("at {}, speed {speed}, impulse {impulse}", rounded_vector(point.components(), DIGITS))
        }
        EventKind::Enter { point, speed, .. } => {
            format!("at {}, speed {}", rounded_vector(point.components(), DIGITS), rounded(*speed, DIGITS))
        }
        EventKind::Rest { point, .. } => format!("at {}", rounded_vector(point.components(), DIGITS)),
        EventKind::Exit { cause, .. } | EventKind::Leave { cause, .. } => end_cause_name(*cause).into(),
        EventKind::Near { since, gap, closest, .. } => {
            let [since, gap, closest] = [since, gap, closest].map(|number| rounded(*number, DIGITS));
            format!("gap {gap} at time {closest}, since {since}")
        }
        EventKind::Stop { speed, impulse, .. } => {
            format!("speed {}, impulse {}", rounded(*speed, DIGITS), rounded(*impulse, DIGITS))
        }
        EventKind::Break { .. } | EventKind::Despawn { .. } => String::new(),
        EventKind::Note { name, value } => format!("{name}: {value}"),
        EventKind::Jam { cause, .. } => jam_cause_name(*cause).into(),
        EventKind::Probe { name, .. } => name.clone(),
    };
    let collapsed = matches!(event.kind, EventKind::Hit { collapsed: true, .. });
    details + if event.tunnels() { ", tunnel" } else { "" } + if collapsed { ", collapsed" } else { "" }
}
