//! The time from a scenario's text to its simulation, by the size of the scenario.

use carom::Scenario;
use carom::glam::{DVec2, DVec3};
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};

/// Bodies listed one by one, each named by a wildcard pattern in the script.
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

fn loading(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("loading");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let mut measure = |name: &str, count: u32, text: String| {
        group.bench_function(BenchmarkId::new(name, count), |bencher| bencher.iter(|| load(&text)));
    };
    for count in [10_000, 100_000] {
        measure("listed", count, listed(count, 600));
    }
    measure("listed, ten times the ticks", 100_000, listed(100_000, 6_000));
    for (dimensions, percent) in [(2, 15), (3, 5), (2, 40), (3, 30)] {
        let name = format!("{dimensions}D swarm, {percent} percent full");
        measure(&name, 1_000_000, swarm(dimensions, 1_000_000, percent));
    }
}

criterion_group!(benches, loading);
criterion_main!(benches);
