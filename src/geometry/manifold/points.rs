//! The points at which two colliders may bear on each other, and how the gap at each changes.

use smallvec::SmallVec;

use crate::geometry::math::{Angular, Vector};

/// The most points that a lasting contact keeps. Four span any patch well enough to bear a load.
const MAX_POINTS: usize = 4;

/// Which corners make a point, so that the same point can be known again after the pair has moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FeatureId([u32; 2]);

impl FeatureId {
    const NONE: u32 = u32::MAX;

    /// From the part and the vertex of each collider that has a say. Two ids may clash, which only costs a warm start.
    pub fn new(vertices: [Option<(u32, u32)>; 2]) -> Self {
        Self(vertices.map(|it| it.map_or(Self::NONE, |(part, vertex)| part << 10 ^ vertex)))
    }

    /// Whether it lies on the rim of the reference face, and is no corner of the other.
    pub fn is_clipped(self) -> bool {
        !self.0.contains(&Self::NONE)
    }
}

/// A place where a corner of one collider, or an edge that crosses the other's, is over the other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactPoint<V> {
    /// From the first body's position. It is on the second's surface if `is_on_second`, and else on the first's.
    pub arm: V,
    pub is_on_second: bool,
    pub gap: f64,
    /// Whether the corner is the second body's. The point moves with that body, and the normal with the other.
    pub is_of_second: bool,
    /// How far each collider is rounded there.
    pub radii: [f64; 2],
    pub feature: FeatureId,
}

pub(crate) type Manifold<V> = SmallVec<[ContactPoint<V>; MAX_POINTS]>;

impl<V: Vector> ContactPoint<V> {
    /// The centre of one `side`'s rounding there, from the first body's position.
    #[inline]
    pub fn core(&self, side: usize, normal: V) -> V {
        let across = if (side == 1) == self.is_on_second { 0.0 } else { self.gap };
        self.arm + normal * ((across + self.radii[side]) * [-1.0, 1.0][side])
    }

    /// How fast the pair's velocity at this point changes with no force, because the point moves and the
    /// `normal` turns. `offset` and `velocity` are the second body's.
    pub fn convective_acceleration(&self, [offset, velocity]: [V; 2], turning: [V; 2], normal: V) -> V {
        let (own, arms) = (usize::from(self.is_of_second), [self.arm, self.arm - offset]);
        let (tilting, outwards) = (turning[1 - own].at_arm(normal), self.radii[own] * [1.0, -1.0][own]);
        let drift = [V::ZERO, velocity][own]
            + turning[own].at_arm(arms[own] - normal * outwards)
            + tilting * outwards;
        let relative = velocity + turning[1].at_arm(arms[1]) - turning[0].at_arm(arms[0]);
        turning[1].at_arm(drift - velocity) - turning[0].at_arm(drift) + normal * tilting.dot(relative)
    }
}

/// Cuts a manifold down to the deepest point, the farthest from that, and the farthest on each side of those two.
pub(crate) fn reduce<V: Vector>(points: &mut Manifold<V>, normal: V) {
    if points.len() <= MAX_POINTS {
        return;
    }
    let best = |score: &dyn Fn(&ContactPoint<V>) -> f64| {
        (1..points.len())
            .fold(0, |best, next| if score(&points[next]) > score(&points[best]) { next } else { best })
    };
    let deepest = best(&|point| -point.gap);
    let farthest = best(&|point| (point.arm - points[deepest].arm).length_squared());
    let aside = normal.bracket(points[farthest].arm - points[deepest].arm);
    let kept = [deepest, farthest, best(&|point| point.arm.dot(aside)), best(&|point| -point.arm.dot(aside))];
    *points = (0..points.len()).filter(|index| kept.contains(index)).map(|index| points[index]).collect();
}
