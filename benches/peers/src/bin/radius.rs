//! What the two ideas in `Radius` each gain: the reject on one axis, and the stored R².
//!
//! Every point is tested against every ball. Each ball has a radius of its own, since a compiler
//! would square a shared one outside the loop by itself.
//!
//! `cargo run --release --no-default-features --bin radius`

use std::hint::black_box;

use carom::Vector;
use carom::glam::{DVec2, DVec3};
use carom::index::Radius;
use carom_peers::{Random, cpu_timed, print_header};

/// Few enough to stay in cache, and too many for the processor to learn the branches.
const BALLS: usize = 10_000;
const POINTS: usize = 500;
const ROUNDS: usize = 15;

struct Scene<V> {
    balls: Vec<(V, Radius)>,
    sorted: Vec<(V, Radius)>,
    points: Vec<V>,
}

impl<V: Vector> Scene<V> {
    /// In the unit square or cube.
    fn new(radius: f64) -> Self {
        let mut random = Random::new(1);
        let balls: Vec<(V, Radius)> =
            (0..BALLS).map(|_| (random.uniform(1.0), Radius::new(radius).unwrap())).collect();
        let mut sorted = balls.clone();
        sorted.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        black_box(Self { balls, sorted, points: (0..POINTS).map(|_| random.uniform(1.0)).collect() })
    }

    /// How many pairs pass `test`, and the nanoseconds taken for each pair.
    fn measure(&self, test: impl Fn(Radius, V, V) -> bool) -> (usize, f64) {
        self.time(|point| self.balls.iter().filter(|&&(centre, radius)| test(radius, centre, point)).count())
    }

    /// The same for the balls in order of x, where one reject rules out all that lie beyond it.
    fn measure_sorted(&self) -> (usize, f64) {
        self.time(|point| {
            let first =
                self.sorted.partition_point(|(centre, radius)| point[0] - centre[0] > radius.length());
            let near = self.sorted[first..]
                .iter()
                .take_while(|(centre, radius)| centre[0] - point[0] <= radius.length());
            near.filter(|&&(centre, radius)| radius.reaches(centre, point)).count()
        })
    }

    #[inline(never)]
    fn time(&self, count_around: impl Fn(V) -> usize) -> (usize, f64) {
        let (count, milliseconds) = cpu_timed(|| self.points.iter().copied().map(count_around).sum());
        (count, milliseconds * 1e6 / (BALLS * POINTS) as f64)
    }
}

fn compare<V: Vector>(radius: f64) {
    let scene = Scene::<V>::new(radius);
    let mut best = [f64::INFINITY; 5];
    for _ in 0..ROUNDS {
        let results = [
            scene.measure(|radius, a, b| (a - b).length() <= radius.length()),
            scene.measure(|radius, a, b| (a - b).length_squared() <= radius.length() * radius.length()),
            scene.measure(|radius, a, b| (a - b).length_squared() <= radius.squared()),
            scene.measure(Radius::reaches),
            scene.measure_sorted(),
        ];
        assert!(results.iter().all(|&(count, _)| count == results[0].0), "the tests disagree");
        best = std::array::from_fn(|way| best[way].min(results[way].1));
    }
    let (rejected, _) = scene.measure(|radius, a, b| (a[0] - b[0]).abs() > radius.length());
    let [root, squaring, stored, both, sorted] = best;
    println!(
        "| {}D, {:.1}% | {root:.2} | {squaring:.2} | {stored:.2} | {both:.2} | {sorted:.3} | {:.2}x | {:.2}x | {:.1}x |",
        V::DIM,
        100.0 * rejected as f64 / (BALLS * POINTS) as f64,
        squaring / stored,
        stored / both,
        stored / sorted
    );
}

fn main() {
    print_header(
        "rejected by the axis | root | R × R | stored R² | axis first | axis first, sorted | gain of R² | of the axis | of the axis, sorted",
    );
    let radii = [0.001, 0.025, 0.3];
    radii.into_iter().for_each(compare::<DVec2>);
    radii.into_iter().for_each(compare::<DVec3>);
}
