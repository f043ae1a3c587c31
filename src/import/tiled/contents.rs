//! Unpacking and placing what is taken from a map's layers, within the map's limits.

use std::collections::btree_map::{BTreeMap, Entry};

use glam::{DVec2, IVec2};

use super::outline::{Outline, y_up};
use super::tile::Stamp;
use super::{Figure, Layer, Map, Selection};
use crate::import::ImportError;
use crate::import::limits::{self, Budget};

/// What is taken from a layer.
#[derive(Default)]
pub(crate) struct Contents {
    pub tiles: Vec<Tiles>,
    /// For each of the layer's objects, its figures. One that is not taken has none.
    pub objects: Vec<Vec<Figure>>,
    /// The first tile that was taken though it is past the end of its tileset, and where it is.
    pub stray: Option<String>,
}

/// The tiles of a layer that have the same figures.
pub(crate) struct Tiles {
    pub figures: Vec<Figure>,
    /// Where each tile has the figures' origin. These are whole or half pixels.
    pub places: Vec<DVec2>,
    /// The layer's. It need not be a whole number: added last, it rounds a shared corner alike in each tile.
    pub offset: DVec2,
}

/// Whether a layer has anything that is marked as solid.
pub(crate) enum Survey {
    Marked,
    Unmarked,
    /// Nothing that can be read is marked. The rest has this fault.
    Unknown(String),
}

/// Takes from the layers of one map, which share its limits.
pub(crate) struct Taker<'a> {
    map: &'a Map,
    cells: Budget,
    tiles: Budget,
    corners: Budget,
}

impl Map {
    /// Of each layer. Tiles are unpacked only where they decide it.
    pub(crate) fn survey(&self) -> Result<Vec<Survey>, ImportError> {
        let (mut cells, tiles_have_marks) = (Budget::new(limits::CELLS), self.tilesets.have_marks());
        let survey = |layer: &Layer| {
            let mut is_marked = layer.mark == Some(true)
                || layer.objects.iter().any(|object| Selection::Marked.takes(object, layer.mark));
            let mut fault = layer.fault.clone();
            if layer.mark.is_none() && tiles_have_marks != Some(false) {
                cells.spend(layer.cells.count()).map_err(|why| self.error(layer, &why))?;
                let unpacked = layer.cells.for_tiles(|cell, gid| {
                    match self.stamp(cell, gid) {
                        Ok(stamp) => is_marked |= stamp.tile.mark == Some(true),
                        Err(why) => _ = fault.get_or_insert(why),
                    }
                    Ok(())
                });
                // In a map that marks by tile, this may be the floor. Taking it reports the fault.
                is_marked |= unpacked.is_err() && tiles_have_marks == Some(true);
                fault = fault.or(unpacked.err());
            }
            Ok(match fault.filter(|_| layer.mark.is_none()) {
                _ if is_marked => Survey::Marked,
                Some(why) => Survey::Unknown(why),
                None => Survey::Unmarked,
            })
        };
        self.layers.iter().map(survey).collect()
    }

    pub(crate) fn taker(&self) -> Taker<'_> {
        let [cells, tiles, corners] = [limits::CELLS, limits::TILES, limits::CORNERS].map(Budget::new);
        Taker { map: self, cells, tiles, corners }
    }

    fn stamp(&self, cell: IVec2, gid: u32) -> Result<Stamp, String> {
        self.tilesets.find(gid).map_err(|why| format!("cell {cell}: {why}"))
    }

    fn error(&self, layer: &Layer, why: &str) -> ImportError {
        ImportError::new(&self.files[0], format!("layer \"{}\": {why}", layer.path()))
    }
}

impl Taker<'_> {
    /// A tile counts as its whole cell: always if `cells` is true, never if it is false, and otherwise
    /// if it has no collision shapes. Objects take no notice of `cells`.
    pub(crate) fn take(
        &mut self,
        layer: &Layer,
        selection: &Selection,
        cells: Option<bool>,
    ) -> Result<Contents, ImportError> {
        let mut contents = Contents::default();
        (layer.fault.clone().map_or(Ok(()), Err))
            .and_then(|()| self.add_tiles(&mut contents, layer, selection, cells))
            .and_then(|()| self.add_objects(&mut contents, layer, selection))
            .map_err(|why| self.map.error(layer, &why))?;
        Ok(contents)
    }

    fn add_tiles(
        &mut self,
        contents: &mut Contents,
        layer: &Layer,
        selection: &Selection,
        cells: Option<bool>,
    ) -> Result<(), String> {
        self.cells.spend(layer.cells.count())?;
        let grid = &self.map.grid;
        // By global ID. Whole cells are all alike, and have none.
        let mut kinds: BTreeMap<Option<u32>, Tiles> = BTreeMap::new();
        layer.cells.for_tiles(|cell, gid| {
            let stamp = self.map.stamp(cell, gid)?;
            let is_cell = cells.unwrap_or(!stamp.tile.has_shapes());
            if !selection.takes_tile(&stamp.tile, layer.mark) || !(is_cell || stamp.tile.has_shapes()) {
                return Ok(());
            }
            self.tiles.spend(1)?;
            if !is_cell {
                let shapes = stamp.tile.shapes.get().map_err(|why| format!("cell {cell}: {why}"))?;
                self.corners.spend(shapes.iter().map(Outline::corners).sum())?;
            }
            if let Some(number) = stamp.stray {
                contents.stray.get_or_insert_with(|| format!("tile {number}, in cell {cell}"));
            }
            let tiles = match kinds.entry((!is_cell).then_some(gid)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let outlines = if is_cell { vec![grid.cell()] } else { stamp.in_cell(grid)? };
                    let figures = outlines.into_iter().map(Outline::into_figure).collect();
                    entry.insert(Tiles { figures, places: Vec::new(), offset: y_up(layer.offset) })
                }
            };
            tiles.places.push(y_up(grid.foot(cell)));
            Ok(())
        })?;
        contents.tiles.extend(kinds.into_values());
        Ok(())
    }

    fn add_objects(
        &mut self,
        contents: &mut Contents,
        layer: &Layer,
        selection: &Selection,
    ) -> Result<(), String> {
        for object in &layer.objects {
            if !selection.takes(object, layer.mark) {
                contents.objects.push(Vec::new());
                continue;
            }
            let outlines =
                object.outlines(&self.map.grid).map_err(|why| format!("object {}: {why}", object.id()))?;
            self.corners.spend(outlines.iter().map(Outline::corners).sum())?;
            if let Some(number) = object.stamp.as_ref().and_then(|stamp| stamp.stray) {
                contents.stray.get_or_insert_with(|| format!("tile {number}, of object {}", object.id()));
            }
            contents
                .objects
                .push(outlines.into_iter().map(|it| it.shifted(layer.offset).into_figure()).collect());
        }
        Ok(())
    }
}
