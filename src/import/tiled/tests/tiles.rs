//! Tile layers: their encodings, their grids and their tiles' shapes.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use super::*;
use crate::import::fixtures::{assert_says, base64};

const FLIP_X: u32 = 0x8000_0000;
const FLIP_Y: u32 = 0x4000_0000;
const DIAGONAL: u32 = 0x2000_0000;
const TURN_120: u32 = 0x1000_0000;

/// `gids` as base64, under each name of a compression.
pub(super) fn packed(gids: &[u32]) -> [(&'static str, String); 4] {
    let bytes = Vec::from_iter(gids.iter().copied().flat_map(u32::to_le_bytes));
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&bytes).and(zlib.write_all(&bytes)).unwrap();
    let zstd = compress_to_vec(&bytes[..], CompressionLevel::Fastest);
    [("", bytes), ("gzip", gzip.finish().unwrap()), ("zlib", zlib.finish().unwrap()), ("zstd", zstd)]
        .map(|(name, bytes)| (name, base64(&bytes)))
}

/// An XML map whose one layer is 2 by 2, with this `<data>`.
fn xml_map(attributes: &str, data: &str) -> String {
    let layer = format!(r#"<layer width="2" height="2"><data {attributes}>{data}</data></layer>"#);
    tmx(ORTHOGONAL, &[&tileset("", ""), &layer])
}

/// The same in JSON, with these further fields in its layer.
fn json_map(mut layer: Value) -> String {
    (layer["type"], layer["width"], layer["height"]) = ("tilelayer".into(), 2.into(), 2.into());
    let tilesets = json!([{"firstgid": 1, "tilewidth": 10, "tileheight": 10}]);
    json!({"orientation": "orthogonal", "tilewidth": 10, "tileheight": 10, "tilesets": tilesets, "layers": [layer]})
        .to_string()
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let gids = [0, 1, 2 | FLIP_X, 0];
    let mut maps = vec![
        xml_map("", r#"<tile/><tile gid="1"/><tile gid="2147483650"/><tile gid="0"/>"#),
        xml_map(r#"encoding="csv""#, "\n0,1,\n2147483650,0\n"),
        xml_map(r#"encoding="csv""#, "0.0,1.0,2147483650.0,0"),
        json_map(json!({"data": gids})),
        json_map(json!({"data": gids.map(f64::from)})).replace(":10", ":10.0"),
    ];
    for (name, text) in packed(&gids) {
        maps.push(xml_map(&format!(r#"encoding="base64" compression="{name}""#), &format!("\n {text}\n")));
        maps.push(json_map(json!({"encoding": "base64", "compression": name, "data": text})));
    }
    for map in maps {
        assert_eq!(
            figures(&try_read(map).unwrap(), None),
            [rectangle(10, 0, 10, 10), rectangle(0, 10, 10, 10)]
        );
    }
}

#[test]
fn data_must_fill_its_layer_exactly() {
    for (count, why) in [(3, "has only 3 of its 4 cells"), (100_000, "has more than its 4 cells")] {
        for (name, text) in packed(&vec![0; count]) {
            assert_says(&try_read(json_map(json!({"compression": name, "data": text}))).err().unwrap(), why);
        }
    }
}

#[test]
fn cut_compressed_data_is_refused() {
    for (name, text) in &packed(&[1; 4])[1..] {
        let error = try_read(json_map(json!({"compression": name, "data": text[..12]}))).err().unwrap();
        assert_says(&error, &format!("its {name} data cannot be unpacked"));
    }
}

#[test]
fn chunks_of_an_infinite_map_come_by_row_and_then_column() {
    let chunks = r#"<chunk x="0" y="-1" width="1" height="2">1,1</chunk>
                    <chunk x="-1" y="-1" width="1" height="2">1,0</chunk>"#;
    let chunk = |x: i32, data| json!({"x": x, "y": -1, "width": 1, "height": 2, "data": data});
    let cells = [(-10, -10), (0, -10), (0, 0)].map(|(x, y)| rectangle(x, y, 10, 10));
    for map in [
        xml_map(r#"encoding="csv""#, chunks),
        json_map(json!({"chunks": [chunk(0, [1, 1]), chunk(-1, [1, 0])]})),
    ] {
        assert_eq!(figures(&try_read(map).unwrap(), None), cells);
    }
}

#[test]
fn a_layer_of_an_infinite_map_may_have_no_chunks() {
    for (data, count) in [("", 0), ("\n", 0), ("1,1,1,1", 4)] {
        let map = xml_map(r#"encoding="csv""#, data).replace("<map", r#"<map infinite="1""#);
        assert_eq!(figures(&try_read(map).unwrap(), None).len(), count);
    }
}

#[test]
fn cells_choose_between_a_tiles_shapes_and_its_cell() {
    let map = read(ORTHOGONAL, &[&tileset("", WEDGE), &layer(&[[1, 2]])]);
    let wedge = || polygon(&[(1, 2), (4, 2), (1, 3)]);
    assert_eq!(figures(&map, None), [wedge(), rectangle(10, 0, 10, 10)]);
    assert_eq!(figures(&map, Some(true)), [rectangle(0, 0, 10, 10), rectangle(10, 0, 10, 10)]);
    assert_eq!(figures(&map, Some(false)), [wedge()]);
}

#[test]
fn shapes_flip_with_their_tile_across_the_diagonal_first() {
    for (flags, wedge) in [
        (FLIP_X, [(9, 2), (6, 2), (9, 3)]),
        (FLIP_Y, [(1, 8), (4, 8), (1, 7)]),
        (FLIP_X | FLIP_Y, [(9, 8), (6, 8), (9, 7)]),
        (DIAGONAL, [(2, 1), (2, 4), (3, 1)]),
        (DIAGONAL | FLIP_X, [(8, 1), (8, 4), (7, 1)]),
        (DIAGONAL | FLIP_Y, [(2, 9), (2, 6), (3, 9)]),
        (DIAGONAL | FLIP_X | FLIP_Y, [(8, 9), (8, 6), (7, 9)]),
        (TURN_120, [(1, 2), (4, 2), (1, 3)]),
    ] {
        let map = read(ORTHOGONAL, &[&tileset("", WEDGE), &layer(&[[1 | flags]])]);
        assert_eq!(figures(&map, None), [polygon(&wedge)], "{flags:x}");
    }
}

#[test]
fn hexagonal_tiles_turn_by_sixths() {
    let grid = r#"orientation="hexagonal" tilewidth="10" tileheight="10" hexsidelength="4""#;
    for (flags, sixths) in [(DIAGONAL, 1.0), (TURN_120, 2.0), (DIAGONAL | TURN_120, 3.0)] {
        let map = read(grid, &[&tileset("", WEDGE), &layer(&[[1 | flags]])]);
        let clockwise = DVec2::from_angle(-sixths * std::f64::consts::FRAC_PI_3);
        let corner = point(5, 5) + clockwise.rotate(point(1, 2) - point(5, 5));
        assert!(corners(&figures(&map, None)[0])[0].abs_diff_eq(corner, 1e-12));
    }
}

#[test]
fn a_large_tile_stands_on_its_cells_bottom_left_corner_or_is_fitted_to_it() {
    let tall = r#"<tile id="0"><image width="20" height="40"/>
        <objectgroup><object width="20" height="8"/></objectgroup></tile>"#;
    let shifted = format!(r#"<tileoffset x="3" y="4"/>{tall}"#);
    let grid = r#"orientation="orthogonal" tilewidth="20" tileheight="20""#;
    for (set, gid, shape) in [
        (tileset("", tall), 1, rectangle(0, -20, 20, 8)),
        (tileset("", &shifted), 1, rectangle(3, -16, 20, 8)),
        (tileset("", tall), 1 | DIAGONAL, polygon(&[(0, 0), (0, 20), (8, 20), (8, 0)])),
        (tileset("", &tall.replace("id=", r#"height="30" id="#)), 1, rectangle(0, -10, 20, 8)),
        (tileset(r#"tilerendersize="grid""#, tall), 1, rectangle(0, 0, 20, 4)),
        (tileset(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#, tall), 1, rectangle(5, 0, 10, 4)),
    ] {
        assert_eq!(figures(&read(grid, &[&set, &layer(&[[gid]])]), None), [shape], "{set}");
    }
}

#[test]
fn an_id_counts_from_the_first_of_its_tileset() {
    let second = tileset("", WEDGE).replace(r#"firstgid="1""#, r#"firstgid="7""#);
    let map = read(ORTHOGONAL, &[&second, &tileset("", ""), &layer(&[[7, 1]])]);
    assert_eq!(figures(&map, None), [polygon(&[(1, 2), (4, 2), (1, 3)]), rectangle(10, 0, 10, 10)]);
}

#[test]
fn a_tile_past_its_tilesets_count_and_image_is_a_stray_cell() {
    let set = tileset("", r#"<image width="30" height="20"/>"#);
    for (gid, stray) in [(6, None), (7, Some("tile 7, in cell [0, 0]"))] {
        let map = read(ORTHOGONAL, &[&set, &layer(&[[gid]])]);
        assert_eq!(figures(&map, None), [rectangle(0, 0, 10, 10)]);
        let contents = map.taker().take(&map.layers()[0], &Selection::AllButUnmarked, None).unwrap();
        assert_eq!(contents.stray.as_deref(), stray);
    }
}

#[test]
fn an_empty_tileset_may_share_its_first_id_with_the_next() {
    let map = read(ORTHOGONAL, &[r#"<tileset firstgid="1"/>"#, &tileset("", WEDGE), &layer(&[[1]])]);
    assert_eq!(figures(&map, None), [polygon(&[(1, 2), (4, 2), (1, 3)])]);
}

/// Each orientation, with the cell in column 1 and row 1, and where the wedge begins in that cell.
fn orientations() -> Vec<(String, Figure, DVec2)> {
    let grid = |kind: &str| format!(r#"orientation={kind} tilewidth="20" tileheight="10""#);
    let diamond = |x, y| polygon(&[(x, y + 5), (x + 10, y), (x + 20, y + 5), (x + 10, y + 10)]);
    vec![
        (grid(r#""orthogonal""#), rectangle(20, 10, 20, 10), point(21, 12)),
        (ISOMETRIC.into(), polygon(&[(30, 10), (40, 15), (30, 20), (20, 15)]), point(21, 12)),
        (
            grid(r#""oblique" skewx="3" skewy="1""#),
            polygon(&[(23, 11), (43, 12), (46, 22), (26, 21)]),
            point(27, 13),
        ),
        (grid(r#""staggered" staggeraxis="y" staggerindex="odd""#), diamond(30, 5), point(31, 7)),
        (grid(r#""staggered" staggeraxis="y" staggerindex="even""#), diamond(20, 5), point(21, 7)),
        (
            grid(r#""hexagonal" hexsidelength="4" staggeraxis="y" staggerindex="odd""#),
            polygon(&[(30, 14), (30, 10), (40, 7), (50, 10), (50, 14), (40, 17)]),
            point(31, 9),
        ),
        (
            grid(r#""hexagonal" hexsidelength="4" staggeraxis="x" staggerindex="even""#),
            polygon(&[(24, 10), (20, 10), (12, 15), (20, 20), (24, 20), (32, 15)]),
            point(13, 12),
        ),
    ]
}

#[test]
fn each_orientation_has_its_own_cells() {
    for (grid, cell, wedge) in orientations() {
        let map = read(&grid, &[&tileset("", WEDGE), &layer(&[[0, 0], [0, 1]])]);
        assert_eq!(figures(&map, Some(true)), [cell], "{grid}");
        assert_eq!(corners(&figures(&map, None)[0])[0], wedge, "{grid}");
    }
}

#[test]
fn shapes_drawn_on_an_isometric_grid_lie_on_it() {
    let set = r#"<tileset firstgid="1" tilewidth="20" tileheight="30">
        <grid orientation="isometric" width="20" height="10"/>
        <tile id="0"><objectgroup><object width="10" height="10"/></objectgroup></tile></tileset>"#;
    let map = read(ISOMETRIC, &[set, &layer(&[[0, 1]])]);
    assert_eq!(figures(&map, None), figures(&map, Some(true)));
}

/// How many edges of `figures` are, bit for bit, those of exactly two.
fn shared_edges(figures: &[Figure]) -> usize {
    let mut uses = BTreeMap::new();
    for corners in figures.iter().map(corners) {
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [from, to] = [from, to].map(|corner| corner.to_array().map(f64::to_bits));
            *uses.entry((from.min(to), from.max(to))).or_insert(0) += 1;
        }
    }
    uses.values().filter(|&&uses| uses == 2).count()
}

#[test]
fn neighbours_share_their_corners_bit_for_bit() {
    let full = r#"<tile id="0"><objectgroup><object width="10" height="10"/></objectgroup></tile>"#;
    let rows = layer(&[[1, 2, 1 | FLIP_X], [2, 1 | DIAGONAL, 1], [1 | FLIP_Y, 1, 2]]);
    for offset in [r#"offsetx="0.1" offsety="-0.7""#, r#"offsetx="-20" offsety="-10""#] {
        let rows = format!("<group {offset}>{rows}</group>");
        let map = read(ORTHOGONAL, &[&tileset("", full), &rows]);
        assert_eq!(shared_edges(&figures(&map, None)), 12);
        for ((grid, ..), joins) in orientations().into_iter().zip([12, 12, 12, 10, 10, 16, 16]) {
            let map = read(&grid, &[&tileset("", full), &rows]);
            assert_eq!(shared_edges(&figures(&map, Some(true))), joins, "{grid}");
        }
    }
}
