//! What the handler of an event works on.

use super::journal::{Entry, Journal, Leg, LegStart};
use super::predictor::Predictor;
use crate::dynamics::narrow_phase::{Change, Surroundings};
use crate::dynamics::precession::released;
use crate::dynamics::solver::Solver;
use crate::dynamics::state::{BodyId, Motion, PairId, Rotor, State, Unsettled};
use crate::geometry::{PairQuery, Path, Vector};

/// The world at one instant, with its queue and its journal.
pub(crate) struct Context<'a, V: Vector> {
    pub state: &'a mut State<V>,
    pub(in crate::dynamics) predictor: &'a mut Predictor<V>,
    pub(in crate::dynamics) solver: &'a mut Solver<V>,
    pub journal: &'a mut Journal<V>,
    pub now: f64,
}

impl<V: Vector> Context<'_, V> {
    #[inline]
    pub(super) fn report(&mut self, entry: Entry<V>) {
        self.journal.entries.push((self.state.clock.since_run_began(self.now), entry));
    }

    /// Keeps the place of a note among the events.
    pub fn report_note(&mut self) {
        self.report(Entry::Note);
    }

    /// A body's path, with its clock started now.
    #[inline]
    pub(super) fn path(&self, id: BodyId) -> Path<V> {
        self.state.bodies[id].path_from(self.now)
    }

    #[inline]
    pub(super) fn query(&self, pair: [BodyId; 2]) -> PairQuery<'_, V> {
        self.state.query(pair, self.now)
    }

    #[inline]
    pub(super) fn surroundings(&self) -> Surroundings<'_, V> {
        Surroundings { state: self.state, broad_phase: Some(&self.predictor.proposer.index), now: self.now }
    }

    /// Puts a body on a new path, on which it turns as it did.
    #[inline]
    pub(super) fn set_path(&mut self, id: BodyId, path: Path<V>, start: LegStart) {
        self.set_motion(id, path, |_| {}, start);
    }

    /// The same with a new angular velocity, and the acceleration that its contacts give it, if it can turn.
    pub(super) fn set_path_and_turning(
        &mut self,
        id: BodyId,
        path: Path<V>,
        [velocity, acceleration]: [V; 2],
        start: LegStart,
    ) {
        let (body, span) = (&self.state.bodies[id], [self.now, self.state.clock.dt]);
        let (is_free, weight) = (body.is_movable() && !body.supported, self.state.swinging_weight(id));
        let turn = |rotor: &mut Rotor<V>| match is_free {
            true => *rotor = released(rotor, velocity, weight, span),
            false => rotor.set_spin(velocity, acceleration),
        };
        self.set_motion(id, path, turn, start);
    }

    /// Every change of motion inside a tick comes through here. `turn` gets a rotor whose clock starts now.
    #[inline]
    pub(super) fn set_motion(
        &mut self,
        id: BodyId,
        path: Path<V>,
        turn: impl FnOnce(&mut Rotor<V>),
        start: LegStart,
    ) {
        let (bodies, now) = (&self.state.bodies, self.now);
        let body = &bodies[id];
        let before = self
            .journal
            .legs
            .is_some()
            .then(|| [body.path.velocity_at(now - body.since), bodies.angular_velocity(id, now)]);
        if body.supported {
            let known = (!body.can_turn()).then(|| Motion::of(body));
            self.predictor.defer(self.state, id, known, now);
        }
        self.state.bodies.set_path(id, path, now);
        self.state.bodies.edit_rotor(id, turn);
        if self.state.is_damped_in_flight(id) {
            self.state.bodies[id].path.acceleration = self.state.acceleration_in_flight(id);
        }
        if let (Some(legs), Some([before, turning_before])) = (&mut self.journal.legs, before) {
            legs.push(Leg { before, turning_before, ..Leg::from(self.state, id, now, start) });
        }
    }

    /// A body's true angular velocity, and its angular acceleration.
    pub(super) fn turning(&self, id: BodyId) -> [V; 2] {
        [self.state.bodies.angular_velocity(id, self.now), self.state.bodies.angular_acceleration(id)]
    }

    /// The pair's record, marked as changed, which voids its predictions.
    pub(super) fn revise(&mut self, pair: [BodyId; 2]) -> PairId {
        self.state.contacts.revise(pair, self.now, &mut self.state.bodies)
    }

    /// Counts an `impulse` on the second body of a pair towards what its lasting contact `along` some normal has carried.
    pub(super) fn carry(&mut self, pair: [BodyId; 2], along: V, impulse: V) {
        let (State { contacts, bodies, clock, .. }, now) = (&mut *self.state, self.now);
        let own = contacts.find(pair, bodies).map_or(&mut [][..], |id| &mut contacts[id].contacts);
        let nearest = own.iter_mut().max_by(|a, b| a.normal.dot(along).total_cmp(&b.normal.dot(along)));
        nearest.into_iter().for_each(|contact| contact.carry(clock.ticks, now, impulse));
    }

    /// Counts it towards the pair's hit of this instant, if that is of the same contact. Two convex bodies have only one.
    pub(super) fn add_to_hit(&mut self, pair: [BodyId; 2], along: V, impulse: V) {
        let has_parts = self.state.bodies.pair(pair).iter().any(|body| body.collider.has_parts());
        self.journal.add_to_hit(pair, has_parts.then_some(along), impulse);
    }

    /// Predicts a body's new path against everything. One that was resting waits for this instant's solves.
    #[inline]
    pub(super) fn predict_body(&mut self, id: BodyId) {
        if !self.state.deferred.contains(id) {
            self.predictor.predict_body(self.state, id, self.now);
        }
    }

    /// As [`predict_body`](Self::predict_body), where more than the path has changed.
    pub(super) fn predict_body_anew(&mut self, id: BodyId) {
        if self.state.deferred.contains(id) {
            self.state.deferred.forget_motion(id);
        }
        self.predict_body(id);
    }

    pub(super) fn defer_body(&mut self, id: BodyId) {
        self.predictor.defer(self.state, id, None, self.now);
    }

    pub(super) fn predict_pair(&mut self, pair: PairId) {
        self.predictor.predict_pair(self.state, &self.state.contacts[pair]);
    }

    /// Has a movable body's contacts solved at this instant, once its hits are over.
    pub(in crate::dynamics) fn require_solve(&mut self, id: BodyId, why: Unsettled) {
        if self.state.bodies[id].is_movable() {
            let unsettled = &mut self.state.contacts.node(id).unsettled;
            if std::mem::replace(unsettled, why.max(*unsettled)) == Unsettled::No {
                self.predictor.remind(self.state, id, self.now, Change::Solve);
            }
        }
    }

    /// Has those of `ids` that rest on anything solved, since what they rest on has changed.
    pub(super) fn unsettle(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        for id in ids {
            if self.state.bodies[id].supported {
                self.require_solve(id, Unsettled::Supports);
            }
        }
    }

    /// Has a body that was changed from outside solved, with those that it touches.
    pub(super) fn unsettle_around(&mut self, id: BodyId) {
        for id in self.state.with_neighbours(id) {
            if self.state.bodies[id].supported {
                self.require_solve(id, Unsettled::Island);
            }
        }
    }

    /// Whether a pair that kept its paths would be apart again at the tick's end.
    #[inline]
    pub(super) fn would_tunnel(&self, query: &PairQuery<'_, V>) -> bool {
        let clock = &self.state.clock;
        !clock.is_at_end(self.now) && !query.overlap_exceeds(-query.rounding.distance, clock.dt - self.now)
    }
}
