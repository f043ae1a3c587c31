//! Ticks and the times within them.

use crate::geometry::FEW_ULPS;

/// A time this share of a tick past the tick's end is on the end, but for rounding.
const END_NOISE: f64 = 1e-10;

/// However fast a body or an island turns or is damped, a tick has about this many of its steps at most.
pub(crate) const MAX_STEPS_A_TICK: f64 = 4096.0;

/// A time in a tick, and the time that it counts as when events are put in order.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub time: f64,
    pub order: f64,
}

#[derive(Clone)]
pub(crate) struct Clock {
    /// How many ticks have finished.
    pub ticks: u64,
    pub dt: f64,
}

impl Clock {
    /// When the tick began, in seconds since the run did.
    pub fn start(&self) -> f64 {
        self.ticks as f64 * self.dt
    }

    pub fn end(&self) -> f64 {
        (self.ticks + 1) as f64 * self.dt
    }

    /// The last moment whose events belong to this tick.
    #[inline]
    pub fn horizon(&self) -> f64 {
        self.dt * (1.0 + END_NOISE)
    }

    /// How far a time since the run began may be from a tick's end and still be on it.
    pub fn noise(&self) -> f64 {
        (self.dt * END_NOISE).max(FEW_ULPS * self.end())
    }

    /// Whether `time` is the tick's end, but for rounding.
    #[inline]
    pub fn is_at_end(&self, time: f64) -> bool {
        time >= self.dt * (1.0 - END_NOISE)
    }

    /// Everything on the tick's end is a tie, whichever way it was rounded.
    #[inline]
    pub fn moment(&self, time: f64) -> Moment {
        Moment { time, order: if self.is_at_end(time) { self.dt } else { time } }
    }

    /// As [`moment`](Self::moment), ahead of whatever rounding alone puts before it.
    pub fn moment_of_actions(&self, time: f64) -> Moment {
        let early = (time - self.dt * END_NOISE).max(0.0);
        Moment { time, order: if time >= self.dt { self.dt } else { early } }
    }

    /// A time in this tick, in seconds since the run began.
    #[inline]
    pub fn since_run_began(&self, time: f64) -> f64 {
        if self.is_at_end(time) { self.end() } else { (self.start() + time).min(self.end()) }
    }

    /// A time since the run began as a time in this tick, unless it falls in a later one.
    pub fn within_tick(&self, time: f64) -> Option<f64> {
        let is_end = (time - self.end()).abs() <= self.noise();
        if is_end {
            Some(self.dt)
        } else {
            (time < self.end()).then(|| (time - self.start()).clamp(0.0, self.dt))
        }
    }
}
