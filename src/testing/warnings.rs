//! What a run warns of.

use std::io;

use crate::files::{counted, printable};
use crate::geometry::Vector;
use crate::log::Observer;
use crate::sim::{Name, Simulation};

/// A crowd that starts overlapping warns of every pair, and the first few tell the story.
const MAX_SHOWN: usize = 10;

/// Collects the first warnings of a run.
#[derive(Default)]
pub(crate) struct Warnings {
    shown: Vec<String>,
    count: usize,
    /// Of the run as a whole, which no crowd of others should hide.
    at_end: Option<String>,
}

impl Warnings {
    /// A line for each warning that was kept, and one that counts the rest.
    pub(crate) fn into_lines(self) -> impl Iterator<Item = String> {
        let more = self.count - self.shown.len();
        self.shown
            .into_iter()
            .chain((more > 0).then(|| format!("and {more} more warnings")))
            .chain(self.at_end)
    }
}

impl<V: Vector> Observer<V> for Warnings {
    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        let warnings = simulation.warnings();
        let kept = warnings.iter().take(MAX_SHOWN - self.shown.len());
        self.shown.extend(kept.map(|warning| printable(warning).into_owned()));
        self.count += warnings.len();
        Ok(())
    }

    fn see_end(&mut self, simulation: &Simulation<V>) {
        let waiting: Vec<&Name> = simulation.waiting().collect();
        let swarms = waiting.chunk_by(|a, b| a.stem() == b.stem());
        let mut missing: Vec<String> = swarms
            .take(MAX_SHOWN + 1)
            .map(|swarm| format!("{} of `{}`", swarm.len(), printable(swarm[0].stem())))
            .collect();
        if let Some(one_too_many) = missing.get_mut(MAX_SHOWN) {
            *one_too_many = "and more".into();
        }
        let bodies = counted(waiting.len() as u64, "body");
        self.at_end = (!waiting.is_empty())
            .then(|| format!("{bodies} never appeared, for want of a free place: {}", missing.join(", ")));
    }
}
