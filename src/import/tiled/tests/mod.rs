//! Whole maps, through [`read_map`]. Expected points are written as Tiled shows them, with y down.

mod files;
mod marks;
mod objects;
mod tiles;

use std::path::Path;

use glam::{DVec2, dvec2};

use super::{Contents, Figure, Map, Selection, Survey, Tiles, read_map};
use crate::import::fixtures::Folder;

const ORTHOGONAL: &str = r#"orientation="orthogonal" tilewidth="10" tileheight="10""#;
const ISOMETRIC: &str = r#"orientation="isometric" tilewidth="20" tileheight="10" height="3""#;

/// A tileset's first tile, with a collision shape that shows any flip. Its others have none.
const WEDGE: &str = r#"<tile id="0"><objectgroup>
    <object x="1" y="2"><polygon points="0,0 3,0 0,1"/></object>
</objectgroup></tile>"#;

/// A tileset of four 10 by 10 tiles, from ID 1, with these further `attributes`.
fn tileset(attributes: &str, children: &str) -> String {
    let size = r#"tilewidth="10" tileheight="10" tilecount="4""#;
    format!(r#"<tileset firstgid="1" {size} {attributes}>{children}</tileset>"#)
}

/// A tile layer with these rows of IDs.
fn layer<const WIDTH: usize>(rows: &[[u32; WIDTH]]) -> String {
    let gids = Vec::from_iter(rows.as_flattened().iter().map(u32::to_string)).join(",");
    let size = format!(r#"width="{WIDTH}" height="{}""#, rows.len());
    format!(r#"<layer name="ground" {size}><data encoding="csv">{gids}</data></layer>"#)
}

fn tmx(attributes: &str, children: &[&str]) -> String {
    format!("<map {attributes}>\n{}\n</map>\n", children.join("\n"))
}

fn try_read(saved: impl AsRef<[u8]>) -> Result<Map, String> {
    read_whole(&Folder::new().write("a.tmx", saved))
}

/// A map of which every layer can be taken.
fn read_whole(path: &Path) -> Result<Map, String> {
    let map = read_map(path).map_err(|error| error.to_string())?;
    take(&map, &Selection::Chosen(Vec::new()), None).and(Ok(map))
}

fn read(attributes: &str, children: &[&str]) -> Map {
    try_read(tmx(attributes, children)).unwrap()
}

/// The figures of every layer in turn, with tiles by row and then column.
fn take(map: &Map, selection: &Selection, cells: Option<bool>) -> Result<Vec<Figure>, String> {
    let (mut taker, mut all) = (map.taker(), Vec::new());
    for layer in map.layers() {
        let Contents { tiles, objects, .. } =
            taker.take(layer, selection, cells).map_err(|error| error.to_string())?;
        let mut placed = Vec::new();
        for Tiles { figures, places, offset } in &tiles {
            placed.extend(
                places.iter().flat_map(|&at| {
                    figures.iter().map(move |it| (at, moved(moved(it.clone(), at), *offset)))
                }),
            );
        }
        placed.sort_by(|(a, _), (b, _)| b.y.total_cmp(&a.y).then(a.x.total_cmp(&b.x)));
        all.extend(placed.into_iter().map(|(_, figure)| figure).chain(objects.concat()));
    }
    Ok(all)
}

fn figures(map: &Map, cells: Option<bool>) -> Vec<Figure> {
    take(map, &Selection::Chosen(Vec::new()), cells).unwrap()
}

fn moved(mut figure: Figure, by: DVec2) -> Figure {
    match &mut figure {
        Figure::Polygon(points) | Figure::Polyline(points) => {
            points.iter_mut().for_each(|point| *point += by)
        }
        Figure::Circle { centre, .. } => *centre += by,
        Figure::Capsule { from, to, .. } => (*from, *to) = (*from + by, *to + by),
    }
    figure
}

fn point(x: i32, y: i32) -> DVec2 {
    dvec2(x.into(), (-y).into())
}

fn points(points: &[(i32, i32)]) -> Vec<DVec2> {
    points.iter().map(|&(x, y)| point(x, y)).collect()
}

fn polygon(corners: &[(i32, i32)]) -> Figure {
    Figure::Polygon(points(corners))
}

fn rectangle(x: i32, y: i32, width: i32, height: i32) -> Figure {
    polygon(&[(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
}

fn corners(figure: &Figure) -> &[DVec2] {
    let Figure::Polygon(corners) = figure else { panic!("{figure:?} is not a polygon") };
    corners
}
