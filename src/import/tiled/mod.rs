//! Tiled maps as figures.
//!
//! `xml`, or serde for JSON, parses a file into the types of `document`. `library` fetches the tilesets
//! and templates that it names, and `layers` lists its layers. A fault in any of those is kept until `contents`
//! is asked to place what they hold. Until an outline becomes a [`Figure`], y points down, as in Tiled.
//!
//! The `tiled` crate is not used because it reads no JSON, and rounds positions to `f32`.

mod contents;
mod document;
mod gids;
mod grid;
mod layers;
mod library;
mod object_layer;
mod objects;
mod outline;
mod properties;
mod selection;
#[cfg(test)]
mod tests;
mod tile;
mod tile_layer;
mod xml;

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::ImportError;
pub(crate) use contents::{Contents, Survey, Tiles};
use grid::Grid;
pub(crate) use object_layer::Object;
pub(crate) use selection::Selection;
use tile::Tilesets;
use tile_layer::Cells;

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

/// A map, with every file read.
pub(crate) struct Map {
    files: Vec<PathBuf>,
    layers: Vec<Layer>,
    grid: Grid,
    tilesets: Tilesets,
}

/// A tile layer or an object layer.
#[derive(Default)]
pub(crate) struct Layer {
    /// The names of its groups, from the outermost, and then its own.
    path: Vec<String>,
    /// With those of its groups, in pixels.
    offset: DVec2,
    mark: Option<bool>,
    cells: Cells,
    objects: Vec<Object>,
    /// The first that was found in it, or in what it names.
    fault: Option<String>,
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
    /// Its name after those of its groups, as in `Group/ground`.
    pub(crate) fn path(&self) -> String {
        self.path.join("/")
    }

    /// Whether it is marked as solid or unmarked, if it or one of its groups says.
    pub(crate) fn mark(&self) -> Option<bool> {
        self.mark
    }

    /// In the file's order.
    pub(crate) fn objects(&self) -> &[Object] {
        &self.objects
    }
}
