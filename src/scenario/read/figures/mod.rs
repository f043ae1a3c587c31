//! From the figures of a map to the shapes of bodies.

mod convex;

use glam::DVec2;

use crate::geometry::{
    Aabb, Collider, MAX_PARTS, Part, Rotation, Shape, ShapeError, Vector, VectorExt, merged,
};
use crate::import::{Figure, Tiles};

/// The convex parts of a tile layer, counted but not yet made.
pub(super) struct TileParts {
    /// Merged, in pixels.
    rectangles: Vec<Aabb<DVec2>>,
    /// With their other figures, cut into convex ones.
    tiles: Vec<Tiles>,
}

impl TileParts {
    /// Adds their number to the map's `total`, which has a limit.
    pub(super) fn new(mut tiles: Vec<Tiles>, total: &mut usize) -> Result<Self, ShapeError> {
        let mut count = |parts: usize| {
            *total = total.saturating_add(parts);
            if *total > MAX_PARTS {
                Err(ShapeError::TooMany("convex parts of a map's tiles", MAX_PARTS))
            } else {
                Ok(())
            }
        };
        let mut rectangles = Vec::new();
        for Tiles { figures, places, offset } in &mut tiles {
            for figure in std::mem::take(figures) {
                match as_rectangle(&figure) {
                    Some(own) => {
                        rectangles.extend(places.iter().map(|&place| own.moved(place).moved(*offset)))
                    }
                    None => figures.extend(convex::pieces(&figure)?),
                }
            }
            count(figures.len().saturating_mul(places.len()))?;
        }
        let rectangles = merged(rectangles);
        count(rectangles.len())?;
        Ok(Self { rectangles, tiles })
    }

    /// From the map's origin. `None` if there are no parts.
    pub(super) fn shape<V: Vector>(self, scale: f64) -> Option<Shape<V>> {
        let mut parts = Vec::new();
        for Tiles { figures, places, offset } in &self.tiles {
            for &place in places {
                parts.extend(
                    figures.iter().filter_map(|it| part(placed(it, |point| point + place + offset, scale))),
                );
            }
        }
        let scaled = |it: &Aabb<DVec2>| Aabb::new(in_world(it.min * scale), in_world(it.max * scale));
        parts.extend(self.rectangles.iter().map(|rectangle| Part::filling(&scaled(rectangle))));
        (!parts.is_empty()).then(|| Shape::Compound { parts: parts.into() })
    }
}

/// The shape of an object, and its position: the middle of its bounds. One that is `dynamic` must be of convex parts.
pub(super) fn of_object<V: Vector>(
    figures: &[Figure],
    scale: f64,
    dynamic: bool,
) -> Result<(Shape<V>, V), ShapeError> {
    let boxes = figures.iter().map(|it| placed::<DVec2>(it, |point| point, 1.0).bounds(&Rotation::default()));
    let middle = boxes.fold(Aabb::around([]), |all, next| all.union(&next)).centre();
    let centred = |figure: &Figure| placed(figure, |point| point - middle, scale);
    let shape = match (figures, figures.first().and_then(as_rectangle)) {
        ([_], Some(rectangle)) => Shape::Box { size: in_world(rectangle.size() * scale) },
        ([Figure::Circle { radius, .. }], _) => Shape::Ball { radius: radius * scale },
        ([only], _) if !dynamic => line_if_flat(centred(only)),
        _ => {
            let pieces = figures.iter().map(convex::pieces).collect::<Result<Vec<_>, _>>()?;
            Shape::Compound {
                parts: pieces.iter().flatten().filter_map(|piece| part(centred(piece))).collect(),
            }
        }
    };
    Ok((shape, in_world(middle * scale)))
}

fn in_world<V: Vector>(point: DVec2) -> V {
    // Adding zero keeps a negated y of zero out of logs.
    V::from_3d(point.to_3d() + 0.0)
}

/// A figure as a shape, with each point `moved` and then scaled.
fn placed<V: Vector>(figure: &Figure, moved: impl Fn(DVec2) -> DVec2, scale: f64) -> Shape<V> {
    let at = |point: &DVec2| in_world(moved(*point) * scale);
    match figure {
        Figure::Circle { centre, radius } => {
            Shape::Capsule { from: at(centre), to: at(centre), radius: radius * scale }
        }
        Figure::Capsule { from, to, radius } => {
            Shape::Capsule { from: at(from), to: at(to), radius: radius * scale }
        }
        Figure::Polyline(points) => Shape::Chain { points: points.iter().map(at).collect(), closed: false },
        Figure::Polygon(points) => {
            Shape::Polygon { points: points.iter().map(at).collect(), holes: Vec::new() }
        }
    }
}

/// A polygon with no area is a line.
fn line_if_flat<V: Vector>(shape: Shape<V>) -> Shape<V> {
    match (Collider::new(&shape, &Rotation::default()), shape) {
        (Err(ShapeError::NoArea), Shape::Polygon { points, .. }) => Shape::Chain { points, closed: true },
        (_, shape) => shape,
    }
}

/// A convex shape as a part, unless it is so thin that rounding leaves nothing of it. A number that is out of range
/// is left for the check of the whole shape.
fn part<V: Vector>(shape: Shape<V>) -> Option<Part<V>> {
    let compiled = Collider::new(&shape, &Rotation::default());
    compiled
        .map_or_else(|error| error == ShapeError::OutOfRange, |it| !it.has_parts())
        .then(|| Part::new(shape))
}

fn as_rectangle(figure: &Figure) -> Option<Aabb<DVec2>> {
    let Figure::Polygon(points) = figure else { return None };
    let bounds @ Aabb { min, max } = Aabb::around(points.iter().copied());
    let &[a, b, c, d] = &points[..] else { return None };
    let is_upright = |[from, to]: [DVec2; 2]| (from.x == to.x) != (from.y == to.y);
    let is_rectangle = [[a, b], [b, c], [c, d], [d, a]].into_iter().all(is_upright) && a != c && b != d;
    (is_rectangle && min.cmplt(max).all()).then_some(bounds)
}
