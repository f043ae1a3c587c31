//! One solve, from a disturbed body to new legs.
//!
//! An island is solved directly if it suits that. If it does not, or the direct solve finds no answer, it is stepped.

use fearless_simd::Level;

use super::blow::{Blow, Worklist};
use super::convergence::Workspace;
use super::direct::{Buffers, Direct};
use super::island::{Island, Member, Places, Role};
use super::outcome::{NewLeg, Outcome};
use super::sleep;
use super::split_impulse::lift_deep_contacts;
use super::substeps::Substeps;
use crate::dynamics::state::{BodyId, State, Tolerances, Unsettled};
use crate::geometry::{NEGLIGIBLE, Path, Vector, VectorExt};

/// Buffers for bodies with `N` degrees of freedom.
#[derive(Default)]
pub(super) struct Space<const N: usize> {
    pub work: Workspace<N>,
    substeps: Substeps<N>,
}

#[derive(Default)]
pub(super) struct Spaces {
    pub two: Space<2>,
    pub three: Space<3>,
    pub six: Space<6>,
}

/// Evaluates `$work` with the [`Space`] for bodies in the dimensions of `V`, which may turn or not.
macro_rules! in_space {
    ($spaces:expr, $turns:expr, $space:ident => $work:expr) => {
        match $turns {
            false if const { V::DIM == 2 } => {
                let $space = &mut $spaces.two;
                $work
            }
            true if const { V::DIM == 3 } => {
                let $space = &mut $spaces.six;
                $work
            }
            _ => {
                let $space = &mut $spaces.three;
                $work
            }
        }
    };
}
pub(super) use in_space;

/// One solve. Nothing in its buffers lasts to the next.
#[derive(Default)]
pub(super) struct Solve<V: Vector> {
    pub island: Island<V>,
    pub spaces: Spaces,
    pub outcome: Outcome<V>,
    buffers: Buffers<V>,
    worklist: Worklist,
}

impl<V: Vector> Solve<V> {
    /// Takes in the whole island of `seed`.
    pub fn gather(&mut self, state: &mut State<V>, places: &mut Places, seed: BodyId, now: f64) {
        self.island.begin(state, places, seed, now);
        self.island.flood(state, places, true, false);
        self.island.forget_places(places);
    }

    /// Does the numerical work on a whole island, which changes nothing outside.
    pub fn respond(&mut self, state: &State<V>, level: Level) {
        if !self.solve_directly(state) {
            let Self { island, spaces, outcome, .. } = self;
            outcome.clear();
            in_space!(spaces, island.turns(), space => {
                let until = space.substeps.solve(state, island, level, outcome);
                lift_deep_contacts(state, (island, until), &mut space.work, outcome);
            });
        }
    }

    fn solve_directly(&mut self, state: &State<V>) -> bool {
        let Self { island, spaces, outcome, buffers, .. } = self;
        island.load(state);
        outcome.clear();
        island.suits_direct_solve(state)
            && in_space!(spaces, island.turns(), space => Direct::begin(state, island, (buffers, &mut space.work), outcome).is_some_and(Direct::solve))
    }

    /// Finds the true velocities of a direct island between two steps, and lists them as legs.
    pub fn finish_step(&mut self, state: &State<V>) {
        let Self { island, spaces, outcome, buffers, .. } = self;
        outcome.clear();
        if island.moving().any(|(_, id)| state.regime_of(id).is_stepped()) {
            return;
        }
        island.load(state);
        let is_solved = in_space!(spaces, island.turns(), space => {
            Direct::begin(state, island, (buffers, &mut space.work), outcome).is_some_and(|mut it| it.solve_impulses())
        });
        outcome.legs.extend(island.moving().filter(|_| is_solved).map(|(place, id)| {
            let Member { position, body, .. } = island.members[place];
            let (path, turning) = (Path::straight(position, body.velocity), [body.angular_velocity, V::ZERO]);
            NewLeg { id, path, turning, ..NewLeg::default() }
        }));
        outcome.note_joints(state, island);
    }

    /// Writes the answer to the contact graph. `is_tick` says whether it is the solve with which a tick begins.
    pub fn conclude(&mut self, state: &mut State<V>, is_tick: bool) {
        let Self { island, outcome, .. } = self;
        if !outcome.pressed.is_empty() {
            outcome.unmoved.extend(island.moving().map(|it| it.1));
        }
        let turning = island.links.iter().filter(|link| !is_tick && link.contacts[0].turns());
        outcome.revised.extend(turning.map(|link| link.pair));
        outcome.note_joints(state, island);
        sleep::update(state, island, is_tick, outcome);
        island.give_back(state);
    }

    /// Solves as much around `seed` as a disturbance inside the tick needs.
    pub fn follow_disturbance(
        &mut self,
        state: &mut State<V>,
        places: &mut Places,
        seed: BodyId,
        now: f64,
        level: Level,
    ) {
        if state.contacts.nodes[seed as usize].unsettled < Unsettled::Island {
            self.island.begin(state, places, seed, now);
            let stepped = self.island.flood(state, places, false, true);
            self.island.forget_places(places);
            if let Some(stepped) = stepped {
                self.island.give_back(state);
                return self.spread_blow(state, places, [seed, stepped], now);
            }
            if !self.island.has(Role::Hub) {
                self.respond(state, level);
                return self.conclude(state, false);
            }
            if self.solve_directly(state) && self.outcome.pressed.is_empty() && self.restore_hubs(state) {
                return self.conclude(state, false);
            }
            self.island.give_back(state);
        }
        self.gather(state, places, seed, now);
        self.respond(state, level);
        self.conclude(state, false);
    }

    /// `stepped` is a member of the stepped island that `seed` is part of, or has now joined.
    fn spread_blow(
        &mut self,
        state: &mut State<V>,
        places: &mut Places,
        [seed, stepped]: [BodyId; 2],
        now: f64,
    ) {
        let Self { island, spaces, outcome, worklist: list, .. } = self;
        let (regime, until) =
            (state.regime_of(stepped), state.contacts.step(stepped).map_or(state.clock.dt, |it| it.until));
        outcome.clear();
        island.begin(state, places, seed, now);
        in_space!(spaces, true, space => Blow { state, island, places, list, work: &mut space.work, regime, until }.spread(outcome));
        island.forget_places(places);
        outcome.note_joints(state, island);
        island.give_back(state);
        if !outcome.pressed.is_empty() || !outcome.joints.is_empty() {
            outcome.unmoved.push(seed);
        }
        outcome
            .legs
            .iter()
            .map(|leg| leg.id)
            .chain([seed])
            .for_each(|id| state.contacts.node(id).asleep = false);
    }

    /// Puts each hub back on the path that its other contacts know, unless one has left it.
    fn restore_hubs(&mut self, state: &State<V>) -> bool {
        let (island, dt) = (&self.island, state.clock.dt);
        let mut hubs =
            island.moving().zip(&mut self.outcome.legs).filter(|it| island.roster[it.0.0].1 == Role::Hub);
        hubs.all(|((_, id), leg)| {
            let is_struck = state.deferred.contains(id);
            let known = if is_struck {
                state.predicted_path(id, island.now)
            } else {
                Some(state.bodies[id].path_from(island.now))
            };
            known.is_some_and(|known| {
                let change = std::mem::replace(&mut leg.path, known).seen_from(&known);
                (change.velocity.max_norm() + change.acceleration.max_norm() * dt) * dt
                    <= NEGLIGIBLE * Tolerances::at_least(state, [id; 2], 0.0).depth
            })
        })
    }
}
