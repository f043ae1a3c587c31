//! A blow to a stepped island, between two of its steps.
//!
//! The blow is passed on by contacts and joints, but only by those that would sink or part too far before the step ends. So it stays
//! local, and keeps momentum. The next step takes up whatever is left.

mod lifts;

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

use super::body::SolverBody;
use super::bulk::Bulk;
use super::contact_rows::Aim;
use super::convergence::{Effort, Solution, Workspace};
use super::crush::find_conflict;
use super::island::{Island, Member, Places, Role};
use super::joint_rows::{JointRow, Law};
use super::outcome::{NewLeg, Outcome};
use super::problem::dot;
use super::substeps::SUBSTEPS;
use crate::dynamics::state::{
    BodyId, Freedom, LEAST_SINKING, PRECISION, Regime, SMALL_DEPTH, State, Step, Tear, Tolerances,
    excess_error, give_left,
};
use crate::geometry::{Path, Vector};
use lifts::{Judgement, Lifts};

/// After each of these numbers of pushes for each pair, the blow is taken to be caught between great masses, and Newton steps
/// are tried. Contacts that still sink after the last have no room.
const PUSHES: [usize; 4] = [100, 400, 1600, 6400];

/// Buffers.
#[derive(Default)]
pub(super) struct Worklist {
    /// The edges that may have to push.
    queue: VecDeque<u32>,
    edges: Vec<Edge>,
    /// For each member: its edges, and whether those are all that it has.
    members: Vec<(SmallVec<[u32; 8]>, bool)>,
    lifts: Lifts,
}

/// A link or a joint.
struct Edge {
    members: [u32; 2],
    constraints: Range<usize>,
    is_joint: bool,
    is_queued: bool,
}

pub(super) struct Blow<'a, V: Vector, const N: usize> {
    pub state: &'a mut State<V>,
    pub island: &'a mut Island<V>,
    pub places: &'a mut Places,
    pub list: &'a mut Worklist,
    pub work: &'a mut Workspace<N>,
    pub regime: Regime,
    /// When the island's step ends.
    pub until: f64,
}

impl<V: Vector, const N: usize> Blow<'_, V, N> {
    /// Spreads it from the island's one member. Bodies that turn out to have no room are stopped, and the others bear on them.
    pub fn spread(mut self, outcome: &mut Outcome<V>) {
        outcome.regime = self.regime;
        self.list.lifts.reduced = None;
        loop {
            self.begin();
            match self.solve().then(|| self.list.lifts.judge(self.state, self.island, &self.work.problem)) {
                Some(Judgement::Sound) => {
                    self.load_joints();
                    return self.list_legs(outcome);
                }
                Some(Judgement::Reduce(share)) => {
                    self.list.lifts.reduced = Some(share);
                    self.island.ground(self.state, &outcome.pressed);
                    continue;
                }
                Some(Judgement::Levered) => {}
                None => self.work.problem.keep_growth(PUSHES[0]),
            }
            let known = outcome.pressed.len();
            find_conflict(self.state, self.island, &self.work.problem, outcome);
            if outcome.pressed.len() == known || !outcome.crushed.is_empty() {
                return;
            }
            self.island.ground(self.state, &outcome.pressed);
        }
    }

    /// Starts anew from the members that the island has.
    fn begin(&mut self) {
        self.work.problem.reset([].into_iter());
        self.list.queue.clear();
        self.list.edges.clear();
        self.list.members.clear();
        self.list.lifts.rows.clear();
        (0..self.island.roster.len()).for_each(|place| self.expand(place));
    }

    /// Returns whether every contact came to be safe. Pushes and Newton steps take turns.
    fn solve(&mut self) -> bool {
        PUSHES.iter().any(|pushes| {
            self.propagate(*pushes)
                || (self.converge(Some(pushes) == PUSHES.last()) && self.propagate(PUSHES[0]))
        })
    }

    /// As [`solve`](Self::solve), by so many `pushes` for each pair.
    fn propagate(&mut self, pushes: usize) -> bool {
        let mut count = 0;
        while let Some(edge) = self.list.queue.pop_front() {
            let edge = &mut self.list.edges[edge as usize];
            edge.is_queued = false;
            if self.work.problem.push_where_needed(edge.constraints.clone()) {
                edge.members.into_iter().for_each(|place| self.expand(place as usize));
                count += 1;
                if count > pushes * self.list.edges.len() {
                    return false;
                }
            }
        }
        true
    }

    /// If this fails, the pushes go on from where they were, unless it `is_last`.
    fn converge(&mut self, is_last: bool) -> bool {
        let solution =
            if is_last { self.work.solve_within(1.0, Effort::Full) } else { self.work.try_to_solve(1.0) };
        for place in 0..self.island.members.len() {
            if solution != Solution::None && self.work.problem.changes[place] != [0.0; N] {
                self.expand(place);
            }
        }
        solution != Solution::None
    }

    /// Queues all the edges of a member whose velocity has changed.
    #[inline]
    fn expand(&mut self, place: usize) {
        if self.island.roster[place].1 == Role::Ground {
            return;
        }
        if self.list.members.get(place).is_none_or(|it| !it.1) {
            let known = [self.island.links.len(), self.island.joints.len()];
            self.island.add_links(self.state, self.places, place, false);
            self.add_members();
            (known[0]..self.island.links.len()).for_each(|link| self.add_link(link));
            (known[1]..self.island.joints.len()).for_each(|joint| self.add_joint(joint));
            self.list.members[place].1 = true;
        }
        for &edge in &self.list.members[place].0 {
            if !std::mem::replace(&mut self.list.edges[edge as usize].is_queued, true) {
                self.list.queue.push_back(edge);
            }
        }
    }

    /// What a body's accelerations add to its velocities, on average over the rest of its step.
    fn mean_gain(&self, id: BodyId) -> [V; 2] {
        let accelerations =
            [self.state.bodies[id].path.acceleration, self.state.bodies.angular_acceleration(id)];
        let time = if self.is_hard_driven(id) { 0.0 } else { self.rest_of_step(id) };
        accelerations.map(|it| it * (0.5 * time))
    }

    /// In seconds. A body that has only now joined the island may have a step of its own.
    #[inline]
    fn rest_of_step(&self, id: BodyId) -> f64 {
        (self.state.contacts.step(id).map_or(self.until, |step| step.until) - self.island.now).max(0.0)
    }

    /// Whether a direct solve drives a body so much harder than its weight that it would show within the step. Such a force may
    /// be about to end, as friction does under a great load, so no chord can be planned from it.
    #[inline]
    fn is_hard_driven(&self, id: BodyId) -> bool {
        let (state, body) = (&*self.state, &self.state.bodies[id]);
        body.rests() && !state.regime_of(id).is_stepped() && {
            let of_rim = state.bodies.angular_acceleration(id).length() * body.collider.reach();
            let excess =
                body.path.acceleration.length() + of_rim - 2.0 * state.free_acceleration(id).length();
            0.5 * excess * self.rest_of_step(id).powi(2)
                > SMALL_DEPTH * Tolerances::at_least(state, [id; 2], 0.0).depth
        }
    }

    fn add_members(&mut self) {
        for place in self.island.members.len()..self.island.roster.len() {
            let (id, role) = self.island.roster[place];
            let mut member = Member::of(self.state, id, self.island.now);
            let is_stopped = role == Role::Ground && self.state.bodies[id].is_movable();
            member.body =
                if is_stopped { SolverBody::default() } else { member.body.sped_up(self.mean_gain(id)) };
            self.work.problem.add_body(member.body.mobility());
            self.island.members.push(member);
            self.list.members.push(Default::default());
        }
    }

    fn add_link(&mut self, index: usize) {
        let hurry = 1.0 / self.time_left();
        let (state, problem, Island { links, members, now, .. }) =
            (&*self.state, &mut self.work.problem, &mut *self.island);
        let (link, first) = (&mut links[index], problem.constraints.len());
        link.measure(state, members, *now);
        link.contacts
            .iter_mut()
            .flat_map(|contact| &mut contact.points)
            .for_each(|point| point.slips = false);
        for contact in link.contacts.iter().filter(|contact| contact.bears()) {
            let (rows, bias) =
                (link.rows(contact, |place| &members[place].body), state.belt(link.bodies, contact.normal));
            let (allowed, tolerance) =
                (contact.allowed_depth(self.regime.is_heap()), PRECISION * contact.depth * hurry);
            for point in &contact.points {
                let arms = contact.arms(point, state.radii(link.bodies));
                let [rate, least_rate] = self.list.lifts.rates(&rows, (contact, point, arms), allowed, hurry);
                self.list.lifts.rows.extend((rate > 0.0).then_some((problem.rows.len(), rate)));
                rows.add(problem, arms, &Aim { rate, least_rate, tolerance, bias, ..Aim::default() });
            }
        }
        let members = link.members;
        self.add_edge(members, first, false);
    }

    fn add_joint(&mut self, index: usize) {
        let (state, first, time) = (&*self.state, self.work.problem.constraints.len(), self.time_left());
        let Island { joints, members, now, .. } = &mut *self.island;
        joints[index].measure(state, *now);
        let (link, rows) = (&joints[index], joints[index].rows(state, |place| members[place].body));
        let (list, error) = (rows.list_passive(), rows.joint.error(&link.load.pose));
        // As a contact does, it wins back twice its excess if it parts even so. Otherwise its rows share what it may give.
        let (mean_rate, excess) = (rows.mean_rate(time), excess_error(error, link.depth));
        let give = if excess > 0.0 {
            0.5 * excess.max(LEAST_SINKING * link.depth)
        } else if matches!(rows.joint.freedom, Freedom::Lock(_)) {
            // What a lock is left with is then dropped, which the body's other joints feel.
            PRECISION * link.depth
        } else {
            give_left(error, link.depth)
        };
        let tolerance = give / (list.clone().count() as f64).sqrt() / time;
        // Its chord may stray before it comes back, so the rate that takes it further out counts.
        let outwards = |row: &JointRow<V>| {
            let rates = [rows.rate(row), mean_rate(row)];
            if row.law == Law::Fixed && rows.distance(row) > 0.0 {
                rates[0].max(rates[1])
            } else {
                rates[0].min(rates[1])
            }
        };
        let parts = |row: JointRow<V>| {
            outwards(&row) * rows.distance(&row).signum() > LEAST_SINKING * link.depth / time
        };
        let wins_back = excess > 0.0 && list.clone().any(parts);
        for ref row in list {
            if link.load.tear == Some(Tear::Closing) {
                rows.add_slack(&mut self.work.problem, row, tolerance);
                continue;
            }
            let (rate, distance) = (rows.rate(row), rows.distance(row));
            let room = if row.law == Law::Fixed { 0.0 } else { distance.max(0.0) };
            let bias = if wins_back {
                outwards(row) - (room - distance) * (2.0 * excess / error) / time
            } else {
                // No more is taken than the rate that it has, or a chain that is drawn straight would be flung.
                mean_rate(row).clamp(rate.min(0.0), rate.max(0.0))
            };
            self.list.lifts.rows.push((self.work.problem.rows.len(), rate - bias));
            rows.add_rigid(&mut self.work.problem, row, [bias + room / time, tolerance], &Bulk::default());
        }
        drop(mean_rate);
        let members = link.members;
        self.add_edge(members, first, true);
    }

    /// Its constraints are the last, from the `first` on.
    fn add_edge(&mut self, members: [u32; 2], first: usize, is_joint: bool) {
        let (list, constraints) = (&mut *self.list, first..self.work.problem.constraints.len());
        members.into_iter().for_each(|place| list.members[place as usize].0.push(list.edges.len() as u32));
        list.edges.push(Edge { members, constraints, is_joint, is_queued: false });
    }

    /// The seconds until the next step takes over, for which it needs its first substep.
    fn time_left(&self) -> f64 {
        (self.until - self.island.now).max(0.0) + self.state.clock.dt / SUBSTEPS[0]
    }

    /// Marks the joints that it has broken.
    fn load_joints(&mut self) {
        let (problem, Island { joints, members, .. }) = (&self.work.problem, &mut *self.island);
        for (link, edge) in joints.iter_mut().zip(self.list.edges.iter().filter(|edge| edge.is_joint)) {
            let impulses = problem.constraints[edge.constraints.clone()]
                .iter()
                .map(|it| problem.rows[it.rows().start].impulse);
            let rows = link.rows(self.state, |place| members[place].body);
            let is_broken = rows.is_broken_by(rows.list_passive(), impulses);
            link.load.is_broken = is_broken;
        }
    }

    /// A body that has only now joined the island is given a chord, as the others have.
    fn list_legs(&self, outcome: &mut Outcome<V>) {
        let (problem, now) = (&self.work.problem, self.island.now);
        let mut gained = problem.energy()[0];
        for (place, id) in self.island.moving().filter(|it| self.list.members[it.0].1) {
            let (member, known, gain) =
                (&self.island.members[place], self.state.contacts.step(id), self.mean_gain(id));
            outcome.unplanned.extend(self.is_hard_driven(id).then_some(id));
            if problem.changes[place] == [0.0; N]
                && self.state.regime_of(id).is_stepped()
                && gain == [V::ZERO; 2]
                && self.state.lock_of(id).is_none()
            {
                outcome.unmoved.push(id);
                continue;
            }
            let known = known.copied().unwrap_or(Step::exact(now, self.until));
            let (first_lag, last_lag) = (known.lag_at(now), known.last_lag);
            let mut step = Step {
                from: now,
                until: known.until,
                first_lag: [first_lag[0] - gain[0], first_lag[1] - gain[1]],
                last_lag: [last_lag[0] + gain[0], last_lag[1] + gain[1]],
            };
            let change = member.body.gain(&problem.changes[place]);
            if self.regime.is_mending() {
                // What it has stopped may be only the drag of a torn joint. The next step stops what truly closes.
                step.leave_behind(change);
            }
            // The planned forces go on acting, and work on what the blow adds to the leg.
            let fall = self.state.free_acceleration(id) * self.rest_of_step(id);
            gained += dot(
                &problem.changes[place],
                &member.body.weighted([step.last_lag[0] - fall, step.last_lag[1]]),
            );
            let body = member.body.sped_up(change);
            let (path, turning) =
                (Path::straight(member.position, body.velocity), [body.angular_velocity, V::ZERO]);
            outcome.legs.push(NewLeg { id, path, turning, torque: None, step: Some(step) });
        }
        if let Regime::Stepped { surplus, is_mending: false, .. } = &mut outcome.regime
            && !outcome.legs.is_empty()
        {
            let known = outcome.legs.iter().map(|leg| self.state.regime_of(leg.id).surplus());
            *surplus = (gained + known.sum::<f64>()) / outcome.legs.len() as f64;
        }
        let contacts = self
            .list
            .edges
            .iter()
            .filter(|edge| !edge.is_joint)
            .flat_map(|edge| &problem.constraints[edge.constraints.clone()]);
        outcome.note_impulses(self.island, (problem, contacts), |_| true);
    }
}
