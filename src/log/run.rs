//! Stepping a simulation into a log.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::state::Ending;
use super::write::LogWriter;
use crate::geometry::Vector;
use crate::sim::{Event, SimError, Simulation};

/// How long lines may wait in a buffer, so that a pipe sees a slow run as it goes.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// Something that watches a run as it is logged.
pub(crate) trait Observer<V: Vector>: Send {
    /// Sees the next events. A busy tick comes in several batches.
    fn see_events(&mut self, _events: &[Event<V>]) {}

    /// Sees the end of a tick. An error stops the run.
    fn see_tick(&mut self, _simulation: &Simulation<V>) -> io::Result<()> {
        Ok(())
    }

    /// Sees the end of the run.
    fn see_end(&mut self, _simulation: &Simulation<V>) {}
}

impl<V: Vector, O: Observer<V>> Observer<V> for Option<O> {
    fn see_events(&mut self, events: &[Event<V>]) {
        if let Some(observer) = self {
            observer.see_events(events);
        }
    }

    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        self.as_mut().map_or(Ok(()), |observer| observer.see_tick(simulation))
    }

    fn see_end(&mut self, simulation: &Simulation<V>) {
        if let Some(observer) = self {
            observer.see_end(simulation);
        }
    }
}

/// Why a run stopped early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the run stopped in tick {tick}: {error}")]
    Simulation { tick: u64, error: SimError },
}

/// Steps `simulation` `ticks` times, and writes the whole log to `output`.
pub(crate) fn run<V: Vector>(
    simulation: &mut Simulation<V>,
    ticks: u64,
    output: impl Write + Send,
    observers: &mut [&mut dyn Observer<V>],
) -> Result<(), RunError> {
    let mut log = LogWriter::start::<V>(output, simulation.settings().dt, ticks);
    let mut flushed = Instant::now();
    for _ in 0..ticks {
        step(simulation, &mut log, observers)?;
        if flushed.elapsed() >= FLUSH_INTERVAL {
            log.flush()?;
            flushed = Instant::now();
        }
    }
    let last = simulation.still_near();
    log.write(&last)?;
    for observer in observers {
        observer.see_events(&last);
        observer.see_end(simulation);
    }
    Ok(log.finish(ticks, Ending::of(simulation)?)?)
}

fn step<V: Vector>(
    simulation: &mut Simulation<V>,
    log: &mut LogWriter<impl Write + Send>,
    observers: &mut [&mut dyn Observer<V>],
) -> Result<(), RunError> {
    let tick = simulation.tick() + 1;
    // A tick cannot stop half way, so after a failed write the rest of its events are dropped.
    let mut written = Ok(());
    let stepped = simulation.step_into(&mut |events| {
        if written.is_ok() {
            written = log.write(events);
            observers.iter_mut().for_each(|observer| observer.see_events(events));
        }
    });
    stepped.map_err(|error| RunError::Simulation { tick, error })?;
    written?;
    Ok(observers.iter_mut().try_for_each(|observer| observer.see_tick(simulation))?)
}
