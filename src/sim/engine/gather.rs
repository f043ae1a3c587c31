//! Bringing the dense arrays up to date with edits to the world.

use hecs::{Entity, World};

use super::Engine;
use super::layers::Filter;
use super::roster::{Details, Id, Rare, Slot};
use crate::geometry::{Collider, Path, Shape, Vector};
use crate::sim::error::Fault;
use crate::sim::spec::{Components, Spec};
use crate::sim::{EndCause, Name, SimError, Velocity};

pub(super) const NAME_TAKEN: &str = "another body has the same name";

/// How the world differs from the arrays.
#[derive(Default)]
struct Edits {
    changed: Vec<Id>,
    gone: Vec<Id>,
    /// A body with a new name counts as gone and new.
    new: Vec<Entity>,
    /// Bodies that lack a name or a velocity.
    incomplete: Vec<Entity>,
}

impl<V: Vector> Engine<V> {
    /// Takes in every edit. After an error, those that remain are found again by the next call.
    pub fn gather(&mut self, world: &mut World) -> Result<(), SimError> {
        self.kicks.clear();
        let mut edits = self.find_edits(world);
        self.complete(&mut edits.incomplete, world);
        edits.gone.iter().for_each(|&id| self.remove_body(id));
        self.roster.update_order();

        let bodies = world.view_mut::<Components<'_, V>>();
        let spec_of = |entity: Entity| bodies.get(entity).map(Spec::of_components);
        edits.changed.sort_by_key(|&id| self.roster[id].rank);
        let mut moved: Vec<Id> = Vec::new();
        let changed = edits.changed.iter().try_for_each(|&id| {
            let entity = self.roster.details(id).entity;
            let Some(spec) = spec_of(entity) else { return Ok(()) };
            let was_moved = self.update_body(id, &spec).map_err(|fault| invalid(entity, &spec, fault))?;
            moved.extend(was_moved.then_some(id));
            Ok(())
        });
        // Only now, since two bodies that were moved together may still be in contact.
        moved.iter().for_each(|&id| self.review_links(id));
        changed?;

        edits.new.sort_by_key(|&entity| spec_of(entity).and_then(|spec| spec.name));
        self.roster.reserve(edits.new.len());
        let mut specs = edits.new.iter().filter_map(|&entity| Some((entity, spec_of(entity)?)));
        let mut previous = None;
        let added = specs.try_for_each(|(entity, spec)| {
            let is_twin = std::mem::replace(&mut previous, spec.name) == spec.name;
            self.add_body(entity, &spec, is_twin).map_err(|fault| invalid(entity, &spec, fault))
        });
        self.roster.update_order();
        added
    }

    fn find_edits(&self, world: &mut World) -> Edits {
        let (mut edits, mut kept) = (Edits::default(), 0);
        for (entity, components) in world.query_mut::<(Entity, Components<'_, V>)>() {
            let spec = Spec::of_components(components);
            if spec.name.is_none() || spec.velocity.is_none() {
                edits.incomplete.push(entity);
            }
            let Some(id) = self.known_id(entity, &spec) else {
                edits.new.push(entity);
                continue;
            };
            kept += 1;
            if !self.is_current(id, &spec) {
                edits.changed.push(id);
            }
        }
        if kept < self.roster.population() {
            let bodies = world.view_mut::<Components<'_, V>>();
            edits.gone.extend(self.roster.bodies().filter(|&id| {
                let entity = self.roster.details(id).entity;
                bodies
                    .get(entity)
                    .and_then(|found| self.known_id(entity, &Spec::of_components(found)))
                    .is_none()
            }));
        }
        edits
    }

    #[inline]
    fn known_id(&self, entity: Entity, spec: &Spec<'_, V>) -> Option<Id> {
        self.roster.id_of(entity).filter(|&id| Some(&self.roster.details(id).name) == spec.name)
    }

    /// Adds the components that the simulation writes to.
    fn complete(&mut self, entities: &mut [Entity], world: &mut World) {
        entities.sort_by_key(|entity| entity.id());
        for &entity in &*entities {
            // Inserting cannot fail: the entity was just seen.
            if !world.satisfies::<&Name>(entity) {
                let _ = world.insert_one(entity, self.roster.next_number());
            }
            if !world.satisfies::<&Velocity<V>>(entity) {
                let _ = world.insert_one(entity, Velocity(V::ZERO));
            }
        }
    }

    pub fn next_number(&mut self) -> Name {
        self.roster.next_number()
    }

    #[inline]
    fn is_current(&self, id: Id, spec: &Spec<'_, V>) -> bool {
        let details = self.roster.details(id);
        self.is_in_place(id, spec)
            && self.has_shape(id, spec)
            && self.roster[id].path.velocity == spec.true_velocity()
            && details.material == spec.material
            && details.attract() == spec.attract
    }

    /// Whether nothing but the shape could have changed what the body touches.
    #[inline]
    fn is_in_place(&self, id: Id, spec: &Spec<'_, V>) -> bool {
        let slot = &self.roster[id];
        (slot.path.position, slot.kind, slot.sensor) == (spec.position, spec.kind, spec.sensor)
            && self.layers.describes(self.roster.details(id).filter, spec.layer, spec.ignores)
    }

    #[inline]
    fn has_shape(&self, id: Id, spec: &Spec<'_, V>) -> bool {
        let source = self.roster.details(id).rare.as_ref().and_then(|rare| rare.source.as_ref());
        match source {
            Some((shape, rotation)) => shape == spec.shape && rotation.as_ref() == spec.rotation,
            None => shows_its_source(&self.roster[id].collider, spec),
        }
    }

    /// Applies an edit, and returns whether it may have changed what the body touches.
    fn update_body(&mut self, id: Id, spec: &Spec<'_, V>) -> Result<bool, Fault> {
        spec.check()?;
        let (slot, same_shape) = (&self.roster[id], self.has_shape(id, spec));
        let moved = !(same_shape && self.is_in_place(id, spec));
        let (velocity, keeps_contacts) = (slot.path.velocity, slot.supported && slot.kind == spec.kind);
        if !same_shape || slot.kind != spec.kind {
            self.roster[id].collider = spec.collider()?;
        }
        self.describe(id, spec);
        self.roster[id].fresh |= moved;
        if keeps_contacts && velocity != spec.true_velocity() {
            // A jump or a blow must meet the contacts as an event, before they are solved.
            self.roster[id].path.velocity = velocity;
            self.kicks.push((id, spec.true_velocity()));
        }
        self.wake_around(id);
        Ok(moved)
    }

    fn add_body(&mut self, entity: Entity, spec: &Spec<'_, V>, is_twin: bool) -> Result<(), Fault> {
        spec.check()?;
        let name = spec.name.filter(|&name| !is_twin && !self.roster.is_taken(name));
        let id = self.admit(name.ok_or(NAME_TAKEN)?.clone(), spec)?;
        self.roster.embody(id, entity);
        self.roster[id].fresh = true;
        Ok(())
    }

    /// Makes room for a body that is not yet present.
    pub(super) fn admit(&mut self, name: Name, spec: &Spec<'_, V>) -> Result<Id, Fault> {
        let id = self
            .roster
            .admit(Slot::absent(spec.collider()?), Details::new(Entity::DANGLING, name, spec.material));
        self.describe(id, spec);
        Ok(id)
    }

    /// Copies all but the name and the collider.
    fn describe(&mut self, id: Id, spec: &Spec<'_, V>) {
        let filter = self.layers.filter(spec.layer, spec.ignores);
        let slot = &mut self.roster[id];
        (slot.kind, slot.sensor, slot.filtered) = (spec.kind, spec.sensor, filter != Filter::default());
        let source =
            (!shows_its_source(&slot.collider, spec)).then(|| (spec.shape.clone(), spec.rotation.copied()));

        let details = self.roster.details_mut(id);
        (details.material, details.filter) = (spec.material, filter);
        details.rare = (source.is_some() || spec.attract.is_some())
            .then(|| Box::new(Rare { source, attract: spec.attract.cloned(), pull: V::ZERO }));
        self.attracting |= spec.attract.is_some();

        let acceleration = self.free_acceleration(id);
        self.roster[id].path = Path { position: spec.position, velocity: spec.true_velocity(), acceleration };
    }

    /// Ends a body's links and takes it out, between ticks.
    fn remove_body(&mut self, id: Id) {
        self.wake_around(id);
        for link in self.links_in_name_order(id) {
            self.close(link, EndCause::Despawn);
            let other = self.links[link].other(id);
            self.links.remove(link, &mut self.roster);
            self.restore_free_fall(other);
        }
        self.roster.dismiss(id);
    }

    /// Ends the links that an edit has broken, between ticks.
    fn review_links(&mut self, id: Id) {
        for link in self.links_in_name_order(id) {
            self.review_link(link);
            self.restore_free_fall(self.links[link].other(id));
        }
    }

    /// Lets a body that has lost its last support fall, since no solve will visit it.
    fn restore_free_fall(&mut self, id: Id) {
        if !self.roster[id].supported {
            self.roster[id].path.acceleration = self.free_acceleration(id);
        }
    }
}

/// Whether `collider` is plainly the spec's unturned ball or box.
#[inline]
fn shows_its_source<V: Vector>(collider: &Collider<V>, spec: &Spec<'_, V>) -> bool {
    spec.rotation.is_none()
        && match (collider, spec.shape) {
            (Collider::Ball(known), Shape::Ball { radius }) => known == radius,
            (Collider::Box(half), Shape::Box { size }) => *half * 2.0 == *size,
            _ => false,
        }
}

fn invalid<V>(entity: Entity, spec: &Spec<'_, V>, reason: Fault) -> SimError {
    SimError::InvalidBody { entity, name: spec.name.cloned().unwrap_or_else(|| Name::new("")), reason }
}
