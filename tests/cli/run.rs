//! What `carom run` writes, and where.

use serde_json::json;

use crate::support::{BULLET, GAS, Project, json_lines};

#[test]
fn the_log_goes_into_a_pipe_and_the_summary_to_standard_error() {
    let ran = Project::with("x.ron", BULLET).carom("run x.ron").exits(0);
    let [start, hit, finish] = &json_lines(&ran.stdout)[..] else { panic!("{ran:?}") };
    let dt = 1.0 / 60.0;
    assert_eq!(
        *start,
        json!({"event": "start", "format": "carom-log", "version": 1, "dimensions": 2, "dt": dt, "ticks": 6})
    );
    assert!((hit["time"].as_f64().unwrap() - 0.00494).abs() < 1e-12, "{hit}");
    assert_eq!((&finish["ticks"], &finish["events"]), (&json!(6), &json!(1)));
    ran.says("2 bodies, 6 ticks").says("1 hit, 1 contact that a tick-end check would have missed");
}

#[test]
fn a_file_and_standard_input_give_the_same_log() {
    let project = Project::with("x.ron", BULLET);
    let quiet = project.carom("run x.ron -o log --quiet").exits(0);
    assert_eq!((&*quiet.stdout, &*quiet.stderr), ("", ""));
    assert_eq!(project.carom_reading("run -", BULLET).exits(0).stdout, project.read("log"));
}

#[test]
fn the_state_is_written_every_n_ticks_and_once_at_the_end() {
    let project = Project::with("x.ron", BULLET);
    for (flags, ticks) in
        [("", &[6][..]), ("--state-every 3", &[3, 6]), ("--state-every 4", &[4, 6]), ("--ticks 0", &[0])]
    {
        project.carom(&format!("run x.ron --state state {flags}")).exits(0);
        let lines = json_lines(&project.read("state"));
        let found: Vec<_> = lines.iter().map(|line| json!([line["tick"], line["name"]])).collect();
        let wanted: Vec<_> =
            ticks.iter().flat_map(|tick| [json!([tick, "bullet"]), json!([tick, "wall"])]).collect();
        assert_eq!(found, wanted, "{flags}");
    }
    let first = r#"{"tick":0,"time":0.0,"name":"bullet","position":[0.0,0.0],"velocity":[1000.0,0.0]}"#;
    assert_eq!(project.read("state").lines().next(), Some(first));
}

#[test]
fn the_seed_and_the_length_can_be_overridden() {
    let project = Project::with("x.ron", GAS);
    project.write("edited.ron", GAS.replace("ticks: 20", "ticks: 5, seed: 7"));
    let log = |arguments| project.carom(arguments).exits(0).stdout;
    assert_eq!(log("run x.ron --ticks 5 --seed 7"), log("run edited.ron"));
    assert_ne!(log("run x.ron --ticks 5"), log("run edited.ron"));
}

#[test]
fn bad_flags_are_status_2() {
    let project = Project::with("x.ron", BULLET);
    project.carom("run x.ron --state-every 2").exits(2).says("--state");
    project.carom("run x.ron --state s --state-every 0").exits(2).says("--state-every");
    project.carom("run x.ron --threads 0").exits(2).says("threads");
    project.carom("run x.ron --broad-phase tree").exits(2).says("sweep");
    for command in ["run", "verify", "view -o x.html", "profile"] {
        project.carom(&format!("{command} x.ron --ticks 1000000000001")).exits(2).says("over the limit");
    }
    project.write("slow.ron", "(dimensions: 2, dt: 1e9, ticks: 1)");
    project.carom("run slow.ron --ticks 1000001").exits(2).says("limit of 1000000");
    project.carom("run missing.ron").exits(2).says("cannot read missing.ron");
}

#[test]
fn solids_that_start_overlapping_raise_a_warning() {
    let project = Project::with("x.ron", BULLET.replace("(5, 0)", "(0.01, 0)"));
    project.carom("run x.ron --quiet").exits(0).says("warning:").says("bullet");
}

/// `script`, from util-linux, lends the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_table_and_colour_unless_told_not_to() {
    use std::process::Command;

    use crate::support::{Ran, succeeds};

    if !succeeds(&["script", "--version"]) {
        return;
    }
    let project = Project::with("x.ron", BULLET.replace("\"wall\"", r#""w\u{1b}[2Jall""#));
    project.write("gas.ron", GAS);
    let on_terminal = |arguments: &str, no_color: &str| {
        let line = format!("'{}' {arguments}", env!("CARGO_BIN_EXE_carom"));
        let mut script = Command::new("script");
        script.args(["-qec", &line, "/dev/null"]).current_dir(project.path(""));
        Ran::from(script.env("TERM", "xterm").env("NO_COLOR", no_color).env_remove("CLICOLOR_FORCE"))
    };
    let table =
        on_terminal("run x.ron -q", "").exits(0).prints(r"0.004940000  hit    bullet / w\u{1b}[2Jall");
    assert!(!table.stdout.contains('\x1b'));
    on_terminal("run gas.ron", "").exits(0).prints("... and ");

    project.carom("run x.ron -o a").exits(0);
    project.carom("run gas.ron -o b").exits(0);
    on_terminal("diff a b", "").exits(1).prints("\x1b[31m");
    assert!(!on_terminal("diff a b", "1").exits(1).stdout.contains('\x1b'));
}
