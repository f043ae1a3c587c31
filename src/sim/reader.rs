//! Reading the world with no way to edit it.

use std::fmt;

use hecs::{Component, ComponentError, Entity, Query, QueryBorrow, QueryShared, Ref, World};

/// The entities, to be read. [`Simulation::read`](crate::Simulation::read) gives one.
///
/// Its methods are those of a hecs [`World`], for shared borrows alone.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub(super) &'a World);

impl<'a> Reader<'a> {
    /// One component of an entity.
    ///
    /// # Errors
    /// If there is no such entity, or it lacks the component.
    pub fn get<T: Component>(self, entity: Entity) -> Result<Ref<'a, T>, ComponentError> {
        self.0.get::<&T>(entity)
    }

    /// The entities that match a query.
    ///
    /// ```compile_fail
    /// # use carom::{glam::DVec2, Position, Settings, Simulation};
    /// # let simulation = Simulation::<DVec2>::new(Settings::default()).unwrap();
    /// simulation.read().query::<&mut Position<DVec2>>();
    /// ```
    pub fn query<Q: Query + QueryShared>(self) -> QueryBorrow<'a, Q> {
        self.0.query()
    }

    /// Whether the entity exists.
    pub fn contains(self, entity: Entity) -> bool {
        self.0.contains(entity)
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("entities", &self.0.len()).finish()
    }
}
