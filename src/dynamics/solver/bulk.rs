//! What joints need to know of all the bodies of their solve: how rigid to be, and when a motor stalls.

use glam::DVec3;

use super::joint_rows::{JointLink, JointRows};
use super::problem::LEAST_TOLERANCE;
use crate::dynamics::state::{BodyId, Freedom, State};
use crate::geometry::{Vector, VectorExt};

/// A motor with no limit to its force must still stall if it is blocked, or it would drive bodies through each other. It does
/// at this many times the impulse that would stop all the bodies, and start them again at its speed.
const STALL: f64 = 4.0;

/// The bodies of a solve, taken together.
#[derive(Clone, Copy, Default)]
pub(super) struct Bulk {
    pub mass: f64,
    centre: DVec3,
    /// At least their moment of inertia about that.
    inertia: f64,
    fastest: f64,
    compliance: f64,
}

impl Bulk {
    /// Of the bodies with some `ids`, whose greatest speed is `fastest`. Their `joints` are rigid unless they `give`.
    pub fn of<V: Vector>(
        (state, now): (&State<V>, f64),
        (joints, give): (&[JointLink<V>], bool),
        ids: impl Iterator<Item = BodyId> + Clone,
        fastest: f64,
    ) -> Self {
        let ids = ids.filter(|&id| state.bodies[id].is_movable());
        let mass = if joints.is_empty() { 0.0 } else { ids.clone().map(|id| state.bodies.mass(id)).sum() };
        let bulk = Self {
            mass,
            fastest,
            compliance: if give { LEAST_TOLERANCE / mass } else { 0.0 },
            ..Self::default()
        };
        if !joints
            .iter()
            .any(|link| state.joints[link.id].laws.motor.is_some_and(|[_, force]| force.is_infinite()))
        {
            return bulk;
        }
        let bodies = ids.map(|id| {
            let body = &state.bodies[id];
            (
                state.bodies.mass(id),
                body.path_from(now).position.to_3d(),
                0.5 * body.collider.bounds().size().max_norm(),
            )
        });

        let centre = bodies.clone().map(|(own, position, _)| position * (own / mass)).sum();
        let inertia = bodies
            .map(|(own, position, reach)| own * (position.distance_squared(centre) + reach * reach))
            .sum();
        Self { centre, inertia, ..bulk }
    }
}

impl<V: Vector> JointRows<'_, V> {
    /// That of the rows which keep it together.
    ///
    /// The rows of a closed loop may be redundant, and as it turns they never quite agree. Rigid ones would then fight with any
    /// force. So they give: by the [least tolerance](LEAST_TOLERANCE) of the speed that their impulse would give to all the
    /// bodies. A lock never does, since what it let through would be dropped.
    #[inline]
    pub fn compliance(&self, bulk: &Bulk) -> f64 {
        if matches!(self.joint.freedom, Freedom::Lock(_)) { 0.0 } else { bulk.compliance }
    }

    /// The greatest impulse that its motor gives at one instant, or in a tick, if nothing else limits it.
    pub fn stalling_impulse(&self, &Bulk { mass, centre, inertia, fastest, .. }: &Bulk) -> f64 {
        let of_turning =
            (inertia + mass * centre.distance_squared(self.link.anchor().to_3d())) / self.joint.lever.powi(2);
        let moved = if self.joint.freedom == Freedom::Hinge { mass.max(of_turning) } else { mass };
        STALL * moved * (fastest + self.motor()[0].abs())
    }

    /// Its motor's greatest force.
    #[inline]
    pub fn motor_force(&self, bulk: &Bulk, dt: f64) -> f64 {
        let [_, force] = self.motor();
        if force.is_finite() { force } else { self.stalling_impulse(bulk) / dt }
    }
}
