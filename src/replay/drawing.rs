//! Shapes as the page draws them.

use serde::Serialize;

use crate::geometry::{Rotation, Shape, Vector, VectorExt};

type Point = Vec<f64>;

/// A shape, relative to its body's position. It is turned already, unless the body can turn.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Drawing {
    /// Everything within `radius` of a segment, which for a ball has no length.
    Capsule { ends: [Point; 2], radius: f64 },
    /// The vectors from the centre to the middle of one face for each axis.
    Box { axes: Vec<Point> },
    /// Filled by the even-odd rule.
    Polygon { rings: Vec<Vec<Point>> },
}

impl Drawing {
    pub fn of<V: Vector>(shape: &Shape<V>, rotation: &Rotation<V>) -> Self {
        let turned = |point: &V| rotation.apply(*point).components().to_vec();
        match shape {
            Shape::Ball { radius } => Self::Capsule { ends: [&V::ZERO; 2].map(turned), radius: *radius },
            Shape::Capsule { from, to, radius } => {
                Self::Capsule { ends: [from, to].map(turned), radius: *radius }
            }
            Shape::Box { size } => {
                let half = |axis: usize| turned(&V::along_axis(axis, 0.5 * size[axis]));
                Self::Box { axes: (0..V::DIM).map(half).collect() }
            }
            Shape::Polygon { points, holes } => {
                let rings = [points].into_iter().chain(holes);
                Self::Polygon { rings: rings.map(|ring| ring.iter().map(turned).collect()).collect() }
            }
        }
    }

    /// How many points describe it.
    pub fn points(&self) -> usize {
        match self {
            Self::Capsule { ends, .. } => ends.len(),
            Self::Box { axes } => axes.len(),
            Self::Polygon { rings } => rings.iter().map(Vec::len).sum(),
        }
    }
}
