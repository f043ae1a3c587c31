//! Contacts may not add energy. A wedge can, as it lets go of the great forces with which it was warm started.

use super::batches::Units;
use super::lanes::BodyState;
use crate::dynamics::narrow_phase::{SETTLING_SECONDS, Tolerances};
use crate::dynamics::solver::island::{Island, Member};
use crate::dynamics::solver::problem::dot;
use crate::dynamics::state::{BodyId, State};
use crate::geometry::Vector;

/// The share of what contacts have done in `count` substeps that leaves an island with no more energy than free flight
/// would, but for lifting it by its allowed depth in [`SETTLING_SECONDS`]. `free` has what each body gains in a substep of flight.
pub(super) fn passive_share<V: Vector, const N: usize>(
    state: &State<V>,
    island: &Island<V>,
    [free, ended]: [&[BodyState<N>]; 2],
    (units, count): (Units, f64),
) -> f64 {
    // At the end, and then at the mean velocities, which legs have. Each is a quadratic in the share.
    let (scale, mut gains) = (units.root_of_mass * units.speed, [[0.0; 2]; 2]);
    for (place, _) in island.moving() {
        let (body, BodyState { velocity, shift, .. }) = (&island.members[place].body, &ended[place]);
        let start: [f64; N] = body.weighted([body.velocity, body.angular_velocity]);
        let cases = [(velocity, scale, count), (shift, scale / count, 0.5 * (count + 1.0))];
        for ([linear, square], (change, unit, substeps)) in gains.iter_mut().zip(cases) {
            let fall = free[place].velocity.map(|it| f64::from(it) * scale * substeps);
            let pushed = std::array::from_fn(|it| f64::from(change[it]) * unit - fall[it]);
            *linear += dot(&start, &pushed) + dot(&fall, &pushed);
            *square += dot(&pushed, &pushed);
        }
    }
    let adds_energy = |[linear, square]: &[f64; 2]| linear + 0.5 * square > 0.0;
    let mut members = island.roster.iter().zip(&island.members);
    if !gains.iter().any(adds_energy) || members.any(|(entry, member)| drives(state, entry.0, member)) {
        return 1.0;
    }
    let lift = |(_, id): (usize, BodyId)| state.weight(id) * Tolerances::at_least(state, [id; 2], 0.0).depth;
    let allowed = island.moving().map(lift).sum::<f64>() * (units.time * count / SETTLING_SECONDS).min(1.0);
    let share =
        |[linear, square]: [f64; 2]| ((linear * linear + 2.0 * square * allowed).sqrt() - linear) / square;
    gains.into_iter().filter(adds_energy).map(share).fold(1.0, f64::min)
}

/// Whether it has a motion that contacts cannot change, and so can do work.
fn drives<V: Vector>(state: &State<V>, id: BodyId, Member { body, .. }: &Member<V>) -> bool {
    (body.mobility() == 0.0 && body.velocity != V::ZERO)
        || (!body.is_turned() && body.angular_velocity != V::ZERO)
        || state.bodies.extras(id).surface_velocity.length_squared() > 0.0
}
