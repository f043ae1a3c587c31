//! Each moving body's proposed pairs, so that a deflection inside its box needs no search.

/// Ends a list.
const END: u32 = u32::MAX - 1;

/// In place of a list that would not be whole.
const UNKNOWN: u32 = u32::MAX;

/// Lists of neighbours, linked through one array.
#[derive(Default)]
pub(super) struct Adjacency {
    /// By box id, its first link.
    heads: Vec<u32>,
    /// A neighbour, and the next link.
    links: Vec<[u32; 2]>,
}

impl Adjacency {
    /// Lists the `pairs` of each box that is `moving`. The last lists must have been [forgotten](Self::forget).
    pub fn list(&mut self, count: usize, moving: &[u32], pairs: &[[u32; 2]]) {
        self.heads.resize(count, UNKNOWN);
        moving.iter().for_each(|&id| self.heads[id as usize] = END);
        self.links.clear();
        let (heads, mut next) = (&mut self.heads[..], 0);
        self.links.extend(pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).map(|[id, other]| {
            let head = heads[id as usize];
            heads[id as usize] = if head == UNKNOWN { UNKNOWN } else { next };
            next += 1;
            [other, head]
        }));
    }

    #[inline]
    pub fn forget(&mut self, id: u32) {
        if let Some(head) = self.heads.get_mut(id as usize) {
            *head = UNKNOWN;
        }
    }

    /// The bodies whose boxes overlap this one's, if they are known.
    #[inline]
    pub fn of(&self, id: u32) -> Option<impl Iterator<Item = u32>> {
        let head = *self.heads.get(id as usize).filter(|&&head| head != UNKNOWN)?;
        let link = |place: u32| self.links.get(place as usize);
        Some(std::iter::successors(link(head), move |&&[_, next]| link(next)).map(|&[other, _]| other))
    }
}
