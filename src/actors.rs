//! Who the bodies of a run are, remembered after they have gone. Their legs say where they went.

use std::sync::OnceLock;

use glam::DMat3;
use hecs::Entity;
use rustc_hash::FxHashMap;

use crate::geometry::{Aabb, Collider, Rotation, Vector, VectorExt};
use crate::joined::Joined;
use crate::sim::{Body, BodyRef, BodyState, Components, Followed, Kind, Name, Simulation};

/// A body, or one of the arena's walls.
#[derive(Clone, Debug)]
pub(crate) struct Actor<V> {
    pub name: Name,
    /// Its shape has the point that it turns about as the origin, as its legs do. For a wall, a static point on it.
    pub body: Body<V>,
    /// From its position to that point, and from there to its centre of mass, in its own axes.
    pub pivot: V,
    pub centre: V,
    /// For a wall, the unit vector into the arena.
    pub inwards: Option<V>,
    /// The box around its shape, as that is at its [`fixed_rotation`](Self::fixed_rotation).
    pub bounds: Aabb<V>,
    /// How its mass is spread, once an audit has worked that out.
    pub spread: OnceLock<DMat3>,
}

impl<V: Vector> Actor<V> {
    pub fn new(name: Name, mut body: Body<V>, inwards: Option<V>) -> Self {
        let (borrowed, point) = (body.borrowed(), Collider::default());
        let (pivot, centre) = (borrowed.pivot(&point), borrowed.centre(&point));
        if pivot != V::ZERO {
            body.shape = body.shape.moved(-pivot).into_owned();
        }
        let (centre, bounds, spread) = (centre - pivot, Aabb::around([]), OnceLock::new());
        let actor = Self { name, body, pivot, centre, inwards, bounds, spread };
        Self { bounds: actor.body.shape.bounds(&actor.fixed_rotation()), ..actor }
    }

    fn of(body: Body<V>) -> Option<Self> {
        Some(Self::new(body.name.clone()?, body, None))
    }

    /// Whether its legs say how it is turned. Its `rotation` is then only the first.
    pub fn can_turn(&self) -> bool {
        self.body.borrowed().can_turn()
    }

    /// The rotation that it keeps through the run, or none at all if it can turn.
    pub fn fixed_rotation(&self) -> Rotation<V> {
        self.body.rotation.filter(|_| !self.can_turn()).unwrap_or_default()
    }

    pub fn looks_like(&self, body: &Body<V>) -> bool {
        let turned_alike = self.can_turn() == body.borrowed().can_turn()
            && (self.can_turn() || self.body.rotation == body.rotation);
        let shape = body.shape.moved(-body.borrowed().pivot(&Collider::default()));
        turned_alike && self.body.shape.is_same(&shape) && body.name.as_ref() == Some(&self.name)
    }

    pub fn surface_velocity(&self) -> V {
        self.body.surface_velocity.map_or(V::ZERO, |velocity| velocity.0)
    }

    pub fn damping(&self) -> f64 {
        self.body.damping.map_or(0.0, |damping| damping.0)
    }

    /// At least the distance from its position to its furthest point.
    pub fn reach(&self) -> f64 {
        self.bounds.max.upper(-self.bounds.min).length()
    }
}

/// Everyone who has taken part in a run, each as it was spawned or last reshaped.
pub(crate) struct Actors<V> {
    pub joints: Joined<V>,
    by_entity: FxHashMap<Entity, Actor<V>>,
    walls: Vec<Entity>,
}

impl<V: Vector> Actors<V> {
    /// Reads a simulation before its first step, and has it record legs from now on.
    pub fn of(simulation: &mut Simulation<V>, followed: Followed) -> Self {
        simulation.record_legs(followed);
        let mut query = simulation.read().query::<(Entity, Components<'_, V>)>();
        let bodies = query
            .iter()
            .filter_map(|(entity, found)| Some((entity, Actor::of(BodyRef::new(found).to_body())?)));
        let walls = walls_of(simulation);
        Self {
            joints: Joined::default(),
            walls: walls.iter().map(|(entity, _)| *entity).collect(),
            by_entity: bodies.chain(walls).collect(),
        }
    }

    /// Adds the bodies that the last tick spawned, and the joints that it made.
    pub fn admit_newcomers(&mut self, simulation: &Simulation<V>) {
        self.joints.see(simulation, &self.walls);
        let spawned = simulation.spawned().iter();
        self.by_entity.extend(spawned.filter_map(|(entity, body)| Some((*entity, Actor::of(body.clone())?))));
    }

    pub fn get(&self, entity: Entity) -> Option<&Actor<V>> {
        self.by_entity.get(&entity)
    }

    /// Every body as it stands, each with the position that its legs follow.
    pub fn states(&self, simulation: &Simulation<V>) -> impl Iterator<Item = BodyState<V>> {
        simulation.bodies().map(|state| match self.get(state.entity).zip(state.rotation) {
            Some((actor, rotation)) if actor.pivot != V::ZERO => {
                BodyState { position: state.position + rotation.apply(actor.pivot), ..state }
            }
            _ => state,
        })
    }

    pub fn walls(&self) -> impl Iterator<Item = (Entity, &Actor<V>)> {
        self.walls.iter().map(|wall| (*wall, &self.by_entity[wall]))
    }
}

fn walls_of<V: Vector>(simulation: &Simulation<V>) -> Vec<(Entity, Actor<V>)> {
    let Some(arena) = simulation.settings().arena else { return Vec::new() };
    let point = Body::ball(0.0).kind(Kind::Static).restitution(arena.restitution).friction(arena.friction);
    let walls = arena.walls().filter_map(|(name, position, inwards)| {
        let wall = Actor::new(name.into(), point.clone().position(position), Some(inwards));
        Some((simulation.find(name)?, wall))
    });
    walls.collect()
}
