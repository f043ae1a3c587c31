//! Bodies that a kinematic one leaves no room, and the `jam` events of a tick.

use smallvec::SmallVec;

use super::Engine;
use super::roster::Id;
use crate::geometry::{Path, Vector};
use crate::sim::{EventKind, JamCause, Kind, Turn};

impl<V: Vector> Engine<V> {
    /// Lets a kinematic body pass into a dynamic one that cannot give way, which stops.
    pub(super) fn crush(&mut self, pair: [Id; 2]) {
        let link = self.revise_link(pair);
        self.links.edit_contacts(link, &mut self.roster, SmallVec::clear);
        self.links[link].crushed = true;
        self.note_crushed(pair);
        let victim = self.victim(pair);
        if !self.change_held_velocity(victim, V::ZERO) {
            self.redirect(victim, Path { velocity: V::ZERO, ..self.path_now(victim) }, Turn::Other);
            self.require_solve(victim);
        }
        self.forecast_link_again(link);
    }

    /// Has this tick's `jam` name the body that a pair crushes, even if it gets free.
    pub(super) fn note_crushed(&mut self, pair: [Id; 2]) {
        self.jams.crushed.push(self.victim(pair));
    }

    fn victim(&self, pair: [Id; 2]) -> Id {
        pair[usize::from(self.roster[pair[1]].kind == Kind::Dynamic)]
    }

    /// Logs one `jam` for each cause. A crushed body is not also listed as held.
    pub(super) fn report_jams(&mut self) {
        let mut crushed = std::mem::take(&mut self.jams.crushed);
        crushed.extend(self.links.all().filter(|link| link.crushed).map(|link| self.victim(link.pair)));
        crushed.sort_unstable();
        let held = self.jams.held.iter().map(|&(id, _)| id).filter(|id| crushed.binary_search(id).is_err());
        for (cause, mut ids) in [(JamCause::Limit, held.collect()), (JamCause::Crush, crushed)] {
            ids.sort_unstable_by_key(|&id| self.roster[id].rank);
            ids.dedup();
            if !ids.is_empty() {
                let bodies = ids.into_iter().map(|id| self.roster.party(id)).collect();
                self.report(EventKind::Jam { cause, bodies });
            }
        }
    }
}
