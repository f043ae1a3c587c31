//! How far apart a pair is, and along what.

use glam::DVec3;
use smallvec::smallvec;

use super::boxes::Boxes;
use super::gjk::gjk;
use super::minkowski::{HalfSpace, Minkowski, Normals, Separation, Upright};
use super::polyhedra::Polyhedra;
use super::polytope::Polytope;
use super::rounded_triangle::RoundedTriangle;
use crate::geometry::math::{Rotation, Vector, VectorExt};
use crate::geometry::pair::{Convex, PairQuery, SubShape};
use crate::geometry::shapes::{Collider, Triangle};

/// The signed distance between two placed colliders, negative when they overlap. Between sharp corners
/// it may understate a positive distance.
pub(crate) fn gap<V: Vector>(a: &Collider<V>, a_at: V, b: &Collider<V>, b_at: V) -> f64 {
    PairQuery::standing(a, a_at, b, b_at).nearest(0.0).1.gap
}

/// A sub-shape, and how far apart the pair is there.
pub(crate) type Witness<V> = (SubShape, Separation<V>);

impl<V: Vector> PairQuery<'_, V> {
    /// The [separation](Minkowski::separation) of one sub-shape.
    #[inline]
    pub fn separation(&self, subshape: SubShape, time: f64) -> Separation<V> {
        self.difference(subshape, time, |difference| difference.separation(self.relative.position_at(time)))
    }

    /// The same, with the `rotations` of that time at hand.
    #[inline]
    pub fn separation_at(
        &self,
        subshape: SubShape,
        time: f64,
        rotations: &[Option<Rotation<V>>; 2],
    ) -> Separation<V> {
        match self.boxes(rotations) {
            Some(boxes) => boxes.separation(self.relative.position_at(time)),
            None => self.separation(subshape, time),
        }
    }

    /// The same, but with the true distance between sharp corners too.
    pub fn distance_of(&self, subshape: SubShape, time: f64) -> Separation<V> {
        let has_polyhedron = self.sides().iter().any(|side| side.collider.is_polyhedron());
        if has_polyhedron || !self.is_sharp(subshape) || self.wall_normal().is_some() {
            return self.separation(subshape, time);
        }
        let ([of_a, of_b], offset) = (self.parts(subshape), self.relative.position_at(time));
        let [a, b] = self.rotations(time).map(Option::unwrap_or_default);
        let support = |direction: DVec3| {
            let direction = V::from_3d(direction);
            let ours = a.apply(self.a.collider.support_point(of_a, a.undo(direction)));
            (ours - b.apply(self.b.collider.support_point(of_b, b.undo(-direction))) - offset).to_3d()
        };
        let (found, _) = gjk(support, offset.direction().map_or(DVec3::X, V::to_3d));
        if found.gap > self.rounding.clearance() { found.in_space() } else { self.separation(subshape, time) }
    }

    /// The gap at `time` along a unit vector from `a` towards `b`. It is never more than the true gap.
    pub fn gap_along(&self, subshape: SubShape, normal: V, time: f64) -> f64 {
        let reach = self.reach_along(subshape, normal, time) + self.sliver_padding();
        let misses_wall = self.wall_normal().is_some_and(|own| own != normal);
        if misses_wall { f64::NEG_INFINITY } else { self.relative.position_at(time).dot(normal) - reach }
    }

    /// The same, with the `rotations` of that time at hand.
    #[inline]
    pub fn gap_along_at(
        &self,
        subshape: SubShape,
        normal: V,
        time: f64,
        rotations: &[Option<Rotation<V>>; 2],
    ) -> f64 {
        let reach = |side: usize, outwards: V| {
            let own = rotations[side].as_ref().map_or(outwards, |rotation| rotation.undo(outwards));
            self.sides()[side].collider.support(self.parts(subshape)[side], own)
        };
        self.relative.position_at(time).dot(normal)
            - reach(0, normal)
            - reach(1, -normal)
            - self.sliver_padding()
    }

    /// The nearest sub-shape at `time`, and the separation of the whole colliders.
    pub fn nearest(&self, time: f64) -> Witness<V> {
        self.nearest_by(time, [f64::NEG_INFINITY, f64::INFINITY], Self::separation)
            .unwrap_or_else(|| (0, self.separation(0, time)))
    }

    /// The nearest sub-shape at `time` and its true distance, if that is no more than `within`.
    pub fn distance(&self, time: f64, within: f64) -> Option<Witness<V>> {
        self.nearest_by(time, [f64::NEG_INFINITY, within], Self::distance_of)
    }

    /// The nearest sub-shape by some `measure`, if it is `within` a distance; or any that is nearer than `enough`.
    /// A collider that is inside the other's boundary is as deep as it is far from that.
    pub fn nearest_by(
        &self,
        time: f64,
        [enough, within]: [f64; 2],
        measure: fn(&Self, SubShape, f64) -> Separation<V>,
    ) -> Option<Witness<V>> {
        if !self.is_buried(time) {
            return self.nearest_part(time, [enough, within], |it| Some(measure(self, it, time)));
        }
        let any = [f64::NEG_INFINITY, f64::INFINITY];
        let (subshape, edge) = self.nearest_part(time, any, |it| Some(self.separation(it, time)))?;
        let depth = edge.gap + self.a.collider.width() + self.b.collider.width();
        Some((subshape, Separation { gap: edge.gap.min(-depth), normal: -edge.normal }))
    }

    /// The same among the sub-shapes that have a `measure`, with no regard to an inside. The lowest wins a tie.
    pub fn nearest_part(
        &self,
        time: f64,
        [enough, within]: [f64; 2],
        mut measure: impl FnMut(SubShape) -> Option<Separation<V>>,
    ) -> Option<Witness<V>> {
        let mut nearest: Option<Witness<V>> = None;
        self.for_nearest_first([time; 2], within, |subshape| {
            if let Some(found) = measure(subshape).filter(|found| found.gap <= within)
                && nearest.is_none_or(|(known, best)| (found.gap, subshape) < (best.gap, known))
            {
                nearest = Some((subshape, found));
            }
            nearest.map_or(within, |(_, best)| if best.gap < enough { f64::NEG_INFINITY } else { best.gap })
        });
        nearest
    }

    /// Whether the colliders overlap at `time` by more than `depth`, which may be negative.
    #[inline]
    pub fn overlap_exceeds(&self, depth: f64, time: f64) -> bool {
        let found = self.nearest_part(time, [-depth; 2], |subshape| Some(self.separation(subshape, time)));
        found.is_some_and(|(_, found)| found.gap < -depth) || self.is_buried(time)
    }

    /// Whether the colliders overlap at time 0 beyond rounding, and beyond any thickness that was added.
    #[inline]
    pub fn starts_overlapping(&self) -> bool {
        self.overlap_exceeds(self.least_overlap(), 0.0)
    }

    /// Whether one `side`'s part of a sub-shape comes `within` a distance of a point of the world, at time 0.
    pub fn reaches(&self, side: usize, subshape: SubShape, point: V, within: f64) -> bool {
        let (posed, dot) = (self.sides()[side], Collider::default());
        let own = posed.own(point - self.origin() - self.relative.position * side as f64, 0.0);
        let query = PairQuery::standing(posed.collider.unturned(), V::ZERO, &dot, own);
        query.separation(self.parts(subshape)[side].into(), 0.0).gap <= within + self.rounding.distance
    }

    /// The normals of the faces that the pair is within `depth` of meeting on, at time 0. A rounded
    /// pair has just one.
    pub fn corner_normals(&self, subshape: SubShape, depth: f64) -> Normals<V> {
        let offset = self.relative.position;
        self.difference(subshape, 0.0, |difference| match difference.separation(offset) {
            found if difference.is_sharp() => difference.faces_above(offset, found.gap - depth),
            found => smallvec![found.normal],
        })
    }

    /// The same, and for a rounded pair also those of the faces that it is within `depth` of being as clear of.
    pub fn normals_within(&self, subshape: SubShape, depth: f64) -> Normals<V> {
        let offset = self.relative.position;
        self.difference(subshape, 0.0, |difference| {
            let found = difference.separation(offset);
            let mut normals = Normals::from_iter((!difference.is_sharp()).then_some(found.normal));
            let faces = difference.faces_above(offset, found.gap + difference.radius() - depth);
            normals.extend(faces.into_iter().filter(|&face| difference.is_sharp() || face != found.normal));
            normals
        })
    }

    /// Whether the normal at time 0 is that of a face, and so stays the same over a small slide.
    pub fn is_flat(&self, subshape: SubShape) -> bool {
        self.difference(subshape, 0.0, |difference| difference.is_flat(self.relative.position))
    }

    /// Builds the Minkowski difference of one sub-shape, by the fastest way that fits, and asks it a question.
    #[inline]
    pub fn difference<T>(
        &self,
        subshape: SubShape,
        time: f64,
        ask: impl FnOnce(&dyn Minkowski<V>) -> T,
    ) -> T {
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
    pub fn difference_of<T>(&self, hulls: [Convex<'_, V>; 2], ask: impl FnOnce(&dyn Minkowski<V>) -> T) -> T {
        let [a, b] = hulls.map(|it| it.hull);
        if let Some(normal) = self.wall_normal() {
            let height = hulls[0].support(normal) + hulls[1].support(-normal) + a.radius + b.radius;
            return ask(&HalfSpace { normal, height });
        }
        if a.is_polyhedron() || b.is_polyhedron() {
            return ask(&Polyhedra { hulls, padding: self.padding(), tolerance: self.rounding.distance });
        }
        let mut polytope = Polytope::new(a, b, &self.rounding);
        self.side.into_iter().for_each(|side| polytope.drop_faces_behind(side));
        ask(&polytope)
    }

    /// The Minkowski difference of two boxes, if that is what a turning pair is.
    #[inline(always)]
    pub fn boxes(&self, rotations: &[Option<Rotation<V>>; 2]) -> Option<Boxes<V>> {
        let halves = [self.a.half_widths().filter(|_| self.turns())?, self.b.half_widths()?];
        let rotations = [rotations[0].unwrap_or_default(), rotations[1].unwrap_or_default()];
        Some(Boxes { halves, rotations, padding: self.padding() })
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
}
