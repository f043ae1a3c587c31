//! When two colliders meet or part, if either turns.
//!
//! Each step is one in which the pair surely cannot pass the level that is looked for, so any number of
//! turns is followed. Towards a touch the steps shrink quadratically, and past a graze they grow again.

use super::minkowski::Minkowski;
use super::pair_sweep::LOOK_AHEAD;
use super::rounding::DRIFT;
use super::swing::{Parted, Swing};
use super::{PairQuery, Separation, SubShape, Touch, Vector, VectorExt, fall_time};

/// A pair that skims along takes many steps. After this many, and as many again for each
/// [`RADIANS_A_BUDGET`] that it turns, it counts as touching.
const STEP_BUDGET: f64 = 100_000.0;
const RADIANS_A_BUDGET: f64 = 1_000.0;

/// After this many steps, each tries every way for its plane to turn, and not just the likeliest.
const HASTY_STEPS: f64 = 8.0;

/// The least move between two looks for a parting, as a share of the smaller body. Over so little, a gap
/// follows a parabola unless the nearest features change.
const LEAST_STRIDE: f64 = 1e-5;

/// A pair that began to sink from rest takes 0.41 as long again to sink twice as far. With speed, it takes longer.
const SINKING_FROM_REST: f64 = 0.3;

/// Normals with a greater dot product than this are of one face, a rounding apart in depth.
const SAME_FACE: f64 = 1.0 - 1e-6;

/// Halvings that bring any span down to the rounding of its ends.
const MAX_HALVINGS: u32 = 64;

impl<V: Vector> PairQuery<'_, V> {
    /// As [`Cast::first_touch`](super::cast::Cast::first_touch).
    pub(super) fn first_turning_touch(&self, subshape: SubShape, from: f64, until: f64) -> Option<Touch<V>> {
        let (tolerance, end) = (self.rounding.distance, until + LOOK_AHEAD * self.duration);
        // An overlapping pair touches at the most that it has drawn back to.
        let (mut surface, mut time, mut steps) = (f64::NEG_INFINITY, from, 0.0);
        // The last look that found the pair no deeper than that, and whether it touched.
        let (mut clear, mut touched) = (from, false);
        loop {
            let (found, has_sunk, step) = self.look(subshape, time, |found, parted| {
                if found.gap >= surface {
                    (surface, clear, touched) =
                        (found.gap.min(0.0), time, found.gap <= self.rounding.arrival());
                }
                let has_sunk = found.gap <= surface - tolerance;
                let step = match has_sunk {
                    true => {
                        parted.safe_time(surface - found.gap, self.duration, touched || steps > HASTY_STEPS)
                    }
                    false => parted.safe_time(
                        found.gap - surface + 2.0 * tolerance,
                        end - time,
                        steps > HASTY_STEPS,
                    ),
                };
                (found, has_sunk, step)
            });
            steps += 1.0;
            if has_sunk || (steps > STEP_BUDGET && steps > self.step_budget()) {
                // It took as long to sink so far as it would take to sink as far again.
                let began_there = touched && step >= SINKING_FROM_REST * (time - clear);
                let back = if began_there { clear } else { (time - step).max(clear) };
                let touching = self.separation(subshape, back);
                // That step is a cautious one, and at a graze falls short. The secant has the rest.
                let rest = (surface - touching.gap) / (touching.gap - found.gap) * (time - back);
                let is_short = has_sunk && touching.gap > found.gap && rest > 0.0;
                let time = if is_short { (back - rest).max(clear) } else { back };
                // At a corner, the face that it sinks through has the better claim.
                let normal = if touching.normal.dot(found.normal) > SAME_FACE {
                    touching.normal
                } else {
                    found.normal
                };
                return (time <= until).then_some(Touch { time, normal, corner: false });
            }
            if step >= end - time {
                return None;
            }
            time = (time + step).max(time.next_up());
        }
    }

    /// A time at which the gap of one sub-shape is below `level`, and has never been below it by `margin`.
    pub fn first_sinking(&self, subshape: SubShape, level: f64, margin: f64) -> Option<f64> {
        let (mut time, until) = (0.0, self.duration);
        for steps in 0..self.step_budget() as u64 {
            let step = self.look(subshape, time, |found, parted| {
                (found.gap > level).then(|| {
                    parted.safe_time(found.gap - level + margin, until - time, steps as f64 > HASTY_STEPS)
                })
            });
            match step {
                Some(step) if step >= until - time => return None,
                Some(step) => time += step,
                None => break,
            }
        }
        Some(time)
    }

    /// When a `gap` that is closed at time 0 first opens.
    pub(super) fn first_turning_exit(&self, gap: impl Fn(f64) -> f64) -> Option<f64> {
        let size = self.sides().map(|side| side.collider.bounds().size().max_norm());
        let smaller = size.into_iter().filter(|&size| size > 0.0).fold(f64::INFINITY, f64::min);
        let moves = [(LEAST_STRIDE * smaller).max(self.rounding.distance), self.rounding.arrival()];
        self.first_turning_parting(gap, 0.0, moves)
    }

    /// The last time, to within a move of `precision`, before a `gap` first grows beyond `level`. It looks
    /// after each move of at `least` so much, and at the top of any rise between that seems to reach the level.
    pub(super) fn first_turning_parting(
        &self,
        gap: impl Fn(f64) -> f64,
        level: f64,
        [least, precision]: [f64; 2],
    ) -> Option<f64> {
        let (speed, end) = (self.top_speed(), self.duration * (1.0 + LOOK_AHEAD));
        let (mut within, mut time, mut looks) = (0.0, 0.0, [[0.0; 2]; 3]);
        let is_beyond = |room: f64| room < -self.rounding.distance;
        loop {
            let room = level - gap(time);
            if is_beyond(room) {
                break;
            }
            looks = [looks[1], looks[2], [time, room]];
            if let Some([top, least_room]) = dip_between(looks)
                && is_beyond(least_room)
                && is_beyond(level - gap(top))
            {
                (within, time) = (looks[0][0], top);
                break;
            }
            if time >= end || room >= speed * (end - time) {
                return None;
            }
            within = if room >= 0.0 { time } else { within };
            time = (time + room.max(least) / speed).max(time.next_up()).min(end);
        }
        for _ in 0..MAX_HALVINGS {
            if (time - within) * speed <= precision {
                break;
            }
            let middle = 0.5 * (within + time);
            *if gap(middle) > level { &mut time } else { &mut within } = middle;
        }
        (within <= self.duration).then_some(within)
    }

    /// At least the greatest speed of any point of one collider, as any of the other sees it.
    pub fn top_speed(&self) -> f64 {
        let centres = self.relative.velocity.length() + self.relative.acceleration.length() * self.duration;
        self.sides().iter().fold(centres, |sum, side| sum + side.rim_speed(self.duration))
    }

    /// The reach of the smaller collider that turns.
    pub fn least_turning_reach(&self) -> f64 {
        let turning = self.sides().into_iter().filter(|side| side.spin.is_some());
        turning.map(|side| side.collider.reach()).fold(f64::INFINITY, f64::min)
    }

    /// A time in which the two together turn by no more than `angle`.
    pub fn time_to_turn(&self, angle: f64) -> Option<f64> {
        let [[a, of_a], [b, of_b]] = self.sides().map(|side| side.turning().map(V::length));
        fall_time(angle, -a - b, -of_a - of_b)
    }

    fn step_budget(&self) -> f64 {
        let speed: f64 = self.sides().iter().map(|side| side.top_speed(self.duration)).sum();
        STEP_BUDGET * (1.0 + speed * self.duration / RADIANS_A_BUDGET)
    }

    /// Poses one sub-shape at `time`, and asks about the plane that best parts the pair.
    #[inline]
    fn look<T>(
        &self,
        subshape: SubShape,
        time: f64,
        ask: impl FnOnce(Separation<V>, &Parted<'_, V>) -> T,
    ) -> T {
        self.look_along(None, subshape, time, ask)
    }

    /// The same, of a `plane` that is known already.
    pub(super) fn look_along<T>(
        &self,
        plane: Option<Separation<V>>,
        subshape: SubShape,
        time: f64,
        ask: impl FnOnce(Separation<V>, &Parted<'_, V>) -> T,
    ) -> T {
        let (rotations, path) = (self.rotations(time), self.relative.after(time));
        let parted = |found: Separation<V>, sides: [Swing<'_, V>; 2]| {
            ask(found, &Parted { sides, path, normal: found.normal, is_fixed: self.wall_normal().is_some() })
        };
        if let Some(boxes) = self.boxes(&rotations) {
            let (found, corners) = (
                plane.unwrap_or_else(|| boxes.separation(path.position)),
                [boxes.corners(0), boxes.corners(1)],
            );
            let swing = |side: usize| {
                let axes = boxes.rotations[side].axes();
                let owns_plane = axes.iter().any(|axis| axis.dot(found.normal).abs() > 1.0 - DRIFT);
                self.swing(side, time, [&corners[side][..1 << V::DIM], axes], owns_plane)
            };
            return parted(found, [swing(0), swing(1)]);
        }
        self.with_hulls(subshape, &rotations, |hulls| {
            let found = plane.unwrap_or_else(|| self.difference_of(hulls, |it| it.separation(path.position)));
            let swing = |side: usize, outwards: V| {
                let owns_plane = hulls[side].faces.iter().any(|face| face.normal.dot(outwards) > 1.0 - DRIFT);
                self.swing(side, time, [&hulls[side].vertices, &hulls[side].directions], owns_plane)
            };
            parted(found, [swing(0, found.normal), swing(1, -found.normal)])
        })
    }

    #[inline(always)]
    fn swing<'h>(
        &self,
        side: usize,
        time: f64,
        [vertices, directions]: [&'h [V]; 2],
        owns_plane: bool,
    ) -> Swing<'h, V> {
        let (rate, acceleration, wobble) =
            self.sides()[side].spin.map_or((V::ZERO, V::ZERO, 0.0), |(spin, elapsed)| {
                (spin.rate_at(elapsed + time), spin.acceleration, spin.wobble(elapsed + self.duration))
            });
        Swing { vertices, directions, owns_plane, rate, acceleration, wobble }
    }
}

/// The lowest point of the parabola through three points `[x, y]` of rising `x`, if it lies between them.
fn dip_between([[x0, y0], [x1, y1], [x2, y2]]: [[f64; 2]; 3]) -> Option<[f64; 2]> {
    let slope = (y1 - y0) / (x1 - x0);
    let curve = ((y2 - y1) / (x2 - x1) - slope) / (x2 - x0);
    let x = 0.5 * (x0 + x1 - slope / curve);
    (x0 < x1 && curve > 0.0 && x0 < x && x < x2).then_some([x, y0 + (x - x0) * (slope + curve * (x - x1))])
}
