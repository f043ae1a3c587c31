//! Points in axis lists, one list to a strip.

mod layout;
mod search;
mod strip;
#[cfg(test)]
mod tests;

use super::error::{check_box, check_point};
use super::handle::Slots;
use super::{Handle, IndexError, Radius};
use crate::geometry::{Aabb, Vector};
use layout::Layout;
use search::{KNearest, Nearest, Search, Within};
use strip::{Entry, Sorter, Strip};

/// A point found by a search for the nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Which point.
    pub handle: Handle,
    /// How far it is from where the search began.
    pub distance: f64,
}

/// A changing set of points, in 2D or 3D.
///
/// Space is cut into strips that suit the data, and each strip is an array sorted along one axis.
/// Queries take `&self`, so any number of threads may ask at once. Of two points at the same
/// squared distance, the one with the lower [`Handle`] counts as nearer.
///
/// # Errors
/// Every method refuses a coordinate that is not finite, and a stale handle.
#[derive(Clone, Debug)]
pub struct PointIndex<V: Vector> {
    positions: Slots<V>,
    layout: Layout,
    strips: Vec<Strip<V>>,
    /// How many more single edits the layout is trusted for.
    edits_left: usize,
}

/// A layout lasts for at least this many edits, however few its points.
const MIN_EDITS: usize = 32;

impl<V: Vector> Default for PointIndex<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector> PointIndex<V> {
    /// An index of no points.
    pub fn new() -> Self {
        Self::of(Slots::default())
    }

    /// An index of `points`. The handle of each has its place in the sequence as its
    /// [`index`](Handle::index).
    pub fn build(points: impl IntoIterator<Item = V>) -> Result<Self, IndexError> {
        Slots::fill(points, check_point).map(Self::of)
    }

    fn of(positions: Slots<V>) -> Self {
        let mut index = Self { positions, layout: Layout::default(), strips: Vec::new(), edits_left: 0 };
        index.re_sort();
        index
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a point is.
    pub fn get(&self, handle: Handle) -> Result<V, IndexError> {
        self.positions.get(handle)
    }

    /// Every point, in handle order.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, V)> {
        self.positions.iter()
    }

    /// Adds a point.
    pub fn insert(&mut self, position: V) -> Result<Handle, IndexError> {
        check_point(position)?;
        let handle = self.positions.insert(position);
        self.strip_at(position).insert(Entry { position, handle });
        self.note_edit(position);
        Ok(handle)
    }

    /// Takes a point out, and returns where it was.
    pub fn remove(&mut self, handle: Handle) -> Result<V, IndexError> {
        let position = self.positions.remove(handle)?;
        self.strip_at(position).remove(Entry { position, handle });
        self.note_edit(position);
        Ok(position)
    }

    /// Moves one point. To move most of them, [`move_all`](Self::move_all) is quicker.
    pub fn move_to(&mut self, handle: Handle, position: V) -> Result<(), IndexError> {
        check_point(position)?;
        let old = self.positions.replace(handle, position)?;
        self.strip_at(old).remove(Entry { position: old, handle });
        self.strip_at(position).insert(Entry { position, handle });
        self.note_edit(position);
        Ok(())
    }

    /// Moves each point to `destination(handle, position)`, called in handle order, and re-sorts.
    /// If any destination is refused, no point moves.
    pub fn move_all(&mut self, destination: impl FnMut(Handle, V) -> V) -> Result<(), IndexError> {
        self.positions.replace_all(destination, check_point)?;
        self.re_sort();
        Ok(())
    }

    /// The point nearest to `point`, unless the index is empty.
    pub fn nearest(&self, point: V) -> Result<Option<Neighbour>, IndexError> {
        self.nearest_where(point, |_| true)
    }

    /// The nearest to `point` of the points that `accept` allows.
    ///
    /// The search asks about every nearer point, and some others. If few are allowed, index those apart.
    pub fn nearest_where(
        &self,
        point: V,
        accept: impl FnMut(Handle) -> bool,
    ) -> Result<Option<Neighbour>, IndexError> {
        check_point(point)?;
        Ok(self.search(point, Nearest::among(accept)).found())
    }

    /// The `k` points nearest to `point`, nearest first; all of them if there are fewer.
    pub fn k_nearest(&self, point: V, k: usize) -> Result<Vec<Neighbour>, IndexError> {
        check_point(point)?;
        Ok(match k.min(self.len()) {
            0 => Vec::new(),
            k => self.search(point, KNearest::new(k)).found(),
        })
    }

    /// Each point with the nearest other point; nothing if there are fewer than two.
    ///
    /// The points come strip by strip, not in handle order, which makes this quicker than asking
    /// about each in turn.
    pub fn nearest_neighbours(&self) -> impl Iterator<Item = (Handle, Neighbour)> {
        self.strips.iter().enumerate().flat_map(move |(home, strip)| {
            strip.entries().iter().enumerate().filter_map(move |(place, &Entry { position, handle })| {
                let mut search = Nearest::among(|other| other != handle);
                strip.walk(place, position, 0.0, &mut search);
                self.search_around(home, position, &mut search);
                Some((handle, search.found()?))
            })
        })
    }

    /// The points that `radius` reaches from `centre`, boundary included, in handle order.
    pub fn within(&self, centre: V, radius: Radius) -> Result<Vec<Handle>, IndexError> {
        check_point(centre)?;
        Ok(self.search(centre, Within::new(radius)).found())
    }

    /// The points in `area`, boundary included, in handle order.
    pub fn in_box(&self, area: Aabb<V>) -> Result<Vec<Handle>, IndexError> {
        check_box(area)?;
        let mut found: Vec<Handle> =
            self.layout.strips_across(area).flat_map(|strip| self.strips[strip].in_box(area)).collect();
        found.sort_unstable();
        Ok(found)
    }

    #[inline]
    fn search<S: Search>(&self, point: V, mut search: S) -> S {
        let home = self.layout.strip_of(point);
        self.strips[home].search(point, &mut search);
        self.search_around(home, point, &mut search);
        search
    }

    /// Carries a search on from `home`, the strip that holds `point`, to the others within reach.
    #[inline]
    fn search_around<S: Search>(&self, home: usize, point: V, search: &mut S) {
        self.layout.outwards(home, point, search, |strip, search| self.strips[strip].search(point, search));
    }

    fn strip_at(&mut self, position: V) -> &mut Strip<V> {
        &mut self.strips[self.layout.strip_of(position)]
    }

    /// Cuts new strips once half of the points have changed, or the strip at `position` is overfull.
    fn note_edit(&mut self, position: V) {
        self.edits_left -= 1;
        if self.edits_left == 0 || self.strip_at(position).is_overfull() {
            self.re_sort();
        }
    }

    fn re_sort(&mut self) {
        self.layout = Layout::choose(self.iter().map(|(_, position)| position), self.len());
        self.strips.resize_with(self.layout.strip_count(), Strip::default);
        self.strips.iter_mut().for_each(Strip::clear);
        for (handle, position) in self.positions.iter() {
            self.strips[self.layout.strip_of(position)].push(Entry { position, handle });
        }
        let (mut sorter, spare) = (Sorter::default(), layout::longest_strip::<V>(self.len()));
        self.strips.iter_mut().for_each(|strip| strip.sort(&mut sorter, spare));
        self.edits_left = MIN_EDITS.max(self.len() / 2);
    }
}
