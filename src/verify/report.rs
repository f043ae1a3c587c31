//! What an audit found.

use std::fmt::{self, Display};

use anstyle::AnsiColor;

use crate::files::{counted, printable};
use crate::sim::Name;

/// One fault often causes many, and the first few tell the story.
const MAX_SHOWN: usize = 5;

/// The faults of one check: all are counted, and the first are kept.
#[derive(Debug, Default)]
pub(super) struct Faults {
    shown: Vec<String>,
    count: u64,
}

impl Faults {
    pub fn add(&mut self, tick: u64, what: impl Display) {
        self.count += 1;
        if self.shown.len() < MAX_SHOWN {
            self.shown.push(format!("tick {tick}: {}", printable(&what.to_string())));
        }
    }

    /// Adds a fault of one body at one time. `what` goes on from its name.
    pub fn add_for_body(&mut self, tick: u64, time: f64, name: &Name, what: impl Display) {
        self.add(tick, format_args!("at {time:.9} s, {name} {what}"));
    }

    /// Adds a fault of two bodies at one time.
    pub fn add_for_pair(&mut self, tick: u64, time: f64, [a, b]: [&Name; 2], what: impl Display) {
        self.add(tick, format_args!("at {time:.9} s, {} / {}: {what}", a.min(b), a.max(b)));
    }
}

/// The outcome of one check.
#[derive(Debug)]
pub(super) struct Finding {
    pub check: &'static str,
    /// What was looked at.
    pub checked: String,
    /// What was not, if anything.
    pub skipped: Option<String>,
    pub faults: Faults,
}

/// The outcome of every check. It displays in colour, and ends without a newline.
#[derive(Debug)]
pub(crate) struct Report(pub(super) Vec<Finding>);

impl Report {
    /// The names of the checks that found a fault.
    pub(crate) fn failed_checks(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(|finding| !finding.passed()).map(|finding| finding.check)
    }

    pub(crate) fn passed(&self) -> bool {
        self.fault_count() == 0
    }

    fn fault_count(&self) -> u64 {
        self.0.iter().map(|finding| finding.faults.count).sum()
    }
}

impl Finding {
    pub fn passed(&self) -> bool {
        self.faults.count == 0
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, colour) = match self.skipped {
            _ if !self.passed() => ("FAILED", AnsiColor::Red),
            Some(_) => ("sampled", AnsiColor::Yellow),
            None => ("ok", AnsiColor::Green),
        };
        let style = colour.on_default().bold();
        writeln!(f, "{style}{label:8}{style:#}{:11}{}", self.check, self.checked)?;

        let more = self.faults.count - self.faults.shown.len() as u64;
        let more = (more > 0).then(|| format!("and {more} more"));
        let skipped = self.skipped.as_ref().map(|skipped| format!("skipped {skipped}"));
        let mut details = skipped.iter().chain(&self.faults.shown).chain(&more);
        details.try_for_each(|line| writeln!(f, "{:19}{line}", ""))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|finding| finding.fmt(f))?;
        match self.fault_count() {
            0 => f.write_str("\nno fault found"),
            count => write!(f, "\n{} found", counted(count, "fault")),
        }
    }
}
