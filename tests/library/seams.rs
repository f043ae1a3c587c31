//! A body that has sunk a little meets the next piece of a surface with a normal which that surface shows.

use carom::glam::{DVec3, dvec2, dvec3};
use carom::{EventKind, Vector};

use crate::runs::{Run, assert_near, run_2d, run_3d};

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

/// Its corner crosses a concave edge 0.004 from the middle vertex. Of the faces there, only one is open to it.
#[test]
fn a_box_does_not_catch_on_a_concave_edge_beside_a_vertex() {
    let run = run_3d(
        r#"ticks: 1, rate: 120, gravity: (0, -30, 0), slop: 0.001, rotates: true, bodies: [
            (name: "floor", kind: Static, restitution: 0, shape: Mesh(
                points: [(0, -0.047, 0), (0, -0.094, 1), (0, -0.076, 2), (1, -0.014, 0), (1, -0.08, 1), (1, -0.02, 2),
                    (2, -0.04, 0), (2, -0.089, 1), (2, -0.094, 2)],
                triangles: [(0, 3, 1), (3, 4, 1), (1, 4, 5), (1, 5, 2), (3, 6, 4), (6, 7, 4), (4, 7, 8), (4, 8, 5)])),
            (name: "box", shape: Box(size: (0.98, 0.98, 0.98)), restitution: 0,
             position: (0.565712, 0.432655, 1.463553), rotation: (axis: (-0.973395, 0.050742, 0.223443), degrees: 3.534773),
             velocity: (0.344661, -0.016361, -0.358891), angular_velocity: (0.465419, 1.306148, 0.447593))]"#,
    );
    let last: DVec3 = *normals_of_hits(&run).last().unwrap();
    assert_near(last.distance(dvec3(0.014, -1.0, -0.066).normalize()), 0.0, 1e-9);
}

/// Its edge slides up a valley, a little sunk, to where that opens onto a plateau.
#[test]
fn a_box_that_sinks_into_a_saddle_hits_only_the_faces_of_the_valley() {
    let run = run_3d(
        r#"ticks: 1, gravity: (0, -30, 0), slop: 0.001, rotates: true, bodies: [
            (name: "ground", kind: Static, shape: Mesh(
                points: [(2, -0.5, 0), (2, -0.005, 1), (3, -0.066, 0), (3, -0.378, 1), (3, -0.337, 2), (4, -0.342, 1)],
                triangles: [(0, 1, 3), (0, 3, 2), (1, 4, 3), (2, 3, 5), (3, 5, 4)])),
            (name: "box", shape: Box(size: (0.6, 1, 0.6)), restitution: 0, position: (2.856558163, 0.190056184, 0.806778247),
             velocity: (0.87396043, -0.23437194, -0.28530839), angular_velocity: (-6.849188, 80.956453, -66.886135),
             rotation: (axis: (-0.593038605, -0.790739616, -0.15177639), degrees: 59.47206847))]"#,
    );
    let normals = normals_of_hits(&run);
    assert!(normals.len() > 2 && normals.iter().all(|normal| normal.x.abs() > 0.3), "{normals:?}");
}
