//! The methods without a simulation around them, for benchmarks. No part of the stable API.

use super::{Bounds, BoxIndex, Method, Simd, new_index};
use crate::geometry::{Aabb, Vector};

/// One method, over bare boxes.
pub struct Bare<V: Vector> {
    index: Box<dyn BoxIndex<V>>,
    boxes: Vec<Bounds<V>>,
    all: Vec<u32>,
}

impl<V: Vector> Bare<V> {
    /// An index that will be given `count` boxes. It has taken no memory of its own yet.
    pub fn new(method: Method, count: usize) -> Self {
        let boxes = vec![Bounds::empty(); count];
        Self { index: new_index(method, Simd::Auto), boxes, all: (0..count as u32).collect() }
    }

    /// Indexes `boxes` for a new tick, and appends their overlapping pairs.
    pub fn find_pairs(&mut self, boxes: &[Aabb<V>], pairs: &mut Vec<[u32; 2]>) {
        self.boxes.iter_mut().zip(boxes).for_each(|(bounds, exact)| *bounds = Bounds::around(exact));
        self.index.find_pairs(&self.boxes, &self.all, pairs);
    }

    /// Moves one box within the tick.
    pub fn update(&mut self, id: u32, to: &Aabb<V>) {
        self.index.move_box(id, Bounds::around(to));
    }
}
