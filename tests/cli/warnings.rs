//! What a run shows to have done nothing gets a warning.

use std::ffi::OsStr;

use crate::support::{BULLET, Project, Ran, repository};

#[test]
fn a_script_line_that_finds_no_body_to_move_is_cited_by_every_command() {
    for (bullet, line, cause) in [
        (
            "spawn: 0.05",
            r#"Teleport(at: 0.01, body: "bullet", position: (0, 0))"#,
            "no such body existed then",
        ),
        (
            "despawn: 0.01",
            r#"SetVelocity(at: 0.05, body: "bul*", velocity: (0, 0))"#,
            "no such body existed then",
        ),
        ("mass: 1", r#"SetVelocity(at: 0.05, body: "wall", velocity: (1, 0))"#, "a static body never moves"),
        ("mass: 1", r#"SetVelocity(at: 0.11, body: "bullet", velocity: (1, 0))"#, "this line never acts"),
    ] {
        let scenario = BULLET.replace("(1000, 0)", &format!("(1000, 0), {bullet}"));
        let project = Project::with(
            "x.ron",
            scenario.replace("expect: []", &format!("script: [{line}], golden: false")),
        );
        for command in ["run", "test", "verify", "view -o x.html"] {
            project.carom(&format!("{command} x.ron")).exits(0).says("warning:").says("x.ron:8:").says(cause);
        }
    }
}

#[test]
fn members_whose_place_never_came_free_are_counted() {
    let scenario = r#"(dimensions: 2, duration: 1, bodies: [
        (name: "grain", shape: Ball(radius: 1), swarm: (count: 30, every: 0.01, region: (min: (0, 0), max: (0, 0)))),
    ])"#;
    let run = |scenario: &str| Project::with("x.ron", scenario).carom("run x.ron --quiet").exits(0);
    run(scenario).says("warning: 29 bodies never appeared").says("29 of `grain`");
    run(&scenario.replace("swarm:", "despawn: 0.5, swarm:")).says("x.ron:2:").says("cancelled 29 bodies");
    run(&scenario.replace("swarm:", "velocity: (500, 0), swarm:")).warns_of_nothing();
}

#[test]
fn a_ban_on_hits_fails_if_its_solids_go_through_each_other() {
    let scenario = r#"(dimensions: 2, duration: 1, bodies: [
        (name: "robot", kind: Kinematic, shape: Ball(radius: 1), velocity: (9, 0)),
        (name: "shelf", kind: Static, shape: Ball(radius: 1), position: (5, 0)),
        (name: "parcel", shape: Ball(radius: 1), position: (0, 9)),
    ], expect: [Never(event: Hit, a: "robot")])"#;
    let run = |scenario: &str| Project::with("x.ron", scenario).carom("run x.ron --quiet");
    run(scenario).exits(1).says("entered each other").says("x.ron:5:").says("robot / shelf");
    run(&scenario.replace("Never(", "Count(is: 0, ")).exits(1).says("entered each other");
    run(&scenario.replace("Never(event: Hit", "Never(event: Rest")).exits(0);
    run(&scenario.replace("kind: Static", "kind: Static, sensor: true")).exits(0).warns_of_nothing();
}

/// The first starts overlapping, and the others pin how spawns wait for a place that is taken.
const MEANT_TO_WARN: &[&str] =
    &["same_centre", "placed_in_concave", "placed_then_wall", "churn_2d", "churn_3d"];

#[test]
fn the_scenarios_of_the_tests_warn_only_where_they_mean_to() {
    let files = walkdir::WalkDir::new(repository("tests")).sort_by_file_name().into_iter();
    let scenarios = files
        .map(|file| file.unwrap().into_path())
        .filter(|path| path.extension() == Some(OsStr::new("ron")));
    let project = Project::new();
    let warned: Vec<_> = scenarios
        .filter(|path| Ran::from(project.command("run -o log").arg(path)).stderr.contains("warning"))
        .map(|path| path.file_stem().unwrap().to_string_lossy().into_owned())
        .collect();
    assert_eq!(warned, MEANT_TO_WARN);
}
