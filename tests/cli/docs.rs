//! The commands in the README and the docs work as typed, and print what those show.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use crate::support::{GAS, Project, Ran, repository};

fn read(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap().replace('\r', "")
}

/// A project with copies of some of the repository's files.
fn project_with(files: &[&str]) -> Project {
    let project = Project::new();
    files.iter().for_each(|file| project.write(file, read(file)));
    project
}

/// The language and the text of each fenced block of `page`.
fn code_blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Which of a page's blocks to run.
#[derive(Clone, Copy, PartialEq)]
enum Blocks {
    /// Those that need no program but carom and a shell.
    Plain,
    All,
}

/// Runs the blocks of a page in `project`. A `text` block must be part of the output just before it.
/// Returns how many of those there were.
fn follow(page: &str, blocks: Blocks, project: &Project) -> usize {
    let page = read(page);
    let (mut last, mut compared): (Option<Ran>, _) = (None, 0);
    for (language, text) in code_blocks(&page) {
        match (language, last.take()) {
            ("text", Some(ran)) => {
                ran.prints(text);
                compared += 1;
            }
            ("sh", _) if blocks == Blocks::All || !text.starts_with("jq ") => {
                last = Some(Ran::from(&mut project.script(text)).exits(text.ends_with("# exits 1").into()));
            }
            ("python", _) if blocks == Blocks::All => last = Some(python(text, project)),
            _ => {}
        }
    }
    compared
}

fn python(code: &str, project: &Project) -> Ran {
    Ran::from(Command::new("python3").args(["-c", code]).current_dir(project.path(""))).exits(0)
}

#[test]
fn the_tutorial_works_as_typed() {
    assert!(follow("docs/tutorial.md", Blocks::Plain, &Project::new()) >= 5);
}

#[test]
#[ignore = "needs jq and pandas"]
fn the_tutorial_reads_its_log_with_other_programs() {
    assert!(follow("docs/tutorial.md", Blocks::All, &Project::new()) >= 7);
}

#[test]
fn the_page_on_recorded_motion_works_as_typed() {
    assert!(follow("docs/recorded.md", Blocks::Plain, &Project::new()) >= 2);
}

#[test]
fn the_scenario_on_the_page_on_joints_meets_its_expectations() {
    let page = read("docs/joints.md");
    let (_, scenario) = code_blocks(&page).find(|(language, _)| *language == "ron").unwrap();
    Project::new().carom_reading("run -", scenario).exits(0).warns_of_nothing();
}

#[test]
#[ignore = "needs pandas and ase"]
fn state_files_load_in_pandas_and_ase() {
    let project = Project::with("x.ron", crate::states::AWKWARD);
    for format in ["csv", "xyz"] {
        project
            .carom(&format!("run x.ron --state s.{format} --state-format {format} --state-every 1"))
            .exits(0);
    }
    let check = r#"
import ase.io, pandas
table = pandas.read_csv("s.csv")
assert list(table.name[:2]) == ["'=1+1", 'a, "b" c'] and list(table.tick) == [0, 0, 1, 1, 2, 2], table
frames = ase.io.read("s.xyz", index=":")
assert [frame.info["Time"] for frame in frames] == [0, 0.5, 1]
assert list(frames[2].positions[:, 0]) == list(table.x[4:]) == [3, 7]
assert list(frames[0].arrays["mass"]) == list(table["mass"][:2]) == [2.5, 1]
assert list(frames[0].arrays["size"]) == list(table["size"][:2]) == [1, 2]
assert list(frames[0].get_masses()) == [2.5, 1] and list(frames[0].arrays["radius"]) == [0.5, 1]
assert frames[1].get_velocities().tolist() == [[2, 0, 0], [0, 0, 0]] and frames[1].get_kinetic_energy() == 5
"#;
    python(check, &project);
}

/// The keys of `finish` and of the probe first show long after a reader has made its guesses.
#[test]
#[ignore = "needs duckdb and pandas"]
fn the_recipes_read_every_event_of_a_long_log_exactly() {
    let probe = r#"ticks: 11_500, probes: [(name: "radar", every: 11_500, ask: Nearest(point: (0, 0)))]"#;
    let project = Project::with("x.ron", GAS.replace("ticks: 20", probe));
    project.carom("run x.ron -o level.jsonl").exits(0);
    let check = r#"
import json
wanted = [line for line in map(json.loads, open("level.jsonl")) if "tick" in line]
rows = events.to_dict("records") if hasattr(events, "to_dict") else [dict(zip(events.columns, row)) for row in events.fetchall()]
assert len(rows) == len(wanted) >= 200_000, len(rows)
for row, line in zip(rows, wanted):
    assert type(row["tick"]) is int and all(row[key] == value for key, value in line.items()), (row, line)
"#;
    let page = read("docs/logs.md");
    let recipes: Vec<_> = code_blocks(&page).filter(|(language, _)| *language == "python").collect();
    assert_eq!(recipes.len(), 2);
    recipes.iter().for_each(|(_, recipe)| _ = python(&format!("{recipe}{check}"), &project));
}

/// The anchor that GitHub gives to a heading.
fn anchor_of(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    String::from_iter(kept).to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let manual = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.chain(["README.md", "CHANGELOG.md"].map(repository));
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor);
            if !target.exists()
                || !(anchor.is_empty()
                    || fs::read_to_string(target).is_ok_and(|text| has_heading(text.replace("# ", "#"))))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
            count += 1;
        }
    }
    assert!(count > 100 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_page_on_tests_works_as_typed() {
    assert!(follow("docs/testing.md", Blocks::Plain, &Project::new()) >= 4);
}

#[test]
fn the_readme_installs_the_dependencies_that_were_tested() {
    assert!(read("README.md").contains("`cargo install --locked --path .`"));
}

#[test]
fn the_command_reference_works_as_typed() {
    let project =
        project_with(&["scenarios/bullet.ron", "scenarios/bullet.log.jsonl", "scenarios/gas_2d.ron"]);
    follow("docs/commands.md", Blocks::All, &project);
    assert!(project.path("bullet.html").exists());
}

#[test]
fn the_readmes_scenario_is_the_bullet_and_logs_the_line_shown() {
    let readme = read("README.md");
    let block = |wanted: &str| code_blocks(&readme).find(|(language, _)| *language == wanted).unwrap().1;
    let ran = Project::new().carom_reading("run -", block("ron")).exits(0).prints(block("json"));
    assert_eq!(ran.stdout, read("scenarios/bullet.log.jsonl"));
}

#[test]
fn the_readmes_table_of_commands_works_as_typed() {
    let project =
        project_with(&["scenarios/pool_break.ron", "scenarios/pool_break.log.jsonl", "scenarios/gas_2d.ron"]);
    let readme = read("README.md");
    let commands: Vec<_> =
        readme.lines().filter_map(|row| Some(row.strip_suffix("` |")?.split_once("| `carom ")?.1)).collect();
    assert!(commands.len() >= 6, "{commands:?}");
    for arguments in commands {
        project.carom(arguments).exits(0);
    }
    assert!(project.path("break.html").exists());
}
