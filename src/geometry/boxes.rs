//! Two boxes of which one turns: the commonest such pair, so it has ways of its own.

use super::hull::box_corners;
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
    /// Visits the faces that look towards `offset`: those of either box, and in 3D those between edges. It may pass
    /// over any whose gap is below `level`, or below what `visit` last returned.
    #[inline(always)]
    fn for_faces(&self, offset: V, mut level: f64, mut visit: impl FnMut(Separation<V>) -> f64) {
        let ([a, b], [ours, theirs]) = (&self.rotations, self.halves);
        // The second box's axes, and the offset, in the first's.
        let (axes, own) = ([0, 1, 2].map(|index| a.undo(b.axis(index))), a.undo(offset));
        let sizes = axes.map(|axis| axis.map(f64::abs));
        let mut across = |axis: V, along: f64, reach: f64| {
            visit(Separation { gap: along.abs() - reach - self.padding, normal: axis * along.signum() })
        };
        for index in 0..V::DIM {
            across(a.axis(index), own[index], ours[index] + theirs.dot(V::from_fn(|it| sizes[it][index])));
            level = across(b.axis(index), offset.dot(b.axis(index)), theirs[index] + ours.dot(sizes[index]));
        }
        let noise = DRIFT * (own.sum_norm() + ours.sum_norm() + theirs.sum_norm());
        for (i, j) in (0..if V::DIM == 3 { 9 } else { 0 }).map(|index| (index / 3, index % 3)) {
            // This is the gap times the sine of the edges' angle. It is quick, but loses digits as that shrinks.
            let ([i1, i2], [j1, j2]) = ([(i + 1) % 3, (i + 2) % 3], [(j + 1) % 3, (j + 2) % 3]);
            let reaches = ours[i1] * sizes[j][i2] + ours[i2] * sizes[j][i1];
            let reaches = reaches + theirs[j1] * sizes[j2][i] + theirs[j2] * sizes[j1][i];
            let scaled = (own[i2] * axes[j][i1] - own[i1] * axes[j][i2]).abs() - reaches;
            if scaled + noise < level * (axes[j][i1].powi(2) + axes[j][i2].powi(2)).sqrt() {
                continue;
            }
            // Crossing with the difference keeps the digits that nearly parallel edges would cancel.
            let axis = a.axis(i).bracket(b.axis(j) - a.axis(i) * axes[j][i].signum());
            if axis.length_squared() > DRIFT * DRIFT {
                let axis = axis * (1.0 / axis.length());
                level = across(axis, offset.dot(axis), reach(ours, a, axis) + reach(theirs, b, axis));
            }
        }
    }

    /// One box's corners.
    #[inline(always)]
    pub fn corners(&self, side: usize) -> [V; 8] {
        box_corners(self.halves[side], &self.rotations[side])
    }
}

impl<V: Vector> Minkowski<V> for Boxes<V> {
    #[inline]
    fn separation(&self, offset: V) -> Separation<V> {
        let mut best = Separation { gap: f64::NEG_INFINITY, normal: V::ZERO };
        self.for_faces(offset, best.gap, |face| {
            best = if face.gap > best.gap { face } else { best };
            best.gap
        });
        best
    }

    fn radius(&self) -> f64 {
        0.0
    }

    fn is_flat(&self, _: V) -> bool {
        true
    }

    fn faces_above(&self, offset: V, level: f64) -> Normals<V> {
        let mut normals = Normals::<V>::new();
        self.for_faces(offset, level, |face| {
            if face.gap > level && normals.iter().all(|known| known.dot(face.normal) < 1.0 - DRIFT) {
                normals.push(face.normal);
            }
            level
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
    // Everything is as the first box sees it, and then as the second does.
    let ends = [0.0, duration].map(|time| {
        let (ours, theirs) = (sides[0].rotation_at(time), sides[1].rotation_at(time));
        let (ours, theirs, offset) =
            (ours.unwrap_or_default(), theirs.unwrap_or_default(), path.position_at(time));
        let axes = [ours.undo(theirs.axis(0)), ours.undo(theirs.axis(1)), ours.undo(theirs.axis(2))];
        (axes, [ours.undo(offset), theirs.undo(offset)])
    });
    let speeds = [sides[0].top_speed(duration), sides[1].top_speed(duration)];
    let gains = [sides[0].top_gain(duration), sides[1].top_gain(duration)];
    let speed = path.velocity.length() + path.acceleration.length() * duration;
    let (distance, swinging) =
        (path.position.length() + speed * duration, (speeds[0] + speeds[1]).powi(2) + gains[0] + gains[1]);
    let margin = |own: usize, other: V| {
        let of_centre = (speeds[own] * speeds[own] + gains[own]) * distance + 2.0 * speeds[own] * speed;
        least
            + (of_centre + path.acceleration.length() + swinging * other.length()) * duration * duration / 8.0
    };
    let (margins, [(first_axes, first), (last_axes, last)]) = ([margin(0, b), margin(1, a)], ends);
    let across_faces = |own: usize, half: V, reach: &dyn Fn(&[V; 3]) -> V| {
        let gaps =
            |offset: V, axes| offset.zip_with(first[own], |it, side| it * side.signum()) - half - reach(axes);
        !gaps(first[own], &first_axes).lower(gaps(last[own], &last_axes)).all(|gap| gap <= margins[own])
    };
    let across_edges = |index: usize| {
        let axis = V::along_axis(index / 3, 1.0).bracket(first_axes[index % 3] + last_axes[index % 3]);
        let (room, side) =
            (a.dot(axis.map(f64::abs)) + margins[0] * axis.length(), first[0].dot(axis).signum());
        let gap = |offset: V, axes: &[V; 3]| {
            offset.dot(axis) * side - b.dot(V::from_fn(|it| axes[it].dot(axis).abs()))
        };
        gap(first[0], &first_axes) > room && gap(last[0], &last_axes) > room
    };
    across_faces(0, a, &|axes| (0..V::DIM).fold(V::ZERO, |sum, it| sum + axes[it].map(f64::abs) * b[it]))
        || across_faces(1, b, &|axes| V::from_fn(|it| a.dot(axes[it].map(f64::abs))))
        || (V::DIM == 3 && (0..9).any(across_edges))
}
