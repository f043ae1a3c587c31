//! A builder for a body's components.

use hecs::EntityBuilder;

use super::{Attract, Friction, Ignores, Kind, Layer, Mass, Name, Position, Restitution, Sensor, Velocity};
use crate::geometry::{Rotation, Shape, Vector};

/// A description of one body, to be spawned. It starts as a still, elastic, dynamic solid of mass 1
/// at the origin.
#[derive(Clone, Debug)]
#[must_use]
pub struct Body<V> {
    pub(crate) name: Option<Name>,
    pub(crate) shape: Shape<V>,
    pub(crate) position: V,
    pub(crate) velocity: V,
    pub(crate) rotation: Option<Rotation<V>>,
    pub(crate) kind: Kind,
    pub(crate) mass: Mass,
    pub(crate) restitution: Restitution,
    pub(crate) friction: Friction,
    pub(crate) sensor: bool,
    pub(crate) layer: Option<Layer>,
    pub(crate) ignores: Ignores,
    pub(crate) attract: Option<Attract>,
}

impl<V: Vector> Body<V> {
    /// A body of any shape.
    pub fn new(shape: Shape<V>) -> Self {
        Self {
            name: None,
            shape,
            position: V::ZERO,
            velocity: V::ZERO,
            rotation: None,
            kind: Kind::default(),
            mass: Mass::default(),
            restitution: Restitution::default(),
            friction: Friction::default(),
            sensor: false,
            layer: None,
            ignores: Ignores::default(),
            attract: None,
        }
    }

    /// A disc or a sphere.
    pub fn ball(radius: f64) -> Self {
        Self::new(Shape::Ball { radius })
    }

    /// A box with the given full widths.
    pub fn cuboid(size: V) -> Self {
        Self::new(Shape::Box { size })
    }

    /// Sets the [`Name`]. Without one the body is `#N`, in spawn order.
    pub fn name(self, name: impl Into<Name>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the [`Position`].
    pub fn position(self, position: V) -> Self {
        Self { position, ..self }
    }

    /// Sets the [`Velocity`].
    pub fn velocity(self, velocity: V) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the [`Rotation`].
    pub fn rotation(self, rotation: Rotation<V>) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// Sets the [`Kind`].
    pub fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Sets the [`Mass`].
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Mass(mass), ..self }
    }

    /// Sets the [`Restitution`].
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution: Restitution(restitution), ..self }
    }

    /// Sets the [`Friction`].
    pub fn friction(self, friction: f64) -> Self {
        Self { friction: Friction(friction), ..self }
    }

    /// Makes the body a [`Sensor`].
    pub fn sensor(self) -> Self {
        Self { sensor: true, ..self }
    }

    /// Sets the [`Layer`].
    pub fn layer(self, layer: impl Into<String>) -> Self {
        Self { layer: Some(Layer(layer.into())), ..self }
    }

    /// Adds a layer to those that the body [`Ignores`].
    pub fn ignore(mut self, layer: impl Into<String>) -> Self {
        self.ignores.0.push(layer.into());
        self
    }

    /// Sets what the body is drawn to.
    pub fn attract(self, attract: Attract) -> Self {
        Self { attract: Some(attract), ..self }
    }

    /// Adds the components to `entity`, leaving out the optional ones that were not set.
    pub(super) fn add_to(self, entity: &mut EntityBuilder) {
        let motion = (Position(self.position), Velocity(self.velocity), self.kind);
        entity.add(self.shape).add_bundle(motion).add_bundle((self.mass, self.restitution, self.friction));
        add_if_some(entity, self.name);
        add_if_some(entity, self.rotation);
        add_if_some(entity, self.sensor.then_some(Sensor));
        add_if_some(entity, self.layer);
        add_if_some(entity, Some(self.ignores).filter(|ignores| !ignores.0.is_empty()));
        add_if_some(entity, self.attract);
    }
}

fn add_if_some(entity: &mut EntityBuilder, component: Option<impl hecs::Component>) {
    if let Some(component) = component {
        entity.add(component);
    }
}
