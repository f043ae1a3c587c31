//! What joints need to know of all the bodies of their solve: how rigid to be, and when a motor stalls.

use glam::DVec3;

use super::joint_rows::{JointLink, JointRows};
use super::problem::{LEAST_TOLERANCE, LOCKED};
use crate::dynamics::state::{BodyId, Freedom, State};
use crate::geometry::{Vector, VectorExt};

/// A motor with no limit to its force must still stall if it is blocked, or it would drive bodies through each other. It does
/// at this many times what would stop all the bodies, start them again at its speed, and overcome their springs and other motors.
const STALL: f64 = 4.0;

/// How hard a motor with no limit may press.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Drive {
    /// With all that joints can bear, since its load may act through any lever.
    Full,
    /// Only until it would [stall](STALL). It is so once the full drive has not brought it to its speed.
    Stalling,
}

/// The bodies of a solve, taken together.
#[derive(Clone, Copy, Default)]
pub(super) struct Bulk {
    pub mass: f64,
    centre: DVec3,
    /// At least their moment of inertia about that.
    inertia: f64,
    /// The sum of the forces of their springs and their limited motors, and the farthest from the centre that those act.
    resistance: f64,
    reach: f64,
    fastest: f64,
    compliance: f64,
    gearing: f64,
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
            gearing: 1.0,
            compliance: if give { LEAST_TOLERANCE / mass } else { 0.0 },
            ..Self::default()
        };
        let is_unlimited = |link: &JointLink<V>| state.joints[link.id].laws.has_unlimited_motor();
        if !joints.iter().any(is_unlimited) {
            return bulk;
        }
        let bodies =
            ids.map(|id| (id, state.bodies.mass(id), state.bodies[id].path_from(now).position.to_3d()));
        let centre: DVec3 = bodies.clone().map(|(_, own, position)| position * (own / mass)).sum();
        let inertia = bodies.map(|(id, own, position)| {
            let reach = 0.5 * state.bodies[id].collider.bounds().size().max_norm();
            let given = state.bodies.rotor(id).map_or(0.0, |rotor| rotor.mounting.inertia.mean());
            own * position.distance_squared(centre) + given.max(own * reach * reach)
        });
        let resistance = joints.iter().map(|link| match is_unlimited(link) {
            true => link.load.forces.spring.abs(),
            false => link.load.forces.driving(),
        });
        let reaches =
            joints.iter().map(|link| centre.distance(link.anchor().to_3d()) + state.joints[link.id].lever);
        Self {
            centre,
            inertia: inertia.sum(),
            resistance: resistance.sum(),
            reach: reaches.fold(0.0, f64::max),
            ..bulk
        }
    }

    /// The same, with motors that have this `drive`.
    pub fn with(self, drive: Drive) -> Self {
        Self { gearing: if drive == Drive::Full { LOCKED } else { 1.0 }, ..self }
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

    /// The greatest impulse that its motor gives at one instant, if nothing else limits it.
    pub fn stalling_impulse(&self, &Bulk { mass, centre, inertia, fastest, gearing, .. }: &Bulk) -> f64 {
        let of_turning =
            (inertia + mass * centre.distance_squared(self.link.anchor().to_3d())) / self.joint.lever.powi(2);
        let moved = if self.joint.freedom == Freedom::Hinge { mass.max(of_turning) } else { mass };
        gearing * STALL * moved * (fastest + self.motor()[0].abs())
    }

    /// Its motor's greatest force.
    #[inline]
    pub fn motor_force(&self, bulk: &Bulk, dt: f64) -> f64 {
        let [_, force] = self.motor();
        if force.is_finite() {
            return force;
        }
        let leverage = match self.joint.freedom {
            Freedom::Hinge => {
                (bulk.reach + bulk.centre.distance(self.link.anchor().to_3d())) / self.joint.lever
            }
            _ => 1.0,
        };
        self.stalling_impulse(bulk) / dt + bulk.gearing * STALL * leverage * bulk.resistance
    }
}
