//! What is marked as solid, and what a selection takes.

use super::*;
use crate::import::fixtures::assert_says;

fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

/// Tiles 1 to 5: with a true property, a false one and a shape, a class, a shape, and nothing.
fn marked_tiles() -> String {
    let shape = r#"<objectgroup><object width="10" height="10"/></objectgroup>"#;
    let (yes, no) = (property("Collides", "true"), property("solid", "false"));
    let tiles = format!(
        r#"<tile id="0">{yes}</tile><tile id="1" type="water">{no}{shape}</tile>
           <tile id="2" class="SolidRock"/><tile id="3">{shape}</tile><tile id="4"/>"#
    );
    tileset("", &tiles)
}

/// The columns of 10 pixels, counted from 1, in which a `selection` takes something.
fn columns(map: &Map, selection: &Selection) -> Vec<i32> {
    take(map, selection, None).unwrap().iter().map(|figure| corners(figure)[0].x as i32 / 10 + 1).collect()
}

fn only(properties: &[(&str, &str)]) -> Selection {
    Selection::Chosen(properties.iter().map(|&(name, value)| (name.into(), value.into())).collect())
}

#[test]
fn a_tile_is_marked_by_itself_its_layer_or_its_groups() {
    let plain = layer(&[[1, 2, 3, 4, 5]]);
    let with = |value: &str| plain.replace("<data", &(property("collision", value) + "<data"));
    let unmarked_group =
        |layer: &str| format!(r#"<group name="solid">{}{layer}</group>"#, property("solid", "0"));
    let (own, all): (&[i32], &[i32]) = (&[1, 3, 4], &[1, 3, 4, 5]);
    for (layers, taken) in [
        (plain.clone(), own),
        (with("one way"), own),
        (with("True"), all),
        (plain.replace("ground", "My COLLIDERS"), all),
        (plain.replace("<layer", r#"<layer class="solids""#), all),
        (format!(r#"<group name="Collision"><group>{plain}</group></group>"#), all),
        (with("false").replace("ground", "collision"), &[]),
        (format!(r#"<group name="Collision">{}</group>"#, with("false")), &[]),
        (unmarked_group(&plain), &[]),
        (unmarked_group(&with("1")), all),
    ] {
        let map = read(ORTHOGONAL, &[&marked_tiles(), &layers]);
        assert_eq!(columns(&map, &Selection::Marked), taken, "{layers}");
        assert_eq!(matches!(map.survey().unwrap()[0], Survey::Marked), !taken.is_empty());
        assert_eq!(columns(&map, &only(&[])), all);
    }
}

#[test]
fn an_object_is_marked_by_itself_its_template_its_tile_or_its_layer() {
    let folder = Folder::new();
    let (yes, no) = (property("collides", "true"), property("collides", "false"));
    folder.write("wall.tx", format!("<template><object>{yes}</object></template>"));
    let objects = [
        (r#"name="solid""#, ""),
        (r#"type="Collider""#, ""),
        (r#"type="Collider""#, &no),
        (r#"template="wall.tx""#, ""),
        (r#"template="wall.tx""#, &no),
        (r#"gid="1""#, ""),
        (r#"gid="1""#, &no),
        (r#"gid="3" type="prop""#, ""),
        (r#"gid="4""#, ""),
    ];
    let objects = String::from_iter((0..).zip(objects).map(|(column, (attributes, children))| {
        format!(r#"<object x="{column}0" width="10" height="10" {attributes}>{children}</object>"#)
    }));
    for (mark, taken) in [("", &[2, 4, 6, 9][..]), (&yes, &[1, 2, 4, 6, 8, 9]), (&no, &[2, 4])] {
        let map = tmx(ORTHOGONAL, &[&marked_tiles(), &format!("<objectgroup>{mark}{objects}</objectgroup>")]);
        let map = read_map(&folder.write("a.tmx", map)).unwrap();
        assert_eq!(columns(&map, &Selection::Marked), taken, "{mark}");
        assert_eq!(columns(&map, &only(&[])).len(), 9);
        assert_eq!(columns(&map, &only(&[("collides", "true")])), [4]);
        assert_eq!(columns(&map, &only(&[("class", "Collider"), ("collides", "false")])), [3]);
    }
}

#[test]
fn a_fault_does_not_hide_a_mark() {
    let bad_shape = tileset("", &WEDGE.replace("3,0", "3;0"));
    let objects = r#"<objectgroup><object type="solid" x="1,5" width="1" height="1"/></objectgroup>"#;
    for (set, layer, why) in [
        (&bad_shape, layer(&[[1]]), "`3;0` is not a point"),
        (&marked_tiles(), layer(&[[1, 5]]).replace("1,5", "1;5"), "`1;5` is not a number"),
        (&marked_tiles(), objects.into(), "`1,5` is not a number"),
    ] {
        let map = read_map(&Folder::new().write("a.tmx", tmx(ORTHOGONAL, &[set, &layer]))).unwrap();
        assert!(matches!(map.survey().unwrap()[0], Survey::Marked));
        assert_says(&take(&map, &Selection::Marked, None).unwrap_err(), why);
    }
    assert_eq!(columns(&read(ORTHOGONAL, &[&bad_shape, &layer(&[[2]])]), &only(&[])), [1]);
}

#[test]
fn only_takes_unmarked_tiles_if_it_asks_for_them() {
    let map = read(ORTHOGONAL, &[&marked_tiles(), &layer(&[[1, 2, 3, 4, 5]])]);
    assert_eq!(columns(&map, &only(&[("class", "SolidRock")])), [3]);
    assert_eq!(columns(&map, &only(&[("class", "water")])), [0; 0]);
    assert_eq!(columns(&map, &only(&[("class", "water"), ("solid", "false")])), [2]);
}

#[test]
fn json_has_properties_in_two_forms() {
    for tiles in [
        r#""tiles": [{"id": 1, "properties": [{"name": "solid", "type": "bool", "value": true},
            {"name": "grip", "value": 0.50}, {"name": "more", "value": {"solid": false}}]}]"#,
        r#""tileproperties": {"1": {"solid": "true", "grip": "0.5"}}"#,
    ] {
        let map = try_read(format!(
            r#"{{"orientation": "orthogonal", "tilewidth": 10, "tileheight": 10,
            "tilesets": [{{"firstgid": 1, "tilewidth": 10, "tileheight": 10, {tiles}}}],
            "layers": [{{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 2], "properties": null}}]}}"#
        ));
        for selection in [Selection::Marked, only(&[("grip", "0.5")])] {
            assert_eq!(columns(map.as_ref().unwrap(), &selection), [2]);
        }
    }
}
