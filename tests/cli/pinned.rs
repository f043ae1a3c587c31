//! Whole logs, pinned by their hashes, are the same however they are run.
//!
//! After a change that is meant to alter logs, `CAROM_ACCEPT=1 cargo test pinned` records new hashes.

use std::hash::Hasher;
use std::{env, fs};

use crate::support::{Project, repository};

const FOLDERS: [&str; 2] = ["scenarios/bench", "tests/pinned"];
const HASHES: &str = "tests/pinned/hashes.txt";

/// A line for each scene: the hash of its log, the number of events, and its path.
fn hashes(flags: &str) -> String {
    let files = FOLDERS.iter().flat_map(|folder| {
        let names = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.map(move |name| format!("{folder}/{}", name.display()))
    });
    let mut scenes: Vec<_> = files.filter(|path| path.ends_with(".ron")).collect();
    scenes.sort();
    let line = |scene: &String| {
        let project = Project::with("x.ron", fs::read(repository(scene)).unwrap());
        let log = project.carom(&format!("run x.ron {flags}")).exits(0).stdout;
        let mut hash = fnv::FnvHasher::default();
        hash.write(log.as_bytes());
        format!("{:016x} {:6} {scene}\n", hash.finish(), log.lines().count() - 2)
    };
    scenes.iter().map(line).collect()
}

#[test]
fn logs_keep_their_hashes_on_any_threads_and_broad_phase() {
    if env::var_os("CAROM_ACCEPT").is_some() {
        fs::write(repository(HASHES), hashes("")).unwrap();
    }
    let pinned = fs::read_to_string(repository(HASHES)).unwrap().replace('\r', "");
    for flags in ["--threads 3", "--threads 1 --simd scalar --broad-phase pixels"] {
        let found = hashes(flags);
        let changed: Vec<_> = found.lines().filter(|line| !pinned.contains(line)).collect();
        assert!(found == pinned, "with {flags}, these differ from {HASHES}: {changed:#?}");
    }
}
