//! The threads that work gets when nobody has chosen any: those of the current rayon pool.
//!
//! rayon panics if it cannot start its global pool. No result depends on threads, so here the calling
//! thread does the work instead.

use std::error::Error;
use std::sync::LazyLock;

use rayon::ThreadPoolBuilder;

/// An error with no source says only that the pool had been started already. WebAssembly has no threads
/// to start, and there rayon makes a pool of the calling one.
static HAS_GLOBAL_POOL: LazyLock<bool> = LazyLock::new(|| {
    cfg!(target_family = "wasm")
        || !ThreadPoolBuilder::new().build_global().is_err_and(|error| error.source().is_some())
});

fn has_pool() -> bool {
    rayon::current_thread_index().is_some() || *HAS_GLOBAL_POOL
}

/// Does `job` in the current pool, where it can share work out.
pub(crate) fn in_pool(job: impl FnOnce() + Send) {
    if has_pool() { rayon::scope(|_| job()) } else { job() }
}

/// How many threads [`in_pool`] offers.
pub(crate) fn count() -> usize {
    if has_pool() { rayon::current_num_threads() } else { 1 }
}

/// Starts the global pool with `count` threads, before anything has used it.
pub(crate) fn start(count: usize) -> Result<(), String> {
    let started = ThreadPoolBuilder::new().num_threads(count).build_global();
    started.map_err(|error| format!("cannot start threads: {error}"))
}
