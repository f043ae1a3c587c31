//! Sparse Cholesky factoring of a matrix with one block for each body, and one for each pair in contact.
//!
//! Bodies are eliminated in order of least degree. A tree then fills in nothing, so a stack, a row or a
//! raft takes linear time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::problem::{NOWHERE, add_scaled, dot};
use crate::geometry::FEW_ULPS;

/// Products of blocks that a factoring may take, beyond the few for each body of a tree or a chain.
const MOST_WORK: usize = 100_000;

/// A square matrix by its columns.
#[derive(Clone, Copy)]
struct Block<const N: usize>([[f64; N]; N]);

impl<const N: usize> Block<N> {
    fn zero() -> Self {
        Self([[0.0; N]; N])
    }

    /// Adds `factor` times the outer product of two vectors.
    #[inline]
    fn add_outer(&mut self, rows: &[f64; N], columns: &[f64; N], factor: f64) {
        (0..N).for_each(|column| add_scaled(&mut self.0[column], rows, columns[column] * factor));
    }

    /// Takes away the transpose of `left` times `right`.
    #[inline]
    fn subtract_product(&mut self, left: &Self, right: &Self) {
        (0..N).for_each(|column| {
            add_scaled(&mut self.0[column], &left.transposed_times(&right.0[column]), -1.0)
        });
    }

    #[inline]
    fn transposed_times(&self, vector: &[f64; N]) -> [f64; N] {
        std::array::from_fn(|column| dot(&self.0[column], vector))
    }

    /// Becomes its lower Cholesky factor, with each diagonal entry inverted.
    #[inline]
    fn factor(&mut self, least_pivots: &[f64; N]) {
        for (column, &least) in least_pivots.iter().enumerate() {
            let scale = 1.0 / self.0[column][column].max(least).sqrt();
            let factored = self.0[column].map(|it| it * scale);
            (column + 1..N).for_each(|later| add_scaled(&mut self.0[later], &factored, -factored[later]));
            self.0[column] = factored;
            self.0[column][column] = scale;
        }
    }

    /// Divides by the factor.
    #[inline]
    fn forward(&self, mut vector: [f64; N]) -> [f64; N] {
        for column in 0..N {
            vector[column] *= self.0[column][column];
            (column + 1..N).for_each(|row| vector[row] -= self.0[column][row] * vector[column]);
        }
        vector
    }

    /// Divides by the factor's transpose.
    #[inline]
    fn backward(&self, mut vector: [f64; N]) -> [f64; N] {
        for column in (0..N).rev() {
            (column + 1..N).for_each(|row| vector[column] -= self.0[column][row] * vector[row]);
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
pub(super) struct Cholesky<const N: usize> {
    diagonal: Vec<Block<N>>,
    /// The rows of each belong to whichever of its bodies is eliminated first.
    blocks: Vec<Block<N>>,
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
    least_pivots: Vec<[f64; N]>,
}

impl<const N: usize> Cholesky<N> {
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
        let count = self.neighbours.len();
        let mut work = 0;
        self.pivots.clear();
        self.links.clear();
        self.turns.clear();
        self.turns.resize(count, NOWHERE);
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
            if self.turns[body as usize] != NOWHERE || degree != self.degrees[body as usize] {
                continue;
            }
            work += if degree > 2 { (degree as usize).pow(2) } else { 0 };
            if work > MOST_WORK {
                return false;
            }
            self.turns[body as usize] = self.pivots.len() as u32;
            let first = self.links.len();
            let waiting = |link: &&Link| self.turns[link.body as usize] == NOWHERE;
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

    /// Starts a new matrix on the same pattern. Velocities are weighted by mass, so that of the masses is the identity.
    pub fn set_identity(&mut self) {
        let identity =
            Block(std::array::from_fn(|column| std::array::from_fn(|row| f64::from(row == column))));
        self.diagonal.clear();
        self.diagonal.resize(self.degrees.len(), identity);
        self.blocks.clear();
        self.blocks.resize(self.block_of.len(), Block::zero());
    }

    /// Adds a spring along a row. `block` is the [link](Self::link) between its bodies, if both move.
    #[inline]
    pub fn add_spring(
        &mut self,
        bodies: [u32; 2],
        block: Option<u32>,
        jacobian: &[[f64; N]; 2],
        stiffness: f64,
    ) {
        for (body, own) in bodies.into_iter().zip(jacobian) {
            self.diagonal[body as usize].add_outer(own, own, stiffness);
        }
        if let Some(block) = block {
            let first = usize::from(self.turns[bodies[1] as usize] < self.turns[bodies[0] as usize]);
            self.blocks[block as usize].add_outer(&jacobian[first], &jacobian[1 - first], stiffness);
        }
    }

    pub fn factor(&mut self) {
        // A pivot that falls to a few ulps of its first value is all rounding.
        self.least_pivots.clear();
        self.least_pivots
            .extend(self.diagonal.iter().map(|it| std::array::from_fn(|axis| FEW_ULPS * it.0[axis][axis])));
        let mut fills = self.fills.iter();
        for &(body, ref run) in &self.pivots {
            self.diagonal[body as usize].factor(&self.least_pivots[body as usize]);
            let (pivot, links) = (self.diagonal[body as usize], &self.links[run.clone()]);
            for link in links {
                let block = &mut self.blocks[link.block as usize];
                block.0 = block.0.map(|column| pivot.forward(column));
            }
            for (index, one) in links.iter().enumerate() {
                let left = self.blocks[one.block as usize];
                self.diagonal[one.body as usize].subtract_product(&left, &left);
                for (other, &fill) in links[index + 1..].iter().zip(&mut fills) {
                    let right = self.blocks[other.block as usize];
                    self.blocks[fill as usize].subtract_product(&left, &right);
                }
            }
        }
    }

    /// Divides `values`, one for each body, by the factored matrix.
    pub fn solve(&self, values: &mut [[f64; N]]) {
        for &(body, ref run) in &self.pivots {
            let value = self.diagonal[body as usize].forward(values[body as usize]);
            values[body as usize] = value;
            for link in &self.links[run.clone()] {
                add_scaled(
                    &mut values[link.body as usize],
                    &self.blocks[link.block as usize].transposed_times(&value),
                    -1.0,
                );
            }
        }
        for &(body, ref run) in self.pivots.iter().rev() {
            let mut value = values[body as usize];
            for link in &self.links[run.clone()] {
                let (block, known) = (&self.blocks[link.block as usize], &values[link.body as usize]);
                (0..N).for_each(|column| add_scaled(&mut value, &block.0[column], -known[column]));
            }
            values[body as usize] = self.diagonal[body as usize].backward(value);
        }
    }
}
