//! What a tick reports.

use hecs::Entity;
use serde_json::Value;

use super::{EndCause, JamCause, Name};

/// Something that happened, and when.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<V> {
    /// The tick, counted from 1. An event exactly at a tick's end belongs to that tick, unless
    /// an edit between ticks caused it.
    pub tick: u64,
    /// Seconds since the run began.
    pub time: f64,
    /// What happened.
    pub kind: EventKind<V>,
}

/// A body or a joint, as an event names it. The entity may since have been despawned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Party {
    /// Its entity.
    pub entity: Entity,
    /// Its name.
    pub name: Name,
}

/// The two bodies of a contact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    /// The body whose name sorts first.
    pub a: Party,
    /// The other one.
    pub b: Party,
}

impl Pair {
    /// The body that `entity` met, if `entity` is one of the two.
    pub fn other(&self, entity: Entity) -> Option<&Party> {
        [(&self.a, &self.b), (&self.b, &self.a)]
            .into_iter()
            .find_map(|(one, other)| (one.entity == entity).then_some(other))
    }
}

/// The kinds of [`Event`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind<V> {
    /// Two solids met while closing, and at least one is dynamic.
    #[non_exhaustive]
    Hit {
        /// Who met.
        pair: Pair,
        /// Where; the centre of the patch where flats meet.
        point: V,
        /// Unit vector from `a` towards `b`.
        normal: V,
        /// The closing speed along the normal.
        speed: f64,
        /// The momentum exchanged along the normal.
        impulse: f64,
        /// Whether a check at tick ends alone would have missed the contact.
        tunnel: bool,
        /// Whether its bounce was cut to end an inelastic collapse.
        collapsed: bool,
    },
    /// An overlap began in which nobody is pushed.
    #[non_exhaustive]
    Enter {
        /// Who met.
        pair: Pair,
        /// Where; the centre of the patch where flats meet.
        point: V,
        /// Unit vector from `a` towards `b`.
        normal: V,
        /// The closing speed along the normal.
        speed: f64,
        /// Whether a check at tick ends alone would have missed the contact.
        tunnel: bool,
        /// Whether it began by a spawn or a teleport.
        initial: bool,
    },
    /// An overlap ended.
    #[non_exhaustive]
    Exit {
        /// Who parted.
        pair: Pair,
        /// Why.
        cause: EndCause,
    },
    /// Two solids settled into lasting contact.
    #[non_exhaustive]
    Rest {
        /// Who settled.
        pair: Pair,
        /// Where; the centre of the patch where flats meet.
        point: V,
        /// Unit vector from `a` towards `b`.
        normal: V,
    },
    /// A lasting contact ended.
    #[non_exhaustive]
    Leave {
        /// Who parted.
        pair: Pair,
        /// Why.
        cause: EndCause,
    },
    /// A joint reached a limit, or a rope its end.
    #[non_exhaustive]
    Stop {
        /// The joint.
        joint: Party,
        /// The speed of its coordinate. A hinge's is in degrees a second.
        speed: f64,
        /// The momentum that the limit took. A hinge's is angular.
        impulse: f64,
    },
    /// A joint broke, and is gone.
    #[non_exhaustive]
    Break {
        /// The joint.
        joint: Party,
    },
    /// A rule or a hook has removed a body. It follows the event that caused it, and comes before the body's contacts end.
    #[non_exhaustive]
    Despawn {
        /// The body.
        body: Party,
    },
    /// What a system or a hook has [emitted](crate::Simulation::emit).
    #[non_exhaustive]
    Note {
        /// What it is about.
        name: String,
        /// Any JSON.
        value: Value,
    },
    /// Bodies reached the work limit, were crushed or had no room. Reported at the tick's end, once per cause.
    #[non_exhaustive]
    Jam {
        /// Why.
        cause: JamCause,
        /// Every body concerned, in name order.
        bodies: Vec<Party>,
    },
    /// A probe's answer, at the tick's end.
    #[non_exhaustive]
    Probe {
        /// The probe's name.
        name: String,
        /// The bodies found: nearest first where there are distances, else in name order.
        bodies: Vec<Party>,
        /// Each body's distance, for [`Nearest`](crate::Question::Nearest) and
        /// [`Ray`](crate::Question::Ray).
        distances: Option<Vec<f64>>,
    },
    /// A spell has ended in which two bodies were as near as an entry of a scenario's `near` asks.
    #[non_exhaustive]
    Near {
        /// The bodies.
        pair: Pair,
        /// When it began.
        since: f64,
        /// The least gap in it; 0 if they touched.
        gap: f64,
        /// The first time of that gap.
        closest: f64,
        /// The point of each body that was nearest to the other then.
        points: [V; 2],
    },
}

impl<V> Event<V> {
    /// The two bodies, of an event that is about a pair.
    pub fn pair(&self) -> Option<&Pair> {
        match &self.kind {
            EventKind::Hit { pair, .. }
            | EventKind::Enter { pair, .. }
            | EventKind::Exit { pair, .. }
            | EventKind::Rest { pair, .. }
            | EventKind::Leave { pair, .. }
            | EventKind::Near { pair, .. } => Some(pair),
            EventKind::Stop { .. }
            | EventKind::Break { .. }
            | EventKind::Despawn { .. }
            | EventKind::Note { .. }
            | EventKind::Jam { .. }
            | EventKind::Probe { .. } => None,
        }
    }

    /// Whether this is a contact that a check at tick ends alone would have missed.
    pub fn tunnels(&self) -> bool {
        matches!(self.kind, EventKind::Hit { tunnel: true, .. } | EventKind::Enter { tunnel: true, .. })
    }
}
