//! The outermost part of a convex piece along one direction: a corner, an edge or a face.

use crate::geometry::{Vector, VectorExt};

/// Edges of one facet are parallel or at right angles, and a cosine tells which by this mark.
const PARALLEL: f64 = 0.5;

/// A point, a segment or a rectangle.
pub(super) struct Facet<V> {
    origin: V,
    /// Unit vectors at right angles, each with the least and the most that the facet extends along it.
    sides: Vec<(V, [f64; 2])>,
    /// On a round piece, the normal: the surface goes on smoothly all around.
    round: Option<V>,
}

impl<V: Vector> Facet<V> {
    /// The facet that lies `radius` beyond some corners along `normal`. `edges` are those among the corners.
    pub fn new(corners: &[V], edges: impl Iterator<Item = [V; 2]>, normal: V, radius: f64) -> Self {
        let mut sides: Vec<(V, [f64; 2])> = Vec::new();
        for side in edges.filter_map(|[from, to]| (to - from).direction()) {
            if sides.iter().all(|(other, _)| other.dot(side).abs() < PARALLEL) {
                let lengths = corners.iter().map(|&corner| (corner - corners[0]).dot(side));
                sides.push((side, [lengths.clone().fold(0.0, f64::min), lengths.fold(0.0, f64::max)]));
            }
        }
        Self { origin: corners[0] + normal * radius, sides, round: (radius > 0.0).then_some(normal) }
    }

    /// The endless face of a wall through the origin.
    pub fn of_wall(inwards: V) -> Self {
        let axes = (0..V::DIM).filter(|&axis| inwards[axis] == 0.0);
        let sides = axes.map(|axis| (V::along_axis(axis, 1.0), [f64::NEG_INFINITY, f64::INFINITY]));
        Self { origin: V::ZERO, sides: sides.collect(), round: None }
    }

    pub fn is_point(&self) -> bool {
        self.sides.is_empty()
    }

    pub fn moved(self, offset: V) -> Self {
        Self { origin: self.origin + offset, ..self }
    }

    pub fn nearest(&self, point: V) -> V {
        let along = |&(side, [least, most]): &(V, [f64; 2])| {
            side * (point - self.origin).dot(side).clamp(least, most)
        };
        self.sides.iter().map(along).fold(self.origin, |sum, step| sum + step)
    }

    /// The facet's nearest place to `point` and its places `reach` from there, unless it is further than that.
    pub fn spots_near(&self, point: V, reach: f64) -> Vec<V> {
        let middle = self.nearest(point);
        if (middle - point).length() > reach {
            return Vec::new();
        }
        let mut spots = vec![middle];
        for &(side, _) in &self.sides {
            let steps = [0.0, reach, -reach].map(|length| side * length);
            spots = spots.iter().flat_map(|&spot| steps.map(|step| self.nearest(spot + step))).collect();
        }
        if let Some(normal) = self.round {
            let steps = (0..V::DIM).map(|axis| (V::along_axis(axis, 1.0) - normal * normal[axis]) * reach);
            spots.extend(steps.flat_map(|step| [middle + step, middle - step]));
        }
        spots
    }
}
