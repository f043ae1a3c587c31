//! From bodies to boxes, and from pairs of boxes back to pairs of bodies.

use std::fmt;

use super::bounds::PADDING;
use super::mover::PIECE_WIDTHS;
use super::slants::Slants;
use super::swept::{Paths, Swept, typical_width};
use super::{Bounds, BoxIndex, CROWD, Method, Mover, Simd, new_index};
use crate::geometry::{Aabb, OrientedBox, Vector, VectorExt};

/// The most pieces that a segment is searched in.
const MAX_SEGMENT_PIECES: f64 = 256.0;

/// A short segment finds no more bodies than this, so their list need not grow.
const USUAL_FINDS: usize = 32;

/// Proposes the pairs of moving boxes that may meet, tick after tick. It needs no simulation.
///
/// ```
/// use carom::Aabb;
/// use carom::broad_phase::{BroadPhase, Method, Mover, Simd};
/// use carom::glam::dvec2;
///
/// let square = |x: f64| Aabb::new(dvec2(x, 0.0), dvec2(x + 1.0, 1.0));
/// let movers = [(0.0, 3.0), (9.0, 0.0), (3.5, 0.0)].map(|(x, step)| Mover::new(square(x), dvec2(step, 0.0)));
/// let mut broad_phase = BroadPhase::new(Method::Sweep, Simd::Auto);
/// let pairs = broad_phase.find_pairs(movers.len(), |id| movers[id]);
/// assert!(matches!(pairs, [[0, 2] | [2, 0]]));
/// ```
pub struct BroadPhase<V: Vector> {
    pub(super) swept: Swept<V>,
    index: Box<dyn BoxIndex<V>>,
    slants: Slants<V>,
    pub(super) pairs: Vec<[u32; 2]>,
    /// The bodies that a public call looks at, in order.
    listed: Vec<u32>,
}

impl<V: Vector> fmt::Debug for BroadPhase<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BroadPhase").field("pairs", &self.pairs.len()).finish_non_exhaustive()
    }
}

impl<V: Vector> BroadPhase<V> {
    /// A broad phase with no bodies yet.
    pub fn new(method: Method, simd: Simd) -> Self {
        let (swept, slants, pairs, listed) = Default::default();
        Self { swept, index: new_index(method, simd), slants, pairs, listed }
    }

    /// An index of bodies that stand in `boxes`, to be searched.
    pub(crate) fn standing_in(boxes: impl Iterator<Item = Aabb<V>>) -> Self {
        let swept = Swept::standing_in(boxes.map(|exact| Bounds::around(&exact)).collect());
        let mut standing = Self { swept, ..Self::new(Method::Sweep, Simd::Auto) };
        standing.index_boxes();
        standing
    }

    /// Every pair among `count` bodies that touches at some moment of the tick, and some that only
    /// come near, in any order. Large inputs use the current rayon pool.
    ///
    /// A pair with a long path may be listed more than once. A pair of bodies that have both stayed
    /// put since the last call may be left out. A box with NaN in its corners meets nothing.
    pub fn find_pairs(&mut self, count: usize, mover: impl Fn(usize) -> Mover<V> + Sync) -> &[[u32; 2]] {
        self.update_pairs(count, 0..count as u32, mover)
    }

    /// As [`find_pairs`](Self::find_pairs), at a cost that does not grow with what stands still.
    ///
    /// `changed` must hold each body that moves, or is not as it was when it was last given. The
    /// bodies that are new since the last call need not be among them.
    pub fn update_pairs(
        &mut self,
        count: usize,
        changed: impl IntoIterator<Item = u32>,
        mover: impl Fn(usize) -> Mover<V> + Sync,
    ) -> &[[u32; 2]] {
        let (Self { swept, listed, .. }, mover) = (&mut *self, |id: u32| Some(mover(id as usize)));
        let known = swept.bodies().min(count) as u32;
        listed.clear();
        listed.extend(changed.into_iter().filter(|&id| id < known));
        if !listed.is_sorted_by(|a, b| a < b) {
            listed.sort_unstable();
            listed.dedup();
        }
        listed.extend(known..count as u32);

        let is_crowded = listed.len() >= CROWD;
        let mut sweep = || {
            self.swept.update(count, &self.listed, [1.0, typical_width(count, mover)], Paths::Final, &mover);
            self.index_boxes();
        };
        if is_crowded {
            crate::threads::in_pool(sweep)
        } else {
            sweep()
        }
        &self.pairs
    }

    /// Finds the pairs of what has been bounded. `slant` gives the box of a static body that stands at a slant, in
    /// place of a mover, and whether it has just been put there.
    pub(super) fn sweep(&mut self, slant: impl Fn(u32) -> Option<(OrientedBox<V>, bool)>) {
        for id in self.swept.standing() {
            let (space, fresh) = slant(id).unzip();
            self.slants.set(id, space, fresh == Some(true));
        }
        self.index_boxes();
    }

    fn index_boxes(&mut self) {
        let Self { swept, index, slants, pairs, .. } = self;
        pairs.clear();
        index.find_pairs(&swept.boxes, &swept.moving, pairs);

        let have_slants_changed = slants.refresh();
        let pair_with_slants =
            |id: u32| slants.query(&swept.boxes[id as usize], |slant| pairs.push([id, slant]));
        if have_slants_changed {
            (0..swept.boxes.len() as u32).for_each(pair_with_slants);
        } else if !slants.is_empty() {
            swept.moving.iter().copied().for_each(pair_with_slants);
        }
        if swept.has_pieces() || !slants.is_empty() {
            pairs.retain_mut(|pair| {
                *pair = pair.map(|id| swept.owner(id));
                pair[0] != pair[1]
            });
        }
    }

    /// Visits the bodies that moved at the last sweep, some more than once, with neighbours near each other.
    pub(crate) fn in_spatial_order(&self, mut visit: impl FnMut(u32)) {
        self.index.in_spatial_order(&mut |id| visit(self.swept.owner(id)));
    }

    /// A body's box, or the first of those of a long path.
    #[inline]
    pub(super) fn bounds_of(&self, id: u32) -> Bounds<V> {
        self.index.moved_box(id).unwrap_or_else(|| self.swept.boxes[id as usize])
    }

    pub(super) fn move_box(&mut self, id: u32, bounds: Bounds<V>) {
        self.index.move_box(id, bounds);
    }

    /// Starts to fetch what a search near each of a few bodies will read.
    pub(super) fn prefetch_around(&self, ids: &[u32]) {
        self.index.prefetch_around(&self.swept.boxes, ids);
    }

    /// `found` becomes the bodies that may be in `bounds` at this moment of the tick, perhaps repeated.
    pub(crate) fn query(&self, bounds: &Bounds<V>, found: &mut Vec<u32>) {
        found.clear();
        self.add_overlapping(bounds, found);
    }

    #[inline]
    fn add_overlapping(&self, bounds: &Bounds<V>, found: &mut Vec<u32>) {
        let first = found.len();
        self.index.query(&self.swept.boxes, bounds, found);
        if self.swept.has_pieces() {
            found[first..].iter_mut().for_each(|id| *id = self.swept.owner(*id));
        }
        self.slants.query(bounds, |id| found.push(id));
    }

    /// The bodies that a box may touch on its way along a segment, at this moment of the tick, each once.
    pub(crate) fn along(&self, [from, to]: [V; 2], carried: &Aabb<V>) -> Vec<u32> {
        let wanted =
            (to - from).max_norm() / (PIECE_WIDTHS * self.swept.typical_width + carried.size().max_norm());
        let pieces = wanted.ceil().clamp(1.0, MAX_SEGMENT_PIECES);
        // A point between the ends has the rounding of the farther.
        let padding = PADDING * (from.max_norm().max(to.max_norm()) + carried.max_norm());
        let point = |piece: u32| from + (to - from) * (f64::from(piece) / pieces);
        let mut all = Vec::with_capacity(USUAL_FINDS);
        for piece in 0..pieces as u32 {
            let [start, end] = [piece, piece + 1].map(|end| carried.moved(point(end)));
            self.add_overlapping(&Bounds::rounded(&start.union(&end).grown(padding)), &mut all);
        }
        all.sort_unstable();
        all.dedup();
        all
    }
}
