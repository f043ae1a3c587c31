//! Object layers: shapes, tile objects and templates.

use super::*;

fn objects(grid: &str, set: &str, objects: &str) -> Vec<Figure> {
    figures(&read(grid, &[set, &format!("<objectgroup>{objects}</objectgroup>")]), None)
}

/// The figures of one object at (100, 200).
fn object(attributes: &str, shape: &str) -> Vec<Figure> {
    objects(ORTHOGONAL, "", &format!(r#"<object x="100" y="200" {attributes}>{shape}</object>"#))
}

#[test]
fn each_shape_turns_clockwise_about_its_position() {
    let line = |ends| Figure::Polyline(points(ends));
    for (size, shape, figure) in [
        (r#"width="4" height="2""#, "", polygon(&[(100, 200), (100, 204), (98, 204), (98, 200)])),
        (r#"width="4""#, "", line(&[(100, 200), (100, 204)])),
        ("", r#"<polygon points="0,0 4,0 0,2"/>"#, polygon(&[(100, 200), (100, 204), (98, 200)])),
        ("", r#"<polygon points="0,0 4,0"/>"#, line(&[(100, 200), (100, 204)])),
        ("", r#"<polyline points="0,0 4,0 0,2"/>"#, line(&[(100, 200), (100, 204), (98, 200)])),
        (r#"width="4" height="4""#, "<ellipse/>", Figure::Circle { centre: point(98, 202), radius: 2.0 }),
        (r#"width="4" height="4""#, "<capsule/>", Figure::Circle { centre: point(98, 202), radius: 2.0 }),
        (
            r#"width="6" height="2""#,
            "<capsule/>",
            Figure::Capsule { from: point(99, 201), to: point(99, 205), radius: 1.0 },
        ),
    ] {
        assert_eq!(object(&format!(r#"{size} rotation="90""#), shape), [figure]);
    }
}

#[test]
fn a_circle_stays_one_at_any_angle() {
    for degrees in (-400..400).step_by(37) {
        let turned = object(&format!(r#"width="4.2" height="4.2" rotation="{degrees}""#), "<ellipse/>");
        assert!(matches!(turned[..], [Figure::Circle { radius, .. }] if (radius - 2.1).abs() < 1e-12));
    }
}

#[test]
fn an_ellipse_becomes_an_inscribed_polygon() {
    let figures = object(r#"width="8" height="4""#, "<ellipse/>");
    let corners = corners(&figures[0]);
    assert_eq!(corners.len(), 32);
    let radius = |at: DVec2| ((at - point(104, 202)) / dvec2(4.0, 2.0)).length();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        assert!((radius(from) - 1.0).abs() < 1e-12 && radius(from.midpoint(to)) > 0.995);
    }
}

#[test]
fn what_has_no_extent_is_skipped() {
    let size = r#"width="4" height="2""#;
    for (size, shape) in [
        ("", ""),
        ("", r#"<polyline points="1,1"/>"#),
        ("", r#"<polyline points="1,1 1,1"/>"#),
        (size, "<point/>"),
        (size, "<text>a</text>"),
    ] {
        assert_eq!(object(size, shape), []);
    }
}

#[test]
fn shapes_lie_on_the_grid_and_tile_objects_stand_on_it() {
    let both = r#"<object x="10" width="10" height="10"/><object x="10" gid="2"/>"#;
    let diamond = polygon(&[(40, 5), (50, 10), (40, 15), (30, 10)]);
    assert_eq!(objects(ISOMETRIC, &tileset("", ""), both), [diamond, rectangle(35, -5, 10, 10)]);
    let oblique = r#"orientation="oblique" tilewidth="10" tileheight="10" skewy="2""#;
    let skewed = polygon(&[(10, 2), (20, 4), (20, 14), (10, 12)]);
    assert_eq!(objects(oblique, &tileset("", ""), both), [skewed, rectangle(10, -8, 10, 10)]);
}

#[test]
fn a_tile_object_stretches_flips_and_turns_its_tiles_shapes() {
    for (attributes, figure) in [
        (r#"gid="2""#, rectangle(0, -30, 20, 30)),
        (r#"gid="1""#, polygon(&[(2, -24), (8, -24), (2, -21)])),
        (r#"gid="2147483649""#, polygon(&[(18, -24), (12, -24), (18, -21)])),
        (r#"gid="1" rotation="90""#, polygon(&[(24, 2), (24, 8), (21, 2)])),
    ] {
        let object = format!(r#"<object width="20" height="30" {attributes}/>"#);
        assert_eq!(objects(ORTHOGONAL, &tileset("", WEDGE), &object), [figure]);
    }
}

#[test]
fn a_tileset_says_which_point_of_an_object_is_its_position() {
    let rows = [
        ["topleft", "top", "topright"],
        ["left", "center", "right"],
        ["bottomleft", "bottom", "bottomright"],
    ];
    for (row, y) in rows.into_iter().zip([0, -5, -10]) {
        for (alignment, x) in row.into_iter().zip([0, -5, -10]) {
            let set = tileset(&format!(r#"objectalignment="{alignment}""#), "");
            assert_eq!(objects(ORTHOGONAL, &set, r#"<object gid="1"/>"#), [rectangle(x, y, 10, 10)]);
        }
    }
}

#[test]
fn a_template_gives_what_its_instance_leaves_out() {
    let folder = Folder::new();
    folder.write(
        "coin.tx",
        r#"<template><object name="coin" width="4" height="4"><ellipse/></object></template>"#,
    );
    let instances = r#"<objectgroup>
        <object id="1" template="coin.tx" x="10"/>
        <object id="2" template="coin.tx" name="big" width="8" height="8" rotation="180"/>
    </objectgroup>"#;
    let map = read_map(&folder.write("a.tmx", tmx(ORTHOGONAL, &[instances]))).unwrap();
    let names = Vec::from_iter(map.layers()[0].objects().iter().map(|object| (object.name(), object.id())));
    assert_eq!(names, [("coin", 1), ("big", 2)]);
    let coin = |centre, radius| Figure::Circle { centre, radius };
    assert_eq!(figures(&map, None), [coin(point(12, 2), 2.0), coin(point(-4, -4), 4.0)]);
}

#[test]
fn a_tileset_and_a_template_may_name_each_other() {
    let folder = Folder::new();
    let tile = r#"<tile id="0"><objectgroup><object template="t.tx"/></objectgroup></tile>"#;
    folder.write("s.tsx", tileset("", tile));
    folder.write("t.tx", r#"<template><tileset firstgid="1" source="s.tsx"/><object gid="1" width="10" height="10"/></template>"#);
    let map = tmx(ORTHOGONAL, &[r#"<objectgroup><object template="t.tx"/></objectgroup>"#]);
    assert_eq!(figures(&read_map(&folder.write("a.tmx", map)).unwrap(), None), [rectangle(0, -10, 10, 10)]);
}
