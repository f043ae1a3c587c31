//! Impacts are exact, whatever the tick rate.

use carom::EventKind;

use crate::runs::*;

#[test]
fn the_tick_rate_changes_no_impact() {
    let hits = |rate: u32| {
        let run = run_2d(&format!(
            r#"rate: {rate}, duration: 12, gravity: (0, -9.81), arena: (min: (0, 0), max: (10, 10)), bodies: [
                (name: "ball", shape: Ball(radius: 0.3), position: (2, 8), velocity: (3, 1)),
                (name: "crate", shape: Box(size: (0.8, 0.5)), position: (8, 6), velocity: (-2, 4), rotation: 20),
                (name: "rod", shape: Capsule(from: (-0.5, 0), to: (0.5, 0.2), radius: 0.1), position: (5, 9), mass: 3),
                (name: "ramp", kind: Static, shape: Capsule(from: (3, 2), to: (7, 4), radius: 0)),
            ]"#
        ));
        (run.story()[..20].to_vec(), run.times("hit")[..20].to_vec())
    };
    let (usual_story, usual_times) = hits(60);
    assert!(usual_story.iter().all(|words| words.starts_with("hit")));
    for (story, times) in [7, 1000].map(hits) {
        assert_eq!(story, usual_story);
        times.iter().zip(&usual_times).for_each(|(&found, &wanted)| assert_near(found, wanted, 1e-8));
    }
}

#[test]
fn the_top_of_an_arc_meets_a_ceiling_inside_one_tick() {
    let run = run_2d(
        r#"dt: 2, ticks: 1, gravity: (0, -10), bodies: [
            (name: "ball", shape: Ball(radius: 0.1), velocity: (0, 10)),
            (name: "ceiling", kind: Static, shape: Capsule(from: (-1, 5.05), to: (1, 5.05), radius: 0)),
        ]"#,
    );
    assert_eq!(run.story(), ["hit ball ceiling"]);
    assert_near(run.events[0].time, 0.9, 1e-12);
    assert!(run.events[0].tunnels());
}

#[test]
fn an_event_on_a_ticks_end_belongs_to_that_tick_and_is_logged_once() {
    for tick in 1..=90 {
        let run = run_2d(&format!(
            r#"ticks: 200, bodies: [
                (name: "ball", shape: Ball(radius: 0.5), position: ({start}, 0), velocity: (0.6, 0)),
                (name: "gate", kind: Static, sensor: true, shape: Box(size: (0.2, 1)), position: (0.6, 0)),
                (name: "wall", kind: Static, shape: Box(size: (1, 1)), position: (1.1, 0)),
            ]"#,
            start = -0.01 * f64::from(tick),
        ));
        assert_eq!(run.story(), ["enter ball gate", "hit ball wall", "exit ball gate"]);
        let ticks: Vec<u64> = run.events.iter().map(|event| event.tick - tick as u64).collect();
        assert_eq!(ticks, [0, 10, 20]);
        assert!(run.events.iter().all(|event| !event.tunnels()));
    }
}

#[test]
fn a_box_landing_with_its_edge_on_a_seam_is_not_pushed_sideways() {
    let run = run_2d(
        r#"duration: 1, bodies: [
            (name: "crate", shape: Box(size: (1, 1)), position: (-1, 1.5), velocity: (1, -2)),
            (name: "a", kind: Static, shape: Box(size: (2, 1)), position: (1, -0.5)),
            (name: "b", kind: Static, shape: Box(size: (2, 1)), position: (-1, -0.5)),
        ]"#,
    );
    assert_eq!(run.story(), ["hit b crate"]);
    assert_eq!(run.body("crate").velocity.to_array(), [1.0, 2.0]);
}

#[test]
fn friction_acts_in_a_hit_up_to_its_limit() {
    for (friction, sideways) in [(0.1, 2.2), (5.0, 0.0)] {
        let run = run_2d(&format!(
            r#"duration: 1, arena: (min: (-9, 0), max: (9, 9), friction: {friction}),
            bodies: [(name: "ball", shape: Ball(radius: 0.5), position: (0, 2), velocity: (3, -4))]"#
        ));
        assert_near(run.body("ball").velocity.x, sideways, 1e-12);
        assert!(matches!(run.events[0].kind, EventKind::Hit { impulse: 8.0, .. }));
    }
}

#[test]
fn bodies_that_stick_in_the_air_fall_on_together() {
    let run = run_3d(
        r#"duration: 2, gravity: (0, -10, 0), bodies: [
            (name: "a", shape: Ball(radius: 0.5), velocity: (4, 0, 0), restitution: 0, mass: 3),
            (name: "b", shape: Ball(radius: 0.5), position: (2.1, 0, 0)),
        ]"#,
    );
    assert_eq!(run.story(), ["hit a b", "rest a b"]);
    assert_near(run.body("b").position.y, -20.0, 1e-9);
    assert_near(run.body("b").velocity.x, 3.0, 1e-12);
}

#[test]
fn solids_placed_overlapping_sink_no_deeper_and_gain_no_energy() {
    let text = r#"duration: 2, bodies: [
        (name: "a", shape: Ball(radius: 1), velocity: (1, 0)),
        (name: "b", shape: Box(size: (2, 2)), position: (1.5, 0)),
    ]"#;
    let mut warnings = 0;
    let run =
        Run::of(&scenario::<carom::glam::DVec2>(text), |simulation| warnings += simulation.warnings().len());
    assert_eq!((run.story(), warnings), (vec!["enter a b initial".into(), "exit a b".into()], 1));
    assert_near(run.events[1].time, 0.5, 1e-9);
    let speeds: [carom::glam::DVec2; 2] = ["a", "b"].map(|name| run.body(name).velocity);
    assert_eq!(speeds.map(|velocity| velocity.x), [0.0, 1.0]);
}

#[test]
fn a_ball_buried_in_a_concave_wall_may_leave_it() {
    let run = run_2d(
        r#"duration: 3, bodies: [
            (name: "ball", shape: Ball(radius: 0.2), position: (1, 1), velocity: (-1, 0)),
            (name: "ell", kind: Static, shape: Polygon(points: [(0, 0), (6, 0), (6, 2), (2, 2), (2, 6), (0, 6)])),
        ]"#,
    );
    assert_eq!(run.story(), ["enter ball ell initial", "exit ball ell"]);
    assert_near(run.events[1].time, 1.2, 1e-9);
}

const TWO_TILES: &str = r#"
    (name: "left", kind: Static, shape: Box(size: (1, 1)), position: (-0.5, -0.5)),
    (name: "right", kind: Static, shape: Box(size: (1, 1)), position: (0.5, -0.5))"#;

#[test]
fn a_point_that_falls_exactly_on_a_seam_bounces_straight_back() {
    for shape in ["Box(size: (1, 1)), rotation: 45", "Capsule(from: (0, -1), to: (0, 1), radius: 0)"] {
        let run = run_2d(&format!(
            r#"duration: 1, bodies: [(name: "dart", shape: {shape}, position: (0, 3), velocity: (0, -10)), {TWO_TILES}]"#
        ));
        assert_eq!(run.story(), ["hit dart left"]);
        assert_eq!(run.body("dart").velocity.to_array(), [0.0, 10.0]);
    }
}

#[test]
fn a_point_that_starts_on_a_seam_rests_there_at_once() {
    let run = run_2d(&format!(
        r#"duration: 1, gravity: (0, -10),
        bodies: [(name: "top", shape: Polygon(points: [(0, 0), (0.5, 1), (-0.5, 1)])), {TWO_TILES}]"#
    ));
    assert_eq!(run.story(), ["rest left top", "rest right top"]);
    assert_eq!((run.events[1].time, run.body("top").position.to_array()), (0.0, [0.0, 0.0]));
}

#[test]
fn a_thin_rod_fired_into_a_polygons_inner_corner_hits_it() {
    let run = run_2d(
        r#"duration: 1, bodies: [
            (name: "rod", shape: Capsule(from: (0, 0), to: (1, 1), radius: 0), position: (-3, -3), velocity: (10, 10)),
            (name: "ell", kind: Static, shape: Polygon(points: [(0, 2), (2, 2), (2, 0), (3, 0), (3, 3), (0, 3)])),
        ]"#,
    );
    assert_near(run.times("hit")[0], 0.4, 1e-9);
    assert!(run.body("rod").position.max_element() < 1.0);
}

#[test]
fn a_fast_body_enters_a_thin_sensor_once_late_in_a_long_tick() {
    for step in 0..25 {
        let text = format!(
            r#"dt: 1, ticks: 2, bodies: [
                (name: "bullet", shape: Ball(radius: 0.01), position: ({}, 0), velocity: (10000, 0)),
                (name: "gate", kind: Static, sensor: true, shape: Box(size: (0.02, 0.04))),
            ]"#,
            -9764.763 - 1.37 * f64::from(step)
        );
        assert_eq!(run_2d(&text).story(), ["enter bullet gate", "exit bullet gate"]);
    }
}

#[test]
fn a_despawn_comes_before_a_hit_at_the_same_time_however_that_is_rounded() {
    for rate in [7, 10, 60, 1000] {
        let run = run_2d(&format!(
            r#"rate: {rate}, duration: 1, bodies: [
                (name: "ball", shape: Ball(radius: 0.5), position: (-1.5, 0), velocity: (1, 0)),
                (name: "wall", kind: Static, shape: Box(size: (1, 1)), despawn: 0.5),
            ]"#
        ));
        assert!(run.events.is_empty(), "{rate}");
    }
}

#[test]
fn a_ray_along_a_tangent_reaches_the_point_of_touch() {
    let run = run_2d(
        r#"ticks: 1, bodies: [(name: "ball", shape: Ball(radius: 1))],
        probes: [(name: "ray", ask: Ray(from: (-10, 1), to: (10, 1)))]"#,
    );
    assert!(
        matches!(&run.events[0].kind, EventKind::Probe { distances: Some(found), .. } if found == &[10.0])
    );
}
