//! `carom test`: golden logs from first run to acceptance, alone and in suites.

use crate::support::{BULLET, Project, bullet_expecting, resaved};

const SCENARIO: &str = "scenarios/x.ron";
const GOLDEN: &str = "scenarios/x.log.jsonl";
const PENDING: &str = "scenarios/x.log.jsonl.new";

fn accepted() -> Project {
    let project = Project::with(SCENARIO, BULLET);
    project.carom("test --accept").exits(0).prints("accepted");
    project
}

#[test]
fn a_log_is_pending_until_it_is_accepted() {
    let project = Project::with(SCENARIO, BULLET);
    project.carom("test").exits(1).prints("no golden log").prints("--accept");
    assert_eq!(project.list("scenarios"), ["x.log.jsonl.new", "x.ron"]);
    let pending = project.read(PENDING);
    assert_eq!(pending, project.carom("run scenarios/x.ron").stdout);

    project.carom("test --accept").exits(0);
    assert_eq!(project.list("scenarios"), ["x.log.jsonl", "x.ron"]);
    assert_eq!(project.read(GOLDEN), pending);
    project.carom("test").exits(0).says("1 scenario, 1 passed");
}

#[test]
fn a_change_fails_with_the_diff_and_undoing_it_clears_the_pending_log() {
    let project = accepted();
    let golden = project.read(GOLDEN);
    project.write(SCENARIO, BULLET.replace("(5, 0)", "(5.001, 0)"));
    project.carom("test").exits(1).prints("changed hit, bullet / wall").says("FAILED  scenarios");
    assert_ne!(project.read(PENDING), golden);
    project.carom("test --tolerance 0.01 --accept").exits(0).prints("passed");

    project.carom("test").exits(1);
    project.write(SCENARIO, BULLET);
    project.carom("test").exits(0);
    assert_eq!(project.list("scenarios"), ["x.log.jsonl", "x.ron"]);
    assert_eq!(project.read(GOLDEN), golden);
}

#[test]
fn a_log_is_not_accepted_while_an_expectation_fails() {
    let project = accepted();
    let golden = project.read(GOLDEN);
    project.write(SCENARIO, bullet_expecting("Never()").replace("(5, 0)", "(6, 0)"));
    project.carom("test --accept").exits(1).prints("wanted no contact").prints("cannot be accepted");
    assert_eq!(project.read(GOLDEN), golden);
}

#[test]
fn a_resaved_golden_log_passes_and_a_damaged_one_is_status_2() {
    let project = accepted();
    let golden = project.read(GOLDEN);
    for saved in resaved(&golden) {
        project.write(GOLDEN, saved);
        project.carom("test").exits(0);
    }
    project.write(GOLDEN, &golden[..150]);
    project.carom("test").exits(2).prints("x.log.jsonl, line 2");
    project.carom("test --accept").exits(0);
    assert_eq!(project.read(GOLDEN), golden);
}

#[test]
fn without_a_golden_log_expectations_alone_judge() {
    let project = Project::new();
    for (expectation, status) in [("Count(event: Hit, is: 1)", 0), ("Never()", 1)] {
        project.write(SCENARIO, bullet_expecting(expectation).replace("expect:", "golden: false, expect:"));
        project.carom("test --accept").exits(status);
        assert_eq!(project.list("scenarios"), ["x.ron"]);
    }
}

#[test]
fn orphans_are_warned_of_and_no_scenario_is_an_error() {
    let project = accepted();
    project.write("scenarios/old/gone.log.jsonl", "");
    let ran = project.carom("test").exits(0).says("gone.log.jsonl is orphaned");
    assert_eq!(ran.stderr.matches("orphaned").count(), 1);
    project.carom("test scenarios/old").exits(2).says("found no scenario");
    project.carom("test nowhere").exits(2).says("cannot read nowhere");
}

#[test]
fn a_broken_scenario_stops_no_other_and_junit_tells_them_apart() {
    let project = accepted();
    project.write("scenarios/a&b.ron", "(dimensions: 4)");
    project.write("scenarios/new.ron", BULLET);
    let ran = project.carom("test --junit report.xml").exits(2).says("1 passed, 1 failed, 1 broken");
    let verdicts = ran.stdout.lines().filter_map(|line| Some(line.split_once("  scenarios")?.0.trim()));
    assert_eq!(verdicts.collect::<Vec<_>>(), ["BROKEN", "FAILED", "passed"]);
    let xml = project.read("report.xml");
    for part in [r#"tests="3""#, r#"failures="1""#, r#"errors="1""#, "a&amp;b.ron", "no golden log"] {
        assert!(xml.contains(part), "{part} in {xml}");
    }
    project.carom("test --junit scenarios/x.log.jsonl").exits(2).says("overwrite the input");
}

#[test]
fn the_shards_together_run_each_scenario_once() {
    let project = Project::new();
    let names = ["a.ron", "b/c.ron", "b/d.e.ron", "f.RON"];
    for name in names.into_iter().chain([".hidden/g.ron", "notes.txt"]) {
        project.write(&format!("scenarios/{name}"), BULLET);
    }
    for count in [1, 3, 5] {
        let mut seen = Vec::new();
        for number in 1..=count {
            let ran = project
                .carom(&format!("test scenarios scenarios/b/../a.ron --accept --shard {number}/{count}"));
            seen.extend(
                ran.exits(0)
                    .stdout
                    .lines()
                    .map(|line| line.split_once("scenarios").unwrap().1[1..].replace('\\', "/")),
            );
        }
        seen.sort();
        assert_eq!(seen, names);
    }
    for shard in ["0/2", "3/2", "1/0", "2"] {
        project.carom(&format!("test --shard {shard}")).exits(2).says("I/N");
    }
}
