//! Talking to the user. Unlike `println!`, nothing here panics when a stream is closed.
//!
//! Text may carry `anstyle` colours: they reach a terminal, unless `NO_COLOR` is set, and nothing else.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::files::cannot;

/// Writes a result and a newline to standard output. A closed pipe is no error, so that the exit
/// status still tells the verdict.
pub(super) fn print(text: impl Display) -> io::Result<()> {
    print_to(anstream::stdout(), text)
}

/// As [`print`], for JSON, from which no colour filter may drop a character.
pub(super) fn print_json(value: &impl Serialize) -> io::Result<()> {
    print_to(io::stdout(), serde_json::to_string(value)?)
}

fn print_to(mut stdout: impl Write, text: impl Display) -> io::Result<()> {
    match stdout.write_all(format!("{text}\n").as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(cannot("write", "standard output", &error))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error.
pub(super) fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    anstream::stderr().write_all(format!("{text}\n").as_bytes()).ok();
}

pub(super) fn warning(text: impl Display) {
    labelled("warning:", AnsiColor::Yellow, &text.to_string());
}

pub(super) fn error(text: impl Display) {
    labelled("error:", AnsiColor::Red, &text.to_string());
}

/// A message that quotes its source comes with the label already on it.
fn labelled(label: &str, colour: AnsiColor, text: &str) {
    let style = colour.on_default().bold();
    note(format_args!("{style}{label}{style:#} {}", text.strip_prefix(label).unwrap_or(text).trim()));
}

/// A bar on standard error that counts to `total` `units`. It shows only on a terminal, and is
/// wiped when dropped.
pub(super) fn progress_bar(total: u64, units: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_message(units).with_finish(ProgressFinish::AndClear)
}

/// A time to three digits or so, in the unit that suits it.
pub(super) fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 1e-3.. => format!("{:.2} ms", seconds * 1e3),
        seconds => format!("{:.1} µs", seconds * 1e6),
    }
}
