//! What a scenario says must be true of its run.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;

use super::Place;
use crate::geometry::Aabb;
use crate::sim::{Name, Pattern, Vigil};

/// One entry of `expect`.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    /// Where it is written, for [`Scenario::point_at`](super::Scenario::point_at).
    pub(crate) place: Place,
    pub(crate) claim: Claim,
}

#[derive(Clone, Debug)]
pub(crate) enum Claim {
    /// The number of such events is in a range, which ends at `u64::MAX` if it has no upper bound.
    Count { events: Selector, allowed: RangeInclusive<u64> },
    /// No such event happens.
    Never(Selector),
    /// The first such event is at most `within` seconds from `time`.
    First { events: Selector, time: f64, within: f64 },
    /// The bodies' positions are in a box along their whole paths. In 2D, its z is zero.
    Inside { bodies: Pattern, bounds: Aabb<DVec3> },
    /// The bodies' last states are as wanted.
    Ends(Ending),
    /// Kinetic plus potential energy changes by at most this share.
    Energy { drift: f64 },
    /// No such event has `tunnel` set.
    NoTunnelling(Selector),
    /// The vigil sees no spell.
    Clearance(Arc<Vigil>),
    /// Another engine's contacts are the true ones. Each is an inquiry of a vigil that follows overlaps.
    Reported(Arc<Vigil>),
}

/// How some bodies should end. In 2D, each z is zero.
#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub(crate) bodies: Pattern,
    pub(crate) position: Option<DVec3>,
    pub(crate) velocity: Option<DVec3>,
    /// How far from each of those they may be.
    pub(crate) within: f64,
}

impl Claim {
    /// The patterns of the two bodies that it is about, where `None` is any. One about single bodies has theirs twice.
    fn sides(&self) -> [Option<&Pattern>; 2] {
        match self {
            Self::Count { events, .. }
            | Self::Never(events)
            | Self::First { events, .. }
            | Self::NoTunnelling(events) => [events.a.as_ref(), events.b.as_ref()],
            Self::Inside { bodies, .. } | Self::Ends(Ending { bodies, .. }) => [Some(bodies); 2],
            Self::Clearance(vigil) | Self::Reported(vigil) => vigil.sides.each_ref().map(Some),
            Self::Energy { .. } => [None; 2],
        }
    }

    /// Those for bodies or joints, each once.
    pub(crate) fn patterns(&self) -> Vec<&Pattern> {
        let is_of_notes = |events: &Selector| events.event == Some(EventName::Note);
        if matches!(self, Self::Count { events, .. } | Self::Never(events) | Self::First { events, .. } if is_of_notes(events))
        {
            return Vec::new();
        }
        let mut patterns = Vec::from_iter(self.sides().into_iter().flatten());
        patterns.dedup();
        patterns
    }

    /// Whether it could be about the body called `name`.
    pub(crate) fn concerns(&self, name: &Name) -> bool {
        self.sides().into_iter().any(|side| side.is_none_or(|pattern| pattern.matches(name)))
    }

    /// Whether it is about what passes between these two.
    pub(crate) fn concerns_pair(&self, [one, other]: [&Name; 2]) -> bool {
        let [a, b] = self.sides();
        let fits = |side: Option<&Pattern>, name: &Name| side.is_none_or(|pattern| pattern.matches(name));
        (fits(a, one) && fits(b, other)) || (fits(a, other) && fits(b, one))
    }

    /// The events of a claim that there are none.
    fn banned(&self) -> Option<&Selector> {
        match self {
            Self::Count { events, allowed } if *allowed.end() == 0 => Some(events),
            Self::Never(events) => Some(events),
            _ => None,
        }
    }

    /// Whether it says that some bodies keep apart.
    pub(crate) fn forbids_meeting(&self) -> bool {
        self.banned().is_some() || matches!(self, Self::Clearance(_))
    }

    /// The events of a claim that there is no `hit`. It fails too if those solids enter each other.
    pub(crate) fn banned_hits(&self) -> Option<&Selector> {
        // The only contacts that have an impulse are hits.
        self.banned()
            .filter(|events| events.event.map_or(events.min_impulse.is_some(), |it| it == EventName::Hit))
    }

    /// The events of a claim that can fail only by there being too many.
    pub(crate) fn capped(&self) -> Option<&Selector> {
        match self {
            Self::Count { events, allowed } if allowed.contains(&0) => Some(events),
            Self::Never(events) | Self::NoTunnelling(events) => Some(events),
            _ => None,
        }
    }
}

/// A choice of events.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Selector {
    /// The kind of event; `None` means any contact.
    pub(crate) event: Option<EventName>,
    /// One of the bodies, on either side; `None` means any.
    pub(crate) a: Option<Pattern>,
    /// The other body; `None` means any.
    pub(crate) b: Option<Pattern>,
    /// If this is given, only events with such an impulse are chosen.
    pub(crate) min_impulse: Option<Threshold>,
}

/// A number that is never NaN, and so can be hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Threshold(u64);

impl Threshold {
    pub(super) fn new(value: f64) -> Self {
        Self(value.to_bits())
    }

    pub(crate) fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// The kinds of event that an expectation can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EventName {
    Hit,
    Enter,
    Exit,
    Rest,
    Leave,
    Stop,
    Break,
    Despawn,
    Note,
    Jam,
    Probe,
    Near,
}
