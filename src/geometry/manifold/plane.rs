//! The plane of a manifold, and the sub-shapes that share it.
//!
//! Two convex parts on either side of a plane can touch only in it. So the sub-shapes that lie against one plane
//! make one contact, whatever seams there are between them.

use smallvec::SmallVec;

use crate::geometry::distance::Witness;
use crate::geometry::math::Vector;
use crate::geometry::pair::{PairQuery, SubShape};

/// Normals with a greater dot product than this face the same way, for a body that rests and may lean.
pub(crate) const FLUSH: f64 = 0.9999;

/// Normals with a greater dot product than this are of one face, as it turns from solve to solve.
pub(crate) const SAME_FACE: f64 = 0.9;

/// A pair at time 0, seen along one normal.
#[derive(Clone, Copy)]
pub(crate) struct ContactPlane<'q, V> {
    pub query: &'q PairQuery<'q, V>,
    /// A sub-shape that is known to lie against it.
    pub subshape: SubShape,
    /// Unit vector from the first collider towards the second.
    pub normal: V,
    /// The least and the greatest gap, along the normal, of the sub-shapes that do.
    band: [f64; 2],
    /// In each collider's own axes, the direction of the other.
    outwards: [V; 2],
}

impl<'q, V: Vector> ContactPlane<'q, V> {
    /// It holds the sub-shapes whose gap is within `tolerance` of that of `subshape`.
    pub fn new(query: &'q PairQuery<'q, V>, subshape: SubShape, normal: V, tolerance: f64) -> Self {
        let mut plane = Self { query, subshape, normal, band: [0.0; 2], outwards: [V::ZERO; 2] };
        if query.has_parts() {
            plane.outwards = [query.a.own(normal, 0.0), query.b.own(-normal, 0.0)];
            plane.band = [-tolerance, tolerance].map(|step| plane.gap(subshape) + step);
        }
        plane
    }

    /// The same plane, which also holds all gaps from `least` to `most`.
    pub fn widened(self, [least, most]: [f64; 2]) -> Self {
        Self { band: [self.band[0].min(least), self.band[1].max(most)], ..self }
    }

    /// From the least gap that it holds to the greatest.
    pub fn thickness(&self) -> f64 {
        self.band[1] - self.band[0]
    }

    /// Whether a sub-shape lies against it, however far to the side.
    #[inline]
    pub fn holds(&self, subshape: SubShape) -> bool {
        subshape == self.subshape || (self.band[0]..=self.band[1]).contains(&self.gap(subshape))
    }

    /// The other sub-shapes that it holds, and that may come within `margin` before `until`.
    pub fn others(&self, until: f64, margin: f64) -> SmallVec<[SubShape; 8]> {
        let mut others = SmallVec::new();
        if self.query.has_parts() {
            self.query.for_subshapes_near(0.0, until, margin, |other| {
                others.extend((other != self.subshape && self.holds(other)).then_some(other));
            });
        }
        others
    }

    /// The nearest of the sub-shapes that it holds, if that is `within` a distance.
    pub fn nearest(&self, within: f64) -> Option<Witness<V>> {
        let measure = |subshape: SubShape| self.holds(subshape).then(|| self.query.separation(subshape, 0.0));
        self.query.nearest_part(0.0, [f64::NEG_INFINITY, within], measure)
    }

    /// As [`PairQuery::gap_along`].
    #[inline]
    pub fn gap(&self, subshape: SubShape) -> f64 {
        let (query, [of_a, of_b]) = (self.query, self.query.parts(subshape));
        let reach = query.a.collider.support(of_a, self.outwards[0])
            + query.b.collider.support(of_b, self.outwards[1]);
        query.relative.position.dot(self.normal) - reach - query.sliver_padding()
    }
}
