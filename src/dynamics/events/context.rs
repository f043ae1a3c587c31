//! What the handler of an event works on.

use super::journal::{Entry, Journal, Leg, LegStart};
use super::predictor::Predictor;
use crate::dynamics::narrow_phase::{Change, Surroundings};
use crate::dynamics::state::{BodyId, Motion, PairId, State, Unsettled};
use crate::geometry::{PairQuery, Path, Vector};

/// The world at one instant, with its queue and its journal.
pub(crate) struct Context<'a, V: Vector> {
    pub state: &'a mut State<V>,
    pub(in crate::dynamics) predictor: &'a mut Predictor<V>,
    pub journal: &'a mut Journal<V>,
    pub now: f64,
}

impl<V: Vector> Context<'_, V> {
    #[inline]
    pub(super) fn report(&mut self, entry: Entry<V>) {
        self.journal.entries.push((self.state.clock.since_run_began(self.now), entry));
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
        Surroundings { state: self.state, broad_phase: &self.predictor.broad_phase, now: self.now }
    }

    /// Puts a body on a new path. Every change of motion inside a tick comes through here.
    #[inline]
    pub(super) fn set_path(&mut self, id: BodyId, path: Path<V>, start: LegStart) {
        if let Some(legs) = &mut self.journal.legs {
            let before = self.state.bodies[id].path.velocity_at(self.now - self.state.bodies[id].since);
            legs.push(Leg {
                body: id,
                time: self.state.clock.since_run_began(self.now),
                path,
                before,
                start,
            });
        }
        if self.state.bodies[id].supported {
            self.predictor.defer(self.state, id, Some(Motion::of(&self.state.bodies[id])), self.now);
        }
        self.state.bodies.set_path(id, path, self.now);
    }

    /// The pair's record, marked as changed, which voids its predictions.
    pub(super) fn revise(&mut self, pair: [BodyId; 2]) -> PairId {
        self.state.contacts.revise(pair, self.now, &mut self.state.bodies)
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
    pub(super) fn require_solve(&mut self, id: BodyId, why: Unsettled) {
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
        for id in self.state.contacts.with_touching(id) {
            if self.state.bodies[id].supported {
                self.require_solve(id, Unsettled::Edited);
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
