//! The cost of one tick.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::geometry::Vector;
use crate::sim::{SimError, Simulation, Stage, Timer};

/// The first ticks read every body in and size every buffer, so they are not counted.
pub(super) const WARM_UP_TICKS: usize = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Sample {
    pub(super) ms: f64,
    /// In the order of [`Stage::ALL`].
    pub(super) stages_ms: Vec<f64>,
    pub(super) systems_ms: BTreeMap<String, f64>,
    /// Those present as it ended.
    pub(super) bodies: usize,
    pub(super) pairs: usize,
    pub(super) events: usize,
    /// Of the process so far, if the run has one to itself and the system tells.
    pub(super) peak_bytes: Option<u64>,
}

impl Sample {
    /// Steps a simulation, and times that by the clock that says what time it is `now`.
    pub(super) fn of_step<V: Vector>(simulation: &mut Simulation<V>, now: Timer) -> Result<Self, SimError> {
        simulation.time_with(now);
        let (mut events, start) = (0, now());
        simulation.step_into(&mut |batch| events += batch.len())?;
        let (time, stats) = (now().saturating_sub(start), simulation.stats());
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        Ok(Self {
            ms: milliseconds(time),
            stages_ms: Stage::ALL.iter().map(|&stage| milliseconds(stats.time(stage))).collect(),
            systems_ms: stats.systems().map(|(name, time)| (name.into(), milliseconds(time))).collect(),
            bodies: simulation.population(),
            pairs: stats.pairs,
            events,
            peak_bytes: None,
        })
    }

    #[cfg(test)]
    pub(super) fn taking(ms: f64) -> Self {
        Self { ms, stages_ms: vec![0.0; Stage::ALL.len()], ..Self::default() }
    }
}
