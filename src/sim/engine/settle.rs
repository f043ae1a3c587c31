//! When lasting contacts are solved, what the answer does to paths, and sleep.

use smallvec::SmallVec;

use super::Engine;
use super::queue::Happening;
use super::region::{Care, Region};
use super::roster::Id;
use crate::geometry::{Path, Vector};
use crate::sim::{Kind, Turn};

/// A group of at most this many touching bodies is solved thoroughly even inside a tick.
const SMALL_GROUP: usize = 16;

/// The same for a body that has just been placed, so that a stack stands from its first instant.
const PLACED_GROUP: usize = 256;

impl<V: Vector> Engine<V> {
    /// Solves every group that is not asleep, as the tick begins.
    pub(super) fn support_awake_bodies(&mut self) {
        let mut region = std::mem::take(&mut self.region);
        let bodies = 0..self.links.nodes.len() as Id;
        for id in bodies.clone() {
            let is_awake =
                self.roster[id].supported && self.roster[id].is_movable() && !self.links.node(id).asleep;
            self.links.node(id).unsettled = is_awake;
        }
        for id in bodies {
            while self.links.is_unsettled(id) {
                if self.solve_around(id, Care::Thorough, &mut region) {
                    self.sleep_if_calm(&mut region);
                    self.follow(&region);
                } else {
                    self.give_way(&region);
                }
            }
        }
        self.region = region;
    }

    /// Solves the contacts around a body that has been disturbed inside the tick.
    pub(super) fn settle(&mut self, id: Id) {
        self.charge_solve(id);
        if self.hold_if_exhausted([id]) {
            return;
        }
        let mut region = std::mem::take(&mut self.region);
        let care = if self.is_in_small_group(id) { Care::Thorough } else { Care::Hurried };
        loop {
            let solved = self.solve_around(id, care, &mut region);
            active(&region).for_each(|(_, id)| self.wake(id));
            if solved {
                self.follow(&region);
            } else {
                self.give_way(&region);
            }
            active(&region).for_each(|(_, id)| self.sweep_again(id));
            if !self.links.is_unsettled(id) {
                break;
            }
        }
        self.region = region;
    }

    fn is_in_small_group(&self, seed: Id) -> bool {
        let mut group: SmallVec<[Id; 2 * SMALL_GROUP]> = smallvec::smallvec![seed];
        let (most, mut visited) = (if self.roster[seed].fresh { PLACED_GROUP } else { SMALL_GROUP }, 0);
        while let Some(&id) = group.get(visited).filter(|_| group.len() <= most) {
            for other in self.touching(id).filter(|&other| self.roster[other].is_movable()) {
                if !group.contains(&other) {
                    group.push(other);
                }
            }
            visited += 1;
        }
        group.len() <= most
    }

    /// Puts the region's bodies on the paths that the solve found.
    fn follow(&mut self, region: &Region<V>) {
        let dt = self.clock.dt;
        for (origin, &push) in region.origins.iter().zip(&region.later.pushes) {
            self.links[origin.link].contacts[origin.contact].force = push / dt;
        }
        for (place, id) in active(region) {
            let is_free = !self.roster[id].supported;
            let acceleration =
                if is_free { self.free_acceleration(id) } else { region.members[place].gain / dt };
            let velocity = region.now.velocities[place];
            self.redirect(id, Path { velocity, acceleration, ..self.path_now(id) }, Turn::Other);
            self.mark_settled(id);
        }
    }

    /// Deals with a region that has no answer. Kinematic bodies that push into it crush what they
    /// touch, and it must be solved again; if there are none, it is held.
    fn give_way(&mut self, region: &Region<V>) {
        let mut crushing: Vec<[Id; 2]> = Vec::new();
        for (index, (row, origin)) in region.rows.iter().zip(&region.origins).enumerate() {
            let link = &mut self.links[origin.link];
            link.contacts[origin.contact].force = V::ZERO;
            let is_loaded = (region.now.pushes[index] + region.later.pushes[index]).dot(row.normal) > 0.0;
            let advances = |&id: &Id| {
                let slot = &self.roster[id];
                slot.kind == Kind::Kinematic && slot.path.velocity.dot(row.normal) * link.sign_for(id) < 0.0
            };
            if is_loaded && link.pair.iter().any(advances) {
                crushing.push(link.pair);
            }
        }
        // What the impulses did achieve is kept if it is sane, so that the next tick has less to do.
        let energy = |id: Id, velocity: V| self.roster.details(id).material.mass * velocity.length_squared();
        let gained = |(place, id): (usize, Id)| {
            energy(id, region.now.velocities[place]) - energy(id, self.path_now(id).velocity)
        };
        let is_calmer = active(region).map(gained).sum::<f64>() <= 0.0;
        for (place, id) in active(region) {
            if crushing.is_empty() {
                self.hold(
                    id,
                    if is_calmer { region.now.velocities[place] } else { self.path_now(id).velocity },
                )
            } else {
                self.require_solve(id)
            }
        }
        crushing.into_iter().for_each(|pair| self.crush(pair));
    }

    /// Has a body's contacts solved at this instant, once its hits are over.
    pub(super) fn require_solve(&mut self, id: Id) {
        if !std::mem::replace(&mut self.links.node(id).unsettled, true) {
            self.queue.push(self.reminder(id, self.clock.now, Happening::Settle));
        }
    }

    /// As [`require_solve`](Self::require_solve), if the body has contacts that can move it.
    #[inline]
    pub(super) fn unsettle(&mut self, id: Id) {
        if self.roster[id].supported && self.roster[id].is_movable() {
            self.require_solve(id);
        }
    }

    pub(super) fn unsettle_pair(&mut self, pair: [Id; 2]) {
        pair.into_iter().for_each(|id| self.unsettle(id));
    }

    /// Unsettles a body and those that it touches.
    pub(super) fn unsettle_around(&mut self, id: Id) {
        self.with_touching(id).into_iter().for_each(|id| self.unsettle(id));
    }

    pub(super) fn mark_settled(&mut self, id: Id) {
        if let Some(node) = self.links.nodes.get_mut(id as usize) {
            node.unsettled = false;
        }
    }

    /// The bodies in lasting contact with one.
    fn touching(&self, id: Id) -> impl Iterator<Item = Id> {
        let links = self.links.of_body(id).iter().map(|&link| &self.links[link]);
        links.filter(|link| !link.contacts.is_empty()).map(move |link| link.other(id))
    }

    pub(super) fn with_touching(&self, id: Id) -> SmallVec<[Id; 16]> {
        self.touching(id).chain([id]).collect()
    }
}

/// The bodies that a solve moves, each with its place in the region.
fn active<V>(region: &Region<V>) -> impl Iterator<Item = (usize, Id)> {
    region
        .members
        .iter()
        .enumerate()
        .filter(|(_, member)| member.active)
        .map(|(place, member)| (place, member.id))
}
