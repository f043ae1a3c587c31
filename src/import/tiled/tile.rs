//! Tiles: which one an ID means, and where its shapes are drawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DVec2, Vec2Swizzles, dvec2};

use super::document::{Alignment, Object, Orientation};
use super::grid::Grid;
use super::outline::Outline;
use super::properties::{self, Metadata, Properties};
use crate::import::json::Deferred;

// The top bits of a global tile ID.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
/// Swaps x and y, or on a hexagonal map, turns by 60°.
const FLIP_DIAGONAL: u32 = 1 << 29;
/// Only on a hexagonal map.
const TURN_120: u32 = 1 << 28;
const FLAGS: u32 = FLIP_X | FLIP_Y | FLIP_DIAGONAL | TURN_120;

/// Whether a global ID means no tile.
pub(super) fn is_empty(gid: u32) -> bool {
    gid & !FLAGS == 0
}

/// The global ID of a tile object.
pub(super) fn of_object(object: &Object) -> Option<u32> {
    object.gid.filter(|&gid| !is_empty(gid))
}

/// A tile of a tileset.
pub(super) struct Tile {
    /// Of its image, in pixels, at least 1 each way.
    pub(super) size: DVec2,
    /// Its collision shapes, from the image's top left corner, or their fault.
    pub(super) shapes: Deferred<Vec<Outline>>,
    pub(super) style: Style,
    class: String,
    properties: Properties,
    /// Whether it is marked as solid or unmarked, if its class, properties or shapes say.
    pub(super) mark: Option<bool>,
}

impl Tile {
    pub(super) fn new(size: DVec2, shapes: Deferred<Vec<Outline>>, style: Style, metadata: Metadata) -> Self {
        let (class, properties) = (metadata.class.into(), metadata.properties.clone());
        let tile = Self { size, shapes, style, class, properties, mark: None };
        Self { mark: properties::mark(&[metadata]).or(tile.has_shapes().then_some(true)), ..tile }
    }

    /// Even if they cannot be read.
    pub(super) fn has_shapes(&self) -> bool {
        !self.shapes.0.as_ref().is_ok_and(Vec::is_empty)
    }

    pub(super) fn metadata(&self) -> Metadata<'_> {
        Metadata { class: &self.class, properties: &self.properties }
    }
}

/// How a tileset has its tiles drawn.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// In the image's pixels.
    pub(super) offset: DVec2,
    /// Which point of a tile object is at its position.
    pub(super) alignment: Alignment,
    /// Whether a tile layer draws images at the size of its cells.
    pub(super) fits_grid: bool,
    pub(super) keeps_aspect: bool,
}

pub(super) struct Tileset {
    /// By ID, those that the file says something of.
    pub(super) listed: BTreeMap<u32, Rc<Tile>>,
    /// Any other tile. A tileset that gives no size has no others.
    pub(super) plain: Option<Rc<Tile>>,
    /// Above the IDs of those others, if the file says.
    pub(super) count: Option<u32>,
}

/// The tilesets of a map or a template, by their first global IDs. One that cannot be read has its fault.
pub(super) struct Tilesets(pub(super) BTreeMap<u32, Result<Rc<Tileset>, String>>);

impl Tilesets {
    pub(super) fn find(&self, gid: u32) -> Result<Stamp, String> {
        let number = gid & !FLAGS;
        let missing = || format!("tile {number} is in no tileset");
        let (first, set) = self.0.range(..=number).next_back().ok_or_else(missing)?;
        let (set, id) = (set.as_ref().map_err(String::clone)?, number - first);
        let listed = set.listed.get(&id);
        let is_stray = listed.is_none() && set.count.is_some_and(|count| id >= count);
        let tile = listed.or(set.plain.as_ref()).ok_or_else(missing)?;
        Ok(Stamp { tile: Rc::clone(tile), flags: gid & FLAGS, stray: is_stray.then_some(number) })
    }

    /// Whether any of their tiles is marked as solid. `None` if that turns on a tileset that cannot be read.
    pub(super) fn have_marks(&self) -> Option<bool> {
        let mut tiles = self.0.values().flatten().flat_map(|set| set.listed.values());
        let have_marks = tiles.any(|tile| tile.mark == Some(true));
        (have_marks || self.0.values().all(Result::is_ok)).then_some(have_marks)
    }
}

/// A tile, flipped and turned.
#[derive(Clone)]
pub(super) struct Stamp {
    pub(super) tile: Rc<Tile>,
    flags: u32,
    /// Its global ID, if it is past the end of its tileset. Tiled keeps such a tile, and draws a red cross.
    pub(super) stray: Option<u32>,
}

impl Stamp {
    /// Its collision shapes in a tile layer, from the foot of its cell.
    pub(super) fn in_cell(&self, grid: &Grid) -> Result<Vec<Outline>, String> {
        let frame = if self.tile.style.fits_grid { grid.size } else { self.tile.size };
        Ok(self.tile.shapes.get()?.iter().map(|shape| self.draw(shape.clone(), frame, grid)).collect())
    }

    /// Its collision shapes, or else its rectangle, as an object of size `frame`, from the object's position.
    pub(super) fn as_object(
        &self,
        frame: DVec2,
        grid: &Grid,
    ) -> Result<impl Iterator<Item = Outline>, String> {
        let to_foot = (DVec2::Y - anchor(self.tile.style.alignment, grid)) * frame;
        let rectangle = (!self.tile.has_shapes()).then(|| Outline::rectangle(self.tile.size));
        let shapes = self.tile.shapes.get()?.iter().cloned().chain(rectangle);
        Ok(shapes.map(move |shape| self.draw(shape, frame, grid).shifted(to_foot)))
    }

    /// Moves `shape` with the image, as that is drawn in a `frame` whose bottom left corner is the origin.
    fn draw(&self, shape: Outline, frame: DVec2, grid: &Grid) -> Outline {
        let Tile { size, style, .. } = *self.tile;
        let drawn = if style.keeps_aspect { size * (frame / size).min_element() } else { frame };
        // Multiplying first takes the image's edge exactly to the frame's.
        let stretch = |point: DVec2| point * drawn / size;
        let has = |flag: u32| self.flags & flag != 0;
        let mirror = DVec2::from([FLIP_X, FLIP_Y].map(|flag| if has(flag) { -1.0 } else { 1.0 }));

        let centred = shape.shifted(-size / 2.0).mapped(stretch);
        let (flipped, frame) = if grid.orientation == Orientation::Hexagonal {
            let degrees = 60.0 * f64::from(has(FLIP_DIAGONAL)) + 120.0 * f64::from(has(TURN_120));
            (centred.mapped(|point| point * mirror).turned(degrees), frame)
        } else if has(FLIP_DIAGONAL) {
            (centred.mapped(|point| point.yx() * mirror), frame.yx())
        } else {
            (centred.mapped(|point| point * mirror), frame)
        };
        flipped.shifted(frame * dvec2(0.5, -0.5) + stretch(style.offset))
    }
}

/// The point of a tile object that is at its position, as a share of its size from the top left.
fn anchor(alignment: Alignment, grid: &Grid) -> DVec2 {
    match alignment {
        Alignment::TopLeft => dvec2(0.0, 0.0),
        Alignment::Top => dvec2(0.5, 0.0),
        Alignment::TopRight => dvec2(1.0, 0.0),
        Alignment::Left => dvec2(0.0, 0.5),
        Alignment::Center => dvec2(0.5, 0.5),
        Alignment::Right => dvec2(1.0, 0.5),
        Alignment::BottomLeft => dvec2(0.0, 1.0),
        Alignment::Bottom => dvec2(0.5, 1.0),
        Alignment::BottomRight => dvec2(1.0, 1.0),
        Alignment::Unspecified if grid.orientation == Orientation::Isometric => {
            anchor(Alignment::Bottom, grid)
        }
        Alignment::Unspecified => anchor(Alignment::BottomLeft, grid),
    }
}
