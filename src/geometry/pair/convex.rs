//! One convex piece as it is turned, to be asked about what leads along a direction.

use smallvec::{SmallVec, smallvec};

use crate::geometry::math::{Rotation, Vector};
use crate::geometry::shapes::Hull;

/// The numbers of a few vertices, edges or faces.
pub(crate) type Features = SmallVec<[u32; 8]>;

/// Vectors that go in and come out are in the world's axes.
#[derive(Clone, Copy)]
pub(crate) struct Convex<'a, V> {
    pub hull: &'a Hull<V>,
    /// A polyhedron is turned one feature at a time. Any other hull has been turned already.
    rotation: Option<&'a Rotation<V>>,
}

impl<'a, V: Vector> Convex<'a, V> {
    #[inline(always)]
    pub fn new(hull: &'a Hull<V>, rotation: Option<&'a Rotation<V>>) -> Self {
        Self { hull, rotation }
    }

    #[inline(always)]
    fn own(&self, vector: V) -> V {
        self.rotation.map_or(vector, |rotation| rotation.undo(vector))
    }

    #[inline(always)]
    fn in_world(&self, vector: V) -> V {
        self.rotation.map_or(vector, |rotation| rotation.apply(vector))
    }

    #[inline]
    pub fn vertex(&self, vertex: u32) -> V {
        self.in_world(self.hull.vertices[vertex as usize])
    }

    #[inline]
    pub fn face_normal(&self, face: u32) -> V {
        self.in_world(self.hull.faces[face as usize].normal)
    }

    /// One of the hull's `directions`.
    #[inline]
    pub fn direction(&self, direction: u32) -> V {
        self.in_world(self.hull.directions[direction as usize])
    }

    /// The vertex that leads along a direction.
    #[inline(always)]
    pub fn top(&self, direction: V) -> u32 {
        self.hull.top(self.own(direction))
    }

    /// How far the core reaches along a unit vector.
    #[inline]
    pub fn support(&self, direction: V) -> f64 {
        self.hull.support(self.own(direction))
    }

    /// The vertices within `depth` of leading along a unit vector. They are joined to each other by edges.
    pub fn leading(&self, direction: V, depth: f64) -> Features {
        let (direction, vertices) = (self.own(direction), &self.hull.vertices);
        let top = self.hull.top(direction);
        let level = vertices[top as usize].dot(direction) - depth;
        let leads = |vertex: &u32| vertices[*vertex as usize].dot(direction) >= level;
        let Some(polyhedron) = &self.hull.polyhedron else {
            return (0..vertices.len() as u32).filter(leads).collect();
        };
        // Those that are yet to be visited are kept apart, so that the rest can be kept in order to be searched.
        let (mut found, mut open): (Features, Features) = (smallvec![top], smallvec![top]);
        while let Some(vertex) = open.pop() {
            for next in polyhedron.neighbours[vertex as usize].iter().copied().filter(leads) {
                if let Err(place) = found.binary_search(&next) {
                    found.insert(place, next);
                    open.push(next);
                }
            }
        }
        found
    }

    /// At least the faces that meet at some `vertices`.
    pub fn faces_at(&self, vertices: &[u32]) -> Features {
        match &self.hull.polyhedron {
            Some(polyhedron) => listed(&polyhedron.faces, vertices),
            None => (0..self.hull.faces.len() as u32).collect(),
        }
    }

    /// The same of its `directions`, which a triangle and a polyhedron number as their edges.
    pub fn directions_at(&self, vertices: &[u32]) -> Features {
        match &self.hull.polyhedron {
            Some(polyhedron) => listed(&polyhedron.edges, vertices),
            None => (0..self.hull.directions.len() as u32).collect(),
        }
    }

    /// False if the edges with one of its `directions` cannot be outermost along `side`, which is across them.
    #[inline]
    pub fn may_lead(&self, direction: u32, side: V) -> bool {
        self.hull.polyhedron.as_ref().is_none_or(|polyhedron| polyhedron.may_lead(direction, self.own(side)))
    }
}

/// What the `lists` of some vertices hold, each thing once.
fn listed(lists: &[SmallVec<[u32; 6]>], vertices: &[u32]) -> Features {
    let mut all: Features = vertices.iter().flat_map(|&vertex| &lists[vertex as usize]).copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}
