//! The least move that ends an overlap, measured in the whole shapes and not part by part.
//!
//! To be clear of a convex part, a body must be beyond one of that part's planes. So the search branches: it takes
//! a part that still blocks the move, and for each of its planes finds the least move that also passes that one.
//! Moves only grow as planes are added, so the first to be clear, shortest first, is the least.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::hull::Face;
use super::rounding::DRIFT;
use super::{Normals, PairQuery, SubShape, Vector, VectorExt};

/// After this many moves have been found blocked, the last is lengthened until it is clear.
const MAX_BRANCHES: usize = 256;

/// Doublings that take a move of a rounding beyond any shape, and halvings that then bring it back to rounding.
const MAX_DOUBLINGS: usize = 64;
const HALVINGS: usize = 52;

/// Moves whose lengths differ by less than this share are equally short.
const TIE: f64 = 1e-9;

/// The least move that is beyond some planes.
struct Branch<V> {
    planes: SmallVec<[Face<V>; 4]>,
    shift: V,
    /// Its length, a little less if it goes the preferred way.
    cost: f64,
}

/// The least move of a collider that leaves it clear of some others at time 0; zero if it is clear. It is the second
/// of each query. Of moves that are equally short, this takes the one nearest to `preferred`, which may be zero.
///
/// Where a round body is caught between several parts, or parts are very many, the move may be longer than the least.
pub(crate) fn penetration<V: Vector>(queries: &[PairQuery<'_, V>], preferred: V) -> V {
    let preferred = preferred.direction().unwrap_or(V::ZERO);
    let mut open = BinaryHeap::from([Branch { planes: SmallVec::new(), shift: V::ZERO, cost: 0.0 }]);
    let mut last = V::ZERO;
    for _ in 0..MAX_BRANCHES {
        let Some(Branch { planes, shift, .. }) = open.pop() else { break };
        let moved = queries.iter().map(|query| query.displaced(1, shift));
        let Some((query, blockers)) = moved.map(|it| (it, it.blockers())).find(|(_, it)| !it.is_empty())
        else {
            return shift;
        };
        last = shift;
        for (normal, gap) in blockers.into_iter().flat_map(|it| query.planes_of(it, preferred)) {
            let mut planes = planes.clone();
            planes.push(Face { normal, height: normal.dot(shift) - gap });
            if let Some(shift) = least_move(&planes, V::ZERO, &[], query.rounding.distance) {
                open.push(Branch { planes, shift, cost: shift.length() - TIE * shift.dot(preferred) });
            }
        }
    }
    lengthened(queries, last)
}

impl<V: Vector> PairQuery<'_, V> {
    /// The deepest sub-shape. A collider that is wholly inside the other may leave by any that is near.
    fn blockers(&self) -> SmallVec<[SubShape; 4]> {
        let mut found = SmallVec::new();
        match self.nearest_within(0.0, 0.0).filter(|(_, deepest)| deepest.gap < -self.leeway()) {
            Some((subshape, _)) => found.push(subshape),
            None if self.is_buried(0.0) => {
                let reach = self.least_size() - self.nearest(0.0).1.gap;
                self.for_subshapes_near(0.0, 0.0, reach, |subshape| found.push(subshape));
            }
            None => {}
        }
        found
    }

    /// The depth that a move to a part's plane can leave.
    fn leeway(&self) -> f64 {
        self.least_overlap() + self.rounding.clearance()
    }

    /// The normals along which one sub-shape could be passed and has yet to be, each with the gap along it.
    fn planes_of(&self, subshape: SubShape, preferred: V) -> impl Iterator<Item = (V, f64)> {
        let mut normals: Normals<V> = self.normals_within(subshape, f64::INFINITY);
        // A round part has no planes of its own.
        normals.extend((0..V::DIM).map(|axis| V::along_axis(axis, 1.0)).chain(preferred.direction()));
        let both_ways = normals.into_iter().flat_map(|normal| [normal, -normal]);
        both_ways
            .map(move |normal| (normal, self.gap_along(subshape, normal, 0.0)))
            .filter(|(_, gap)| gap.is_finite() && *gap < -self.rounding.distance)
    }
}

/// A `shift` that is blocked, made just long enough to be clear, if that can be.
fn lengthened<V: Vector>(queries: &[PairQuery<'_, V>], shift: V) -> V {
    let is_blocked =
        |shift: V| queries.iter().any(|it| it.displaced(1, shift).overlap_exceeds(it.leeway(), 0.0));
    let mut longer = std::iter::successors(Some(shift), |&shift| Some(shift * 2.0)).take(MAX_DOUBLINGS);
    let Some(mut clear) = longer.find(|&shift| !is_blocked(shift)) else { return shift };
    let mut blocked = clear * 0.5;
    for _ in 0..HALVINGS {
        let middle = (clear + blocked) * 0.5;
        *if is_blocked(middle) { &mut blocked } else { &mut clear } = middle;
    }
    clear
}

/// The point nearest to `start` that is beyond all `planes`, if one can be reached at right angles to the
/// orthonormal `fixed` directions. A plane that the best point so far violates must hold the answer (Seidel, 1991).
fn least_move<V: Vector>(planes: &[Face<V>], start: V, fixed: &[V], tolerance: f64) -> Option<V> {
    planes.iter().enumerate().try_fold(start, |best, (index, plane)| {
        if plane.gap(best) >= -tolerance {
            return Some(best);
        }
        let free = fixed.iter().fold(plane.normal, |rest, &axis| rest - axis * axis.dot(rest));
        let way = free.direction().filter(|_| free.length_squared() > DRIFT)?;
        let fixed: SmallVec<[V; 3]> = fixed.iter().copied().chain([way]).collect();
        least_move(&planes[..index], start - way * (plane.gap(start) / free.length()), &fixed, tolerance)
    })
}

/// The cheapest is the greatest, so that a heap gives it first.
impl<V> Ord for Branch<V> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost)
    }
}

impl<V> PartialOrd for Branch<V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<V> PartialEq for Branch<V> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<V> Eq for Branch<V> {}
