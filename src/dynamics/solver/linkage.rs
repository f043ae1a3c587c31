//! The bodies that joints hold to one that is struck. They take their share of an impulse at once, so a hit meets the true
//! effective mass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::SolverBody;
use super::bulk::Bulk;
use super::convergence::{Solution, Workspace};
use super::island::SMALL;
use super::islands::Solver;
use super::joint_rows::{JointLink, JointRow, JointRows, Law, has_loop, motor_stalls};
use super::pipeline::in_space;
use super::problem::{LEAST_TOLERANCE, Problem, apply};
use crate::dynamics::narrow_phase::Limit;
use crate::dynamics::state::{BodyId, JointId, JointLoad, State, Tolerances};
use crate::dynamics::work;
use crate::geometry::Vector;

#[derive(Default)]
pub(super) struct Linkage<V: Vector> {
    pub ids: Vec<BodyId>,
    pub bodies: Vec<SolverBody<V>>,
    joints: Vec<JointLink<V>>,
    now: f64,
}

/// What joints do at one instant.
#[derive(Default)]
pub(crate) struct Reactions<V> {
    /// What they add to the velocity and the angular velocity of each body.
    pub gains: Vec<(BodyId, [V; 2])>,
    /// The loads that they are left with.
    pub loads: Vec<(JointId, JointLoad<V>)>,
}

/// A limit that has been reached. Its numbers are in the units of the joint's coordinate.
pub(crate) struct Stop {
    pub joint: JointId,
    pub speed: f64,
    pub impulse: f64,
}

/// The same, before it is solved: the joint's place, the limit's row, its closing speed and the share of that which comes back.
struct Arrival<V> {
    place: usize,
    row: JointRow<V>,
    closing: f64,
    bounce: f64,
}

impl<V: Vector> Linkage<V> {
    /// Of some `seeds`, which keep their places. In a heap it ends at the nearest few bodies, and a blow goes on from there.
    pub fn of(state: &State<V>, seeds: &[BodyId], now: f64) -> Self {
        let mut places: FxHashMap<BodyId, u32> = seeds.iter().copied().zip(0..).collect();
        let (mut ids, mut joints, mut taken, mut next) =
            (seeds.to_vec(), Vec::new(), FxHashSet::default(), 0);
        let most = if seeds.iter().any(|&id| state.regime_of(id).is_heap()) { SMALL } else { usize::MAX };
        while let Some(&id) = ids.get(next).filter(|_| next < most) {
            for &joint in state
                .joints
                .of_body(id)
                .iter()
                .filter(|&&it| state.bodies[id].is_movable() && taken.insert(it))
            {
                let members = state.joints[joint].pair().map(|body| {
                    *places.entry(body).or_insert_with(|| {
                        ids.push(body);
                        ids.len() as u32 - 1
                    })
                });
                joints.push(JointLink::new(state, joint, members));
            }
            next += 1;
        }
        Self { bodies: ids.iter().map(|&id| SolverBody::of(state, id, now)).collect(), ids, joints, now }
    }

    /// The same, ready for an impulse. Its steps must have been [finished](Solver::finish_joints).
    pub fn measured(state: &State<V>, seeds: &[BodyId], now: f64) -> Self {
        let mut linkage = Self::of(state, seeds, now);
        linkage.joints.iter_mut().for_each(|link| link.measure(state, now));
        linkage
    }

    fn rows<'a>(&'a self, state: &'a State<V>, link: &'a JointLink<V>) -> JointRows<'a, V> {
        link.rows(state, |place| self.bodies[place])
    }

    fn bulk(&self, state: &State<V>, fastest: f64) -> Bulk {
        let is_soft = self.ids.iter().any(|&id| state.regime_of(id).is_stepped());
        Bulk::of((state, self.now), (&self.joints, is_soft), self.ids.iter().copied(), fastest)
    }

    /// Adds the rows with which an impulse changes no joint's rate. What error those have is left to the island's solve.
    pub fn add_rows<const N: usize>(&self, state: &State<V>, problem: &mut Problem<N>, fastest: f64) {
        let bulk = self.bulk(state, fastest);
        problem.share_from_here(has_loop(&self.joints, &problem.mobilities));
        for rows in self.joints.iter().map(|link| self.rows(state, link)) {
            for ref row in rows.list_rigid() {
                rows.add_unchanged(problem, row, LEAST_TOLERANCE * fastest, &bulk);
            }
        }
    }

    /// The energy that soft joints have added, beyond what `slop` accounts for, by the `impulses` of those rows. Their chords part
    /// a little, and an impulse along that motion does work.
    pub fn surplus(&self, state: &State<V>, mut impulses: impl Iterator<Item = f64>) -> f64 {
        let mut work = 0.0;
        for rows in self.joints.iter().map(|link| self.rows(state, link)) {
            let is_soft = state.regime(rows.joint.pair()).is_stepped();
            let own = rows.list_rigid().zip(&mut impulses).filter(|it| is_soft && it.0.law == Law::Fixed);
            work += own.map(|(row, impulse)| impulse * rows.rate(&row)).sum::<f64>();
        }
        let lift = |&id: &BodyId| state.weight(id) * Tolerances::at_least(state, [id; 2], 0.0).depth;
        (work - self.ids.iter().filter(|&&id| state.bodies[id].is_movable()).map(lift).sum::<f64>()).max(0.0)
    }

    /// What the constraints from the `first` on have done. They begin with those rows.
    pub fn reactions<const N: usize>(
        &self,
        state: &State<V>,
        problem: &Problem<N>,
        first: usize,
    ) -> Reactions<V> {
        let constraints = &problem.constraints[first..];
        let (mut changes, mut reactions) = (vec![[0.0; N]; self.ids.len()], Reactions::default());
        let rows =
            constraints.iter().map(|constraint| (constraint.bodies, &problem.rows[constraint.rows().start]));
        rows.clone().for_each(|(bodies, row)| apply(&mut changes, bodies, row, row.impulse));
        let moved = self.ids.iter().zip(&self.bodies).zip(&changes).filter(|it| *it.1 != [0.0; N]);
        reactions.gains.extend(moved.map(|((&id, body), change)| (id, body.gain(change))));
        let (mut impulses, mut constraints) = (rows.map(|(_, row)| row.impulse), constraints.iter());
        for link in &self.joints {
            let rows = self.rows(state, link);
            let is_broken = rows.is_broken_by(rows.list_rigid(), &mut impulses);
            let may_lag = link.load.may_lag | motor_stalls(rows.list_rigid(), &mut constraints);
            reactions.loads.push((link.id, JointLoad { is_broken, may_lag, ..link.load }));
        }
        reactions
    }

    /// Finds the limits that have been reached. Those that do not bounce are held from now on.
    fn find_arrivals(&mut self, state: &State<V>, now: f64) -> Vec<Arrival<V>> {
        let mut arrivals = Vec::new();
        for place in 0..self.joints.len() {
            let joint = &state.joints[self.joints[place].id];
            for side in joint.open_limits() {
                let (rows, [velocities, accelerations]) =
                    (self.rows(state, &self.joints[place]), state.joint_motions(joint, now));
                let (row, pose, tolerances) =
                    (rows.along(Law::Limit(side)), &rows.link.load.pose, state.joint_tolerances(joint));
                // What a torn joint drags to a limit must rest on it, however it truly moves.
                let is_dragged = state.regime(joint.pair()).is_mending();
                let velocities = if is_dragged { Default::default() } else { velocities };
                if !Limit::of(state, (joint, pose), side, velocities).is_reached {
                    continue;
                }
                let (closing, pressing) =
                    (-rows.rate(&row), joint.rate(pose, accelerations) * joint.scale() * [-1.0, 1.0][side]);
                let parting = joint.laws.restitution * closing;
                let bounces = parting > tolerances.rest_speed
                    && parting * parting
                        > 2.0 * state.true_pressing(joint.pair(), pressing) * tolerances.slop
                    && joint.gap(1 - side, pose) > tolerances.depth
                    && !joint.laws.has_unlimited_motor()
                    && !work::has_collapsed(state, joint.pair(), tolerances.slop, now);
                if closing > tolerances.rest_speed {
                    arrivals.push(Arrival {
                        place,
                        row,
                        closing,
                        bounce: if bounces { joint.laws.restitution } else { 0.0 },
                    });
                }
                self.joints[place].load.is_held[side] = !bounces;
            }
        }
        arrivals
    }

    /// The impact of some `arrivals`, and of any joint that has just been made. It is none if it has no answer.
    fn stop<const N: usize>(
        &mut self,
        state: &State<V>,
        arrivals: &[Arrival<V>],
        work: &mut Workspace<N>,
    ) -> (Vec<Stop>, Reactions<V>) {
        let fastest = self.bodies.iter().map(SolverBody::speed).fold(f64::MIN_POSITIVE, f64::max);
        let (tolerance, held) =
            (LEAST_TOLERANCE * fastest, Vec::from_iter(self.joints.iter().map(|it| it.load.is_held)));
        work.problem.reset(self.bodies.iter().map(SolverBody::mobility));
        let bulk = self.bulk(state, fastest);
        work.problem.share_from_here(has_loop(&self.joints, &work.problem.mobilities));
        let mut limits = Vec::new();
        arrivals.iter().for_each(|arrival| self.joints[arrival.place].hold(arrival.row.law));
        for (place, rows) in self.joints.iter().map(|link| self.rows(state, link)).enumerate() {
            let own = || arrivals.iter().filter(move |arrival| arrival.place == place);
            for ref row in rows.list_rigid() {
                match (row.law, own().find(|arrival| arrival.row.law == row.law)) {
                    (_, Some(arrival)) => {
                        limits.push(work.problem.rows.len());
                        rows.add_rigid(
                            &mut work.problem,
                            row,
                            [-(1.0 + arrival.bounce) * arrival.closing, tolerance],
                            &bulk,
                        );
                    }
                    (Law::Fixed, _) if rows.link.load.is_new => {
                        rows.add_rigid(&mut work.problem, row, [rows.rate(row), tolerance], &bulk)
                    }
                    // It gives way to its own limit.
                    (Law::Motor, _) if own().next().is_some() => {
                        rows.add_slack(&mut work.problem, row, tolerance)
                    }
                    _ => rows.add_unchanged(&mut work.problem, row, tolerance, &bulk),
                }
            }
        }
        let is_idle = arrivals.is_empty() && !self.joints.iter().any(|link| link.load.is_new);
        if is_idle || work.solve() == Solution::None {
            work.problem.rows.iter_mut().for_each(|row| row.impulse = 0.0);
            work.problem.constraints.iter_mut().for_each(|constraint| constraint.holds = true);
        }
        let mut reactions = self.reactions(state, &work.problem, 0);
        let is_stopped = !reactions.gains.is_empty();
        reactions
            .loads
            .iter_mut()
            .zip(held)
            .filter(|_| is_stopped)
            .for_each(|((_, load), held)| load.is_held = held);
        let stops = arrivals.iter().zip(limits).map(|(arrival, row)| {
            let joint = self.joints[arrival.place].id;
            let scale = state.joints[joint].scale();
            Stop { joint, speed: arrival.closing / scale, impulse: work.problem.rows[row].impulse * scale }
        });
        (stops.collect(), reactions)
    }
}

impl<V: Vector> Solver<V> {
    /// What gives the linkage of some `seeds` its true velocities, inside a direct step or one that mends a joint.
    pub fn finish_joints(&self, state: &State<V>, seeds: &[BodyId], now: f64) -> Reactions<V> {
        let Linkage { ids, bodies, joints, .. } = Linkage::of(state, seeds, now);
        let lag = |&id: &BodyId| {
            let step = state.contacts.step(id).filter(|_| state.regime_of(id).is_mending());
            step.map_or([V::ZERO; 2], |step| step.lag_at(now))
        };
        let (mut gains, mut reactions) = (Vec::from_iter(ids.iter().map(lag)), Reactions::default());
        for mut link in joints {
            for (place, gain) in
                link.members.into_iter().zip(link.finish_step(state, now, |place| bodies[place]))
            {
                (0..2).for_each(|part| gains[place as usize][part] += gain[part]);
            }
            reactions.loads.push((link.id, link.load));
        }
        reactions.gains.extend(ids.into_iter().zip(gains).filter(|it| it.1 != [V::ZERO; 2]));
        reactions
    }

    /// The impact of all the limits that the linkage of some `seeds` reaches at this instant.
    pub fn stop(&mut self, state: &State<V>, seeds: &[BodyId], now: f64) -> (Vec<Stop>, Reactions<V>) {
        let mut linkage = Linkage::measured(state, seeds, now);
        let arrivals = linkage.find_arrivals(state, now);
        in_space!(self.spaces(), true, space => linkage.stop(state, &arrivals, &mut space.work))
    }
}
