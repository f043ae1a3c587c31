//! The bodies and constraints of one solve.
//!
//! An island grows from one body. Inside a tick it takes in a neighbour only when the contact between
//! them would otherwise sink too far, so a small disturbance in a large pile stays small.

use super::gauss_seidel::{Constraint, Solution};
use crate::dynamics::narrow_phase::measure;
use crate::dynamics::state::{BodyId, PairId, State};
use crate::geometry::Vector;

// Depths here are shares of a pair's allowed depth.

/// A solve that runs short of iterations need only give an answer that lasts this share of a tick. A
/// contact that then runs out of room is solved again, with whatever else has happened near it.
const HORIZON: f64 = 0.2;

/// In that time a contact may sink most of the way to this depth.
const WORST_DEPTH: f64 = 0.9;
const SHARE_OF_ROOM: f64 = 0.8;

/// One that has no room may still sink this far, since zero cannot be met exactly.
const LEAST_ROOM: f64 = 1e-3;

/// One that pushes may open by this many depths.
const WILDEST_DEPTHS: f64 = 16.0;

/// Depth beyond each share is eased out over this many seconds, or a tick if that is longer. Easing
/// adds energy, so it is gentle until room runs short.
const EASING: [(f64, f64); 2] = [(0.25, 0.25), (0.5, 1.0 / 60.0)];

/// A solve has converged when no rate changes by this share of the allowed depth a tick.
const PRECISION: f64 = 1e-10;

/// Iterations times constraints that a thorough solve spends before it settles for an acceptable answer.
const THOROUGH_WORK: usize = 20_000;

/// The least and most iterations of a thorough solve, and those of a hurried one.
const THOROUGH_ITERATIONS: [usize; 2] = [64, 500];
const HURRIED_ITERATIONS: usize = 3;

/// A heavy body on a light one needs about this many iterations times the root of their ratio.
const ITERATIONS_FOR_MASSES: f64 = 16.0;

/// Impulses get one in this many of the iterations that forces do, which absorb what they leave.
const IMPULSE_SHARE: usize = 4;

/// There is taken to be no answer after this many iterations, and this many iterations times constraints. The
/// second lets a small group reach a mass ratio of about a billion.
const MAX_ITERATIONS: usize = 2000;
const MAX_WORK: usize = 200_000;

/// How far an island reaches, and how well it is solved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Care {
    /// Everything that touches, through any number of dynamic bodies, solved closely.
    Thorough,
    /// Only what must move, solved until acceptable.
    Hurried,
}

pub(crate) struct Member<V> {
    pub id: BodyId,
    /// Whether the solve moves it. The others are immovable, or neighbours left alone so far.
    pub active: bool,
    /// The velocity that it will gain in a tick.
    pub gain: V,
}

/// Which contact a constraint stands for.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub pair: PairId,
    pub contact: usize,
}

#[derive(Default)]
pub(crate) struct Island<V> {
    pub members: Vec<Member<V>>,
    /// By body id, its place among the members.
    places: Vec<Option<u32>>,
    pub constraints: Vec<Constraint<V>>,
    pub origins: Vec<Origin>,
    /// Contacts with neighbours that are left alone.
    border: Vec<(Constraint<V>, Origin)>,
    /// Velocities now, and the impulses that stop contacts closing.
    pub now: Solution<V>,
    /// Velocities a tick from now, and the forces over that tick.
    pub later: Solution<V>,
}

impl<V: Vector> Island<V> {
    fn clear(&mut self, bodies: usize) {
        self.members.drain(..).for_each(|member| self.places[member.id as usize] = None);
        self.places.resize(bodies, None);
        self.constraints.clear();
        self.origins.clear();
        self.border.clear();
        for solution in [&mut self.now, &mut self.later] {
            solution.velocities.clear();
            solution.impulses.clear();
        }
    }

    fn is_active(&self, id: BodyId) -> bool {
        self.places[id as usize].is_some_and(|place| self.members[place as usize].active)
    }

    /// Finds impulses, then forces. Returns false if either has no acceptable answer.
    fn solve(&mut self, care: Care) -> bool {
        let ([least, most], constraints) = (THOROUGH_ITERATIONS, self.constraints.len().max(1));
        let iterations = match care {
            Care::Thorough => {
                let for_masses =
                    ((ITERATIONS_FOR_MASSES * self.mass_ratio().sqrt()) as usize).min(MAX_WORK / constraints);
                (THOROUGH_WORK / constraints).clamp(least, most).max(for_masses)
            }
            Care::Hurried => HURRIED_ITERATIONS,
        };
        // Friction can keep a solve from converging, and a wedged body has nowhere to be eased to.
        // Going without them for one tick is better than a jam.
        self.solve_within(iterations)
            || (self.concede(|constraint| std::mem::take(&mut constraint.friction) > 0.0)
                && self.solve_within(iterations))
            || (self.concede(|constraint| {
                constraint.target > 0.0 && std::mem::take(&mut constraint.target) > 0.0
            }) && self.solve_within(iterations))
    }

    /// The greatest ratio of masses across a contact.
    fn mass_ratio(&self) -> f64 {
        let ratio = |[a, b]: [f64; 2]| if a.min(b) > 0.0 { a.max(b) / a.min(b) } else { 1.0 };
        self.constraints.iter().map(|constraint| ratio(constraint.inverse_masses)).fold(1.0, f64::max)
    }

    /// Asks less of each constraint. If `relax` says that it changed any, starts again from no impulses.
    fn concede(&mut self, relax: impl Fn(&mut Constraint<V>) -> bool) -> bool {
        let changed = self.constraints.iter_mut().map(relax).filter(|&changed| changed).count() > 0;
        if changed {
            self.now.unwind(&self.constraints);
            self.with_later_velocities(Solution::unwind);
        }
        changed
    }

    fn solve_within(&mut self, iterations: usize) -> bool {
        let most = MAX_ITERATIONS.max(MAX_WORK / self.constraints.len().max(1));
        self.now.solve(&self.constraints, [(iterations / IMPULSE_SHARE).max(HURRIED_ITERATIONS), most])
            && self.with_later_velocities(|later, constraints| later.solve(constraints, [iterations, most]))
    }

    /// Works on the velocities a tick from now, and keeps what that does to the members' gains.
    fn with_later_velocities<T>(&mut self, work: impl FnOnce(&mut Solution<V>, &[Constraint<V>]) -> T) -> T {
        let ends = self.later.velocities.iter_mut().zip(&self.now.velocities);
        ends.zip(&self.members).for_each(|((later, &now), member)| *later = now + member.gain);
        let result = work(&mut self.later, &self.constraints);
        let ends = self.later.velocities.iter().zip(&self.now.velocities);
        ends.zip(&mut self.members).for_each(|((&later, &now), member)| member.gain = later - now);
        result
    }

    /// The bodies that the solve moves, each with its place among the members.
    pub fn active(&self) -> impl Iterator<Item = (usize, BodyId)> {
        (0..).zip(&self.members).filter(|(_, member)| member.active).map(|(place, member)| (place, member.id))
    }

    /// Grows the island from `seed` and solves it. Returns false if it has no acceptable answer.
    pub fn solve_around(&mut self, state: &mut State<V>, seed: BodyId, care: Care, now: f64) -> bool {
        self.clear(state.bodies.all().len());
        self.activate(state, seed, now);
        self.take_in(state, now, |_, _, _| care == Care::Thorough);
        while self.solve(care) {
            let is_strained = |island: &Self, constraint: &Constraint<V>, force: V| {
                !(constraint.is_acceptable(V::ZERO, &island.now.velocities)
                    && constraint.is_acceptable(force, &island.later.velocities))
            };
            if !self.take_in(state, now, is_strained) {
                return true;
            }
        }
        false
    }

    /// Activates each neighbour that is unsettled, or `wanted` for its contact and the force in that.
    /// Returns whether the island gained any constraint.
    fn take_in(
        &mut self,
        state: &mut State<V>,
        now: f64,
        wanted: impl Fn(&Self, &Constraint<V>, V) -> bool,
    ) -> bool {
        let (before, mut next) = (self.constraints.len(), 0);
        while let Some((constraint, origin)) = self.border.get(next) {
            let outsider =
                constraint.ends.iter().map(|&end| &self.members[end]).find(|member| !member.active);
            let force = state.contacts[origin.pair].contacts[origin.contact].force;
            if let Some(&Member { id, .. }) = outsider
                && (state.contacts.is_unsettled(id) || wanted(self, constraint, force))
            {
                self.activate(state, id, now);
            }
            next += 1;
        }
        let mut border = std::mem::take(&mut self.border);
        border.retain(|&(constraint, origin)| {
            let is_inside = constraint.ends.iter().all(|&end| self.members[end].active);
            if is_inside {
                self.add(state, constraint, origin);
            }
            !is_inside
        });
        self.border = border;
        self.constraints.len() > before
    }

    /// Lets the solve move a body, and adds its contacts.
    fn activate(&mut self, state: &mut State<V>, id: BodyId, now: f64) {
        let (place, inverse_mass) = (self.place_of(state, id, now), state.bodies.inverse_mass(id));
        let mut acceleration = state.free_acceleration(id);
        for pair in state.contacts.in_rank_order(id, &state.bodies) {
            let (other, sign) = (state.contacts[pair].other(id), state.contacts[pair].sign_for(id));
            for contact in 0..state.contacts[pair].contacts.len() {
                acceleration += state.contacts[pair].contacts[contact].force * (sign * inverse_mass);
                if self.is_active(other) {
                    continue;
                }
                let origin = Origin { pair, contact };
                let constraint = self.constraint_for(state, origin, now);
                if state.bodies[other].is_movable() {
                    self.border.push((constraint, origin));
                } else {
                    self.add(state, constraint, origin);
                }
            }
        }
        self.members[place] = Member { id, active: true, gain: acceleration * state.clock.dt };
    }

    fn add(&mut self, state: &State<V>, constraint: Constraint<V>, origin: Origin) {
        self.constraints.push(constraint);
        self.origins.push(origin);
        self.now.impulses.push(V::ZERO);
        self.later.impulses.push(state.contacts[origin.pair].contacts[origin.contact].force * state.clock.dt);
    }

    /// A body's place among the members, which it joins if need be.
    fn place_of(&mut self, state: &State<V>, id: BodyId, now: f64) -> usize {
        *self.places[id as usize].get_or_insert_with(|| {
            let path = state.bodies[id].path_from(now);
            let gain = path.acceleration * state.clock.dt;
            self.members.push(Member { id, active: false, gain });
            self.now.velocities.push(path.velocity);
            self.later.velocities.push(path.velocity + gain);
            self.members.len() as u32 - 1
        }) as usize
    }

    /// Measures a contact anew, and says what the solve should aim for.
    fn constraint_for(&mut self, state: &mut State<V>, origin: Origin, now: f64) -> Constraint<V> {
        let pair = state.contacts[origin.pair].bodies;
        let (found, tolerances) =
            measure(state, pair, &state.contacts[origin.pair].contacts[origin.contact], now);
        state.contacts[origin.pair].contacts[origin.contact].normal = found.normal;

        let (gap, depth, dt) = (found.gap, tolerances.depth, state.clock.dt);
        let ease =
            |(beyond, seconds): (f64, f64)| (-gap - beyond * depth).clamp(0.0, depth) / dt.max(seconds);
        let room =
            gap.max(0.0) + (SHARE_OF_ROOM * (gap.min(0.0) + WORST_DEPTH * depth)).max(LEAST_ROOM * depth);
        let (horizon, inverse_masses) = (HORIZON * dt, pair.map(|id| state.bodies.inverse_mass(id)));
        Constraint {
            ends: pair.map(|id| self.place_of(state, id, now)),
            inverse_masses,
            mass: 1.0 / (inverse_masses[0] + inverse_masses[1]),
            normal: found.normal,
            friction: state.friction(pair),
            target: EASING.into_iter().map(ease).sum::<f64>() - gap.max(0.0) / dt,
            worst: -room / horizon,
            wildest: WILDEST_DEPTHS * depth / horizon,
            negligible: PRECISION * depth / dt,
        }
    }
}
