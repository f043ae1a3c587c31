//! The core together with the names that it does not know.

use std::sync::Arc;

use hecs::{Entity, World};

use super::body::BodyRef;
use super::error::Fault;
use super::layers::Layers;
use super::pair_rule::{Classifier, overrides_of};
use super::registry::{Identity, Rare, Registry};
use super::report::Followed;
use super::shapes::{Shapes, Standing};
use super::snapshot::Placed;
use super::stamp::Stamp;
use super::strays::Strays;
use super::{Arena, BodyState, Name, PairRule, Party, Pattern, Settings, Snapshot};
use crate::broad_phase::BroadPhase;
use crate::dynamics::events::edits;
use crate::dynamics::state::{BodyId, Kind, Laws, Properties, State};
use crate::dynamics::step::Pipeline;
use crate::geometry::{Aabb, Collider, Path, Rotation, Shape, Vector};

pub(super) struct Scene<V: Vector> {
    pub core: Pipeline<V>,
    pub registry: Registry<V>,
    pub layers: Layers,
    classifier: Classifier,
    /// The arena's, each with the stamp of its entity.
    walls: Vec<(BodyId, Stamp)>,
    pub strays: Strays,
    /// Velocities that edits gave to bodies in lasting contact, in name order. They act as the tick
    /// begins, so that a jump or a blow meets the contacts as an event.
    pub new_velocities: Vec<(BodyId, V)>,
    /// Whether any body may have an `attract`.
    pub attracting: bool,
    /// It matters only while legs are recorded.
    pub followed: Followed,
    /// Whether the core's index has every body where it stands. If not, it lacks only active ones.
    pub is_indexed: bool,
}

/// All of a scene that the next tick depends on.
pub(super) struct SavedScene<V: Vector> {
    state: State<V>,
    registry: Registry<V>,
    layers: Layers,
    classifier: Classifier,
    walls: Vec<(BodyId, Stamp)>,
    strays: Strays,
    new_velocities: Vec<(BodyId, V)>,
    attracting: bool,
}

fn room_of<V: Vector>(settings: &Settings<V>) -> Option<Aabb<V>> {
    settings.arena.map(|arena| Aabb::new(arena.min, arena.max))
}

impl<V: Vector> Scene<V> {
    pub fn new(settings: &Settings<V>, world: &mut World) -> Self {
        let &Settings {
            gravity, slop, rest_speed, push_out, dt, arena, ref pairs, broad_phase, simd, ..
        } = settings;
        let laws = Laws { gravity, slop, rest_speed, push_out, overrides: overrides_of(pairs) };
        let core =
            Pipeline::new(State::new(laws, dt), BroadPhase::new(broad_phase, simd), simd, room_of(settings));
        let (classifier, (registry, layers, walls, strays, new_velocities, attracting, followed)) =
            (Classifier::new(pairs), Default::default());
        let mut scene = Self {
            core,
            registry,
            layers,
            classifier,
            walls,
            strays,
            new_velocities,
            attracting,
            followed,
            is_indexed: false,
        };
        arena.iter().for_each(|arena| scene.add_walls(arena, world));
        scene
    }

    pub fn save(&self) -> SavedScene<V> {
        SavedScene {
            state: self.core.state.clone(),
            registry: self.registry.clone(),
            layers: self.layers.clone(),
            classifier: self.classifier.clone(),
            walls: self.walls.clone(),
            strays: self.strays.clone(),
            new_velocities: self.new_velocities.clone(),
            attracting: self.attracting,
        }
    }

    pub fn restore(&mut self, saved: &SavedScene<V>, settings: &Settings<V>) {
        let SavedScene { state, registry, layers, classifier, walls, strays, new_velocities, attracting } =
            saved;
        self.core.restart(
            state.clone(),
            BroadPhase::new(settings.broad_phase, settings.simd),
            room_of(settings),
        );
        (self.registry, self.layers, self.classifier) =
            (registry.clone(), layers.clone(), classifier.clone());
        (self.walls, self.strays, self.new_velocities) =
            (walls.clone(), strays.clone(), new_velocities.clone());
        (self.attracting, self.is_indexed) = (*attracting, false);
    }

    pub fn walls(&self) -> impl Iterator<Item = BodyId> {
        self.walls.iter().map(|(id, _)| *id)
    }

    /// The id of a body or a wall.
    pub fn id_of(&self, entity: Entity) -> Option<BodyId> {
        self.registry.id_of(entity).or_else(|| self.walls().find(|&id| self.registry.of(id).entity == entity))
    }

    /// A shape that can be shared. It is the registry's, if the entity still has that.
    pub fn share(&self, id: Option<BodyId>, shape: &Shape<V>) -> Arc<Shape<V>> {
        let known = id.and_then(|id| self.registry.source(id)).filter(|(known, _)| known.is_same(shape));
        known.map_or_else(|| Arc::new(shape.clone()), |(known, _)| known.clone())
    }

    fn add_walls(&mut self, arena: &Arena<V>, world: &mut World) {
        let properties =
            Properties { kind: Kind::Static, material: arena.material(), ..Properties::default() };
        for (name, point, inwards) in arena.walls() {
            let stamp = Stamp::fresh();
            let entity = world.spawn((Name::new(name), stamp));
            let id = self.insert(name.into(), entity, Collider::Wall(inwards), properties);
            self.walls.push((id, stamp));
            let wall = &mut self.core.state.bodies[id];
            (wall.path.position, wall.present) = (point, true);
        }
        self.update_order();
    }

    /// Gives an entity to each wall that has lost its own, as when the world is cleared or replaced.
    pub fn restore_walls(&mut self, world: &mut World) {
        for (id, stamp) in &mut self.walls {
            let Identity { entity, name } = &mut self.registry.identities[*id as usize];
            if world.get::<&Stamp>(*entity).is_ok_and(|found| *found == *stamp) {
                continue;
            }
            // Another simulation's world comes with walls of its own.
            let bodiless = world.query_mut::<(Entity, &Name, &Stamp)>().without::<&Shape<V>>();
            let heir = bodiless.into_iter().find(|wall| wall.1 == name).map(|wall| (wall.0, *wall.2));
            (*entity, *stamp) = heir.unwrap_or_else(|| (world.spawn((name.clone(), *stamp)), *stamp));
        }
    }

    /// Tells the core which bodies ignore each other, by the ids that they have now.
    pub fn list_ignored(&mut self) {
        let mut ignored = std::mem::take(&mut self.core.state.verdicts.ignored);
        ignored.clear();
        for (&id, entities) in &self.registry.ignoring {
            ignored.extend(
                entities
                    .iter()
                    .filter_map(|&entity| self.id_of(entity))
                    .map(|other| [id.min(other), id.max(other)]),
            );
        }
        self.core.state.verdicts.ignored = ignored;
    }

    /// Replaces the rules for pairs, between ticks.
    pub fn set_rules(&mut self, rules: &[PairRule]) {
        let ids = Vec::from_iter(self.registry.admitted());
        let state = &mut self.core.state;
        let may_ignore = std::mem::replace(&mut state.laws.overrides, overrides_of(rules)).have_rules()
            || state.laws.overrides.have_rules();
        self.classifier = Classifier::new(rules);
        for &id in &ids {
            state.bodies.set_class(
                id,
                self.classifier.class_of(&self.registry.of(id).name, &mut state.laws.overrides),
            );
        }
        self.list_ignored();
        for id in ids.into_iter().filter(|_| may_ignore) {
            // A pair that is no longer ignored may overlap.
            let body = &mut self.core.state.bodies[id];
            body.placed |= body.kind != Kind::Static;
            edits::review(&mut self.core.context(), id);
        }
        edits::follow_laws(&mut self.core.state);
        self.is_indexed = false;
    }

    pub fn update_order(&mut self) {
        self.registry.update_order(&mut self.core.state.bodies);
    }

    /// Gives an id to a body that is not yet present.
    pub fn admit(&mut self, name: Name, body: &BodyRef<'_, V>) -> Result<BodyId, Fault> {
        let filter = self.layers.filter(body.layer, body.ignores, &mut self.core.state.filters);
        let collider = body.collider().map_err(|error| error.to_string())?;
        let id = self.insert(name, Entity::DANGLING, collider, body.properties(filter));
        self.describe(id, body);
        Ok(id)
    }

    fn insert(
        &mut self,
        name: Name,
        entity: Entity,
        collider: Collider<V>,
        properties: Properties,
    ) -> BodyId {
        let class = self.classifier.class_of(&name, &mut self.core.state.laws.overrides);
        let id = self.core.state.bodies.insert(collider, properties, class);
        self.registry.admit(id, Identity { entity, name });
        id
    }

    /// Copies all but the name and the collider, between ticks.
    pub fn describe(&mut self, id: BodyId, body: &BodyRef<'_, V>) {
        let state = &mut self.core.state;
        let filter = self.layers.filter(body.layer, body.ignores, &mut state.filters);
        state.bodies.set_properties(id, body.properties(filter));
        state.bodies.set_rotor(id, body.rotor(&state.bodies[id].collider));
        let acceleration = state.free_acceleration(id);
        let position = state.bodies.turned_pivot(id).map_or(body.position, |pivot| body.position + pivot);
        state.bodies[id].path = Path { position, velocity: body.true_velocity(), acceleration };

        let source = (!body.is_plainly(&state.bodies[id].collider))
            .then(|| (self.share(Some(id), body.shape), body.fixed_rotation().copied()));
        self.registry
            .set_rare(id, Rare { source, is_filled: body.is_filled(), attract: body.attract.cloned() });
        self.registry.set_ignored(id, body.ignored_entities());
        self.attracting |= body.attract.is_some();
    }

    pub fn states(&self) -> impl Iterator<Item = BodyState<V>> {
        self.registry.present().map(|id| self.state_of(id))
    }

    pub fn state_of(&self, id: BodyId) -> BodyState<V> {
        let bodies = &self.core.state.bodies;
        let (Identity { entity, name }, path) = (self.registry.of(id), &bodies[id].path);
        let edit = self.new_velocities.binary_search_by_key(&bodies[id].rank, |edit| bodies[edit.0].rank);
        let velocity = edit.map_or(path.velocity, |place| self.new_velocities[place].1);
        BodyState::new(*entity, name, [bodies.origin(id), velocity], bodies.rotor(id).map(|rotor| rotor.spin))
    }

    /// How the collider of a body that turns is turned, between ticks.
    fn rotation_of(&self, id: BodyId) -> Option<Rotation<V>> {
        let bodies = &self.core.state.bodies;
        Some(bodies.rotor(id).filter(|_| bodies[id].collider.turns())?.spin.rotation)
    }

    pub fn snapshot(&self, among: Option<&Pattern>) -> Snapshot<V> {
        let ids =
            among.map_or_else(|| self.registry.present().collect(), |among| self.registry.matching(among));
        let placed = ids.into_iter().map(|id| {
            let body = &self.core.state.bodies[id];
            Placed {
                party: self.registry.party(id),
                origin: self.core.state.bodies.origin(id),
                position: body.path.position,
                rotation: self.rotation_of(id).map(Box::new),
                collider: body.collider.clone(),
            }
        });
        Snapshot::new(placed.collect())
    }
}

/// The bodies that match a pattern, or all, as a tick leaves them.
pub(super) struct Live<'a, V: Vector> {
    pub scene: &'a Scene<V>,
    pub among: Option<&'a Pattern>,
}

impl<V: Vector> Shapes<V> for Live<'_, V> {
    fn index(&self) -> &BroadPhase<V> {
        self.scene.core.index()
    }

    fn standing(&self, id: BodyId) -> Option<Standing<'_, V>> {
        let body = &self.scene.core.state.bodies[id];
        let answers =
            body.present && self.among.is_none_or(|among| among.chooses(&self.scene.registry.party(id)));
        answers.then_some(Standing {
            rank: body.rank,
            position: body.path.position,
            rotation: self.scene.rotation_of(id),
            collider: &body.collider,
        })
    }

    fn party(&self, id: BodyId) -> Party {
        self.scene.registry.party(id)
    }
}
