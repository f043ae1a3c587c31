//! One place where two solids are in lasting contact.

use crate::geometry::{ContactPoint, SubShape, Vector};

/// How often in a tick a contact may slide off an edge at its true time. Any more are left to the next
/// tick, so that a body that teeters cannot do so without end.
const MAX_SLIDE_OFFS: u8 = 8;

/// The same for the ends of its slips. In 3D, a slip that other contacts keep going can turn without end.
const MAX_STOPS: u8 = u8::MAX;

/// What a contact stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Footing {
    /// A flat face. The normal stays as it is, until the contact slides over the edge.
    Flat,
    /// A rounded surface. Each solve measures the normal anew.
    Curved,
    /// Nothing: it has slid over an edge. It keeps its pair at rest until they are `depth` apart.
    Lost,
    /// One point of a pair that turns, which has a contact for each. Each solve finds the points anew.
    Point,
    /// Such a point that has yet to land, and bears nothing.
    Landing,
}

impl Footing {
    #[inline]
    pub fn bears(self) -> bool {
        !matches!(self, Self::Lost | Self::Landing)
    }

    #[inline]
    pub fn is_point(self) -> bool {
        matches!(self, Self::Point | Self::Landing)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Contact<V> {
    /// The nearest of the sub-shapes that share its normal, which also tells it from the pair's other contacts.
    pub subshape: SubShape,
    pub footing: Footing,
    /// Unit vector from the first body towards the second.
    pub normal: V,
    /// How far apart the bodies' positions are along the normal when they touch.
    pub reach: f64,
    /// Where a point's footing was, when it was last measured.
    pub point: ContactPoint<V>,
    /// The gap at which they count as touching: zero, unless they had sunk too deep when it began, or a thin wall is held off.
    pub surface: f64,
    /// How far they may sink, or drift apart, and still rest.
    pub depth: f64,
    /// Whether a solve may let it sink at all. A thin wall that did would be through the surface.
    pub may_sink: bool,
    /// The force on the second body, which the next solve starts from.
    pub force: V,
    /// Whether friction held in the last solve.
    pub sticks: bool,
    /// Whether friction is braking a slip whose end must be an event.
    pub slips: bool,
    /// Whether it is one of a set that leave no room, and so passes on no hits.
    pub wedged: bool,
    /// Counted towards [`MAX_SLIDE_OFFS`].
    pub slide_offs: u8,
    /// Counted towards [`MAX_STOPS`].
    pub stops: u8,
}

impl<V: Vector> Contact<V> {
    /// The gap along the normal, given the second body's `offset` from the first.
    #[inline]
    pub fn gap(&self, offset: V) -> f64 {
        offset.dot(self.normal) - self.reach
    }

    pub fn may_stop(&self) -> bool {
        self.stops < MAX_STOPS
    }

    pub fn may_slide_off(&self) -> bool {
        self.slide_offs < MAX_SLIDE_OFFS
    }
}
