//! Tests of the loader as a whole.

mod building;
mod doubts;
mod forgiving;
mod grammar;
mod mutated;
mod refusals;

use glam::DVec2;

use super::{Scenario, ScenarioError};
use crate::geometry::Vector;

/// A saved scenario that uses every field of version 1.
const EVERY_FIELD: &str = include_str!("../../../tests/fixtures/scenario_v1.ron");

/// A 2D scenario of one tick, with `fields` on its second line.
fn with_fields(fields: &str) -> String {
    format!("(dimensions: 2, ticks: 1,\n{fields}\n)")
}

/// As [`with_fields`], for one ball called `ball`.
fn with_ball(fields: &str) -> String {
    with_fields(&format!(r#"bodies: [(name: "ball", shape: Ball(radius: 1), {fields})]"#))
}

fn parsed(text: &str) -> Scenario {
    Scenario::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// Reads and builds a scenario of either dimension.
fn build(text: &str) -> Result<(), ScenarioError> {
    let scenario = Scenario::parse(text)?;
    match scenario.dimensions() {
        2 => scenario.simulation::<DVec2>().map(drop),
        _ => scenario.simulation::<glam::DVec3>().map(drop),
    }
}

/// The events and the final bodies of a whole run, without their entities.
fn outcome<V: Vector>(scenario: &Scenario) -> String {
    let mut simulation = scenario.simulation::<V>().unwrap();
    let mut lines = Vec::new();
    for _ in 0..scenario.ticks() {
        simulation.step().unwrap();
        let names = |pair: &crate::sim::Pair| format!("{} {}", pair.a.name, pair.b.name);
        lines.extend(
            simulation.events().iter().map(|event| format!("{} {:?}", event.time, event.pair().map(names))),
        );
    }
    lines.extend(
        simulation.bodies().map(|body| format!("{} {:?} {:?}", body.name, body.position, body.velocity)),
    );
    lines.join("\n")
}
