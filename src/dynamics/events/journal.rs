//! What a tick has to tell: its events, by body id, and the bodies' true paths.

use rustc_hash::FxHashMap;

use crate::dynamics::state::{BodyId, JointId, State};
use crate::geometry::{Path, SAME_FACE, Spin, Vector};

/// Why an overlap or a lasting contact ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EndCause {
    /// The bodies moved apart.
    Moved,
    /// One of them was removed.
    Despawn,
    /// One of them was put elsewhere, or edited so that they no longer touch.
    Teleport,
    /// A joint was made between them, and joined bodies do not touch.
    Joint,
}

/// Why bodies jammed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JamCause {
    /// They reached the work limit, and were held until the tick's end.
    Limit,
    /// A kinematic body left them no room, and overlaps them.
    Crush,
    /// Immovable bodies left them no gap, so that elastic hits would never have ended, and they rest. Or they
    /// have locked in a wedge, and stopped.
    Fit,
}

/// An [`EventKind`](crate::EventKind) that has yet to be given names.
pub(crate) enum Entry<V> {
    Hit {
        pair: [BodyId; 2],
        point: V,
        normal: V,
        speed: f64,
        impulse: f64,
        tunnel: bool,
        collapsed: bool,
    },
    Enter {
        pair: [BodyId; 2],
        point: V,
        normal: V,
        speed: f64,
        tunnel: bool,
        initial: bool,
    },
    Exit([BodyId; 2], EndCause),
    Rest {
        pair: [BodyId; 2],
        point: V,
        normal: V,
    },
    Leave([BodyId; 2], EndCause),
    Jam(JamCause, Vec<BodyId>),
    /// A hinge has radians a second, and an angular impulse.
    Stop {
        joint: JointId,
        speed: f64,
        impulse: f64,
    },
    Break(JointId),
    /// By a verdict.
    Despawn(BodyId),
    /// The place of the next note that a [`Judge`](super::Judge) holds.
    Note,
    /// No event, but a warning: two solids were placed overlapping by this much.
    Overlap([BodyId; 2], f64),
    /// Another warning: the default `rest_speed` stops bounces in a scene that is hardly any faster.
    SlowScene {
        rest_speed: f64,
        fastest: f64,
    },
}

/// A stretch of one body's motion. It lasts until that body's next leg, or the tick's end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg<V, B = BodyId> {
    pub body: B,
    /// Seconds since the run began; the path's clock starts here.
    pub time: f64,
    /// Of the point that the body turns about.
    pub path: Path<V>,
    /// From the body's position to that point, in its own axes.
    pub pivot: V,
    /// The body's velocity just before.
    pub before: V,
    /// Of a body that can turn: how it does from here, and its true angular velocity just before.
    pub spin: Option<Spin<V>>,
    pub turning_before: V,
    pub start: LegStart,
    /// Whether it is of a stepped island, and so has only the mean velocity of its step.
    pub is_chord: bool,
}

impl<V: Vector> Leg<V> {
    /// The leg that goes on from `now` with a body's motion as it is.
    pub fn from(state: &State<V>, body: BodyId, now: f64, start: LegStart) -> Self {
        let (bodies, path) = (&state.bodies, state.bodies[body].path_from(now));
        Self {
            body,
            time: state.clock.since_run_began(now),
            path,
            pivot: bodies.pivot(body),
            before: path.velocity,
            spin: bodies.spin_from(body, now),
            turning_before: bodies.angular_velocity(body, now),
            start,
            is_chord: bodies[body].supported && state.regime([body; 2]).is_stepped(),
        }
    }

    /// The same, for a body that is known in another way.
    pub fn of<B>(self, body: B) -> Leg<V, B> {
        let Self { time, path, pivot, before, spin, turning_before, start, is_chord, .. } = self;
        Leg { body, time, path, pivot, before, spin, turning_before, start, is_chord }
    }
}

impl<V: Vector, B> Leg<V, B> {
    /// The leg at `time` of a body that has just been put on a `path` and a `spin`, and turns about its position.
    pub fn placed(body: B, time: f64, path: Path<V>, spin: Option<Spin<V>>) -> Self {
        let (before, turning_before) = (path.velocity, spin.map_or(V::ZERO, |spin| spin.velocity));
        Self {
            body,
            time,
            path,
            pivot: V::ZERO,
            before,
            spin,
            turning_before,
            start: LegStart::Placed,
            is_chord: false,
        }
    }
}

/// Why a leg begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LegStart {
    /// A tick began. Each body that is followed has one such leg a tick.
    Tick,
    /// The body was spawned or teleported inside the tick.
    Placed,
    /// The body was despawned.
    Gone,
    /// A logged hit, by its number in the tick from 0. Each body that it can move gets a leg, so a dynamic body without
    /// one was being held. It was solved `together` with the hits from one number up to another.
    Hit { number: u32, together: [u32; 2] },
    /// Joints have passed on the impulse of the last hit.
    Joint,
    /// Anything else: a script, lasting contact, being held or crushed.
    Other,
}

#[derive(Default)]
pub(crate) struct Journal<V> {
    /// Each with its time since the run began.
    pub entries: Vec<(f64, Entry<V>)>,
    /// Hits logged in this tick.
    pub hits: u32,
    /// Kept only for replays and audits.
    pub legs: Option<Vec<Leg<V>>>,
    /// The hits of this instant whose pairs rest, or have a body that does, each by its place among the entries. What
    /// their supports then make them exchange is part of their impulse.
    open_hits: FxHashMap<[BodyId; 2], usize>,
}

impl<V: Vector> Journal<V> {
    /// The last entry is such a hit.
    pub(super) fn open_hit(&mut self, pair: [BodyId; 2]) {
        self.open_hits.insert(pair, self.entries.len() - 1);
    }

    /// The pair has exchanged `more`. If it may have several contacts, that was `along` the normal of one.
    pub(super) fn add_to_hit(&mut self, pair: [BodyId; 2], along: Option<V>, more: V) {
        let entry = self.open_hits.get(&pair).and_then(|&place| self.entries.get_mut(place));
        if let Some((_, Entry::Hit { impulse, normal, .. })) = entry
            && along.is_none_or(|along| normal.dot(along) > SAME_FACE)
        {
            *impulse += more.dot(*normal).max(0.0);
        }
    }

    /// What the pair's hit of this instant has exchanged so far, if it has one that is open.
    pub(super) fn impulse_of_open_hit(&self, pair: [BodyId; 2]) -> f64 {
        match self.open_hits.get(&pair).and_then(|&place| self.entries.get(place)) {
            Some(&(_, Entry::Hit { impulse, .. })) => impulse,
            _ => 0.0,
        }
    }

    /// Drops the last entry if it is the `rest` that has followed a pair's open hit, and says whether it was.
    pub(super) fn take_back_rest(&mut self, pair: [BodyId; 2]) -> bool {
        let follows_hit = self.open_hits.get(&pair).is_some_and(|place| place + 2 == self.entries.len());
        self.entries
            .pop_if(|last| follows_hit && matches!(last.1, Entry::Rest { pair: it, .. } if it == pair))
            .is_some()
    }

    /// Gives a pair's open hit its `whole` impulse, and says whether that hit is the last entry.
    pub(super) fn complete_hit(&mut self, pair: [BodyId; 2], whole: f64) -> bool {
        let Some(&place) = self.open_hits.get(&pair) else { return false };
        if let Some((_, Entry::Hit { impulse, .. })) = self.entries.get_mut(place) {
            *impulse = whole;
        }
        place + 1 == self.entries.len()
    }

    #[inline]
    pub fn has_open_hits(&self) -> bool {
        !self.open_hits.is_empty()
    }

    /// The instant is over, or the entries are to be handed out.
    #[inline]
    pub fn close_hits(&mut self) {
        if self.has_open_hits() {
            self.open_hits = FxHashMap::default();
        }
    }
}
