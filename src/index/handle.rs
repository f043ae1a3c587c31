//! Names for the items of an index, and the table behind them.

use super::IndexError;

/// Names an item of the index that issued it, until the item is removed.
///
/// Handles are ordered by [`index`](Self::index), and that order breaks every tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    index: u32,
    generation: u32,
}

impl Handle {
    /// A small number that no other current item has, for looking up data of your own.
    ///
    /// Items count from 0 in the order given. A removed item's number is used again, by a handle
    /// that is not equal to the old one.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

#[derive(Clone, Debug)]
struct Slot<T> {
    item: T,
    /// How many items the slot has lost.
    generation: u32,
    taken: bool,
}

/// Items by handle.
#[derive(Clone, Debug)]
pub(super) struct Slots<T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<T: Copy> Slots<T> {
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn insert(&mut self, item: T) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { item, generation: 0, taken: false });
            u32::try_from(self.slots.len() - 1).expect("an index holds at most 2^32 items")
        });
        let slot = &mut self.slots[index as usize];
        (slot.item, slot.taken) = (item, true);
        Handle { index, generation: slot.generation }
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Result<T, IndexError> {
        match self.slots.get(handle.index()) {
            Some(slot) if slot.taken && slot.generation == handle.generation => Ok(slot.item),
            _ => Err(IndexError::StaleHandle),
        }
    }

    /// Returns the item that `item` takes the place of.
    pub fn replace(&mut self, handle: Handle, item: T) -> Result<T, IndexError> {
        let old = self.get(handle)?;
        self.slots[handle.index()].item = item;
        Ok(old)
    }

    pub fn remove(&mut self, handle: Handle) -> Result<T, IndexError> {
        let item = self.get(handle)?;
        let slot = &mut self.slots[handle.index()];
        (slot.generation, slot.taken) = (slot.generation.wrapping_add(1), false);
        self.free.push(handle.index);
        Ok(item)
    }

    /// In handle order.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, T)> {
        let taken = (0..).zip(&self.slots).filter(|(_, slot)| slot.taken);
        taken.map(|(index, slot)| (Handle { index, generation: slot.generation }, slot.item))
    }

    /// In handle order.
    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter(|slot| slot.taken).map(|slot| &mut slot.item)
    }
}
