//! The whole tick of a gas of elastic balls, on one thread.
//!
//! `cargo bench --bench tick -- 3d/gas/100000$` runs one case.

mod harness;
mod scenes;

use carom::glam::{DVec2, DVec3};
use carom::{Simulation, Vector};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use scenes::balls::{Balls, SETTLING_TICKS};

fn main() {
    let Some(mut criterion) = harness::criterion() else { return };
    gases::<DVec2>(&mut criterion);
    gases::<DVec3>(&mut criterion);
    criterion.final_summary();
}

fn gases<V: Vector>(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group(format!("tick/{}d", V::DIM));
    group.sampling_mode(SamplingMode::Flat);
    let thin = harness::COUNTS.map(|count| ("gas", count, Balls::<V>::gas(count)));
    let dense = [10_000, 100_000].map(|count| ("dense_gas", count, Balls::dense_gas(count)));
    for (name, count, balls) in thin.into_iter().chain(dense) {
        // Built only if the filter selects the case.
        let mut simulation = None;
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(BenchmarkId::new(name, count), |bencher| {
            let simulation = simulation.get_or_insert_with(|| settled(&balls));
            bencher.iter(|| simulation.step().expect("the gas is valid"));
        });
    }
}

fn settled<V: Vector>(balls: &Balls<V>) -> Simulation<V> {
    let mut simulation = balls.simulation(1);
    (0..SETTLING_TICKS).try_for_each(|_| simulation.step()).expect("the gas is valid");
    simulation
}
