//! The broad phases behind one trait. Each starts from the same f64 boxes and steps.
//!
//! The peers work in f32. Rounding to the nearest keeps order, so boxes that touched still do.

use broccoli::axgeom::Rect;
use carom::Vector;
use carom::broad_phase::BroadPhase;

use crate::scenes::baseline::OneAxisSweep;
use crate::scenes::boxes::Boxes;

pub type Pair = [u32; 2];

pub trait Finder<V>: Send {
    /// The pairs of one tick. `spare` is an empty buffer, for a finder that has none of its own.
    fn find_pairs<'a>(&'a mut self, boxes: &Boxes<V>, spare: &'a mut Vec<Pair>) -> &'a [Pair];

    /// Whether it reports a pair only when a box changes, and leaves its caller to remember the
    /// rest. That bookkeeping is not timed, which favours the finder.
    fn reports_changes_only(&self) -> bool {
        false
    }
}

impl<V: Vector> Finder<V> for BroadPhase<V> {
    fn find_pairs<'a>(&'a mut self, boxes: &Boxes<V>, _: &'a mut Vec<Pair>) -> &'a [Pair] {
        boxes.pairs_from(self)
    }
}

impl<V: Vector> Finder<V> for OneAxisSweep<V> {
    fn find_pairs<'a>(&'a mut self, boxes: &Boxes<V>, pairs: &'a mut Vec<Pair>) -> &'a [Pair] {
        self.find_pairs(&boxes.bodies, pairs);
        pairs
    }
}

/// broccoli, which is 2D only and builds its tree anew each tick.
#[derive(Default)]
pub struct Broccoli {
    /// Left in the order of the last tree, which makes the next one quicker to build.
    rects: Vec<(Rect<f32>, u32)>,
}

impl<V: Vector> Finder<V> for Broccoli {
    fn find_pairs<'a>(&'a mut self, boxes: &Boxes<V>, pairs: &'a mut Vec<Pair>) -> &'a [Pair] {
        let rect = |id: u32| {
            let carom::Aabb { min, max } = boxes.bodies[id as usize].swept();
            broccoli::rect(min[0] as f32, max[0] as f32, min[1] as f32, max[1] as f32)
        };
        if self.rects.is_empty() {
            self.rects.extend((0..boxes.bodies.len() as u32).map(|id| (rect(id), id)));
        }
        self.rects.iter_mut().for_each(|(bounds, id)| *bounds = rect(*id));
        broccoli::Tree::new(&mut self.rects).find_colliding_pairs(|a, b| pairs.push([a.1, b.1]));
        pairs
    }
}
