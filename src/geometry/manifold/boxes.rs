//! The points of two boxes, of which one turns. It is the commonest such pair, so it is clipped with no hulls.

use super::points::{ContactPoint, FeatureId, Manifold};
use crate::geometry::distance::Boxes;
use crate::geometry::math::{Vector, VectorExt};

/// A face's four corners, and one more for each side that cuts it.
const MAX_CORNERS: usize = 8;

/// Numbers from this up are of the points that clipping makes.
const CLIPPED: u32 = 8;

/// What is left of the incident face, in the reference box's own axes. Each corner has a number that says how it arose.
#[derive(Clone, Copy)]
struct Polygon<V> {
    corners: [(V, u32); MAX_CORNERS],
    count: usize,
}

/// As [`manifold`](super::manifold), given the second's `offset`; or `None` if the two faces miss each other.
#[inline]
pub(super) fn box_points<V: Vector>(
    boxes: &Boxes<V>,
    offset: V,
    normal: V,
    tolerance: f64,
) -> Option<Manifold<V>> {
    // The axis of the face that looks at the other box, and the cosine between its normal and the contact's.
    let facing = |side: usize, outwards: V| {
        let own = boxes.rotations[side].undo(outwards);
        let axis =
            (1..V::DIM).fold(0, |best, axis| if own[axis].abs() > own[best].abs() { axis } else { best });
        (axis, own[axis])
    };
    let facings = [facing(0, normal), facing(1, -normal)];
    let reference = usize::from(facings[1].1.abs() > facings[0].1.abs());
    let ((axis, cosine), half, rotation) =
        (facings[reference], boxes.halves[reference], &boxes.rotations[reference]);
    let centre = rotation.undo(if reference == 0 { offset } else { -offset });
    let mut polygon = incident_face(boxes, 1 - reference, facings[1 - reference], centre);
    for other in (0..V::DIM).filter(|&other| other != axis) {
        polygon.clip(other, 1.0, half[other], tolerance)?;
        polygon.clip(other, -1.0, half[other], tolerance)?;
    }
    let mut points = Manifold::<V>::new();
    for &(corner, number) in &polygon.corners[..polygon.count] {
        let arm = rotation.apply(corner) + if reference == 0 { V::ZERO } else { offset };
        if points.iter().all(|known| (known.arm - arm).max_norm() > tolerance) {
            let mut vertices = [(number >= CLIPPED).then_some((0, axis as u32)), Some((0, number))];
            vertices.rotate_left(reference);
            points.push(ContactPoint {
                arm,
                is_on_second: reference == 0,
                gap: (corner[axis] * cosine.signum() - half[axis]) / cosine.abs(),
                is_of_second: (reference == 0) == (number < CLIPPED),
                radii: [0.0; 2],
                feature: FeatureId::new(vertices),
            });
        }
    }
    Some(points)
}

/// The face of one `side` that is across an `axis`, with its box's `centre` and all in the other's axes.
#[inline(always)]
fn incident_face<V: Vector>(
    boxes: &Boxes<V>,
    side: usize,
    (axis, cosine): (usize, f64),
    centre: V,
) -> Polygon<V> {
    let edge = |axis: usize| {
        boxes.rotations[1 - side].undo(boxes.rotations[side].axis(axis)) * boxes.halves[side][axis]
    };
    let [first, second] = [1, 2].map(|step| (axis + step) % V::DIM);
    let (middle, along, across) = (
        centre + edge(axis) * cosine.signum(),
        edge(first),
        if V::DIM == 3 { edge(second) } else { V::ZERO },
    );
    let mut polygon = Polygon { corners: [(V::ZERO, 0); MAX_CORNERS], count: 2 * V::DIM - 2 };
    for (corner, [one, other]) in
        polygon.corners.iter_mut().zip([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])
    {
        let number = u32::from(cosine > 0.0) << axis
            | u32::from(one > 0.0) << first
            | u32::from(other > 0.0) << second;
        *corner = (middle + along * one + across * other, number);
    }
    polygon
}

impl<V: Vector> Polygon<V> {
    /// Keeps what is no further than `limit` along an `axis`, the way of `sign`. `None` if that is nothing.
    #[inline(always)]
    fn clip(&mut self, axis: usize, sign: f64, limit: f64, tolerance: f64) -> Option<()> {
        let excess = |corner: V| corner[axis] * sign - limit;
        if self.corners[..self.count].iter().all(|corner| excess(corner.0) <= tolerance) {
            return Some(());
        }
        let (whole, side) = (*self, CLIPPED * (1 + 2 * axis as u32 + u32::from(sign > 0.0)));
        self.count = 0;
        let mut keep = |corner: (V, u32)| {
            self.corners[self.count.min(MAX_CORNERS - 1)] = corner;
            self.count = (self.count + 1).min(MAX_CORNERS);
        };
        for (index, &(from, number)) in whole.corners[..whole.count].iter().enumerate() {
            let to = whole.corners[if index + 1 < whole.count { index + 1 } else { 0 }].0;
            let (before, after) = (excess(from), excess(to));
            if before <= 0.0 {
                keep((from, number));
            }
            // A segment has one edge, and not two.
            if before * after < 0.0 && (V::DIM == 3 || index == 0) {
                keep((from + (to - from) * (before / (before - after)), side + number % CLIPPED));
            }
        }
        (self.count > 0).then_some(())
    }
}
