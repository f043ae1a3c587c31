//! What `.ci/wasm` runs. A panic is a trap, which fails it.

use carom::glam::DVec2;
use carom::{Scenario, Simulation};

fn after_a_tick(text: &str) -> Simulation<DVec2> {
    let mut simulation = Scenario::parse(text).unwrap().simulation().unwrap();
    simulation.step().unwrap();
    simulation
}

#[unsafe(no_mangle)]
extern "C" fn first_hit() -> f64 {
    after_a_tick(include_str!("../../../../scenarios/bullet.ron")).events()[0].time
}

/// So many bodies would be shared between threads.
#[unsafe(no_mangle)]
extern "C" fn crowd_events() -> usize {
    let gas = r#"(dimensions: 2, ticks: 1, arena: (min: (0, 0), max: (150, 150)),
        bodies: [(name: "gas", shape: Ball(radius: 0.5), swarm: (count: 5000, speed: 9))])"#;
    after_a_tick(gas).events().len()
}
