//! A collider with the way that it turns.

use std::borrow::Cow;

use super::convex::Convex;
use crate::geometry::math::{Angular, Path, Rotation, Spin, Vector, VectorExt, mean};
use crate::geometry::shapes::{Collider, Hull, Parts};

/// One side of a [`PairQuery`](super::PairQuery). All is relative to the body's position.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a, V> {
    pub collider: &'a Collider<V>,
    /// Of a [`Collider::Turning`]: its spin, and the time on that spin's clock at time 0.
    pub spin: Option<(&'a Spin<V>, f64)>,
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
    pub fn rotation_at(&self, time: f64) -> Option<Rotation<V>> {
        self.spin.map(|(spin, elapsed)| spin.rotation_at(elapsed + time))
    }

    /// The angular velocity and acceleration at time 0.
    pub fn turning(&self) -> [V; 2] {
        self.spin.map_or([V::ZERO; 2], |(spin, elapsed)| [spin.velocity_at(elapsed), spin.acceleration])
    }

    /// At least the greatest angular speed up to `time`.
    #[inline]
    pub fn top_speed(&self, time: f64) -> f64 {
        self.spin.map_or(0.0, |(spin, elapsed)| spin.top_speed(elapsed + time))
    }

    /// The same for the angular acceleration.
    #[inline]
    pub fn top_gain(&self, time: f64) -> f64 {
        self.spin.map_or(0.0, |(spin, elapsed)| spin.acceleration.length() + spin.wobble(elapsed + time))
    }

    /// The same for the speed that turning gives to any of its points.
    #[inline]
    pub fn rim_speed(&self, time: f64) -> f64 {
        self.top_speed(time) * self.collider.bounds().max[0]
    }

    /// A vector of the world in the collider's own axes.
    #[inline]
    pub fn own(&self, vector: V, time: f64) -> V {
        self.rotation_at(time).map_or(vector, |rotation| rotation.undo(vector))
    }

    /// A hull is large, so one that has to be built is put in `room`, and not moved again.
    #[inline(always)]
    pub fn hull<'r>(
        &self,
        part: u32,
        rotation: Option<&'r Rotation<V>>,
        room: &'r mut Option<Hull<V>>,
    ) -> Convex<'r, V>
    where
        'a: 'r,
    {
        if let Collider::Box(half) = self.collider.unturned() {
            return Convex::new(
                room.insert(Hull::cuboid(*half, rotation.unwrap_or(&Rotation::default()))),
                None,
            );
        }
        match (self.collider.hull(part), rotation) {
            (Cow::Borrowed(hull), _) if hull.is_polyhedron() || rotation.is_none() => {
                Convex::new(hull, rotation)
            }
            (hull, Some(rotation)) => Convex::new(room.insert(hull.into_owned()).turn(rotation), None),
            (hull, None) => Convex::new(room.insert(hull.into_owned()), None),
        }
    }

    #[inline]
    pub fn support(&self, part: u32, direction: V, time: f64) -> f64 {
        self.collider.support(part, self.own(direction, time))
    }

    /// The corners of one part, if it is a triangle that does not turn.
    #[inline]
    pub fn fixed_triangle(&self, part: u32) -> Option<[V; 3]> {
        match self.collider.parts() {
            Some(Parts::Triangles { corners, .. }) if self.spin.is_none() => Some(corners[part as usize]),
            _ => None,
        }
    }

    /// Whether it [has inside it](Collider::has_inside) the middle of `other`, or of a part, at some `offset`.
    #[inline]
    pub fn encloses(&self, other: &Self, offset: impl FnOnce() -> V, time: f64) -> bool {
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
    pub fn half_widths(&self) -> Option<V> {
        if let Collider::Box(half) = self.collider.unturned() { Some(*half) } else { None }
    }
}

/// Bounds on the speed at time 0, and on the acceleration until `duration`, of any point of one collider as the `viewer`
/// sees it. Those points are within `spread` of their body's position. `path` is the second's, as the first sees it.
#[inline]
pub(crate) fn relative_motion<V: Vector>(
    sides: [Posed<'_, V>; 2],
    path: &Path<V>,
    duration: f64,
    viewer: usize,
    spread: f64,
) -> [f64; 2] {
    let ([own, own_gain], [other, other_gain]) = (sides[viewer].turning(), sides[1 - viewer].turning());
    let speed = (path.velocity - own.at_arm(path.position)).length() + (other - own).length() * spread;
    // A spin about two axes wobbles, which adds to its gain.
    let bounds = |velocity: V, gain: V| {
        let top = velocity.sum_norm() + gain.sum_norm() * duration;
        [top, gain.sum_norm() * (1.0 + top * duration)]
    };
    let ([turning, gain], [others, others_gain]) = (bounds(own, own_gain), bounds(other, other_gain));
    let top_speed = path.velocity.sum_norm() + path.acceleration.sum_norm() * duration;
    let distance = path.position.sum_norm() + top_speed * duration;
    let of_origin =
        (turning * turning + gain) * distance + 2.0 * turning * top_speed + path.acceleration.sum_norm();
    [speed, of_origin + ((turning + others).powi(2) + gain + others_gain) * spread]
}
