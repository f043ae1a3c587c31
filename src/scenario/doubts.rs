//! What is doubtful in a scenario, and yet can be run.

use super::source::{Fault, Place, Source};
use crate::dynamics::state::Clock;
use crate::files::{counted, rounded};

/// More warnings than this would bury the rest of the output.
const MAX_SHOWN: usize = 20;

/// Significant digits of the time at which a run ends: all but those that rounding spoils.
const DIGITS: usize = 12;

/// The first warnings, and how many there were.
#[derive(Clone, Debug, Default)]
pub(super) struct Warnings {
    shown: Vec<Fault>,
    hidden: u64,
}

impl Warnings {
    /// Counts a warning, and has it worded if it will be shown.
    pub(super) fn add(&mut self, warning: impl FnOnce() -> Fault) {
        if self.shown.len() < MAX_SHOWN { self.shown.push(warning()) } else { self.hidden += 1 }
    }
}

/// Something that is to happen at a set moment, which a short run may not reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Appointment {
    pub(super) place: Place,
    /// Seconds since the run began.
    pub(super) time: f64,
    /// What comes of missing it: "this line never acts".
    pub(super) if_missed: &'static str,
}

/// Whether a run of `ticks` ticks of `dt` seconds has something happen that is due at `time`.
pub(crate) fn is_reached(time: f64, ticks: u64, dt: f64) -> bool {
    ticks.checked_sub(1).is_some_and(|ticks| Clock { ticks, dt }.within_tick(time).is_some())
}

/// All that is needed to warn of a scenario, whatever the length of its run.
#[derive(Debug)]
pub(super) struct Doubts {
    pub(super) warnings: Warnings,
    pub(super) appointments: Vec<Appointment>,
}

impl Doubts {
    /// The warnings for a run of `ticks` ticks of `dt` seconds.
    pub(super) fn render(&self, ticks: u64, dt: f64, source: &Source) -> Vec<String> {
        let mut warnings = self.warnings.clone();
        for missed in self.appointments.iter().filter(|appointment| !is_reached(appointment.time, ticks, dt))
        {
            warnings.add(|| {
                let (end, ticks) = (rounded(ticks as f64 * dt, DIGITS), counted(ticks, "tick"));
                missed.place.fault(format!("{}: the run ends at time {end}, after {ticks}", missed.if_missed))
            });
        }
        let Warnings { shown, hidden } = warnings;
        let rest = (hidden > 0).then(|| format!("{} not shown", counted(hidden, "more warning")));
        shown.iter().map(|warning| source.render(warning)).chain(rest).collect()
    }
}
