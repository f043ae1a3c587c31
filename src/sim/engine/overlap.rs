//! Opening and closing links: every `enter` and `rest` gets exactly one ending here.

use smallvec::SmallVec;

use super::Engine;
use super::forecast::is_ghostly;
use super::links::{LinkId, Open};
use super::queue::Meeting;
use super::roster::Id;
use crate::geometry::{PairQuery, Vector};
use crate::sim::{EndCause, EventKind, Kind};

impl<V: Vector> Engine<V> {
    /// Opens the overlap of a body that has just been put in place.
    pub(super) fn appear(&mut self, pair: [Id; 2]) {
        let (subshape, found) = self.encounter(pair).nearest(0.0);
        if !is_ghostly(pair.map(|id| &self.roster[id])) {
            let [a, b] = pair.map(|id| self.roster.details(id).name.to_string());
            let (depth, time) = (-found.gap, self.clock.time());
            self.journal
                .warnings
                .push(format!("solids {a:?} and {b:?} start overlapping by {depth:.3e} at time {time}"));
        }
        self.open_overlap(pair, Meeting::at(subshape, found.normal, true), true);
    }

    pub(super) fn enter(&mut self, pair: [Id; 2], meeting: Meeting<V>) {
        self.open_overlap(pair, meeting, false);
    }

    fn open_overlap(&mut self, pair: [Id; 2], Meeting { subshape, normal, .. }: Meeting<V>, initial: bool) {
        let encounter = self.encounter(pair);
        let (point, tunnel) = (encounter.contact_point(subshape, normal), self.would_tunnel(&encounter));
        let speed = (-encounter.relative.velocity.dot(normal)).max(0.0);
        self.report(EventKind::Enter { pair: self.named(pair), point, normal, speed, tunnel, initial });

        let link = self.revise_link(pair);
        self.links[link].open = Some(Open::Enter);
        self.forecast_link_again(link);
    }

    /// Ends an overlap or a crush, because the bodies have moved apart.
    pub(super) fn exit(&mut self, pair: [Id; 2]) {
        let link = self.revise_link(pair);
        if !self.links[link].contacts.is_empty() {
            self.unsettle_pair(pair);
        }
        if self.links[link].crushed {
            self.note_crushed(pair);
        }
        self.close(link, EndCause::Moved);
        self.forecast_link_again(link);
    }

    /// Logs the ending of whatever a link has open, and empties it.
    pub(super) fn close(&mut self, link: LinkId, cause: EndCause) {
        let pair = self.links[link].pair;
        self.revise_link(pair);
        self.links.edit_contacts(link, &mut self.roster, SmallVec::clear);
        self.links[link].crushed = false;
        match self.links[link].open.take() {
            Some(Open::Enter) => self.report(EventKind::Exit { pair: self.named(pair), cause }),
            Some(Open::Rest) => self.report(EventKind::Leave { pair: self.named(pair), cause }),
            None => {}
        }
    }

    /// After one of its bodies was moved or edited, keeps as much of a link as still holds.
    pub(super) fn review_link(&mut self, id: LinkId) {
        let link = &self.links[id];
        let is_alike =
            self.interact(link.pair) && link.ghostly == is_ghostly(link.pair.map(|id| &self.roster[id]));
        let has_crusher = link.pair.iter().any(|&id| self.roster[id].kind == Kind::Kinematic);
        if !is_alike || (link.crushed && !has_crusher) {
            return self.close(id, EndCause::Teleport);
        }
        let encounter = self.encounter(link.pair);
        let (contacts, holds) = if link.crushed || link.open == Some(Open::Enter) {
            (SmallVec::new(), encounter.overlap_exceeds(-encounter.rounding.distance, 0.0))
        } else {
            let contacts = self.surviving_contacts(link, &encounter);
            let holds = !contacts.is_empty();
            (contacts, holds)
        };
        self.links.edit_contacts(id, &mut self.roster, |known| *known = contacts);
        if !holds {
            self.close(id, EndCause::Teleport);
        }
    }

    /// Whether a pair that kept its paths would be apart again at the tick's end.
    #[inline]
    pub(super) fn would_tunnel(&self, encounter: &PairQuery<'_, V>) -> bool {
        !self.clock.is_at_end()
            && !encounter.overlap_exceeds(-encounter.rounding.distance, self.clock.dt - self.clock.now)
    }

    /// The pair's link, marked as changed, which voids its forecasts.
    pub(super) fn revise_link(&mut self, pair: [Id; 2]) -> LinkId {
        let link = self.links.revise(pair, self.clock.now, &mut self.roster);
        self.links[link].ghostly = is_ghostly(pair.map(|id| &self.roster[id]));
        link
    }

    pub(super) fn forecast_link_again(&mut self, link: LinkId) {
        if let Some(forecast) = self.forecast_linked(&self.links[link]) {
            self.queue.push(forecast);
        }
    }

    pub(super) fn links_in_name_order(&self, id: Id) -> SmallVec<[LinkId; 16]> {
        let mut links: SmallVec<[LinkId; 16]> = self.links.of_body(id).into();
        links.sort_unstable_by_key(|&link| self.roster[self.links[link].other(id)].rank);
        links
    }
}
