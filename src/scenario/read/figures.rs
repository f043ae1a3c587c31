//! From the figures of a map to the shapes of bodies.

use earcut::Earcut;
use glam::DVec2;

use crate::geometry::{Aabb, Collider, Part, Rotation, Shape, ShapeError, Vector, VectorExt, merged};
use crate::import::Figure;

/// The shape of a tile layer, from the map's origin. `None` if it has no tiles.
pub(super) fn of_tiles<V: Vector>(figures: &[Figure], scale: f64) -> Option<Shape<V>> {
    let (mut rectangles, mut parts) = (Vec::new(), Vec::new());
    for figure in figures {
        match as_rectangle(figure) {
            Some(rectangle) => rectangles.push(rectangle),
            None => parts.extend(convex_parts(placed(figure, DVec2::ZERO, scale))),
        }
    }
    let scaled = |it: &Aabb<DVec2>| Aabb::new(in_world(it.min * scale), in_world(it.max * scale));
    parts.extend(merged(rectangles).iter().map(|rectangle| Part::filling(&scaled(rectangle))));
    (!parts.is_empty()).then(|| Shape::Compound { parts: parts.into() })
}

/// The shape of an object, and its position: the middle of its bounds. One that is `dynamic` must be of convex parts.
pub(super) fn of_object<V: Vector>(figures: &[Figure], scale: f64, dynamic: bool) -> (Shape<V>, V) {
    let boxes = figures.iter().map(|it| placed::<DVec2>(it, DVec2::ZERO, 1.0).bounds(&Rotation::default()));
    let middle = boxes.fold(Aabb::around([]), |all, next| all.union(&next)).centre();
    let shapes: Vec<Shape<V>> = figures.iter().map(|figure| placed(figure, middle, scale)).collect();
    let shape = match (&shapes[..], figures.first().and_then(as_rectangle)) {
        ([_], Some(rectangle)) => Shape::Box { size: in_world(rectangle.size() * scale) },
        ([Shape::Capsule { from, to, radius }], _) if from == to => Shape::Ball { radius: *radius },
        ([only], _) if !dynamic => only.clone(),
        _ => Shape::Compound { parts: shapes.into_iter().flat_map(convex_parts).collect() },
    };
    (shape, in_world(middle * scale))
}

fn in_world<V: Vector>(point: DVec2) -> V {
    // Adding zero keeps a negated y of zero out of logs.
    V::from_3d(point.to_3d() + 0.0)
}

/// A figure as a shape whose position is at `origin`. A polygon with no area is a line.
fn placed<V: Vector>(figure: &Figure, origin: DVec2, scale: f64) -> Shape<V> {
    let at = |point: &DVec2| in_world((*point - origin) * scale);
    match figure {
        Figure::Circle { centre, radius } => {
            Shape::Capsule { from: at(centre), to: at(centre), radius: radius * scale }
        }
        Figure::Capsule { from, to, radius } => {
            Shape::Capsule { from: at(from), to: at(to), radius: radius * scale }
        }
        Figure::Polyline(points) => Shape::Chain { points: points.iter().map(at).collect(), closed: false },
        Figure::Polygon(points) => {
            let polygon = Shape::Polygon { points: points.iter().map(at).collect(), holes: Vec::new() };
            match Collider::new(&polygon, &Rotation::default()) {
                Err(ShapeError::NoArea) => {
                    Shape::Chain { points: points.iter().map(at).collect(), closed: true }
                }
                _ => polygon,
            }
        }
    }
}

fn as_rectangle(figure: &Figure) -> Option<Aabb<DVec2>> {
    let Figure::Polygon(points) = figure else { return None };
    let bounds @ Aabb { min, max } = Aabb::around(points.iter().copied());
    let &[a, b, c, d] = &points[..] else { return None };
    let is_upright = |[from, to]: [DVec2; 2]| (from.x == to.x) != (from.y == to.y);
    let is_rectangle = [[a, b], [b, c], [c, d], [d, a]].into_iter().all(is_upright) && a != c && b != d;
    (is_rectangle && min.cmplt(max).all()).then_some(bounds)
}

/// A chain becomes thin walls, and a concave polygon triangles.
fn convex_parts<V: Vector>(shape: Shape<V>) -> Vec<Part<V>> {
    let is_convex =
        |shape: &Shape<V>| Collider::new(shape, &Rotation::default()).is_ok_and(|it| !it.has_parts());
    let shapes: Vec<Shape<V>> = match &shape {
        Shape::Chain { points, .. } => {
            points.windows(2).map(|ends| Shape::Capsule { from: ends[0], to: ends[1], radius: 0.0 }).collect()
        }
        Shape::Polygon { points, .. } if !is_convex(&shape) => {
            let mut ears: Vec<usize> = Vec::new();
            Earcut::new().earcut(points.iter().map(|point| [point[0], point[1]]), &[], &mut ears);
            let triangle = |ear: &[usize]| ear.iter().map(|&corner| points[corner]).collect();
            ears.chunks(3).map(|ear| Shape::Polygon { points: triangle(ear), holes: Vec::new() }).collect()
        }
        _ => return vec![Part::new(shape)],
    };
    shapes.into_iter().filter(is_convex).map(Part::new).collect()
}
