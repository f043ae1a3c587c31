//! The true distance between two colliders. A separation is quicker, but understates it between sharp corners.

use super::polytope::Polytope;
use super::{PairQuery, Separation, SubShape, Vector};

impl<V: Vector> PairQuery<'_, V> {
    /// The distance of one sub-shape at `time`, or its separation if it overlaps.
    pub fn distance_of(&self, subshape: SubShape, time: f64) -> Separation<V> {
        let bound = self.separation(subshape, time);
        if bound.gap <= self.rounding.distance || self.wall_normal().is_some() || !self.is_sharp(subshape) {
            return bound;
        }
        self.with_hulls(subshape, &self.rotations(time), |[a, b]| {
            Polytope::new(a, b, &self.rounding).distance(self.relative.position_at(time))
        })
    }

    /// The point of each that is nearest to the other at time 0, given their distance.
    pub fn nearest_points(&self, subshape: SubShape, Separation { gap, normal }: Separation<V>) -> [V; 2] {
        let mut touching = *self;
        touching.relative.position -= normal * gap;
        let on_first = touching.contact_point(subshape, normal);
        [on_first, on_first + normal * gap.max(0.0)]
    }

    /// The nearest sub-shape at `time` and its distance, if that is no more than `within`.
    pub fn distance(&self, time: f64, within: f64) -> Option<(SubShape, Separation<V>)> {
        let (first, bound) = self.nearest(time);
        if bound.gap <= 0.0 || bound.gap > within {
            return (bound.gap <= within).then_some((first, bound));
        }
        let mut best = (first, self.distance_of(first, time));
        self.for_subshapes_near(time, time, best.1.gap.min(within), |other| {
            let found = (other != first).then(|| self.distance_of(other, time));
            best = found.filter(|found| found.gap < best.1.gap).map_or(best, |found| (other, found));
        });
        (best.1.gap <= within).then_some(best)
    }
}
