//! What `carom run` says about a run: a progress bar during it, and a few totals after.

use std::io;
use std::time::Instant;

use indicatif::ProgressBar;

use super::terminal;
use crate::files::counted;
use crate::geometry::Vector;
use crate::log::Observer;
use crate::sim::{Event, EventKind, Simulation};

pub(super) struct Summary {
    progress: ProgressBar,
    started: Instant,
    events: u64,
    hits: u64,
    tunnels: u64,
    jams: u64,
}

impl Summary {
    pub(super) fn start(ticks: u64) -> Self {
        let progress = terminal::progress_bar(ticks, "ticks");
        Self { progress, started: Instant::now(), events: 0, hits: 0, tunnels: 0, jams: 0 }
    }

    /// Wipes the bar and gives the totals, for a run that ended with this many `bodies`.
    pub(super) fn finish(self, bodies: usize) -> String {
        let (elapsed, ticks) = (self.started.elapsed(), self.progress.position());
        let jams = if self.jams > 0 { format!(", {}", counted(self.jams, "jam")) } else { String::new() };
        format!(
            "{}, {} in {} ({} a tick)\n{}: {}{jams}, {} that a tick-end check would have missed",
            counted(bodies as u64, "body"),
            counted(ticks, "tick"),
            terminal::duration(elapsed),
            terminal::duration(elapsed.div_f64(ticks.max(1) as f64)),
            counted(self.events, "event"),
            counted(self.hits, "hit"),
            counted(self.tunnels, "contact"),
        )
    }
}

impl<V: Vector> Observer<V> for Summary {
    fn see_events(&mut self, events: &[Event<V>]) {
        for event in events {
            self.events += 1;
            self.hits += u64::from(matches!(event.kind, EventKind::Hit { .. }));
            self.jams += u64::from(matches!(event.kind, EventKind::Jam { .. }));
            self.tunnels += u64::from(event.tunnels());
        }
    }

    fn see_tick(&mut self, _: &Simulation<V>) -> io::Result<()> {
        self.progress.inc(1);
        Ok(())
    }
}
