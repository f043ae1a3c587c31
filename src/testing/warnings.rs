//! What a run warns of.

use std::io;

use crate::files::printable;
use crate::geometry::Vector;
use crate::log::Observer;
use crate::sim::Simulation;

/// A crowd that starts overlapping warns of every pair, and the first few tell the story.
const MAX_SHOWN: usize = 10;

/// Collects the first warnings of a run.
#[derive(Default)]
pub(crate) struct Warnings {
    shown: Vec<String>,
    count: usize,
}

impl Warnings {
    /// A line for each warning that was kept, and one that counts the rest.
    pub(crate) fn into_lines(self) -> impl Iterator<Item = String> {
        let more = self.count - self.shown.len();
        self.shown.into_iter().chain((more > 0).then(|| format!("and {more} more warnings")))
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
}
