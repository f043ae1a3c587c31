//! Running a scenario once, to see how much room it needs.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::geometry::{Aabb, Vector};
use crate::scenario::{Scenario, ScenarioError};
use crate::sim::{Followed, Simulation};

/// The box around every position that a body has in the first `ticks`, or in those that end within `time_limit`.
/// A run of many copies gets no further in that time.
pub(super) fn visited<V: Vector>(
    scenario: &Scenario,
    ticks: u64,
    time_limit: Duration,
) -> Result<Aabb<V>, ScenarioError> {
    let mut simulation = scenario.simulation::<V>()?;
    simulation.record_legs(Followed::Moving);
    let (sender, receiver) = mpsc::channel();
    // On a thread of its own, since a tick cannot be stopped half way.
    let run = move || {
        (0..ticks).all(|_| simulation.step().is_ok() && sender.send(visited_in_tick(&simulation)).is_ok())
    };
    thread::Builder::new()
        .spawn(run)
        .map_err(|error| scenario.error(format!("cannot start threads: {error}")))?;

    let started = Instant::now();
    let next = || receiver.recv_timeout(time_limit.checked_sub(started.elapsed())?).ok();
    let at_first = Aabb::around(scenario.model::<V>()?.entries.iter().map(|entry| entry.body.position));
    Ok(std::iter::from_fn(next).fold(at_first, |all, more| all.union(&more)))
}

fn visited_in_tick<V: Vector>(simulation: &Simulation<V>) -> Aabb<V> {
    let mut next_starts = FxHashMap::default();
    simulation.legs().iter().rev().fold(Aabb::around([]), |all, leg| {
        let until = next_starts.insert(leg.body, leg.time).unwrap_or(simulation.time());
        all.union(&leg.path.bounds(until - leg.time))
    })
}
