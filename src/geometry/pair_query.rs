//! Two colliders on their paths: their sub-shapes, Minkowski differences and distances.

use super::boxes::Boxes;
use super::cast::Cast;
use super::hull::Hull;
use super::minkowski::{HalfSpace, Minkowski, Upright};
use super::polytope::Polytope;
use super::rounding::Rounding;
use super::tree::Course;
use super::triangle::{RoundedTriangle, Triangle};
use super::{Aabb, Collider, Path, Posed, Rotation, Separation, Vector, VectorExt};

/// Which part of a collider is met. A convex pair has the one sub-shape 0. Where both have parts, the
/// second's is in the upper half.
pub(crate) type SubShape = u64;

/// The signed distance between two placed colliders, negative when they overlap. Between sharp corners
/// it may understate a positive distance.
pub(crate) fn gap<V: Vector>(a: &Collider<V>, a_at: V, b: &Collider<V>, b_at: V) -> f64 {
    PairQuery::standing(a, a_at, b, b_at).nearest(0.0).1.gap
}

/// Colliders `a` and `b`, of which at most one is a wall, from time 0 to `duration`.
#[derive(Clone, Copy)]
pub(crate) struct PairQuery<'a, V> {
    pub(super) a: Posed<'a, V>,
    pub(super) b: Posed<'a, V>,
    a_path: Path<V>,
    /// The motion of `b` as `a` sees it.
    pub relative: Path<V>,
    pub duration: f64,
    pub rounding: Rounding,
    /// If it is known which side of `a` the other is on: a direction towards that.
    side: Option<V>,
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
    pub(super) fn sides(&self) -> [Posed<'a, V>; 2] {
        [self.a, self.b]
    }

    /// The same pair, known to touch along about `normal`. A thin wall that sinks into another is then not
    /// taken to have come out behind it.
    pub fn touching_along(self, normal: V) -> Self {
        Self { side: self.has_sliver().then_some(normal), ..self }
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

    /// The longest side of the smaller collider's box.
    pub(super) fn least_size(&self) -> f64 {
        self.a.collider.bounds().size().max_norm().min(self.b.collider.bounds().size().max_norm())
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

    /// Visits, in order, every sub-shape that may come within `margin` from `from` to `until`.
    #[inline]
    pub fn for_subshapes_near(&self, from: f64, until: f64, margin: f64, mut visit: impl FnMut(SubShape)) {
        let (a, b, span) = (&self.a, &self.b, [from, until]);
        // The course of a box of one side, as the other sees it.
        let course = |bounds: Aabb<V>, sign: f64| {
            let Path { position, velocity, acceleration } = self.relative.after(from);
            let path = Path {
                position: position * sign,
                velocity: velocity * sign,
                acceleration: acceleration * sign,
            };
            Course::along(&bounds, &path, until - from, margin + self.rounding.clearance())
        };
        match [a, b].map(|side| side.collider.has_parts()) {
            [false, false] => visit(0),
            _ if self.wall_normal().is_some() => [a, b].iter().for_each(|side| {
                side.for_parts_on(&Course::within(side.collider.bounds()), span, &mut |part| {
                    visit(part.into())
                })
            }),
            [true, false] => {
                a.for_parts_on(&course(b.collider.bounds(), 1.0), span, &mut |part| visit(part.into()))
            }
            [false, true] => {
                b.for_parts_on(&course(a.collider.bounds(), -1.0), span, &mut |part| visit(part.into()))
            }
            [true, true] => b.for_parts_on(&course(a.collider.bounds(), -1.0), span, &mut |second| {
                let course = course(b.part_bounds(second, span), 1.0);
                a.for_parts_on(&course, span, &mut |first| visit(u64::from(second) << 32 | u64::from(first)));
            }),
        }
    }

    /// Whether either has parts.
    #[inline]
    pub fn has_parts(&self) -> bool {
        self.a.collider.has_parts() || self.b.collider.has_parts()
    }

    #[inline]
    pub fn separation(&self, subshape: SubShape, time: f64) -> Separation<V> {
        self.difference(subshape, time, |difference| difference.separation(self.relative.position_at(time)))
    }

    /// The gap at `time` along a unit vector from `a` towards `b`. It is never more than the true gap.
    pub fn gap_along(&self, subshape: SubShape, normal: V, time: f64) -> f64 {
        let reach = self.reach_along(subshape, normal, time) + self.sliver_padding();
        let misses_wall = self.wall_normal().is_some_and(|own| own != normal);
        if misses_wall { f64::NEG_INFINITY } else { self.relative.position_at(time).dot(normal) - reach }
    }

    /// The nearest sub-shape at `time`, and the separation of the whole colliders.
    pub fn nearest(&self, time: f64) -> (SubShape, Separation<V>) {
        if !self.has_parts() {
            return (0, self.separation(0, time));
        }
        // Widening the search keeps it near the body however many parts there are.
        let mut margin = self.least_size();
        let (subshape, edge) = loop {
            match self.nearest_within(time, margin) {
                Some((subshape, edge)) if edge.gap <= margin => break (subshape, edge),
                _ => margin = 2.0 * margin + self.rounding.distance,
            }
        };
        if !self.is_buried(time) {
            return (subshape, edge);
        }
        let depth = edge.gap + self.a.collider.width() + self.b.collider.width();
        (subshape, Separation { gap: edge.gap.min(-depth), normal: -edge.normal })
    }

    pub(super) fn nearest_within(&self, time: f64, margin: f64) -> Option<(SubShape, Separation<V>)> {
        let mut nearest: Option<(SubShape, Separation<V>)> = None;
        self.for_subshapes_near(time, time, margin, |subshape| {
            let found = self.separation(subshape, time);
            if nearest.is_none_or(|(_, best)| found.gap < best.gap) {
                nearest = Some((subshape, found));
            }
        });
        nearest
    }

    /// Whether the colliders overlap at `time` by more than `depth`, which may be negative.
    #[inline]
    pub fn overlap_exceeds(&self, depth: f64, time: f64) -> bool {
        let mut found = false;
        self.for_subshapes_near(time, time, -depth.min(0.0), |subshape| {
            found = found || self.separation(subshape, time).gap < -depth;
        });
        found || self.is_buried(time)
    }

    /// Whether the colliders overlap at time 0 beyond rounding, and beyond any thickness that was added.
    #[inline]
    pub fn starts_overlapping(&self) -> bool {
        self.overlap_exceeds(self.least_overlap(), 0.0)
    }

    /// The depth that rounding and added thickness can explain.
    #[inline]
    pub fn least_overlap(&self) -> f64 {
        self.rounding.distance + self.a.collider.skin() + self.b.collider.skin() + self.sliver_padding()
    }

    /// Whether one `side`'s part of a sub-shape comes `within` a distance of a point of the world, at time 0.
    pub fn reaches(&self, side: usize, subshape: SubShape, point: V, within: f64) -> bool {
        let at = self.origin() + self.relative.position * side as f64;
        let ([at, point], dot) = ([at, point].map(|it| Path::straight(it, V::ZERO)), Collider::default());
        let query = PairQuery::between(self.sides()[side], at, (&dot).into(), point, [0.0; 2]);
        query.separation(self.parts(subshape)[side].into(), 0.0).gap <= within + query.rounding.distance
    }

    /// The second collider's own part of a sub-shape, or 0 if it is convex.
    pub fn second_part(&self, subshape: SubShape) -> u32 {
        if self.b.collider.has_parts() { self.parts(subshape)[1] } else { 0 }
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

    pub fn is_between_balls(&self) -> bool {
        matches!((self.a.collider, self.b.collider), (Collider::Ball(_), Collider::Ball(_)))
    }

    /// Whether a point of one collider is within the other's boundary.
    #[inline]
    pub(super) fn is_buried(&self, time: f64) -> bool {
        let offset = || self.relative.position_at(time);
        self.wall_normal().is_none()
            && (self.a.encloses(&self.b, offset, time) || self.b.encloses(&self.a, || -offset(), time))
    }

    #[inline]
    pub(super) fn wall_normal(&self) -> Option<V> {
        match (self.a.collider, self.b.collider) {
            (Collider::Wall(normal), _) => Some(*normal),
            (_, Collider::Wall(normal)) => Some(-*normal),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn padding(&self) -> f64 {
        self.rounding.padding(self.a.collider.width() + self.b.collider.width())
    }

    /// What a pair with a sliver is padded by.
    #[inline]
    pub(super) fn sliver_padding(&self) -> f64 {
        if self.has_sliver() && self.wall_normal().is_none() { self.rounding.padding(0.0) } else { 0.0 }
    }

    /// Each collider's own number for a sub-shape.
    #[inline]
    pub(super) fn parts(&self, subshape: SubShape) -> [u32; 2] {
        [subshape as u32, if self.a.collider.has_parts() { subshape >> 32 } else { subshape } as u32]
    }

    /// How each is turned at `time`, if it turns.
    #[inline(always)]
    pub(super) fn rotations(&self, time: f64) -> [Option<Rotation<V>>; 2] {
        [self.a.rotation_at(time), self.b.rotation_at(time)]
    }

    /// Asks a question of one sub-shape's hulls, as they are with these `rotations`.
    #[inline(always)]
    pub(super) fn with_hulls<T>(
        &self,
        subshape: SubShape,
        [a, b]: &[Option<Rotation<V>>; 2],
        ask: impl FnOnce([&Hull<V>; 2]) -> T,
    ) -> T {
        let [of_a, of_b] = self.parts(subshape);
        ask([self.a.hull(of_a, *a, &mut None), self.b.hull(of_b, *b, &mut None)])
    }

    /// The Minkowski difference of two boxes, if that is what a turning pair is.
    #[inline(always)]
    pub(super) fn boxes(&self, rotations: &[Option<Rotation<V>>; 2]) -> Option<Boxes<V>> {
        let halves = [self.a.half_widths().filter(|_| self.turns())?, self.b.half_widths()?];
        Some(Boxes { halves, rotations: rotations.map(Option::unwrap_or_default), padding: self.padding() })
    }

    /// The same for a ball and a triangle.
    #[inline(always)]
    fn rounded_triangle(&self, subshape: SubShape) -> Option<RoundedTriangle<V>> {
        let (corners, radius) = match (self.a.collider, self.b.collider) {
            _ if V::DIM == 2 => return None,
            (_, &Collider::Ball(radius)) => (self.a.fixed_triangle(subshape as u32)?, radius),
            (&Collider::Ball(radius), _) => (self.b.fixed_triangle(subshape as u32)?.map(|it| -it), radius),
            _ => return None,
        };
        let (padding, tolerance) = (self.padding(), self.rounding.distance);
        (radius > 0.0).then(|| RoundedTriangle { core: Triangle::new(corners), radius, padding, tolerance })
    }

    /// How far apart the positions are along `normal` when there is no gap that way.
    #[inline]
    fn reach_along(&self, subshape: SubShape, normal: V, time: f64) -> f64 {
        let [of_a, of_b] = self.parts(subshape);
        self.a.support(of_a, normal, time) + self.b.support(of_b, -normal, time)
    }

    /// Asks a question of the pair's path, with one sub-shape as it is turned at time 0.
    #[inline]
    pub(super) fn cast<T>(&self, subshape: SubShape, ask: impl FnOnce(&Cast<'_, V>) -> T) -> T {
        self.difference(subshape, 0.0, |difference| {
            ask(&Cast { difference, path: &self.relative, rounding: &self.rounding })
        })
    }

    /// Builds the Minkowski difference of one sub-shape, by the fastest way that fits, and asks it a question.
    #[inline]
    fn difference<T>(&self, subshape: SubShape, time: f64, ask: impl FnOnce(&dyn Minkowski<V>) -> T) -> T {
        let padding = self.padding();
        if let Some(normal) = self.wall_normal() {
            return ask(&HalfSpace { normal, height: self.reach_along(subshape, normal, time) });
        }
        match (self.a.collider, self.b.collider) {
            (Collider::Ball(a), Collider::Ball(b)) => ask(&Upright { half: V::ZERO, radius: a + b, padding }),
            (Collider::Box(a), Collider::Box(b)) => ask(&Upright { half: *a + *b, radius: 0.0, padding }),
            (&Collider::Ball(radius), &Collider::Box(half))
            | (&Collider::Box(half), &Collider::Ball(radius)) => ask(&Upright { half, radius, padding }),
            _ => {
                if let Some(difference) = self.rounded_triangle(subshape) {
                    return ask(&difference);
                }
                let rotations = self.rotations(time);
                match self.boxes(&rotations) {
                    Some(boxes) => ask(&boxes),
                    None => self.with_hulls(subshape, &rotations, |hulls| self.difference_of(hulls, ask)),
                }
            }
        }
    }

    /// The same, from hulls that are at hand.
    #[inline]
    pub(super) fn difference_of<T>(
        &self,
        [a, b]: [&Hull<V>; 2],
        ask: impl FnOnce(&dyn Minkowski<V>) -> T,
    ) -> T {
        match self.wall_normal() {
            Some(normal) => ask(&HalfSpace {
                normal,
                height: a.support(normal) + b.support(-normal) + a.radius + b.radius,
            }),
            None => {
                let mut polytope = Polytope::new(a, b, &self.rounding);
                self.side.into_iter().for_each(|side| polytope.drop_faces_behind(side));
                ask(&polytope)
            }
        }
    }
}
