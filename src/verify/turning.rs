//! How a body turns through a leg. Angular quantities are vectors in space, along z in 2D.

use glam::{DMat3, DVec3};

use crate::geometry::{Rotation, Vector, VectorExt};
use crate::sim::Leg;

/// What is left of a leg's turning, with time counted from some moment in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turning {
    /// These three are as the leg began, `elapsed` seconds before time 0.
    pose: DMat3,
    velocity: DVec3,
    acceleration: DVec3,
    elapsed: f64,
}

impl Turning {
    pub const NONE: Self =
        Self { pose: DMat3::IDENTITY, velocity: DVec3::ZERO, acceleration: DVec3::ZERO, elapsed: 0.0 };

    /// From `time` on, if the leg's body can turn.
    pub fn of<V: Vector>(leg: &Leg<V>, time: f64) -> Option<Self> {
        leg.spin.map(|spin| Self {
            pose: pose_of(&spin.rotation),
            velocity: axial(spin.velocity),
            acceleration: axial(spin.acceleration),
            elapsed: time - leg.time,
        })
    }

    pub fn is_still(&self) -> bool {
        self.velocity == DVec3::ZERO && self.acceleration == DVec3::ZERO
    }

    /// From the body's own axes to the world's.
    pub fn pose_at(&self, time: f64) -> DMat3 {
        matrix_of(self.angle_at(time)) * self.pose
    }

    /// From the pose at time 0 to that at `time`.
    pub fn turn_by(&self, time: f64) -> DMat3 {
        matrix_of(self.angle_at(time)) * matrix_of(-self.angle_at(0.0))
    }

    /// The whole turn since the leg began: its axis, times its radians.
    pub fn angle_at(&self, time: f64) -> DVec3 {
        let time = self.elapsed + time;
        self.velocity * time + self.acceleration * (0.5 * time * time)
    }

    pub fn velocity_at(&self, time: f64) -> DVec3 {
        self.velocity + self.acceleration * (self.elapsed + time)
    }

    pub fn acceleration(&self) -> DVec3 {
        self.acceleration
    }

    /// The most by which the pose's true rate differs from [`velocity_at`](Self::velocity_at). That takes two axes.
    pub fn wobble_at(&self, time: f64) -> f64 {
        0.5 * self.angle_at(time).cross(self.velocity_at(time)).length()
    }

    /// The greatest speed, up to `time`, of a point at a distance of 1.
    pub fn top_speed(&self, time: f64) -> f64 {
        self.velocity_at(0.0).length().max(self.velocity_at(time).length())
    }

    /// At least the greatest acceleration of such a point.
    pub fn top_acceleration(&self, time: f64) -> f64 {
        self.acceleration.length() + self.top_speed(time).powi(2)
    }

    /// At least how far such a point gets from where it was at time 0.
    pub fn swing(&self, time: f64) -> f64 {
        (self.top_speed(time) * time).min(2.0)
    }

    /// The length of the part of a vector that turns, which leaves out what lies along a fixed axis.
    pub fn moving_part(&self, vector: DVec3) -> f64 {
        let axis = self.velocity.direction().or(self.acceleration.direction());
        match axis.filter(|_| self.velocity.cross(self.acceleration) == DVec3::ZERO) {
            Some(axis) => axis.cross(vector).length(),
            None if self.is_still() => 0.0,
            None => vector.length(),
        }
    }
}

/// An angular quantity of the simulator's, which in 2D is a first component.
pub(super) fn axial<V: Vector>(angular: V) -> DVec3 {
    if V::DIM == 2 { DVec3::Z * angular[0] } else { angular.to_3d() }
}

pub(super) fn pose_of<V: Vector>(rotation: &Rotation<V>) -> DMat3 {
    let [x, y, z] = DVec3::AXES.map(|axis| rotation.apply(V::from_3d(axis)).to_3d());
    DMat3::from_cols(x, y, if V::DIM == 2 { DVec3::Z } else { z })
}

fn matrix_of(angle: DVec3) -> DMat3 {
    angle.direction().map_or(DMat3::IDENTITY, |axis| DMat3::from_axis_angle(axis, angle.length()))
}
