//! Lasting contact: settling, sliding, sleeping and waking.

use carom::Vector;
use carom::glam::{DVec2, DVec3};

use crate::runs::*;

const GROUND: &str = "gravity: (0, -10), arena: (min: (-50, 0), max: (50, 200))";
const CRATE: &str = "shape: Box(size: (1, 1)), restitution: 0, friction: 0.5";

fn pile_comes_to_rest<V: Vector>(size: [f64; 3]) {
    let scenario = scenario::<V>(&format!(
        r#"duration: 20, gravity: {}, arena: (min: {}, max: {}), bodies: [
            (name: "ball", shape: Ball(radius: 0.5), restitution: 0.3, friction: 0.4, swarm: (count: 2000)),
        ]"#,
        vector::<V>([0.0, -9.81, 0.0]),
        vector::<V>([0.0; 3]),
        vector::<V>(size),
    ));
    // A heap may overlap by three times `slop`.
    let slop = 0.03;
    let run = Run::<V>::of(&scenario, |simulation| {
        if simulation.tick() % 20 == 0 {
            assert!(least_distance(simulation.bodies().map(|ball| ball.position), 1.0) >= 1.0 - slop);
        }
    });
    assert!(run.events.last().unwrap().time < 18.0 && run.times("limit").is_empty());
    assert_eq!(run.simulation.bodies().count(), 2000);
    for ball in run.simulation.bodies() {
        assert_eq!(ball.velocity, V::ZERO);
        assert!((0..V::DIM).all(|axis| (0.5 - slop..size[axis] - 0.5 + slop).contains(&ball.position[axis])));
    }
}

#[test]
fn two_thousand_discs_come_to_rest() {
    pile_comes_to_rest::<DVec2>([80.0, 60.0, 0.0]);
}

#[test]
fn two_thousand_spheres_come_to_rest() {
    pile_comes_to_rest::<DVec3>([16.0, 24.0, 16.0]);
}

#[test]
fn a_crate_slides_down_a_slope_as_coulomb_says() {
    for (friction, acceleration) in [(0.0, 5.0), (0.2, 5.0 - 3f64.sqrt()), (0.6, 0.0)] {
        let run = run_2d(&format!(
            r#"duration: 2, gravity: (0, -10), bodies: [
                (name: "crate", shape: Box(size: (1, 1)), rotation: -30, position: (0.5, {}), friction: {friction}),
                (name: "slope", kind: Static, shape: Box(size: (100, 1)), rotation: -30),
            ]"#,
            0.75f64.sqrt()
        ));
        assert_eq!(run.story(), ["rest crate slope"]);
        assert_near(run.body("crate").position.x - 0.5, 2.0 * acceleration * 0.75f64.sqrt(), 1e-8);
    }
}

#[test]
fn nothing_catches_on_the_seams_of_a_tiled_floor() {
    let tile = |x: i32| {
        format!(r#"(name: "tile{x}", kind: Static, shape: Box(size: (1, 1)), position: ({x}, -0.5)),"#)
    };
    let plank = |x: i32| {
        format!(
            r#"(name: "plank{x}", kind: Static, shape: Capsule(from: ({x}, 0), to: ({}, 0), radius: 0)),"#,
            x + 1
        )
    };
    let shapes =
        ["Ball(radius: 0.5)", "Box(size: (1, 1))", "Capsule(from: (-0.3, 0), to: (0.3, 0), radius: 0.5)"];
    for floor in [(-1..22).map(tile).collect::<String>(), (-1..22).map(plank).collect()] {
        for (shape, speed, height) in
            shapes.iter().flat_map(|shape| [(shape, 0.7, 0.5), (shape, 5.0, 2.0), (shape, 600.0, 0.5)])
        {
            let run = run_2d(&format!(
                r#"ticks: {}, gravity: (0, -10), bodies: [{floor}
                    (name: "slider", shape: {shape}, position: (0, {height}), velocity: ({speed}, 0), restitution: 0),
                ]"#,
                (1200.0f64 / speed).min(400.0).round()
            ));
            assert_near(run.body("slider").velocity.x, speed, 1e-9);
            assert_near(run.body("slider").position.y, 0.5, 1e-9);
            assert_eq!(run.times("hit").len(), usize::from(height > 0.5), "{shape} at {speed}");
        }
    }
}

#[test]
fn a_jump_leaves_at_once_and_lands_on_time() {
    let run = run_2d(&format!(
        r#"duration: 4, {GROUND}, bodies: [(name: "crate", {CRATE}, position: (0, 0.5))],
        script: [SetVelocity(at: 2.005, body: "crate", velocity: (0, 5))]"#
    ));
    assert_eq!(run.times("leave"), [2.005]);
    assert_near(run.times("hit")[0], 3.005, 1e-9);
    assert_eq!(run.times("rest").len(), 2);
}

#[test]
fn a_bullet_hits_a_sleeping_stack_at_the_exact_time() {
    let run = run_2d(&format!(
        r#"duration: 3.1, {GROUND}, bodies: [
            (name: "low", {CRATE}, position: (0, 0.5)), (name: "top", {CRATE}, position: (0, 1.5)),
            (name: "bullet", shape: Ball(radius: 0.05), position: (-10, 1.5), velocity: (1000, 0), mass: 0.01, spawn: 3),
        ]"#
    ));
    assert_near(run.times("hit bullet top")[0], 3.00945, 1e-9);
    assert!(run.body("top").velocity.x > 5.0);
}

#[test]
fn a_hit_passes_through_a_resting_elastic_ball() {
    let run = run_2d(&format!(
        r#"duration: 2, {GROUND}, bodies: [
            (name: "low", shape: Ball(radius: 0.5), position: (0, 0.5)),
            (name: "top", shape: Ball(radius: 0.5), position: (0, 6.5)),
        ]"#
    ));
    assert_eq!(run.story(), ["rest arena.y- low", "hit low top", "hit arena.y- low", "hit low top"]);
    assert_near(run.body("top").position.y, 6.5, 1e-9);
}

#[test]
fn a_sleeper_falls_when_its_support_goes() {
    let run = run_2d(&format!(
        r#"duration: 4, {GROUND}, bodies: [
            (name: "shelf", kind: Static, shape: Box(size: (4, 1)), position: (0, 4.5), despawn: 2.005),
            (name: "low", {CRATE}, position: (0, 5.5)), (name: "top", {CRATE}, position: (0, 6.5)),
        ]"#
    ));
    assert_eq!(run.times("leave low shelf Despawn"), [2.005]);
    assert_near(run.times("hit arena.y- low")[0], 3.005, 1e-8);
    assert_near(run.body("top").position.y, 1.5, 0.01);
}

#[test]
fn a_platform_that_starts_to_move_carries_its_sleeping_load() {
    let run = run_2d(&format!(
        r#"duration: 5, gravity: (0, -10), bodies: [
            (name: "platform", kind: Kinematic, shape: Box(size: (4, 1)), position: (0, -0.5)),
            (name: "crate", {CRATE}, position: (0, 0.5)),
        ], script: [SetVelocity(at: 2, body: "platform", velocity: (1, 0.5))]"#
    ));
    assert!(run.body("crate").velocity.abs_diff_eq(DVec2::new(1.0, 0.5), 1e-9));
    assert!(run.body("crate").position.abs_diff_eq(DVec2::new(2.94, 2.0), 0.01));
    assert!(run.times("leave").is_empty());
}

#[test]
fn a_light_crate_bears_one_a_million_times_heavier() {
    let run = run_2d(&format!(
        r#"duration: 4, {GROUND}, bodies: [
            (name: "light", {CRATE}, position: (0, 0.5)), (name: "heavy", {CRATE}, position: (0, 4), mass: 1e6),
        ]"#
    ));
    assert_eq!(run.story(), ["rest arena.y- light", "hit heavy light", "rest heavy light"]);
    assert_near(run.body("heavy").position.y, 1.5, 0.02);
    assert_eq!(run.body("heavy").velocity, DVec2::ZERO);
}

#[test]
fn a_tall_stack_stands_and_sleeps() {
    let crates: String =
        (0..60).map(|level| format!(r#"(name: "c{level}", {CRATE}, position: (0, {level}.5)),"#)).collect();
    let run = run_2d(&format!("duration: 5, {GROUND}, bodies: [{crates}]"));
    assert_eq!((run.times("rest").len(), run.events.len()), (60, 60));
    assert_near(run.body("c59").position.y, 59.5, 0.2);
    assert_eq!(run.body("c59").velocity, DVec2::ZERO);
}

#[test]
fn a_ball_in_a_concave_groove_rests_once_on_both_sides() {
    let run = run_2d(
        r#"duration: 6, gravity: (0, -10), bodies: [
            (name: "ball", shape: Ball(radius: 0.5), position: (0, 3), restitution: 0),
            (name: "groove", kind: Static, shape: Polygon(points: [(-3, 3), (0, 0), (3, 3), (3, -1), (-3, -1)])),
        ]"#,
    );
    assert_eq!((run.times("rest").len(), run.times("leave").len()), (1, 0));
    assert!(run.body("ball").position.abs_diff_eq(DVec2::new(0.0, 0.5f64.sqrt()), 1e-6));
}

#[test]
fn a_slow_slide_without_friction_never_sleeps() {
    let run = run_2d(&format!(
        r#"duration: 10, {GROUND}, bodies: [(name: "puck", shape: Ball(radius: 0.5), position: (0, 0.5), velocity: (1e-4, 0))]"#
    ));
    assert_near(run.body("puck").position.x, 1e-3, 1e-12);
}

#[test]
fn a_crate_that_gains_speed_slowly_never_sleeps() {
    let run = run_2d(&format!(
        r#"duration: 20, gravity: (5.001, -10), arena: (min: (-50, 0), max: (50, 200)),
        bodies: [(name: "crate", {CRATE}, position: (0, 0.5))]"#
    ));
    assert_near(run.body("crate").position.x, 0.2, 1e-6);
}

#[test]
fn bodies_stuck_together_in_empty_space_keep_their_momentum() {
    let run = run_2d(&format!(
        r#"duration: 10, bodies: [(name: "a", {CRATE}, velocity: (1e-4, 0)), (name: "b", {CRATE}, position: (1.0001, 0))]"#
    ));
    assert_near(run.body("b").velocity.x, 5e-5, 1e-15);
}

#[test]
fn a_thin_rod_laid_along_a_thin_floor_rests_on_it_whichever_way_is_down() {
    for down in [-10, 10] {
        let run = run_2d(&format!(
            r#"duration: 1, gravity: (0, {down}), bodies: [
                (name: "floor", kind: Static, shape: Capsule(from: (-5, 0), to: (5, 0), radius: 0)),
                (name: "rod", shape: Capsule(from: (-1, 0), to: (1, 0), radius: 0)),
            ]"#
        ));
        assert_eq!(run.story(), ["rest floor rod"]);
        assert_near(run.body("rod").position.y, 0.0, 1e-9);
    }
}
