//! The reference: every box against every other.

use super::{Bounds, BoxIndex};
use crate::geometry::Vector;

#[derive(Default)]
pub(super) struct Brute<V: Vector> {
    boxes: Vec<Bounds<V>>,
}

impl<V: Vector> BoxIndex<V> for Brute<V> {
    fn find_pairs(&mut self, boxes: &[Bounds<V>], _moving: &[u32], pairs: &mut Vec<[u32; 2]>) {
        boxes.clone_into(&mut self.boxes);
        for (id, bounds) in (0..).zip(boxes) {
            pairs.extend(overlapping(&boxes[..id as usize], bounds).map(|earlier| [earlier, id]));
        }
    }

    fn move_box(&mut self, id: u32, bounds: Bounds<V>) {
        self.boxes[id as usize] = bounds;
    }

    fn moved_box(&self, id: u32) -> Option<Bounds<V>> {
        Some(self.boxes[id as usize])
    }

    fn query(&self, _: &[Bounds<V>], bounds: &Bounds<V>, found: &mut Vec<u32>) {
        found.extend(overlapping(&self.boxes, bounds));
    }
}

fn overlapping<V: Vector>(boxes: &[Bounds<V>], bounds: &Bounds<V>) -> impl Iterator<Item = u32> {
    (0..).zip(boxes).filter(|(_, other)| other.overlaps(bounds)).map(|(id, _)| id)
}
