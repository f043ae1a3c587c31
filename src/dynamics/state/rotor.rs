//! The angular part of a body that can turn.

use glam::DVec3;

use crate::broad_phase::prefetch;
use crate::geometry::{Rotation, Spin, Tensor, Vector, VectorExt};

/// Whether a body can turn, and whether it does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Turning {
    /// It has no [`Rotor`].
    #[default]
    Never,
    Still,
    /// At a rate that only contacts change.
    Steady,
    /// Damped, precessing, swinging or accelerated.
    Changing,
}

/// What the user sets of a body's turning, but for its motion.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Mounting {
    /// About the point that its path follows, in the body's own axes. It is zero if contacts cannot turn the body.
    pub inertia: Tensor,
    /// Whether its position stays put.
    pub pinned: bool,
    /// The rate at which its angular velocity decays, a second.
    pub damping: f64,
    /// From the origin of its shape to its centre of mass, in its own axes.
    pub centre: DVec3,
    /// A steady torque, in the world's axes.
    pub torque: DVec3,
}

impl Mounting {
    #[inline]
    pub fn is_pendulum(&self) -> bool {
        self.pinned && self.centre != DVec3::ZERO
    }

    /// From the origin of its shape to the point that its path follows, in its own axes.
    #[inline]
    pub fn pivot<V: Vector>(&self) -> V {
        if self.pinned { V::ZERO } else { V::from_3d(self.centre) }
    }
}

/// One step of a body whose axis wanders. Its spin through the step is only near the truth.
#[derive(Clone, Copy)]
pub(crate) struct Precession<V> {
    /// The true angular momentum and energy of turning, as the step `began`.
    pub momentum: V,
    pub energy: f64,
    pub began: f64,
    /// Whether the spin was chosen to end on that energy. If not, it began with the true angular velocity.
    pub is_aimed: bool,
    /// Of a resting body: the steady rate at which its momentum changes, damping included. Its energy is not kept.
    pub torque: Option<V>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Rotor<V: Vector> {
    /// Its clock starts with that of the body's path.
    pub spin: Spin<V>,
    pub precession: Option<Precession<V>>,
    /// When the spin of a free body must be worked out again, if it changes.
    pub step_ends: Option<f64>,
    /// Whether it has moments that differ, so that its axis wanders in flight.
    pub precesses: bool,
    pub mounting: Mounting,
    pub inverse_inertia: Tensor,
}

impl<V: Vector> Rotor<V> {
    pub fn new(spin: Spin<V>, mounting: Mounting) -> Self {
        let (precesses, inverse_inertia) = (!mounting.inertia.is_isotropic(), mounting.inertia.inverse());
        Self { spin, precession: None, step_ends: None, precesses, mounting, inverse_inertia }
    }

    /// The same body on another `spin`, and in no step.
    pub fn with_spin(&self, spin: Spin<V>) -> Self {
        Self { spin, precession: None, step_ends: None, ..*self }
    }

    /// Has it turn on from the start of its spin's clock in another way, and in no step.
    #[inline]
    pub fn set_spin(&mut self, velocity: V, acceleration: V) {
        (self.spin.velocity, self.spin.acceleration, self.precession, self.step_ends) =
            (velocity, acceleration, None, None);
    }

    /// Starts to fetch its spin, and what says whether that is the true one.
    #[inline(always)]
    pub(super) fn prefetch_motion(&self) {
        prefetch(&self.spin.rotation);
        prefetch(&self.spin.velocity);
        prefetch(&self.spin.acceleration);
        prefetch(&self.precession);
    }

    #[inline]
    pub(super) fn turning(&self) -> Turning {
        let is_left_alone = !self.precesses
            && self.mounting.damping == 0.0
            && !self.mounting.is_pendulum()
            && self.mounting.torque == DVec3::ZERO;
        match self.spin.acceleration == V::ZERO {
            true if self.spin.velocity == V::ZERO => Turning::Still,
            true if is_left_alone => Turning::Steady,
            _ => Turning::Changing,
        }
    }

    /// Whether anything but contacts and damping turns it. `weight` is a [pendulum's](super::State::swinging_weight).
    #[inline]
    pub fn has_torque(&self, weight: V) -> bool {
        weight != V::ZERO || self.mounting.torque != DVec3::ZERO
    }

    /// Its angular momentum at some angular `velocity`, as it is turned by `rotation`.
    #[inline]
    pub fn momentum(&self, rotation: &Rotation<V>, velocity: V) -> V {
        rotation.apply(self.mounting.inertia.times(rotation.undo(velocity)))
    }

    /// The inverse inertia in the world's axes, `elapsed` on the spin's clock.
    #[inline]
    pub fn inverse_inertia_at(&self, elapsed: f64) -> Tensor {
        if self.precesses {
            self.inverse_inertia.turned(&self.spin.rotation_at(elapsed))
        } else {
            self.inverse_inertia
        }
    }

    /// The share of its angular velocity that damping leaves after `duration`.
    pub fn decay(&self, duration: f64) -> f64 {
        if self.mounting.damping == 0.0 { 1.0 } else { libm::exp(-self.mounting.damping * duration) }
    }

    /// The true angular velocity at `now`, for a spin whose clock started at `since`.
    #[inline]
    pub fn velocity_at(&self, now: f64, since: f64) -> V {
        match self.precession.filter(|step| step.is_aimed || now > step.began) {
            Some(Precession { momentum, began, torque: Some(torque), .. }) => {
                self.inverse_inertia_at(now - since).times(momentum + torque * (now - began))
            }
            Some(step) => {
                self.inverse_inertia_at(now - since).times(step.momentum) * self.decay(now - step.began)
            }
            None => self.spin.velocity_at(now - since),
        }
    }

    /// The energy of turning at `velocity`, as it stands `elapsed` on the spin's clock.
    pub fn energy(&self, velocity: V, elapsed: f64) -> f64 {
        let own = self.spin.rotation_at(elapsed).undo(velocity);
        0.5 * own.dot(self.mounting.inertia.times(own))
    }

    /// Starts the spin's clock anew at the tick's `end`, where it has the true velocity.
    #[inline]
    pub(super) fn advance(&mut self, end: f64, since: f64) {
        let mut velocity = self.velocity_at(end, since);
        // The aim misses only just after a hit that leaves the body spinning nearly about an axis of its own.
        if let Some(step) = self.precession.take().filter(|step| step.torque.is_none()) {
            let share = step.energy / self.energy(velocity, end - since);
            velocity =
                velocity * if share.is_normal() { share.sqrt() * self.decay(end - step.began) } else { 1.0 };
        }
        let rotation = self.spin.rotation_at(end - since).squared_up();
        (self.spin, self.step_ends) = (Spin { rotation, velocity, ..self.spin }, None);
    }
}
