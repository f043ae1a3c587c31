//! When a point on a parabola meets or leaves a convex Minkowski difference.
//!
//! The difference lies wholly behind the plane that separates it from the point, so nothing can
//! happen before the path crosses that plane. Stepping from plane to plane is Newton's method that
//! can never overshoot: it ends on a flat face in one step, and on a curved one in a few.

use crate::geometry::distance::{Minkowski, Separation};
use crate::geometry::math::{DRIFT, Path, Rounding, Vector, VectorExt};

/// A path that skims a curved surface takes many steps. After this many it counts as touching.
const MAX_STEPS: usize = 100_000;

/// Halvings of a search for an exit. The last plane's own root supplies the remaining digits.
const EXIT_HALVINGS: u32 = 44;

/// An acceleration below this moves nothing in any run. Its product with a height could round to zero,
/// which would put the fall at once.
const NO_ACCELERATION: f64 = 1e-200;

/// When two pieces first touch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch<V> {
    /// Seconds since the paths began.
    pub time: f64,
    /// Unit vector from the first piece towards the second.
    pub normal: V,
    /// Whether corner meets corner, so that another face has as good a claim to the normal.
    pub corner: bool,
}

/// When two pieces stop touching.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parting {
    /// When the gap opens.
    pub time: f64,
    /// When it is beyond doubt.
    pub certain: f64,
}

/// When `height + rate t + acceleration t² / 2` next falls through zero, from a height of zero or more.
#[inline]
pub(crate) fn fall_time(height: f64, rate: f64, acceleration: f64) -> Option<f64> {
    if acceleration.abs() < NO_ACCELERATION {
        return (rate < 0.0).then(|| height / -rate);
    }
    let discriminant = rate * rate - 2.0 * acceleration * height;
    if rate < 0.0 {
        (discriminant >= 0.0).then(|| 2.0 * height / (discriminant.sqrt() - rate))
    } else {
        (acceleration < 0.0).then(|| (rate + discriminant.sqrt()) / -acceleration)
    }
}

/// One path against one Minkowski difference.
pub(crate) struct Cast<'a, V> {
    pub difference: &'a dyn Minkowski<V>,
    pub path: &'a Path<V>,
    pub rounding: &'a Rounding,
}

impl<V: Vector> Cast<'_, V> {
    /// The first touch from `from` to `until` that would go on to sink in beyond rounding. A path
    /// that starts inside touches where it would sink deeper.
    pub fn first_touch(&self, from: f64, until: f64) -> Option<Touch<V>> {
        let tolerance = self.rounding.distance;
        let surface = self.surface(from);
        let mut time = from;
        for _ in 0..MAX_STEPS {
            time = self.descend(surface, time, until)?.time;
            let sunk = self.descend(surface - tolerance, time, f64::INFINITY)?;
            let between = 0.5 * (time + sunk.time);
            if between > time && self.at(between).gap > surface + tolerance {
                // Only a graze, though the parabola comes back in earnest later.
                time = between;
                continue;
            }
            if !self.difference.is_sharp() {
                return Some(Touch { time, normal: self.at(time).normal, corner: false });
            }
            let level = self.at(time).gap - tolerance;
            let faces = self.difference.faces_above(self.path.position_at(time), level);
            // The two sides of a thin wall make no corner.
            let corner = faces.iter().any(|face| face.dot(faces[0]).abs() < 1.0 - DRIFT);
            // Putting a corner off by a rounding lets a flush neighbour that is met squarely come first.
            let waits = corner && self.climb(time, sunk.normal).0 < 0.0;
            let time = if waits { between.min(until) } else { time };
            return Some(Touch { time, normal: sunk.normal, corner });
        }
        Some(Touch { time, normal: self.at(time).normal, corner: false })
    }

    /// The first time up to `until` at which the point is on or in the Minkowski difference.
    pub fn first_reach(&self, until: f64) -> Option<f64> {
        let mut time = 0.0;
        for _ in 0..MAX_STEPS {
            let found = self.at(time);
            let (rate, acceleration) = self.climb(time, found.normal);
            let next = fall_time(found.gap.max(0.0), rate, acceleration).map(|step| time + step);
            // A tangent is within rounding long before it touches, so go on while steps gain.
            match next.filter(|&next| next <= until) {
                Some(next) if next > time => time = next,
                None if found.gap > self.rounding.distance => return None,
                _ => break,
            }
        }
        Some(time)
    }

    /// The first parting from `from` to `until`, of a path that starts within `level` of the surface.
    pub fn first_parting(&self, level: f64, from: f64, until: f64) -> Option<Parting> {
        let certain = self.first_above(level + self.rounding.distance, from, until, EXIT_HALVINGS)?;
        let found = self.at(certain);
        let (rate, acceleration) = self.climb(certain, found.normal);
        let back = fall_time(found.gap - level, -rate, acceleration).unwrap_or(0.0);
        Some(Parting { time: (certain - back).max(from), certain })
    }

    pub fn at(&self, time: f64) -> Separation<V> {
        self.difference.separation(self.path.position_at(time))
    }

    /// The gap that counts as touching: zero, or the most that an overlapping pair draws back to.
    fn surface(&self, from: f64) -> f64 {
        let start = self.at(from);
        if start.gap >= -self.rounding.arrival() {
            return 0.0;
        }
        let (rate, acceleration) = self.climb(from, start.normal);
        (start.gap + rise(rate, acceleration)).min(0.0)
    }

    /// The speed and acceleration along `normal`, with noise taken for zero.
    fn climb(&self, time: f64, normal: V) -> (f64, f64) {
        let beyond = |value: f64, noise: f64| if value.abs() > noise { value } else { 0.0 };
        (
            beyond(self.path.velocity_at(time).dot(normal), self.rounding.speed),
            beyond(self.path.acceleration.dot(normal), self.rounding.acceleration),
        )
    }

    /// When the gap first comes down to `level` on its way lower.
    fn descend(&self, level: f64, from: f64, until: f64) -> Option<Touch<V>> {
        let arrival = self.rounding.arrival();
        let mut touch = Touch { time: from, normal: V::ZERO, corner: false };
        for steps in 0..MAX_STEPS {
            let found = self.at(touch.time);
            let (rate, acceleration) = self.climb(touch.time, found.normal);
            let height = (found.gap - level).max(0.0);
            let next = touch.time + fall_time(height, rate, acceleration)?;
            let arrived = height + rise(rate, acceleration) <= arrival || next == touch.time;
            let started_there = arrived && steps == 0;
            (touch.time, touch.normal) = (if started_there { from } else { next }, found.normal);
            if touch.time > until {
                return None;
            }
            if arrived {
                break;
            }
        }
        Some(touch)
    }

    /// A time just after the gap first exceeds `level`, which it does not at `from`.
    fn first_above(&self, level: f64, from: f64, until: f64, halvings: u32) -> Option<f64> {
        let ends_above = self.at(until).gap > level;
        // The gap is convex, so an arc stays below the level if its whole triangle does.
        let bulges = || {
            self.path.acceleration != V::ZERO
                && self.difference.separation(self.path.apex(from, until)).gap
                    > level + self.rounding.arrival()
        };
        if halvings == 0 || !(ends_above || bulges()) {
            return ends_above.then_some(until);
        }
        let middle = 0.5 * (from + until);
        self.first_above(level, from, middle, halvings - 1)
            .or_else(|| self.first_above(level, middle, until, halvings - 1))
    }
}

/// How much higher a climb goes before it turns back; nothing if it never does.
fn rise(rate: f64, acceleration: f64) -> f64 {
    if rate > 0.0 && acceleration < 0.0 { rate * rate / (-2.0 * acceleration) } else { 0.0 }
}

/// Whether a straight path stays farther than `reach` from the origin on the first axis.
#[inline]
pub(crate) fn misses_on_first_axis<V: Vector>(path: &Path<V>, reach: f64, until: f64) -> bool {
    let (start, end) = (path.position[0], path.position[0] + path.velocity[0] * until);
    (start > reach && end > reach) || (start < -reach && end < -reach)
}

/// [`Cast::first_touch`] in closed form, for a straight path and a ball around the origin.
#[inline]
pub(crate) fn first_touch_of_ball<V: Vector>(
    path: &Path<V>,
    radius: f64,
    until: f64,
    rounding: &Rounding,
) -> Option<Touch<V>> {
    let (offset, velocity) = (path.position, path.velocity);
    let closing = -offset.dot(velocity);
    if closing <= rounding.speed * radius {
        return None;
    }
    let (radius_squared, distance_squared) = (radius * radius, offset.length_squared());
    let speed_squared = velocity.length_squared();
    // Taken from the nearest point itself, which loses no digits on a long approach.
    let nearest_squared = (offset + velocity * (closing / speed_squared)).length_squared();
    let chord_squared = radius_squared.min(distance_squared) - nearest_squared;
    if chord_squared <= 2.0 * radius * rounding.distance {
        return None;
    }
    let excess = distance_squared - radius_squared;
    let touching = excess <= 2.0 * radius * rounding.arrival();
    let time = if touching { 0.0 } else { excess / (closing + (speed_squared * chord_squared).sqrt()) };
    (time <= until).then_some(())?;
    Some(Touch { time, normal: (offset + velocity * time).direction()?, corner: false })
}

/// [`Cast::first_reach`] in closed form, for a straight path and a ball around the origin.
pub(crate) fn first_reach_of_ball<V: Vector>(
    path: &Path<V>,
    radius: f64,
    until: f64,
    rounding: &Rounding,
) -> Option<f64> {
    let (offset, velocity, reach) = (path.position, path.velocity, radius + rounding.distance);
    if offset.length() <= reach {
        return Some(0.0);
    }
    let nearest = -offset.dot(velocity) / velocity.length_squared();
    let miss = path.position_at(nearest).length();
    let half_chord = ((radius - miss).max(0.0) * (radius + miss)).sqrt() / velocity.length();
    let time = (nearest - half_chord).min(until);
    (time >= 0.0 && path.position_at(time).length() <= reach).then_some(time)
}
