//! Conservative advancement (Mirtich, 1996): each step is one in which the pair surely cannot pass the level that
//! is looked for, so any number of turns is followed. Every search of a turning pair, or of a gap, is this one loop.

use std::ops::ControlFlow;

use crate::geometry::math::Vector;
use crate::geometry::pair::PairQuery;

/// The most steps of a search, and as many more for each radian that the pair turns. A touch takes about ten, and a
/// turn a few. Only a pair that skims along the level comes near this.
const MAX_STEPS: f64 = 100_000.0;
const STEPS_A_RADIAN: f64 = 100.0;

/// After this many steps, each tries every way for its plane to turn, and not just the likeliest.
pub(crate) const HASTY_STEPS: u64 = 8;

/// An exit, or a turning touch, is confirmed a little after it happens, so the search looks this share further.
pub(crate) const LOOK_AHEAD: f64 = 1e-3;

/// Halvings that bring any span down to the rounding of its ends.
pub(crate) const MAX_HALVINGS: u32 = 64;

/// How a search ends.
pub(crate) enum Search<T> {
    Found(T),
    /// Nothing happens before the span ends.
    Clear,
    /// The steps ran out at this time. The pair is all but at the level, and counts as being there.
    Exhausted(f64),
}

impl Search<f64> {
    /// The time at which it ended early.
    pub fn time(self) -> Option<f64> {
        match self {
            Self::Found(time) | Self::Exhausted(time) => Some(time),
            Self::Clear => None,
        }
    }
}

/// Looks at the pair at ever later times of a span. `look` is given the time and the number of earlier looks, and
/// answers with what it has found, or with a time in which there is nothing to find.
#[inline]
pub(crate) fn advance<V: Vector, T>(
    query: &PairQuery<'_, V>,
    [mut time, until]: [f64; 2],
    mut look: impl FnMut(f64, u64) -> ControlFlow<T, f64>,
) -> Search<T> {
    for steps in 0.. {
        match look(time, steps) {
            ControlFlow::Break(found) => return Search::Found(found),
            ControlFlow::Continue(step) if step > until - time || time >= until => break,
            _ if steps as f64 >= MAX_STEPS && steps as f64 >= most_steps(query) => {
                return Search::Exhausted(time);
            }
            ControlFlow::Continue(step) => time = (time + step).max(time.next_up()).min(until),
        }
    }
    Search::Clear
}

/// The bound on the steps of one search.
pub(crate) fn most_steps<V: Vector>(query: &PairQuery<'_, V>) -> f64 {
    MAX_STEPS + STEPS_A_RADIAN * query.top_angular_speed() * query.duration
}
