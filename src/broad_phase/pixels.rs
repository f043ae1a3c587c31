//! Pixels: a table from each covered cell to its boxes.
//!
//! Only covered cells are stored, so distance costs nothing. A box that would cover too many goes
//! into a table of coarser cells, so neither does size.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Bounds, BoxIndex};
use crate::geometry::Vector;

/// The side of the finest cells, in widths of the median box.
const CELL_WIDTHS: f64 = 2.0;
/// The tables are rebuilt when the best side is this many times larger or smaller than theirs.
const CELL_DRIFT: f64 = 1.5;
/// The most cells that one box covers, which bounds memory.
const MAX_CELLS: f64 = 64.0;
/// How many times wider the cells of each level are than those of the level before.
const COARSENING: f64 = 4.0;
/// About how many boxes are measured to find the median.
const SAMPLES: usize = 255;

/// Whole coordinates, of which the last is 0 in 2D. They saturate, which keeps their order.
type Cell = [i32; 3];

/// The cells from one corner to another, inclusive.
#[derive(Clone, Copy, PartialEq)]
struct Patch {
    min: Cell,
    max: Cell,
}

impl Patch {
    /// The cells under `bounds`, where there are `scale` of them to a unit of length.
    fn under<V: Vector>(bounds: &Bounds<V>, scale: f64) -> Self {
        let cell = |corner: V::Single| {
            std::array::from_fn(|axis| {
                if axis < V::DIM { (f64::from(corner[axis]) * scale).floor() as i32 } else { 0 }
            })
        };
        Self { min: cell(bounds.min), max: cell(bounds.max) }
    }

    fn count(self) -> f64 {
        (0..3).map(|axis| f64::from(self.max[axis]) - f64::from(self.min[axis]) + 1.0).product()
    }

    fn contains(self, cell: Cell) -> bool {
        (0..3).all(|axis| self.min[axis] <= cell[axis] && cell[axis] <= self.max[axis])
    }

    fn for_each(self, mut visit: impl FnMut(Cell)) {
        for z in self.min[2]..=self.max[2] {
            for y in self.min[1]..=self.max[1] {
                (self.min[0]..=self.max[0]).for_each(|x| visit([x, y, z]));
            }
        }
    }

    /// The least cell that two overlapping patches share. A pair is reported there alone.
    fn first_shared(self, other: Self) -> Cell {
        std::array::from_fn(|axis| self.min[axis].max(other.min[axis]))
    }
}

/// Where a box is entered.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    level: u32,
    patch: Patch,
}

impl Place {
    /// Visits the cells that are not also covered by `other`.
    fn for_each_outside(self, other: Option<Self>, mut visit: impl FnMut(Cell)) {
        let shared = other.filter(|other| other.level == self.level);
        self.patch.for_each(|cell| {
            if !shared.is_some_and(|other| other.patch.contains(cell)) {
                visit(cell);
            }
        });
    }
}

/// The covered cells of one size.
struct Table {
    scale: f64,
    cells: FxHashMap<Cell, SmallVec<[u32; 4]>>,
}

impl Table {
    fn insert(&mut self, id: u32, cell: Cell) {
        self.cells.entry(cell).or_default().push(id);
    }

    fn remove(&mut self, id: u32, cell: Cell) {
        if let Entry::Occupied(mut ids) = self.cells.entry(cell) {
            ids.get_mut().retain(|other| *other != id);
            if ids.get().is_empty() {
                ids.remove();
            }
        }
    }

    /// Visits each box in each cell of `patch`, going through the patch or the table, whichever is
    /// the smaller.
    fn for_each_in(&self, patch: Patch, mut visit: impl FnMut(Cell, u32)) {
        let mut visit_all = |cell: Cell, ids: &[u32]| ids.iter().for_each(|&id| visit(cell, id));
        if patch.count() <= self.cells.len() as f64 {
            patch.for_each(|cell| visit_all(cell, self.cells.get(&cell).map_or(&[], |ids| ids)));
        } else {
            let covered = self.cells.iter().filter(|(cell, _)| patch.contains(**cell));
            covered.for_each(|(&cell, ids)| visit_all(cell, ids));
        }
    }
}

#[derive(Default)]
pub(super) struct Pixels<V: Vector> {
    boxes: Vec<Bounds<V>>,
    /// `None` for an empty box.
    places: Vec<Option<Place>>,
    /// The finest cells to a unit of length.
    scale: f64,
    /// By level, from the finest.
    tables: BTreeMap<u32, Table>,
}

impl<V: Vector> Pixels<V> {
    /// Starts afresh if the boxes have outgrown the cells, or the other way about.
    fn fit_cells_to(&mut self, boxes: &[Bounds<V>]) {
        let scale = 1.0 / (CELL_WIDTHS * median_width(boxes));
        if !(scale / CELL_DRIFT..=scale * CELL_DRIFT).contains(&self.scale) {
            *self = Self { scale, ..Self::default() };
        }
    }

    fn resize(&mut self, count: usize) {
        (count..self.boxes.len()).for_each(|id| self.move_box(id as u32, Bounds::empty()));
        self.boxes.resize(count, Bounds::empty());
        self.places.resize(count, None);
    }

    /// The finest level on which `bounds` covers few enough cells.
    fn place_for(&self, bounds: &Bounds<V>) -> Option<Place> {
        let mut places =
            (0..).map(|level| Place { level, patch: Patch::under(bounds, self.scale_of(level)) });
        if bounds.is_empty() { None } else { places.find(|place| place.patch.count() <= MAX_CELLS) }
    }

    fn scale_of(&self, level: u32) -> f64 {
        (0..level).fold(self.scale, |scale, _| scale / COARSENING)
    }

    fn table_mut(&mut self, level: u32) -> &mut Table {
        let scale = self.scale_of(level);
        self.tables.entry(level).or_insert_with(|| Table { scale, cells: FxHashMap::default() })
    }

    /// Whether box `id` overlaps `bounds`, and `cell` is the one of their shared cells that says so.
    fn meets_in(&self, cell: Cell, id: u32, bounds: &Bounds<V>, patch: Patch) -> bool {
        self.boxes[id as usize].overlaps(bounds)
            && self.places[id as usize].is_some_and(|place| place.patch.first_shared(patch) == cell)
    }

    /// Visits each box of `table` that overlaps `bounds`, once.
    fn search(&self, table: &Table, bounds: &Bounds<V>, mut visit: impl FnMut(u32)) {
        let patch = Patch::under(bounds, table.scale);
        table.for_each_in(patch, |cell, id| {
            if self.meets_in(cell, id, bounds, patch) {
                visit(id);
            }
        });
    }

    fn pair_within_levels(&self, pairs: &mut Vec<[u32; 2]>) {
        for (&cell, ids) in self.tables.values().flat_map(|table| &table.cells) {
            for (count, &id) in ids.iter().enumerate().skip(1) {
                let Some(Place { patch, .. }) = self.places[id as usize] else { continue };
                let meets = |&other: &u32| self.meets_in(cell, other, &self.boxes[id as usize], patch);
                pairs.extend(ids[..count].iter().copied().filter(meets).map(|other| [other, id]));
            }
        }
    }

    /// Each box looks for the coarser ones, among whose cells it covers few.
    fn pair_across_levels(&self, pairs: &mut Vec<[u32; 2]>) {
        for (&level, table) in self.tables.range(1..) {
            for (id, (bounds, place)) in (0..).zip(self.boxes.iter().zip(&self.places)) {
                if place.is_some_and(|place| place.level < level) {
                    self.search(table, bounds, |other| pairs.push([id, other]));
                }
            }
        }
    }
}

impl<V: Vector> BoxIndex<V> for Pixels<V> {
    fn find_pairs(&mut self, boxes: &[Bounds<V>], _moving: &[u32], pairs: &mut Vec<[u32; 2]>) {
        self.fit_cells_to(boxes);
        self.resize(boxes.len());
        (0..).zip(boxes).for_each(|(id, &bounds)| self.move_box(id, bounds));
        self.tables.retain(|_, table| !table.cells.is_empty());
        self.pair_within_levels(pairs);
        self.pair_across_levels(pairs);
    }

    fn move_box(&mut self, id: u32, bounds: Bounds<V>) {
        if std::mem::replace(&mut self.boxes[id as usize], bounds) == bounds {
            return;
        }
        let new = self.place_for(&bounds);
        let old = std::mem::replace(&mut self.places[id as usize], new);
        if old == new {
            return;
        }
        if let Some(old) = old {
            let table = self.table_mut(old.level);
            old.for_each_outside(new, |cell| table.remove(id, cell));
        }
        if let Some(new) = new {
            let table = self.table_mut(new.level);
            new.for_each_outside(old, |cell| table.insert(id, cell));
        }
    }

    fn moved_box(&self, id: u32) -> Option<Bounds<V>> {
        Some(self.boxes[id as usize])
    }

    fn query(&self, _: &[Bounds<V>], bounds: &Bounds<V>, found: &mut Vec<u32>) {
        if !bounds.is_empty() {
            self.tables.values().for_each(|table| self.search(table, bounds, |id| found.push(id)));
        }
    }
}

/// The longest side of the median box. A box with no size counts as one rounding step wide.
fn median_width<V: Vector>(boxes: &[Bounds<V>]) -> f64 {
    let longest_side = |bounds: &Bounds<V>| {
        let side = |axis| bounds.width(axis).max(bounds.max[axis].abs() * f32::EPSILON);
        (0..V::DIM).map(side).fold(f32::MIN_POSITIVE, f32::max)
    };
    let filled = boxes.iter().filter(|bounds| !bounds.is_empty());
    let mut widths: Vec<f32> =
        filled.clone().step_by(filled.count() / SAMPLES + 1).map(longest_side).collect();
    widths.sort_unstable_by(f32::total_cmp);
    widths.get(widths.len() / 2).map_or(1.0, |&median| f64::from(median.min(f32::MAX)))
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, dvec3};

    use super::*;
    use crate::geometry::Aabb;

    #[test]
    fn walls_and_endless_moves_take_bounded_memory() {
        let cube = |corner: DVec3, side: f64| Bounds::around(&Aabb::new(corner, corner + side));
        let boxes = [cube(DVec3::ZERO, 1.0), cube(DVec3::ONE, 1.0), cube(DVec3::splat(-1e9), 2e9)];
        let mut pixels = Pixels::default();
        pixels.find_pairs(&boxes, &[0, 1, 2], &mut Vec::new());
        for step in (0..100_000).map(f64::from) {
            pixels.move_box(0, cube(dvec3(step, -step, 0.0), step % 5.0));
        }
        let room: usize = pixels.tables.values().map(|table| table.cells.capacity()).sum();
        assert!(room < 1000, "room for {room} cells");
    }
}
