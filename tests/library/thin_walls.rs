//! Bodies of no width, which rest and can turn.

use carom::EventKind;
use carom::glam::dvec2;

use crate::runs::{assert_near, run_2d};

/// It lies along one edge, with a tip in the corner, and juts out over the next.
#[test]
fn a_rod_that_is_pressed_into_a_chain_does_not_fall_through() {
    let run = run_2d(
        r#"duration: 1, gravity: (0, -10), rotates: true, bodies: [
            (name: "floor", kind: Static, restitution: 0, shape: Chain(points: [(-2, 0.2), (0, 0), (1, -0.4), (1, 3)])),
            (name: "rod", shape: Capsule(from: (-0.1, 0.04), to: (1, -0.4), radius: 0), restitution: 0),
            (name: "box", shape: Box(size: (0.6, 0.7)), position: (0.2, 1.5), restitution: 0),
            (name: "ball", shape: Ball(radius: 0.3), position: (0.6, 2.2), mass: 100, restitution: 0)]"#,
    );
    assert_near(run.body("rod").position.length(), 0.0, 1e-3);
}

/// Past the corner, the gap is that to the undercut face.
#[test]
fn a_rod_that_slides_off_a_sharp_corner_leaves_at_a_gap_of_slop() {
    let run = run_2d(
        r#"duration: 0.6, rate: 240, gravity: (0, -0.001), slop: 0.01, rotates: true, bodies: [
            (name: "ledge", kind: Static, shape: Polygon(points: [(0, 0), (-5, 0), (-5, -8)])),
            (name: "rod", shape: Capsule(from: (0, 0), to: (1, 1), radius: 0), position: (-0.01, 0), velocity: (0.05, 0),
             restitution: 0)]"#,
    );
    assert_eq!(run.story(), ["rest ledge rod", "leave ledge rod"]);
    let beyond = 0.05 * run.times("leave")[0] - 0.01;
    assert_near(beyond * 8.0 / f64::hypot(5.0, 8.0), 0.0098, 0.0002);
}

/// In the last tick the upper rod lands, which has the lower one solved again just as its tip comes down.
#[test]
fn a_tip_that_lands_during_a_solve_has_the_normal_of_its_edge() {
    let run = run_2d(
        r#"ticks: 38, gravity: (0, -10), rotates: true, slop: 0.0005, bodies: [
            (name: "floor", kind: Static, restitution: 0, friction: 0.8,
             shape: Chain(points: [(0, 6), (0, -0.0205), (1, -0.017), (2, -0.0002), (3, -0.025), (3, 6)], closed: true)),
            (name: "a", shape: Capsule(from: (-0.436, 0), to: (0.436, 0), radius: 0), position: (1.961, 0.65), rotation: -13,
             restitution: 0.3, friction: 0.8),
            (name: "b", shape: Capsule(from: (-0.484, 0), to: (0.484, 0), radius: 0), position: (2.044, 1.75), rotation: 27,
             restitution: 0, friction: 0.8)]"#,
    );
    let normals = Vec::from_iter(run.events.iter().filter_map(|event| match &event.kind {
        EventKind::Hit { pair, point, normal, .. } if pair.b.name == "floor" && point.x > 2.1 => {
            Some(*normal)
        }
        _ => None,
    }));
    assert!(normals.len() > 2);
    normals.iter().for_each(|it| assert_near(it.distance(dvec2(-0.0248, -1.0).normalize()), 0.0, 1e-9));
}
