//! Work on a crowd: sharing it between threads, and fetching its memory ahead.

use rayon::prelude::*;

/// Below this many bodies, waking another thread costs more than it saves.
pub(crate) const CROWD: usize = 4096;

/// A loop over scattered records fetches this many ahead, which is about as many as a processor can wait for at once.
pub(crate) const AHEAD: usize = 12;

/// The threads that a job over some number of bodies gets, from the rayon pool that it runs in.
#[derive(Clone, Copy)]
pub(crate) struct Workers {
    size: usize,
}

impl Workers {
    pub const ONE: Self = Self { size: 1 };

    pub fn for_bodies(count: usize) -> Self {
        Self {
            size: if count < CROWD || rayon::current_thread_index().is_none() {
                1
            } else {
                rayon::current_num_threads()
            },
        }
    }

    pub fn size(self) -> usize {
        self.size
    }

    /// How many shares to cut a job into. Spare ones let a quick thread help a slow one.
    pub fn shares(self) -> usize {
        if self.size == 1 { 1 } else { 4 * self.size }
    }

    /// The length of each share of `count` items.
    pub fn share_length(self, count: usize) -> usize {
        count.div_ceil(self.shares()).max(1)
    }

    /// Cuts some `ids`, which are in order, into shares. Each comes with the run of `items` that it
    /// reaches, and the id of the first of those.
    pub fn share_out<'a, T>(
        self,
        mut items: &'a mut [T],
        ids: &'a [u32],
    ) -> impl Iterator<Item = (usize, &'a mut [T], &'a [u32])> {
        let mut first = 0;
        ids.chunks(self.share_length(ids.len())).map(move |ids| {
            let end = ids[ids.len() - 1] as usize + 1;
            let run = items.split_off_mut(..end - first).unwrap_or_default();
            (std::mem::replace(&mut first, end), run, ids)
        })
    }

    /// Does two jobs, side by side if there is a second thread.
    pub fn join(self, one: impl FnOnce() + Send, other: impl FnOnce() + Send) {
        let ((), ()) = if self.size == 1 { (one(), other()) } else { rayon::join(one, other) };
    }

    /// Calls `work` on each share, in any order.
    pub fn run<T: Send>(self, shares: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync + Send) {
        if self.size == 1 { shares.for_each(work) } else { shares.par_bridge().for_each(work) }
    }
}

/// Starts to fetch the cache line at which `item` begins. Waiting for memory would otherwise be most of
/// the cost of a pair or a hit in a crowd.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    prefetch_index::prefetch_index(std::slice::from_ref(item), 0);
}

/// The same for all of a large `item`.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(item: &T) {
    const LINE: usize = 64;
    // Nothing is read, so an empty slice can be indexed to any address.
    let nothing: &[u8] = &[];
    let start = std::ptr::from_ref(item).addr().wrapping_sub(nothing.as_ptr().addr());
    (0..size_of::<T>().div_ceil(LINE))
        .for_each(|line| prefetch_index::prefetch_index(nothing, start.wrapping_add(line * LINE)));
}
