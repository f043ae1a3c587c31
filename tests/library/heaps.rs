//! Islands that are too large to be solved directly.

use carom::BodyState;
use carom::glam::DVec2;

use crate::runs::*;

/// Unit discs that fall into a heap. The scenario has some `more` bodies.
fn falling_discs(more: &str) -> String {
    format!(
        r#"duration: 3, gravity: (0, -10), rotates: true, arena: (min: (0, 0), max: (14, 90)), bodies: [
        (name: "disc", shape: Ball(radius: 0.5), restitution: 0, friction: 0.3,
         swarm: (count: 150, region: (min: (0, 0), max: (14, 25)))), {more}]"#
    )
}

#[test]
fn a_far_fan_changes_nothing_in_a_heap() {
    let fan = r#"(name: "fan", kind: Kinematic, shape: Box(size: (4, 0.2)), position: (7, 80), angular_velocity: 500)"#;
    for turning in ["rotates: true,", ""] {
        let [alone, with_fan] =
            ["", fan].map(|more| run_2d(&falling_discs(more).replace("rotates: true,", turning)));
        assert!(alone.times("rest").len() > 200);
        assert_eq!((alone.story(), alone.times("")), (with_fan.story(), with_fan.times("")));
    }
}

fn assert_within_three_slop(fields: &str) {
    let mut deepest: f64 = 0.0;
    Run::<DVec2>::of(&scenario::<DVec2>(fields), |simulation| {
        let centres: Vec<_> = simulation
            .bodies()
            .filter(|it| it.name.to_string().starts_with("disc"))
            .map(|it| it.position)
            .collect();
        for (index, a) in centres.iter().enumerate() {
            deepest = centres[..index].iter().map(|b| 1.0 - a.distance(*b)).fold(deepest, f64::max);
        }
    });
    assert!(0.0 < deepest && deepest <= 3.0 * 0.01, "{deepest}");
}

#[test]
fn a_heap_overlaps_by_no_more_than_three_slop() {
    assert_within_three_slop(&falling_discs(""));
}

/// In a long fall, pairs that have sunk are struck apart and rest again before they are clear.
#[test]
fn so_does_one_that_has_fallen_far() {
    let fields = r#"ticks: 260, gravity: (0, -10), arena: (min: (0, 0), max: (20, 120)), bodies: [
        (name: "disc", shape: Ball(radius: 0.5), restitution: 0.3, friction: 0.4,
         swarm: (count: 700, region: (min: (0, 0), max: (20, 100))))]"#;
    assert_within_three_slop(fields);
}

#[test]
fn a_heap_that_is_adrift_keeps_its_momentum() {
    let run = run_2d(
        r#"duration: 1, rotates: true, bodies: [
        (name: "crate", shape: Box(size: (1, 1)), mass: 1, restitution: 0, friction: 0.5,
         swarm: (count: 144, layout: Grid, region: (min: (0, 0), max: (12, 12)))),
        (name: "shot", shape: Ball(radius: 1), mass: 20, restitution: 0, position: (-2, 5.2), velocity: (10, 0))]"#,
    );
    let momentum: DVec2 =
        run.simulation.bodies().map(|it| it.velocity * if it.name == "shot" { 20.0 } else { 1.0 }).sum();
    assert!(run.body("shot").velocity.x < 9.0);
    assert_near(momentum.distance(DVec2::new(200.0, 0.0)), 0.0, 0.02);
}

/// With no weight, sand drives a tilted row of crates into the walls of a shaft, and is then taken away.
#[test]
fn a_row_that_friction_has_locked_rises_from_the_depth_that_it_had_in_a_heap() {
    let fields = r#"duration: 1.5, rotates: true, pairs: [(a: "*", b: "*", restitution: 0)], bodies: [
        (name: "row0", shape: Box(size: (1, 1)), position: (0.51, 5), angular_velocity: 600, mass: 20, friction: 1),
        (name: "row1", shape: Box(size: (1, 1)), position: (1.51, 5), angular_velocity: 100, mass: 20, friction: 1),
        (name: "row2", shape: Box(size: (1, 1)), position: (2.51, 5), angular_velocity: 100, mass: 1, friction: 1),
        (name: "sand", shape: Ball(radius: 0.1), mass: 1, velocity: (0, -10), friction: 0.5, despawn: 0.5,
         swarm: (count: 60, region: (min: (0, 5.75), max: (3.02, 7.24)))),
        (name: "wall0", kind: Static, shape: Box(size: (1, 40)), position: (-0.5, 0), friction: 1),
        (name: "wall1", kind: Static, shape: Box(size: (1, 40)), position: (3.52, 0), friction: 1)]"#;
    let mut depths = Vec::new();
    Run::<DVec2>::of(&scenario::<DVec2>(fields), |simulation| {
        let depth_of = |body: BodyState<DVec2>| {
            let half_width = 0.5 * body.rotation.unwrap().apply(DVec2::X).abs().element_sum();
            (body.position.x - 1.51).abs() + half_width - 1.51
        };
        let row = simulation.bodies().filter(|it| it.name.to_string().starts_with("row"));
        depths.push(row.map(depth_of).fold(0.0, f64::max));
    });
    assert!(depths[29] > 0.01 && depths[89] <= 0.01, "{depths:?}");
}

/// A wall of 70 bricks, from the origin on.
fn bricks() -> String {
    let brick = |place: i32| {
        let (x, y) = (f64::from(1 + 2 * (place % 7)) + 0.5 * f64::from(place / 7 % 2), place / 7);
        format!(r#"(name: "brick{place}", shape: Box(size: (2, 1)), position: ({x}, {y}.5)),"#)
    };
    (0..70).map(brick).collect()
}

#[test]
fn a_heap_whose_floor_goes_just_before_a_tick_ends_falls_from_that_instant() {
    let run = run_2d(&format!(
        r#"duration: 0.25, gravity: (0, -10), pairs: [(a: "*", b: "*", restitution: 0, friction: 1)], bodies: [{}
        (name: "floor", kind: Static, shape: Box(size: (99, 1)), position: (0, -0.5), despawn: 0.1165)]"#,
        bricks()
    ));
    let mean = run.simulation.bodies().map(|it| it.velocity.y).sum::<f64>() / 70.0;
    assert_near(mean, -10.0 * (0.25 - 0.1165), 1e-5);
}

/// Friction under its load brakes the crate at 6,000 a second squared, but only until it stops.
#[test]
fn a_loaded_crate_that_slides_into_a_heap_is_not_flung_back() {
    let run = run_2d(&format!(
        r#"duration: 0.5, gravity: (0, -10), arena: (min: (-9, 0), max: (20, 12)),
        pairs: [(a: "*", b: "*", restitution: 0, friction: 1)], bodies: [{}
        (name: "crate", shape: Box(size: (1, 1)), position: (-0.50004, 0.5), mass: 0.1),
        (name: "load", shape: Box(size: (0.5, 1)), position: (-0.5, 1.5), mass: 30)],
        script: [SetVelocity(at: 0.201, body: "crate", velocity: (1, 0))]"#,
        bricks()
    ));
    assert_eq!(run.story().iter().filter(|it| it.starts_with("hit") && it.contains("crate")).count(), 1);
    assert_near(run.body("crate").position.x, -0.5, 0.03);
}
