//! What a scenario says is what its simulation does.

use glam::{DVec2, DVec3};

use super::{EVERY_FIELD, outcome, parsed, with_ball};
use crate::sim::{Friction, Mass, Restitution};

/// The names of the bodies after each tick of a second.
fn names_by_second(bodies: &str, ticks: u64) -> Vec<String> {
    let scenario = parsed(&format!("(dimensions: 2, dt: 1, ticks: {ticks}, bodies: [{bodies}])"));
    let mut simulation = scenario.simulation::<DVec2>().unwrap();
    let step = |_| {
        simulation.step().unwrap();
        simulation.bodies().map(|body| body.name.to_string()).collect::<Vec<_>>().join(" ")
    };
    (0..ticks).map(step).collect()
}

#[test]
fn the_saved_version_1_scenario_reaches_the_world() {
    let scenario = parsed(EVERY_FIELD);
    assert_eq!((scenario.ticks(), scenario.golden(), scenario.expectations().len()), (25, false, 7));
    let simulation = scenario.simulation::<DVec2>().unwrap();
    let settings = simulation.settings();
    assert_eq!(
        (settings.dt, settings.gravity.y, settings.slop, settings.rest_speed),
        (0.02, -10.0, Some(0.001), Some(0.01))
    );
    assert_eq!(settings.arena.map(|arena| (arena.restitution, arena.friction)), Some((0.9, 0.1)));
    let entity = simulation.bodies().find(|body| body.name == "crate").unwrap().entity;
    let mut query = simulation.world().query_one::<(&Mass, &Restitution, &Friction)>(entity);
    assert_eq!(query.get().unwrap(), (&Mass(1.0), &Restitution(0.5), &Friction(0.4)));
}

#[test]
fn the_wrong_vector_type_is_an_error() {
    let error = parsed(&with_ball("")).simulation::<DVec3>().err().unwrap();
    assert_eq!(error.to_string(), "scenario: it has 2 dimensions, not 3");
}

#[test]
fn a_stream_spawns_one_body_an_interval_until_it_despawns() {
    let drip = r#"(name: "d", shape: Ball(radius: 1), velocity: (9, 0), spawn: 0.5, despawn: 3.2,
        swarm: (count: 9, every: 1, region: (min: (0, 0), max: (0, 0))))"#;
    assert_eq!(names_by_second(drip, 5), ["d[0]", "d[0] d[1]", "d[0] d[1] d[2]", "", ""]);
}

#[test]
fn a_member_due_at_the_despawn_but_for_rounding_never_comes() {
    // 0.1 + 3 * 0.3 is the float just below 1.
    let drip = r#"(name: "d", shape: Ball(radius: 1), sensor: true, spawn: 0.1, despawn: 1,
        swarm: (count: 4, every: 0.3, region: (min: (0, 0), max: (0, 0))))"#;
    assert_eq!(names_by_second(drip, 2), ["", ""]);
}

#[test]
fn a_later_member_waits_until_its_place_is_clear() {
    let bodies = r#"(name: "lid", shape: Ball(radius: 1), kind: Static, despawn: 2.5),
        (name: "d", shape: Ball(radius: 1), spawn: 0.5, swarm: (count: 1, region: (min: (0, 0), max: (0, 0))))"#;
    assert_eq!(names_by_second(bodies, 4), ["lid", "lid", "d[0]", "d[0]"]);
}

#[test]
fn the_seed_can_be_replaced() {
    let mut scenario = parsed(EVERY_FIELD);
    let before = outcome::<DVec2>(&scenario);
    scenario.set_seed(7);
    assert_ne!(outcome::<DVec2>(&scenario), before);
    assert_eq!(
        outcome::<DVec2>(&scenario),
        outcome::<DVec2>(&parsed(&EVERY_FIELD.replace("seed: 6", "seed: 7")))
    );
}

#[test]
fn the_examples_in_the_reference_build() {
    let blocks = include_str!("../../../docs/scenarios.md").split("```ron\n").skip(1);
    let examples: Vec<_> = blocks.filter_map(|block| block.split("```").next()).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        super::build(example).unwrap_or_else(|error| panic!("{error}"));
        assert!(parsed(example).warnings().is_empty(), "{example}");
    }
}
