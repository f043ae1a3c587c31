//! Solving for forces again and again, until they agree with the turning that they cause.

use super::{Buffers, Direct, bearing};
use crate::dynamics::solver::contact_rows::Axes;
use crate::dynamics::solver::convergence::Solution;
use crate::dynamics::solver::island::Island;
use crate::dynamics::solver::joint_steps::MAX_STIFF_STEPS;
use crate::dynamics::solver::newton::MAX_STALLS;
use crate::dynamics::solver::problem::{CLOSE, LOCKED};
use crate::dynamics::solver::rattle::{Stride, curvature, moves};
use crate::dynamics::solver::span::{joint_rates, length_at};
use crate::dynamics::state::{JointForces, MAX_ITERATIONS};
use crate::geometry::{Vector, VectorExt};

/// What has come of one try at a step's forces.
pub(super) enum Verdict {
    Solved(Solution),
    /// The step must have this length.
    TooLong(f64),
    Failed,
}

impl<V: Vector, const N: usize> Direct<'_, V, N> {
    /// The forces change how the bodies turn, and that changes the forces.
    pub(super) fn solve_with_curvature(&mut self, length: f64) -> Verdict {
        let has_joints = !self.island.joints.is_empty();
        self.find_strides(length, has_joints);
        self.bend(length);
        for round in 0..if self.island.links.is_empty() { MAX_ITERATIONS } else { MAX_STALLS } {
            let solution = self.converge();
            if solution == Solution::None {
                break;
            }
            self.find_strides(length, false);
            let is_done = self.bend(length) <= CLOSE;
            if let Some(verdict) =
                (has_joints && (is_done || round == 0)).then(|| self.judge_length(length)).flatten()
            {
                return verdict;
            }
            if is_done {
                return Verdict::Solved(solution);
            }
        }
        Verdict::Failed
    }

    /// What is wrong with the `length` of a step, if the joints need a much shorter one under the forces that have been found.
    fn judge_length(&mut self, length: f64) -> Option<Verdict> {
        self.keep_joint_forces(length, false);
        let ending = |place: usize| {
            let body = &self.buffers.later[place];
            body.sped_up(body.gain(&self.work.problem.changes[place]))
        };
        let ([rate, of_loads], dt) = (joint_rates(self.state, self.island, ending), self.state.clock.dt);
        match length_at(rate, dt, self.island.now) {
            _ if of_loads * dt > 2.0 * MAX_STIFF_STEPS || self.joints_are_locked() => Some(Verdict::Failed),
            needed => (needed < 0.5 * length).then_some(Verdict::TooLong(needed)),
        }
    }

    /// Whether the joints are all but [locked](LOCKED), by their forces. Motors and springs may give them more.
    fn joints_are_locked(&self) -> bool {
        let loads = || self.island.joints.iter().map(|link| &link.load.forces);
        let driving: f64 = loads().map(JointForces::driving).sum();
        let most = LOCKED * (self.work.problem.mass() * self.fastest / self.state.clock.dt + driving);
        loads().any(|load| load.force.length() + load.limits[0] + load.limits[1] > most)
    }

    /// Gives each point's rows the curvature of the strides. Returns the greatest change that
    /// this makes to a point that bears or would sink, as a share of its tolerance.
    fn bend(&mut self, length: f64) -> f64 {
        let (problem, Buffers { strides, curvatures, joint_curvatures, .. }) =
            (&mut self.work.problem, &mut *self.buffers);
        let (mut next, mut count, mut worst) = (0, 0, 0.0f64);
        for link in &self.island.links {
            let members = link.members.map(|place| &self.island.members[place as usize]);
            let strides = link.members.map(|place| &strides[place as usize]);
            for (contact, point) in bearing(link) {
                let bias = curvature(contact, point, members, strides) * (2.0 / length);
                curvatures.resize(curvatures.len().max(count + 1), V::ZERO);
                let change = bias - std::mem::replace(&mut curvatures[count], bias);
                let constraint = problem.constraints[next];
                Axes::around(contact.normal).add_bias(
                    &link.surface,
                    &mut problem.rows[constraint.rows().start..],
                    change,
                );
                if constraint.holds || !problem.is_harmless(&constraint) {
                    worst = worst.max(change.max_norm() / constraint.tolerance);
                }
                (next, count) = (next + link.surface.constraints(), count + 1);
            }
        }
        joint_curvatures.resize(problem.constraints.len() - next, 0.0);
        let mut known = problem.constraints[next..].iter().zip(joint_curvatures);
        for link in &self.island.joints {
            let rows = link.rows(self.state, |place| self.island.members[place].body);
            let curvature = rows.curvature(moves(link, strides));
            for (ref row, (constraint, known)) in rows.list().zip(&mut known) {
                let bias = curvature(row) * (2.0 / length);
                let change = bias - std::mem::replace(known, bias);
                problem.rows[constraint.rows().start].bias += change;
                // Its tolerance is tight already.
                worst = worst.max(CLOSE * change.abs() / constraint.tolerance);
            }
        }
        worst
    }

    /// Under the forces that the problem now has; or as a `guess`, with the accelerations of the last legs. Forces that are a little
    /// out would throw a light link far off its joints, and no curvature can be found from there.
    pub(super) fn find_strides(&mut self, length: f64, guess: bool) {
        let (Island { roster, members, now, .. }, Buffers { later, free, strides, .. }) =
            (&*self.island, &mut *self.buffers);
        strides.clear();
        strides.extend(members.iter().enumerate().map(|(place, member)| {
            let (free, forced) = (free[place], later[place].gain(&self.work.problem.changes[place]));
            let (id, bodies) = (roster[place].0, &self.state.bodies);
            let gain = match guess {
                true => [bodies[id].path.acceleration, bodies.angular_acceleration(id)].map(|it| it * length),
                false => [0, 1].map(|part| free[part] * length + forced[part]),
            };
            Stride::of(self.state, id, member, gain, [*now, length])
        }));
    }
}
