//! A body's components, listed once: to build them, to spawn them and to read them back.

use std::any::{TypeId, type_name};
use std::fmt;
use std::sync::Arc;

use hecs::{Component, Entity, EntityBuilder};

use super::columns::{Saver, saver};
use super::error::{Fault, IN_RANGE, check_material, require};
use super::stamp::Stamp;
use super::{
    AngularDamping, AngularVelocity, Attract, CentreOfMass, Character, Damping, Force, Friction,
    GravityScale, Hooked, Ignores, IgnoresEntities, Inertia, Kind, Layer, Locked, Mass, Name, OneWay, Pinned,
    Position, Restitution, RollingResistance, Rotates, Sensor, Solid, SurfaceVelocity, Torque, Velocity,
};
use crate::dynamics::state::{Filter, Material, Properties};
use crate::geometry::{Collider, Rotation, Shape, ShapeError, Vector, VectorExt, in_range};

/// A component of the user's own, which a body is spawned with.
#[derive(Clone)]
pub(crate) struct Luggage {
    id: TypeId,
    name: &'static str,
    add_to: Arc<dyn Fn(&mut EntityBuilder) + Send + Sync>,
}

impl fmt::Debug for Luggage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Declares [`Body`], [`BodyRef`] and [`Components`], and the copying between them. A `defaulted`
/// component is always spawned, and reads as its default when it is missing. An `optional` one may be
/// left out. A hecs query holds at most 15 in a group.
macro_rules! components {
    (defaulted { $($field:ident: $Field:ty,)* } $(optional { $($option:ident: $Option:ty,)* })*) => {
        /// A description of one body, to be spawned. It starts as a still, elastic, dynamic solid of
        /// mass 1 at the origin.
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct Body<V> {
            pub(crate) shape: Shape<V>,
            pub(crate) position: V,
            /// What its mass follows, if its shape changes before it is spawned.
            pub(crate) density: Option<f64>,
            pub(crate) luggage: Vec<Luggage>,
            $(pub(crate) $field: $Field,)*
            $($(pub(crate) $option: Option<$Option>,)*)*
        }

        /// A body's components, borrowed from a [`Body`] or from the world.
        pub(crate) struct BodyRef<'a, V> {
            pub shape: &'a Shape<V>,
            pub position: V,
            $(pub $field: $Field,)*
            $($(pub $option: Option<&'a $Option>,)*)*
        }

        /// Everything that makes an entity a body, as a hecs query.
        pub(crate) type Components<'a, V> =
            (&'a Shape<V>, &'a Position<V>, ($(Option<&'a $Field>,)*), $(($(Option<&'a $Option>,)*),)*);

        /// What saves each of those components but the shape.
        pub(super) fn savers<V: Vector>() -> Vec<Saver> {
            vec![saver::<Stamp>, saver::<Position<V>>, $(saver::<$Field>,)* $($(saver::<$Option>,)*)*]
        }

        /// Whether a type is one of those components, or the shape.
        pub(super) fn is_of_body<V: Vector>(id: TypeId) -> bool {
            let own = [TypeId::of::<Shape<V>>(), TypeId::of::<Position<V>>(), $(TypeId::of::<$Field>(),)* $($(TypeId::of::<$Option>(),)*)*];
            own.contains(&id)
        }

        impl<V: Vector> Body<V> {
            /// A body of any shape.
            pub fn new(shape: Shape<V>) -> Self {
                Self { shape, position: V::ZERO, density: None, luggage: Vec::new(), $($field: Default::default(),)* $($($option: None,)*)* }
            }

            pub(crate) fn borrowed(&self) -> BodyRef<'_, V> {
                let Self { shape, position, $($field,)* $($($option,)*)* .. } = self;
                BodyRef { shape, position: *position, $($field: *$field,)* $($($option: $option.as_ref(),)*)* }
            }

            pub(super) fn add_to(self, entity: &mut EntityBuilder, stamp: Stamp) -> &mut EntityBuilder {
                let body = self.completed();
                $($(body.$option.map(|component| entity.add(component));)*)*
                entity.add(stamp).add(body.shape).add(Position(body.position))$(.add(body.$field))*;
                body.luggage.iter().for_each(|component| (component.add_to)(entity));
                entity
            }
        }

        impl<'a, V: Vector> BodyRef<'a, V> {
            #[inline]
            pub fn new((shape, position, ($($field,)*), $(($($option,)*),)*): Components<'a, V>) -> Self {
                Self { shape, position: position.0, $($field: $field.copied().unwrap_or_default(),)* $($($option,)*)* }
            }

            pub fn to_body(&self) -> Body<V> {
                let Self { shape, position, $($field,)* $($($option,)*)* } = *self;
                Body { shape: shape.clone(), position, density: None, luggage: Vec::new(), $($field,)* $($($option: $option.cloned(),)*)* }
            }
        }
    };
}

components! {
    defaulted {
        velocity: Velocity<V>,
        kind: Kind,
        mass: Mass,
        restitution: Restitution,
        friction: Friction,
    }
    optional {
        name: Name,
        rotation: Rotation<V>,
        sensor: Sensor,
        layer: Layer,
        ignores: Ignores,
        attract: Attract,
        one_way: OneWay<V>,
        surface_velocity: SurfaceVelocity<V>,
        gravity_scale: GravityScale,
        damping: Damping,
        rolling_resistance: RollingResistance,
        solid: Solid,
    }
    optional {
        angular_velocity: AngularVelocity<V>,
        rotates: Rotates,
        inertia: Inertia<V>,
        centre_of_mass: CentreOfMass<V>,
        pinned: Pinned,
        angular_damping: AngularDamping,
        locked: Locked,
        force: Force<V>,
        torque: Torque<V>,
        hooked: Hooked,
        ignores_entities: IgnoresEntities,
        character: Character<V>,
    }
}

impl<V: Vector> Body<V> {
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
        Self { velocity: Velocity(velocity), ..self }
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
        Self { mass: Mass(mass), density: None, ..self }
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
        Self { sensor: Some(Sensor), ..self }
    }

    /// Sets the [`Layer`].
    pub fn layer(self, layer: impl Into<String>) -> Self {
        Self { layer: Some(Layer(layer.into())), ..self }
    }

    /// Adds a layer to those that the body [`Ignores`].
    pub fn ignore(mut self, layer: impl Into<String>) -> Self {
        self.ignores.get_or_insert_default().0.push(layer.into());
        self
    }

    /// Adds a body to those that it [ignores](IgnoresEntities).
    pub fn ignore_entity(mut self, entity: Entity) -> Self {
        self.ignores_entities.get_or_insert_default().0.push(entity);
        self
    }

    /// Makes the body [`Hooked`].
    pub fn hooked(self) -> Self {
        Self { hooked: Some(Hooked), ..self }
    }

    /// Adds a component of your own, which the body has from the instant that it is spawned.
    pub fn with<T: Component + Clone>(mut self, component: T) -> Self {
        let add_to = Arc::new(move |entity: &mut EntityBuilder| _ = entity.add(component.clone()));
        self.luggage.push(Luggage { id: TypeId::of::<T>(), name: type_name::<T>(), add_to });
        self
    }

    /// Checks one that is to be spawned inside a tick, when its entity is not read.
    pub(super) fn check_scheduled(&self) -> Result<(), Fault> {
        if let Some(own) = self.luggage.iter().find(|it| is_of_body::<V>(it.id)) {
            return Err(format!(
                "`with` is for components of your own; give `{own:?}` through its own method"
            ));
        }
        self.borrowed().check().and(self.borrowed().collider().map(drop).map_err(|error| error.to_string()))
    }

    /// Sets what the body is drawn to.
    pub fn attract(self, attract: Attract) -> Self {
        Self { attract: Some(attract), ..self }
    }
}

impl<V: Vector> BodyRef<'_, V> {
    /// The velocity that the body moves with, which a static or a pinned one never does.
    #[inline]
    pub(super) fn true_velocity(&self) -> V {
        if self.kind == Kind::Static || self.is_pinned() { V::ZERO } else { self.velocity.0 }
    }

    #[inline]
    pub(super) fn properties(&self, filter: Filter) -> Properties {
        let material =
            Material { mass: self.mass.0, restitution: self.restitution.0, friction: self.friction.0 };
        let (sensor, attracted) = (self.sensor.is_some(), self.attract.is_some());
        let (hooked, is_character) = (self.hooked.is_some(), self.character.is_some());
        Properties {
            kind: self.kind,
            sensor,
            material,
            filter,
            attracted,
            hooked,
            is_character,
            extras: self.extras(),
        }
    }

    /// Checks everything but the shape.
    pub(super) fn check(&self) -> Result<(), Fault> {
        let is_plain = |name: &Name| !name.stem().is_empty() && !name.stem().contains('*');
        require(self.name.is_none_or(is_plain), "a name", "text that is not empty and has no `*`")?;
        require(self.position.all(in_range), "position", IN_RANGE)?;
        require(self.velocity.0.all(in_range), "velocity", IN_RANGE)?;
        require(self.attract.is_none_or(|attract| in_range(attract.strength)), "strength", IN_RANGE)?;
        require(self.centre_of_mass.is_none_or(|it| it.0.all(in_range)), "centre of mass", IN_RANGE)?;
        self.check_turning()?;
        check_material(&self.properties(Filter::default()).material)?;
        self.check_extras()?;
        self.check_character()
    }

    #[inline]
    pub(super) fn check_character(&self) -> Result<(), Fault> {
        self.character.map_or(Ok(()), |character| character.check(self.kind))
    }

    #[inline]
    pub(super) fn ignored_entities(&self) -> &[Entity] {
        self.ignores_entities.map_or(&[], |it| &it.0)
    }

    /// Checks and compiles the shape, with the point that the body turns about as its origin.
    pub(super) fn collider(&self) -> Result<Collider<V>, ShapeError> {
        let rotation = self.fixed_rotation().copied().unwrap_or_default();
        let compile = if self.kind == Kind::Dynamic { Collider::dynamic } else { Collider::new };
        let mut collider = compile(self.shape, &rotation)?;
        if let Some(pivot) = Some(self.pivot(&collider)).filter(|&pivot| pivot != V::ZERO) {
            collider = compile(&self.shape.moved(-pivot), &rotation)?;
        }
        let collider = collider.filled(self.shell(&rotation)?);
        Ok(if self.can_turn() { collider.turning() } else { collider })
    }

    /// The rotation that is compiled into its collider. That of a body that can turn is not.
    #[inline]
    pub(super) fn fixed_rotation(&self) -> Option<&Rotation<V>> {
        self.rotation.filter(|_| !self.can_turn())
    }

    /// Whether the body is an unturned ball or box, and `collider` is that.
    #[inline]
    pub(super) fn is_plainly(&self, collider: &Collider<V>) -> bool {
        self.fixed_rotation().is_none() && collider.is_plainly(self.shape)
    }
}
