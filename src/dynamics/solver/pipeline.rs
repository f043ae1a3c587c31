//! One solve, from a disturbed body to new paths.

use super::island::{Island, Places, Reach, Role};
use super::outcome::Outcome;
use super::response::{Response, contact};
use super::sleep;
use crate::dynamics::state::{BodyId, Kind, State, Unsettled};
use crate::geometry::{Angular, Path, Vector, VectorExt};

/// Where there is no room, pressures grow without end. Those below this share of the greatest play no part.
const BYSTANDER: f64 = 1e-3;

/// A pile's border stands firm against as much momentum as would move this many times the mass within
/// it at the small speed. A harder blow must be followed further in.
const FIRMNESS: f64 = 16.0;

/// The sleeping part of a pile is solved with the rest once in this many ticks, so that its forces follow its load.
const WHOLE_TICKS: u64 = 8;

/// A hub is as it was if its velocities are within this share of the small speed.
const UNMOVED: f64 = 1e-6;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    /// All that is awake, as a tick begins.
    #[default]
    Tick,
    /// As much of it as a disturbance inside the tick needs.
    Disturbance,
}

/// One solve. Nothing in its buffers lasts to the next.
#[derive(Default)]
pub(super) struct Solve<V, const TURNS: usize> {
    pub island: Island<V>,
    seed: BodyId,
    scope: Scope,
    reach: Reach,
    /// A velocity that the whole island gains over the tick.
    drift: V,
    response: Response<V, TURNS>,
    is_solved: bool,
    outcome: Outcome<V>,
}

impl<V: Vector, const TURNS: usize> Solve<V, TURNS> {
    /// Chooses the contacts around `seed`.
    pub fn pose(&mut self, state: &mut State<V>, places: &mut Places, seed: BodyId, scope: Scope, now: f64) {
        (self.seed, self.scope, self.island.now) = (seed, scope, now);
        self.reach = match scope {
            Scope::Tick if state.clock.ticks.is_multiple_of(WHOLE_TICKS) => Reach::WHOLE,
            Scope::Tick => Reach::AWAKE,
            Scope::Disturbance => Reach::NEAR,
        };
        self.gather(state, places);
    }

    fn gather(&mut self, state: &mut State<V>, places: &mut Places) {
        self.island.gather(state, places, self.seed, self.reach);
        if self.island.has(Role::Border) && self.is_driven(state, self.scope) {
            self.reach = Reach::WHOLE;
            self.island.gather(state, places, self.seed, self.reach);
        }
        let is_whole = self.scope == Scope::Tick && !self.island.has(Role::Border);
        self.drift = if is_whole { self.take_drift(state) } else { V::ZERO };
    }

    /// Does the numerical work, which changes nothing outside.
    pub fn respond(&mut self, state: &State<V>) {
        self.is_solved = self.response.solve(state, &self.island, self.drift);
    }

    /// Reaches further until the answer stands. It changes the contact graph, and no body.
    pub fn conclude(&mut self, state: &mut State<V>, places: &mut Places) -> &Outcome<V> {
        let (scope, now) = (self.scope, self.island.now);
        loop {
            let solved = self.is_solved;
            self.list_paths(state, solved);
            if self.island.has(Role::Hub) && !(solved && self.restore_hubs(state, now)) {
                self.reach.past_hubs = true;
            } else if self.island.has(Role::Border) && !(solved && self.pass_to_pile(state, scope, now)) {
                self.reach.depth = self.reach.depth.saturating_mul(2).max(1);
            } else {
                if solved {
                    self.keep(state, scope)
                } else {
                    self.stop_conflict(state)
                }
                return &self.outcome;
            }
            self.gather(state, places);
            self.respond(state);
        }
    }

    /// Whether something from outside acts on the island, so that no part of it can be taken to stand firm.
    fn is_driven(&self, state: &State<V>, scope: Scope) -> bool {
        self.island.members.iter().any(|member| match member.role {
            Role::Ground => {
                let is_belt = state.bodies.extras(member.id).surface_velocity.max_norm() > 0.0;
                scope == Scope::Tick && (is_belt || !state.bodies[member.id].is_still())
            }
            _ => state.contacts.nodes[member.id as usize].unsettled == Unsettled::Edited,
        })
    }

    fn list_paths(&mut self, state: &State<V>, solved: bool) {
        let Self { island, response, outcome, .. } = self;
        outcome.paths.clear();
        outcome.turning.clear();
        outcome.parted.clear();
        outcome.slipping.clear();
        outcome.crushed.clear();
        let moving = island.members.iter().enumerate().filter(|(_, member)| member.moves());
        if solved {
            for (place, member) in moving {
                outcome.paths.push((member.id, response.path_of(state, island, place)));
                outcome.turning.extend((TURNS > 0).then(|| response.turning_of(place, state.clock.dt)));
            }
        }
    }

    /// Puts each hub back on the path that its other contacts know, unless one has left it.
    fn restore_hubs(&mut self, state: &State<V>, now: f64) -> bool {
        self.island.moving().zip(&mut self.outcome.paths).filter(|(member, _)| member.role == Role::Hub).all(
            |(hub, (_, path))| {
                let is_struck = state.deferred.contains(hub.id);
                let known = if is_struck { state.predicted_path(hub.id, now) } else { Some(hub.path) };
                let Some(known) = known else { return false };
                let change = std::mem::replace(path, known).seen_from(&known);
                change.velocity.max_norm() + change.acceleration.max_norm() * state.clock.dt
                    <= UNMOVED * self.response.small_speed
            },
        )
    }

    /// The border has stood firm, so the pile as a whole owes the momentum that it took. Notes that for
    /// its next whole solve, unless it is enough to move the pile.
    fn pass_to_pile(&mut self, state: &mut State<V>, scope: Scope, now: f64) -> bool {
        let (Self { island, response, outcome, .. }, dt) = (self, state.clock.dt);
        let (remaining, mut taken) = ((dt - now).max(0.0), V::ZERO);
        // Forces that were acting already have been counted only to the end of the last tick.
        let mut still_taken = V::ZERO;
        for (member, (id, path)) in island.moving().zip(&outcome.paths) {
            let mass = state.bodies.mass(*id);
            taken -= path.seen_from(&member.path).velocity_at(remaining) * mass;
            if scope == Scope::Tick {
                still_taken -= member.path.acceleration * (dt * mass);
            }
        }
        // What falls is pulled by gravity, and owes the pile nothing.
        let down = state.laws.gravity.direction().unwrap_or(V::ZERO);
        still_taken -= down * still_taken.dot(down);
        let ground_sign = |bodies: [u32; 2]| {
            let [first, second] =
                bodies.map(|place| f64::from(island.members[place as usize].role == Role::Ground));
            first - second
        };
        for constraint in &response.impulses.constraints {
            taken += constraint.impulse() * ground_sign(constraint.bodies);
        }
        for (constraint, joint) in response.forces.constraints.iter().zip(&response.bearing) {
            taken += (constraint.impulse() / dt - contact(state, joint).force)
                * (remaining * ground_sign(constraint.bodies));
        }
        let is_light =
            taken.length() <= response.small_speed * island.mass.min(FIRMNESS * island.moving_mass);
        if let Some(border) = island.members.iter().find(|member| is_light && member.role == Role::Border) {
            state.contacts.node(border.id).owed_momentum += taken + still_taken;
        }
        is_light
    }

    /// The velocity that a pile owes for blows since it was last solved whole. Where friction holds it, the ground takes that.
    fn take_drift(&self, state: &mut State<V>) -> V {
        let island = &self.island;
        let owed = island
            .moving()
            .fold(V::ZERO, |sum, it| sum + std::mem::take(&mut state.contacts.node(it.id).owed_momentum));
        let grips = || {
            let on_ground = island
                .joints
                .iter()
                .filter(|it| it.members.iter().any(|&place| !island.members[place as usize].moves()));
            on_ground.into_iter().any(|joint| contact(state, joint).sticks)
        };
        if island.is_pile && owed != V::ZERO && !grips() { owed / island.mass } else { V::ZERO }
    }

    /// Writes the answer to the contact graph.
    fn keep(&mut self, state: &mut State<V>, scope: Scope) {
        let (Self { island, response, outcome, .. }, rate) = (self, 1.0 / state.clock.dt);
        for (constraint, joint) in response.forces.constraints.iter().zip(&response.bearing) {
            let contact = &mut state.contacts[joint.pair].contacts[joint.index];
            (contact.force, contact.sticks) = (constraint.impulse() * rate, constraint.sticks);
            let slips = constraint.extra_slip != V::ZERO && constraint.pressure > 0.0;
            outcome.slipping.extend((slips && !contact.slips).then_some(joint.pair));
            contact.slips = slips;
        }
        for joint in &response.parting {
            let subshape = contact(state, joint).subshape;
            let patch = state.contacts[joint.pair].contacts.iter_mut().filter(|it| it.subshape == subshape);
            patch.for_each(|contact| contact.force = V::ZERO);
        }
        let parted = response
            .parting
            .iter()
            .map(|joint| (state.contacts[joint.pair].bodies, contact(state, joint).subshape));
        outcome.parted.extend(parted);
        outcome.absorbed = response.absorbed;
        outcome.brakes = response.forces.constraints.iter().any(|it| !it.sticks && it.drag != V::ZERO);
        if island.is_pile || !island.has(Role::Hub) {
            let pile_mass = if island.is_pile { island.mass } else { 0.0 };
            outcome.paths.iter().for_each(|&(id, _)| state.contacts.node(id).pile_mass = pile_mass);
        }
        let elapsed = (scope == Scope::Tick).then_some(state.clock.dt);
        sleep::update(state, island, response.is_exact, elapsed, outcome);
    }

    /// Stops the bodies that have no room, and finds the kinematic ones that press on them.
    fn stop_conflict(&mut self, state: &mut State<V>) {
        let (island, clusters, outcome) = (&self.island, &self.response.methods.clusters, &mut self.outcome);
        let mut pressures = vec![0.0; clusters.problem.bodies.len()];
        for constraint in &clusters.problem.constraints {
            constraint.bodies.iter().for_each(|&cluster| pressures[cluster as usize] += constraint.pressure);
        }
        let least = BYSTANDER * pressures.iter().copied().fold(0.0, f64::max);
        let is_pressed = |place: usize| pressures[clusters.of_body[place] as usize] >= least;
        for joint in
            island.joints.iter().filter(|joint| joint.members.iter().all(|&place| is_pressed(place as usize)))
        {
            let (pair, normal) = (&state.contacts[joint.pair], contact(state, joint).normal);
            let [a, b] = joint.members.map(|place| island.members[place as usize].path.position);
            let advances = |(id, arm): (BodyId, V)| {
                let body = &state.bodies[id];
                let velocity = body.path.velocity + state.bodies.angular_velocity(id, island.now).at_arm(arm);
                body.kind == Kind::Kinematic && velocity.dot(normal) * pair.sign_for(id) < 0.0
            };
            let mut sides = pair.bodies.into_iter().zip(state.arms(
                pair.bodies,
                contact(state, joint),
                state.offset(pair.bodies, b - a),
            ));
            let is_known =
                contact(state, joint).footing.is_point() && outcome.crushed.last() == Some(&pair.bodies);
            outcome.crushed.extend((sides.any(advances) && !is_known).then_some(pair.bodies));
        }
        // With no crusher, standing still is an answer, but only if all do.
        let stops = |place: usize| outcome.crushed.is_empty() || is_pressed(place);
        let moving = island.members.iter().enumerate().filter(|(_, member)| member.moves());
        let stopped = |path: Path<V>| Path::straight(path.position, V::ZERO);
        let turning = |id: BodyId| {
            [state.bodies.angular_velocity(id, island.now), state.bodies.angular_acceleration(id)]
        };
        let turned = moving.clone().filter(|_| TURNS > 0);
        outcome.turning =
            turned.map(|(place, it)| if stops(place) { [V::ZERO; 2] } else { turning(it.id) }).collect();
        outcome.paths = moving
            .map(|(place, it)| (it.id, if stops(place) { stopped(it.path) } else { it.path }))
            .collect();
        for joint in &island.joints {
            state.contacts[joint.pair].contacts[joint.index].force = V::ZERO;
        }
    }
}
