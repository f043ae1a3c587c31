//! The process that runs one case, and reports each tick as it ends.

use std::io::{self, Write};
use std::time::Duration;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::report::Case;
use super::sample::{Sample, WARM_UP_TICKS};
use super::{Clock, Failure};
use crate::broad_phase::Method;
use crate::geometry::Vector;
use crate::scenario::{Draft, Scenario};

/// What a worker reads on standard input.
#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) draft: Draft,
    pub(super) case: Case,
    /// Whether the case has another number of bodies than the scenario.
    pub(super) resize: bool,
    /// How many to time, after the warm-up.
    pub(super) ticks: u64,
    pub(super) clock: Clock,
    /// How long it may tick before it is stopped.
    pub(super) time_limit: Duration,
}

/// A line that a worker writes on standard output.
#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// The simulation is built, and the first tick begins.
    Ready,
    Tick(Sample),
    Failed(String),
}

/// Does the job on standard input.
pub(crate) fn work() -> io::Result<()> {
    match read_and_run() {
        Ok(()) => Ok(()),
        Err(error) => send(&Message::Failed(error.to_string())),
    }
}

fn read_and_run() -> Result<(), Failure> {
    let job: Job = serde_json::from_reader(io::stdin().lock())?;
    let mut scenario = job.draft.clone().read()?;
    scenario.set_threads(job.case.threads);
    let method = Method::ALL.into_iter().find(|method| method.name() == job.case.broad_phase);
    scenario.set_broad_phase(method.ok_or("unknown broad phase")?);
    if scenario.dimensions() == 2 { run::<DVec2>(scenario, job) } else { run::<DVec3>(scenario, job) }
}

fn run<V: Vector>(mut scenario: Scenario, job: Job) -> Result<(), Failure> {
    let ticks = job.ticks.saturating_add(WARM_UP_TICKS as u64);
    let walls = if job.resize { scenario.resize::<V>(job.case.bodies, ticks, job.time_limit)? } else { 0 };
    let mut simulation = scenario.simulation::<V>()?;
    let now = job.clock.timer();
    drop((scenario, job));

    send(&Message::Ready)?;
    for _ in 0..ticks {
        let sample = Sample::of_step(&mut simulation, now)?;
        send(&Message::Tick(Sample { bodies: sample.bodies - walls, peak_bytes: peak_bytes(), ..sample }))?;
    }
    Ok(())
}

fn send(message: &Message) -> io::Result<()> {
    io::stdout().write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

/// The most memory that this process has had resident. Only Linux tells without `unsafe`.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}
