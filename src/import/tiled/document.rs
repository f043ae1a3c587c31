//! The parts of Tiled's files that place geometry or mark it as solid, laid out and named as in its JSON format.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::properties::{Metadata, Properties};
use crate::import::json::{Deferred, ListOr};

#[derive(Deserialize)]
#[serde(expecting = "a Tiled map")]
pub(super) struct Map {
    pub orientation: Orientation,
    /// In cells.
    #[serde(default)]
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub hexsidelength: Option<u32>,
    pub staggeraxis: Option<Axis>,
    pub staggerindex: Option<Parity>,
    pub skewx: Option<i32>,
    pub skewy: Option<i32>,
    #[serde(default)]
    pub tilesets: Vec<TilesetEntry>,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    Oblique,
    Staggered,
    Hexagonal,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Parity {
    Even,
    Odd,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub r#type: String,
    pub name: String,
    pub class: Deferred<String>,
    pub properties: Deferred<Properties>,
    pub offsetx: Deferred<f64>,
    pub offsety: Deferred<f64>,
    /// Of a group.
    pub layers: Vec<Layer>,
    pub objects: Deferred<Vec<Object>>,
    pub width: Deferred<u32>,
    pub height: Deferred<u32>,
    pub compression: Deferred<String>,
    /// The cells of a map of fixed size. Those of an infinite map are in `chunks`.
    pub data: Deferred<Option<Data>>,
    pub chunks: Deferred<Vec<Chunk>>,
}

/// A rectangle of cells, row by row.
#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// Global tile IDs: listed, or as base64 that may be compressed.
pub(super) type Data = ListOr<u32, String>;

/// Where a field is missing, the object's template may give it. A bad number does not hide what it is marked as.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub id: u32,
    pub x: Deferred<f64>,
    pub y: Deferred<f64>,
    pub template: Option<String>,
    pub name: Option<String>,
    /// Its class, which Tiled 1.9 alone saves as `class`.
    pub r#type: String,
    pub class: String,
    pub properties: Properties,
    pub width: Deferred<Option<f64>>,
    pub height: Deferred<Option<f64>>,
    /// Degrees clockwise, about (x, y).
    pub rotation: Deferred<Option<f64>>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub text: Option<IgnoredAny>,
    pub polygon: Option<Deferred<Vec<Point>>>,
    pub polyline: Option<Deferred<Vec<Point>>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
#[serde(expecting = "a Tiled template")]
pub(super) struct Template {
    pub tileset: Option<TilesetEntry>,
    pub object: Object,
}

/// A tileset of a map or a template: in the file that `link` names, or else `inline`.
#[derive(Deserialize)]
#[serde(try_from = "Box<RawValue>")]
pub(super) struct TilesetEntry {
    pub link: Link,
    pub inline: Deferred<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a Tiled tileset")]
pub(super) struct Link {
    pub firstgid: u32,
    pub source: Option<String>,
}

impl TryFrom<Box<RawValue>> for TilesetEntry {
    type Error = serde_json::Error;

    fn try_from(entry: Box<RawValue>) -> Result<Self, Self::Error> {
        Ok(Self { link: serde_json::from_str(entry.get())?, inline: serde_json::from_str(entry.get())? })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a Tiled tileset")]
pub(super) struct Tileset {
    pub tilewidth: u32,
    pub tileheight: u32,
    pub tilecount: Option<u32>,
    pub imagewidth: Option<u32>,
    pub imageheight: Option<u32>,
    pub tileoffset: Point,
    pub objectalignment: Option<Alignment>,
    pub tilerendersize: Option<RenderSize>,
    pub fillmode: Option<FillMode>,
    pub grid: Option<Grid>,
    /// Before Tiled 1.2, an object with their IDs for keys.
    pub tiles: Option<ListOr<Tile, BTreeMap<u32, Tile>>>,
    /// Before Tiled 1.2, the properties of tiles, by ID.
    pub tileproperties: BTreeMap<u32, Properties>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Alignment {
    Unspecified,
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum RenderSize {
    Tile,
    Grid,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FillMode {
    Stretch,
    PreserveAspectFit,
}

/// The grid on which a tileset's collision shapes were drawn.
#[derive(Deserialize)]
pub(super) struct Grid {
    pub orientation: Option<Orientation>,
    pub width: u32,
    pub height: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: u32,
    /// As an [`Object`]'s.
    pub r#type: String,
    pub class: String,
    pub properties: Properties,
    /// Of its own image, in a collection of images.
    pub imagewidth: Option<u32>,
    pub imageheight: Option<u32>,
    /// Of the part of that image which it shows.
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub objectgroup: Option<Collision>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Collision {
    pub objects: Vec<Object>,
}

impl Object {
    pub(super) fn metadata(&self) -> Metadata<'_> {
        Metadata { class: either(&self.r#type, &self.class), properties: &self.properties }
    }
}

impl Tile {
    pub(super) fn class(&self) -> &str {
        either(&self.r#type, &self.class)
    }
}

fn either<'a>(first: &'a str, second: &'a str) -> &'a str {
    if first.is_empty() { second } else { first }
}
