//! Normals that no exposed surface has.

use glam::DVec3;

use super::*;

const LEFT: [f64; 2] = [-1.0, 0.0];
const CRATE: &str = "shape: Box(size: (1, 1))";

/// A body called `it` that stands still among `solids`, each a name and a static body's fields.
fn among<V: Vector>(body: &str, solids: &[(&str, &str)]) -> Forgery<V> {
    let solids = solids.iter().map(|(name, fields)| format!(r#", (name: "{name}", kind: Static, {fields})"#));
    Forgery::silent(&format!(r#"bodies: [(name: "it", {body}){}]"#, solids.collect::<String>()))
}

/// The same on a tile whose top right corner is the origin, with another solid.
fn on_tile(body: &str, position: (f64, f64), other: &str) -> Forgery<DVec2> {
    let tile = "shape: Box(size: (4, 2)), position: (-2, -1)";
    among(&format!("{body}, position: {position:?}"), &[("tile", tile), ("other", other)])
}

fn tile_of_height(height: f64) -> String {
    format!("shape: Box(size: (4, 2)), position: (2, {})", height - 1.0)
}

#[test]
fn a_normal_must_separate_the_pair() {
    let tilt = |run: &mut Run| {
        for event in events(run) {
            if let EventKind::Hit { normal, .. } = &mut event.kind {
                *normal = DVec2::from_angle(1e-3).rotate(*normal);
            }
        }
    };
    assert_fails(tampered(BALLS, tilt), "normals", "a / b: the normal does not separate them");
    let on_floor = |normal| Forgery::<DVec2>::silent(FLOOR).resting(0.0, ["arena.y-", "crate"], normal);
    on_floor(UP).passes("normals");
    on_floor([0.6, 0.8]).fails("normals", "does not separate");
}

#[test]
fn the_side_of_a_flush_tile_is_buried() {
    let polygon = "shape: Polygon(points: [(0, 0), (4, 0), (4, -2), (0, -2)])";
    for (other, sunk) in [(&*tile_of_height(0.0), 0.0), (&tile_of_height(0.0), 0.004), (polygon, 0.0)] {
        let at_seam =
            |normal| on_tile(CRATE, (-0.5, 0.5 - sunk), other).resting(0.0, ["other", "it"], normal);
        at_seam(LEFT).fails("normals", "it / other: the normal is that of a buried surface");
        at_seam(UP).passes("normals");
    }
    let from_right = on_tile(CRATE, (0.5, 0.496), polygon).resting(0.0, ["tile", "it"], [1.0, 0.0]);
    from_right.fails("normals", "buried");
}

#[test]
fn a_sunk_ball_meets_no_corner_at_a_seam() {
    let ball = on_tile("shape: Ball(radius: 0.5)", (-0.05, 0.497), &tile_of_height(0.0));
    ball.resting(0.0, ["other", "it"], dvec2(-0.05, 0.497).normalize()).fails("normals", "buried");
}

#[test]
fn a_gentle_kink_in_a_polygon_is_no_wall() {
    let ramp = "shape: Polygon(points: [(-4, 0), (0, 0), (4, 0.1), (4, -1), (-4, -1)])";
    let at_kink = |normal: DVec2| {
        among::<DVec2>(&format!("{CRATE}, position: (-0.5, 0.5)"), &[("ramp", ramp)]).resting(
            0.0,
            ["ramp", "it"],
            normal,
        )
    };
    at_kink(LEFT.into()).fails("normals", "buried");
    at_kink(dvec2(-0.1, 4.0).normalize()).passes("normals");
}

#[test]
fn four_tiles_make_one_floor() {
    let tiles = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
        .map(|(x, y)| format!("shape: Box(size: (2, 2, 2)), position: ({x}, {y}, -1)"));
    let tiles: Vec<_> = ["a", "b", "c", "d"].into_iter().zip(tiles.iter().map(String::as_str)).collect();
    let cube = "shape: Box(size: (1, 1, 1)), position: (-0.5, -0.5, 0.5)";
    let at_corner = |normal: DVec3| among::<DVec3>(cube, &tiles).resting(0.0, ["d", "it"], normal);
    at_corner(-DVec3::X).fails("normals", "buried");
    at_corner(-DVec3::Y).fails("normals", "buried");
    at_corner(DVec3::Z).passes("normals");
}

#[test]
fn steps_and_true_corners_are_exposed() {
    let wedge = "shape: Polygon(points: [(-1, -0.5), (0.5, -0.5), (-1, 0.5)])";
    for (body, height) in [(CRATE, 0.001), (CRATE, 1.0), (wedge, 1.0)] {
        on_tile(body, (-0.5, 0.5), &tile_of_height(height))
            .resting(0.0, ["other", "it"], LEFT)
            .passes("normals");
    }
    for normal in [UP, [1.0, 0.0], [0.6, 0.8]] {
        on_tile(CRATE, (0.5, 0.5), &tile_of_height(-1.0))
            .resting(0.0, ["tile", "it"], normal)
            .passes("normals");
    }
    let bump = "shape: Ball(radius: 1), position: (-1, -0.6)";
    on_tile(CRATE, (-2.3, 0.5), bump).resting(0.0, ["other", "it"], [-0.8, 0.6]).passes("normals");
}

#[test]
fn only_a_solid_buries() {
    for fields in ["sensor: true", r#"ignores: ["default"]"#] {
        let other = format!("{}, {fields}", tile_of_height(0.0));
        on_tile(CRATE, (0.5, 0.5), &other).resting(0.0, ["tile", "it"], [1.0, 0.0]).passes("normals");
    }
}
