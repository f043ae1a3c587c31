//! Saving some components of a hecs world, and putting them back beside the others.

use std::sync::Arc;

use hecs::{Component, Entity, World};
use rustc_hash::FxHashSet;

use crate::geometry::{Shape, Vector};

/// Every component of one type, as it was.
pub(super) trait Column: Send + Sync {
    /// Its entities must exist.
    fn restore(&self, world: &mut World);
}

pub(super) type Saver = fn(&World) -> Box<dyn Column>;

struct Clones<T>(Vec<(Entity, T)>);

pub(super) fn saver<T: Component + Clone>(world: &World) -> Box<dyn Column> {
    Box::new(Clones(world.query::<(Entity, &T)>().iter().map(|(entity, it)| (entity, it.clone())).collect()))
}

impl<T: Component + Clone> Column for Clones<T> {
    fn restore(&self, world: &mut World) {
        put_back(world, &self.0, T::clone_from, T::clone);
    }
}

/// A shape may be a whole level, so it is shared, and copied only over one that has changed.
pub(super) struct SharedShapes<V>(pub Vec<(Entity, Arc<Shape<V>>)>);

impl<V: Vector> Column for SharedShapes<V> {
    fn restore(&self, world: &mut World) {
        let update = |shape: &mut Shape<V>, saved: &Arc<Shape<V>>| {
            if !shape.is_same(saved) {
                shape.clone_from(saved);
            }
        };
        put_back(world, &self.0, update, |saved| Shape::clone(saved));
    }
}

/// Gives a `T` to just the `saved` entities.
fn put_back<T: Component, S>(
    world: &mut World,
    saved: &[(Entity, S)],
    update: impl Fn(&mut T, &S),
    make: impl Fn(&S) -> T,
) {
    let mut view = world.view_mut::<&mut T>();
    let is_lacking =
        |(entity, saved): &&(Entity, S)| view.get_mut(*entity).map(|it| update(it, saved)).is_none();
    // Neither edit can fail: each entity exists.
    for (entity, saved) in saved.iter().filter(is_lacking).collect::<Vec<_>>() {
        let _ = world.insert_one(*entity, make(saved));
    }
    let owners = world.query_mut::<Entity>().with::<&T>().into_iter();
    if owners.len() > saved.len() {
        let rightful: FxHashSet<Entity> = saved.iter().map(|(entity, _)| *entity).collect();
        for entity in owners.filter(|entity| !rightful.contains(entity)).collect::<Vec<_>>() {
            let _ = world.remove_one::<T>(entity);
        }
    }
}

/// Which entities exist, and which handles come next.
pub(super) struct Handles {
    live: Vec<Entity>,
    /// The last is used first.
    free: Vec<Entity>,
}

impl Handles {
    pub fn of(world: &World) -> Self {
        Self { live: world.query::<Entity>().iter().collect(), free: world.freelist().collect() }
    }

    /// An entity that comes back has no components.
    pub fn restore(&self, world: &mut World) {
        world.flush();
        let gone: Vec<Entity> = self.live.iter().copied().filter(|&entity| !world.contains(entity)).collect();
        if world.len() as usize + gone.len() > self.live.len() {
            let live: FxHashSet<Entity> = self.live.iter().copied().collect();
            let new: Vec<Entity> =
                world.query_mut::<Entity>().into_iter().filter(|it| !live.contains(it)).collect();
            new.into_iter().for_each(|entity| _ = world.despawn(entity));
        }
        // Ids that hecs has made since are to come last, in order, as if they were new again.
        let made = self.live.len() + self.free.len()..world.len() as usize + world.freelist().len();
        // `spawn_at` would search the free list for each. As the next handles, they come back in constant time.
        world.set_freelist(&gone);
        gone.iter().for_each(|_| _ = world.spawn(()));

        let unused = made.rev().filter_map(|id| Entity::from_bits(FIRST_GENERATION | id as u64));
        world.set_freelist(&unused.chain(self.free.iter().copied()).collect::<Vec<Entity>>());
    }
}

/// As [`Entity::to_bits`] has it.
const FIRST_GENERATION: u64 = 1 << 32;
