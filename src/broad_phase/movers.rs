//! From moving bodies to boxes, and from pairs of boxes back to pairs of bodies.

use std::fmt;

use super::bounds::PADDING;
use super::{Bounds, BoxIndex, CROWD, Method, Simd, Workers, new_index};
use crate::geometry::{Aabb, Path, Vector, VectorExt};

/// A path is cut into pieces this many body widths long, since one box around a long diagonal
/// would hold mostly bodies that it never comes near.
const PIECE_WIDTHS: f64 = 3.0;

/// The most pieces that one path starts a tick with.
const MAX_PIECES: f64 = 32.0;

/// Bodies looked at to find the typical width.
const WIDTH_SAMPLES: usize = 31;

/// A box and its motion over one tick.
#[derive(Clone, Copy, Debug)]
pub struct Mover<V> {
    start: Aabb<V>,
    /// From the origin.
    path: Path<V>,
    /// Whether its pairs are wanted even if it has stayed put.
    fresh: bool,
}

impl<V: Vector> Mover<V> {
    /// A box that starts the tick as `bounds` and moves straight by `displacement`.
    #[inline]
    pub fn new(bounds: Aabb<V>, displacement: V) -> Self {
        Self { start: bounds, path: Path::straight(V::ZERO, displacement), fresh: false }
    }

    /// A body that reaches to `extent` around a path, padded for a tick of `duration`.
    #[inline(always)]
    pub(crate) fn on_path(extent: Aabb<V>, path: Path<V>, duration: f64, fresh: bool) -> Self {
        let travel = (path.velocity.map(f64::abs) + path.acceleration.map(f64::abs) * duration) * duration;
        let magnitude = (path.position.map(f64::abs) + extent.max.upper(-extent.min) + travel).max_norm();
        let start = extent.moved(path.position).grown(PADDING * magnitude);
        Self { start, path: Path { position: V::ZERO, ..path }, fresh }
    }

    /// The bounds of the first `duration` seconds.
    #[inline(always)]
    fn bounds(&self, duration: f64) -> Bounds<V> {
        let step = self.path.velocity * duration;
        let places = match self.path.acceleration == V::ZERO {
            true => Aabb::new(step.lower(V::ZERO), step.upper(V::ZERO)),
            false => self.path.bounds(duration),
        };
        Bounds::rounded(&self.start.swept(&places))
    }

    /// The same motion, with its clock started `time` later.
    fn after(&self, time: f64) -> Self {
        let path = self.path.after(time);
        Self { start: self.start.moved(path.position), path: Path { position: V::ZERO, ..path }, ..*self }
    }

    /// At least the farthest that it goes on any axis in `duration`.
    #[inline]
    fn travel(&self, duration: f64) -> f64 {
        (self.path.velocity.max_norm() + 0.5 * duration * self.path.acceleration.max_norm()) * duration
    }

    /// How many pieces the path makes in `duration`, not rounded.
    #[inline]
    fn pieces(&self, duration: f64, typical_width: f64) -> f64 {
        self.travel(duration) / (PIECE_WIDTHS * self.start.size().max_norm().max(typical_width))
    }
}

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
    index: Box<dyn BoxIndex<V>>,
    /// A box for each body, then one for each further piece of a long path.
    boxes: Vec<Bounds<V>>,
    still: Vec<bool>,
    /// The body of each further piece.
    owners: Vec<u32>,
    /// For each share of the bodies, those whose paths may be long.
    long: Vec<Vec<u32>>,
    /// Bodies whose pieces end early, and when.
    unfinished: Vec<(u32, f64)>,
    pairs: Vec<[u32; 2]>,
    typical_width: f64,
}

/// What becomes of a path too long for [`MAX_PIECES`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overlong {
    /// Its pieces are made longer.
    Stretch,
    /// Only its first piece is indexed, as a hit will probably end it.
    Defer,
}

impl<V: Vector> fmt::Debug for BroadPhase<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BroadPhase").field("pairs", &self.pairs.len()).finish_non_exhaustive()
    }
}

impl<V: Vector> BroadPhase<V> {
    /// A broad phase with no bodies yet.
    pub fn new(method: Method, simd: Simd) -> Self {
        let (boxes, still, owners, long, unfinished, pairs) = Default::default();
        let index = new_index(method, simd);
        Self { index, boxes, still, owners, long, unfinished, pairs, typical_width: 0.0 }
    }

    /// Every pair among `count` bodies that touches at some moment of the tick, and some that only
    /// come near, in any order. Large inputs use the current rayon pool.
    ///
    /// A pair with a long path may be listed more than once. A pair of bodies that have both stayed
    /// put since the last call may be left out. A box with NaN in its corners meets nothing.
    pub fn find_pairs(&mut self, count: usize, mover: impl Fn(usize) -> Mover<V> + Sync) -> &[[u32; 2]] {
        let mover = &mover;
        let mut sweep = || self.sweep(count, 1.0, Overlong::Stretch, |id| Some(mover(id)));
        if count < CROWD {
            sweep()
        } else {
            rayon::scope(|_| sweep())
        }
        &self.pairs
    }

    /// Indexes the bodies that there are over `duration`, and finds their [`pairs`](Self::pairs).
    pub(crate) fn sweep(
        &mut self,
        count: usize,
        duration: f64,
        overlong: Overlong,
        mover: impl Fn(usize) -> Option<Mover<V>> + Sync,
    ) {
        self.typical_width = typical_width(count, &mover);
        self.bound_whole_paths(count, duration, &mover);
        self.cut_long_paths(duration, overlong, &mover);
        self.pairs.clear();
        self.index.find_pairs(&self.boxes, &self.still, &mut self.pairs);
        if !self.owners.is_empty() {
            let mut pairs = std::mem::take(&mut self.pairs);
            pairs.retain_mut(|pair| {
                *pair = pair.map(|id| self.owner(id));
                pair[0] != pair[1]
            });
            self.pairs = pairs;
        }
    }

    fn bound_whole_paths(
        &mut self,
        count: usize,
        duration: f64,
        mover: &(impl Fn(usize) -> Option<Mover<V>> + Sync),
    ) {
        let workers = Workers::for_bodies(count);
        let (length, least_piece) = (workers.share_length(count), PIECE_WIDTHS * self.typical_width);
        self.boxes.truncate(self.boxes.len() - self.owners.len());
        self.boxes.resize(count, Bounds::empty());
        self.still.resize(count, false);
        self.long.resize_with(workers.shares(), Vec::new);
        self.long.iter_mut().for_each(Vec::clear);
        let shares = self.boxes.chunks_mut(length).zip(self.still.chunks_mut(length)).zip(&mut self.long);
        workers.run(shares.enumerate(), |(share, ((boxes, still), long))| {
            for (id, (bounds, still)) in (share * length..).zip(boxes.iter_mut().zip(still)) {
                let Some(mover) = mover(id) else {
                    (*bounds, *still) = (Bounds::empty(), bounds.is_empty());
                    continue;
                };
                *still = mover.path.is_still() && !mover.fresh && Bounds::rounded(&mover.start) == *bounds;
                if !*still {
                    *bounds = mover.bounds(duration);
                    if mover.travel(duration) > least_piece && !bounds.is_empty() {
                        long.push(id as u32);
                    }
                }
            }
        });
    }

    fn cut_long_paths(
        &mut self,
        duration: f64,
        overlong: Overlong,
        mover: &impl Fn(usize) -> Option<Mover<V>>,
    ) {
        self.owners.clear();
        self.unfinished.clear();
        for (id, mover) in self.long.iter().flatten().filter_map(|&id| Some((id, mover(id as usize)?))) {
            let wanted = mover.pieces(duration, self.typical_width).ceil().max(1.0);
            let (pieces, span) = if wanted > MAX_PIECES && overlong == Overlong::Defer {
                self.unfinished.push((id, duration / wanted));
                (1.0, duration / wanted)
            } else {
                (wanted.min(MAX_PIECES), duration / wanted.min(MAX_PIECES))
            };
            self.boxes[id as usize] = mover.bounds(span);
            for piece in 1..pieces as u32 {
                self.boxes.push(mover.after(span * f64::from(piece)).bounds(span));
                self.owners.push(id);
            }
        }
        self.still.resize(self.boxes.len(), false);
    }

    #[inline]
    fn owner(&self, box_id: u32) -> u32 {
        let bodies = self.boxes.len() - self.owners.len();
        (box_id as usize).checked_sub(bodies).map_or(box_id, |piece| self.owners[piece])
    }

    pub(crate) fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }

    /// The bodies that must be [rerouted](Self::reroute) before the tick ends, and by when.
    pub(crate) fn unfinished(&self) -> &[(u32, f64)] {
        &self.unfinished
    }

    /// Each box that is not strictly inside `room`, with its body. Still bodies are left out.
    pub(crate) fn boxes_leaving(&self, room: &Bounds<V>) -> impl Iterator<Item = (u32, &Bounds<V>)> {
        let leaving = (0..)
            .zip(&self.boxes)
            .filter(|(id, bounds)| !room.surrounds(bounds) && !self.still[*id as usize]);
        leaving.map(|(id, bounds)| (self.owner(id), bounds))
    }

    /// Indexes the next piece of a body's path, of between `least` and `most` seconds, and returns
    /// its bounds and duration. `found` becomes the other bodies that it may meet there.
    pub(crate) fn reroute(
        &mut self,
        id: u32,
        mover: &Mover<V>,
        [least, most]: [f64; 2],
        found: &mut Vec<u32>,
    ) -> (Bounds<V>, f64) {
        let duration = (most / mover.pieces(most, self.typical_width)).max(least).min(most);
        let bounds = mover.bounds(duration);
        self.query(&bounds, found);
        found.retain(|&other| other != id);
        self.index.move_box(id, bounds);
        (bounds, duration)
    }

    /// `found` becomes the bodies that may be in `bounds` at this moment of the tick, perhaps repeated.
    pub(crate) fn query(&self, bounds: &Bounds<V>, found: &mut Vec<u32>) {
        found.clear();
        self.index.query(bounds, found);
        if !self.owners.is_empty() {
            found.iter_mut().for_each(|id| *id = self.owner(*id));
        }
    }
}

/// The median width of a few bodies; endless if that is nothing, so that no path is cut.
fn typical_width<V: Vector>(count: usize, mover: &impl Fn(usize) -> Option<Mover<V>>) -> f64 {
    let sampled = (0..count).step_by(count.div_ceil(WIDTH_SAMPLES).max(1)).filter_map(mover);
    let mut widths: smallvec::SmallVec<[f64; 32]> =
        sampled.map(|mover| mover.start.size().max_norm()).collect();
    widths.sort_unstable_by(f64::total_cmp);
    widths
        .get(widths.len().saturating_sub(1) / 2)
        .copied()
        .filter(|&width| width > 0.0)
        .unwrap_or(f64::INFINITY)
}
