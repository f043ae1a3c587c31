//! `cases`, `--case` and `--set`.

use crate::support::{Project, Ran, json_lines, resaved};

/// A bird that hits a pig at time 0.9. `CASES` is on line 10.
const BIRD: &str = r#"(
    dimensions: 2,
    dt: 0.1,
    duration: 1,
    bodies: [
        (name: "bird", shape: Ball(radius: 0.5), velocity: (10, 0), mass: 2), // first
        (name: "pig", shape: Ball(radius: 0.5), position: (10, 0), mass: 2)
    ],
    expect: [Never(event: Jam)],
    cases: {CASES},
)"#;

const CASES: &str = r#"
        "slow": (bodies: {"bird": (velocity: (1, 0))}, expect: [Never(a: "bird", b: "pig")]),
        "fine": (rate: 240),
"#;

fn bird(cases: &str) -> Project {
    Project::with("x.ron", BIRD.replace("CASES", cases))
}

fn with_set(project: &Project, arguments: &str, fields: &[&str]) -> Ran {
    Ran::from(project.command(arguments).args(fields.iter().flat_map(|fields| ["--set", fields])))
}

#[test]
fn a_case_runs_as_the_scenario_would_with_its_fields_written_in() {
    let changes = [
        (r#"bodies: {"bird": (velocity: (20, 1))}"#, ["(10, 0), mass: 2), //", "(20, 1), mass: 2), //"]),
        (r#"bodies: {"pig": (restitution: 0.5)}"#, [r#""pig","#, r#""pig", restitution: 0.5,"#]),
        (r#"bodies: {"bird": (density: 3)}"#, ["mass: 2), //", "density: 3), //"]),
        (r#"bodies: {"bird": (mass: None)}"#, [", mass: 2), //", "), //"]),
        (r#"bodies: {"bird": None}"#, [r#"(name: "bird""#, "// "]),
        (r#"bodies: {"pig": None}"#, [r#"(name: "pig""#, "// "]),
        ("rate: 240, gravity: (0, -1)", ["dt: 0.1", "rate: 240, gravity: (0, -1)"]),
        ("ticks: 3", ["duration: 1", "ticks: 3"]),
    ];
    for (fields, [old, new]) in changes {
        let written = Project::with("x.ron", BIRD.replace("CASES", "").replace(old, new));
        let (wanted, project) =
            (written.carom("run x.ron").exits(0).stdout, bird(&format!(r#""a": ({fields})"#)));
        assert_ne!(project.carom("run x.ron").exits(0).stdout, wanted, "{fields}");
        assert_eq!(project.carom("run x.ron --case a").exits(0).stdout, wanted, "{fields}");
        assert_eq!(with_set(&bird(""), "run x.ron", &[fields]).exits(0).stdout, wanted, "{fields}");
    }
}

#[test]
fn each_set_acts_after_the_case_and_the_sets_before_it() {
    let sets = ["rate: 50", r#"bodies: {"bird": (velocity: (30, 0))}"#, "rate: 20"];
    let ran = with_set(&bird(CASES), "run x.ron --case slow", &sets).exits(1).says("x.ron:11:");
    let log = json_lines(&ran.stdout);
    assert_eq!((log[0]["ticks"].as_u64(), log[1]["speed"].as_f64()), (Some(20), Some(30.0)));
}

#[test]
fn a_case_adds_to_the_expectations() {
    for own in ["expect: [Never()]", "expect: [Never(), /* ] */ ]", "expect: Some([Never()])"] {
        let text = BIRD.replace("CASES", r#""a": (expect: [Count(is: 7)])"#);
        let project = Project::with("x.ron", text.replace("expect: [Never(event: Jam)]", own));
        project
            .carom("run x.ron --case a")
            .exits(1)
            .says("x.ron:9:")
            .says("wanted 7 contacts")
            .says("x.ron:10:");
    }
    for own in ["expect: [],", "expect: None,", ""] {
        let text = BIRD.replace("CASES", r#""a": (expect: [Count(is: 1), Count(is: 7)])"#);
        let project = Project::with("x.ron", text.replace("expect: [Never(event: Jam)],", own));
        project.carom("run x.ron --case a").exits(1).says("wanted 7 contacts");
    }
}

#[test]
fn a_fault_is_shown_where_it_was_written_with_a_hint() {
    let faults = [
        (r#"bodies: {"brid": (mass: 1)}"#, "brid", "did you mean `bird`?"),
        (r#"bodies: {"bird": (velocty: (1, 0))}"#, "velocty", "did you mean `velocity`?"),
        (r#"bodies: {"bird": (mass: -1)}"#, "-1", "`mass` must"),
        (r#"bodies: {"bird": (mass: 1, mass: 3)}"#, "mass: 3", "duplicate field"),
        (r#"bodies: {"bird": (), "bird": None}"#, r#"bird": None"#, "changed twice"),
        (r#"bodies: {"bird": 3}"#, "3", "expected the fields"),
        ("gravty: (0, 1)", "gravty", "did you mean `gravity`?"),
        (r#"expect: [Never(a: "pgi")]"#, "pgi", "did you mean `pig`?"),
        ("cases: {}", "cases", "cannot be changed"),
    ];
    for (fields, culprit, words) in faults {
        let at = fields.find(culprit).unwrap();
        let column = at + 1 - usize::from(fields[..at].ends_with('"'));
        let project = bird(&format!("\"a\": (\n{fields}\n)"));
        project.carom("run x.ron --case a").exits(2).says(words).says(&format!("x.ron:11:{column}\n"));
        project.carom("test x.ron").exits(2).prints(words);
        with_set(&bird(""), "run x.ron", &[fields]).exits(2).says(words).says(&format!("--set:1:{column}\n"));
    }
    with_set(&bird(""), "run x.ron", &["rate = 3"]).exits(2).says("a field is written `name: value`");
    for fields in ["rate", "rate:", "(rate: 3)", "\r"] {
        let stderr = with_set(&bird(""), "run x.ron", &[fields, "x"]).exits(2).stderr;
        assert!(stderr.contains("--set:1:"), "{stderr}");
    }
    with_set(&bird(""), "run x.ron", &[r#"bodies: {"cow": None}"#]).exits(2).says("one of `bird`, `pig`");
    bird(CASES).carom("run x.ron --case slwo").exits(2).says("did you mean `slow`?");
    bird(CASES).carom("test x.ron --case slwo").exits(2).says("did you mean `slow`?");
    bird(r#""../a": ()"#).carom("run x.ron").exits(2).says("cannot have this name");
    bird(r#""a": (), "A": ()"#).carom("run x.ron").exits(2).says("duplicate case `A`");
}

#[test]
fn each_case_has_a_golden_log_however_the_file_is_saved() {
    let project = bird(CASES);
    project.carom("test . --accept").exits(0).says("3 runs, 3 accepted");
    assert_eq!(project.list(""), ["x.fine.log.jsonl", "x.log.jsonl", "x.ron", "x.slow.log.jsonl"]);
    for text in resaved(&project.read("x.ron")) {
        project.write("x.ron", text);
        project.carom("test .").exits(0).warns_of_nothing().prints("x.ron --case slow");
    }
    carom::testing::Checker::new().accept(false).scenario(project.path("x.ron")).unwrap();

    project
        .write("x.ron", BIRD.replace("CASES", &CASES.replace("(1, 0)", "(2, 0)").replace("fine", "finer")));
    project.carom("test . --case slow").exits(1).says("1 run, 1 failed").says("x.fine.log.jsonl is orphaned");
    let failure = carom::testing::Checker::new().accept(false).scenario(project.path("x.ron")).unwrap_err();
    assert!(failure.to_string().contains("x.ron --case slow failed"), "{failure}");
}

#[test]
fn no_golden_log_is_shared_or_taken_from_a_run_with_set() {
    let project = bird(CASES);
    project.carom("test . --accept").exits(0);
    with_set(&project, "test . --accept", &["rate: 5"]).exits(2);
    with_set(&project, "test .", &["rate: 5"]).exits(1).prints("add --set 'golden: false'");
    with_set(&project, "test .", &["rate: 5", "golden: false"]).exits(0).warns_of_nothing();
    project.write("x.slow.ron", BIRD.replace("CASES", ""));
    let golden = project.read("x.slow.log.jsonl");
    for path in [".", "x.ron", "x.slow.ron"] {
        project.carom(&format!("test {path} --accept")).exits(2).says("would share the golden log");
    }
    std::fs::rename(project.path("x.slow.ron"), project.path("x.slow.RON")).unwrap();
    project.carom("test x.ron --accept").exits(2).says("would share the golden log");
    assert_eq!(project.read("x.slow.log.jsonl"), golden);
}

#[test]
fn a_mistake_that_hides_a_case_breaks_the_test_of_that_case() {
    let project = bird(CASES);
    project.carom("test . --accept").exits(0);
    for (right, wrong) in [("cases:", "case:"), ("]", ""), ("radius: 0.5)", "radius: 0.5")] {
        project.write("y.ron", project.read("x.ron").replacen(right, wrong, 1));
        project.carom("test . --case slow").exits(2).says("BROKEN  ./y.ron");
    }
}

#[test]
fn a_summary_tells_a_line_of_set_from_one_of_the_file() {
    let fields = ["golden: false, expect: [Count(is: 99)]"];
    with_set(&bird(""), "test x.ron", &fields).exits(1).says("(line 1 of --set)");
}

#[test]
fn every_command_takes_a_case_and_fields() {
    let project = bird(r#""a": (ticks: 4, expect: [Never()])"#);
    let fast = [r#"bodies: {"bird": (velocity: (90, 0))}"#];
    with_set(&project, "verify x.ron --case a", &fast).exits(0).prints("4 ticks and 1 event");
    with_set(&project, "view x.ron -o - --case a", &fast).exits(0).prints(r#""speed":90.0"#);
    let small = with_set(&project, "shrink x.ron -o - --case a", &fast).exits(0).stdout;
    assert!(!small.contains("cases"), "{small}");
    project.carom_reading("run -", small).exits(1);
    let profile = with_set(&project, "profile x.ron --counts 2 --json --case a", &fast).exits(0).stdout;
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&profile).unwrap()["runs"][0]["events_per_tick"],
        0.0
    );
    with_set(&project, "profile x.ron --counts 1", &[r#"bodies: {"pig": None}"#]).exits(0);
}
