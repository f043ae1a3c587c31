//! Who each of the core's bodies is: its entity, its name, and its place in name order.

use std::sync::Arc;

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::joints::Joints;
use super::order::Order;
use super::pattern::NameIndex;
use super::stamp::Stamp;
use super::{Attract, Name, Party, Pattern};
use crate::dynamics::state::{BodyId, BodySet};
use crate::geometry::{Rotation, Shape, Vector};

const NOBODY: BodyId = BodyId::MAX;

/// It is aligned so that it lies in one cache line.
#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Identity {
    pub entity: Entity,
    pub name: Name,
}

impl Identity {
    #[inline]
    pub fn party(&self) -> Party {
        Party { entity: self.entity, name: self.name.clone() }
    }
}

/// A shape, and the rotation that was compiled in with it.
pub(super) type Source<V> = (Arc<Shape<V>>, Option<Rotation<V>>);

/// Components that few bodies have, and that the core cannot give back for comparison.
#[derive(Clone)]
pub(super) struct Rare<V> {
    /// What the collider was compiled from, unless the collider itself shows it.
    pub source: Option<Source<V>>,
    /// Whether that is a mesh with an inside.
    pub is_filled: bool,
    pub attract: Option<Attract>,
}

/// A body is admitted when it gets an id, and present once it has an entity. The arena's walls
/// have names and ranks, but never count as present.
#[derive(Clone, Default)]
pub(super) struct Registry<V> {
    /// By body id.
    pub identities: Vec<Identity>,
    /// By the id of each body that has any.
    rare: FxHashMap<BodyId, Rare<V>>,
    /// The same for the entities that a body ignores. Each tick reads all of these.
    pub ignoring: FxHashMap<BodyId, Vec<Entity>>,
    /// The ids of admitted bodies, in name order.
    order: Order,
    /// Present bodies by entity number, or [`NOBODY`].
    by_entity: Vec<BodyId>,
    /// The stamp of each of those.
    stamps: Vec<Stamp>,
    /// Present bodies, for patterns with a wildcard.
    by_name: NameIndex<Entity>,
    /// Bodies that have come or gone since the order was last brought up to date.
    arrived: Vec<BodyId>,
    departed: Vec<BodyId>,
    /// How many bodies are present.
    pub population: usize,
    /// How many bodies have been named by number.
    numbered: u64,
    /// Differs whenever the ids or their order do.
    pub revision: u64,
    /// Whether a rule or a hook has ever removed a body.
    pub has_lost_any: bool,
    pub joints: Joints<V>,
}

impl<V: Vector> Registry<V> {
    #[inline]
    pub fn of(&self, id: BodyId) -> &Identity {
        &self.identities[id as usize]
    }

    #[inline]
    pub fn rare(&self, id: BodyId) -> Option<&Rare<V>> {
        self.rare.get(&id)
    }

    #[inline]
    pub fn source(&self, id: BodyId) -> Option<&Source<V>> {
        self.rare(id)?.source.as_ref()
    }

    pub fn is_filled(&self, id: BodyId) -> bool {
        self.rare(id).is_some_and(|rare| rare.is_filled)
    }

    pub fn attract(&self, id: BodyId) -> Option<&Attract> {
        self.rare(id)?.attract.as_ref()
    }

    #[inline]
    pub fn ignored_by(&self, id: BodyId) -> &[Entity] {
        self.ignoring.get(&id).map_or(&[], |entities| entities)
    }

    pub fn set_ignored(&mut self, id: BodyId, entities: &[Entity]) {
        _ = if entities.is_empty() {
            self.ignoring.remove(&id)
        } else {
            self.ignoring.insert(id, entities.into())
        };
    }

    pub fn set_rare(&mut self, id: BodyId, rare: Rare<V>) {
        let is_any = rare.source.is_some() || rare.attract.is_some();
        _ = if is_any { self.rare.insert(id, rare) } else { self.rare.remove(&id) };
    }

    #[inline]
    pub fn party(&self, id: BodyId) -> Party {
        self.of(id).party()
    }

    #[inline]
    pub fn id_of(&self, entity: Entity) -> Option<BodyId> {
        let id = *self.by_entity.get(entity.id() as usize)?;
        (self.identities.get(id as usize)?.entity == entity).then_some(id)
    }

    /// Whether a present body's entity is still the one that was made for it.
    #[inline]
    pub fn is_stamped(&self, entity: Entity, stamp: Option<&Stamp>) -> bool {
        self.stamps.get(entity.id() as usize) == stamp
    }

    pub fn is_present(&self, id: BodyId) -> bool {
        self.id_of(self.of(id).entity) == Some(id)
    }

    /// The bodies that are present or are to come in this tick, and the walls, in name order.
    pub fn admitted(&self) -> impl Iterator<Item = BodyId> {
        self.order.ids()
    }

    /// The bodies that are present, in name order.
    pub fn present(&self) -> impl Iterator<Item = BodyId> {
        self.order.ids().filter(|&id| self.is_present(id))
    }

    /// The bodies that are present and match `pattern`, in name order.
    pub fn matching(&self, pattern: &Pattern) -> Vec<BodyId> {
        if let Some(entity) = pattern.entity() {
            return Vec::from_iter(self.id_of(entity));
        }
        let Some(ranges) = pattern.ranges() else { return self.matching_wildcard(pattern) };
        let mut runs: Vec<Vec<BodyId>> =
            ranges.map(|range| self.between(range.start(), range.end()).collect()).collect();
        runs.sort_by_key(|run| run.first().map(|&id| &self.of(id).name));
        let candidates = runs.into_iter().flatten();
        candidates.filter(|&id| self.is_present(id) && pattern.matches(&self.of(id).name)).collect()
    }

    fn matching_wildcard(&self, pattern: &Pattern) -> Vec<BodyId> {
        let everyone = self.by_entity.iter().filter_map(|&id| self.identities.get(id as usize));
        let entities = self.by_name.candidates(pattern, everyone.map(|body| (&body.name, body.entity)));
        let mut ids: Vec<BodyId> = entities.into_iter().filter_map(|entity| self.id_of(entity)).collect();
        ids.retain(|&id| pattern.matches(&self.of(id).name));
        ids.sort_by_key(|&id| &self.of(id).name);
        ids
    }

    /// The body that is present with this name.
    pub fn named(&self, name: &Name) -> Option<BodyId> {
        self.between(name, name).find(|&id| self.is_present(id))
    }

    /// Whether an admitted body has a name that reads the same.
    pub fn is_taken(&self, name: &Name) -> bool {
        let has = |name: &Name| self.between(name, name).next().is_some();
        has(name) || name.as_member().is_some_and(|member| has(&member))
    }

    /// The admitted bodies with names from `first` to `last`.
    fn between(&self, first: &Name, last: &Name) -> impl Iterator<Item = BodyId> {
        self.order.from(move |id| self.of(id).name < *first).take_while(move |&id| self.of(id).name <= *last)
    }

    /// The name of the next body that has none.
    pub fn next_number(&mut self) -> Name {
        self.numbered += 1;
        format!("#{}", self.numbered - 1).into()
    }

    /// Names a new id. The body has no rank until [`update_order`](Self::update_order).
    pub fn admit(&mut self, id: BodyId, identity: Identity) {
        match self.identities.get_mut(id as usize) {
            Some(vacant) => *vacant = identity,
            None => self.identities.push(identity),
        }
        self.arrived.push(id);
    }

    /// Makes an admitted body present, as `entity`.
    pub fn embody(&mut self, id: BodyId, entity: Entity, stamp: Stamp) {
        let number = entity.id() as usize;
        self.by_entity.resize(self.by_entity.len().max(number + 1), NOBODY);
        self.stamps.resize(self.by_entity.len(), Stamp::default());
        self.stamps[number] = stamp;
        (self.by_entity[number], self.identities[id as usize].entity) = (id, entity);
        self.by_name.insert(&self.identities[id as usize].name, entity);
        self.population += 1;
    }

    /// Gives each body its place in `new_ids`, here and in the core. Only present bodies may change theirs.
    pub fn renumber(&mut self, mut new_ids: Vec<BodyId>, bodies: &mut BodySet<V>) {
        self.revision += 1;
        let new = |old: BodyId| new_ids.get(old as usize).copied().unwrap_or(NOBODY);
        self.by_entity.iter_mut().chain(self.order.ids_mut()).for_each(|id| *id = new(*id));
        self.rare = self.rare.drain().map(|(id, rare)| (new(id), rare)).collect();
        self.ignoring = self.ignoring.drain().map(|(id, ignored)| (new(id), ignored)).collect();
        for id in 0..new_ids.len() {
            // Each exchange puts one body in its place.
            while new_ids[id] as usize != id {
                let place = new_ids[id] as usize;
                bodies.swap(id as BodyId, place as BodyId);
                self.identities.swap(id, place);
                new_ids.swap(id, place);
            }
        }
    }

    /// Takes a body out. Its id and name stay valid until [`update_order`](Self::update_order).
    pub fn dismiss(&mut self, id: BodyId) {
        if self.is_present(id) {
            let Identity { entity, name, .. } = &self.identities[id as usize];
            self.by_entity[entity.id() as usize] = NOBODY;
            self.by_name.remove(name, *entity);
            self.population -= 1;
        }
        self.departed.push(id);
    }

    /// Frees the ids of bodies that have gone, and ranks those that have come.
    pub fn update_order(&mut self, bodies: &mut BodySet<V>) {
        if self.arrived.is_empty() && self.departed.is_empty() {
            return;
        }
        self.revision += 1;
        let Self { order, identities, arrived, departed, .. } = self;
        let name = |id: BodyId| &identities[id as usize].name;
        arrived.sort_by_key(|&id| name(id));
        if order.suits(arrived.len() + departed.len()) {
            departed
                .iter()
                .for_each(|&id| order.remove(bodies[id].rank, |id, rank| bodies.set_rank(id, rank)));
            for id in arrived.drain(..) {
                order.insert(id, |other| name(other) <= name(id), |id, rank| bodies.set_rank(id, rank));
            }
        } else {
            departed.iter().for_each(|&id| order.replace(bodies[id].rank, NOBODY));
            let staying = order.ids().filter(|&id| id != NOBODY).collect();
            *order = Order::of(&merged(staying, &std::mem::take(arrived), name), |id, rank| {
                bodies.set_rank(id, rank)
            });
        }
        self.departed.iter().for_each(|id| _ = (self.rare.remove(id), self.ignoring.remove(id)));
        bodies.recycle(&mut self.departed);
    }
}

/// Of two lists that are in name order. Merging from the back moves each id once, and compares few names.
fn merged<'a>(mut ids: Vec<BodyId>, arrived: &[BodyId], name: impl Fn(BodyId) -> &'a Name) -> Vec<BodyId> {
    let mut unmerged = ids.len();
    ids.extend(arrived);
    for (earlier, &id) in arrived.iter().enumerate().rev() {
        let place = ids[..unmerged].partition_point(|&other| name(other) <= name(id));
        ids.copy_within(place..unmerged, place + earlier + 1);
        ids[place + earlier] = id;
        unmerged = place;
    }
    ids
}
