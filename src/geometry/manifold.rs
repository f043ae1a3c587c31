//! The points at which two colliders may bear on each other, and how the gap at each changes.

use smallvec::{SmallVec, smallvec};

use super::hull::{Face, Hull};
use super::patch::{Patch, leading_patch, rim, within};
use super::{Angular, Collider, PairQuery, SubShape, Vector, VectorExt};

/// A face that leans further from the contact's plane than this cosine gives no useful heights.
const LEAST_ALIGNMENT: f64 = 0.1;

/// A polyhedron whose faces all lean further than this cosine meets the plane with an edge. A box never does.
const EDGE_ON: f64 = 0.5;

/// Corners of a polyhedron within this share of its size of a face's plane bear with that face. Files hold points
/// in single precision, which breaks a flat face into many.
const FLAT: f64 = 1e-6;

/// A place where a corner of one collider, or an edge that crosses the other's, is over the other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactPoint<V> {
    /// From the first body's position.
    pub arm: V,
    pub gap: f64,
    /// Whether the corner is the second body's. The point moves with that body, and the normal with the other.
    pub is_of_second: bool,
    /// How far that corner is rounded.
    pub radius: f64,
}

pub(crate) type Manifold<V> = SmallVec<[ContactPoint<V>; 8]>;

impl<V: Vector> ContactPoint<V> {
    /// How fast the pair's velocity at this point changes with no force, because the point moves and the
    /// `normal` turns. `offset` and `velocity` are the second body's.
    pub fn swerve(&self, motion @ [offset, velocity]: [V; 2], turning: [V; 2], normal: V) -> V {
        let (tilting, drifts) = (self.tilting(turning, normal), self.drifts(motion, turning, normal));
        let relative = velocity + turning[1].at_arm(self.arm - offset) - turning[0].at_arm(self.arm);
        turning[1].at_arm(drifts[1]) - turning[0].at_arm(drifts[0]) + normal * tilting.dot(relative)
    }

    /// How fast each body's arm changes.
    pub fn drifts(&self, [offset, velocity]: [V; 2], turning: [V; 2], normal: V) -> [V; 2] {
        let (own, arms) = (usize::from(self.is_of_second), [self.arm, self.arm - offset]);
        let (centres, outwards) = ([V::ZERO, velocity], [self.radius, -self.radius][own]);
        let drift = centres[own]
            + turning[own].at_arm(arms[own] - normal * outwards)
            + self.tilting(turning, normal) * outwards;
        [drift, drift - velocity]
    }

    /// How fast the `normal` changes.
    fn tilting(&self, turning: [V; 2], normal: V) -> V {
        turning[usize::from(!self.is_of_second)].at_arm(normal)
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
        let (mut corners, normal) = if hull.is_triangle() || hull.is_irregular() {
            leading_feature(hull, direction)
        } else if hull.vertices.len() > 2 {
            let alignment = |&face: &usize| hull.faces[face].normal.dot(direction);
            let best =
                (0..hull.faces.len()).max_by(|a, b| alignment(a).total_cmp(&alignment(b))).unwrap_or(0);
            (hull.corners_of(best), hull.faces[best].normal)
        } else {
            (hull.vertices.clone(), across(&hull.directions, direction))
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

/// The unit vector nearest to `direction` that is at right angles to some `edges`, which are unit vectors.
fn across<V: Vector>(edges: &[V], direction: V) -> V {
    edges.iter().fold(direction, |rest, &edge| rest - edge * edge.dot(rest)).direction().unwrap_or(V::ZERO)
}

/// The corners and the normal of what a triangle or a polyhedron shows along `direction`. The face that looks most
/// nearly that way need not hold the place that touches. Those beside the most level edge at the top do.
fn leading_feature<V: Vector>(hull: &Hull<V>, direction: V) -> (Patch<V>, V) {
    let (top, flat) = (hull.support(direction), FLAT * hull.bounds().size().max_norm());
    let slope = |[from, to]: &[V; 2]| (*to - *from).dot(direction).abs() / (*to - *from).length();
    let at_top = hull.segments().filter(|ends| ends.iter().any(|end| end.dot(direction) >= top));
    let edge = at_top.min_by(|a, b| slope(a).total_cmp(&slope(b)));
    let faces = if hull.is_triangle() { &hull.faces[..2] } else { &hull.faces[..] };
    let beside = faces.iter().filter(|face| edge.iter().flatten().all(|&end| face.gap(end) >= -flat));
    let normal = beside.map(|face| face.normal).max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
    match (edge, normal.filter(|normal| normal.dot(direction) >= EDGE_ON)) {
        (Some(ends @ [from, to]), None) => {
            (ends[..].into(), across((to - from).direction().as_slice(), direction))
        }
        (_, normal) => {
            (leading_patch(hull, V::ZERO, normal.unwrap_or(direction), flat), normal.unwrap_or(direction))
        }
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
            return smallvec![ContactPoint {
                arm,
                gap,
                is_of_second: cutter == 0,
                radius: radii[1 - cutter]
            }];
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
                    radius: radii[usize::from(is_of_second)],
                });
            }
        }
        // Round a rounded corner, the nearest point is over no face.
        if rounding > 0.0 {
            let gap = self.gap_along(subshape, normal, 0.0);
            let lowest = points.iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
            let error = lowest - gap;
            let nearest = (error > tolerance).then(|| self.separation(subshape, 0.0));
            if let Some(nearest) = nearest.filter(|nearest| nearest.gap < lowest - tolerance) {
                let arm = self.contact_point(subshape, nearest.normal) - self.origin();
                points.push(ContactPoint { arm, gap, is_of_second: cutter == 1, radius: radii[cutter] });
            } else {
                points.iter_mut().for_each(|point| point.gap -= error);
            }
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
        let forced = path.acceleration + of_b.at_arm(point.arm - path.position) - of_a.at_arm(point.arm);
        (forced + point.swerve([path.position, path.velocity], [a, b], normal)).dot(normal)
    }
}
