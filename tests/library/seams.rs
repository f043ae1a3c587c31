//! A body that has sunk a little meets the next piece of a surface with a normal which that surface shows.

use carom::glam::dvec2;
use carom::{EventKind, Vector};

use crate::runs::{Run, assert_near, run_2d};

fn normals_of_hits<V: Vector>(run: &Run<V>) -> Vec<V> {
    let normal = |kind: &EventKind<V>| match kind {
        EventKind::Hit { normal, .. } => Some(*normal),
        _ => None,
    };
    run.events.iter().filter_map(|event| normal(&event.kind)).collect()
}

/// Its upper face could hook under the vertex.
#[test]
fn the_tip_of_a_wedge_slides_through_a_gentle_kink() {
    let run = run_2d(
        r#"duration: 2, gravity: (0, -10), rotates: true, bodies: [
            (name: "floor", kind: Static, shape: Chain(points: [(0, -0.1), (3, -0.09), (6, -0.02)])),
            (name: "wedge", shape: Polygon(points: [(-0.5, -0.2), (0.5, 0.2), (0.3, 0.5)]), position: (4, 1.8),
             restitution: 0.3)]"#,
    );
    let last = *normals_of_hits(&run).last().unwrap();
    assert_near(last.distance(dvec2(-0.01, 3.0).normalize()), 0.0, 1e-9);
    assert!(run.body("wedge").velocity.x < -0.1);
}
