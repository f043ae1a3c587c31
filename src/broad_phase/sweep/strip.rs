//! One strip's axis list: sorting it, sweeping it and searching it.

use super::kernel::{Block, Compare, LANES};
use super::layout::{Layout, Ruler};
use crate::broad_phase::Bounds;
use crate::geometry::Vector;

/// Boxes in one bucket are left in any order, unless there are more than this.
const CROWDED_BUCKET: u32 = 32;

/// Buckets are about this share of a box's length, but no more than the boxes.
const BUCKET_OF_LENGTH: f32 = 0.25;

/// Buckets go on this share past each end of the span, so that its outliers crowd none.
const MARGIN: f32 = 0.02;

/// Compares that found something are noted this many at a time, and then turned into pairs.
const NOTES: usize = 256;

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

/// Boxes in rows, sorted nearly by where they start, a column for each coordinate.
#[derive(Default)]
pub(super) struct Strip {
    /// Every column ends in [`LANES`] rows that overlap nothing, so a compare may start at any row.
    lows: [Vec<f32>; 3],
    highs: [Vec<f32>; 3],
    /// The least start from each row on. It ends a scan exactly, though the order is only near.
    floors: Vec<f32>,
    ids: Vec<u32>,
    ruler: Ruler,
    /// The first row of each bucket, and then the number of rows.
    starts: Vec<u32>,
    /// The rows of unusually long boxes, which a search tests one by one.
    long: Vec<u32>,
    /// More than the length of any other box.
    reach: f32,
}

/// A strip's columns, all cut to one length, which spares the inner loop most bounds checks.
#[derive(Clone, Copy)]
struct Columns<'a> {
    lows: [&'a [f32]; 3],
    highs: [&'a [f32]; 3],
    floors: &'a [f32],
}

impl<'a> Columns<'a> {
    #[inline(always)]
    fn bounds<V: Vector>(&self, row: usize) -> Bounds<V> {
        let mut bounds = Bounds::<V>::default();
        for axis in 0..V::DIM {
            (bounds.min[axis], bounds.max[axis]) = (self.lows[axis][row], self.highs[axis][row]);
        }
        bounds
    }

    #[inline(always)]
    fn block(&self, first: usize, axis: usize) -> Block<'a> {
        let lanes = |column: &'a [f32]| column[first..first + LANES].try_into().expect("a whole block");
        [lanes(self.lows[axis]), lanes(self.highs[axis])]
    }

    /// Compares `bounds` with the rows from `first` on that start by `end`, a block at a time.
    #[inline(always)]
    fn scan<V: Vector>(
        &self,
        compare: impl Compare,
        bounds: &Bounds<V>,
        end: f32,
        mut first: usize,
        mut found: impl FnMut(usize, u32),
    ) {
        loop {
            found(
                first,
                compare.overlaps(
                    bounds,
                    #[inline(always)]
                    |axis| self.block(first, axis),
                ),
            );
            first += LANES;
            if self.floors[first] > end {
                return;
            }
        }
    }
}

impl Strip {
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Sorts the sorter's entries into rows, by one pass of a counting sort.
    pub fn sort<V: Vector>(&mut self, sorter: &mut Sorter<V>, layout: &Layout) {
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
        self.fill(entries, order, layout);
    }

    fn fill<V: Vector>(&mut self, entries: &[Entry<V>], order: &[u32], layout: &Layout) {
        let rows = order.len();
        let [lows, highs] = [(&mut self.lows, f32::INFINITY), (&mut self.highs, f32::NEG_INFINITY)];
        let [lows, highs] = [lows, highs].map(|(columns, padding)| {
            let mut axis = 0..;
            columns.each_mut().map(|column| {
                if axis.next() < Some(V::DIM) { padded(column, rows, padding) } else { &mut [] }
            })
        });
        resize(&mut self.ids, rows, 0);
        let (ids, floors) = (&mut self.ids[..rows], padded(&mut self.floors, rows, f32::INFINITY));
        assert!(
            (0..V::DIM).all(|axis| lows[axis].len() == rows && highs[axis].len() == rows)
                && floors.len() == rows
        );

        let (sorted, long) = (layout.axis.min(V::DIM - 1), layout.long);
        let (mut floor, mut longest) = (f32::INFINITY, 0.0);
        for row in (0..rows).rev() {
            let Entry { bounds, id } = &entries[order[row] as usize];
            for axis in 0..V::DIM {
                (lows[axis][row], highs[axis][row]) = (bounds.min[axis], bounds.max[axis]);
            }
            floor = if floor < bounds.min[sorted] { floor } else { bounds.min[sorted] };
            longest = greater(longest, bounds.width(sorted));
            (ids[row], floors[row]) = (*id, floor);
        }

        self.reach = longest.min(long).next_up();
        self.long.clear();
        if longest > long {
            let lengths = lows[sorted].iter().zip(&*highs[sorted]).map(|(low, high)| high - low);
            self.long.extend((0..).zip(lengths).filter(|&(_, length)| length > long).map(|(row, _)| row));
        }
    }

    #[inline(always)]
    fn columns<V: Vector>(&self) -> Columns<'_> {
        let length = self.floors.len();
        let (mut lows, mut highs): ([&[f32]; 3], [&[f32]; 3]) = Default::default();
        for axis in 0..V::DIM {
            (lows[axis], highs[axis]) = (&self.lows[axis][..length], &self.highs[axis][..length]);
        }
        Columns { lows, highs, floors: &self.floors }
    }

    /// Appends the overlapping pairs that this strip, number `own`, answers for.
    #[inline(always)]
    pub fn sweep<V: Vector>(
        &self,
        compare: impl Compare,
        layout: &Layout,
        own: usize,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let (columns, ends) = (self.columns::<V>(), &self.highs[layout.axis][..self.ids.len()]);
        // Whether a compare finds anything is a coin toss, so each is noted without a branch.
        let (mut notes, mut noted) = ([[0; 3]; NOTES], 0);
        for (row, &end) in ends.iter().enumerate() {
            columns.scan(
                compare,
                &columns.bounds::<V>(row),
                end,
                row + 1,
                #[inline(always)]
                |first, found| {
                    notes[noted % NOTES] = [row as u32, first as u32, found];
                    noted += usize::from(found != 0);
                    if noted == NOTES {
                        noted = self.take_pairs::<V>(&mut notes, layout, own, pairs);
                    }
                },
            );
        }
        while noted > 0 {
            noted = self.take_pairs::<V>(&mut notes[..noted], layout, own, pairs);
        }
    }

    /// Takes one pair from each note, until some notes are used up. Returns how many remain.
    fn take_pairs<V: Vector>(
        &self,
        notes: &mut [[u32; 3]],
        layout: &Layout,
        own: usize,
        pairs: &mut Vec<[u32; 2]>,
    ) -> usize {
        let mut kept = notes.len();
        while kept == notes.len() {
            let start = pairs.len();
            pairs.resize(start + notes.len(), [0; 2]);
            let (fresh, mut taken) = (&mut pairs[start..], 0);
            kept = 0;
            for index in 0..notes.len() {
                let [row, first, found] = notes[index];
                let rows = [row as usize, (first + found.trailing_zeros()) as usize];
                fresh[taken] = rows.map(|row| self.ids[row]);
                let corner = |axis: usize| greater(self.lows[axis][rows[0]], self.lows[axis][rows[1]]);
                taken += usize::from(layout.owner::<V>(corner) == own);
                notes[kept] = [row, first, found & (found - 1)];
                kept += usize::from(found & (found - 1) != 0);
            }
            pairs.truncate(start + taken);
        }
        kept
    }

    /// Visits the boxes that overlap `bounds`, where this strip, number `own`, answers for that.
    #[inline(always)]
    pub fn query<V: Vector>(
        &self,
        compare: impl Compare,
        bounds: &Bounds<V>,
        layout: &Layout,
        own: usize,
        visit: &mut impl FnMut(u32),
    ) {
        if self.ids.is_empty() {
            return;
        }
        let columns = self.columns::<V>();
        let mut offer = |row: usize| {
            if layout.owner::<V>(|axis| greater(bounds.min[axis], self.lows[axis][row])) == own {
                visit(self.ids[row]);
            }
        };
        let first = self.first_row_from(bounds.min[layout.axis] - self.reach);
        if first < self.ids.len() {
            columns.scan(
                compare,
                bounds,
                bounds.max[layout.axis],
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
        let skipped = self.long.iter().map(|&row| row as usize).filter(|&row| row < first);
        skipped.filter(|&row| columns.bounds::<V>(row).overlaps(bounds)).for_each(offer);
    }

    /// A row before which every box starts below `coordinate`.
    #[inline(always)]
    fn first_row_from(&self, coordinate: f32) -> usize {
        let bucket = bucket_of(self.ruler, coordinate, self.starts.len() - 1);
        let rows = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        let is_sorted = rows.len() > CROWDED_BUCKET as usize;
        rows.start
            + if is_sorted { self.floors[rows].partition_point(|&start| start < coordinate) } else { 0 }
    }
}

#[inline(always)]
fn bucket_of(ruler: Ruler, coordinate: f32, buckets: usize) -> usize {
    (ruler.cell(coordinate).saturating_sub(Ruler::ZERO) as usize).min(buckets - 1)
}

/// Sizes a column for `rows` and its padding, and returns the rows.
fn padded(column: &mut Vec<f32>, rows: usize, padding: f32) -> &mut [f32] {
    resize(column, rows + LANES + 1, padding);
    column[rows..].fill(padding);
    &mut column[..rows]
}

/// A strip's length only wavers from tick to tick, so it gets an eighth to spare, and not the usual half.
fn resize<T: Copy>(column: &mut Vec<T>, length: usize, value: T) {
    if length > column.capacity() {
        column.reserve_exact(length + length / 8 - column.len());
    }
    column.resize(length, value);
}

#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
