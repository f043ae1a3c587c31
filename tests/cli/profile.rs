//! `carom profile`. Nothing here depends on how fast the machine is.

use serde_json::{Value, json};

use crate::support::Project;

const GAS: &str = r#"(dimensions: 2, ticks: 5, arena: (min: (0, 0), max: (32, 32)), bodies: [
    (name: "gas", shape: Ball(radius: 0.5), swarm: (count: 200, speed: 6)),
])"#;

fn gas() -> Project {
    Project::with("gas.ron", GAS)
}

fn report(project: &Project, flags: &str) -> Value {
    serde_json::from_str(&project.carom(&format!("profile gas.ron --json {flags}")).exits(0).stdout).unwrap()
}

#[test]
fn json_has_a_run_for_each_count_and_broad_phase_at_one_density() {
    let report = report(&gas(), "--counts 2k,500 --broad-phase sweep,pixels --ticks 20 --threads 1");
    assert_eq!((&report["format"], &report["version"]), (&json!("carom-profile"), &json!(1)));
    let runs = report["runs"].as_array().unwrap();
    let cases: Vec<_> = runs
        .iter()
        .map(|run| json!([run["broad_phase"], run["bodies"], run["threads"], run["ticks"]]))
        .collect();
    assert_eq!(
        json!(cases),
        json!([
            ["sweep", 500, 1, 20],
            ["sweep", 2000, 1, 20],
            ["pixels", 500, 1, 20],
            ["pixels", 2000, 1, 20]
        ])
    );
    let number = |run: usize, path| runs[run].pointer(path).and_then(Value::as_f64).unwrap();
    assert!(
        0.0 < number(0, "/stages_ms/broad_phase")
            && number(0, "/stages_ms/broad_phase") < number(0, "/tick_ms/median")
    );
    assert!(number(0, "/tick_ms/median") <= number(0, "/tick_ms/p99"));
    for figure in ["/pairs_per_tick", "/events_per_tick"] {
        assert!((3.0..5.0).contains(&(number(1, figure) / number(0, figure))), "{figure}");
    }
    assert_eq!(number(0, "/events_per_tick"), number(2, "/events_per_tick"));
    assert_eq!(report["growth"].as_array().unwrap().len(), 2);
}

#[test]
fn the_table_has_every_figure() {
    let mut ran = gas().carom_reading("profile - --counts 100,1.5k --ticks 3", GAS).exits(0);
    for text in [
        "1,500",
        "median ms",
        "p99 ms",
        "ns/body",
        "pairs/tick",
        "events/tick",
        "peak MB",
        "broad_phase",
        "exponent",
    ] {
        ran = ran.prints(text);
    }
}

#[test]
fn a_run_that_would_take_too_long_is_cut_short_and_marked() {
    let flags = "--counts 100k --broad-phase brute --ticks 1000000 --time-limit 0.2";
    assert_eq!(report(&gas(), flags)["runs"][0]["cut_short"], true);
    gas().carom(&format!("profile gas.ron {flags} --plot x.svg")).exits(0).prints("cut short");
}

#[test]
fn a_scenario_without_a_swarm_is_profiled_as_it_is() {
    let project = Project::with("gas.ron", GAS.replace("swarm: (count: 200, speed: 6)", "position: (5, 5)"));
    let runs = &report(&project, "--ticks 2")["runs"];
    assert_eq!((runs.as_array().unwrap().len(), &runs[0]["bodies"]), (1, &json!(1)));
    project.carom("profile gas.ron --counts 1k").exits(2).says("no swarm");
}

#[test]
fn a_baseline_fails_only_a_slowdown() {
    let (project, flags) = (gas(), "--counts 1k --ticks 3");
    let mut saved = report(&project, flags);
    let mut against = |pointer: &str, value: Value| {
        *saved.pointer_mut(pointer).unwrap() = value;
        project.write("saved.json", saved.to_string());
        project.carom(&format!("profile gas.ron {flags} --baseline saved.json"))
    };
    against("/runs/0/tick_ms/median", json!(1e6)).exits(0).prints("margin of 25%");
    against("/runs/0/tick_ms/median", json!(1e-6)).exits(1).prints("SLOWER");
    against("/runs/0/bodies", json!(7)).exits(2).says("no run");
    against("/version", json!(2)).exits(2).says("newer");
    against("/format", json!("other")).exits(2).says("saved.json: not the output");
}

#[test]
#[cfg(unix)]
fn the_plot_keeps_a_name_as_text() {
    let project = Project::with("<b>&.ron", GAS);
    project.carom("profile <b>&.ron --counts 100,1k --ticks 2 --plot x.svg").exits(0);
    let svg = project.read("x.svg");
    assert!(svg.starts_with("<svg") && svg.contains("&lt;b&gt;&amp;.ron") && svg.contains("sweep"), "{svg}");
}

#[test]
fn bad_requests_are_refused() {
    let project = gas();
    for flags in [
        "--counts 0",
        "--counts 1x",
        "--counts 1.5",
        "--counts 900m",
        "--ticks 0",
        "--threads 0",
        "--plot gas.ron",
    ] {
        project.carom(&format!("profile gas.ron {flags}")).exits(2);
    }
    assert_eq!(project.read("gas.ron"), GAS);
    project.write("full.ron", GAS.replace("200", "2000"));
    project.carom("profile full.ron").exits(2).says("full.ron:2:").says("153% full");
}
