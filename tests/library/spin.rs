//! Bodies that turn in free flight, and hit each other.

use std::f64::consts::TAU;

use carom::glam::{DMat3, DVec2, DVec3, dvec3};
use carom::{BodyState, EventKind, Simulation, Vector};

use crate::runs::*;

fn degrees(body: &BodyState<DVec2>) -> [f64; 2] {
    [body.rotation.unwrap().to_degrees(), body.angular_velocity.unwrap().to_degrees()]
}

/// The angular momentum about its centre and the energy of turning, of a box of unit mass.
fn turning_of_box(body: &BodyState<DVec3>, size: DVec3) -> (DVec3, f64) {
    let (axes, velocity) =
        (DMat3::from_quat(body.rotation.unwrap().to_quaternion()), body.angular_velocity.unwrap());
    let (moments, velocity) =
        ((size.length_squared() - size * size) / 12.0, velocity.to_vector().map(f64::to_radians));
    let momentum = axes * (moments * (axes.transpose() * velocity));
    (momentum, 0.5 * momentum.dot(velocity))
}

#[test]
fn a_blade_logs_every_crossing_at_any_tick_rate() {
    for rate in [1, 7, 60, 1000] {
        let run = run_2d(&format!(
            r#"rate: {rate}, duration: 3, bodies: [
                (name: "blade", kind: Kinematic, shape: Capsule(from: (0, 0), to: (2, 0), radius: 0), angular_velocity: 2400),
                (name: "post", kind: Static, shape: Ball(radius: 0.1), position: (0, 1.5)),
            ]"#
        ));
        let half_angle = (0.1f64 / 1.5).asin().to_degrees();
        for (words, angle) in [("enter", 90.0 - half_angle), ("exit", 90.0 + half_angle)] {
            assert_eq!(run.times(words).len(), 20);
            (0..).zip(run.times(words)).for_each(|(turn, time)| {
                assert_near(time, (angle + 360.0 * f64::from(turn)) / 2400.0, 1e-11)
            });
        }
        assert_near(degrees(&run.body("blade"))[0], 7200.0, 1e-8);
    }
}

#[test]
fn a_turning_pair_that_parts_for_an_instant_logs_it() {
    // Side on, the bar clears the post by 1e-11: for a turn of 0.0005 degrees, which is less than a stride.
    let half_angle = (2.0 * 1e-11f64).sqrt().to_degrees();
    for start in 1..20 {
        let run = run_2d(&format!(
            r#"rate: 1, ticks: 1, bodies: [
                (name: "bar", kind: Kinematic, shape: Capsule(from: (-0.5, 0), to: (0.5, 0), radius: 0.5),
                 rotation: -{start}, angular_velocity: 20),
                (name: "post", kind: Static, shape: Ball(radius: 0.5), position: (0, 1.00000000001)),
            ]"#
        ));
        let (exits, enters) = (run.times("exit"), run.times("enter"));
        assert_eq!((exits.len(), enters.len()), (1, 2), "from {start} degrees");
        assert_near(exits[0], (f64::from(start) - half_angle) / 20.0, 1e-7);
        assert_near(enters[1], (f64::from(start) + half_angle) / 20.0, 1e-7);
    }
}

#[test]
fn a_turning_drum_keeps_a_fast_ball_inside() {
    let run = run_2d(
        r#"duration: 2, bodies: [
            (name: "ball", shape: Ball(radius: 0.01), velocity: (300, 170), restitution: 0.9),
            (name: "drum", kind: Kinematic, angular_velocity: 3000,
             shape: Polygon(points: [(-2, -2), (2, -2), (2, 2), (-2, 2)], holes: [[(-1.99, -1.99), (1.99, -1.99), (0, 1.99)]])),
        ]"#,
    );
    assert!(
        run.times("hit").len() > 50 && run.body("ball").position.length() < 2.9,
        "{:?}",
        run.body("ball")
    );
}

#[test]
fn a_concave_kinematic_body_enters_and_leaves_the_arenas_walls_and_other_outlines() {
    let ell = "Polygon(points: [(0, 0), (2, 0), (2, 0.5), (0.5, 0.5), (0.5, 2), (0, 2)])";
    for turning in ["", "angular_velocity: 0"] {
        let run = run_2d(&format!(
            r#"duration: 2, arena: (min: (-9, -9), max: (9, 9)), bodies: [
                (name: "ell", kind: Kinematic, shape: {ell}, position: (8, 5), velocity: (-10, 0), {turning}),
                (name: "fixed", kind: Static, shape: {ell}, position: (0, 5.1)),
            ]"#
        ));
        let story = [
            "enter arena.x+ ell initial",
            "exit arena.x+ ell",
            "enter ell fixed",
            "exit ell fixed",
            "enter arena.x- ell",
        ];
        assert_eq!(run.story(), story);
        run.events
            .iter()
            .zip([0.0, 0.1, 0.6, 1.0, 1.7])
            .for_each(|(event, time)| assert_near(event.time, time, 1e-9));
    }
}

#[test]
fn a_box_that_lands_flat_over_its_patch_does_not_turn() {
    let run = run_3d(
        r#"duration: 1, bodies: [
            (name: "box", shape: Box(size: (2, 1, 3)), position: (0.3, 2, -0.2), velocity: (0, -4, 0), rotates: true, friction: 0.5),
            (name: "post", kind: Static, shape: Box(size: (1, 1, 1))),
        ]"#,
    );
    assert_eq!(run.story(), ["hit box post"]);
    assert!(run.body("box").angular_velocity.unwrap().to_vector().length() < 1e-9);
    assert!(run.body("box").velocity.abs_diff_eq(dvec3(0.0, 4.0, 0.0), 1e-11));
}

#[test]
fn a_rough_elastic_hit_never_adds_energy() {
    for step in 0..200 {
        let (angle, friction) = (5.0 + 0.4 * f64::from(step), [0.3, 1.0, 5.0][step as usize % 3]);
        let run = run_2d(&format!(
            r#"ticks: 30, arena: (min: (-50, 0), max: (50, 50)), bodies: [(name: "rod", shape: Box(size: (2, 0.05)),
                position: (0, 1.1), rotation: {angle}, velocity: ({}, -5), rotates: true, friction: {friction})]"#,
            [-6, -1, 2, 8][step as usize % 4]
        ));
        let (rod, start) = (run.body("rod"), 25.0 + [36.0, 1.0, 4.0, 64.0][step as usize % 4]);
        let end = rod.velocity.length_squared() + degrees(&rod)[1].to_radians().powi(2) * 4.0025 / 12.0;
        assert!(!run.events.is_empty() && end <= start * (1.0 + 1e-9), "step {step}: {end} from {start}");
    }
}

#[test]
fn a_pinned_bar_turns_about_its_place() {
    let run = run_2d(
        r#"ticks: 7, bodies: [
            (name: "ball", shape: Ball(radius: 0.1), position: (-1.2, 0.8), velocity: (10, 0)),
            (name: "bar", shape: Box(size: (0.2, 2)), pinned: true, inertia: 0.64),
        ]"#,
    );
    // At that place the bar is as heavy as the ball, and so takes all its speed.
    assert_eq!((run.body("bar").position, run.body("bar").velocity), (DVec2::ZERO, DVec2::ZERO));
    assert_near(run.body("ball").velocity.x, 0.0, 1e-11);
    assert_near(degrees(&run.body("bar"))[1], (-10.0f64 / 0.8).to_degrees(), 1e-8);
}

#[test]
fn angular_damping_errs_with_the_square_of_the_tick() {
    let errors = [20, 200].map(|rate| {
        let run = run_2d(&format!(
            r#"rate: {rate}, duration: 1,
            bodies: [(name: "top", shape: Box(size: (1, 1)), angular_velocity: 100, angular_damping: 2)]"#
        ));
        let [angle, speed] = degrees(&run.body("top"));
        assert_near(speed, 100.0 * (-2.0f64).exp(), 1e-9);
        (angle - 50.0 * (1.0 - (-2.0f64).exp())).abs()
    });
    assert!(errors[0] < 0.2 && errors[1] < errors[0] / 90.0, "{errors:?}");
}

#[test]
fn a_free_box_keeps_its_momentum_and_energy_and_flips_about_its_middle_axis() {
    for (rate, speed) in [(60, 600.0), (7, 600.0), (60, 30_000.0)] {
        let (size, mut readings, mut lowest) = (dvec3(1.0, 2.0, 3.0), Vec::new(), 1.0f64);
        let text = format!(
            r#"rate: {rate}, duration: 4, bodies: [(name: "box", shape: Box(size: (1, 2, 3)), angular_velocity: (1, {speed}, 1))]"#
        );
        Run::of(&scenario::<DVec3>(&text), |simulation: &Simulation<DVec3>| {
            let body = simulation.bodies().next().unwrap();
            readings.push(turning_of_box(&body, size));
            lowest = lowest.min(body.rotation.unwrap().apply(DVec3::Y).y);
        });
        let momentum = dvec3(13.0, 10.0 * speed, 5.0) * (TAU / 360.0 / 12.0);
        for (found, energy) in &readings {
            assert!((*found - momentum).length() < 1e-10 * momentum.length(), "{found} is not {momentum}");
            assert_near(energy / readings[0].1, 1.0, 1e-10);
        }
        assert!(lowest < -0.99, "its middle axis came no lower than {lowest}");
    }
}

#[test]
fn a_symmetric_top_precesses_at_its_true_rate() {
    let run = run_3d(
        r#"duration: 1, bodies: [(name: "top", shape: Box(size: (1, 1, 1)), inertia: (1, 1, 1.5), angular_velocity: (100, 0, 200))]"#,
    );
    // Its axis goes round the momentum at the momentum over the moment across the axis.
    let momentum = dvec3(100.0, 0.0, 300.0).map(f64::to_radians);
    let wanted = carom::glam::DQuat::from_scaled_axis(momentum) * DVec3::Z;
    assert!((run.body("top").rotation.unwrap().apply(DVec3::Z) - wanted).length() < 2e-3);
}

#[test]
fn two_boxes_that_hit_in_space_keep_their_angular_momentum_and_energy() {
    let text = r#"duration: 1, bodies: [
        (name: "a", shape: Box(size: (1, 2, 3)), velocity: (4, 0, 0), angular_velocity: (50, 200, -80)),
        (name: "b", shape: Box(size: (1, 2, 3)), position: (4, 0.6, 0.3), angular_velocity: (300, 20, 100)),
    ]"#;
    let mut totals = Vec::new();
    let run = Run::of(&scenario::<DVec3>(text), |simulation: &Simulation<DVec3>| {
        totals.push(simulation.bodies().fold((DVec3::ZERO, 0.0), |(momentum, energy), body| {
            let own = turning_of_box(&body, dvec3(1.0, 2.0, 3.0));
            (
                momentum + own.0 + body.position.cross(body.velocity),
                energy + own.1 + 0.5 * body.velocity.length_squared(),
            )
        }));
    });
    assert!(!run.times("hit").is_empty());
    assert!(
        totals.iter().all(|now| (now.0 - totals[0].0).length() < 1e-9 && (now.1 - totals[0].1).abs() < 1e-9),
        "{totals:?}"
    );
}

/// The energy of turning over that of moving, once it has settled. `turning` gives the first for one box.
fn shares_of_a_gas<V: Vector>(size: [f64; 3], side: f64, turning: impl Fn(&BodyState<V>) -> f64) -> f64 {
    let [size, min, max] = [size, [0.0; 3], [side; 3]].map(vector::<V>);
    let text = format!(
        r#"duration: 12, rotates: true, arena: (min: {min}, max: {max}),
        bodies: [(name: "gas", shape: Box(size: {size}), swarm: (count: 60, speed: 6))]"#
    );
    let mut sums = [0.0; 2];
    let run = Run::of(&scenario::<V>(&text), |simulation: &Simulation<V>| {
        let moving: f64 = simulation.bodies().map(|body| 0.5 * body.velocity.length_squared()).sum();
        let turning: f64 = simulation.bodies().map(|body| turning(&body)).sum();
        assert_near((moving + turning) / (60.0 * 18.0), 1.0, 1e-9);
        if simulation.time() > 2.0 {
            sums = [sums[0] + turning, sums[1] + moving];
        }
    });
    assert!(
        run.events.len() > 1000 && run.events.iter().all(|event| matches!(event.kind, EventKind::Hit { .. }))
    );
    sums[0] / sums[1]
}

#[test]
fn a_gas_of_smooth_boxes_keeps_its_energy_and_shares_it_evenly() {
    let flat = shares_of_a_gas([1.0, 0.5, 0.0], 14.0, |body| {
        0.5 * 1.25 / 12.0 * degrees(body)[1].to_radians().powi(2)
    });
    // Each way of moving or turning has the same share.
    assert_near(flat, 0.5, 0.05);
    for size in [[0.8; 3], [1.0, 0.7, 0.5]] {
        assert_near(shares_of_a_gas(size, 7.5, |body| turning_of_box(body, size.into()).1), 1.0, 0.1);
    }
}

#[test]
fn a_box_that_is_all_but_flush_with_a_post_meets_it_no_sooner_than_it_gets_there() {
    // The least of these is within rounding, and the others are not.
    for overlap in [1e-12, 5e-12, 8e-12, 2e-11] {
        let run = run_2d(&format!(
            r#"rate: 10, ticks: 3, rotates: true, bodies: [
                (name: "post", kind: Static, shape: Box(size: (1, 1)), position: (1, 3)),
                (name: "slider", shape: Box(size: (1, 1)), position: ({overlap:e}, 0), velocity: (0, 7), restitution: 0),
            ]"#
        ));
        let first = run.times("hit").into_iter().chain(run.times("rest")).reduce(f64::min);
        assert_eq!(first.is_some(), overlap > 1e-12);
        first.into_iter().for_each(|time| assert_near(time, 2.0 / 7.0, 1e-9));
    }
}

/// The bar turns at a radian a second, and only just catches up with the ball.
#[test]
fn a_slow_hit_has_the_normal_of_its_own_instant() {
    let run = run_2d(
        r#"ticks: 1, bodies: [
            (name: "bar", kind: Kinematic, shape: Box(size: (4, 0.002)), angular_velocity: 57.29577951308232),
            (name: "ball", shape: Ball(radius: 0.001), position: (1, 0.00200001), velocity: (0, 0.99999))]"#,
    );
    let EventKind::Hit { normal, .. } = run.events[0].kind else { panic!("{:?}", run.story()) };
    assert_near(normal.x, run.events[0].time.sin(), 1e-10);
}

/// Friction at each wall holds it down by more than the wall can lift it.
#[test]
fn a_ball_that_drops_into_a_rough_groove_sticks_there_without_turning() {
    let run = run_2d(
        r#"duration: 1, gravity: (0, -10), rotates: true, bodies: [
            (name: "left", kind: Static, shape: Polygon(points: [(0, 0), (-2, 4), (-2, 0)])),
            (name: "right", kind: Static, shape: Polygon(points: [(0, 0), (2, 0), (2, 4)])),
            (name: "ball", shape: Ball(radius: 0.5), position: (0, 3), restitution: 0.5, friction: 0.8)]"#,
    );
    assert_eq!(run.story(), ["hit ball left", "hit ball right", "rest ball left", "rest ball right"]);
    assert_near(degrees(&run.body("ball"))[0], 0.0, 1e-9);
    // Only a little friction is needed to stop it, beside what the walls would take if they were smooth.
    let smooth = (20.0 * (3.0 - 0.5 * 5.0_f64.sqrt())).sqrt() * 5.0_f64.sqrt() / 2.0;
    for event in &run.events {
        assert!(!matches!(event.kind, EventKind::Hit { impulse, .. } if impulse > smooth * (1.0 + 1e-6)));
    }
}

#[test]
fn a_graze_that_friction_locks_takes_only_its_own_speed_from_a_hard_bounce() {
    let run = run_2d(
        r#"duration: 1.1, rotates: true, arena: (min: (0, 0), max: (9, 9)), bodies: [
            (name: "box", shape: Box(size: (1, 1)), position: (1.5, 0.52), velocity: (-1, -0.02), friction: 1.5)]"#,
    );
    assert_near(run.body("box").velocity.x, 0.98, 1e-5);
}
