//! Islands that have come to rest are no longer solved, until something wakes them.

use super::island::{Island, Member};
use super::outcome::Outcome;
use crate::dynamics::narrow_phase::width_of;
use crate::dynamics::state::State;
use crate::geometry::{Path, Vector, VectorExt};

/// An island that is not solved exactly may be still only because its forces have yet to converge.
/// It sleeps once all of it has been calm for this many seconds.
const CALM_SECONDS: f64 = 0.25;

/// The speed below which a body in such an island is calm, in its widths a second.
const CALM_WIDTHS: f64 = 1e-3;

/// Wakes a solved island, or puts it to sleep and stops it dead. One that `is_exact` sleeps as soon as it
/// is still, which changes nothing. `elapsed` is the time since the last such call, or `None` inside a tick.
pub(super) fn update<V: Vector>(
    state: &mut State<V>,
    island: &Island<V>,
    is_exact: bool,
    elapsed: Option<f64>,
    Outcome { paths, turning, .. }: &mut Outcome<V>,
) {
    let mut ground = island.members.iter().filter(|member| !member.moves());
    let stands = ground.all(|member| state.bodies[member.id].is_still() && !state.bodies[member.id].held);
    let mut sleeps = stands;
    // An island adrift must keep its momentum.
    let calm_widths = if is_exact || island.members.iter().all(Member::moves) { 0.0 } else { CALM_WIDTHS };
    for (place, &(id, path)) in paths.iter().enumerate() {
        let top =
            |velocity: V, acceleration: V| velocity.max_norm() + acceleration.max_norm() * state.clock.dt;
        let turns = turning.get(place).filter(|_| state.bodies[id].can_turn());
        let rim =
            turns.map_or(0.0, |&[velocity, gain]| top(velocity, gain) * state.bodies[id].collider.reach());
        let speed = top(path.velocity, path.acceleration) + rim;
        let is_slow = speed == 0.0 || speed < calm_widths * width_of(&state.bodies[id]);
        let is_calm = is_slow && !state.bodies.traits(id).attracted;
        let node = state.contacts.node(id);
        node.calm = elapsed.filter(|_| is_calm).map_or(0.0, |elapsed| node.calm + elapsed);
        sleeps &= is_calm && (is_exact || node.calm >= CALM_SECONDS);
    }
    for (place, (id, path)) in paths.iter_mut().enumerate() {
        let is_still = path.is_still() && turning.get(place).is_none_or(|&turning| turning == [V::ZERO; 2]);
        // The still part of a pile sleeps while its top moves.
        let node = state.contacts.node(*id);
        node.asleep = sleeps || (island.is_pile && stands && node.calm >= CALM_SECONDS && is_still);
        if sleeps {
            *path = Path::straight(path.position, V::ZERO);
        }
    }
    if sleeps {
        turning.fill([V::ZERO; 2]);
    }
}
