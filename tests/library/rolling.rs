//! Lasting contact of bodies that can turn.

use carom::glam::{DVec2, DVec3};
use carom::{Simulation, Vector};

use crate::runs::*;

const FLOOR: &str = "gravity: (0, -10), arena: (min: (-99, 0), max: (99, 99))";

#[test]
fn a_disc_rolls_down_a_slope_with_two_thirds_of_the_pull() {
    let run = run_2d(
        r#"duration: 2, gravity: (3, -9), arena: (min: (-9, 0), max: (99, 9)),
        bodies: [(name: "disc", shape: Ball(radius: 0.5), position: (0, 0.5), friction: 0.5, rotates: true)]"#,
    );
    let disc = run.body("disc");
    assert_near(disc.position.x, 4.0, 1e-9);
    assert_near(disc.rotation.unwrap().to_degrees().to_radians(), -8.0, 1e-8);
}

#[test]
fn a_slide_becomes_a_roll_at_its_true_time_at_any_tick_rate() {
    for rate in [3, 60] {
        let run = run_2d(&format!(
            r#"rate: {rate}, duration: 2, {FLOOR},
            bodies: [(name: "disc", shape: Ball(radius: 0.5), position: (0, 0.5), velocity: (7, 0), friction: 0.2, rotates: true)]"#
        ));
        let slide: f64 = 7.0 / 6.0;
        assert_near(
            run.body("disc").position.x,
            7.0 * slide - slide * slide + 14.0 / 3.0 * (2.0 - slide),
            1e-8,
        );
    }
}

#[test]
fn a_box_tips_off_a_ledge_only_if_its_centre_is_past_the_edge() {
    for (x, falls) in [(-0.02, false), (0.02, true)] {
        let run = run_2d(&format!(
            r#"duration: 3, gravity: (0, -10), bodies: [
                (name: "box", shape: Box(size: (2, 0.5)), position: ({x}, 0.25), friction: 0.5, restitution: 0, rotates: true),
                (name: "ledge", kind: Static, shape: Box(size: (4, 1)), position: (-2, -0.5)),
            ]"#
        ));
        assert_eq!(run.body("box").position.y < -1.0, falls);
        assert!(falls || run.body("box").rotation.unwrap().to_degrees().abs() < 1e-6);
    }
}

#[test]
fn a_pole_that_topples_lands_when_a_pendulum_would() {
    let run = run_2d(&format!(
        r#"duration: 2, {FLOOR}, bodies: [(name: "pole", shape: Capsule(from: (-1, 0), to: (1, 0), radius: 0.01),
            rotation: 30, position: (0, 0.51), inertia: 0.3333333333, restitution: 0, rotates: true)]"#
    ));
    // On a smooth floor its centre falls straight, and energy gives the rate at each angle.
    let steps = 100_000;
    let time_at = |step: i32| {
        let root = (f64::from(step) + 0.5) / f64::from(steps);
        let angle = 30f64.to_radians() * (1.0 - root * root);
        let rate = (20.0 * (0.5 - angle.sin()) / (angle.cos().powi(2) + 1.0 / 3.0)).sqrt();
        2.0 * 30f64.to_radians() * root / f64::from(steps) / rate
    };
    assert_near(run.times("hit")[0], (0..steps).map(time_at).sum(), 1e-3);
}

#[test]
fn a_tower_of_boxes_stands_under_a_heavy_one() {
    let level = |level: i32| {
        let (x, y, mass) =
            (0.02 * f64::from(level % 3), 0.5 + f64::from(level), if level == 19 { 1000 } else { 1 });
        format!(
            r#"(name: "box{level}", shape: Box(size: (1, 1)), position: ({x}, {y}), mass: {mass}, friction: 0.5, restitution: 0),"#
        )
    };
    let run = run_2d(&format!(
        "duration: 5, rotates: true, {FLOOR}, bodies: [{}]",
        (0..20).map(level).collect::<String>()
    ));
    let top = run.body("box19");
    assert!(
        (top.position - DVec2::new(0.02, 19.5)).length() < 1e-3 && top.velocity == DVec2::ZERO,
        "{top:?}"
    );
}

#[test]
fn a_turntable_carries_its_load_round() {
    let run = run_3d(
        r#"duration: 4, gravity: (0, -10, 0), bodies: [
            (name: "load", shape: Box(size: (0.4, 0.4, 0.4)), position: (1, 0.2, 0), velocity: (0, 0, -0.7853981634),
             angular_velocity: (0, 45, 0), friction: 0.8, restitution: 0),
            (name: "table", kind: Kinematic, shape: Box(size: (4, 1, 4)), position: (0, -0.5, 0), angular_velocity: (0, 45, 0)),
        ]"#,
    );
    assert_eq!(run.story(), ["rest load table"]);
    assert!(
        (run.body("load").position - DVec3::new(-1.0, 0.2, 0.0)).length() < 0.02,
        "{:?}",
        run.body("load")
    );
}

#[test]
fn a_slow_flipper_lifts_a_dead_ball_and_never_lets_it_through() {
    for speed in [30, 300, 3000] {
        let text = format!(
            r#"duration: {}, rate: 240, gravity: (0, -10), bodies: [
                (name: "ball", shape: Ball(radius: 0.1), position: (1, 0.15), restitution: 0, friction: 0.3, rotates: true),
                (name: "flipper", kind: Kinematic, shape: Capsule(from: (0, 0), to: (3, 0), radius: 0.05), angular_velocity: {speed}),
            ]"#,
            25.0 / f64::from(speed)
        );
        Run::of(&scenario::<DVec2>(&text), |simulation: &Simulation<DVec2>| {
            let [ball, flipper] = [0, 1].map(|place| simulation.bodies().nth(place).unwrap());
            let height = ball.position.dot(flipper.rotation.unwrap().apply(DVec2::Y));
            assert!((height - 0.15).abs() <= 0.002, "at {speed} degrees a second, the ball is {height} up");
        });
    }
}

#[test]
fn a_body_that_rocks_keeps_its_swing() {
    let text = format!(
        r#"duration: 30, {FLOOR}, bodies: [(name: "toy", shape: Capsule(from: (0, 0.5), to: (0, 1), radius: 1),
            centre_of_mass: (0, 0), rotation: 40, position: (0, {}), restitution: 0, rotates: true)]"#,
        1.0 - 0.5 * 40f64.to_radians().cos()
    );
    let mut swings = Vec::new();
    Run::of(&scenario::<DVec2>(&text), |simulation: &Simulation<DVec2>| {
        let toy = simulation.bodies().find(|body| body.name == "toy").unwrap();
        swings.push(toy.rotation.unwrap().to_degrees().abs());
    });
    assert_near(swings[1200..].iter().copied().fold(0.0, f64::max), 40.0, 1.0);
}

#[test]
fn a_capsule_that_rolls_on_a_smooth_floor_keeps_most_of_its_spin_about_the_upright() {
    let run = run_3d(
        r#"duration: 10, gravity: (0, 0, -10), arena: (min: (-9, -9, 0), max: (9, 9, 9)), bodies: [
            (name: "it", shape: Capsule(from: (-0.5, 0, 0), to: (0.5, 0, 0), radius: 0.2), position: (0, 0, 0.2),
             angular_velocity: (360, 0, 360), restitution: 0)]"#,
    );
    assert_near(run.body("it").angular_velocity.unwrap().to_vector().z, 360.0, 50.0);
}

#[test]
fn a_pinned_paddle_is_pushed_aside_without_chatter() {
    let run = run_2d(
        r#"duration: 3, bodies: [(name: "paddle", shape: Box(size: (3, 0.1)), pinned: true, restitution: 0),
            (name: "ball", kind: Kinematic, shape: Ball(radius: 0.2), position: (1, 1), velocity: (0, -1))]"#,
    );
    assert_eq!(run.story(), ["hit ball paddle", "rest ball paddle", "leave ball paddle"]);
}

fn a_heap_sleeps<V: Vector>(count: u32, width: f64) {
    let [gravity, min, max, size] =
        [[0.0, -10.0, 0.0], [0.0; 3], [width, 12.0, width], [1.0, 0.6, 0.8]].map(vector::<V>);
    let run = Run::<V>::of(
        &scenario::<V>(&format!(
            r#"duration: 12, rotates: true, gravity: {gravity}, arena: (min: {min}, max: {max}), bodies: [
                (name: "box", shape: Box(size: {size}), restitution: 0.3, friction: 0.5, swarm: (count: {count}, speed: 3))]"#
        )),
        |_| {},
    );
    assert!(
        run.times("limit").is_empty() && run.events.last().unwrap().time < 10.0,
        "{:?}",
        run.events.last()
    );
    assert!(run.simulation.bodies().all(|body| body.velocity == V::ZERO && body.position[1] > 0.29));
    assert_eq!(run.simulation.stats().pairs, 0, "something is awake");
}

#[test]
fn heaps_of_tumbling_boxes_come_to_rest_and_sleep() {
    a_heap_sleeps::<DVec2>(8, 4.0);
    a_heap_sleeps::<DVec2>(50, 10.0);
    a_heap_sleeps::<DVec3>(20, 3.0);
}

#[test]
fn a_sliding_ladder_ends_no_tick_moving_into_the_floor_or_the_wall() {
    // It is 2 long, and leans at 30 degrees with its ends on a smooth floor and a smooth wall.
    let (radius, (sin, cos)) = (0.05, 30f64.to_radians().sin_cos());
    let ladder = scenario::<DVec2>(&format!(
        r#"ticks: 18, gravity: (0, -10), arena: (min: (0, 0), max: (9, 9)), bodies: [(name: "ladder", rotates: true,
        shape: Capsule(from: (0, -1), to: (0, 1), radius: {radius}), rotation: 30, position: ({}, {}), restitution: 0)]"#,
        radius + sin,
        radius + cos,
    ));
    Run::of(&ladder, |simulation: &Simulation<DVec2>| {
        let ladder = simulation.bodies().next().unwrap();
        let (sin, cos) = ladder.rotation.unwrap().to_degrees().to_radians().sin_cos();
        let turning = ladder.angular_velocity.unwrap().to_degrees().to_radians();
        for opening in [ladder.velocity.x - turning * cos, ladder.velocity.y + turning * sin] {
            // A solve over a curve is not taken to rounding.
            assert!((-1e-6..2e-3).contains(&opening), "{opening}");
        }
    });
}
