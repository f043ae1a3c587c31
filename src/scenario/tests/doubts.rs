//! What would do nothing, or is not read as it looks, gets a warning at its line.

use super::{parsed, with_ball, with_fields};

/// Checks that `text` has one warning, on its second line, with `words` in it.
#[track_caller]
fn warned(text: &str, words: &str) {
    let scenario = parsed(text);
    let [only] = scenario.warnings() else { panic!("{text}: {:#?}", scenario.warnings()) };
    assert!(only.contains(words) && only.contains("scenario:2:"), "wanted {words:?} in:\n{only}");
}

/// An arena with a body in each role, and `fields`.
fn with_cast(fields: &str) -> String {
    let bodies = [
        r#""robot", kind: Kinematic"#,
        r#""shelf", kind: Static"#,
        r#""zone", sensor: true"#,
        r#""ball", position: (5, 5)"#,
        r#""gas", swarm: (count: 20)"#,
        r#""post", kind: Static, swarm: (count: 20)"#,
    ];
    let bodies = bodies.map(|body| format!("(name: {body}, shape: Ball(radius: 0.1))")).join(", ");
    with_fields(&format!("arena: (min: (0, 0), max: (10, 10)), bodies: [{bodies}], {fields}"))
}

#[test]
fn a_name_that_is_not_the_values_own_is_ignored_with_a_hint() {
    let probe = r#"probes: [(name: "p", ask: Containing(point: (0, 0)))]"#;
    let plain = with_cast(&format!(r#"pairs: [(a: "*", b: "*", friction: 1)], {probe}"#));
    for (from, to, words) in [
        ("(name: \"ball", "Static(name: \"ball", "`kind: Static`"),
        ("swarm: (", "swarm: Grid(", "`layout: Grid`"),
        ("(5, 5)", "Polar(5, 5)", "one for each axis"),
        ("(5, 5)", "DVec3(5, 5)", "`DVec3` is ignored"),
        ("(5, 5)", "Some(r#Po.lar(5, 5))", "`Po.lar` is ignored"),
        ("(5, 5)", "(5, 5), ignores: Not(\"default\")", "`Not` is ignored"),
        ("(5, 5)", "(5, 5), attract: Repel(to: \"gas\", strength: 1)", "`Repel` is ignored"),
        ("count: 20", "count: 20, scale: Log(1, 2)", "`Log` is ignored"),
        ("count: 20", "count: 20, region: Ring(min: (0, 0), max: (9, 9))", "`Ring` is ignored"),
        ("arena: (", "arena: Open(", "`Open` is ignored"),
        ("[(a:", "[Not(a:", "`Not` is ignored"),
        ("[(name: \"p\"", "[Once(name: \"p\"", "`Once` is ignored"),
    ] {
        warned(&plain.replacen(from, to, 1), words);
    }
    let turned = with_ball("rotation: Radians(axis: (0, 0, 1), degrees: 1)");
    warned(&turned.replace("dimensions: 2", "dimensions: 3"), "`Radians` is ignored");
}

#[test]
fn an_expectation_that_cannot_fail_is_called_so() {
    for (expectation, words) in [
        (r#"Never(event: Rest, a: "post[1*]", b: "rob*")"#, "can only `enter`"),
        (r#"Count(event: Hit, a: "zone", at_most: 3)"#, "can only `enter`"),
        (r#"Never(a: "shelf", b: "post[7]")"#, "no two of these bodies"),
        (r#"Never(a: "shelf", b: "arena")"#, "no two of these bodies"),
        (r#"NoTunnelling(a: "ball", b: "ball")"#, "no two of these bodies"),
        (r#"Never(event: Jam, a: "robot")"#, "cannot jam"),
        ("Never(event: Probe)", "no probe"),
        ("Count(at_least: 0)", "at least 0"),
    ] {
        warned(&with_cast(&format!("expect: [{expectation}]")), words);
    }
    warned(&with_fields("expect: [Energy()]"), "no body is dynamic");
}

#[test]
fn an_expectation_that_can_fail_gets_no_warning() {
    let expect = r#"expect: [
        Never(a: "robot", b: "arena"), Never(event: Enter, a: "ball", b: "shelf"), Never(event: Hit),
        Never(event: Hit, a: "robot", b: "shelf"),
        Never(event: Hit, a: "gas", b: "gas"), Never(event: Hit, a: "gas[1*]", b: "gas[7]"), Energy(),
        Never(event: Rest, a: "*7]", b: "arena.x-"), Never(event: Jam, b: "gas"), Never(a: "zone", b: "post"),
    ]"#;
    assert_eq!(parsed(&with_cast(expect)).warnings(), [""; 0]);
}

#[test]
fn what_comes_after_the_run_ends_is_warned_of_until_the_run_is_lengthened() {
    for (text, words) in [
        (with_cast(r#"script: [Teleport(at: 0.05, body: "ball", position: (1, 1))]"#), "never acts"),
        (with_cast(r#"probes: [(name: "p", every: 3, ask: Containing(point: (0, 0)))]"#), "never answers"),
        (with_ball("spawn: 0.05"), "never appears"),
    ] {
        warned(&text, words);
        let mut scenario = parsed(&text);
        for (ticks, count) in [(3, 0), (2, 1)] {
            scenario.set_ticks(ticks);
            assert_eq!(scenario.warnings().len(), count, "{text}");
        }
    }
}

#[test]
fn warnings_beyond_the_first_are_only_counted() {
    let layers: String = (0..25).map(|number| format!("\"{number}\", ")).collect();
    let scenario = parsed(&with_ball(&format!("ignores: [{layers}]")));
    assert_eq!(scenario.warnings()[20..], ["5 more warnings not shown"]);
}

#[test]
fn doubtful_fields_get_a_warning_that_points_at_them() {
    let bow_tie = r#"bodies: [(name: "tie", kind: Static, position: (10, 0), shape: Polygon(points: [(0, 0), (2, 2), (2, 0), (0, 2)]))]"#;
    for (text, warning) in [
        (with_fields(bow_tie), "`tie` crosses itself at (11, 1)"),
        (with_ball("kind: Static, velocity: (1, 0)"), "`velocity` has no effect"),
        (
            with_fields(
                r#"bodies: [(name: "a", shape: Ball(radius: 1))], joints: [Hinge(name: "j", a: "a", at: (0, 0), restitution: 1)]"#,
            ),
            "`restitution` has no effect",
        ),
        (with_ball(r#"kind: Kinematic, attract: (to: "*", strength: 1)"#), "`attract` has no effect"),
        (
            with_ball("position: (1, 1), swarm: (count: 1, region: (min: (0, 0), max: (9, 9)))"),
            "`position` has no effect",
        ),
        (with_ball(r#"layer: "ghosts", ignores: ["ghost"]"#), "did you mean `ghosts`?"),
    ] {
        warned(&text, warning);
    }
}
