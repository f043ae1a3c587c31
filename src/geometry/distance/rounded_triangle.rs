//! A ball against one triangle of a mesh.

use super::minkowski::{Minkowski, Normals, Separation};
use crate::geometry::math::{Angular, Vector, VectorExt};
use crate::geometry::shapes::{Triangle, away_from_segment};

/// The Minkowski difference of a triangle and a ball.
pub(crate) struct RoundedTriangle<V> {
    pub core: Triangle<V>,
    pub radius: f64,
    pub padding: f64,
    /// How far beside the triangle a point may be and still be over it.
    pub tolerance: f64,
}

impl<V: Vector> RoundedTriangle<V> {
    /// The separation from the core, and whether that is across its face.
    #[inline]
    fn nearest(&self, offset: V) -> (Separation<V>, bool) {
        let (edges, normal) = (self.core.edges(), self.core.normal);
        let over = |normal: V| {
            let height = (offset - self.core.corners[0]).dot(normal);
            (Separation { gap: height.abs(), normal: normal * height.signum() }, true)
        };
        let is_within = |normal: &V| {
            edges.iter().all(|&[from, to]| (to - from).bracket(offset - from).dot(*normal) >= 0.0)
        };
        if let Some(normal) = normal.filter(is_within) {
            return over(normal);
        }
        let nearer =
            |best: V, away: V| if away.length_squared() < best.length_squared() { away } else { best };
        let [first, second, third] = edges.map(|edge| away_from_segment(edge, offset));
        let away = nearer(nearer(first, second), third);
        match normal.filter(|&normal| away.bracket(normal).max_norm() <= self.tolerance) {
            Some(normal) => over(normal),
            None => {
                let normal = away.direction().unwrap_or(V::along_axis(0, 1.0));
                (Separation { gap: away.length(), normal }, false)
            }
        }
    }
}

impl<V: Vector> Minkowski<V> for RoundedTriangle<V> {
    fn separation(&self, offset: V) -> Separation<V> {
        let (core, _) = self.nearest(offset);
        Separation { gap: core.gap - self.radius - self.padding, ..core }
    }

    fn radius(&self) -> f64 {
        self.radius
    }

    fn is_flat(&self, offset: V) -> bool {
        self.nearest(offset).1
    }

    fn faces_above(&self, offset: V, level: f64) -> Normals<V> {
        let sides = self.core.normal.into_iter().flat_map(|normal| [normal, -normal]);
        sides.filter(|side| (offset - self.core.corners[0]).dot(*side) - self.padding > level).collect()
    }
}
