//! The offsets at which two convex pieces touch, and the distance to them.

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use crate::geometry::math::{Angular, DRIFT, Vector, VectorExt};

/// How far apart two pieces are, and along what.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation<V> {
    /// Negative when they overlap.
    pub gap: f64,
    /// Unit vector from the first piece towards the second.
    pub normal: V,
}

impl Separation<DVec3> {
    /// The same with the vector type that is in use.
    pub fn in_space<V: Vector>(self) -> Separation<V> {
        Separation { gap: self.gap, normal: V::from_3d(self.normal) }
    }
}

/// Three faces meet at the corner of a box.
pub(crate) type Normals<V> = SmallVec<[V; 4]>;

/// Adds a face's normal, unless both hulls give the same face and it is there already.
#[inline]
pub(crate) fn add_distinct<V: Vector>(normals: &mut Normals<V>, normal: V) {
    if normals.iter().all(|known| known.dot(normal) < 1.0 - DRIFT) {
        normals.push(normal);
    }
}

/// In 3D, an edge of one hull sliding along an edge of the other sweeps a face. This is its normal, either way round.
#[inline]
pub(crate) fn across_edges<V: Vector>(one: V, other: V) -> Option<V> {
    // Crossing with the difference keeps the digits that nearly parallel edges would cancel.
    let across = one.bracket(other - one * one.dot(other).signum());
    (across.max_norm() > DRIFT).then(|| across.direction())?
}

/// The convex set of offsets, from one piece to another, at which they overlap.
pub(crate) trait Minkowski<V: Vector> {
    /// The plane that best separates `offset` from the Minkowski difference.
    ///
    /// The gap is the signed distance, except that beyond the edge of a sharp difference it may be the
    /// distance to the farthest face's plane. Either way it is convex, and nowhere less than the
    /// height above the plane returned.
    fn separation(&self, offset: V) -> Separation<V>;

    /// How far it is rounded.
    fn radius(&self) -> f64;

    /// Whether it has no radius, so that its normal jumps at each edge.
    #[inline]
    fn is_sharp(&self) -> bool {
        self.radius() == 0.0
    }

    /// Whether `offset` is over a face, and not over a rounded edge or corner.
    fn is_flat(&self, offset: V) -> bool;

    /// The normals of the faces whose gap at `offset`, with the radius added, is above `level`.
    fn faces_above(&self, offset: V, level: f64) -> Normals<V>;
}

/// The Minkowski difference of any two of ball and upright box: a box with a radius.
pub(crate) struct Upright<V> {
    pub half: V,
    pub radius: f64,
    pub padding: f64,
}

impl<V: Vector> Upright<V> {
    #[inline]
    fn excess(&self, offset: V) -> V {
        offset.map(f64::abs) - self.half
    }
}

impl<V: Vector> Minkowski<V> for Upright<V> {
    #[inline]
    fn separation(&self, offset: V) -> Separation<V> {
        let (excess, skin) = (self.excess(offset), self.radius + self.padding);
        if !self.is_sharp() {
            let outside = excess.upper(V::ZERO).zip_with(offset, f64::copysign);
            let squared = outside.length_squared();
            if squared.is_normal() {
                let distance = squared.sqrt();
                return Separation { gap: distance - skin, normal: outside / distance };
            }
        }
        let axis = (1..V::DIM).fold(0, |best, axis| if excess[axis] > excess[best] { axis } else { best });
        let side = if offset[axis] < 0.0 { -1.0 } else { 1.0 };
        Separation { gap: excess[axis] - skin, normal: V::along_axis(axis, side) }
    }

    #[inline]
    fn radius(&self) -> f64 {
        self.radius
    }

    fn is_flat(&self, offset: V) -> bool {
        self.is_sharp()
            || self.excess(offset).components().iter().filter(|&&excess| excess >= 0.0).count() <= 1
    }

    fn faces_above(&self, offset: V, level: f64) -> Normals<V> {
        let excess = self.excess(offset);
        let axes = (0..V::DIM).filter(|&axis| excess[axis] - self.padding > level);
        axes.map(|axis| V::along_axis(axis, offset[axis].signum())).collect()
    }
}

/// The Minkowski difference of an arena wall and any piece.
pub(crate) struct HalfSpace<V> {
    pub normal: V,
    pub height: f64,
}

impl<V: Vector> Minkowski<V> for HalfSpace<V> {
    #[inline]
    fn separation(&self, offset: V) -> Separation<V> {
        Separation { gap: self.normal.dot(offset) - self.height, normal: self.normal }
    }

    fn radius(&self) -> f64 {
        0.0
    }

    fn is_flat(&self, _: V) -> bool {
        true
    }

    fn faces_above(&self, offset: V, level: f64) -> Normals<V> {
        if self.separation(offset).gap > level { smallvec![self.normal] } else { Normals::new() }
    }
}
