//! The Minkowski difference of two hulls that have few faces: that of their cores, with both radii.

use smallvec::SmallVec;

use super::minkowski::{Minkowski, Normals, Separation, across_edges, add_distinct};
use crate::geometry::math::{Rounding, Vector, VectorExt};
use crate::geometry::shapes::{Face, Hull, away_from_segment};

/// Two 3D boxes have 12 faces of their own and 18 between pairs of edges.
const INLINE_FACES: usize = 32;

/// A face is behind if the cosine of its angle to a direction is below this.
const BEHIND: f64 = -0.5;

pub(crate) struct Polytope<'a, V> {
    a: &'a Hull<V>,
    b: &'a Hull<V>,
    /// Empty where the cores make only a point, or a line in 3D, which no planes enclose.
    faces: SmallVec<[Face<V>; INLINE_FACES]>,
    radius: f64,
    padding: f64,
    /// How far outside its neighbours' planes a point may be and still lie on a face.
    tolerance: f64,
}

impl<'a, V: Vector> Polytope<'a, V> {
    pub fn new(a: &'a Hull<V>, b: &'a Hull<V>, rounding: &Rounding) -> Self {
        let (faces, padding, tolerance) =
            (SmallVec::new(), rounding.padding(least_width(a, b)), rounding.distance);
        let mut polytope = Self { a, b, faces, radius: a.radius + b.radius, padding, tolerance };
        let enclosed =
            V::DIM == 2 || polytope.add_faces_between_edges() || a.faces.len().max(b.faces.len()) > 2;
        if enclosed {
            let of_b = grown_faces(b, a).map(|face| Face { normal: -face.normal, ..face });
            polytope.faces.extend(grown_faces(a, b).chain(of_b));
        }
        polytope
    }

    /// Returns whether there was any.
    fn add_faces_between_edges(&mut self) -> bool {
        let cross = |u: V, v: V| V::from_3d(u.to_3d().cross(v.to_3d()));
        let (a, b) = (self.a, self.b);
        for (&along_a, &along_b) in
            a.directions.iter().flat_map(|ours| b.directions.iter().map(move |it| (ours, it)))
        {
            let Some(normal) = across_edges(along_a, along_b) else { continue };
            self.add_slab(normal);
            if a.vertices.len() == 2 && b.vertices.len() == 2 {
                // Two segments make a flat parallelogram, which needs planes round its rim.
                self.add_slab(cross(normal, along_a));
                self.add_slab(cross(normal, along_b));
            }
        }
        // So does what a triangle and a segment in its plane make.
        for (flat, line) in
            [(a, b), (b, a)].into_iter().filter(|(a, b)| a.is_triangle() && b.vertices.len() == 2)
        {
            cross(flat.faces[0].normal, line.directions[0])
                .direction()
                .into_iter()
                .for_each(|it| self.add_slab(it));
        }
        !self.faces.is_empty()
    }

    /// Has a sharp one reach back without end from the faces that look along `side`.
    pub fn drop_faces_behind(&mut self, side: V) {
        if self.is_sharp() {
            self.faces.retain(|face| face.normal.dot(side) > BEHIND);
        }
    }

    fn add_slab(&mut self, axis: V) {
        self.add_face(axis);
        self.add_face(-axis);
    }

    fn add_face(&mut self, normal: V) {
        self.faces.push(Face { normal, height: self.a.support(normal) + self.b.support(-normal) });
    }

    fn farthest_face(&self, offset: V) -> Option<Separation<V>> {
        let planes = self.faces.iter().map(|face| Separation { gap: face.gap(offset), normal: face.normal });
        planes.reduce(|best, plane| if plane.gap > best.gap { plane } else { best })
    }

    /// Whether the point of `plane` beneath `offset` belongs to the polytope.
    fn is_over(&self, plane: &Separation<V>, offset: V) -> bool {
        let foot = offset - plane.normal * plane.gap;
        self.faces.iter().all(|face| face.gap(foot) <= self.tolerance)
    }

    /// The separation from the nearest edge. Each is an edge of one core, moved by a vertex of the
    /// other.
    fn nearest_edge(&self, offset: V) -> Separation<V> {
        let (a, b) = (self.a, self.b);
        let of_a = a.segments().flat_map(|ends| b.vertices.iter().map(move |&v| ends.map(|end| end - v)));
        let of_b = b.segments().flat_map(|ends| a.vertices.iter().map(move |&v| ends.map(|end| v - end)));
        let nearer =
            |best: V, away: V| if away.length_squared() < best.length_squared() { away } else { best };
        let from_corner = offset - (a.vertices[0] - b.vertices[0]);
        let away = of_a.chain(of_b).map(|edge| away_from_segment(edge, offset)).fold(from_corner, nearer);
        Separation { gap: away.length(), normal: away.direction().unwrap_or_else(|| self.any_normal()) }
    }

    /// A normal for cores that meet exactly: any direction across their line.
    fn any_normal(&self) -> V {
        let along = self.a.directions.iter().chain(&self.b.directions).next();
        along.map_or(V::along_axis(0, 1.0), |along| V::from_3d(along.to_3d().any_orthonormal_vector()))
    }
}

impl<V: Vector> Minkowski<V> for Polytope<'_, V> {
    fn separation(&self, offset: V) -> Separation<V> {
        let on_face =
            |plane: &Separation<V>| self.is_sharp() || plane.gap <= 0.0 || self.is_over(plane, offset);
        let core = self.farthest_face(offset).filter(on_face).unwrap_or_else(|| self.nearest_edge(offset));
        Separation { gap: core.gap - self.radius - self.padding, ..core }
    }

    fn radius(&self) -> f64 {
        self.radius
    }

    fn is_flat(&self, offset: V) -> bool {
        self.is_sharp()
            || self
                .farthest_face(offset)
                .is_some_and(|plane| plane.gap <= 0.0 || self.is_over(&plane, offset))
    }

    fn faces_above(&self, offset: V, level: f64) -> Normals<V> {
        let mut normals = Normals::<V>::new();
        let above = self.faces.iter().filter(|face| face.gap(offset) - self.padding > level);
        above.for_each(|face| add_distinct(&mut normals, face.normal));
        normals
    }
}

/// The faces of `hull`, each moved out by how far `other` reaches against it.
fn grown_faces<V: Vector>(hull: &Hull<V>, other: &Hull<V>) -> impl Iterator<Item = Face<V>> {
    let mut leader = None;
    let grown = move |face: &Face<V>| Face {
        height: face.height + other.support_near(-face.normal, &mut leader),
        ..*face
    };
    hull.faces.iter().map(grown)
}

/// At most the least width of the Minkowski difference. Two thin walls have some unless they are parallel.
fn least_width<V: Vector>(a: &Hull<V>, b: &Hull<V>) -> f64 {
    // A sliver is always padded, or rounding could carry it end-on through a seam.
    if a.skin + b.skin > 0.0 {
        return 0.0;
    }
    if a.width + b.width > 0.0 || V::DIM == 3 {
        return a.width + b.width;
    }
    let across = |normal: V| [a, b].iter().map(|hull| hull.support(normal) + hull.support(-normal)).sum();
    a.faces.iter().chain(&b.faces).map(|face| across(face.normal)).reduce(f64::min).unwrap_or(0.0)
}
