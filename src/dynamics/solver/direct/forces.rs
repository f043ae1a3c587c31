//! The forces of a direct solve, which are found as the impulses of a whole step, and the legs that they give.

use super::curvature::Verdict;
use super::{Buffers, Direct, settled};
use crate::dynamics::solver::body::SolverBody;
use crate::dynamics::solver::bulk::Drive;
use crate::dynamics::solver::contact_rows::Axes;
use crate::dynamics::solver::island::Role;
use crate::dynamics::solver::joint_rows::has_loop;
use crate::dynamics::solver::outcome::NewLeg;
use crate::dynamics::solver::problem::{Bound, LOCKED, Problem};
use crate::dynamics::solver::span::{dampings, direct_length, free_accelerations, share_left};
use crate::dynamics::state::{Contact, ContactKind, SETTLING_SECONDS, SINK_DEPTH, SMALL_DEPTH, Step};
use crate::geometry::{Path, Vector, VectorExt};

/// A slip that covers more than this share of the allowed depth in a tick keeps its direction, and ends as an event at its
/// true time. Its target speed is its own over this. That keeps friction at the Coulomb limit for the whole step.
const SLIP_DEPTH: f64 = 1e-3;

impl<V: Vector, const N: usize> Direct<'_, V, N> {
    pub(super) fn solve_forces(&mut self) -> bool {
        self.buffers.loads.clear();
        self.buffers.loads.extend(self.island.joints.iter().map(|link| link.load));
        let is_exact = self.outcome.is_exact;
        for drive in self.drives() {
            let length = self.find_forces(drive);
            if let Some(length) =
                length.filter(|_| drive == Drive::Stalling || !self.has_blocked_motor(false))
            {
                self.keep_forces(length);
                self.list_legs(length);
                return true;
            }
            // Nothing must be warm started from forces that were no answer.
            self.island.joints.iter_mut().zip(&self.buffers.loads).for_each(|(link, &load)| link.load = load);
            self.outcome.is_exact = is_exact;
        }
        false
    }

    fn has_strides(&self) -> bool {
        self.island.has_turning_contact() || !self.island.joints.is_empty()
    }

    /// Returns the length of the step, if it has an answer.
    fn find_forces(&mut self, drive: Drive) -> Option<f64> {
        let (has_strides, mut length) = (self.has_strides(), direct_length(self.state, self.island));
        let is_solved = loop {
            self.pose_forces(length, drive);
            match if has_strides {
                self.solve_with_curvature(length)
            } else {
                Verdict::Solved(self.converge())
            } {
                Verdict::Solved(solution) => break self.outcome.accepts(solution),
                Verdict::TooLong(needed) => length = needed,
                Verdict::Failed => break false,
            }
        };
        (is_solved && !(self.is_curving && self.is_locked(LOCKED))).then_some(length)
    }

    fn pose_forces(&mut self, length: f64, drive: Drive) {
        let (state, Buffers { later, free, curvatures, joint_curvatures, .. }) =
            (self.state, &mut *self.buffers);
        curvatures.clear();
        joint_curvatures.clear();
        later.clear();
        free.clear();
        for (&(id, role), member) in self.island.roster.iter().zip(&self.island.members) {
            let (accelerations, body) = match role {
                Role::Free => (
                    free_accelerations(state, (id, &member.body), [self.island.now, length]),
                    member.body.damped(dampings(state, id).map(|rate| share_left(rate * length))),
                ),
                _ => {
                    ([state.bodies[id].path.acceleration, state.bodies.angular_acceleration(id)], member.body)
                }
            };
            later.push(body.sped_up(accelerations.map(|it| it * length)));
            free.push(accelerations);
        }
        let mut problem = std::mem::take(&mut self.work.problem);
        problem.reset(self.buffers.later.iter().map(SolverBody::mobility));
        // A table's legs bear its weight evenly only if their contacts do.
        problem.share_from_here(self.island.needs_true_forces(state));
        for index in 0..self.island.links.len() {
            self.pose_link(&mut problem, index, length);
        }
        let bulk = self.bulk().with(drive);
        problem.share_from_here(has_loop(&self.island.joints, &problem.mobilities));
        let share = self
            .island
            .joints
            .iter()
            .map(|link| self.joint_rows(link).share_made_up(length, state.clock.dt))
            .fold(1.0, f64::min);
        for link in &self.island.joints {
            let later = link.rows(state, |place| self.buffers.later[place]);
            self.joint_rows(link).add_step(
                &mut problem,
                &later,
                [length, self.joint_tolerance(link), share],
                (&bulk, state.clock.dt),
            );
        }
        problem.warm_start();
        // A hub's acceleration had those forces in it already.
        for (change, _) in
            problem.changes.iter_mut().zip(&self.island.roster).filter(|it| it.1.1 == Role::Hub)
        {
            *change = [0.0; N];
        }
        self.work.problem = problem;
    }

    fn pose_link(&mut self, problem: &mut Problem<N>, index: usize, length: f64) {
        let mut contacts = std::mem::take(&mut self.island.links[index].contacts);
        let (link, dt) = (&self.island.links[index], self.state.clock.dt);
        let ([a, b], radii) =
            (link.members.map(|it| &self.island.members[it as usize].body), self.state.radii(link.bodies));
        // A pair that turns fast makes its errors fast, and so must make them up as it turns.
        let (turn, has_weight) = (
            (b.angular_velocity - a.angular_velocity).max_norm() * length,
            self.state.laws.gravity != V::ZERO,
        );
        for contact in contacts.iter_mut().filter(|contact| contact.bears()) {
            let rows = link.rows(contact, |place| &self.buffers.later[place]);
            for place in 0..contact.points.len() {
                let point = &contact.points[place];
                if point.is_lifted {
                    continue;
                }
                let (mut aim, arms) = (self.aim_of(link, contact, point, length), contact.arms(point, radii));
                let relative = b.velocity_at(arms[1]) - a.velocity_at(arms[0]);
                let rate = relative.dot(contact.normal);
                let slip = relative - contact.normal * rate + aim.bias;
                // With no weight to bring it back, a body that is lifted drifts off. So it is, only if it is too deep to stay.
                let settles = has_weight || point.gap < -SINK_DEPTH * contact.depth;
                let share = (turn + f64::from(settles) * length / SETTLING_SECONDS).min(1.0);
                // The mean of its rates now and at the end must take it to where it should be.
                let rise = if point.gap > 0.0 { -point.gap } else { recovery(contact, point.gap, share) };
                if contact.turns() || rise > 0.0 {
                    let wanted = 2.0 * rise / length - rate;
                    (aim.rate, aim.least_rate) =
                        (wanted, wanted.min(0.0) + aim.least_rate + point.gap.max(0.0) / length);
                    self.outcome.is_exact &= rise <= 0.0;
                }
                let is_timed = contact.may_stop() && link.surface.friction > 0.0;
                // A point whose normal changes is left with a little slip by each step, which is no slide.
                let is_error = contact.kind != ContactKind::Flat
                    && self.is_curving
                    && !point.slips
                    && slip.max_norm() < aim.tolerance;
                let slips = is_timed && !is_error && slip.max_norm() * dt > SLIP_DEPTH * contact.depth;
                if slips {
                    aim.bias += slip * ((self.fastest / slip.max_norm()).max(1.0) / SLIP_DEPTH);
                }
                aim.guess = [point.force * length, point.torque * length];
                rows.add(problem, arms, &aim);
                self.outcome.revised.extend((slips && !point.slips).then_some(link.pair));
                contact.points[place].slips = slips;
            }
        }
        self.island.links[index].contacts = contacts;
    }

    fn keep_forces(&mut self, length: f64) {
        self.keep_joint_forces(length, true);
        let (problem, time) = (&self.work.problem, self.state.clock.start() + self.island.now);
        let mut impulses = problem.rows.iter().map(|row| row.impulse / length);
        for link in &mut self.island.links {
            for contact in link.contacts.iter_mut().filter(|contact| contact.bears()) {
                let axes = Axes::around(contact.normal);
                contact.solved_at = Some(time);
                for point in &mut contact.points {
                    [point.force, point.torque] = if point.is_lifted {
                        [V::ZERO; 2]
                    } else {
                        axes.wrench(&link.surface, &mut impulses)
                    };
                    point.slips &= point.force != V::ZERO;
                }
            }
        }
        let mut cones = problem.constraints.iter().filter(|it| matches!(it.bound, Bound::Cone { .. }));
        self.outcome.brakes =
            cones.any(|it| !it.holds && problem.rows[it.rows()].iter().any(|row| row.impulse != 0.0));
    }

    fn list_legs(&mut self, length: f64) {
        let (state, now, is_grounded) = (self.state, self.island.now, self.island.is_grounded());
        if !self.has_strides() && self.island.turns() {
            self.find_strides(length, false);
        }
        let step = (!state.clock.is_at_end(now + length)).then_some(Step::exact(now, now + length));
        for (place, id) in self.island.moving() {
            let (member, change) = (&self.island.members[place], &self.work.problem.changes[place]);
            let (start, later) =
                (&member.body, settled(&self.buffers.later[place], change, is_grounded, self.tolerance));
            // Free flight must not pick up the rounding of a subtraction.
            let [acceleration, angular] = match *change == [0.0; N] {
                true => self.buffers.free[place],
                false => [later.velocity - start.velocity, later.angular_velocity - start.angular_velocity]
                    .map(|it| it / length),
            };
            let path = Path { position: member.position, velocity: start.velocity, acceleration };
            let mut leg = NewLeg { id, path, turning: [start.angular_velocity, angular], torque: None, step };
            let precesses = start.is_turned() && leg.turning != [V::ZERO; 2];
            if let Some(rotor) = state.bodies.rotor(id).filter(|rotor| rotor.precesses && precesses) {
                leg.torque =
                    Some(rotor.momentum(&rotor.spin.rotation_at(now - state.bodies[id].since), angular));
                leg.turning[1] =
                    (self.buffers.strides[place].turn / length - start.angular_velocity) * (2.0 / length);
            }
            self.outcome.legs.push(leg);
        }
    }
}

/// How far a point with this `gap` should rise in a step, which makes up a `share` of its error.
fn recovery<V: Vector>(contact: &Contact<V>, gap: f64, share: f64) -> f64 {
    let Contact { first_gap, depth, .. } = *contact;
    let deep = first_gap.min((SMALL_DEPTH - 1.0) * depth);
    let level = match contact.turns() {
        true => (first_gap - SMALL_DEPTH * depth).max(deep),
        // What does not turn has no errors to make up, unless it has come out of a heap.
        false if gap < -SINK_DEPTH * depth => deep,
        false => gap,
    };
    (level - gap).max(0.0) * share
}
