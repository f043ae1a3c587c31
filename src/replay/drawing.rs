//! Shapes as the page draws them.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::geometry::{ConvexHull, Part, Rotation, Shape, Vector, VectorExt, rectangles_of};

type Point = Vec<f64>;

/// A shape, relative to its body's position. It is turned already, unless the body can turn.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Drawing {
    /// Everything within `radius` of a segment, which for a ball has no length.
    Capsule {
        ends: [Point; 2],
        radius: f64,
    },
    /// The vectors from the centre to the middle of one face for each axis.
    Box {
        centre: Point,
        axes: Vec<Point>,
    },
    /// Filled by the even-odd rule.
    Polygon {
        rings: Vec<Vec<Point>>,
    },
    Chain {
        points: Vec<Point>,
    },
    /// No point comes twice. The triangles of one that is `solid` go anticlockwise from outside.
    Mesh {
        points: Vec<Point>,
        triangles: Vec<[u32; 3]>,
        solid: bool,
    },
    Compound {
        parts: Vec<Self>,
    },
}

impl Drawing {
    pub fn of<V: Vector>(shape: &Shape<V>, rotation: &Rotation<V>) -> Self {
        Self::placed(shape, rotation, V::ZERO)
    }

    fn placed<V: Vector>(shape: &Shape<V>, rotation: &Rotation<V>, position: V) -> Self {
        let at = |point: &V| (position + rotation.apply(*point)).components().to_vec();
        let part = |it: &Part<V>| {
            Self::placed(&it.shape, &rotation.after(&it.rotation), position + rotation.apply(it.position))
        };
        match shape {
            Shape::Ball { radius } => Self::Capsule { ends: [&V::ZERO; 2].map(at), radius: *radius },
            Shape::Capsule { from, to, radius } => {
                Self::Capsule { ends: [from, to].map(at), radius: *radius }
            }
            Shape::Box { size } => {
                let half =
                    |axis: usize| rotation.apply(V::along_axis(axis, 0.5 * size[axis])).components().to_vec();
                Self::Box { centre: at(&V::ZERO), axes: (0..V::DIM).map(half).collect() }
            }
            Shape::Polygon { points, holes } => {
                let rings = [points].into_iter().chain(holes);
                Self::Polygon { rings: rings.map(|ring| ring.iter().map(at).collect()).collect() }
            }
            Shape::Hull { points } => match ConvexHull::of(points) {
                Ok(hull) if V::DIM == 3 => Self::Mesh {
                    points: hull.corners.iter().map(at).collect(),
                    triangles: hull.facets,
                    solid: true,
                },
                hull => Self::Polygon {
                    rings: hull.iter().map(|it| it.corners.iter().map(at).collect()).collect(),
                },
            },
            Shape::Compound { parts } => Self::Compound { parts: parts.iter().map(part).collect() },
            Shape::Mesh { points, triangles } => {
                let (mut distinct, mut places) = (Vec::new(), FxHashMap::default());
                let mut place_of = |corner: u32| {
                    let point = &points[corner as usize];
                    *places.entry((point.to_3d() + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                        distinct.push(at(point));
                        distinct.len() as u32 - 1
                    })
                };
                let triangles = triangles.iter().map(|corners| corners.map(&mut place_of)).collect();
                Self::Mesh { points: distinct, triangles, solid: false }
            }
            Shape::Chain { points, closed } => Self::Chain {
                points: points.iter().chain(points.first().filter(|_| *closed)).map(at).collect(),
            },
            Shape::Tiles { size, rows } => Self::Compound {
                parts: rectangles_of(*size, rows).iter().map(|it| part(&Part::filling(it))).collect(),
            },
        }
    }

    /// About how many points' worth of numbers describe it.
    pub fn points(&self) -> usize {
        match self {
            Self::Capsule { ends, .. } => ends.len(),
            Self::Box { axes, .. } => axes.len() + 1,
            Self::Polygon { rings } => rings.iter().map(Vec::len).sum(),
            Self::Chain { points } => points.len(),
            Self::Mesh { points, triangles, .. } => points.len() + triangles.len() / 2,
            Self::Compound { parts } => parts.iter().map(Self::points).sum(),
        }
    }
}
