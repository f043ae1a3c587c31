//! Text for people to read.

use std::borrow::Cow;
use std::path::Path;

/// `text` with an escape in place of each character that could steer a terminal or break a line.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    let mut safe = String::new();
    for character in text.chars() {
        if steers(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

/// A path as [`printable`] text.
pub(crate) fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// Controls, line separators, overrides of the writing direction, and what XML cannot hold.
fn steers(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// "1 hit", "2 hits", "3 bodies".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// `number` to at most `digits` significant digits, with an exponent only if it is tiny or huge.
pub(crate) fn rounded(number: f64, digits: usize) -> String {
    let nearest = format!("{number:.*e}", digits - 1).parse().unwrap_or(number) + 0.0;
    format!("{nearest:?}").trim_end_matches(".0").into()
}

/// A vector as a scenario would spell it, [`rounded`].
pub(crate) fn rounded_vector(components: &[f64], digits: usize) -> String {
    let components: Vec<_> = components.iter().map(|&component| rounded(component, digits)).collect();
    format!("({})", components.join(", "))
}

/// Whether a spreadsheet would take `text` for a formula, or would once it had lost its apostrophes.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// `text` as a cell that a spreadsheet leaves as text.
pub(crate) fn with_text_mark(text: String) -> String {
    if is_formula(&text) { format!("'{text}") } else { text }
}

/// The other way.
pub(crate) fn without_text_mark(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_without_noise() {
        assert_eq!(rounded_vector(&[0.1 + 0.2, -0.0, 1000.0, 1.2345e-9], 3), "(0.3, 0, 1000, 1.23e-9)");
    }

    #[test]
    fn controls_are_escaped_and_letters_kept() {
        assert_eq!(printable("é 球 \"x\""), "é 球 \"x\"");
        assert_eq!(printable("a\x1b[2J\n\u{202e}"), r"a\u{1b}[2J\n\u{202e}");
    }
}
