//! Shapes compiled for collision.

use std::borrow::Cow;
use std::sync::Arc;

use super::drawn::Drawn;
use super::hull::Hull;
use super::outline::Outline;
use super::ring::{as_convex, corners_of, edges_of};
use super::{Aabb, Rotation, Shape, ShapeError, Vector, VectorExt};

/// A turned shape, ready to collide. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) enum Collider<V> {
    Ball(f64),
    /// An upright box, by its half widths.
    Box(V),
    /// Everything behind the plane through the origin with this normal.
    Wall(V),
    General(Arc<General<V>>),
    /// A `shape` in the body's own axes, which a [`Posed`](super::Posed) turns. However it is turned, it
    /// lies within `reach` of the origin.
    Turning {
        reach: f64,
        shape: Arc<Self>,
    },
}

impl<V> Default for Collider<V> {
    /// A point.
    fn default() -> Self {
        Self::Ball(0.0)
    }
}

/// A shape with no fast path.
#[derive(Debug)]
pub(crate) struct General<V> {
    bounds: Aabb<V>,
    pieces: Pieces<V>,
    /// Only a polygon has this.
    drawn: Option<Drawn<V>>,
}

#[derive(Debug)]
enum Pieces<V> {
    Convex(Hull<V>),
    Concave(Outline<V>),
}

impl<V: Vector> Collider<V> {
    pub fn new(shape: &Shape<V>, rotation: &Rotation<V>) -> Result<Self, ShapeError> {
        shape.check_numbers()?;
        if !rotation.is_finite() {
            return Err(ShapeError::OutOfRange);
        }
        let pieces = match shape {
            Shape::Ball { radius } => return Ok(Self::Ball(*radius)),
            Shape::Box { size } if rotation.is_square() => {
                return Ok(Self::Box(rotation.apply(*size * 0.5).map(f64::abs)));
            }
            Shape::Box { size } => Pieces::Convex(Hull::cuboid(*size * 0.5, rotation)),
            Shape::Capsule { from, to, radius } => {
                Pieces::Convex(Hull::capsule([from, to].map(|end| rotation.apply(*end)), *radius))
            }
            Shape::Polygon { points, holes } => {
                let drawn = Drawn::new(points, holes, rotation);
                return Ok(Self::general(Pieces::of_polygon(points, holes, rotation)?, Some(drawn)));
            }
        };
        Ok(Self::general(pieces, None))
    }

    fn general(pieces: Pieces<V>, drawn: Option<Drawn<V>>) -> Self {
        let bounds = match &pieces {
            Pieces::Convex(hull) => Aabb::around(hull.vertices.iter().copied()).grown(hull.radius),
            Pieces::Concave(outline) => outline.bounds(),
        };
        Self::General(Arc::new(General { bounds, pieces, drawn }))
    }

    /// The collider of a body that can turn, from its unturned one. A ball is the same at any angle.
    pub fn turning(self) -> Self {
        match self {
            Self::Ball(_) => self,
            _ => Self::Turning { reach: self.reach(), shape: Arc::new(self) },
        }
    }

    #[inline(always)]
    pub fn turns(&self) -> bool {
        matches!(self, Self::Turning { .. })
    }

    /// The shape in the body's own axes, if it turns.
    #[inline]
    pub fn unturned(&self) -> &Self {
        if let Self::Turning { shape, .. } = self { shape } else { self }
    }

    /// The distance of its farthest point from the origin.
    pub fn reach(&self) -> f64 {
        let farthest = |points: &[V]| points.iter().map(|point| point.length()).fold(0.0, f64::max);
        match (self, self.outline()) {
            (Self::Ball(reach) | Self::Turning { reach, .. }, _) => *reach,
            (Self::Box(half), _) => half.length(),
            (_, Some(outline)) => farthest(outline.edges().as_flattened()),
            _ => farthest(&self.hull(0).vertices) + self.radius(),
        }
    }

    /// How far it is rounded.
    pub fn radius(&self) -> f64 {
        match self.unturned() {
            Self::Ball(radius) => *radius,
            Self::General(_) if !self.is_concave() => self.hull(0).radius,
            _ => 0.0,
        }
    }

    /// The collider, with a thin wall given just enough thickness not to slip end-on through a seam.
    pub fn thickened(self) -> Self {
        if self.width() > 0.0 || self.is_concave() {
            return self;
        }
        let hull = self.hull(0);
        Self::general(Pieces::Convex(Hull::sliver([hull.vertices[0], hull.vertices[1]])), None)
    }

    /// What [`thickened`](Self::thickened) added to each side.
    #[inline]
    pub(super) fn skin(&self) -> f64 {
        if matches!(self.unturned(), Self::General(_)) && !self.is_concave() {
            self.hull(0).skin
        } else {
            0.0
        }
    }

    /// The box around the collider, relative to its position, at any angle if it turns. A wall has none, and gives its origin.
    #[inline]
    pub fn bounds(&self) -> Aabb<V> {
        match self {
            Self::Ball(reach) | Self::Turning { reach, .. } => Aabb::new(V::splat(-reach), V::splat(*reach)),
            Self::Box(half) => Aabb::new(-*half, *half),
            Self::Wall(_) => Aabb::new(V::ZERO, V::ZERO),
            Self::General(general) => general.bounds,
        }
    }

    /// The least width of a convex piece: zero for a thin wall and an outline's edges.
    #[inline]
    pub fn width(&self) -> f64 {
        match self {
            Self::Ball(radius) => 2.0 * radius,
            Self::Box(half) => 2.0 * half.least(),
            Self::Wall(_) => f64::INFINITY,
            Self::Turning { shape, .. } => shape.width(),
            Self::General(general) => match &general.pieces {
                Pieces::Convex(hull) => hull.width,
                Pieces::Concave(_) => 0.0,
            },
        }
    }

    pub fn is_concave(&self) -> bool {
        self.outline().is_some()
    }

    #[inline]
    pub(super) fn outline(&self) -> Option<&Outline<V>> {
        match self.unturned() {
            Self::General(general) => match &general.pieces {
                Pieces::Concave(outline) => Some(outline),
                Pieces::Convex(_) => None,
            },
            _ => None,
        }
    }

    pub(super) fn drawn(&self) -> Option<&Drawn<V>> {
        if let Self::General(general) = self { general.drawn.as_ref() } else { None }
    }

    /// The collider as a hull; of an outline, its edge number `subshape`; of a wall, its origin.
    pub(super) fn hull(&self, subshape: u32) -> Cow<'_, Hull<V>> {
        Cow::Owned(match self {
            Self::Ball(radius) => Hull::ball(V::ZERO, *radius),
            Self::Box(half) => Hull::cuboid(*half, &Rotation::default()),
            Self::Wall(_) => Hull::ball(V::ZERO, 0.0),
            Self::Turning { shape, .. } => return shape.hull(subshape),
            Self::General(general) => match &general.pieces {
                Pieces::Convex(hull) => return Cow::Borrowed(hull),
                Pieces::Concave(outline) => Hull::capsule(outline.edge(subshape), 0.0),
            },
        })
    }

    /// How far [`hull(subshape)`](Self::hull) reaches along a unit vector, radius included.
    #[inline]
    pub(super) fn support(&self, subshape: u32, direction: V) -> f64 {
        match self {
            Self::Ball(radius) => *radius,
            Self::Box(half) => half.dot(direction.map(f64::abs)),
            Self::Wall(_) => 0.0,
            Self::Turning { shape, .. } => shape.support(subshape, direction),
            Self::General(_) => {
                let hull = self.hull(subshape);
                hull.support(direction) + hull.radius
            }
        }
    }

    /// The same shape without its fast path.
    #[cfg(test)]
    pub(super) fn generalised(&self) -> Self {
        Self::general(Pieces::Convex(self.hull(0).into_owned()), None)
    }
}

impl<V: Vector> Pieces<V> {
    fn of_polygon(points: &[V], holes: &[Vec<V>], rotation: &Rotation<V>) -> Result<Self, ShapeError> {
        let outer = corners_of(points);
        let holes: Vec<Vec<V>> =
            holes.iter().map(|hole| corners_of(hole)).filter(|hole| !hole.is_empty()).collect();
        if outer.is_empty() {
            return Err(ShapeError::NoArea);
        }
        if let Some(convex) = as_convex(&outer).filter(|_| holes.is_empty()) {
            let turned: Vec<V> = convex.into_iter().map(|point| rotation.apply(point)).collect();
            let hull = Hull::polygon(&turned);
            return if hull.faces.len() < 3 { Err(ShapeError::NoArea) } else { Ok(Self::Convex(hull)) };
        }
        let edges = edges_of(&outer).chain(holes.iter().flat_map(|hole| edges_of(hole))).collect();
        Outline::new(edges, rotation).map(Self::Concave).ok_or(ShapeError::NoArea)
    }
}
