//! `tracks`, and the expectations about them.

use crate::support::{Project, Ran, json_lines, resaved};

const CLEAN: &str = "id,time,x,y\n1,0,0,0\n1,1.5,6,0\n1,3,6,4.5\n2,0.5,3,3\n2,2.5,3,-3\n";

fn run(table: impl AsRef<[u8]>, fields: &str) -> Ran {
    let project = Project::with("plan.csv", table);
    let tracks = format!(r#"(name: "robot", file: "plan.csv", shape: Ball(radius: 0.75), {fields})"#);
    project.write("x.ron", format!("(dimensions: 2, duration: 3, near: [(within: 2)],\ntracks: [{tracks}])"));
    project.carom("run x.ron")
}

#[test]
fn a_table_as_people_save_it_gives_the_log_of_a_clean_one() {
    let wanted = run(CLEAN, "").exits(0).prints(r#""event":"near""#).stdout;
    let by_time = "ID,Note,Y,X,T\n1,\"a,\nb\",0,0,0\n2,,3,3,0.5\n1,,0,6,1.5\n2,,-3,3,2.5\n1,,4.5,6,3";
    let rows = || CLEAN.lines().skip(1).map(|row| Vec::from_iter(row.split(',')));
    let json = |row: Vec<&str>| {
        format!("{{\"name\":{},\"time\":{},\"position\":[{},{}]}}\n", row[0], row[1], row[2], row[3])
    };
    let spellings = [
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN
            .replace("1.5", "\"1,5\"")
            .replace("4.5", "\"4,5\"")
            .replace("0.5", "\"0,5\"")
            .replace("2.5", "\"2,5\""),
        format!("Plan of the day, final\n\n# a note\n{}", CLEAN.replace('\n', ",\n\n,,,\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n  # a note\n"),
        CLEAN.replace(',', ";"),
        by_time.into(),
        rows().map(json).collect(),
    ];
    for table in spellings.map(String::into_bytes).into_iter().chain(resaved(CLEAN)) {
        assert_eq!(run(&table, "").exits(0).stdout, wanted, "{}", String::from_utf8_lossy(&table));
    }
    let in_frames = "# id frame x/cm y/cm\n1 0 0 0\n1 3 24 0\n1 6 24 18\n2 1 12 12\n2 5 12 -12\n";
    let fields = "columns: (id: 1, time: 2, position: [3, 4]), scale: 0.25, time_scale: 0.5";
    assert_eq!(run(in_frames, fields).exits(0).stdout, wanted);
}

#[test]
fn a_bad_table_is_named_by_row_and_column() {
    let cases = [
        (CLEAN.replace("6,4.5", "six,4.5"), "row 4, column 3 (`x`): `six` is not a number"),
        (
            CLEAN.replace('\n', "\r\n\r\n").replace("2,2.5", "2,0.5"),
            "row 11, column 2 (`time`): it repeats the time of row 9",
        ),
        (CLEAN.replace("3,3\n", "3\n"), "row 5, column 4 (`y`): it is empty"),
        (CLEAN.replace("1.5", "1,5"), "row 3: it has 5 cells"),
        (CLEAN.replace("1.5", "\"1,500\""), "row 3, column 2 (`time`): `1,500` is ambiguous"),
        (CLEAN.replace("1,0,0", "1,-1,0"), "row 2, column 2 (`time`): a run has no time before 0"),
        (CLEAN.replace("6,4.5", "NaN,4.5"), "row 4, column 3 (`x`): `NaN` is not finite"),
        (CLEAN.replace(",y", ",height"), "no column `y`"),
        (CLEAN.replace(",y", ",y,X"), "columns 3 and 5 are both called `x`"),
        (CLEAN.replace(",y", ",y,note").replace("4.5", "4.5,\"stuck"), "row 4: it opens a quote"),
        ("id;t;x;y\n1;0;0;0\n1;3;1.000;0\n".into(), "row 3, column 3 (`x`): it is ambiguous"),
        (String::new(), "no rows"),
    ];
    for (table, message) in cases {
        run(table, "").exits(2).says(message).says("plan.csv").says("x.ron:2");
    }
    let by_number = "columns: (id: 1, time: 2, position: [3, 4])";
    run("1,O,0,0\n1,3,6,0\n", by_number).exits(2).says("row 1, column 2: `O` is not a number");
    run(CLEAN, "ids: [1, 3]").exits(2).says("the table has no id `3`");
}

#[test]
fn what_a_table_says_in_vain_gets_a_warning() {
    run(CLEAN.replace("1,3,", "1,4,"), "").exits(0).says("the table's last rows are never reached");
    referee("0.42,1,wall\n420,1,wall\n", "").exits(0).says("the table's last rows are not judged");
    referee("", "margin: 0.6").exits(0).says("`ball.1` could go through a wall");

    let project = Project::with("plan.csv", "id,t,x,y,rotation\na,0,0,0,0\na,1,4,0,90\n");
    let track = r#"(name: "cart", file: "plan.csv", shape: Box(size: (2, 1)))"#;
    project.write("x.ron", format!("(dimensions: 2, duration: 1, tracks: [{track}])"));
    project.carom("run x.ron --state s.csv").exits(0).says("rotation is not read").says("--state-format csv");
}

#[test]
fn a_margin_goes_by_the_depth_inside_a_concave_outline() {
    let project = Project::with("plan.csv", "id,t,x,y\n1,0,-5,0\n1,1,5,0\n");
    project.write("hits.csv", "time,a,b\n");
    // The ball's middle is at most 1.125 from the edge.
    let world = r#"tracks: [(name: "ball", file: "plan.csv", shape: Ball(radius: 0.125))], bodies: [(name: "wall",
        kind: Static, shape: Polygon(points: [(-2, -1.125), (2, -1.125), (2, 3), (0, 2), (-2, 3)]))]"#;
    for (rate, (margin, status)) in [1, 60].into_iter().flat_map(|it| [(it, (1.24, 1)), (it, (1.26, 0))]) {
        let expect = format!(r#"expect: [Reported(file: "hits.csv", margin: {margin})]"#);
        project.write("x.ron", format!("(dimensions: 2, duration: 1, rate: {rate}, {world}, {expect})"));
        project.carom("run x.ron").exits(status);
    }
}

#[test]
fn a_spell_ends_when_its_gap_is_back_at_the_level_whatever_the_rate() {
    let bodies = r#"(name: "b", kind: Static, shape: Box(size: (1, 1))), (name: "a", shape: Box(size: (1, 1)),
        path: [(at: 0, position: (1.1, 0)), (at: 0.9, position: (1.5, 0)), (at: 2, position: (1.1, 0)),
               (at: 3, position: (1.5, 0))])"#;
    for rate in [1, 7, 10, 60] {
        let scenario =
            format!("(dimensions: 2, duration: 5, rate: {rate}, bodies: [{bodies}], near: [(within: 0.5)])");
        let log = json_lines(&Project::new().carom_reading("run -", scenario).exits(0).stdout);
        let ends = log
            .iter()
            .filter(|it| it["event"] == "near")
            .map(|it| format!("{:.9}", it["time"].as_f64().unwrap()));
        assert_eq!(Vec::from_iter(ends), ["0.900000000", "3.000000000"], "at rate {rate}");
    }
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

fn referee(hits: &str, fields: &str) -> Ran {
    // 1 goes through the wall, 2 bounces off it between two rows, and 3 stays far away.
    let table =
        "id,t,x,y\n1,0,-3,0\n1,1,3,0\n2,0,-3,4\n2,0.5,-1,4\n2,0.75,-1.5,4\n2,1,-3,4\n3,0,-9,8\n3,1,-8,8\n";
    let project = Project::with("plan.csv", table);
    project.write("hits.csv", format!("time,a,b\n{hits}"));
    let world = r#"tracks: [(name: "ball", file: "plan.csv", shape: Ball(radius: 0.25))],
        bodies: [(name: "wall", kind: Static, shape: Box(size: (0.5, 20)))]"#;
    project.write(
        "x.ron",
        format!(r#"(dimensions: 2, duration: 1, {world}, expect: [Reported(file: "hits.csv", {fields})])"#),
    );
    project.carom("run x.ron")
}

#[test]
fn missed_and_phantom_contacts_are_told_apart() {
    referee("0.42,1,wall\n0.6,wall,ball.2\n", "").exits(0);
    let ran = referee("0.6,2,wall\n0.5,3,wall\n", "").exits(1);
    ran.says("Missed:\n  ball.1 / wall at time 0.416666667").says("Phantom:\n  ball.3 / wall at time 0.5");
    referee("0.3,1,wall\n", "").exits(1).says("1 of 1 contact missed, and 0 of 1 row phantom");
    referee("0.3,1,wall\n", "within: 0.2").exits(0);
    referee("", "margin: 0.4").exits(1);
    referee("", "margin: 0.6").exits(0);
    referee("0.5,3,wall\n", r#"a: "ball.2""#).exits(0);
    referee("0.5,4,wall\n", "").exits(2).says("row 2, column 2 (`a`): no body or track is called `4`");
}

#[test]
fn a_failed_clearance_lists_the_pairs_closest_first() {
    let posts = r#"(name: "post.a", kind: Static, shape: Ball(radius: 1), position: (2, 2.25)),
        (name: "post.b", kind: Static, shape: Box(size: (2, 2)), position: (7, -2.125))"#;
    let cart = r#"(name: "cart", shape: Ball(radius: 1), path: [(at: 0, position: (0, 0)), (at: 10, position: (10, 0))])"#;
    for rate in [0.1, 7.0, 60.0] {
        let scenario = |gap| {
            format!(
                "(dimensions: 2, duration: 10, rate: {rate}, bodies: [{cart}, {posts}], expect: [Clearance(at_least: {gap})])"
            )
        };
        Project::new().carom_reading("run -", scenario(0.125)).exits(0);
        let ran = Project::new().carom_reading("run -", scenario(0.5)).exits(1);
        ran.says("cart / post.b: gap 0.125 at time 6\n  cart / post.a: gap 0.25 at time 2");
    }
}

#[test]
fn a_bad_path_is_refused_at_its_line() {
    let key = "(at: 1, position: (0, 0))";
    let cases = [
        (format!("path: [{key}, {key}]"), "later than the one before"),
        (format!("path: [{key}], kind: Dynamic"), "must be `Kinematic`"),
        (format!("path: [{key}], repeat: true"), "repeats needs keys"),
        ("repeat: true".into(), "needs a `path`"),
    ];
    for (fields, message) in cases {
        let scenario =
            format!("(dimensions: 2, ticks: 1, bodies: [\n(name: \"a\", shape: Ball(radius: 1), {fields})])");
        Project::new().carom_reading("run -", scenario).exits(2).says(message).says(":2:");
    }
}
