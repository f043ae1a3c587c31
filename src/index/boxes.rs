//! Boxes, as sorted start and end points on each axis.

use std::sync::atomic::{AtomicU64, Ordering};

use super::error::check_box;
use super::handle::Slots;
use super::intervals::{Interval, Intervals};
use super::{Handle, IndexError};
use crate::geometry::{Aabb, Vector};

/// A changing set of upright boxes, in 2D or 3D. A box's boundary belongs to it.
///
/// Queries take `&self`, and list their answers in [`Handle`] order. To follow a point through the
/// boxes, see [`MovingPoint`](super::MovingPoint).
///
/// # Errors
/// Every method refuses a coordinate that is not finite, an inverted box and a stale handle.
#[derive(Clone, Debug)]
pub struct AabbIndex<V: Vector> {
    boxes: Slots<Aabb<V>>,
    axes: Vec<Intervals<Handle>>,
    revision: Revision,
}

/// Equal only for indexes with the same contents: each edit, to any index, draws a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Revision(u64);

impl Revision {
    fn fresh() -> Self {
        static DRAWN: AtomicU64 = AtomicU64::new(0);
        Self(DRAWN.fetch_add(1, Ordering::Relaxed))
    }
}

impl<V: Vector> Default for AabbIndex<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector> AabbIndex<V> {
    /// An index of no boxes.
    pub fn new() -> Self {
        Self::of(Slots::default())
    }

    /// An index of `boxes`. The handle of each has its place in the sequence as its
    /// [`index`](Handle::index).
    pub fn build(boxes: impl IntoIterator<Item = Aabb<V>>) -> Result<Self, IndexError> {
        Slots::fill(boxes, check_box).map(Self::of)
    }

    fn of(boxes: Slots<Aabb<V>>) -> Self {
        let list = |axis| Intervals::new(boxes.iter().map(|(handle, area)| shadow(handle, area, axis)));
        Self { axes: (0..V::DIM).map(list).collect(), boxes, revision: Revision::fresh() }
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.boxes.len()
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a box is.
    pub fn get(&self, handle: Handle) -> Result<Aabb<V>, IndexError> {
        self.boxes.get(handle)
    }

    /// Every box, in handle order.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, Aabb<V>)> {
        self.boxes.iter()
    }

    /// Adds a box.
    pub fn insert(&mut self, area: Aabb<V>) -> Result<Handle, IndexError> {
        check_box(area)?;
        let handle = self.boxes.insert(area);
        self.edit_axes(Intervals::insert, handle, area);
        Ok(handle)
    }

    /// Takes a box out, and returns where it was.
    pub fn remove(&mut self, handle: Handle) -> Result<Aabb<V>, IndexError> {
        let area = self.boxes.remove(handle)?;
        self.edit_axes(Intervals::remove, handle, area);
        Ok(area)
    }

    /// Moves or resizes one box. To change many, [`move_all`](Self::move_all) is quicker.
    pub fn move_to(&mut self, handle: Handle, area: Aabb<V>) -> Result<(), IndexError> {
        check_box(area)?;
        let old = self.boxes.replace(handle, area)?;
        self.edit_axes(Intervals::remove, handle, old);
        self.edit_axes(Intervals::insert, handle, area);
        Ok(())
    }

    /// Moves each box to `destination(handle, area)`, called in handle order, and re-sorts. If any
    /// destination is refused, no box moves.
    pub fn move_all(
        &mut self,
        destination: impl FnMut(Handle, Aabb<V>) -> Aabb<V>,
    ) -> Result<(), IndexError> {
        self.boxes.replace_all(destination, check_box)?;
        *self = Self::of(std::mem::take(&mut self.boxes));
        Ok(())
    }

    /// The boxes that hold `point`.
    pub fn containing(&self, point: V) -> Result<Vec<Handle>, IndexError> {
        self.overlapping(Aabb::new(point, point))
    }

    /// The boxes that share a point with `area`.
    pub fn overlapping(&self, area: Aabb<V>) -> Result<Vec<Handle>, IndexError> {
        check_box(area)?;
        let axis = best_axis::<V>(|axis| self.axes[axis].count_meeting(area.min[axis], area.max[axis]));
        let candidates = self.axes[axis].meeting(area.min[axis], area.max[axis]);
        let mut found: Vec<Handle> =
            candidates.filter(|&handle| self.listed(handle).overlaps(&area)).collect();
        found.sort_unstable();
        Ok(found)
    }

    /// Each pair of boxes that share a point, once, with the lower handle first.
    pub fn pairs(&self) -> Vec<[Handle; 2]> {
        let axis = best_axis::<V>(|axis| self.axes[axis].count_pairs());
        let sorted = self.axes[axis].by_start();
        let areas: Vec<Aabb<V>> = sorted.iter().map(|each| self.listed(each.id)).collect();
        let mut pairs = Vec::new();
        for (place, (first, area)) in sorted.iter().zip(&areas).enumerate() {
            let later = sorted[place + 1..].iter().zip(&areas[place + 1..]);
            for (second, other) in later.take_while(|(second, _)| second.start <= first.end) {
                if area.overlaps(other) {
                    pairs.push([first.id.min(second.id), first.id.max(second.id)]);
                }
            }
        }
        pairs.sort_unstable();
        pairs
    }

    pub(super) fn axes(&self) -> &[Intervals<Handle>] {
        &self.axes
    }

    pub(super) fn revision(&self) -> Revision {
        self.revision
    }

    /// The box of a handle that came from one of the axes.
    pub(super) fn listed(&self, handle: Handle) -> Aabb<V> {
        self.boxes.get(handle).expect("the axes list only current boxes")
    }

    fn edit_axes(
        &mut self,
        edit: fn(&mut Intervals<Handle>, Interval<Handle>),
        handle: Handle,
        area: Aabb<V>,
    ) {
        for (axis, list) in self.axes.iter_mut().enumerate() {
            edit(list, shadow(handle, area, axis));
        }
        self.revision = Revision::fresh();
    }
}

fn shadow<V: Vector>(handle: Handle, area: Aabb<V>, axis: usize) -> Interval<Handle> {
    Interval { start: area.min[axis], end: area.max[axis], id: handle }
}

/// The first axis with the fewest candidates.
fn best_axis<V: Vector>(candidates: impl Fn(usize) -> usize) -> usize {
    (0..V::DIM).min_by_key(|&axis| candidates(axis)).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, DVec3};

    use super::*;
    use crate::index::scatter::{Scatter, Spread};

    fn check_queries<V: Vector>(index: &AabbIndex<V>, area: Aabb<V>) {
        let matching =
            |area: Aabb<V>| index.iter().filter(move |(_, other)| other.overlaps(&area)).map(|(id, _)| id);
        assert_eq!(index.overlapping(area), Ok(matching(area).collect()));
        assert_eq!(index.containing(area.min), Ok(matching(Aabb::new(area.min, area.min)).collect()));
        let pairs =
            index.iter().flat_map(|(a, area)| matching(area).filter(move |&b| a < b).map(move |b| [a, b]));
        assert_eq!(index.pairs(), pairs.collect::<Vec<_>>());
    }

    fn edit_and_query<V: Vector>(spread: Spread, count: usize) {
        let mut random = Scatter::new(3);
        let mut index = AabbIndex::<V>::build((0..count).map(|_| random.mixed_area(spread))).unwrap();
        for turn in 0..200 {
            let (chosen, area) = (index.iter().nth(random.below(index.len() + 1)), random.mixed_area(spread));
            match (random.below(20), chosen) {
                (0, _) => index.move_all(|_, old| Aabb::new(-old.max, -old.min)).unwrap(),
                (1..7, Some((handle, old))) => assert_eq!(index.remove(handle), Ok(old)),
                (7..13, Some((handle, _))) => {
                    index.move_to(handle, area).unwrap();
                    assert_eq!(index.get(handle), Ok(area));
                }
                _ => assert_eq!(index.insert(area).and_then(|handle| index.get(handle)), Ok(area)),
            }
            if turn % 10 == 0 {
                check_queries(&index, random.mixed_area(spread));
            }
        }
    }

    #[test]
    fn queries_match_brute_force_through_inserts_removals_and_moves() {
        for spread in Spread::ALL {
            for count in [0, 200] {
                edit_and_query::<DVec2>(spread, count);
                edit_and_query::<DVec3>(spread, count);
            }
        }
    }

    #[test]
    fn bad_boxes_and_stale_handles_are_refused() {
        let (unit, inverted) = (Aabb::new(DVec2::ZERO, DVec2::ONE), Aabb::new(DVec2::X, DVec2::Y));
        let mut index = AabbIndex::new();
        let handle = index.insert(unit).unwrap();
        assert_eq!(index.insert(inverted), Err(IndexError::InvertedBox));
        assert_eq!(index.move_all(|_, _| inverted), Err(IndexError::InvertedBox));
        assert!(index.move_to(handle, Aabb::new(DVec2::NAN, DVec2::ONE)).is_err());
        assert!(index.containing(DVec2::NAN).is_err());
        assert_eq!(index.remove(handle), Ok(unit));
        assert_eq!(index.remove(handle), Err(IndexError::StaleHandle));
    }
}
