//! Walking a map's groups and layers.

use std::path::Path;

use glam::DVec2;

use super::grid::Grid;
use super::library::Library;
use super::objects::checked;
use super::properties::{self, Metadata};
use super::tile::Tilesets;
use super::tile_layer::Cells;
use super::{Layer, Map, Object, document};
use crate::import::limits::{self, Budget};

pub(super) fn read(path: &Path) -> Result<Map, String> {
    let mut library = Library::new();
    let map: document::Map = library.parse(path)?;
    let grid = Grid::of_map(&map)?;
    let tilesets = library.tilesets(&map.tilesets, path);
    let mut walk = Walk {
        file: path,
        tilesets: &tilesets,
        library,
        count: Budget::new(limits::LAYERS),
        found: Vec::new(),
    };
    walk.group(map.layers, &Layer::default())?;
    Ok(Map { files: walk.library.into_files(), layers: walk.found, grid, tilesets })
}

struct Walk<'a> {
    file: &'a Path,
    tilesets: &'a Tilesets,
    library: Library,
    count: Budget,
    found: Vec<Layer>,
}

impl Walk<'_> {
    /// Reads the `layers` of a `group`.
    fn group(&mut self, layers: Vec<document::Layer>, group: &Layer) -> Result<(), String> {
        limits::GROUP_DEPTH.check(group.path.len())?;
        for saved in layers {
            self.count.spend(1)?;
            limits::NAME_BYTES.check(saved.name.len())?;
            let mut layer = within(group, &saved);
            match saved.r#type.as_str() {
                "group" => self.group(saved.layers, &layer)?,
                "imagelayer" => {}
                _ => {
                    let fault = self.fill(&mut layer, saved).err();
                    self.found.push(Layer { fault: layer.fault.or(fault), ..layer });
                }
            }
        }
        Ok(())
    }

    /// Gives `layer` its cells, or all of its objects that can be read.
    fn fill(&mut self, layer: &mut Layer, saved: document::Layer) -> Result<(), String> {
        match saved.r#type.as_str() {
            "tilelayer" => layer.cells = Cells::of(saved),
            "objectgroup" => {
                for own in saved.objects.0? {
                    let id = own.id;
                    match Object::resolve(own, self.file, self.tilesets, &mut self.library) {
                        Ok(object) => layer.objects.extend(object),
                        Err(why) => _ = layer.fault.get_or_insert_with(|| format!("object {id}: {why}")),
                    }
                }
            }
            other => return Err(format!("`{other}` is not a type of layer")),
        }
        Ok(())
    }
}

/// A `saved` layer or group, as yet empty, with what it inherits from its `group`.
fn within(group: &Layer, saved: &document::Layer) -> Layer {
    let offset = || checked(*saved.offsetx.get()?, *saved.offsety.get()?);
    let mark = || {
        Ok(properties::mark(&[Metadata { class: saved.class.get()?, properties: saved.properties.get()? }]))
    };
    let (offset, mark): (Result<DVec2, String>, Result<Option<bool>, String>) = (offset(), mark());
    Layer {
        path: [&group.path, std::slice::from_ref(&saved.name)].concat(),
        offset: group.offset + offset.clone().unwrap_or_default(),
        mark: mark.clone().unwrap_or_default().or(properties::mark_of_name(&saved.name)).or(group.mark),
        fault: group.fault.clone().or(offset.and(mark).err()),
        ..Layer::default()
    }
}
