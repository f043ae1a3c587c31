//! The broad phase on one thread, beside a plain scalar one-axis sweep. Moving the boxes is not timed.
//!
//! `cargo bench --bench broad_phase -- 3d/gas/carom/100000$` runs one case.

mod harness;
mod scenes;

use std::hint::black_box;
use std::time::{Duration, Instant};

use carom::Vector;
use carom::broad_phase::{BroadPhase, Method, Simd};
use carom::glam::{DVec2, DVec3};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput};
use scenes::baseline::OneAxisSweep;
use scenes::boxes::{Boxes, Layout};

fn main() {
    let Some(mut criterion) = harness::criterion() else { return };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    one_thread.build_global().expect("no pool has started yet");
    for layout in Layout::SIX.into_iter().chain([Layout::GasAndFar, Layout::GasAndWide]) {
        scene::<DVec2>(&mut criterion, layout);
        scene::<DVec3>(&mut criterion, layout);
    }
    criterion.final_summary();
}

fn scene<V: Vector>(criterion: &mut Criterion, layout: Layout) {
    let mut group = criterion.benchmark_group(format!("broad_phase/{}d/{}", V::DIM, layout.name()));
    group.sampling_mode(SamplingMode::Flat);
    let counts: &[usize] = if layout == Layout::Gas { &harness::COUNTS } else { &[100_000] };
    for &count in counts {
        group.throughput(Throughput::Elements(count as u64));
        let mut carom = BroadPhase::<V>::new(Method::Sweep, Simd::Auto);
        case(&mut group, "carom", layout, count, |boxes| boxes.pairs_from(&mut carom).len());

        // There the baseline takes seconds a tick.
        if layout == Layout::Plane || (V::DIM == 3 && count > 100_000) {
            continue;
        }
        let (mut baseline, mut pairs) = (OneAxisSweep::<V>::default(), Vec::new());
        case(&mut group, "baseline", layout, count, |boxes| {
            pairs.clear();
            baseline.find_pairs(&boxes.bodies, &mut pairs);
            pairs.len()
        });
    }
}

/// Builds the scene only if the filter selects the case.
fn case<V: Vector>(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    layout: Layout,
    count: usize,
    mut count_pairs: impl FnMut(&Boxes<V>) -> usize,
) {
    let mut boxes = None;
    group.bench_function(BenchmarkId::new(name, count), |bencher| {
        let boxes = boxes.get_or_insert_with(|| Boxes::new(layout, count));
        let mut tick = || {
            boxes.advance();
            let start = Instant::now();
            black_box(count_pairs(boxes));
            start.elapsed()
        };
        bencher.iter_custom(|ticks| (0..ticks).map(|_| tick()).sum::<Duration>());
    });
}
