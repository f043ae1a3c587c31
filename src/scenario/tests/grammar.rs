//! Values drawn from every rule of RON's grammar are split as `ron` itself splits them.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use ron::value::RawValue;

use super::mutated::config;
use crate::scenario::split;

const BLANKS: &[&str] =
    &["", " ", "\n\t", "\u{85}", "\u{200e}", "\u{2029}", "// \"),\n", "/* ' /* ] */ , */"];

/// Each identifier, and the name that it spells.
const IDENTIFIERS: &[(&str, &str)] =
    &[("a", "a"), ("r", "r"), ("br", "br"), ("_1", "_1"), ("e\u{301}", "e\u{301}"), ("r#1.b-+", "1.b-+")];

const LITERALS: &[&str] = &[
    "-1_0i8",
    "0xffu128",
    ".5e-3f32",
    "+inf",
    "1..=2",
    "..",
    "b')'",
    "b'\\''",
    "','",
    "'\"'",
    "'\\u{5d}'",
    r#""\\""#,
    r#""\"), //""#,
    "\"a\\\n ,\"",
    r#"r"\""#,
    r###"r##""#,"##"###,
    r#"b"\x28,""#,
    r##"br#"],""#"##,
];

fn padded(text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (select(BLANKS), text, select(BLANKS)).prop_map(|(before, text, after)| [before, &text, after].concat())
}

fn value() -> impl Strategy<Value = String> {
    let identifier = || select(IDENTIFIERS).prop_map(|(written, _)| written.to_owned());
    prop_oneof![select(LITERALS).prop_map(String::from), identifier()].prop_recursive(
        3,
        20,
        4,
        move |inner| {
            let list = |item: BoxedStrategy<String>| vec(item, 0..4).prop_map(|items| items.join(","));
            let item = || padded(inner.clone()).boxed();
            let entry = |key: BoxedStrategy<String>| (key, item()).prop_map(|(a, b)| a + ":" + &b).boxed();
            prop_oneof![
                item().prop_map(|item| format!("Some({item})")),
                list(item()).prop_map(|items| format!("[{items}]")),
                list(item()).prop_map(|items| format!("Tuple ({items})")),
                list(entry(item())).prop_map(|entries| format!("{{{entries}}}")),
                list(entry(padded(identifier()).boxed())).prop_map(|fields| format!("({fields})")),
            ]
        },
    )
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_list_has_the_parts_that_ron_finds(items in vec(padded(value()), 1..4), comma in select(&["", ","][..])) {
        let text = format!("[{}{comma}]", items.join(","));
        let wanted: Vec<&RawValue> = ron::from_str(&text).unwrap();
        let found: Vec<&str> = split::parts(&text).map(|range| &text[range]).collect();
        prop_assert_eq!(found, Vec::from_iter(wanted.iter().map(|item| item.trim().get_ron())));
    }
}

#[test]
fn an_identifier_is_told_from_a_literal() {
    for (written, name) in IDENTIFIERS.iter().copied().chain(LITERALS.iter().map(|&literal| (literal, ""))) {
        let text = written.to_owned() + "\u{200e}: 1";
        assert_eq!(&text[split::identifier(&text)], name, "{written}");
    }
}
