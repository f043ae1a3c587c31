//! Spawns, despawns and scripted changes, inside a tick.

use hecs::{EntityBuilder, World};

use super::Engine;
use super::roster::Id;
use super::timeline::{Due, name_of};
use crate::broad_phase::Bounds;
use crate::geometry::{PairQuery, Path, Vector};
use crate::sim::{Action, Body, EndCause, Kind, Pattern, Turn};

impl<V: Vector> Engine<V> {
    /// Runs every action of this instant.
    pub(super) fn run_actions(&mut self, world: &mut World) {
        while self.timeline.due.front().is_some_and(|next| next.time <= self.clock.now) {
            let Some(due) = self.timeline.due.pop_front() else { break };
            match (due.action, due.slot) {
                (Action::Despawn(pattern), _) => self.despawn_matching(&pattern, world),
                (action @ Action::SpawnWhenClear(_), Some(id)) if self.is_blocked(id) => {
                    self.wait_for_room(Due { action, blocked: true, ..due });
                }
                (Action::Spawn(body) | Action::SpawnWhenClear(body), Some(id)) => {
                    self.spawn(id, *body, world)
                }
                (Action::Spawn(_) | Action::SpawnWhenClear(_), None) => {}
                (Action::Teleport(pattern, position), _) => {
                    self.teleport(&self.roster.matching(&pattern), position)
                }
                (Action::SetVelocity(pattern, velocity), _) => {
                    self.roster.matching(&pattern).into_iter().for_each(|id| self.set_velocity(id, velocity));
                }
            }
        }
        self.queue_next_actions();
    }

    pub(super) fn apply_kicks(&mut self) {
        while let Some((id, velocity)) = self.kicks.pop() {
            self.set_velocity(id, velocity);
        }
    }

    fn set_velocity(&mut self, id: Id, velocity: V) {
        if self.roster[id].kind == Kind::Static || self.change_held_velocity(id, velocity) {
            return;
        }
        self.redirect(id, Path { velocity, ..self.path_now(id) }, Turn::Other);
        self.unsettle_around(id);
        self.sweep_again(id);
    }

    fn teleport(&mut self, bodies: &[Id], position: V) {
        for &id in bodies {
            self.redirect(id, Path { position, ..self.path_now(id) }, Turn::Placed);
            self.roster[id].fresh = true;
        }
        for &id in bodies {
            self.unsettle_around(id);
            self.links_in_name_order(id).into_iter().for_each(|link| self.review_link(link));
            self.sweep_again(id);
        }
    }

    fn spawn(&mut self, id: Id, body: Body<V>, world: &mut World) {
        let mut components = EntityBuilder::new();
        body.clone().add_to(&mut components);
        let entity = world.spawn(components.build());
        self.roster.embody(id, entity);
        self.record_spawn(entity, body);
        self.redirect(id, self.roster[id].path, Turn::Placed);
        self.roster[id].fresh = true;
        self.sweep_again(id);
    }

    /// Whether an absent body would overlap a solid that it collides with.
    fn is_blocked(&mut self, id: Id) -> bool {
        let slot = &self.roster[id];
        let bounds = Bounds::around(&slot.collider.bounds().moved(slot.path.position));
        self.broad_phase.query(&bounds, &mut self.nearby);
        self.nearby.iter().any(|&other| {
            let (obstacle, position) = (&self.roster[other], self.path_now(other).position);
            let both_concave = slot.collider.is_concave() && obstacle.collider.is_concave();
            obstacle.present && !obstacle.sensor && !both_concave && self.layers_collide([id, other]) && {
                PairQuery::standing(&slot.collider, slot.path.position, &obstacle.collider, position)
                    .starts_overlapping()
            }
        })
    }

    /// Puts a blocked spawn off until this tick's end, or from there until the next one's.
    fn wait_for_room(&mut self, spawn: Due<V>) {
        self.timeline.has_blocked = true;
        let (end, due) = (self.clock.dt, &mut self.timeline.due);
        if spawn.time < end {
            let place = due.partition_point(|other| {
                other.time < end || other.action.precedence() <= spawn.action.precedence()
            });
            due.insert(place, Due { time: end, ..spawn });
        } else {
            self.timeline.waiting.push(spawn);
        }
    }

    fn despawn_matching(&mut self, pattern: &Pattern, world: &mut World) {
        for id in self.roster.matching(pattern) {
            self.unsettle_around(id);
            self.links_in_name_order(id).into_iter().for_each(|link| self.close(link, EndCause::Despawn));
            self.redirect(id, self.path_now(id), Turn::Gone);
            // It cannot fail: a present body's entity exists.
            let _ = world.despawn(self.roster.details(id).entity);
            self.roster.dismiss(id);
            self.mark_settled(id);
        }
        if self.timeline.has_blocked {
            self.cancel_blocked_spawns(pattern);
        }
    }

    fn cancel_blocked_spawns(&mut self, pattern: &Pattern) {
        self.timeline.due.retain(|due| {
            let is_cancelled = due.blocked && name_of(&due.action).is_some_and(|name| pattern.matches(name));
            if let Some(id) = due.slot.filter(|_| is_cancelled) {
                self.roster.dismiss(id);
            }
            !is_cancelled
        });
    }
}
