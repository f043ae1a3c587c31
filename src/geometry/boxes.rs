//! Two boxes of which one turns: the commonest such pair, so it has ways of its own.

use super::minkowski::{Minkowski, Normals, Separation};
use super::posed::Posed;
use super::rounding::DRIFT;
use super::{Angular, Path, Rotation, Vector, VectorExt};

/// The Minkowski difference of two boxes, by their half widths and rotations.
pub(super) struct Boxes<V> {
    pub halves: [V; 2],
    pub rotations: [Rotation<V>; 2],
    pub padding: f64,
}

impl<V: Vector> Boxes<V> {
    /// Visits each face that looks towards `offset`: those of either box, and in 3D those between edges.
    #[inline(always)]
    fn for_faces(&self, offset: V, mut visit: impl FnMut(Separation<V>)) {
        let ([a, b], halves) = (&self.rotations, &self.halves);
        let mut across = |axis: V, reach: f64| {
            let along = offset.dot(axis);
            visit(Separation { gap: along.abs() - reach - self.padding, normal: axis * along.signum() });
        };
        for index in 0..V::DIM {
            across(a.axis(index), halves[0][index] + reach(halves[1], b, a.axis(index)));
            across(b.axis(index), halves[1][index] + reach(halves[0], a, b.axis(index)));
        }
        for index in 0..if V::DIM == 3 { 9 } else { 0 } {
            // Crossing with the difference keeps the digits that nearly parallel edges would cancel.
            let (ours, theirs) = (a.axis(index / 3), b.axis(index % 3));
            let axis = ours.bracket(theirs - ours * ours.dot(theirs).signum());
            if axis.length_squared() > DRIFT * DRIFT {
                let axis = axis * (1.0 / axis.length());
                across(axis, reach(halves[0], a, axis) + reach(halves[1], b, axis));
            }
        }
    }
}

impl<V: Vector> Minkowski<V> for Boxes<V> {
    #[inline]
    fn separation(&self, offset: V) -> Separation<V> {
        let mut best = Separation { gap: f64::NEG_INFINITY, normal: V::ZERO };
        self.for_faces(offset, |face| best = if face.gap > best.gap { face } else { best });
        best
    }

    fn is_sharp(&self) -> bool {
        true
    }

    fn is_flat(&self, _: V) -> bool {
        true
    }

    fn faces_above(&self, offset: V, level: f64) -> Normals<V> {
        let mut normals = Normals::<V>::new();
        self.for_faces(offset, |face| {
            if face.gap > level && normals.iter().all(|known| known.dot(face.normal) < 1.0 - DRIFT) {
                normals.push(face.normal);
            }
        });
        normals
    }
}

/// How far a box reaches along `axis`.
#[inline(always)]
fn reach<V: Vector>(half: V, rotation: &Rotation<V>, axis: V) -> f64 {
    half.dot(rotation.undo(axis).map(f64::abs))
}

/// A quick test that two boxes stay more than `least` apart for `duration`. False settles nothing.
///
/// It looks for a plane that turns with one box, and parts them at the start and at the end. No corner's
/// height over it can sag far between.
pub(super) fn stay_apart<V: Vector>(
    sides: [Posed<'_, V>; 2],
    path: &Path<V>,
    duration: f64,
    least: f64,
) -> bool {
    let [Some(a), Some(b)] = sides.map(|side| side.half_widths()) else { return false };
    let (halves, offsets) = ([a, b], [path.position, path.position_at(duration)]);
    let poses = sides.map(|side| [0.0, duration].map(|time| side.rotation_at(time).unwrap_or_default()));
    let (speeds, gains) =
        (sides.map(|side| side.top_speed(duration)), sides.map(|side| side.top_gain(duration)));
    let speed = path.velocity.length() + path.acceleration.length() * duration;
    let (distance, swinging) =
        (path.position.length() + speed * duration, (speeds[0] + speeds[1]).powi(2) + gains[0] + gains[1]);
    let margins = [0, 1].map(|own| {
        let of_centre = (speeds[own] * speeds[own] + gains[own]) * distance + 2.0 * speeds[own] * speed;
        let bend = of_centre + path.acceleration.length() + swinging * halves[1 - own].length();
        least + bend * duration * duration / 8.0
    });
    // `axis` is in the own box's axes.
    let parts = |own: usize, axis: V, length: f64| {
        let (normals, room) =
            (poses[own].each_ref().map(|pose| pose.apply(axis)), halves[own].dot(axis.map(f64::abs)));
        let side = offsets[0].dot(normals[0]).signum();
        (0..2).all(|end| {
            let others = reach(halves[1 - own], &poses[1 - own][end], normals[end]);
            offsets[end].dot(normals[end]) * side - room - others > margins[own] * length
        })
    };
    let across_edges = |index: usize| {
        let theirs = (0..2).fold(V::ZERO, |sum, end| sum + poses[0][end].undo(poses[1][end].axis(index % 3)));
        let axis = V::along_axis(index / 3, 1.0).bracket(theirs);
        parts(0, axis, axis.length())
    };
    (0..2 * V::DIM).any(|index| parts(index % 2, V::along_axis(index / 2, 1.0), 1.0))
        || (V::DIM == 3 && (0..9).any(across_edges))
}
