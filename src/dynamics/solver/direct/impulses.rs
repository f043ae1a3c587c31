//! The impulses of a direct solve, and the contacts and limits that they open.

use super::{Direct, bearing, settled};
use crate::dynamics::narrow_phase::parts_at_once;
use crate::dynamics::solver::bulk::Drive;
use crate::dynamics::solver::convergence::{EXACT, Solution};
use crate::dynamics::solver::crush::find_conflict;
use crate::dynamics::solver::island::Island;
use crate::dynamics::solver::joint_rows::{JointRow, Law, has_loop};
use crate::dynamics::solver::problem::{CLOSE, LOCKED};
use crate::dynamics::state::{ContactKind, ManifoldPoint, SETTLING_SECONDS};
use crate::geometry::{NEGLIGIBLE, Vector, VectorExt};

impl<V: Vector, const N: usize> Direct<'_, V, N> {
    /// Gives the members velocities with which no contact closes, and says whether it could.
    pub fn solve_impulses(&mut self) -> bool {
        for drive in self.drives() {
            if !self.needs_impulses(drive) {
                return true;
            }
            self.pose_impulses(drive);
            let solution = self.converge();
            // Joints that give have an answer even to a crush.
            if (drive == Drive::Stalling || (solution != Solution::None && !self.has_blocked_motor(true)))
                && self.outcome.accepts(solution)
                && (self.island.joints.is_empty() || !self.is_locked(LOCKED * LOCKED))
            {
                self.keep_impulses();
                return true;
            }
        }
        false
    }

    /// Whether any contact closes or any joint parts, or a motor lags that its `drive` would catch up. It also sets the solve's tolerances.
    fn needs_impulses(&mut self, drive: Drive) -> bool {
        let (state, mut closes) = (self.state, false);
        for link in &self.island.links {
            let ([a, b], radii) =
                (link.members.map(|it| &self.island.members[it as usize].body), state.radii(link.bodies));
            for (contact, point) in bearing(link) {
                let (aim, arms) =
                    (self.aim_of(link, contact, point, state.clock.dt), contact.arms(point, radii));
                let curving = match contact.kind {
                    ContactKind::Curved => (b.velocity - a.velocity).max_norm(),
                    ContactKind::Turning => {
                        (a.angular_velocity.max_norm() + b.angular_velocity.max_norm()) * a.reach.max(b.reach)
                    }
                    _ => 0.0,
                };
                self.is_curving |= curving.powi(2) > CLOSE * aim.tolerance.powi(2);
                self.tolerance = self.tolerance.min(aim.tolerance);
                let rate = (b.velocity_at(arms[1]) - a.velocity_at(arms[0])).dot(contact.normal);
                closes |= rate < aim.rate - EXACT * aim.tolerance;
            }
        }
        for link in &self.island.joints {
            let (rows, tolerance) = (self.joint_rows(link), self.joint_tolerance(link));
            let is_wrong = |row: JointRow<V>| {
                let rate = rows.rate_to_stop(&row, drive);
                (if matches!(row.law, Law::Limit(_)) { -rate } else { rate.abs() }) > CLOSE * tolerance
            };
            closes |= rows.list_rigid().any(is_wrong);
            self.is_curving |= rows.turning_rate(state) > 0.0;
            self.tolerance = self.tolerance.min(tolerance);
        }
        closes
    }

    fn pose_impulses(&mut self, drive: Drive) {
        let (state, mut problem) = (self.state, std::mem::take(&mut self.work.problem));
        problem.reset(self.island.members.iter().map(|member| member.body.mobility()));
        for link in &self.island.links {
            for (contact, point) in bearing(link) {
                let rows = link.rows(contact, |place| &self.island.members[place].body);
                let mut aim = self.aim_of(link, contact, point, state.clock.dt);
                aim.rate += rows.rebound(contact, point, contact.depth);
                rows.add(&mut problem, contact.arms(point, state.radii(link.bodies)), &aim);
            }
        }
        let bulk = self.bulk().with(drive);
        problem.share_from_here(has_loop(&self.island.joints, &problem.mobilities));
        for link in &self.island.joints {
            let (rows, tolerance) = (self.joint_rows(link), self.joint_tolerance(link));
            for ref row in rows.list_rigid() {
                rows.add_rigid(&mut problem, row, [rows.rate_to_stop(row, drive), tolerance], &bulk);
            }
        }
        self.work.problem = problem;
    }

    fn keep_impulses(&mut self) {
        let (problem, is_grounded) = (&self.work.problem, self.island.is_grounded());
        for (member, change) in self.island.members.iter_mut().zip(&problem.changes) {
            member.body = settled(&member.body, change, is_grounded, self.tolerance);
        }
        self.outcome
            .note_impulses(self.island, (problem, problem.constraints.iter()), |point| !point.is_lifted);
        let mut impulses = problem.rows[self.first_joint_row()..].iter().map(|row| row.impulse);
        for index in 0..self.island.joints.len() {
            let rows = self.joint_rows(&self.island.joints[index]);
            let is_broken = rows.is_broken_by(rows.list_rigid(), &mut impulses);
            self.island.joints[index].load.is_broken = is_broken;
        }
    }

    /// Whether the impulses have failed because a kinematic body leaves no room.
    pub(super) fn finds_crush(&mut self) -> bool {
        if self.is_locked(LOCKED * LOCKED) {
            find_conflict(self.state, self.island, &self.work.problem, self.outcome);
        }
        !self.outcome.crushed.is_empty()
    }

    /// Ends each contact whose points all open so fast that it would rise clear, and likewise lets joints leave their limits.
    pub(super) fn find_parting(&mut self) {
        for (index, side) in (0..self.island.joints.len()).flat_map(|index| [(index, 0), (index, 1)]) {
            let link = &self.island.joints[index];
            if link.load.is_held[side] && self.joint_rows(link).leaves_limit(side) {
                self.island.joints[index].load.leave_limit(side);
            }
        }
        let (state, Island { links, members, now, .. }) = (self.state, &mut *self.island);
        for link in links {
            let ([a, b], radii) =
                (link.members.map(|it| &members[it as usize].body), state.radii(link.bodies));
            for contact in link.contacts.iter_mut().filter(|contact| contact.bears()) {
                let opening = |point: &ManifoldPoint<V>| {
                    let arms = contact.arms(point, radii);
                    (b.velocity_at(arms[1]) - a.velocity_at(arms[0])).dot(contact.normal)
                };
                // A point is followed, and lifted, with errors of about this speed.
                let least = if contact.turns() {
                    contact.depth / SETTLING_SECONDS
                } else {
                    NEGLIGIBLE * self.tolerance
                };
                let near =
                    contact.points.iter().filter(|point| !point.is_lifted || point.gap <= contact.depth);
                let slowest = near.map(opening).reduce(f64::min).filter(|&rate| rate > least);
                if slowest
                    .is_some_and(|rate| parts_at_once(state, &state.contacts[link.pair], contact, rate, *now))
                {
                    self.outcome.parted.push((link.bodies, contact.subshape));
                    contact.unload();
                    contact.points.iter_mut().for_each(|point| point.is_lifted = true);
                }
            }
        }
    }
}
