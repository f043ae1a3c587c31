//! carom against parry, broccoli, Rapier, Box2D and Box3D on the same bodies, as Markdown tables.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml -- [SECTION]... [--carom-only]`
//!
//! The sections `piles` and `heaps` also take `--peers-only`, and words that choose among their rows. For one cell:
//! `piles 2d boxes 2000 --carom-only`.

mod broad_phases;
mod distances;
mod memory;
mod peer;
mod piles;
mod rays;
mod referee;
mod scaling;
mod spin;
mod terrain;
mod ticks;

use std::process::ExitCode;

use carom::glam::{DVec2, DVec3};

/// The number of bodies, wherever a table does not give another.
const BODIES: usize = 100_000;
const MILLION: usize = 1_000_000;

/// Who takes part.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Everyone,
    CaromOnly,
    PeersOnly,
}

/// What the arguments ask for.
struct Options {
    /// None stands for all.
    sections: Vec<String>,
    field: Field,
    /// Some of [`piles::FILTERS`].
    filters: Vec<String>,
}

impl Options {
    fn parse(words: impl Iterator<Item = String>) -> Result<Self, String> {
        let names: Vec<&str> = SECTIONS.iter().map(|section| section.name).collect();
        let mut options = Self { sections: Vec::new(), field: Field::Everyone, filters: Vec::new() };
        for word in words {
            match word.as_str() {
                "--carom-only" => options.field = Field::CaromOnly,
                "--peers-only" => options.field = Field::PeersOnly,
                name if names.contains(&name) => options.sections.push(word),
                filter if piles::FILTERS.contains(&filter) => options.filters.push(word),
                _ => {
                    let [names, filters] = [names.join(", "), piles::FILTERS.join(", ")];
                    return Err(format!(
                        "unknown argument `{word}`: give --carom-only, or any of {names}; \
                         piles and heaps also take --peers-only, {filters}"
                    ));
                }
            }
        }
        let can_choose = options.sections == ["piles"] || options.sections == ["heaps"];
        if (options.field == Field::PeersOnly || !options.filters.is_empty()) && !can_choose {
            return Err(
                "--peers-only and the choice of rows need `piles` or `heaps` as the only section".into()
            );
        }
        Ok(options)
    }

    fn includes(&self, section: &Section) -> bool {
        self.sections.is_empty() || self.sections.iter().any(|name| name == section.name)
    }
}

/// One table.
struct Section {
    name: &'static str,
    title: &'static str,
    columns: &'static str,
    /// What prints its rows.
    rows: fn(&Options),
}

macro_rules! both_dimensions {
    ($module:ident::$rows:ident) => {
        |options| {
            $module::$rows::<DVec2>(options.field);
            $module::$rows::<DVec3>(options.field);
        }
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
        title: "Whole tick, elastic balls",
        columns: "scene | bodies | carom | deflected | energy | Rapier | deflected | energy | Rapier / carom",
        rows: both_dimensions!(ticks::against_rapier),
    },
    Section {
        name: "piles",
        title: "Piles: seconds of processor time for 600 ticks, and the worst overlap in body widths",
        columns: piles::COLUMNS,
        rows: piles::locked,
    },
    Section {
        name: "heaps",
        title: "Heaps that turn, as for the piles",
        columns: piles::COLUMNS,
        rows: piles::heaps,
    },
    Section {
        name: "joints",
        title: "Hinges: seconds of processor time for 600 ticks, and the worst distance between the ends of one",
        columns: "scene | bodies | carom | error | Rapier | error | Box2D | error | Rapier / carom",
        rows: piles::joints,
    },
    Section {
        name: "heap-threads",
        title: "Two threads against one, seconds for a heap of 10,000",
        columns: "scene | one thread | two threads | speed-up",
        rows: both_dimensions!(piles::threads),
    },
    Section {
        name: "misses",
        title: "Constructed contacts of turning bodies that each engine misses",
        columns: "scene | degrees a second, up to | contacts | carom | Rapier",
        rows: both_dimensions!(spin::misses),
    },
    Section {
        name: "spin",
        title: "Whole tick, elastic boxes that turn",
        columns: "scene | bodies | carom | deflected | energy | Rapier | deflected | energy | Rapier / carom",
        rows: both_dimensions!(spin::gas),
    },
    Section {
        name: "mesh",
        title: "Milliseconds to load a million triangles",
        columns: "from | carom | parry, from memory | parry / carom",
        rows: terrain::loading,
    },
    Section {
        name: "terrain",
        title: "Whole tick, 10,000 balls on 100,000 triangles",
        columns: "carom | bounces | Rapier | bounces | Rapier / carom",
        rows: terrain::bouncing,
    },
    Section {
        name: "hulls",
        title: "Microseconds for the distance of two hulls",
        columns: "scene | corners | carom | mean gap | parry | mean gap | parry / carom",
        rows: distances::hulls,
    },
    Section {
        name: "clearance",
        title: "Milliseconds for the least gap of two meshes in three seconds",
        columns: "scene | carom, exact | gap | parry, sampled | gap | parry / carom",
        rows: distances::swing,
    },
    Section {
        name: "rollback",
        title: "A checkpoint and a restore of an awake pile of 10,000",
        columns: "scene | a tick | checkpoint and restore | that tick again | tick / both",
        rows: both_dimensions!(piles::rollback),
    },
    Section {
        name: "referee",
        title: "A second of Rapier, judged by `Reported`",
        columns: "scene | CCD | finding",
        rows: referee::rows,
    },
    Section {
        name: "threads",
        title: "Two threads against one, gas of 100,000",
        columns: "work | one thread | two threads | speed-up",
        rows: both_dimensions!(scaling::threads),
    },
    Section {
        name: "statics",
        title: "Whole tick of 1,000 balls among static boxes",
        columns: "scene | among 10,000 | among 1,000,000 | ratio",
        rows: both_dimensions!(scaling::statics),
    },
    Section {
        name: "revival",
        title: "Milliseconds for a restore that brings every body back",
        columns: "scene | 30,000 | 300,000 | ratio a body",
        rows: both_dimensions!(scaling::revival),
    },
    Section {
        name: "rays",
        title: "500 rays of length 6, in a gas of 20,000",
        columns: "scene | a tick | carom's rays | balls met | parry's rays | balls met | parry / carom",
        rows: both_dimensions!(rays::against_parry),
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
        columns: "scene | balls | tick | hits a second",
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
    let options = match Options::parse(std::env::args().skip(1)) {
        Ok(options) => options,
        Err(why) => {
            eprintln!("{why}");
            return ExitCode::from(2);
        }
    };

    println!("Times are mean milliseconds a tick, on one thread unless stated.");
    for section in SECTIONS.iter().filter(|section| options.includes(section)) {
        println!("\n### {}", section.title);
        carom_peers::print_header(section.columns);
        (section.rows)(&options);
    }
    ExitCode::SUCCESS
}
