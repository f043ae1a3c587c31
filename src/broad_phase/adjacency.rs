//! Each moving body's proposed pairs, so that a deflection inside its box needs no search.

use super::prefetch;

/// In place of a list that would not be whole.
const UNKNOWN: u32 = u32::MAX;

/// To copy a list of this length again and again would cost more than to search anew.
const LONG: usize = 32;

/// Lists of neighbours, end to end in one array.
#[derive(Default)]
pub(super) struct Adjacency {
    /// By box id, where its list begins.
    starts: Vec<u32>,
    /// Each list is its length and then its members. All empty lists share the first.
    lists: Vec<u32>,
    /// The boxes whose lists have been [set](Self::set) one by one.
    added: Vec<u32>,
}

impl Adjacency {
    /// Lists the `pairs` of each box that is `moving`. The last lists must have been [forgotten](Self::forget_all).
    pub fn list(&mut self, count: usize, moving: &[u32], pairs: &[[u32; 2]]) {
        self.starts.resize(count, UNKNOWN);
        let starts = &mut self.starts[..];
        moving.iter().for_each(|&id| starts[id as usize] = 0);
        for &id in pairs.as_flattened() {
            starts[id as usize] = starts[id as usize].saturating_add(1);
        }
        let mut end = 1;
        for &id in moving {
            let length = starts[id as usize];
            starts[id as usize] = if length == 0 { 0 } else { end };
            end += length + u32::from(length != 0);
        }
        self.lists.clear();
        // As much again is left for the lists that change.
        self.lists.reserve(2 * end as usize + moving.len());
        self.lists.resize(end as usize, 0);
        for &[a, b] in pairs {
            for [id, other] in [[a, b], [b, a]] {
                if let Some([length, members @ ..]) = self.lists.get_mut(starts[id as usize] as usize..) {
                    members[*length as usize] = other;
                    *length += 1;
                }
            }
        }
    }

    /// Replaces the list of a box that has none, if there is room.
    pub fn set(&mut self, id: u32, members: &[u32]) {
        if members.len() < self.lists.capacity() - self.lists.len() {
            self.starts[id as usize] = self.lists.len() as u32;
            self.lists.push(members.len() as u32);
            self.lists.extend(members);
            self.added.push(id);
        }
    }

    /// Adds to a box's list, which moves to the end. One that is long, or has no room, is forgotten.
    pub fn add(&mut self, id: u32, member: u32) {
        let (Some(length), end) = (self.of(id).map(<[u32]>::len), self.lists.len()) else { return };
        if length >= LONG || length + 2 > self.lists.capacity() - end {
            return self.forget(id);
        }
        let start = std::mem::replace(&mut self.starts[id as usize], end as u32) as usize;
        self.lists.extend_from_within(start..=start + length);
        self.lists[end] += 1;
        self.lists.push(member);
    }

    /// `moving` are the boxes that were last listed.
    pub fn forget_all(&mut self, moving: &[u32]) {
        moving.iter().for_each(|&id| self.forget(id));
        self.added.drain(..).for_each(|id| self.starts[id as usize] = UNKNOWN);
    }

    #[inline]
    pub fn forget(&mut self, id: u32) {
        if let Some(start) = self.starts.get_mut(id as usize) {
            *start = UNKNOWN;
        }
    }

    /// The bodies whose boxes overlap this one's, if they are known.
    #[inline]
    pub fn of(&self, id: u32) -> Option<&[u32]> {
        let (length, members) = self.lists.get(*self.starts.get(id as usize)? as usize..)?.split_first()?;
        Some(&members[..*length as usize])
    }

    #[inline]
    pub fn prefetch_start(&self, id: u32) {
        self.starts.get(id as usize).inspect(|start| prefetch(*start));
    }

    #[inline]
    pub fn prefetch_list(&self, id: u32) {
        self.starts
            .get(id as usize)
            .and_then(|&start| self.lists.get(start as usize))
            .inspect(|it| prefetch(*it));
    }
}
