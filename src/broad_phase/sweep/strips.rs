//! A set of boxes dealt into strips.

use super::kernel::{Kernel, with_kernel};
use super::layout::Layout;
use super::strip::{Entry, Sorter, Strip};
use crate::broad_phase::{Bounds, Crew};
use crate::geometry::Vector;

/// A layout is kept for this many deals, unless the work that it gives changes by a quarter.
const DEALS_A_PLAN: u32 = 32;

/// Boxes are dealt this many at a time.
const RUN: usize = 256;

pub(super) struct Strips<V: Vector> {
    kernel: Kernel,
    layout: Layout,
    planner: Planner<V>,
    count: usize,
    strips: Vec<Strip>,
    /// For each thread, the ids that it dealt to each strip.
    hands: Vec<Vec<Vec<u32>>>,
    /// For each share of the strips, its buffers and its pairs.
    shares: Vec<(Sorter<V>, Vec<[u32; 2]>)>,
}

/// When and from what the layout is planned.
#[derive(Default)]
struct Planner<V: Vector> {
    deals_left: u32,
    /// The number of boxes and their typical width at the last plan.
    count: usize,
    width: f32,
    sample: Vec<Bounds<V>>,
    scratch: Vec<f32>,
}

impl<V: Vector> Planner<V> {
    /// Boxes looked at on every deal, to notice a change of size.
    const GLANCE: usize = 15;

    fn update(
        &mut self,
        layout: &mut Layout,
        boxes: &[Bounds<V>],
        count: usize,
        chosen: &impl Fn(usize) -> bool,
    ) {
        self.draw(Self::GLANCE, boxes, count, chosen);
        self.sample.sort_unstable_by(|a, b| a.greatest_width().total_cmp(&b.greatest_width()));
        let width = self.sample.get(self.sample.len() / 2).map_or(0.0, Bounds::greatest_width);
        let has_changed = count.abs_diff(self.count) > self.count / 4
            || width > 2.0 * self.width
            || width < 0.5 * self.width;
        if self.deals_left == 0 || has_changed {
            self.draw(Layout::sample_size(count), boxes, count, chosen);
            *layout = Layout::plan(&mut self.sample, count, &mut self.scratch);
            (self.deals_left, self.count, self.width) = (DEALS_A_PLAN, count, width);
        }
        self.deals_left -= 1;
    }

    /// Takes the first chosen box of each of about `size` stretches. Each search starts at a
    /// scrambled place, since an even stride could fall in step with a grid of bodies.
    fn draw(&mut self, size: usize, boxes: &[Bounds<V>], count: usize, chosen: &impl Fn(usize) -> bool) {
        let stride = (boxes.len() / size.min(count).max(1)).max(1);
        self.sample.clear();
        self.sample.extend((0..boxes.len()).step_by(stride).filter_map(|start| {
            let (end, scrambled) =
                ((start + stride).min(boxes.len()), (start as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40);
            let from = start + scrambled.pow(2) as usize % 0xff_fffd % (end - start);
            (from..end).chain(start..from).find(|&id| chosen(id) && !boxes[id].is_empty()).map(|id| boxes[id])
        }));
    }
}

impl<V: Vector> Strips<V> {
    pub fn new(kernel: Kernel) -> Self {
        let (layout, planner, count, strips, hands, shares) = Default::default();
        Self { kernel, layout, planner, count, strips, hands, shares }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    pub fn typical_width(&self) -> f32 {
        self.layout.typical_width
    }

    /// Deals the `count` boxes that are `chosen` into the strips that they cover.
    pub fn deal(&mut self, boxes: &[Bounds<V>], count: usize, chosen: impl Fn(usize) -> bool + Sync) {
        self.count = count;
        self.planner.update(&mut self.layout, boxes, count, &chosen);
        let (crew, layout) = (Crew::for_bodies(count), self.layout);
        let length = boxes.len().div_ceil(crew.size()).max(1);
        self.strips.resize_with(layout.strips(), Strip::default);
        self.hands.resize_with(boxes.len().div_ceil(length), Vec::new);
        crew.run(boxes.chunks(length).zip(&mut self.hands).enumerate(), |(share, (boxes, hand))| {
            hand.resize_with(layout.strips(), Vec::new);
            hand.iter_mut().for_each(Vec::clear);
            for (first, boxes) in (share * length..).step_by(RUN).zip(boxes.chunks(RUN)) {
                deal_run(boxes, first, &chosen, layout, hand);
            }
        });
    }

    pub fn sort(&mut self, boxes: &[Bounds<V>]) {
        self.sort_each(boxes, |_, _, _| {});
    }

    /// Sweeps each strip as soon as it is sorted, while it is in cache.
    pub fn sort_and_sweep(&mut self, boxes: &[Bounds<V>], pairs: &mut Vec<[u32; 2]>) {
        let (kernel, layout) = (self.kernel, self.layout);
        self.sort_each(boxes, |strip, number, found| with_kernel!(kernel, compare => strip.sweep::<V>(compare, &layout, number, found)));
        self.shares.iter_mut().for_each(|(_, found)| pairs.append(found));
    }

    fn sort_each(&mut self, boxes: &[Bounds<V>], then: impl Fn(&Strip, usize, &mut Vec<[u32; 2]>) + Sync) {
        let crew = Crew::for_bodies(self.count);
        let length = crew.share_length(self.strips.len());
        self.shares.resize_with(crew.shares(), Default::default);
        crew.run(
            self.strips.chunks_mut(length).zip(&mut self.shares).enumerate(),
            |(share, (strips, (sorter, found)))| {
                for (number, strip) in (share * length..).zip(strips) {
                    sorter.entries.clear();
                    for hand in &self.hands {
                        sorter
                            .entries
                            .extend(hand[number].iter().map(|&id| Entry { bounds: boxes[id as usize], id }));
                    }
                    strip.sort(sorter, &self.layout);
                    then(strip, number, found);
                }
            },
        );
    }

    /// Visits each box that overlaps `bounds`, once.
    #[inline]
    pub fn query(&self, bounds: &Bounds<V>, mut visit: impl FnMut(u32)) {
        if self.count == 0 || bounds.is_empty() {
            return;
        }
        with_kernel!(self.kernel, compare => self.layout.for_strips_of(bounds, #[inline(always)] |number| {
            self.strips[number].query(compare, bounds, &self.layout, number, &mut visit);
        }));
    }
}

/// Deals boxes whose ids run on from `first`. Whether a box reaches into a second strip cannot be
/// guessed, so those that do are noted without a branch, and finished afterwards.
#[inline]
fn deal_run<V: Vector>(
    boxes: &[Bounds<V>],
    first: usize,
    chosen: &impl Fn(usize) -> bool,
    layout: Layout,
    hand: &mut [Vec<u32>],
) {
    let (mut straddling, mut noted) = ([0; RUN], 0);
    for (id, bounds) in (first..).zip(boxes) {
        if chosen(id) && !bounds.is_empty() {
            let (home, straddles) = layout.home_of(bounds);
            hand[home].push(id as u32);
            straddling[noted % RUN] = id as u32;
            noted += usize::from(straddles);
        }
    }
    for &id in &straddling[..noted] {
        layout.for_further_strips_of(&boxes[id as usize - first], |strip| hand[strip].push(id));
    }
}
