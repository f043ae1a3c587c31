//! The shapes that levels are made of: where they are painted, and that a click finds them.

use super::chromium::Chromium;
use super::{is_marked, is_painted, open, pick};

/// Checks that a body is at `point`, and that its quarter turn a second about z carries it off.
/// `centre` is its position.
fn check_turning(page: &mut Chromium, name: &str, centre: &[f64], [x, y]: [f64; 2]) {
    let at = |[x, y]: [f64; 2]| [&[centre[0] + x, centre[1] + y], &centre[2..]].concat();
    for (time, there, not_there) in [(0, [x, y], [-y, x]), (1, [-y, x], [x, y])] {
        page.eval(&format!("player.hold({time})"));
        assert_eq!(pick(page, &at(not_there)), None, "{name} at {time}");
        assert!(!is_painted(page, &at(not_there)), "{name} at {time}");
        assert_eq!(pick(page, &at(there)).as_deref(), Some(name), "at {time}");
        assert!(is_painted(page, &at(there)), "{name} at {time}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn flat_shapes_are_drawn_and_picked_as_they_turn() {
    let turning = "kind: Kinematic, angular_velocity: 90";
    let mut page = open(&format!(
        r####"(dimensions: 2, duration: 1, arena: (min: (-10, -10), max: (10, 10)), bodies: [
            (name: "hull", {turning}, position: (-5, 5), shape: Hull(points: [(0, 0), (4, -1), (4, 1), (3, 0)])),
            (name: "chain", {turning}, position: (5, 5), shape: Chain(points: [(1, -1), (3, -1), (3, 1)])),
            (name: "tiles", {turning}, position: (-5, -5), shape: Tiles(size: 1, rows: ["#.##", "#..."])),
            (name: "compound", {turning}, position: (5, -5), shape: Compound(parts: [
                (shape: Ball(radius: 1), position: (3, 0)), (shape: Box(size: (3, 1)), position: (2, 0)),
            ])),
        ])"####
    ));
    check_turning(&mut page, "hull", &[-5.0, 5.0], [3.0, 0.2]);
    check_turning(&mut page, "chain", &[5.0, 5.0], [3.0, 0.2]);
    check_turning(&mut page, "tiles", &[-5.0, -5.0], [3.0, -0.5]);
    // Where its parts overlap.
    check_turning(&mut page, "compound", &[5.0, -5.0], [3.0, 0.2]);
}

#[test]
#[ignore = "needs chromium"]
fn solid_shapes_are_drawn_and_picked_as_they_turn() {
    let turning = "kind: Kinematic, angular_velocity: (0, 0, 90)";
    let wedge = "points: [(0, 0, 0), (4, -1, 0), (4, 1, 0), (4, 0, 1)]";
    let mut page = open(&format!(
        r#"(dimensions: 3, duration: 1, arena: (min: (-10, -10, -2), max: (10, 10, 2)), bodies: [
            (name: "hull", {turning}, position: (-5, 5, 0), shape: Hull({wedge})),
            (name: "mesh", {turning}, position: (5, 5, 0), shape: Mesh({wedge}, triangles: [(0, 1, 3), (0, 2, 3)])),
            (name: "compound", {turning}, position: (5, -5, 0), shape: Compound(parts: [
                (shape: Hull({wedge})), (shape: Box(size: (1, 1, 1)), position: (3, 0, 0)),
            ])),
        ])"#
    ));
    page.click("#view-z", 0.5);
    for (name, centre) in
        [("hull", [-5.0, 5.0, 0.0]), ("mesh", [5.0, 5.0, 0.0]), ("compound", [5.0, -5.0, 0.0])]
    {
        check_turning(&mut page, name, &centre, [3.0, 0.3]);
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_body_under_a_mesh_is_picked_and_the_mesh_is_drawn_once() {
    let mut page = open(
        r#"(dimensions: 3, duration: 1, bodies: [
            (name: "roof", kind: Static, shape: Mesh(points: [(-5, -5, 2), (5, -5, 2), (0, 5, 2)], triangles: [(0, 1, 2)])),
            (name: "ball", shape: Ball(radius: 0.5), velocity: (1, 0, 0)),
        ])"#,
    );
    page.click("#view-z", 0.5);
    assert_eq!(pick(&mut page, &[0.0, -3.0, 2.0]).as_deref(), Some("roof"));
    assert_eq!(pick(&mut page, &[0.0, 0.0, 0.0]).as_deref(), Some("ball"));

    page.eval("Mesh.prototype.paint = () => { throw 'drawn again' }");
    page.click("#scrub", 1.0 - 1e-3);
    assert!(is_painted(&mut page, &[1.0, 0.0, 0.0]) && is_painted(&mut page, &[0.0, -3.0, 2.0]));
}

#[test]
#[ignore = "needs chromium"]
fn a_joint_is_drawn_until_it_goes() {
    let mut page = open(
        r#"(dimensions: 2, duration: 1, arena: (min: (-3, -3), max: (3, 3)),
        bodies: [(name: "bob", shape: Ball(radius: 0.2), position: (1.7, 1.3), despawn: 0.5)],
        joints: [Rod(name: "rod", a: "bob", from: (1.7, 1.3), to: (-1.1, 0.5))])"#,
    );
    assert!(is_marked(&mut page, &[0.3, 0.9]));
    page.click("#scrub", 0.9);
    assert!(!is_marked(&mut page, &[0.3, 0.9]));
}
