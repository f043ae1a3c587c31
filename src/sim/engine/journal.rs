//! What a tick has to tell: events, warnings and legs.

use hecs::Entity;

use super::Engine;
use super::roster::Id;
use crate::geometry::Vector;
use crate::sim::{Body, Event, EventKind, Leg, Pair, Turn};

/// Events are handed to a sink once this many have gathered.
const BATCH: usize = 1 << 14;

/// Takes a tick's events as they come.
pub(crate) type Sink<'a, V> = dyn FnMut(&[Event<V>]) + Send + 'a;

#[derive(Default)]
pub(super) struct Journal<V> {
    events: Vec<Event<V>>,
    pub warnings: Vec<String>,
    /// Hits logged in this tick.
    pub hits: usize,
    legs: Option<Vec<Leg<V>>>,
    /// Kept only while legs are, since a body may come and go within one tick.
    spawned: Vec<(Entity, Body<V>)>,
}

impl<V> Journal<V> {
    #[inline]
    pub fn spill(&mut self, sink: &mut Sink<'_, V>) {
        if self.events.len() >= BATCH {
            sink(&self.events);
            self.events.clear();
        }
    }
}

impl<V: Vector> Engine<V> {
    /// Logs an event at this moment.
    #[inline]
    pub(super) fn report(&mut self, kind: EventKind<V>) {
        self.journal.events.push(Event { tick: self.clock.ticks + 1, time: self.clock.time(), kind });
    }

    #[inline]
    pub(super) fn named(&self, [a, b]: [Id; 2]) -> Pair {
        Pair { a: self.roster.party(a), b: self.roster.party(b) }
    }

    /// Gives the finished tick's events and warnings in exchange for the last one's buffers.
    pub fn hand_over(&mut self, events: &mut Vec<Event<V>>, warnings: &mut Vec<String>) {
        events.clear();
        std::mem::swap(events, &mut self.journal.events);
        *warnings = std::mem::take(&mut self.journal.warnings);
        self.journal.hits = 0;
    }

    pub fn record_legs(&mut self) {
        self.journal.legs.get_or_insert_default();
    }

    pub fn legs(&self) -> &[Leg<V>] {
        self.journal.legs.as_deref().unwrap_or_default()
    }

    pub fn spawned(&self) -> &[(Entity, Body<V>)] {
        &self.journal.spawned
    }

    pub(super) fn record_spawn(&mut self, entity: Entity, body: Body<V>) {
        if self.journal.legs.is_some() {
            self.journal.spawned.push((entity, body));
        }
    }

    pub(super) fn record_first_legs(&mut self) {
        let Some(legs) = &mut self.journal.legs else { return };
        legs.clear();
        self.journal.spawned.clear();
        legs.extend(self.roster.bodies().map(|id| {
            let (entity, path) = (self.roster.details(id).entity, self.roster[id].path);
            Leg { entity, time: self.clock.start(), path, before: path.velocity, turn: Turn::Tick }
        }));
    }

    #[inline]
    pub(super) fn record_leg(&mut self, id: Id, before: V, turn: Turn) {
        if let Some(legs) = &mut self.journal.legs {
            let (entity, path) = (self.roster.details(id).entity, self.roster[id].path);
            legs.push(Leg { entity, time: self.clock.time(), path, before, turn });
        }
    }
}
