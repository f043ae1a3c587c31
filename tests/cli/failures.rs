//! Reading a failure: the final state, the summary, `--report` and `--pages`.

use serde_json::{Value, json};

use crate::support::{BULLET, GAS, Project, bullet_expecting, json_lines};

const DRIFT: &str = r#"(dimensions: 2, duration: 1, bodies: [
    (name: "raft", shape: Ball(radius: 1), velocity: (1, 0)),
    (name: "buoy", shape: Ball(radius: 1), position: (0, 9)),
])"#;

fn accepted(scenario: &str) -> Project {
    let project = Project::with("x.ron", scenario);
    project.carom("test x.ron --accept").exits(0);
    project
}

fn report(project: &Project) -> Value {
    serde_json::from_str(&project.read("report.json")).unwrap()
}

#[test]
fn a_body_that_drifts_is_named_with_how_far_whatever_the_tolerance() {
    let project = accepted(DRIFT);
    project.write("x.ron", DRIFT.replace("(1, 0)", "(1.25, 0)"));
    for flags in ["", "--tolerance 0.1"] {
        let ran = project.carom(&format!("test x.ron {flags}")).exits(1).prints("position of raft");
        assert!(!ran.says("position of raft by 0.25").stdout.contains("buoy"));
    }
    project.carom("test x.ron --tolerance 0.3").exits(0);
}

#[test]
fn a_far_static_body_fails_no_golden_log_and_a_moving_one_does() {
    let project = accepted(DRIFT);
    for (kind, status) in [("Static", 0), ("Kinematic", 1)] {
        let rock = format!(r#"[(name: "rock", kind: {kind}, shape: Ball(radius: 1), position: (99, 0)),"#);
        project.write("x.ron", DRIFT.replace('[', &rock));
        project.carom("test x.ron").exits(status);
    }
}

#[test]
fn a_log_with_no_final_state_is_compared_by_its_hash() {
    let project = accepted(DRIFT);
    let mut lines = json_lines(&project.read("x.log.jsonl"));
    lines[1].as_object_mut().unwrap().remove("final").unwrap();
    project.write("x.log.jsonl", format!("{}\n{}\n", lines[0], lines[1]));
    project.carom("test x.ron").exits(0);
    project.write("x.ron", DRIFT.replace("(1, 0)", "(1.25, 0)"));
    project.carom("test x.ron").exits(1).prints("`state` is a hash");
    project.write("x.ron", DRIFT);
    project.carom("test x.ron --accept").exits(0).prints("accepted");
    assert!(project.read("x.log.jsonl").contains("final"));
}

#[test]
fn a_run_that_outgrows_its_final_state_fails_whatever_the_tolerance() {
    let crowd = |count: u32| {
        format!(
            r#"(dimensions: 2, ticks: 1, bodies: [(name: "dust", shape: Ball(radius: 0.01),
            swarm: (count: {count}, region: (min: (0, 0), max: (99, 99))))])"#
        )
    };
    let project = accepted(&crowd(1000));
    project.write("x.ron", crowd(1001));
    project.carom("test x.ron --tolerance 1").exits(1).prints("too many to list");
}

#[test]
fn a_report_has_each_body_that_is_not_inside() {
    let scenario = DRIFT.replace("])", "], expect: [Inside(min: (-1, -1), max: (0.5, 1))])");
    let project = Project::with("x.ron", scenario);
    project.carom("run x.ron --report report.json").exits(1);
    let findings = report(&project)["expectations"][0]["findings"].take();
    assert_eq!(Vec::from_iter(findings.as_array().unwrap().iter().map(|it| &it["a"])), ["buoy", "raft"]);
}

#[test]
fn a_summary_names_the_first_event_too_many() {
    let rally = |bound: &str| {
        format!(
            r#"(dimensions: 2, duration: 4, golden: false, arena: (min: (0, 0), max: (3, 3)), expect: [Count({bound})],
            bodies: [(name: "ball", shape: Ball(radius: 1), position: (1.5, 1.5), velocity: (1, 0))])"#
        )
    };
    Project::with("x.ron", rally("at_most: 2")).carom("test x.ron").exits(1).says("# time 2.5, ");
    Project::with("x.ron", rally("at_least: 9")).carom("test x.ron").exits(1).says("# wanted at least 9");
}

#[test]
fn a_ban_on_hard_contacts_fails_if_solids_enter_each_other() {
    let scenario = DRIFT.replace("(name", "(kind: Kinematic, name").replace("(1, 0)", "(0, 9)");
    let project = Project::with("x.ron", scenario.replace("])", "], expect: [Never(min_impulse: 1)])"));
    project.carom("run x.ron").exits(1).says("entered each other");
}

#[test]
fn a_shrunk_ends_is_out_by_as_much() {
    let scenario = DRIFT.replace("])", r#"], expect: [Ends(body: "raft", position: (3, 0))])"#);
    let project = Project::with("x.ron", scenario);
    project.carom("shrink x.ron -o small.ron").exits(0).says("to 1 body and 60 ticks");
    project.carom("run small.ron").exits(1).says("out by up to 2");
}

#[test]
fn a_report_and_a_page_or_a_new_log_never_share_a_file() {
    let project = Project::with("x.ron", DRIFT);
    project.carom("test x.ron --report x.log.jsonl.new").exits(2);
    project.carom("test x.ron --pages . --report x.html").exits(1).prints("it has no page");
}

#[test]
fn the_final_state_holds_at_most_a_thousand_bodies() {
    for (count, kept) in [(1000, Some(1000)), (1001, None)] {
        let scenario = GAS.replace("count: 100", &format!("count: {count}")).replace("0.5", "0.05");
        let log = json_lines(&Project::new().carom_reading("run - --ticks 1", scenario).exits(0).stdout);
        assert_eq!(log.last().unwrap()["final"].as_object().map(|bodies| bodies.len()), kept);
    }
}

#[test]
fn the_summary_has_a_line_for_each_failure() {
    let project = accepted(BULLET);
    project.write("x.ron", BULLET.replace("(5, 0)", "(6, 0)"));
    project.write("y.ron", bullet_expecting("Never(), Count(is: 2)").replacen('(', "(golden: false,", 1));
    project.write("z.ron", BULLET.replace("duration", "duraton"));
    let wanted = [
        "3 scenarios, 2 failed, 1 broken",
        "  FAILED  ./x.ron  # time 0.00494, bullet / wall: changed hit (time by 0.001, point by 1)",
        "  FAILED  ./y.ron  # time 0.00494, bullet / wall: wanted no contact, saw 1 (line 8); 1 more expectation failed",
        "  BROKEN  ./z.ron  # unknown field `duraton` (./z.ron:3:5)",
    ];
    assert_eq!(Vec::from_iter(project.carom("test .").exits(2).stderr.lines()), wanted);
}

#[test]
fn a_report_has_every_verdict_and_every_finding() {
    let rules = r#"expect: [Never(event: Jam),
        Never(event: Hit), Clearance(a: "gas", b: "gas", at_least: 0.1)], ticks: 20"#;
    let project = Project::with("x.ron", GAS.replace("ticks: 20", rules));
    let log = json_lines(&project.carom("run x.ron --report report.json").exits(1).stdout);
    let brief = |all: &[Value]| Vec::from_iter(all.iter().map(|it| json!([it["a"], it["b"], it["time"]])));
    let (of_run, hits) = (report(&project), brief(&log[1..log.len() - 1]));
    let [jam, hit, gap] = [0, 1, 2].map(|number| &of_run["expectations"][number]);
    assert_eq!(
        json!([of_run["passed"], jam["passed"], jam["line"], jam["findings"]]),
        json!([false, true, 3, []])
    );
    assert_eq!(json!([hit["passed"], hit["line"], hit["rule"]]), json!([false, 4, "Never(event: Hit)"]));
    assert!(hits.len() > 100 && brief(hit["findings"].as_array().unwrap()) == hits);
    let pairs = gap["findings"].as_array().unwrap().len();
    assert!(pairs > 20 && gap["message"].as_str().unwrap().contains(&format!("{pairs} pairs")));

    project.write("y.ron", "(");
    project.carom("test . --report report.json").exits(2);
    let runs = &report(&project)["runs"];
    assert_eq!(runs[0]["expectations"], of_run["expectations"]);
    assert_eq!(
        json!([runs[0]["verdict"], runs[1]["verdict"], runs[1]["passed"]]),
        json!(["failed", "broken", false])
    );
}

#[test]
fn a_report_overwrites_no_input() {
    let project = accepted(BULLET);
    for arguments in [
        "run x.ron --report x.ron",
        "test . --report x.log.jsonl",
        "view x.ron --against x.log.jsonl -o x.log.jsonl",
    ] {
        project.carom(arguments).exits(2).says("would overwrite the input");
    }
}

#[test]
fn each_run_that_fails_gets_a_page_of_its_own() {
    let failing = bullet_expecting("Never()").replacen(
        '(',
        r#"(golden: false, cases: {"on": (ticks: 9), "off": (ticks: 0)},"#,
        1,
    );
    let project = Project::with("tests/a/x.ron", &failing);
    project.write("tests/b/x.ron", &failing);
    project.carom("test tests --pages pages").exits(1).prints("open pages/a/x.on.html");
    assert_eq!([project.list("pages/a"), project.list("pages/b")], [["x.html", "x.on.html"]; 2]);
    project.carom("test tests/a/x.ron --case on --seeds 3..4 --pages seeds").exits(1);
    assert_eq!(project.list("seeds"), ["x.on.seed-3.html", "x.on.seed-4.html"]);
}

#[test]
fn ends_judges_the_last_state_of_each_body() {
    let judged = |rule: &str, fields: &str| {
        let scenario = DRIFT.replace("(1, 0))", &format!("(1, 0), {fields})"));
        Project::new()
            .carom_reading("run -", scenario.replace("bodies:", &format!("expect: [{rule}], bodies:")))
    };
    judged(r#"Ends(body: "raft", position: (1, 0), velocity: (1, 0))"#, "").exits(0);
    judged(r#"Ends(body: "raft", position: (0.33, 0))"#, "despawn: 0.33").exits(0);
    judged(r#"Ends(body: "raft", position: (0.05, 0))"#, "spawn: 0.2, despawn: 0.25").exits(0);
    judged(r#"Ends(body: "raft", position: (1.3, 0.4), within: 0.501)"#, "").exits(0);
    judged(r#"Ends(body: "raft", position: (1.3, 0.4), within: 0.499)"#, "").exits(1).says("out by 0.5");
    judged(r#"Ends(body: "*", velocity: (1, 0))"#, "").exits(1).says("buoy: velocity (0, 0) is out by 1");
    judged(r#"Ends(body: "raft", velocity: (1, 0))"#, "spawn: 2").exits(1).says("never appeared");
    judged(r#"Ends(body: "raft")"#, "").exits(2).says("needs `position` or `velocity`");
}

#[test]
fn min_impulse_leaves_out_softer_hits() {
    let judged = |rule: &str| Project::new().carom_reading("run -", bullet_expecting(rule));
    judged("Count(event: Hit, min_impulse: 2000, is: 1), Never(min_impulse: 2001), NoTunnelling(min_impulse: 2001)").exits(0);
    judged("Never(event: Hit, min_impulse: 1999)").exits(1).says("with an impulse of at least 1999");
    judged("First(min_impulse: 2001, time: 0.00494)").exits(1).says("saw none");
    judged("Never(event: Enter, min_impulse: 1)").exits(2).says("has no impulse");
}
