//! The bounds of paths that have changed since the sweep, which the sorted strips cannot take in.
//!
//! Each box is filed once, under the cell of its least corner, in a hashed grid that suits its size.

use rustc_hash::FxHashMap;

use super::layout::Ruler;
use crate::broad_phase::Bounds;
use crate::geometry::Vector;

/// Each grid takes boxes this many times as wide as the one before. The last takes any.
const GROWTH: f32 = 4.0;
const GRIDS: usize = 16;

/// The first grid takes boxes up to this many typical widths, and a cell is this many of its
/// widest boxes wide.
const FIRST_WIDTHS: f32 = 1.4;
const CELL_WIDTHS: f32 = 1.6;

/// Chains for each box, at least. Most that a search looks at are then empty.
const CHAINS_A_BOX: usize = 8;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Grid {
    ruler: Ruler,
    widest_allowed: f32,
    /// More than the width of any box filed here; zero while there is none.
    reach: f32,
}

struct Node<V: Vector> {
    bounds: Bounds<V>,
    id: u32,
    hash: u32,
    next: u32,
}

#[derive(Default)]
pub(super) struct MoveBuffer<V: Vector> {
    grids: [Grid; GRIDS],
    /// A bit for each grid in use.
    used: u32,
    nodes: Vec<Node<V>>,
    /// The first node of each chain. Their number is a power of two.
    chains: Vec<u32>,
    /// By box id, where it is filed.
    node_of: FxHashMap<u32, u32>,
    /// A bit for each box id that is, which is quicker to ask.
    filed: Vec<u64>,
}

impl<V: Vector> MoveBuffer<V> {
    /// Forgets every box, and prepares for ids below `count`.
    pub fn restart(&mut self, count: usize, typical_width: f32) {
        while let Some(node) = self.nodes.pop() {
            *self.chain(node.hash) = NONE;
            self.filed[node.id as usize / 64] = 0;
        }
        self.node_of.clear();
        self.filed.resize(count.div_ceil(64), 0);
        self.used = 0;
        let mut widest_allowed = FIRST_WIDTHS * if typical_width > 0.0 { typical_width } else { 1.0 };
        for grid in &mut self.grids {
            *grid = Grid { ruler: Ruler::new(0.0, CELL_WIDTHS * widest_allowed), widest_allowed, reach: 0.0 };
            widest_allowed *= GROWTH;
        }
    }

    /// Files a box in place of any that `id` had.
    pub fn set(&mut self, id: u32, bounds: Bounds<V>) {
        let width = bounds.greatest_width();
        let level = self.grids[..GRIDS - 1].iter().take_while(|grid| width > grid.widest_allowed).count();
        let grid = &mut self.grids[level];
        grid.reach = grid.reach.max(width.next_up());
        self.used |= 1 << level;
        let cell =
            std::array::from_fn(|axis| if axis < V::DIM { grid.ruler.cell(bounds.min[axis]) } else { 0 });
        let node = Node { bounds, id, hash: hash(level, cell), next: NONE };

        let place = *self.node_of.entry(id).or_insert(self.nodes.len() as u32);
        if self.has(id) {
            self.unlink(place);
            self.nodes[place as usize] = node;
        } else {
            self.make_room();
            self.nodes.push(node);
            self.filed[id as usize / 64] |= 1 << (id % 64);
        }
        self.link(place);
    }

    #[inline]
    pub fn has(&self, id: u32) -> bool {
        self.filed[id as usize / 64] >> (id % 64) & 1 == 1
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<Bounds<V>> {
        self.has(id).then(|| self.nodes[self.node_of[&id] as usize].bounds)
    }

    pub fn query(&self, bounds: &Bounds<V>, found: &mut Vec<u32>) {
        let mut levels = if bounds.is_empty() { 0 } else { self.used };
        while levels != 0 {
            let level = levels.trailing_zeros() as usize;
            levels &= levels - 1;
            let Grid { ruler, reach, .. } = self.grids[level];
            let [xs, ys, zs] = std::array::from_fn(|axis| {
                if axis < V::DIM {
                    ruler.cell(bounds.min[axis] - reach)..ruler.cell(bounds.max[axis]) + 1
                } else {
                    0..1
                }
            });
            if xs.len().saturating_mul(ys.len()).saturating_mul(zs.len()) > self.nodes.len() {
                return found.extend(
                    self.nodes.iter().filter(|node| node.bounds.overlaps(bounds)).map(|node| node.id),
                );
            }
            for z in zs {
                for y in ys.clone() {
                    xs.clone().for_each(|x| self.search_chain(hash(level, [x, y, z]), bounds, found));
                }
            }
        }
    }

    #[inline]
    fn search_chain(&self, hash: u32, bounds: &Bounds<V>, found: &mut Vec<u32>) {
        let mut next = self.chains[hash as usize & (self.chains.len() - 1)];
        while let Some(node) = self.nodes.get(next as usize) {
            if node.bounds.overlaps(bounds) {
                found.push(node.id);
            }
            next = node.next;
        }
    }

    fn chain(&mut self, hash: u32) -> &mut u32 {
        let mask = self.chains.len() - 1;
        &mut self.chains[hash as usize & mask]
    }

    fn link(&mut self, node: u32) {
        self.nodes[node as usize].next = std::mem::replace(self.chain(self.nodes[node as usize].hash), node);
    }

    fn unlink(&mut self, node: u32) {
        let Node { hash, next, .. } = self.nodes[node as usize];
        let mut before = *self.chain(hash);
        if before == node {
            *self.chain(hash) = next;
            return;
        }
        while self.nodes[before as usize].next != node {
            before = self.nodes[before as usize].next;
        }
        self.nodes[before as usize].next = next;
    }

    fn make_room(&mut self) {
        let wanted = CHAINS_A_BOX * (self.nodes.len() + 1);
        if wanted > self.chains.len() {
            self.chains = vec![NONE; wanted.next_power_of_two()];
            (0..self.nodes.len() as u32).for_each(|node| self.link(node));
        }
    }
}

/// Cells next to each other along x get chains next to each other in memory.
#[inline]
fn hash(level: usize, [x, y, z]: [u32; 3]) -> u32 {
    let row = (u64::from(y) << 32 | u64::from(z)).wrapping_add((level as u64) << 27);
    x.wrapping_add(((row ^ row >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32)
}
