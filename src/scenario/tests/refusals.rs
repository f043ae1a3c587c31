//! Bad input gets its cause and its place.

use super::{build, parsed, with_ball, with_fields};

const ARENA: &str = "arena: (min: (0, 0), max: (10, 10))";

/// Checks that `text` is refused on its second line, with `cause` in the message.
#[track_caller]
fn refused(text: &str, cause: &str) {
    let error = build(text).expect_err(text);
    let message = error.to_string();
    assert!(
        message.contains(cause) && error.line() == Some(2) && message.contains('^'),
        "wanted {cause:?} in:\n{message}"
    );
}

fn with_shape(shape: &str) -> String {
    with_fields(&format!(r#"bodies: [(name: "a", shape: {shape})]"#))
}

/// An arena with a ball called `ball` and a swarm of 20 called `gas`, and `fields`.
fn with_cast(fields: &str) -> String {
    let bodies = r#"(name: "ball", shape: Ball(radius: 1), position: (5, 5)), (name: "gas", shape: Ball(radius: 0.1), swarm: (count: 20))"#;
    with_fields(&format!("{ARENA}, bodies: [{bodies}], {fields}"))
}

#[test]
fn a_message_shows_the_line_a_caret_and_the_nearest_name() {
    let message = build(&with_fields("    gravty: (0, -10),")).unwrap_err().to_string();
    let wanted = "\
unknown field `gravty`
 --> scenario:2:5
  |
2 |     gravty: (0, -10),
  |     ^^^^^^
  |
  = help: did you mean `gravity`?";
    assert_eq!(message, wanted);
}

#[test]
fn slips_in_names_get_the_nearest_or_the_whole_list() {
    refused(&with_shape("Bal(radius: 1)"), "did you mean `Ball`?");
    refused(&with_shape("Ball(raduis: 1)"), "did you mean `radius`?");
    refused(&with_shape("Sphere(radius: 1)"), "expected one of `Ball`, `Box`, `Capsule`, `Polygon`");
    refused(&with_ball("kind: \"Static\""), "did you mean `Static`?");
    refused(&with_cast(r#"expect: [Never(a: "bal")]"#), "did you mean `ball`?");
    refused(&with_cast("expect: [NoTunneling()]"), "did you mean `NoTunnelling`?");
}

#[test]
fn fields_must_be_given_once() {
    refused(&with_shape("Ball()"), "missing field `radius`");
    refused(&with_shape("Ball(1)"), "as in `Ball(radius: ...)`");
    refused(&with_ball("mass: 1, mass: 2"), "duplicate field `mass`");
    refused(&with_fields("rate: 60, dt: 0.1"), "not both");
    refused(&with_fields("duration: 1"), "not both");
    refused("\n(dimensions: 2)", "`duration` or `ticks`");
    refused("\n(ticks: 2)", "missing field `dimensions`");
}

#[test]
fn numbers_must_be_finite_and_in_range() {
    for number in ["NaN", "inf", "-inf", "1e999", "1e300"] {
        refused(&with_ball(&format!("position: (0, {number})")), "finite");
    }
    for number in ["0", "-1"] {
        refused(&with_shape(&format!("Ball(radius: {number})")), "`radius` must be positive");
        refused(&with_shape(&format!("Box(size: (1, {number}))")), "`size` must be positive");
        refused(&with_ball(&format!("mass: {number}")), "`mass` must be positive");
        refused(&with_fields(&format!("dt: {number}")), "`dt` must be positive");
        refused(&with_fields(&format!("rate: {number}")), "`rate` must be positive");
    }
    refused(&with_ball("restitution: 1.5"), "from 0 to 1");
    refused(&with_ball("friction: -1"), "not be negative");
    refused(&with_ball("mass: \"2\""), "`mass` must be a number");
    refused(&with_ball("spawn: 2, despawn: 1"), "later than `spawn`");
    refused(&with_fields("seed: 1.5"), "whole number");
    refused("(ticks: 1,\ndimensions: 4)", "2 or 3");
}

#[test]
fn a_decimal_comma_is_recognised() {
    refused(&with_ball("position: (1,5, 2)"), "2 components in 2 dimensions, not 3");
    refused(&with_ball("position: (1,5, 2)"), "decimal mark");
    refused(&with_shape("Ball(radius: 0,5)"), "decimal mark");
}

#[test]
fn syntax_errors_say_what_was_expected() {
    refused(&with_fields("seed: 1 rate: 2"), "expected a comma");
    refused(&with_fields("seed = 1"), "`name: value`");
    refused(&with_ball("layer: “a”"), "straight double quotes");
    refused(&with_ball("layer: \"a"), "never closed");
    refused("(dimensions: 2,\nbodies: [\n\n", "ends before");
    refused("(dimensions: 2, ticks: 1)\n)", "after the scenario");
    refused("\n{\"dimensions\": 2}", "expected a scenario in RON");
}

#[test]
fn bad_syntax_far_past_a_fault_is_looked_for_only_if_it_could_be_the_cause() {
    let zeros = "0,".repeat(400_000);
    refused(&with_fields(&format!("gravity: [{zeros};]")), "must have 2 components");
    refused(&with_fields(&format!("gravity: [;{zeros}]")), "unexpected char");
    refused(&with_fields(&format!("gravity: \"{zeros}\"")), "must be a vector");
    refused(&format!("(dimensions: 2,\nbodies: [({zeros}], ticks: 1)"), "unexpected char ']'");
}

#[test]
fn an_empty_file_is_called_so() {
    for text in ["", " \n\t", "// only a comment", "\u{feff}"] {
        assert!(build(text).unwrap_err().to_string().contains("empty"), "{text:?}");
    }
}

#[test]
fn a_newer_version_is_reported_before_anything_else() {
    refused("(spin: Fast(1), dimensions: 4,\nversion: 2)", "version 2, which is newer");
}

#[test]
fn shapes_must_make_sense() {
    refused(&with_shape("Polygon(points: [(0, 0), (1, 1), (2, 2)])"), "not on one line");
    refused(&with_shape("Polygon(points: [(0, 0), (4, 0), (1, 1), (0, 4)])"), "must be static");
    refused(
        &with_shape("Polygon(points: [])").replace("dimensions: 2", "dimensions: 3"),
        "needs `dimensions: 2`",
    );
    refused(&with_ball("rotation: 30").replace("dimensions: 2", "dimensions: 3"), "axis");
    refused(
        &with_ball("rotation: (axis: (0, 0, 0), degrees: 1)").replace("dimensions: 2", "dimensions: 3"),
        "not be zero",
    );
    refused(&with_fields("arena: (min: (0, 0), max: (1, 0))"), "above its `min`");
}

#[test]
fn names_must_be_unique_and_plain() {
    let named = |name: &str| with_cast("").replace("\"ball\"", name);
    for name in ["\"gas\"", "\"gas[19]\"", "\"arena\"", "\"arena.y+\""] {
        refused(&named(name), "duplicate name");
    }
    refused(&named("\"\""), "not be empty");
    refused(&named("\"a*\""), "not contain `*`");
    refused(&named("ball"), "in double quotes");
    for name in ["\"gas[20]\"", "\"gas[01]\"", "\"arena.lamp\""] {
        build(&named(name)).unwrap();
    }
    let probe = r#"(name: "p", ask: Containing(point: (0, 0)))"#;
    refused(&with_cast(&format!("probes: [{probe}, {probe}]")), "duplicate probe name");
}

#[test]
fn a_pattern_must_be_able_to_match() {
    let never = |pattern| with_cast(&format!("expect: [Never(a: \"{pattern}\")]"));
    for pattern in
        ["ball", "gas", "gas[19]", "arena", "arena.x-", "*", "b*", "*ll", "*a*l*", "gas[1*9]", "*7]", "*.y+"]
    {
        parsed(&never(pattern));
    }
    for pattern in ["", "gas[20]", "arena.z-", "x*", "*s", "gas[2*1]", "ball*l"] {
        refused(&never(pattern), "matches no body");
    }
    refused(&with_cast(r#"script: [Teleport(at: 0, body: "arena", position: (0, 0))]"#), "matches no body");
    refused(&with_ball(r#"attract: (to: "prey", strength: 1)"#), "matches no body");
}

#[test]
fn only_a_dynamic_solid_must_be_in_the_arena() {
    let outside =
        |fields: &str| with_cast("").replace("position: (5, 5)", &format!("position: (11, 5), {fields}"));
    refused(&outside(""), "`ball` is outside the arena");
    for fields in ["kind: Static", "kind: Kinematic", "sensor: true"] {
        build(&outside(fields)).unwrap();
    }
}

#[test]
fn a_swarm_needs_room() {
    let swarm = |fields| with_cast("").replace("count: 20", fields);
    refused(&swarm("count: 10_000"), "would be 314% full");
    refused(&swarm("count: 3_000, layout: Grid"), "would be 94% full");
    refused(&swarm("count: 1, region: (min: (4.8, 4.8), max: (5.2, 5.2))"), "does not fit");
    refused(&swarm("count: 1, region: (min: (20, 0), max: (30, 9))"), "outside the arena");
    refused(&swarm("count: 1, scale: (60, 60)"), "wider than the arena");
    refused(&swarm("count: 1, scale: (2, 1)"), "smaller factor first");
    refused(&swarm("count: 0"), "at least 1");
    refused(&with_ball("swarm: (count: 2)"), "needs a `region`");
}

#[test]
fn a_swarm_that_would_fit_alone_names_those_in_its_way() {
    let tiles = r#"(name: "tile", shape: Box(size: (1, 1)), swarm: (count: 16, layout: Grid, region: (min: (0, 0), max: (4, 4))))"#;
    let beside = |others: &str| with_fields(&format!("bodies: [{tiles}, {others}]"));
    let post =
        |name: &str, x: f64| format!(r#"(name: "{name}", shape: Ball(radius: 1), position: ({x}, 2.5))"#);
    build(&beside(&post("post", 5.0))).unwrap();
    refused(&beside(&[post("far", 9.0), post("post", 4.999)].join(",")), "fit: `post` is in its way");
    refused(&beside(&[post("a", -0.9), post("b", 4.9)].join(",")), "`a` and `b` are in its way");
    refused(&beside(&tiles.replace("tile", "slab")), "`slab` is in its way");
}

#[test]
fn counts_in_expectations_must_be_possible() {
    refused(&with_cast("expect: [Count(event: Hit)]"), "needs `is`");
    refused(&with_cast("expect: [Count(event: Hit, is: 1, at_most: 2)]"), "cannot be combined");
    refused(&with_cast("expect: [Count(event: Hit, at_least: 3, at_most: 2)]"), "below `at_least`");
}

#[test]
fn limits_are_refused_before_anything_is_built() {
    refused(&with_cast("").replace("count: 20", "count: 1e12"), "limit of 20000000");
    refused(&with_cast("").replace("count: 20", "count: 20_000_000"), "limit of 20000000 bodies");
    refused("(dimensions: 2,\nticks: 1e13)", "limit");
    refused("(dimensions: 2,\nduration: 1e15)", "limit");
    refused(&with_cast("").replace("count: 20", "count: 3, every: 1e15"), "spawn at 2e15, over the limit");
    for bracket in ["[", "(", "Some(", "(a: "] {
        refused(&with_fields(&format!("bodies: {}", bracket.repeat(100_000))), "nest deeper");
    }
    let loose: String = (0..1_001).map(|number| format!("Never(a: \"*{number}*\"), ")).collect();
    refused(&with_cast(&format!("expect: [{loose}]")), "limit of 1000");
}

#[test]
fn a_message_stays_short_and_harmless_whatever_the_line_holds() {
    let long_line = with_fields(&format!("{0} bad: \"\u{1b}[2J\", {0}", " /* é */".repeat(10_000)));
    let message = build(&long_line).unwrap_err().to_string();
    assert!(message.len() < 1_000 && message.contains("bad") && !message.contains('\u{1b}'), "{message}");
}
