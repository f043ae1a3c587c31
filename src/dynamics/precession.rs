//! How a body turns when nothing touches it.
//!
//! Unless its moments are all the same, a 3D body's axis wanders. It is followed in steps, each a steady spin
//! that ends where the body has both its angular momentum and its energy. The implicit midpoint rule finds
//! such a place, since it keeps every quadratic invariant of Euler's equations.

use glam::DQuat;

use super::pendulum;
use super::state::{DECAY_A_STEP, MAX_STEPS_A_TICK, Precession, Rotor};
use crate::geometry::{Angular, Rotation, Spin, Vector, VectorExt};

/// The most that a body turns in one step, in radians. The error falls with the square of it.
const PRECESSION_A_STEP: f64 = 0.05;

/// The most that a momentum is moved to bring it to a given energy, as a share of the step's turn.
const MOST_NUDGE: f64 = 0.5;

/// The motion from `now` of a free body that has just been given `velocity`. It keeps that for a while, so
/// that a hit parts the bodies as its impulse says. The spin's clock must start at `now`. `weight` is a
/// [pendulum's](State::swinging_weight).
pub(super) fn released<V: Vector>(rotor: &Rotor<V>, velocity: V, weight: V, [now, dt]: [f64; 2]) -> Rotor<V> {
    let spin = Spin::steady(rotor.spin.rotation, velocity);
    if rotor.has_torque(weight) {
        let length = step_length(rotor, velocity.length() + pendulum::frequency(rotor, weight), [now, dt]);
        return accelerated(
            rotor,
            [velocity, pendulum::velocity_after(rotor, velocity, weight, length)],
            [now, length],
        );
    }
    if velocity == V::ZERO || (!rotor.precesses && rotor.mounting.damping == 0.0) {
        return rotor.with_spin(spin);
    }
    if !rotor.precesses {
        let length = step_length(rotor, 0.0, [now, dt]);
        return accelerated(rotor, [velocity, velocity * rotor.decay(length)], [now, length]);
    }
    // Inside a step the energy is a little off, which later steps must still make good.
    let surplus = rotor.precession.filter(|step| step.torque.is_none()).map_or(0.0, |step| {
        rotor.energy(rotor.velocity_at(now, now), 0.0) - step.energy * rotor.decay(now - step.began).powi(2)
    });
    let (energy, ends) =
        (rotor.energy(velocity, 0.0), now + 0.5 * step_length(rotor, velocity.length(), [now, dt]));
    let momentum = rotor.momentum(&spin.rotation, velocity);
    let energy = if surplus < energy { energy - surplus } else { energy };
    let precession = Some(Precession { momentum, energy, began: now, is_aimed: false, torque: None });
    Rotor { spin, precession, step_ends: Some(ends), ..*rotor }
}

/// The motion from `now` of a free body, through its next step. The spin's clock must start at `now`.
pub(super) fn stepped<V: Vector>(rotor: &Rotor<V>, weight: V, [now, dt]: [f64; 2]) -> Rotor<V> {
    let velocity = rotor.velocity_at(now, now);
    let free = released(rotor, velocity, weight, [now, dt]);
    let (length, rotation) = (step_length(rotor, velocity.length(), [now, dt]), free.spin.rotation);
    let Some(step) = free.precession.filter(|_| length > 0.0) else { return free };
    let turn = turn_to_energy(
        rotor,
        &rotation,
        (step.momentum, step.energy),
        length * 0.5 * (1.0 + rotor.decay(length)),
    );
    let (precession, step_ends) = (Some(Precession { is_aimed: true, ..step }), Some(now + length));
    Rotor { spin: Spin::steady(rotation, turn / length), precession, step_ends, ..free }
}

/// A step of some `length` from `now`, in which the angular velocity goes steadily from one value to another.
fn accelerated<V: Vector>(rotor: &Rotor<V>, [velocity, end]: [V; 2], [now, length]: [f64; 2]) -> Rotor<V> {
    let acceleration = if length > 0.0 { (end - velocity) / length } else { V::ZERO };
    Rotor { step_ends: Some(now + length), ..rotor.with_spin(Spin { velocity, acceleration, ..rotor.spin }) }
}

/// The turn that a body makes in `length` seconds, from a `rotation` and an angular `velocity`, with no torque.
#[inline]
pub(super) fn free_turn<V: Vector>(rotor: &Rotor<V>, rotation: &Rotation<V>, velocity: V, length: f64) -> V {
    if !rotor.precesses || velocity.direction().is_none() {
        return velocity * length;
    }
    let momentum = rotor.momentum(rotation, velocity);
    turn_to_energy(rotor, rotation, (momentum, 0.5 * momentum.dot(velocity)), length)
}

/// The angular velocity that Euler's equations lead to in `length` seconds, or in a radian's turn if that is sooner,
/// as a body that has yet to turn would have it. The energy is the same.
pub(super) fn precessed<V: Vector>(rotor: &Rotor<V>, rotation: &Rotation<V>, velocity: V, length: f64) -> V {
    let start = rotor.mounting.inertia.times(rotation.undo(velocity));
    let end = midpoint(rotor, start, length.min(1.0 / velocity.length())) * 2.0 - start;
    let (reached, energy) = (rotor.inverse_inertia.times(end), start.dot(rotation.undo(velocity)));
    let share = energy / end.dot(reached);
    if share.is_normal() { rotation.apply(reached) * share.sqrt() } else { velocity }
}

/// What is left of the tick, in equal steps that are short for the body's damping and for some angular `speed`.
fn step_length<V: Vector>(rotor: &Rotor<V>, speed: f64, [now, dt]: [f64; 2]) -> f64 {
    let (left, rate) =
        ((dt - now).max(0.0), (speed / PRECESSION_A_STEP).max(rotor.mounting.damping / DECAY_A_STEP));
    left / (left * rate.min(MAX_STEPS_A_TICK / dt)).ceil().max(1.0)
}

/// The momentum half way through a step of `length`, in the body's own axes.
fn midpoint<V: Vector>(rotor: &Rotor<V>, start: V, length: f64) -> V {
    // Each iteration gains at least a digit.
    let mut middle = start;
    for _ in 0..=f64::DIGITS {
        let next = start + middle.bracket(rotor.inverse_inertia.times(middle)) * (0.5 * length);
        // The true one is a chord's middle, so a longer one shows that the step is too long to converge.
        if next == middle || next.length_squared() > 4.0 * start.length_squared() {
            break;
        }
        middle = next;
    }
    middle
}

/// The turn over `length` that leaves a body with this momentum and energy.
fn turn_to_energy<V: Vector>(
    rotor: &Rotor<V>,
    rotation: &Rotation<V>,
    (momentum, energy): (V, f64),
    length: f64,
) -> V {
    let start = rotation.undo(momentum);
    let (size, turn) = (start.length(), rotor.inverse_inertia.times(midpoint(rotor, start, length)) * length);
    // The rule turns by twice the arctangent of half the true angle. A twist about the momentum makes that up.
    let about_momentum = 0.5 * turn.dot(start) / size;
    let twist = half_turn(start / size * (about_momentum - libm::atan(about_momentum)));
    let by_rule = DQuat::from_vec4((turn.to_3d() * 0.5).extend(1.0)).normalize();

    let reached = V::from_3d(by_rule.inverse() * start.to_3d());
    let mut end = reached;
    for _ in 0..=f64::DIGITS {
        let velocity = rotor.inverse_inertia.times(end);
        let uphill = velocity - end * (velocity.dot(end) / (size * size));
        let (lack, most) = (energy - 0.5 * end.dot(velocity), MOST_NUDGE * size * turn.length());
        let Some(way) = uphill.direction().filter(|_| lack.abs() > 4.0 * f64::EPSILON * energy) else {
            break;
        };
        let next = end + way * (lack / uphill.length()).clamp(-0.25 * most, 0.25 * most);
        if (next - reached).length() > most {
            break;
        }
        end = next * (size / next.length());
    }
    let correction = DQuat::from_vec4(end.bracket(reached).to_3d().extend(size * size + end.dot(reached)));
    let whole = twist * by_rule * correction.normalize();
    let (axis, sine) = (V::from_3d(whole.xyz()), whole.xyz().length());
    rotation.apply(if sine > 0.0 { axis * (2.0 * libm::atan2(sine, whole.w) / sine) } else { turn })
}

/// The quaternion of twice a turn.
fn half_turn<V: Vector>(half: V) -> DQuat {
    let (sin, cos) = libm::sincos(half.length());
    DQuat::from_vec4((half.direction().unwrap_or(V::ZERO) * sin).to_3d().extend(cos))
}
