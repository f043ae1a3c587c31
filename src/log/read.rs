//! Reading a log a line at a time, and refusing one that is not whole.

use std::io::{self, BufRead, Read};
use std::path::Path;

use serde_json::Value;

use super::record::{Fields, Record};
use super::{FORMAT, VERSION};
use crate::files::{Input, check_text, counted, printable};

/// Bytes. A probe that names ten million bodies still fits.
const MAX_LINE: u64 = 1 << 29;

/// Why a log cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{file}, line {line}: {}", printable(why))]
    Invalid { file: String, line: u64, why: String },
}

/// Streams the events of a log. Keys and kinds that it does not know are kept.
pub(crate) struct LogReader<'a> {
    lines: Lines<'a>,
    start: Record,
    finish: Option<Record>,
    events: u64,
}

impl<'a> LogReader<'a> {
    /// Opens `path`, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self, ReadError> {
        Self::new(Input::open(path)?)
    }

    /// Reads and checks the `start` line.
    pub(crate) fn new(input: Input<'a>) -> Result<Self, ReadError> {
        let mut lines = Lines { input, text: Vec::new(), line: 0, time: 0.0 };
        let start = lines.next()?.ok_or_else(|| lines.invalid("the log is empty"))?;
        check_start(&start).map_err(|why| lines.invalid(why))?;
        Ok(Self { lines, start, finish: None, events: 0 })
    }

    /// What messages call the log.
    pub(super) fn name(&self) -> &str {
        self.lines.input.name()
    }

    pub(super) fn start(&self) -> &Record {
        &self.start
    }

    /// The `finish` line, once the events have run out.
    pub(super) fn finish(&self) -> Option<&Record> {
        self.finish.as_ref()
    }

    /// How many events have been read.
    pub(super) fn events(&self) -> u64 {
        self.events
    }

    /// The next event, or `None` at the end of a whole log.
    pub(super) fn next_event(&mut self) -> Result<Option<Record>, ReadError> {
        if self.finish.is_some() {
            return Ok(None);
        }
        let Some(record) = self.lines.next()? else {
            return Err(self.lines.invalid("the log is incomplete: it ends without a `finish` line"));
        };
        if record.kind() == "finish" {
            check_finish(&record, self.events).map_err(|why| self.lines.invalid(why))?;
            if self.lines.next()?.is_some() {
                return Err(self.lines.invalid("the log is damaged: it goes on after its `finish` line"));
            }
            self.finish = Some(record);
            return Ok(None);
        }
        check_event(&record).map_err(|why| self.lines.invalid(format!("the log is damaged: {why}")))?;
        self.events += 1;
        Ok(Some(record))
    }
}

/// The lines of a file that are not blank, parsed.
struct Lines<'a> {
    input: Input<'a>,
    text: Vec<u8>,
    line: u64,
    time: f64,
}

impl Lines<'_> {
    fn next(&mut self) -> Result<Option<Record>, ReadError> {
        self.text.clear();
        while self.text.trim_ascii().is_empty() {
            self.text.clear();
            let length = self.input.by_ref().take(MAX_LINE).read_until(b'\n', &mut self.text)?;
            if length == 0 {
                return Ok(None);
            }
            self.line += 1;
            if length as u64 == MAX_LINE {
                return Err(self.invalid(format!("the line is longer than {} MiB", MAX_LINE >> 20)));
            }
        }
        let text = check_text(&self.text).map_err(|why| self.invalid(format!("the line {why}")))?;
        let fields: Fields =
            serde_json::from_str(text).map_err(|error| self.invalid(explain(text, &error)))?;
        self.time = fields.number("time").unwrap_or(self.time);
        Ok(Some(Record { line: self.line, time: self.time, fields }))
    }

    fn invalid(&self, why: impl Into<String>) -> ReadError {
        ReadError::Invalid { file: self.input.name().into(), line: self.line.max(1), why: why.into() }
    }
}

/// Why `text` is not a line of a log.
fn explain(text: &str, error: &serde_json::Error) -> String {
    if text.starts_with("<<<<<<<") {
        return "the log is damaged: it holds an unresolved merge conflict".into();
    }
    if !text.trim_start().starts_with('{') {
        return "this is not a carom log, or it is damaged: each line must be one JSON object".into();
    }
    if text.contains("}\r{") {
        return "its lines end in CR alone; save it with LF or CRLF".into();
    }
    if error.is_eof() {
        return "the log is incomplete: this line is cut short".into();
    }
    // The parser saw one line, so only its column means anything.
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    format!("the log is damaged: {cause} at column {}", error.column())
}

fn check_start(start: &Record) -> Result<(), String> {
    if start.kind() != "start" || start.fields.text("format") != Some(FORMAT) {
        return Err(format!(
            "this is not a carom log, which opens with a `start` line of format \"{FORMAT}\""
        ));
    }
    match start.fields.number("version") {
        Some(version) if version == VERSION as f64 => Ok(()),
        Some(version) if version > VERSION as f64 => Err(format!(
            "the log is version {version}, newer than the version {VERSION} that this carom reads; upgrade carom"
        )),
        _ => Err("the log is damaged: its `start` line has no valid `version`".into()),
    }
}

fn check_finish(finish: &Record, events: u64) -> Result<(), String> {
    match finish.fields.number("events") {
        Some(count) if count == events as f64 => Ok(()),
        Some(count) => Err(format!(
            "the log is damaged: it holds {}, but its `finish` line counts {count}",
            counted(events, "event")
        )),
        None => Err("the log is damaged: its `finish` line has no count of `events`".into()),
    }
}

/// Checks what places an event of a known kind. Its other fields are only ever compared.
fn check_event(event: &Record) -> Result<(), String> {
    let require = |keys: &[&str], is_valid: fn(&Value) -> bool, wanted: &str| {
        let bad = keys.iter().find(|key| !event.fields.get(key).is_some_and(is_valid));
        bad.map_or(Ok(()), |key| Err(format!("`{key}` is missing or is not {wanted}")))
    };
    let names: &[&str] = match event.kind() {
        "start" => return Err("it has a second `start` line".into()),
        "hit" | "enter" | "exit" | "rest" | "leave" => &["a", "b"],
        "jam" => &["cause"],
        "probe" | "stop" | "break" | "despawn" | "note" => &["name"],
        _ => return require(&["event"], Value::is_string, "text"),
    };
    require(&["tick", "time"], Value::is_number, "a number")?;
    require(names, Value::is_string, "text")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::log::{Tolerance, diff, reader_of, seeded};

    const SAVED: &str = include_str!("../../tests/fixtures/log-v1.jsonl");

    fn read(log: impl Into<Vec<u8>>) -> Result<Vec<Record>, ReadError> {
        let mut reader = reader_of(log)?;
        std::iter::from_fn(|| reader.next_event().transpose()).collect()
    }

    #[test]
    fn a_saved_version_1_log_opens() {
        assert_eq!(read(SAVED).unwrap().len(), 11);
    }

    #[test]
    fn unknown_kinds_and_keys_are_kept() {
        let events = read(SAVED.replace(r#""rest","tick":1,"time":0.1"#, r#""spin","turns":[2]"#)).unwrap();
        assert_eq!((events[5].kind(), events[5].time), ("spin", 0.1));
        assert_eq!(events[5].fields.get("turns"), Some(&Value::from([2])));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let without = |index| SAVED.replace(SAVED.lines().nth(index).unwrap(), "");
        let cases = [
            (String::new(), "line 1: the log is empty"),
            (without(0), "line 2: this is not a carom log"),
            (without(3), "line 13: the log is damaged: it holds 10 events"),
            (without(12), "line 13: the log is incomplete"),
            (SAVED[..120].into(), "line 2: the log is incomplete"),
            (SAVED.replace('\n', "\r"), "line 1: its lines end in CR alone"),
            (SAVED.repeat(2), "line 14: the log is damaged: it goes on"),
            (SAVED.replace(r#""version":1"#, r#""version":2"#), "line 1: the log is version 2, newer"),
            (SAVED.replace("0.1,\"a", "null,\"a"), "line 2: the log is damaged: `time`"),
            (SAVED.replace("impulse", "speed"), "line 2: the log is damaged: the key `speed` comes twice"),
            (SAVED.replace("2e-7", "NaN"), "line 2: the log is damaged: expected value at column"),
            (SAVED.chars().flat_map(|ascii| [ascii, '\0']).collect(), "line 1: the line has zero bytes"),
            (format!("<<<<<<< HEAD\n{SAVED}"), "merge conflict"),
        ];
        for (log, wanted) in cases {
            let message = read(log).unwrap_err().to_string();
            assert!(message.contains(wanted), "{message}");
        }
    }

    /// Bytes to put in a log: noise, or what its syntax makes much of.
    fn splinter() -> impl Strategy<Value = Vec<u8>> {
        let tokens =
            vec!["", "\n", "\"", ",", "[", "}", "-", "9", "e308", "e999", "null", "\\u001b", "\\ud800"];
        prop_oneof![
            prop::collection::vec(any::<u8>(), 0..4),
            prop::sample::select(tokens).prop_map(Vec::from)
        ]
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn a_mangled_log_is_compared_or_refused_at_one_of_its_lines(
            edits in prop::collection::vec((any::<Index>(), 0..3usize, splinter()), 1..3),
        ) {
            let mut log = Vec::from(SAVED);
            for (place, length, bytes) in edits {
                let at = place.index(log.len() - length);
                log.splice(at..at + length, bytes);
            }
            let lines = log.split(|&byte| byte == b'\n').count() as u64;
            let tolerance = Tolerance::new(Some(0.5), None);
            match reader_of(log).and_then(|mangled| diff(reader_of(SAVED)?, mangled, tolerance)) {
                Ok(diff) => prop_assert!(!diff.to_string().contains(|c: char| c.is_control() && c != '\n')),
                Err(ReadError::Invalid { line, .. }) => prop_assert!((1..=lines).contains(&line)),
                Err(error) => prop_assert!(false, "{error}"),
            }
        }

        #[test]
        fn a_log_cut_anywhere_is_refused(length in 0..SAVED.trim_end().len()) {
            prop_assert!(read(&SAVED[..length]).is_err());
        }
    }
}
