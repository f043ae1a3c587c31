//! The objects of an object layer, with what they inherit.

use std::path::Path;
use std::rc::Rc;

use super::document;
use super::grid::Grid;
use super::library::{Library, Template};
use super::objects::Instance;
use super::outline::Outline;
use super::properties::{self, Metadata};
use super::tile::{self, Stamp, Tilesets};
use crate::import::limits::NAME_BYTES;

/// An object that has some extent, as points and text do not.
pub(crate) struct Object {
    own: document::Object,
    template: Option<Rc<Template>>,
    pub(super) stamp: Option<Stamp>,
}

impl Object {
    /// With its template and its tile, for an object in the map `file` that has these `tilesets`.
    pub(super) fn resolve(
        own: document::Object,
        file: &Path,
        tilesets: &Tilesets,
        library: &mut Library,
    ) -> Result<Option<Self>, String> {
        let template = library.template(&own, file)?;
        let stamp = match (tile::of_object(&own), &template) {
            (Some(gid), _) => Some(tilesets.find(gid)?),
            (None, Some(template)) => library.stamp(template)?,
            (None, None) => None,
        };
        let object = Self { own, template, stamp };
        NAME_BYTES.check(object.name().len())?;
        Ok((object.stamp.is_some() || object.instance().has_extent()).then_some(object))
    }

    /// Its own or its template's. It may be empty.
    pub(crate) fn name(&self) -> &str {
        self.instance().name()
    }

    /// 0 in maps from before Tiled numbered objects. It may repeat.
    pub(crate) fn id(&self) -> u32 {
        self.own.id
    }

    /// Whether it is marked as solid or unmarked, if it, its template or its tile says.
    pub(super) fn mark(&self) -> Option<bool> {
        let has_shapes = self.stamp.as_ref().is_some_and(|stamp| stamp.tile.has_shapes());
        properties::mark(&self.metadata()).or(has_shapes.then_some(true))
    }

    /// The same, without its tile.
    pub(super) fn own_mark(&self) -> Option<bool> {
        properties::mark(&self.own_metadata())
    }

    /// Its own, its template's and its tile's.
    pub(super) fn metadata(&self) -> Vec<Metadata<'_>> {
        let mut levels = self.own_metadata();
        levels.extend(self.stamp.as_ref().map(|stamp| stamp.tile.metadata()));
        levels
    }

    fn own_metadata(&self) -> Vec<Metadata<'_>> {
        let Instance { own, template } = self.instance();
        [own].into_iter().chain(template).map(document::Object::metadata).collect()
    }

    /// At least one.
    pub(super) fn outlines(&self, grid: &Grid) -> Result<Vec<Outline>, String> {
        match &self.stamp {
            Some(stamp) => self.instance().tile_outlines(stamp, grid),
            None => self.instance().outline(grid).map(Vec::from_iter),
        }
    }

    fn instance(&self) -> Instance<'_> {
        Instance {
            own: &self.own,
            template: self.template.as_ref().map(|template| &template.document.object),
        }
    }
}
