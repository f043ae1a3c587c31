//! What the criterion benchmarks of scenes have in common.

use std::time::Duration;

use criterion::Criterion;

/// The sizes at which a gas is measured.
pub const COUNTS: [usize; 4] = [1_000, 10_000, 100_000, 1_000_000];

/// Criterion, set for slow iterations. `None` under `cargo test --all-targets`, which would
/// otherwise build every scene without optimisation.
pub fn criterion() -> Option<Criterion> {
    std::env::args().any(|argument| argument == "--bench").then(|| {
        Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_secs(1))
            .measurement_time(Duration::from_secs(3))
            .configure_from_args()
    })
}
