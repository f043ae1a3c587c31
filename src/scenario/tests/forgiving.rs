//! Other ways to write a scenario mean the same.

use glam::DVec2;

use super::{EVERY_FIELD, outcome, parsed};

/// Checks that the scenario runs alike after each replacement.
#[track_caller]
fn same_after(edits: &[(&str, &str)]) {
    let plain = outcome::<DVec2>(&parsed(EVERY_FIELD));
    for (from, to) in edits {
        assert!(EVERY_FIELD.contains(from), "{from}");
        let scenario = parsed(&EVERY_FIELD.replace(from, to));
        assert!(outcome::<DVec2>(&scenario) == plain && scenario.warnings().is_empty(), "{to:?}");
    }
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    same_after(&[("\n", "\r\n"), ("\n", "\r"), (" ", "\t"), ("// Every", "\u{feff}// Every")]);
}

#[test]
fn comments_and_trailing_commas_may_stand_anywhere() {
    same_after(&[
        (": ", " /* a */ : /* b */ "),
        (")", " // c\n)"),
        ("0)", "0,)"),
        (")]", "),]"),
        ("Ball(", "Ball /* d */ ("),
        ("false,\n)\n", "false // e\n) // f"),
    ]);
}

#[test]
fn enable_lines_and_names_of_structs_are_optional() {
    same_after(&[
        ("Scenario(", "("),
        ("Scenario(", "#![enable(implicit_some)]\n#![enable(unwrap_newtypes, unwrap_variant_newtypes)]\n("),
        ("Scenario(", "#![enable(explicit_struct_names)] Scenario("),
        ("Scenario(", "#![type = \"Scenario\"] #![schema = \"a.ron\"] ("),
        ("(name: \"ball\"", "Body(name: \"ball\""),
        ("gravity: (", "gravity: DVec2("),
        ("velocity: (", "velocity: Vec2("),
        ("arena: (", "arena: Arena("),
        ("swarm: (", "swarm: Swarm("),
        ("region: (", "region: Aabb("),
        ("attract: (", "attract: Attract("),
        ("(name: \"ray\"", "Probe(name: \"ray\""),
    ]);
}

#[test]
fn some_and_none_are_optional() {
    same_after(&[
        ("mass: 2", "mass: Some(2)"),
        ("gravity: (0, -10)", "gravity: Some((0, -10))"),
        ("attract: (to: \"rod\", strength: 5)", "attract: Some((to: \"rod\", strength: 5))"),
        ("mass: 2", "mass: 2, despawn: None, swarm: None"),
    ]);
}

#[test]
fn some_can_share_its_brackets_where_the_file_says_so() {
    let text = EVERY_FIELD.replace("attract: (", "attract: Some(").replace("gravity: (", "gravity: Some(");
    let shared = parsed(&format!("#![enable(unwrap_variant_newtypes)]\n{text}"));
    assert_eq!(outcome::<DVec2>(&shared), outcome::<DVec2>(&parsed(EVERY_FIELD)));
}

#[test]
fn numbers_and_vectors_have_several_spellings() {
    same_after(&[
        ("(1000, 0)", "(1_000, -0.0)"),
        ("(1000, 0)", "[+1e3, 0.]"),
        ("(1000, 0)", "(1_000.0, 0x0)"),
        ("(1000, 0)", "(1000i32, 0u8)"),
        ("(1000, 0)", "(0x3e8u128, -0b0i128)"),
        ("(1000, 0)", "(1_000f32, 0o0)"),
        ("(1000, 0)", "(1e3f64, b'\\0')"),
        ("radius: 0.1", "radius: 0.1f32"),
        ("count: 6", "count: 6i64"),
        ("count: 6", "count: 6f32"),
        ("radius: 0.5", "radius: .5"),
        ("count: 6", "count: 6.0"),
        ("seed: 6", "seed: 0.6e1"),
        ("dimensions: 2", "dimensions: 2.0"),
        ("rate: 50", "dt: 0.02"),
        ("duration: 0.5", "ticks: 25"),
    ]);
}

#[test]
fn letter_case_is_free_in_variants() {
    same_after(&[
        ("Ball", "ball"),
        ("Box(", "BOX("),
        ("Static", "static"),
        ("Grid", "grid()"),
        ("SetVelocity", "setvelocity"),
        ("Hit", "HIT"),
        ("Scenario(", "scenario("),
        ("true", "True"),
    ]);
}

#[test]
fn a_whole_number_keeps_every_digit_whatever_its_suffix() {
    for seed in ["9007199254740993", "9007199254740993i64", "9_007_199_254_740_993u128"] {
        assert_eq!(parsed(&format!("(dimensions: 2, ticks: 1, seed: {seed})")).seed, (1 << 53) + 1);
    }
}

#[test]
fn any_identifier_may_be_raw() {
    same_after(&[
        ("Static", "r#Static"),
        ("Ball(", "r#Ball("),
        ("Scenario(", "r#Scenario("),
        ("(name: \"ball\"", "r#Body(r#name: \"ball\""),
        ("version:", "r#version :"),
    ]);
}

#[test]
fn text_may_be_raw_or_escaped() {
    same_after(&[("\"crate\"", "r#\"crate\"#"), ("name: \"crate\"", "name: \"cr\\u{61}te\"")]);
}

#[test]
fn a_duration_rounds_up_to_whole_ticks_but_for_noise() {
    for (fields, ticks) in [
        ("duration: 0.1", 6),
        ("duration: 0.101", 7),
        ("dt: 0.1, duration: 0.3", 3),
        ("dt: 0.01, duration: 0.07", 7),
        ("duration: 1e-9", 1),
    ] {
        assert_eq!(parsed(&format!("(dimensions: 2, {fields})")).ticks(), ticks, "{fields}");
    }
}
