//! The work limit, and holding the bodies that reach it.

use super::Engine;
use super::roster::Id;
use crate::geometry::{Path, Vector};
use crate::sim::{Kind, Turn};

/// The effort that one body may cost in one tick. An elastic hit costs 1.
const WORK_LIMIT: u32 = 1 << 20;

/// An inelastic hit, or a solve of lasting contacts. These can come without end in a finite time.
const INELASTIC_EFFORT: u32 = 1 << 6;

/// A hit from a kinematic body on one that has no room left. Each adds speed and gains no time.
const SQUEEZE_EFFORT: u32 = 1 << 10;

/// After this many inelastic hits in a tick with no room between them, a body stops bouncing.
const MAX_CRAMPED_HITS: u32 = 32;

/// What one body has cost in one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    /// The low bits of the tick that was counted, which saves clearing every body's count.
    tick: u32,
    effort: u32,
    cramped_hits: u32,
}

#[derive(Default)]
pub(super) struct Jams<V> {
    /// Each with the velocity that it will resume.
    pub held: Vec<(Id, V)>,
    /// Bodies that were crushed at some moment of this tick, and may since have got free.
    pub crushed: Vec<Id>,
}

impl<V: Vector> Engine<V> {
    #[inline]
    fn work(&self, id: Id) -> Work {
        let (work, tick) = (self.roster.details(id).work, self.clock.ticks as u32);
        if work.tick == tick { work } else { Work { tick, ..Work::default() } }
    }

    #[inline]
    fn charge(&mut self, id: Id, effort: u32, is_cramped: bool) {
        let work = self.work(id);
        let (effort, cramped_hits) =
            (work.effort.saturating_add(effort), work.cramped_hits + u32::from(is_cramped));
        self.roster.details_mut(id).work = Work { effort, cramped_hits, ..work };
    }

    /// Counts a hit, before it changes the paths. A body is cramped if it has moved less than `slop`.
    #[inline]
    pub(super) fn charge_hit(&mut self, pair: [Id; 2], is_elastic: bool, slop: f64) {
        for [id, other] in [pair, [pair[1], pair[0]]] {
            let (slot, other) = (&self.roster[id], &self.roster[other]);
            let elapsed = self.clock.now - slot.since;
            let is_cramped = slot.path.velocity.length_squared() * (elapsed * elapsed) <= slop * slop;
            let is_squeezed = is_cramped && other.kind == Kind::Kinematic && !other.path.is_still();
            let effort = match (is_elastic, is_squeezed) {
                (true, true) => SQUEEZE_EFFORT,
                (true, false) => 1,
                (false, _) => INELASTIC_EFFORT,
            };
            if slot.is_movable() {
                self.charge(id, effort, is_cramped && !is_elastic);
            }
        }
    }

    pub(super) fn charge_solve(&mut self, id: Id) {
        self.charge(id, INELASTIC_EFFORT, false);
    }

    pub(super) fn is_weary(&self, pair: [Id; 2]) -> bool {
        pair.iter().any(|&id| self.work(id).cramped_hits > MAX_CRAMPED_HITS)
    }

    /// Holds the first of `bodies` that has reached the limit, and says whether there was one.
    #[inline]
    pub(super) fn hold_if_exhausted<const N: usize>(&mut self, bodies: [Id; N]) -> bool {
        let exhausted =
            bodies.into_iter().find(|&id| self.work(id).effort >= WORK_LIMIT && self.roster[id].is_movable());
        if let Some(id) = exhausted {
            self.hold(id, self.path_now(id).velocity);
            self.sweep_again(id);
        }
        exhausted.is_some()
    }

    /// Stops a body until the tick's end, when it resumes with `velocity`.
    pub(super) fn hold(&mut self, id: Id, velocity: V) {
        self.jams.held.push((id, velocity));
        self.roster[id].held = true;
        self.redirect(id, Path::straight(self.path_now(id).position, V::ZERO), Turn::Other);
        self.mark_settled(id);
    }

    /// Changes the velocity that a body will resume, if it is held.
    pub(super) fn change_held_velocity(&mut self, id: Id, velocity: V) -> bool {
        let is_held = self.roster[id].held;
        if is_held {
            self.jams.held.push((id, velocity));
        }
        is_held
    }

    pub(super) fn release_held(&mut self) {
        for (id, velocity) in std::mem::take(&mut self.jams.held) {
            self.roster[id].held = false;
            let acceleration = self.free_acceleration(id);
            let slot = &mut self.roster[id];
            (slot.path, slot.since) = (Path { velocity, acceleration, ..slot.path }, self.clock.dt);
        }
    }
}
