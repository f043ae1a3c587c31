//! Names for the items of an index, and the table behind them.

use std::fmt;

use super::IndexError;

/// Names an item of the index that issued it, until the item is removed.
///
/// Handles are ordered by [`index`](Self::index), and that order breaks every tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(u64);

impl Handle {
    /// Comes after the handle of every item.
    pub(super) const LAST: Self = Self(u64::MAX);

    /// One integer, so that a search compares handles in one instruction.
    #[inline]
    fn new(index: u32, generation: u32) -> Self {
        Self(u64::from(index) << 32 | u64::from(generation))
    }

    /// A small number that no other current item has, for looking up data of your own.
    ///
    /// Items count from 0 in the order given. A removed item's number is used again, by a handle
    /// that is not equal to the old one.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    fn generation(self) -> u32 {
        self.0 as u32
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.index(), self.generation())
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
    /// Slots that count from 0 in the order of `items`, unless `check` refuses one.
    pub fn fill(
        items: impl IntoIterator<Item = T>,
        check: impl Fn(T) -> Result<(), IndexError>,
    ) -> Result<Self, IndexError> {
        let items = items.into_iter();
        let mut slots = Self { slots: Vec::with_capacity(items.size_hint().0), free: Vec::new() };
        for item in items {
            check(item)?;
            slots.insert(item);
        }
        Ok(slots)
    }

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
        Handle::new(index, slot.generation)
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Result<T, IndexError> {
        match self.slots.get(handle.index()) {
            Some(slot) if slot.taken && slot.generation == handle.generation() => Ok(slot.item),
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
        self.free.push(handle.index() as u32);
        Ok(item)
    }

    /// In handle order.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, T)> {
        let taken = (0..).zip(&self.slots).filter(|(_, slot)| slot.taken);
        taken.map(|(index, slot)| (Handle::new(index, slot.generation), slot.item))
    }

    /// Replaces each item by what `change` makes of it, or none of them if `check` refuses one.
    pub fn replace_all(
        &mut self,
        mut change: impl FnMut(Handle, T) -> T,
        check: impl Fn(T) -> Result<(), IndexError>,
    ) -> Result<(), IndexError> {
        let mut changed = Vec::with_capacity(self.len());
        for (handle, item) in self.iter() {
            let item = change(handle, item);
            check(item)?;
            changed.push(item);
        }
        self.slots
            .iter_mut()
            .filter(|slot| slot.taken)
            .zip(changed)
            .for_each(|(slot, item)| slot.item = item);
        Ok(())
    }
}
