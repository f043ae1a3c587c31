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

/// A scenario of one map, with these further `fields` in its entry and these expectations.
fn of_map(file: &str, saved: &str, fields: &str, expect: &str) -> Project {
    let (project, dimensions) = (Project::with(file, saved), if file.ends_with(".tmx") { 2 } else { 3 });
    let map = format!(r#"(name: "m", file: "{file}", {fields})"#);
    project
        .write("x.ron", format!("(dimensions: {dimensions}, ticks: 1, maps: [{map}], expect: [{expect}])"));
    project
}

/// The names of a scenario's bodies, without that of the map.
fn bodies(project: &Project) -> String {
    project.carom("run x.ron --state state.jsonl").exits(0);
    let state = json_lines(&project.read("state.jsonl"));
    Vec::from_iter(state.iter().map(|body| &body["name"].as_str().unwrap()[2..])).join(" ")
}

fn with_layers(layers: &str) -> String {
    MAP.replace("</map>", &format!("{layers}</map>"))
}

const PROPS: &str = r#"<objectgroup name="props">
    <object id="3" name="wall" type="solid" width="1" height="1"/>
    <object id="4" name="bush" width="1" height="1"/>
    <object id="5" name="mist" width="1" height="1"><properties><property name="solid" value="false"/></properties></object>
</objectgroup>"#;

#[test]
fn a_map_without_layers_gives_what_is_marked_and_what_a_pattern_names() {
    for (pattern, wanted) in [
        ("*", "props.wall"),
        ("m.*", "props.wall"),
        ("m.*.*", "props.wall"),
        ("m.props.wall", "props.wall"),
        ("m.props.*", "props.bush props.wall"),
        ("m.ground", "ground props.wall"),
        ("*.gr*", "ground props.wall"),
        ("m.coins.*", "coins.#2 coins.gold props.wall"),
        ("m.*.gold", "coins.#2 coins.gold props.wall"),
    ] {
        let project = of_map("a.tmx", &with_layers(PROPS), "", &format!(r#"Never(b: "{pattern}")"#));
        assert_eq!(bodies(&project), wanted, "{pattern}");
    }
}

#[test]
fn a_map_with_no_marks_is_taken_whole_with_a_warning() {
    let project = of_map("a.tmx", &with_layers(&PROPS.replace(r#"type="solid""#, "")), "", "");
    assert_eq!(bodies(&project), "coins.#2 coins.gold ground props.bush props.wall");
    project.carom("run x.ron").says("nothing in this map is marked").says("`coins`, `ground`, `props`");
}

#[test]
fn only_keeps_the_objects_with_some_properties() {
    for (only, wanted) in [(r#"{"class": "solid"}"#, "props.wall"), (r#"{"solid": false}"#, "props.mist")] {
        let layers = format!(r#"layers: {{"props": (only: {only})}}"#);
        assert_eq!(bodies(&of_map("a.tmx", &with_layers(PROPS), &layers, "")), wanted);
    }
}

#[test]
fn a_missing_tileset_is_an_error_only_if_its_layer_is_taken() {
    let map = with_layers(PROPS).replace(r#"name="walls""#, r#"source="gone.tsx""#);
    of_map("a.tmx", &map, "", "").carom("run x.ron").exits(0).says("`ground` is left out").says("gone.tsx");
    of_map("a.tmx", &map, r#"layers: {"coins": ()}"#, "").carom("run x.ron").exits(0).warns_of_nothing();
    of_map("a.tmx", &map, "", r#"Never(b: "m.ground")"#).carom("run x.ron").exits(2).says("gone.tsx");
}

#[test]
fn a_stray_tile_is_a_cell_with_a_warning() {
    let project = of_map("a.tmx", &MAP.replace("0,0,1,1", "0,0,0,9"), r#"layers: {"ground": ()}"#, "");
    assert_eq!(bodies(&project), "ground");
    project.carom("run x.ron").says("tile 9, in cell [1, 1], is past the end of its tileset");
}

#[test]
fn tiles_of_too_many_parts_are_refused_before_they_are_made() {
    let line = format!(r#"<object><polyline points="{}"/></object>"#, "0,0 1,1 ".repeat(5001));
    let map = MAP
        .replace(
            r#"columns="1"/>"#,
            &format!(r#"><tile id="0"><objectgroup>{line}</objectgroup></tile></tileset>"#),
        )
        .replace(r#"width="2" height="2"><data"#, r#"width="20" height="20"><data"#)
        .replace("0,0,1,1", &"1,".repeat(400));
    of_map("a.tmx", &map, "", "").carom("run x.ron").exits(2).says("over the limit of 4000000 convex parts");
}

const TOWN: &str =
    "o Road\nv 0 0 0\nv 4 0 0\nv 0 0 4\nf 1 2 3\no House.1\nv 0 2 0\nf 1 2 4\no House.2\nf 1 3 4\n";

#[test]
fn a_3d_map_has_a_body_for_each_object_that_a_pattern_picks() {
    assert_eq!(bodies(&of_map("a.obj", TOWN, "", "")), "House.1 House.2 Road");
    let broken = format!("{TOWN}o Tree\nf 1 2 99");
    assert_eq!(bodies(&of_map("a.obj", &broken, r#"layers: {"House*": ()}"#, "")), "House.1 House.2");
    of_map("a.obj", &broken, "", "").carom("run x.ron").exits(2).says("line 12");
    of_map("a.obj", TOWN, r#"layers: {"Raod": ()}"#, "")
        .carom("run x.ron")
        .exits(2)
        .says("did you mean `Road`?");
    let dynamic = of_map("a.obj", TOWN, r#"layers: {"Road": (kind: Dynamic)}"#, "");
    dynamic.carom("run x.ron").exits(2).says("`m.Road`: a mesh must be static or kinematic");
}

#[test]
fn a_3d_map_is_scaled_and_an_exact_name_beats_a_pattern() {
    let project = Project::with("town.obj", TOWN);
    project.write(
        "x.ron",
        r#"(dimensions: 3, duration: 1,
            maps: [(name: "town", file: "town.obj", scale: 2, layers: {"Road": (), "*": (sensor: true)})],
            bodies: [(name: "ball", shape: Ball(radius: 0.5), position: (3, 2.5, 3), velocity: (0, -4, 0))],
            expect: [First(event: Hit, a: "ball", b: "town.Road", time: 0.5)])"#,
    );
    project.carom("run x.ron").exits(0).prints(r#""time":0.5"#).warns_of_nothing();
}

#[test]
fn an_unknown_layer_lists_those_of_the_map() {
    on_map(r#""walls": ()"#).carom("run x.ron").exits(2).says("x.ron:2").says("ground").says("coins");
}
