//! Turning in either number of dimensions, from quantities in space. A 2D body turns about z.

use carom::glam::{DQuat, DVec2, DVec3};
use carom::{AngularVelocity, Inertia, Rotation, Vector};

use super::random::Random;

pub trait Turn: Vector {
    fn rotation(quaternion: DQuat) -> Rotation<Self>;

    /// From radians a second.
    fn angular_velocity(velocity: DVec3) -> AngularVelocity<Self>;

    /// The same moment about every axis.
    fn inertia(moment: f64) -> Inertia<Self>;

    /// A unit vector that a body can turn about.
    fn any_axis(random: &mut Random) -> DVec3;

    fn in_space(self) -> DVec3 {
        DVec3::from_array(std::array::from_fn(|axis| self.components().get(axis).copied().unwrap_or(0.0)))
    }

    fn from_space(vector: DVec3) -> Self {
        Self::from_fn(|axis| vector[axis])
    }
}

impl Turn for DVec2 {
    fn rotation(quaternion: DQuat) -> Rotation<Self> {
        Rotation::degrees((2.0 * quaternion.z.atan2(quaternion.w)).to_degrees())
    }

    fn angular_velocity(velocity: DVec3) -> AngularVelocity<Self> {
        AngularVelocity::degrees(velocity.z.to_degrees())
    }

    fn inertia(moment: f64) -> Inertia<Self> {
        Inertia::moment(moment)
    }

    fn any_axis(random: &mut Random) -> DVec3 {
        DVec3::Z * (random.fraction() - 0.5).signum()
    }
}

impl Turn for DVec3 {
    fn rotation(quaternion: DQuat) -> Rotation<Self> {
        Rotation::from_quaternion(quaternion)
    }

    fn angular_velocity(velocity: DVec3) -> AngularVelocity<Self> {
        AngularVelocity::about(velocity.map(f64::to_degrees))
    }

    fn inertia(moment: f64) -> Inertia<Self> {
        Inertia::moments(DVec3::splat(moment))
    }

    fn any_axis(random: &mut Random) -> DVec3 {
        random.heading(1.0)
    }
}
