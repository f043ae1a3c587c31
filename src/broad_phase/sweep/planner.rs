//! When the layout is planned anew, and from which boxes.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::layout::Layout;
use crate::broad_phase::Bounds;
use crate::geometry::Vector;

/// A layout is kept for this many deals, unless the boxes change.
const DEALS_A_PLAN: u32 = 32;

/// The factors by which their number, or their typical width, must change for that.
const COUNT_CHANGE: f32 = 1.25;
const WIDTH_CHANGE: f32 = 2.0;

/// Boxes looked at on every deal, to notice a change of width.
const GLANCE: usize = 15;

#[derive(Default)]
pub(super) struct Planner<V: Vector> {
    deals_left: u32,
    /// The number of boxes and their typical width at the last plan.
    count: usize,
    width: f32,
    sample: Vec<Bounds<V>>,
    scratch: Vec<f32>,
}

impl<V: Vector> Planner<V> {
    pub fn update(&mut self, layout: &mut Layout, count: usize, box_at: impl Fn(usize) -> Bounds<V>) {
        self.draw(GLANCE, count, &box_at);
        self.sample.sort_unstable_by(|a, b| a.greatest_width().total_cmp(&b.greatest_width()));
        let width = self.sample.get(self.sample.len() / 2).map_or(0.0, Bounds::greatest_width);
        let differ = |a: f32, b: f32, factor: f32| a.max(b) > factor * a.min(b);
        let has_changed =
            differ(count as f32, self.count as f32, COUNT_CHANGE) || differ(width, self.width, WIDTH_CHANGE);
        if self.deals_left == 0 || has_changed {
            self.draw(Layout::sample_size(count), count, &box_at);
            *layout = layout.plan(&mut self.sample, count, &mut self.scratch);
            (self.deals_left, self.count, self.width) = (DEALS_A_PLAN, count, width);
        }
        self.deals_left -= 1;
    }

    /// Samples at random, since an even stride could fall in step with a grid of bodies, and would
    /// never take two neighbours from a list in spatial order.
    fn draw(&mut self, size: usize, count: usize, box_at: &impl Fn(usize) -> Bounds<V>) {
        let mut random = Pcg32::seed_from_u64(0);
        let turns = (0..size.min(count)).map(|_| random.next_u32() as usize % count);
        self.sample.clear();
        self.sample.extend(turns.map(box_at).filter(|bounds| !bounds.is_empty()));
    }
}
