//! What a scenario says must be true of its run.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;

use super::Place;
use crate::geometry::Aabb;
use crate::sim::{Pattern, Vigil};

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
    /// The bodies' positions are in a box at every tick's end. In 2D, its z is zero.
    Inside { bodies: Pattern, bounds: Aabb<DVec3> },
    /// Kinetic plus potential energy changes by at most this share.
    Energy { drift: f64 },
    /// No such event has `tunnel` set.
    NoTunnelling(Selector),
    /// The vigil sees no spell.
    Clearance(Arc<Vigil>),
    /// Another engine's contacts are the true ones. Each is an inquiry of a vigil for overlaps deeper than the margin.
    Reported(Arc<Vigil>),
}

impl Claim {
    pub(crate) fn patterns(&self) -> Vec<&Pattern> {
        match self {
            Self::Count { events, .. }
            | Self::Never(events)
            | Self::First { events, .. }
            | Self::NoTunnelling(events) => events.a.iter().chain(&events.b).collect(),
            Self::Inside { bodies, .. } => vec![bodies],
            Self::Clearance(vigil) | Self::Reported(vigil) => vigil.sides.iter().collect(),
            Self::Energy { .. } => Vec::new(),
        }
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
}

/// The kinds of event that an expectation can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EventName {
    Hit,
    Enter,
    Exit,
    Rest,
    Leave,
    Jam,
    Probe,
    Near,
}
