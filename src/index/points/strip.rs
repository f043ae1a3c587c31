//! One axis list: the points of a strip, sorted along the axis on which they spread most.

use std::cmp::Ordering;

use super::layout::axes_by_spread;
use super::search::Search;
use crate::geometry::{Aabb, Vector, VectorExt};
use crate::index::Handle;

/// About how many of a strip's points have a say in its axis.
const AXIS_VOTERS: usize = 9;
/// One entry in this many has a signpost.
const SIGNPOST_SPACING: usize = 4;
/// How many entries a walk takes between looks at the gap. A look that the processor guesses wrong
/// costs more than several distances do.
const STRIDE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<V> {
    pub position: V,
    pub handle: Handle,
}

impl<V: Vector> Entry<V> {
    #[inline]
    fn key(&self, axis: usize) -> f64 {
        self.position.components()[axis]
    }

    /// The order of a strip. Twins, which are entries at one position, stand together in handle order.
    #[inline]
    fn compare(&self, other: &Self, axis: usize) -> Ordering {
        let whole = || {
            (self.position.components(), self.handle)
                .partial_cmp(&(other.position.components(), other.handle))
        };
        // Positions are finite, so they always compare.
        self.key(axis)
            .partial_cmp(&other.key(axis))
            .filter(|order| order.is_ne())
            .or_else(whole)
            .unwrap_or(Ordering::Equal)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Strip<V> {
    axis: usize,
    entries: Vec<Entry<V>>,
    /// The keys of evenly spaced entries. These fit in a cache that the entries do not.
    signposts: Vec<f64>,
    /// Holds every entry. It does not shrink when one leaves.
    bounds: Aabb<V>,
    /// The length beyond which the strips should be cut anew.
    limit: usize,
}

impl<V: Vector> Default for Strip<V> {
    fn default() -> Self {
        Self { axis: 0, entries: Vec::new(), signposts: Vec::new(), bounds: Aabb::around([]), limit: 0 }
    }
}

impl<V: Vector> Strip<V> {
    pub fn entries(&self) -> &[Entry<V>] {
        &self.entries
    }

    pub fn is_overfull(&self) -> bool {
        self.entries.len() > self.limit
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// Adds an entry out of order. The strip is of no use until it is sorted.
    #[inline]
    pub fn push(&mut self, entry: Entry<V>) {
        self.entries.push(entry);
    }

    /// Makes the strip ready for queries, and for `spare` more entries.
    pub fn sort(&mut self, sorter: &mut Sorter<V>, spare: usize) {
        let positions = self.entries.iter().map(|entry| entry.position);
        let voters: Vec<V> = positions.clone().step_by(self.entries.len() / AXIS_VOTERS + 1).collect();
        self.axis = axes_by_spread(&voters)[0];
        self.bounds = Aabb::around(positions);
        self.limit = self.entries.len() + spare;
        sorter.sort(&mut self.entries, self.axis);
        self.entries.shrink_to(2 * self.limit);
        self.post_signs_from(0);
    }

    pub fn insert(&mut self, entry: Entry<V>) {
        let place = self.entries.partition_point(|other| other.compare(&entry, self.axis).is_lt());
        self.entries.insert(place, entry);
        self.post_signs_from(place);
        self.bounds = self.bounds.union(&Aabb::around([entry.position]));
    }

    pub fn remove(&mut self, entry: Entry<V>) {
        let place = self.entries.binary_search_by(|other| other.compare(&entry, self.axis));
        let place = place.expect("a point is in the strip that holds its position");
        self.entries.remove(place);
        self.post_signs_from(place);
    }

    fn post_signs_from(&mut self, place: usize) {
        self.signposts.truncate(place / SIGNPOST_SPACING);
        let groups = self.entries[self.signposts.len() * SIGNPOST_SPACING..].chunks_exact(SIGNPOST_SPACING);
        self.signposts.extend(groups.map(|group| group[SIGNPOST_SPACING / 2].key(self.axis)));
    }

    pub fn in_box(&self, area: Aabb<V>) -> impl Iterator<Item = Handle> {
        self.entries[self.place_of(area.min)..]
            .iter()
            .take_while(move |entry| entry.key(self.axis) <= area.max[self.axis])
            .filter(move |entry| area.contains(entry.position))
            .map(|entry| entry.handle)
    }

    /// Offers `search` every entry that may be within its reach of `origin`.
    #[inline]
    pub fn search(&self, origin: V, search: &mut impl Search) {
        let outside = (self.bounds.min - origin).upper(origin - self.bounds.max).upper(V::ZERO);
        if !search.rules_out(outside.length_squared()) {
            let across = V::from_fn(|axis| if axis == self.axis { 0.0 } else { outside[axis] });
            self.walk(self.place_near(origin), origin, across.length_squared(), search);
        }
    }

    /// Walks up and then down from `place`, each way until the gap on the strip's axis rules out
    /// the rest. `floor` is the squared gap between `origin` and the strip on the other axes.
    #[inline]
    pub fn walk<S: Search>(&self, place: usize, origin: V, floor: f64, search: &mut S) {
        let key = origin.components()[self.axis];
        let is_done = |gap: f64, search: &S| gap > 0.0 && search.rules_out(floor + gap * gap);
        let offer = |entries: &[Entry<V>], search: &mut S| {
            entries.iter().for_each(|entry| search.offer(origin, entry))
        };
        let (mut below, mut above) = self.entries.split_at(place);

        loop {
            let Some((stride, rest)) = above.split_first_chunk::<STRIDE>() else {
                break offer(above, search);
            };
            let last = &stride[STRIDE - 1];
            if stride[0].position == last.position {
                let twins;
                (twins, above) = above.split_at(above.partition_point(|it| it.position == last.position));
                offer_twins(twins, origin, search);
            } else {
                offer(stride, search);
                above = rest;
            }
            if is_done(last.key(self.axis) - key, search) {
                break;
            }
        }

        loop {
            let Some((rest, stride)) = below.split_last_chunk::<STRIDE>() else { break offer(below, search) };
            let last = &stride[0];
            if stride[STRIDE - 1].position == last.position {
                let twins;
                (below, twins) = below.split_at(below.partition_point(|it| it.position != last.position));
                offer_twins(twins, origin, search);
            } else {
                offer(stride, search);
                below = rest;
            }
            if is_done(key - last.key(self.axis), search) {
                break;
            }
        }
    }

    /// A place within a few entries of [`place_of`](Self::place_of).
    #[inline]
    fn place_near(&self, point: V) -> usize {
        let key = point.components()[self.axis];
        SIGNPOST_SPACING * self.signposts.partition_point(|&signpost| signpost < key)
    }

    /// The first place whose entry is not before `point`.
    #[inline]
    fn place_of(&self, point: V) -> usize {
        let key = point.components()[self.axis];
        self.entries.partition_point(|entry| entry.key(self.axis) < key)
    }
}

/// Offers entries at one position, until the rest could only lose the tie.
#[cold]
fn offer_twins<V: Vector>(twins: &[Entry<V>], origin: V, search: &mut impl Search) {
    for twin in twins {
        search.offer(origin, twin);
        if !search.wants_twins(origin, twin) {
            break;
        }
    }
}

/// Room for sorting strips, one after another.
#[derive(Default)]
pub(super) struct Sorter<V> {
    keys: Vec<u64>,
    unsorted: Vec<Entry<V>>,
}

impl<V: Vector> Sorter<V> {
    /// Bare integers sort several times faster than entries do, so this sorts keys whose last few
    /// bits are replaced by the entry's place. A second pass settles what those bits would have.
    fn sort(&mut self, entries: &mut [Entry<V>], axis: usize) {
        let place_mask = entries.len().next_power_of_two() as u64 - 1;
        self.keys.clear();
        self.keys.extend(
            entries
                .iter()
                .enumerate()
                .map(|(place, entry)| ordered_bits(entry.key(axis)) & !place_mask | place as u64),
        );
        self.keys.sort_unstable();
        self.unsorted.clear();
        self.unsorted.extend_from_slice(entries);
        for (entry, key) in entries.iter_mut().zip(&self.keys) {
            *entry = self.unsorted[(key & place_mask) as usize];
        }
        entries.sort_unstable_by(|a, b| a.compare(b, axis));
    }
}

/// An integer that sorts as `value` does.
#[inline]
fn ordered_bits(value: f64) -> u64 {
    let bits = value.to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}
