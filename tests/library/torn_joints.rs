//! Joints that a teleport has torn, as they draw together.

use carom::glam::{DVec2, DVec3, dvec2};
use carom::*;

use crate::runs::*;

#[test]
fn a_teleport_leaves_joined_bodies_no_velocity() {
    let run = run_2d(
        r#"duration: 3, script: [Teleport(at: 0.1, body: "a", position: (3, 9))], joints: [Hinge(name: "pin", a: "a", b: "b", at: (0, 0))],
        bodies: [(name: "a", shape: Box(size: (1, 0.2)), position: (0.5, 0)), (name: "b", shape: Box(size: (1, 0.2)), position: (-0.5, 0))]"#,
    );
    let [a, b] = ["a", "b"].map(|name| run.body(name));
    let end = |body: &BodyState<DVec2>, x: f64| body.position + body.rotation.unwrap().apply(dvec2(x, 0.0));
    assert_near(end(&a, -0.5).distance(end(&b, 0.5)), 0.0, 1e-4);
    assert_near((a.position + b.position).distance(dvec2(2.5, 9.0)), 0.0, 1e-3);
    for body in [a, b] {
        assert_near(body.velocity.length(), 0.0, 1e-3);
        assert_near(body.angular_velocity.unwrap().to_degrees(), 0.0, 0.1);
    }
}

#[test]
fn a_torn_hinge_keeps_to_its_motor_and_does_not_bounce_off_its_limit() {
    for (laws, degrees) in [("motor: (speed: 5)", 15.0), ("limits: (-30, 30), restitution: 1", 30.0)] {
        let run = run_2d(&format!(
            r#"duration: 3, bodies: [(name: "bar", shape: Box(size: (2, 0.1)), position: (1, 0))],
            joints: [Hinge(name: "pin", a: "bar", at: (0, 0), {laws})], script: [Teleport(at: 0.5, body: "bar", position: (1, 3))]"#
        ));
        assert_near(run.body("bar").position.to_angle().to_degrees(), degrees, 0.2);
        assert_near(run.body("bar").position.length(), 1.0, 1e-4);
        assert!(run.events.is_empty(), "{:?}", run.story());
    }
}

#[test]
fn a_platform_that_a_torn_weld_lifts_does_not_throw_its_load() {
    let fields = r#"duration: 3, gravity: (0, -10), joints: [Weld(name: "weld", a: "deck", b: "post")], bodies: [
        (name: "deck", shape: Box(size: (4, 0.2)), restitution: 0),
        (name: "load", shape: Box(size: (0.5, 0.5)), position: (0, 0.35), restitution: 0),
        (name: "post", kind: Static, shape: Ball(radius: 0.2), position: (0, -30))],
        script: [Teleport(at: 0.5, body: "post", position: (0, -27))]"#;
    let run = Run::<DVec2>::of(&scenario::<DVec2>(fields), |simulation| {
        assert!(simulation.bodies().all(|body| body.position.y < 3.36));
    });
    assert_near(run.body("load").position.y, 3.35, 0.005);
}

#[test]
fn a_hinge_that_is_turned_upside_down_rights_itself() {
    let run = run_3d(
        r#"duration: 3, bodies: [(name: "wheel", shape: Box(size: (1, 0.2, 1)))], joints: [Hinge(name: "axle", a: "wheel", at: (0, 0, 0), axis: (0, 1, 0))],
        script: [Teleport(at: 0.1, body: "wheel", position: (0, 0, 0), rotation: (axis: (1, 0, 0), degrees: 180))]"#,
    );
    assert_near(run.body("wheel").rotation.unwrap().apply(DVec3::Y).distance(DVec3::Y), 0.0, 1e-3);
}

#[test]
fn a_load_that_is_teleported_behind_a_wall_is_drawn_up_to_it_and_jams() {
    let run = run_2d(
        r#"duration: 1, script: [Teleport(at: 0.1, body: "load", position: (0, -11))],
        bodies: [(name: "load", shape: Ball(radius: 0.2), position: (0, -2)), (name: "wall", kind: Static, shape: Box(size: (4, 0.2)), position: (0, -6))],
        joints: [Rope(name: "line", a: "load", from: (0, -2), to: (0, 0))]"#,
    );
    assert_near(run.body("load").position.y, -6.3, 0.004);
    assert_eq!([run.times("hit").len(), run.times("rest load wall").len()], [0, 1]);
    assert!(run.events.iter().any(|event| matches!(event.kind, EventKind::Jam { .. })));
}
