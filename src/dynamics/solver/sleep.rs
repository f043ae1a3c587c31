//! Islands that have come to rest are no longer solved, until something wakes them.

use super::island::Island;
use crate::dynamics::narrow_phase::width_of;
use crate::dynamics::state::State;
use crate::geometry::Vector;

/// Seconds for which a whole island must be calm before it sleeps.
const CALM_SECONDS: f64 = 0.5;

/// The speed below which a body is calm, in its widths a second. A large pile is never solved to
/// the end, and trembles at about the first. Where a solve did converge, any speed is real, and an
/// island that touches nothing fixed must keep its momentum.
const CALM_IN_A_PILE: f64 = 1e-3;
const CALM_WHEN_SOLVED: f64 = 1e-7;
const CALM_ADRIFT: f64 = 1e-13;

/// Counts a solved island's calm, and stops it dead once that has lasted.
pub(crate) fn sleep_if_calm<V: Vector>(state: &mut State<V>, island: &mut Island<V>) {
    let is_anchored = island.members.iter().any(|member| !member.active);
    let calm_widths = match (is_anchored, island.later.converged) {
        (false, _) => CALM_ADRIFT,
        (true, true) => CALM_WHEN_SOLVED,
        (true, false) => CALM_IN_A_PILE,
    };
    let mut sleeps = true;
    for ((member, now), later) in
        island.members.iter().zip(&island.now.velocities).zip(&island.later.velocities)
    {
        if !member.active {
            sleeps &= *now == V::ZERO && !state.bodies[member.id].held;
            continue;
        }
        let limit = calm_widths * width_of(&state.bodies[member.id]);
        let is_slow = now.length_squared().max(later.length_squared()) < limit * limit;
        let is_calm = is_slow && !state.bodies.details(member.id).attracted;
        let node = state.contacts.node(member.id);
        node.calm = if is_calm { node.calm + state.clock.dt } else { 0.0 };
        sleeps &= node.calm >= CALM_SECONDS;
    }
    for (member, velocity) in island.members.iter_mut().zip(&mut island.now.velocities) {
        if member.active {
            state.contacts.node(member.id).asleep = sleeps;
            if sleeps {
                (*velocity, member.gain) = (V::ZERO, V::ZERO);
            }
        }
    }
}
