//! Golden-log checks from `cargo test`.

use std::fs;

use carom::glam::{DVec2, dvec2};
use carom::testing::{self, Checker};
use carom::{Scenario, Simulation, Velocity};

const RALLY: &str = r#"(dimensions: 2, duration: 2, arena: (min: (0, 0), max: (4, 4)),
    bodies: [(name: "ball", shape: Ball(radius: 0.5), position: (2, 2), velocity: (7, 0))])"#;

/// A ball that a user's system speeds up by `boost` after each hit.
fn rally(boost: f64) -> Simulation<DVec2> {
    let mut simulation = Scenario::parse(RALLY).unwrap().simulation().unwrap();
    simulation.after_step(move |simulation| {
        if !simulation.events().is_empty() {
            for velocity in simulation.world_mut().query_mut::<&mut Velocity<DVec2>>() {
                velocity.0 *= dvec2(boost, 1.0);
            }
        }
    });
    simulation
}

#[test]
fn a_change_to_a_users_system_fails_until_it_is_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let (golden, pending) = (folder.path().join("logs/x.jsonl"), folder.path().join("logs/x.jsonl.new"));
    let (strict, accepting) = (Checker::new().accept(false), Checker::new().accept(true));
    let check = |checker: Checker, boost| checker.simulation(&mut rally(boost), 60, &golden);

    assert!(check(strict, 1.1).unwrap_err().to_string().contains("CAROM_ACCEPT=1"));
    assert!(pending.exists() && !golden.exists());
    check(accepting, 1.1).unwrap();
    assert!(golden.exists() && !pending.exists());
    testing::assert_simulation(&mut rally(1.1), 60, &golden);

    let report = check(strict, 1.1 + 1e-9).unwrap_err().to_string();
    assert!(report.contains("changed hit, arena.x- / ball"), "{report}");
    check(strict.tolerance(1e-6), 1.1 + 1e-9).unwrap();
}

#[test]
#[should_panic(expected = "wanted no contact")]
fn a_failed_expectation_panics_with_its_report() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rally.ron");
    fs::write(&path, RALLY.replace("duration", "expect: [Never()], duration")).unwrap();
    testing::assert_scenario(path);
}
