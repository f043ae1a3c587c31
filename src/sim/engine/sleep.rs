//! Groups that have come to rest are no longer solved, until something wakes them.

use super::Engine;
use super::contact::width_of;
use super::region::Region;
use super::roster::Id;
use crate::geometry::Vector;

/// Seconds for which a whole group must be calm before it sleeps.
const CALM_SECONDS: f64 = 0.5;

/// The speed below which a body is calm, in its widths a second. A large pile is never solved to
/// the end, and trembles at about the first. Where a solve did converge, any speed is real, and a
/// group that touches nothing fixed must keep its momentum.
const CALM_IN_A_PILE: f64 = 1e-3;
const CALM_WHEN_SOLVED: f64 = 1e-7;
const CALM_ADRIFT: f64 = 1e-13;

impl<V: Vector> Engine<V> {
    /// Counts a solved group's calm, and stops it dead once that has lasted.
    pub(super) fn sleep_if_calm(&mut self, region: &mut Region<V>) {
        let is_anchored = region.members.iter().any(|member| !member.active);
        let calm_widths = match (is_anchored, region.later.converged) {
            (false, _) => CALM_ADRIFT,
            (true, true) => CALM_WHEN_SOLVED,
            (true, false) => CALM_IN_A_PILE,
        };
        let mut sleeps = true;
        for (member, (now, later)) in
            region.members.iter().zip(region.now.velocities.iter().zip(&region.later.velocities))
        {
            if !member.active {
                sleeps &= *now == V::ZERO && !self.roster[member.id].held;
                continue;
            }
            let limit = calm_widths * width_of(&self.roster[member.id]);
            let is_slow = now.length_squared().max(later.length_squared()) < limit * limit;
            let is_calm = is_slow && self.roster.details(member.id).attract().is_none();
            let node = self.links.node(member.id);
            node.calm = if is_calm { node.calm + self.clock.dt } else { 0.0 };
            sleeps &= node.calm >= CALM_SECONDS;
        }
        for (member, velocity) in region.members.iter_mut().zip(&mut region.now.velocities) {
            if member.active {
                self.links.node(member.id).asleep = sleeps;
                if sleeps {
                    (*velocity, member.gain) = (V::ZERO, V::ZERO);
                }
            }
        }
    }

    pub(super) fn wake(&mut self, id: Id) {
        if let Some(node) = self.links.nodes.get_mut(id as usize) {
            (node.calm, node.asleep) = (0.0, false);
        }
    }

    /// Wakes a body and those that it touches, between ticks.
    pub(super) fn wake_around(&mut self, id: Id) {
        self.with_touching(id).into_iter().for_each(|id| self.wake(id));
    }
}
