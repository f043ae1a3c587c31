//! Linear damping, under which a body's true path is no parabola. It is followed in steps.

use super::{BodyId, State};
use crate::geometry::{DRIFT, Path, Vector, VectorExt};

/// The most decay in one step, as damping times seconds. Inside the step, a velocity is out by a sixth of its square.
pub(crate) const DECAY_A_STEP: f64 = 0.125;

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
        // The closed form loses digits as the decay shrinks. Within one step, its series is done by the twelfth factorial.
        let share = match decay <= DECAY_A_STEP {
            true => (3..=12).rev().fold(1.0, |rest, factor| 1.0 - decay / f64::from(factor) * rest),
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

    /// When a free body's path or spin must be worked out again; at the latest the tick's end.
    pub(in crate::dynamics) fn end_of_step(&self, id: BodyId) -> f64 {
        let (body, damping, dt) = (&self.bodies[id], self.bodies.extras(id).damping, self.clock.dt);
        let of_spin = self.bodies.rotor(id).and_then(|rotor| rotor.step_ends).unwrap_or(dt);
        if damping * dt <= DECAY_A_STEP || !self.is_damped_in_flight(id) {
            return of_spin;
        }
        let scale = self.free_acceleration(id).max_norm() + body.collider.bounds().max_norm() / (dt * dt);
        // At its terminal velocity, the drag matches the pull but for rounding.
        match self.net_acceleration(id, body.path.velocity).max_norm() > DRIFT * scale {
            true => of_spin.min((body.since + DECAY_A_STEP / damping).max(body.since.next_up())),
            false => of_spin,
        }
    }

    /// The mean acceleration of a body that touches nothing, over a `span` of time from some `velocity`.
    #[inline]
    pub(in crate::dynamics) fn mean_acceleration(&self, id: BodyId, velocity: V, span: f64) -> V {
        match self.bodies.extras(id).damping * span {
            0.0 => self.free_acceleration(id),
            decay => self.net_acceleration(id, velocity) * (-libm::expm1(-decay) / decay),
        }
    }

    fn net_acceleration(&self, id: BodyId, velocity: V) -> V {
        self.free_acceleration(id) - velocity * self.bodies.extras(id).damping
    }
}
