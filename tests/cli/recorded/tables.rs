//! Tables as people save them.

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
        ("id;t;x;y\n1;0;0;0\n1;3;1.000;0\n".into(), "row 3, column 3 (`x`): `1.000` is ambiguous"),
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
fn no_comment_or_note_costs_a_row() {
    let wanted = run(CLEAN, "").exits(0).stdout;
    let noted = |note: &str| CLEAN.replace('\n', &format!(",{note}\n"));
    let led_by = |cell: &str| String::from_iter(CLEAN.lines().map(|line| format!("{cell},{line}\n")));
    let rows = CLEAN.split_once('\n').unwrap().1;
    let spellings = [
        CLEAN.replace('\n', "\r# a note\r"),
        CLEAN.replace('\n', "\n#a,\"b\n"),
        CLEAN.replace('\n', "\r\n# 1,0.25,9,9\r\n"),
        CLEAN.replace(',', " ").replace('\n', "\n#run 2 3 4 of 5\n"),
        noted("\"one\r\n# two\n\nred, green, blue, white\""),
        led_by("\"one\ntwo\""),
        led_by("#N/A").replacen("#N/A", "note", 1),
        format!("# a title\n#id,time,x,y\n{rows}"),
        format!("# Columns: id time x y\n\n{}", rows.replace(',', "\t")),
        format!("trackId timestamp [s] tx [m] ty [m]\n{}", rows.replace(',', " \t")),
        format!("{CLEAN}{CLEAN}"),
    ];
    for table in spellings {
        assert_eq!(run(&table, "").exits(0).stdout, wanted, "{table}");
    }
    let hashed = CLEAN.replace("\n1,", "\n#1,");
    assert_eq!(run(&hashed, "").exits(0).stdout, wanted.replace("robot.1", "robot.#1"));
    run(hashed.replace("6,4.5", "six,4.5"), "").exits(2).says("row 4, column 3");
    run("t,x,y\n0,0,0\n#N/A,1,1\n", "").exits(2).says("`#N/A` is not a number");
    run(noted("\"").replacen('"', "note", 1), "").exits(2).says("row 2: it opens a quote");
    run(CLEAN.replace(",y", ",y,\"note"), "").exits(2).says("row 1: it opens a quote");
    run(format!("3,0,0,0\n{CLEAN}"), "").exits(2).says("row 1: it is above the header");
    run(format!("{CLEAN}Total,7.5,18,4.5\n"), "").exits(2).says("row of totals");
}

#[test]
fn a_mark_before_three_digits_is_read_only_as_the_table_shows() {
    let last_x = |separator: &str, [first, last]: [&str; 2]| {
        let table = format!("t|x|y\n1|\"{last}\"|0\n0|\"{first}\"|0\n").replace('|', separator);
        let project = super::project(&table, "shape: Ball(radius: 1), stay: true", "");
        let ran = project.carom("run x.ron -o log --state -");
        let state = json_lines(&ran.stdout).pop();
        assert!(state.is_some() || ran.stderr.contains("ambiguous"), "{ran:?}");
        state.map(|it| it["position"][0].as_f64().unwrap())
    };
    for separator in ["\t", ",", " "] {
        assert_eq!(last_x(separator, ["500", "1,500"]), None);
        assert_eq!(last_x(separator, ["0.5", "1,500"]), None);
        assert_eq!(last_x(separator, ["0,5", "1,500"]), Some(1.5));
        assert_eq!(last_x(separator, ["1,234.5", "1,500"]), Some(1500.0));
    }
    for separator in ["\t", ";"] {
        assert_eq!(last_x(separator, ["500", "1.500"]), None);
        assert_eq!(last_x(separator, ["0.500", "1.500"]), Some(1.5));
        assert_eq!(last_x(separator, ["1.234,5", "1.500"]), Some(1500.0));
    }
    assert_eq!([last_x(",", ["500", "1.500"]), last_x(";", ["500", "1,500"])], [Some(1.5); 2]);
}
