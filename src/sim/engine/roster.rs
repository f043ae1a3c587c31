//! The dense arrays of bodies, and their name order.

use std::hint::black_box;
use std::ops::{Index, IndexMut};

use hecs::{Entity, World};

use super::layers::Filter;
use super::work::Work;
use crate::geometry::{Collider, Path, Rotation, Shape, Vector, VectorExt};
use crate::sim::spec::Material;
use crate::sim::{Arena, Attract, Kind, Name, Party, Pattern, WALL_NAMES};

/// A body's place in the arrays. Newcomers take places in name order, so ids never depend on the
/// order in which bodies were listed.
pub(super) type Id = u32;

/// What every pair test reads of a body: two cache lines in 3D.
pub(super) struct Slot<V: Vector> {
    pub path: Path<V>,
    /// When the path's clock started.
    pub since: f64,
    pub collider: Collider<V>,
    /// Counts changes of path.
    pub version: u32,
    /// The body's place in name order.
    pub rank: u32,
    pub kind: Kind,
    pub sensor: bool,
    /// False before a spawn and after a despawn.
    pub present: bool,
    /// Whether it was put in place at `since`, and so may overlap things.
    pub fresh: bool,
    /// Whether the work limit has stopped it for the rest of the tick.
    pub held: bool,
    /// Whether it has a layer or ignores any.
    pub filtered: bool,
    /// Whether it has any link.
    pub linked: bool,
    /// Whether it has any lasting contact.
    pub supported: bool,
    _alignment: [V::Line; 0],
}

/// What is read of a body only when something happens to it.
pub(super) struct Details<V> {
    pub entity: Entity,
    pub name: Name,
    pub material: Material,
    pub filter: Filter,
    pub work: Work,
    pub rare: Option<Box<Rare<V>>>,
}

/// What few bodies have.
pub(super) struct Rare<V> {
    /// What the collider was compiled from, unless the collider itself shows it.
    pub source: Option<(Shape<V>, Option<Rotation<V>>)>,
    pub attract: Option<Attract>,
    /// This tick's acceleration from `attract`.
    pub pull: V,
}

impl<V: Vector> Slot<V> {
    /// A slot for a body that is not there yet.
    pub fn absent(collider: Collider<V>) -> Self {
        let [sensor, present, fresh, held, filtered, linked, supported] = [false; 7];
        let (path, since, version, rank, kind) = (Path::default(), 0.0, 0, 0, Kind::Static);
        Self {
            path,
            since,
            collider,
            version,
            rank,
            kind,
            sensor,
            present,
            fresh,
            held,
            filtered,
            linked,
            supported,
            _alignment: [],
        }
    }

    #[inline(always)]
    pub fn path_from(&self, time: f64) -> Path<V> {
        if time == self.since { self.path } else { self.path.after(time - self.since) }
    }

    /// Whether a push can change its velocity.
    #[inline]
    pub fn is_movable(&self) -> bool {
        self.kind == Kind::Dynamic && !self.held
    }

    #[inline]
    pub fn is_ball(&self) -> bool {
        matches!(self.collider, Collider::Ball(_))
    }

    #[inline]
    pub fn is_wall(&self) -> bool {
        matches!(self.collider, Collider::Wall(_))
    }
}

impl<V: Vector> Details<V> {
    pub fn new(entity: Entity, name: Name, material: Material) -> Self {
        Self { entity, name, material, filter: Filter::default(), work: Work::default(), rare: None }
    }

    pub fn attract(&self) -> Option<&Attract> {
        self.rare.as_ref()?.attract.as_ref()
    }

    pub fn pull(&self) -> V {
        self.rare.as_ref().map_or(V::ZERO, |rare| rare.pull)
    }
}

pub(super) struct Roster<V: Vector> {
    /// The arena's walls come first, in the order of [`WALL_NAMES`].
    pub slots: Vec<Slot<V>>,
    details: Vec<Details<V>>,
    /// Ids in name order, of bodies present or about to be.
    order: Vec<Id>,
    /// Ids by entity number.
    by_entity: Vec<Option<(Entity, Id)>>,
    /// Bodies that have come or gone since the order was last brought up to date.
    arrived: Vec<Id>,
    departed: Vec<Id>,
    vacant: Vec<Id>,
    /// How many bodies are present, without the walls.
    population: usize,
    /// How many bodies have been named by number.
    numbered: u64,
}

impl<V: Vector> Roster<V> {
    pub fn new(arena: Option<&Arena<V>>, world: &mut World) -> Self {
        let (slots, details, order, by_entity, arrived, departed, vacant) = Default::default();
        let mut roster =
            Self { slots, details, order, by_entity, arrived, departed, vacant, population: 0, numbered: 0 };
        let Some(arena) = arena else { return roster };
        for (side, &name) in WALL_NAMES.iter().enumerate().take(2 * V::DIM) {
            let (axis, (corner, inwards)) = (side / 2, [(arena.min, 1.0), (arena.max, -1.0)][side % 2]);
            let mut wall = Slot::absent(Collider::Wall(V::along_axis(axis, inwards)));
            (wall.path.position, wall.present) = (V::along_axis(axis, corner[axis]), true);
            roster.admit(
                wall,
                Details::new(world.spawn((Name::new(name),)), Name::new(name), arena.material()),
            );
        }
        roster.update_order();
        roster
    }

    #[inline]
    pub fn details(&self, id: Id) -> &Details<V> {
        &self.details[id as usize]
    }

    #[inline]
    pub fn details_mut(&mut self, id: Id) -> &mut Details<V> {
        &mut self.details[id as usize]
    }

    /// Reads each cache line of a body's slot. Doing this for many bodies in a row overlaps their
    /// misses, which would otherwise be most of the cost of a pair or a hit.
    #[inline(always)]
    pub fn warm_slot(&self, id: Id) {
        let slot = &self[id];
        black_box(
            slot.path.position[0]
                + slot.path.acceleration[0]
                + f64::from(slot.rank + u32::from(slot.is_wall())),
        );
    }

    /// As [`warm_slot`](Self::warm_slot), with the details.
    #[inline]
    pub fn warm(&self, id: Id) {
        let details = self.details(id);
        self.warm_slot(id);
        black_box((details.material, details.entity, details.name.number(), details.work));
    }

    #[inline]
    pub fn party(&self, id: Id) -> Party {
        let details = self.details(id);
        Party { entity: details.entity, name: details.name.clone() }
    }

    /// Zero for a body that nothing can push.
    #[inline]
    pub fn inverse_mass(&self, id: Id) -> f64 {
        if self[id].is_movable() { 1.0 / self.details(id).material.mass } else { 0.0 }
    }

    #[inline]
    pub fn in_name_order(&self, [one, other]: [Id; 2]) -> [Id; 2] {
        if self[one].rank < self[other].rank { [one, other] } else { [other, one] }
    }

    #[inline]
    pub fn id_of(&self, entity: Entity) -> Option<Id> {
        let (known, id) = (*self.by_entity.get(entity.id() as usize)?)?;
        (known == entity).then_some(id)
    }

    pub fn population(&self) -> usize {
        self.population
    }

    /// The bodies that are present, in name order, without the walls.
    pub fn bodies(&self) -> impl Iterator<Item = Id> {
        self.order.iter().copied().filter(|&id| self[id].present && !self[id].is_wall())
    }

    /// Those of [`bodies`](Self::bodies) that match `pattern`.
    pub fn matching(&self, pattern: &Pattern) -> Vec<Id> {
        let mut found: Vec<Id> = match pattern.ranges() {
            Some(ranges) => {
                ranges.flat_map(|range| self.between(range.start(), range.end())).copied().collect()
            }
            None => self.order.clone(),
        };
        found
            .retain(|&id| self[id].present && !self[id].is_wall() && pattern.matches(&self.details(id).name));
        found.sort_by_key(|&id| self[id].rank);
        found
    }

    /// Whether a body, present or about to be, has a name that reads the same.
    pub fn is_taken(&self, name: &Name) -> bool {
        let has = |name: &Name| !self.between(name, name).is_empty();
        has(name) || name.as_member().is_some_and(|member| has(&member))
    }

    /// The bodies, present or not, with names from `first` to `last`.
    fn between(&self, first: &Name, last: &Name) -> &[Id] {
        let from = &self.order[self.order.partition_point(|&id| self.details(id).name < *first)..];
        &from[..from.partition_point(|&id| self.details(id).name <= *last)]
    }

    /// The name of the next body that has none.
    pub fn next_number(&mut self) -> Name {
        self.numbered += 1;
        format!("#{}", self.numbered - 1).into()
    }

    pub fn reserve(&mut self, newcomers: usize) {
        self.slots.reserve(newcomers);
        self.details.reserve(newcomers);
    }

    /// Gives a body a place. It has no rank until [`update_order`](Self::update_order).
    pub fn admit(&mut self, slot: Slot<V>, details: Details<V>) -> Id {
        let id = self.vacant.pop().unwrap_or(self.slots.len() as Id);
        if id as usize == self.slots.len() {
            self.slots.push(slot);
            self.details.push(details);
        } else {
            (self[id], *self.details_mut(id)) = (slot, details);
        }
        self.arrived.push(id);
        id
    }

    /// Makes an admitted body present, as `entity`.
    pub fn embody(&mut self, id: Id, entity: Entity) {
        let number = entity.id() as usize;
        self.by_entity.resize(self.by_entity.len().max(number + 1), None);
        self.by_entity[number] = Some((entity, id));
        (self.details_mut(id).entity, self[id].present) = (entity, true);
        self.population += 1;
    }

    /// Takes a body out. Its place and name stay valid until [`update_order`](Self::update_order).
    pub fn dismiss(&mut self, id: Id) {
        let entity = self.details(id).entity;
        if self.id_of(entity) == Some(id) {
            self.by_entity[entity.id() as usize] = None;
        }
        self.population -= usize::from(std::mem::take(&mut self[id].present));
        self.departed.push(id);
    }

    /// Frees the places of bodies that have gone, and ranks those that have come.
    pub fn update_order(&mut self) {
        if self.arrived.is_empty() && self.departed.is_empty() {
            return;
        }
        self.departed.iter().for_each(|&id| self.order[self.slots[id as usize].rank as usize] = Id::MAX);
        self.order.retain(|&id| id != Id::MAX);
        self.vacant.append(&mut self.departed);

        // Merging from the back moves each body once, and compares few names.
        let name = |id: Id| &self.details[id as usize].name;
        self.arrived.sort_by_key(|&id| name(id));
        let mut unmerged = self.order.len();
        self.order.extend(&self.arrived);
        for (earlier, &id) in self.arrived.iter().enumerate().rev() {
            let place = self.order[..unmerged].partition_point(|&other| name(other) <= name(id));
            self.order.copy_within(place..unmerged, place + earlier + 1);
            self.order[place + earlier] = id;
            unmerged = place;
        }
        self.arrived = Vec::new();
        (0..).zip(&self.order).for_each(|(rank, &id)| self.slots[id as usize].rank = rank);
    }
}

impl<V: Vector> Index<Id> for Roster<V> {
    type Output = Slot<V>;

    #[inline]
    fn index(&self, id: Id) -> &Slot<V> {
        &self.slots[id as usize]
    }
}

impl<V: Vector> IndexMut<Id> for Roster<V> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Slot<V> {
        &mut self.slots[id as usize]
    }
}
