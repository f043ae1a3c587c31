//! `Reported`: another engine's contacts against the true ones.

use super::project;
use crate::support::{Project, Ran};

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
        format!(r#"(dimensions: 2, duration: 1, {world}, expect: [Reported(file: "hits.csv", max_depth: 1, {fields})])"#),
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
fn a_margin_goes_by_the_depth_inside_a_concave_outline() {
    let project = Project::with("plan.csv", "id,t,x,y\n1,0,-5,0\n1,1,5,0\n");
    project.write("hits.csv", "time,a,b\n");
    // The ball's middle is at most 1.125 from the edge.
    let world = r#"tracks: [(name: "ball", file: "plan.csv", shape: Ball(radius: 0.125))], bodies: [(name: "wall",
        kind: Static, shape: Polygon(points: [(-2, -1.125), (2, -1.125), (2, 3), (0, 2), (-2, 3)]))]"#;
    for (rate, (margin, status)) in [1, 60].into_iter().flat_map(|it| [(it, (1.24, 1)), (it, (1.26, 0))]) {
        let expect = format!(r#"expect: [Reported(file: "hits.csv", margin: {margin}, max_depth: 2)]"#);
        project.write("x.ron", format!("(dimensions: 2, duration: 1, rate: {rate}, {world}, {expect})"));
        project.carom("run x.ron").exits(status);
    }
}

#[test]
fn rows_name_ids_by_value_and_may_outlast_the_run() {
    referee("0.42,1.0,wall\n420,1,wall\n", "").exits(0).says("the table's last rows are not judged");
    referee("0.42,1,wall\n0.5,3,wall\n", r#"where: {"a": 1}"#).exits(0);
}

/// One scenario at several tick rates.
struct Runs([Ran; 3]);

impl Runs {
    fn exits(self, status: i32) -> Self {
        Self(self.0.map(|ran| ran.exits(status)))
    }

    fn says(self, text: &str) -> Self {
        Self(self.0.map(|ran| ran.says(text)))
    }
}

/// Judges a hero that goes through `places` in a static level, one each second. In 3D it keeps
/// to a z of 0.3.
fn walk(level: &str, hero: &str, places: &[[f64; 2]], hits: &[f64], fields: &str) -> Runs {
    let rows =
        String::from_iter(places.iter().zip(0..).map(|([x, y], time)| format!("{time},{x},{y},0.3\n")));
    let dimensions = if level.contains("Mesh") { 3 } else { 2 };
    Runs([0.3, 7.0, 60.0].map(|rate| {
        let world = format!(
            r#"dimensions: {dimensions}, rate: {rate}, bodies: [(name: "level", kind: Static, {level})]"#
        );
        let expect = format!(r#"expect: [Reported(file: "hits.csv", within: 0.02, {fields})]"#);
        let project = project(&format!("t,x,y,z\n{rows}"), hero, &format!("{world}, {expect}"));
        project.write(
            "hits.csv",
            String::from_iter(hits.iter().map(|it| format!("{it},r,level\n"))).replacen("", "time,a,b\n", 1),
        );
        project.carom("run x.ron")
    }))
}

/// A floor at a y of 0 from an x of 0 to 8, with a seam at each whole x, and at its end a wall of this `height`. Each
/// form comes with heroes that reach 0.4 below their positions, and as far ahead.
fn levels(height: f64) -> Vec<(String, String)> {
    let line = Vec::from_iter((0..=8).map(|x| [f64::from(x), 0.0]).chain([[8.0, height]]));
    let points = |z: &str| String::from_iter(line.iter().map(|[x, y]| format!("({x}, {y}{z}),")));
    let boxes =
        String::from_iter((0..8).map(|x| format!("(shape: Box(size: (1, 1)), position: ({x}.5, -0.5)),")));
    let wall =
        format!("(shape: Box(size: (1, {})), position: (8.5, {}))", height + 1.0, (height - 1.0) / 2.0);
    let strip = String::from_iter(
        (0..9).map(|it| format!("({it}, {0}, {1}), ({it}, {1}, {2}),", it + 1, it + 11, it + 10)),
    );
    let flat = [
        format!("shape: Chain(points: [{}])", points("")),
        format!("shape: Polygon(points: [{} (9, {height}), (9, -1), (0, -1)])", points("")),
        format!("shape: Compound(parts: [{boxes} {wall}])"),
    ];
    let mesh = format!("shape: Mesh(points: [{} {}], triangles: [{strip}])", points(", -2"), points(", 2"));
    let side = 0.8 / (0.5 + 0.75f64.sqrt());
    let heroes = |axis: &str, depth: &str| {
        [
            format!("shape: Box(size: (0.8, 0.8{depth}))"),
            "shape: Ball(radius: 0.4)".into(),
            format!("shape: Box(size: ({side}, {side}{depth})), rotation: {}", axis.replace('_', "30")),
            format!("shape: Box(size: ({side}, {side}{depth})), rotation: {}", axis.replace('_', "60")),
        ]
    };
    let flat = flat.iter().flat_map(|level| heroes("_", "").map(|hero| (level.clone(), hero)));
    let solid = heroes("(axis: (0, 0, 1), degrees: _)", ", 0.8").map(|hero| (mesh.clone(), hero));
    flat.chain(solid).collect()
}

#[test]
fn a_floor_hides_no_wall_and_its_seams_are_no_walls() {
    for (level, hero) in levels(2.0) {
        let (along, up_to) = ([[0.7, 0.395], [7.3, 0.39], [1.1, 0.399]], [[1.6, 0.395], [7.606, 0.395]]);
        let judged = |places: &[[f64; 2]], hits: &[f64], fields: &str, status: i32, words: &str| {
            for ran in walk(&level, &hero, places, hits, fields).0 {
                assert!(
                    ran.status == Some(status) && ran.stderr.contains(words),
                    "{level} {hero} {fields}: {ran:?}"
                );
            }
        };
        judged(&along, &[0.0], "", 0, "");
        judged(&up_to, &[0.0], "", 1, "Missed:\n  level / r at time 0.999");
        judged(&up_to, &[0.0, 1.0], "", 0, "");
        judged(&up_to, &[], "margin: 0.01", 0, "");
        judged(&up_to, &[], "margin: 0.0055", 1, "1 of 1 contact missed");
    }
}

#[test]
fn a_low_step_is_a_new_contact_and_a_ledge_or_a_gentle_slope_is_none() {
    for (level, hero) in levels(0.05).into_iter().filter(|it| it.1.contains("(0.8, 0.8")) {
        walk(&level, &hero, &[[1.0, 0.395], [8.0, 0.395]], &[0.0], "").exits(1).says("Missed");
        walk(&level, &hero, &[[7.0, 0.395], [-2.0, 0.395]], &[0.0], "").exits(0);
    }
    for (slope, status) in [(0.5, 0), (2.0, 1)] {
        let level = format!("shape: Chain(points: [(0, 0), (4, 0), (8, {})])", 4.0 * slope);
        let places = [[1.0, 0.395], [3.6, 0.395], [4.6, 0.395 + slope]];
        walk(&level, "shape: Box(size: (0.8, 0.8))", &places, &[0.0], "").exits(status);
    }
}

#[test]
fn solids_that_go_too_deep_have_tunnelled_whatever_is_reported() {
    let (wall, ball) = ("shape: Box(size: (0.1, 4)), position: (5, 0)", "shape: Ball(radius: 0.05)");
    let (through, hits) = ([[0.0; 2], [1000.0, 0.0]], [0.005]);
    walk(wall, ball, &through, &hits, "").exits(1).says("Tunnelled:\n  level / r at time 0.004925");
    walk(wall, ball, &through, &hits, "max_depth: 0.099").exits(1);
    walk(wall, ball, &through, &hits, "max_depth: 0.101").exits(0);
    walk(wall, ball, &through, &[], "margin: 1").exits(1).says("Tunnelled");
    walk(&format!("{wall}, sensor: true"), ball, &through, &hits, "").exits(0);
    walk(&format!(r#"{wall}, ignores: ["default"]"#), ball, &through, &[], "").exits(0);
    for (depth, status) in [(0.024, 0), (0.026, 1)] {
        walk(wall, ball, &[[0.0; 2], [4.9 + depth, 0.0], [0.0; 2]], &[1.0], "").exits(status);
    }
}

#[test]
fn depth_is_that_in_the_whole_shape() {
    // A ball is never deeper than 0.15 in any one plank, and is 0.6 deep in the wall that they make.
    let planks =
        String::from_iter((0..10).map(|x| format!("(shape: Box(size: (0.1, 4)), position: (0.{x}5, 0)),")));
    let (wall, ball) = (format!("shape: Compound(parts: [{planks}])"), "shape: Ball(radius: 0.1)");
    let through = [[-1.1, 0.0], [2.9, 0.0]];
    for (level, status) in [(0.59, 1), (0.61, 0)] {
        walk(&wall, ball, &through, &[0.25], &format!("max_depth: {level}")).exits(status);
        walk(&wall, ball, &through, &[], &format!("margin: {level}, max_depth: 1")).exits(status);
    }
}

#[test]
fn a_ball_that_leaves_the_arena_has_tunnelled() {
    let world = r#"arena: (min: (-1, -1), max: (1, 1)), expect: [Reported(file: "hits.csv")]"#;
    for (x, status) in [(0.6, 0), (9.0, 1)] {
        let project = project(&format!("t,x,y\n0,0.5,0\n1,{x},0\n"), "shape: Ball(radius: 0.5)", world);
        project.write("hits.csv", "time,a,b\n0,r,arena.x+\n");
        assert_eq!(project.carom("run x.ron").exits(status).stderr.contains("Tunnelled"), status == 1);
    }
}
