//! A strip's boxes in its order, a column for each coordinate, to be compared many at a time.

use super::kernel::{Block, Compare, LANES};
use super::layout::Layout;
use crate::broad_phase::Bounds;
use crate::geometry::Vector;

/// Compares that found something are noted this many at a time, and then turned into pairs.
const NOTES: usize = 256;

/// Every column ends in [`LANES`] rows that overlap nothing, so a compare may start at any row.
#[derive(Default)]
pub(super) struct Columns {
    lows: [Vec<f32>; 3],
    highs: [Vec<f32>; 3],
    /// The least start from each row on. It ends a scan exactly, though the order is only near.
    floors: Vec<f32>,
}

/// The columns, all cut to one length, which spares the inner loop most bounds checks.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    lows: [&'a [f32]; 3],
    highs: [&'a [f32]; 3],
    floors: &'a [f32],
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn bounds<V: Vector>(&self, row: usize) -> Bounds<V> {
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
    pub fn scan<V: Vector>(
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

impl Columns {
    /// Holds `rows` boxes, which are nearly in order along `sorted`. `row_at` is asked once for each.
    #[inline(always)]
    pub fn fill<V: Vector>(
        &mut self,
        rows: usize,
        sorted: usize,
        mut row_at: impl FnMut(usize) -> Bounds<V>,
    ) {
        let [lows, highs] = [(&mut self.lows, f32::INFINITY), (&mut self.highs, f32::NEG_INFINITY)];
        let [lows, highs] = [lows, highs].map(|(columns, padding)| {
            let mut axis = 0..;
            columns.each_mut().map(|column| {
                if axis.next() < Some(V::DIM) { padded(column, rows, padding) } else { &mut [] }
            })
        });
        let floors = padded(&mut self.floors, rows, f32::INFINITY);
        assert!(
            (0..V::DIM).all(|axis| lows[axis].len() == rows && highs[axis].len() == rows)
                && floors.len() == rows
        );

        let mut floor = f32::INFINITY;
        for row in (0..rows).rev() {
            let bounds = row_at(row);
            for axis in 0..V::DIM {
                (lows[axis][row], highs[axis][row]) = (bounds.min[axis], bounds.max[axis]);
            }
            floor = if floor < bounds.min[sorted] { floor } else { bounds.min[sorted] };
            floors[row] = floor;
        }
    }

    #[inline(always)]
    pub fn rows<V: Vector>(&self) -> Rows<'_> {
        let length = self.floors.len();
        let (mut lows, mut highs): ([&[f32]; 3], [&[f32]; 3]) = Default::default();
        for axis in 0..V::DIM {
            (lows[axis], highs[axis]) = (&self.lows[axis][..length], &self.highs[axis][..length]);
        }
        Rows { lows, highs, floors: &self.floors }
    }

    /// Appends the overlapping pairs that the strip with these `ids`, number `own`, answers for.
    #[inline(always)]
    pub fn sweep<V: Vector>(
        &self,
        compare: impl Compare,
        layout: &Layout,
        (own, ids): (usize, &[u32]),
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let (rows, ends) = (self.rows::<V>(), &self.highs[layout.axis][..ids.len()]);
        // Whether a compare finds anything is a coin toss, so each is noted without a branch.
        let (mut notes, mut noted) = ([[0; 3]; NOTES], 0);
        for (row, &end) in ends.iter().enumerate() {
            rows.scan(
                compare,
                &rows.bounds::<V>(row),
                end,
                row + 1,
                #[inline(always)]
                |first, found| {
                    notes[noted % NOTES] = [row as u32, first as u32, found];
                    noted += usize::from(found != 0);
                    if noted == NOTES {
                        noted = self.take_pairs::<V>(&mut notes, layout, (own, ids), pairs);
                    }
                },
            );
        }
        while noted > 0 {
            noted = self.take_pairs::<V>(&mut notes[..noted], layout, (own, ids), pairs);
        }
    }

    /// Takes one pair from each note, until some notes are used up. Returns how many remain.
    fn take_pairs<V: Vector>(
        &self,
        notes: &mut [[u32; 3]],
        layout: &Layout,
        (own, ids): (usize, &[u32]),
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
                fresh[taken] = rows.map(|row| ids[row]);
                let corner = |axis: usize| greater(self.lows[axis][rows[0]], self.lows[axis][rows[1]]);
                taken += usize::from(layout.owner::<V>(corner) == own);
                notes[kept] = [row, first, found & (found - 1)];
                kept += usize::from(found & (found - 1) != 0);
            }
            pairs.truncate(start + taken);
        }
        kept
    }
}

/// Sizes a column for `rows` and its padding, and returns the rows.
fn padded(column: &mut Vec<f32>, rows: usize, padding: f32) -> &mut [f32] {
    resize(column, rows + LANES + 1, padding);
    column[rows..].fill(padding);
    &mut column[..rows]
}

/// A strip's length only wavers from tick to tick, so it gets an eighth to spare, and not the usual half.
pub(super) fn resize<T: Copy>(column: &mut Vec<T>, length: usize, value: T) {
    if length > column.capacity() {
        column.reserve_exact(length + length / 8 - column.len());
    }
    column.resize(length, value);
}

#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
