//! A set of boxes dealt into strips.

use smallvec::SmallVec;

use super::columns::{Columns, greater};
use super::kernel::{Kernel, with_kernel};
use super::layout::Layout;
use super::planner::Planner;
use super::strip::{Entry, Sorter, Strip};
use crate::broad_phase::{Bounds, Workers, prefetch};
use crate::geometry::Vector;

/// Boxes are dealt this many at a time.
const RUN: usize = 256;

pub(super) struct Strips<V: Vector> {
    kernel: Kernel,
    layout: Layout,
    planner: Planner<V>,
    count: usize,
    strips: Vec<Strip>,
    /// Each strip's, if they are kept to be searched often. A sweep needs only one strip's at a time.
    columns: Vec<Columns>,
    /// For each thread, the ids that it dealt to each strip. The first thread's become the strips' own, which saves memory.
    hands: Vec<Vec<Vec<u32>>>,
    /// For each share of the strips, its buffers and its pairs.
    shares: Vec<(Sorter<V>, Columns, Vec<[u32; 2]>)>,
}

impl<V: Vector> Strips<V> {
    pub fn new(kernel: Kernel) -> Self {
        let (layout, planner, count, strips, columns, hands, shares) = Default::default();
        Self { kernel, layout, planner, count, strips, columns, hands, shares }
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

    /// The ids in each strip in turn, as they were last sorted.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.strips.iter().flat_map(|strip| strip.ids().iter().copied())
    }

    /// Deals `count` boxes into the strips that they cover. `id_at` says which, by their turn.
    pub fn deal(&mut self, boxes: &[Bounds<V>], count: usize, id_at: impl Fn(usize) -> u32 + Sync) {
        self.count = count;
        self.planner.update(&mut self.layout, count, |turn| boxes[id_at(turn) as usize]);
        let (workers, layout) = (Workers::for_bodies(count), self.layout);
        let length = count.div_ceil(workers.size());
        self.strips.resize_with(layout.strips(), Strip::default);
        self.hands.resize_with(workers.size(), Vec::new);
        self.hands.iter_mut().for_each(|hand| hand.resize_with(layout.strips(), Vec::new));
        self.swap_first_hand();
        workers.run(self.hands.iter_mut().enumerate(), |(share, hand)| {
            hand.iter_mut().for_each(Vec::clear);
            let end = count.min((share + 1) * length);
            for first in (share * length..end).step_by(RUN) {
                deal_run(boxes, (first..end.min(first + RUN)).map(&id_at), layout, hand);
            }
        });
        self.swap_first_hand();
    }

    fn swap_first_hand(&mut self) {
        self.strips.iter_mut().zip(&mut self.hands[0]).for_each(|(strip, ids)| strip.swap_ids(ids));
    }

    /// Readies the strips for [`query`](Self::query).
    pub fn sort(&mut self, boxes: &[Bounds<V>]) {
        let Self { layout, strips, columns, hands, .. } = self;
        let workers = Workers::for_bodies(self.count);
        let length = workers.share_length(strips.len());
        columns.resize_with(strips.len(), Columns::default);
        let shares = strips.chunks_mut(length).zip(columns.chunks_mut(length)).enumerate();
        workers.run(shares, |(share, (strips, columns))| {
            let mut sorter = Sorter::default();
            for (number, (strip, columns)) in (share * length..).zip(strips.iter_mut().zip(columns)) {
                gather(boxes, hands, (number, strip), &mut sorter.entries);
                strip.sort(&mut sorter, layout, columns);
            }
        });
    }

    /// Sweeps each strip as soon as it is sorted, while it is in cache.
    pub fn sort_and_sweep(&mut self, boxes: &[Bounds<V>], pairs: &mut Vec<[u32; 2]>) {
        let Self { kernel, layout, strips, hands, shares, .. } = self;
        let workers = Workers::for_bodies(self.count);
        let length = workers.share_length(strips.len());
        shares.resize_with(workers.shares(), Default::default);
        // The first share adds its pairs to the list itself, which spares one thread a copy.
        std::mem::swap(pairs, &mut shares[0].2);
        workers.run(
            strips.chunks_mut(length).zip(&mut *shares).enumerate(),
            |(share, (strips, (sorter, columns, found)))| {
                for (number, strip) in (share * length..).zip(strips) {
                    gather(boxes, hands, (number, strip), &mut sorter.entries);
                    strip.sort(sorter, layout, columns);
                    with_kernel!(*kernel, compare => columns.sweep::<V>(compare, layout, (number, strip.ids()), found));
                }
            },
        );
        std::mem::swap(pairs, &mut shares[0].2);
        shares.iter_mut().for_each(|(.., found)| pairs.append(found));
    }

    /// Visits each box that overlaps `bounds`, once, after a [`sort`](Self::sort).
    #[inline]
    pub fn query(&self, bounds: &Bounds<V>, mut visit: impl FnMut(u32)) {
        if self.count == 0 || bounds.is_empty() {
            return;
        }
        with_kernel!(self.kernel, compare => self.layout.for_strips_of(bounds, #[inline(always)] |number| {
            let visit = self.if_owner(number, bounds, &mut visit);
            self.strips[number].query((compare, &self.columns[number]), bounds, self.layout.axis, visit);
        }));
    }

    /// The same after a sweep of `boxes`, which keeps no columns.
    #[inline]
    pub fn query_in(&self, boxes: &[Bounds<V>], bounds: &Bounds<V>, mut visit: impl FnMut(u32)) {
        if self.count == 0 || bounds.is_empty() {
            return;
        }
        self.layout.for_strips_of(bounds, |number| {
            self.strips[number].query_in(
                boxes,
                bounds,
                self.layout.axis,
                self.if_owner(number, bounds, &mut visit),
            );
        });
    }

    /// Starts to fetch what [`query_in`](Self::query_in) will read for each of a few `queries`. One query waits for its buckets,
    /// then its rows, and then their boxes. Taken a stage at a time, all wait together.
    pub fn prefetch_in(&self, boxes: &[Bounds<V>], queries: impl Iterator<Item = Bounds<V>>) {
        let mut runs = SmallVec::<[&[u32]; 64]>::new();
        for ref bounds in queries.filter(|bounds| self.count > 0 && !bounds.is_empty()) {
            self.layout.for_strips_of(bounds, |number| {
                runs.push(self.strips[number].ids_near(boxes, bounds, self.layout.axis).1);
            });
        }
        runs.iter().flat_map(|run| run.first()).for_each(prefetch);
        runs.iter().for_each(|run| run.iter().for_each(|&id| prefetch(&boxes[id as usize])));
    }

    /// Passes on only the boxes whose overlap with `bounds` this strip answers for.
    #[inline(always)]
    fn if_owner(
        &self,
        strip: usize,
        bounds: &Bounds<V>,
        mut visit: impl FnMut(u32),
    ) -> impl FnMut(u32, &Bounds<V>) {
        move |id, other| {
            if self.layout.owner::<V>(|axis| greater(bounds.min[axis], other.min[axis])) == strip {
                visit(id);
            }
        }
    }
}

/// `entries` becomes the boxes that were dealt to one strip.
#[inline]
fn gather<V: Vector>(
    boxes: &[Bounds<V>],
    hands: &[Vec<Vec<u32>>],
    (number, strip): (usize, &Strip),
    entries: &mut Vec<Entry<V>>,
) {
    entries.clear();
    for ids in hands[1..].iter().map(|hand| &hand[number][..]).chain([strip.ids()]) {
        entries.extend(ids.iter().map(|&id| Entry { bounds: boxes[id as usize], id }));
    }
}

/// Deals up to [`RUN`] boxes. Whether a box reaches into a second strip cannot be guessed, so those
/// that do are noted without a branch, and finished afterwards.
#[inline]
fn deal_run<V: Vector>(
    boxes: &[Bounds<V>],
    ids: impl Iterator<Item = u32>,
    layout: Layout,
    hand: &mut [Vec<u32>],
) {
    let (mut straddling, mut noted) = ([0; RUN], 0);
    for id in ids {
        let bounds = &boxes[id as usize];
        if !bounds.is_empty() {
            let (home, straddles) = layout.home_of(bounds);
            hand[home].push(id);
            straddling[noted % RUN] = id;
            noted += usize::from(straddles);
        }
    }
    for &id in &straddling[..noted] {
        layout.for_further_strips_of(&boxes[id as usize], |strip| hand[strip].push(id));
    }
}
