//! The pairs of a simulation, which last from tick to tick.
//!
//! A box covers several ticks of its body's path, so the axis lists are in order, and their pairs are complete, until
//! the boxes expire. Until then only the bodies that change course are looked at. These are neighbour lists with a
//! skin (Verlet, 1967; Smallenburg, Eur. Phys. J. E 45, 2022).

use super::adjacency::Adjacency;
use super::swept::{Paths, median, typical_width};
use super::{AHEAD, Bounds, BroadPhase, IdSet, Mover, Workers, prefetch};
use crate::geometry::{Aabb, OrientedBox, Vector};

/// Boxes last for as long as it takes this share of the moving bodies to change course. Each that leaves its box costs
/// a search, which is the price of sorting about ten.
const CHURN: f64 = 0.3;

/// They last for no more than a typical body takes to move by this share of its width, since longer ones make more pairs
/// and take more memory.
const TRAVEL_OF_WIDTH: f64 = 0.3;

/// Nor for more ticks than this, by which a sweep costs next to nothing.
const MAX_TICKS: f64 = 16.0;

/// The fixed cost of a sweep is about that of so many more boxes.
const SWEEP_OVERHEAD: usize = 32;

/// One id in this many is kept free, so that a newcomer needs no sweep.
const SPARE_IDS: usize = 64;

/// From about this many bodies, the index no longer fits in a core's own cache, and it pays to fetch ahead of a search.
const UNCACHED: usize = 1 << 15;

/// The bodies of a simulation, as a tick begins.
pub(crate) trait Bodies<V: Vector>: Sync {
    fn count(&self) -> usize;

    /// Those that move, or have changed since they were last found to [stand](Proposer::standing), in order.
    fn active(&self) -> &[u32];

    /// One that is there and is no wall, for a `duration`.
    fn mover(&self, id: u32, duration: f64) -> Option<Mover<V>>;

    /// Starts to fetch what [`mover`](Self::mover) reads.
    fn prefetch(&self, _id: u32) {}

    /// The box of a static one that an upright box would fit badly, and whether it has just been put there.
    fn slant(&self, id: u32) -> Option<(OrientedBox<V>, bool)>;
}

pub(crate) struct Proposer<V: Vector> {
    /// It holds each body where that is, at any moment of the tick and after it.
    pub index: BroadPhase<V>,
    /// The space in which a box is clear of the arena's walls. Those are the first bodies, two for each axis.
    room: Option<Bounds<V>>,
    adjacency: Adjacency,
    /// The seconds of a tick, and how many more ticks the boxes last after this one.
    tick: f64,
    ticks_left: u32,
    /// Whether this tick began with a sweep.
    has_swept: bool,
    /// The bodies that have been rerouted since the tick began, each with the number of pairs that are older than its own.
    rerouted: Vec<(u32, usize)>,
    /// How many there have been. They are not listed if the boxes expire with the tick.
    reroutes: usize,
    /// The bodies whose boxes do not hold their paths until the others expire. The next tick begins with them.
    unbounded: IdSet,
    /// Those whose boxes do not hold to its end, each with the time by which it must be rerouted.
    unfinished: Vec<(u32, f64)>,
    /// Buffers that are reused.
    nearby: Vec<u32>,
    seen: IdSet,
}

impl<V: Vector> Proposer<V> {
    pub fn new(index: BroadPhase<V>, arena: Option<Aabb<V>>) -> Self {
        let (adjacency, tick, ticks_left, has_swept, rerouted, reroutes, unbounded, unfinished, nearby, seen) =
            Default::default();
        let room = arena.as_ref().map(Bounds::within);
        Self {
            index,
            room,
            adjacency,
            tick,
            ticks_left,
            has_swept,
            rerouted,
            reroutes,
            unbounded,
            unfinished,
            nearby,
            seen,
        }
    }

    /// Has the next tick begin with a sweep.
    pub fn expire(&mut self) {
        self.ticks_left = 0;
    }

    /// Finds the [`pairs`](Self::pairs) for a `tick` of so many seconds. `edited` are the bodies whose paths or shapes have
    /// changed since they were last indexed.
    pub fn propose(&mut self, bodies: &impl Bodies<V>, edited: &[u32], tick: f64) {
        let changes =
            self.reroutes + edited.len() + self.unbounded.ids().len() + self.index.swept.further_pieces();
        let churn = changes as f64 / (bodies.active().len() + SWEEP_OVERHEAD) as f64;
        self.has_swept = self.ticks_left == 0 || churn > CHURN || bodies.count() > self.index.swept.bodies();
        self.tick = tick;
        self.unfinished.clear();
        if self.has_swept {
            self.sweep(bodies, churn)
        } else {
            self.revise(bodies, edited)
        }
        self.rerouted.clear();
        self.reroutes = 0;
    }

    /// Gives each active body a new box. `churn` is the share of them that changed course in the last tick.
    fn sweep(&mut self, bodies: &impl Bodies<V>, churn: f64) {
        let (index, active, tick) = (&mut self.index, bodies.active(), self.tick);
        let upright =
            |id: u32, duration: f64| bodies.mover(id, duration).filter(|_| bodies.slant(id).is_none());
        let width = typical_width(bodies.count(), |id| upright(id, tick));
        let travel = median(active.len(), |turn| Some(bodies.mover(active[turn], tick)?.travel(tick)));
        let ticks = (CHURN / churn).min(TRAVEL_OF_WIDTH * width / travel.unwrap_or(0.0)).min(MAX_TICKS);
        self.ticks_left = (ticks as u32).saturating_sub(1);
        let duration = tick * f64::from(self.ticks_left + 1);

        self.adjacency.forget_all(&index.swept.moving);
        let known = index.swept.bodies();
        let count = if bodies.count() > known { bodies.count() + bodies.count() / SPARE_IDS } else { known };

        let paths = Paths::Open { tick, travel: travel.unwrap_or(0.0) };
        index.swept.update(count, active, [duration, width], paths, &|id| upright(id, duration));
        index.sweep(|id| bodies.slant(id));
        if let Some(room) = &self.room {
            for &id in &index.swept.moving {
                let walls = walls_reached(&index.swept.boxes[id as usize], room);
                walls.for_each(|wall| index.pairs.push([index.swept.owner(id), wall]));
            }
        }
        self.unbounded.clear();
        index.swept.fast.iter().for_each(|&id| self.unbounded.insert(id));
        self.unfinished.extend(&index.swept.unfinished);
    }

    /// Keeps the boxes, and replaces the pairs of the bodies that have changed.
    fn revise(&mut self, bodies: &impl Bodies<V>, edited: &[u32]) {
        self.ticks_left -= 1;
        edited.iter().for_each(|&id| self.unbounded.insert(id));
        let (duration, mut nearby) = (self.tick + self.time_left(), std::mem::take(&mut self.nearby));
        let ids = self.unbounded.take();
        for (turn, &id) in ids.iter().enumerate() {
            if bodies.active().len() >= UNCACHED && turn % AHEAD == 0 {
                self.prefetch_searches(bodies, &ids[turn..]);
            }
            let Some(mover) = bodies.mover(id, duration) else { continue };
            let covered = self.cover(id, &mover, [0.0, self.tick], false, &mut nearby);
            self.unfinished.extend((covered < self.tick).then_some((id, covered)));
            self.list_pairs(id, &nearby);
        }
        self.nearby = nearby;
        self.drop_outdated_pairs();
    }

    /// Starts to fetch the lists that the next few of some bodies will search, and the records of the few after them.
    fn prefetch_searches(&self, bodies: &impl Bodies<V>, ids: &[u32]) {
        let mut lots = ids.chunks(AHEAD);
        let (next, later) = (lots.next().unwrap_or_default(), lots.next().unwrap_or_default());
        for &id in later {
            bodies.prefetch(id);
            self.prefetch(id);
        }
        next.iter().for_each(|&id| self.prefetch_neighbours(id));
        self.index.prefetch_around(next);
    }

    /// Of two bodies that have changed, the later has found the earlier in its new box. So only its pairs count.
    fn drop_outdated_pairs(&mut self) {
        let (pairs, seen) = (&mut self.index.pairs, &mut self.seen);
        let (mut end, mut first_kept) = (pairs.len(), pairs.len());
        let runs = self.rerouted.iter().rev().map(|&(id, start)| (Some(id), start));
        for (id, start) in runs.chain([(None, 0)]) {
            for place in (start..std::mem::replace(&mut end, start)).rev() {
                let pair @ [a, b] = pairs[place];
                pairs[first_kept - 1] = pair;
                first_kept -= usize::from(!seen.contains(a) & !seen.contains(b));
            }
            id.into_iter().for_each(|id| seen.insert(id));
        }
        pairs.drain(..first_kept);
        seen.clear();
    }

    /// The pairs that may meet before the boxes expire. Some may be repeated.
    pub fn pairs(&self) -> &[[u32; 2]] {
        &self.index.pairs
    }

    /// The seconds for which the boxes last after this tick.
    pub fn time_left(&self) -> f64 {
        self.tick * f64::from(self.ticks_left)
    }

    /// Replaces the pairs with those that are `near`. The others cannot meet in that time on the paths that they have.
    pub fn keep<'a>(&mut self, near: impl Iterator<Item = &'a [[u32; 2]]>) {
        self.index.pairs.clear();
        near.for_each(|pairs| self.index.pairs.extend(pairs));
    }

    /// The bodies that must be [rerouted](Self::reroute) before the tick ends, and by when.
    pub fn unfinished(&self) -> &[(u32, f64)] {
        &self.unfinished
    }

    /// The active bodies that this tick's sweep, if any, has found to stand still or to be absent.
    pub fn standing(&self) -> impl Iterator<Item = u32> {
        self.has_swept.then(|| self.index.swept.standing()).into_iter().flatten()
    }

    /// After a sweep, lists each moving body's pairs while another thread starts on `job`.
    pub fn list_neighbours_beside(&mut self, workers: Workers, job: impl FnOnce(&Self) + Send) {
        if !self.has_swept {
            return job(self);
        }
        let (mut adjacency, BroadPhase { swept, pairs, .. }) =
            (std::mem::take(&mut self.adjacency), &self.index);
        workers.join(|| adjacency.list(swept.boxes.len(), &swept.moving, pairs), || job(self));
        self.adjacency = adjacency;
    }

    /// Indexes the next piece of a body's path, and returns its duration. `found` becomes the other bodies that it may meet there.
    ///
    /// The piece lasts for at least `most` seconds, or if the body is fast, for `least`. `mover` must hold until the boxes expire.
    #[inline]
    pub fn reroute(&mut self, id: u32, mover: &Mover<V>, span: [f64; 2], found: &mut Vec<u32>) -> f64 {
        self.reroutes += 1;
        if self.reroutes > self.index.swept.moving.len() + SWEEP_OVERHEAD {
            // Or one that rattles would fill the memory with its pairs.
            self.expire();
        }
        self.cover(id, mover, span, true, found)
    }

    /// Replaces the pairs of a body that has just been rerouted with those that are `near`, for the ticks to come.
    #[inline]
    pub fn list_pairs(&mut self, id: u32, near: &[u32]) {
        self.rerouted.push((id, self.index.pairs.len()));
        self.index.pairs.extend(near.iter().map(|&other| [id, other]));
    }

    /// A body that leaves its box only in a later tick `may_wait` for the next, which searches in the order of memory.
    #[inline]
    fn cover(
        &mut self,
        id: u32,
        mover: &Mover<V>,
        [least, most]: [f64; 2],
        may_wait: bool,
        found: &mut Vec<u32>,
    ) -> f64 {
        let (width, known) = (self.index.swept.typical_width, self.index.bounds_of(id));
        let mut duration = most + self.time_left();
        let is_fast = mover.is_long(duration, width);
        let mut is_inside = !is_fast && known.surrounds(&mover.bounds(duration));
        if !is_inside && (is_fast || (may_wait && duration > most)) {
            self.unbounded.insert(id);
            duration = (most / mover.pieces(most, width)).max(least).min(most);
            is_inside = known.surrounds(&mover.bounds(duration));
        }
        if let Some(neighbours) = self.adjacency.of(id).filter(|_| is_inside) {
            found.clear();
            // A list is too short to be worth a call to copy it.
            found.extend(neighbours.iter().copied());
        } else if is_fast {
            self.search(id, [known, mover.bounds(duration)], found);
        } else {
            let lasting = || mover.loose_bounds(most + self.time_left(), self.index.swept.skin);
            self.search(id, [known, if is_inside { known } else { lasting() }], found);
            self.adjacency.set(id, found);
        }
        duration
    }

    /// Moves a body from one box to another, and finds what overlaps it there.
    fn search(&mut self, id: u32, [from, to]: [Bounds<V>; 2], found: &mut Vec<u32>) {
        self.index.query(&to, found);
        found.retain(|&other| other != id);
        if from != to {
            self.index.move_box(id, to);
            // Those that it did not reach before do not have it in their lists.
            let strangers = found.iter().filter(|&&other| !self.index.bounds_of(other).overlaps(&from));
            strangers.for_each(|&other| self.adjacency.add(other, id));
            self.adjacency.forget(id);
        }
        found.extend(self.room.iter().flat_map(|room| walls_reached(&to, room)));
    }

    /// Starts to fetch what [`reroute`](Self::reroute) reads first.
    #[inline]
    pub fn prefetch(&self, id: u32) {
        self.index.swept.boxes.get(id as usize).inspect(|bounds| prefetch(*bounds));
        self.adjacency.prefetch_start(id);
    }

    #[inline]
    pub fn prefetch_neighbours(&self, id: u32) {
        self.adjacency.prefetch_list(id);
    }

    /// The bodies whose boxes overlap this one's, if they are known.
    #[inline]
    pub fn neighbours(&self, id: u32) -> &[u32] {
        self.adjacency.of(id).unwrap_or_default()
    }
}

/// The ids of the walls that `bounds` reaches.
#[inline]
fn walls_reached<V: Vector>(bounds: &Bounds<V>, room: &Bounds<V>) -> impl Iterator<Item = u32> {
    let axes = 0..if room.surrounds(bounds) { 0 } else { V::DIM };
    let sides =
        axes.flat_map(|axis| [bounds.min[axis] <= room.min[axis], bounds.max[axis] >= room.max[axis]]);
    (0..).zip(sides).filter_map(|(wall, reached)| reached.then_some(wall))
}
