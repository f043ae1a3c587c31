//! What the page shows of tests: verdicts, findings, and the differences from another log.

use carom::glam::{DVec2, dvec2};
use carom::testing::Trial;
use carom::{Body, Kind, Settings, Simulation};
use serde_json::json;

use super::chromium::Chromium;
use super::{example, open};
use crate::support::{BULLET, Project, bullet_expecting, json_lines};

fn rows(page: &mut Chromium, part: &str) -> serde_json::Value {
    page.eval(&format!("Array.from(document.querySelectorAll('.row {part}'), (it) => it.textContent)"))
}

/// The page of a scenario that has changed since its log was accepted.
fn against(before: &str, after: &str) -> Chromium {
    let project = Project::with("x.ron", before);
    project.carom("run x.ron -o x.log.jsonl");
    project.write("x.ron", after);
    project.carom("view x.ron --against x.log.jsonl -o x.html").exits(0);
    Chromium::open(&project.path("x.html"))
}

#[test]
#[ignore = "needs chromium"]
fn one_command_and_one_page_show_where_a_moved_wall_parts_two_runs() {
    let project = Project::with("x.ron", example("platformer"));
    project.carom("test x.ron --accept").exits(0);
    project.write("x.ron", example("platformer").replace("position: (14, 0)", "position: (14, 0.5)"));
    project.carom("test x.ron --pages pages").exits(1).says("cliff / hero: ");
    let diff = &json_lines(&project.carom("diff x.log.jsonl x.log.jsonl.new --json").stdout)[0]["first"];

    let mut page = Chromium::open(&project.path("pages/x.html"));
    assert_eq!(page.eval("player.time"), diff["b"]["event"]["time"]);
    assert_eq!(page.text(".row.chosen .bodies"), "cliff / hero");
    assert!(page.text("#about-event").contains(diff["kind"].as_str().unwrap()));
    assert!(page.text("#verdicts").contains("failed the same as x.log.jsonl"));
}

#[test]
#[ignore = "needs chromium"]
fn missing_extra_and_changed_events_are_marked() {
    let mut page = against(BULLET, &BULLET.replace("(5, 0)", "(6, 0)"));
    assert!(page.text("#about-event").contains("point [4.99,0] → [5.99,0] (by 1)"));

    let mut page = against(BULLET, &BULLET.replace("(5, 0)", "(60, 0)"));
    assert_eq!(rows(&mut page, ".fault"), json!(["was", "changed", "changed"]));
    assert_eq!(page.text("#time"), "0.00494 s");

    let mut page = against(BULLET, &BULLET.replace("\"wall\"", "\"door\"").replace("(5, 0)", "(6, 0)"));
    assert_eq!(rows(&mut page, ".fault"), json!(["missing", "extra", "changed"]));
    assert_eq!(rows(&mut page, ".bodies"), json!(["bullet / wall", "bullet / door", "bullet"]));
    assert!(page.text("#about-event").contains("only the other log has it"));

    let mut page = against(&example("warehouse"), BULLET);
    assert!(page.text("#verdicts").contains("set up differently: dimensions 3 → 2"));
    page.eval("player.checks.rows.forEach((row) => player.choose(row))");
    assert_eq!(against(BULLET, BULLET).text("#tally"), "none of 1 check failed");
}

#[test]
#[ignore = "needs chromium"]
fn a_body_that_only_drifts_is_shown_where_it_ends() {
    let miss = BULLET.replace("(5, 0)", "(5, 9)");
    let mut page = against(&miss, &miss.replace("1000", "990"));
    assert_eq!(page.text("#time"), "0.10000 s");
    assert!(page.text("#about-event").contains("position [100,0] → [99,0] (by 1)"));
}

#[test]
#[ignore = "needs chromium"]
fn each_verdict_is_listed_and_each_finding_can_be_chosen() {
    let rules = r#"Count(is: 1), Never(event: Hit), Clearance(at_least: 0.5), Inside(min: (-9, -9), max: (9, 9)),
        Ends(body: "bullet", position: (0, 0))"#;
    let mut page = open(&bullet_expecting(rules));
    assert_eq!(page.text("#tally"), "4 of 5 checks failed");
    assert_eq!(page.text("#verdicts .passed"), "passed line 8: Count(is: 1)");
    for (number, (kind, words)) in (1..).zip([
        ("hit", "wanted no hit"),
        ("gap", "gap 0"),
        ("outside", "stay inside"),
        ("end", "out by 90.1"),
    ]) {
        page.eval(&format!(
            "document.querySelector('#verdicts :nth-child({number}) button').scrollIntoView()"
        ));
        page.click(&format!("#verdicts :nth-child({number}) button"), 0.5);
        assert_eq!(rows(&mut page, ".kind"), json!([kind]));
        assert!(page.text("#about-event").contains(words), "{}", page.text("#about-event"));
    }
}

#[test]
#[ignore = "needs chromium"]
#[cfg(feature = "import")]
fn missed_and_phantom_contacts_can_be_chosen() {
    let project = Project::with("x.ron", bullet_expecting(r#"Reported(file: "contacts.csv")"#));
    project.write("contacts.csv", "time,a,b\n0.09,bullet,wall\n");
    project.carom("view x.ron -o x.html").exits(0);
    let mut page = Chromium::open(&project.path("x.html"));
    page.click("#verdicts button", 0.5);
    assert!(page.text("#about-event").starts_with("missed · bullet / wall\ntime 0.00494 s"));
    page.press("ArrowDown");
    assert!(page.text("#about-event").starts_with("phantom · bullet / wall\ntime 0.09000 s"));
}

#[test]
#[ignore = "needs chromium"]
fn the_page_of_a_trial_shows_its_rules_and_its_golden_log() {
    let game = |wall: f64| {
        let mut game = Simulation::new(Settings::default()).unwrap();
        game.spawn(Body::cuboid(DVec2::ONE).name("wall").kind(Kind::Static).position(dvec2(wall, 0.0)));
        game.spawn(Body::ball(0.5).name("shot").velocity(dvec2(20.0, 0.0)));
        game
    };
    let (project, checker) = (Project::new(), carom::testing::Checker::new());
    let [golden, path] = ["x.log.jsonl", "x.html"].map(|name| project.path(name));
    checker.accept(true).simulation(&mut game(2.0), 9, &golden).unwrap();
    let mut moved = game(3.0);
    let trial = Trial::new(&mut moved, 9).expect(r#"Never(a: "shot")"#).checker(checker.accept(false));
    trial.golden(&golden).page(&path).check().unwrap_err();

    let mut page = Chromium::open(&path);
    assert_eq!(page.text("#tally"), "2 of 2 checks failed");
    assert!(page.text("#about-event").contains("time 0.05 → 0.1"));
    page.press("ArrowDown");
    assert!(page.text("#about-event").contains("fails line 1"));
}
