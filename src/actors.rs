//! Who the bodies of a run are, remembered after they have gone. Their legs say where they went.

use hecs::{Entity, EntityRef};
use rustc_hash::FxHashMap;

use crate::geometry::{Shape, Vector, VectorExt};
use crate::sim::{Body, Ignores, Kind, Layer, Name, Position, Sensor, Simulation, WALL_NAMES};

/// A body, or one of the arena's walls.
#[derive(Clone, Debug)]
pub(crate) struct Actor<V> {
    pub name: Name,
    /// For a wall, a static point on it.
    pub body: Body<V>,
    /// For a wall, the unit vector into the arena.
    pub inwards: Option<V>,
}

/// Everyone who has taken part in a run that no system edits.
pub(crate) struct Actors<V> {
    by_entity: FxHashMap<Entity, Actor<V>>,
    walls: Vec<Entity>,
}

impl<V: Vector> Actors<V> {
    /// Reads a simulation before its first step, and has it record legs from now on.
    pub fn of(simulation: &mut Simulation<V>) -> Self {
        simulation.record_legs();
        let bodies =
            simulation.world_to_read().iter().filter_map(|found| Some((found.entity(), read(found)?)));
        let walls = walls_of(simulation);
        Self {
            walls: walls.iter().map(|(entity, _)| *entity).collect(),
            by_entity: bodies.chain(walls).collect(),
        }
    }

    /// Adds the bodies that the last tick spawned.
    pub fn admit_newcomers(&mut self, simulation: &Simulation<V>) {
        self.by_entity.extend(simulation.spawned().iter().filter_map(|(entity, body)| {
            Some((*entity, Actor { name: body.name.clone()?, body: body.clone(), inwards: None }))
        }));
    }

    pub fn get(&self, entity: Entity) -> Option<&Actor<V>> {
        self.by_entity.get(&entity)
    }

    pub fn walls(&self) -> impl Iterator<Item = (Entity, &Actor<V>)> {
        self.walls.iter().map(|wall| (*wall, &self.by_entity[wall]))
    }
}

fn read<V: Vector>(entity: EntityRef<'_>) -> Option<Actor<V>> {
    let body = Body {
        position: cloned::<Position<V>>(entity)?.0,
        rotation: cloned(entity),
        kind: cloned(entity).unwrap_or_default(),
        mass: cloned(entity).unwrap_or_default(),
        restitution: cloned(entity).unwrap_or_default(),
        friction: cloned(entity).unwrap_or_default(),
        sensor: entity.has::<Sensor>(),
        layer: cloned::<Layer>(entity),
        ignores: cloned::<Ignores>(entity).unwrap_or_default(),
        ..Body::new(cloned::<Shape<V>>(entity)?)
    };
    Some(Actor { name: cloned(entity)?, body, inwards: None })
}

fn cloned<T: hecs::Component + Clone>(entity: EntityRef<'_>) -> Option<T> {
    entity.get::<&T>().map(|component| T::clone(&component))
}

fn walls_of<V: Vector>(simulation: &Simulation<V>) -> Vec<(Entity, Actor<V>)> {
    let Some(arena) = simulation.settings().arena else { return Vec::new() };
    let point = Body::ball(0.0).kind(Kind::Static).restitution(arena.restitution).friction(arena.friction);
    let walls = WALL_NAMES.iter().take(2 * V::DIM).enumerate().filter_map(|(side, &name)| {
        let (axis, (corner, sign)) = (side / 2, [(arena.min, 1.0), (arena.max, -1.0)][side % 2]);
        let body = point.clone().position(V::along_axis(axis, corner[axis]));
        let wall = Actor { name: name.into(), body, inwards: Some(V::along_axis(axis, sign)) };
        Some((simulation.find(name)?, wall))
    });
    walls.collect()
}
