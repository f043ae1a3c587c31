//! Each `enter` and `rest` is paired with its one ending, and events keep time order.

use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::report::Faults;
use super::{Finding, Tick};
use crate::files::counted;
use crate::geometry::Vector;
use crate::sim::{Event, EventKind, JamCause, LegStart, Pair};

/// A body that has come out of a heap is within `slop` again after this long.
const RISING_SECONDS: f64 = 1.0;

/// What the log has open for a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Open {
    Nothing,
    Enter,
    Rest,
}

impl Open {
    fn name(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Enter => "an enter",
            Self::Rest => "a rest",
        }
    }
}

/// What one pair had open through the last tick.
struct History {
    pair: Pair,
    /// Each state with the time at which it began. The first is from before the tick.
    states: Vec<(f64, Open)>,
}

const NEVER_OPEN: (f64, Open) = (f64::NEG_INFINITY, Open::Nothing);

impl History {
    fn latest(&self) -> Open {
        self.states[self.states.len() - 1].1
    }
}

/// What the log says is open, and whether it says so consistently.
#[derive(Default)]
pub(super) struct Links {
    histories: FxHashMap<[Entity; 2], History>,
    /// The bodies that have ever been in a `rest`, crushed, or placed overlapping.
    sinkable: FxHashSet<Entity>,
    /// When each body was last in a heap.
    heaped: FxHashMap<Entity, f64>,
    /// The bodies that were crushed in the last tick.
    crushed: FxHashSet<Entity>,
    last_time: f64,
    enters: u64,
    rests: u64,
    faults: Faults,
}

impl Links {
    pub fn see<V: Vector>(&mut self, tick: &Tick<V>) {
        self.histories.retain(|_, history| {
            history.states.splice(.., [(f64::NEG_INFINITY, history.latest())]);
            history.latest() != Open::Nothing
        });
        for event in &tick.events {
            self.check_order(tick, event);
            match &event.kind {
                EventKind::Enter { pair, .. } => self.change(event, pair, Open::Nothing, Open::Enter),
                EventKind::Exit { pair, .. } => self.change(event, pair, Open::Enter, Open::Nothing),
                EventKind::Rest { pair, .. } => self.change(event, pair, Open::Nothing, Open::Rest),
                EventKind::Leave { pair, .. } => self.change(event, pair, Open::Rest, Open::Nothing),
                EventKind::Hit { .. }
                | EventKind::Stop { .. }
                | EventKind::Break { .. }
                | EventKind::Despawn { .. }
                | EventKind::Note { .. }
                | EventKind::Jam { .. }
                | EventKind::Probe { .. }
                | EventKind::Near { .. } => {}
            }
        }
        self.check_despawns(tick);
        self.crushed = tick.jammed().filter(|jam| jam.1 == JamCause::Crush).map(|jam| jam.0).collect();
        self.sinkable.extend(&self.crushed);
    }

    /// What a pair had open through the last tick: each state, with the time at which it began.
    pub fn states(&self, pair: [Entity; 2]) -> &[(f64, Open)] {
        self.histories.get(&key(pair)).map_or(&[NEVER_OPEN], |history| &history.states)
    }

    /// The pairs that had anything open in the last tick, in no particular order.
    pub fn pairs(&self) -> impl Iterator<Item = [Entity; 2]> {
        self.histories.keys().copied()
    }

    /// Whether a body may be up to `slop` inside other solids.
    pub fn may_sink(&self, body: Entity) -> bool {
        self.sinkable.contains(&body)
    }

    pub fn allow_to_sink(&mut self, bodies: impl IntoIterator<Item = Entity>) {
        self.sinkable.extend(bodies);
    }

    /// Notes the `members` of a heap, in the tick that ends at `time`.
    pub fn see_heap(&mut self, members: impl IntoIterator<Item = Entity>, time: f64) {
        self.heaped.extend(members.into_iter().map(|body| (body, time)));
    }

    /// Whether a body is in a heap at `time`, or has yet to rise from the depth that it had in one.
    pub fn is_heaped(&self, body: Entity, time: f64) -> bool {
        self.heaped.get(&body).is_some_and(|last| time <= last + RISING_SECONDS)
    }

    /// Whether a `crush` jam names a body in the last tick.
    pub fn is_crushed(&self, body: Entity) -> bool {
        self.crushed.contains(&body)
    }

    fn check_order<V>(&mut self, tick: &Tick<V>, event: &Event<V>) {
        if event.time < self.last_time || event.tick != tick.number || !tick.span.contains(&event.time) {
            self.faults.add(tick.number, format_args!("the event at {:.9} s is out of order", event.time));
        }
        self.last_time = event.time;
    }

    fn change<V>(&mut self, event: &Event<V>, pair: &Pair, from: Open, to: Open) {
        let entities = [pair.a.entity, pair.b.entity];
        let first = || History { pair: pair.clone(), states: vec![NEVER_OPEN] };
        let history = self.histories.entry(key(entities)).or_insert_with(first);
        if history.latest() != from {
            let (verb, subject) = if from == Open::Nothing { ("begins", to) } else { ("ends", from) };
            let what = format_args!("{} {verb} while {} is open", subject.name(), history.latest().name());
            self.faults.add_for_pair(event.tick, event.time, [&pair.a.name, &pair.b.name], what);
        }
        history.states.push((event.time, to));
        self.enters += u64::from(to == Open::Enter);
        if to == Open::Rest {
            self.rests += 1;
            self.allow_to_sink(entities);
        }
    }

    fn check_despawns<V>(&mut self, tick: &Tick<V>) {
        let gone = tick.legs.iter().filter(|leg| leg.start == LegStart::Gone);
        let gone: FxHashSet<Entity> = gone.map(|leg| leg.body).collect();
        let outlasts = |pair: &[Entity; 2], history: &mut History| {
            history.latest() != Open::Nothing && pair.iter().any(|body| gone.contains(body))
        };
        let mut stranded: Vec<History> = self.histories.extract_if(outlasts).map(|found| found.1).collect();
        stranded.sort_by_key(|history| (history.pair.a.name.clone(), history.pair.b.name.clone()));
        for history @ History { pair, .. } in &stranded {
            let kind = history.latest().name();
            let what = format_args!("{kind} is still open after a despawn");
            self.faults.add_for_pair(tick.number, *tick.span.end(), [&pair.a.name, &pair.b.name], what);
        }
    }

    pub fn finish(self) -> Finding {
        let open = self.histories.values().filter(|history| history.latest() != Open::Nothing).count();
        let (enters, rests) = (counted(self.enters, "enter"), counted(self.rests, "rest"));
        let checked = format!("{enters} and {rests} with their endings; {open} open when the run ends");
        Finding { check: "pairing", checked, skipped: None, faults: self.faults }
    }
}

fn key([a, b]: [Entity; 2]) -> [Entity; 2] {
    [a.min(b), a.max(b)]
}
