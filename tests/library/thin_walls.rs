//! Bodies of no width, which rest and can turn.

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
