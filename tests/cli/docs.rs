//! The commands in the README and the docs work as typed, and print what those show.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::support::{Project, Ran, repository, succeeds};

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

/// The interpreter for a block, if it is code and what it needs is installed.
fn interpreter(language: &str, code: &str) -> Option<[&'static str; 2]> {
    match language {
        "sh" if !code.starts_with("jq ") || succeeds(&["jq", "--version"]) => Some(["sh", "-ec"]),
        "python" if succeeds(&["python3", "-c", "import pandas"]) => Some(["python3", "-c"]),
        _ => None,
    }
}

/// Runs each block of a page in `project`. A `text` block must be part of the output just before it.
/// Returns how many of those there were.
fn follow(page: &str, project: &Project) -> usize {
    let page = read(page);
    let binaries = Path::new(env!("CARGO_BIN_EXE_carom")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let (mut last, mut compared): (Option<Ran>, _) = (None, 0);
    for (language, text) in code_blocks(&page) {
        if let ("text", Some(ran)) = (language, last.take()) {
            ran.prints(text);
            compared += 1;
        } else if let Some([program, flag]) = interpreter(language, text) {
            let mut command = Command::new(program);
            command.args([flag, text]).current_dir(project.path("")).env("PATH", &path).env("NO_COLOR", "1");
            last = Some(Ran::from(&mut command).exits(text.ends_with("# exits 1").into()));
        }
    }
    compared
}

#[test]
fn the_tutorial_works_as_typed() {
    assert!(follow("docs/tutorial.md", &Project::new()) >= 5);
}

#[test]
fn the_command_reference_works_as_typed() {
    let project =
        project_with(&["scenarios/bullet.ron", "scenarios/bullet.log.jsonl", "scenarios/gas_2d.ron"]);
    follow("docs/commands.md", &project);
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
