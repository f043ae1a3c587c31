//! The project's own scenarios keep to their golden logs. `CAROM_ACCEPT=1 cargo test` records new ones.

use std::fs;
use std::path::Path;

#[test]
fn the_scenarios_match_their_golden_logs() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|end| end == "ron"));
    let mut pinned: Vec<_> = files.filter(|file| file.with_extension("log.jsonl").exists()).collect();
    pinned.sort();
    assert!(pinned.len() >= 5, "{pinned:?}");
    pinned.iter().for_each(carom::testing::assert_scenario);
}
