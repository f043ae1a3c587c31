//! Where a pair touches. Flats that meet across several parts make one patch, so that no join shows in it.

use smallvec::SmallVec;

use super::patch::{Patch, centre, corners_across, leading_patch, shared};
use super::{Collider, Manifold, PairQuery, SubShape, Vector};

impl<V: Vector> PairQuery<'_, V> {
    /// Where one sub-shape touches at time 0; the centre of the patch where flats meet.
    #[inline]
    pub fn contact_point(&self, subshape: SubShape, normal: V) -> V {
        self.origin()
            + match (self.a.collider, self.b.collider) {
                (Collider::Ball(radius), _) => normal * *radius,
                (_, Collider::Ball(radius)) => self.relative.position - normal * *radius,
                _ => centre(&self.patch(subshape, normal), self.rounding.distance),
            }
    }

    /// The same, with the sub-shapes that touch in one plane with it. An outline has no joins within a plane.
    #[inline]
    pub fn whole_contact_point(&self, subshape: SubShape, normal: V) -> V {
        let (tolerance, colliders) = (self.rounding.distance, self.sides().map(|side| side.collider));
        let is_plain = colliders.iter().any(|it| matches!(it, Collider::Ball(_)) || it.is_outline());
        let others = if is_plain { SmallVec::new() } else { self.level_with(subshape, normal, tolerance) };
        if others.is_empty() {
            return self.contact_point(subshape, normal);
        }
        let corners: Vec<V> =
            others.into_iter().chain([subshape]).flat_map(|it| self.patch(it, normal)).collect();
        self.origin() + centre(&corners_across(&corners, |&corner| corner, normal, tolerance), tolerance)
    }

    /// The corners of that whole patch, of a pair that turns. They are the points that are within `tolerance` of the
    /// lowest, or have a gap of no more than a `leeway` that is above zero.
    pub fn touching_points(&self, subshape: SubShape, normal: V, tolerance: f64, leeway: f64) -> Manifold<V> {
        let mut points = self.manifold(subshape, normal, tolerance);
        let lowest = points.iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
        let others = self.level_with(subshape, normal, tolerance.max(leeway));
        points.extend(others.iter().flat_map(|&other| self.manifold(other, normal, tolerance)));
        points.retain(|point| point.gap <= lowest + tolerance || (point.gap <= leeway && leeway > 0.0));
        if others.is_empty() {
            points
        } else {
            corners_across(&points, |point| point.arm, normal, tolerance).into()
        }
    }

    /// Whether a sub-shape that touches along `normal` at time 0 does so from within an outline.
    pub fn touches_from_inside(&self, subshape: SubShape, normal: V) -> bool {
        let sides = self.sides().into_iter().zip([(V::ZERO, normal), (self.relative.position, -normal)]);
        sides.into_iter().any(|(side, (at, outwards))| {
            side.collider.has_inside() && {
                let arm = self.contact_point(subshape, normal) - self.origin() - at;
                side.collider.encloses(side.own(arm + outwards * self.rounding.clearance(), 0.0))
            }
        })
    }

    /// The other sub-shapes that touch along `normal` as this one does, to `within` a distance.
    #[inline]
    fn level_with(&self, subshape: SubShape, normal: V, within: f64) -> SmallVec<[SubShape; 4]> {
        let mut others = SmallVec::new();
        if self.has_parts() {
            let gap = self.separation(subshape, 0.0).gap;
            self.for_subshapes_near(0.0, 0.0, within + gap.max(0.0), |other| {
                let is_level = other != subshape
                    && self.gap_along(other, normal, 0.0) >= gap - within
                    && self.separation(other, 0.0).gap <= gap + within;
                others.extend(is_level.then_some(other));
            });
        }
        others
    }

    /// What the two share where one sub-shape touches, from the first body's position.
    fn patch(&self, subshape: SubShape, normal: V) -> Patch<V> {
        let (offset, tolerance) = (self.relative.position, self.rounding.distance);
        let [of_a, of_b] = self.with_hulls(subshape, &self.rotations(0.0), |[a, b]| {
            [leading_patch(a, V::ZERO, normal, tolerance), leading_patch(b, offset, -normal, tolerance)]
        });
        match (self.a.collider, self.b.collider) {
            (Collider::Wall(_), _) => of_b,
            (_, Collider::Wall(_)) => of_a,
            _ => shared(of_a, of_b, normal, tolerance),
        }
    }
}
