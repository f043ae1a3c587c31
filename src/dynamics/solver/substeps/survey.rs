//! What a step must know of an island's bodies as a whole, before it can begin.

use std::ops::Range;

use super::batches::Units;
use crate::dynamics::solver::island::{Island, Role};
use crate::dynamics::solver::span::stepping_rate;
use crate::dynamics::state::{Regime, State};
use crate::geometry::{Vector, VectorExt};

#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// The steps a second that any of them needs.
    pub rate: f64,
    /// Of them all together.
    pub weight: f64,
    /// The sum of the sizes of their momenta, if there are joints.
    pub momentum: f64,
    /// The shortest substep that any last had, or infinity.
    pub substep: f64,
    /// Whether none was stepped in the last tick.
    pub is_waking: bool,
    pub fastest: f64,
    /// The energy that they have gained, and have yet to give back.
    pub surplus: f64,
    /// The least and the greatest that is not zero.
    mobilities: [f64; 2],
}

impl Default for Survey {
    /// Of no bodies.
    fn default() -> Self {
        let mobilities = [f64::MAX, f64::MIN_POSITIVE];
        Self {
            rate: 0.0,
            weight: 0.0,
            momentum: 0.0,
            substep: f64::INFINITY,
            is_waking: true,
            fastest: 0.0,
            surplus: 0.0,
            mobilities,
        }
    }
}

impl Survey {
    /// Of the members at some `places`.
    pub fn of<V: Vector>(state: &State<V>, island: &Island<V>, places: Range<usize>) -> Self {
        let is_heap = !island.is_small();
        let of_one = |place: usize| {
            let ((id, role), body) = (island.roster[place], &island.members[place].body);
            let mut own = Self { fastest: body.speed(), ..Self::default() };
            if body.mobility() > 0.0 {
                own.mobilities = [body.mobility(); 2];
            }
            if role != Role::Ground {
                (own.rate, own.weight) = (stepping_rate(state, id, is_heap), state.weight(id));
                own.momentum =
                    if island.joints.is_empty() { 0.0 } else { state.bodies.mass(id) * own.fastest };
                if let Regime::Stepped { substep, surplus, .. } = state.regime_of(id) {
                    own.surplus = surplus;
                    (own.substep, own.is_waking) = (substep, state.contacts.nodes[id as usize].asleep);
                }
            }
            own
        };
        places.map(of_one).fold(Self::default(), Self::and)
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self {
            rate: self.rate.max(other.rate),
            weight: self.weight + other.weight,
            momentum: self.momentum + other.momentum,
            substep: self.substep.min(other.substep),
            is_waking: self.is_waking && other.is_waking,
            fastest: self.fastest.max(other.fastest),
            surplus: self.surplus + other.surplus,
            mobilities: [
                self.mobilities[0].min(other.mobilities[0]),
                self.mobilities[1].max(other.mobilities[1]),
            ],
        }
    }

    /// Units in which the island's masses and speeds are about 1, in a step that takes some `time`.
    pub fn units<V: Vector>(&self, state: &State<V>, island: &Island<V>, time: f64) -> Units {
        let depth = island.links.first().map(|link| link.contacts[0].depth);
        let give = depth.or(island.joints.first().map(|link| link.depth)).unwrap_or(1.0) / time;
        let speed = self.fastest.max(give + state.laws.gravity.max_norm() * time);
        Units { root_of_mass: 1.0 / (self.mobilities[0] * self.mobilities[1]).sqrt(), speed, time }
    }
}
