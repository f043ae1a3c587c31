//! Islands that have come to rest are no longer solved, until something wakes them.

use super::island::{Island, Role};
use super::outcome::{NewLeg, Outcome};
use crate::dynamics::state::{SETTLING_SECONDS, SLOP_OF_WIDTH, State, TOUCHING, width_of};
use crate::geometry::{Vector, VectorExt};

/// Wakes a solved island, or puts it to sleep and stops it dead. One that is exact sleeps as soon as it is still, which
/// changes nothing. Any other never quite stops, and sleeps once its bodies have all but stayed in place for
/// [`SETTLING_SECONDS`]. Only the solve with which a tick begins counts towards that.
pub(super) fn update<V: Vector>(
    state: &mut State<V>,
    island: &Island<V>,
    is_tick: bool,
    outcome: &mut Outcome<V>,
) {
    let mut ground = island.roster.iter().filter(|it| it.1 == Role::Ground).map(|it| &state.bodies[it.0]);
    let (mut sleeps, dt) = (ground.all(|body| body.is_still() && !body.held), state.clock.dt);
    // An island adrift must keep its momentum. Nor does anything stop a slow motor, or a slow swing that touches nothing.
    let is_driven = island.joints.iter().any(|link| state.joints[link.id].laws.has_running_motor());
    let swings = island.links.is_empty() && !outcome.regime.is_stepped();
    let may_settle = !outcome.is_exact && island.is_grounded() && !is_driven && !swings;
    let widths = if may_settle { TOUCHING * SLOP_OF_WIDTH } else { 0.0 };
    for (leg, (place, id)) in outcome.legs.iter().zip(island.moving()) {
        let (most, is_attracted) = (widths * width_of(&state.bodies[id]), state.bodies.traits(id).attracted);
        let (seconds, moved) = &mut state.contacts.node(id).calm;
        moved[0] += leg.path.velocity_at(0.5 * dt) * dt;
        moved[1] += (leg.turning[0] + leg.turning[1] * (0.5 * dt)) * dt;
        *seconds += if is_tick { dt } else { 0.0 };
        if moved[0].max_norm() + moved[1].max_norm() * island.members[place].body.reach > most || is_attracted
        {
            (*seconds, *moved) = Default::default();
        }
        let is_still = leg.path.is_still() && leg.turning == [V::ZERO; 2] && !is_attracted;
        sleeps &= if outcome.is_exact { is_still } else { is_tick && *seconds >= SETTLING_SECONDS };
    }
    for leg in &mut outcome.legs {
        state.contacts.node(leg.id).asleep = sleeps;
        if sleeps {
            *leg = NewLeg::standing(leg.id, leg.path.position);
        }
    }
}
