//! Bodies that walk.

mod mover;
mod obstacles;

use hecs::{Entity, World};

use super::error::{Fault, IN_RANGE, require};
use super::scene::Scene;
use super::{Body, Kind};
use crate::dynamics::events::edits;
use crate::geometry::{MIN_SIZE, Vector, VectorExt, in_range};

/// Ground must be less steep than a wall, or the rise of a step along it would have no limit.
const STEEPEST_SLOPE: f64 = 89.0;

/// Has a kinematic body walk: each tick, it gets the velocity that takes it as far as the solids around it allow.
///
/// It slides along walls, climbs steps and slopes, keeps to the ground, falls, and rides whatever it stands on, whose velocity
/// it keeps in the air. Up is against gravity. If it feels none, everything is a wall. It stops short of a solid, with no event.
/// It does enter sensors, and a dynamic body that it does not stand on can hit it. The defaults suit a person, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character<V> {
    /// The velocity that it wants. Any part along gravity is dropped.
    pub walk: V,
    /// Its speed upwards. Set it to jump. Gravity lowers it, and the ground or a ceiling stops it.
    pub rise: f64,
    /// The highest ledge that it walks onto. 0.3 by default.
    pub step_height: f64,
    /// The steepest ground that it stands on, in degrees, up to 89. It slides down any steeper. 45 by default.
    pub steepest_slope: f64,
    /// How far the ground may drop away, and it still keep to it. 0.3 by default.
    pub snap: f64,
    /// The gap that it keeps from solids. 0.01 by default.
    pub skin: f64,
    /// A dynamic body of less than this mass that stops its walk is given the speed of that walk. Zero by default.
    pub pushes: f64,
    /// What it stood on as the last tick ended.
    pub ground: Option<Surface<V>>,
    /// What stopped or turned its walk in that tick.
    pub wall: Option<Surface<V>>,
    /// The velocity of its last ground.
    carried: V,
}

/// A place that a [`Character`] has come against.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface<V> {
    /// The body, or a wall of the arena.
    pub entity: Entity,
    /// Where.
    pub point: V,
    /// The unit vector out of it.
    pub normal: V,
}

impl<V: Vector> Default for Character<V> {
    fn default() -> Self {
        let (walk, rise, pushes, ground, wall, carried) = Default::default();
        Self {
            walk,
            rise,
            step_height: 0.3,
            steepest_slope: 45.0,
            snap: 0.3,
            skin: 0.01,
            pushes,
            ground,
            wall,
            carried,
        }
    }
}

impl<V: Vector> Character<V> {
    /// Whether it has [`ground`](Self::ground).
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    pub(super) fn check(&self, kind: Kind) -> Result<(), Fault> {
        let is_length = |value: f64| value >= 0.0 && in_range(value);
        require(kind == Kind::Kinematic, "a character", "kinematic")?;
        require(self.walk.all(in_range) && in_range(self.rise), "a character's walk and rise", IN_RANGE)?;
        require(
            is_length(self.step_height) && is_length(self.snap),
            "a character's step height and snap",
            "from 0 to 1e15",
        )?;
        require(
            (0.0..=STEEPEST_SLOPE).contains(&self.steepest_slope),
            "a character's steepest slope",
            "from 0 to 89",
        )?;
        require(self.skin >= MIN_SIZE && in_range(self.skin), "a character's skin", "finite and above zero")?;
        require(self.pushes >= 0.0, "the mass that a character pushes", "zero or more")
    }
}

impl<V: Vector> Body<V> {
    /// Makes the body a kinematic [`Character`].
    pub fn character(self, character: Character<V>) -> Self {
        Self { character: Some(character), kind: Kind::Kinematic, ..self }
    }
}

/// Tells the core which dynamic bodies the characters stand on.
pub(super) fn list_footings<V: Vector>(scene: &mut Scene<V>, world: &mut World) {
    let footings =
        world.query_mut::<(Entity, &Character<V>)>().into_iter().filter_map(|(entity, character)| {
            let [id, ground] =
                [scene.registry.id_of(entity)?, scene.registry.id_of(character.ground?.entity)?];
            (scene.core.state.bodies[ground].kind == Kind::Dynamic).then_some([id, ground])
        });
    let mut footings = Vec::from_iter(footings);
    footings.sort_unstable_by_key(|&[id, _]| scene.core.state.bodies[id].rank);
    scene.core.state.verdicts.footings = footings.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    footings.into_iter().for_each(|[id, _]| edits::review(&mut scene.core.context(), id));
}

/// Gives each character its velocity, in name order. The broad phase must have this tick's paths.
pub(super) fn move_all<V: Vector>(scene: &mut Scene<V>, world: &mut World) {
    let characters = world.query_mut::<(Entity, &mut Character<V>)>().into_iter();
    let mut characters =
        Vec::from_iter(characters.filter_map(|(entity, it)| Some((scene.registry.id_of(entity)?, it))));
    characters.sort_unstable_by_key(|&(id, _)| scene.core.state.bodies[id].rank);
    for (id, character) in characters {
        let velocity = mover::shift_of(scene, id, character) / scene.core.state.clock.dt;
        if velocity != scene.core.state.bodies[id].path.velocity {
            edits::set_velocity(&mut scene.core.context(), id, velocity);
        }
        character.wall.into_iter().for_each(|wall| push(scene, character, wall));
    }
}

/// Brings what a character has walked into up to its speed, if that is light enough.
fn push<V: Vector>(
    scene: &mut Scene<V>,
    character: &Character<V>,
    Surface { entity, normal, .. }: Surface<V>,
) {
    let (Some(id), bodies) = (scene.registry.id_of(entity), &scene.core.state.bodies) else { return };
    let velocity = bodies[id].path.velocity;
    let closing = (velocity - character.walk - character.carried).dot(normal);
    if bodies[id].kind == Kind::Dynamic && bodies.mass(id) < character.pushes && closing > 0.0 {
        edits::set_velocity(&mut scene.core.context(), id, velocity - normal * closing);
    }
}
