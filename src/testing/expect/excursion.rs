//! When a body's position leaves a box, along one leg of its path.

use crate::geometry::{Aabb, Angular, Spin, Vector, VectorExt, fall_time};
use crate::sim::Leg;

/// The error that thousands of ticks can leave in a position, as a share of its distance from the origin.
const DRIFT: f64 = 1e-12;

/// A leg, for as long as it lasts. The position may circle the point whose path that is.
pub(super) struct Excursion<'a, V> {
    pub leg: &'a Leg<V>,
    pub duration: f64,
    /// How many seconds the ends of a leg may be off by.
    pub time_noise: f64,
}

/// Where a body's position is, so long after a `leg` of its began.
pub(super) fn position_on<V: Vector>(leg: &Leg<V>, time: f64) -> V {
    leg.path.position_at(time) - leg.spin.map_or(V::ZERO, |spin| spin.rotation_at(time).apply(leg.pivot))
}

impl<V: Vector> Excursion<'_, V> {
    /// A box around every position. It is quick, and may be too large.
    #[inline]
    pub fn bounds(&self) -> Aabb<V> {
        self.leg.path.bounds(self.duration).grown(self.leg.pivot.length())
    }

    /// When and where it leaves a `fence` by more than rounding.
    pub fn first_outside(&self, fence: &Aabb<V>) -> Option<(f64, V)> {
        let Leg { path, pivot, spin, .. } = self.leg;
        let swing = spin.map_or(0.0, |spin| spin.top_speed(self.duration) * pivot.length());
        let speed = path.velocity.max_norm() + path.acceleration.max_norm() * self.duration + swing;
        let rounding = DRIFT * self.bounds().max_norm() + speed * self.time_noise;
        let faces =
            (0..V::DIM).flat_map(|axis| [(axis, -1.0, -fence.min[axis]), (axis, 1.0, fence.max[axis])]);
        let crossings = faces
            .filter_map(|(axis, sign, level)| self.first_beyond(V::along_axis(axis, sign), level, rounding));
        let time = crossings.reduce(f64::min)?;
        let position = position_on(self.leg, time);
        Some((time, if time > 0.0 { position.upper(fence.min).lower(fence.max) } else { position }))
    }

    /// When it has passed a `level` along a unit vector, by one to two times `rounding`.
    ///
    /// Each step follows a parabola that the position cannot get ahead of. Unless it circles, that is its own path.
    fn first_beyond(&self, outwards: V, level: f64, rounding: f64) -> Option<f64> {
        let (Leg { path, pivot, .. }, spin) = (self.leg, self.leg.spin.unwrap_or_default());
        let acceleration =
            path.acceleration.dot(outwards) + swerve(&spin, outwards, self.duration) * pivot.length();
        // An angular acceleration about a second axis bends the true rate of turning by no more than this.
        let wobble = spin.velocity.bracket(spin.acceleration).length() * self.duration * self.duration;
        let mut time = 0.0;
        loop {
            let (arm, rate) = (spin.rotation_at(time).apply(*pivot), spin.velocity_at(time));
            let room = level + rounding - (path.position_at(time) - arm).dot(outwards);
            if room < 0.0 {
                return Some(time);
            }
            let speed = (path.velocity_at(time) - rate.at_arm(arm)).dot(outwards) + wobble * pivot.length();
            time = (time + fall_time(room + rounding, -speed, -acceleration)?).max(time.next_up());
            if time >= self.duration {
                return None;
            }
        }
    }
}

/// At least the acceleration along a unit vector that a `spin` gives to a point at unit distance, for a `duration`.
fn swerve<V: Vector>(spin: &Spin<V>, along: V, duration: f64) -> f64 {
    let [across, gain] = [spin.velocity, spin.acceleration].map(|it| it.at_arm(along).length());
    (across + gain * duration) * spin.top_speed(duration) + gain
}
