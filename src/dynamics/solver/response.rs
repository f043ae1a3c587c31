//! How an island moves: the impulses that stop its contacts closing now, and then the forces that keep
//! them from closing over the next tick. The forces are found as the impulses of that whole tick.

use super::island::{Island, Joint, Role};
use super::methods::{EXACT, Methods};
use super::problem::{Constraint, Problem, SolverBody};
use crate::dynamics::narrow_phase::parts_at_once;
use crate::dynamics::state::{Contact, Footing, State};
use crate::geometry::{Path, Vector, VectorExt};

// Depths here are shares of a pair's allowed depth.

/// A contact's small speed covers this depth in a tick, or in `SHORTEST_TICK` seconds if that is longer.
const SMALL_DEPTH: f64 = 0.25;
const SHORTEST_TICK: f64 = 1.0 / 60.0;

/// In an exact solve, the small speed is from this share of the island's fastest speed up to the whole of it.
const LEAST_OF_FASTEST: f64 = 1e-3;

/// In a tick, an error may sink a contact by this share of what is left above the deepest that it may go.
const SHARE_OF_ROOM: f64 = 0.5;
const DEEPEST: f64 = 0.9;

/// However late in a tick, the room must last this share of one.
const LEAST_OF_TICK: f64 = 0.25;

/// A gap below this counts as closed, and a contact with no room may still sink this far in a tick.
const ROUNDING_DEPTH: f64 = 1e-7;

/// In a pile a gap below this counts as closed, since gaps that all tried to close would never be still.
/// Overlap beyond it, which only errors leave, is undone over `RECOVERY_SECONDS`.
const PILE_DEPTH: f64 = 0.25;
const RECOVERY_SECONDS: f64 = 0.25;

/// A slip that covers more than this in a tick keeps its direction, and ends as an event at its true time.
const SLIP_DEPTH: f64 = 1e-3;

/// Friction is shown such a slip as this many times the fastest speed, so that it cannot stop it within the tick.
const SLIP_WEIGHT: f64 = 1e3;

/// The tolerance of a solve in which a contact moves over a curve, faster than the root of this share
/// of its small speed. Its normal is followed only tick by tick, which is the greater error. It takes
/// gravity to hide the energy that such a solve may make.
const CURVING: f64 = 1e-2;

/// After an exact solve, a body on the ground is still if it is slower than this share of the small speed.
const STILL: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Response<V> {
    pub methods: Methods<V>,
    /// A body for each member, and a constraint for each joint.
    pub impulses: Problem<V>,
    /// The same a tick from now, without the joints that part.
    pub forces: Problem<V>,
    /// The joint of each of those constraints, and the others.
    pub bearing: Vec<Joint>,
    pub parting: Vec<Joint>,
    /// Whether both problems were solved exactly.
    pub is_exact: bool,
    /// Whether the impulses took anything from the island's motion.
    pub absorbed: bool,
    /// The least small speed of any contact.
    pub small_speed: f64,
    /// About the greatest speed that an exact solve deals with.
    fastest: f64,
    /// Whether any contact moves over a curve.
    is_curving: bool,
    /// A problem as it was before an exact solve, in case that fails.
    backup: Problem<V>,
}

impl<V: Vector> Response<V> {
    /// `drift` is a velocity that the whole island gains over the tick. Returns false if there is no room.
    pub fn solve(&mut self, state: &State<V>, island: &Island<V>, drift: V) -> bool {
        // A wider reach is the better cure for a conflict with the border.
        let is_patient = !island.has(Role::Border);
        self.pose_impulses(state, island);
        self.is_exact = !island.is_pile && self.solve_exactly(state, island, |this| &mut this.impulses);
        let was_stuck = |index: usize| contact(state, &island.joints[index]).sticks;
        if !self.is_exact
            && !self.impulses.is_safe()
            && !self.methods.approximate(&mut self.impulses, is_patient, was_stuck)
        {
            return false;
        }
        self.absorbed =
            self.impulses.constraints.iter().any(|it| it.pressure > STILL * it.small_speed * it.mass);

        self.pose_forces(state, island, drift);
        if self.is_exact && self.solve_exactly(state, island, |this| &mut this.forces) {
            return true;
        }
        // No forces may exist that let every slip go on, which is Painlevé's paradox. Some then stop within the tick.
        let had_slips = self.forces.constraints.iter().any(|constraint| constraint.extra_slip != V::ZERO);
        self.forces.constraints.iter_mut().for_each(|constraint| constraint.extra_slip = V::ZERO);
        self.is_exact =
            self.is_exact && had_slips && self.solve_exactly(state, island, |this| &mut this.forces);
        self.is_exact || self.methods.approximate(&mut self.forces, is_patient, |_| false)
    }

    /// The new path of a member that moves.
    pub fn path_of(&self, state: &State<V>, island: &Island<V>, place: usize) -> Path<V> {
        let (member, dt) = (&island.members[place], state.clock.dt);
        let (velocity, later) = (self.impulses.bodies[place].velocity, self.forces.bodies[place].velocity);
        let free = state.free_acceleration(member.id);
        // Free flight must not pick up the rounding of a subtraction.
        let acceleration = if later == velocity + free * dt { free } else { (later - velocity) / dt };
        Path { position: member.path.position, velocity, acceleration }
    }

    fn solve_exactly(
        &mut self,
        state: &State<V>,
        island: &Island<V>,
        which: fn(&mut Self) -> &mut Problem<V>,
    ) -> bool {
        let mut problem = std::mem::take(which(self));
        self.backup.copy_from(&problem);
        let tolerance = if self.is_curving && state.laws.gravity != V::ZERO { CURVING } else { EXACT };
        let solved = self.methods.exact(&mut problem, tolerance);
        if !solved {
            problem.copy_from(&self.backup);
        } else if island.has(Role::Ground) {
            let small_speed =
                problem.constraints.iter().map(|it| it.small_speed).reduce(f64::min).unwrap_or(0.0);
            let slow = problem.bodies.iter_mut().filter(|it| it.velocity.max_norm() <= STILL * small_speed);
            slow.filter(|body| body.inverse_mass > 0.0).for_each(|body| body.velocity = V::ZERO);
        }
        *which(self) = problem;
        solved
    }

    fn pose_impulses(&mut self, state: &State<V>, island: &Island<V>) {
        let (problem, dt) = (&mut self.impulses, state.clock.dt);
        problem.bodies.clear();
        problem.bodies.extend(island.members.iter().map(|member| SolverBody {
            velocity: member.path.velocity,
            inverse_mass: if member.moves() { state.bodies.inverse_mass(member.id) } else { 0.0 },
        }));
        let pulls = island.members.iter().map(|member| state.free_acceleration(member.id).max_norm());
        let fastest = if island.is_pile { 0.0 } else { problem.fastest() + pulls.fold(0.0, f64::max) * dt };
        let (closed, rate) = (if island.is_pile { PILE_DEPTH } else { ROUNDING_DEPTH }, 1.0 / dt);

        // The next tick begins with a new solve, so room need only last until then.
        let hurry = 1.0 / (dt - island.now).max(LEAST_OF_TICK * dt);

        problem.constraints.clear();
        (self.small_speed, self.fastest, self.is_curving) = (f64::INFINITY, fastest, false);
        for joint @ &Joint { gap, members, .. } in &island.joints {
            let Contact { normal, depth, footing, may_sink, .. } = *contact(state, joint);
            let small_speed = SMALL_DEPTH * depth * rate.min(1.0 / SHORTEST_TICK);
            let small_speed = if fastest > 0.0 {
                small_speed.clamp(LEAST_OF_FASTEST * fastest, fastest)
            } else {
                small_speed
            };
            let room = (SHARE_OF_ROOM * f64::from(may_sink) * (gap.min(0.0) + DEEPEST * depth))
                .max(ROUNDING_DEPTH * depth);
            self.small_speed = self.small_speed.min(small_speed);
            let [a, b] = members.map(|place| problem.bodies[place as usize].velocity);
            self.is_curving |=
                footing == Footing::Curved && (b - a).max_norm().powi(2) > CURVING * small_speed.powi(2);
            problem.constraints.push(Constraint {
                bodies: members,
                normal,
                friction: state.friction(state.contacts[joint.pair].bodies),
                target: if gap > closed * depth { -gap * rate } else { 0.0 },
                mass: problem.mass_between(members),
                small_speed,
                least_rate: -(gap.max(0.0) + room) * hurry,
                ..Constraint::default()
            });
        }
    }

    fn pose_forces(&mut self, state: &State<V>, island: &Island<V>, drift: V) {
        let (problem, dt) = (&mut self.forces, state.clock.dt);
        problem.bodies.clear();
        problem.bodies.extend(island.members.iter().zip(&self.impulses.bodies).map(|(member, body)| {
            let gain = match member.role {
                Role::Free => state.free_acceleration(member.id) * dt + drift,
                _ => member.path.acceleration * dt,
            };
            SolverBody { velocity: body.velocity + gain, ..*body }
        }));
        problem.constraints.clear();
        // Among bodies that roll round each other, a slip's true end is lost in the error of their normals.
        let times_slips = !self.is_curving || island.moving().count() == 1;
        self.bearing.clear();
        self.parting.clear();
        for (joint, now) in island.joints.iter().zip(&self.impulses.constraints) {
            let (contact, relative) = (contact(state, joint), now.relative(&self.impulses.bodies));
            let (rate, depth) = (relative.dot(now.normal), contact.depth);
            if rate > STILL * now.small_speed
                && parts_at_once(state, &state.contacts[joint.pair], contact, rate, island.now)
            {
                self.parting.push(*joint);
                continue;
            }
            // The last force is the first guess.
            let pressure = (contact.force.dot(now.normal) * dt).max(0.0);
            let drag = if pressure > 0.0 { contact.force * dt - now.normal * pressure } else { V::ZERO };
            let mut constraint = Constraint { pressure, drag, ..*now };
            let slip = relative - now.normal * rate;
            if island.is_pile {
                let overlap = -joint.gap - PILE_DEPTH * depth;
                constraint.target += overlap.max(0.0) / dt.max(RECOVERY_SECONDS);
            } else if times_slips
                && contact.may_stop()
                && now.friction > 0.0
                && slip.max_norm() * dt > SLIP_DEPTH * depth
            {
                constraint.extra_slip = slip * (SLIP_WEIGHT * (self.fastest / slip.max_norm()).max(1.0));
            }
            constraint.apply(constraint.impulse(), &mut problem.bodies);
            problem.constraints.push(constraint);
            self.bearing.push(*joint);
        }
        // A hub's acceleration had those forces in it already.
        for (place, member) in
            island.members.iter().enumerate().filter(|(_, member)| member.role == Role::Hub)
        {
            problem.bodies[place].velocity =
                self.impulses.bodies[place].velocity + member.path.acceleration * dt;
        }
    }
}

#[inline]
pub(super) fn contact<'a, V: Vector>(state: &'a State<V>, joint: &Joint) -> &'a Contact<V> {
    &state.contacts[joint.pair].contacts[joint.index]
}
