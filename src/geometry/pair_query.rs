//! Two colliders on their paths, and everything that can be asked about them.

use smallvec::smallvec;

use super::boxes::{Boxes, stay_apart};
use super::cast::{Cast, first_reach_of_ball, first_touch_of_ball, misses_on_first_axis};
use super::hull::Hull;
use super::minkowski::{HalfSpace, Minkowski, Normals, Upright};
use super::patch::leading_patch;
use super::polytope::Polytope;
use super::rounding::Rounding;
use super::tree::Course;
use super::triangle::{RoundedTriangle, Triangle};
use super::{Aabb, Collider, Path, Posed, Rotation, Separation, Touch, Vector, VectorExt};

/// Which part of a collider is met. A convex pair has the one sub-shape 0. Where both have parts, the
/// second's is in the upper half.
pub(crate) type SubShape = u64;

/// An exit, or a turning touch, is confirmed a little after it happens, so the search looks this share further.
pub(super) const LOOK_AHEAD: f64 = 1e-3;

/// A face that turns lies flush on a fixed one, and counts as that, if their normals have this dot product.
pub(crate) const FLUSH: f64 = 0.9999;

/// A share of the numbers involved that is far beyond any rounding.
const WELL_APART: f64 = 1e-10;

/// The signed distance between two placed colliders, negative when they overlap. Between sharp corners
/// it may understate a positive distance.
pub(crate) fn gap<V: Vector>(a: &Collider<V>, a_at: V, b: &Collider<V>, b_at: V) -> f64 {
    PairQuery::standing(a, a_at, b, b_at).nearest(0.0).1.gap
}

/// A quick test, with no branch on its answer, that two balls, or the balls in which bodies turn, stay
/// well apart for `duration`; or that two true balls only recede and are not `placed` where they might overlap. False settles nothing.
#[inline(always)]
pub(crate) fn plainly_miss<V: Vector>(
    colliders: [&Collider<V>; 2],
    [a, b]: [Path<V>; 2],
    duration: f64,
    placed: bool,
) -> bool {
    let radius = |collider: &Collider<V>| match *collider {
        Collider::Ball(radius) | Collider::Turning { reach: radius, .. } => Some(radius),
        _ => None,
    };
    let [Some(a_radius), Some(b_radius)] = colliders.map(radius) else { return false };
    let Path { position, velocity, acceleration } = b.seen_from(&a);
    let (closing, speed_squared) = (-position.dot(velocity), velocity.length_squared());
    // The parabola strays from its tangent by no more than this.
    let stray = acceleration.sum_norm() * (0.5 * duration * duration);
    let scale = a.position.sum_norm() + 2.0 * a.velocity.sum_norm() * duration;
    let reach = a_radius + b_radius + stray + WELL_APART * scale;
    // The squared distance beyond that, less what the squares may have lost, at the start and at the end.
    let travel_squared = speed_squared * (duration * duration);
    let start = (1.0 - WELL_APART) * position.length_squared() - reach * reach - WELL_APART * travel_squared;
    let end = start - 2.0 * closing * duration + travel_squared;
    let passes_wide =
        (closing < 0.0) | (closing > speed_squared * duration) | (closing * closing < speed_squared * start);
    let stays_apart = (start > 0.0) & (end > 0.0) & (passes_wide | (speed_squared == 0.0));
    stays_apart | ((closing < 0.0) & (stray == 0.0) & !placed & !colliders[0].turns() & !colliders[1].turns())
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
        let mut margin =
            self.a.collider.bounds().size().max_norm().min(self.b.collider.bounds().size().max_norm());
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

    fn nearest_within(&self, time: f64, margin: f64) -> Option<(SubShape, Separation<V>)> {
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

    /// The normals of the faces that the pair is within `depth` of meeting on, at time 0. A rounded
    /// pair has just one.
    pub fn corner_normals(&self, subshape: SubShape, depth: f64) -> Normals<V> {
        let normals = self.cast(subshape, |cast| match cast.difference.is_sharp() {
            true => cast.difference.faces_above(self.relative.position, cast.at(0.0).gap - depth),
            false => smallvec![cast.at(0.0).normal],
        });
        if !self.turns() || normals.len() < 2 {
            return normals;
        }
        let mut distinct = Normals::new();
        for normal in
            normals.into_iter().map(|normal| self.fixed_face_near(subshape, normal).unwrap_or(normal))
        {
            distinct.extend((!distinct.contains(&normal)).then_some(normal));
        }
        distinct
    }

    /// The same, and for a rounded pair also those of the faces that it is within `depth` of being as clear of.
    pub fn normals_within(&self, subshape: SubShape, depth: f64) -> Normals<V> {
        let mut normals = self.corner_normals(subshape, depth);
        let faces = self.cast(subshape, |cast| match cast.difference.radius() {
            0.0 => Normals::new(),
            radius => cast.difference.faces_above(self.relative.position, cast.at(0.0).gap + radius - depth),
        });
        let nearest = normals.first().copied();
        normals.extend(faces.into_iter().filter(|&face| Some(face) != nearest));
        normals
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

    /// The two radii together.
    pub fn radius(&self, subshape: SubShape) -> f64 {
        self.cast(subshape, |cast| cast.difference.radius())
    }

    /// Whether the pair has no radius, so that its normal jumps at each edge.
    pub fn is_sharp(&self, subshape: SubShape) -> bool {
        self.cast(subshape, |cast| cast.difference.is_sharp())
    }

    /// Whether the normal at time 0 is that of a face, and so stays the same over a small slide.
    pub fn is_flat(&self, subshape: SubShape) -> bool {
        self.cast(subshape, |cast| cast.difference.is_flat(self.relative.position))
    }

    /// Whether the first collider has a face of its own, and not just a corner or an edge, with this normal.
    pub fn first_has_face(&self, subshape: SubShape, normal: V) -> bool {
        let corners = leading_patch(
            self.a.hull(self.parts(subshape)[0], self.a.rotation_at(0.0), &mut None),
            V::ZERO,
            normal,
            self.rounding.distance,
        )
        .len();
        corners >= V::DIM || matches!(self.a.collider, Collider::Wall(_))
    }

    /// The normal of a face of a collider that does not turn, if one is all but `normal`. Both point at the second.
    pub fn fixed_face_near(&self, subshape: SubShape, normal: V) -> Option<V> {
        let sides = self.sides().into_iter().zip(self.parts(subshape)).zip([1.0, -1.0]);
        sides.filter(|side| side.0.0.spin.is_none()).find_map(|((side, part), sign)| {
            let mut room = None;
            side.hull(part, None, &mut room)
                .faces
                .iter()
                .map(|face| face.normal * sign)
                .find(|face| face.dot(normal) > FLUSH)
        })
    }

    /// Whether either is a thin wall that moves.
    #[inline]
    pub fn has_sliver(&self) -> bool {
        self.a.collider.skin() + self.b.collider.skin() > 0.0
    }

    pub fn is_between_balls(&self) -> bool {
        matches!((self.a.collider, self.b.collider), (Collider::Ball(_), Collider::Ball(_)))
    }

    /// When a slide along the face with this `normal` has just passed its edge.
    pub fn first_edge(&self, subshape: SubShape, normal: V) -> Option<f64> {
        let level = |vector: V| vector - normal * vector.dot(normal);
        let Path { position, velocity, acceleration } = self.relative;
        let slide = Path { position, velocity: level(velocity), acceleration: level(acceleration) };
        if slide.is_still() || self.wall_normal().is_some() {
            return None;
        }
        self.cast(subshape, |cast| {
            // Inside a sharp corner the gap rises before the edge, so there it must come out as well.
            let gap = cast.at(0.0).gap;
            let gap = if cast.difference.is_sharp() { gap.max(0.0) } else { gap };
            Some(Cast { path: &slide, ..*cast }.first_parting(gap, 0.0, self.duration)?.certain)
        })
    }

    /// The first touch that would go on to sink in beyond rounding.
    #[inline]
    pub fn first_touch(&self) -> Option<(SubShape, Touch<V>)> {
        match (self.a.collider, self.b.collider) {
            (Collider::Ball(a), Collider::Ball(b))
                if self.relative.acceleration == V::ZERO && self.padding() == 0.0 =>
            {
                if misses_on_first_axis(&self.relative, a + b + self.rounding.distance, self.duration) {
                    return None;
                }
                Some((0, first_touch_of_ball(&self.relative, a + b, self.duration, &self.rounding)?))
            }
            _ if self.turns() && self.boxes_stay_apart() => None,
            _ => self.first_touch_from(0.0, |_| true, false),
        }
    }

    fn boxes_stay_apart(&self) -> bool {
        stay_apart(
            self.sides(),
            &self.relative,
            self.duration * (1.0 + LOOK_AHEAD),
            self.rounding.clearance(),
        )
    }

    /// The first touch of a sub-shape that is `wanted`; the lowest wins a tie. A body that overlaps an
    /// outline is free to leave it, so for that a touch counts from the `outside_only`.
    pub fn first_touch_from(
        &self,
        from: f64,
        wanted: impl Fn(SubShape) -> bool,
        outside_only: bool,
    ) -> Option<(SubShape, Touch<V>)> {
        let mut first: Option<(SubShape, Touch<V>)> = None;
        self.for_subshapes_near(from, self.duration, 0.0, |subshape| {
            if wanted(subshape)
                && let Some(touch) = self.lying_along(subshape).or_else(|| match self.turns() {
                    true => self.first_turning_touch(
                        subshape,
                        from,
                        first.map_or(self.duration, |best| best.1.time),
                    ),
                    false => self.cast(subshape, |cast| cast.first_touch(from, self.duration)),
                })
                && first.is_none_or(|(_, best)| touch.time < best.time)
                && !(outside_only && self.is_from_inside(subshape, touch.normal, touch.time))
            {
                first = Some((subshape, touch));
            }
        });
        first
    }

    /// A thickened thin wall that lies exactly along another is on neither side of it. If it is
    /// pressed across, it counts as touching on the side that holds it.
    #[inline]
    fn lying_along(&self, subshape: SubShape) -> Option<Touch<V>> {
        let skin = self.a.collider.skin() + self.b.collider.skin();
        if skin == 0.0 {
            return None;
        }
        let Separation { gap, normal } = self.separation(subshape, 0.0);
        let (rate, pressing) = (self.relative.velocity.dot(normal), -self.relative.acceleration.dot(normal));
        let is_centred = gap < 0.0
            && (gap - self.gap_along(subshape, -normal, 0.0)).abs() < skin
            && gap > -2.0 * (skin + self.sliver_padding());
        let is_pressed = rate.abs() <= self.rounding.speed && pressing.abs() > self.rounding.acceleration;
        let touch = Touch { time: 0.0, normal: normal * pressing.signum(), corner: false };
        (is_centred && is_pressed).then_some(touch)
    }

    /// When the gap of one sub-shape first grows beyond `level`. If the pair turns, it may be early by a move of
    /// `precision`.
    pub fn first_gap_of(&self, subshape: SubShape, level: f64, precision: f64) -> Option<f64> {
        if self.turns() {
            return self.first_turning_parting(
                |time| self.separation(subshape, time).gap,
                level,
                [precision; 2],
            );
        }
        self.cast(subshape, |cast| cast.first_parting(level, 0.0, self.duration)).map(|parting| parting.time)
    }

    /// When one sub-shape that overlaps at time 0 first parts.
    pub fn first_exit_of(&self, subshape: SubShape) -> Option<f64> {
        if self.turns() {
            return self.first_turning_exit(|time| self.separation(subshape, time).gap);
        }
        let parting =
            self.cast(subshape, |cast| cast.first_parting(0.0, 0.0, self.duration * (1.0 + LOOK_AHEAD)));
        Some(parting?.time).filter(|&time| time <= self.duration)
    }

    /// When colliders that overlap at time 0 first part.
    pub fn first_exit(&self) -> Option<f64> {
        if self.turns() {
            return self.first_turning_exit(|time| self.nearest(time).1.gap);
        }
        let until = self.duration * (1.0 + LOOK_AHEAD);
        let (mut exit, mut time) = (0.0, 0.0);
        // The overlap is handed on from part to part, and across the inside of an outline.
        while exit <= self.duration {
            let touching = self.nearest_within(time, self.rounding.distance);
            let subshape = match touching.filter(|(_, found)| found.gap <= self.rounding.distance) {
                Some((subshape, _)) => subshape,
                None if self.is_buried(time) => {
                    let (subshape, touch) = self.first_touch_from(time, |_| true, false)?;
                    time = touch.time;
                    subshape
                }
                None => return Some(exit),
            };
            let parting = self.cast(subshape, |cast| cast.first_parting(0.0, time, until))?;
            (exit, time) = (parting.time, parting.certain.max(time.next_up()));
        }
        None
    }

    /// The first time at which colliders that do not turn touch at all, grazing included.
    pub fn first_reach(&self) -> Option<f64> {
        if let (Collider::Ball(a), Collider::Ball(b), true) =
            (self.a.collider, self.b.collider, self.relative.acceleration == V::ZERO)
        {
            return first_reach_of_ball(&self.relative, a + b, self.duration, &self.rounding);
        }
        let mut first = self.is_buried(0.0).then_some(0.0);
        self.for_subshapes_near(0.0, self.duration, 0.0, |subshape| {
            first = self.cast(subshape, |cast| cast.first_reach(first.unwrap_or(self.duration))).or(first);
        });
        first
    }

    /// Whether a touch of an outline's edge along `normal` is made from within the outline.
    fn is_from_inside(&self, subshape: SubShape, normal: V, time: f64) -> bool {
        let mut sides = self.sides().into_iter().zip(self.parts(subshape)).zip([normal, -normal]);
        sides.any(|((side, part), outwards)| {
            let Some(outline) = side.collider.outline() else { return false };
            let ([from, to], outwards) = (outline.edge(part), side.own(outwards, time));
            let across = super::hull::right_of(to - from).direction().unwrap_or(outwards);
            let step = self.rounding.clearance() * across.dot(outwards).signum();
            outline.contains((from + to) * 0.5 + across * step)
        })
    }

    /// Whether a point of one collider is inside the other's outline.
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
    fn padding(&self) -> f64 {
        self.rounding.padding(self.a.collider.width() + self.b.collider.width())
    }

    /// What a pair with a sliver is padded by.
    #[inline]
    fn sliver_padding(&self) -> f64 {
        if self.has_sliver() && self.wall_normal().is_none() { self.rounding.padding(0.0) } else { 0.0 }
    }

    /// Each collider's own number for a sub-shape.
    #[inline]
    fn parts(&self, subshape: SubShape) -> [u32; 2] {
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
    fn cast<T>(&self, subshape: SubShape, ask: impl FnOnce(&Cast<'_, V>) -> T) -> T {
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
