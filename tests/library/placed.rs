//! Solids that are placed overlapping, and meshes that have an inside.

use carom::glam::{DVec2, dvec2, dvec3};

use crate::runs::{assert_near, least_distance, run_2d, run_3d};

/// Each has its top at y = 0 from x = 0 to 3, and a seam at x = 2. The names fall on both sides of `crate`.
const GROUNDS: [&str; 4] = [
    r#"(name: "a", kind: Static, shape: Polygon(points: [(0, 0), (5, 0), (5, 1), (6, 1), (6, -3), (0, -3)]))"#,
    r####"(name: "z", kind: Static, shape: Tiles(rows: ["#..#.#", ".####.", ".#.###"]), position: (0, 1))"####,
    r#"(name: "z", kind: Static, shape: Chain(points: [(0, 0), (1, 0), (2, 0), (2.2, 0), (3, 0), (6, 0)]))"#,
    r#"(name: "a", kind: Static, shape: Box(size: (2, 2)), position: (1, -1)),
       (name: "z", kind: Static, shape: Box(size: (2, 2)), position: (3, -1))"#,
];

#[test]
fn a_body_placed_half_in_any_ground_stays_there_or_is_pushed_out_by_the_top() {
    for ground in GROUNDS {
        for shape in ["Box(size: (0.8, 0.8))", "Ball(radius: 0.4)"] {
            for (push_out, rotates) in [(0, false), (0, true), (1, false), (1, true)] {
                let run = run_2d(&format!(
                    r#"duration: 1, gravity: (0, -10), push_out: {push_out}, rotates: {rotates},
                    bodies: [{ground}, (name: "crate", shape: {shape}, position: (2, 0), restitution: 0)]"#
                ));
                let wanted = dvec2(2.0, 0.4 * f64::from(push_out));
                assert!(run.body("crate").position.distance(wanted) < 1e-6, "{ground} {shape} {rotates}");
            }
        }
    }
}

#[test]
fn a_body_sunk_in_a_mesh_floor_glides_over_its_seams_and_hits_its_wall() {
    let run = run_3d(
        r#"duration: 2, gravity: (0, -10, 0), bodies: [
        (name: "hero", shape: Box(size: (0.8, 0.8, 0.8)), position: (1, 0.35, 0), velocity: (3, 0, 0)),
        (name: "level", kind: Static, shape: Mesh(
            points: [(0, 0, -2), (0, 0, 2), (3, 0, -2), (3, 0, 2), (6, 0, -2), (6, 0, 2), (6, 3, -2), (6, 3, 2)],
            triangles: [(0, 1, 2), (1, 3, 2), (2, 3, 4), (3, 5, 4), (4, 5, 6), (5, 7, 6)]))]"#,
    );
    assert_eq!(run.story(), ["enter hero level initial", "hit hero level"]);
    assert_near(run.times("hit")[0], 4.6 / 3.0, 1e-9);
    assert_near(run.body("hero").position.distance(dvec3(4.2, 0.35, 0.0)), 0.0, 1e-9);
}

#[test]
fn a_body_that_has_come_part_of_the_way_out_does_not_go_back_in() {
    let run = run_2d(&format!(
        r#"duration: 2, gravity: (0, -10), bodies: [{},
        (name: "crate", shape: Box(size: (0.8, 0.8)), position: (2, -1), velocity: (0, 3), restitution: 0)]"#,
        GROUNDS[0]
    ));
    assert_near(run.body("crate").position.y, -0.55, 1e-3);
}

#[test]
fn a_crowd_of_any_shape_placed_in_a_corner_all_parts() {
    for (shape, rotates) in [("Ball(radius: 0.4)", true), ("Box(size: (0.8, 0.8))", false)] {
        let bodies = (0..12).map(|number| {
            let [x, y] = [0.618_034, 0.414_214].map(|step| 0.3 + 0.6 * (f64::from(number) * step).fract());
            format!(r#"(name: "b{number}", shape: {shape}, position: ({x}, {y}), restitution: 0.1, friction: 0.4),"#)
        });
        let run = run_2d(&format!(
            "duration: 8, gravity: (0, -10), push_out: 2, rotates: {rotates},
            arena: (min: (0, 0), max: (6, 20)), bodies: [{}]",
            bodies.collect::<String>()
        ));
        assert_eq!(run.times("enter").len(), run.times("exit").len(), "{shape}");
        assert!(least_distance::<DVec2>(run.simulation.bodies().map(|it| it.position), 1.0) > 0.79);
    }
}

/// A cube from -1 to 1 that stands on an open sheet.
fn cube(fields: &str) -> String {
    format!(
        "Mesh({fields} points: [(-1, -1, -1), (1, -1, -1), (1, 1, -1), (-1, 1, -1), (-1, -1, 1), (1, -1, 1), (1, 1, 1),
        (-1, 1, 1), (0, -1, -9)], triangles: [(0, 2, 1), (0, 3, 2), (4, 5, 6), (4, 6, 7), (0, 1, 5), (0, 5, 4),
        (2, 3, 7), (2, 7, 6), (1, 2, 6), (1, 6, 5), (0, 4, 7), (0, 7, 3), (0, 1, 8)])"
    )
}

#[test]
fn a_closed_mesh_has_an_inside_if_it_is_solid_or_a_sensor() {
    for (solid, sensor, visits) in
        [("", true, 1), ("solid: false,", true, 2), ("", false, 2), ("solid: true,", false, 1)]
    {
        let run = run_3d(&format!(
            r#"duration: 2, bodies: [(name: "zone", kind: Static, sensor: {sensor}, shape: {}),
            (name: "drone", kind: Kinematic, shape: Ball(radius: 0.1), position: (-2, 0, 0), velocity: (3, 0, 0))]"#,
            cube(solid)
        ));
        assert_eq!([run.times("enter").len(), run.times("exit").len()], [visits; 2], "{solid} {sensor}");
        assert_near(run.times("exit")[visits - 1], 3.1 / 3.0, 1e-9);
    }
}

#[test]
fn an_open_mesh_cannot_be_solid() {
    let text = r#"(dimensions: 3, ticks: 1, bodies: [(name: "sheet", kind: Static,
        shape: Mesh(points: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], triangles: [(0, 1, 2)], solid: true))])"#;
    assert!(carom::Scenario::parse(text).unwrap_err().to_string().contains("only a closed mesh"));
}
