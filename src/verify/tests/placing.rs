//! Solids that begin a little inside each other.

use super::*;

/// A crate that stays `depth` inside a floor, with no event.
fn sunk_by(depth: f64) -> Forgery<DVec2> {
    Forgery::silent(&format!(
        r#"bodies: [
            (name: "crate", shape: Box(size: (1, 1)), position: (0, {})),
            (name: "floor", kind: Static, shape: Box(size: (9, 2)), position: (0, -1)),
        ]"#,
        0.5 - depth
    ))
}

#[test]
fn a_body_loaded_within_slop_needs_no_enter_and_may_have_none() {
    sunk_by(1e-8).passes("distances");
    sunk_by(0.009).passes("distances");
    sunk_by(0.011).fails("distances", "no contact");
    sunk_by(1e-8)
        .entering(["crate", "floor"])
        .fails("placing", "by less than slop, and the log has an enter");
    sunk_by(0.011).entering(["crate", "floor"]).passes("placing");
}

#[test]
fn a_body_loaded_flush_may_not_sink() {
    sunk_by(0.0).moving("crate", &[(0.0, [0.0, -0.001], STILL)]).fails("distances", "no contact");
}

#[test]
fn either_body_may_be_the_one_that_arrives() {
    let arrivals = [
        ("position: (0, 0.995), spawn: 0.25", "", ""),
        ("position: (0, 0.995)", "spawn: 0.25", ""),
        ("position: (0, 5)", "", r#"Teleport(at: 0.25, body: "ball", position: (0, 0.995))"#),
    ];
    for (ball, post, script) in arrivals {
        let fields = format!(
            r#"script: [{script}], bodies: [
                (name: "ball", shape: Ball(radius: 0.5), {ball}),
                (name: "post", kind: Static, shape: Ball(radius: 0.5), {post}),
            ]"#
        );
        Forgery::<DVec2>::silent(&fields).passes("distances");
    }
}
