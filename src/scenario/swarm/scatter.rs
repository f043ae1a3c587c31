//! Placing members by drawing places until each has a free one.
//!
//! Draws are made in rounds, one for each member still waiting. A round is tried in order along a
//! space-filling curve, which keeps the neighbourhood in cache.

use super::random::Random;
use super::space::Space;
use super::{Member, Placer};
use crate::geometry::{Aabb, Vector, VectorExt};

/// Scattering has jammed when this many draws in a row...
const JAM_DRAWS: usize = 100_000;
/// ...place fewer than this many members.
const JAM_PLACED: usize = 50;

/// Clusters are too dense when under one in this many draws of a round finds a place...
const DENSE_ODDS: usize = 8;
/// ...unless that is within this many rounds of the start, as it may be for a few members by chance.
const ROUNDS_OF_GRACE: usize = 4;
/// How much wider such clusters get each round.
const WIDENING: f64 = 1.1;

/// Where draws fall.
pub(super) struct Cloud<V> {
    /// The middles of the clusters. With none, draws are uniform.
    centres: Vec<V>,
    /// The standard deviation around a centre, on each axis.
    spread: f64,
}

impl<V: Vector> Cloud<V> {
    pub(super) fn uniform() -> Self {
        Self { centres: Vec::new(), spread: 0.0 }
    }

    /// Clusters that keep clear of the region's sides, as far as it has room.
    pub(super) fn clusters(count: usize, spread: f64, region: &Aabb<V>, random: &mut Random) -> Self {
        let margin = V::splat(2.0 * spread).lower(region.size() * 0.25);
        let inner = Aabb::new(region.min + margin, region.max - margin);
        Self { centres: (0..count).map(|_| random.inside(&inner)).collect(), spread }
    }

    fn draw(&self, member: usize, spread: f64, range: &Aabb<V>, random: &mut Random) -> V {
        match member.checked_rem(self.centres.len()).map(|cluster| self.centres[cluster]) {
            Some(centre) => V::from_fn(|axis| {
                random.normal_between(centre[axis], spread, range.min[axis], range.max[axis])
            }),
            None => random.inside(range),
        }
    }
}

impl<V: Vector> Placer<'_, V> {
    /// Returns whether every member found a place.
    pub(super) fn scatter(&mut self, members: &mut [Member<V>], cloud: &Cloud<V>) -> bool {
        let mut placed = Space::default();
        // Large members go first, while there are still gaps for them.
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by(|&a, &b| members[b].scale.total_cmp(&members[a].scale));
        let mut rest = &order[..];
        while let Some(&largest) = rest.first() {
            let like_size;
            (like_size, rest) =
                rest.split_at(rest.partition_point(|&i| 2.0 * members[i].scale > members[largest].scale));
            if !self.scatter_some(like_size.to_vec(), members, cloud, &mut placed) {
                return false;
            }
        }
        true
    }

    /// Places the `waiting` members, the largest of which comes first.
    fn scatter_some(
        &mut self,
        mut waiting: Vec<usize>,
        members: &mut [Member<V>],
        cloud: &Cloud<V>,
        placed: &mut Space<V>,
    ) -> bool {
        let least_step = self.room.size(members[waiting[0]].scale).max_norm() * (WIDENING - 1.0);
        let (mut spread, mut progress) = (cloud.spread, Progress::default());
        for round in 0.. {
            let draws = self.draw_round(&waiting, members, cloud, spread);
            waiting.clear();
            for &(index, member) in &draws {
                members[index] = member;
                if !self.claim(&member, placed) {
                    waiting.push(index);
                }
            }
            let found = draws.len() - waiting.len();
            let can_widen = !cloud.centres.is_empty() && spread < self.room.region.size().max_norm();
            if can_widen && round >= ROUNDS_OF_GRACE && found * DENSE_ODDS < draws.len() {
                spread = (spread * WIDENING).max(spread + least_step);
            }
            if waiting.is_empty() || !can_widen && progress.has_jammed(draws.len(), found) {
                break;
            }
        }
        waiting.is_empty()
    }

    /// A new place for each waiting member, in order along the curve.
    fn draw_round(
        &mut self,
        waiting: &[usize],
        members: &[Member<V>],
        cloud: &Cloud<V>,
        spread: f64,
    ) -> Vec<(usize, Member<V>)> {
        let draw = |&index: &usize| {
            let scale = members[index].scale;
            (
                index,
                Member {
                    position: cloud.draw(index, spread, &self.room.positions(scale), self.random),
                    scale,
                },
            )
        };
        let mut draws: Vec<_> = waiting.iter().map(draw).collect();
        sort_along_curve(&mut draws, |(_, member)| member.position);
        draws
    }

    /// Takes the member's place if it is free.
    fn claim(&self, member: &Member<V>, placed: &mut Space<V>) -> bool {
        let solid = self.room.solid(member);
        let is_free = placed.is_clear(&solid) && self.obstacles.is_clear(&solid);
        if is_free && self.apart {
            placed.insert(solid);
        }
        is_free
    }
}

/// The latest draws, and how many of them found a place.
#[derive(Default)]
struct Progress {
    draws: usize,
    found: usize,
}

impl Progress {
    fn has_jammed(&mut self, draws: usize, found: usize) -> bool {
        *self = Self { draws: self.draws + draws, found: self.found + found };
        if self.draws < JAM_DRAWS {
            return false;
        }
        let Self { draws, found } = std::mem::take(self);
        found.saturating_mul(JAM_DRAWS) < draws.saturating_mul(JAM_PLACED)
    }
}

/// Sorts along Morton's Z-order curve, so that neighbours in the list are neighbours in space.
/// Items in one cell of the curve keep their order.
pub(super) fn sort_along_curve<V: Vector, T: Copy>(items: &mut Vec<T>, position: impl Fn(&T) -> V) {
    let bits = u32::BITS as usize / V::DIM;
    let bounds = Aabb::around(items.iter().map(&position));
    let cells_per_unit = ((1 << bits) - 1) as f64 / bounds.size().max_norm();
    let key = |item: &T| {
        let cell = (position(item) - bounds.min) * cells_per_unit;
        let spread = |axis: usize| {
            (0..bits).fold(0, |key, bit| key | (cell[axis] as u32 >> bit & 1) << (bit * V::DIM + axis))
        };
        (0..V::DIM).map(spread).sum::<u32>()
    };
    let mut keys: Vec<u64> =
        items.iter().zip(0..).map(|(item, index)| u64::from(key(item)) << 32 | index).collect();
    keys.sort_unstable();
    *items = keys.into_iter().map(|key| items[key as u32 as usize]).collect();
}
