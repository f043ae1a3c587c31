//! How much a body weighs, and where.

use super::body::{Body, BodyRef};
use super::{Kind, Mass};
use crate::geometry::{Collider, Tensor, Vector, volume_of};

/// The point that a free dynamic body turns about, and that gravity pulls on, in the body's own axes.
///
/// Without it, that is the centroid of the shape, or the body's position if it has an [`Inertia`](super::Inertia).
/// A free body's [`Velocity`](super::Velocity) and inertia are those of this point, while its
/// [`Position`](super::Position) stays the origin of its shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CentreOfMass<V>(pub V);

impl<V: Vector> Body<V> {
    /// Sets the [`CentreOfMass`].
    pub fn centre_of_mass(self, centre: V) -> Self {
        Self { centre_of_mass: Some(CentreOfMass(centre)), ..self }
    }

    /// Sets the [`Mass`] to this much for each unit of the shape's area, or in 3D of its volume.
    pub fn density(mut self, density: f64) -> Self {
        self.density = Some(density);
        self.weigh();
        self
    }

    /// Gives it the mass that its density, if it has one, gives to the shape that it has now.
    pub(super) fn weigh(&mut self) {
        self.mass = self.density.map_or(self.mass, |density| Mass(density * volume_of(&self.shape)));
    }

    /// The body with every length multiplied by `factor`. Its mass follows only if it has a density.
    pub(crate) fn scaled(&self, factor: f64) -> Self {
        let centre_of_mass = self.centre_of_mass.map(|centre| CentreOfMass(centre.0 * factor));
        Self { shape: self.shape.scaled(factor), centre_of_mass, ..self.clone() }
    }
}

/// A `collider` here only remembers what has been worked out of the body's shape. A point remembers nothing.
impl<V: Vector> BodyRef<'_, V> {
    /// The centre of mass in its own axes, where that matters: only to a dynamic body that can turn.
    pub fn centre(&self, collider: &Collider<V>) -> V {
        match self.centre_of_mass {
            _ if self.kind != Kind::Dynamic || !self.can_turn() => V::ZERO,
            Some(given) => given.0,
            None if self.inertia.is_some() => V::ZERO,
            None => collider.mass_properties(self.shape).centroid,
        }
    }

    /// The point that it turns about, in its own axes.
    pub fn pivot(&self, collider: &Collider<V>) -> V {
        if self.is_pinned() { V::ZERO } else { self.centre(collider) }
    }

    /// Where its centre of mass is in the world.
    pub fn centre_in_world(&self) -> V {
        self.position + self.rotation.copied().unwrap_or_default().apply(self.centre(&Collider::default()))
    }

    /// About its pivot, in its own axes. It is zero if contacts cannot turn it.
    pub(super) fn inertia_tensor(&self, collider: &Collider<V>) -> Tensor {
        match self.inertia {
            _ if !self.is_turned_by_contacts() => Tensor::ZERO,
            Some(given) => Tensor::of_moments(given.0),
            None => {
                let centre = self.centre(collider);
                let central = collider.mass_properties(self.shape).inertia_about(centre);
                central.plus(Tensor::of_point(centre - self.pivot(collider))).scaled(self.mass.0)
            }
        }
    }
}
