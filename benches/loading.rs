//! The time from a scenario's text to its simulation, by the size of the scenario. It prints the table
//! in `docs/scenarios.md`.

use std::time::Instant;

use carom::Scenario;
use carom::glam::{DVec2, DVec3};

const RUNS: usize = 3;

/// Bodies listed one by one, with a wildcard pattern in the script for every tenth.
fn listed(count: u32, ticks: u64) -> String {
    let body = |n| {
        format!(
            "(name: \"b{n}.\", shape: Ball(radius: 0.4), position: ({}, {}), velocity: (1, 0.5)),\n",
            n % 300,
            n / 300
        )
    };
    let action = |n| format!("SetVelocity(at: 1, body: \"b{n}.*\", velocity: (0, 0)),\n");
    let (bodies, script): (String, String) =
        ((0..count).map(body).collect(), (0..count).step_by(10).map(action).collect());
    format!("(dimensions: 2, ticks: {ticks}, bodies: [\n{bodies}], script: [\n{script}])")
}

/// One swarm of balls a unit wide, which fill `percent` of the arena.
fn swarm(dimensions: usize, count: u32, percent: u32) -> String {
    let ball = std::f64::consts::PI / if dimensions == 2 { 4.0 } else { 6.0 };
    let side = (f64::from(count) * ball * 100.0 / f64::from(percent)).powf(1.0 / dimensions as f64);
    let (min, max) = (vec![0.0; dimensions], vec![side; dimensions]);
    format!(
        "(dimensions: {dimensions}, ticks: 1, arena: (min: {min:?}, max: {max:?}),
          bodies: [(name: \"gas\", shape: Ball(radius: 0.5), swarm: (count: {count}, speed: 6))])"
    )
}

fn load(text: &str) {
    let scenario = Scenario::parse(text).unwrap();
    match scenario.dimensions() {
        2 => drop(scenario.simulation::<DVec2>().unwrap()),
        _ => drop(scenario.simulation::<DVec3>().unwrap()),
    }
}

/// The seconds that this thread has run, which other work on the machine hardly changes. Linux only.
fn processor_seconds() -> Option<f64> {
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(statistics.split(' ').next()?.parse::<f64>().ok()? / 1e9)
}

fn seconds_to_load(text: &str) -> f64 {
    let (wall, before) = (Instant::now(), processor_seconds());
    load(text);
    processor_seconds().zip(before).map_or(wall.elapsed().as_secs_f64(), |(after, before)| after - before)
}

fn row(name: &str, text: &str) {
    let best = (0..RUNS).map(|_| seconds_to_load(text)).fold(f64::INFINITY, f64::min);
    println!("| {name} | {best:.2} |");
}

fn main() {
    // `cargo test --benches` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    println!("| scenario | seconds |\n|---|---|");
    row("10,000 listed bodies", &listed(10_000, 600));
    row("100,000 listed bodies", &listed(100_000, 600));
    row("The same, for ten times as many ticks", &listed(100_000, 6_000));
    for (dimensions, percent) in [(2, 15), (3, 5), (2, 40), (3, 30)] {
        let name = format!("A swarm of 1,000,000 balls, {dimensions}D, {percent}% full");
        row(&name, &swarm(dimensions, 1_000_000, percent));
    }
}
