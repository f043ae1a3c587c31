//! Reading the bodies between ticks: states, snapshots and probes.

use std::collections::BTreeMap;

use hecs::Entity;

use super::Engine;
use crate::geometry::Vector;
use crate::sim::snapshot::Placed;
use crate::sim::{Answer, BodyState, EventKind, Pattern, Probe, Snapshot};

impl<V: Vector> Engine<V> {
    pub fn states(&self) -> impl Iterator<Item = BodyState<V>> {
        self.roster.bodies().map(|id| {
            let (details, path) = (self.roster.details(id), &self.roster[id].path);
            // Kicks are in name order.
            let kick =
                self.kicks.binary_search_by_key(&self.roster[id].rank, |kick| self.roster[kick.0].rank);
            let velocity = kick.map_or(path.velocity, |place| self.kicks[place].1);
            BodyState {
                entity: details.entity,
                name: details.name.clone(),
                position: path.position,
                velocity,
            }
        })
    }

    pub fn entities_matching(&self, pattern: &Pattern) -> impl Iterator<Item = Entity> + use<'_, V> {
        self.roster.matching(pattern).into_iter().map(|id| self.roster.details(id).entity)
    }

    pub fn snapshot(&self, among: Option<&Pattern>) -> Snapshot<V> {
        let ids = among.map_or_else(|| self.roster.bodies().collect(), |among| self.roster.matching(among));
        let placed = ids.into_iter().map(|id| {
            let slot = &self.roster[id];
            Placed {
                party: self.roster.party(id),
                position: slot.path.position,
                collider: slot.collider.clone(),
            }
        });
        Snapshot::new(placed.collect())
    }

    pub fn add_probe(&mut self, probe: Probe<V>) {
        self.probes.insert(self.probes.partition_point(|known| known.name <= probe.name), probe);
    }

    pub(super) fn answer_probes(&mut self) {
        let (probes, tick) = (std::mem::take(&mut self.probes), self.clock.ticks + 1);
        let mut snapshots: BTreeMap<Option<&Pattern>, Snapshot<V>> = BTreeMap::new();
        for probe in probes.iter().filter(|probe| tick.is_multiple_of(probe.every)) {
            let among = probe.among.as_ref();
            // The question was checked when the probe was added.
            if let Ok(Answer { bodies, distances }) =
                snapshots.entry(among).or_insert_with(|| self.snapshot(among)).ask(probe.ask)
            {
                self.report(EventKind::Probe { name: probe.name.clone(), bodies, distances });
            }
        }
        self.probes = probes;
    }
}
