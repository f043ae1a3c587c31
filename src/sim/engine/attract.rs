//! Bodies that are drawn to the nearest of some others.

use std::collections::BTreeMap;

use super::Engine;
use super::roster::Id;
use crate::geometry::{Vector, VectorExt};
use crate::index::PointIndex;
use crate::sim::Pattern;

impl<V: Vector> Engine<V> {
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
            // The index refuses only what is not finite, which a position always is.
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
