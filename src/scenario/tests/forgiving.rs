//! Other ways to write a scenario mean the same.

use glam::DVec2;

use super::{EVERY_FIELD, outcome, parsed, with_ball, with_fields};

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
        ("(name: \"ball\"", "Body(name: \"ball\""),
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

#[test]
fn doubtful_fields_get_a_warning_that_points_at_them() {
    let bow_tie = r#"bodies: [(name: "tie", kind: Static, position: (10, 0), shape: Polygon(points: [(0, 0), (2, 2), (2, 0), (0, 2)]))]"#;
    for (text, warning) in [
        (with_fields(bow_tie), "`tie` crosses itself at (11, 1)"),
        (with_ball("kind: Static, velocity: (1, 0)"), "`velocity` has no effect"),
        (with_ball(r#"kind: Kinematic, attract: (to: "*", strength: 1)"#), "`attract` has no effect"),
        (
            with_ball("position: (1, 1), swarm: (count: 1, region: (min: (0, 0), max: (9, 9)))"),
            "`position` has no effect",
        ),
        (with_ball(r#"layer: "ghosts", ignores: ["ghost"]"#), "did you mean `ghosts`?"),
    ] {
        let scenario = parsed(&text);
        let [only] = scenario.warnings() else { panic!("{:?}", scenario.warnings()) };
        assert!(only.contains(warning) && only.contains("scenario:2:"), "{only}");
    }
}
