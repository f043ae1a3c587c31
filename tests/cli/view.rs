//! `carom view`: the file that it writes. `browser` plays it.

use serde_json::Value;

use crate::support::{Project, json_lines};

/// A name that would run a script if it reached the page as markup.
pub const MARKUP_NAME: &str = "</script><!--<img src=x onerror=document.title=1>'&amp;";

/// A bullet that meets a thin wall at 0.00494 s, in the first of six ticks.
pub fn bullet(name: &str) -> String {
    format!(
        r#"(dimensions: 2, ticks: 6, bodies: [
            (name: "{name}", shape: Ball(radius: 0.05), velocity: (1000, 0)),
            (name: "wall", kind: Static, shape: Box(size: (0.02, 4)), position: (5, 0)),
        ])"#
    )
}

fn embedded(page: &str, id: &str) -> Vec<Value> {
    let start = page.split_once(&format!("id=\"{id}\">")).unwrap().1;
    json_lines(start.split_once("</script>").unwrap().0)
}

#[test]
fn the_page_holds_the_whole_log_and_names_stay_text() {
    let project = Project::with("shot.ron", bullet(MARKUP_NAME));
    project.carom("view shot.ron -o shot.html").exits(0);
    let page = project.read("shot.html");
    assert_eq!(embedded(&page, "log"), json_lines(&project.carom("run shot.ron").stdout));
    assert_eq!(embedded(&page, "film")[0]["bodies"][0]["name"], MARKUP_NAME);
    assert!(!page.contains("<img") && !page.contains("<!--"));
}

#[test]
fn the_page_refers_to_nothing_outside_itself() {
    let page = Project::new().carom_reading("view - -o -", bullet("bullet")).exits(0).stdout;
    for reference in ["://", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn too_many_bodies_are_refused_with_advice() {
    let gas = r#"(dimensions: 2, ticks: 1, arena: (min: (0, 0), max: (1e4, 1e4)), bodies: [
        (name: "gas", shape: Ball(radius: 0.5), swarm: (count: 1_000_000)),
    ])"#;
    let project = Project::with("gas.ron", gas);
    project.carom("view gas.ron -o gas.html").exits(2).says("too large for a page").says("`count`");
    assert_eq!(project.list("."), ["gas.ron"]);
}

#[test]
fn too_long_a_run_is_refused_with_a_length_that_fits() {
    let name = "rattle".repeat(2000);
    let rattle = format!(
        r#"(dimensions: 2, ticks: 1000, arena: (min: (-1, -1), max: (1, 1)), bodies: [
            (name: "{name}", shape: Ball(radius: 0.5), velocity: (60_000, 0)),
        ])"#
    );
    let project = Project::with("rattle.ron", rattle);
    project.write("page.html", "earlier");
    project.carom("view rattle.ron -o page.html").exits(2).says("`--ticks 5`");
    assert_eq!(project.read("page.html"), "earlier");
    project.carom("view rattle.ron -o page.html --ticks 5").exits(0);
}

#[test]
fn too_large_a_mesh_is_refused_by_name() {
    // Triangles that share no corners take the most room on a page for their count.
    let count = 420_000;
    let mut stl = [vec![0; 80], u32::to_le_bytes(count).into()].concat();
    for [x, y] in (0..count).map(|index| [index % 1000, index / 1000].map(|it| it as f32)) {
        let numbers = [0.0, 0.0, 1.0, x, y, 0.0, x + 0.5, y, 0.0, x, y + 0.5, 0.0];
        stl.extend(numbers.into_iter().flat_map(f32::to_le_bytes).chain([0; 2]));
    }
    let scene =
        r#"(dimensions: 3, ticks: 0, bodies: [(name: "land", kind: Static, shape: Mesh(file: "land.stl"))])"#;
    let project = Project::with("land.ron", scene);
    project.write("land.stl", stl);
    project.carom("view land.ron -o land.html").exits(2).says(r#"the shape of "land""#).says("coarser mesh");
}

#[test]
fn the_scenario_is_never_overwritten() {
    let project = Project::with("shot.ron", bullet("bullet"));
    project.carom("view shot.ron -o shot.ron").exits(2).says("overwrite");
    assert_eq!(project.read("shot.ron"), bullet("bullet"));
}
