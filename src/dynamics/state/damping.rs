//! Linear damping, under which a body's true path is no parabola. It is followed in steps.

use super::{BodyId, State};
use crate::geometry::{Path, Vector, VectorExt};

/// The most decay in one step, as damping times seconds. Inside the step, a velocity is out by a sixth of its square.
pub(crate) const DECAY_A_STEP: f64 = 0.125;

/// A body has its terminal velocity once the drag matches the pull to this share.
const TERMINAL: f64 = 1e-12;

/// Each step of a body in lasting contact costs a solve, so a tick has at most this many.
const MAX_SOLVES: f64 = 256.0;

/// Below this decay, a series is more precise than the closed form.
const SMALL_DECAY: f64 = 1e-3;

impl<V: Vector> State<V> {
    /// Whether a body flies with an acceleration that follows its velocity.
    #[inline]
    pub(in crate::dynamics) fn is_damped_in_flight(&self, id: BodyId) -> bool {
        self.bodies.extras(id).damping > 0.0 && self.bodies.translates(id) && !self.bodies[id].supported
    }

    /// The steady acceleration that takes such a body to its true place as its step ends.
    pub(in crate::dynamics) fn acceleration_in_flight(&self, id: BodyId) -> V {
        let body = &self.bodies[id];
        let decay = self.bodies.extras(id).damping * (self.end_of_step(id) - body.since).max(0.0);
        let share = match decay < SMALL_DECAY {
            true => 1.0 - decay / 3.0 * (1.0 - decay / 4.0 * (1.0 - decay / 5.0)),
            false => 2.0 * (decay + libm::expm1(-decay)) / (decay * decay),
        };
        self.net_acceleration(id, body.path.velocity) * share
    }

    /// Its path from `now`, when a step ends, with its true velocity.
    pub(in crate::dynamics) fn path_after_flight(&self, id: BodyId, now: f64) -> Path<V> {
        let (body, elapsed) = (&self.bodies[id], now - self.bodies[id].since);
        let gain = self.mean_acceleration(id, body.path.velocity, elapsed) * elapsed;
        Path { velocity: body.path.velocity + gain, ..body.path_from(now) }
    }

    /// The acceleration that a resting body would have until its next solve, but for its contacts. In a pile
    /// that is a whole tick away.
    #[inline]
    pub(in crate::dynamics) fn acceleration_at_rest(&self, id: BodyId, velocity: V, is_in_pile: bool) -> V {
        let span = if is_in_pile { self.clock.dt } else { self.step_at_rest(id) };
        self.mean_acceleration(id, velocity, span)
    }

    /// When a body's path or spin must be worked out again, though nothing touches it; at the latest the tick's end.
    pub(in crate::dynamics) fn end_of_step(&self, id: BodyId) -> f64 {
        let (body, damping, dt) = (&self.bodies[id], self.bodies.extras(id).damping, self.clock.dt);
        let of_spin = self.bodies.rotor(id).and_then(|rotor| rotor.step_ends).unwrap_or(dt);
        if damping * dt <= DECAY_A_STEP || !self.bodies.translates(id) {
            return of_spin;
        }
        let (acceleration, length) = match body.supported {
            true if self.contacts.nodes[id as usize].pile_mass > 0.0 => return of_spin,
            true => (body.path.acceleration, self.step_at_rest(id)),
            false => (self.net_acceleration(id, body.path.velocity), DECAY_A_STEP / damping),
        };
        let scale = self.free_acceleration(id).max_norm() + body.collider.bounds().max_norm() / (dt * dt);
        match acceleration.max_norm() > TERMINAL * scale {
            true => of_spin.min((body.since + length).max(body.since.next_up())),
            false => of_spin,
        }
    }

    #[inline]
    fn step_at_rest(&self, id: BodyId) -> f64 {
        (DECAY_A_STEP / self.bodies.extras(id).damping).clamp(self.clock.dt / MAX_SOLVES, self.clock.dt)
    }

    /// The mean over a `span` of time, from some `velocity`.
    #[inline]
    fn mean_acceleration(&self, id: BodyId, velocity: V, span: f64) -> V {
        match self.bodies.extras(id).damping * span {
            0.0 => self.free_acceleration(id),
            decay => self.net_acceleration(id, velocity) * (-libm::expm1(-decay) / decay),
        }
    }

    fn net_acceleration(&self, id: BodyId, velocity: V) -> V {
        self.free_acceleration(id) - velocity * self.bodies.extras(id).damping
    }
}
