//! The work limit and crushing.

use carom::EventKind;
use carom::glam::DVec2;

use crate::runs::*;

#[test]
fn a_ball_with_next_to_no_room_is_held_after_a_million_hits_and_others_move_on() {
    let run = run_2d(
        r#"ticks: 1, arena: (min: (0, 0), max: (1.00000001, 100)), bodies: [
            (name: "stuck", shape: Ball(radius: 0.5), position: (0.5, 5), velocity: (2, 0)),
            (name: "visitor", shape: Ball(radius: 0.25), position: (0.5, 3.25), velocity: (0, 120)),
        ]"#,
    );
    assert!(run.events.len() > 1_000_000);
    assert_eq!(
        run.events[run.events.len() - 2..].iter().map(tell).collect::<Vec<_>>(),
        ["hit stuck visitor", "limit stuck"]
    );
    assert_eq!(run.body("stuck").velocity.abs(), 2.0 * DVec2::X);
    // The stuck ball is held up to 1e-8 off centre, which turns the visitor a little.
    assert!(run.body("visitor").velocity.abs_diff_eq(DVec2::new(0.0, -120.0), 1e-5));
}

#[test]
fn a_crushed_body_stays_on_its_side_and_jams_each_tick_until_free() {
    for (shape, restitution, gravity) in
        [("Ball(radius: 0.5)", 1.0, 0), ("Ball(radius: 0.5)", 0.5, -10), ("Box(size: (1, 1))", 0.0, -10)]
    {
        let run = run_2d(&format!(
            r#"duration: 4, gravity: (0, {gravity}), bodies: [
                (name: "floor", kind: Static, shape: Capsule(from: (-5, 0), to: (5, 0), radius: 0)),
                (name: "press", kind: Kinematic, shape: Box(size: (4, 4)), position: (0, 4), velocity: (0, -1)),
                (name: "victim", shape: {shape}, position: (0, 0.7), restitution: {restitution}),
            ], script: [SetVelocity(at: 1.5, body: "press", velocity: (0, 1))]"#
        ));
        let jams = run.times("crush victim");
        assert!((58..=62).contains(&jams.len()), "{shape} {restitution}: {}", jams.len());
        assert_near(jams[0], 1.0, 0.04);
        assert!(
            run.body("victim").position.abs_diff_eq(DVec2::new(0.0, 0.5), 0.01),
            "{:?}",
            run.body("victim")
        );
        assert_eq!(run.times("rest").len(), run.times("leave").len() + 1);
    }
}

#[test]
fn inelastic_collapse_ends_in_rest_and_keeps_momentum() {
    let balls: String = (0..12)
        .map(|i| {
            format!(
                r#"(name: "b{i}", shape: Ball(radius: 0.5), position: ({}, 0), restitution: 0.05),"#,
                1.01 * f64::from(i)
            )
        })
        .collect();
    let run = run_2d(&format!(
        r#"duration: 3, bodies: [{balls} (name: "cue", shape: Ball(radius: 0.5), position: (-2, 0), velocity: (13, 0))]"#
    ));
    assert!(run.times("limit").is_empty() && run.events.len() < 5000);
    assert_near(run.simulation.bodies().map(|ball| ball.velocity.x).sum(), 13.0, 1e-9);
    assert!(least_distance(run.simulation.bodies().map(|ball| ball.position), 1.0) > 0.99);
}

/// The corner of the triangle closes on the thin wall so slowly that it would take minutes to sink in.
#[test]
fn a_slow_touch_of_corners_is_not_put_off_past_the_tick() {
    let run = run_2d(
        r#"rate: 10, duration: 3, gravity: (0, -10), arena: (min: (-6, -6), max: (6, 6)), bodies: [
            (name: "b0", shape: Ball(radius: 0.8), position: (-1.445, 1.262), velocity: (1.0, 2.4)),
            (name: "b1", shape: Polygon(points: [(-1, -0.5), (1, -0.5), (0.2, 1)]), position: (-0.019, -2.64),
                velocity: (-0.2, 0.123), restitution: 0, friction: 0.2),
            (name: "b2", shape: Box(size: (0.8, 1.6)), position: (0.35, -2.0), velocity: (1.8, -1.021),
                restitution: 0.3, friction: 0.2, mass: 5),
            (name: "b3", shape: Capsule(from: (-0.284, -0.461), to: (0.601, 0.6), radius: 0), position: (1.0, 1.1),
                velocity: (1.0, -1.0), restitution: 0.3, friction: 0.2, mass: 100),
            (name: "b4", shape: Capsule(from: (-1.0, -0.8), to: (0.927, 1.0), radius: 0), position: (-1.36, -2.6),
                velocity: (-65.89, 31.9), rotation: 30.825, restitution: 0.8, friction: 0.8, mass: 0.1),
        ]"#,
    );
    assert_eq!(run.simulation.bodies().filter(|body| body.position.abs().max_element() < 6.0).count(), 5);
}

#[test]
fn a_ball_placed_in_a_gap_too_narrow_for_it_stops_and_logs_no_hit() {
    let run = run_2d(
        r#"ticks: 60, arena: (min: (0, 0), max: (0.9, 9)),
        bodies: [(name: "ball", shape: Ball(radius: 0.5), position: (0.45, 5), velocity: (1, 0))]"#,
    );
    assert_eq!((run.times("enter").len(), run.times("fit ball").len(), run.events.len()), (2, 1, 3));
    assert_near(run.body("ball").position.x, 0.45, 1e-9);
}

#[test]
fn a_crate_that_a_belt_drives_under_a_lid_locks_there_and_sinks_no_further() {
    let run = run_2d(
        r#"duration: 20, gravity: (0, -10), rotates: true, bodies: [
            (name: "belt", kind: Static, shape: Box(size: (8, 1)), position: (0, -0.5), surface_velocity: (1, 0)),
            (name: "lid", kind: Static, shape: Box(size: (4, 0.2)), position: (-1, 1.2), rotation: -5),
            (name: "crate", shape: Box(size: (1, 1)), position: (-2, 0.5), restitution: 0, friction: 1.5),
        ]"#,
    );
    let (jams, stuck) = (run.times("fit crate"), run.body("crate"));
    assert!((1..10).contains(&jams.len()), "{jams:?}");
    assert_near(jams[0], run.times("hit crate lid")[0], 0.1);
    assert_eq!(stuck.velocity, DVec2::ZERO);
    assert_near(stuck.position.y, 0.5, 0.01);
}

#[test]
fn a_ball_that_strikes_a_wedged_one_logs_its_whole_momentum_and_does_not_jam() {
    let run = run_2d(
        r###"duration: 1.2, gravity: (0, -10), rotates: true, bodies: [
            (name: "pit", kind: Static, shape: Tiles(size: 1, rows: ["..#", "..#", "#.#"]), position: (-1, 2),
                friction: 0.8, surface_velocity: (1, 0)),
            (name: "plug", shape: Ball(radius: 0.52), position: (0.48, 0.3), restitution: 0, friction: 0.8),
            (name: "visitor", shape: Ball(radius: 0.25), position: (0.48, 4), mass: 2, restitution: 0),
        ]"###,
    );
    let hit = run.events.iter().find(|event| tell(event) == "hit plug visitor").unwrap();
    let EventKind::Hit { speed, impulse, .. } = hit.kind else { unreachable!() };
    assert_near(impulse, 2.0 * speed, 0.02 * impulse);
    assert!(!run.times("fit plug").is_empty());
    assert!(
        run.events
            .iter()
            .all(|event| !matches!(&event.kind, EventKind::Jam { bodies, .. } if bodies.len() > 1))
    );
}
