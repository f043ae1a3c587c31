//! A body's components, borrowed and with defaults filled in, wherever they are kept.

use super::error::{Fault, IN_RANGE, require};
use super::{
    Attract, Body, Friction, Ignores, Kind, Layer, Mass, Name, Position, Restitution, Sensor, Velocity,
};
use crate::geometry::{Collider, Rotation, Shape, ShapeError, Vector, VectorExt, in_range};

/// The least mass accepted. With the greatest, it keeps every impulse far from overflow.
const MIN_MASS: f64 = 1e-15;

/// Everything that makes an entity a body, as a hecs query.
pub(super) type Components<'a, V> = (
    (&'a Position<V>, &'a Shape<V>, Option<&'a Name>, Option<&'a Velocity<V>>, Option<&'a Rotation<V>>),
    (Option<&'a Kind>, Option<&'a Mass>, Option<&'a Restitution>, Option<&'a Friction>),
    (Option<&'a Sensor>, Option<&'a Layer>, Option<&'a Ignores>, Option<&'a Attract>),
);

pub(super) struct Spec<'a, V> {
    pub name: Option<&'a Name>,
    pub shape: &'a Shape<V>,
    pub rotation: Option<&'a Rotation<V>>,
    pub position: V,
    pub velocity: Option<V>,
    pub kind: Kind,
    pub sensor: bool,
    pub material: Material,
    pub layer: Option<&'a Layer>,
    pub ignores: &'a [String],
    pub attract: Option<&'a Attract>,
}

/// How a body answers a push.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Material {
    pub mass: f64,
    pub restitution: f64,
    pub friction: f64,
}

impl Material {
    pub fn check(&self) -> Result<(), Fault> {
        require(self.mass >= MIN_MASS && in_range(self.mass), "mass", "from 1e-15 to 1e15")?;
        require((0.0..=1.0).contains(&self.restitution), "restitution", "from 0 to 1")?;
        require(self.friction >= 0.0 && in_range(self.friction), "friction", "from 0 to 1e15")
    }
}

impl<'a, V: Vector> Spec<'a, V> {
    #[inline]
    pub fn of_components(components: Components<'a, V>) -> Self {
        let ((position, shape, name, velocity, rotation), physics, rules) = components;
        let ((kind, mass, restitution, friction), (sensor, layer, ignores, attract)) = (physics, rules);
        Self {
            name,
            shape,
            rotation,
            position: position.0,
            velocity: velocity.map(|velocity| velocity.0),
            kind: kind.copied().unwrap_or_default(),
            sensor: sensor.is_some(),
            material: Material {
                mass: mass.copied().unwrap_or_default().0,
                restitution: restitution.copied().unwrap_or_default().0,
                friction: friction.copied().unwrap_or_default().0,
            },
            layer,
            ignores: ignores.map_or(&[], |ignores| &ignores.0),
            attract,
        }
    }

    pub fn of_body(body: &'a Body<V>) -> Self {
        Self {
            name: body.name.as_ref(),
            shape: &body.shape,
            rotation: body.rotation.as_ref(),
            position: body.position,
            velocity: Some(body.velocity),
            kind: body.kind,
            sensor: body.sensor,
            material: Material {
                mass: body.mass.0,
                restitution: body.restitution.0,
                friction: body.friction.0,
            },
            layer: body.layer.as_ref(),
            ignores: &body.ignores.0,
            attract: body.attract.as_ref(),
        }
    }

    /// The velocity that the body moves with, which a static one never does.
    #[inline]
    pub fn true_velocity(&self) -> V {
        self.velocity.filter(|_| self.kind != Kind::Static).unwrap_or(V::ZERO)
    }

    /// Checks everything but the shape.
    pub fn check(&self) -> Result<(), Fault> {
        let is_plain = |name: &Name| !name.stem().is_empty() && !name.stem().contains('*');
        require(self.name.is_none_or(is_plain), "a name", "text that is not empty and has no `*`")?;
        require(self.position.all(in_range), "position", IN_RANGE)?;
        require(self.velocity.is_none_or(|velocity| velocity.all(in_range)), "velocity", IN_RANGE)?;
        require(self.attract.is_none_or(|attract| in_range(attract.strength)), "strength", IN_RANGE)?;
        self.material.check()
    }

    /// Checks and compiles the shape.
    pub fn collider(&self) -> Result<Collider<V>, Fault> {
        let collider = Collider::new(self.shape, &self.rotation.copied().unwrap_or_default());
        let allowed = |collider: Collider<V>| match collider.is_concave() && self.kind != Kind::Static {
            true => Err(ShapeError::ConcaveMoves),
            false if self.kind == Kind::Dynamic => Ok(collider.thickened()),
            false => Ok(collider),
        };
        collider.and_then(allowed).map_err(|error| error.to_string())
    }
}
