//! A set of ids whose cost follows its size, and not the greatest id.

use fixedbitset::FixedBitSet;

#[derive(Clone, Default)]
pub(crate) struct IdSet {
    members: FixedBitSet,
    list: Vec<u32>,
    /// How many at the list's start are in order.
    sorted: usize,
}

impl IdSet {
    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        self.members.contains(id as usize)
    }

    #[inline]
    pub fn insert(&mut self, id: u32) {
        if !self.contains(id) {
            self.add(id);
        }
    }

    #[inline]
    fn add(&mut self, id: u32) {
        self.members.grow_and_insert(id as usize);
        self.list.push(id);
    }

    /// The members: in order as far as they were when it was last [sorted](Self::sort).
    pub fn ids(&self) -> &[u32] {
        &self.list
    }

    pub fn sort(&mut self) {
        if std::mem::replace(&mut self.sorted, self.list.len()) < self.list.len() {
            self.put_in_order();
        }
    }

    fn put_in_order(&mut self) {
        if self.list.len() >= self.members.as_slice().len() {
            // There is a member for each word of bits, so reading those is quicker.
            self.list.clear();
            self.list.extend(self.members.ones().map(|id| id as u32));
        } else {
            self.list.retain(|&id| self.members.contains(id as usize));
            self.list.sort_unstable();
            self.list.dedup();
        }
    }

    /// Takes out a member that was put in since the last sort. It stays among the [`ids`](Self::ids) until the next.
    #[inline]
    pub fn discard(&mut self, id: u32) {
        if self.contains(id) {
            self.members.remove(id as usize);
        }
    }

    pub fn clear(&mut self) {
        self.list.drain(..).for_each(|id| self.members.remove(id as usize));
        self.sorted = 0;
    }

    /// Takes out some of its members.
    pub fn remove(&mut self, ids: &[u32]) {
        if !ids.is_empty() {
            self.sort();
            ids.iter().for_each(|&id| self.members.remove(id as usize));
            self.list.retain(|&id| self.members.contains(id as usize));
            self.sorted = self.list.len();
        }
    }

    /// Empties the set, and returns what was in it, in order.
    pub fn take(&mut self) -> Vec<u32> {
        self.sort();
        self.list.iter().for_each(|&id| self.members.remove(id as usize));
        self.sorted = 0;
        std::mem::take(&mut self.list)
    }
}
