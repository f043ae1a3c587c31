//! Two boxes of which one turns: the commonest such pair, so it has ways of its own.

use super::minkowski::{Minkowski, Normals, Separation, add_distinct};
use crate::geometry::math::{Angular, DRIFT, Rotation, Vector, VectorExt};
use crate::geometry::shapes::box_corners;

/// The Minkowski difference of two boxes, by their half widths and rotations.
pub(crate) struct Boxes<V> {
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
        let (axes, own) = ([a.undo(b.axis(0)), a.undo(b.axis(1)), a.undo(b.axis(2))], a.undo(offset));
        let sizes = [axes[0].map(f64::abs), axes[1].map(f64::abs), axes[2].map(f64::abs)];
        let mut across = |axis: V, along: f64, reach: f64| {
            visit(Separation { gap: along.abs() - reach - self.padding, normal: axis * along.signum() })
        };
        for index in 0..V::DIM {
            across(a.axis(index), own[index], ours[index] + theirs.dot(V::from_fn(|it| sizes[it][index])));
            level = across(b.axis(index), offset.dot(b.axis(index)), theirs[index] + ours.dot(sizes[index]));
        }
        if V::DIM == 2 {
            return;
        }
        let noise = DRIFT * (own.sum_norm() + ours.sum_norm() + theirs.sum_norm());
        // For one axis of the second box with each of the first's: the gap times the sine of their angle, and that sine.
        // It is quick, but loses digits as the angle shrinks.
        let rough = [0, 1, 2].map(|j| {
            let (next, last) =
                (|it: V| V::from_fn(|i| it[(i + 1) % 3]), |it: V| V::from_fn(|i| it[(i + 2) % 3]));
            let (times, [j1, j2]) = (|a: V, b: V| a.zip_with(b, |a, b| a * b), [(j + 1) % 3, (j + 2) % 3]);
            let reaches = times(next(ours), last(sizes[j])) + times(last(ours), next(sizes[j]));
            let reaches = reaches + sizes[j2] * theirs[j1] + sizes[j1] * theirs[j2];
            let squares = times(axes[j], axes[j]);
            [own.bracket(axes[j]).map(f64::abs) - reaches, (next(squares) + last(squares)).map(f64::sqrt)]
        });
        for (i, j) in (0..3).flat_map(|i| (0..3).map(move |j| (i, j))) {
            if rough[j][0][i] + noise < level * rough[j][1][i] {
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
            if face.gap > level {
                add_distinct(&mut normals, face.normal);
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
