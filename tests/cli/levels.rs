//! Scenarios that name meshes and maps.

use crate::support::{Project, json_lines};

const FLOOR: &str = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 2 3 4\n";

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
  <tileset firstgid="1" name="walls" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>
  <layer name="ground" width="2" height="2"><data encoding="csv">0,0,1,1</data></layer>
  <objectgroup name="coins">
    <object id="1" name="gold" x="2" y="0" width="4" height="2"/>
    <object id="2" x="12" y="0" width="2" height="2"/>
  </objectgroup>
</map>"#;

fn on_mesh(file: &str) -> String {
    format!(
        r#"(dimensions: 3, duration: 1, bodies: [
    (name: "floor", kind: Static, shape: Mesh(file: "{file}", scale: 4)),
    (name: "ball", shape: Ball(radius: 0.5), position: (3, 2.5, 3), velocity: (0, -4, 0))])"#
    )
}

fn on_map(layers: &str) -> Project {
    let project = Project::with("level.tmx", MAP);
    let ball = r#"(name: "ball", shape: Ball(radius: 0.125), position: (0.5, 1), velocity: (0, -2))"#;
    let map = format!(r#"(name: "level", file: "level.tmx", scale: 0.125, layers: {{{layers}}})"#);
    project.write("x.ron", format!("(dimensions: 2, duration: 1, bodies: [{ball}],\nmaps: [{map}])"));
    project
}

#[test]
fn a_mesh_is_found_beside_its_scenario_and_scaled() {
    let project = Project::with("levels/art/floor.obj", FLOOR);
    project.write("levels/x.ron", on_mesh("art/floor.obj"));
    project.carom("run levels/x.ron").exits(0).prints(r#""time":0.5"#).warns_of_nothing();
}

#[test]
fn a_bad_file_is_named_with_the_cause_and_the_scenarios_line() {
    let project = Project::with("cut.obj", "v 0 0 0\nf 1 2 3\n");
    project.write("cut.glb", b"glTF\x02\0\0\0\xff\0\0\0");
    project.write("floor.fbx", FLOOR);
    for file in ["gone.obj", "cut.obj", "cut.glb", "floor.fbx", "https://example.com/floor.obj"] {
        project.write("x.ron", on_mesh(file));
        project.carom("run x.ron").exits(2).says("cannot read").says(file).says("x.ron:2");
    }
}

#[test]
fn no_output_may_replace_a_file_that_the_scenario_reads() {
    let project = Project::with("floor.obj", FLOOR);
    project.write("x.ron", on_mesh("floor.obj"));
    for command in
        ["run x.ron -o", "run x.ron --state", "view x.ron -o", "test x.ron --junit", "profile x.ron --json"]
    {
        project.carom(&format!("{command} ./floor.obj")).exits(2);
        assert_eq!(project.read("floor.obj"), FLOOR, "{command}");
    }
}

#[test]
fn a_maps_layers_and_objects_become_named_bodies() {
    let project = on_map(r#""ground": (restitution: 0), "coins": (sensor: true)"#);
    let log = json_lines(&project.carom("run x.ron --state state.jsonl").exits(0).stdout);
    let story = log[1..4]
        .iter()
        .map(|line| format!("{} {} {:.4}", line["event"], line["b"], line["time"].as_f64().unwrap()));
    let wanted = [
        r#""enter" "level.coins.gold" 0.4375"#,
        r#""exit" "level.coins.gold" 0.6875"#,
        r#""hit" "level.ground" 0.9375"#,
    ];
    assert_eq!(story.collect::<Vec<_>>(), wanted);
    assert!(project.read("state.jsonl").contains(r#""level.coins.#2""#));
}

#[test]
fn an_unknown_layer_lists_those_of_the_map() {
    on_map(r#""walls": ()"#).carom("run x.ron").exits(2).says("x.ron:2").says("ground").says("coins");
}
