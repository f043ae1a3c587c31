//! Checking RON's syntax, with its errors put in the terms of someone typing a scenario.

use ron::error::{Error, Position, SpannedError};
use serde::de::IgnoredAny;

use super::limits::MAX_NESTING;
use super::source::{Fault, Place};

pub(super) const DECIMAL_COMMA: &str = "if a comma is meant as a decimal mark, write a point: `1.5`";

/// Bytes past a fault in which bad syntax is reported instead: the whole of any file that a person typed.
const LOOKAHEAD: usize = 1 << 18;

/// Where the file's value starts, after any comments and `#![enable(...)]` lines.
pub(super) fn value_start(text: &str) -> Result<usize, Fault> {
    let parser = ron::Deserializer::from_str(text).map_err(|error| explain(text, &error))?;
    Ok(text.len() - parser.remainder().len())
}

/// Whether `text` is RON, whatever it says.
pub(super) fn check(text: &str) -> Result<(), Fault> {
    // `ron` counts two steps for each pair of brackets.
    let options = ron::Options::default().with_recursion_limit(2 * MAX_NESTING);
    options.from_str(text).map(|IgnoredAny| ()).map_err(|error| explain(text, &error))
}

/// As [`check`], for text whose reading has failed at `place`. Bad syntax may be the true cause, but not
/// from far beyond it, and `ron` takes seconds over a huge file.
pub(super) fn check_as_far_as(text: &str, place: Place) -> Result<(), Fault> {
    let horizon = place.start + LOOKAHEAD;
    // The cut is a fault of its own, so it is made well past the horizon.
    let cut = (horizon + LOOKAHEAD..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
    let may_be_unclosed = place.end >= text.trim_end().len();
    let is_suspect = may_be_unclosed || check(&text[..cut]).is_err_and(|fault| fault.place().start < horizon);
    if is_suspect { check(text) } else { Ok(()) }
}

fn explain(text: &str, error: &SpannedError) -> Fault {
    let offset = offset_of(text, error.span.end).min(text.trim_end().len());
    let (before, after) = text.split_at(offset);
    let place = Place { start: offset, end: offset + after.chars().next().map_or(0, char::len_utf8) };
    let message = match &error.code {
        Error::ExceededRecursionLimit => format!("brackets nest deeper than the limit of {MAX_NESTING}"),
        Error::ExpectedStringEnd => "text in quotes is never closed".to_owned(),
        Error::UnclosedBlockComment => "a `/*` comment is never closed".to_owned(),
        Error::TrailingCharacters => "unexpected text after the scenario's closing bracket".to_owned(),
        _ if after.trim_start().is_empty() => "the file ends before every bracket is closed".to_owned(),
        Error::ExpectedComma => "expected a comma or a closing bracket".to_owned(),
        Error::ExpectedIdentifier => "expected the name of a field".to_owned(),
        other => lower_first(&other.to_string()),
    };
    let fault = place.fault(message);
    match advice(before, after) {
        Some(help) => fault.help(help),
        None => fault,
    }
}

/// What the writer probably meant, judging by the text on both sides of the error.
fn advice(before: &str, after: &str) -> Option<&'static str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let near_comma = before.trim_end_matches(is_digit).strip_suffix(',');
    if near_comma.is_some_and(|number| number.ends_with(is_digit))
        && (after.starts_with(is_digit) || before.ends_with(is_digit))
    {
        return Some(DECIMAL_COMMA);
    }
    match after.chars().next()? {
        '“' | '”' | '„' | '‘' | '’' | '\'' => Some("text goes in straight double quotes: \"wall\""),
        '−' | '–' => Some("write the minus sign as a plain `-`"),
        '#' => Some("a comment starts with `//`"),
        '=' => Some("a field is written `name: value`"),
        ';' => Some("values are separated by commas"),
        '\u{a0}' | '\u{202f}' => Some("this is a no-break space; type an ordinary one"),
        _ => None,
    }
}

/// The byte at which a line and column are, both counted from 1, the column in characters.
fn offset_of(text: &str, position: Position) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(position.line - 1).map(str::len).sum();
    line_start + text[line_start..].chars().take(position.col - 1).map(char::len_utf8).sum::<usize>()
}

fn lower_first(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
