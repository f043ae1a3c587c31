//! The formats of `--state`.

use crate::support::Project;

pub const AWKWARD: &str = r#"(dimensions: 2, rate: 2, ticks: 2, arena: (min: (0, 0), max: (10, 10)), bodies: [
    (name: "=1+1", shape: Ball(radius: 0.5), position: (1, 1), velocity: (2, 0), mass: 2.5),
    (name: "a, \"b\" c", shape: Box(size: (2, 1)), position: (7, 5), angular_velocity: 400),
])"#;

fn state(format: &str, flags: &str) -> String {
    let project = Project::with("x.ron", AWKWARD);
    project.carom(&format!("run x.ron --state s --state-format {format} {flags}")).exits(0);
    project.read("s")
}

#[test]
fn a_table_starts_at_tick_0_and_its_names_stay_text() {
    let table = state("csv", "--state-every 2");
    let lines: Vec<_> = table.lines().collect();
    assert_eq!(lines.len(), 5);
    assert_eq!(lines[1], "0,0.0,'=1+1,1.0,1.0,2.0,0.0,2.5,1.0,,");
    assert!(lines[2].starts_with(r#"0,0.0,"a, ""b"" c",7.0,5.0,0.0,0.0,1.0,2.0,0.0,400"#), "{table}");
    assert_eq!(state("csv", "").lines().count(), 3);
}

#[test]
fn an_xyz_frame_has_a_count_a_comment_and_a_line_a_body() {
    let frame = state("xyz", "");
    let lines: Vec<_> = frame.lines().collect();
    assert!(lines[0] == "2" && lines[1].contains("Time=1.0"), "{frame}");
    assert!(lines[1].contains(":name:S:1:masses:R:1:momenta:R:3:radius:R:1 "), "{frame}");
    assert_eq!(lines[2], "X 3.0 1.0 0.0 2.0 0.0 0.0 2.5 1.0 =1+1 2.5 5.0 0.0 0.0 0.5");
    assert_eq!(lines[3], r#"X 7.0 5.0 0.0 0.0 0.0 0.0 1.0 2.0 a,%20"b"%20c 1.0 0.0 0.0 0.0 1.0"#);
}
