//! A point that knows which boxes it is in.

use std::collections::BTreeSet;

use robust::{Coord, orient2d};

use super::boxes::Revision;
use super::error::check_point;
use super::intervals::Cursor;
use super::{AabbIndex, Handle, IndexError};
use crate::geometry::{Aabb, Vector};

/// Which way a point passed a box's boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Transition {
    /// Into the box.
    Enter,
    /// Out of it.
    Leave,
}

/// One box entered or left on a journey.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passage {
    /// Which box.
    pub handle: Handle,
    /// Which way.
    pub transition: Transition,
    /// How much of the journey was done, from 0 to 1.
    pub fraction: f64,
}

/// A point that travels through the boxes of an [`AabbIndex`] and keeps the set that holds it.
///
/// It has a place in each sorted list of starts and ends, and steps through them as it moves. So it
/// cannot skip a box, and a journey costs nothing for the boundaries that it does not pass.
#[derive(Clone, Debug)]
pub struct MovingPoint<V: Vector> {
    position: V,
    inside: BTreeSet<Handle>,
    /// One for each axis of the index, as it was at `revision`.
    cursors: Vec<Cursor>,
    revision: Revision,
}

impl<V: Vector> MovingPoint<V> {
    /// A point at `position` among `boxes`.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn new(boxes: &AabbIndex<V>, position: V) -> Result<Self, IndexError> {
        let inside = boxes.containing(position)?.into_iter().collect();
        let cursors = boxes.axes().iter().zip(position.components()).map(|(list, &at)| list.cursor_at(at));
        Ok(Self { position, inside, cursors: cursors.collect(), revision: boxes.revision() })
    }

    /// Where the point is.
    pub fn position(&self) -> V {
        self.position
    }

    /// The boxes that held the point when it last moved, in handle order.
    pub fn inside(&self) -> impl ExactSizeIterator<Item = Handle> {
        self.inside.iter().copied()
    }

    /// Moves in a straight line to `destination`, and lists each box entered and left on the way.
    ///
    /// Passages come in order of their fraction; at the same fraction, entries come first, and then
    /// lower handles. A box that the line only touches is entered and left, which is decided
    /// exactly. If `boxes` has been edited since the last journey, the list opens with what that
    /// changed at the starting point.
    ///
    /// # Errors
    /// If a coordinate is not finite. The point then stays where it is.
    pub fn travel(&mut self, boxes: &AabbIndex<V>, destination: V) -> Result<Vec<Passage>, IndexError> {
        check_point(destination)?;
        let mut passages = self.catch_up(boxes)?;
        let (journey, first) = (Journey { from: self.position, to: destination }, passages.len());
        for handle in self.step_cursors(boxes, &journey) {
            let area = boxes.listed(handle);
            let [enter, leave] = journey.fractions_within(&area);
            if self.inside.insert(handle) {
                passages.push(Passage { handle, transition: Transition::Enter, fraction: enter });
            }
            if !area.contains(destination) {
                self.inside.remove(&handle);
                passages.push(Passage { handle, transition: Transition::Leave, fraction: leave });
            }
        }
        // The sort is stable, and the handles are in order already.
        passages[first..]
            .sort_by(|a, b| a.fraction.total_cmp(&b.fraction).then(a.transition.cmp(&b.transition)));
        self.position = destination;
        Ok(passages)
    }

    /// Finds the point's place again if `boxes` has changed, and reports the difference.
    fn catch_up(&mut self, boxes: &AabbIndex<V>) -> Result<Vec<Passage>, IndexError> {
        if self.revision == boxes.revision() {
            return Ok(Vec::new());
        }
        let before = std::mem::replace(self, Self::new(boxes, self.position)?).inside;
        let at_start = |transition| move |&handle| Passage { handle, transition, fraction: 0.0 };
        let entered = self.inside.difference(&before).map(at_start(Transition::Enter));
        Ok(entered.chain(before.difference(&self.inside).map(at_start(Transition::Leave))).collect())
    }

    /// The boxes that the journey touches and has passed a boundary of, in handle order.
    fn step_cursors(&mut self, boxes: &AabbIndex<V>, journey: &Journey<V>) -> Vec<Handle> {
        let mut touched = Vec::new();
        for (axis, (list, cursor)) in boxes.axes().iter().zip(&mut self.cursors).enumerate() {
            let passed = list.advance(cursor, journey.to[axis]);
            let handles = passed.entered.iter().chain(passed.left).map(|interval| interval.id);
            touched.extend(handles.filter(|&handle| journey.touches(&boxes.listed(handle))));
        }
        touched.sort_unstable();
        touched.dedup();
        touched
    }
}

struct Journey<V> {
    from: V,
    to: V,
}

impl<V: Vector> Journey<V> {
    /// Exact: a segment misses a box only if their bounds are apart or, seen along some axis, the
    /// whole box lies to one side of it.
    fn touches(&self, area: &Aabb<V>) -> bool {
        let lies_aside = |x: usize, y: usize| {
            let seen = |across: V, up: V| Coord { x: across[x], y: up[y] };
            let corners = [area.min, area.max].map(|across| [seen(across, area.min), seen(across, area.max)]);
            let side = |corner| orient2d(seen(self.from, self.from), seen(self.to, self.to), corner);
            let sides = corners.map(|pair| pair.map(side));
            let sides = sides.as_flattened();
            sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
        };
        Aabb::around([self.from, self.to]).overlaps(area)
            && !(0..V::DIM).any(|y| (0..y).any(|x| lies_aside(x, y)))
    }

    /// The first and last fraction of the journey that lie in a box that it touches.
    fn fractions_within(&self, area: &Aabb<V>) -> [f64; 2] {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in (0..V::DIM).filter(|&axis| self.from[axis] != self.to[axis]) {
            let reaching = |side: V| (side[axis] - self.from[axis]) / (self.to[axis] - self.from[axis]);
            let (a, b) = (reaching(area.min), reaching(area.max));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        // Rounding may swap the two at a corner. Adding zero clears the sign of -0.0.
        [enter + 0.0, leave.max(enter) + 0.0]
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, DVec3, dvec2};

    use super::Transition::{Enter, Leave};
    use super::*;
    use crate::index::scatter::{Scatter, Spread};

    fn summary(passages: Vec<Passage>) -> Vec<(f64, Transition, usize)> {
        passages.iter().map(|each| (each.fraction, each.transition, each.handle.index())).collect()
    }

    /// Clips the journey against every box. Equal ratios of whole numbers divide to equal floats,
    /// so this is exact on a lattice.
    fn brute_force<V: Vector>(boxes: &AabbIndex<V>, from: V, to: V) -> Vec<(f64, Transition, usize)> {
        let mut all = Vec::new();
        for (handle, area) in boxes.iter() {
            let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
            for axis in 0..V::DIM {
                let [a, b] =
                    [area.min, area.max].map(|side| (side[axis] - from[axis]) / (to[axis] - from[axis]));
                if !a.is_nan() && !b.is_nan() {
                    (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
                }
            }
            all.extend((enter <= leave && !area.contains(from)).then_some((enter, Enter, handle.index())));
            all.extend((enter <= leave && !area.contains(to)).then_some((leave, Leave, handle.index())));
        }
        all.sort_by(|a, b| a.partial_cmp(b).unwrap());
        all
    }

    fn wander<V: Vector>(spread: Spread) {
        let mut random = Scatter::new(4);
        let boxes = AabbIndex::<V>::build((0..150).map(|_| random.mixed_area(spread))).unwrap();
        let mut point = MovingPoint::new(&boxes, V::ZERO).unwrap();
        for _ in 0..300 {
            let (from, far) = (point.position(), random.point::<V>(spread));
            let to = V::from_fn(|axis| if random.below(4) == 0 { from[axis] } else { far[axis] });
            assert_eq!(summary(point.travel(&boxes, to).unwrap()), brute_force(&boxes, from, to));
            assert_eq!(Ok(point.inside().collect()), boxes.containing(to));
        }
    }

    #[test]
    fn passages_match_brute_force() {
        for spread in [Spread::Even, Spread::Lattice, Spread::Line] {
            wander::<DVec2>(spread);
            wander::<DVec3>(spread);
        }
    }

    #[test]
    fn the_next_room_is_entered_before_the_last_is_left() {
        let rooms = [0.0, 1.0].map(|x| Aabb::new(dvec2(x, 0.0), dvec2(x + 1.0, 1.0)));
        let rooms = AabbIndex::build(rooms).unwrap();
        let mut point = MovingPoint::new(&rooms, dvec2(-1.0, 0.5)).unwrap();
        let passages = summary(point.travel(&rooms, dvec2(3.0, 0.5)).unwrap());
        assert_eq!(passages, [(0.25, Enter, 0), (0.5, Enter, 1), (0.5, Leave, 0), (0.75, Leave, 1)]);
    }

    #[test]
    fn edits_to_the_boxes_are_reported_at_the_start_of_the_next_journey() {
        let room = Aabb::new(DVec2::NEG_ONE, DVec2::ONE);
        let mut rooms = AabbIndex::new();
        let old = rooms.insert(room).unwrap();
        let mut point = MovingPoint::new(&rooms, DVec2::ZERO).unwrap();
        rooms.insert(room).unwrap();
        rooms.remove(old).unwrap();
        assert!(point.travel(&rooms, DVec2::NAN).is_err());
        let passages = summary(point.travel(&rooms, dvec2(2.0, 0.0)).unwrap());
        assert_eq!(passages, [(0.0, Enter, 1), (0.0, Leave, 0), (0.5, Leave, 1)]);
    }
}
