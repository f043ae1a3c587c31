//! How an island moves: the impulses that stop its contacts closing now, and then the forces that keep
//! them from closing over the next tick. The forces are found as the impulses of that whole tick.

use super::island::{Island, Joint, Role};
use super::lever::Lever;
use super::methods::{EXACT, Methods};
use super::problem::{Constraint, Problem, SolverBody};
use super::surplus::shed_surplus;
use crate::dynamics::narrow_phase::{parts_at_once, time_to_next_solve};
use crate::dynamics::precession::free_gain;
use crate::dynamics::state::{Contact, Footing, State};
use crate::geometry::{Angular, Path, Vector, VectorExt};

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
/// Overlap beyond it, which only errors leave, is undone over `RECOVERY_SECONDS`. So is that of a pair that
/// turns, or by its next solve if that is sooner.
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

/// A point whose slip is not timed is followed for no more than this many solves ahead.
const SWERVES: f64 = 10.0;

/// A solve looks ahead only while no point moves over its body by more than this share of that body's reach.
const MOST_DRIFT: f64 = 0.1;

/// Forces are violent if a tick of them would make a body this many times as fast as anything that drives it.
const VIOLENCE: f64 = 8.0;

/// Impulses have added energy if it has grown by more than this share, which allows for a loose solve.
const ENERGY_ERROR: f64 = 1e-2;

/// After an exact solve, a body on the ground is still if it is slower than this share of the small speed.
const STILL: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Response<V, const TURNS: usize> {
    pub methods: Methods<V, TURNS>,
    /// A body for each member, and a constraint for each joint.
    pub impulses: Problem<V, TURNS>,
    /// The same a tick from now, without the joints that part.
    pub forces: Problem<V, TURNS>,
    /// The joint of each of those constraints, and one of each sub-shape that parts.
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
    /// In a world where bodies can turn: the greatest speed that the forces have to deal with.
    drive: f64,
    /// Whether any contact moves over a curve.
    is_curving: bool,
    /// A problem as it was before an exact solve, in case that fails.
    backup: Problem<V, TURNS>,
}

impl<V: Vector, const TURNS: usize> Response<V, TURNS> {
    /// `drift` is a velocity that the whole island gains over the tick. Returns false if there is no room.
    pub fn solve(&mut self, state: &State<V>, island: &Island<V>, drift: V) -> bool {
        // A wider reach is the better cure for a conflict with the border.
        let is_patient = !island.has(Role::Border);
        self.pose_impulses(state, island);
        if !self.solve_impulses(state, island, is_patient) {
            return false;
        }
        self.absorbed =
            self.impulses.constraints.iter().any(|it| it.pressure > STILL * it.small_speed * it.mass);

        self.pose_forces(state, island, drift);
        let is_solved = self.solve_forces(state, island, is_patient);
        if TURNS > 0 && is_solved {
            shed_surplus(state, island, &self.impulses, &mut self.forces);
        }
        is_solved
    }

    fn solve_impulses(&mut self, state: &State<V>, island: &Island<V>, is_patient: bool) -> bool {
        // Friction can lock bodies that turn, and the rounding of such pressures can fling them.
        let energy = (TURNS > 0 && !island.is_pile).then(|| self.impulses.energy()).flatten();
        self.is_exact = !island.is_pile && self.solve_exactly(state, island, |this| &mut this.impulses);
        let was_stuck = |index: usize| contact(state, &island.joints[index]).sticks;
        let is_solved = self.is_exact
            || self.impulses.is_safe()
            || self.methods.approximate(&mut self.impulses, is_patient, was_stuck);
        if energy.is_none_or(|before| self.impulses.energy() <= Some(before * (1.0 + ENERGY_ERROR))) {
            return is_solved;
        }
        self.impulses.copy_from(&self.backup);
        self.impulses.make_plain();
        self.is_exact = self.solve_exactly(state, island, |this| &mut this.impulses);
        let is_solved = self.is_exact || self.methods.approximate(&mut self.impulses, is_patient, |_| false);
        for (constraint, joint) in self.impulses.constraints.iter_mut().zip(&island.joints) {
            constraint.friction = state.friction(state.contacts[joint.pair].bodies);
        }
        is_solved
    }

    fn solve_forces(&mut self, state: &State<V>, island: &Island<V>, is_patient: bool) -> bool {
        // No forces may exist that let every slip go on, which is Painlevé's paradox. Some then stop within the tick.
        // Near a lock, a point can be lifted or followed only by flinging something. It is then left to sink.
        let concessions: [fn(&mut Constraint<V, TURNS>) -> bool; 3] = [
            |it| std::mem::take(&mut it.extra_slip) != V::ZERO,
            Constraint::stop_lifting,
            Constraint::stop_following,
        ];
        let mut concessions = concessions.into_iter();
        while self.is_exact {
            if self.solve_exactly(state, island, |this| &mut this.forces) {
                if !self.is_violent() {
                    return true;
                }
                self.forces.copy_from(&self.backup);
            }
            let constraints = &mut self.forces.constraints;
            self.is_exact =
                concessions.any(|concede| constraints.iter_mut().fold(false, |any, it| concede(it) | any));
        }
        self.forces.constraints.iter_mut().for_each(|constraint| constraint.extra_slip = V::ZERO);
        if TURNS > 0 {
            self.backup.copy_from(&self.forces);
        }
        let is_solved = self.methods.approximate(&mut self.forces, is_patient, |_| false);
        if !self.is_violent() {
            return is_solved;
        }
        self.forces.copy_from(&self.backup);
        self.forces.make_plain();
        self.methods.approximate(&mut self.forces, is_patient, |_| false)
    }

    /// Whether the forces would make a body far faster than anything that drives it.
    fn is_violent(&self) -> bool {
        TURNS > 0
            && self.forces.bodies.iter().any(|later| later.yields() && later.speed() > VIOLENCE * self.drive)
    }

    /// The new path of a member that moves.
    pub fn path_of(&self, state: &State<V>, island: &Island<V>, place: usize) -> Path<V> {
        let (member, dt) = (&island.members[place], state.clock.dt);
        let (velocity, later) = (self.impulses.bodies[place].velocity, self.forces.bodies[place].velocity);
        let free = state.acceleration_at_rest(member.id, velocity, island.is_pile);
        // Free flight must not pick up the rounding of a subtraction.
        let acceleration = if later == velocity + free * dt { free } else { (later - velocity) / dt };
        Path { position: member.path.position, velocity, acceleration }
    }

    /// The new angular velocity and acceleration of a member that moves.
    pub fn turning_of(&self, place: usize, dt: f64) -> [V; 2] {
        let [now, later] =
            [&self.impulses, &self.forces].map(|problem| problem.bodies[place].angular_velocity());
        [now, (later - now) / dt]
    }

    fn solve_exactly(
        &mut self,
        state: &State<V>,
        island: &Island<V>,
        which: fn(&mut Self) -> &mut Problem<V, TURNS>,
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
            for body in
                problem.bodies.iter_mut().filter(|it| it.speed() <= STILL * small_speed && it.yields())
            {
                body.velocity = V::ZERO;
                body.wheel.iter_mut().for_each(|wheel| wheel.velocity = V::ZERO);
            }
        }
        *which(self) = problem;
        solved
    }

    fn pose_impulses(&mut self, state: &State<V>, island: &Island<V>) {
        let (problem, dt) = (&mut self.impulses, state.clock.dt);
        problem.bodies.clear();
        let members = island.members.iter();
        problem
            .bodies
            .extend(members.map(|it| SolverBody::of(state, it.id, &it.path, island.now, it.moves())));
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
            let [a, b] = members.map(|place| &island.members[place as usize].path);
            let lever = std::array::from_fn(|_| {
                let pair = state.contacts[joint.pair].bodies;
                let arms =
                    state.arms(pair, contact(state, joint), state.offset(pair, b.position - a.position));
                Lever { arms, ..Lever::default() }
            });
            let constraint = Constraint {
                bodies: members,
                normal,
                friction: state.friction(state.contacts[joint.pair].bodies),
                belt: state.belt(state.contacts[joint.pair].bodies, normal),
                target: if gap > closed * depth { -gap * rate } else { 0.0 },
                lever,
                small_speed,
                least_rate: -(gap.max(0.0) + room) * hurry,
                ..Constraint::default()
            };
            let curving = match footing {
                Footing::Curved => (b.velocity - a.velocity).max_norm(),
                Footing::Point => constraint.rolling(&problem.bodies),
                _ => 0.0,
            };
            self.is_curving |= curving.powi(2) > CURVING * small_speed.powi(2);
            problem.add(constraint);
        }
    }

    fn pose_forces(&mut self, state: &State<V>, island: &Island<V>, drift: V) {
        let (problem, dt) = (&mut self.forces, state.clock.dt);
        let ahead = if TURNS > 0 { time_to_middle(state, island, &self.impulses.bodies) } else { 0.0 };
        problem.bodies.clear();
        problem.bodies.extend(island.members.iter().zip(&self.impulses.bodies).map(|(member, body)| {
            let gain = match member.role {
                Role::Free if body.inverse_mass > 0.0 => {
                    state.acceleration_at_rest(member.id, body.velocity, island.is_pile) * dt + drift
                }
                _ => member.path.acceleration * dt,
            };
            let mut later = SolverBody { velocity: body.velocity + gain, ..*body };
            for wheel in &mut later.wheel {
                if let Some(rotor) =
                    state.bodies.rotor(member.id).filter(|_| ahead > 0.0 && !wheel.inverse_inertia.is_zero())
                {
                    wheel.inverse_inertia =
                        rotor.inverse_inertia_at(island.now + ahead - state.bodies[member.id].since);
                }
                wheel.velocity += match member.role {
                    Role::Free => free_gain(state, member.id, wheel.velocity, [island.now, ahead]),
                    _ => state.bodies.angular_acceleration(member.id) * dt,
                };
            }
            later
        }));
        problem.constraints.clear();
        // Among bodies that roll round each other, a slip's true end is lost in the error of their normals.
        let times_slips = !self.is_curving || island.moving().count() == 1;
        let unforced =
            if TURNS > 0 { problem.fastest().max(self.impulses.fastest()) + self.small_speed } else { 0.0 };
        self.drive = unforced;
        self.bearing.clear();
        self.parting.clear();
        let (bodies, mut constraints) = (&self.impulses.bodies, &self.impulses.constraints[..]);
        for patch in island.patches(state) {
            let points = || patch.iter().zip(constraints.split_at(patch.len()).0);
            let parts = points().all(|(joint, now)| {
                let rate = now.relative(bodies).dot(now.normal);
                // A point is followed, and lifted, with errors of about this speed.
                let Contact { footing, depth, .. } = *contact(state, joint);
                let least =
                    if footing.is_point() { depth / RECOVERY_SECONDS } else { STILL * now.small_speed };
                rate > least
                    && parts_at_once(
                        state,
                        &state.contacts[joint.pair],
                        contact(state, joint),
                        rate,
                        island.now,
                    )
            });
            if parts {
                self.parting.push(patch[0]);
            }
            for (joint, now) in points().filter(|_| !parts) {
                let (contact, relative) = (contact(state, joint), now.relative(bodies));
                // The last force is the first guess.
                let pressure = (contact.force.dot(now.normal) * dt).max(0.0);
                let drag = if pressure > 0.0 { contact.force * dt - now.normal * pressure } else { V::ZERO };
                let mut constraint = Constraint { pressure, drag, ..*now };
                let (slip, depth) =
                    (relative - now.normal * relative.dot(now.normal) + now.belt, contact.depth);
                let overlap = (-joint.gap - PILE_DEPTH * depth).max(0.0);
                let mut is_timed = !island.is_pile && contact.may_stop();
                self.drive = self.drive.max(now.belt.max_norm());
                if contact.footing == Footing::Point {
                    let lasts = lasts(state, joint, bodies);
                    is_timed &= times_slips || lasts < dt;
                    // Friction that is not timed opposes the slip of a tick from now, which this must not swamp.
                    follow_point(
                        state,
                        joint,
                        &mut constraint,
                        bodies,
                        [if is_timed { dt } else { dt.min(SWERVES * lasts) }, ahead],
                    );
                    let (rate, wanted) =
                        (relative.dot(now.normal), overlap / lasts.min(dt.max(RECOVERY_SECONDS)));
                    let hurry = if overlap > 0.0 {
                        (wanted - rate).max(0.0) * (dt / lasts - 1.0).max(0.0)
                    } else {
                        0.0
                    };
                    constraint.target += wanted + hurry;
                    let asked = constraint
                        .lever
                        .iter()
                        .fold(wanted + hurry, |sum, lever| sum + lever.swerve.max_norm());
                    self.drive = self.drive.max(unforced + asked);
                } else if island.is_pile {
                    constraint.target += overlap / dt.max(RECOVERY_SECONDS);
                } else {
                    is_timed &= times_slips;
                }
                if is_timed && now.friction > 0.0 && slip.max_norm() * dt > SLIP_DEPTH * depth {
                    constraint.extra_slip = slip * (SLIP_WEIGHT * (self.fastest / slip.max_norm()).max(1.0));
                }
                if ahead > 0.0 {
                    constraint.weigh(&problem.bodies);
                }
                constraint.apply(constraint.impulse(), &mut problem.bodies);
                problem.constraints.push(constraint);
                self.bearing.push(*joint);
            }
            constraints = &constraints[patch.len()..];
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

/// The seconds for which the solve of a point holds.
fn lasts<V: Vector, const TURNS: usize>(
    state: &State<V>,
    joint: &Joint,
    bodies: &[SolverBody<V, TURNS>],
) -> f64 {
    let pair = state.contacts[joint.pair].bodies;
    let turning = pair.into_iter().zip(joint.members).filter(|side| state.bodies[side.0].collider.turns());
    let speed: f64 = turning.map(|(_, place)| bodies[place as usize].angular_velocity().length()).sum();
    time_to_next_solve(state, pair, [joint.gap, contact(state, joint).depth], |angle| {
        Some(angle / speed.abs())
    })
}

/// Half the time for which a solve holds. Arms and inertias are taken as they will be then, or each torque would
/// come late, and a body that rocks would gain by it. A pile's errors are greater than that.
fn time_to_middle<V: Vector, const TURNS: usize>(
    state: &State<V>,
    island: &Island<V>,
    bodies: &[SolverBody<V, TURNS>],
) -> f64 {
    let points =
        island.joints.iter().filter(|it| !island.is_pile && contact(state, it).footing == Footing::Point);
    let spans = points.map(|joint| {
        let (Contact { point, normal, .. }, [a, b]) =
            (contact(state, joint), joint.members.map(|place| &bodies[place as usize]));
        let [from, to] = joint.members.map(|place| island.members[place as usize].path.position);
        let drifts = point.drifts(
            [state.offset(state.contacts[joint.pair].bodies, to - from), b.velocity - a.velocity],
            [a, b].map(SolverBody::angular_velocity),
            *normal,
        );
        let sides = [a, b].into_iter().zip(drifts).filter(|(body, _)| body.yields());
        let to_drift = sides.flat_map(|(body, drift)| body.wheel.map(|it| it.reach / drift.length()));
        to_drift
            .filter(|&time| time > 0.0)
            .fold(lasts(state, joint, bodies), |least, time| least.min(MOST_DRIFT * time))
    });
    spans.reduce(f64::min).map_or(0.0, |span| 0.5 * span.min(state.clock.dt - island.now).max(0.0))
}

/// Has a constraint allow for how its point moves over a `span` of time, and act where that is some time `ahead`.
fn follow_point<V: Vector, const TURNS: usize>(
    state: &State<V>,
    joint: &Joint,
    constraint: &mut Constraint<V, TURNS>,
    bodies: &[SolverBody<V, TURNS>],
    [span, ahead]: [f64; 2],
) {
    let Contact { point, normal, .. } = contact(state, joint);
    let [a, b] = joint.members.map(|place| &bodies[place as usize]);
    for lever in &mut constraint.lever {
        let motion = [lever.arms[0] - lever.arms[1], b.velocity - a.velocity];
        let turning = [a, b].map(SolverBody::angular_velocity);
        let shifts = point.drifts(motion, turning, *normal).map(|drift| drift * ahead);
        // The new arms must leave the pair's present velocity as it is.
        let of_shifts = turning[1].at_arm(shifts[1]) - turning[0].at_arm(shifts[0]);
        lever.swerve = point.swerve(motion, turning, *normal) * span - of_shifts;
        lever.arms = [lever.arms[0] + shifts[0], lever.arms[1] + shifts[1]];
    }
}

#[inline]
pub(super) fn contact<'a, V: Vector>(state: &'a State<V>, joint: &Joint) -> &'a Contact<V> {
    &state.contacts[joint.pair].contacts[joint.index]
}
