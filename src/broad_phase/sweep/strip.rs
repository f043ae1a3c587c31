//! One strip's axis list: sorting it and searching it.

use std::ops::Range;

use super::columns::{Columns, greater, resize};
use super::kernel::Compare;
use super::layout::{Layout, Ruler};
use crate::broad_phase::Bounds;
use crate::geometry::Vector;

/// Boxes in one bucket are left in any order, unless there are more than this.
const CROWDED_BUCKET: u32 = 32;

/// Buckets are about this share of a box's length, but no more than the boxes.
const BUCKET_OF_LENGTH: f32 = 0.25;

/// Buckets go on this share past each end of the span, so that its outliers crowd none.
const MARGIN: f32 = 0.02;

/// A box that has been dealt to a strip.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry<V: Vector> {
    pub bounds: Bounds<V>,
    pub id: u32,
}

/// Buffers for sorting, which one thread reuses from strip to strip while they are in its cache.
#[derive(Default)]
pub(super) struct Sorter<V: Vector> {
    pub entries: Vec<Entry<V>>,
    buckets: Vec<u32>,
    order: Vec<u32>,
}

/// Boxes in rows, sorted nearly by where they start.
#[derive(Default)]
pub(super) struct Strip {
    ids: Vec<u32>,
    ruler: Ruler,
    /// The first row of each bucket, and then the number of rows.
    starts: Vec<u32>,
    /// The rows of unusually long boxes, which a search tests one by one.
    long: Vec<u32>,
    /// More than the length of any other box.
    reach: f32,
}

impl Strip {
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// It must be sorted again before it is searched.
    pub fn swap_ids(&mut self, ids: &mut Vec<u32>) {
        std::mem::swap(&mut self.ids, ids);
    }

    /// Sorts the sorter's entries into rows, and `columns`, by one pass of a counting sort.
    pub fn sort<V: Vector>(&mut self, sorter: &mut Sorter<V>, layout: &Layout, columns: &mut Columns) {
        let Sorter { entries, buckets, order } = sorter;
        let span = layout.span[1] - layout.span[0];
        let wanted = (span / (BUCKET_OF_LENGTH * layout.typical_length)) as usize;
        let count = wanted.min(entries.len()).max(1);
        self.ruler = Ruler::new(layout.span[0] - MARGIN * span, (1.0 + 2.0 * MARGIN) * span / count as f32);
        self.starts.clear();
        resize(&mut self.starts, count + 1, 0);

        // Locals and plain slices let these loops keep everything in registers.
        let (ruler, axis, starts) = (self.ruler, layout.axis.min(V::DIM - 1), &mut self.starts[..]);
        buckets.resize(entries.len(), 0);
        for (bucket, entry) in buckets.iter_mut().zip(&*entries) {
            *bucket = bucket_of(ruler, entry.bounds.min[axis], count) as u32;
            starts[*bucket as usize] += 1;
        }
        let (mut total, mut fullest) = (0, 0);
        for end in &mut *starts {
            fullest = fullest.max(*end);
            total += *end;
            *end = total;
        }
        order.resize(entries.len(), 0);
        let order = &mut order[..];
        for (index, &bucket) in (0..).zip(&*buckets) {
            let start = &mut starts[bucket as usize];
            *start -= 1;
            order[*start as usize] = index;
        }
        if fullest > CROWDED_BUCKET {
            let start = |index: &u32| entries[*index as usize].bounds.min[layout.axis];
            for ends in self.starts.windows(2).filter(|ends| ends[1] - ends[0] > CROWDED_BUCKET) {
                order[ends[0] as usize..ends[1] as usize]
                    .sort_unstable_by(|a, b| start(a).total_cmp(&start(b)));
            }
        }
        self.fill(entries, order, layout, columns);
    }

    fn fill<V: Vector>(
        &mut self,
        entries: &[Entry<V>],
        order: &[u32],
        layout: &Layout,
        columns: &mut Columns,
    ) {
        resize(&mut self.ids, order.len(), 0);
        let (ids, sorted, mut longest) = (&mut self.ids[..order.len()], layout.axis.min(V::DIM - 1), 0.0);
        columns.fill(order.len(), sorted, |row| {
            let Entry { bounds, id } = entries[order[row] as usize];
            (ids[row], longest) = (id, greater(longest, bounds.width(sorted)));
            bounds
        });
        self.reach = longest.min(layout.long).next_up();
        self.long.clear();
        if longest > layout.long {
            let is_long =
                |&row: &u32| entries[order[row as usize] as usize].bounds.width(sorted) > layout.long;
            self.long.extend((0..order.len() as u32).filter(is_long));
        }
    }

    /// Visits the boxes that overlap `bounds`, from the `columns` that the strip was sorted into.
    #[inline(always)]
    pub fn query<V: Vector>(
        &self,
        (compare, columns): (impl Compare, &Columns),
        bounds: &Bounds<V>,
        axis: usize,
        mut visit: impl FnMut(u32, &Bounds<V>),
    ) {
        let rows = columns.rows::<V>();
        let first = self.rows_at(bounds.min[axis] - self.reach, |row| rows.bounds::<V>(row).min[axis]).start;
        let mut offer = |row: usize| visit(self.ids[row], &rows.bounds(row));
        if first < self.ids.len() {
            rows.scan(
                compare,
                bounds,
                bounds.max[axis],
                first,
                #[inline(always)]
                |first, mut found| {
                    while found != 0 {
                        offer(first + found.trailing_zeros() as usize);
                        found &= found - 1;
                    }
                },
            );
        }
        self.long_before(first).filter(|&row| rows.bounds::<V>(row).overlaps(bounds)).for_each(offer);
    }

    /// As [`query`](Self::query), from the `boxes` that the strip was dealt.
    #[inline]
    pub fn query_in<V: Vector>(
        &self,
        boxes: &[Bounds<V>],
        bounds: &Bounds<V>,
        axis: usize,
        mut visit: impl FnMut(u32, &Bounds<V>),
    ) {
        let (first, near) = self.ids_near(boxes, bounds, axis);
        let overlaps = |id: u32| boxes[id as usize].overlaps(bounds);
        // Whether one overlaps cannot be guessed, so a run is tested with no branch.
        for ids in near.chunks(u32::BITS as usize) {
            let mut found = ids.iter().rev().fold(0u32, |found, &id| found << 1 | u32::from(overlaps(id)));
            while found != 0 {
                let id = ids[found.trailing_zeros() as usize];
                visit(id, &boxes[id as usize]);
                found &= found - 1;
            }
        }
        let long = self.long_before(first).map(|row| self.ids[row]);
        long.filter(|&id| overlaps(id)).for_each(|id| visit(id, &boxes[id as usize]));
    }

    /// The rows in which a box of usual length may overlap `bounds`: the number of the first, and the ids in them all.
    #[inline(always)]
    pub fn ids_near<V: Vector>(
        &self,
        boxes: &[Bounds<V>],
        bounds: &Bounds<V>,
        axis: usize,
    ) -> (usize, &[u32]) {
        let start_of = |row: usize| boxes[self.ids[row] as usize].min[axis];
        let first = self.rows_at(bounds.min[axis] - self.reach, start_of).start;
        (first, &self.ids[first..self.rows_at(bounds.max[axis].next_up(), start_of).end.max(first)])
    }

    #[inline(always)]
    fn long_before(&self, first: usize) -> impl Iterator<Item = usize> {
        self.long.iter().map(|&row| row as usize).take_while(move |&row| row < first)
    }

    /// Some rows before which every box starts below `coordinate`, and after which none does.
    #[inline(always)]
    fn rows_at(&self, coordinate: f32, start_of: impl Fn(usize) -> f32) -> Range<usize> {
        let bucket = bucket_of(self.ruler, coordinate, self.starts.len() - 1);
        let mut rows = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        while rows.len() > CROWDED_BUCKET as usize {
            let middle = rows.start.midpoint(rows.end);
            rows = if start_of(middle) < coordinate { middle + 1..rows.end } else { rows.start..middle };
        }
        rows
    }
}

#[inline(always)]
fn bucket_of(ruler: Ruler, coordinate: f32, buckets: usize) -> usize {
    (ruler.cell(coordinate).saturating_sub(Ruler::ZERO) as usize).min(buckets - 1)
}
