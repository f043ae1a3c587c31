//! No pair rests and leaves over and over at one instant.

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::report::Faults;
use super::{Finding, Tick};
use crate::files::counted;
use crate::sim::EventKind;

/// How often a pair may rest and leave at one instant.
const MAX_ROUNDS: u32 = 2;

#[derive(Default)]
pub(super) struct Chatter {
    /// The time of the latest rest or leave. One tick's end is the same instant as the next one's start.
    instant: f64,
    /// Each pair that rested then, and how often it has left since.
    rounds: FxHashMap<[Entity; 2], u32>,
    leaves: u64,
    faults: Faults,
}

impl Chatter {
    pub fn see<V>(&mut self, tick: &Tick<V>) {
        for event in &tick.events {
            let (EventKind::Rest { pair, .. } | EventKind::Leave { pair, .. }) = &event.kind else {
                continue;
            };
            if event.time != self.instant {
                // Clearing would cost as much at every instant as at the busiest.
                (self.instant, self.rounds) = (event.time, FxHashMap::default());
            }
            let entities = [pair.a.entity, pair.b.entity];
            if matches!(event.kind, EventKind::Rest { .. }) {
                self.rounds.entry(entities).or_default();
                continue;
            }
            self.leaves += 1;
            let Some(rounds) = self.rounds.get_mut(&entities) else { continue };
            *rounds += 1;
            if *rounds == MAX_ROUNDS + 1 {
                let what = "they rest and leave more than twice at one instant";
                self.faults.add_for_pair(tick.number, event.time, [&pair.a.name, &pair.b.name], what);
            }
        }
    }

    pub fn finish(self) -> Finding {
        let checked = format!("{}, at most two to a pair at one instant", counted(self.leaves, "leave"));
        Finding { check: "chatter", checked, skipped: None, faults: self.faults }
    }
}
