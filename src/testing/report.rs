//! What came of checking one run.

use std::fmt::{self, Debug, Display};
use std::path::PathBuf;

use crate::log::Diff;

/// How a check ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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

/// The outcome of a check. It displays as its paragraphs, in colour with `{:#}`.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) verdict: Verdict,
    pub(crate) warnings: Vec<String>,
    /// The meshes and maps that were read.
    pub(crate) files: Vec<PathBuf>,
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
        self.paragraphs.push(Paragraph::Text(text.to_string()));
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
pub struct Failure(String);

impl Debug for Failure {
    /// The report as it is, since this is what `unwrap` and a test that returns an error show.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
