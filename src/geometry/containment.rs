//! Whether a collider holds a point.

use super::{Collider, PairQuery, Path, Vector};

impl<V: Vector> Collider<V> {
    /// Whether the collider, standing at `position`, holds `point`, boundary included. A polygon
    /// judges `point - position` exactly; other shapes allow for rounding, as they do for a ray.
    pub fn contains(&self, position: V, point: V) -> bool {
        if let Some(polygon) = self.drawn() {
            return polygon.covers(point - position);
        }
        let [standing, still] = [position, point].map(|place| Path::straight(place, V::ZERO));
        PairQuery::new(self, standing, &Self::Ball(0.0), still, 1.0).first_reach().is_some()
    }
}
