//! The convex hull of some points. Every test of a side is exact, so any input gives a sound answer.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::ring::side;
use super::shape::ShapeError;
use crate::geometry::math::{DRIFT, Vector, VectorExt};

/// The most corners of a hull in 3D.
const MAX_CORNERS: usize = 10_000;

/// Those of some `items` that are corners of their hull in a plane, anticlockwise. Andrew's monotone chain.
pub(crate) fn convex_ring<T: Copy>(items: &[T], at: impl Fn(&T) -> DVec2) -> Vec<T> {
    // Adding zero makes the two zeros one.
    let mut sorted: Vec<(DVec2, T)> = items.iter().map(|item| (at(item) + 0.0, *item)).collect();
    sorted.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    sorted.dedup_by_key(|(point, _)| *point);
    let half = |points: &mut dyn Iterator<Item = &(DVec2, T)>| {
        let mut chain: Vec<(DVec2, T)> = Vec::new();
        for &next in points {
            while matches!(chain[..], [.., before, last] if side(before.0, last.0, next.0) <= 0.0) {
                chain.pop();
            }
            chain.push(next);
        }
        chain
    };
    let (mut ring, upper) = (half(&mut sorted.iter()), half(&mut sorted.iter().rev()));
    ring.extend(upper.iter().take(upper.len().saturating_sub(1)).skip(1));
    ring.into_iter().map(|(_, item)| item).collect()
}

/// The hull of some points, with none of those inside it.
pub(crate) struct ConvexHull<V> {
    /// In 2D they go anticlockwise.
    pub corners: Vec<V>,
    /// In 3D, the triangles of its surface, anticlockwise from outside.
    pub facets: Vec<[u32; 3]>,
}

impl<V: Vector> ConvexHull<V> {
    pub fn of(points: &[V]) -> Result<Self, ShapeError> {
        if V::DIM == 2 {
            let corners = convex_ring(points, |point| point.to_3d().truncate());
            return if corners.len() < 3 {
                Err(ShapeError::NoArea)
            } else {
                Ok(Self { corners, facets: Vec::new() })
            };
        }
        let facets = Quickhull::around(points)?.finish()?;
        let mut used = facets.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let place = |point: u32| used.partition_point(|&other| other < point) as u32;
        Ok(Self {
            corners: used.iter().map(|&point| points[point as usize]).collect(),
            facets: facets.into_iter().map(|facet| facet.map(place)).collect(),
        })
    }

    pub fn triangles(&self) -> impl Iterator<Item = [V; 3]> {
        self.facets.iter().map(|facet| facet.map(|corner| self.corners[corner as usize]))
    }
}

/// A hull that grows by the farthest point outside one facet at a time (Barber, Dobkin and Huhdanpaa, 1996).
struct Quickhull<'a, V> {
    points: &'a [V],
    /// `None` once it is inside.
    facets: Vec<Option<Facet>>,
    /// The facet on the left of each directed edge.
    left_of: FxHashMap<[u32; 2], usize>,
}

struct Facet {
    corners: [u32; 3],
    /// The points above it that no other facet has claimed.
    outside: Vec<u32>,
}

/// In proportion to how far a point is above an anticlockwise triangle, and of exactly that sign.
pub(crate) fn height_above<V: Vector>([a, b, c]: [V; 3], point: V) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|point| {
        let DVec3 { x, y, z } = point.to_3d();
        robust::Coord3D { x, y, z }
    });
    -robust::orient3d(a, b, c, point)
}

pub(crate) fn edges_of_facet([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

impl<'a, V: Vector> Quickhull<'a, V> {
    /// Starts with a large tetrahedron.
    fn around(points: &'a [V]) -> Result<Self, ShapeError> {
        let all = || 0..points.len() as u32;
        let at = |index: u32| points[index as usize].to_3d();
        let farthest = |measure: &dyn Fn(DVec3) -> f64| {
            all().max_by(|&a, &b| measure(at(a)).total_cmp(&measure(at(b)))).ok_or(ShapeError::NoVolume)
        };
        let a = farthest(&|point| point.distance_squared(at(0)))?;
        let b = farthest(&|point| point.distance_squared(at(a)))?;
        let c = farthest(&|point| (at(b) - at(a)).cross(point - at(a)).length_squared())?;
        let normal = (at(b) - at(a)).cross(at(c) - at(a));
        let d = farthest(&|point| normal.dot(point - at(a)).abs())?;
        let mut hull = Self { points, facets: Vec::new(), left_of: FxHashMap::default() };
        let height = hull.height([a, b, c], d);
        if height.abs() <= DRIFT * normal.length() * at(a).distance(at(b)) {
            return Err(ShapeError::NoVolume);
        }
        let [b, c] = if height > 0.0 { [c, b] } else { [b, c] };
        hull.add([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], all());
        Ok(hull)
    }

    fn height(&self, facet: [u32; 3], point: u32) -> f64 {
        height_above(facet.map(|corner| self.points[corner as usize]), self.points[point as usize])
    }

    /// Adds facets, and gives each of some points to the first that it is above.
    fn add(&mut self, triangles: impl IntoIterator<Item = [u32; 3]>, points: impl IntoIterator<Item = u32>) {
        let mut new: Vec<Facet> =
            triangles.into_iter().map(|corners| Facet { corners, outside: Vec::new() }).collect();
        for point in points {
            if let Some(facet) = new.iter_mut().find(|facet| self.height(facet.corners, point) > 0.0) {
                facet.outside.push(point);
            }
        }
        for facet in new {
            self.left_of.extend(edges_of_facet(facet.corners).map(|edge| (edge, self.facets.len())));
            self.facets.push(Some(facet));
        }
    }

    fn finish(mut self) -> Result<Vec<[u32; 3]>, ShapeError> {
        let mut next = 0;
        while let Some(facet) = self.facets.get(next) {
            let apex = facet.as_ref().and_then(|facet| {
                let height = |point: &u32| self.height(facet.corners, *point);
                facet.outside.iter().copied().max_by(|a, b| height(a).total_cmp(&height(b)))
            });
            apex.into_iter().for_each(|apex| self.grow(next, apex));
            // A hull has six directed edges for each corner, less twelve.
            if self.left_of.len() + 12 > 6 * MAX_CORNERS {
                return Err(ShapeError::TooMany("corners of a hull", MAX_CORNERS));
            }
            next += 1;
        }
        Ok(self.facets.into_iter().flatten().map(|facet| facet.corners).collect())
    }

    /// Replaces the facets that `apex` is above, of which `first` is one, with a cone from their rim.
    fn grow(&mut self, first: usize, apex: u32) {
        let (mut seen, mut cone) = (Vec::from_iter(self.facets[first].take()), Vec::new());
        let mut next = 0;
        while let Some(corners) = seen.get(next).map(|facet| facet.corners) {
            for [from, to] in edges_of_facet(corners) {
                let beyond = self.left_of[&[to, from]];
                match self.facets[beyond].as_ref().map(|facet| self.height(facet.corners, apex) > 0.0) {
                    Some(true) => seen.extend(self.facets[beyond].take()),
                    Some(false) => cone.push([from, to, apex]),
                    None => {}
                }
            }
            next += 1;
        }
        seen.iter()
            .flat_map(|facet| edges_of_facet(facet.corners))
            .for_each(|edge| _ = self.left_of.remove(&edge));
        self.add(cone, seen.into_iter().flat_map(|facet| facet.outside));
    }
}
