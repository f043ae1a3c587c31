//! How much a scenario may ask for. `docs/scenarios.md` lists these for users.

use std::ops::RangeInclusive;

/// The newest version of the format that this release reads.
pub(super) const VERSION: u64 = 1;

/// The size of a file: room for two million listed bodies.
pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;

/// How deep brackets may nest. The format needs 10 levels; the rest is room for `Some(...)`.
pub(super) const MAX_NESTING: usize = 32;

/// Listed bodies and swarm members together, which take about 10 GB to simulate.
pub(crate) const MAX_BODIES: u64 = 20_000_000;

/// The length of a run. Tick numbers stay exact as floats, and consecutive tick ends stay distinct.
const MAX_TICKS: u64 = 1_000_000_000_000;

/// The length of a run with ticks of `dt` seconds, whose times must stay in range too.
pub(super) fn most_ticks(dt: f64) -> u64 {
    MAX_TICKS.min((crate::geometry::MAX_MAGNITUDE / dt) as u64)
}

/// Different patterns with several `*`. Only one of their inner pieces is indexed, so each may read every name.
pub(super) const MAX_LOOSE_PATTERNS: usize = 1_000;

/// Seconds a tick.
pub(super) const DT: RangeInclusive<f64> = crate::sim::DT;

/// Ticks a second: the inverse of [`DT`].
pub(super) const RATE: RangeInclusive<f64> = 1e-9..=1e12;

/// Masses, sizes and size factors.
pub(super) const POSITIVE: RangeInclusive<f64> = crate::geometry::MIN_SIZE..=crate::geometry::MAX_MAGNITUDE;
