//! From a table's rows to bodies and a run.

use serde_json::Value;

use super::{project, run};
use crate::support::{Project, json_lines};

const BALL: &str = "shape: Ball(radius: 0.5)";

/// The final state of each body of a run that passes.
fn states(table: &str, track: &str, fields: &str) -> Vec<Value> {
    json_lines(&project(table, track, fields).carom("run x.ron -o log --state -").exits(0).stdout)
}

fn names(table: &str, track: &str) -> Vec<String> {
    let states = states(table, &format!("{BALL}, stay: true, {track}"), "");
    states.iter().map(|it| it["name"].as_str().unwrap().into()).collect()
}

/// Two bodies that meet, from a whole number of seconds on.
fn crossing(header: &str, time: impl Fn(&str) -> String) -> String {
    let rows = [(1, "0.000", 0), (1, "2.125", 4), (2, "0.001", 4), (2, "2.003", 0)];
    let row = |(id, at, x): (u8, &str, u8)| format!("{id},{},{x},0\n", time(at));
    format!("id,{header},x,y\n{}", rows.map(row).concat())
}

#[test]
fn unix_times_give_the_log_of_times_from_zero() {
    let wanted =
        run(&crossing("time", str::to_owned), BALL, "duration: 2.125").exits(0).prints("enter").stdout;
    let seconds = crossing("timestamp", |at| format!("170000000{at}"));
    let milliseconds = |header| crossing(header, |at| format!("170000000{}", at.replace('.', "")));
    let nanoseconds = crossing("t [ns]", |at| format!("170000000{}000001", at.replace('.', "")));
    for fields in ["", "duration: 2.125"] {
        for table in [&seconds, &milliseconds("timestamp_ms"), &nanoseconds] {
            assert_eq!(run(table, BALL, fields).exits(0).warns_of_nothing().stdout, wanted, "{table}");
        }
    }
    let scaled = format!("{BALL}, time_scale: 0.001");
    for header in ["time", "timestamp_ms"] {
        assert_eq!(run(&milliseconds(header), &scaled, "start: 1_700_000_000").stdout, wanted);
    }
    run(&milliseconds("time [frames]"), BALL, "").exits(2).says("`time_scale`");
    let named = format!(r#"{BALL}, columns: (time: "t (sim)")"#);
    assert_eq!(run(&crossing("t (sim)", str::to_owned), &named, "").stdout, wanted);
}

#[test]
fn a_run_begins_at_its_start() {
    let table = "id,t,x,y\n1,-4,0,0\n1,12,16,0\n2,-4,6,0\n2,1,6,0\n";
    let [only] = &states(table, BALL, "start: 2, duration: 3")[..] else { panic!("body 2 is over by then") };
    assert!((only["position"][0].as_f64().unwrap() - 9.0).abs() < 1e-9, "{only}");
    run(table, BALL, "start: 2, rate: 1").exits(0).prints(r#""ticks":10,"events":0"#);
    run(table, BALL, "rate: 1").exits(0).prints(r#""ticks":16"#);
    run(table, BALL, "duration: 3").exits(2).says("start: -4");
    run("t,x,y\n2,0,0\n4,1,0\n", BALL, "duration: 3")
        .exits(0)
        .says("the table's last rows are never reached");
}

#[test]
fn a_check_of_a_table_that_is_not_played_fails() {
    let table = "t,x,y\n10,0,0\n11,1,0\n";
    let posts = r#"bodies: [(name: "a", shape: Ball(radius: 1), position: (9, 9)),
        (name: "b", shape: Ball(radius: 1), position: (9, 19))]"#;
    for (start, stay) in [(0, true), (0, false), (12, true), (12, false)] {
        let check = |rule: &str| {
            run(
                table,
                &format!("{BALL}, stay: {stay}"),
                &format!("start: {start}, duration: 1, {posts}, expect: [{rule}]"),
            )
        };
        for rule in ["Never", "Clearance(at_least: 1)", r#"Inside(bodies: "r", min: (0, 0), max: (1, 1))"#] {
            check(rule).exits(1).says("no row is played").says("`start`");
        }
        check(r#"Never(a: "a", b: "b")"#).exits(0);
    }
    let project =
        project("t,x,y\n0,0,0\n1,1,0\n", BALL, &format!(r#"{posts}, expect: [Reported(file: "hits.csv")]"#));
    project.write("hits.csv", "time,a,b\n1700000000,r,a\n");
    project.carom("run x.ron").exits(1).says("no row is played");
}

#[test]
fn a_body_meets_what_is_there_at_its_first_and_last_instants() {
    let track = format!("{BALL}, stay: false");
    for rate in [1, 7, 60] {
        for rows in [
            "1,0,-5,0\n1,0.5,0,0\n2,0.5,0,0\n2,2,5,0",
            "2,0,-5,0\n2,1,0,0\n1,1,0,0\n1,2,5,0",
            "1,0,-5,0\n1,2,0,0\n2,2,0,0\n2,3,5,0",
            "1,0,0,0\n2,0,0,0\n2,2,5,0",
            "1,0.3,0,0\n2,0.3,0,0",
        ] {
            for rule in ["Never", "Clearance(at_least: 0.1)"] {
                let fields = format!("duration: 2, rate: {rate}, expect: [{rule}]");
                let project = project(&format!("id,t,x,y\n{rows}"), &track, &fields);
                project.carom("run x.ron").exits(1).says("r.1 / r.2");
                project.carom("verify x.ron").exits(0);
            }
        }
        let later = "id,t,x,y\n1,0,-5,0\n1,0.5,0,0\n2,0.500001,0,0\n2,2,5,0";
        run(later, &track, &format!("rate: {rate}, expect: [Never, Clearance(at_least: 0.1)]")).exits(0);
    }
}

#[test]
fn ids_and_rows_are_chosen_by_value() {
    let table = "case_id,id,t,x,y\n13.0,212.0,0,0,0\n13.0,car_a,0,5,0\n13.0,car_b,0,9,0\n14.0,212.0,0,1,1\n";
    assert_eq!(names(table, r#"where: {"case_id": 13}, ids: [212, "*_b"]"#), ["r.212.0", "r.car_b"]);
    assert_eq!(names(table, r#"where: {"case_id": "14"}"#), ["r.212.0"]);
    run(table, BALL, "").exits(2).says("row 5").says("`where`").says("`repeats: Last`");
    run(table, &format!(r#"{BALL}, where: {{"case_id": 15}}"#), "").exits(2).says("no row with these values");
    run(table, &format!(r#"{BALL}, where: {{"case": 13}}"#), "").exits(2).says("no column `case`");
    run(table, &format!(r#"{BALL}, ids: ["bus*"]"#), "").exits(2).says("no id `bus*`");
}

#[test]
fn a_table_with_no_ids_is_one_body_whose_times_do_not_repeat() {
    assert_eq!(names("t,x,y\n0,0,0\n1,1,0\n1,1.0,0\n", ""), ["r"]);
    let table = "robot,t,x,y\n1,0,0,0\n1,1,1,0\n2,1,2,0\n";
    run(table, BALL, "").exits(2).says("row 4").says("`columns`");
    assert_eq!(states(table, &format!("{BALL}, stay: true, repeats: Last"), "")[0]["position"][0], 2.0);
}

#[test]
fn vehicle_tracks_run_as_they_are() {
    // The lorry points along y, so it reaches the car but not the pedestrian, who has no size or heading.
    let table = "case_id,track_id,frame_id,timestamp_ms,agent_type,x,y,psi_rad,length,width
        1.0,1,2,200,lorry,0,0,1.571,1,1\n1.0,1,1,100,lorry,0,0,1.571,12,2.5
        1.0,2,1,100,car,0,9,1.571,4,1.8\n1.0,2,2,200,car,0,8.25,1.571,4,1.8
        1.0,P1,1,100,pedestrian,2,0,,,\n1.0,P1,2,200,pedestrian,2,0,,,\n2.0,1,1,100,car,9,9,0,4,2";
    let track =
        r#"shape: Box(size: (0.5, 0.5)), columns: (size: ["length", "width"]), where: {"case_id": 1}"#;
    run(table, track, "expect: [Clearance(at_least: 0.24)]").exits(0).warns_of_nothing();
    run(table, track, "expect: [Clearance(at_least: 0.6)]")
        .exits(1)
        .says("r.1 / r.2: gap 0.2")
        .says("r.1 / r.P1: gap 0.49");
    run(&table.replace("12,2.5", "12,-1"), track, "").exits(2).says("row 3, column 10 (`width`)");
    run(&table.replace("0,9,1.571", "0,9,"), track, "").exits(2).says("row 4, column 8 (`psi_rad`)");

    let balls = "id,t,x/cm,y/cm,r\n1,0,0,0,100\n2,0,350,0,200\n";
    let track = format!(r#"{BALL}, columns: (size: "r")"#);
    run(balls, &track, "").exits(2).says("`scale`");
    run(balls, &format!("{track}, scale: 0.01"), "expect: [Clearance(at_least: 1)]").exits(1).says("saw 0.5");
}

#[test]
fn a_file_of_poses_runs_as_it_is() {
    let table = "# ground truth\n# timestamp tx ty tz qx qy qz qw
        1305031102.175304 0 0 0 0 0 0 1\n1305031103.175305 1.000001 0 0 0 0 1 1\n";
    let track = "shape: Box(size: (1, 1, 1))";
    let state = &states(table, track, "dimensions: 3, duration: 1")[0];
    assert!((state["position"][0].as_f64().unwrap() - 1.0).abs() < 1e-12, "{state}");
    assert!((state["rotation"][2].as_f64().unwrap() - 0.5f64.sqrt()).abs() < 1e-6, "{state}");
    let unturned = format!("{track}, columns: (rotation: [])");
    assert!(states(table, &unturned, "dimensions: 3, duration: 1")[0]["rotation"].is_null());
    run(table, &format!("{track}, angles: Radians"), "dimensions: 3").exits(2).says("`dimensions: 2`");
}

#[test]
fn angles_go_by_their_header_and_their_span() {
    let last_angle = |header: &str, angles: &[f64], fields: &str| {
        let rows =
            String::from_iter(angles.iter().enumerate().map(|(time, it)| format!("{time},0,0,{it}\n")));
        let track = format!("shape: Box(size: (2, 1)), stay: true, {fields}");
        states(&format!("t,x,y,{header}\n{rows}"), &track, "rate: 1")[0]["rotation"].as_f64().map(f64::round)
    };
    for header in ["rotation", "Angle", "heading", "yaw [deg]", "theta (°)", "psi_deg"] {
        assert_eq!(last_angle(header, &[0.0, 3.0], ""), Some(3.0));
    }
    assert_eq!(last_angle("yaw_rate", &[0.0, 3.0], ""), None);
    assert_eq!(last_angle("yaw/rad", &[3.0, -3.0], ""), Some(188.0));
    assert_eq!(last_angle("yaw_deg", &[0.0, 3.0], "angles: Radians"), Some(172.0));
    assert_eq!(last_angle("yaw", &[0.0, 361.0], ""), Some(1.0));
    assert_eq!(last_angle("yaw", &[0.0, 362.0], ""), Some(362.0));
    assert_eq!(last_angle("yaw", &[0.0, 362.0], "wrapped: true"), Some(2.0));
    assert_eq!(last_angle("yaw", &[0.0, 350.0], "wrapped: false"), Some(350.0));
}

#[test]
fn a_track_turns_the_shorter_way_and_may_stay() {
    let project = Project::with("plan.csv", "id,t,x,y,heading\na,1,0,0,350\na,2,4,0,10\n");
    let track = r#"(name: "cart", file: "plan.csv", shape: Box(size: (2, 1)), stay: true, columns: (rotation: "heading"))"#;
    project.write("x.ron", format!("(dimensions: 2, rate: 2, duration: 3, tracks: [{track}])"));
    let states = json_lines(&project.carom("run x.ron -o log --state - --state-every 1").exits(0).stdout);
    let poses =
        states.iter().map(|it| [&it["position"][0], &it["rotation"]].map(|it| it.as_f64().unwrap().round()));
    assert_eq!(
        Vec::from_iter(poses),
        [[0.0, 350.0], [0.0, 350.0], [2.0, 360.0], [4.0, 370.0], [4.0, 370.0], [4.0, 370.0]]
    );
    project.carom("verify x.ron").exits(0);
}

#[test]
fn caroms_own_state_files_read_as_they_are() {
    for format in ["csv", "jsonl"] {
        let project = Project::with("x.ron", crate::states::AWKWARD);
        project.carom(&format!("run x.ron --state s --state-format {format} --state-every 1")).exits(0);
        let track = r#"(name: "was", file: "s", shape: Box(size: (1, 1)), stay: true)"#;
        project.write("y.ron", format!("(dimensions: 2, rate: 4, ticks: 3, tracks: [{track}])"));
        let state = json_lines(&project.carom("run y.ron -o log --state -").exits(0).stdout);
        assert!(state[0]["name"] == "was.=1+1" && state[0]["position"][0] == 2.5, "{state:?}");
        assert!((state[1]["rotation"].as_f64().unwrap() - 300.0).abs() < 1e-9, "{state:?}");
    }
}
