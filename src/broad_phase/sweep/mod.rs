//! Axis lists inside strips, re-sorted every tick.
//!
//! One axis is sorted and swept. The others are cut into strips, so that each box has only a few
//! others within its length, which one vector compare can test.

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
    /// The boxes that are parked, or those that are not, while they are dealt.
    ids: Vec<u32>,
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
            ids: Vec::new(),
            moved: MoveBuffer::default(),
            with_parked: Vec::new(),
        }
    }

    /// Rebuilds the parked set once the waste of not doing so has matched the cost. Returns how
    /// many boxes are in it.
    fn park(&mut self, boxes: &[Bounds<V>], still: &[bool]) -> usize {
        let count = |flags: &[bool]| flags.iter().map(|&flag| u32::from(flag)).sum::<u32>() as usize;
        let could_park = count(still);
        if (could_park as f64) < PARKING_SHARE * boxes.len() as f64 {
            self.is_parked.clear();
            self.parked.clear();
            return 0;
        }
        self.is_parked.resize(boxes.len(), false);
        self.is_parked.iter_mut().zip(still).for_each(|(is_parked, &still)| *is_parked &= still);
        let parked = count(&self.is_parked);
        self.waste += (could_park - parked) + (self.parked.len() - parked);
        if self.waste < could_park {
            return parked;
        }
        still.clone_into(&mut self.is_parked);
        self.waste = 0;
        list_where(still, true, &mut self.ids);
        self.parked.deal(boxes, could_park, |turn| self.ids[turn]);
        self.parked.sort(boxes);
        could_park
    }

    fn find_pairs_with_parked(&mut self, boxes: &[Bounds<V>], still: &[bool], pairs: &mut Vec<[u32; 2]>) {
        let workers = Workers::for_bodies(self.ids.len());
        let length = workers.share_length(self.ids.len());
        let mut shares = std::mem::take(&mut self.with_parked);
        shares.resize_with(workers.shares(), Vec::new);
        workers.run(self.ids.chunks(length).zip(&mut shares), |(ids, found)| {
            for &id in ids.iter().filter(|&&id| !still[id as usize]) {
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
    fn find_pairs(&mut self, boxes: &[Bounds<V>], still: &[bool], pairs: &mut Vec<[u32; 2]>) {
        if self.park(boxes, still) == 0 {
            self.active.deal(boxes, boxes.len(), |turn| turn as u32);
        } else {
            list_where(&self.is_parked, false, &mut self.ids);
            self.active.deal(boxes, self.ids.len(), |turn| self.ids[turn]);
            self.find_pairs_with_parked(boxes, still, pairs);
        }
        self.active.sort_and_sweep(boxes, pairs);
        self.moved.restart(boxes.len(), self.active.typical_width());
    }

    fn move_box(&mut self, id: u32, bounds: Bounds<V>) {
        self.moved.set(id, bounds);
    }

    fn query(&self, bounds: &Bounds<V>, found: &mut Vec<u32>) {
        self.active.query(bounds, |id| found.push(id));
        self.query_parked(bounds, |id| found.push(id));
        found.retain(|&id| !self.moved.has(id));
        self.moved.query(bounds, found);
    }
}

/// Makes `ids` the places where `flags` is as `wanted`, skipping eight at a time where none is.
fn list_where(flags: &[bool], wanted: bool, ids: &mut Vec<u32>) {
    ids.clear();
    let (words, rest) = flags.as_chunks::<8>();
    for (first, word) in (0..).step_by(8).zip(words) {
        let mut matches = u64::from_le_bytes(word.map(|flag| u8::from(flag == wanted)));
        while matches != 0 {
            ids.push(first + matches.trailing_zeros() / 8);
            matches &= matches - 1;
        }
    }
    ids.extend((8 * words.len() as u32..).zip(rest).filter(|(_, flag)| **flag == wanted).map(|(id, _)| id));
}
