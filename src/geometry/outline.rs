//! A concave or holed polygon, kept as its boundary alone, so that it has no inner edges to hit.

use rustc_hash::FxHashMap;

use super::ring::{edges_of, side};
use super::{Aabb, Rotation, Shape, Vector};

/// Boxes or edges under each box of the tree.
const FAN_OUT: usize = 8;

/// The edges between inside and outside, by the even-odd rule.
#[derive(Debug)]
pub(crate) struct Outline<V> {
    edges: Vec<[V; 2]>,
    /// Boxes around each edge, then around runs of those, up to a single box. Edges that follow
    /// each other in a ring are near each other, so the runs need no sorting.
    levels: Vec<Vec<Aabb<V>>>,
}

impl<V: Vector> Outline<V> {
    /// The outline of the given rings' edges, or `None` if they enclose nothing.
    pub(super) fn new(edges: Vec<[V; 2]>, rotation: &Rotation<V>) -> Option<Self> {
        // Before turning, while points that were typed on an edge are still exactly on it.
        let boundary = Self::index(edges)?.without_doubled_edges();
        Self::index(boundary.into_iter().map(|edge| edge.map(|end| rotation.apply(end))).collect())
    }

    fn index(edges: Vec<[V; 2]>) -> Option<Self> {
        let around_run = |run: &[Aabb<V>]| run.iter().fold(run[0], |all, next| all.union(next));
        let leaves: Vec<Aabb<V>> = edges.iter().map(|&edge| Aabb::around(edge)).collect();
        let levels = std::iter::successors(Some(leaves), |below| {
            (below.len() > 1).then(|| below.chunks(FAN_OUT).map(around_run).collect())
        });
        (!edges.is_empty()).then(|| Self { levels: levels.collect(), edges })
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

    pub(super) fn bounds(&self) -> Aabb<V> {
        self.levels[self.levels.len() - 1][0]
    }

    pub(super) fn edge(&self, index: u32) -> [V; 2] {
        self.edges[index as usize]
    }

    /// Visits, in order, the edges whose boxes overlap `region`.
    pub(super) fn for_edges_in(&self, region: &Aabb<V>, visit: &mut dyn FnMut(u32)) {
        self.visit_below(self.levels.len() - 1, 0, region, visit);
    }

    fn visit_below(&self, level: usize, index: usize, region: &Aabb<V>, visit: &mut dyn FnMut(u32)) {
        if !self.levels[level].get(index).is_some_and(|bounds| bounds.overlaps(region)) {
            return;
        }
        if level == 0 {
            return visit(index as u32);
        }
        for child in index * FAN_OUT..(index + 1) * FAN_OUT {
            self.visit_below(level - 1, child, region, visit);
        }
    }

    /// Whether an odd number of edges lies to the right of `point`. On the boundary, either answer.
    pub(super) fn contains(&self, point: V) -> bool {
        let mut rightwards = Aabb::new(point, point);
        rightwards.max[0] = f64::INFINITY;
        let mut inside = false;
        self.for_edges_in(&rightwards, &mut |index| {
            let [from, to] = self.edge(index);
            let goes_up = to[1] > point[1];
            inside ^= (from[1] > point[1]) != goes_up && (side(from, to, point) > 0.0) == goes_up;
        });
        inside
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

/// A place where a polygon's boundary passes through itself, before it is turned or moved. It looks
/// at the rings as they were given, since tidying can remove a crossing in a hair-thin spike.
pub(crate) fn self_crossing<V: Vector>(shape: &Shape<V>) -> Option<V> {
    let Shape::Polygon { points, holes } = shape else { return None };
    let rings = std::iter::once(points).chain(holes);
    Outline::index(rings.flat_map(|ring| edges_of(ring)).collect())?.self_crossing()
}
