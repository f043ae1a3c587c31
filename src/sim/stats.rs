//! What a tick cost.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// A part of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// The user's systems, before and after the step.
    Systems,
    /// Reading edits from the world, and aiming `attract`.
    Gather,
    /// Solving lasting contacts, and moving characters.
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
///
/// The times are zero on `wasm32-unknown-unknown`, which has no clock.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TickStats {
    /// The pairs that the broad phase proposed at the tick's start. It leaves out those that an earlier tick found to miss.
    pub pairs: usize,
    times: [Duration; Stage::ALL.len()],
    systems: Vec<(Arc<str>, Duration)>,
}

impl TickStats {
    /// The time spent in one stage.
    pub fn time(&self, stage: Stage) -> Duration {
        self.times[stage as usize]
    }

    /// The time of each system that has a name, in the order in which they ran. Those with one name count as one.
    pub fn systems(&self) -> impl Iterator<Item = (&str, Duration)> {
        self.systems.iter().map(|(name, time)| (&**name, *time))
    }

    /// The time of the whole tick.
    pub fn total(&self) -> Duration {
        self.times.iter().sum()
    }
}

/// Reads a clock that never goes back.
pub(crate) type Timer = fn() -> Duration;

/// Always zero on a platform with no system, such as a browser's WebAssembly, where `Instant` panics.
pub(crate) fn wall_time() -> Duration {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    if cfg!(target_os = "unknown") { Duration::ZERO } else { EPOCH.elapsed() }
}

/// Times the stages of one tick.
pub(super) struct Stopwatch {
    pub stats: TickStats,
    timer: Timer,
    last: Duration,
}

impl Stopwatch {
    pub fn start(timer: Timer) -> Self {
        Self { stats: TickStats::default(), timer, last: timer() }
    }

    /// The same as a lap of [`Stage::Systems`], for one that may have a `name`.
    pub fn lap_system(&mut self, name: Option<&Arc<str>>) {
        let start = self.last;
        self.lap(Stage::Systems);
        let (Some(name), time) = (name, self.last.saturating_sub(start)) else { return };
        match self.stats.systems.iter_mut().find(|known| known.0 == *name) {
            Some(known) => known.1 += time,
            None => self.stats.systems.push((name.clone(), time)),
        }
    }

    /// Charges `stage` with the time since the last lap.
    pub fn lap(&mut self, stage: Stage) {
        let start = std::mem::replace(&mut self.last, (self.timer)());
        self.stats.times[stage as usize] += self.last.saturating_sub(start);
    }
}
