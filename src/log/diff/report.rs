//! A diff for people to read.

use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::Diff;
use super::account::{Account, Counts, Divergence, Kind};
use super::compare::FieldChange;
use crate::files::{counted, printable, rounded};
use crate::log::record::Record;

const HEADING: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const FROM_A: Style = AnsiColor::Red.on_default();
const FROM_B: Style = AnsiColor::Green.on_default();

/// Characters of a line or value that are shown. A 3D hit fits; a probe's thousand names do not.
const MAX_SHOWN: usize = 360;

/// How many changed fields a list shows. A whole heap may end elsewhere.
const MAX_CHANGES: usize = 12;

/// How many changed fields a gist names, and the significant digits of its time.
const GIST_CHANGES: usize = 2;
const GIST_DIGITS: usize = 9;

/// Two hashes tell nobody anything.
const STATE_ALONE: &str = "\
`state` is a hash of every body's name, position and velocity at the end of the run. So a body was added,
removed or renamed, or ends elsewhere or at another speed, if only in the last digit, and no event shows it.
To find it, give `carom run` the flag `--state FILE` before the change and after, and compare the two files,
which have a line for each body. With `--tolerance`, the state is not compared. A log that ends with `final` names
the body instead.";

impl Display for Diff {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.same {
            return writeln!(f, "The logs match: {}.", counted(self.a.events, "event"));
        }
        write_section(f, "The runs were set up differently:", &self.start)?;
        if let Some(first) = &self.account.first {
            write_divergence(f, first)?;
            write_account(f, &self.account)?;
        }
        let heading = match self.account.first {
            None => "Every event matches, but the final state differs:",
            Some(_) => "The final state differs too:",
        };
        write_section(f, heading, &self.finish)?;
        if self.start.is_empty()
            && self.account.first.is_none()
            && self.finish.iter().any(|it| it.label() == "state")
        {
            writeln!(f, "{STATE_ALONE}\n")?;
        }
        for (style, sign, log) in [(FROM_A, '-', &self.a), (FROM_B, '+', &self.b)] {
            write_line(f, style, format_args!("{sign} is {} ({})", log.file, counted(log.events, "event")))?;
        }
        Ok(())
    }
}

impl Diff {
    /// The first difference on one line: when, of whom, and what changed. It is safe to print.
    pub(crate) fn gist(&self) -> String {
        let gist = match (&self.start[..], &self.account.first) {
            ([], Some(Divergence { time, b, pair, kind, event, fields, .. })) => {
                // The runs part when the first of the two happens.
                let time = b.as_ref().map_or(*time, |b| b.time.min(*time));
                format!(
                    "time {}, {}: {kind} {event}{}",
                    rounded(time, GIST_DIGITS),
                    pair.join(" / "),
                    in_brief(fields)
                )
            }
            ([], None) => format!("the final state differs{}", in_brief(&self.finish)),
            (start, _) => format!("the runs were set up differently{}", in_brief(start)),
        };
        printable(&gist).into_owned()
    }
}

/// The first few `changes` in brackets, after a space, if there are any.
fn in_brief(changes: &[FieldChange]) -> String {
    let one = |change: &FieldChange| match change {
        FieldChange { a: None, .. } => format!("extra {}", change.label()),
        FieldChange { b: None, .. } => format!("missing {}", change.label()),
        FieldChange { by, .. } => {
            change.label() + &by.map_or(String::new(), |by| format!(" by {}", rounded(by, 3)))
        }
    };
    let more = (changes.len() > GIST_CHANGES).then(|| format!("{} more", changes.len() - GIST_CHANGES));
    let parts = Vec::from_iter(changes.iter().take(GIST_CHANGES).map(one).chain(more));
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

impl Display for Kind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "missing",
            Self::Extra => "extra",
            Self::Changed => "changed",
            Self::Moved => "moved",
        })
    }
}

/// Writes one line, in `style` if the format is `{:#}`.
fn write_line(f: &mut Formatter<'_>, style: Style, text: impl Display) -> fmt::Result {
    let style = if f.alternate() { style } else { Style::new() };
    writeln!(f, "{style}{}{style:#}", printable(&text.to_string()))
}

fn write_section(f: &mut Formatter<'_>, heading: &str, changes: &[FieldChange]) -> fmt::Result {
    if changes.is_empty() {
        return Ok(());
    }
    write_line(f, HEADING, heading)?;
    write_changes(f, changes)?;
    writeln!(f)
}

fn write_changes(f: &mut Formatter<'_>, changes: &[FieldChange]) -> fmt::Result {
    let width = changes
        .iter()
        .take(MAX_CHANGES)
        .map(|change| change.label().chars().count())
        .max()
        .unwrap_or(0)
        .min(MAX_SHOWN);
    for change @ FieldChange { a, b, by, .. } in changes.iter().take(MAX_CHANGES) {
        let field = change.label();
        let [a, b] = [a, b].map(|value| value.as_ref().map_or("absent".into(), shown));
        let by = by.map_or(String::new(), |by| format!("  (by {})", rounded(by, 3)));
        write_line(f, Style::new(), format_args!("  {field:width$}  {a} -> {b}{by}"))?;
    }
    match changes.len().saturating_sub(MAX_CHANGES) {
        0 => Ok(()),
        more => writeln!(f, "  ... and {more} more"),
    }
}

fn write_divergence(f: &mut Formatter<'_>, first: &Divergence) -> fmt::Result {
    let Divergence { time, event, pair, .. } = first;
    let tick = first.tick.map_or(String::new(), |tick| format!(", tick {tick}"));
    let how = first.kind;
    let pair = pair.join(" / ");
    write_line(f, HEADING, format_args!("First difference at time {time:?}{tick}: {how} {event}, {pair}"))?;
    write_changes(f, &first.fields)?;
    writeln!(f)?;
    let context = first.context.iter().map(|record| (FAINT, ' ', record));
    let differing = first.a.iter().map(|a| (FROM_A, '-', a)).chain(first.b.iter().map(|b| (FROM_B, '+', b)));
    for (style, sign, Record { line, fields, .. }) in context.chain(differing) {
        write_line(f, style, format_args!("{sign} line {line}: {}", shown(fields)))?;
    }
    writeln!(f)
}

fn write_account(f: &mut Formatter<'_>, account: &Account) -> fmt::Result {
    write_line(f, HEADING, format_args!("In all: {}", account.total))?;
    for entry in &account.pairs {
        write_line(f, Style::new(), format_args!("  {}: {}", entry.pair.join(" / "), entry.counts))?;
    }
    if account.other_pairs != Counts::default() {
        writeln!(f, "  other pairs: {}", account.other_pairs)?;
    }
    writeln!(f)
}

impl Display for Counts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.missing, "missing"),
            (self.extra, "extra"),
            (self.changed, "changed"),
            (self.moved, "moved"),
        ];
        let parts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, how)| format!("{count} {how}"))
            .collect();
        f.write_str(&parts.join(", "))
    }
}

/// As JSON, cut short if long.
fn shown(value: &impl Serialize) -> String {
    let mut text = serde_json::to_string(value).unwrap_or_default();
    if let Some((cut, _)) = text.char_indices().nth(MAX_SHOWN) {
        text.replace_range(cut.., "...");
    }
    text
}
