//! When a gap first grows beyond a level, for any pair.

use std::ops::ControlFlow;

use super::advance::{LOOK_AHEAD, MAX_HALVINGS, Search, advance, most_steps};
use super::cast::fall_time;
use crate::geometry::distance::Separation;
use crate::geometry::math::Vector;
use crate::geometry::pair::{PairQuery, SubShape};

/// The least move between two looks for a parting, as a share of the smaller body. Over so little, a gap
/// follows a parabola unless the nearest features change.
const LEAST_STRIDE: f64 = 1e-5;

/// How one sub-shape's gap at a time is measured.
type Measure<'q, V> = fn(&PairQuery<'q, V>, SubShape, f64) -> Separation<V>;

/// A stride that needs a look of its own is tried only if it saves this many others.
const WORTHWHILE: f64 = 4.0;

/// The gap that is followed: that of one sub-shape, or of the whole pair.
pub(crate) struct Gap<'q, 'a, V> {
    query: &'q PairQuery<'a, V>,
    measure: Measure<'a, V>,
    level: f64,
    /// The sub-shape that was last measured, and the gap up to which it stands for the whole pair.
    witness: Option<(SubShape, f64)>,
}

impl<'q, 'a, V: Vector> Gap<'q, 'a, V> {
    pub fn of_one(query: &'q PairQuery<'a, V>, subshape: SubShape, level: f64) -> Self {
        // Past edges that are nearly parallel, the gap along the best axis can leap. The true distance cannot.
        let measure = if V::DIM == 3 && level > 0.0 { PairQuery::distance_of } else { PairQuery::separation };
        Self { query, measure, level, witness: Some((subshape, f64::INFINITY)) }
    }

    pub fn of_all(query: &'q PairQuery<'a, V>, measure: Measure<'a, V>, level: f64) -> Self {
        Self { query, measure, level, witness: (!query.has_parts()).then_some((0, f64::INFINITY)) }
    }

    /// How far below the level it is, or less, but never zero or less unless it truly is. One sub-shape below the level
    /// proves that the pair is, so no other is looked at until it has lost half of its room.
    fn room_at(&mut self, time: f64) -> f64 {
        let Self { query, measure, level, witness } = *self;
        let known = witness.map(|(subshape, most)| (measure(query, subshape, time).gap, most));
        if let Some((gap, _)) = known.filter(|(gap, most)| gap <= most) {
            return level - gap;
        }
        let (travel, beyond) = (query.top_speed() * query.duration, level + query.rounding.clearance());
        let found = query.nearest_by(time, [level - travel, beyond], measure);
        self.witness = found.map(|(subshape, found)| (subshape, 0.5 * (found.gap + level)));
        level - found.map_or(beyond, |(_, found)| found.gap)
    }

    /// A stride between `least` and `most` in which the witness stays below the level, however fast it slides.
    ///
    /// The gap of two convex parts is convex along a straight line. So it can rise between two looks only by what
    /// turning and acceleration add, and that is known.
    fn sliding_stride(&self, time: f64, [least, most]: [f64; 2]) -> Option<f64> {
        let (query, (subshape, _)) = (self.query, self.witness?);
        let rim: f64 = query.sides().iter().map(|side| side.rim_speed(query.duration)).sum();
        if most < least || query.top_speed() < 2.0 * WORTHWHILE * rim {
            return None;
        }
        let room_at = |time: f64| self.level - (self.measure)(query, subshape, time).gap;
        let room = Some(room_at(time)).filter(|&room| room > 0.0)?;
        let longest = fall_time(room, -2.0 * rim, -query.relative.acceleration.length())
            .map_or(most, |it| it.min(most));
        let strides = std::iter::successors(Some(longest), |stride| Some(0.5 * stride));
        strides.take_while(|&stride| stride >= least).find(|stride| room_at(time + stride) >= 0.0)
    }
}

/// When a `gap` that is closed at time 0 first opens.
pub(crate) fn first_opening<V: Vector>(gap: Gap<'_, '_, V>) -> Option<f64> {
    let query = gap.query;
    first_parting(
        gap,
        [(LEAST_STRIDE * query.least_size()).max(query.rounding.distance), query.rounding.arrival()],
    )
}

/// The last time, to within a move of `precision`, before a `gap` first grows beyond its level. It looks
/// after each move of at `least` so much, and at the top of any rise between that seems to reach the level.
pub(crate) fn first_parting<V: Vector>(mut gap: Gap<'_, '_, V>, [least, precision]: [f64; 2]) -> Option<f64> {
    let query = gap.query;
    let (speed, end) = (query.top_speed(), query.duration * (1.0 + LOOK_AHEAD));
    // So the steps cannot run out.
    let least = least.max(speed * end / most_steps(query));
    let (mut within, mut looks) = (0.0, [[0.0; 2]; 3]);
    let is_beyond = |room: f64| room < -query.rounding.distance;
    let search = advance(query, [0.0, end], |time, _| {
        let room = gap.room_at(time);
        if is_beyond(room) {
            return ControlFlow::Break([within, time]);
        }
        looks = [looks[1], looks[2], [time, room]];
        if let Some([top, least_room]) = dip_between(looks)
            && is_beyond(least_room)
            && is_beyond(gap.room_at(top))
        {
            return ControlFlow::Break([looks[0][0], top]);
        }
        within = if room >= 0.0 { time } else { within };
        if room >= speed * (end - time) {
            return ControlFlow::Continue(f64::INFINITY);
        }
        let stride = (room.max(least) / speed).min(end - time);
        let span = [WORTHWHILE * stride, end - time];
        ControlFlow::Continue(
            (stride > 0.0).then(|| gap.sliding_stride(time, span)).flatten().unwrap_or(stride),
        )
    });
    let Search::Found([mut within, mut beyond]) = search else { return None };
    for _ in 0..MAX_HALVINGS {
        if (beyond - within) * speed <= precision {
            break;
        }
        let middle = 0.5 * (within + beyond);
        *if gap.room_at(middle) < 0.0 { &mut beyond } else { &mut within } = middle;
    }
    (within <= query.duration).then_some(within)
}

/// The lowest point of the parabola through three points `[x, y]` of rising `x`, if it lies between them.
fn dip_between([[x0, y0], [x1, y1], [x2, y2]]: [[f64; 2]; 3]) -> Option<[f64; 2]> {
    let slope = (y1 - y0) / (x1 - x0);
    let curve = ((y2 - y1) / (x2 - x1) - slope) / (x2 - x0);
    let x = 0.5 * (x0 + x1 - slope / curve);
    (x0 < x1 && curve > 0.0 && x0 < x && x < x2).then_some([x, y0 + (x - x0) * (slope + curve * (x - x1))])
}
