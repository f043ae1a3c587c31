//! Where a pair touches.

use super::clipping::manifold;
use super::patch::{Patch, centre, corners_across, leading_patch, shared};
use super::plane::{ContactPlane, FLUSH};
use super::points::{ContactPoint, Manifold};
use crate::geometry::distance::Separation;
use crate::geometry::math::{Angular, Vector, VectorExt};
use crate::geometry::pair::{Convex, PairQuery, SubShape};
use crate::geometry::shapes::{Collider, away_from_segment};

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

    /// The same, but on one `side`'s own part even if the normal is a little out, and corners lead that are far apart. A
    /// face that leans by no more than `lean` leads as a whole.
    pub fn contact_point_on(&self, side: usize, subshape: SubShape, normal: V, lean: f64) -> V {
        let patches = self.leading_patches(subshape, normal, lean);
        let shared = |patches| centre(&self.shared_by(patches, normal), self.rounding.distance);
        self.origin()
            + match patches[side][..] {
                [corner] => corner,
                [from, to] => {
                    let point = shared(patches);
                    point - away_from_segment([from, to], point)
                }
                _ => shared(patches),
            }
    }

    /// The middle of what one `side` has outermost along the normal, to within a `lean`.
    pub fn middle_of_facet(&self, side: usize, subshape: SubShape, normal: V, lean: f64) -> V {
        self.origin() + centre(&self.leading_patches(subshape, normal, lean)[side], self.rounding.distance)
    }

    /// Where the pair touches, with the sub-shapes that touch in one plane with this one. An outline has no seams within a plane.
    #[inline]
    pub fn whole_contact_point(&self, subshape: SubShape, normal: V) -> V {
        let (tolerance, colliders) = (self.rounding.distance, self.sides().map(|side| side.collider));
        if !self.has_parts() || colliders.iter().any(|it| matches!(it, Collider::Ball(_)) || it.is_outline())
        {
            return self.contact_point(subshape, normal);
        }
        let most = self.separation(subshape, 0.0).gap + tolerance;
        let mut others = ContactPlane::new(self, subshape, normal, tolerance).others(0.0, most.max(0.0));
        others.retain(|other| self.separation(*other, 0.0).gap <= most);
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
        let plane = ContactPlane::new(self, subshape, normal, tolerance.max(leeway));
        let mut points = manifold(&plane, tolerance, tolerance.max(leeway));
        let lowest = points.iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
        // Faces that only just overlap may do so away from the corner that touches.
        let corner = (lowest > 2.0 * tolerance.max(leeway)).then(|| self.contact_point(subshape, normal));
        if let Some(corner) =
            corner.filter(|&it| (0..2).all(|side| self.reaches(side, subshape, it, 0.5 * lowest)))
        {
            points.truncate(1);
            (points[0].arm, points[0].gap) = (corner - self.origin(), 0.0);
            return points;
        }
        points.retain(|point| {
            point.gap <= lowest + tolerance || (point.gap + self.rounding.margin <= leeway && leeway > 0.0)
        });
        points
    }

    /// Where one sub-shape is pushed along a `normal` that is not its own. The push goes through the core of a ball, or else
    /// of the rounder part.
    pub fn point_across_seam(&self, subshape: SubShape, normal: V) -> ContactPoint<V> {
        let own = self.separation(subshape, 0.0).normal;
        let colliders = self.sides().map(|side| side.collider.unturned());
        let radii = [0, 1].map(|side| colliders[side].radius(self.part_of(side, subshape)));
        let roundness = |side: usize| (matches!(colliders[side], Collider::Ball(_)), radii[side]);
        let radius = if roundness(1) > roundness(0) { -radii[1] } else { radii[0] };
        let arm = self.contact_point(subshape, own) - self.origin() + (normal - own) * radius;
        ContactPoint { arm, radii, ..ContactPoint::default() }
    }

    /// The point of each that is nearest to the other at time 0, given their distance.
    pub fn nearest_points(&self, subshape: SubShape, Separation { gap, normal }: Separation<V>) -> [V; 2] {
        let on_first = self.displaced(1, -normal * gap).contact_point(subshape, normal);
        [on_first, on_first + normal * gap.max(0.0)]
    }

    /// Whether one `side` has a face, and not just a corner or an edge, across a `normal` that points at the second.
    pub fn has_face(&self, side: usize, subshape: SubShape, normal: V) -> bool {
        self.leading_dimension(side, subshape, normal, self.rounding.distance) == V::DIM - 1
    }

    /// The same for a body that rests, and so may lean.
    pub fn is_flush(&self, side: usize, subshape: SubShape, normal: V) -> bool {
        let size = self.sides()[side].collider.unturned().bounds().size().max_norm();
        self.leading_dimension(side, subshape, normal, (1.0 - FLUSH * FLUSH).sqrt() * size) == V::DIM - 1
    }

    /// What that `side` has there, to within a `tolerance`: 0 for a corner, 1 for an edge, and 2 for a face in 3D.
    pub fn leading_dimension(&self, side: usize, subshape: SubShape, normal: V, tolerance: f64) -> usize {
        let posed = self.sides()[side];
        let outwards = posed.own([normal, -normal][side], 0.0);
        if let Some(half) = posed.half_widths() {
            let drops = outwards.zip_with(half, |part, half| 2.0 * (part * half).abs());
            return V::DIM - (0..V::DIM).filter(|&axis| drops[axis] > tolerance).count().max(1);
        }
        let hull = posed.collider.hull(self.parts(subshape)[side]);
        match posed.collider {
            Collider::Wall(_) => V::DIM - 1,
            _ => Convex::new(&hull, None).leading(outwards, tolerance).len().min(V::DIM) - 1,
        }
    }

    /// Whether a sub-shape that touches along `normal` at time 0 does so from within the other's boundary.
    pub fn touches_from_inside(&self, subshape: SubShape, normal: V) -> bool {
        let sides = self.sides().into_iter().zip([(V::ZERO, normal), (self.relative.position, -normal)]);
        sides.filter(|(side, _)| side.collider.has_inside()).any(|(side, (at, outwards))| {
            let arm = self.contact_point(subshape, normal) - self.origin() - at;
            side.collider.encloses(side.own(arm + outwards * self.rounding.clearance(), 0.0))
        })
    }

    /// The rate at which the gap opens at the end of the first body's `arm`, at time 0.
    pub fn opening_at(&self, arm: V, normal: V) -> f64 {
        let [[a, _], [b, _]] = self.sides().map(|side| side.turning());
        (self.relative.velocity + b.at_arm(arm - self.relative.position) - a.at_arm(arm)).dot(normal)
    }

    /// How fast that rate changes at a point.
    pub fn acceleration_at(&self, point: &ContactPoint<V>, normal: V) -> f64 {
        let ([[a, of_a], [b, of_b]], path) = (self.sides().map(|side| side.turning()), &self.relative);
        let forced = path.acceleration + of_b.at_arm(point.arm - path.position) - of_a.at_arm(point.arm);
        (forced + point.convective_acceleration([path.position, path.velocity], [a, b], normal)).dot(normal)
    }

    /// What the two share where one sub-shape touches, from the first body's position.
    fn patch(&self, subshape: SubShape, normal: V) -> Patch<V> {
        self.shared_by(self.leading_patches(subshape, normal, self.rounding.distance), normal)
    }

    fn shared_by(&self, [of_a, of_b]: [Patch<V>; 2], normal: V) -> Patch<V> {
        match (self.a.collider, self.b.collider) {
            (Collider::Wall(_), _) => of_b,
            (_, Collider::Wall(_)) => of_a,
            _ => shared(of_a, of_b, normal, self.rounding.distance),
        }
    }

    fn leading_patches(&self, subshape: SubShape, normal: V, tolerance: f64) -> [Patch<V>; 2] {
        let offset = self.relative.position;
        self.with_hulls(subshape, &self.rotations(0.0), |[a, b]| {
            [leading_patch(a, V::ZERO, normal, tolerance), leading_patch(b, offset, -normal, tolerance)]
        })
    }
}
