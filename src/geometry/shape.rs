//! Shapes as users describe them.

use super::{Aabb, MAX_MAGNITUDE, Rotation, Vector, VectorExt, in_range};

/// The least radius or width accepted. Its square is far from underflow.
pub(crate) const MIN_SIZE: f64 = 1e-15;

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
    /// A polygon was given in 3D.
    #[error("a polygon needs 2 dimensions")]
    PolygonIn3d,
    /// A polygon encloses nothing.
    #[error("a polygon needs at least 3 points that are not on one line")]
    NoArea,
    /// A dynamic body has a concave or holed polygon.
    #[error("a concave or holed polygon must be static or kinematic")]
    ConcaveMoves,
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
        }
    }

    /// Checks each number by itself. What a polygon's points enclose is checked as it is compiled.
    pub(super) fn check_numbers(&self) -> Result<(), ShapeError> {
        let within = |point: &V| point.all(in_range);
        let (finite, positive) = match self {
            Self::Ball { radius } => (in_range(*radius), *radius >= MIN_SIZE),
            Self::Box { size } => (within(size), size.all(|width| width >= MIN_SIZE)),
            Self::Capsule { from, to, radius } => {
                let thin_wall = V::DIM == 2 && *radius == 0.0 && (*to - *from).length() >= MIN_SIZE;
                (within(from) && within(to) && in_range(*radius), *radius >= MIN_SIZE || thin_wall)
            }
            Self::Polygon { .. } if V::DIM != 2 => return Err(ShapeError::PolygonIn3d),
            Self::Polygon { points, holes } => {
                (points.iter().chain(holes.iter().flatten()).all(within), true)
            }
        };
        match (finite, positive) {
            (false, _) => Err(ShapeError::OutOfRange),
            (_, false) => Err(ShapeError::NotPositive),
            _ => Ok(()),
        }
    }
}

/// The corners of a centred box. Bit `axis` of a corner's index says whether it is on the upper side.
pub(super) fn corners<V: Vector>(half: V) -> impl Iterator<Item = V> {
    (0..1usize << V::DIM)
        .map(move |bits| V::from_fn(|axis| if bits >> axis & 1 == 1 { half[axis] } else { -half[axis] }))
}
