//! The points of a manifold: each part's face is clipped against the other's, and what lies in one plane is one patch.

use smallvec::{SmallVec, smallvec};

use super::boxes::box_points;
use super::facing::Facing;
use super::patch::{Patch, clipped, corners_across, rim, within};
use super::plane::ContactPlane;
use super::points::{ContactPoint, FeatureId, Manifold};
use crate::geometry::math::{Vector, VectorExt};
use crate::geometry::pair::SubShape;
use crate::geometry::shapes::{Collider, Face, leader};

/// Faces lie in one plane if they are within this share of the contact plane's thickness of it.
const COPLANAR: f64 = 0.01;

/// What the two parts of one sub-shape show to each other.
struct Faces<V> {
    subshape: SubShape,
    facings: [Facing<V>; 2],
    /// Whose is the reference face, against which the other's is clipped.
    reference: usize,
}

/// The points of the sub-shapes whose faces lie in the same two planes. Their gaps vary linearly across those.
struct Sheet<V> {
    planes: [Face<V>; 2],
    /// The incident faces' own corners, and the points that clipping has made.
    points: [Vec<ContactPoint<V>>; 2],
}

/// The corners of what the faces that look along a plane's normal share, at time 0, over all the sub-shapes that it
/// holds within `margin`. There is at least one, and no two are within `tolerance`.
pub(crate) fn manifold<V: Vector>(plane: &ContactPlane<'_, V>, tolerance: f64, margin: f64) -> Manifold<V> {
    let (query, offset) = (plane.query, plane.query.relative.position);
    let boxes =
        query.sides().iter().all(|it| it.half_widths().is_some()).then(|| query.boxes(&query.rotations(0.0)));
    let of_boxes = boxes.flatten().and_then(|boxes| box_points(&boxes, offset, plane.normal, tolerance));
    of_boxes.unwrap_or_else(|| of_hulls(plane, tolerance, margin))
}

fn of_hulls<V: Vector>(plane: &ContactPlane<'_, V>, tolerance: f64, margin: f64) -> Manifold<V> {
    let first = Faces::of(plane, plane.subshape);
    let (points, others) = (first.nearest_points(plane, tolerance), plane.others(0.0, margin));
    if others.is_empty() {
        return points;
    }
    let (flatness, mut sheets) = (tolerance.max(COPLANAR * plane.thickness()), Vec::<Sheet<V>>::new());
    let mut add = |faces: &Faces<V>, points: Manifold<V>| {
        let is_own =
            |sheet: &Sheet<V>| (0..2).all(|side| faces.facings[side].lies_in(&sheet.planes[side], flatness));
        let place = sheets.iter().position(is_own).unwrap_or_else(|| {
            sheets.push(Sheet {
                planes: faces.facings.each_ref().map(|it| it.plane),
                points: Default::default(),
            });
            sheets.len() - 1
        });
        points
            .into_iter()
            .for_each(|point| sheets[place].points[usize::from(point.feature.is_clipped())].push(point));
    };
    add(&first, points);
    for faces in others.into_iter().map(|other| Faces::of(plane, other)) {
        let points = faces.shared_points(plane, tolerance);
        if !points.is_empty() {
            add(&faces, points);
        }
    }
    let mut all = Manifold::new();
    sheets
        .into_iter()
        .flat_map(|it| it.corners(plane.normal, tolerance))
        .for_each(|it| add_point(&mut all, it, tolerance));
    all
}

impl<V: Vector> Sheet<V> {
    /// The corners of the whole patch. Where a seam passes by a true corner, that one is kept.
    fn corners(self, normal: V, tolerance: f64) -> Vec<ContactPoint<V>> {
        let ([own, clipped], mut points) = (self.points, Manifold::new());
        own.into_iter().for_each(|point| add_point(&mut points, point, tolerance));
        let is_new = |point: &ContactPoint<V>| {
            points.iter().all(|own| (own.arm - point.arm).max_norm() > 2.0 * tolerance)
        };
        let all: Vec<ContactPoint<V>> =
            clipped.into_iter().filter(is_new).chain(points.iter().copied()).collect();
        corners_across(&all, |point| point.arm, normal, tolerance)
    }
}

fn add_point<V: Vector>(points: &mut Manifold<V>, point: ContactPoint<V>, tolerance: f64) {
    if points.iter().all(|known| (known.arm - point.arm).max_norm() > tolerance) {
        points.push(point);
    }
}

impl<V: Vector> Faces<V> {
    fn of(&ContactPlane { query, normal, .. }: &ContactPlane<'_, V>, subshape: SubShape) -> Self {
        let facings = query.with_hulls(subshape, &query.rotations(0.0), |[a, b]| {
            [Facing::of(a, V::ZERO, normal), Facing::of(b, query.relative.position, -normal)]
        });
        let is_wall = query.sides().map(|side| matches!(side.collider, Collider::Wall(_)));
        let reference = usize::from(!is_wall[0] && (is_wall[1] || facings[1].merit() > facings[0].merit()));
        Self { subshape, facings, reference }
    }

    /// The reference face, and the incident one.
    fn in_order(&self) -> [&Facing<V>; 2] {
        [&self.facings[self.reference], &self.facings[1 - self.reference]]
    }

    /// The points of the sub-shape that is known to touch. If its faces just miss each other, they are the nearest.
    fn nearest_points(&self, plane: &ContactPlane<'_, V>, tolerance: f64) -> Manifold<V> {
        let (&ContactPlane { query, normal, .. }, subshape) = (plane, self.subshape);
        let Some(sides) = self.sides(plane) else { return smallvec![self.lowest_corner(plane)] };
        let [reference, incident] = self.in_order();
        let (mut corners, is_round) =
            (within(&incident.corners, &sides, tolerance), reference.radius + incident.radius > 0.0);
        // A sharp corner that has dipped beside the face bears on its rim.
        for corner in corners.iter_mut().filter(|_| !is_round) {
            for side in &sides {
                *corner -=
                    side.normal * Some(side.gap(*corner)).filter(|&gap| gap > 2.0 * tolerance).unwrap_or(0.0);
            }
        }
        let mut points = self.points_at(plane, corners, tolerance);
        // Round a rounded corner, the nearest point is over no face.
        if is_round {
            let gap = query.gap_along(subshape, normal, 0.0);
            let lowest = points.iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
            let nearest = (lowest - gap > tolerance).then(|| query.separation(subshape, 0.0));
            if let Some(nearest) = nearest.filter(|nearest| nearest.gap < lowest - tolerance) {
                let arm = query.contact_point(subshape, nearest.normal) - query.origin();
                points.push(self.point(plane, arm, gap, self.reference));
            } else {
                points.iter_mut().for_each(|point| point.gap -= lowest - gap);
            }
        }
        points
    }

    /// The points of any other, which has none unless its faces are over each other.
    fn shared_points(&self, plane: &ContactPlane<'_, V>, tolerance: f64) -> Manifold<V> {
        let Some(sides) = self.sides(plane) else {
            let corner = self.lowest_corner(plane);
            let is_over = plane.query.separation(self.subshape, 0.0).gap <= corner.gap + tolerance;
            return is_over.then_some(corner).into_iter().collect();
        };
        let shared = clipped(&self.in_order()[1].corners, &sides, 0.0, tolerance);
        self.points_at(plane, shared.unwrap_or_default(), tolerance)
    }

    /// The planes that stand round the reference face; or `None` if the pair meets at one point.
    fn sides(
        &self,
        &ContactPlane { query, normal, .. }: &ContactPlane<'_, V>,
    ) -> Option<SmallVec<[Face<V>; 8]>> {
        let [reference, incident] = self.in_order();
        if query.wall_normal().is_some() {
            return Some(SmallVec::new());
        }
        let shadow: Patch<V> =
            reference.corners.iter().map(|&corner| corner - normal * corner.dot(normal)).collect();
        (incident.corners.len() > 1 && reference.corners.len() > 1).then(|| rim(&shadow, normal))
    }

    fn lowest_corner(&self, plane: &ContactPlane<'_, V>) -> ContactPoint<V> {
        let ([reference, incident], up) = (self.in_order(), self.up(plane));
        let gap = plane.query.gap_along(self.subshape, plane.normal, 0.0);
        let arm = match plane.query.sides()[self.reference].collider {
            // The normal may be a neighbour's, and a ball is still pushed through its centre.
            Collider::Ball(radius) => reference.corners[0] + up * (radius + gap),
            _ => incident.corners[leader(&incident.corners, -up) as usize] - up * incident.radius,
        };
        self.point(plane, arm, gap, 1 - self.reference)
    }

    /// A point for each corner of what is left of the incident face.
    fn points_at(&self, plane: &ContactPlane<'_, V>, mut corners: Patch<V>, tolerance: f64) -> Manifold<V> {
        let ([reference, incident], mut points) = (self.in_order(), Manifold::new());
        // Of two that all but coincide the first is kept, and that should be the true corner.
        corners.sort_by_key(|corner| !incident.corners.contains(corner));
        for corner in corners {
            let gap = reference.plane.gap(corner) / reference.alignment
                - (reference.radius + incident.radius)
                - plane.query.rounding.margin;
            let owner = if incident.corners.contains(&corner) { 1 - self.reference } else { self.reference };
            add_point(
                &mut points,
                self.point(plane, corner - self.up(plane) * incident.radius, gap, owner),
                tolerance,
            );
        }
        points
    }

    /// A point that moves with the collider on the side `owner`.
    fn point(&self, plane: &ContactPlane<'_, V>, arm: V, gap: f64, owner: usize) -> ContactPoint<V> {
        let parts = [0, 1].map(|side| plane.query.part_of(side, self.subshape));
        let vertex = |side: usize| (parts[side], self.facings[side].vertex_near(arm));
        let feature = FeatureId::new(
            [0, 1].map(|side| (side != self.reference || side == owner).then(|| vertex(side))),
        );
        let (is_on_second, radii) = (self.reference == 0, self.facings.each_ref().map(|it| it.radius));
        ContactPoint { arm, is_on_second, gap, is_of_second: owner == 1, radii, feature }
    }

    /// From the reference face towards the other.
    fn up(&self, plane: &ContactPlane<'_, V>) -> V {
        [plane.normal, -plane.normal][self.reference]
    }
}
