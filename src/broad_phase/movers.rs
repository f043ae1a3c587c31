//! From bodies to boxes, and from pairs of boxes back to pairs of bodies.

use std::fmt;

use super::adjacency::Adjacency;
use super::bounds::PADDING;
use super::mover::PIECE_WIDTHS;
use super::slants::Slants;
use super::swept::{Paths, Swept};
use super::{Bounds, BoxIndex, CROWD, Method, Mover, Simd, Workers, new_index, prefetch};
use crate::geometry::{Aabb, OrientedBox, Vector, VectorExt};

/// The most pieces that a segment is searched in.
const MAX_SEGMENT_PIECES: f64 = 256.0;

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
    swept: Swept<V>,
    index: Box<dyn BoxIndex<V>>,
    slants: Slants<V>,
    pairs: Vec<[u32; 2]>,
    adjacency: Adjacency,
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
        let (swept, slants, pairs, adjacency, listed) = Default::default();
        Self { swept, index: new_index(method, simd), slants, pairs, adjacency, listed }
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
        let (Self { swept, listed, .. }, mover) = (&mut *self, |id: usize| Some(mover(id)));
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
            self.swept.update(count, &self.listed, 1.0, Paths::Final, &mover);
            self.index_boxes();
        };
        if is_crowded {
            crate::threads::in_pool(sweep)
        } else {
            sweep()
        }
        &self.pairs
    }

    /// Bounds the `listed` ones of `count` bodies over a tick of `duration`, in which hits may change their
    /// paths. The others are as they were. The list is in order.
    pub(crate) fn bound(
        &mut self,
        count: usize,
        listed: &[u32],
        duration: f64,
        mover: impl Fn(usize) -> Option<Mover<V>> + Sync,
    ) {
        self.swept.moving.iter().for_each(|&id| self.adjacency.forget(id));
        self.swept.update(count, listed, duration, Paths::Open, &mover);
    }

    /// The listed bodies that stand still, or that had no mover.
    pub(crate) fn standing(&self) -> impl Iterator<Item = u32> + Clone {
        self.swept.standing()
    }

    /// Finds the [`pairs`](Self::pairs) of what has been bounded. `slant` gives the box of a static body that
    /// stands at a slant, in place of a mover, and whether it has just been put there.
    pub(crate) fn sweep(&mut self, slant: impl Fn(u32) -> (Option<OrientedBox<V>>, bool)) {
        for id in self.swept.standing() {
            let (space, fresh) = slant(id);
            self.slants.set(id, space, fresh);
        }
        self.index_boxes();
    }

    /// Lists each moving body's pairs, for [`reroute`](Self::reroute), while another thread starts on `job`.
    pub(crate) fn list_neighbours_beside(&mut self, workers: Workers, job: impl FnOnce(&Self) + Send) {
        let (mut adjacency, Self { swept, pairs, .. }) = (std::mem::take(&mut self.adjacency), &*self);
        workers.join(|| adjacency.list(swept.boxes.len(), &swept.moving, pairs), || job(self));
        self.adjacency = adjacency;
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

    pub(crate) fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }

    /// The bodies that must be [rerouted](Self::reroute) before the tick ends, and by when.
    pub(crate) fn unfinished(&self) -> &[(u32, f64)] {
        &self.swept.unfinished
    }

    /// Each box that is not strictly inside `room`, with its body. Still bodies are left out.
    pub(crate) fn boxes_leaving(&self, room: &Bounds<V>) -> impl Iterator<Item = (u32, &Bounds<V>)> {
        let moving = self.swept.moving.iter().map(|&id| (id, &self.swept.boxes[id as usize]));
        moving
            .filter(|(_, bounds)| !room.surrounds(bounds))
            .map(|(id, bounds)| (self.swept.owner(id), bounds))
    }

    /// Visits the bodies that moved in the last tick, some more than once, with neighbours near each other.
    pub(crate) fn in_spatial_order(&self, mut visit: impl FnMut(u32)) {
        self.index.in_spatial_order(&mut |id| visit(self.swept.owner(id)));
    }

    /// Starts to fetch what [`reroute`](Self::reroute) reads first.
    #[inline]
    pub(crate) fn prefetch(&self, id: u32) {
        self.swept.boxes.get(id as usize).inspect(|bounds| prefetch(*bounds));
        self.adjacency.prefetch_start(id);
    }

    #[inline]
    pub(crate) fn prefetch_neighbours(&self, id: u32) {
        self.adjacency.prefetch_list(id);
    }

    /// The bodies that were proposed with this one, unless it has left its box or one has come into it.
    #[inline]
    pub(crate) fn neighbours(&self, id: u32) -> &[u32] {
        self.adjacency.of(id).unwrap_or_default()
    }

    /// Indexes the next piece of a body's path, of between `least` and `most` seconds, and returns
    /// its bounds and duration. `found` becomes the other bodies that it may meet there.
    #[inline]
    pub(crate) fn reroute(
        &mut self,
        id: u32,
        mover: &Mover<V>,
        [least, most]: [f64; 2],
        found: &mut Vec<u32>,
    ) -> (Bounds<V>, f64) {
        let duration = (most / mover.pieces(most, self.swept.typical_width)).max(least).min(most);
        let (bounds, swept) = (mover.bounds(duration), self.swept.boxes[id as usize]);
        if let Some(neighbours) = self.adjacency.of(id).filter(|_| swept.surrounds(&bounds)) {
            found.clear();
            found.extend(neighbours);
            return (bounds, duration);
        }
        self.query(&bounds, found);
        found.retain(|&other| other != id);
        self.index.move_box(id, bounds);
        // Those that it did not reach as the tick began do not have it in their lists.
        let strangers = found.iter().filter(|&&other| !self.swept.boxes[other as usize].overlaps(&swept));
        strangers.chain([&id]).for_each(|&other| self.adjacency.forget(other));
        (bounds, duration)
    }

    /// `found` becomes the bodies that may be in `bounds` at this moment of the tick, perhaps repeated.
    pub(crate) fn query(&self, bounds: &Bounds<V>, found: &mut Vec<u32>) {
        found.clear();
        self.index.query(&self.swept.boxes, bounds, found);
        if self.swept.has_pieces() {
            found.iter_mut().for_each(|id| *id = self.swept.owner(*id));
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
        let (mut all, mut found) = (Vec::new(), Vec::new());
        for piece in 0..pieces as u32 {
            let [start, end] = [piece, piece + 1].map(|end| carried.moved(point(end)));
            self.query(&Bounds::rounded(&start.union(&end).grown(padding)), &mut found);
            all.extend(&found);
        }
        all.sort_unstable();
        all.dedup();
        all
    }
}
