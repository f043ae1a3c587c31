//! Sharing work between threads.

use rayon::prelude::*;

/// Below this many bodies, waking another thread costs more than it saves.
pub(crate) const CROWD: usize = 4096;

/// The threads that a job over some number of bodies gets, from the rayon pool that it runs in.
#[derive(Clone, Copy)]
pub(crate) struct Workers {
    size: usize,
}

impl Workers {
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

    /// Does two jobs, side by side if there is a second thread.
    pub fn join(self, one: impl FnOnce() + Send, other: impl FnOnce() + Send) {
        let ((), ()) = if self.size == 1 { (one(), other()) } else { rayon::join(one, other) };
    }

    /// Calls `work` on each share, in any order.
    pub fn run<T: Send>(self, shares: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync + Send) {
        if self.size == 1 { shares.for_each(work) } else { shares.par_bridge().for_each(work) }
    }
}
