//! `tracks`, and the expectations about them.

mod guesses;
mod reported;
mod tables;
mod tracks;

use crate::support::{Project, Ran, json_lines};

/// A project whose `x.ron` has a scenario's `fields`, and one entry of `tracks` called `r` that reads a `table`.
fn project(table: &str, track: &str, fields: &str) -> Project {
    let project = Project::with("plan.csv", table);
    let dimensions = if fields.contains("dimensions") { "" } else { "dimensions: 2," };
    let tracks = format!(r#"tracks: [(name: "r", file: "plan.csv", {track})]"#);
    project.write("x.ron", format!("({dimensions} golden: false, {tracks}, {fields})"));
    project
}

fn run(table: &str, track: &str, fields: &str) -> Ran {
    project(table, track, fields).carom("run x.ron")
}

#[test]
fn a_spell_ends_when_its_gap_is_back_at_the_level_whatever_the_rate() {
    let bodies = r#"(name: "b", kind: Static, shape: Box(size: (1, 1))), (name: "a", shape: Box(size: (1, 1)),
        path: [(at: 0, position: (1.1, 0)), (at: 0.9, position: (1.5, 0)), (at: 2, position: (1.1, 0)),
               (at: 3, position: (1.5, 0))])"#;
    for rate in [1, 7, 10, 60] {
        let scenario =
            format!("(dimensions: 2, duration: 5, rate: {rate}, bodies: [{bodies}], near: [(within: 0.5)])");
        let log = json_lines(&Project::new().carom_reading("run -", scenario).exits(0).stdout);
        let ends = log
            .iter()
            .filter(|it| it["event"] == "near")
            .map(|it| format!("{:.9}", it["time"].as_f64().unwrap()));
        assert_eq!(Vec::from_iter(ends), ["0.900000000", "3.000000000"], "at rate {rate}");
    }
}

#[test]
fn a_failed_clearance_lists_the_pairs_closest_first() {
    let posts = r#"(name: "post.a", kind: Static, shape: Ball(radius: 1), position: (2, 2.25)),
        (name: "post.b", kind: Static, shape: Box(size: (2, 2)), position: (7, -2.125))"#;
    let cart = r#"(name: "cart", shape: Ball(radius: 1), path: [(at: 0, position: (0, 0)), (at: 10, position: (10, 0))])"#;
    for rate in [0.1, 7.0, 60.0] {
        let scenario = |gap| {
            format!(
                "(dimensions: 2, duration: 10, rate: {rate}, bodies: [{cart}, {posts}], expect: [Clearance(at_least: {gap})])"
            )
        };
        Project::new().carom_reading("run -", scenario(0.125)).exits(0);
        let ran = Project::new().carom_reading("run -", scenario(0.5)).exits(1);
        ran.says("cart / post.b: gap 0.125 at time 6\n  cart / post.a: gap 0.25 at time 2");
    }
}

#[test]
fn a_bad_path_is_refused_at_its_line() {
    let key = "(at: 1, position: (0, 0))";
    let cases = [
        (format!("path: [{key}, {key}]"), "later than the one before"),
        (format!("path: [{key}], kind: Dynamic"), "must be `Kinematic`"),
        (format!("path: [{key}], repeat: true"), "repeats needs keys"),
        ("repeat: true".into(), "needs a `path`"),
    ];
    for (fields, message) in cases {
        let scenario =
            format!("(dimensions: 2, ticks: 1, bodies: [\n(name: \"a\", shape: Ball(radius: 1), {fields})])");
        Project::new().carom_reading("run -", scenario).exits(2).says(message).says(":2:");
    }
}
