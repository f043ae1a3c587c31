//! A scenario's text, and messages that point into it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::ScenarioError;
use super::splice::{Edit, Splice};
use crate::files::printable;

/// A range of bytes in a scenario's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(super) start: usize,
    pub(super) end: usize,
}

/// Something wrong or doubtful at one place.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    place: Place,
    message: String,
    help: Option<String>,
    /// Whether the message is a predicate, such as "must be finite", that still needs its subject.
    needs_subject: bool,
}

impl Place {
    /// The empty range at an offset.
    pub(super) fn at(offset: usize) -> Self {
        Self { start: offset, end: offset }
    }

    pub(super) fn fault(self, message: impl Into<String>) -> Fault {
        Fault { place: self, message: message.into(), help: None, needs_subject: false }
    }

    /// A fault that reads "`field` must ...", once the field that holds the value is known.
    pub(super) fn must(self, demand: impl std::fmt::Display) -> Fault {
        Fault { needs_subject: true, ..self.fault(format!("must {demand}")) }
    }
}

/// Without its place.
impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let help = self.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
        f.write_str(&printable(&format!("{}{help}", self.message)))
    }
}

impl Fault {
    pub(super) fn place(&self) -> Place {
        self.place
    }

    /// Names the field that the fault was found in. The innermost one counts.
    pub(super) fn about(self, field: &str) -> Self {
        if !self.needs_subject {
            return self;
        }
        Self { message: format!("`{field}` {}", self.message), needs_subject: false, ..self }
    }

    /// Adds advice on how to put it right.
    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the valid name that `found` may be a slip for, if there is one.
    pub(super) fn suggest<'a>(self, found: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(found, valid) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Suggests a valid name, or else lists them all.
    pub(super) fn offer(self, found: &str, valid: &[&str]) -> Self {
        self.help(format!("expected one of `{}`", valid.join("`, `"))).suggest(found, valid.iter().copied())
    }
}

/// Text longer than this is no slip of the hand, and comparing it would take quadratic time.
const LONGEST_SLIP: usize = 64;

/// The candidate fewest edits away, if at most a third of `found` must change. Ties go to the least.
fn nearest<'a>(found: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if found.len() > LONGEST_SLIP {
        return None;
    }
    let found = found.to_lowercase();
    let allowed = found.len().div_ceil(3);
    let close = candidates.into_iter().filter(|name| name.len().abs_diff(found.len()) <= allowed);
    let (edits, name) = close.map(|name| (strsim::osa_distance(&found, &name.to_lowercase()), name)).min()?;
    (edits <= allowed).then_some(name)
}

/// Bytes of a line that are quoted from a fault's start. That is more than is shown, and bounds the work.
const LONGEST_QUOTE: usize = 1_000;

/// A scenario's text, and what messages call it.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) name: String,
    pub(super) text: String,
    /// What the paths in it are relative to.
    pub(super) folder: PathBuf,
    /// Where each line but the last ends. The first message finds them.
    newlines: OnceLock<Vec<usize>>,
    /// The part that the user wrote. Messages count lines from its start, and point nowhere else.
    written: Place,
    /// If the text was made from others, messages point into those.
    splice: Option<Splice>,
}

impl Source {
    pub(super) fn new(name: String, mut text: String, folder: PathBuf) -> Self {
        if text.starts_with('\u{feff}') || text.contains('\r') {
            text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        }
        let written = Place { start: 0, end: text.len() };
        Self { name, text, folder, newlines: OnceLock::new(), written, splice: None }
    }

    /// A user's text, from line 1, between an opening and a closing line.
    pub(super) fn enclosed(name: &str, lines: [&str; 3]) -> Self {
        let source = Self::new(name.into(), lines.join("\n"), PathBuf::new());
        let start = lines[0].len() + 1;
        Self { written: Place { start, end: (source.text.len() - lines[2].len() - 1).max(start) }, ..source }
    }

    /// The text of `base` after some `edits` that quote `patch`.
    pub(super) fn spliced(base: &Arc<Self>, patch: &Arc<Self>, edits: Vec<Edit>) -> Self {
        let (text, splice) = Splice::apply(base, patch, edits);
        Self { splice: Some(splice), ..Self::new(base.name.clone(), text, base.folder.clone()) }
    }

    /// The source before any splice.
    pub(super) fn unchanged(&self) -> &Self {
        self.splice.as_ref().map_or(self, |splice| splice.base.unchanged())
    }

    /// Where a `place` was written.
    fn origin(&self, place: Place) -> (&Self, Place) {
        if let Some((source, place)) = self.splice.as_ref().map(|splice| splice.origin(place)) {
            return source.origin(place);
        }
        let [start, end] =
            [place.start, place.end].map(|offset| offset.clamp(self.written.start, self.written.end));
        (self, Place { start, end })
    }

    pub(super) fn error(&self, fault: &Fault) -> ScenarioError {
        ScenarioError { line: Some(self.line_of(fault.place)), message: self.render(fault) }
    }

    /// The message, then the file, the line with a caret under the place, and any advice.
    pub(super) fn render(&self, fault: &Fault) -> String {
        let (source, Place { start, end }) = self.origin(fault.place);
        let line_start = source.text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = source.text[line_start..].split('\n').next().unwrap_or_default();
        let too_far = (start - line_start + LONGEST_QUOTE..line.len()).find(|&at| line.is_char_boundary(at));
        let line = &line[..too_far.unwrap_or(line.len())];
        let caret = start - line_start..(end - line_start).min(line.len());
        let snippet = Snippet::source(if line.is_empty() { " " } else { line })
            .path(&source.name)
            .line_start(self.line_of(fault.place))
            .annotation(AnnotationKind::Primary.span(caret));
        let help = fault.help.as_deref().map(|help| Level::HELP.message(printable(help)));
        let title = Level::ERROR.no_name().primary_title(printable(&fault.message));
        Renderer::plain().render(&[title.element(snippet).elements(help)])
    }

    /// The file and the line of `place`, as in `level.ron:7`.
    pub(super) fn cite(&self, place: Place) -> String {
        format!("{}:{}", self.origin(place).0.name, self.line_of(place))
    }

    /// The line of `place` in words: `line 7`, or `line 1 of --set` if it was written outside the scenario.
    pub(super) fn line_in_words(&self, place: Place) -> String {
        match &self.origin(place).0.name {
            name if *name == self.name => format!("line {}", self.line_of(place)),
            name => format!("line {} of {name}", self.line_of(place)),
        }
    }

    /// The line on which `place` starts, counted from 1.
    pub(super) fn line_of(&self, place: Place) -> usize {
        let (source, place) = self.origin(place);
        let newlines =
            source.newlines.get_or_init(|| source.text.match_indices('\n').map(|(at, _)| at).collect());
        let count_before = |offset: usize| newlines.partition_point(|&newline| newline < offset);
        1 + count_before(place.start) - count_before(source.written.start)
    }
}
