//! When two colliders come within some distance, when they cease to be, and how near they get.
//!
//! The plane that parts a pair gives a time in which it cannot come any nearer than some level, so no dip is
//! stepped over. Each dip below the best so far is then followed to its bottom.

use super::{PairQuery, Separation, SubShape, Vector, fall_time};

/// A pair that skims along a level takes many steps. After this many, each accepts more error.
const PATIENT_STEPS: f64 = 256.0;

/// The least move between two looks for the end of a spell, as a share of its level.
const LEAST_STRIDE: f64 = 1e-3;

/// A search sees a level once it is a rounding past it. Aimed this many roundings short, it sees a gap that rises
/// just to the level, and not one that is still a rounding below.
const BACK_AT: f64 = 1.5;

/// Halvings that bring any span down to the rounding of its ends.
const MAX_HALVINGS: u32 = 56;

impl<V: Vector> PairQuery<'_, V> {
    /// The distance at `time`, which is negative for an overlap.
    pub fn gap_at(&self, time: f64) -> f64 {
        self.distance(time, f64::INFINITY).map_or(f64::INFINITY, |(_, found)| found.gap)
    }

    /// When the distance first falls below `level` by more than rounding.
    pub fn first_closer(&self, level: f64) -> Option<f64> {
        // How deep a body is inside an outline is more than any one edge knows.
        if level < 0.0 && self.sides().iter().any(|side| side.collider.has_inside()) {
            let beyond = 2.0 * self.rounding.distance - level;
            return self.first_turning_parting(|time| -self.gap_at(time), beyond, self.moves_near(level));
        }
        let mut first = self.is_buried(0.0).then_some(0.0);
        self.for_subshapes_near(0.0, self.duration, level.max(0.0), |subshape| {
            first = self.first_below(subshape, level, [0.0, first.unwrap_or(self.duration)]).or(first);
        });
        first
    }

    /// When a distance that starts below `level` is first back at it.
    pub fn first_farther(&self, level: f64) -> Option<f64> {
        let short = level - BACK_AT * self.rounding.distance;
        self.first_turning_parting(|time| self.gap_at(time), short, self.moves_near(level))
    }

    /// The least move between two looks for a crossing of `level`, and the precision of the answer.
    fn moves_near(&self, level: f64) -> [f64; 2] {
        let size = self.sides().map(|side| side.collider.bounds().size().length());
        let smaller = size.into_iter().filter(|&size| size > 0.0).fold(f64::INFINITY, f64::min);
        let stride = LEAST_STRIDE * if level > 0.0 { level } else { smaller };
        [stride.max(self.rounding.distance), self.rounding.arrival()]
    }

    /// The least distance and the first time of it, if that improves on the `best` so far. A touch counts as zero.
    pub fn closest(&self, best: f64) -> Option<[f64; 2]> {
        let (tolerance, start) = (self.rounding.distance, self.distance(0.0, best + self.rounding.distance));
        // A descent that was cut short at time 0 goes on, however little is left of it.
        let goes_on = |&(subshape, found): &(SubShape, Separation<V>)| {
            found.gap < best - tolerance || self.is_falling(subshape, found, 0.0)
        };
        let mut least = start.filter(goes_on).map(|(subshape, found)| match found.gap > tolerance {
            true => self.bottom(subshape, 0.0),
            false => [0.0; 2],
        });
        let gap_of = |least: Option<[f64; 2]>| least.map_or(best, |[gap, _]| gap);
        self.for_subshapes_near(0.0, self.duration, gap_of(least), |subshape| {
            let mut from = 0.0;
            while gap_of(least) > 0.0
                && let Some(time) = self.first_below(subshape, gap_of(least), [from, self.duration])
            {
                let lower @ [gap, _] = self.bottom(subshape, time);
                if gap >= gap_of(least) {
                    break;
                }
                (from, least) = (time, Some(lower));
            }
        });
        // Another part, or an earlier dip, may have come as near.
        let [gap, mut first] = least?;
        self.for_subshapes_near(0.0, first, gap + tolerance, |subshape| {
            let as_near = self.first_below(subshape, gap + 3.0 * tolerance, [0.0, first]);
            first = as_near.map_or(first, |time| self.bottom(subshape, time)[1].min(first));
        });
        Some([gap, first])
    }

    /// When the distance of one sub-shape first falls below `level`, within a span.
    pub fn first_below(&self, subshape: SubShape, level: f64, [mut time, until]: [f64; 2]) -> Option<f64> {
        let (tolerance, mut steps) = (self.rounding.distance, 0.0);
        loop {
            let found = self.distance_of(subshape, time);
            if found.gap < level - tolerance {
                return Some(time);
            }
            steps += 1.0 / PATIENT_STEPS;
            let room = found.gap - level + tolerance * (2.0 + steps * steps * steps);
            let step = match self.turns() {
                true => self
                    .look_along(Some(found), subshape, time, |_, it| it.safe_time(room, until - time, true)),
                false => {
                    let rate = self.relative.velocity_at(time).dot(found.normal);
                    fall_time(room, rate, self.relative.acceleration.dot(found.normal))?
                }
            };
            if step >= until - time {
                return None;
            }
            time = (time + step).max(time.next_up());
        }
    }

    /// The distance and the time at which a fall from `from` comes to an end.
    fn bottom(&self, subshape: SubShape, from: f64) -> [f64; 2] {
        let (tolerance, start) = (self.rounding.distance, self.distance_of(subshape, from));
        let (mut low, mut high, mut gap) = (from, self.duration, start.gap);
        if self.is_falling(subshape, start, from) {
            for halving in 0..MAX_HALVINGS {
                let time = if halving == 0 { high } else { 0.5 * (low + high) };
                let found = self.distance_of(subshape, time);
                match found.gap <= gap + tolerance && self.is_falling(subshape, found, time) {
                    true => (low, gap) = (time, found.gap),
                    false => high = time,
                }
                if low == high {
                    break;
                }
            }
        }
        [if gap <= 2.0 * tolerance { 0.0 } else { gap }, low]
    }

    fn is_falling(&self, subshape: SubShape, found: Separation<V>, time: f64) -> bool {
        let (then, is_apart) = (self.after(time), found.gap > self.rounding.distance);
        let arm =
            || if self.turns() { then.nearest_points(subshape, found)[0] - then.origin() } else { V::ZERO };
        is_apart && then.opening_at(arm(), found.normal) < -self.rounding.speed
    }
}
