//! broccoli, which is 2D only and builds its tree anew each tick.

use ::broccoli::axgeom::Rect;
use carom::Vector;
use carom_peers::scenes::boxes::Boxes;
use carom_peers::search::{Finder, Pair};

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
