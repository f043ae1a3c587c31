//! A concave or holed polygon, kept as its boundary alone, so that it has no inner edges to hit.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ring::{edges_of, side};
use super::shape::Shape;
use super::tree::{Course, FAN_OUT, Tree};
use crate::geometry::math::{Aabb, Rotation, Vector};

/// The heights, in order, at which an odd number of a run's edges end. An unbroken run has two, and
/// whole rings have none. A level line crosses the run an odd number of times if an odd number of
/// these is above it.
type LooseEnds = SmallVec<[f64; 2]>;

/// The edges between inside and outside, by the even-odd rule.
#[derive(Debug)]
pub(crate) struct Outline<V> {
    edges: Vec<[V; 2]>,
    pub tree: Tree<V>,
    /// Of the run in each box of the tree. The first question about a point finds them.
    loose_ends: OnceLock<Vec<Vec<LooseEnds>>>,
}

impl<V: Vector> Outline<V> {
    /// The outline of the given rings' edges, or `None` if they enclose nothing.
    pub fn new(edges: Vec<[V; 2]>, rotation: &Rotation<V>) -> Option<Self> {
        // Before turning, while points that were typed on an edge are still exactly on it.
        let boundary = Self::index(edges)?.without_doubled_edges();
        Self::index(boundary.into_iter().map(|edge| edge.map(|end| rotation.apply(end))).collect())
    }

    /// The edges just as they are given, or `None` if there are none.
    pub fn index(edges: Vec<[V; 2]>) -> Option<Self> {
        let tree = Tree::new(edges.iter().map(|&edge| Aabb::around(edge)).collect())?;
        Some(Self { edges, tree, loose_ends: OnceLock::new() })
    }

    /// Where two rings run along each other, both sides are alike and there is no boundary.
    fn without_doubled_edges(&self) -> Vec<[V; 2]> {
        let pieces: Vec<[V; 2]> = self.edges.iter().flat_map(|&edge| self.split_where_shared(edge)).collect();
        let key = |piece: &[V; 2]| piece.map(|end| [end[0], end[1]].map(|part| (part + 0.0).to_bits()));
        let mut is_odd: FxHashMap<[[u64; 2]; 2], bool> = FxHashMap::default();
        for piece in &pieces {
            *is_odd.entry(key(piece)).or_default() ^= true;
        }
        pieces.into_iter().filter(|piece| is_odd.remove(&key(piece)) == Some(true)).collect()
    }

    /// The edge, cut at the ends of every edge along it. Each piece has its lesser end first.
    fn split_where_shared(&self, [from, to]: [V; 2]) -> Vec<[V; 2]> {
        let extent = Aabb::around([from, to]);
        let mut cuts: Vec<V> = Vec::new();
        self.for_edges_in(&extent, &mut |index| {
            let other = self.edge(index);
            if other.iter().all(|&end| side(from, to, end) == 0.0) {
                cuts.extend(other.into_iter().filter(|&end| extent.contains(end)));
            }
        });
        cuts.sort_by(|a, b| (a[0] + 0.0).total_cmp(&(b[0] + 0.0)).then(a[1].total_cmp(&b[1])));
        cuts.dedup();
        cuts.windows(2).map(|ends| [ends[0], ends[1]]).collect()
    }

    pub fn edges(&self) -> &[[V; 2]] {
        &self.edges
    }

    pub fn edge(&self, index: u32) -> [V; 2] {
        self.edges[index as usize]
    }

    /// Visits, in order, the edges whose boxes overlap `region`.
    fn for_edges_in(&self, region: &Aabb<V>, visit: &mut dyn FnMut(u32)) {
        self.tree.for_leaves_on(&Course::within(*region), visit);
    }

    /// Whether an odd number of edges lies to the right of `point`. On the boundary, either answer.
    pub fn contains(&self, point: V) -> bool {
        self.is_odd_right_of(point, self.tree.levels.len() - 1, 0)
    }

    /// Whether `point` is exactly on an edge.
    pub fn passes_through(&self, point: V) -> bool {
        let mut found = false;
        self.for_edges_in(&Aabb::new(point, point), &mut |index| {
            let [from, to] = self.edge(index);
            found |= side(from, to, point) == 0.0;
        });
        found
    }

    /// Whether an odd number of one run's edges lies to the right of `point`. Only the boxes that
    /// hold the point are opened.
    fn is_odd_right_of(&self, point: V, level: usize, index: usize) -> bool {
        let is_in_the_way = |bounds: &&Aabb<V>| {
            (bounds.min[1]..bounds.max[1]).contains(&point[1]) && point[0] <= bounds.max[0]
        };
        let Some(bounds) = self.tree.levels[level].get(index).filter(is_in_the_way) else { return false };
        if level == 0 {
            let [from, to] = self.edges[index];
            (side(from, to, point) > 0.0) == (to[1] > from[1])
        } else if point[0] < bounds.min[0] {
            let ends = &self.loose_ends.get_or_init(|| self.find_loose_ends())[level][index];
            (ends.len() - ends.partition_point(|&height| height <= point[1])) % 2 == 1
        } else {
            let children = index * FAN_OUT..(index + 1) * FAN_OUT;
            children.fold(false, |is_odd, child| is_odd ^ self.is_odd_right_of(point, level - 1, child))
        }
    }

    fn find_loose_ends(&self) -> Vec<Vec<LooseEnds>> {
        let of_edges = self.edges.iter().map(|edge| unpaired(edge.map(|end| end[1]))).collect();
        let of_run = |run: &[LooseEnds]| unpaired(run.iter().flatten().copied());
        let level_above = |below: &Vec<LooseEnds>| Some(below.chunks(FAN_OUT).map(of_run).collect());
        std::iter::successors(Some(of_edges), level_above).take(self.tree.levels.len()).collect()
    }

    /// A place where one edge passes through another.
    fn self_crossing(&self) -> Option<V> {
        let straddles = |[from, to]: [V; 2], [a, b]: [V; 2]| side(from, to, a) * side(from, to, b) < 0.0;
        self.edges.iter().find_map(|&edge| {
            let mut crossing = None;
            self.for_edges_in(&Aabb::around(edge), &mut |index| {
                let other = self.edge(index);
                if crossing.is_none() && straddles(edge, other) && straddles(other, edge) {
                    let [before, after] = other.map(|end| side(edge[0], edge[1], end));
                    crossing = Some(other[0] + (other[1] - other[0]) * (before / (before - after)));
                }
            });
            crossing
        })
    }
}

/// The heights that come an odd number of times.
fn unpaired(heights: impl IntoIterator<Item = f64>) -> LooseEnds {
    let mut heights: LooseEnds = heights.into_iter().collect();
    heights.sort_unstable_by(f64::total_cmp);
    heights.chunk_by(f64::eq).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect()
}

/// A place where a polygon's boundary passes through itself, before it is turned or moved. It looks
/// at the rings as they were given, since tidying can remove a crossing in a hair-thin spike.
pub(crate) fn self_crossing<V: Vector>(shape: &Shape<V>) -> Option<V> {
    let Shape::Polygon { points, holes } = shape else { return None };
    let rings = std::iter::once(points).chain(holes);
    Outline::index(rings.flat_map(|ring| edges_of(ring)).collect())?.self_crossing()
}
