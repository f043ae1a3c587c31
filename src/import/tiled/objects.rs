//! Objects as outlines: those of an object layer, and the collision shapes of a tile.

use glam::{DVec2, dvec2};

use super::document::{Object, Point};
use super::grid::Grid;
use super::outline::Outline;
use super::tile::Stamp;
use crate::import::json::Deferred;

/// The largest coordinate or angle. No product of a few such numbers overflows, so figures are finite.
const MAX_NUMBER: f64 = 1e12;

/// An object with the one in its template, which gives whatever it leaves out.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub(super) own: &'a Object,
    pub(super) template: Option<&'a Object>,
}

impl<'a> Instance<'a> {
    pub(super) fn name(self) -> &'a str {
        self.field(|object| object.name.as_deref().filter(|name| !name.is_empty())).unwrap_or_default()
    }

    /// Whether its own shape is more than a point. One that cannot be read may be.
    pub(super) fn has_extent(self) -> bool {
        let shape = self.shape();
        match shape.polygon.as_ref().or(shape.polyline.as_ref()) {
            Some(Deferred(points)) => points.as_ref().map_or(true, |all| all.iter().any(|it| *it != all[0])),
            None => !shape.point && shape.text.is_none() && self.size() != Ok(DVec2::ZERO),
        }
    }

    /// Where its own shape is drawn, if it has any extent.
    pub(super) fn outline(self, grid: &Grid) -> Result<Option<Outline>, String> {
        if !self.has_extent() {
            return Ok(None);
        }
        let outline = unplaced(self.shape(), self.size()?)?;
        let place = self.placement(grid)?;
        Ok(Some(place(outline.mapped(|point| grid.project(point)))))
    }

    /// Where the shapes of its tile are drawn. The grid moves a tile object, but does not skew it.
    pub(super) fn tile_outlines(self, stamp: &Stamp, grid: &Grid) -> Result<Vec<Outline>, String> {
        let size = self.size()?;
        let frame = DVec2::select(size.cmpeq(DVec2::ZERO), stamp.tile.size, size);
        Ok(stamp.as_object(frame, grid)?.map(self.placement(grid)?).collect())
    }

    /// Turns an outline, as it is drawn, about the object's position.
    fn placement(self, grid: &Grid) -> Result<impl Fn(Outline) -> Outline + use<>, String> {
        let position = grid.place(checked(*self.own.x.get()?, *self.own.y.get()?)?);
        let degrees = self.number(|object| &object.rotation)?;
        Ok(move |outline: Outline| outline.turned(degrees).shifted(position))
    }

    /// Whichever of the two says what it is.
    fn shape(self) -> &'a Object {
        self.field(|object| has_shape(object).then_some(object)).unwrap_or(self.own)
    }

    fn size(self) -> Result<DVec2, String> {
        Ok(dvec2(self.number(|object| &object.width)?, self.number(|object| &object.height)?))
    }

    /// 0 if neither gives it.
    fn number(self, get: impl Fn(&Object) -> &Deferred<Option<f64>>) -> Result<f64, String> {
        self.field(|object| get(object).0.clone().transpose()).unwrap_or(Ok(0.0)).and_then(checked_number)
    }

    fn field<T>(self, get: impl Fn(&'a Object) -> Option<T>) -> Option<T> {
        get(self.own).or_else(|| get(self.template?))
    }
}

/// Whether `object` says what it is. If nothing does, it is a rectangle.
fn has_shape(object: &Object) -> bool {
    let Object { ellipse, capsule, point, text, polygon, polyline, .. } = object;
    *ellipse || *capsule || *point || text.is_some() || polygon.is_some() || polyline.is_some()
}

/// The shape of `object` at this `size`, from its position. A shape with no width is a line.
fn unplaced(object: &Object, size: DVec2) -> Result<Outline, String> {
    if let Some(points) = object.polygon.as_ref().or(object.polyline.as_ref()) {
        let points: Vec<_> =
            points.get()?.iter().map(|&Point { x, y }| checked(x, y)).collect::<Result<_, _>>()?;
        let is_closed = object.polygon.is_some() && points.len() >= 3;
        return Ok(if is_closed { Outline::Polygon(points) } else { Outline::Polyline(points) });
    }
    Ok(if size.x == 0.0 || size.y == 0.0 {
        Outline::Polyline(vec![DVec2::ZERO, size])
    } else if object.ellipse {
        Outline::ellipse(size)
    } else if object.capsule {
        Outline::capsule(size)
    } else {
        Outline::rectangle(size)
    })
}

/// A vector from a file, within [`MAX_NUMBER`].
pub(super) fn checked(x: f64, y: f64) -> Result<DVec2, String> {
    Ok(dvec2(checked_number(x)?, checked_number(y)?))
}

fn checked_number(number: f64) -> Result<f64, String> {
    match number.abs() <= MAX_NUMBER {
        true => Ok(number),
        false => Err(format!("{number:e} is not a number within {MAX_NUMBER:e} of 0")),
    }
}
