//! Outputs appear whole or not at all, and never in place of an input.

use std::io::Read;
use std::process::{Child, Stdio};

use crate::support::{BULLET, GAS, Project};

/// Starts a run that would go on for hours, and returns once it has written to standard output.
fn start_endless_run(project: &Project, flags: &str) -> Child {
    let mut command = project.command(&format!("run x.ron --ticks 1000000000 {flags}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut vec![0; 1 << 20]).unwrap();
    child
}

#[test]
fn an_output_never_replaces_the_input_or_another_output() {
    let project = Project::with("x.ron", BULLET);
    project.carom("run x.ron -o ./x.ron").exits(2).says("overwrite the input");
    project.carom("run x.ron --state x.ron").exits(2).says("overwrite the input");
    project.carom("test x.ron --junit x.ron").exits(2).says("overwrite the input");
    project.carom("run x.ron -o out --state ./out").exits(2).says("same place");
    project.carom("run x.ron --state -").exits(2).says("same place");
    assert_eq!((project.read("x.ron"), project.list("")), (BULLET.into(), vec!["x.ron".into()]));
}

#[test]
fn an_error_leaves_the_earlier_file() {
    let project = Project::with("log", "earlier");
    project.write("x.ron", BULLET);
    project.write("overfull.ron", GAS.replace("100", "1000"));
    project.carom("run overfull.ron -o log").exits(2);
    project.carom("run x.ron -o log --state missing/state").exits(2).says("cannot write missing/state");
    project.carom("run x.ron -o log --state .").exits(2).says("it is a folder");
    assert_eq!(project.read("log"), "earlier");
    assert_eq!(project.list(""), ["log", "overfull.ron", "x.ron"]);
}

#[test]
fn a_killed_run_leaves_the_earlier_file() {
    let project = Project::with("log", "earlier");
    project.write("x.ron", GAS);
    let mut child = start_endless_run(&project, "-o log --state - --state-every 1");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(project.read("log"), "earlier");
    // Only some file systems can hold a draft that has no name.
    assert!(project.list("").iter().filter(|name| !name.starts_with(".log.")).eq(["log", "x.ron"]));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let project = Project::with("x.ron", GAS);
    let mut child = start_endless_run(&project, "");
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_status_2_and_changes_neither_output() {
    let project = Project::with("x.ron", BULLET);
    project.carom("run x.ron -o /dev/full --state state").exits(2).says("cannot write /dev/full");
    project.carom("run x.ron -o log --state /dev/full").exits(2).says("No space left");
    assert_eq!(project.list(""), ["x.ron"]);
}

#[cfg(unix)]
#[test]
fn devices_and_named_pipes_are_written_in_place() {
    let project = Project::with("x.ron", BULLET);
    project.carom("run x.ron -o /dev/null --state /dev/null").exits(0);
    let log = project.carom("run x.ron -o /dev/stdout").exits(0).prints("finish").stdout;

    let pipe = project.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());
    project.carom("run x.ron -o pipe").exits(0);
    assert_eq!(reader.join().unwrap(), log);
}
