//! Energy from nowhere.

use super::*;

/// [`FLOOR`] with some more bodies and fields, and with its crate rising by `height` through tick 8.
fn crate_rising(height: f64, bodies: &str, fields: &str) -> Forgery<DVec2> {
    let scene = format!("{fields} {}", FLOOR.replace("bodies: [", &format!("bodies: [{bodies}")));
    Forgery::honest(&scene)
        .moving("crate", &[(0.0, STILL, STILL), (0.72, [0.0, 20.0 * height], STILL), (0.77, STILL, STILL)])
}

#[test]
fn a_body_may_gain_the_height_of_its_slop_and_no_more() {
    crate_rising(0.009, "", "").passes("energy");
    crate_rising(0.011, "", "")
        .fails("energy", "tick 8: the energy has grown by 0.11, and slop accounts for 0.1");
    crate_rising(0.011, "", "slop: 0.02,").passes("energy");
}

#[test]
fn without_gravity_nothing_may_speed_up() {
    let faster = |run: &mut Run| run[2].bodies[0].velocity *= 1.000001;
    assert_fails(tampered(BALLS, faster), "energy", "tick 3");
}

#[test]
fn a_driven_scene_is_checked_between_its_drives() {
    let ball =
        |fields: &str| format!(r#"(name: "ball", shape: Ball(radius: 0.5), position: (3, 3), {fields}),"#);
    let paddle = r#"(
        name: "paddle", kind: Kinematic, shape: Ball(radius: 0.5), position: (3, 1.5), velocity: (0, 1), despawn: 0.35,
    ),"#;
    let drives = [
        (ball("spawn: 0.25"), ""),
        (ball(""), r#"script: [SetVelocity(at: 0.2, body: "ball", velocity: (0, 9))],"#),
        (ball(""), r#"script: [Teleport(at: 0.25, body: "ball", position: (3, 4))],"#),
        (ball("") + paddle, ""),
    ];
    for (bodies, fields) in drives {
        crate_rising(0.0, &bodies, fields).passes("energy");
        crate_rising(0.5, &bodies, fields).fails("energy", "tick 8");
    }
    crate_rising(0.0, &ball(r#"attract: (to: "crate", strength: 5)"#), "").passes("energy");
}

#[test]
fn losing_a_body_below_the_origin_is_no_gain() {
    let fields = r#"gravity: (0, -10), bodies: [(name: "a", shape: Ball(radius: 1), position: (0, -9), despawn: 0.5)]"#;
    assert_passes(tampered(fields, |_| {}), "energy");
}
