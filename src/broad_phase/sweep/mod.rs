//! Axis lists inside strips, sorted anew at each sweep.
//!
//! One axis is sorted and swept. The others are cut into strips, so that each box has only a few
//! others within its length, which one vector compare can test.

mod columns;
mod kernel;
mod layout;
mod move_buffer;
mod planner;
mod strip;
mod strips;

use super::{Bounds, BoxIndex, Simd, Workers};
use crate::geometry::Vector;
use kernel::Kernel;
use move_buffer::MoveBuffer;
use strips::Strips;

/// Still boxes are indexed apart once they are this share of all. A query costs a moving box about
/// what sorting costs two.
const PARKING_SHARE: f64 = 0.67;

pub(super) struct Sweep<V: Vector> {
    active: Strips<V>,
    /// Boxes that were still when they were last sorted. One that has since moved is ignored there.
    parked: Strips<V>,
    is_parked: Vec<bool>,
    /// The boxes sorted in vain, or searched in vain, since `parked` was built.
    waste: usize,
    /// The boxes that are not parked.
    loose: Vec<u32>,
    moved: MoveBuffer<V>,
    /// For each share of the moving boxes, their pairs with parked ones.
    with_parked: Vec<Vec<[u32; 2]>>,
}

impl<V: Vector> Sweep<V> {
    pub fn new(simd: Simd) -> Self {
        let (active, parked) = (Strips::new(Kernel::new(simd)), Strips::new(Kernel::new(simd)));
        Self {
            active,
            parked,
            is_parked: Vec::new(),
            waste: 0,
            loose: Vec::new(),
            moved: MoveBuffer::default(),
            with_parked: Vec::new(),
        }
    }

    /// Frees the parked boxes that move, and rebuilds the parked set once the waste of not doing so has
    /// matched the cost. Returns whether there is such a set.
    fn park(&mut self, boxes: &[Bounds<V>], moving: &[u32]) -> bool {
        let (count, still) = (boxes.len() as u32, boxes.len() - moving.len());
        if (still as f64) < PARKING_SHARE * f64::from(count) {
            self.is_parked.clear();
            self.loose.clear();
            self.parked.clear();
            return false;
        }
        self.loose.retain(|&id| id < count);
        self.loose.extend(self.is_parked.len() as u32..count);
        self.is_parked.resize(boxes.len(), false);
        self.loose.extend(moving.iter().filter(|&&id| std::mem::take(&mut self.is_parked[id as usize])));

        let parked = boxes.len() - self.loose.len();
        self.waste += (still - parked) + (self.parked.len() - parked);
        if self.waste >= still {
            self.waste = 0;
            self.is_parked.fill(true);
            moving.iter().for_each(|&id| self.is_parked[id as usize] = false);
            moving.clone_into(&mut self.loose);
            let ids: Vec<u32> = (0..count).filter(|&id| self.is_parked[id as usize]).collect();
            self.parked.deal(boxes, ids.len(), |turn| ids[turn]);
            self.parked.sort(boxes);
        }
        true
    }

    fn find_pairs_with_parked(&mut self, boxes: &[Bounds<V>], moving: &[u32], pairs: &mut Vec<[u32; 2]>) {
        let workers = Workers::for_bodies(moving.len());
        let mut shares = std::mem::take(&mut self.with_parked);
        shares.resize_with(workers.shares(), Vec::new);
        workers.run(moving.chunks(workers.share_length(moving.len())).zip(&mut shares), |(ids, found)| {
            for &id in ids {
                self.query_parked(&boxes[id as usize], |other| found.push([id, other]));
            }
        });
        shares.iter_mut().for_each(|found| pairs.append(found));
        self.with_parked = shares;
    }

    #[inline]
    fn query_parked(&self, bounds: &Bounds<V>, mut visit: impl FnMut(u32)) {
        self.parked.query(bounds, |id| {
            if self.is_parked.get(id as usize) == Some(&true) {
                visit(id);
            }
        });
    }
}

impl<V: Vector> BoxIndex<V> for Sweep<V> {
    fn find_pairs(&mut self, boxes: &[Bounds<V>], moving: &[u32], pairs: &mut Vec<[u32; 2]>) {
        if self.park(boxes, moving) {
            self.active.deal(boxes, self.loose.len(), |turn| self.loose[turn]);
            self.find_pairs_with_parked(boxes, moving, pairs);
        } else {
            self.active.deal(boxes, boxes.len(), |turn| turn as u32);
        }
        self.active.sort_and_sweep(boxes, pairs);
        self.moved.restart(boxes.len(), self.active.typical_width());
    }

    fn move_box(&mut self, id: u32, bounds: Bounds<V>) {
        self.moved.set(id, bounds);
    }

    fn moved_box(&self, id: u32) -> Option<Bounds<V>> {
        self.moved.get(id)
    }

    fn query(&self, boxes: &[Bounds<V>], bounds: &Bounds<V>, found: &mut Vec<u32>) {
        let mut add = |id: u32| found.extend((!self.moved.has(id)).then_some(id));
        self.active.query_in(boxes, bounds, &mut add);
        self.query_parked(bounds, add);
        self.moved.query(bounds, found);
    }

    fn prefetch_around(&self, boxes: &[Bounds<V>], ids: &[u32]) {
        self.active.prefetch_in(boxes, ids.iter().map(|&id| boxes[id as usize]));
    }

    fn in_spatial_order(&self, visit: &mut dyn FnMut(u32)) {
        self.active.ids().for_each(visit);
    }
}
