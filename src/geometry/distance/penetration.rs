//! The least move that ends an overlap, measured in the whole shapes and not part by part.
//!
//! To be clear of a convex part, a body must be beyond one of that part's planes. So the search branches: it takes
//! a part that still blocks the move, and for each of its planes finds the least move that also passes that one.
//! Moves only grow as planes are added, so the first to be clear, shortest first, is the least.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use smallvec::{SmallVec, smallvec};

use super::minkowski::{Normals, add_distinct};
use crate::geometry::math::{DRIFT, SAME_NORMAL, Vector, VectorExt};
use crate::geometry::pair::{PairQuery, SubShape};
use crate::geometry::shapes::Face;

/// After this many moves have been found blocked, one is lengthened until it is clear.
const MAX_BRANCHES: usize = 512;

/// Doublings that take a move of a rounding beyond any shape, and halvings that then bring it back to rounding.
const MAX_DOUBLINGS: usize = 64;
const HALVINGS: usize = 52;

/// Moves whose lengths differ by less than this share are equally short.
const TIE: f64 = 1e-9;

/// The least move that is beyond some planes.
struct Branch<V> {
    /// Only those that it lies on are kept, so that branches which come to the same move are one.
    planes: SmallVec<[Face<V>; 4]>,
    shift: V,
    /// No move that comes of it is shorter. It is a little less if the shift goes the preferred way.
    cost: f64,
    /// If the shift leaves the collider inside another: how far off the ways out have been tried.
    searched: f64,
}

/// The least move of a collider that leaves it clear of some others at time 0; zero if it is clear. It is the second
/// of each query. Of moves that are equally short, this takes the one nearest to `preferred`, which may be zero.
///
/// Where a round body is caught between several parts, or very many parts are in the way, the move may be longer than the least.
pub(crate) fn penetration<V: Vector>(queries: &[PairQuery<'_, V>], preferred: V) -> V {
    let preferred = preferred.direction().unwrap_or(V::ZERO);
    let root = Branch { planes: SmallVec::new(), shift: V::ZERO, cost: 0.0, searched: 0.0 };
    let (mut open, mut tried) = (BinaryHeap::from([root]), Vec::<Branch<V>>::new());
    let tolerance = queries.iter().map(|query| query.rounding.clearance()).fold(0.0, f64::max);
    while let Some(branch @ Branch { shift, .. }) = open.pop().filter(|_| tried.len() < MAX_BRANCHES) {
        if tried.iter().any(|known| known.is_like(&branch, tolerance)) {
            continue;
        }
        let mut moved = queries.iter().map(|query| query.displaced(1, shift));
        let Some((query, (parts, reach))) = moved.find_map(|it| Some((it, blockers(&it, branch.searched)?)))
        else {
            return shift;
        };
        for (normal, gap) in parts.into_iter().flat_map(|it| planes_of(&query, it, preferred)) {
            let mut planes = branch.planes.clone();
            planes.push(Face { normal, height: normal.dot(shift) - gap });
            if let Some(shift) = least_move(&planes, V::ZERO, &[], query.rounding.distance) {
                planes.retain(|plane| plane.gap(shift) <= tolerance);
                let cost = shift.length() - TIE * shift.dot(preferred);
                open.push(Branch { planes, shift, cost, searched: 0.0 });
            }
        }
        if let Some(searched) = reach {
            // The shift is the nearest point of a convex set, so any other there is at an obtuse angle from it.
            let cost = (shift.length_squared() + searched * searched).sqrt();
            open.push(Branch { planes: branch.planes.clone(), shift, cost, searched });
        }
        tried.push(branch);
    }
    let straight_out = queries.iter().map(|query| query.nearest(0.0).1).filter(|found| found.gap < 0.0);
    let guesses = straight_out.map(|found| found.normal * -found.gap).chain(tried.last().map(|it| it.shift));
    let clear = guesses.map(|shift| lengthened(queries, shift));
    clear.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(V::ZERO)
}

impl<V: Vector> Branch<V> {
    fn is_like(&self, other: &Self, tolerance: f64) -> bool {
        let is_shared =
            |own: &Face<V>| other.planes.iter().any(|it| (it.normal - own.normal).max_norm() <= SAME_NORMAL);
        (self.shift - other.shift).max_norm() <= tolerance
            && self.searched == other.searched
            && self.planes.iter().all(is_shared)
    }
}

/// The deepest sub-shape, unless the collider is clear. One that is wholly inside the other may leave by any, so then
/// these are the next nearest beyond those already `searched`, with the distance that they reach to.
fn blockers<V: Vector>(
    query: &PairQuery<'_, V>,
    searched: f64,
) -> Option<(SmallVec<[SubShape; 4]>, Option<f64>)> {
    let deepest =
        query.nearest_part(0.0, [f64::NEG_INFINITY, -leeway(query)], |it| Some(query.separation(it, 0.0)));
    if let Some((subshape, _)) = deepest {
        return Some((smallvec![subshape], None));
    }
    query.is_buried(0.0).then(|| {
        let (reach, mut found) = ((-query.nearest(0.0).1.gap).max(2.0 * searched), SmallVec::new());
        query.for_subshapes_near(0.0, 0.0, reach, |subshape| found.push(subshape));
        found.retain(|&mut subshape| {
            (searched..=reach).contains(&query.separation(subshape, 0.0).gap.max(0.0))
        });
        (found, Some(reach))
    })
}

/// The depth that a move to a part's plane can leave.
fn leeway<V: Vector>(query: &PairQuery<'_, V>) -> f64 {
    query.least_overlap() + query.rounding.clearance()
}

/// The normals along which one sub-shape could be passed and has yet to be, each with the gap along it.
fn planes_of<V: Vector>(
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    preferred: V,
) -> impl Iterator<Item = (V, f64)> {
    // A round part has no planes of its own, and a polyhedron offers only those near by.
    let axes = (0..V::DIM).map(|axis| V::along_axis(axis, 1.0)).chain(preferred.direction());
    let axes = axes.filter(|_| V::DIM == 3 || !query.is_sharp(subshape));
    let mut normals = Normals::new();
    for normal in query.normals_within(subshape, f64::INFINITY).into_iter().chain(axes) {
        add_distinct(&mut normals, normal);
        add_distinct(&mut normals, -normal);
    }
    normals
        .into_iter()
        .map(move |normal| (normal, query.gap_along(subshape, normal, 0.0)))
        .filter(|(_, gap)| gap.is_finite() && *gap < -query.rounding.distance)
}

/// A `shift` that is blocked, made just long enough to be clear, if that can be.
fn lengthened<V: Vector>(queries: &[PairQuery<'_, V>], shift: V) -> V {
    let is_blocked =
        |shift: V| queries.iter().any(|it| it.displaced(1, shift).overlap_exceeds(leeway(it), 0.0));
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
pub(crate) fn least_move<V: Vector>(planes: &[Face<V>], start: V, fixed: &[V], tolerance: f64) -> Option<V> {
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
