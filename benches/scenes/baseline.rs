//! The baseline: a plain scalar sweep along one axis.

use carom::{Aabb, Vector};

use super::boxes::MovingBox;

/// Sorts swept boxes by their least x, and tests each against those that start before it ends.
#[derive(Default)]
pub struct OneAxisSweep<V> {
    /// Kept from tick to tick, so that the sort finds it nearly in order.
    list: Vec<(Aabb<V>, u32)>,
}

impl<V: Vector> OneAxisSweep<V> {
    /// Appends the pairs whose swept boxes overlap. Every call must be given the same number of bodies.
    pub fn find_pairs(&mut self, bodies: &[MovingBox<V>], pairs: &mut Vec<[u32; 2]>) {
        if self.list.is_empty() {
            self.list.extend(bodies.iter().map(MovingBox::swept).zip(0..));
        }
        for (bounds, id) in &mut self.list {
            *bounds = bodies[*id as usize].swept();
        }
        self.list.sort_unstable_by(|a, b| a.0.min[0].total_cmp(&b.0.min[0]));
        for (place, (a, a_id)) in self.list.iter().enumerate() {
            for (b, b_id) in self.list[place + 1..].iter().take_while(|(b, _)| b.min[0] <= a.max[0]) {
                // `&`, since a branch on each comparison would be mispredicted half the time.
                let meet = |axis: usize| (a.min[axis] <= b.max[axis]) & (b.min[axis] <= a.max[axis]);
                if (1..V::DIM).fold(true, |all, axis| all & meet(axis)) {
                    pairs.push([*a_id, *b_id]);
                }
            }
        }
    }
}
