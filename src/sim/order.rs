//! The bodies in name order, with ranks that follow it.
//!
//! Ranks have gaps, so that a body comes or goes without changing those of more than a few others.

use crate::dynamics::state::{BodyId, RANK_BITS};

/// The most ids in a block. It has as many ranks.
const BLOCK: usize = 256;

/// A run of the order. It is never empty.
#[derive(Clone)]
struct Block {
    /// The ids have this rank and those that follow it.
    first_rank: u32,
    ids: Vec<BodyId>,
}

/// Each method that changes a body's rank calls `set_rank` with its id and the new one.
#[derive(Clone, Default)]
pub(super) struct Order {
    blocks: Vec<Block>,
    count: usize,
}

impl Block {
    fn rank_from(&self, place: usize, set_rank: &mut impl FnMut(BodyId, u32)) {
        (self.first_rank..).zip(&self.ids).skip(place).for_each(|(rank, &id)| set_rank(id, rank));
    }
}

impl Order {
    /// Of some `ids` that are in order. Each block is half full, and the gaps between them are even.
    pub fn of(ids: &[BodyId], mut set_rank: impl FnMut(BodyId, u32)) -> Self {
        let runs = ids.chunks(BLOCK / 2);
        let stride = (1 << RANK_BITS) / (runs.len() as u32 + 1);
        let blocks =
            (0..).zip(runs).map(|(turn, ids)| Block { first_rank: turn * stride, ids: ids.to_vec() });
        let blocks: Vec<Block> = blocks.collect();
        blocks.iter().for_each(|block| block.rank_from(0, &mut set_rank));
        Self { blocks, count: ids.len() }
    }

    /// Whether it is quicker to make so many `changes` one by one than to begin anew.
    pub fn suits(&self, changes: usize) -> bool {
        changes * BLOCK < 2 * self.count
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.from(|_| false)
    }

    pub fn ids_mut(&mut self) -> impl Iterator<Item = &mut BodyId> {
        self.blocks.iter_mut().flat_map(|block| &mut block.ids)
    }

    /// The ids from the first that is not `before` some place in the order.
    pub fn from(&self, before: impl Fn(BodyId) -> bool) -> impl Iterator<Item = BodyId> {
        let (block, place) = self.find(before);
        self.blocks[block..].iter().flat_map(|block| &block.ids).skip(place).copied()
    }

    /// Gives the body with this `rank` another id.
    pub fn replace(&mut self, rank: u32, id: BodyId) {
        let (block, place) = self.place_of(rank);
        self.blocks[block].ids[place] = id;
    }

    pub fn remove(&mut self, rank: u32, mut set_rank: impl FnMut(BodyId, u32)) {
        let (index, place) = self.place_of(rank);
        let block = &mut self.blocks[index];
        block.ids.remove(place);
        block.rank_from(place, &mut set_rank);
        if block.ids.is_empty() {
            self.blocks.remove(index);
        }
        self.count -= 1;
    }

    /// Puts a body after all that are `before` it.
    pub fn insert(
        &mut self,
        id: BodyId,
        before: impl Fn(BodyId) -> bool,
        mut set_rank: impl FnMut(BodyId, u32),
    ) {
        let (index, place) = self.find(before);
        let next_rank = self.blocks.get(index + 1).map_or(1 << RANK_BITS, |next| next.first_rank);
        let Some(block) = self.blocks.get_mut(index) else { return *self = Self::of(&[id], set_rank) };
        block.ids.insert(place, id);
        self.count += 1;
        if block.ids.len() <= BLOCK {
            return block.rank_from(place, &mut set_rank);
        }
        let first_rank = block.first_rank.midpoint(next_rank);
        if first_rank - block.first_rank < BLOCK as u32 {
            return *self = Self::of(&Vec::from_iter(self.ids()), set_rank);
        }
        let upper = Block { first_rank, ids: block.ids.split_off(BLOCK / 2) };
        block.rank_from(place, &mut set_rank);
        upper.rank_from(0, &mut set_rank);
        self.blocks.insert(index + 1, upper);
    }

    /// The last block that begins `before` a place in the order, or else the first; and how many of its ids are.
    fn find(&self, before: impl Fn(BodyId) -> bool) -> (usize, usize) {
        let block = self.blocks.partition_point(|block| before(block.ids[0])).saturating_sub(1);
        (block, self.blocks.get(block).map_or(0, |block| block.ids.partition_point(|&id| before(id))))
    }

    fn place_of(&self, rank: u32) -> (usize, usize) {
        let block = self.blocks.partition_point(|block| block.first_rank <= rank) - 1;
        (block, (rank - self.blocks[block].first_rank) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::scatter::Scatter;

    #[test]
    fn ranks_follow_the_order_and_few_change_as_bodies_come_and_go() {
        const COUNT: usize = 20_000;
        let mut random = Scatter::new(3);
        // A stream of newcomers all fall in one place, and others anywhere.
        let keys = (0..2 * COUNT).map(|id| if id % 4 == 0 { random.below(2 * COUNT) } else { COUNT });
        let keys: Vec<_> = keys.zip(0..).collect();
        let mut wanted = Vec::from_iter(0..COUNT as BodyId);
        wanted.sort_by_key(|&id| keys[id as usize]);
        let (mut ranks, mut changes) = (vec![0; 2 * COUNT], 0);
        let mut order = Order::of(&wanted, |id, rank| ranks[id as usize] = rank);
        for id in COUNT as BodyId..2 * COUNT as BodyId {
            let before = |other: BodyId| keys[other as usize] < keys[id as usize];
            wanted.insert(wanted.partition_point(|&other| before(other)), id);
            order.insert(id, before, |id, rank| (ranks[id as usize], changes) = (rank, changes + 1));
            let gone = wanted.remove(random.below(wanted.len()) * (id as usize % 2));
            order
                .remove(ranks[gone as usize], |id, rank| (ranks[id as usize], changes) = (rank, changes + 1));
            if id % 500 == 499 {
                assert_eq!(Vec::from_iter(order.ids()), wanted);
                assert!(wanted.is_sorted_by(|&a, &b| ranks[a as usize] < ranks[b as usize]));
                assert_eq!(order.from(before).next(), wanted.iter().copied().find(|&other| !before(other)));
            }
        }
        assert!(changes < COUNT * BLOCK, "{changes}");
    }
}
