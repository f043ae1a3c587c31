//! Reading a map's files, each once, as XML or JSON in any mix.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::document::{self, Alignment, FillMode, RenderSize};
use super::grid::{Grid, pixels};
use super::objects::{Instance, checked};
use super::outline::Outline;
use super::properties::{Metadata, Properties};
use super::tile::{self, Stamp, Style, Tile, Tileset, Tilesets};
use super::xml;
use crate::import::disk::{Disk, locate};
use crate::import::json::{Deferred, Json, ListOr};
use crate::import::limits::{self, Budget};
use crate::import::text::decode;

/// The files that one map has needed so far, or their faults.
pub(super) struct Library {
    disk: Disk,
    /// By canonical path, since a map and its templates spell the same file differently.
    tilesets: BTreeMap<PathBuf, Result<Rc<Tileset>, String>>,
    /// By path as spelt, since each instance looks its template up.
    templates: BTreeMap<PathBuf, Result<Rc<Template>, String>>,
    /// Of the tilesets' collision shapes.
    corners: Budget,
}

pub(super) struct Template {
    path: PathBuf,
    pub(super) document: document::Template,
    /// Found on demand, since the tileset that holds it may itself use this template.
    stamp: OnceCell<Stamp>,
}

impl Library {
    pub(super) fn new() -> Self {
        Self {
            disk: Disk::new(limits::MAP_BYTES),
            tilesets: BTreeMap::new(),
            templates: BTreeMap::new(),
            corners: Budget::new(limits::CORNERS),
        }
    }

    pub(super) fn into_files(self) -> Vec<PathBuf> {
        self.disk.into_files()
    }

    /// Tells XML from JSON by content, since Tiled saves each under several extensions.
    pub(super) fn parse<T: xml::Root + DeserializeOwned>(&mut self, path: &Path) -> Result<T, String> {
        let text = decode(self.disk.read(path)?)?;
        match text.trim_ascii_start() {
            [] => Err("it is empty".into()),
            [b'<', ..] => xml::parse(&text),
            [b'{', ..] => Json::new(text)?.parse(),
            _ => Err("it is neither XML nor JSON".into()),
        }
    }

    /// The template of an `object` in the file `from`, if it has one.
    pub(super) fn template(
        &mut self,
        object: &document::Object,
        from: &Path,
    ) -> Result<Option<Rc<Template>>, String> {
        let Some(reference) = &object.template else { return Ok(None) };
        let blame = |why| format!("template {reference}: {why}");
        let path = locate(from, reference).map_err(blame)?;
        if !self.templates.contains_key(&path) {
            let template =
                |document| Rc::new(Template { path: path.clone(), document, stamp: OnceCell::new() });
            let template = self.parse(&path).map(template);
            self.templates.insert(path.clone(), template);
        }
        self.templates[&path].clone().map(Some).map_err(blame)
    }

    /// The tile of a template's object. Its ID counts in the template's own tileset, not the map's.
    pub(super) fn stamp(&mut self, template: &Template) -> Result<Option<Stamp>, String> {
        let Template { path, document, stamp } = template;
        if let (None, Some(gid)) = (stamp.get(), tile::of_object(&document.object)) {
            let found = self.tilesets(document.tileset.as_slice(), path).find(gid);
            let found = found.map_err(|why| format!("template {}: {why}", path.display()))?;
            stamp.get_or_init(|| found);
        }
        Ok(stamp.get().cloned())
    }

    /// The tilesets that the file `from` holds or names. Tiled gives an empty one the first ID of the next, so of
    /// two with the same, the later counts.
    pub(super) fn tilesets(&mut self, entries: &[document::TilesetEntry], from: &Path) -> Tilesets {
        let read = |document::TilesetEntry { link, inline }: &_| {
            let tileset = match &link.source {
                _ if link.firstgid == 0 => Err("a tileset needs a `firstgid`, from 1 up".into()),
                Some(source) => self.external(source, from).map_err(|why| format!("tileset {source}: {why}")),
                None => inline
                    .get()
                    .and_then(|set| self.build(set, from))
                    .map_err(|why| format!("a tileset: {why}")),
            };
            (link.firstgid, tileset)
        };
        let mut tilesets = BTreeMap::new();
        tilesets.extend(entries.iter().map(read));
        Tilesets(tilesets)
    }

    fn external(&mut self, source: &str, from: &Path) -> Result<Rc<Tileset>, String> {
        let path = locate(from, source)?;
        let key = path.canonicalize().map_err(|error| error.to_string())?;
        if !self.tilesets.contains_key(&key) {
            let tileset = self.parse(&path).and_then(|document| self.build(&document, &path));
            self.tilesets.insert(key.clone(), tileset);
        }
        self.tilesets[&key].clone()
    }

    fn build(&mut self, set: &document::Tileset, from: &Path) -> Result<Rc<Tileset>, String> {
        let blank = document::Tile::default();
        let mut entries = BTreeMap::from_iter(set.tileproperties.keys().map(|&id| (id, &blank)));
        match &set.tiles {
            Some(ListOr::List(tiles)) => entries.extend(tiles.iter().map(|tile| (tile.id, tile))),
            Some(ListOr::Other(tiles)) => entries.extend(tiles.iter().map(|(&id, tile)| (id, tile))),
            None => {}
        }
        let mut listed = BTreeMap::new();
        for (id, tile) in entries {
            let properties = set.tileproperties.get(&id).unwrap_or(&tile.properties);
            listed.insert(
                id,
                self.tile(tile, properties, set, from).map_err(|why| format!("tile {id}: {why}"))?,
            );
        }
        let is_sized = set.tilewidth > 0 && set.tileheight > 0;
        let plain = is_sized.then(|| self.tile(&blank, &blank.properties, set, from)).transpose()?;
        Ok(Rc::new(Tileset { listed, plain, count: count(set) }))
    }

    fn tile(
        &mut self,
        tile: &document::Tile,
        properties: &Properties,
        set: &document::Tileset,
        from: &Path,
    ) -> Result<Rc<Tile>, String> {
        let size = pixels(
            tile.width.or(tile.imagewidth).unwrap_or(set.tilewidth),
            tile.height.or(tile.imageheight).unwrap_or(set.tileheight),
        )?;
        let grid = Grid::of_tile(set.grid.as_ref(), size)?;
        let shapes = self
            .shapes(tile, &grid, from)
            .map_err(|why| format!("the collision shapes of a tile in {}: {why}", from.display()));
        let style = Style {
            offset: checked(set.tileoffset.x, set.tileoffset.y)?,
            alignment: set.objectalignment.unwrap_or(Alignment::Unspecified),
            fits_grid: set.tilerendersize == Some(RenderSize::Grid),
            keeps_aspect: set.fillmode == Some(FillMode::PreserveAspectFit),
        };
        Ok(Rc::new(Tile::new(size, Deferred(shapes), style, Metadata { class: tile.class(), properties })))
    }

    fn shapes(&mut self, tile: &document::Tile, grid: &Grid, from: &Path) -> Result<Vec<Outline>, String> {
        let mut shapes = Vec::new();
        for own in tile.objectgroup.iter().flat_map(|collision| &collision.objects) {
            let template = self.template(own, from)?;
            let template = template.as_ref().map(|template| &template.document.object);
            if let Some(shape) = (Instance { own, template }).outline(grid)? {
                self.corners.spend(shape.corners())?;
                shapes.push(shape);
            }
        }
        Ok(shapes)
    }
}

/// How many tiles `set` may have, if it says. Tiled saves too low a count while the image is missing.
fn count(set: &document::Tileset) -> Option<u32> {
    let fit = |image: Option<u32>, tile: u32| image.and_then(|image| image.checked_div(tile)).unwrap_or(0);
    let in_image = fit(set.imagewidth, set.tilewidth).saturating_mul(fit(set.imageheight, set.tileheight));
    set.tilecount.filter(|&count| count > 0).map(|count| count.max(in_image))
}
