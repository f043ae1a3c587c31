//! Keeping the core and the hecs world in step: edits go in, and motion comes out.

use hecs::{Entity, World};

use super::body::{BodyRef, Components};
use super::error::{Fault, NAME_TAKEN};
use super::report::Report;
use super::scene::Scene;
use super::stamp::Stamp;
use super::{AngularVelocity, Name, Position, SimError, Velocity, joints};
use crate::dynamics::events::edits;
use crate::dynamics::state::{BodyId, Rotor};
use crate::geometry::{Rotation, Shape, Spin, Vector};

/// How the world differs from the core.
#[derive(Default)]
struct Edits {
    changed: Vec<BodyId>,
    gone: Vec<BodyId>,
    /// A body with a new name or stamp counts as gone and new.
    new: Vec<Entity>,
}

/// Writes where some bodies are, and how they move, to their components.
pub(super) fn write_motion<V: Vector>(scene: &Scene<V>, world: &World, ids: &[BodyId]) {
    let mut view = world.view::<(&mut Position<V>, &mut Velocity<V>)>();
    for &id in ids {
        let body = &scene.core.state.bodies[id];
        if let Some((position, velocity)) =
            view.get_mut(scene.registry.of(id).entity).filter(|_| body.present)
        {
            (position.0, velocity.0) = (scene.core.state.bodies.origin(id), body.path.velocity);
        }
    }
    let bodies = &scene.core.state.bodies;
    let mut view = world.view::<(&mut Rotation<V>, &mut AngularVelocity<V>)>();
    for &id in ids.iter().filter(|&&id| bodies.have_rotors() && bodies[id].present) {
        if let Some(rotor) = bodies.rotor(id)
            && let Some((rotation, velocity)) = view.get_mut(scene.registry.of(id).entity)
        {
            (*rotation, velocity.0) = (rotor.spin.rotation, rotor.spin.velocity);
        }
    }
}

/// Takes in every edit. If all are `known` to be spawns and despawns of some entities, no others are looked at.
/// After an error, those that remain are found again by the next call.
pub(super) fn read_edits<V: Vector>(
    scene: &mut Scene<V>,
    world: &mut World,
    known: Option<&[Entity]>,
    report: &mut Report<V>,
) -> Result<(), SimError> {
    scene.new_velocities.clear();
    scene.is_indexed = false;
    if known.is_none() {
        joints::complete(scene, world);
    }
    let Edits { mut changed, gone, mut new } = match known {
        Some(entities) => find_turnover(scene, world, entities),
        None => find_edits(scene, world),
    };
    complete(scene, world);
    complete_turning::<V>(
        world,
        changed.iter().map(|&id| scene.registry.of(id).entity).chain(new.iter().copied()),
    );
    scene.restore_walls(world);
    scene.strays.look::<V>(world, &mut report.warnings);
    for id in gone {
        edits::remove(&mut scene.core.context(), id);
        dismiss(scene, world, id);
    }
    report.take_journal(&mut scene.core, &scene.registry);
    joints::despawn_removed(scene, world, report);
    scene.update_order();

    let (view, stamps) = (world.view::<Components<'_, V>>(), world.view::<&Stamp>());
    let read = |entity: Entity| view.get(entity).map(BodyRef::new);
    if scene.core.journal.legs.is_some() {
        let reshaped = |&id: &BodyId| {
            Some(scene.registry.of(id).entity)
                .filter(|&it| read(it).is_some_and(|it| !has_shape(scene, id, &it)))
        };
        let entities = changed.iter().filter_map(reshaped).chain(new.iter().copied());
        report.spawned.extend(entities.filter_map(|entity| Some((entity, read(entity)?.to_body()))));
    }
    changed.sort_by_key(|&id| scene.core.state.bodies[id].rank);
    let mut moved: Vec<BodyId> = Vec::new();
    let updated = changed.into_iter().try_for_each(|id| {
        let entity = scene.registry.of(id).entity;
        let Some(body) = read(entity) else { return Ok(()) };
        moved.extend(update(scene, id, &body).map_err(|fault| invalid(entity, &body, fault))?.then_some(id));
        Ok(())
    });
    scene.list_ignored();
    // Only now, since two bodies that were moved together may still be in contact.
    moved.into_iter().for_each(|id| edits::review(&mut scene.core.context(), id));
    report.take_journal(&mut scene.core, &scene.registry);
    updated?;

    // Ids are given in name order, so that they never depend on the order of spawning.
    new.sort_by_key(|&entity| read(entity).and_then(|body| body.name));
    scene.core.state.bodies.reserve(new.len());
    scene.registry.identities.reserve(new.len());
    let mut previous = None;
    let mut newcomers =
        new.into_iter().filter_map(|entity| Some((entity, *stamps.get(entity)?, read(entity)?)));
    let added = newcomers.try_for_each(|(entity, stamp, body)| {
        let is_twin = std::mem::replace(&mut previous, body.name) == body.name;
        add(scene, entity, stamp, &body, is_twin).map_err(|fault| invalid(entity, &body, fault))
    });
    scene.update_order();
    added?;
    drop((view, stamps));
    let joined = if known.is_none() { joints::read_edits(scene, world, report) } else { Ok(()) };
    report.take_journal(&mut scene.core, &scene.registry);
    joints::despawn_removed(scene, world, report);
    joined
}

fn find_edits<V: Vector>(scene: &Scene<V>, world: &mut World) -> Edits {
    let (registry, mut edits, mut kept) = (&scene.registry, Edits::default(), 0);
    let known_id = |entity: Entity, stamp: Option<&Stamp>, name: Option<&Name>| {
        let id = registry.id_of(entity).filter(|_| registry.is_stamped(entity, stamp));
        id.filter(|&id| Some(&registry.of(id).name) == name)
    };
    for (entity, stamp, components) in world.query_mut::<(Entity, Option<&Stamp>, Components<'_, V>)>() {
        let body = BodyRef::new(components);
        let Some(id) = known_id(entity, stamp, body.name) else {
            edits.new.push(entity);
            continue;
        };
        kept += 1;
        edits.changed.extend((!is_current(scene, id, &body)).then_some(id));
    }
    if kept < registry.population {
        let view = world.view_mut::<(&Stamp, Components<'_, V>)>();
        let is_there = |entity: Entity| {
            view.get(entity)
                .and_then(|(stamp, it)| known_id(entity, Some(stamp), BodyRef::new(it).name))
                .is_some()
        };
        edits.gone.extend(registry.present().filter(|&id| !is_there(registry.of(id).entity)));
    }
    edits
}

/// The edits, if some `entities` have been spawned or despawned and nothing else has happened.
fn find_turnover<V: Vector>(scene: &Scene<V>, world: &World, entities: &[Entity]) -> Edits {
    let mut edits = Edits::default();
    for &entity in entities {
        match (scene.registry.id_of(entity), world.contains(entity)) {
            (None, true) => edits.new.push(entity),
            (Some(id), false) => edits.gone.push(id),
            _ => {}
        }
    }
    edits.gone.sort_unstable_by_key(|&id| scene.core.state.bodies[id].rank);
    edits.gone.dedup();
    edits
}

/// Takes a body out of the registry. If its handle has passed to another entity, its last events have none.
fn dismiss<V: Vector>(scene: &mut Scene<V>, world: &World, id: BodyId) {
    let entity = scene.registry.of(id).entity;
    let is_own = scene.registry.is_stamped(entity, world.get::<&Stamp>(entity).ok().as_deref());
    scene.registry.dismiss(id);
    if world.contains(entity) && !is_own {
        scene.registry.identities[id as usize].entity = Entity::DANGLING;
    }
}

/// Adds the components that every body needs: a name, a stamp, and the velocity that each tick writes.
fn complete<V: Vector>(scene: &mut Scene<V>, world: &mut World) {
    let lacking =
        world
            .query_mut::<Entity>()
            .with::<(&Position<V>, &Shape<V>)>()
            .without::<(&Name, &Stamp, &Velocity<V>)>();
    let mut entities: Vec<Entity> = lacking.into_iter().collect();
    entities.sort_by_key(|entity| entity.id());
    for entity in entities {
        // Inserting cannot fail: the entity was just seen.
        if !world.satisfies::<&Name>(entity) {
            let _ = world.insert_one(entity, scene.registry.next_number());
        }
        if !world.satisfies::<&Stamp>(entity) {
            let _ = world.insert_one(entity, Stamp::fresh());
        }
        if !world.satisfies::<&Velocity<V>>(entity) {
            let _ = world.insert_one(entity, Velocity(V::ZERO));
        }
    }
}

/// Adds the components that each tick writes to those of some `entities` that can turn.
fn complete_turning<V: Vector>(world: &mut World, entities: impl Iterator<Item = Entity>) {
    let view = world.view_mut::<Components<'_, V>>();
    let lacking = entities.filter_map(|entity| {
        let body = BodyRef::new(view.get(entity)?);
        let given =
            (body.rotation.copied().unwrap_or_default(), body.angular_velocity.copied().unwrap_or_default());
        (body.can_turn() && (body.rotation.is_none() || body.angular_velocity.is_none()))
            .then_some((entity, given))
    });
    for (entity, components) in lacking.collect::<Vec<_>>() {
        // Inserting cannot fail: the entity was just seen.
        let _ = world.insert(entity, components);
    }
}

#[inline]
fn is_current<V: Vector>(scene: &Scene<V>, id: BodyId, body: &BodyRef<'_, V>) -> bool {
    let (known, properties) = (&scene.core.state.bodies[id], scene.core.state.bodies.properties(id));
    is_in_place(scene, id, body)
        && has_shape(scene, id, body)
        && known.path.velocity == body.true_velocity()
        && properties == body.properties(properties.filter)
        && scene.registry.attract(id) == body.attract
        && body.check_character().is_ok()
        && scene.core.state.bodies.rotor(id).is_none_or(|rotor| {
            let is_complete = body.rotation.is_some() && body.angular_velocity.is_some();
            is_complete
                && body.spin().is_some_and(|spin| spin.velocity == rotor.spin.velocity)
                && rotor.mounting == body.mounting(&known.collider)
        })
}

/// Whether nothing but the shape could have changed what the body touches.
#[inline]
fn is_in_place<V: Vector>(scene: &Scene<V>, id: BodyId, body: &BodyRef<'_, V>) -> bool {
    let (known, filter) = (&scene.core.state.bodies[id], scene.core.state.bodies.traits(id).filter);
    (scene.core.state.bodies.origin(id), known.kind, known.sensor)
        == (body.position, body.kind, body.sensor.is_some())
        && scene.core.state.bodies.extras(id).one_way == body.extras().one_way
        && scene.core.state.bodies.traits(id).is_character == body.character.is_some()
        && scene.registry.ignored_by(id) == body.ignored_entities()
        && scene.layers.describes(filter, body.layer, body.ignores)
        && scene.core.state.bodies.rotor(id).map(|rotor| rotor.spin.rotation)
            == body.spin().map(|spin| spin.rotation)
}

#[inline]
fn has_shape<V: Vector>(scene: &Scene<V>, id: BodyId, body: &BodyRef<'_, V>) -> bool {
    let known = &scene.core.state.bodies[id];
    known.can_turn() == body.can_turn()
        && match scene.registry.source(id) {
            Some((shape, rotation)) => {
                shape.is_same(body.shape)
                    && rotation.as_ref() == body.fixed_rotation()
                    && scene.registry.is_filled(id) == body.is_filled()
            }
            None => body.is_plainly(&known.collider),
        }
        && scene.core.state.bodies.pivot(id) == body.pivot(&known.collider)
}

/// Applies an edit, and returns whether it may have changed what the body touches.
fn update<V: Vector>(scene: &mut Scene<V>, id: BodyId, body: &BodyRef<'_, V>) -> Result<bool, Fault> {
    body.check()?;
    let same_shape = has_shape(scene, id, body);
    let moved = !(same_shape && is_in_place(scene, id, body));
    let old_axes = (scene.registry.source(id).and_then(|source| source.1), scene.core.state.bodies.pivot(id));
    let known = &mut scene.core.state.bodies[id];
    let (velocity, keeps_contacts) =
        (known.path.velocity, known.held || (known.supported && known.kind == body.kind));
    if !same_shape || known.kind != body.kind {
        known.collider = body.collider().map_err(|error| error.to_string())?;
    }
    known.placed |= moved;
    scene.describe(id, body);
    let bodies = &mut scene.core.state.bodies;
    if bodies[id].held {
        bodies.set_rotor(
            id,
            body.rotor(&bodies[id].collider)
                .map(|rotor| Rotor { spin: Spin::steady(rotor.spin.rotation, V::ZERO), ..rotor }),
        );
    }
    if keeps_contacts && velocity != body.true_velocity() && !body.is_pinned() {
        scene.core.state.bodies[id].path.velocity = velocity;
        scene.new_velocities.push((id, body.true_velocity()));
    }
    if !same_shape {
        // The rotation of a body that cannot turn is compiled into its collider, and likewise into its joints.
        let [new, old] = [body.fixed_rotation().copied(), old_axes.0].map(Option::unwrap_or_default);
        edits::remount(&mut scene.core.state, id, &new.after(&old.inverse()), old_axes.1);
    }
    edits::lock(&mut scene.core.context(), id);
    edits::wake_around(&mut scene.core.state, id);
    Ok(moved)
}

fn add<V: Vector>(
    scene: &mut Scene<V>,
    entity: Entity,
    stamp: Stamp,
    body: &BodyRef<'_, V>,
    is_twin: bool,
) -> Result<(), Fault> {
    body.check()?;
    let name = body.name.filter(|&name| !is_twin && !scene.registry.is_taken(name));
    let id = scene.admit(name.ok_or(NAME_TAKEN)?.clone(), body)?;
    scene.registry.embody(id, entity, stamp);
    let added = &mut scene.core.state.bodies[id];
    (added.present, added.placed) = (true, true);
    edits::lock(&mut scene.core.context(), id);
    Ok(())
}

fn invalid<V>(entity: Entity, body: &BodyRef<'_, V>, reason: Fault) -> SimError {
    SimError::InvalidBody { entity, name: body.name.cloned().unwrap_or_else(|| Name::new("")), reason }
}
