//! Placing members at the sites of a regular grid.

use super::room::{clamped, fitting, largest_scale};
use super::{Member, Placer};
use crate::geometry::{Aabb, Vector, VectorExt};
use crate::scenario::limits::MAX_BODIES;

/// Obstacles may block all but one in this many sites before a finer grid is given up.
const SITES_PER_MEMBER: usize = 64;

/// However few the members, a grid of this many sites is tried.
const SITES_ALWAYS_TRIED: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sites {
    /// Members take the middles of the cells, row by row.
    InOrder,
    /// Members take cells at random, and any place in them. This is `Random` for crowds too dense to scatter.
    Shaken,
}

impl<V: Vector> Placer<'_, V> {
    /// Uses the coarsest grid that has a free site for each member. Returns whether there was one.
    pub(super) fn on_lattice(&mut self, members: &mut [Member<V>], sites: Sites) -> bool {
        let size = self.room.size(largest_scale(members));
        let mut lattice = Lattice::new(self.room.region, size, self.apart);
        let most = (SITES_PER_MEMBER * members.len()).clamp(SITES_ALWAYS_TRIED, 2 * MAX_BODIES as usize);
        let mut wanted = members.len();
        loop {
            lattice.refine(wanted);
            let placed = self.fill_lattice(&lattice, members, sites);
            let sites_needed = lattice.len().saturating_mul(members.len()).checked_div(placed);
            let sites_needed = sites_needed.unwrap_or(usize::MAX);
            let is_hopeless = sites_needed > most && lattice.len() >= SITES_ALWAYS_TRIED;
            if placed == members.len() || lattice.len() < wanted || is_hopeless {
                return placed == members.len();
            }
            wanted = sites_needed.clamp(lattice.len() + 1, 2 * lattice.len());
        }
    }

    /// Returns how many members found a site.
    fn fill_lattice(&mut self, lattice: &Lattice<V>, members: &mut [Member<V>], sites: Sites) -> usize {
        // Members that may overlap share sites when there are too few.
        let visits = if self.apart { lattice.len() } else { lattice.len().max(members.len()) };
        let mut order: Vec<u32> = (0..visits as u32).collect();
        if sites == Sites::Shaken {
            self.random.shuffle(&mut order);
        }
        let mut placed = 0;
        for site in order {
            let Some(member) = members.get_mut(placed) else { break };
            let (cell, bounds) = (lattice.cell(site as usize), self.room.bounds(member.scale));
            let mut position = cell.centre() - bounds.centre();
            if sites == Sites::Shaken {
                let play = (cell.size() - bounds.size()).upper(V::ZERO) * 0.5;
                position += self.random.inside(&Aabb::new(-play, play));
            }
            member.position = clamped(position, &self.room.positions(member.scale));
            placed += usize::from(self.obstacles.is_clear(&self.room.solid(member)));
        }
        placed
    }
}

/// A region cut into equal cells.
struct Lattice<V> {
    region: Aabb<V>,
    counts: [usize; 3],
    /// The most cells that each axis may have.
    limits: [usize; 3],
}

impl<V: Vector> Lattice<V> {
    /// One cell. If bodies must be `apart`, no cell will ever be smaller than their `size`.
    fn new(region: Aabb<V>, size: V, apart: bool) -> Self {
        let limit = |axis: usize| match axis {
            _ if axis >= V::DIM || region.size()[axis] <= size[axis] => 1,
            _ if apart => fitting(&region, size, axis),
            _ => usize::MAX,
        };
        Self { region, counts: [1; 3], limits: std::array::from_fn(limit) }
    }

    fn len(&self) -> usize {
        self.counts.iter().product()
    }

    /// Cuts the axis with the longest cells, the first of equals, until there are `wanted` cells or no
    /// axis allows more.
    fn refine(&mut self, wanted: usize) {
        while self.len() < wanted {
            let pitch = self.pitch();
            let open = (0..V::DIM).filter(|&axis| self.counts[axis] < self.limits[axis]);
            let Some(axis) = open.min_by(|&a, &b| pitch[b].total_cmp(&pitch[a])) else { return };
            self.counts[axis] += 1;
        }
    }

    fn pitch(&self) -> V {
        V::from_fn(|axis| self.region.size()[axis] / self.counts[axis] as f64)
    }

    /// Cells are numbered along x first, and start again after the last.
    fn cell(&self, mut number: usize) -> Aabb<V> {
        let pitch = self.pitch();
        let offset = V::from_fn(|axis| {
            let step = number % self.counts[axis];
            number /= self.counts[axis];
            pitch[axis] * step as f64
        });
        Aabb::new(V::ZERO, pitch).moved(self.region.min + offset)
    }
}
