//! `carom test --seeds` and `carom shrink`.

use crate::support::{BULLET, Project};

/// In a few seeds, two of the 200 meet.
const RARE: &str = r#"(
    dimensions: 2, duration: 0.2, arena: (min: (0, 0), max: (300, 300)),
    bodies: [
        (name: "gas", shape: Ball(radius: 0.5), swarm: (count: 200, speed: 1, scale: (0.8, 1.2))),
        (name: "post", kind: Static, shape: Box(size: (1, 1)), position: (5, 5)),
    ],
    script: [SetVelocity(at: 0.1, body: "gas[3]", velocity: (1, 1))],
    expect: [Inside(min: (0, 0), max: (300, 300)), Never(a: "gas", b: "gas")],
)"#;

fn failing(project: &Project, flags: &str) -> Vec<u64> {
    let ran = project.carom(&format!("test x.ron --seeds 1..24 {flags}"));
    let repeats =
        ran.stderr.lines().filter_map(|line| line.strip_prefix("  FAILED  carom run x.ron --seed "));
    let seeds: Vec<u64> = repeats.map(|seed| seed.split(' ').next().unwrap().parse().unwrap()).collect();
    ran.exits(i32::from(!seeds.is_empty()));
    seeds
}

#[test]
fn a_search_lists_just_the_seeds_that_fail_and_shards_share_them_out() {
    let project = Project::with("x.ron", RARE);
    let found = failing(&project, "--junit all.xml");
    let fails = |seed: &u64| project.carom(&format!("run x.ron --seed {seed}")).status == Some(1);
    assert_eq!(found, Vec::from_iter((1..=24).filter(fails)));
    assert!(
        !found.is_empty() && found.len() < 24 && project.read("all.xml").matches("<testcase ").count() == 24
    );
    let mut shared: Vec<u64> =
        (1..=3).flat_map(|part| failing(&project, &format!("--shard {part}/3"))).collect();
    shared.sort();
    assert_eq!((shared, project.list("")), (found, vec!["all.xml".into(), "x.ron".into()]));
}

#[test]
fn a_search_that_can_find_nothing_says_so() {
    let project = Project::with("x.ron", BULLET);
    project.carom("test x.ron --seeds 1..2").exits(0).says("no swarm");
    for flags in ["--seeds 5..1", "--seeds many", "--seeds 1..2 --accept"] {
        project.carom(&format!("test x.ron {flags}")).exits(2);
    }
}

#[test]
fn a_failure_of_two_in_200_shrinks_to_two() {
    let project = Project::with("x.ron", RARE);
    project
        .carom(&format!("shrink x.ron --seed {} -o small.ron", failing(&project, "")[0]))
        .exits(0)
        .says("to 2 bodies");
    let small = project.read("small.ron");
    assert!(small.len() < 500 && !small.contains("script") && !small.contains("Inside"), "{small}");
    project.carom("test small.ron").exits(1).prints("wanted no contact");
}

#[test]
#[cfg(feature = "import")]
fn a_shrunk_scenario_finds_its_files_from_where_it_is_saved() {
    let project = Project::with("in/floor.obj", "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\n");
    let floor = r#"(name: "floor", kind: Static, shape: Mesh(file: "floor.obj"))"#;
    let ball =
        r#"(name: "ball", shape: Ball(radius: 0.512), position: (0.123, 2, 0), velocity: (0, -7.77, 0))"#;
    project.write(
        "in/x.ron",
        format!(r#"(dimensions: 3, duration: 9, bodies: [{floor}, {ball}], expect: [Never()])"#),
    );
    project.write("out/deep/note", "");
    project.carom("shrink in/x.ron -o out/deep/y.ron").exits(0);
    project.carom("run out/deep/y.ron").exits(1).says("wanted no contact");
    project.carom("shrink in/x.ron -o in/floor.obj").exits(2);
}

#[test]
#[cfg(feature = "import")]
fn a_fleet_shrinks_to_the_robots_that_meet() {
    let lane = |id: i32| format!("{id},0,0,{}\n{id},2,9,{}\n", 3 * id, 3 * (id + i32::from(id == 77)));
    let project = Project::with("plan.csv", format!("id,t,x,y\n{}", (0..200).map(lane).collect::<String>()));
    project.write("hits.csv", "time,a,b\n1,5,6\n");
    let fleet = r#"tracks: [(name: "robot", file: "plan.csv", shape: Ball(radius: 0.5))]"#;
    for (rule, ids) in
        [("Never()", r#"["77", "78"]"#), (r#"Reported(file: "hits.csv", b: "robot.7*")"#, r#"["77", "78"]"#)]
    {
        project.write("x.ron", format!("(dimensions: 2, duration: 2, {fleet}, expect: [{rule}])"));
        project.carom("shrink x.ron -o small.ron").exits(0).says("to 2 bodies");
        assert!(project.read("small.ron").contains(ids));
        project.carom("run small.ron").exits(1);
    }
}

#[test]
#[cfg(feature = "import")]
fn one_case_of_a_table_in_unix_time_shrinks_to_its_collision_and_not_to_a_guess() {
    // Cars 1 and 2 cross at 7 s. Car 3 would be run over if it stayed, and car 0 sets the start.
    let rows = [
        (0, 0, 50, 50),
        (0, 1, 51, 50),
        (3, 0, 1, 0),
        (3, 1, 1, 0),
        (1, 2, 0, 0),
        (1, 12, 10, 0),
        (2, 2, 5, -5),
        (2, 12, 5, 5),
    ];
    let row =
        |(id, time, x, y)| format!("137,{id},{},{x},{y}\n100,{id},{},0,0\n", 1_700_000_123 + time, time);
    let project = Project::with("cars.csv", format!("case,id,t,x,y\n{}", rows.map(row).concat()));
    let cars = r#"(name: "car", file: "cars.csv", shape: Ball(radius: 0.5), where: {"case": 137})"#;
    project.write(
        "x.ron",
        format!(r#"(dimensions: 2, tracks: [{cars}], expect: [Never(a: "car.*", b: "car.*")])"#),
    );
    project.carom("shrink x.ron -o small.ron").exits(0).says("to 2 bodies");
    let small = project.read("small.ron");
    assert!(["start: 1700000123", r#"["1", "2"]"#, "137"].iter().all(|it| small.contains(it)), "{small}");
    project.carom("run small.ron").exits(1).prints(r#""event":"enter""#);
}

#[test]
#[cfg(feature = "import")]
fn a_table_with_no_ids_and_a_map_in_3d_are_shrunk() {
    let project = Project::with("pose.txt", "# timestamp tx ty tz\n500 0 2 0\n504 0 -2 0\n");
    let faces =
        "o Road\nv -9 0 -9\nv 9 0 -9\nv 0 0 9\nf 1 2 3\no Roof\nv -9 8 -9\nv 9 8 -9\nv 0 8 9\nf 4 5 6\n";
    project.write("town.obj", faces);
    project.write(
        "x.ron",
        r#"(dimensions: 3, tracks: [(name: "drone", file: "pose.txt", shape: Ball(radius: 0.5), stay: true)],
        maps: [(name: "town", file: "town.obj", layers: {"Road": (), "Roof": ()})], expect: [Never(a: "drone")])"#,
    );
    project.carom("shrink x.ron -o small.ron").exits(0).says("from 3 bodies").says("to 2 bodies");
    project.carom("run small.ron").exits(1).prints("town.Road");
}

#[test]
fn a_collision_does_not_shrink_to_an_overlap() {
    let balls = r#"(name: "a", shape: Ball(radius: 1), velocity: (4, 0)), (name: "b", shape: Ball(radius: 1), position: (5, 0))"#;
    let project =
        Project::with("x.ron", format!("(dimensions: 2, duration: 1, bodies: [{balls}], expect: [Never()])"));
    project.carom("shrink x.ron -o small.ron").exits(0);
    project.carom("run small.ron").exits(1).prints(r#""event":"hit""#);
}

#[test]
fn a_shrink_that_is_stopped_keeps_the_best_so_far() {
    // It takes every one of these bodies to fail, so each is tried in vain.
    let gas = r#"(name: "gas", shape: Ball(radius: 0.5), swarm: (count: 3000, region: (min: (0, 0), max: (900, 900))))"#;
    let sensor = r#"(name: "all", kind: Static, sensor: true, shape: Box(size: (2000, 2000)))"#;
    let expect = "Count(event: Enter, at_most: 2999)";
    let project = Project::with(
        "x.ron",
        format!("(dimensions: 2, ticks: 1, bodies: [{gas}, {sensor}], expect: [{expect}])"),
    );
    project.carom("shrink x.ron -o small.ron --time-limit 2").exits(0).says("it was stopped");
    project.carom("run small.ron").exits(1);
}

/// Two balls meet in the first second of a run that would take years.
const ENDLESS: &str = r#"(dimensions: 2, ticks: 1_000_000_000_000, bodies: [
    (name: "a", shape: Ball(radius: 1), velocity: (4, 0)),
    (name: "b", shape: Ball(radius: 1), position: (5, 0)),
    (name: "c", shape: Ball(radius: 1), position: (0, 9)),
], expect: [Count(a: "c", at_least: 1), Never(a: "a")])"#;

#[test]
fn an_endless_run_that_fails_early_is_shrunk() {
    let project = Project::with("x.ron", ENDLESS);
    project.carom("shrink x.ron -o small.ron --time-limit 20").exits(0).says("to 2 bodies");
    project.carom("run small.ron").exits(1).says("wanted no contact");
}

#[test]
fn an_endless_run_that_never_fails_is_saved_whole_at_the_time_limit() {
    let project = Project::with("x.ron", ENDLESS.replace(r#"Never(a: "a")"#, r#"Never(a: "c")"#));
    // A worker that lived on would hold standard error open, and this test with it.
    for flags in ["", "--verify"] {
        let ran = project.carom(&format!("shrink x.ron -o small.ron --time-limit 0.3 {flags}"));
        ran.exits(0).says("to 3 bodies").says("stopped before any run had failed");
        project.carom("verify small.ron --ticks 1").exits(0);
    }
}

#[test]
fn a_candidate_that_is_endless_is_given_up() {
    // Without its `despawn`, the needle would go through the cloth a billion times in the one tick.
    let scenario = r#"(dimensions: 2, dt: 10000, ticks: 1, expect: [Count(at_most: 5)], bodies: [
        (name: "needle", shape: Ball(radius: 1), despawn: 900.001, repeat: true,
            path: [(at: 900, position: (0, 0)), (at: 900.00001, position: (9, 0))]),
        (name: "cloth", kind: Static, shape: Ball(radius: 1), position: (5, 0), mass: 3),
    ])"#;
    let project = Project::with("x.ron", scenario);
    let ran = project.carom("shrink x.ron -o small.ron").exits(0);
    let small = project.read("small.ron");
    assert!(
        !ran.stderr.contains("stopped") && small.contains("despawn") && !small.contains("mass"),
        "{small}"
    );
    project.carom("run small.ron").exits(1);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_in_an_endless_run_saves_the_best_so_far() {
    use std::process::{Command, Stdio};

    let project = Project::with("x.ron", ENDLESS);
    let mut command = project.command("shrink x.ron -o small.ron --time-limit 1e6");
    let shrink = command.stderr(Stdio::piped()).spawn().unwrap();
    // The handler is in place once the search has its thread, beside the handler's.
    let has_begun = || std::fs::read_dir(format!("/proc/{}/task", shrink.id())).unwrap().count() > 2;
    while !has_begun() {
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", shrink.id())]).status().unwrap();
    let ended = shrink.wait_with_output().unwrap();
    assert!(
        ended.status.success() && String::from_utf8_lossy(&ended.stderr).contains("stopped"),
        "{ended:?}"
    );
    project.carom("run small.ron --ticks 60").exits(1);
}

#[test]
fn what_does_not_fail_is_not_shrunk() {
    let project = Project::with("x.ron", BULLET);
    project.carom("shrink x.ron -o y.ron").exits(2).says("no expectation fails");
    project.carom("shrink x.ron -o y.ron --verify").exits(2).says("finds no fault");
    assert_eq!(project.list(""), ["x.ron"]);
}

#[test]
fn joints_that_play_no_part_are_dropped() {
    let ropes = [1, 2, 3]
        .map(|n| format!(r#"Rope(name: "line{n}", a: "bob", from: (0, 0), to: (0, 0), length: {n}),"#));
    let scenario = format!(
        r#"(dimensions: 2, duration: 1, bodies: [(name: "bob", shape: Ball(radius: 0.1), velocity: (9, 0))],
        joints: [{}], expect: [Never(event: Stop, a: "line*")])"#,
        ropes.concat()
    );
    let project = Project::with("x.ron", scenario);
    project.carom("shrink x.ron -o small.ron").exits(0);
    assert_eq!(project.read("small.ron").matches("Rope").count(), 1);
    project.carom("test small.ron").exits(1);
}
