//! Lasting contact against analytic answers, and the rules for collapse, exact fits and chosen pairs.

use carom::glam::{DVec2, dvec2};
use carom::{Body, EventKind, PairRule, Scenario, Settings, Simulation};

use crate::runs::*;

const CRATE: &str = "shape: Box(size: (1, 1)), restitution: 0";

#[test]
fn a_slide_ends_at_its_true_place_at_any_tick_rate() {
    for rate in [1, 7, 60] {
        let run = run_2d(&format!(
            r#"rate: {rate}, duration: 2, gravity: (0, -10), arena: (min: (-9, 0), max: (9, 9), friction: 0.5),
            bodies: [(name: "crate", {CRATE}, position: (0, 0.5), velocity: (3.3, 0))]"#
        ));
        assert_near(run.body("crate").position.x, 3.3 * 3.3 / 10.0, 1e-9);
    }
}

#[test]
fn a_ball_is_braked_as_far_as_the_seam_and_no_further() {
    for rate in [3, 60] {
        let run = run_2d(&format!(
            r#"rate: {rate}, duration: 1, gravity: (0, -10), bodies: [
                (name: "ball", shape: Ball(radius: 0.5), position: (-0.5, 0.5), velocity: (2.5, 0)),
                (name: "rough", kind: Static, shape: Box(size: (8, 2)), position: (-4, -1), friction: 0.5),
                (name: "smooth", kind: Static, shape: Box(size: (8, 2)), position: (4, -1)),
            ]"#
        ));
        assert!(run.times("hit").is_empty());
        assert_near(run.body("ball").velocity.x, 1.25f64.sqrt(), 1e-4);
    }
}

#[test]
fn a_crate_begins_to_fall_as_it_passes_the_edge() {
    let run = run_2d(&format!(
        r#"rate: 4, duration: 1, gravity: (0, -10), bodies: [
            (name: "crate", {CRATE}, position: (-0.7, 0.5), velocity: (2, 0)),
            (name: "ledge", kind: Static, shape: Box(size: (8, 2)), position: (-4, -1)),
        ]"#
    ));
    assert_near(run.body("crate").position.y, 0.5 - 5.0 * 0.4 * 0.4, 1e-9);
}

#[test]
fn light_crates_bear_one_a_trillion_times_heavier() {
    for friction in [0.0, 0.5] {
        let run = run_2d(&format!(
            r#"duration: 2, gravity: (0, -10), arena: (min: (-9, 0), max: (9, 9)), bodies: [
                (name: "left", {CRATE}, position: (-0.6, 0.5)), (name: "right", {CRATE}, position: (0.6, 0.5)),
                (name: "middle", {CRATE}, position: (0, 1.5), friction: {friction}),
                (name: "heavy", {CRATE}, position: (0, 4), velocity: (0.1, 0), mass: 1e12),
            ]"#
        ));
        assert!(run.times("leave").is_empty() && run.times("limit").is_empty(), "{:?}", run.story());
        assert_near(run.body("heavy").position.y, 2.5, 1e-4);
        assert_near(run.body("heavy").velocity.y, 0.0, 1e-6);
    }
}

/// A wall of bricks on ice, twelve wide and high, which is too many loops to solve exactly.
fn wall(more: &str) -> String {
    let brick = |place: i32| {
        let (x, y) = (place % 12 * 2 + place / 12 % 2, place / 12);
        format!(
            r#"(name: "brick{place}", shape: Box(size: (2, 1)), position: ({x}, {y}.5), restitution: 0),"#
        )
    };
    format!(
        r#"duration: 2, gravity: (0, -10), pairs: [(a: "brick*", b: "brick*", friction: 0.8)],
        bodies: [{} (name: "ice", kind: Static, shape: Box(size: (99, 1)), position: (0, -0.5), {more}]"#,
        (0..144).map(brick).collect::<String>()
    )
}

#[test]
fn a_pile_on_ice_takes_up_the_momentum_of_a_light_blow() {
    let run = run_2d(&wall(&format!(r#"), (name: "puck", {CRATE}, position: (-3, 0.5), velocity: (2, 0))"#)));
    assert_near(run.simulation.bodies().map(|body| body.velocity.x).sum(), 2.0, 0.02);
}

#[test]
fn a_sleeping_pile_falls_as_one_when_its_floor_goes() {
    let run = run_2d(&wall("despawn: 1.005)"));
    assert_near(run.body("brick143").position.y, 11.5 - 5.0 * 0.995 * 0.995, 0.05);
    assert_near(run.body("brick0").position.y, 0.5 - 5.0 * 0.995 * 0.995, 0.05);
}

#[test]
fn a_row_that_fits_exactly_rests_with_one_jam_whatever_its_masses() {
    let run = run_2d(
        r#"ticks: 30, arena: (min: (0, 0), max: (3, 9)), bodies: [
            (name: "a", shape: Box(size: (1, 1)), position: (0.5, 1), velocity: (0, 1)),
            (name: "b", shape: Box(size: (1, 1)), position: (1.5, 1), velocity: (-5, 1), mass: 1e6),
            (name: "c", shape: Ball(radius: 0.5), position: (2.5, 1), velocity: (0, 1)),
        ]"#,
    );
    assert!(run.times("hit").len() < 100 && run.times("fit").len() == 1, "{:?}", run.story());
    assert!(run.simulation.bodies().all(|body| body.velocity.abs_diff_eq(DVec2::Y, 1e-9)));
}

#[test]
fn a_ram_takes_up_a_long_row_at_its_own_speed_and_each_hit_bears_all_that_is_ahead() {
    for direction in [1.0, -1.0] {
        let masses = Vec::from_iter((0..100).map(|place| f64::from(1 + place * 7 % 10)));
        let crates = masses.iter().zip(0..).map(|(mass, place)| {
            let x = direction * f64::from(place + 1);
            format!(r#"(name: "c{place}", shape: Box(size: (1, 1)), position: ({x}, 0.5), mass: {mass}),"#)
        });
        let run = run_2d(&format!(
            r#"duration: 0.2, gravity: (0, -10), arena: (min: (-200, 0), max: (200, 5)),
            pairs: [(a: "*", b: "*", restitution: 0, friction: 0.5)], bodies: [{}
            (name: "ram", kind: Kinematic, shape: Box(size: (1, 1)), position: ({}, 0.5), velocity: ({}, 0))]"#,
            String::from_iter(crates),
            -0.22 * direction,
            2.0 * direction
        ));
        let hits = Vec::from_iter(run.events.iter().filter_map(|event| match event.kind {
            EventKind::Hit { speed, impulse, .. } => Some((event.time, speed, impulse)),
            _ => None,
        }));
        assert_eq!(hits.len(), masses.len());
        for (place, (time, speed, impulse)) in hits.into_iter().enumerate() {
            assert_near(time, 0.11, 1e-12);
            assert_near(speed, 2.0, 1e-6);
            assert_near(impulse, 2.0 * masses[place..].iter().sum::<f64>(), 1e-4);
            assert_near(run.body(&format!("c{place}")).velocity.x, 2.0 * direction, 1e-6);
        }
    }
}

#[test]
fn a_finite_run_of_hits_at_one_instant_is_not_cut_short() {
    let run = run_2d(
        r#"ticks: 1, arena: (min: (0, 0), max: (99, 9)), bodies: [
            (name: "light", shape: Ball(radius: 0.5), position: (0.5, 4)),
            (name: "heavy", shape: Ball(radius: 0.5), position: (1.5, 4), velocity: (-1, 0), mass: 1e6),
        ]"#,
    );
    assert_eq!((run.times("hit").len(), run.events.len()), (3141, 3141));
}

#[test]
fn hits_that_die_away_in_a_corridor_collapse_with_no_jam() {
    let run = run_2d(
        r#"ticks: 3, arena: (min: (0, 0), max: (9, 1)), pairs: [(a: "arena.y+", b: "*", restitution: 0.99)],
        bodies: [(name: "crate", shape: Box(size: (1, 1)), position: (1, 0.5), velocity: (2, 5))]"#,
    );
    let collapsed =
        run.events.iter().filter(|event| matches!(event.kind, EventKind::Hit { collapsed: true, .. }));
    assert_eq!((collapsed.count(), run.times("fit").len(), run.times("limit").len()), (1, 0, 0));
    assert_eq!(run.body("crate").velocity, dvec2(2.0, 0.0));
}

#[test]
fn for_each_figure_the_last_matching_pair_counts() {
    let mut settings = Settings::<DVec2>::default();
    settings.pairs = vec![
        PairRule::new("*", "*").restitution(0.25).friction(0.1),
        PairRule::new("wall", "b*").restitution(0.5),
        PairRule::new("ball", "ball").restitution(1.0),
    ];
    let mut simulation = Simulation::new(settings.clone()).unwrap();
    simulation.spawn(Body::ball(0.5).name("ball").velocity(dvec2(120.0, 60.0)).restitution(0.0));
    simulation.spawn(
        Body::cuboid(dvec2(1.0, 99.0)).name("wall").kind(carom::Kind::Static).position(dvec2(2.0, 0.0)),
    );
    simulation.step().unwrap();
    assert!(simulation.bodies().next().unwrap().velocity.abs_diff_eq(dvec2(-60.0, 42.0), 1e-12));

    settings.pairs.push(PairRule::new("a", "b").restitution(1.5));
    assert!(Simulation::new(settings).unwrap_err().to_string().contains("a pair's restitution"));
    let empty = Scenario::parse(r#"(dimensions: 2, ticks: 1, pairs: [(a: "*", b: "*")])"#);
    assert!(empty.unwrap_err().to_string().contains("sets nothing"));
}

#[test]
fn the_default_rest_speed_warns_once_if_it_swallows_a_scene() {
    let warnings = |speed: f64, more: &str| {
        let text = format!(
            r#"dt: {}, ticks: 300, arena: (min: (0, 0), max: (12, 12)), {more}
            bodies: [(name: "gas", shape: Ball(radius: 0.5), restitution: 0.8, swarm: (count: 50, speed: {speed}))]"#,
            0.1 / speed
        );
        let mut warnings = Vec::new();
        Run::<DVec2>::of(&scenario::<DVec2>(&text), |simulation| {
            warnings.extend_from_slice(simulation.warnings())
        });
        warnings
    };
    assert!(matches!(&warnings(1.4e-3, "")[..], [only] if only.contains("rest_speed")));
    assert!(warnings(1.4, "").is_empty() && warnings(1.4e-3, "rest_speed: 1e-6,").is_empty());
}
