//! Sparse Cholesky factoring of a matrix with one block for each body, and one for each pair in contact.
//! A body that turns counts as two: one for its velocity, and one for its angular velocity.
//!
//! Bodies are eliminated in order of least degree. A tree then fills in nothing, so a stack, a row or a
//! raft takes linear time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::geometry::Vector;

/// Products of blocks that a factoring may take: this many for each body, and this many besides.
const WORK_A_BODY: usize = 8;
const SPARE_WORK: usize = 100_000;

/// A pivot is at least this share of its first value. Below that, it is all rounding.
const LEAST_PIVOT: f64 = 1e-14;

/// A square matrix by its columns. In 2D the third is unused.
#[derive(Clone, Copy, Default)]
pub(super) struct Block<V>([V; 3]);

impl<V: Vector> Block<V> {
    /// The matrix of a linear map.
    #[inline]
    pub fn of(map: impl Fn(V) -> V) -> Self {
        Self::from_columns(|column| map(V::from_fn(|axis| f64::from(axis == column))))
    }

    #[inline]
    fn from_columns(column: impl Fn(usize) -> V) -> Self {
        Self(std::array::from_fn(|index| if index < V::DIM { column(index) } else { V::ZERO }))
    }

    #[inline]
    fn add(&mut self, other: &Self, factor: f64) {
        (0..V::DIM).for_each(|column| self.0[column] += other.0[column] * factor);
    }

    #[inline]
    fn times(&self, vector: V) -> V {
        (0..V::DIM).fold(V::ZERO, |sum, column| sum + self.0[column] * vector[column])
    }

    #[inline]
    fn transposed_times(&self, vector: V) -> V {
        V::from_fn(|column| self.0[column].dot(vector))
    }

    /// Becomes its lower Cholesky factor, with each diagonal entry inverted.
    #[inline]
    fn factor(&mut self, least_pivots: V) {
        for column in 0..V::DIM {
            let scale = 1.0 / self.0[column][column].max(least_pivots[column]).sqrt();
            let factored = self.0[column] * scale;
            (column + 1..V::DIM).for_each(|later| self.0[later] -= factored * factored[later]);
            self.0[column] = factored;
            self.0[column][column] = scale;
        }
    }

    /// Divides by the factor.
    #[inline]
    fn forward(&self, mut vector: V) -> V {
        for column in 0..V::DIM {
            vector[column] *= self.0[column][column];
            (column + 1..V::DIM).for_each(|row| vector[row] -= self.0[column][row] * vector[column]);
        }
        vector
    }

    /// Divides by the factor's transpose.
    #[inline]
    fn backward(&self, mut vector: V) -> V {
        for column in (0..V::DIM).rev() {
            (column + 1..V::DIM).for_each(|row| vector[column] -= self.0[column][row] * vector[row]);
            vector[column] *= self.0[column][column];
        }
        vector
    }
}

/// A block off the diagonal, and the body at its far end.
#[derive(Clone, Copy)]
struct Link {
    body: u32,
    block: u32,
}

#[derive(Default)]
pub(super) struct Cholesky<V> {
    diagonal: Vec<Block<V>>,
    /// The rows of each belong to whichever of its bodies is eliminated first.
    blocks: Vec<Block<V>>,
    block_of: FxHashMap<[u32; 2], u32>,
    /// The bodies in order of elimination, each with its run of `links`.
    pivots: Vec<(u32, Range<usize>)>,
    /// To the neighbours that are eliminated later, in that order.
    links: Vec<Link>,
    /// The block between each two links of each pivot.
    fills: Vec<u32>,
    /// Buffers that are reused.
    neighbours: Vec<SmallVec<[Link; 4]>>,
    degrees: Vec<u32>,
    turns: Vec<u32>,
    least_pivots: Vec<V>,
}

impl<V: Vector> Cholesky<V> {
    /// Starts a new pattern, with no blocks off the diagonal.
    pub fn reset(&mut self, bodies: usize) {
        self.block_of.clear();
        self.neighbours.clear();
        self.neighbours.resize(bodies, SmallVec::new());
        self.degrees.clear();
        self.degrees.resize(bodies, 0);
    }

    /// The block between two bodies, which joins the pattern if need be.
    pub fn link(&mut self, [a, b]: [u32; 2]) -> u32 {
        let block = self.block_of.len() as u32;
        *self.block_of.entry([a.min(b), a.max(b)]).or_insert_with(|| {
            for [from, body] in [[a, b], [b, a]] {
                self.neighbours[from as usize].push(Link { body, block });
                self.degrees[from as usize] += 1;
            }
            block
        })
    }

    /// Chooses the order of elimination. Returns false if factoring would cost too much.
    pub fn analyse(&mut self) -> bool {
        const WAITING: u32 = u32::MAX;
        let count = self.neighbours.len();
        let mut work = (SPARE_WORK + WORK_A_BODY * count) as isize;
        self.pivots.clear();
        self.links.clear();
        self.turns.clear();
        self.turns.resize(count, WAITING);
        // Leaves need no order among themselves, and most bodies become one.
        let mut leaves: Vec<u32> =
            (0..count as u32).filter(|&body| self.degrees[body as usize] <= 1).collect();
        let mut others: Option<BinaryHeap<Reverse<(u32, u32)>>> = None;
        while self.pivots.len() < count {
            let entry = |body: u32, degrees: &[u32]| Reverse((degrees[body as usize], body));
            let all = || (0..count as u32).map(|body| entry(body, &self.degrees)).collect();
            let next = leaves.pop().map(|leaf| entry(leaf, &self.degrees));
            let Some(Reverse((degree, body))) = next.or_else(|| others.get_or_insert_with(all).pop()) else {
                break;
            };
            if self.turns[body as usize] != WAITING || degree != self.degrees[body as usize] {
                continue;
            }
            work -= degree as isize * degree as isize;
            if work < 0 {
                return false;
            }
            self.turns[body as usize] = self.pivots.len() as u32;
            let first = self.links.len();
            let waiting = |link: &&Link| self.turns[link.body as usize] == WAITING;
            self.links.extend(self.neighbours[body as usize].iter().filter(waiting));
            self.pivots.push((body, first..self.links.len()));
            for one in first..self.links.len() {
                let neighbour = self.links[one].body;
                (one + 1..self.links.len())
                    .for_each(|other| _ = self.link([neighbour, self.links[other].body]));
                self.degrees[neighbour as usize] -= 1;
                match &mut others {
                    _ if self.degrees[neighbour as usize] <= 1 => leaves.push(neighbour),
                    Some(others) => others.push(entry(neighbour, &self.degrees)),
                    None => {}
                }
            }
        }
        self.list_fills();
        true
    }

    fn list_fills(&mut self) {
        self.fills.clear();
        for (_, run) in &self.pivots {
            let links = &mut self.links[run.clone()];
            links.sort_unstable_by_key(|link| self.turns[link.body as usize]);
            for (index, one) in links.iter().enumerate() {
                let between =
                    |other: &Link| self.block_of[&[one.body.min(other.body), one.body.max(other.body)]];
                self.fills.extend(links[index + 1..].iter().map(between));
            }
        }
    }

    /// Starts a new matrix on the same pattern, with a mass on the diagonal for each body.
    pub fn set_masses(&mut self, masses: impl Iterator<Item = Block<V>>) {
        self.diagonal.clear();
        self.diagonal.extend(masses);
        self.blocks.clear();
        self.blocks.resize(self.block_of.len(), Block::default());
    }

    pub fn add_to_body(&mut self, body: u32, stiffness: &Block<V>) {
        self.diagonal[body as usize].add(stiffness, 1.0);
    }

    /// `stiffness` must be symmetric.
    pub fn add_to_link(&mut self, block: u32, stiffness: &Block<V>) {
        self.blocks[block as usize].add(stiffness, -1.0);
    }

    /// Adds to a block that need not be symmetric. `between` gives it for the body of its rows, and that of
    /// its columns: 0 for `a` and 1 for `b`.
    pub fn add_between(&mut self, [a, b]: [u32; 2], between: impl Fn(usize, usize) -> Block<V>) {
        let rows = usize::from(self.turns[b as usize] < self.turns[a as usize]);
        self.blocks[self.block_of[&[a.min(b), a.max(b)]] as usize].add(&between(rows, 1 - rows), 1.0);
    }

    pub fn factor(&mut self) {
        self.least_pivots.clear();
        self.least_pivots
            .extend(self.diagonal.iter().map(|it| V::from_fn(|axis| LEAST_PIVOT * it.0[axis][axis])));
        let mut fills = self.fills.iter();
        for &(body, ref run) in &self.pivots {
            self.diagonal[body as usize].factor(self.least_pivots[body as usize]);
            let (pivot, links) = (self.diagonal[body as usize], &self.links[run.clone()]);
            for link in links {
                let block = &mut self.blocks[link.block as usize];
                *block = Block::from_columns(|column| pivot.forward(block.0[column]));
            }
            for (index, one) in links.iter().enumerate() {
                let left = self.blocks[one.block as usize];
                let product =
                    |right: Block<V>| Block::from_columns(|column| left.transposed_times(right.0[column]));
                self.diagonal[one.body as usize].add(&product(left), -1.0);
                for (other, &fill) in links[index + 1..].iter().zip(&mut fills) {
                    let product = product(self.blocks[other.block as usize]);
                    self.blocks[fill as usize].add(&product, -1.0);
                }
            }
        }
    }

    /// Divides `values`, one for each body, by the factored matrix.
    pub fn solve(&self, values: &mut [V]) {
        for &(body, ref run) in &self.pivots {
            let value = self.diagonal[body as usize].forward(values[body as usize]);
            values[body as usize] = value;
            for link in &self.links[run.clone()] {
                values[link.body as usize] -= self.blocks[link.block as usize].transposed_times(value);
            }
        }
        for &(body, ref run) in self.pivots.iter().rev() {
            let known = |link: &Link| self.blocks[link.block as usize].times(values[link.body as usize]);
            let value =
                self.links[run.clone()].iter().fold(values[body as usize], |rest, link| rest - known(link));
            values[body as usize] = self.diagonal[body as usize].backward(value);
        }
    }
}
