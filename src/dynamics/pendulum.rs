//! How a body turns under a torque: a steady one, or that of its own weight about a pin.
//!
//! Each step has a steady angular acceleration, which the implicit midpoint rule finds from Euler's equations. The
//! torque is the mean over the step's arc, so a swing about one axis keeps its energy (Gonzalez, 1996).

use super::state::{Mounting, Rotor};
use crate::geometry::{Angular, Rotation, Vector, VectorExt};

/// The whole torque on it, when it has this `rotation`.
pub(super) fn torque<V: Vector>(rotor: &Rotor<V>, rotation: &Rotation<V>, weight: V) -> V {
    rotation.apply(V::from_3d(rotor.mounting.centre)).moment(weight) + V::from_3d(rotor.mounting.torque)
}

/// About the radians a second of its small swings.
pub(super) fn frequency<V: Vector>(rotor: &Rotor<V>, weight: V) -> f64 {
    let Mounting { centre, torque, inertia, .. } = rotor.mounting;
    ((centre.length() * weight.length() + torque.length()) / inertia.mean()).sqrt()
}

/// Its angular velocity after a step of `length`, from the start of its spin's clock.
pub(super) fn velocity_after<V: Vector>(rotor: &Rotor<V>, velocity: V, weight: V, length: f64) -> V {
    let (start, inertia, decay) = (&rotor.spin.rotation, &rotor.mounting.inertia, rotor.decay(length));
    let own_torque = |at: &Rotation<V>| at.undo_angular(torque(rotor, at, weight));
    let (first, mut last) = (start.undo_angular(velocity), start.undo_angular(velocity));
    let mut end = velocity;
    // Each iteration gains at least a digit.
    for _ in 0..=f64::DIGITS {
        let turn = (velocity + end) * (0.5 * length);
        let (halfway, reached) = (start.turned(turn * 0.5), start.turned(turn));
        // Simpson's rule.
        let mean_torque = (own_torque(start) + own_torque(&halfway) * 4.0 + own_torque(&reached)) / 6.0;
        let middle = (first + last) * 0.5;
        let gain = rotor.inverse_inertia.times(mean_torque + inertia.times(middle).bracket(middle)) * length;
        // Only a spin of radians in one step fails to converge, and beside that the weight is nothing.
        if gain.length() * length > 1.0 {
            return velocity * decay;
        }
        last = first * decay + gain * (0.5 * (1.0 + decay));
        if std::mem::replace(&mut end, reached.apply_angular(last)) == end {
            break;
        }
    }
    end
}
