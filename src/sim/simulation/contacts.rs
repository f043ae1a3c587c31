//! What one body touches.

use hecs::Entity;

use super::Simulation;
use crate::dynamics::state::{BodyId, State};
use crate::dynamics::touches::Touch;
use crate::geometry::Vector;

/// A place where a body touches another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<V> {
    /// The other body, or a wall of the arena.
    pub entity: Entity,
    /// Where; the middle of the patch where flats meet.
    pub point: V,
    /// The unit vector from the other body towards the one that was asked about. A floor's points up.
    pub normal: V,
    /// The force on the body that was asked about, friction included. It is zero for an overlap.
    pub force: V,
    /// The momentum that it has given that body over the last tick, by hits and by forces. It is zero for an overlap too.
    pub impulse: V,
}

impl<V: Vector> Simulation<V> {
    /// Each place where a body is in lasting contact, as the last step left it, in the name order of the others.
    ///
    /// A floor and a wall of one body are two places, and its parts that face the same way are one. A bounce is
    /// over at once, so it is only among the [`events`](Self::events).
    pub fn contacts(&self, entity: Entity) -> impl Iterator<Item = Contact<V>> + use<V> {
        self.places(entity, State::resting_places)
    }

    /// The same for what the body has entered and not yet left, such as a sensor. Each is at its deepest place.
    pub fn overlaps(&self, entity: Entity) -> impl Iterator<Item = Contact<V>> + use<V> {
        self.places(entity, State::overlapping_places)
    }

    fn places(
        &self,
        entity: Entity,
        find: fn(&State<V>, BodyId) -> Vec<Touch<V>>,
    ) -> std::vec::IntoIter<Contact<V>> {
        let id = self.scene.id_of(entity).filter(|_| self.world.contains(entity));
        let named = |Touch { other, point, normal, force, impulse }: Touch<V>| {
            let entity = self.scene.registry.of(other).entity;
            self.world.contains(entity).then_some(Contact { entity, point, normal, force, impulse })
        };
        let touches = id.into_iter().flat_map(|id| find(&self.scene.core.state, id));
        touches.filter_map(named).collect::<Vec<Contact<V>>>().into_iter()
    }
}
