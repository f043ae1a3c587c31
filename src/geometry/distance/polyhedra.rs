//! The Minkowski difference of a polyhedron and any hull. It is never built, so its cost hardly follows their sizes.

use glam::DVec3;

use super::epa::epa;
use super::gjk::gjk;
use super::minkowski::{Minkowski, Normals, Separation, across_edges, add_distinct};
use crate::geometry::math::{SAME_NORMAL, Vector, VectorExt};
use crate::geometry::pair::Convex;

pub(crate) struct Polyhedra<'a, V> {
    pub hulls: [Convex<'a, V>; 2],
    pub padding: f64,
    /// Vertices within this of leading along a direction lead together.
    pub tolerance: f64,
}

impl<V: Vector> Polyhedra<'_, V> {
    /// The signed distance of the cores.
    fn of_cores(&self, offset: V) -> Separation<V> {
        let [a, b] = &self.hulls;
        let support = |direction: DVec3| {
            let direction = V::from_3d(direction);
            let tops = [a.top(direction), b.top(-direction)];
            (a.vertex(tops[0]) - b.vertex(tops[1]) - offset).to_3d()
        };
        match gjk(support, offset.direction().map_or(DVec3::X, V::to_3d)) {
            (found, Some(simplex)) if found.gap <= self.tolerance => {
                epa(&support, &simplex, found).in_space()
            }
            (found, _) => found.in_space(),
        }
    }

    /// The faces that meet at what leads along `normal`: those of either hull, and those between two edges whose arcs
    /// cross on the Gauss map (Gregorius, GDC 2013).
    fn faces_beside(&self, normal: V) -> Normals<V> {
        let [a, b] = &self.hulls;
        let [ours, theirs] = [a.leading(normal, self.tolerance), b.leading(-normal, self.tolerance)];
        let mut normals: Normals<V> = a.faces_at(&ours).into_iter().map(|face| a.face_normal(face)).collect();
        normals.extend(b.faces_at(&theirs).into_iter().map(|face| -b.face_normal(face)));
        let other_edges = b.directions_at(&theirs);
        for one in a.directions_at(&ours) {
            for &other in &other_edges {
                let sides =
                    across_edges(a.direction(one), b.direction(other)).into_iter().flat_map(|it| [it, -it]);
                normals.extend(sides.filter(|&side| a.may_lead(one, side) && b.may_lead(other, -side)));
            }
        }
        normals
    }
}

impl<V: Vector> Minkowski<V> for Polyhedra<'_, V> {
    fn separation(&self, offset: V) -> Separation<V> {
        let core = self.of_cores(offset);
        Separation { gap: core.gap - self.radius() - self.padding, ..core }
    }

    fn radius(&self) -> f64 {
        self.hulls[0].hull.radius + self.hulls[1].hull.radius
    }

    fn is_flat(&self, offset: V) -> bool {
        self.is_sharp() || {
            let normal = self.of_cores(offset).normal;
            self.faces_beside(normal).iter().any(|face| (*face - normal).max_norm() <= SAME_NORMAL)
        }
    }

    /// Only those beside the nearest feature.
    fn faces_above(&self, offset: V, level: f64) -> Normals<V> {
        let ([a, b], mut normals) = (&self.hulls, Normals::new());
        for normal in self.faces_beside(self.of_cores(offset).normal) {
            if normal.dot(offset) - a.support(normal) - b.support(-normal) - self.padding > level {
                add_distinct(&mut normals, normal);
            }
        }
        normals
    }
}
