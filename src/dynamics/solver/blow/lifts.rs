//! The rows of a blow that aim for another rate than zero, as to win back depth. Only they can add energy.

use crate::dynamics::solver::contact_rows::ContactRows;
use crate::dynamics::solver::island::Island;
use crate::dynamics::solver::problem::Problem;
use crate::dynamics::state::{
    Contact, LEAST_SINKING, ManifoldPoint, PRECISION, SINKING, SMALL_DEPTH, State, planned_depth,
};
use crate::geometry::Vector;

#[derive(Default)]
pub(super) struct Lifts {
    /// Each with its rate.
    pub rows: Vec<(usize, f64)>,
    /// The share of their [curving speed](ContactRows::curving_speed) at which points must rise, if the whole has proved too much.
    pub reduced: Option<f64>,
}

/// Lifts may always add as much energy as it takes to lift their island.
pub(super) enum Judgement {
    Sound,
    /// They add more than they would if their pairs were free, and must be cut, once, to this share. A light body that spins in a
    /// wedge would otherwise throw heavy ones apart, and spin the faster for it.
    Reduce(f64),
    /// They add more than it takes to give the whole island the fastest rate. A wedge that is all but shut can open only by
    /// flinging its bodies.
    Levered,
}

impl Lifts {
    /// The rate at which a point should open if it is pushed, and the least with which it need not be. `hurry` is one over the
    /// time until the next step.
    #[inline]
    pub fn rates<V: Vector>(
        &self,
        rows: &ContactRows<'_, V>,
        (contact, point, arms): (&Contact<V>, &ManifoldPoint<V>, [V; 2]),
        allowed: f64,
        hurry: f64,
    ) -> [f64; 2] {
        // One that is too deep may still sink a little, and next to nothing once its room is gone.
        let limit = contact.sinking_limit(allowed);
        let (deepest, excess) = (limit.min(planned_depth(allowed)), -point.gap - limit);
        let spare = if excess > 0.0 { LEAST_SINKING } else { SINKING * PRECISION };
        let least = -((point.gap + deepest).max(0.0) + spare * contact.depth) * hurry;
        let closing = -rows.relative(arms).dot(contact.normal);
        if excess > 0.0 && -closing < least {
            // If it sinks even so it must rise, and fast enough that curves do not close it again at once.
            let curving = self.reduced.unwrap_or(1.0) * rows.curving_speed(contact, SMALL_DEPTH * allowed);
            // What is beyond its allowed depth comes from a heap, and is left to the springs. To make that up at once would fling it.
            let excess = excess.min(allowed - limit);
            return [2.0 * excess * hurry + curving, excess * hurry + closing.min(0.5 * curving)];
        }
        [rows.rebound(contact, point, allowed) - (point.gap + limit.min(0.0)).max(0.0) * hurry, least]
    }

    /// What is to be done about the energy that they add in a `problem`'s answer.
    pub fn judge<V: Vector, const N: usize>(
        &self,
        state: &State<V>,
        island: &Island<V>,
        problem: &Problem<N>,
    ) -> Judgement {
        let work: f64 = self.pushed(problem).map(|(row, rate)| problem.rows[row].impulse * rate).sum();
        if work <= 0.0 {
            return Judgement::Sound;
        }
        let (gain, lifting) = (problem.energy()[0] + work, island.lifting_energy(state));
        let if_free = self.pushed(problem).map(|(row, rate)| rate * rate / problem.rows[row].inverse_mass());
        let allowed = lifting + if_free.sum::<f64>();
        if self.reduced.is_none() && gain > allowed {
            return Judgement::Reduce((allowed / gain).sqrt());
        }
        let fastest = self.pushed(problem).map(|(_, rate)| rate.abs()).fold(0.0, f64::max);
        let mass: f64 = island.moving().map(|(_, id)| state.bodies.mass(id)).sum();
        if gain > lifting + mass * fastest * fastest { Judgement::Levered } else { Judgement::Sound }
    }

    fn pushed<const N: usize>(&self, problem: &Problem<N>) -> impl Iterator<Item = (usize, f64)> {
        self.rows.iter().copied().filter(|&(row, rate)| problem.rows[row].impulse * rate > 0.0)
    }
}
