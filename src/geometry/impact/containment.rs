//! Whether a collider holds a point, and where a segment reaches it.

use super::culling::plainly_miss;
use crate::geometry::math::{Path, Vector};
use crate::geometry::pair::PairQuery;
use crate::geometry::shapes::Collider;

impl<V: Vector> Collider<V> {
    /// Whether the collider, standing at `position`, holds `point`, boundary included. A polygon
    /// judges `point - position` exactly; other shapes allow for rounding, as they do for a ray.
    pub fn contains(&self, position: V, point: V) -> bool {
        if let Some(polygon) = self.drawn() {
            return polygon.covers(point - position);
        }
        self.distance_along(position, [point; 2]).is_some()
    }

    /// How far along a segment it first touches the collider, standing at `position`.
    pub fn distance_along(&self, position: V, [from, to]: [V; 2]) -> Option<f64> {
        let (standing, ray) = (Path::straight(position, V::ZERO), Path::straight(from, to - from));
        if plainly_miss([self, &Self::Ball(0.0)], [standing, ray], 1.0, true) {
            return None;
        }
        let share = PairQuery::new(self, standing, &Self::Ball(0.0), ray, 1.0).first_reach()?;
        Some(share * ray.velocity.length())
    }
}
