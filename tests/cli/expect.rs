//! Every kind of expectation, met and not.

use crate::support::{BULLET, GAS, Project, Ran, bullet_expecting};

fn run(scenario: &str) -> Ran {
    Project::new().carom_reading("run -", scenario)
}

#[test]
fn expectations_that_hold_pass() {
    run(&bullet_expecting(
        r#"Count(event: Hit, a: "wall", b: "bul*", is: 1),
        Count(event: Hit, at_least: 1, at_most: 2),
        Count(event: Enter, is: 0),
        Never(event: Rest, b: "bullet"),
        Never(a: "wall", b: "wall"),
        First(event: Hit, a: "bullet", time: 0.00494, within: 1e-12),
        Inside(bodies: "bullet", min: (-100, 0), max: (4.94, 0)),
        Energy(drift: 1e-12),
        NoTunnelling(a: "bullet", b: "bullet")"#,
    ))
    .exits(0);
}

#[test]
fn a_failure_shows_its_line_what_was_wanted_and_what_was_seen() {
    let hit = "0.004940000  hit    bullet / wall";
    let cases = [
        (
            r#"Count(event: Hit, a: "bullet", b: "wall", is: 3)"#,
            "wanted 3 hits between `bullet` and `wall`, saw 1",
            hit,
        ),
        ("Count(event: Hit, at_least: 2)", "wanted at least 2 hits, saw 1", hit),
        ("Count(event: Exit, at_least: 1, at_most: 2)", "wanted 1 to 2 exit events, saw 0", "Seen instead"),
        (r#"Never(a: "wall")"#, "wanted no contact of `wall`, saw 1", hit),
        ("First(event: Hit, time: 0.005, within: 1e-6)", "at 0.005 within 1e-6, saw it at 0.00494", hit),
        ("First(event: Enter, time: 0.005, within: 1)", "saw none", hit),
        ("NoTunnelling()", "wanted no tunnelling contact, saw 1", hit),
        (
            r#"Inside(bodies: "bullet", min: (-30, -1), max: (5, 1))"#,
            "inside (-30, -1) to (5, 1)",
            "end of tick 3, at (-30, 0) at time 0.03988",
        ),
    ];
    for (expectation, wanted, seen) in cases {
        run(&bullet_expecting(expectation)).exits(1).says(":8:").says(expectation).says(wanted).says(seen);
    }
}

#[test]
fn when_two_bodies_never_meet_a_failure_shows_what_they_met() {
    let shielded = bullet_expecting(r#"Count(a: "bullet", b: "target", is: 1)"#)
        .replace("bodies: [", r#"bodies: [(name: "target", shape: Ball(radius: 1), position: (9, 0)),"#);
    run(&shielded).exits(1).says("saw 0").says("bullet / wall");
}

#[test]
fn a_run_that_fails_only_an_expectation_still_writes_its_log() {
    let project = Project::with("x.ron", bullet_expecting("Never()"));
    project.carom("run x.ron -o log --quiet").exits(1).says("x.ron:8:");
    assert!(project.read("log").contains("finish"));
}

#[test]
fn lost_energy_is_a_share_of_what_there_was() {
    let lossy = |drift| bullet_expecting(drift).replace("velocity:", "restitution: 0.5, velocity:");
    run(&lossy("Energy(drift: 0.76)")).exits(0);
    run(&lossy("Energy(drift: 0.74)")).exits(1).says("saw 0.75").says("began at 500000 and was 125000");
}

#[test]
fn a_ball_dropped_from_the_origin_keeps_its_energy_of_zero() {
    run(r#"(dimensions: 3, duration: 3, gravity: (0, 0, -9.81), arena: (min: (-5, -5, -5), max: (5, 5, 5)),
        bodies: [(name: "ball", shape: Ball(radius: 0.5), mass: 3)],
        expect: [Energy(drift: 1e-9), Count(event: Hit, b: "arena", is: 2)])"#)
    .exits(0);
}

#[test]
fn a_probe_is_no_contact_and_is_chosen_by_the_bodies_that_it_finds() {
    let probes = r#"probes: [(name: "radar", ask: Within(point: (5, 0), radius: 1))],
        expect: [Count(event: Probe, a: "wall", is: 6), Never(event: Probe, a: "bullet"), Count(is: 1)]"#;
    run(&BULLET.replace("expect: []", probes)).exits(0);
}

#[test]
fn a_failed_never_sums_up_by_pair() {
    let rattle = bullet_expecting("Never()")
        .replace("duration: 0.1", "duration: 0.1, arena: (min: (-5, -5), max: (9, 5))");
    run(&rattle)
        .exits(1)
        .says("saw 10")
        .says("By pair:\n  bullet / wall: 5 events, from time 0.00494")
        .says("\n  arena.x- / bullet: 5 events");
    run(&GAS.replace("ticks: 20", "ticks: 20, expect: [Never()]")).exits(1).says("other pairs: ");
}

/// Whether the one body with these fields stays in a box, at each of several tick rates.
fn stays_inside(world: &str, body: &str, [min, max]: [&str; 2]) -> bool {
    let verdicts = [0.5, 7.0, 60.0].map(|rate| {
        let expect = format!("expect: [Inside(min: {min}, max: {max})]");
        run(&format!(r#"(duration: 2, rate: {rate}, {world}, bodies: [(name: "b", {body})], {expect})"#))
            .status
    });
    assert!(verdicts == [Some(0); 3] || verdicts == [Some(1); 3], "{body}: {verdicts:?}");
    verdicts[0] == Some(0)
}

#[test]
fn inside_holds_along_the_whole_path() {
    // The top of the throw is at 5.
    let (world, thrown) =
        ("dimensions: 3, gravity: (0, 0, -10)", "shape: Ball(radius: 1), velocity: (0, 0, 10)");
    assert!(stays_inside(world, thrown, ["(0, 0, 0)", "(0, 0, 5)"]));
    assert!(!stays_inside(world, thrown, ["(0, 0, 0)", "(0, 0, 4.999999)"]));

    let (world, fast) =
        ("dimensions: 2, arena: (min: (-1, -2), max: (6, 2))", "shape: Ball(radius: 1), velocity: (600, 0)");
    assert!(stays_inside(world, fast, ["(0, 0)", "(5, 0)"]));
    assert!(!stays_inside(world, fast, ["(0, 0)", "(4.999999, 0)"]));

    let brief = "shape: Ball(radius: 1), velocity: (1000, 0), spawn: 0.501, despawn: 0.502";
    assert!(stays_inside("dimensions: 2", brief, ["(0, 0)", "(1, 0)"]));
    assert!(!stays_inside("dimensions: 2", brief, ["(0, 0)", "(0.99, 0)"]));
}

#[test]
fn inside_goes_by_where_a_teleport_lands() {
    let world = |x: f64| {
        let jump = |at: f64, x: f64| format!(r#"Teleport(at: {at}, body: "b", position: ({x}, 0))"#);
        format!("dimensions: 2, script: [{}, {}, {}]", jump(0.0, 0.0), jump(1.001, x), jump(1.002, 0.0))
    };
    let (body, bounds) =
        ("shape: Ball(radius: 1), position: (9, 0), velocity: (1, 0)", ["(-1, 0)", "(1.001, 0)"]);
    assert!(stays_inside(&world(-1.0), body, bounds));
    assert!(!stays_inside(&world(-1.1), body, bounds));
}

#[test]
fn inside_follows_a_position_round_the_centre_of_mass() {
    let body = "shape: Box(size: (1, 1)), centre_of_mass: (1, 0), inertia: 1, angular_velocity: 5000";
    assert!(stays_inside("dimensions: 2", body, ["(0, -1)", "(2, 1)"]));
    assert!(!stays_inside("dimensions: 2", body, ["(0, -1)", "(1.999999, 1)"]));
}

#[test]
fn energy_counts_the_height_of_the_centre_of_mass() {
    let flap = r#"(name: "flap", shape: Box(size: (1, 1)), centre_of_mass: (0.4, 0), pinned: true, position: (0, 1))"#;
    run(&format!("(dimensions: 2, duration: 2, rate: 600, gravity: (0, -10), bodies: [{flap}], expect: [Energy(drift: 1e-3)])"))
        .exits(0);
}
