//! Walking a map's groups and layers.

use std::path::Path;

use glam::DVec2;

use super::grid::Grid;
use super::library::Library;
use super::objects::{Instance, checked};
use super::tile::{self, Tilesets};
use super::tile_layer::TileReader;
use super::{Layer, LayerKind, Map, Object, document};
use crate::import::limits::{self, Budget};

pub(super) fn read(path: &Path) -> Result<Map, String> {
    let mut library = Library::new();
    let map: document::Map = library.parse(path)?;
    let grid = Grid::of_map(&map)?;
    let tilesets = library.tilesets(&map.tilesets, path)?;
    let mut walk = Walk {
        file: path,
        grid,
        tilesets: &tilesets,
        library,
        tiles: TileReader::new(grid, &tilesets),
        count: Budget::new(limits::LAYERS),
        found: Vec::new(),
    };
    walk.group(map.layers, &[], DVec2::ZERO)?;
    Ok(Map { files: walk.library.into_files(), layers: walk.found })
}

struct Walk<'a> {
    file: &'a Path,
    grid: Grid,
    tilesets: &'a Tilesets,
    library: Library,
    tiles: TileReader<'a>,
    count: Budget,
    found: Vec<Layer>,
}

impl Walk<'_> {
    /// Reads `layers`, which are inside these `groups`, whose offsets come to `offset`.
    fn group(
        &mut self,
        layers: Vec<document::Layer>,
        groups: &[String],
        offset: DVec2,
    ) -> Result<(), String> {
        limits::GROUP_DEPTH.check(groups.len())?;
        for layer in layers {
            self.count.spend(1)?;
            limits::NAME_BYTES.check(layer.name.len())?;
            let path = [groups, std::slice::from_ref(&layer.name)].concat();
            let blame = |why| format!("layer \"{}\": {why}", path.join("/"));
            let offset = offset + checked(layer.offsetx, layer.offsety).map_err(blame)?;
            if layer.r#type == "group" {
                self.group(layer.layers, &path, offset)?;
            } else if let Some(kind) = self.layer(layer, offset).map_err(blame)? {
                self.found.push(Layer { path, kind });
            }
        }
        Ok(())
    }

    fn layer(&mut self, layer: document::Layer, offset: DVec2) -> Result<Option<LayerKind>, String> {
        match layer.r#type.as_str() {
            "tilelayer" => {
                let tiles = self.tiles.read(layer, offset)?;
                tiles.pay(&mut self.library.corners)?;
                Ok(Some(LayerKind::Tiles(tiles)))
            }
            "objectgroup" => {
                let mut objects = Vec::new();
                for own in &layer.objects {
                    let blame = |why| format!("object {}: {why}", own.id);
                    objects.extend(self.object(own, offset).map_err(blame)?);
                }
                Ok(Some(LayerKind::Objects(objects)))
            }
            "imagelayer" => Ok(None),
            other => Err(format!("`{other}` is not a type of layer")),
        }
    }

    fn object(&mut self, own: &document::Object, offset: DVec2) -> Result<Option<Object>, String> {
        let template = self.library.template(own, self.file)?;
        let instance =
            Instance { own, template: template.as_ref().map(|template| &template.document.object) };
        let stamp = match (tile::of_object(own), &template) {
            (Some(gid), _) => Some(self.tilesets.find(gid)?),
            (None, Some(template)) => self.library.stamp(template)?,
            (None, None) => None,
        };
        let outlines = match stamp {
            Some(stamp) => instance.tile_outlines(&stamp, &self.grid)?,
            None => Vec::from_iter(instance.outline(&self.grid)?),
        };
        outlines.iter().try_for_each(|outline| self.library.corners.spend(outline.corners()))?;
        limits::NAME_BYTES.check(instance.name().len())?;
        let figures =
            Vec::from_iter(outlines.into_iter().map(|outline| outline.shifted(offset).into_figure()));
        Ok((!figures.is_empty()).then(|| Object { name: instance.name().into(), id: own.id, figures }))
    }
}
