//! A map and the files it names: as XML and JSON, resaved, bad and too large.

use super::tiles::packed;
use super::*;
use crate::import::fixtures::{assert_says, resaved};

const XML: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE map SYSTEM "map.dtd">
<map orientation="orthogonal" width="2" height="1" tilewidth="10" tileheight="10">
 <tileset firstgid="3" source="sets/wedge.tsx"/>
 <imagelayer name="sky"><image source="absent.png"/></imagelayer>
 <group name="é" offsetx="100" offsety="200" parallaxx="2">
  <layer name="ground" width="2" height="1" offsetx="1" visible="0"><data encoding="csv">3,4</data></layer>
  <group name="inner" offsety="20">
   <objectgroup name="things">
    <object id="1" name="spike" template="templates/spike.tx" x="5" y="10"/>
    <object id="2" x="1" y="1" width="2" height="2" rotation="90"><ellipse/></object>
   </objectgroup>
  </group>
 </group>
</map>
"#;

const JSON: &str = r#"{"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 10, "tileheight": 10,
 "tilesets": [{"firstgid": 3, "source": "sets\/wedge.tsj"}],
 "layers": [
  {"type": "imagelayer", "name": "sky", "image": "absent.png"},
  {"type": "group", "name": "é", "offsetx": 100, "offsety": 200, "parallaxx": 2, "layers": [
   {"type": "tilelayer", "name": "ground", "width": 2, "height": 1, "offsetx": 1, "visible": false, "data": [3, 4]},
   {"type": "group", "name": "inner", "offsety": 20, "layers": [
    {"type": "objectgroup", "name": "things", "objects": [
     {"id": 1, "name": "spike", "template": "templates/spike.tj", "x": 5, "y": 10},
     {"id": 2, "x": 1, "y": 1, "width": 2, "height": 2, "rotation": 90, "ellipse": true}]}]}]}]}
"#;

const JSON_TILESET: &str = r#"{"tilewidth": 10, "tileheight": 10, "tiles": [{"id": 0, "objectgroup": {"objects": [
 {"x": 1, "y": 2, "polygon": [{"x": 0, "y": 0}, {"x": 3, "y": 0}, {"x": 0, "y": 1}]}]}}]}"#;

/// The files that [`XML`] and [`JSON`] name. The templates number the tileset otherwise than the maps do.
fn project() -> Folder {
    let folder = Folder::new();
    folder.write("sets/wedge.tsx", tileset("", WEDGE));
    folder.write("sets/wedge.tsj", JSON_TILESET);
    folder
        .write("sets/old.json", JSON_TILESET.replace(r#"[{"id": 0, "#, r#"{"0": {"#).replace("}}]}", "}}}}"));
    let template =
        r#"<template><tileset firstgid="1" source="../sets/wedge.tsx"/><object gid="1"/></template>"#;
    folder.write("templates/spike.tx", template);
    let template = r#"{"tileset": {"firstgid": 1, "source": "../sets/wedge.tsj"}, "object": {"gid": 1}}"#;
    folder.write("templates/spike.tj", template);
    folder
}

#[test]
fn a_map_is_the_same_in_any_format_however_it_is_saved() {
    let folder = project();
    let mixed = [XML.replace("wedge.tsx", "old.json").replace(".tx", ".tj"), JSON.replace(".tsj", ".tsx")];
    for saved in [resaved(XML), resaved(JSON), mixed.map(String::into_bytes).into()].concat() {
        let map = read_map(&folder.write("LEVEL.TMX", saved)).unwrap();
        let paths = Vec::from_iter(map.layers().iter().map(|layer| layer.path()));
        assert_eq!(paths, ["é/ground", "é/inner/things"]);
        let expected = [
            polygon(&[(102, 202), (105, 202), (102, 203)]),
            rectangle(111, 200, 10, 10),
            polygon(&[(106, 222), (109, 222), (106, 223)]),
            Figure::Circle { centre: point(100, 222), radius: 1.0 },
        ];
        assert_eq!(figures(&map, None), expected);
    }
}

#[test]
fn every_file_is_listed_once() {
    let folder = project();
    let path = folder.write("a.tmx", XML);
    let files = ["a.tmx", "sets/wedge.tsx", "templates/spike.tx"].map(|name| path.with_file_name(name));
    assert_eq!(read_map(&path).unwrap().files(), files);
}

#[test]
fn a_fault_is_refused_with_its_place_and_its_cause() {
    let folder = project();
    folder.write("bad.tsx", "<tileset>\n<tile id=\"x\"/></tileset>");
    for (map, from, to, why) in [
        (XML, "</map>", "", "bad XML"),
        (XML, "orthogonal", "round", "<map> on line 3: orientation: unknown variant `round`"),
        (XML, r#"tilewidth="10""#, "", "<map> on line 3: `tilewidth` is missing"),
        (XML, r#"tilewidth="10""#, r#"tilewidth="0""#, "width or height is missing or 0"),
        (XML, r#""orthogonal""#, r#""hexagonal" hexsidelength="99""#, "`hexsidelength`"),
        (XML, r#"SYSTEM "map.dtd""#, r#"[<!ENTITY a "b">]"#, "it defines XML entities"),
        (XML, "sets/wedge.tsx", "absent.tsx", "tileset absent.tsx: "),
        (XML, "sets/wedge.tsx", "bad.tsx", "tileset bad.tsx: <tile> on line 2: `x` is not a number"),
        (XML, "sets/wedge.tsx", "a.tmx", "tileset a.tmx: it holds a <map>, not a <tileset>"),
        (XML, "sets/wedge.tsx", "https://example.invalid/a.tsx", "it is a URL"),
        (XML, r#"firstgid="3""#, "", "needs a `firstgid`"),
        (XML, "templates/spike.tx", "absent.tx", "object 1: template absent.tx: "),
        (XML, "3,4", "3,2", r#"layer "é/ground": cell [1, 0]: tile 2 is in no tileset"#),
        (XML, "3,4", "3;4", "<data> on line 7: `3;4` is not a number"),
        (XML, "csv", "hex", "`hex` is not an encoding"),
        (XML, "csv", "base64", "bad base64"),
        (XML, r#"x="5""#, r#"x="inf""#, "object 1: inf is not a number within"),
        (JSON, "true}]}]}]}]}", "", "it is cut short"),
        (JSON, "[3, 4]", "[3, -4]", r#"layer "é/ground": invalid value: integer `-4`"#),
        (JSON, "[3, 4]", r#""", "compression": "lz4""#, "its lz4 data cannot be unpacked"),
        (JSON, "imagelayer", "other", "`other` is not a type of layer"),
    ] {
        let error = read_whole(&folder.write("a.tmx", map.replace(from, to))).err().unwrap();
        assert_says(&error, "a.tmx: ");
        assert_says(&error, why);
    }
}

#[test]
fn a_fault_leaves_the_other_layers_whole() {
    let folder = project();
    folder.write("bad.tsx", "<tileset");
    for (map, from, to) in [
        (XML, "3,4", "3;4"),
        (XML, "3,4", "3"),
        (XML, "3,4", "1,2"),
        (XML, r#"offsetx="1" "#, r#"offsetx="x" "#),
        (XML, r#"width="2" height="1" offsetx"#, r#"width="99999" height="99999" offsetx"#),
        (XML, r#"<data encoding="csv">3,4</data>"#, ""),
        (XML, "sets/wedge.tsx", "absent.tsx"),
        (XML, "sets/wedge.tsx", "bad.tsx"),
        (XML, r#"source="sets/wedge.tsx""#, r#"tilewidth="x""#),
        (JSON, "[3, 4]", "[3, -4]"),
        (JSON, r#""offsetx": 1,"#, r#""offsetx": null,"#),
        (JSON, "tilelayer", "other"),
        (JSON, r#""source""#, r#""tilewidth""#),
    ] {
        let map = read_map(&folder.write("a.tmx", map.replace(from, to))).unwrap();
        let mut taker = map.taker();
        let [ground, things] =
            [0, 1].map(|it| taker.take(&map.layers()[it], &Selection::AllButUnmarked, None));
        assert_says(&ground.err().unwrap().to_string(), r#"layer "é/ground": "#);
        assert_eq!(things.unwrap().objects.concat().len(), 2, "{to}");
    }
}

#[test]
fn what_is_no_map_is_refused() {
    for (saved, why) in [
        (&b" \n"[..], "it is empty"),
        (b"return {}", "neither XML nor JSON"),
        (JSON_TILESET.as_bytes(), "missing field `orientation`"),
        (b"<map>\n<layer name=\"caf\xe9\"/></map>", "line 2 is not UTF-8"),
    ] {
        assert_says(&try_read(saved).err().unwrap(), why);
    }
}

#[test]
fn a_map_past_a_limit_is_refused() {
    let zigzag = format!(r#"<object><polyline points="{}"/></object>"#, "0,0 1,1 ".repeat(5000));
    let intricate = tileset("", &format!(r#"<tile id="0"><objectgroup>{zigzag}</objectgroup></tile>"#));
    for (children, why) in [
        (layer(&[[0]]).replace(r#""1""#, r#""100000""#), "64000000 cells"),
        (intricate + &layer(&[[1; 50]; 50]), "corners"),
        ("<objectgroup/>".repeat(10_001), "10000 layers"),
        ("<group>".repeat(20_000) + &"</group>".repeat(20_000), "32 nested groups"),
        (format!(r#"<group name="{}"/>"#, "a".repeat(501)), "500 bytes in a name"),
        ("<".repeat(2_000_000), "2000000 XML tags"),
    ] {
        let error = try_read(tmx(ORTHOGONAL, &[&children])).err().unwrap();
        assert_says(&error, "over the limit of");
        assert_says(&error, why);
    }
}

#[test]
fn damage_gives_a_map_or_an_error() {
    let chunks = packed(&[1, 2, 0, 0x2000_0001]).map(|(name, text)| {
        let chunk = format!(r#"<chunk x="-2" y="2" width="2" height="2">{text}</chunk>"#);
        format!(r#"<layer><data encoding="base64" compression="{name}">{chunk}</data></layer>"#)
    });
    let grid = r#"orientation="hexagonal" tilewidth="10" tileheight="10" hexsidelength="4""#;
    let hexagonal = tmx(grid, &[&tileset("", WEDGE), &chunks.concat()]);
    for sound in [XML, JSON, &hexagonal] {
        project().damage("a.tmx", sound.as_bytes(), |path| {
            let map = read_whole(path)?;
            assert!(figures(&map, None).iter().chain(&figures(&map, Some(true))).all(keeps_its_promises));
            Ok(())
        });
    }
}

fn keeps_its_promises(figure: &Figure) -> bool {
    let are_finite = |points: &[DVec2]| points.iter().all(|point| point.is_finite());
    match *figure {
        Figure::Polygon(ref corners) => corners.len() >= 3 && are_finite(corners),
        Figure::Polyline(ref points) => points.len() >= 2 && are_finite(points),
        Figure::Circle { centre, radius } => centre.is_finite() && radius.is_finite(),
        Figure::Capsule { from, to, radius } => are_finite(&[from, to]) && radius.is_finite(),
    }
}
