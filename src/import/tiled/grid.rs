//! Where each orientation of map draws its cells and objects.
//!
//! Cells' corners are sums of whole and half pixels, which `f64` holds exactly, so neighbours agree.

use glam::{DMat2, DVec2, IVec2, Vec2Swizzles, dvec2};

use super::document::{self, Axis, Orientation, Parity};
use super::outline::Outline;

/// The cells of a map, or those that a tileset's collision shapes were drawn on.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) orientation: Orientation,
    /// The map's tile size, in pixels.
    pub(super) size: DVec2,
    /// Where the grid's origin is drawn.
    origin: DVec2,
    /// How the next column and the next row are drawn, unless they are staggered.
    steps: DMat2,
    stagger: Option<Stagger>,
}

/// Hexagons, or diamonds as hexagons with two sides of no length. It is described for rows; if columns
/// are staggered, x and y change places.
#[derive(Clone, Copy)]
struct Stagger {
    axis: Axis,
    /// Which rows are moved by half a cell.
    parity: Parity,
    /// The width and height of a sloping side.
    slope: DVec2,
    /// The length of an upright side.
    side: f64,
}

impl Grid {
    pub(super) fn of_map(map: &document::Map) -> Result<Self, String> {
        let size = pixels(map.tilewidth, map.tileheight)?;
        let [skew_x, skew_y] = [map.skewx, map.skewy].map(|skew| f64::from(skew.unwrap_or(0)));
        let plain = Self { orientation: map.orientation, ..Self::orthogonal(size) };
        Ok(match map.orientation {
            Orientation::Orthogonal => plain,
            Orientation::Isometric => Self::isometric(size, map.height),
            Orientation::Oblique => {
                Self { steps: DMat2::from_cols(size.with_y(skew_y), size.with_x(skew_x)), ..plain }
            }
            Orientation::Staggered => Self { stagger: Some(Stagger::new(map, size, 0)?), ..plain },
            Orientation::Hexagonal => {
                Self { stagger: Some(Stagger::new(map, size, map.hexsidelength.unwrap_or(0))?), ..plain }
            }
        })
    }

    /// The grid of the collision shapes of a tile whose image has this `size`.
    pub(super) fn of_tile(grid: Option<&document::Grid>, size: DVec2) -> Result<Self, String> {
        let Some(grid) = grid.filter(|grid| grid.orientation == Some(Orientation::Isometric)) else {
            return Ok(Self::orthogonal(size));
        };
        // One diamond, at the foot of the image.
        let diamond = Self::isometric(pixels(grid.width, grid.height)?, 1);
        Ok(Self { origin: diamond.origin.with_y(size.y - diamond.size.y), ..diamond })
    }

    fn orthogonal(size: DVec2) -> Self {
        let steps = DMat2::from_diagonal(size);
        Self { orientation: Orientation::Orthogonal, size, origin: DVec2::ZERO, steps, stagger: None }
    }

    fn isometric(size: DVec2, rows: u32) -> Self {
        let half = size / 2.0;
        let (origin, steps) =
            (dvec2(f64::from(rows) * half.x, 0.0), DMat2::from_cols(half, half.with_x(-half.x)));
        Self { orientation: Orientation::Isometric, size, origin, steps, stagger: None }
    }

    /// The whole of any cell, from its [foot](Self::foot).
    pub(super) fn cell(&self) -> Outline {
        let first = match self.stagger {
            Some(stagger) => stagger.hexagon().shifted(stagger.top_left(IVec2::ZERO)),
            None => Outline::rectangle(DVec2::ONE).mapped(|corner| self.steps * corner).shifted(self.origin),
        };
        first.shifted(-self.foot(IVec2::ZERO))
    }

    /// Where the bottom left corner of a tile's image is drawn in this cell.
    pub(super) fn foot(&self, cell: IVec2) -> DVec2 {
        if let Some(stagger) = self.stagger {
            return stagger.top_left(cell) + stagger.size().with_x(0.0);
        }
        let corner = self.origin + self.steps * (cell.as_dvec2() + DVec2::Y);
        // That is a diamond's left corner, half way up.
        if self.orientation == Orientation::Isometric {
            corner + dvec2(0.0, self.size.y / 2.0)
        } else {
            corner
        }
    }

    /// How a vector in objects' coordinates is drawn.
    pub(super) fn project(&self, vector: DVec2) -> DVec2 {
        match self.orientation {
            // Along both axes, a cell counts as the tile's height.
            Orientation::Isometric => self.steps * vector / self.size.y,
            Orientation::Oblique => self.steps * (vector / self.size),
            _ => vector,
        }
    }

    /// Where a point in objects' coordinates is drawn.
    pub(super) fn place(&self, point: DVec2) -> DVec2 {
        self.origin + self.project(point)
    }
}

impl Stagger {
    fn new(map: &document::Map, size: DVec2, side: u32) -> Result<Self, String> {
        let (axis, parity) = (map.staggeraxis.unwrap_or(Axis::Y), map.staggerindex.unwrap_or(Parity::Odd));
        let (size, side) = (if axis == Axis::X { size.yx() } else { size }, f64::from(side));
        // Tiled rounds these down, so an odd size loses a pixel.
        let slope = ((size - dvec2(0.0, side)) / 2.0).trunc();
        if slope.x <= 0.0 || slope.y < 0.0 || slope.y + side == 0.0 {
            return Err("its tiles are too small to be staggered, or for their `hexsidelength`".into());
        }
        Ok(Self { axis, parity, slope, side })
    }

    /// Between the map's axes and those of this description, either way.
    fn swap<V: Vec2Swizzles>(self, vector: V) -> V {
        if self.axis == Axis::X { vector.yx() } else { vector }
    }

    fn size(self) -> DVec2 {
        self.swap(self.slope * 2.0 + dvec2(0.0, self.side))
    }

    /// The top left corner of a cell's bounds.
    fn top_left(self, cell: IVec2) -> DVec2 {
        let cell = self.swap(cell);
        let is_moved = (cell.y % 2 == 0) == (self.parity == Parity::Even);
        let half_cells = 2.0 * f64::from(cell.x) + f64::from(is_moved);
        self.swap(dvec2(half_cells * self.slope.x, f64::from(cell.y) * (self.slope.y + self.side)))
    }

    /// A cell, with that corner at the origin.
    fn hexagon(self) -> Outline {
        let DVec2 { x, y } = self.slope;
        let low = y + self.side;
        let corners = [(0.0, low), (0.0, y), (x, 0.0), (2.0 * x, y), (2.0 * x, low), (x, low + y)];
        let mut corners = Vec::from(corners.map(|corner| self.swap(DVec2::from(corner))));
        corners.dedup();
        Outline::Polygon(corners)
    }
}

/// The size of a tile or a cell, which other lengths are divided by.
pub(super) fn pixels(width: u32, height: u32) -> Result<DVec2, String> {
    if width == 0 || height == 0 {
        return Err("a tile's width or height is missing or 0".into());
    }
    Ok(dvec2(width.into(), height.into()))
}
