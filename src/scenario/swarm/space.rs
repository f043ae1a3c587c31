//! The solids placed so far, hashed by cell so that a free place is quick to recognise.

use crate::geometry::{Aabb, Collider, PairQuery, Vector, VectorExt, gap};

/// The overlap that rounding can leave between flush solids, as a share of their coordinates.
pub(super) const FLUSH: f64 = 8.0 * f64::EPSILON;

/// A shape at a place.
#[derive(Clone)]
pub(super) struct Solid<V> {
    pub(super) collider: Collider<V>,
    pub(super) position: V,
}

impl<V: Vector> Solid<V> {
    fn bounds(&self) -> Aabb<V> {
        self.collider.bounds().moved(self.position)
    }

    /// Whether the two overlap, given this one's `bounds`. Two concave outlines are judged by their bounds.
    #[inline]
    fn overlaps(&self, bounds: &Aabb<V>, other: &Self) -> bool {
        if !bounds.overlaps(&other.bounds()) {
            return false;
        }
        let flush = FLUSH * bounds.max_norm();
        let distance = match (&self.collider, &other.collider) {
            (Collider::Ball(a), Collider::Ball(b)) => (self.position - other.position).length() - (a + b),
            (a, b) if a.is_outline() && b.is_outline() => return true,
            // The distance to a level may take all of its parts to find.
            (a, b) if a.has_parts() || b.has_parts() => {
                return PairQuery::standing(a, self.position, b, other.position).overlap_exceeds(flush, 0.0);
            }
            (a, b) => gap(a, self.position, b, other.position),
        };
        distance < -flush
    }
}

/// Solids of any mix of sizes. Those of like size share a grid.
#[derive(Default)]
pub(super) struct Space<V> {
    grids: Vec<Grid<V>>,
}

impl<V: Vector> Space<V> {
    pub(super) fn insert(&mut self, solid: Solid<V>) {
        let width = solid.collider.bounds().size().max_norm();
        let suits = |grid: &Grid<V>| 0.5 * grid.reach < width && width <= grid.reach;
        let index = self.grids.iter().position(suits).unwrap_or_else(|| {
            self.grids.push(Grid::new(width));
            self.grids.len() - 1
        });
        self.grids[index].insert(solid);
    }

    /// Whether `solid` overlaps nothing here. Touching is allowed.
    pub(super) fn is_clear(&self, solid: &Solid<V>) -> bool {
        let bounds = solid.bounds();
        !self.grids.iter().any(|grid| grid.any_near(&bounds, |other| solid.overlaps(&bounds, other)))
    }
}

/// The end of a chain.
const NONE: u32 = u32::MAX;

type Cell = [i64; 3];

/// Solids chained by the cell that holds their least corner. Cells are hashed, so the grid is endless.
struct Grid<V> {
    /// No solid here is wider. A cell is twice as wide, so a like solid looks into two cells an axis.
    reach: f64,
    /// The first solid of each chain. The length is a power of two.
    heads: Vec<u32>,
    /// Each solid, with the next of its chain.
    solids: Vec<(Solid<V>, u32)>,
}

impl<V: Vector> Grid<V> {
    fn new(reach: f64) -> Self {
        Self { reach, heads: vec![NONE; 16], solids: Vec::new() }
    }

    fn insert(&mut self, solid: Solid<V>) {
        self.solids.push((solid, NONE));
        let mut unlinked = self.solids.len() - 1;
        if 2 * self.solids.len() > self.heads.len() {
            self.heads = vec![NONE; 2 * self.heads.len()];
            unlinked = 0;
        }
        for index in unlinked..self.solids.len() {
            let slot = self.slot(self.cell(self.solids[index].0.bounds().min));
            self.solids[index].1 = std::mem::replace(&mut self.heads[slot], index as u32);
        }
    }

    /// Whether `test` holds for any of a set of solids that includes all those overlapping `bounds`.
    fn any_near(&self, bounds: &Aabb<V>, test: impl Fn(&Solid<V>) -> bool) -> bool {
        let (low, high) = (self.cell(bounds.min - V::splat(self.reach)), self.cell(bounds.max));
        let cells: f64 = (0..V::DIM).map(|axis| high[axis].abs_diff(low[axis]) as f64 + 1.0).product();
        if cells > self.solids.len() as f64 {
            return self.solids.iter().any(|(solid, _)| test(solid));
        }
        // In a crowd most places are taken, and most often by a solid of the same cell.
        let own = self.cell(bounds.min);
        let along = |axis: usize| low[axis]..high[axis] + 1;
        let in_another = |cell: Cell| cell != own && self.chain(cell).any(&test);
        self.chain(own).any(&test)
            || along(2).any(|z| along(1).any(|y| along(0).any(|x| in_another([x, y, z]))))
    }

    fn chain(&self, cell: Cell) -> impl Iterator<Item = &Solid<V>> {
        let link = |index: u32| self.solids.get(index as usize);
        std::iter::successors(link(self.heads[self.slot(cell)]), move |(_, next)| link(*next))
            .map(|(solid, _)| solid)
    }

    fn cell(&self, point: V) -> Cell {
        /// Beyond this many cells out, neighbouring floats are cells apart, and their bits can number them.
        const FAR: f64 = (1u64 << 62) as f64;
        let cells = (point * (0.5 / self.reach)).to_3d().to_array();
        cells.map(
            |cell| if cell.abs() < FAR { cell as i64 - i64::from(cell < 0.0) } else { cell.to_bits() as i64 },
        )
    }

    /// Rows start at scattered slots and run on from there, so that neighbours share cache lines.
    fn slot(&self, [x, y, z]: Cell) -> usize {
        const ODD: [i64; 2] = [0x2545_f491_4f6c_dd1d, 0x5851_f42d_4c95_7f2d];
        let row = y.wrapping_mul(ODD[0]).wrapping_add(z).wrapping_mul(ODD[1]) >> 32;
        x.wrapping_add(row) as usize & (self.heads.len() - 1)
    }
}
