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
        "mean ms",
        "present",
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
fn a_scenario_without_a_swarm_is_copied_and_its_walls_are_not_counted() {
    let ball = GAS.replace("swarm: (count: 200, speed: 6)", "position: (5, 5), velocity: (700, 0)");
    let runs = &report(&Project::with("gas.ron", ball), "--ticks 20 --counts 1,1k")["runs"];
    assert_eq!((&runs[1]["bodies"], &runs[1]["bodies_present"]), (&json!(1000), &json!(1000.0)));
    let [one, all] = [0, 1].map(|run| runs[run]["events_per_tick"].as_f64().unwrap());
    assert!(one > 0.0 && (all / one - 1000.0).abs() < 1e-6, "{one} {all}");
}

#[test]
fn each_copy_has_its_joints() {
    let tethered = r#"(dimensions: 2, duration: 1, bodies: [(name: "bob", shape: Ball(radius: 0.1), velocity: (9, 0))],
        joints: [Rope(name: "line", a: "bob", from: (0, 0), to: (0, 0), length: 2)])"#;
    let runs = &report(&Project::with("gas.ron", tethered), "--ticks 50 --counts 1,100")["runs"];
    assert_eq!([&runs[0]["events_per_tick"], &runs[1]["events_per_tick"]], [&json!(0.02), &json!(2.0)]);
}

#[test]
#[cfg(feature = "import")]
fn each_copy_of_a_fleet_follows_its_tracks() {
    let fleet = r#"(dimensions: 2, duration: 1, near: [(within: 0.5)],
        tracks: [(name: "robot", file: "plan.csv", shape: Ball(radius: 0.4))], expect: [Clearance(at_least: 0.1)])"#;
    let project = Project::with("gas.ron", fleet);
    project.write("plan.csv", "id,time,x,y\n1,0,0,0\n1,1,10,0\n2,0,5,-5\n2,1,5,5\n");
    let runs = &report(&project, "--ticks 50 --counts 2,200")["runs"];
    // Each pair enters, exits, and ends a spell.
    assert_eq!([&runs[0]["events_per_tick"], &runs[1]["events_per_tick"]], [&json!(0.06), &json!(6.0)]);
}

#[test]
fn copies_of_an_endless_run_are_cut_short_too() {
    let project = Project::with("gas.ron", GAS.replace("swarm: (count: 200, speed: 6)", "position: (5, 5)"));
    let run = &report(&project, "--counts 10 --ticks 100000000000 --time-limit 0.2")["runs"][0];
    assert_eq!(run["cut_short"], true);
}

#[test]
fn a_turning_drum_grows_with_its_load() {
    let drum = |radius: f64, count: u32| {
        let (corner, region) = (radius, radius * 0.45);
        let text = format!(
            r#"(dimensions: 2, ticks: 1, gravity: (0, -10), bodies: [
            (name: "drum", kind: Kinematic, angular_velocity: 30,
                shape: Chain(points: [({corner}, 0), (0, {corner}), (-{corner}, 0), (0, -{corner})], closed: true)),
            (name: "load", shape: Ball(radius: 0.25), swarm: (count: {count}, region: (min: (-{region}, -{region}), max: ({region}, {region})))),
        ])"#
        );
        let run = &report(&Project::with("gas.ron", text), "--ticks 120 --counts 321")["runs"][0];
        run["events_per_tick"].as_f64().unwrap()
    };
    let (resized, written) = (drum(5.0, 20), drum(20.0, 320));
    assert!(written > 1.0 && (resized / written - 1.0).abs() < 0.2, "{resized} {written}");
}

#[test]
#[cfg(feature = "import")]
fn a_room_of_map_objects_still_holds_its_gas() {
    let walls = [[0, 0, 20, 1], [0, 19, 9, 1], [9, 19, 11, 1], [0, 0, 1, 20], [19, 0, 1, 20], [6, 6, 5, 5]]
        .map(|[x, y, width, height]| {
            format!(r#"<object x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
        });
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">"#;
    let project = Project::with(
        "room.tmx",
        format!(r#"{map}<objectgroup name="walls">{}</objectgroup></map>"#, walls.concat()),
    );
    project.write(
        "gas.ron",
        r#"(dimensions: 2, ticks: 200, maps: [(name: "room", file: "room.tmx")], bodies: [
            (name: "gas", shape: Ball(radius: 0.2), swarm: (count: 200, speed: 30, region: (min: (1, -19), max: (19, -1))))])"#,
    );
    let runs = &report(&project, "--counts 206,806")["runs"];
    let [own, grown] = [0, 1].map(|run| runs[run]["events_per_tick"].as_f64().unwrap());
    // The walls' share of the hits falls a little as the room grows.
    assert!((3.4..4.0).contains(&(grown / own)), "{own} {grown}");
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
    let ticks = "/runs/0/tick_ms";
    against(ticks, json!({"median": 1e6, "mean": 1e6})).exits(0).prints("margin of 25%").warns_of_nothing();
    against(ticks, json!({"median": 1e-6, "mean": 1e6})).exits(1).prints("SLOWER");
    against(ticks, json!({"median": 1e6, "mean": 1e-6})).exits(1).prints("SLOWER");
    against(ticks, json!({"median": 1e6})).exits(0);
    against("/runs/0/bodies", json!(7)).exits(2).says("no run");
    against("/version", json!(2)).exits(2).says("newer");
    against("/format", json!("other")).exits(2).says("saved.json: not the output");
}

/// A project with a saved profile that nothing could be slower than.
fn with_baseline(flags: &str) -> Project {
    let project = gas();
    let mut saved = report(&project, &format!("--counts 200 --ticks 3 {flags}"));
    saved["runs"][0]["tick_ms"] = json!({"median": 1e6, "mean": 1e6});
    project.write("saved.json", saved.to_string());
    project
}

#[test]
fn a_baseline_sets_the_clock_and_the_repeats() {
    for (saved, clock, repeat) in [("", "wall", 3), ("--clock cpu --repeat 4", "cpu", 4)] {
        let report = report(&with_baseline(saved), "--counts 200 --ticks 3 --baseline saved.json");
        assert_eq!((&report["clock"], &report["repeat"]), (&json!(clock), &json!(repeat)));
        let run = &report["runs"][0];
        assert_eq!((&run["ticks"], &run["bodies_present"]), (&json!(3), &json!(200.0)));
        assert!(run["tick_ms"]["mean"].as_f64().unwrap() <= run["tick_ms"]["p99"].as_f64().unwrap());
    }
}

#[test]
fn a_baseline_that_was_taken_otherwise_is_refused_or_warned_of() {
    let project = with_baseline("");
    let against =
        |arguments: &str| project.carom(&format!("profile {arguments} --counts 200 --baseline saved.json"));
    project.write(
        "3d.ron",
        GAS.replace(": 2,", ": 3,").replace("0, 0", "0, 0, 0").replace("32, 32", "32, 32, 32"),
    );
    project.write("other.ron", GAS);
    project.write("edited/gas.ron", GAS.replace("speed: 6", "speed: 7"));
    against("3d.ron --ticks 3").exits(2).says("of a 2D scenario, and 3d.ron is 3D");
    against("other.ron --ticks 3").exits(0).says("warning: the baseline saved.json is of another scenario");
    against("edited/gas.ron --ticks 3").exits(0).says("has been edited");
    against("gas.ron --ticks 4").exits(0).says("timed 3 ticks, and this run 4");
    against("gas.ron --ticks 3 --clock cpu").exits(0).says("holds wall-clock time");
    against("./gas.ron --ticks 3").exits(0).warns_of_nothing();
}

#[test]
fn bodies_that_have_yet_to_spawn_are_not_counted_as_timed() {
    let project = Project::with(
        "gas.ron",
        GAS.replace("ticks: 5", "ticks: 99").replace("swarm:", "spawn: 0.11, swarm:"),
    );
    // They come in the seventh tick, which is the fourth after the warm-up.
    let report = report(&project, "--counts 200,400 --ticks 4");
    assert_eq!(
        (&report["runs"][0]["bodies_present"], &report["growth"][0]["bodies_at_60_hz"]),
        (&json!(50.0), &json!(null))
    );
    project
        .carom("profile gas.ron --counts 200 --ticks 3")
        .exits(0)
        .says("warning: only 0 of the 200 bodies");
    project.carom("profile gas.ron --counts 200 --ticks 90").exits(0).warns_of_nothing();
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
        "--repeat 0",
        "--clock sundial",
        "--plot gas.ron",
    ] {
        project.carom(&format!("profile gas.ron {flags}")).exits(2);
    }
    assert_eq!(project.read("gas.ron"), GAS);
    project.write("full.ron", GAS.replace("200", "2000"));
    project.carom("profile full.ron").exits(2).says("full.ron:2:").says("153% full");
}
