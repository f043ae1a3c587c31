//! What a tick has to tell, with names.

use std::collections::VecDeque;
use std::sync::Arc;

use hecs::Entity;

use super::registry::Registry;
use super::{Body, Event, EventKind, JointChange, Leg, Pair, Spell, Vigil};
use crate::broad_phase::prefetch;
use crate::dynamics::events::Entry;
use crate::dynamics::state::BodyId;
use crate::dynamics::step::Pipeline;
use crate::geometry::Vector;

/// Takes a tick's events as they come.
pub(crate) type Sink<'a, V> = dyn FnMut(&[Event<V>]) + Send + 'a;

/// Which bodies get a leg as each tick begins.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Followed {
    Everyone,
    /// All but those that stand as their last leg left them.
    #[default]
    Moving,
}

#[derive(Clone, Default)]
pub(super) struct Report<V> {
    pub events: Vec<Event<V>>,
    pub warnings: Vec<String>,
    /// Those of hooks, until the journal gives each its place among the events.
    pub notes: VecDeque<EventKind<V>>,
    /// Every body's true path, in time order, if the core records them.
    pub legs: Vec<Leg<V>>,
    /// Kept only while legs are, since a body may come and go within one tick.
    pub spawned: Vec<(Entity, Body<V>)>,
    /// Likewise.
    pub joints: Vec<JointChange<V>>,
    /// Those that have ended, logged or not.
    pub spells: Vec<Spell<V>>,
    /// The inquiries that have been borne out, by their numbers in their vigils.
    pub answers: Vec<(Arc<Vigil>, usize)>,
}

impl<V: Vector> Report<V> {
    /// Begins a new tick's report with what `edits` have had to tell, and empties that.
    pub fn restart_from(&mut self, edits: &mut Self) {
        fn refill<T>(list: &mut Vec<T>, from: &mut Vec<T>) {
            list.clear();
            list.append(from);
        }
        refill(&mut self.events, &mut edits.events);
        refill(&mut self.warnings, &mut edits.warnings);
        refill(&mut self.legs, &mut edits.legs);
        refill(&mut self.spawned, &mut edits.spawned);
        refill(&mut self.joints, &mut edits.joints);
        self.answers.clear();
    }

    /// Empties the core's journal. This must be done before the ids of departed bodies are reused.
    pub fn take_journal(&mut self, core: &mut Pipeline<V>, registry: &Registry<V>) {
        for (_, entry) in &core.journal.entries {
            if let Entry::Hit { pair, .. } = entry {
                pair.iter().for_each(|&id| prefetch(&registry.of(id).name));
            }
        }
        for (time, entry) in core.journal.entries.drain(..) {
            let kind = match entry {
                Entry::Hit { pair, point, normal, speed, impulse, tunnel, collapsed } => EventKind::Hit {
                    pair: named(registry, pair),
                    point,
                    normal,
                    speed,
                    impulse,
                    tunnel,
                    collapsed,
                },
                Entry::Enter { pair, point, normal, speed, tunnel, initial } => {
                    EventKind::Enter { pair: named(registry, pair), point, normal, speed, tunnel, initial }
                }
                Entry::Exit(pair, cause) => EventKind::Exit { pair: named(registry, pair), cause },
                Entry::Rest { pair, point, normal } => {
                    EventKind::Rest { pair: named(registry, pair), point, normal }
                }
                Entry::Leave(pair, cause) => EventKind::Leave { pair: named(registry, pair), cause },
                Entry::Jam(cause, ids) => {
                    EventKind::Jam { cause, bodies: ids.iter().map(|&id| registry.party(id)).collect() }
                }
                Entry::Stop { joint: id, speed, impulse } => {
                    let Some(joint) = registry.joints.party(id) else { continue };
                    EventKind::Stop { joint, speed: speed / registry.joints.unit(id), impulse }
                }
                Entry::Break(id) => {
                    let Some(joint) = registry.joints.party(id) else { continue };
                    EventKind::Break { joint }
                }
                Entry::Despawn(id) => EventKind::Despawn { body: registry.party(id) },
                Entry::Note => {
                    let Some(note) = self.notes.pop_front() else { continue };
                    note
                }
                Entry::SlowScene { rest_speed, fastest } => {
                    self.warnings.push(format!(
                        "from time {time}, bounces slower than the default `rest_speed` of {rest_speed:.3e} are lost, \
                         and nothing has been faster than {fastest:.3e}; set a smaller `rest_speed`"
                    ));
                    continue;
                }
                Entry::Overlap(pair, depth) => {
                    let [a, b] = pair.map(|id| registry.of(id).name.to_string());
                    self.warnings.push(format!(
                        "solids {a:?} and {b:?} start overlapping by {depth:.3e} at time {time}"
                    ));
                    continue;
                }
            };
            self.events.push(Event { tick: core.state.clock.ticks + 1, time, kind });
        }
        for leg in core.journal.legs.iter_mut().flat_map(|legs| legs.drain(..)) {
            self.legs.push(leg.of(registry.of(leg.body).entity));
        }
    }
}

#[inline(always)]
fn named<V: Vector>(registry: &Registry<V>, [a, b]: [BodyId; 2]) -> Pair {
    Pair { a: registry.party(a), b: registry.party(b) }
}
