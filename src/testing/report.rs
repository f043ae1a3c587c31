//! What came of checking one run.

use std::fmt::{self, Debug, Display};
use std::path::PathBuf;

use serde::Serialize;

use super::expect::Outcome;
use crate::files::{counted, printable_path};
use crate::log::Diff;

/// How a check ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    #[default]
    Passed,
    /// The golden log was written.
    Accepted,
    /// An expectation failed, or the golden log is missing or differs.
    Failed,
    /// The check could not be made.
    Broken,
}

impl Verdict {
    pub(crate) fn is_bad(self) -> bool {
        self >= Self::Failed
    }
}

/// The outcome of a check. It displays as its paragraphs, in colour with `{:#}`.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) verdict: Verdict,
    pub(crate) warnings: Vec<String>,
    /// The meshes and maps that were read.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) page: Option<PathBuf>,
    /// A line for each failure that is neither a diff nor an expectation's.
    troubles: Vec<String>,
    paragraphs: Vec<Paragraph>,
}

#[derive(Debug)]
enum Paragraph {
    Text(String),
    Diff(Box<Diff>),
}

impl Report {
    /// Adds a paragraph that is safe to print, and makes the verdict at least as bad as `verdict`.
    pub(crate) fn add(&mut self, verdict: Verdict, text: impl Display) {
        self.verdict = self.verdict.max(verdict);
        let text = text.to_string();
        let mut lines = text.lines().map(|line| line.trim().trim_start_matches("error: "));
        let (cause, place) =
            (lines.next().unwrap_or_default(), lines.next().and_then(|line| line.strip_prefix("--> ")));
        self.troubles.extend(
            verdict.is_bad().then(|| place.map_or(cause.into(), |place| format!("{cause} ({place})"))),
        );
        self.add_advice(text);
    }

    /// Adds a paragraph that is safe to print, and has no bearing on the verdict.
    pub(crate) fn add_advice(&mut self, text: impl Display) {
        self.paragraphs.push(Paragraph::Text(text.to_string()));
    }

    pub(crate) fn add_page(&mut self, path: PathBuf) {
        self.add_advice(format_args!("To watch the run, open {}.", printable_path(&path)));
        self.page = Some(path);
    }

    pub(super) fn add_outcomes(&mut self, outcomes: Vec<Outcome>) {
        for report in outcomes.iter().filter_map(|outcome| outcome.report.as_ref()) {
            self.verdict = self.verdict.max(Verdict::Failed);
            self.add_advice(report);
        }
        self.outcomes.extend(outcomes);
    }

    /// How the log differs from the golden one, if it does.
    pub(crate) fn diff(&self) -> Option<&Diff> {
        self.paragraphs
            .iter()
            .find_map(|it| if let Paragraph::Diff(diff) = it { Some(&**diff) } else { None })
    }

    /// Why the check did not pass, on one line.
    pub(crate) fn gist(&self) -> String {
        let mut failed = self.outcomes.iter().filter(|outcome| !outcome.passed);
        let (first, more) = (failed.next().map(Outcome::gist), failed.count());
        let more = (more > 0).then(|| format!("{} failed", counted(more as u64, "more expectation")));
        let parts =
            self.diff().map(Diff::gist).into_iter().chain(first).chain(more).chain(self.troubles.clone());
        Vec::from_iter(parts).join("; ")
    }

    pub(super) fn add_diff(&mut self, diff: Diff) {
        self.verdict = self.verdict.max(Verdict::Failed);
        self.paragraphs.push(Paragraph::Diff(diff.into()));
    }

    /// Fails the check of `subject` unless it passed or was accepted.
    pub(super) fn into_result(self, subject: &str) -> Result<(), Failure> {
        // The test harness captures these, and shows them with a failure.
        self.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        match self.verdict {
            Verdict::Passed | Verdict::Accepted => Ok(()),
            Verdict::Failed | Verdict::Broken => {
                Err(Failure(format!("the check of {subject} failed\n\n{self}")))
            }
        }
    }
}

impl Display for Report {
    /// It ends without a newline.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, paragraph) in self.paragraphs.iter().enumerate() {
            let text = match paragraph {
                Paragraph::Text(text) => text,
                Paragraph::Diff(diff) if f.alternate() => &format!("{diff:#}"),
                Paragraph::Diff(diff) => &diff.to_string(),
            };
            write!(f, "{}{}", if index == 0 { "" } else { "\n\n" }, text.trim_end())?;
        }
        Ok(())
    }
}

/// A check that did not pass. It displays as the report that `carom test` would print.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Failure(pub(super) String);

impl Debug for Failure {
    /// The report as it is, since this is what `unwrap` and a test that returns an error show.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
