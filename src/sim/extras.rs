//! The components that levels need: ledges, conveyors, balloons and drag.

use super::body::{Body, BodyRef};
use super::error::{Fault, IN_RANGE, require};
use crate::dynamics::state::{Extras, Locks};
use crate::geometry::{MIN_SIZE, Rotation, Shape, ShapeError, Shell, Vector, VectorExt, in_range};

/// Makes a body solid from just one side, in the world's axes.
///
/// A part of it is solid only if its outward normal, where it is first touched, has a positive dot product with this.
/// Otherwise the other body passes, with no event, until it is clear of that part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OneWay<V>(pub V);

/// Friction acts as if the body's surface slid so, as a conveyor's does. It is in the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SurfaceVelocity<V>(pub V);

/// A steady force on a dynamic body's centre of mass, in the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Force<V>(pub V);

/// The share of gravity that a dynamic body feels. 1 by default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GravityScale(pub f64);

/// A dynamic body's velocity decays as e^(-this × time). Zero by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Damping(pub f64);

/// Resists a ball's or a capsule's rolling, and its spinning on the spot, with a torque of up to this times its radius
/// times the normal force. The larger of a pair counts. Zero by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RollingResistance(pub f64);

/// Whether the closed part of a [mesh](Shape::Mesh) has an inside, which overlaps whatever is in it. By default
/// only a [`Sensor`](super::Sensor) has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solid(pub bool);

/// The axes of the world along or about which a dynamic body may not move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locked(pub Vec<Lock>);

/// One of those. 2D has only `MoveX`, `MoveY` and `TurnZ`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Lock {
    MoveX,
    MoveY,
    MoveZ,
    TurnX,
    TurnY,
    TurnZ,
}

impl Lock {
    pub(crate) fn exists_in<V: Vector>(self) -> bool {
        V::DIM == 3 || matches!(self, Self::MoveX | Self::MoveY | Self::TurnZ)
    }
}

impl Locked {
    /// Whether each axis is locked against moving, and each against turning.
    pub(crate) fn axes(&self) -> Locks {
        let mut axes = Locks::default();
        self.0.iter().for_each(|&lock| axes.as_flattened_mut()[lock as usize] = true);
        axes
    }

    /// The same as the core has them. In 2D, its one axis of turning comes first.
    fn locks<V: Vector>(&self) -> Locks {
        let [moves, turns] = self.axes();
        [moves, if V::DIM == 2 { [turns[2], false, false] } else { turns }]
    }
}

impl Solid {
    /// Whether a body is a mesh that has an inside, as far as it is closed.
    #[inline]
    pub(super) fn fills<V>(given: Option<&Self>, shape: &Shape<V>, is_sensor: bool) -> bool {
        matches!(shape, Shape::Mesh { .. }) && given.map_or(is_sensor, |solid| solid.0)
    }
}

impl<V: Vector> Body<V> {
    /// Sets whether its mesh is [`Solid`].
    pub fn solid(self, solid: bool) -> Self {
        Self { solid: Some(Solid(solid)), ..self }
    }

    /// Sets the axes on which it is [`Locked`].
    pub fn locked(self, locks: &[Lock]) -> Self {
        Self { locked: Some(Locked(locks.into())), ..self }
    }

    /// Makes the body [`OneWay`].
    pub fn one_way(self, side: V) -> Self {
        Self { one_way: Some(OneWay(side)), ..self }
    }

    /// Sets the [`SurfaceVelocity`].
    pub fn surface_velocity(self, velocity: V) -> Self {
        Self { surface_velocity: Some(SurfaceVelocity(velocity)), ..self }
    }

    /// Sets a steady [`Force`].
    pub fn force(self, force: V) -> Self {
        Self { force: Some(Force(force)), ..self }
    }

    /// Sets the [`GravityScale`].
    pub fn gravity_scale(self, scale: f64) -> Self {
        Self { gravity_scale: Some(GravityScale(scale)), ..self }
    }

    /// Sets the [`Damping`].
    pub fn damping(self, damping: f64) -> Self {
        Self { damping: Some(Damping(damping)), ..self }
    }

    /// Sets the [`RollingResistance`].
    pub fn rolling_resistance(self, resistance: f64) -> Self {
        Self { rolling_resistance: Some(RollingResistance(resistance)), ..self }
    }
}

impl<V: Vector> BodyRef<'_, V> {
    #[inline]
    pub fn extras(&self) -> Extras {
        let none = Extras::NONE;
        Extras {
            one_way: self.one_way.map(|side| side.0.to_3d()),
            surface_velocity: self.surface_velocity.map_or(none.surface_velocity, |it| it.0.to_3d()),
            gravity_scale: self.gravity_scale.map_or(none.gravity_scale, |it| it.0),
            acceleration: self.force.map_or(none.acceleration, |it| it.0.to_3d() / self.mass.0),
            damping: self.damping.map_or(none.damping, |it| it.0),
            rolling_resistance: self.rolling_resistance.map_or(none.rolling_resistance, |it| it.0),
            locks: self.locked.map_or(none.locks, Locked::locks::<V>),
        }
    }

    #[inline]
    pub fn is_filled(&self) -> bool {
        Solid::fills(self.solid, self.shape, self.sensor.is_some())
    }

    /// What bounds the inside of a valid mesh that [is filled](Self::is_filled).
    pub fn shell(&self, rotation: &Rotation<V>) -> Result<Option<Shell<V>>, ShapeError> {
        if !self.is_filled() {
            return Ok(None);
        }
        match Shell::of(self.shape, rotation) {
            None if self.solid.is_some() => Err(ShapeError::NotClosed),
            shell => Ok(shell),
        }
    }

    pub(super) fn check_extras(&self) -> Result<(), Fault> {
        let Extras {
            one_way,
            surface_velocity,
            gravity_scale,
            acceleration,
            damping,
            rolling_resistance,
            ..
        } = self.extras();
        let mut locks = self.locked.iter().flat_map(|locked| &locked.0);
        require(locks.all(|lock| lock.exists_in::<V>()), "a lock in 2D", "`MoveX`, `MoveY` or `TurnZ`")?;
        let is_direction = |side: glam::DVec3| side.all(in_range) && side.max_norm() >= MIN_SIZE;
        require(one_way.is_none_or(is_direction), "a one-way body's side", "finite and not zero")?;
        require(surface_velocity.all(in_range), "surface velocity", IN_RANGE)?;
        require(in_range(gravity_scale), "gravity scale", IN_RANGE)?;
        require(acceleration.all(in_range), "force over mass", IN_RANGE)?;
        require(
            rolling_resistance >= 0.0 && in_range(rolling_resistance),
            "rolling resistance",
            "from 0 to 1e15",
        )?;
        require(damping >= 0.0 && in_range(damping), "damping", "from 0 to 1e15")
    }
}
