//! carom against parry, broccoli and Rapier on the same bodies, as Markdown tables.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml -- [SECTION]... [--carom-only]`

mod broad_phases;
mod finders;
mod memory;
mod parry;
mod race;
mod rapier;
mod scaling;
#[path = "../../../../scenes/mod.rs"]
mod scenes;
mod ticks;
mod truth;

use std::process::ExitCode;

use carom::glam::{DVec2, DVec3};

/// The number of bodies, wherever a table does not give another.
const BODIES: usize = 100_000;
const MILLION: usize = 1_000_000;

/// Whether the other crates take part.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Everyone,
    CaromOnly,
}

/// One table.
struct Section {
    name: &'static str,
    title: &'static str,
    columns: &'static str,
    /// What prints its rows for 2D, and for 3D.
    rows: [fn(Field); 2],
}

macro_rules! both_dimensions {
    ($module:ident::$rows:ident) => {
        [$module::$rows::<DVec2>, $module::$rows::<DVec3>]
    };
}

const PEER_COLUMNS: &str =
    "scene | carom | parry, exact | parry, margin | parry, reinserting | broccoli | best peer / carom";

const SECTIONS: &[Section] = &[
    Section {
        name: "scenes",
        title: "Broad phase, 100,000 bodies",
        columns: PEER_COLUMNS,
        rows: both_dimensions!(broad_phases::six_scenes),
    },
    Section {
        name: "million",
        title: "Broad phase, 1,000,000 bodies",
        columns: PEER_COLUMNS,
        rows: both_dimensions!(broad_phases::million),
    },
    Section {
        name: "baseline",
        title: "Broad phase against a scalar one-axis sweep, 100,000 bodies",
        columns: "scene | carom | baseline | baseline / carom",
        rows: both_dimensions!(broad_phases::baseline),
    },
    Section {
        name: "tick",
        title: "Whole tick, 100,000 elastic balls",
        columns: "scene | carom | Rapier | Rapier / carom",
        rows: both_dimensions!(ticks::against_rapier),
    },
    Section {
        name: "threads",
        title: "Two threads against one, gas of 100,000",
        columns: "work | one thread | two threads | speed-up",
        rows: both_dimensions!(scaling::threads),
    },
    Section {
        name: "growth",
        title: "Time a body, gas of 1,000,000 against 100,000",
        columns: "work | 100,000 | 1,000,000 | ratio a body",
        rows: both_dimensions!(scaling::growth),
    },
    Section {
        name: "outliers",
        title: "Gas of 100,000 with one body at 1e12, or one a billion wide",
        columns: "work | gas | with far body | with wide body | far / gas | wide / gas",
        rows: both_dimensions!(scaling::outliers),
    },
    Section {
        name: "dense",
        title: "Dense gas",
        columns: "scene | balls | tick | hits a tick | hits a second",
        rows: both_dimensions!(ticks::dense),
    },
    Section {
        name: "memory",
        title: "Peak resident memory, gas of 1,000,000 balls",
        columns: "scene | bytes a body",
        rows: both_dimensions!(memory::peak),
    },
];

fn main() -> ExitCode {
    if memory::run_if_child() {
        return ExitCode::SUCCESS;
    }
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word == "--carom-only");
    let field = if flags.is_empty() { Field::Everyone } else { Field::CaromOnly };
    let known: Vec<&str> = SECTIONS.iter().map(|section| section.name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("unknown argument `{unknown}`: give --carom-only, or any of {}", known.join(", "));
        return ExitCode::from(2);
    }

    println!(
        "Times are milliseconds a tick, on one thread unless stated: the mean of each one's best round."
    );
    let is_chosen = |section: &&Section| names.is_empty() || names.iter().any(|name| name == section.name);
    for section in SECTIONS.iter().filter(is_chosen) {
        println!("\n### {}", section.title);
        carom_peers::print_header(section.columns);
        section.rows.iter().for_each(|print_rows| print_rows(field));
    }
    ExitCode::SUCCESS
}
