//! What a tick cost.

use std::time::{Duration, Instant};

/// A part of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// The user's systems, before and after the step.
    Systems,
    /// Reading edits from the world, and aiming `attract`.
    Gather,
    /// Solving lasting contacts.
    Contacts,
    /// Everything from swept bounds to proposed pairs, sorting included.
    BroadPhase,
    /// A time of impact for each proposed pair.
    NarrowPhase,
    /// Resolving impacts in time order, and sweeping changed paths again.
    Impacts,
    /// Moving bodies to the tick's end, and answering probes.
    WriteBack,
}

impl Stage {
    /// Every stage, in the order of a tick.
    pub const ALL: &[Self] = &[
        Self::Systems,
        Self::Gather,
        Self::Contacts,
        Self::BroadPhase,
        Self::NarrowPhase,
        Self::Impacts,
        Self::WriteBack,
    ];

    /// The stage's name in profiles.
    pub fn name(self) -> &'static str {
        match self {
            Self::Systems => "systems",
            Self::Gather => "gather",
            Self::Contacts => "contacts",
            Self::BroadPhase => "broad_phase",
            Self::NarrowPhase => "narrow_phase",
            Self::Impacts => "impacts",
            Self::WriteBack => "write_back",
        }
    }
}

/// Wall-clock times and counts of one tick. None of it reaches a log.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TickStats {
    /// The pairs that the broad phase proposed at the tick's start.
    pub pairs: usize,
    times: [Duration; Stage::ALL.len()],
}

impl TickStats {
    /// The time spent in one stage.
    pub fn time(&self, stage: Stage) -> Duration {
        self.times[stage as usize]
    }

    /// The time of the whole tick.
    pub fn total(&self) -> Duration {
        self.times.iter().sum()
    }

    /// Charges `stage` with the time since `clock`, and restarts the clock.
    pub(super) fn lap(&mut self, stage: Stage, clock: &mut Instant) {
        let start = std::mem::replace(clock, Instant::now());
        self.times[stage as usize] += *clock - start;
    }
}
