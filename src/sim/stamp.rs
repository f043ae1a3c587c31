//! Telling an entity from an earlier one with the same handle.

use std::sync::atomic::{AtomicU32, Ordering};

/// A component of every body and wall, which no other entity of any world has.
///
/// hecs hands out the same handles again after `World::clear`, and in each new world.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Stamp(u32);

impl Stamp {
    pub fn fresh() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
