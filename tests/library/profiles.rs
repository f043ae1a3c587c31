//! Profiling a simulation that a program builds.

use std::time::Duration;

use carom::glam::{DVec2, dvec2};
use carom::profile::{Baseline, Profiler};
use carom::serde_json::{self, Value};
use carom::{Body, Settings, SimError, Simulation};

fn think(_: &mut Simulation<DVec2>) {}

fn row(count: u64) -> Result<Simulation<DVec2>, SimError> {
    let mut simulation = Simulation::new(Settings::default())?;
    (0..count).for_each(|x| _ = simulation.spawn(Body::ball(0.4).position(dvec2(x as f64, 0.0))));
    simulation.before_step(think);
    simulation.before_step(|_| {});
    simulation.after_step_as("count", |simulation| simulation.emit("tick", 1));
    Ok(simulation)
}

#[test]
fn the_report_has_a_run_for_each_count_and_a_row_for_each_named_system() {
    let report = Profiler::new("row", [20, 5]).ticks(4).repeat(2).run(row).unwrap();
    let json: Value = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!((&json["format"], &json["repeat"]), (&"carom-profile".into(), &2.into()));
    for (run, count) in json["runs"].as_array().unwrap().iter().zip([5.0, 20.0]) {
        assert_eq!(
            ["bodies", "bodies_present", "ticks", "events_per_tick"].map(|key| run[key].as_f64().unwrap()),
            [count, count, 4.0, 1.0]
        );
        assert_eq!(Vec::from_iter(run["systems_ms"].as_object().unwrap().keys()), ["count", "think"]);
    }
    assert!(report.to_string().lines().any(|line| line.trim_start().starts_with("think")), "{report}");
    let hurried = Profiler::new("row", [5]).time_limit(Duration::ZERO).run(row).unwrap();
    assert!(hurried.to_string().contains("cut short"), "{hurried}");
}

#[test]
fn a_baseline_judges_a_report_or_says_why_it_cannot() {
    let (folder, report) =
        (tempfile::tempdir().unwrap(), Profiler::new("row", [2000]).ticks(2).run(row).unwrap());
    let (path, mut saved) =
        (folder.path().join("before.json"), serde_json::from_str::<Value>(&report.to_json()).unwrap());
    for (ms, is_slower) in [(1e9, false), (1e-9, true)] {
        saved["runs"][0]["tick_ms"] = serde_json::json!({"median": ms, "mean": ms});
        std::fs::write(&path, saved.to_string()).unwrap();
        let slow = Profiler::new("row", [2000]).ticks(2).run(|count| {
            let mut simulation = row(count)?;
            simulation.before_step(|_| std::thread::sleep(Duration::from_millis(1)));
            Ok::<_, SimError>(simulation)
        });
        assert_eq!(
            Baseline::load(&path).unwrap().compare(&slow.unwrap(), 25.0).unwrap().is_slower,
            is_slower
        );
    }
    let other = Profiler::new("row", [3]).ticks(1).run(row).unwrap();
    assert!(
        Baseline::load(&path)
            .unwrap()
            .compare(&other, 25.0)
            .unwrap_err()
            .to_string()
            .contains("no run in this baseline")
    );
}
