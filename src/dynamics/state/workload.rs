//! What each body has cost in this tick.

use std::num::NonZeroU32;

use super::BodyId;
use crate::broad_phase::prefetch;

#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub effort: u32,
    /// How near it is to a collapse.
    pub collapse: u16,
    /// Hits in a row with no gap between them.
    pub stalls: u16,
    /// When the last was; the tick's start if there has been none.
    pub last_hit: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Workload {
    /// Of the bodies that have cost any.
    entries: Vec<(BodyId, Work)>,
    /// By body id, its place in that list, counted from 1.
    places: Vec<Option<NonZeroU32>>,
}

impl Workload {
    #[inline]
    pub fn of(&self, id: BodyId) -> Work {
        let place = self.places.get(id as usize).copied().flatten();
        place.map_or_else(Work::default, |place| self.entries[place.get() as usize - 1].1)
    }

    #[inline]
    pub fn set(&mut self, id: BodyId, work: Work) {
        if id as usize >= self.places.len() {
            self.places.resize(id as usize + 1, None);
        }
        match &mut self.places[id as usize] {
            Some(place) => self.entries[place.get() as usize - 1].1 = work,
            vacant => {
                self.entries.push((id, work));
                *vacant = NonZeroU32::new(self.entries.len() as u32);
            }
        }
    }

    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|(id, _)| self.places[id as usize] = None);
    }

    #[inline(always)]
    pub fn prefetch(&self, id: BodyId) {
        self.places.get(id as usize).into_iter().for_each(prefetch);
    }
}
