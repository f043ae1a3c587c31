//! When two colliders come within some distance, when they cease to be, and how near they get.
//!
//! The plane that parts a pair gives a time in which it cannot come any nearer than some level, so no dip is
//! stepped over. Each dip below the best so far is then followed to its bottom.

use std::ops::ControlFlow;

use super::advance::{MAX_HALVINGS, advance, most_steps};
use super::cast::fall_time;
use super::parting::{Gap, first_parting};
use super::turning::look;
use crate::geometry::distance::{Separation, Witness};
use crate::geometry::math::Vector;
use crate::geometry::pair::{PairQuery, SubShape};

/// A pair that skims along a level takes many steps. After this many, each accepts more error.
const PATIENT_STEPS: f64 = 256.0;

/// The least move between two looks for the end of a spell, as a share of its level.
const STRIDE_OF_LEVEL: f64 = 1e-3;

/// A search sees a level once it is a rounding past it. Aimed this many roundings short, it sees a gap that rises
/// just to the level, and not one that is still a rounding below.
const BACK_AT: f64 = 1.5;

/// When the distance first falls below a `level` of zero or more, by more than rounding.
pub(crate) fn first_closer<V: Vector>(query: &PairQuery<'_, V>, level: f64) -> Option<f64> {
    if query.is_buried(0.0) {
        return Some(0.0);
    }
    let mut first = None;
    query.for_nearest_first([0.0, query.duration], level, |subshape| {
        first = first_below(query, subshape, level, [0.0, first.unwrap_or(query.duration)]).or(first);
        if first == Some(0.0) { f64::NEG_INFINITY } else { level }
    });
    first
}

/// When a distance that starts below `level` is first back at it.
pub(crate) fn first_farther<V: Vector>(query: &PairQuery<'_, V>, level: f64) -> Option<f64> {
    let short = level - BACK_AT * query.rounding.distance;
    let stride = STRIDE_OF_LEVEL * if level > 0.0 { level } else { query.least_size() };
    let moves = [stride.max(query.rounding.distance), query.rounding.arrival()];
    first_parting(Gap::of_all(query, PairQuery::distance_of, short), moves)
}

/// The least distance and the first time of it, if that improves on the `best` so far. A touch counts as zero.
pub(crate) fn closest<V: Vector>(query: &PairQuery<'_, V>, best: f64) -> Option<[f64; 2]> {
    let tolerance = query.rounding.distance;
    let start = query.nearest_by(0.0, [0.0, best + tolerance], PairQuery::distance_of);
    // A descent that was cut short at time 0 goes on, however little is left of it.
    let goes_on = |&(subshape, found): &Witness<V>| {
        found.gap < best - tolerance || is_falling(query, subshape, found, 0.0)
    };
    let mut least = start.filter(goes_on).map(|(subshape, found)| match found.gap > tolerance {
        true => bottom(query, subshape, 0.0),
        false => [0.0; 2],
    });
    let gap_of = |least: Option<[f64; 2]>| least.map_or(best, |[gap, _]| gap);
    let margin =
        |least: Option<[f64; 2]>| if gap_of(least) > 0.0 { gap_of(least) } else { f64::NEG_INFINITY };
    query.for_nearest_first([0.0, query.duration], margin(least), |subshape| {
        let mut from = 0.0;
        // Each round finds a deeper dip, and a turn holds only a few.
        for _ in 0..most_steps(query) as u64 {
            let dip = (gap_of(least) > 0.0)
                .then(|| first_below(query, subshape, gap_of(least), [from, query.duration]));
            match dip.flatten().map(|time| (time, bottom(query, subshape, time))) {
                Some((time, lower)) if lower[0] < gap_of(least) => (from, least) = (time, Some(lower)),
                _ => break,
            }
        }
        margin(least)
    });
    // Another part, or an earlier dip, may have come as near.
    let [gap, mut first] = least?;
    query.for_nearest_first([0.0, first], gap + tolerance, |subshape| {
        let as_near = first_below(query, subshape, gap + 3.0 * tolerance, [0.0, first]);
        first = as_near.map_or(first, |time| bottom(query, subshape, time)[1].min(first));
        if first > 0.0 { gap + tolerance } else { f64::NEG_INFINITY }
    });
    Some([gap, first])
}

/// When the distance of one sub-shape first falls below `level`, within a span.
pub(crate) fn first_below<V: Vector>(
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    level: f64,
    span @ [_, until]: [f64; 2],
) -> Option<f64> {
    let (tolerance, path) = (query.rounding.distance, &query.relative);
    let search = advance(query, span, |time, steps| {
        let found = query.distance_of(subshape, time);
        if found.gap < level - tolerance {
            return ControlFlow::Break(time);
        }
        let room = found.gap - level + tolerance * (2.0 + ((steps + 1) as f64 / PATIENT_STEPS).powi(3));
        ControlFlow::Continue(if !query.turns() {
            let rate = path.velocity_at(time).dot(found.normal);
            fall_time(room, rate, path.acceleration.dot(found.normal)).unwrap_or(f64::INFINITY)
        } else if room > query.top_speed() * (until - time) {
            f64::INFINITY
        } else {
            look(query, subshape, time, Some(found), |_, parted| parted.safe_time(room, until - time, true))
        })
    });
    search.time()
}

/// The distance and the time at which a fall from `from` comes to an end.
fn bottom<V: Vector>(query: &PairQuery<'_, V>, subshape: SubShape, from: f64) -> [f64; 2] {
    let (tolerance, start) = (query.rounding.distance, query.distance_of(subshape, from));
    let (mut low, mut high, mut gap) = (from, query.duration, start.gap);
    if is_falling(query, subshape, start, from) {
        for halving in 0..MAX_HALVINGS {
            let time = if halving == 0 { high } else { 0.5 * (low + high) };
            let found = query.distance_of(subshape, time);
            match found.gap <= gap + tolerance && is_falling(query, subshape, found, time) {
                true => (low, gap) = (time, found.gap),
                false => high = time,
            }
            if high <= low.next_up() {
                break;
            }
        }
    }
    [if gap <= 2.0 * tolerance { 0.0 } else { gap }, low]
}

fn is_falling<V: Vector>(
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    found: Separation<V>,
    time: f64,
) -> bool {
    let (then, is_apart) = (query.after(time), found.gap > query.rounding.distance);
    let arm =
        || if query.turns() { then.nearest_points(subshape, found)[0] - then.origin() } else { V::ZERO };
    is_apart && then.opening_at(arm(), found.normal) < -query.rounding.speed
}
