//! The stepped solve: soft contacts, and substeps with a fixed amount of work each (Catto, "Solver2D", 2024; Macklin and
//! others, "Small Steps in Physics Simulation", 2019).
//!
//! A substep adds gravity and the last impulses, solves once with a bias, moves the bodies, and relaxes once without the
//! bias. Rows keep their Jacobians through the step. Each body then gets one straight leg, to where the substeps took it.
//!
//! A large island is cut into slabs, each of which touches only itself and the next. Every other slab is solved at once,
//! and the cuts depend on the island alone, so any number of threads gives the same bits.

mod batches;
mod colouring;
mod energy;
mod equilibrium;
mod joint_lanes;
mod lanes;
mod slab;
mod span;
mod survey;
mod tension;

use fearless_simd::Level;

use super::body::SolverBody;
use super::island::{Island, Link, Member, Role};
use super::joint_rows::JointLink;
use super::outcome::{NewLeg, Outcome};
use super::span::free_accelerations;
use crate::broad_phase::{CROWD, Workers};
use crate::dynamics::precession::precessed;
use crate::dynamics::state::{BodyId, Regime, SETTLING_SECONDS, State, Step};
use crate::geometry::{Path, Vector};
use batches::Units;
use lanes::{BodyState, Pass};
use slab::{Bodies, Slab};
use span::Span;
use survey::Survey;
use tension::Tension;

/// The fewest and the most substeps in a step. Between those, they follow the load.
pub(super) const SUBSTEPS: [f64; 2] = [4.0, 256.0];

/// The fewest bodies in a slab of a crowd.
const SLAB: usize = 512;

#[derive(Default)]
pub(super) struct Substeps<const N: usize> {
    slabs: Vec<Slab<N>>,
    bodies: Vec<BodyState<N>>,
    /// The same after one substep of free flight.
    free: Vec<BodyState<N>>,
    /// What each would gain in a whole step of that.
    gains: Vec<[f32; N]>,
    tension: Tension<N>,
}

/// The seconds of a substep that suit the load, and how many of about that length a step takes.
#[derive(Clone, Copy)]
struct Pace {
    substep: f64,
    count: f64,
}

/// What an island does in a step.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// It stands in equilibrium.
    Stands,
    /// It has gained a `surplus` of energy, which it has yet to give back.
    Moves { surplus: f64 },
}

impl<const N: usize> Substeps<N> {
    /// Makes one step, and returns the time at which that ends.
    pub fn solve<V: Vector>(
        &mut self,
        state: &State<V>,
        island: &mut Island<V>,
        level: Level,
        outcome: &mut Outcome<V>,
    ) -> f64 {
        let workers = island.workers();
        self.cut_slabs(island);
        workers
            .run(self.slabs.iter_mut(), |slab| slab.survey = Survey::of(state, island, slab.members.clone()));
        let survey = self.slabs.iter().map(|slab| slab.survey).fold(Survey::default(), Survey::and);
        let (mut span, mut units) = Span::of(state, island, &survey);
        self.fly(state, island, units);
        // Torn joints move their bodies together, but must leave them no velocity for it. So that comes from a step in which
        // they stay torn, as with Bullet's split impulses.
        let unmended = (span.mending > 0.0).then(|| {
            let (_, progress) =
                self.step(state, island, level, (&survey, Span { mending: 0.0, ..span }, units));
            (self.bodies.clone(), progress)
        });
        let (mut pace, mut progress) = self.step(state, island, level, (&survey, span, units));
        if progress == Progress::Stands && !island.joints.is_empty() {
            // Only now are the loads known, which the length of a step and of a substep follow.
            self.unpack(state, island, (span, Units { time: span.length / pace.count, ..units }));
            (span, units) = Span::of(state, island, &survey);
            self.fly(state, island, units);
            pace = self.pack(state, island, (&survey, span, units));
            self.sink_into_springs(workers, level);
            progress = Progress::Moves { surplus: 0.0 };
        }
        if let Some((bodies, own)) = unmended {
            self.bodies.iter_mut().zip(bodies).for_each(|(body, unmended)| body.velocity = unmended.velocity);
            progress = own;
        }

        let units = Units { time: span.length / pace.count, ..units };
        let end = island.now + units.time * pace.count;
        let until = if state.clock.is_at_end(end) { state.clock.dt } else { end };
        // A step that the tick's end cuts short gives the true velocities only its share, or gravity would act twice.
        let share =
            if end > state.clock.horizon() { (until - island.now).max(0.0) / span.length } else { 1.0 };
        outcome.is_exact = progress == Progress::Stands;
        let surplus = match progress {
            Progress::Stands => {
                let standing =
                    |(place, id): (usize, BodyId)| NewLeg::standing(id, island.members[place].position);
                outcome.legs.extend(island.moving().map(standing));
                0.0
            }
            Progress::Moves { surplus } => {
                self.list_legs(island, (units, pace.count), [until, share], outcome);
                surplus
            }
        };
        self.unpack(state, island, (span, units));
        outcome.parted.extend(self.slabs.iter().flat_map(|slab| &slab.parted));
        outcome.jammed.extend(self.slabs.iter().flat_map(|slab| &slab.joint_lanes.jammed));
        outcome.regime = Regime::Stepped {
            substep: pace.substep,
            is_heap: span.is_heap,
            has_joints: !island.joints.is_empty(),
            is_mending: span.mending > 0.0,
            surplus: surplus / outcome.legs.len() as f64,
        };
        until
    }

    /// Fills the lanes, and chooses the substeps.
    fn pack<V: Vector>(
        &mut self,
        state: &State<V>,
        island: &mut Island<V>,
        (survey, span, units): (&Survey, Span, Units),
    ) -> Pace {
        let (workers, has_joints) = (island.workers(), !island.joints.is_empty());
        let bodies = Bodies { state, roster: &island.roster, members: &island.members };
        workers.run(
            with_edges(&mut self.slabs, &mut island.links, &mut island.joints),
            |(slab, links, joints)| slab.pack(bodies, (links, joints), span, units),
        );
        let substep = self.substep(span.length, survey.substep, span.is_heap && has_joints);
        let count = (span.length / substep).round().clamp(SUBSTEPS[0], SUBSTEPS[1]);
        workers.run(self.slabs.iter_mut(), |slab| slab.lanes.divide_time(count as f32));
        self.free.clear();
        self.free.extend(self.gains.iter().map(|gain| BodyState::moving(gain.map(|it| it / count as f32))));
        self.bodies.clone_from(&self.free);
        Pace { substep, count }
    }

    /// Gives the contacts and the joints the forces of the last substep.
    fn unpack<V: Vector>(&mut self, state: &State<V>, island: &mut Island<V>, (span, units): (Span, Units)) {
        let (workers, bodies) =
            (island.workers(), Bodies { state, roster: &island.roster, members: &island.members });
        workers.run(
            with_edges(&mut self.slabs, &mut island.links, &mut island.joints),
            |(slab, links, joints)| {
                slab.unpack(links, units);
                slab.joint_lanes.unpack(&slab.lanes, bodies, joints, (span, units));
            },
        );
    }

    /// Fills the lanes, and makes the substeps.
    fn step<V: Vector>(
        &mut self,
        state: &State<V>,
        island: &mut Island<V>,
        level: Level,
        (survey, span, units): (&Survey, Span, Units),
    ) -> (Pace, Progress) {
        let (workers, has_joints) = (island.workers(), !island.joints.is_empty());
        let pace @ Pace { count, .. } = self.pack(state, island, (survey, span, units));
        let units = Units { time: span.length / count, ..units };
        let is_new = self.slabs.iter().all(|slab| slab.lanes.loads[0] == 0.0);
        let is_driven = island.joints.iter().any(|link| state.joints[link.id].laws.drives());
        // Ropes are found to be taut only by a first solve, so an island with joints may have forces already.
        let is_first_step = is_new || (has_joints && survey.substep.is_infinite());
        let balances =
            is_first_step && survey.fastest == 0.0 && !is_driven && self.finds_equilibrium(workers, level);
        // Joints have no friction to hide what is left over, so for them it is only a start.
        let may_sink = || island.needs_true_forces(state) && island.mending_speed(state) == 0.0;
        if balances && (!has_joints || may_sink()) {
            return (pace, Progress::Stands);
        }
        self.warm_start(workers, level, survey.is_waking || is_new || !island.is_grounded());
        self.tension.measure(state, island, units);
        self.run(workers, level, count as u32);
        let [share, gain] = energy::passive_share(
            state,
            island,
            [&self.free, &self.bodies],
            (units, count),
            energy::carried_over(state, island, survey.surplus) - energy::most_work(state, island, span),
        );
        if share < 1.0 {
            self.scale_back(share as f32, count as f32);
        }
        (pace, Progress::Moves { surplus: gain })
    }

    /// Finds what each member would gain in a whole step of free flight, and applies [precession](unforced_spin).
    fn fly<V: Vector>(&mut self, state: &State<V>, island: &mut Island<V>, units: Units) {
        let (workers, span, scale) =
            (island.workers(), [island.now, units.time], units.time / (units.root_of_mass * units.speed));
        self.gains.resize(island.members.len(), [0.0; N]);
        let length = workers.share_length(island.members.len());
        let shares = island
            .roster
            .chunks(length)
            .zip(island.members.chunks_mut(length))
            .zip(self.gains.chunks_mut(length));
        workers.run(shares, |((roster, members), free)| {
            for ((&(id, role), Member { body, .. }), free) in roster.iter().zip(members).zip(free) {
                let mut gain = [0.0; N];
                if role != Role::Ground {
                    body.angular_velocity = unforced_spin(state, (id, body), span);
                    gain = body.weighted(free_accelerations(state, (id, body), span));
                }
                *free = gain.map(|it| (it * scale) as f32);
            }
        });
    }

    /// In breadth-first order, what a run of bodies touches comes soon after it.
    fn cut_slabs<V: Vector>(&mut self, Island { roster, links, joints, .. }: &Island<V>) {
        let least = if roster.len() < CROWD { roster.len() } else { SLAB };
        let moving = |members: [u32; 2]| {
            members.into_iter().map(|it| it as usize).filter(|&it| roster[it].1 != Role::Ground)
        };
        let edge = |kind: usize, index: usize| {
            if kind == 0 {
                links.get(index).map(|it| it.members)
            } else {
                joints.get(index).map(|it| it.members)
            }
        };
        let (mut count, mut start, mut next, mut reached) = (0, 0, [0; 2], 0);
        while start < roster.len() {
            let (end, first) = ((start + least).max(reached).min(roster.len()), next);
            for (kind, next) in next.iter_mut().enumerate() {
                while let Some(members) =
                    edge(kind, *next).filter(|&members| moving(members).any(|place| place < end))
                {
                    (reached, *next) =
                        (moving(members).fold(reached, |most, place| most.max(place + 1)), *next + 1);
                }
            }
            self.slabs.resize_with(self.slabs.len().max(count + 1), Slab::default);
            let slab = &mut self.slabs[count];
            (slab.members, slab.links, slab.joints) = (start..end, first[0]..next[0], first[1]..next[1]);
            (count, start) = (count + 1, end);
        }
        self.slabs.truncate(count);
    }

    /// The seconds of a substep in which the springs bear their loads within their give. It changes only when it must, since
    /// each change makes the heap settle anew. One that `may_bounce` on its joints softens only slowly, or its stiffness would
    /// follow the bounce and drive it.
    fn substep(&self, length: f64, last: f64, may_bounce: bool) -> f64 {
        let [sum, squares] =
            self.slabs.iter().fold([0.0; 2], |sums, slab| [0, 1].map(|it| sums[it] + slab.lanes.loads[it]));
        let load = if sum > 0.0 { squares / sum } else { 0.0 };
        let wanted = length / load.sqrt().max(SUBSTEPS[0]);
        if wanted < last || (wanted >= 2.0 * last && !may_bounce) {
            length / (length / wanted).ceil().min(SUBSTEPS[1])
        } else if wanted >= 2.0 * last {
            last * (1.0 + length / SETTLING_SECONDS)
        } else {
            last
        }
    }

    /// Applies the last forces. If they `may_not_fit`, as when a support has gone, it applies just the share of them that
    /// best balances gravity.
    fn warm_start(&mut self, workers: Workers, level: Level, may_not_fit: bool) {
        self.pass(workers, level, Pass::WarmStart, |_| {});
        if !may_not_fit {
            return;
        }
        let parts = self
            .bodies
            .iter()
            .zip(&self.free)
            .flat_map(|(now, free)| now.velocity.into_iter().zip(free.velocity));
        let [held, whole] = parts.fold([0.0; 2], |[held, whole], (now, free)| {
            [held + free * (free - now), whole + (now - free).powi(2)]
        });
        if held < whole {
            self.scale_impulses(held.max(0.0) / whole);
            self.bodies.clone_from(&self.free);
            self.pass(workers, level, Pass::WarmStart, |_| {});
        }
    }

    fn scale_impulses(&mut self, share: f32) {
        let impulses = self.slabs.iter_mut().flat_map(|slab| slab.lanes.impulses.as_flattened_mut());
        impulses.for_each(|impulse| *impulse *= share);
    }

    /// Keeps a `share` of what the contacts have done in `count` substeps.
    fn scale_back(&mut self, share: f32, count: f32) {
        self.scale_impulses(share);
        for (BodyState { velocity, shift, .. }, free) in self.bodies.iter_mut().zip(&self.free) {
            for (index, gain) in free.velocity.into_iter().enumerate() {
                velocity[index] += (1.0 - share) * (gain * count - velocity[index]);
                shift[index] += (1.0 - share) * (gain * 0.5 * count * (count + 1.0) - shift[index]);
            }
        }
    }

    fn run(&mut self, workers: Workers, level: Level, count: u32) {
        for substep in 0..count {
            self.pass(workers, level, Pass::Solve, |body| body.begin_substep(substep, 1.0));
            self.tension.follow(&mut self.bodies);
            self.pass(workers, level, Pass::Relax((substep + 1) as f32), BodyState::advance);
        }
    }

    /// Does something `first` to every body, and then a pass over the even slabs and the odd ones.
    fn pass(&mut self, workers: Workers, level: Level, pass: Pass, first: impl Fn(&mut BodyState<N>) + Sync) {
        for parity in 0..self.slabs.len().min(2) {
            let mut bodies = &mut self.bodies[self.slabs[parity].members.start..];
            let tasks = self.slabs[parity..].chunks_mut(2).map(|slabs| {
                let count = slabs.iter().map(|slab| slab.members.len()).sum();
                (&mut slabs[0], bodies.split_off_mut(..count).unwrap_or_default())
            });
            workers.run(tasks, |(slab, bodies)| {
                if parity == 0 {
                    bodies.iter_mut().for_each(&first);
                }
                slab.lanes.run(level, pass, bodies);
            });
        }
    }

    fn list_legs<V: Vector>(
        &self,
        island: &Island<V>,
        (units, count): (Units, f64),
        [until, share]: [f64; 2],
        outcome: &mut Outcome<V>,
    ) {
        let scale = units.root_of_mass * units.speed;
        outcome.legs.extend(island.moving().map(|(place, id)| {
            let (member, BodyState { velocity, shift, .. }) = (&island.members[place], &self.bodies[place]);
            let mean = member.body.gain(&shift.map(|it| f64::from(it) * scale / count));
            let end = member.body.gain(&velocity.map(|it| f64::from(it) * scale * share));
            let body = member.body.sped_up(mean);
            let (first_lag, last_lag) = (mean.map(|it| -it), [end[0] - mean[0], end[1] - mean[1]]);
            let step = Some(Step { from: island.now, until, first_lag, last_lag });
            let path = Path::straight(member.position, body.velocity);
            NewLeg { id, path, turning: [body.angular_velocity, V::ZERO], torque: None, step }
        }));
    }
}

/// Each slab with its own links and joints.
fn with_edges<'a, V: Vector, const N: usize>(
    slabs: &'a mut [Slab<N>],
    mut links: &'a mut [Link<V>],
    mut joints: &'a mut [JointLink<V>],
) -> impl Iterator<Item = (&'a mut Slab<N>, &'a mut [Link<V>], &'a mut [JointLink<V>])> {
    slabs.iter_mut().map(move |slab| {
        let own_links = links.split_off_mut(..slab.links.len()).unwrap_or_default();
        let own_joints = joints.split_off_mut(..slab.joints.len()).unwrap_or_default();
        (slab, own_links, own_joints)
    })
}

/// A body's angular velocity after the changes that no row takes part in, which are made at once: precession, and the damping
/// of what contacts cannot turn.
#[inline]
fn unforced_spin<V: Vector>(
    state: &State<V>,
    (id, body): (BodyId, &SolverBody<V>),
    [now, length]: [f64; 2],
) -> V {
    let velocity = body.angular_velocity;
    match state.bodies.rotor(id).filter(|_| velocity != V::ZERO) {
        Some(rotor) if !body.is_turned() => velocity * rotor.decay(length),
        Some(rotor) if rotor.precesses => {
            precessed(rotor, &rotor.spin.rotation_at(now - state.bodies[id].since), velocity, length)
        }
        _ => velocity,
    }
}
