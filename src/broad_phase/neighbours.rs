//! Sorted neighbours: the boxes sit in a skip list per axis, by their least corner.
//!
//! Whatever overlaps a box starts no later than the box ends, and no more than the largest width
//! before it starts. A move is a removal and an insertion.

use std::collections::BTreeSet;

use super::skip_list::SkipList;
use super::{Bounds, BoxIndex};
use crate::geometry::Vector;

/// About how many boxes count their neighbours to choose the axis.
const PROBES: usize = 16;
/// How far a box may outgrow the ordinary ones, as on a bounce, before it counts as wide.
const HEADROOM: f32 = 2.0;

pub(super) struct Neighbours<V: Vector> {
    boxes: Vec<Bounds<V>>,
    lists: Vec<SkipList>,
    /// The axis that is searched in this tick. The other lists catch up with moves in the next.
    axis: usize,
    /// No box is wider than this on that axis, except those in `wide`.
    max_width: f32,
    /// The few widest boxes. A query tries each, so that one wall does not lengthen every search.
    wide: BTreeSet<u32>,
}

impl<V: Vector> Default for Neighbours<V> {
    fn default() -> Self {
        let lists = (0..V::DIM).map(|_| SkipList::default()).collect();
        Self { boxes: Vec::new(), lists, axis: 0, max_width: 0.0, wide: BTreeSet::new() }
    }
}

impl<V: Vector> Neighbours<V> {
    fn listed(&self) -> impl Iterator<Item = (u32, &Bounds<V>)> {
        (0..).zip(&self.boxes).filter(|(_, bounds)| !bounds.is_empty())
    }

    /// The axis on which a sample of the boxes has the fewest neighbours.
    fn emptiest_axis(&self) -> usize {
        let neighbours = |&axis: &usize| -> usize {
            let probes = self.listed().step_by(self.boxes.len() / PROBES + 1);
            probes.map(|(id, bounds)| self.lists[axis].after(id, bounds.max[axis]).count()).sum()
        };
        (0..V::DIM).min_by_key(neighbours).unwrap_or(0)
    }

    /// How many boxes may be set apart as wide: trying them costs about as much as a search.
    fn wide_quota(&self) -> usize {
        self.boxes.len().isqrt()
    }

    fn set_wide_boxes_apart(&mut self) {
        let mut widths: Vec<f32> = self.listed().map(|(_, bounds)| bounds.width(self.axis)).collect();
        self.max_width = match widths.len().checked_sub(self.wide_quota() + 1) {
            Some(rank) => HEADROOM * *widths.select_nth_unstable_by(rank, f32::total_cmp).1,
            None => 0.0,
        };
        self.wide = self.listed().filter(|(_, bounds)| self.is_wide(bounds)).map(|(id, _)| id).collect();
    }

    fn is_wide(&self, bounds: &Bounds<V>) -> bool {
        bounds.width(self.axis) > self.max_width
    }
}

impl<V: Vector> BoxIndex<V> for Neighbours<V> {
    fn find_pairs(&mut self, boxes: &[Bounds<V>], _moving: &[u32], pairs: &mut Vec<[u32; 2]>) {
        boxes.clone_into(&mut self.boxes);
        for (axis, list) in self.lists.iter_mut().enumerate() {
            list.resize(boxes.len());
            (0..).zip(boxes).for_each(|(id, bounds)| list.set(id, key(bounds, axis)));
        }
        self.axis = self.emptiest_axis();
        self.set_wide_boxes_apart();
        // Every box looks forwards, so none needs to look back.
        for (id, bounds) in self.listed() {
            let neighbours = self.lists[self.axis].after(id, bounds.max[self.axis]);
            pairs.extend(
                neighbours.filter(|&other| boxes[other as usize].overlaps(bounds)).map(|other| [id, other]),
            );
        }
    }

    fn move_box(&mut self, id: u32, bounds: Bounds<V>) {
        self.boxes[id as usize] = bounds;
        self.lists[self.axis].set(id, key(&bounds, self.axis));
        if self.is_wide(&bounds) && self.wide.insert(id) && self.wide.len() > 2 * self.wide_quota() {
            self.set_wide_boxes_apart();
        }
    }

    fn moved_box(&self, id: u32) -> Option<Bounds<V>> {
        Some(self.boxes[id as usize])
    }

    fn query(&self, _: &[Bounds<V>], bounds: &Bounds<V>, found: &mut Vec<u32>) {
        // Widths and this difference are both rounded, so step outwards past each.
        let first = (bounds.min[self.axis] - self.max_width.next_up()).next_down();
        let candidates =
            self.lists[self.axis].between(first, bounds.max[self.axis]).chain(self.wide.iter().copied());
        found.extend(candidates.filter(|&id| self.boxes[id as usize].overlaps(bounds)));
    }
}

fn key<V: Vector>(bounds: &Bounds<V>, axis: usize) -> Option<f32> {
    (!bounds.is_empty()).then(|| bounds.min[axis])
}
