//! Steady forces on bodies that turn do a little work that true ones would not.
//!
//! That is taken back out of their spins.

use super::island::Island;
use super::problem::Problem;
use crate::dynamics::state::State;
use crate::geometry::{Spin, Vector, VectorExt};

/// The surplus is taken back this many times over, since doing so changes it a little.
const MARGIN: f64 = 1.1;

/// The greatest share of a spin that is taken in a tick. More would undo what the forces are for.
const MOST_OF_SPIN: f64 = 0.1;

/// Slows the spins that an island has a tick `later`, if nothing drives it and it would have more energy than `now`.
pub(super) fn shed_surplus<V: Vector, const TURNS: usize>(
    state: &State<V>,
    island: &Island<V>,
    now: &Problem<V, TURNS>,
    later: &mut Problem<V, TURNS>,
) {
    // A slip that will end as an event is shown to go on, and friction takes more than this would.
    let slips = later
        .constraints
        .iter()
        .any(|constraint| constraint.extra_slip != V::ZERO && constraint.pressure > 0.0);
    let has_corners = island.moving().any(|member| state.bodies[member.id].collider.turns());
    if island.is_pile || slips || !has_corners || now.energy().is_none() {
        return;
    }
    let (dt, mut surplus, mut of_spins) = (state.clock.dt, 0.0, 0.0);
    for ((member, now), later) in island.members.iter().zip(&now.bodies).zip(&later.bodies) {
        if now.inverse_mass > 0.0 {
            let pull = state.free_acceleration(member.id);
            let gain = 0.5 * (later.velocity - now.velocity - pull * dt).dot(later.velocity + now.velocity);
            surplus += gain / now.inverse_mass;
        }
        if let Some(rotor) = state.bodies.rotor(member.id).filter(|_| member.moves()) {
            let (mut rotor, [from, to]) = (*rotor, [now.angular_velocity(), later.angular_velocity()]);
            let rotation = rotor.spin.rotation_at(island.now - state.bodies[member.id].since);
            rotor.spin = Spin { rotation, velocity: from, acceleration: (to - from) / dt };
            let centre = V::from_3d(rotor.mounting.centre);
            let fall = rotor.spin.rotation_at(dt).apply(centre) - rotation.apply(centre);
            surplus +=
                rotor.energy(to, dt) - rotor.energy(from, 0.0) - state.swinging_weight(member.id).dot(fall);
            of_spins += rotor.energy(to, dt);
        }
    }
    if surplus > 0.0 && of_spins > 0.0 {
        let kept = 1.0 - (MARGIN * 0.5 * surplus / of_spins).min(MOST_OF_SPIN);
        later
            .bodies
            .iter_mut()
            .flat_map(|body| &mut body.wheel)
            .for_each(|wheel| wheel.velocity = wheel.velocity * kept);
    }
}
