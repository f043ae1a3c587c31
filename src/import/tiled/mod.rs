//! Tiled maps as figures.
//!
//! `xml`, or serde for JSON, parses a file into the types of `document`. `library` fetches the tilesets
//! and templates that it names, and `layers` places what they hold. Until an outline becomes a
//! [`Figure`], y points down, as in Tiled.
//!
//! The `tiled` crate is not used because it reads no JSON, and rounds positions to `f32`.

mod document;
mod gids;
mod grid;
mod layers;
mod library;
mod objects;
mod outline;
#[cfg(test)]
mod tests;
mod tile;
mod tile_layer;
mod xml;

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::ImportError;
use tile_layer::TileLayer;

/// A shape in pixels, with y up: what Tiled draws at (x, y) is at (x, -y). Its numbers are finite.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    /// Closed and filled, with three or more corners in either winding. It is as drawn, so it may be
    /// concave, cross itself or repeat a corner.
    Polygon(Vec<DVec2>),
    /// Two or more points.
    Polyline(Vec<DVec2>),
    Circle {
        centre: DVec2,
        radius: f64,
    },
    Capsule {
        from: DVec2,
        to: DVec2,
        radius: f64,
    },
}

/// A map, with every file read and every limit checked.
pub(crate) struct Map {
    files: Vec<PathBuf>,
    layers: Vec<Layer>,
}

/// A tile layer or an object layer.
pub(crate) struct Layer {
    path: Vec<String>,
    kind: LayerKind,
}

enum LayerKind {
    Tiles(TileLayer),
    Objects(Vec<Object>),
}

/// What a layer holds.
#[derive(Debug, PartialEq)]
pub(crate) enum Contents {
    /// By row, then column. A corner that neighbouring cells share is the same number in each.
    Tiles(Vec<Figure>),
    /// In the file's order, without points, text and whatever else has no extent.
    Objects(Vec<Object>),
}

/// An object of an object layer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Object {
    /// Its own or its template's. It may be empty.
    pub name: String,
    /// 0 in maps from before Tiled numbered objects.
    pub id: u32,
    /// At least one.
    pub figures: Vec<Figure>,
}

/// Reads the XML or JSON map at `path`, with its tilesets and templates.
pub(crate) fn read_map(path: &Path) -> Result<Map, ImportError> {
    layers::read(path).map_err(|cause| ImportError::new(path, cause))
}

impl Map {
    /// The map's own file, then its tilesets and templates.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Its tile and object layers, hidden or not, in the file's order.
    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }
}

impl Layer {
    /// The names of its groups, from the outermost, and then its own.
    pub(crate) fn path(&self) -> &[String] {
        &self.path
    }

    /// A tile counts as its whole cell: always if `cells` is true, never if it is false, and otherwise
    /// if it has no collision shapes. Objects take no notice of `cells`.
    pub(crate) fn contents(&self, cells: Option<bool>) -> Contents {
        match &self.kind {
            LayerKind::Tiles(tiles) => Contents::Tiles(tiles.figures(cells)),
            LayerKind::Objects(objects) => Contents::Objects(objects.clone()),
        }
    }
}
