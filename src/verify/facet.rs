//! The outermost part of a convex piece along one direction: a corner, an edge or a face.

use crate::geometry::{Vector, VectorExt};

/// Edges are parallel if the sine of their angle is below this.
pub(super) const PARALLEL: f64 = 1e-6;

/// A point, a segment or a convex polygon.
pub(super) struct Facet<V> {
    origin: V,
    /// From the origin. They may include diagonals.
    edges: Vec<[V; 2]>,
    /// Unit vectors at right angles that span it.
    sides: Vec<V>,
    /// On a round piece, the normal: the surface goes on smoothly all around.
    round: Option<V>,
}

impl<V: Vector> Facet<V> {
    /// The facet that lies `radius` beyond some corners along `normal`. `edges` are those among the corners.
    pub fn new(corners: &[V], edges: impl Iterator<Item = [V; 2]>, normal: V, radius: f64) -> Self {
        let edges: Vec<[V; 2]> = edges.map(|ends| ends.map(|end| end - corners[0])).collect();
        let mut sides: Vec<V> = Vec::new();
        for run in edges.iter().filter_map(|&[from, to]| (to - from).direction()) {
            let rest = sides.iter().fold(run, |rest, &side| rest - side * side.dot(rest));
            sides
                .extend((sides.len() < V::DIM - 1 && rest.length() > PARALLEL).then(|| rest / rest.length()));
        }
        Self { origin: corners[0] + normal * radius, edges, sides, round: (radius > 0.0).then_some(normal) }
    }

    /// The endless face of a wall through the origin.
    pub fn of_wall(inwards: V) -> Self {
        let sides = (0..V::DIM).filter(|&axis| inwards[axis] == 0.0).map(|axis| V::along_axis(axis, 1.0));
        Self { origin: V::ZERO, edges: Vec::new(), sides: sides.collect(), round: None }
    }

    pub fn is_point(&self) -> bool {
        self.sides.is_empty()
    }

    pub fn moved(self, offset: V) -> Self {
        Self { origin: self.origin + offset, ..self }
    }

    pub fn nearest(&self, point: V) -> V {
        let foot = self.sides.iter().fold(V::ZERO, |sum, &side| sum + side * side.dot(point - self.origin));
        let ways = self.edges.iter().map(|&edge| reach_from(edge, foot));
        let way = ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(V::ZERO);
        // From outside, the way from the nearest edge leads past every corner. From inside, it does not get there.
        let is_inside =
            self.sides.len() == 2 && self.edges.iter().flatten().any(|&end| (end - foot).dot(way) > 0.0);
        self.origin + if is_inside { foot } else { foot - way }
    }

    /// The facet's nearest place to `point` and its places `reach` from there, unless it is further than that.
    pub fn spots_near(&self, point: V, reach: f64) -> Vec<V> {
        let middle = self.nearest(point);
        if (middle - point).length() > reach {
            return Vec::new();
        }
        let mut spots = vec![middle];
        for &side in &self.sides {
            let steps = [0.0, reach, -reach].map(|length| side * length);
            spots = spots.iter().flat_map(|&spot| steps.map(|step| self.nearest(spot + step))).collect();
        }
        // From a sharp corner, those may all be on its rim.
        let centre = self.edges.iter().flatten().fold(V::ZERO, |sum, &end| sum + end)
            / (2 * self.edges.len().max(1)) as f64;
        let inwards = self.origin + centre - middle;
        spots.push(self.nearest(middle + inwards * (reach / inwards.length()).min(1.0)));
        if let Some(normal) = self.round {
            let steps = (0..V::DIM).map(|axis| (V::along_axis(axis, 1.0) - normal * normal[axis]) * reach);
            spots.extend(steps.flat_map(|step| [middle + step, middle - step]));
        }
        spots
    }
}

/// The vector to `point` from the nearest place on a segment.
pub(super) fn reach_from<V: Vector>([from, to]: [V; 2], point: V) -> V {
    let run = to - from;
    let share = if from == to { 0.0 } else { (point - from).dot(run) / run.length_squared() };
    point - from - run * share.clamp(0.0, 1.0)
}
