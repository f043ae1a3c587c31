//! `carom verify` on honest runs. Faulty ones are made beside the checks, in `src/verify`.

use crate::support::{Project, Ran, repository};

/// Scenes that are awkward for an audit: each has something that looks like a fault and is none.
const AWKWARD: [(&str, &str); 8] = [
    (
        "a resting body that is despawned",
        r#"gravity: (0, -10), arena: (min: (0, 0), max: (4, 4)), bodies: [
            (name: "crate", shape: Box(size: (1, 1)), position: (2, 0.5), restitution: 0, despawn: 0.21),
        ]"#,
    ),
    (
        "a rest that ends past a sharp corner",
        r#"bodies: [
            (name: "rail", kind: Static, shape: Capsule(from: (-1.1, 1.6), to: (0.3, 2.9), radius: 0), restitution: 0),
            (
                name: "wedge", shape: Polygon(points: [(-1, -0.5), (1, -0.5), (0.2, 1)]),
                position: (1.4, 2.9), velocity: (-9, -4),
            ),
        ]"#,
    ),
    (
        "a crush",
        r#"arena: (min: (0, 0), max: (4, 4)), bodies: [
            (name: "ball", shape: Ball(radius: 0.5), position: (1, 2), restitution: 0.5),
            (name: "press", kind: Kinematic, shape: Box(size: (1, 3)), position: (3, 2), velocity: (-4, 0)),
        ]"#,
    ),
    (
        "a held body that is hit",
        r#"arena: (min: (0, 0), max: (1.000001, 9)), bodies: [
            (name: "trapped", shape: Ball(radius: 0.5), position: (0.5, 2), velocity: (1e4, 0), restitution: 0.9999),
            (name: "visitor", shape: Ball(radius: 0.1), position: (0.5, 3), velocity: (0, -20)),
        ]"#,
    ),
    (
        "a body that lives inside one tick, and a teleport",
        r#"bodies: [
            (name: "spark", shape: Ball(radius: 0.1), velocity: (100, 0), spawn: 0.01, despawn: 0.04),
            (name: "target", shape: Box(size: (1, 1)), position: (2, 0), rotation: 20, friction: 0.3),
            (name: "zone", kind: Static, sensor: true, shape: Ball(radius: 1), position: (50, 0)),
        ], script: [Teleport(at: 0.33, body: "target", position: (50, 0))]"#,
    ),
    (
        "a hole that opens the outline",
        r#"gravity: (0, -30), bodies: [
            (name: "ball", shape: Ball(radius: 0.4), position: (3, 7), velocity: (0.5, 0), restitution: 0.2),
            (name: "cup", kind: Static, shape: Polygon(
                points: [(0, 0), (6, 0), (6, 6), (0, 6)], holes: [[(2, 3), (4, 3), (4, 6), (2, 6)]],
            )),
        ]"#,
    ),
    (
        "a slide that ends inside a tick, of a crate that could turn",
        r#"gravity: (0, -10), arena: (min: (0, 0), max: (9, 4)), bodies: [
            (name: "crate", shape: Box(size: (2, 1)), position: (2, 0.5), velocity: (1, 0), friction: 0.3, rotates: true),
        ]"#,
    ),
    (
        "a pinned wheel that a concave arm strikes",
        r#"bodies: [
            (name: "wheel", shape: Box(size: (2, 0.2)), position: (0, 2.6), rotation: 80, pinned: true, friction: 0.4),
            (name: "arm", kind: Kinematic, angular_velocity: 120, shape: Polygon(
                points: [(0, 0), (2, 0), (2, 0.2), (0.2, 0.2), (0.2, 1), (0, 1)],
            )),
        ]"#,
    ),
];

fn verify_all_in(folder: &str, flags: &str) {
    let files = std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "ron")).collect();
    assert!(!scenarios.is_empty());
    for path in scenarios {
        let name = path.file_name().unwrap().to_str().unwrap();
        let ran = Ran::from(Project::new().command(&format!("verify {flags}")).arg(&path));
        let expected = std::fs::read_to_string(path.with_extension("json")).unwrap_or_default();
        let is_bad_input = serde_json::from_str(&expected).is_ok_and(|it: serde_json::Value| it["exit"] == 2);
        assert_eq!(
            ran.status,
            Some(if is_bad_input { 2 } else { 0 }),
            "{name}\n{}{}",
            ran.stdout,
            ran.stderr
        );
    }
}

#[test]
fn every_worked_case_is_sound() {
    for folder in std::fs::read_dir(repository("tests/cases")).unwrap() {
        verify_all_in(&format!("tests/cases/{}", folder.unwrap().file_name().display()), "");
    }
}

#[test]
fn the_start_of_every_scenario_is_sound() {
    verify_all_in("scenarios", "--ticks 30");
}

#[test]
fn awkward_scenes_raise_no_alarm() {
    for (what, fields) in AWKWARD {
        let ran = Project::new()
            .carom_reading("verify -", format!("(dimensions: 2, rate: 10, ticks: 10, {fields})"));
        assert_eq!(ran.status, Some(0), "{what}\n{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn the_report_says_what_was_checked() {
    let bullet = std::fs::read(repository("scenarios/bullet.ron")).unwrap();
    let ran = Project::with("bullet.ron", bullet).carom("verify bullet.ron").exits(0);
    let manual = std::fs::read_to_string(repository("docs/verify.md")).unwrap().replace('\r', "");
    assert!(manual.contains(&ran.stdout), "the manual does not show this:\n{}", ran.stdout);
}

#[test]
fn a_bad_scenario_is_no_verdict() {
    Project::with("bad.ron", "(dimensions: 4)").carom("verify bad.ron").exits(2).says("bad.ron");
}
