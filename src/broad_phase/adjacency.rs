//! Each moving body's proposed pairs, so that a deflection inside its box needs no search.

use super::prefetch;

/// In place of a list that would not be whole.
const UNKNOWN: u32 = u32::MAX;

/// Lists of neighbours, end to end in one array.
#[derive(Default)]
pub(super) struct Adjacency {
    /// By box id, where its list begins.
    starts: Vec<u32>,
    /// Each list is its length and then its members. All empty lists share the first.
    lists: Vec<u32>,
}

impl Adjacency {
    /// Lists the `pairs` of each box that is `moving`. The last lists must have been [forgotten](Self::forget).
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
