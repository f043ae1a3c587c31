//! What is known of each expectation after a run, as data.

use serde::Serialize;

use crate::files::{printable, rounded};
use crate::geometry::Vector;
use crate::log::{kind_name, names_of};
use crate::sim::Event;

/// Significant digits of a time in a line of summary.
const TIME_DIGITS: usize = 9;

/// How many findings a judge keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Keep {
    /// At least the first that is to blame for each expectation, so that memory does not grow with the run.
    #[default]
    First,
    All,
}

/// The verdict on one expectation.
#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    pub passed: bool,
    /// Where it is written, and how.
    pub line: usize,
    #[serde(skip)]
    pub line_in_words: String,
    pub rule: String,
    /// What was wanted and what happened.
    pub message: String,
    pub findings: Vec<Finding>,
    /// For one that failed: the message, its line and the evidence. It is safe to print.
    #[serde(skip)]
    pub report: Option<String>,
}

/// One thing in a run that makes an expectation fail.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    /// That of an event, or a word for what is no event.
    pub kind: &'static str,
    pub a: Option<String>,
    pub b: Option<String>,
    pub time: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<f64>,
    /// The ends of a gap, or the place where a body was or should have been.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Vec<f64>>,
    /// Whether it is among as many events as may be, so that it is not to blame.
    #[serde(skip)]
    pub is_allowed: bool,
}

impl Finding {
    /// It is about the first two `names`.
    pub(super) fn new(kind: &'static str, names: impl IntoIterator<Item = impl ToString>, time: f64) -> Self {
        let mut names = names.into_iter().map(|name| name.to_string());
        Self {
            kind,
            a: names.next(),
            b: names.next(),
            time,
            detail: None,
            gap: None,
            points: Vec::new(),
            is_allowed: false,
        }
    }

    pub(super) fn of_event<V>(event: &Event<V>) -> Self {
        Self::new(kind_name(&event.kind), names_of(event), event.time)
    }

    pub(super) fn detail(self, detail: String) -> Self {
        Self { detail: Some(detail), ..self }
    }

    pub(super) fn at<V: Vector>(self, points: impl IntoIterator<Item = V>) -> Self {
        Self { points: points.into_iter().map(|point| point.components().to_vec()).collect(), ..self }
    }
}

impl Outcome {
    /// A failure on one line: the time and the bodies of the first finding to blame, and the message. It is safe to print.
    pub fn gist(&self) -> String {
        let first = self.findings.iter().find(|it| !it.is_allowed).map_or(
            String::new(),
            |Finding { a, b, time, .. }| {
                let names = Vec::from_iter(a.iter().chain(b).map(String::as_str)).join(" / ");
                format!(
                    "time {}{}{names}: ",
                    rounded(*time, TIME_DIGITS),
                    if names.is_empty() { "" } else { ", " }
                )
            },
        );
        printable(&format!("{first}{} ({})", self.message, self.line_in_words)).into_owned()
    }
}
