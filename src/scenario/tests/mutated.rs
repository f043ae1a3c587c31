//! Whatever is done to a scenario's text, the loader answers with a scenario or an error.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{EVERY_FIELD, build};

const SCRAPS: &[&str] = &[
    "", "(", ")", "[", "]", "{", "}", ",", ":", "\"", "'", "\\", "*", "-", ".", "..", "//", "/*", "\n", "\r",
    "\0", "é", "球", "\u{feff}", "\u{2028}", "r#", "b\"", "#![", "None", "Some", "Some(", "()", "[]", "true",
    "Static", "e",
];

const NUMBERS: &[&str] = &[
    "0",
    "-0.0",
    "1",
    "-1",
    "3",
    "1e-15",
    "1e-320",
    "1e15",
    "-1e15",
    "1e308",
    "NaN",
    "18446744073709551616",
];

pub(super) fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// An error names the scenario and holds nothing that could steer a terminal.
fn check(text: &str) {
    if let Err(error) = build(text) {
        let message = error.to_string();
        assert!(
            message.contains("scenario:") && !message.contains(|c: char| c.is_control() && c != '\n'),
            "{message}"
        );
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn spliced_text_never_panics(edits in vec((any::<Index>(), 0..6usize, select(SCRAPS)), 1..4)) {
        let mut letters: Vec<char> = EVERY_FIELD.chars().collect();
        for (at, cut, scrap) in edits {
            let start = at.index(letters.len());
            letters.splice(start..(start + cut).min(letters.len()), scrap.chars());
        }
        check(&String::from_iter(letters));
    }

    #[test]
    fn extreme_numbers_never_panic(edits in vec((any::<Index>(), select(NUMBERS)), 1..4)) {
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"-.".contains(byte);
        let runs = EVERY_FIELD.as_bytes().chunk_by(|a, b| is_numeric(a) == is_numeric(b));
        let mut pieces: Vec<&[u8]> = runs.collect();
        let numbers: Vec<usize> = (0..pieces.len()).filter(|&index| is_numeric(&pieces[index][0])).collect();
        for (at, number) in edits {
            pieces[*at.get(&numbers)] = number.as_bytes();
        }
        check(std::str::from_utf8(&pieces.concat()).unwrap());
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for end in 0..EVERY_FIELD.trim_end().len() {
        assert!(build(&EVERY_FIELD[..end]).is_err(), "{end}");
    }
}
