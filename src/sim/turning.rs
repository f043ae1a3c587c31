//! The components of a body that can turn.
//!
//! A body can turn if it has an [`AngularVelocity`], or is dynamic and [`Rotates`] or is [`Pinned`]. Each
//! tick then writes its [`Rotation`](crate::Rotation) and its `AngularVelocity`, which it is given if it lacks them.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::Kind;
use super::body::{Body, BodyRef};
use super::error::{Fault, IN_RANGE, require};
use crate::dynamics::state::{Mounting, Rotor};
use crate::geometry::{Collider, Spin, Vector, VectorExt, in_range};

/// The greatest angular speed accepted about any axis, in degrees a second. Every turn of a sweep costs time.
pub(crate) const MAX_ANGULAR_SPEED: f64 = 1e9;

/// The least and the greatest moment of inertia accepted: those of the least and greatest masses, a millionth
/// and a million from the centre.
pub(crate) const INERTIA: std::ops::RangeInclusive<f64> = 1e-27..=1e27;

const RADIANS_A_DEGREE: f64 = PI / 180.0;

/// How fast a body turns. A kinematic body keeps to it, and a static one ignores it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AngularVelocity<V>(
    /// Radians a second, as [`Angular`](crate::geometry::Angular) holds them.
    pub(crate) V,
);

impl AngularVelocity<DVec2> {
    /// Degrees a second, anticlockwise.
    pub fn degrees(degrees: f64) -> Self {
        Self::of_degrees(DVec2::new(degrees, 0.0))
    }

    /// Degrees a second, anticlockwise.
    pub fn to_degrees(&self) -> f64 {
        self.in_degrees().x
    }
}

impl AngularVelocity<DVec3> {
    /// Degrees a second about each of the world's axes, right-handed.
    pub fn about(degrees: DVec3) -> Self {
        Self::of_degrees(degrees)
    }

    /// Degrees a second about each of the world's axes, right-handed.
    pub fn to_vector(&self) -> DVec3 {
        self.in_degrees()
    }
}

impl<V: Vector> AngularVelocity<V> {
    pub(crate) fn of_degrees(degrees: V) -> Self {
        Self(degrees * RADIANS_A_DEGREE)
    }

    pub(crate) fn in_degrees(&self) -> V {
        self.0 / RADIANS_A_DEGREE
    }
}

/// How hard a dynamic body is to turn about its [`CentreOfMass`](super::CentreOfMass), or its position if it is
/// [`Pinned`]. By default, as its shape is when uniform and solid. It does not by itself make a body turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inertia<V>(pub(crate) V);

impl Inertia<DVec2> {
    /// The moment of inertia, above zero.
    pub fn moment(moment: f64) -> Self {
        Self(DVec2::splat(moment))
    }
}

impl Inertia<DVec3> {
    /// The moments about the body's own axes, each above zero.
    pub fn moments(moments: DVec3) -> Self {
        Self(moments)
    }
}

/// A steady torque on a dynamic body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Torque<V>(pub(crate) V);

impl Torque<DVec2> {
    /// Anticlockwise.
    pub fn moment(moment: f64) -> Self {
        Self(DVec2::new(moment, 0.0))
    }
}

impl Torque<DVec3> {
    /// About each of the world's axes, right-handed.
    pub fn about(moments: DVec3) -> Self {
        Self(moments)
    }
}

/// Whether contacts can turn a dynamic body. By default they can if it has an [`AngularVelocity`] or a [`Torque`], or is [`Pinned`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotates(pub bool);

/// Marks a dynamic body that turns about its position, which stays put. It swings if its centre of mass is elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pinned;

/// A dynamic body's angular velocity decays as e^(-this × time). Zero by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AngularDamping(pub f64);

impl<V: Vector> Body<V> {
    /// Sets the [`AngularVelocity`].
    pub fn angular_velocity(self, angular_velocity: AngularVelocity<V>) -> Self {
        Self { angular_velocity: Some(angular_velocity), ..self }
    }

    /// Sets a steady [`Torque`].
    pub fn torque(self, torque: Torque<V>) -> Self {
        Self { torque: Some(torque), ..self }
    }

    /// Sets whether it [`Rotates`].
    pub fn rotates(self, rotates: bool) -> Self {
        Self { rotates: Some(Rotates(rotates)), ..self }
    }

    /// Sets the [`Inertia`].
    pub fn inertia(self, inertia: Inertia<V>) -> Self {
        Self { inertia: Some(inertia), ..self }
    }

    /// Makes the body [`Pinned`].
    pub fn pinned(self) -> Self {
        Self { pinned: Some(Pinned), ..self }
    }

    /// Sets the [`AngularDamping`].
    pub fn angular_damping(self, damping: f64) -> Self {
        Self { angular_damping: Some(AngularDamping(damping)), ..self }
    }

    /// The body, with the components that each tick writes if it can turn.
    pub(super) fn completed(mut self) -> Self {
        if self.borrowed().can_turn() {
            self.rotation.get_or_insert_default();
            self.angular_velocity.get_or_insert_default();
        }
        self
    }
}

impl<V: Vector> BodyRef<'_, V> {
    #[inline]
    pub fn can_turn(&self) -> bool {
        self.angular_velocity.is_some() || self.is_turned_by_contacts()
    }

    #[inline]
    pub fn is_turned_by_contacts(&self) -> bool {
        let by_default = self.angular_velocity.is_some() || self.pinned.is_some() || self.torque.is_some();
        self.kind == Kind::Dynamic && self.rotates.map_or(by_default, |rotates| rotates.0)
    }

    #[inline]
    pub fn is_pinned(&self) -> bool {
        self.pinned.is_some() && self.kind == Kind::Dynamic
    }

    /// How it is turned and turning, if it can turn.
    #[inline]
    pub fn spin(&self) -> Option<Spin<V>> {
        let velocity = self.angular_velocity.filter(|_| self.kind != Kind::Static).map_or(V::ZERO, |it| it.0);
        self.can_turn().then(|| Spin::steady(self.rotation.copied().unwrap_or_default(), velocity))
    }

    pub(super) fn mounting(&self, collider: &Collider<V>) -> Mounting {
        let damping = self.angular_damping.filter(|_| self.kind == Kind::Dynamic).map_or(0.0, |it| it.0);
        let (inertia, centre) = (self.inertia_tensor(collider), self.centre(collider).to_3d());
        let torque =
            self.torque.filter(|_| self.is_turned_by_contacts()).map_or(DVec3::ZERO, |it| it.0.to_3d());
        Mounting { inertia, pinned: self.is_pinned(), damping, centre, torque }
    }

    pub(super) fn rotor(&self, collider: &Collider<V>) -> Option<Rotor<V>> {
        Some(Rotor::new(self.spin()?, self.mounting(collider)))
    }

    /// The kinetic energy of its turning, if contacts can change that.
    pub fn turning_energy(&self) -> f64 {
        self.rotor(&Collider::default()).map_or(0.0, |rotor| rotor.energy(rotor.spin.velocity, 0.0))
    }

    pub(super) fn check_turning(&self) -> Result<(), Fault> {
        self.angular_velocity.map_or(Ok(()), check_angular_velocity)?;
        require(self.rotation.is_none_or(|it| it.is_finite()), "rotation", "finite")?;
        let is_inertia = |given: &Inertia<V>| given.0.all(|moment| INERTIA.contains(&moment));
        require(self.inertia.is_none_or(is_inertia), "inertia", "from 1e-27 to 1e27")?;
        require(self.torque.is_none_or(|it| it.0.all(in_range)), "torque", IN_RANGE)?;
        let is_damping = |given: &AngularDamping| given.0 >= 0.0 && in_range(given.0);
        require(self.angular_damping.is_none_or(is_damping), "angular damping", "from 0 to 1e15")?;
        require(!self.is_pinned() || self.is_turned_by_contacts(), "a pinned body", "one that rotates")
    }
}

pub(super) fn check_angular_velocity<V: Vector>(velocity: &AngularVelocity<V>) -> Result<(), Fault> {
    let is_within = velocity.0.all(|part| part.abs() <= MAX_ANGULAR_SPEED * RADIANS_A_DEGREE);
    require(is_within, "angular velocity", "finite and at most 1e9 degrees a second")
}
