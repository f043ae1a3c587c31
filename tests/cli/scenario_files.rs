//! Scenario files as editors save them, and what the user sees when one is wrong.

use std::fs;

use crate::support::{Project, Ran, repository};

#[test]
fn the_shipped_scenarios_meet_their_expectations_and_golden_logs_with_no_warning() {
    Ran::from(Project::new().command("test").arg(repository("scenarios")))
        .exits(0)
        .prints("bullet.ron")
        .warns_of_nothing();
}

#[test]
fn every_encoding_gives_the_same_log() {
    let text = fs::read_to_string(repository("scenarios/bullet.ron")).unwrap().replace("wall", "wäll 壁");
    let log = |bytes: Vec<u8>| Project::with("x.ron", bytes).carom("run x.ron").exits(0).stdout;
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let plain = log(text.into());
    assert!(plain.contains("wäll 壁"));
    assert_eq!(log(marked.encode_utf16().flat_map(u16::to_le_bytes).collect()), plain);
    assert_eq!(log(marked.encode_utf16().flat_map(u16::to_be_bytes).collect()), plain);
    assert_eq!(log(marked.into()), plain);
}

#[test]
fn a_slip_gets_its_file_line_and_nearest_name() {
    let project = Project::with("level.ron", "(\n  dimensions: 2,\n  duratoin: 1,\n)");
    let ran = project.carom("run level.ron").exits(2).says("level.ron:3:3").says("  duratoin: 1,");
    assert!(ran.says("^^^^^^^^").says("did you mean `duration`?").stdout.is_empty());
}

#[test]
fn an_oversized_file_is_refused() {
    let project = Project::new();
    fs::File::create(project.path("huge.ron")).unwrap().set_len(257 << 20).unwrap();
    project.carom("run huge.ron").exits(2).says("huge.ron").says("limit");
}

#[test]
fn a_warning_does_not_stop_the_run() {
    let bow_tie = r#"(dimensions: 2, ticks: 1, bodies: [
        (name: "tie", kind: Static, shape: Polygon(points: [(0, 0), (2, 2), (2, 0), (0, 2)])),
    ])"#;
    Project::with("x.ron", bow_tie)
        .carom("run x.ron")
        .exits(0)
        .says("crosses itself at (1, 1)")
        .prints("finish");
}
