//! A lasting contact: one normal between two solids, and the points that bear along it.

use smallvec::SmallVec;

use super::{SINK_DEPTH, TOUCHING};
use crate::geometry::{ContactPoint, FeatureId, Rotation, SubShape, Vector};

/// How often in a tick a contact may slide off an edge at its true time. Any more are left to the next
/// tick, so that a body that teeters cannot do so without end.
const MAX_SLIDE_OFFS: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ContactKind {
    /// On a flat face. The normal stays as it is, until the contact slides over the edge.
    Flat,
    /// On a rounded surface. Each solve measures the normal anew.
    Curved,
    /// It has slid over an edge, and bears nothing. It keeps its pair at rest until they are `depth` apart.
    Lost,
    /// A collider turns. Only this kind has lever arms, and more than one point.
    Turning,
}

#[derive(Clone)]
pub(crate) struct Contact<V> {
    /// The nearest of the sub-shapes that share its normal, which also tells it from the pair's other contacts.
    pub subshape: SubShape,
    pub kind: ContactKind,
    /// Unit vector from the first body towards the second.
    pub normal: V,
    /// Unless it turns: how far apart the bodies' positions are along the normal when they touch.
    pub reach: f64,
    /// The second body's position from the first's, when the contact was last measured.
    pub offset: V,
    /// There is at least one.
    pub points: SmallVec<[ManifoldPoint<V>; 2]>,
    /// Of one that turns, once its points have been found.
    pub frame: Option<ReferenceFrame<V>>,
    /// The gap at which they count as touching: zero, unless they had sunk too deep when it began, or a thin wall has a margin.
    pub surface: f64,
    /// Zero, or the overlap with which it began, as far as that is allowed outside a heap. No solve lifts it higher, since that would add energy.
    pub first_gap: f64,
    /// How far they may sink, or drift apart, and still rest; and the same in a heap.
    pub depth: f64,
    pub heap_depth: f64,
    /// Whether a solve may let it sink at all. A thin wall with no margin would then be through the surface.
    pub may_sink: bool,
    /// When a direct solve gave it its forces, in seconds since the run began.
    pub solved_at: Option<f64>,
    /// Whether it is one of a set that leave no room, and so passes on no hits.
    pub wedged: bool,
    /// How often in this tick it has slid off an edge, and how many of its slips have ended.
    pub slide_offs: u8,
    pub stops: u8,
    pub carried: Carried<V>,
}

/// The impulse that a contact has given its second body in one tick, up to some time. Its force has been steady since.
#[derive(Clone, Copy, Default)]
pub(crate) struct Carried<V> {
    tick: u64,
    until: f64,
    impulse: V,
}

/// In a contact that turns, a point is a ball or a corner of the incident body over a plane of the reference body.
#[derive(Clone, Copy, Default)]
pub(crate) struct ManifoldPoint<V> {
    /// From the first body's position, and from the contact's surface, as they were last measured.
    pub arm: V,
    pub gap: f64,
    /// The centre of the corner's rounding in the incident body's own axes, and its radius.
    pub anchor: V,
    pub radius: f64,
    /// How far that centre is from the reference body's position, along the normal, when they touch.
    pub height: f64,
    pub feature: FeatureId,
    /// On the second body. The next solve is warm started from them. The torque is that of rolling resistance.
    pub force: V,
    pub torque: V,
    /// Whether it has risen clear, so that its landing is a hit. A direct solve leaves it out until then.
    pub is_lifted: bool,
    /// Whether friction is braking a slip whose end must be an event.
    pub slips: bool,
}

/// What carries a contact's normal, and how the pair lay when its points were found.
#[derive(Clone, Copy)]
pub(crate) struct ReferenceFrame<V> {
    /// The reference body. The other is the incident one.
    pub side: usize,
    /// In that body's own axes; or `None` if it is round there, so that the normal does not turn with it.
    pub normal: Option<V>,
    /// The true gap, from the contact's surface.
    pub gap: f64,
    /// The least of that and its points' gaps. A tip in a seam is far deeper along the normal than it is inside either piece.
    pub least_gap: f64,
    /// The larger body, and the other's position and first two axes as that one saw them.
    pub viewer: usize,
    pub view: [V; 3],
    /// How far the other's points are from its position. A ball's count as zero.
    pub spread: f64,
    /// Its [`drift`](Self::drift) when the contact was last measured, and when that was, in seconds since the run began.
    pub measured: [f64; 2],
    /// Whether the true shapes have been seen to sink, so that the points must be found anew.
    pub is_stale: bool,
}

/// Where the two bodies of a pair are. The rotation of a collider that does not turn is the identity.
#[derive(Clone, Copy)]
pub(crate) struct Placement<'a, V> {
    /// The second's position from the first's, as their contacts see it.
    pub offset: V,
    pub rotations: [&'a Rotation<V>; 2],
}

impl<'a, V: Vector> Placement<'a, V> {
    /// From the `rotations` of the colliders that turn, and the identity.
    #[inline]
    pub fn of(offset: V, [a, b]: &'a [Option<Rotation<V>>; 2], upright: &'a Rotation<V>) -> Self {
        Self { offset, rotations: [a.as_ref().unwrap_or(upright), b.as_ref().unwrap_or(upright)] }
    }
    /// One body's position from the other's.
    #[inline]
    pub fn offset_of(&self, side: usize) -> V {
        if side == 1 { self.offset } else { -self.offset }
    }

    /// As [`ReferenceFrame::view`].
    #[inline]
    pub fn view_from(&self, viewer: usize) -> [V; 3] {
        let (own, other) = (self.rotations[viewer], self.rotations[1 - viewer]);
        let second_axis = if V::DIM == 3 { own.undo(other.axis(1)) } else { V::ZERO };
        [own.undo(self.offset_of(1 - viewer)), own.undo(other.axis(0)), second_axis]
    }
}

impl<V: Vector> ReferenceFrame<V> {
    /// At least how far any point of the smaller body has moved, as the larger sees it, since the points were found.
    #[inline]
    pub fn drift(&self, placement: &Placement<'_, V>) -> f64 {
        let view = placement.view_from(self.viewer);
        let change = |index: usize| (view[index] - self.view[index]).length_squared();
        change(0).sqrt() + self.spread * (change(1) + change(2)).sqrt()
    }

    /// The contact's normal, unless it does not turn with the reference body.
    #[inline]
    pub fn normal_at(&self, placement: &Placement<'_, V>) -> Option<V> {
        Some(placement.rotations[self.side].apply(self.normal?))
    }

    /// A point with this `arm` and `gap`, as the geometry knows it.
    #[inline]
    pub fn as_found(&self, point: &ManifoldPoint<V>, (arm, gap): (V, f64)) -> ContactPoint<V> {
        ContactPoint {
            arm,
            gap,
            is_of_second: self.side == 0,
            radii: [point.radius; 2],
            ..ContactPoint::default()
        }
    }

    /// The arm and the gap to which a point has moved.
    #[inline]
    pub fn locate(&self, point: &ManifoldPoint<V>, normal: V, placement: &Placement<'_, V>) -> (V, f64) {
        let (incident, up) = (1 - self.side, if self.side == 0 { normal } else { -normal });
        let core = placement.rotations[incident].apply(point.anchor);
        let gap = (core + placement.offset_of(incident)).dot(up) - point.height;
        (core - up * point.radius + if incident == 1 { placement.offset } else { V::ZERO }, gap)
    }
}

impl<V: Vector> Contact<V> {
    /// Of one that does not turn: the gap along the normal, given the second body's `offset` from the first.
    #[inline]
    pub fn gap(&self, offset: V) -> f64 {
        offset.dot(self.normal) - self.reach
    }

    /// How far it may sink.
    #[inline]
    pub fn allowed_depth(&self, is_in_heap: bool) -> f64 {
        if is_in_heap { self.heap_depth } else { self.depth }
    }

    /// How much of its `allowed` depth it may use before it must be lifted. A thin wall that may not sink is held a little off.
    #[inline]
    pub fn sinking_limit(&self, allowed: f64) -> f64 {
        if self.may_sink { SINK_DEPTH * allowed } else { -TOUCHING * self.depth }
    }

    /// Whether it was found deeper than any but a heap allows, as it may be for a while after it has left one. Points that have
    /// since moved show nothing, since they may be off their face.
    #[inline]
    pub fn is_deep(&self) -> bool {
        self.frame.as_ref().map_or(self.points[0].gap, |frame| frame.least_gap) < -self.depth
    }

    #[inline]
    pub fn bears(&self) -> bool {
        self.kind != ContactKind::Lost
    }

    #[inline]
    pub fn turns(&self) -> bool {
        self.kind == ContactKind::Turning
    }

    /// From each body's position to a point. `radii` are those of the bodies that are balls. The arm of a body that
    /// cannot turn means nothing.
    #[inline]
    pub fn arms(&self, point: &ManifoldPoint<V>, radii: [f64; 2]) -> [V; 2] {
        match self.turns() {
            true => [point.arm, point.arm - self.offset],
            false => [self.normal * radii[0], self.normal * -radii[1]],
        }
    }

    /// On the second body, at all the points together.
    #[inline]
    pub fn force(&self) -> V {
        self.points.iter().fold(V::ZERO, |sum, point| sum + point.force)
    }

    /// The impulse that it has given the second body in a `tick`, by `now`.
    #[inline]
    pub fn impulse(&self, tick: u64, now: f64) -> V {
        let known = if self.carried.tick == tick { self.carried } else { Carried::default() };
        known.impulse + self.force() * (now - known.until)
    }

    /// Notes that, and `more` that it gives at this instant. This must be done before its force changes.
    #[inline]
    pub fn carry(&mut self, tick: u64, now: f64, more: V) {
        self.carried = Carried { tick, until: now, impulse: self.impulse(tick, now) + more };
    }

    pub fn unload(&mut self) {
        for point in &mut self.points {
            (point.force, point.torque, point.slips) = (V::ZERO, V::ZERO, false);
        }
    }

    /// In 3D, a slip that other contacts keep going can turn without end. So only as many are timed as can be counted.
    pub fn may_stop(&self) -> bool {
        self.stops < u8::MAX
    }

    pub fn may_slide_off(&self) -> bool {
        self.slide_offs < MAX_SLIDE_OFFS
    }
}
