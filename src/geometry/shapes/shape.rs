//! Shapes as users describe them.

use std::borrow::Cow;
use std::sync::Arc;

use super::tiles::rectangles_of;
use crate::geometry::math::{Aabb, Rotation, Vector, in_range};
use crate::geometry::math::{MAX_MAGNITUDE, VectorExt};

/// The least radius or width accepted. Its square is far from underflow.
pub(crate) const MIN_SIZE: f64 = 1e-15;

/// The most parts of a compound, and the most solid cells of a grid of tiles.
pub(crate) const MAX_PARTS: usize = 4_000_000;

/// The space that a body fills. Points are relative to the body's position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape<V> {
    /// A disc or a sphere.
    Ball {
        /// Above zero.
        radius: f64,
    },
    /// A rectangle or a cuboid, centred on the position.
    Box {
        /// Full widths, each above zero.
        size: V,
    },
    /// Everything within `radius` of a segment.
    Capsule {
        /// One end of the segment.
        from: V,
        /// The other end.
        to: V,
        /// Above zero; in 2D, zero makes a thin wall.
        radius: f64,
    },
    /// A 2D outline, filled by the even-odd rule. A dynamic body's may not be concave or holed.
    Polygon {
        /// The outer ring, in either winding, closed or not.
        points: Vec<V>,
        /// Rings cut out of it.
        holes: Vec<Vec<V>>,
    },
    /// The convex hull of some points.
    Hull {
        /// They must not all lie on one line, or in 3D in one plane.
        points: Vec<V>,
    },
    /// Convex parts that move as one. They may overlap, or lie apart.
    Compound {
        /// At least one.
        parts: Arc<[Part<V>]>,
    },
    /// A 3D surface, solid from both sides. It has no inside unless it is [`Solid`](crate::Solid), and may not be dynamic.
    Mesh {
        /// The corners.
        points: Arc<[V]>,
        /// Places in `points`. A triangle may wind either way, repeat, or have no area.
        triangles: Arc<[[u32; 3]]>,
    },
    /// Joined thin walls in 2D. It may not be dynamic.
    Chain {
        /// At least two that differ.
        points: Vec<V>,
        /// Whether the last point is joined to the first.
        closed: bool,
    },
    /// Square cells in 2D, with the position at the top left corner. It may not be dynamic.
    Tiles {
        /// The side of a cell.
        size: f64,
        /// From the top down. A cell is solid where its row has `#`.
        rows: Vec<String>,
    },
}

/// One part of a [`Shape::Compound`].
///
/// ```
/// use carom::{Part, Shape, glam::dvec2};
///
/// let end = |x| Part::new(Shape::Ball { radius: 0.5 }).position(dvec2(x, 0.0));
/// let bar = Part::new(Shape::Box { size: dvec2(2.0, 0.2) });
/// let dumbbell = Shape::Compound { parts: [end(-1.0), bar, end(1.0)].into() };
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Part<V> {
    /// A ball, box, capsule, hull or convex polygon.
    pub shape: Shape<V>,
    /// In the body's own axes.
    pub position: V,
    /// About the part's position.
    pub rotation: Rotation<V>,
}

impl<V: Vector> Part<V> {
    /// An unturned part at the body's position.
    pub fn new(shape: Shape<V>) -> Self {
        Self { shape, position: V::ZERO, rotation: Rotation::default() }
    }

    /// Sets the position.
    pub fn position(self, position: V) -> Self {
        Self { position, ..self }
    }

    /// Sets the rotation.
    pub fn rotation(self, rotation: Rotation<V>) -> Self {
        Self { rotation, ..self }
    }

    pub(crate) fn filling(rectangle: &Aabb<V>) -> Self {
        Self::new(Shape::Box { size: rectangle.size() }).position(rectangle.centre())
    }

    /// The box around it, in a body with this `rotation`.
    pub(crate) fn bounds(&self, rotation: &Rotation<V>) -> Aabb<V> {
        self.shape.bounds(&rotation.after(&self.rotation)).moved(rotation.apply(self.position))
    }
}

/// Why a [`Shape`] cannot be simulated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ShapeError {
    /// A size, point or rotation is NaN, infinite or too large.
    #[error("every number in a shape or rotation must be finite and at most {MAX_MAGNITUDE:e} in size")]
    OutOfRange,
    /// A radius or width is zero, negative or too small.
    #[error("a radius or size must be above zero (at least {MIN_SIZE:e})")]
    NotPositive,
    /// A kind of shape, and the number of dimensions that it is for.
    #[error("a {0} needs {1} dimensions")]
    Dimensions(&'static str, usize),
    /// A polygon encloses nothing.
    #[error("a polygon needs at least 3 points that are not on one line")]
    NoArea,
    /// A dynamic body has a concave or holed polygon.
    #[error("a concave or holed polygon must be static or kinematic")]
    ConcaveMoves,
    /// A dynamic body has a kind of shape that only levels may have.
    #[error("a {0} must be static or kinematic")]
    Moves(&'static str),
    #[error("a hull needs at least 4 points that are not in one plane")]
    NoVolume,
    /// A kind of shape, and what it lacks.
    #[error("a {0} needs {1}")]
    Empty(&'static str, &'static str),
    #[error("a triangle has the corner {0}, but points are numbered from 0 and there are {1}")]
    NoSuchPoint(u32, usize),
    #[error("each part of a compound must be a ball, a box, a capsule, a hull or a convex polygon")]
    PartNotConvex,
    #[error("only a closed mesh can be `solid`: each edge must be shared by two triangles")]
    NotClosed,
    #[error(
        "`density` times the shape's area or volume must give a mass from {MIN_SIZE:e} to {MAX_MAGNITUDE:e}"
    )]
    NoMass,
    /// What there is too much of, and the limit.
    #[error("over the limit of {1} {0}")]
    TooMany(&'static str, usize),
}

impl<V: Vector> Shape<V> {
    /// The shape with every length multiplied by `factor`.
    pub(crate) fn scaled(&self, factor: f64) -> Self {
        let ring = |points: &Vec<V>| points.iter().map(|&point| point * factor).collect();
        match self {
            Self::Ball { radius } => Self::Ball { radius: radius * factor },
            Self::Box { size } => Self::Box { size: *size * factor },
            Self::Capsule { from, to, radius } => {
                Self::Capsule { from: *from * factor, to: *to * factor, radius: radius * factor }
            }
            Self::Polygon { points, holes } => {
                Self::Polygon { points: ring(points), holes: holes.iter().map(ring).collect() }
            }
            Self::Hull { points } => Self::Hull { points: ring(points) },
            Self::Compound { parts } => {
                let scaled = |it: &Part<V>| Part {
                    shape: it.shape.scaled(factor),
                    position: it.position * factor,
                    ..*it
                };
                Self::Compound { parts: parts.iter().map(scaled).collect() }
            }
            Self::Mesh { points, triangles } => Self::Mesh {
                points: points.iter().map(|&point| point * factor).collect(),
                triangles: triangles.clone(),
            },
            Self::Chain { points, closed } => Self::Chain { points: ring(points), closed: *closed },
            Self::Tiles { size, rows } => Self::Tiles { size: size * factor, rows: rows.clone() },
        }
    }

    /// The shape of a dynamic body, with every point moved by `offset`.
    pub(crate) fn moved(&self, offset: V) -> Cow<'_, Self> {
        let ring = |points: &Vec<V>| points.iter().map(|&point| point + offset).collect();
        let part = |it: &Part<V>| it.clone().position(it.position + offset);
        Cow::Owned(match self {
            _ if offset == V::ZERO => return Cow::Borrowed(self),
            &Self::Capsule { from, to, radius } => {
                Self::Capsule { from: from + offset, to: to + offset, radius }
            }
            Self::Polygon { points, holes } => {
                Self::Polygon { points: ring(points), holes: holes.iter().map(ring).collect() }
            }
            Self::Hull { points } => Self::Hull { points: ring(points) },
            Self::Compound { parts } => Self::Compound { parts: parts.iter().map(part).collect() },
            _ => Self::Compound { parts: [Part::new(self.clone()).position(offset)].into() },
        })
    }

    /// Whether they are equal. It is quick for two that share their data.
    #[inline]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Compound { parts: a }, Self::Compound { parts: b }) if Arc::ptr_eq(a, b) => true,
            (Self::Mesh { points: a, triangles: of_a }, Self::Mesh { points: b, triangles: of_b })
                if Arc::ptr_eq(a, b) && Arc::ptr_eq(of_a, of_b) =>
            {
                true
            }
            _ => self == other,
        }
    }

    /// Refuses the kinds of shape that a dynamic body may never have.
    pub(crate) fn check_dynamic(&self) -> Result<(), ShapeError> {
        match self {
            Self::Mesh { .. } => Err(ShapeError::Moves("mesh")),
            Self::Chain { .. } => Err(ShapeError::Moves("chain")),
            Self::Tiles { .. } => Err(ShapeError::Moves("grid of tiles")),
            _ => Ok(()),
        }
    }

    /// The box around the turned shape, relative to the body's position.
    pub(crate) fn bounds(&self, rotation: &Rotation<V>) -> Aabb<V> {
        let turned = |point: &V| rotation.apply(*point);
        match self {
            Self::Ball { radius } => Aabb::around([V::ZERO]).grown(*radius),
            Self::Box { size } => Aabb::around(corners(*size * 0.5).map(|corner| turned(&corner))),
            Self::Capsule { from, to, radius } => Aabb::around([from, to].map(turned)).grown(*radius),
            Self::Polygon { points, holes } => {
                Aabb::around(points.iter().chain(holes.iter().flatten()).map(turned))
            }
            Self::Hull { points } | Self::Chain { points, .. } => Aabb::around(points.iter().map(turned)),
            Self::Mesh { points, .. } => Aabb::around(points.iter().map(turned)),
            Self::Compound { parts } => around_parts(parts.iter().map(|part| part.bounds(rotation))),
            Self::Tiles { size, rows } => {
                around_parts(rectangles_of(*size, rows).iter().map(|it| Part::filling(it).bounds(rotation)))
            }
        }
    }

    /// Checks all but what its points enclose, which is checked as it is compiled.
    pub(crate) fn check(&self) -> Result<(), ShapeError> {
        self.check_numbers()?;
        let needs = |holds: bool, error: ShapeError| if holds { Ok(()) } else { Err(error) };
        let only_in =
            |kind: &'static str, axes: usize| needs(V::DIM == axes, ShapeError::Dimensions(kind, axes));
        match self {
            Self::Ball { .. } | Self::Box { .. } | Self::Capsule { .. } | Self::Hull { .. } => Ok(()),
            Self::Polygon { .. } => only_in("polygon", 2),
            Self::Compound { parts } => {
                needs(!parts.is_empty(), ShapeError::Empty("compound", "at least one part"))?;
                needs(parts.len() <= MAX_PARTS, ShapeError::TooMany("parts of one shape", MAX_PARTS))?;
                parts.iter().try_for_each(|part| part.shape.check())
            }
            Self::Mesh { points, triangles } => {
                only_in("mesh", 3)?;
                let last = triangles.as_flattened().iter().max();
                let last = *last.ok_or(ShapeError::Empty("mesh", "at least one triangle"))?;
                needs((last as usize) < points.len(), ShapeError::NoSuchPoint(last, points.len()))
            }
            Self::Chain { points, .. } => {
                only_in("chain", 2)?;
                let has_length = points.iter().any(|&point| (point - points[0]).length() >= MIN_SIZE);
                needs(has_length, ShapeError::Empty("chain", "at least 2 points that differ"))
            }
            Self::Tiles { rows, .. } => {
                only_in("grid of tiles", 2)?;
                let cells: usize = rows.iter().map(|row| row.matches('#').count()).sum();
                needs(cells > 0, ShapeError::Empty("grid of tiles", "at least one `#`"))?;
                needs(cells <= MAX_PARTS, ShapeError::TooMany("solid tiles", MAX_PARTS))
            }
        }
    }

    /// Checks each number by itself.
    pub(crate) fn check_numbers(&self) -> Result<(), ShapeError> {
        let within = |point: &V| point.all(in_range);
        let (finite, positive) = match self {
            Self::Ball { radius } => (in_range(*radius), *radius >= MIN_SIZE),
            Self::Box { size } => (within(size), size.all(|width| width >= MIN_SIZE)),
            Self::Capsule { from, to, radius } => {
                let thin_wall = V::DIM == 2 && *radius == 0.0 && (*to - *from).length() >= MIN_SIZE;
                (within(from) && within(to) && in_range(*radius), *radius >= MIN_SIZE || thin_wall)
            }
            Self::Polygon { points, holes } => {
                (points.iter().chain(holes.iter().flatten()).all(within), true)
            }
            Self::Hull { points } | Self::Chain { points, .. } => (points.iter().all(within), true),
            Self::Mesh { points, .. } => (points.iter().all(within), true),
            Self::Compound { parts } => {
                (parts.iter().all(|it| within(&it.position) && it.rotation.is_finite()), true)
            }
            Self::Tiles { size, rows } => {
                let span = rows.iter().map(String::len).fold(rows.len(), usize::max);
                (in_range(size * span as f64), *size >= MIN_SIZE)
            }
        };
        match (finite, positive) {
            (false, _) => Err(ShapeError::OutOfRange),
            (_, false) => Err(ShapeError::NotPositive),
            _ => Ok(()),
        }
    }
}

fn around_parts<V: Vector>(boxes: impl Iterator<Item = Aabb<V>>) -> Aabb<V> {
    boxes.fold(Aabb::around([]), |all, next| all.union(&next))
}

/// The corners of a centred box. Bit `axis` of a corner's index says whether it is on the upper side.
pub(crate) fn corners<V: Vector>(half: V) -> impl Iterator<Item = V> {
    (0..1usize << V::DIM)
        .map(move |bits| V::from_fn(|axis| if bits >> axis & 1 == 1 { half[axis] } else { -half[axis] }))
}
