//! A collider with the way that it turns.

use std::borrow::Cow;

use super::hull::Hull;
use super::parts::Parts;
use super::patch::mean;
use super::tree::Course;
use super::{Aabb, Collider, Rotation, Spin, Vector};

/// One side of a [`PairQuery`](super::PairQuery). All is relative to the body's position.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a, V> {
    pub(super) collider: &'a Collider<V>,
    /// Of a [`Collider::Turning`]: its spin, and the time on that spin's clock at time 0.
    pub(super) spin: Option<(&'a Spin<V>, f64)>,
}

impl<'a, V> From<&'a Collider<V>> for Posed<'a, V> {
    #[inline(always)]
    fn from(collider: &'a Collider<V>) -> Self {
        Self { collider, spin: None }
    }
}

impl<'a, V: Vector> Posed<'a, V> {
    /// `spin` is asked for only if the collider turns. It gives the spin, and how long it has run.
    #[inline(always)]
    pub fn new(collider: &'a Collider<V>, spin: impl FnOnce() -> (&'a Spin<V>, f64)) -> Self {
        Self { collider, spin: collider.turns().then(spin) }
    }

    #[inline]
    pub(super) fn rotation_at(&self, time: f64) -> Option<Rotation<V>> {
        self.spin.map(|(spin, elapsed)| spin.rotation_at(elapsed + time))
    }

    /// The angular velocity and acceleration at time 0.
    pub(super) fn turning(&self) -> [V; 2] {
        self.spin.map_or([V::ZERO; 2], |(spin, elapsed)| [spin.velocity_at(elapsed), spin.acceleration])
    }

    /// At least the greatest angular speed up to `time`.
    #[inline]
    pub(super) fn top_speed(&self, time: f64) -> f64 {
        self.spin.map_or(0.0, |(spin, elapsed)| spin.top_speed(elapsed + time))
    }

    /// The same for the angular acceleration.
    #[inline]
    pub(super) fn top_gain(&self, time: f64) -> f64 {
        self.spin.map_or(0.0, |(spin, elapsed)| spin.acceleration.length() + spin.wobble(elapsed + time))
    }

    /// The same for the speed that turning gives to any of its points.
    #[inline]
    pub(super) fn rim_speed(&self, time: f64) -> f64 {
        self.top_speed(time) * self.collider.bounds().max[0]
    }

    /// A vector of the world in the collider's own axes.
    #[inline]
    pub(super) fn own(&self, vector: V, time: f64) -> V {
        self.rotation_at(time).map_or(vector, |rotation| rotation.undo(vector))
    }

    /// A hull is large, so one that has to be built is put in `room`, and not moved again.
    #[inline(always)]
    pub(super) fn hull<'r>(
        &self,
        part: u32,
        rotation: Option<Rotation<V>>,
        room: &'r mut Option<Hull<V>>,
    ) -> &'r Hull<V>
    where
        'a: 'r,
    {
        match (self.collider.unturned(), rotation) {
            (Collider::Box(half), rotation) => {
                room.insert(Hull::cuboid(*half, &rotation.unwrap_or_default()))
            }
            (collider, Some(rotation)) => room.insert(collider.hull(part).into_owned()).turn(&rotation),
            (collider, None) => match collider.hull(part) {
                Cow::Borrowed(hull) => hull,
                Cow::Owned(hull) => room.insert(hull),
            },
        }
    }

    #[inline]
    pub(super) fn support(&self, part: u32, direction: V, time: f64) -> f64 {
        self.collider.support(part, self.own(direction, time))
    }

    /// A box around one part, from one time to another.
    pub(super) fn part_bounds(&self, part: u32, [from, until]: [f64; 2]) -> Aabb<V> {
        let Some((vertices, radius)) = self.collider.parts().map(|parts| parts.core(part)) else {
            return self.collider.bounds();
        };
        let rotation = self.rotation_at(from);
        let corners = vertices.iter().map(|&vertex| rotation.map_or(vertex, |it| it.apply(vertex)));
        Aabb::around(corners).grown(radius + self.rim_speed(until) * (until - from))
    }

    /// Visits, in order, the parts that may be on a `course` from one time to another.
    pub(super) fn for_parts_on(
        &self,
        course: &Course<V>,
        [from, until]: [f64; 2],
        visit: &mut dyn FnMut(u32),
    ) {
        let Some(parts) = self.collider.parts() else { return };
        let own = self.rotation_at(from).map(|rotation| {
            let (centre, radius) = (course.area.centre(), 0.5 * course.area.size().length());
            let swing = self.top_speed(until) * (until - from) * centre.length();
            Course::within(Aabb::around([rotation.undo(centre)]).grown(radius + swing))
        });
        parts.tree().for_leaves_on(own.as_ref().unwrap_or(course), visit);
    }

    /// The corners of one part, if it is a triangle that does not turn.
    #[inline]
    pub(super) fn fixed_triangle(&self, part: u32) -> Option<[V; 3]> {
        match self.collider.parts() {
            Some(Parts::Triangles { corners, .. }) if self.spin.is_none() => Some(corners[part as usize]),
            _ => None,
        }
    }

    /// Whether it [has inside it](Collider::has_inside) the middle of `other`, or of a part, at some `offset`.
    #[inline]
    pub(super) fn encloses(&self, other: &Self, offset: impl FnOnce() -> V, time: f64) -> bool {
        if !self.collider.has_inside() {
            return false;
        }
        let (offset, [ours, theirs]) =
            (offset(), [self, other].map(|it| it.rotation_at(time).unwrap_or_default()));
        let is_inside = |core: &[V]| self.collider.encloses(ours.undo(theirs.apply(mean(core)) + offset));
        match other.collider.parts() {
            Some(parts) => (0..parts.count()).any(|part| is_inside(parts.core(part).0)),
            None => is_inside(&other.collider.hull(0).vertices),
        }
    }

    /// Of a box.
    #[inline]
    pub(super) fn half_widths(&self) -> Option<V> {
        if let Collider::Box(half) = self.collider.unturned() { Some(*half) } else { None }
    }
}
