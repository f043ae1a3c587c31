//! Two colliders on their paths: how they are posed, and which of their sub-shapes come near.

use super::convex::Convex;
use super::descent::{Descent, stays_clear};
use super::posed::Posed;
use crate::geometry::math::{Path, Rotation, Rounding, Vector, VectorExt};
use crate::geometry::shapes::{Collider, Course, Parts};

/// Which part of a collider is met. A convex pair has the one sub-shape 0. Where both have parts, the
/// second's is in the upper half.
pub(crate) type SubShape = u64;

/// Colliders `a` and `b`, of which at most one is a wall, from time 0 to `duration`.
#[derive(Clone, Copy)]
pub(crate) struct PairQuery<'a, V> {
    pub a: Posed<'a, V>,
    pub b: Posed<'a, V>,
    a_path: Path<V>,
    /// The motion of `b` as `a` sees it.
    pub relative: Path<V>,
    pub duration: f64,
    pub rounding: Rounding,
    /// If it is known which side of `a` the other is on: a direction towards that.
    pub side: Option<V>,
}

impl<'a, V: Vector> PairQuery<'a, V> {
    pub fn new(
        a: &'a Collider<V>,
        a_path: Path<V>,
        b: &'a Collider<V>,
        b_path: Path<V>,
        duration: f64,
    ) -> Self {
        Self::between(a.into(), a_path, b.into(), b_path, [0.0, duration])
    }

    /// As [`new`](Self::new), for paths that start at `from` on a clock that runs to `until`. They
    /// carry the rounding of that clock, which for a fast body is more than that of its position.
    #[inline(always)]
    pub fn between(
        a: Posed<'a, V>,
        a_path: Path<V>,
        b: Posed<'a, V>,
        b_path: Path<V>,
        [from, until]: [f64; 2],
    ) -> Self {
        let reach = a.collider.bounds().max_norm() + b.collider.bounds().max_norm();
        let rounding = Rounding::new(&a_path, &b_path, until, reach, a.collider.width() + b.collider.width());
        let (relative, duration) = (b_path.seen_from(&a_path), (until - from).max(0.0));
        let mut query = Self { a, b, a_path, relative, duration, rounding, side: None };
        if query.turns() {
            query.rounding = rounding.with_turning(a.rim_speed(duration) + b.rim_speed(duration), until);
        }
        query
    }

    /// Whether either is a [`Collider::Turning`].
    #[inline(always)]
    pub fn turns(&self) -> bool {
        self.a.spin.is_some() || self.b.spin.is_some()
    }

    #[inline(always)]
    pub fn sides(&self) -> [Posed<'a, V>; 2] {
        [self.a, self.b]
    }

    /// The same pair, known to touch along about `normal`. A thin wall that sinks into another is then not
    /// taken to have come out behind it.
    pub fn touching_along(self, normal: V) -> Self {
        Self { side: self.has_sliver().then_some(normal), ..self }
    }

    /// The same pair, which may have gone round to any side.
    pub fn on_either_side(self) -> Self {
        Self { side: None, ..self }
    }

    /// The same pair, for only so long.
    pub fn lasting(&self, duration: f64) -> Self {
        Self { duration, ..*self }
    }

    /// The same pair, from `time` on.
    pub fn after(&self, time: f64) -> Self {
        let later = |side: Posed<'a, V>| Posed {
            spin: side.spin.map(|(spin, elapsed)| (spin, elapsed + time)),
            ..side
        };
        let (a_path, relative, duration) =
            (self.a_path.after(time), self.relative.after(time), (self.duration - time).max(0.0));
        Self { a: later(self.a), b: later(self.b), a_path, relative, duration, ..*self }
    }

    /// The same pair, with one `side` moved by `shift`.
    #[inline]
    pub fn displaced(&self, side: usize, shift: V) -> Self {
        let mut moved = *self;
        moved.relative.position += if side == 0 { -shift } else { shift };
        moved.a_path.position += if side == 0 { shift } else { V::ZERO };
        moved
    }

    /// The first body's position.
    #[inline]
    pub fn origin(&self) -> V {
        self.a_path.position
    }

    /// Two colliders that stand still.
    pub fn standing(a: &'a Collider<V>, a_at: V, b: &'a Collider<V>, b_at: V) -> Self {
        Self::new(a, Path::straight(a_at, V::ZERO), b, Path::straight(b_at, V::ZERO), 0.0)
    }

    /// Visits every sub-shape that may come within `margin` from `from` to `until`, in an order that the pair fixes.
    #[inline]
    pub fn for_subshapes_near(&self, from: f64, until: f64, margin: f64, mut visit: impl FnMut(SubShape)) {
        let (path, reach) = (self.relative.after(from), margin + self.rounding.clearance());
        let (parts, other, path) = match [self.a, self.b].map(|side| side.collider.parts()) {
            [None, None] => return visit(0),
            [Some(parts), None] if self.only_slides() => (parts, self.b, path),
            [None, Some(parts)] if self.only_slides() => (parts, self.a, Path::default().seen_from(&path)),
            _ => {
                return self.for_nearest_first([from, until], margin, |subshape| {
                    visit(subshape);
                    margin
                });
            }
        };
        let course = Course::along(&other.collider.bounds(), &path, until - from, reach);
        parts.tree().for_leaves_on(&course, &mut |part| visit(part.into()));
    }

    /// Whether the upright boxes of both hold as they move.
    #[inline]
    fn only_slides(&self) -> bool {
        !self.turns() && self.wall_normal().is_none()
    }

    /// The same, roughly from the nearest to the farthest. `visit` returns the margin from then on, which may only shrink.
    #[inline]
    pub fn for_nearest_first(&self, span: [f64; 2], margin: f64, mut visit: impl FnMut(SubShape) -> f64) {
        if self.has_parts() { self.descend(span, margin, &mut visit) } else { _ = visit(0) }
    }

    fn descend(&self, span: [f64; 2], margin: f64, visit: &mut dyn FnMut(SubShape) -> f64) {
        let size =
            |side: &Posed<'_, V>| side.collider.parts().map(|parts| parts.tree().bounds().size().max_norm());
        let (host, path) = (usize::from(size(&self.b) > size(&self.a)), self.relative.after(span[0]));
        if self.wall_normal().is_some() {
            let count = self.sides()[host].collider.parts().map_or(0, Parts::count);
            (0..count).find(|&part| visit(part.into()) == f64::NEG_INFINITY);
            return;
        }
        let (sides, path) = match host {
            0 => ([self.a, self.b], path),
            _ => ([self.b, self.a], Path::default().seen_from(&path)),
        };
        if stays_clear(sides, &path, span, margin.max(0.0) + self.rounding.clearance()) {
            return;
        }
        let descent = Descent::new(sides, &path, span, margin, self.rounding.clearance());
        descent.run(&mut |parts| visit(self.subshape_of([parts[host], parts[1 - host]])));
    }

    /// How many sub-shapes there are.
    pub fn subshape_count(&self) -> u64 {
        self.sides().iter().map(|side| u64::from(side.collider.parts().map_or(1, Parts::count))).product()
    }

    /// Whether either has parts.
    #[inline]
    pub fn has_parts(&self) -> bool {
        self.a.collider.has_parts() || self.b.collider.has_parts()
    }

    /// The depth that rounding and added thickness can explain.
    #[inline]
    pub fn least_overlap(&self) -> f64 {
        self.rounding.distance + self.a.collider.skin() + self.b.collider.skin() + self.sliver_padding()
    }

    /// One `side`'s own part of a sub-shape, or 0 if it is convex.
    pub fn part_of(&self, side: usize, subshape: SubShape) -> u32 {
        if self.sides()[side].collider.has_parts() { self.parts(subshape)[side] } else { 0 }
    }

    /// The sub-shape that has another `part` on one `side`.
    pub fn with_part(&self, subshape: SubShape, side: usize, part: u32) -> SubShape {
        self.subshape_of([0, 1].map(|it| if it == side { part } else { self.part_of(it, subshape) }))
    }

    /// The sub-shape of a part of each, where that of a convex collider is 0.
    #[inline]
    fn subshape_of(&self, [first, second]: [u32; 2]) -> SubShape {
        u64::from(second) << if self.a.collider.has_parts() { 32 } else { 0 } | u64::from(first)
    }

    /// The two radii of a sub-shape together. Against a wall, nothing is round.
    #[inline]
    pub fn radius(&self, subshape: SubShape) -> f64 {
        let [of_a, of_b] = self.parts(subshape);
        if self.wall_normal().is_some() {
            0.0
        } else {
            self.a.collider.radius(of_a) + self.b.collider.radius(of_b)
        }
    }

    /// Whether it has no radius, so that its normal jumps at each edge.
    #[inline]
    pub fn is_sharp(&self, subshape: SubShape) -> bool {
        self.radius(subshape) == 0.0
    }

    /// At least the greatest speed of any point of one collider, as any of the other sees it.
    pub fn top_speed(&self) -> f64 {
        let centres = self.relative.velocity.length() + self.relative.acceleration.length() * self.duration;
        self.sides().iter().fold(centres, |sum, side| sum + side.rim_speed(self.duration))
    }

    /// At least the sum of the two's greatest angular speeds.
    #[inline]
    pub fn top_angular_speed(&self) -> f64 {
        self.sides().iter().map(|side| side.top_speed(self.duration)).sum()
    }

    /// The longest side of the smaller collider's box. A wall has none.
    pub fn least_size(&self) -> f64 {
        let sizes = self.sides().map(|side| side.collider.bounds().size().max_norm());
        sizes.into_iter().filter(|&size| size > 0.0).fold(f64::INFINITY, f64::min)
    }

    /// The reach of the smaller collider that turns.
    pub fn least_turning_reach(&self) -> f64 {
        let turning = self.sides().into_iter().filter(|side| side.spin.is_some());
        turning.map(|side| side.collider.reach()).fold(f64::INFINITY, f64::min)
    }

    /// A sub-shape's number in the query that has the colliders the other way round.
    pub fn swapped(&self, subshape: SubShape) -> SubShape {
        if self.a.collider.has_parts() && self.b.collider.has_parts() {
            subshape.rotate_left(32)
        } else {
            subshape
        }
    }

    /// Whether either is a thin wall that moves.
    #[inline]
    pub fn has_sliver(&self) -> bool {
        self.a.collider.skin() + self.b.collider.skin() > 0.0
    }

    /// Whether either is one that turns.
    #[inline(always)]
    pub fn has_turning_sliver(&self) -> bool {
        self.a.collider.is_turning_sliver() || self.b.collider.is_turning_sliver()
    }

    pub fn is_between_balls(&self) -> bool {
        matches!((self.a.collider, self.b.collider), (Collider::Ball(_), Collider::Ball(_)))
    }

    /// Whether a point of one collider is within the other's boundary.
    #[inline]
    pub fn is_buried(&self, time: f64) -> bool {
        let offset = || self.relative.position_at(time);
        self.wall_normal().is_none()
            && (self.a.encloses(&self.b, offset, time) || self.b.encloses(&self.a, || -offset(), time))
    }

    #[inline]
    pub fn wall_normal(&self) -> Option<V> {
        match (self.a.collider, self.b.collider) {
            (Collider::Wall(normal), _) => Some(*normal),
            (_, Collider::Wall(normal)) => Some(-*normal),
            _ => None,
        }
    }

    #[inline]
    pub fn padding(&self) -> f64 {
        self.rounding.padding(self.a.collider.width() + self.b.collider.width())
    }

    /// What a pair with a sliver is padded by.
    #[inline]
    pub fn sliver_padding(&self) -> f64 {
        if self.has_sliver() && self.wall_normal().is_none() { self.rounding.padding(0.0) } else { 0.0 }
    }

    /// Each collider's own number for a sub-shape.
    #[inline]
    pub fn parts(&self, subshape: SubShape) -> [u32; 2] {
        [subshape as u32, if self.a.collider.has_parts() { subshape >> 32 } else { subshape } as u32]
    }

    /// How each is turned at `time`, if it turns.
    #[inline(always)]
    pub fn rotations(&self, time: f64) -> [Option<Rotation<V>>; 2] {
        [self.a.rotation_at(time), self.b.rotation_at(time)]
    }

    /// Asks a question of one sub-shape's hulls, as they are with these `rotations`.
    #[inline(always)]
    pub fn with_hulls<T>(
        &self,
        subshape: SubShape,
        [a, b]: &[Option<Rotation<V>>; 2],
        ask: impl FnOnce([Convex<'_, V>; 2]) -> T,
    ) -> T {
        let [of_a, of_b] = self.parts(subshape);
        ask([self.a.hull(of_a, a.as_ref(), &mut None), self.b.hull(of_b, b.as_ref(), &mut None)])
    }
}
