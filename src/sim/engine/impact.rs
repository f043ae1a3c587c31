//! Two solids meet: they bounce, or come to rest.

use super::Engine;
use super::contact::Margins;
use super::links::Open;
use super::queue::Meeting;
use super::roster::Id;
use super::solver::limit_friction;
use crate::geometry::{PairQuery, Path, Vector};
use crate::sim::{EventKind, Turn};

/// What comes of a meeting.
#[derive(Clone, Copy)]
struct Outcome {
    /// The share of the closing speed that is given back; `None` if the pair rests.
    bounce: Option<f64>,
    /// Whether it counts as a hit, and not as a touch that was there already.
    arrives: bool,
}

impl<V: Vector> Engine<V> {
    pub(super) fn meet(&mut self, pair: [Id; 2], meeting: Meeting<V>) {
        if self.hold_if_exhausted(pair) {
            return;
        }
        if !pair.iter().any(|&id| self.roster[id].is_movable()) {
            return self.crush(pair);
        }
        let at_seam = meeting.corner.then(|| self.seam_normal(pair, &meeting)).flatten();
        let meeting = Meeting { normal: at_seam.unwrap_or(meeting.normal), ..meeting };
        let encounter = self.encounter(pair);
        let margins = self.margins(pair, &encounter);
        let flush = self.flush_normal(pair, meeting.subshape, meeting.normal, &encounter, &margins);
        let meeting = Meeting { normal: flush.unwrap_or(meeting.normal), ..meeting };
        let Meeting { subshape, normal, .. } = meeting;

        let outcome = self.outcome(pair, &meeting, &encounter, &margins);
        let impulse = self.impulse(pair, encounter.relative.velocity, normal, outcome.bounce.unwrap_or(0.0));
        let link = self.links.find(pair, &self.roster);
        let was_placed_overlapping = link.is_some_and(|link| self.links[link].open == Some(Open::Enter));
        let mut turn = Turn::Other;
        if outcome.arrives && !was_placed_overlapping {
            let (point, tunnel) = (encounter.contact_point(subshape, normal), self.would_tunnel(&encounter));
            let (speed, impulse) = (-encounter.relative.velocity.dot(normal), impulse.dot(normal));
            self.report(EventKind::Hit { pair: self.named(pair), point, normal, speed, impulse, tunnel });
            turn = Turn::Hit(self.journal.hits);
            self.journal.hits += 1;
        }

        // A bounce inside an overlap is no hit, and earns no share of the elastic budget.
        self.charge_hit(pair, outcome.bounce == Some(1.0) && !was_placed_overlapping, margins.slop);
        self.push_apart(pair, impulse, turn);
        if outcome.bounce.is_none() {
            self.rest(pair, subshape, normal);
        }
        for id in pair {
            self.unsettle(id);
        }
        for id in pair {
            if self.roster[id].is_movable() {
                self.sweep_again(id);
            }
        }
    }

    fn outcome(
        &self,
        pair: [Id; 2],
        meeting: &Meeting<V>,
        encounter: &PairQuery<'_, V>,
        margins: &Margins,
    ) -> Outcome {
        let closing = -encounter.relative.velocity.dot(meeting.normal);
        let pressing = -encounter.relative.acceleration.dot(meeting.normal);
        let restitution = self.restitution(pair);
        let is_small = |speed: f64| speed * speed < 2.0 * pressing * margins.slop;
        let arrives = closing > encounter.rounding.speed && !(meeting.already && is_small(closing));
        let parting = restitution * closing;
        let peters_out =
            restitution < 1.0 && (parting == 0.0 || parting < margins.rest_speed || self.is_weary(pair));
        Outcome { bounce: (arrives && !peters_out && !is_small(parting)).then_some(restitution), arrives }
    }

    /// The momentum that the second body gains, given its `velocity` as the first sees it.
    #[inline]
    fn impulse(&self, pair: [Id; 2], velocity: V, normal: V, bounce: f64) -> V {
        let mass = 1.0 / (self.roster.inverse_mass(pair[0]) + self.roster.inverse_mass(pair[1]));
        let rate = velocity.dot(normal);
        let push = (-(1.0 + bounce) * rate * mass).max(0.0);
        normal * push + limit_friction((normal * rate - velocity) * mass, self.friction(pair) * push)
    }

    #[inline]
    fn push_apart(&mut self, pair: [Id; 2], impulse: V, turn: Turn) {
        for (id, gain) in pair.into_iter().zip([-impulse, impulse]) {
            if self.roster[id].is_movable() {
                let path = self.path_now(id);
                let velocity = path.velocity + gain / self.roster.details(id).material.mass;
                self.redirect(id, Path { velocity, ..path }, turn);
            }
        }
    }

    #[inline]
    pub(super) fn restitution(&self, pair: [Id; 2]) -> f64 {
        let [a, b] = pair.map(|id| self.roster.details(id).material.restitution);
        a.min(b)
    }

    #[inline]
    pub(super) fn friction(&self, pair: [Id; 2]) -> f64 {
        let [a, b] = pair.map(|id| self.roster.details(id).material.friction);
        a.max(b)
    }
}
