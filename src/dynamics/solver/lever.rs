//! What turning adds to the solver's bodies and constraints.

use crate::geometry::{Angular, Tensor, Vector, VectorExt};

/// A push through a pinned body's pivot moves nothing. It is taken to move this share of what a push
/// across would, so that its mass is finite.
const LEAST_GIVE: f64 = 1e-6;

/// The angular part of a body.
#[derive(Clone, Copy, Default)]
pub(super) struct Wheel<V> {
    pub velocity: V,
    /// In the world's axes; zero if the solve cannot turn it.
    pub inverse_inertia: Tensor,
    /// The point that it turns about, and the distance from there of its farthest point.
    pub centre: V,
    pub reach: f64,
}

/// Where a constraint acts.
#[derive(Clone, Copy, Default)]
pub(super) struct Lever<V> {
    /// From each body's centre.
    pub arms: [V; 2],
    /// The least mass that an impulse across the normal feels.
    pub mass_across: f64,
    /// What the pair's velocity gains from a unit impulse along the normal.
    pub give: V,
    /// What the pair's velocity gains over the tick with no force, because the point moves.
    pub swerve: V,
}

impl<V: Vector> Lever<V> {
    /// What turning adds to the second body's velocity as the first sees it.
    #[inline(always)]
    pub fn relative(&self, [a, b]: [&Wheel<V>; 2]) -> V {
        b.velocity.at_arm(self.arms[1]) - a.velocity.at_arm(self.arms[0]) + self.swerve
    }

    /// Sets the mass across `normal`, and returns that along it. `inverse_mass` is the two bodies' together.
    pub fn weigh(&mut self, wheels: [&Wheel<V>; 2], inverse_mass: f64, normal: V) -> f64 {
        let (arms, [a, b]) = (self.arms, wheels);
        let give = |push: V| {
            push * inverse_mass
                + a.inverse_inertia.times(arms[0].moment(push)).at_arm(arms[0])
                + b.inverse_inertia.times(arms[1].moment(push)).at_arm(arms[1])
        };
        let across = if V::DIM == 2 {
            let tangent = V::along_axis(0, 1.0).at_arm(normal);
            give(tangent).dot(tangent)
        } else {
            let [u, v] = <[_; 2]>::from(normal.to_3d().any_orthonormal_pair()).map(V::from_3d);
            let (first, second, both) = (give(u).dot(u), give(v).dot(v), give(u).dot(v));
            0.5 * (first + second + ((first - second).powi(2) + 4.0 * both * both).sqrt())
        };
        self.give = give(normal);
        let along = self.give.dot(normal);
        self.mass_across = 1.0 / across.max(LEAST_GIVE * along);
        1.0 / along.max(LEAST_GIVE * across)
    }
}
