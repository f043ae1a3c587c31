//! Outputs appear whole or not at all, and never in place of an input.

use std::io::Read;
use std::process::{Child, Stdio};

use crate::support::{BULLET, GAS, Project, Ran};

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

#[test]
fn a_closed_pipe_changes_no_verdict_and_no_other_output() {
    let project = Project::with("x.ron", GAS);
    project.write("failing.ron", GAS.replace("ticks: 20", "ticks: 20, golden: false, expect: [Never()]"));
    let unread = |arguments| {
        let (_, pipe) = std::io::pipe().unwrap();
        Ran::from(project.command(arguments).stdout(pipe))
    };
    unread("run failing.ron").exits(1).says("expectation failed");
    unread("test failing.ron --junit -").exits(1);
    unread("run x.ron --state state").exits(0);
    unread("run x.ron -o log --state - --state-every 1").exits(0);
    assert_eq!(project.read("state").lines().count(), 100);
    assert_eq!(project.read("log"), project.carom("run x.ron").stdout);
}

#[cfg(unix)]
#[test]
fn a_descriptor_is_written_where_the_shell_has_got_to() {
    let project = Project::with("x.ron", BULLET);
    let log = project.carom("run x.ron").stdout;
    std::os::unix::fs::symlink("/dev/stdout", project.path("link")).unwrap();
    for (path, number) in
        [("/dev/stderr", 2), ("/dev/fd/1", 1), ("link", 1), ("/dev/./stdout", 1), ("/dev/fd/7", 7)]
    {
        let script = format!(
            "{{ echo before >&{number}; carom run x.ron -q -o {path}; echo after >&{number}; }} {number}>out"
        );
        Ran::from(&mut project.script(&script)).exits(0);
        assert_eq!(project.read("out"), format!("before\n{log}after\n"), "{path}");
    }
    project.carom("run x.ron --state link").exits(2).says("same place");
    Ran::from(&mut project.script("carom run x.ron -o log --state /dev/fd/4 4>&-")).exits(2).says("not open");
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_owner_and_group_and_leaves_its_hard_links() {
    use std::os::unix::fs::{MetadataExt, chown};
    use std::os::unix::process::CommandExt;

    let project = Project::with("x.ron", BULLET);
    project.write("log", "earlier");
    std::fs::hard_link(project.path("log"), project.path("twin")).unwrap();
    let is_superuser = chown(project.path("log"), Some(1234), Some(5678)).is_ok();
    let owners = || project.path("log").metadata().map(|file| (file.uid(), file.gid())).unwrap();
    let before = owners();
    project.carom("run x.ron -o log").exits(0);
    assert_eq!((owners(), &*project.read("twin")), (before, "earlier"));

    if is_superuser {
        // Another member of the file's group, in a folder that gives new files its own.
        let share = r#"cp "$(command -v carom)" .; chmod 755 carom x.ron; chmod 664 log; chmod 2777 ."#;
        Ran::from(&mut project.script(share)).exits(0);
        Ran::from(project.script("./carom run x.ron -o log").uid(4321).gid(5678)).exits(0);
        assert_eq!(owners(), (4321, 5678));
    }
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
