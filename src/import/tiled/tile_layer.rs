//! The tiles of a tile layer, kept as cells until it is known which figures are wanted.

use glam::{DVec2, IVec2, ivec2};

use super::Figure;
use super::document::{self, Chunk};
use super::gids;
use super::grid::Grid;
use super::outline::Outline;
use super::tile::{self, Stamp, Tilesets};
use crate::import::limits::{self, Budget};

pub(super) struct TileLayer {
    grid: Grid,
    /// With those of its groups, in pixels.
    offset: DVec2,
    /// The cells that are not empty, by row and then column.
    tiles: Vec<(IVec2, Stamp)>,
}

/// Reads the tile layers of one map, which share its limits.
pub(super) struct TileReader<'a> {
    grid: Grid,
    tilesets: &'a Tilesets,
    cells: Budget,
    tiles: Budget,
}

impl<'a> TileReader<'a> {
    pub(super) fn new(grid: Grid, tilesets: &'a Tilesets) -> Self {
        Self { grid, tilesets, cells: Budget::new(limits::CELLS), tiles: Budget::new(limits::TILES) }
    }

    pub(super) fn read(&mut self, layer: document::Layer, offset: DVec2) -> Result<TileLayer, String> {
        let whole =
            layer.data.map(|data| Chunk { x: 0, y: 0, width: layer.width, height: layer.height, data });
        let mut tiles = Vec::new();
        for Chunk { x, y, width, height, data } in whole.into_iter().chain(layer.chunks) {
            if x.checked_add_unsigned(width).and(y.checked_add_unsigned(height)).is_none() {
                return Err("its cells are too far from the origin to be numbered".into());
            }
            let (width, count) = (width as usize, (width as usize).saturating_mul(height as usize));
            self.cells.spend(count)?;
            for (index, gid) in gids::unpack(data, &layer.compression, count)?.into_iter().enumerate() {
                if !tile::is_empty(gid) {
                    self.tiles.spend(1)?;
                    let cell = ivec2(x + (index % width) as i32, y + (index / width) as i32);
                    let stamp = self.tilesets.find(gid).map_err(|why| format!("cell {cell}: {why}"))?;
                    tiles.push((cell, stamp));
                }
            }
        }
        tiles.sort_by_key(|(cell, _)| (cell.y, cell.x));
        Ok(TileLayer { grid: self.grid, offset, tiles })
    }
}

impl TileLayer {
    /// Pays for the collision shapes that [`Self::figures`] may make.
    pub(super) fn pay(&self, corners: &mut Budget) -> Result<(), String> {
        let mut shapes = self.tiles.iter().flat_map(|(_, stamp)| &stamp.tile.shapes);
        shapes.try_for_each(|shape| corners.spend(shape.corners()))
    }

    /// `cells` is as for [`super::Layer::contents`].
    pub(super) fn figures(&self, cells: Option<bool>) -> Vec<Figure> {
        // The offset need not be a whole number. Added last, it rounds a shared corner alike in each cell.
        let finish = |outline: Outline| outline.shifted(self.offset).into_figure();
        let mut figures = Vec::new();
        for (cell, stamp) in &self.tiles {
            if cells.unwrap_or(stamp.tile.shapes.is_empty()) {
                figures.push(finish(self.grid.cell(*cell)));
            } else {
                let foot = self.grid.foot(*cell);
                figures.extend(stamp.in_cell(&self.grid).map(|shape| finish(shape.shifted(foot))));
            }
        }
        figures
    }
}
