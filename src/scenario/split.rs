//! Finding the parts of a value in RON text. If `ron` would refuse the text, they are arbitrary.
//!
//! `ron` can hand out the text of each part too, but parses it twice at every level to do so. The tests hold
//! the two against each other.

use std::ops::Range;

/// The bytes of each comma-separated part of the value whose opening bracket starts `text`, without the
/// space and comments around them.
pub(super) fn parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 1;
    std::iter::from_fn(move || {
        let (mut part, mut depth) = (None::<Range<usize>>, 0);
        loop {
            at += blank_length(&text[at..]);
            match text.as_bytes().get(at) {
                Some(b',') if depth == 0 => {
                    at += 1;
                    return part;
                }
                Some(b'(' | b'[' | b'{') => depth += 1,
                Some(b')' | b']' | b'}') if depth > 0 => depth -= 1,
                Some(b')' | b']' | b'}') | None => return part,
                Some(_) => {}
            }
            let end = at + token_length(&text[at..]);
            part = Some(part.map_or(at, |part| part.start)..end);
            at = end;
        }
    })
}

/// The bytes of the identifier that `text` starts with, after any `r#`. Empty if it has none.
pub(super) fn identifier(text: &str) -> Range<usize> {
    let is_letter = |c: char| if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' } else { !is_space(c) };
    let (start, rest) = match text.strip_prefix("r#") {
        Some(raw) => (2, raw.trim_start_matches(|c| is_letter(c) || matches!(c, '.' | '+' | '-'))),
        None if text.starts_with(|c: char| c.is_ascii_digit()) => (0, text),
        None => (0, text.trim_start_matches(is_letter)),
    };
    // Such letters as those of `r"text"` and `b'x'` belong to the quotes.
    if rest.starts_with(['"', '\'', '#']) { 0..0 } else { start..text.len() - rest.len() }
}

/// RON also counts the marks of writing direction as space.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}')
}

/// The length of the space and comments that `text` starts with.
pub(super) fn blank_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_space);
    while let [b'/', kind @ (b'/' | b'*'), ..] = *rest.as_bytes() {
        let length = if kind == b'/' { rest.find('\n') } else { block_comment_length(rest.as_bytes()) };
        rest = rest[length.unwrap_or(rest.len())..].trim_start_matches(is_space);
    }
    text.len() - rest.len()
}

/// Block comments nest.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match text.get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}

/// The length of the quoted text, the word or the one other character that `text` starts with.
pub(super) fn token_length(text: &str) -> usize {
    let word = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let length = match text.as_bytes()[..word] {
        [] if text.starts_with(['"', '\'']) => quoted_length(text.as_bytes()),
        [] => text.chars().next().map(char::len_utf8),
        [b'r'] | [b'b', b'r'] => Some(word + raw_length(&text[word..]).unwrap_or(0)),
        _ => Some(word),
    };
    length.unwrap_or(text.len())
}

fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *text.get(at)? != text[0] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// Of raw text after its `r`, such as `#"a "word""#`, if that is what `text` starts with.
fn raw_length(text: &str) -> Option<usize> {
    let hashes = &text[..text.bytes().take_while(|&byte| byte == b'#').count()];
    let inside = text[hashes.len()..].strip_prefix('"')?.find(&format!("\"{hashes}"));
    Some(inside.map_or(text.len(), |inside| inside + 2 * (hashes.len() + 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_and_brackets_count_only_outside_quotes_comments_and_inner_values() {
        let wanted = [r#""a,\")""#, r##"r#"b",\"#"##, "','", "F(x: [1, 2], /* ) */ é: {3: 4})", "-1.5e3"];
        let text = format!("( /* , /* ) */ ] */ {} // ,\n, ) , 9", wanted.join(" /**/, // \"\n"));
        let found: Vec<_> = parts(&text).map(|range| &text[range]).collect();
        assert_eq!(found, wanted);
    }
}
