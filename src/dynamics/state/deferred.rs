//! Resting bodies whose paths have changed at this instant, and that have yet to be predicted again.
//!
//! A blow to a resting body is mostly taken by its supports at the same instant. If it is then back on
//! the path that it had, its old predictions hold again, and the blow has cost its neighbours nothing.

use super::{BodyId, RigidBody};
use crate::geometry::{Path, Vector};

/// All of a body that its predictions were made from, and that a new path changes.
#[derive(Clone, Copy)]
pub(crate) struct Motion<V> {
    path: Path<V>,
    since: f64,
    version: u32,
    placed: bool,
}

impl<V: Vector> Motion<V> {
    pub fn of(&RigidBody { path, since, version, placed, .. }: &RigidBody<V>) -> Self {
        Self { path, since, version, placed }
    }

    pub fn path_from(&self, time: f64) -> Path<V> {
        if time == self.since { self.path } else { self.path.after(time - self.since) }
    }

    /// Gives it back to `body`, if that has the same path from `now`. Returns whether it did.
    pub fn restore(&self, body: &mut RigidBody<V>, now: f64) -> bool {
        let is_same = body.path_from(now) == self.path_from(now) && (self.placed || !body.placed);
        if is_same {
            (body.path, body.since, body.version, body.placed) =
                (self.path, self.since, self.version, self.placed);
        }
        is_same
    }
}

#[derive(Clone, Default)]
pub(crate) struct Deferred<V> {
    /// Each with the motion that its predictions know, unless it needs new ones in any case.
    pub bodies: Vec<(BodyId, Option<Motion<V>>)>,
    /// By body id, one more than its place in that list, or zero.
    places: Vec<u32>,
}

impl<V: Vector> Deferred<V> {
    #[inline]
    pub fn contains(&self, id: BodyId) -> bool {
        !self.bodies.is_empty() && self.places.get(id as usize).is_some_and(|&place| place > 0)
    }

    pub fn known(&self, id: BodyId) -> Option<&Motion<V>> {
        self.bodies[self.places.get(id as usize)?.checked_sub(1)? as usize].1.as_ref()
    }

    /// Adds a body that is not in the list.
    pub fn add(&mut self, id: BodyId, known: Option<Motion<V>>) {
        self.bodies.push((id, known));
        self.places.resize(self.places.len().max(id as usize + 1), 0);
        self.places[id as usize] = self.bodies.len() as u32;
    }

    /// Has a body in the list predicted again, whatever path it ends on.
    pub fn forget_motion(&mut self, id: BodyId) {
        self.bodies[self.places[id as usize] as usize - 1].1 = None;
    }

    /// Lets a body be predicted. It stays in the list until that is cleared.
    pub fn release(&mut self, id: BodyId) {
        self.places[id as usize] = 0;
    }
}
