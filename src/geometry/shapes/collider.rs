//! Shapes compiled for collision.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::convex_hull::ConvexHull;
use super::drawn::Drawn;
use super::hull::Hull;
use super::inertia::MassProperties;
use super::outline::Outline;
use super::parts::Parts;
use super::ring::{as_convex, corners_of, edges_of};
use super::seams::{Seam, Seams};
use super::shape::{Part, Shape, ShapeError};
use super::shell::Shell;
use super::tiles::rectangles_of;
use super::tree::in_spatial_order;
use crate::geometry::math::{Aabb, Rotation, Vector, VectorExt};

/// A thin wall that turns counts as reaching this many times as far, which covers any [margin](crate::geometry::math::Rounding::margin).
const PADDED_REACH: f64 = 1.04;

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
    seams: Seams<V>,
    /// Only a polygon has this.
    drawn: Option<Drawn<V>>,
    /// Only a solid mesh has this.
    shell: Option<Shell<V>>,
    /// Once they have been asked for. A hull's take long to find.
    mass_properties: OnceLock<MassProperties<V>>,
}

#[derive(Debug)]
enum Pieces<V> {
    Convex(Hull<V>),
    Many(Parts<V>),
}

impl<V: Vector> Collider<V> {
    pub fn new(shape: &Shape<V>, rotation: &Rotation<V>) -> Result<Self, ShapeError> {
        shape.check()?;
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
            Shape::Hull { points } => Pieces::of_hull(&ConvexHull::of(points)?, rotation)?,
            Shape::Compound { parts } => Pieces::of_parts(parts, rotation)?,
            Shape::Tiles { size, rows } => {
                let rectangles = rectangles_of(*size, rows);
                Pieces::of_parts(&Vec::from_iter(rectangles.iter().map(Part::filling)), rotation)?
            }
            Shape::Mesh { points, triangles } => {
                let triangle =
                    |index: usize| triangles[index].map(|corner| rotation.apply(points[corner as usize]));
                Pieces::many(Parts::of_triangles(triangles.len(), triangle))?
            }
            Shape::Chain { points, closed } => {
                let edges = edges_of(points)
                    .take(points.len() - usize::from(!closed))
                    .filter(|[from, to]| from != to);
                let outline = Outline::index(edges.map(|edge| edge.map(|end| rotation.apply(end))).collect());
                Pieces::many(outline.map(|outline| Parts::Edges { outline, is_filled: false }))?
            }
        };
        Ok(Self::general(pieces, None))
    }

    /// The collider of a dynamic body, whose thin walls are [thickened](Hull::thickened).
    pub fn dynamic(shape: &Shape<V>, rotation: &Rotation<V>) -> Result<Self, ShapeError> {
        shape.check_dynamic()?;
        let collider = Self::new(shape, rotation)?;
        let pieces = match collider.parts() {
            _ if collider.width() > 0.0 => return Ok(collider),
            None => Pieces::Convex(collider.hull(0).thickened()),
            Some(Parts::Solids { hulls, .. }) => {
                Pieces::many(Parts::of_solids(hulls.iter().map(Hull::thickened).collect()))?
            }
            Some(_) => return Err(ShapeError::ConcaveMoves),
        };
        Ok(Self::general(pieces, None))
    }

    fn general(pieces: Pieces<V>, drawn: Option<Drawn<V>>) -> Self {
        let bounds = match &pieces {
            Pieces::Convex(hull) => hull.bounds(),
            Pieces::Many(parts) => parts.tree().bounds(),
        };
        Self::General(Arc::new(General {
            bounds,
            pieces,
            seams: Seams::default(),
            drawn,
            shell: None,
            mass_properties: OnceLock::new(),
        }))
    }

    /// The collider that was just made of a mesh, with the inside of that mesh's `shell`, if any.
    pub fn filled(mut self, shell: Option<Shell<V>>) -> Self {
        if let Self::General(general) = &mut self
            && let Some(general) = Arc::get_mut(general)
        {
            general.shell = shell;
        }
        self
    }

    /// Those of the body's `shape`.
    pub fn mass_properties(&self, shape: &Shape<V>) -> MassProperties<V> {
        match self.unturned() {
            Self::General(general) => *general.mass_properties.get_or_init(|| MassProperties::of(shape)),
            _ => MassProperties::of(shape),
        }
    }

    /// The collider of a body that can turn, from its unturned one. A ball is the same at any angle.
    pub fn turning(self) -> Self {
        match self {
            Self::Ball(_) => self,
            _ => Self::Turning {
                reach: self.reach() * if self.skin() > 0.0 { PADDED_REACH } else { 1.0 },
                shape: Arc::new(self),
            },
        }
    }

    /// The same collider, which shares the memory of an `other` if both are the same box that turns. A crowd of those then
    /// has its shape in cache.
    pub fn shared_with(self, other: &Self) -> Self {
        match (self.unturned(), other.unturned()) {
            (Self::Box(ours), Self::Box(theirs)) if ours == theirs && self.turns() == other.turns() => {
                other.clone()
            }
            _ => self,
        }
    }

    #[inline(always)]
    pub fn turns(&self) -> bool {
        matches!(self, Self::Turning { .. })
    }

    /// Whether it is a thin wall that turns, or has one as a part.
    #[inline(always)]
    pub fn is_turning_sliver(&self) -> bool {
        self.turns() && self.skin() > 0.0
    }

    /// The shape in the body's own axes, if it turns.
    #[inline]
    pub fn unturned(&self) -> &Self {
        if let Self::Turning { shape, .. } = self { shape } else { self }
    }

    /// Whether it is a ball or an upright box, and just this `shape`.
    #[inline]
    pub fn is_plainly(&self, shape: &Shape<V>) -> bool {
        match (self.unturned(), shape) {
            (Self::Ball(known), Shape::Ball { radius }) => known == radius,
            (Self::Box(half), Shape::Box { size }) => *half * 2.0 == *size,
            _ => false,
        }
    }

    /// The distance of its farthest point from the origin.
    pub fn reach(&self) -> f64 {
        let farthest = |points: &[V]| points.iter().map(|point| point.length()).fold(0.0, f64::max);
        match (self, self.parts()) {
            (Self::Ball(reach) | Self::Turning { reach, .. }, _) => *reach,
            (Self::Box(half), _) => half.length(),
            (_, Some(parts)) => {
                let cores = (0..parts.count()).map(|part| parts.core(part));
                cores.map(|(vertices, radius)| farthest(vertices) + radius).fold(0.0, f64::max)
            }
            _ => farthest(&self.hull(0).vertices) + self.hull(0).radius,
        }
    }

    #[inline]
    pub fn is_polyhedron(&self) -> bool {
        matches!(self.pieces(), Some(Pieces::Convex(hull)) if hull.is_polyhedron())
    }

    /// What was added to each side of a thin wall in it.
    #[inline]
    pub fn skin(&self) -> f64 {
        match self.pieces() {
            Some(Pieces::Convex(Hull { skin, .. }) | Pieces::Many(Parts::Solids { skin, .. })) => *skin,
            _ => 0.0,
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

    /// The least width of a convex piece: zero for a thin wall, a triangle and an outline's edges.
    #[inline]
    pub fn width(&self) -> f64 {
        match self {
            Self::Ball(radius) => 2.0 * radius,
            Self::Box(half) => 2.0 * half.least(),
            Self::Wall(_) => f64::INFINITY,
            Self::Turning { shape, .. } => shape.width(),
            Self::General(general) => match &general.pieces {
                Pieces::Convex(Hull { width, .. }) | Pieces::Many(Parts::Solids { width, .. }) => *width,
                Pieces::Many(_) => 0.0,
            },
        }
    }

    #[inline]
    fn pieces(&self) -> Option<&Pieces<V>> {
        if let Self::General(general) = self.unturned() { Some(&general.pieces) } else { None }
    }

    #[inline]
    pub fn has_parts(&self) -> bool {
        self.parts().is_some()
    }

    #[inline]
    pub fn parts(&self) -> Option<&Parts<V>> {
        if let Some(Pieces::Many(parts)) = self.pieces() { Some(parts) } else { None }
    }

    /// Where one part adjoins the others.
    pub fn seams(&self, part: u32) -> &[Seam<V>] {
        match (self.unturned(), self.parts()) {
            (Self::General(general), Some(parts)) => general.seams.of(parts, part),
            _ => &[],
        }
    }

    /// Whether it is a concave polygon.
    pub fn is_outline(&self) -> bool {
        self.outline().is_some()
    }

    #[inline]
    pub fn outline(&self) -> Option<&Outline<V>> {
        if let Some(Parts::Edges { outline, is_filled: true }) = self.parts() { Some(outline) } else { None }
    }

    #[inline]
    fn shell(&self) -> Option<&Shell<V>> {
        if let Self::General(general) = self.unturned() { general.shell.as_ref() } else { None }
    }

    /// Whether its parts are only the boundary of a solid: a concave polygon, or a solid mesh.
    #[inline]
    pub fn has_inside(&self) -> bool {
        self.is_outline() || self.shell().is_some()
    }

    /// Whether a point, in the collider's own axes, is within such a boundary.
    pub fn encloses(&self, point: V) -> bool {
        self.outline().is_some_and(|it| it.contains(point))
            || self.shell().is_some_and(|it| it.contains(point))
    }

    pub fn drawn(&self) -> Option<&Drawn<V>> {
        if let Self::General(general) = self { general.drawn.as_ref() } else { None }
    }

    /// The collider as a hull; of one with parts, its part number `subshape`; of a wall, its origin.
    pub fn hull(&self, subshape: u32) -> Cow<'_, Hull<V>> {
        Cow::Owned(match self {
            Self::Ball(radius) => Hull::ball(V::ZERO, *radius),
            Self::Box(half) => Hull::cuboid(*half, &Rotation::default()),
            Self::Wall(_) => Hull::ball(V::ZERO, 0.0),
            Self::Turning { shape, .. } => return shape.hull(subshape),
            Self::General(general) => match &general.pieces {
                Pieces::Convex(hull) => return Cow::Borrowed(hull),
                Pieces::Many(parts) => return parts.hull(subshape),
            },
        })
    }

    /// How far [`hull(subshape)`](Self::hull) reaches along a unit vector, radius included.
    #[inline]
    pub fn support(&self, subshape: u32, direction: V) -> f64 {
        match self {
            Self::Ball(radius) => *radius,
            Self::Box(half) => half.dot(direction.map(f64::abs)),
            Self::Wall(_) => 0.0,
            Self::Turning { shape, .. } => shape.support(subshape, direction),
            Self::General(general) => match &general.pieces {
                Pieces::Convex(hull) => hull.support(direction) + hull.radius,
                Pieces::Many(parts) => {
                    parts.support_point(subshape, direction).dot(direction) + parts.core(subshape).1
                }
            },
        }
    }

    /// The point of that hull's core that does.
    #[inline]
    pub fn support_point(&self, subshape: u32, direction: V) -> V {
        match (self.unturned(), self.pieces()) {
            (Self::Box(half), _) => half.zip_with(direction, f64::copysign),
            (_, Some(Pieces::Convex(hull))) => hull.vertices[hull.top(direction) as usize],
            (_, Some(Pieces::Many(parts))) => parts.support_point(subshape, direction),
            _ => V::ZERO,
        }
    }

    /// How far that hull is rounded.
    #[inline]
    pub fn radius(&self, subshape: u32) -> f64 {
        match (self, self.pieces()) {
            (Self::Ball(radius), _) | (_, Some(Pieces::Convex(Hull { radius, .. }))) => *radius,
            (_, Some(Pieces::Many(parts))) => parts.core(subshape).1,
            _ => 0.0,
        }
    }

    /// The same shape without its fast path.
    #[cfg(test)]
    pub fn generalised(&self) -> Self {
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
        Self::many(Outline::new(edges, rotation).map(|outline| Parts::Edges { outline, is_filled: true }))
    }

    fn of_hull(shell: &ConvexHull<V>, rotation: &Rotation<V>) -> Result<Self, ShapeError> {
        if V::DIM == 2 {
            return Self::of_polygon(&shell.corners, &[], rotation);
        }
        Ok(Self::Convex(Hull::polyhedron(shell, rotation)))
    }

    fn of_parts(parts: &[Part<V>], rotation: &Rotation<V>) -> Result<Self, ShapeError> {
        let hull = |part: &Part<V>| match Collider::new(&part.shape, &rotation.after(&part.rotation))? {
            collider if collider.has_parts() => Err(ShapeError::PartNotConvex),
            collider => Ok(collider.hull(0).into_owned().moved(rotation.apply(part.position))),
        };
        let mut hulls = Vec::with_capacity(parts.len());
        for index in in_spatial_order(parts.iter().map(|part| part.bounds(rotation).centre())) {
            hulls.push(hull(&parts[index])?);
        }
        match <[Hull<V>; 1]>::try_from(hulls) {
            Ok([only]) => Ok(Self::Convex(only)),
            Err(hulls) => Self::many(Parts::of_solids(hulls)),
        }
    }

    fn many(parts: Option<Parts<V>>) -> Result<Self, ShapeError> {
        parts.map(Self::Many).ok_or(ShapeError::NoArea)
    }
}
