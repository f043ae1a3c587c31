//! The faces, corners and curves on which a pair meets.

use smallvec::smallvec;

use super::patch::leading_patch;
use super::{Collider, Normals, PairQuery, SubShape, Vector};

/// A face that turns lies flush on a fixed one, and counts as that, if their normals have this dot product.
pub(crate) const FLUSH: f64 = 0.9999;

impl<V: Vector> PairQuery<'_, V> {
    /// The normals of the faces that the pair is within `depth` of meeting on, at time 0. A rounded
    /// pair has just one.
    pub fn corner_normals(&self, subshape: SubShape, depth: f64) -> Normals<V> {
        let normals = self.cast(subshape, |cast| match cast.difference.is_sharp() {
            true => cast.difference.faces_above(self.relative.position, cast.at(0.0).gap - depth),
            false => smallvec![cast.at(0.0).normal],
        });
        if !self.turns() || normals.len() < 2 {
            return normals;
        }
        let mut distinct = Normals::new();
        for normal in
            normals.into_iter().map(|normal| self.fixed_face_near(subshape, normal).unwrap_or(normal))
        {
            distinct.extend((!distinct.contains(&normal)).then_some(normal));
        }
        distinct
    }

    /// The same, and for a rounded pair also those of the faces that it is within `depth` of being as clear of.
    pub fn normals_within(&self, subshape: SubShape, depth: f64) -> Normals<V> {
        let mut normals = self.corner_normals(subshape, depth);
        let faces = self.cast(subshape, |cast| match cast.difference.radius() {
            0.0 => Normals::new(),
            radius => cast.difference.faces_above(self.relative.position, cast.at(0.0).gap + radius - depth),
        });
        let nearest = normals.first().copied();
        normals.extend(faces.into_iter().filter(|&face| Some(face) != nearest));
        normals
    }

    /// The two radii together.
    pub fn radius(&self, subshape: SubShape) -> f64 {
        self.cast(subshape, |cast| cast.difference.radius())
    }

    /// Whether the pair has no radius, so that its normal jumps at each edge.
    pub fn is_sharp(&self, subshape: SubShape) -> bool {
        self.cast(subshape, |cast| cast.difference.is_sharp())
    }

    /// Whether the normal at time 0 is that of a face, and so stays the same over a small slide.
    pub fn is_flat(&self, subshape: SubShape) -> bool {
        self.cast(subshape, |cast| cast.difference.is_flat(self.relative.position))
    }

    /// Whether the first collider has a face of its own, and not just a corner or an edge, with this normal.
    pub fn first_has_face(&self, subshape: SubShape, normal: V) -> bool {
        let corners = leading_patch(
            self.a.hull(self.parts(subshape)[0], self.a.rotation_at(0.0), &mut None),
            V::ZERO,
            normal,
            self.rounding.distance,
        )
        .len();
        corners >= V::DIM || matches!(self.a.collider, Collider::Wall(_))
    }

    /// The normal of a face of a collider that does not turn, if one is all but `normal`. Both point at the second.
    pub fn fixed_face_near(&self, subshape: SubShape, normal: V) -> Option<V> {
        let sides = self.sides().into_iter().zip(self.parts(subshape)).zip([1.0, -1.0]);
        sides.filter(|side| side.0.0.spin.is_none()).find_map(|((side, part), sign)| {
            let mut room = None;
            side.hull(part, None, &mut room)
                .faces
                .iter()
                .map(|face| face.normal * sign)
                .find(|face| face.dot(normal) > FLUSH)
        })
    }
}
