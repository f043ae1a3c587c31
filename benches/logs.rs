//! The cost of writing and comparing logs: `cargo bench --bench logs [-- EVENTS]`.
//!
//! It prints the tables of `docs/logs.md`. The largest logs take 5 GB of disk while it runs.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use carom::Scenario;
use carom::glam::DVec2;
use serde_json::Value;

/// Set in a child process that is to act as `carom` and then tell its peak memory.
const AS_CAROM: &str = "CAROM_BENCH_CHILD";

/// Each time is the best of this many.
const RUNS: usize = 3;

/// The place of the first difference.
const EARLY: u64 = 10;

/// One ball that rattles in its arena, so that a hit costs the simulator as little as it can.
const RATTLE: &str = r#"(dimensions: 2, ticks: 1000, arena: (min: (0, 0), max: (1.1, 1.3)),
    bodies: [(name: "ball", shape: Ball(radius: 0.5), position: (0.55, 0.6), velocity: (12345.6, 7890.1))])"#;

/// How log B relates to log A.
#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Same,
    OneExtra,
    Nudged,
    Unrelated,
}

/// The row's name, the variant, the flags of `carom diff` and its exit status.
const CASES: [(&str, Variant, &[&str], i32); 5] = [
    ("the same", Variant::Same, &[], 0),
    ("one extra event, early", Variant::OneExtra, &[], 1),
    ("every event nudged, within `--tolerance`", Variant::Nudged, &["--tolerance", "1e-6"], 0),
    ("every event nudged, exact", Variant::Nudged, &[], 1),
    ("unrelated after ten events", Variant::Unrelated, &[], 1),
];

fn main() -> ExitCode {
    if std::env::var_os(AS_CAROM).is_some() {
        let status = carom::cli::main();
        eprint!("{}", peak_memory().unwrap_or("unknown".into()));
        return status;
    }
    let events = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000_000);
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    measure_writing(folder.path());
    measure_diffs(folder.path(), events);
    ExitCode::SUCCESS
}

fn measure_writing(folder: &Path) {
    fs::write(folder.join("rattle.ron"), RATTLE).unwrap();
    let scenario = Scenario::parse(RATTLE).unwrap();
    let mut hits = 0;
    let bare = best_seconds(|| {
        let mut simulation = scenario.simulation::<DVec2>().unwrap();
        hits = 0;
        for _ in 0..scenario.ticks() {
            simulation.step().unwrap();
            hits += simulation.events().len();
        }
    });
    let logged =
        best_seconds(|| drop(carom(folder, &["run", "rattle.ron", "--quiet", "-o", "/dev/null"], 0)));
    let [bare, logged] = [bare, logged].map(|seconds| seconds * 1e9 / hits as f64);
    println!("{hits} hits: {bare:.0} ns each with no log, {logged:.0} ns with one.");
    println!("Writing alone: {:.1} million events a second.\n", 1e3 / (logged - bare));
}

fn measure_diffs(folder: &Path, events: u64) {
    println!("| log B, of {events} events | parse | diff | ratio | peak memory | at 10 times the events |");
    println!("|---|---|---|---|---|---|");
    write_log(&folder.join("a"), events, Variant::Same);
    write_log(&folder.join("long-a"), 10 * events, Variant::Same);
    for (name, variant, flags, status) in CASES {
        let diff = |a| carom(folder, &[&["diff", a, "b"], flags].concat(), status);
        write_log(&folder.join("b"), events, variant);
        let parsing = best_seconds(|| ["a", "b"].iter().for_each(|log| parse(&folder.join(log))));
        let mut memory = String::new();
        let diffing = best_seconds(|| memory = diff("a"));
        write_log(&folder.join("b"), 10 * events, variant);
        let (ratio, long_memory) = (diffing / parsing, diff("long-a"));
        println!("| {name} | {parsing:.2} s | {diffing:.2} s | {ratio:.2} | {memory} | {long_memory} |");
    }
}

/// The baseline: each line into a `serde_json::Value`.
fn parse(log: &Path) {
    let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, File::open(log).unwrap()), String::new());
    while reader.read_line(&mut line).unwrap() > 0 {
        black_box(serde_json::from_str::<Value>(&line).unwrap());
        line.clear();
    }
}

/// A log of hits like those of a gas of 100,000 balls.
fn write_log(path: &Path, events: u64, variant: Variant) {
    let mut log = BufWriter::new(File::create(path).unwrap());
    let ticks = events / 1000 + 1;
    writeln!(
        log,
        r#"{{"event":"start","format":"carom-log","version":1,"dimensions":2,"dt":0.01,"ticks":{ticks}}}"#
    )
    .unwrap();
    for index in 0..events {
        if index == EARLY && variant == Variant::OneExtra {
            write_hit(&mut log, index, 1, 0.0);
        }
        let history = if index >= EARLY && variant == Variant::Unrelated { 2 } else { 0 };
        write_hit(&mut log, index, history, if variant == Variant::Nudged { 1e-9 } else { 0.0 });
    }
    let count = events + u64::from(variant == Variant::OneExtra);
    writeln!(log, r#"{{"event":"finish","ticks":{ticks},"events":{count},"state":"0"}}"#).unwrap();
    log.flush().unwrap();
}

fn write_hit(log: &mut impl Write, index: u64, history: u128, nudge: f64) {
    use rand_pcg::rand_core::Rng;

    let mut random = rand_pcg::Pcg64::new(index.into(), history);
    let [a, b, within, x, y, across, speed] = [(); 7].map(|()| random.next_u64() as f64 / u64::MAX as f64);
    let (tick, time) = (index / 1000 + 1, (index as f64 + within) * 1e-5 + nudge);
    let (a, b, x, along) = ((a * 1e5) as u32, (b * 1e5) as u32, x + nudge, (1.0 - across * across).sqrt());
    write!(
        log,
        r#"{{"event":"hit","tick":{tick},"time":{time},"a":"gas[{a}]","b":"gas[{b}]","point":[{x},{y}],"#
    )
    .unwrap();
    writeln!(log, r#""normal":[{along},{across}],"speed":{speed},"impulse":{speed},"tunnel":false}}"#)
        .unwrap();
}

/// Runs `carom` in `folder`, checks its exit status, and returns its peak memory.
fn carom(folder: &Path, arguments: &[&str], status: i32) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.env(AS_CAROM, "1").args(arguments).current_dir(folder).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{stderr}");
    stderr
}

/// The most memory that this process has had resident, on Linux.
fn peak_memory() -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(format!("{:.1} MiB", kibibytes / 1024.0))
}

fn best_seconds(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64()
    };
    (0..RUNS).map(time).fold(f64::INFINITY, f64::min)
}
