//! Reading the bodies between ticks: states, snapshots, probes and `attract`.

use std::collections::BTreeMap;

use hecs::Entity;

use super::Engine;
use super::roster::Id;
use crate::geometry::{Vector, VectorExt};
use crate::index::PointIndex;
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
            Placed { party: self.roster.party(id), position: slot.path.position, form: slot.form.clone() }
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

    /// Points each attracted body at its nearest target, for this tick.
    pub(super) fn aim_attraction(&mut self) {
        if !self.attracting {
            return;
        }
        let mut seekers: BTreeMap<Pattern, Vec<(Id, f64)>> = BTreeMap::new();
        for id in self.roster.bodies() {
            if let Some(attract) = self.roster.details(id).attract() {
                seekers.entry(attract.to.clone()).or_default().push((id, attract.strength));
            }
        }
        for (pattern, seekers) in seekers {
            let targets = self.roster.matching(&pattern);
            let Ok(index) = PointIndex::build(targets.iter().map(|&id| self.roster[id].path.position)) else {
                continue;
            };
            for (id, strength) in seekers {
                let position = self.roster[id].path.position;
                let nearest =
                    index.nearest_where(position, |handle| targets[handle.index()] != id).ok().flatten();
                let towards =
                    nearest.map(|found| self.roster[targets[found.handle.index()]].path.position - position);
                self.set_pull(
                    id,
                    towards.and_then(V::direction).map_or(V::ZERO, |direction| direction * strength),
                );
            }
        }
    }

    fn set_pull(&mut self, id: Id, pull: V) {
        if let Some(rare) = &mut self.roster.details_mut(id).rare {
            rare.pull = pull;
        }
        self.roster[id].path.acceleration = self.free_acceleration(id);
    }
}
