//! The three broad phases by box size and crowding, on one thread: time a tick, the cost of moving
//! one box, and memory.
//!
//! `cargo run --release --no-default-features --bin methods`

use carom::broad_phase::Method;
use carom::broad_phase::bare::Bare;
use carom::glam::{DVec2, DVec3};
use carom::{Aabb, Vector};
use carom_peers::{Random, cpu_timed, print_header};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const METHODS: [Method; 3] = [Method::Sweep, Method::Neighbours, Method::Pixels];
const BOXES: usize = 50_000;
/// The share of boxes that have the larger side. The rest have side 1, and so does the median box.
const LARGE_SHARE: f64 = 0.4;
/// The side of a pixel: twice that of the median box.
const PIXEL: f64 = 2.0;
const TICKS: usize = 12;
/// How far every box moves in a tick.
const STEP: f64 = 0.1;
/// How many boxes move again within a tick, and how far.
const UPDATES: usize = 2_000;
const JUMP: f64 = 1.0;

#[derive(Clone)]
struct Scene<V> {
    boxes: Vec<Aabb<V>>,
    headings: Vec<V>,
}

impl<V: Vector> Scene<V> {
    /// Uniform boxes in an arena of the size at which each overlaps `neighbours` others on an axis.
    fn new(large_side: f64, neighbours: f64) -> Self {
        let mut random = Random::new(1);
        let arena = 2.0 * (1.0 + LARGE_SHARE * (large_side - 1.0)) * BOXES as f64 / neighbours;
        let place = |id: usize| {
            let side = if (id as f64) < LARGE_SHARE * BOXES as f64 { large_side } else { 1.0 };
            let corner: V = random.uniform(arena);
            Aabb::new(corner, corner + V::from_fn(|_| side))
        };
        let boxes = (0..BOXES).map(place).collect();
        Self { boxes, headings: (0..BOXES).map(|_| random.heading(1.0)).collect() }
    }

    fn moved(&self, id: usize, distance: f64) -> Aabb<V> {
        let (area, offset) = (self.boxes[id], self.headings[id] * distance);
        Aabb::new(area.min + offset, area.max + offset)
    }

    fn cells_per_box(&self) -> f64 {
        let cells = |area: &Aabb<V>| -> f64 {
            (0..V::DIM)
                .map(|axis| (area.max[axis] / PIXEL).floor() - (area.min[axis] / PIXEL).floor() + 1.0)
                .product()
        };
        self.boxes.iter().map(cells).sum::<f64>() / BOXES as f64
    }
}

struct Costs {
    tick_ms: f64,
    update_ns: f64,
    bytes_per_box: f64,
    /// Over all ticks. Every method must find the same.
    pairs: usize,
}

/// Times are the best over the ticks.
fn measure<V: Vector>(method: Method, mut scene: Scene<V>) -> Costs {
    let (mut index, mut pairs) = (Bare::new(method, BOXES), Vec::new());
    let mut costs = Costs { tick_ms: f64::INFINITY, update_ns: f64::INFINITY, bytes_per_box: 0.0, pairs: 0 };
    let heap_before = HEAP.current_usage();
    for _ in 0..TICKS {
        scene.boxes = (0..BOXES).map(|id| scene.moved(id, STEP)).collect();
        pairs.clear();
        costs.tick_ms = costs.tick_ms.min(cpu_timed(|| index.find_pairs(&scene.boxes, &mut pairs)).1);
        costs.pairs += pairs.len();
        let jumpers = (0..BOXES).step_by(BOXES / UPDATES);
        let ((), milliseconds) =
            cpu_timed(|| jumpers.for_each(|id| index.update(id as u32, &scene.moved(id, JUMP))));
        costs.update_ns = costs.update_ns.min(milliseconds * 1e6 / UPDATES as f64);
    }
    drop(pairs);
    costs.bytes_per_box = (HEAP.current_usage() - heap_before) as f64 / BOXES as f64;
    costs
}

fn compare<V: Vector>(large_sides: [f64; 3]) {
    for large_side in large_sides {
        for neighbours in [1.0, 16.0, 256.0] {
            let scene = Scene::<V>::new(large_side, neighbours);
            let costs = METHODS.map(|method| measure(method, scene.clone()));
            assert!(costs.iter().all(|each| each.pairs == costs[0].pairs), "the methods disagree");
            let column = |show: fn(&Costs) -> String| costs.each_ref().map(show).join(" / ");
            println!(
                "| {}D, side {large_side} | {:.1} | {neighbours} | {} | {} | {} |",
                V::DIM,
                scene.cells_per_box(),
                column(|costs| format!("{:.1}", costs.tick_ms)),
                column(|costs| format!("{:.0}", costs.update_ns)),
                column(|costs| format!("{:.0}", costs.bytes_per_box)),
            );
        }
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    println!("Costs are for sweep / neighbours / pixels.");
    print_header("large boxes | cells a box | neighbours a box | tick, ms | update, ns | bytes a box");
    compare::<DVec2>([1.0, 4.0, 12.0]);
    compare::<DVec3>([1.0, 3.0, 5.0]);
}
