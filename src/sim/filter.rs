//! Choosing what a cast may meet.

use std::fmt;

use hecs::Entity;

use super::targets::Target;
use crate::geometry::Vector;

/// The bodies that a cast may meet. It starts with all of them, and each method leaves some out.
///
/// ```
/// # let hero = carom::hecs::Entity::DANGLING;
/// let underfoot = carom::Filter::new().solids().except(hero).layers(&["ground", "lifts"]);
/// ```
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Filter<'a> {
    solids: bool,
    except: Option<Entity>,
    layers: Option<&'a [&'a str]>,
    test: Option<&'a dyn Fn(Entity) -> bool>,
}

impl<'a> Filter<'a> {
    /// Every body, and the arena's walls.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out sensors, and a [`OneWay`](crate::OneWay) body where it is not solid.
    pub fn solids(self) -> Self {
        Self { solids: true, ..self }
    }

    /// Leaves out one entity, such as the one that casts.
    pub fn except(self, entity: Entity) -> Self {
        Self { except: Some(entity), ..self }
    }

    /// Keeps to the bodies on these layers. The arena's walls are on `"default"`.
    pub fn layers(self, layers: &'a [&'a str]) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Keeps to the entities that pass a `test`.
    pub fn when(self, test: &'a dyn Fn(Entity) -> bool) -> Self {
        Self { test: Some(test), ..self }
    }

    pub(super) fn admits<V: Vector>(&self, target: &Target<'_, V>) -> bool {
        !(self.solids && target.sensor)
            && self.except != Some(target.entity)
            && self.layers.is_none_or(|layers| layers.contains(&&*target.layer))
            && self.test.is_none_or(|test| test(target.entity))
    }

    pub(super) fn admits_along<V: Vector>(&self, target: &Target<'_, V>, outwards: V) -> bool {
        !self.solids || target.extras.is_solid(outwards)
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solids, except, layers, .. } = self;
        let mut fields = f.debug_struct("Filter");
        fields.field("solids", solids).field("except", except).field("layers", layers).finish_non_exhaustive()
    }
}
