//! What meets at each corner of a convex polyhedron, so that a query need look only near one.

use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::convex_hull::{ConvexHull, edges_of_facet};
use crate::geometry::math::{Aabb, Rotation, Vector, VectorExt};

type List = SmallVec<[u32; 6]>;

/// The adjacency of a [`Hull`]'s vertices, edges and faces, by their numbers there.
#[derive(Debug)]
pub(crate) struct Polyhedron<V> {
    /// As the hull was found, and so exactly convex. `frame` turns them into the hull's vertices.
    corners: Vec<V>,
    frame: Rotation<V>,
    /// For each vertex. Its neighbours include those across a flat face, and its edges do not.
    pub neighbours: Vec<List>,
    pub edges: Vec<List>,
    pub faces: Vec<List>,
    /// For each edge, the unit vectors from it into its two faces.
    wings: Vec<[V; 2]>,
    /// The leading vertex for each cell of a cube map of directions, with `cells` along each side.
    starts: Vec<u32>,
    cells: usize,
    /// At least the distance between any two vertices.
    pub diameter: f64,
}

/// The angle by which a direction may miss an edge's range and still count. One that is let in wrongly only costs time.
const WING_LEEWAY: f64 = 1e-9;

impl<V: Vector> Polyhedron<V> {
    /// With no edges or faces yet.
    pub fn new(shell: &ConvexHull<V>, frame: &Rotation<V>) -> Self {
        let (corners, lists) = (shell.corners.clone(), vec![List::new(); shell.corners.len()]);
        let (edges, faces, mut neighbours) = (lists.clone(), lists.clone(), lists);
        for [from, to] in shell.facets.iter().copied().flat_map(edges_of_facet) {
            neighbours[from as usize].push(to);
        }
        let (cells, diameter) = (2 * corners.len().isqrt(), Aabb::around(corners.clone()).size().length());
        let (wings, starts) = Default::default();
        let mut polyhedron =
            Self { corners, frame: *frame, neighbours, edges, faces, wings, starts, cells, diameter };
        polyhedron.starts = polyhedron.cube_map();
        polyhedron
    }

    /// Notes the hull's next edge.
    pub fn add_edge(&mut self, ends: [u32; 2], wings: [V; 2]) {
        ends.into_iter().for_each(|end| self.edges[end as usize].push(self.wings.len() as u32));
        self.wings.push(wings);
    }

    /// The vertex that leads along a direction.
    #[inline]
    pub fn top(&self, direction: V) -> u32 {
        let direction = self.frame.undo(direction);
        let (parts, cells) = (direction.to_3d().to_array(), self.cells);
        let longer = |best: usize, axis: usize| {
            select_unpredictable(parts[axis].abs() > parts[best].abs(), axis, best)
        };
        let axis = (1..3).fold(0, longer);
        let scale = 0.5 * cells as f64 / parts[axis].abs();
        let cell = |step: usize| {
            ((parts[(axis + step) % 3] * scale + 0.5 * cells as f64) as u32 as usize).min(cells - 1)
        };
        let side = 2 * axis + usize::from(parts[axis] < 0.0);
        self.climb(direction, self.starts[(side * cells + cell(1)) * cells + cell(2)])
    }

    /// Whether an edge is outermost along `side`, which is across it.
    pub fn may_lead(&self, edge: u32, side: V) -> bool {
        self.wings[edge as usize].iter().all(|wing| wing.dot(side) <= WING_LEEWAY * side.max_norm())
    }

    /// On a convex hull, a vertex with no higher neighbour is the highest. Each step rises beyond rounding, so none
    /// is visited twice.
    #[inline]
    fn climb(&self, direction: V, mut top: u32) -> u32 {
        let noise = f64::EPSILON * direction.max_norm();
        loop {
            let (from, mut best) = (self.corners[top as usize], (top, 0.0));
            for &next in &self.neighbours[top as usize] {
                let step = self.corners[next as usize] - from;
                let rise = step.dot(direction);
                if rise > best.1 && rise > 2.0 * noise * step.sum_norm() {
                    best = (next, rise);
                }
            }
            if std::mem::replace(&mut top, best.0) == top {
                return top;
            }
        }
    }

    /// Each side of the cube starts from a search of all corners, since a climb cannot leave the middle of a flat base.
    fn cube_map(&self) -> Vec<u32> {
        let (cells, mut starts) = (self.cells, Vec::new());
        for (axis, sign) in (0..V::DIM).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let mut top = leader(&self.corners, V::along_axis(axis, sign));
            for cell in 0..cells * cells {
                let across = |index: usize| (2 * index + 1) as f64 / cells as f64 - 1.0;
                let parts = [sign, across(cell / cells), across(cell % cells)];
                top = self.climb(V::from_fn(|other| parts[(other + V::DIM - axis) % V::DIM]), top);
                starts.push(top);
            }
        }
        starts
    }
}

/// The first of some `points` that leads along a direction.
#[inline]
pub(crate) fn leader<V: Vector>(points: &[V], direction: V) -> u32 {
    let mut best = (0, f64::NEG_INFINITY);
    for (point, index) in points.iter().zip(0..) {
        let height = point.dot(direction);
        best = (
            std::hint::select_unpredictable(height > best.1, index, best.0),
            if height > best.1 { height } else { best.1 },
        );
    }
    best.0
}

/// For each directed edge of a hull in 3D: the facet on its left, and that facet's other corner.
pub(crate) fn facets_by_edge(facets: &[[u32; 3]]) -> FxHashMap<[u32; 2], (usize, u32)> {
    let of_facet = |(facet, &[a, b, c]): (usize, &[u32; 3])| {
        edges_of_facet([a, b, c]).into_iter().zip([c, a, b].map(|apex| (facet, apex)))
    };
    facets.iter().enumerate().flat_map(of_facet).collect()
}
