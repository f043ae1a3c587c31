//! The points at which two colliders may bear on each other, and how the gap at each changes.

use smallvec::{SmallVec, smallvec};

use super::hull::{Face, Hull};
use super::patch::{Patch, rim, within};
use super::{Angular, Collider, PairQuery, SubShape, Vector, VectorExt};

/// A face that leans further from the contact's plane than this cosine gives no useful heights.
const LEAST_ALIGNMENT: f64 = 0.1;

/// A place where a corner of one collider, or an edge that crosses the other's, is over the other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactPoint<V> {
    /// From the first body's position.
    pub arm: V,
    pub gap: f64,
    /// Whether the corner is the second body's. The point moves with that body, and the normal with the other.
    pub is_of_second: bool,
}

pub(crate) type Manifold<V> = SmallVec<[ContactPoint<V>; 8]>;

impl<V: Vector> ContactPoint<V> {
    /// How fast the pair's velocity at this point changes with no force, because the point moves and the
    /// `normal` turns. `offset` and `velocity` are the second body's, and `radius` is the corner's.
    pub fn swerve(&self, [offset, velocity]: [V; 2], turning: [V; 2], normal: V, radius: f64) -> V {
        let (own, arms) = (usize::from(self.is_of_second), [self.arm, self.arm - offset]);
        let (centres, outwards) = ([V::ZERO, velocity], [radius, -radius][own]);
        let tilting = turning[1 - own].at_arm(normal);
        let drift = centres[own] + turning[own].at_arm(arms[own] - normal * outwards) + tilting * outwards;
        let relative = velocity + turning[1].at_arm(arms[1]) - turning[0].at_arm(arms[0]);
        turning[1].at_arm(drift - velocity) - turning[0].at_arm(drift) + normal * tilting.dot(relative)
    }
}

/// The face of a hull's core that looks most nearly along some direction, or its one edge.
struct Facing<V> {
    corners: Patch<V>,
    plane: Face<V>,
    alignment: f64,
}

impl<V: Vector> Facing<V> {
    fn of(hull: &Hull<V>, position: V, direction: V) -> Self {
        let (mut corners, normal) = if hull.vertices.len() > 2 {
            let alignment = |&face: &usize| hull.faces[face].normal.dot(direction);
            let best =
                (0..hull.faces.len()).max_by(|a, b| alignment(a).total_cmp(&alignment(b))).unwrap_or(0);
            (hull.corners_of(best), hull.faces[best].normal)
        } else {
            let across = hull.directions.iter().fold(direction, |rest, &edge| rest - edge * edge.dot(rest));
            (hull.vertices.clone(), across.direction().unwrap_or(V::ZERO))
        };
        corners.iter_mut().for_each(|corner| *corner += position);
        Self {
            plane: Face { normal, height: normal.dot(corners[0]) },
            corners,
            alignment: normal.dot(direction),
        }
    }

    /// The better face cuts the other to size. A true face is better than an edge, and that than a point.
    fn merit(&self) -> f64 {
        self.corners.len().min(V::DIM) as f64 + self.alignment
    }
}

impl<V: Vector> PairQuery<'_, V> {
    /// The corners of what the two faces that look along `normal` share, at time 0. There is at least one,
    /// and no two are within `tolerance`.
    pub fn manifold(&self, subshape: SubShape, normal: V, tolerance: f64) -> Manifold<V> {
        let offset = self.relative.position;
        let (faces, radii) = self.with_hulls(subshape, &self.rotations(0.0), |[a, b]| {
            ([Facing::of(a, V::ZERO, normal), Facing::of(b, offset, -normal)], [a.radius, b.radius])
        });
        let is_wall = self.sides().map(|side| matches!(side.collider, Collider::Wall(_)));
        let cutter = usize::from(!is_wall[0] && (is_wall[1] || faces[1].merit() > faces[0].merit()));
        let (base, cut, up) = (&faces[cutter], &faces[1 - cutter], [normal, -normal][cutter]);
        if !is_wall[cutter] && (cut.corners.len() == 1 || base.alignment < LEAST_ALIGNMENT) {
            let corner = |side: &Facing<V>| {
                side.corners.iter().copied().min_by(|a, b| a.dot(up).total_cmp(&b.dot(up)))
            };
            let arm = corner(cut).unwrap_or_default() - up * radii[1 - cutter];
            let gap = self.gap_along(subshape, normal, 0.0);
            return smallvec![ContactPoint { arm, gap, is_of_second: cutter == 0 }];
        }
        let shadow: Patch<V> =
            base.corners.iter().map(|&corner| corner - normal * corner.dot(normal)).collect();
        let sides = if is_wall[cutter] { SmallVec::new() } else { rim(&shadow, normal) };
        let shared = within(&cut.corners, &sides, tolerance);

        let (rounding, mut points) = (radii[0] + radii[1], Manifold::<V>::new());
        for corner in shared {
            let arm = corner - up * radii[1 - cutter];
            if points.iter().all(|known| (known.arm - arm).max_norm() > tolerance) {
                let is_of_second = (cutter == 0) == cut.corners.contains(&corner);
                points.push(ContactPoint {
                    arm,
                    gap: base.plane.gap(corner) / base.alignment - rounding,
                    is_of_second,
                });
            }
        }
        // Round a rounded corner, the nearest point is over no face.
        if rounding > 0.0 {
            let least = points.iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
            let error = least - self.gap_along(subshape, normal, 0.0);
            points.iter_mut().for_each(|point| point.gap -= error);
        }
        points
    }

    /// The rate at which the gap opens at the end of the first body's `arm`, at time 0.
    pub fn opening_at(&self, arm: V, normal: V) -> f64 {
        let [[a, _], [b, _]] = self.sides().map(|side| side.turning());
        (self.relative.velocity + b.at_arm(arm - self.relative.position) - a.at_arm(arm)).dot(normal)
    }

    /// How fast that rate changes at a point.
    pub fn acceleration_at(&self, point: &ContactPoint<V>, normal: V) -> f64 {
        let ([[a, of_a], [b, of_b]], path) = (self.sides().map(|side| side.turning()), &self.relative);
        let radius = self.sides()[usize::from(point.is_of_second)].collider.radius();
        let forced = path.acceleration + of_b.at_arm(point.arm - path.position) - of_a.at_arm(point.arm);
        (forced + point.swerve([path.position, path.velocity], [a, b], normal, radius)).dot(normal)
    }
}
