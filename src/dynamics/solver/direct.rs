//! The direct solve: the impulses that stop an island's contacts closing and its joints parting now, and then the steady forces that keep them
//! from closing over the next step. The forces are found as the impulses of that whole step.

use super::body::SolverBody;
use super::bulk::Bulk;
use super::contact_rows::{Aim, Axes};
use super::convergence::{EXACT, RELAXATIONS, Solution, Workspace};
use super::crush::find_conflict;
use super::island::{Island, Link, Role};
use super::joint_rows::{JointLink, JointRow, JointRows, Law};
use super::joint_steps::MAX_STIFF_STEPS;
use super::newton::MAX_STALLS;
use super::outcome::{NewLeg, Outcome};
use super::problem::{Bound, CLOSE, LEAST_TOLERANCE, Problem};
use super::rattle::{Stride, curvature, finish_joints, finish_last_step, moves};
use super::span::{
    USUAL_TICK, dampings, direct_length, free_accelerations, joint_rates, length_at, share_left,
};
use crate::dynamics::narrow_phase::parts_at_once;
use crate::dynamics::state::{
    Contact, ContactKind, JointForces, JointLoad, MAX_ITERATIONS, ManifoldPoint, PRECISION, SETTLING_SECONDS,
    SINK_DEPTH, SINKING, SMALL_DEPTH, State, Step,
};
use crate::geometry::{NEGLIGIBLE, Path, Vector, VectorExt};

/// A slip that covers more than this share of the allowed depth in a tick keeps its direction, and ends as an event at its
/// true time. Its target speed is its own over this. That keeps friction at the Coulomb limit for the whole step.
const SLIP_DEPTH: f64 = 1e-3;

/// An island is all but locked if a contact's impulse would give the whole of it this many times its fastest speed. Such
/// forces balance only until it has moved. At the square of this, it has no room at all.
pub(super) const LOCKED: f64 = 30.0;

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

/// What has come of one try at a step's forces.
enum Verdict {
    Solved(Solution),
    /// The step must have this length.
    TooLong(f64),
    Failed,
}

/// The points of a link that take part, each with its contact.
fn bearing<V: Vector>(link: &Link<V>) -> impl Iterator<Item = (&Contact<V>, &ManifoldPoint<V>)> {
    let contacts = link.contacts.iter().filter(|contact| contact.bears());
    contacts.flat_map(|contact| contact.points.iter().filter(|it| !it.is_lifted).map(move |it| (contact, it)))
}

impl<'a, V: Vector, const N: usize> Direct<'a, V, N> {
    /// Finishes the island's last step and measures it, unless that step has gone wrong.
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
        let fastest = fastest + island.mending_speed(state);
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
        self.buffers.loads.clear();
        self.buffers.loads.extend(self.island.joints.iter().map(|link| link.load));
        let is_solved = self.solve_forces();
        // Substeps must not be warm started from forces that were no answer.
        self.island
            .joints
            .iter_mut()
            .zip(&self.buffers.loads)
            .filter(|_| !is_solved)
            .for_each(|(link, &load)| link.load = load);
        is_solved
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
    /// colliders turn.
    fn converge(&mut self) -> Solution {
        if self.island.links.is_empty() && self.is_curving {
            return self.work.solve_within(CLOSE, Some(MAX_ITERATIONS));
        }
        let is_rough = self.is_curving && self.state.laws.gravity != V::ZERO;
        let enough = if is_rough { CLOSE } else { EXACT };
        let budget = (is_rough || self.island.has_turning_contact()).then(|| match self.is_curving {
            true => (RELAXATIONS / self.work.problem.constraints.len().max(1)).max(2),
            false => MAX_ITERATIONS,
        });
        self.work.solve_within(enough, budget)
    }

    /// Gives the members velocities with which no contact closes, and says whether it could.
    pub fn solve_impulses(&mut self) -> bool {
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
                let rate = rows.rate_to_stop(&row);
                (if matches!(row.law, Law::Limit(_)) { -rate } else { rate.abs() }) > CLOSE * tolerance
            };
            closes |= rows.list_rigid().any(is_wrong);
            self.is_curving |= rows.turning_rate(state) > 0.0;
            self.tolerance = self.tolerance.min(tolerance);
        }
        if !closes {
            return true;
        }
        let mut problem = std::mem::take(&mut self.work.problem);
        problem.reset(self.island.members.iter().map(|member| member.body.mobility()));
        for link in &self.island.links {
            for (contact, point) in bearing(link) {
                let rows = link.rows(contact, |place| &self.island.members[place].body);
                let mut aim = self.aim_of(link, contact, point, state.clock.dt);
                aim.rate += rows.rebound(contact, point, contact.depth);
                rows.add(&mut problem, contact.arms(point, state.radii(link.bodies)), &aim);
            }
        }
        let bulk = self.bulk();
        for link in &self.island.joints {
            let (rows, tolerance) = (self.joint_rows(link), self.joint_tolerance(link));
            for ref row in rows.list_rigid() {
                rows.add_rigid(&mut problem, row, [rows.rate_to_stop(row), tolerance], &bulk);
            }
        }
        self.work.problem = problem;
        let solution = self.converge();
        // Joints that give have an answer even to a crush.
        let is_solved = self.outcome.accepts(solution)
            && (self.island.joints.is_empty() || !self.is_locked(LOCKED * LOCKED));
        if is_solved {
            self.keep_impulses();
        }
        is_solved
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

    /// The rows of the joints come after those of the contacts.
    fn first_joint_row(&self) -> usize {
        let (links, problem) =
            (self.island.links.iter().filter(|_| !self.island.joints.is_empty()), &self.work.problem);
        let before = links.map(|link| bearing(link).count() * link.surface.constraints()).sum::<usize>();
        problem.constraints.get(before).map_or(problem.rows.len(), |first| first.rows().start)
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

    /// The same for the joints, by their forces. Motors and springs may give them more.
    fn is_torn(&self) -> bool {
        let loads = || self.island.joints.iter().map(|link| &link.load.forces);
        let driving: f64 = loads().map(JointForces::driving).sum();
        let most = LOCKED * (self.work.problem.mass() * self.fastest / self.state.clock.dt + driving);
        loads().any(|load| load.force.length() + load.limits[0] + load.limits[1] > most)
    }

    /// Whether the impulses have failed because a kinematic body leaves no room.
    fn finds_crush(&mut self) -> bool {
        if self.is_locked(LOCKED * LOCKED) {
            find_conflict(self.state, self.island, &self.work.problem, self.outcome);
        }
        !self.outcome.crushed.is_empty()
    }

    fn solve_forces(&mut self) -> bool {
        let turns = self.island.has_turning_contact() || !self.island.joints.is_empty();
        let mut length = direct_length(self.state, self.island);
        let is_solved = loop {
            self.pose_forces(length);
            match if turns { self.solve_with_curvature(length) } else { Verdict::Solved(self.converge()) } {
                Verdict::Solved(solution) => break self.outcome.accepts(solution),
                Verdict::TooLong(needed) => length = needed,
                Verdict::Failed => break false,
            }
        };
        let is_solved = is_solved && !(self.is_curving && self.is_locked(LOCKED));
        if is_solved {
            self.keep_forces(length);
            self.list_legs(length, turns);
        }
        is_solved
    }

    /// The forces change how the bodies turn, and that changes the forces.
    fn solve_with_curvature(&mut self, length: f64) -> Verdict {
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
            _ if of_loads * dt > 2.0 * MAX_STIFF_STEPS || self.is_torn() => Some(Verdict::Failed),
            needed => (needed < 0.5 * length).then_some(Verdict::TooLong(needed)),
        }
    }

    /// Ends each contact whose points all open so fast that it would rise clear, and likewise lets joints leave their limits.
    fn find_parting(&mut self) {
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

    fn pose_forces(&mut self, length: f64) {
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
        for index in 0..self.island.links.len() {
            self.pose_link(&mut problem, index, length);
        }
        let bulk = self.bulk();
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
    fn find_strides(&mut self, length: f64, guess: bool) {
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

    /// Only forces that `are_final` can break a joint.
    fn keep_joint_forces(&mut self, length: f64, are_final: bool) {
        let mut forces =
            self.work.problem.rows[self.first_joint_row()..].iter().map(|row| row.impulse / length);
        for index in 0..self.island.joints.len() {
            let rows = self.joint_rows(&self.island.joints[index]);
            let found = rows.forces_of(rows.list(), &mut forces);
            let JointLink { id, load, .. } = &mut self.island.joints[index];
            load.forces = found;
            if are_final {
                (load.is_unfinished, load.is_starting) = (true, false);
                // A little is taken off, so that rounding does not add a step.
                load.step_rate =
                    if self.island.now == 0.0 { (1.0 - NEGLIGIBLE) / length } else { load.step_rate };
                load.is_broken |= self.state.joints[*id].is_overloaded(load);
            }
        }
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

    fn list_legs(&mut self, length: f64, has_strides: bool) {
        let (state, now, is_grounded) = (self.state, self.island.now, self.island.is_grounded());
        if !has_strides && self.island.turns() {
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
