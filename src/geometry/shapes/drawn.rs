//! A polygon as it was drawn. Tidying it for collision can move its boundary by a rounding.

use std::sync::OnceLock;

use super::outline::Outline;
use super::ring::edges_of;
use crate::geometry::math::{Rotation, Vector};

#[derive(Debug)]
pub(crate) struct Drawn<V> {
    /// Turned, with every point kept.
    rings: Vec<Vec<V>>,
    /// Built by the first question, since most polygons are asked none.
    outline: OnceLock<Option<Box<Outline<V>>>>,
}

impl<V: Vector> Drawn<V> {
    pub fn new(points: &[V], holes: &[Vec<V>], rotation: &Rotation<V>) -> Self {
        let turned = |ring: &[V]| ring.iter().map(|&point| rotation.apply(point)).collect();
        let rings = std::iter::once(points).chain(holes.iter().map(Vec::as_slice));
        Self { rings: rings.map(turned).collect(), outline: OnceLock::new() }
    }

    /// Whether `point` is on a ring, or inside by the even-odd rule. No rounding enters the answer.
    pub fn covers(&self, point: V) -> bool {
        let index = || Outline::index(self.rings.iter().flat_map(|ring| edges_of(ring)).collect());
        let outline = self.outline.get_or_init(|| index().map(Box::new));
        outline.as_ref().is_some_and(|outline| outline.contains(point) || outline.passes_through(point))
    }
}
