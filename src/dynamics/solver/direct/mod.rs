//! The direct solve: the [`impulses`] that stop an island's contacts closing and its joints parting now, and then the steady
//! [`forces`] that keep them so over the next step. Where bodies turn, the forces also answer the [`curvature`] of their paths.

mod curvature;
mod forces;
mod impulses;

use super::body::SolverBody;
use super::bulk::{Bulk, Drive};
use super::contact_rows::Aim;
use super::convergence::{EXACT, Effort, RELAXATIONS, Solution, Workspace};
use super::island::{Island, Link};
use super::joint_rows::{JointLink, JointRows, motor_stalls};
use super::outcome::Outcome;
use super::problem::{CLOSE, LEAST_TOLERANCE};
use super::rattle::{Stride, finish_joints, finish_last_step};
use super::span::USUAL_TICK;
use crate::dynamics::state::{
    Contact, JointLoad, MAX_ITERATIONS, ManifoldPoint, PRECISION, SINK_DEPTH, SINKING, SMALL_DEPTH, State,
};
use crate::geometry::{NEGLIGIBLE, Vector, VectorExt};

/// Buffers, each with an entry for every member.
#[derive(Default)]
pub(super) struct Buffers<V: Vector> {
    /// As the step would end with no contacts, and the accelerations that lead there.
    later: Vec<SolverBody<V>>,
    free: Vec<[V; 2]>,
    strides: Vec<Stride<V>>,
    /// This has one for every point that bears: its curvature, as a bias.
    curvatures: Vec<V>,
    /// And this for every row of a joint.
    joint_curvatures: Vec<f64>,
    /// And this for every joint: its load before the solve.
    loads: Vec<JointLoad<V>>,
}

/// One direct solve.
pub(super) struct Direct<'a, V: Vector, const N: usize> {
    state: &'a State<V>,
    island: &'a mut Island<V>,
    buffers: &'a mut Buffers<V>,
    work: &'a mut Workspace<N>,
    outcome: &'a mut Outcome<V>,
    /// About the greatest speed that it deals with, and the least tolerance of any contact.
    fastest: f64,
    tolerance: f64,
    is_curving: bool,
}

/// The points of a link that take part, each with its contact.
fn bearing<V: Vector>(link: &Link<V>) -> impl Iterator<Item = (&Contact<V>, &ManifoldPoint<V>)> {
    let contacts = link.contacts.iter().filter(|contact| contact.bears());
    contacts.flat_map(|contact| contact.points.iter().filter(|it| !it.is_lifted).map(move |it| (contact, it)))
}

impl<'a, V: Vector, const N: usize> Direct<'a, V, N> {
    /// Finishes the island's last step and measures it, unless that step has gone wrong or a joint is torn.
    pub fn begin(
        state: &'a State<V>,
        island: &'a mut Island<V>,
        (buffers, work): (&'a mut Buffers<V>, &'a mut Workspace<N>),
        outcome: &'a mut Outcome<V>,
    ) -> Option<Self> {
        let pulls =
            island.roster.iter().map(|it| state.free_acceleration(it.0).max_norm()).fold(0.0, f64::max);
        let fastest = island.members.iter().map(|it| it.body.speed()).fold(0.0, f64::max)
            + pulls * state.clock.dt
            + island.joints.iter().map(|link| state.joints[link.id].motor_speed()).fold(0.0, f64::max);
        finish_last_step(state, island, &mut buffers.free, fastest).then_some(())?;
        finish_joints(state, island);
        (island.mending_speed(state) == 0.0).then_some(())?;
        island.links.iter_mut().for_each(|link| link.measure(state, &island.members, island.now));
        outcome.is_exact = true;
        Some(Self {
            state,
            island,
            buffers,
            work,
            outcome,
            fastest,
            tolerance: f64::INFINITY,
            is_curving: false,
        })
    }

    /// Returns false if it finds neither an answer nor a crush.
    pub fn solve(mut self) -> bool {
        if !self.solve_impulses() {
            return self.finds_crush();
        }
        self.find_parting();
        self.solve_forces()
    }

    /// The speed that covers a [small depth](SMALL_DEPTH) in a tick.
    fn tolerance_of(&self, depth: f64) -> f64 {
        let tolerance = SMALL_DEPTH * depth / self.state.clock.dt.max(USUAL_TICK);
        if self.fastest > 0.0 {
            tolerance.clamp(LEAST_TOLERANCE * self.fastest, self.fastest)
        } else {
            tolerance
        }
    }

    /// The errors of a chain add up, so a joint has less.
    fn joint_tolerance(&self, link: &JointLink<V>) -> f64 {
        self.tolerance_of(PRECISION * link.depth)
    }

    fn joint_rows<'b>(&'b self, link: &'b JointLink<V>) -> JointRows<'b, V> {
        link.rows(self.state, |place| self.island.members[place].body)
    }

    fn bulk(&self) -> Bulk {
        Bulk::of(
            (self.state, self.island.now),
            (&self.island.joints, self.is_curving),
            self.island.roster.iter().map(|it| it.0),
            self.fastest,
        )
    }

    /// What a point asks of its velocity, so as not to sink in `length` seconds. One with no room may still sink negligibly.
    fn aim_of(&self, link: &Link<V>, contact: &Contact<V>, point: &ManifoldPoint<V>, length: f64) -> Aim<V> {
        let (closed, share) = if contact.turns() { (PRECISION, SINKING) } else { (NEGLIGIBLE, 0.5) };
        let room = share * f64::from(contact.may_sink) * (point.gap.min(0.0) + SINK_DEPTH * contact.depth);
        Aim {
            rate: if point.gap > closed * contact.depth { -point.gap / length } else { 0.0 },
            least_rate: -(point.gap.max(0.0) + room.max(NEGLIGIBLE * contact.depth)) / length,
            tolerance: self.tolerance_of(contact.depth),
            bias: self.state.belt(link.bodies, contact.normal),
            ..Aim::default()
        }
    }

    /// An island that moves over curves need only come close, since its normals are followed only step by step. It takes
    /// gravity to hide the energy that such a solve may make. Substeps then do as well as a long search, as they do wherever
    /// colliders turn, unless it [needs true forces](Island::needs_true_forces).
    fn converge(&mut self) -> Solution {
        let (island, has_weight) = (&*self.island, self.state.laws.gravity != V::ZERO);
        let is_rough = self.is_curving && (has_weight || island.links.is_empty());
        let effort = match (island.links.is_empty(), island.needs_true_forces(self.state)) {
            _ if !is_rough && !island.has_turning_contact() => Effort::Full,
            (false, true) if is_rough => Effort::Lagging,
            (false, true) => Effort::Budget(usize::MAX),
            (false, false) if self.is_curving => {
                Effort::Budget((RELAXATIONS / self.work.problem.constraints.len().max(1)).max(2))
            }
            _ => Effort::Budget(MAX_ITERATIONS),
        };
        self.work.solve_within(if is_rough { CLOSE } else { EXACT }, effort)
    }

    /// Those to try, in turn.
    fn drives(&self) -> impl Iterator<Item = Drive> + use<V, N> {
        let is_unlimited = |link: &JointLink<V>| self.state.joints[link.id].laws.has_unlimited_motor();
        self.island
            .joints
            .iter()
            .any(is_unlimited)
            .then_some(Drive::Full)
            .into_iter()
            .chain([Drive::Stalling])
    }

    /// Whether a motor with no limit stalls in the problem, which may have `only_rigid` rows.
    fn has_blocked_motor(&self, only_rigid: bool) -> bool {
        let mut constraints = self.work.problem.constraints[self.first_joint_constraint()..].iter();
        self.island.joints.iter().map(|link| self.joint_rows(link)).any(|rows| {
            let stalls = match only_rigid {
                true => motor_stalls(rows.list_rigid(), &mut constraints),
                false => motor_stalls(rows.list(), &mut constraints),
            };
            stalls && rows.joint.laws.has_unlimited_motor()
        })
    }

    /// The constraints of the joints come after those of the contacts.
    fn first_joint_constraint(&self) -> usize {
        let links = self.island.links.iter().filter(|_| !self.island.joints.is_empty());
        links.map(|link| bearing(link).count() * link.surface.constraints()).sum()
    }

    fn first_joint_row(&self) -> usize {
        let problem = &self.work.problem;
        problem
            .constraints
            .get(self.first_joint_constraint())
            .map_or(problem.rows.len(), |it| it.rows().start)
    }

    /// Whether any impulse would give the whole island so many `times` its fastest speed.
    fn is_locked(&self, times: f64) -> bool {
        let (problem, mass) = (&self.work.problem, self.work.problem.mass());
        let rows = if self.island.joints.is_empty() {
            &problem.rows[..]
        } else {
            &problem.rows[..self.first_joint_row()]
        };
        rows.iter().any(|row| row.impulse > times * mass * self.fastest)
    }

    /// Only forces that `are_final` can break a joint.
    fn keep_joint_forces(&mut self, length: f64, are_final: bool) {
        let problem = &self.work.problem;
        let mut constraints = problem.constraints[self.first_joint_constraint()..].iter();
        let mut forces = constraints.clone().map(|it| problem.rows[it.rows().start].impulse / length);
        for index in 0..self.island.joints.len() {
            let rows = self.joint_rows(&self.island.joints[index]);
            let found = rows.forces_of(rows.list(), &mut forces);
            let stalls = motor_stalls(rows.list(), &mut constraints);
            let JointLink { id, load, .. } = &mut self.island.joints[index];
            load.forces = found;
            if are_final {
                (load.is_unfinished, load.is_new, load.may_lag) = (true, false, stalls);
                // A little is taken off, so that rounding does not add a step.
                load.step_rate =
                    if self.island.now == 0.0 { (1.0 - NEGLIGIBLE) / length } else { load.step_rate };
                load.is_broken |= self.state.joints[*id].is_overloaded(load);
            }
        }
    }
}

/// A body after a `change` of its velocities. If only rounding is left of them, and the island `is_grounded`, it is still.
#[inline]
fn settled<V: Vector, const N: usize>(
    body: &SolverBody<V>,
    change: &[f64; N],
    is_grounded: bool,
    tolerance: f64,
) -> SolverBody<V> {
    let changed = body.sped_up(body.gain(change));
    match is_grounded && body.mobility() > 0.0 && changed.speed() <= NEGLIGIBLE * tolerance {
        true => changed.sped_up([-changed.velocity, -changed.angular_velocity]),
        false => changed,
    }
}
