//! Keeping the core's joints and their entities in step.

use hecs::{Entity, World};
use rustc_hash::FxHashMap;

use super::body::{BodyRef, Components};
use super::error::Fault;
use super::registry::Registry;
use super::report::Report;
use super::scene::Scene;
use super::{Joint, JointKind, Kind, Motor, Name, Party, Pattern, Rotates, SimError};
use crate::dynamics::events::{Context, joints};
use crate::dynamics::state::{self, BodyId, Freedom, JointId};
use crate::geometry::{Vector, VectorExt};

/// Who each of the core's joints is, and those that wait for their bodies.
#[derive(Clone, Default)]
pub(super) struct Joints<V> {
    /// By id, each with its component as it was last read. A lock has none.
    known: FxHashMap<JointId, (Party, Joint<V>)>,
    by_entity: FxHashMap<Entity, JointId>,
    /// By the name of a body that is yet to come. Each list is in name order.
    waiting: FxHashMap<Name, Vec<NamedJoint<V>>>,
}

/// A joint that knows its bodies by name, and not yet as entities.
#[derive(Clone, Debug)]
pub(crate) struct NamedJoint<V> {
    pub name: Name,
    pub a: Name,
    pub b: Option<Name>,
    pub joint: Joint<V>,
}

/// A joint has been made or changed, or has gone, at some `time` since the run began.
#[derive(Clone, Debug)]
pub(crate) struct JointChange<V> {
    pub time: f64,
    pub party: Party,
    pub joint: Option<Joint<V>>,
}

impl<V: Vector> Joints<V> {
    pub fn party(&self, id: JointId) -> Option<Party> {
        Some(self.known.get(&id)?.0.clone())
    }

    fn insert(&mut self, id: JointId, party: Party, joint: Joint<V>) {
        self.by_entity.insert(party.entity, id);
        self.known.insert(id, (party, joint));
    }

    pub fn id_of(&self, entity: Entity) -> Option<JointId> {
        self.by_entity.get(&entity).copied()
    }

    pub fn unit(&self, id: JointId) -> f64 {
        self.known.get(&id).map_or(1.0, |known| known.1.unit())
    }

    /// Those that are `wanted`, in name order.
    pub fn in_order(&self, wanted: impl Fn(&Party, &Joint<V>) -> bool) -> Vec<JointId> {
        let mut found = Vec::from_iter(self.known.iter().filter(|(_, (party, joint))| wanted(party, joint)));
        found.sort_unstable_by_key(|(_, (party, _))| &party.name);
        found.into_iter().map(|(&id, _)| id).collect()
    }

    /// Has a joint made as soon as its bodies are both there. `absent` is one that is not.
    pub fn wait_for(&mut self, absent: Name, joint: NamedJoint<V>) {
        let list = self.waiting.entry(absent).or_default();
        list.insert(list.partition_point(|other| other.name < joint.name), joint);
    }
}

impl<V: Vector> NamedJoint<V> {
    /// Its component, or else the name of a body that there is no way to `find`.
    pub(super) fn resolve(&self, find: impl Fn(&Name) -> Option<Entity>) -> Result<Joint<V>, Name> {
        let entity = |name: &Name| find(name).ok_or_else(|| name.clone());
        Ok(Joint { a: entity(&self.a)?, b: self.b.as_ref().map(entity).transpose()?, ..self.joint.clone() })
    }
}

/// Names the joints that are new, and lets their dynamic bodies turn unless they say otherwise.
pub(super) fn complete<V: Vector>(scene: &mut Scene<V>, world: &mut World) {
    let mut query = world.query::<(Entity, &Joint<V>)>();
    let known = &scene.registry.joints;
    let is_new = |(entity, joint): &(Entity, &Joint<V>)| {
        known.id_of(*entity).is_none_or(|id| known.known[&id].1 != **joint)
    };
    let mut new =
        Vec::from_iter(query.iter().filter(is_new).map(|(entity, joint)| (entity, [Some(joint.a), joint.b])));
    drop(query);
    new.sort_unstable_by_key(|(entity, _)| entity.id());
    // Inserting cannot fail: each entity was just seen.
    for (entity, bodies) in new {
        if !world.satisfies::<&Name>(entity) {
            let _ = world.insert_one(entity, scene.registry.next_number());
        }
        for body in bodies.into_iter().flatten() {
            let is_silent = |body: BodyRef<'_, V>| {
                body.kind == Kind::Dynamic && body.rotates.is_none() && !body.can_turn()
            };
            if world.query_one_mut::<Components<'_, V>>(body).map(BodyRef::new).is_ok_and(is_silent) {
                let _ = world.insert_one(body, Rotates(true));
            }
        }
    }
}

/// Takes in every edit of a joint, once those of the bodies are in. After an error, the next call finds the rest again.
pub(super) fn read_edits<V: Vector>(
    scene: &mut Scene<V>,
    world: &mut World,
    report: &mut Report<V>,
) -> Result<(), SimError> {
    let view = world.view::<(&Name, &Joint<V>)>();
    let is_same = |party: &Party, known: &Joint<V>| {
        view.get(party.entity)
            .is_some_and(|(name, it)| (name, it.mounting()) == (&party.name, known.mounting()))
    };
    for id in scene.registry.joints.in_order(|party, known| !is_same(party, known)) {
        joints::remove(&mut scene.core.context(), id);
        forget(scene, id, report);
    }
    let (known, mut query) = (&scene.registry.joints, world.query::<(Entity, &Name, &Joint<V>)>());
    let differs = |(entity, _, joint): &(Entity, &Name, &Joint<V>)| {
        known.id_of(*entity).is_none_or(|id| known.known[&id].1 != **joint)
    };
    let mut edited = Vec::from_iter(query.iter().filter(differs));
    edited.sort_unstable_by_key(|&(_, name, _)| name);
    let mut names: Option<FxHashMap<Name, Entity>> = None;
    for (entity, name, joint) in edited {
        let party = Party { entity, name: name.clone() };
        let invalid = |reason: Fault| SimError::InvalidJoint { entity, name: name.clone(), reason };
        if let Some(id) = scene.registry.joints.id_of(entity) {
            joint.check(false).map_err(|fault| invalid(fault.1))?;
            change(scene, id, joint.clone(), report);
            continue;
        }
        let parties =
            scene.registry.joints.known.values().map(|(party, _)| (party.name.clone(), party.entity));
        if names.get_or_insert_with(|| parties.collect()).insert(name.clone(), entity).is_some() {
            return Err(invalid("another joint has the same name".into()));
        }
        make(scene, party, joint.clone(), report).map_err(invalid)?;
    }
    Ok(())
}

fn make<V: Vector>(
    scene: &mut Scene<V>,
    party: Party,
    joint: Joint<V>,
    report: &mut Report<V>,
) -> Result<(), Fault> {
    joint.check(true).map_err(|fault| fault.1)?;
    let find = |entity: Entity| {
        scene.registry.id_of(entity).ok_or_else(|| format!("the entity {entity:?} is not a body"))
    };
    let (a, b) = (find(joint.a)?, joint.b.map(find).transpose()?);
    let cx = &mut scene.core.context();
    check_bodies(b == Some(a), [Some(a), b].map(|id| id.map(|id| cx.state.bodies[id].kind)))?;
    let (anchors, axis) = joint.geometry(cx.state.bodies[a].path_from(cx.now).position);
    let made =
        state::Joint::new((&cx.state.bodies, cx.now), (a, b), (joint.freedom(), joint.laws()), anchors, axis);
    let id = joints::make(cx, made);
    note(cx, &party, Some(&joint), report);
    scene.registry.joints.insert(id, party, joint);
    Ok(())
}

/// Gives an entity to the joint with which the core has stuck a `pair` together.
pub(super) fn adopt<V: Vector>(
    cx: &Context<'_, V>,
    (pair, id): ([BodyId; 2], JointId),
    registry: &mut Registry<V>,
    world: &mut World,
    report: &mut Report<V>,
) {
    let (made, name) = (
        &cx.state.joints[id],
        Name::from(format!("{}+{}", registry.of(pair[0]).name, registry.of(pair[1]).name)),
    );
    let at = cx.state.bodies[made.a].path_from(cx.now).position;
    let kind = match made.freedom {
        Freedom::Weld => JointKind::Weld,
        _ if V::DIM == 2 => JointKind::Hinge { at, axis: V::along_axis(0, 1.0) },
        _ => JointKind::Socket { at },
    };
    let [a, b] = made.pair().map(|body| registry.of(body).entity);
    let joint = Joint { collide: made.laws.collide, ..Joint::new(a, kind).to(b) };
    let party = Party { entity: world.spawn((name.clone(), joint.clone())), name };
    note(cx, &party, Some(&joint), report);
    registry.joints.insert(id, party, joint);
}

/// Refuses a joint whose ends `are_one` body, or whose bodies are of `kinds` that cannot be moved.
pub(crate) fn check_bodies(are_one: bool, kinds: [Option<Kind>; 2]) -> Result<(), Fault> {
    match kinds.contains(&Some(Kind::Dynamic)) {
        _ if are_one => Err("a body cannot be joined to itself".into()),
        false => Err("a joint needs a dynamic body, and neither of its ends can be moved".into()),
        true => Ok(()),
    }
}

fn change<V: Vector>(scene: &mut Scene<V>, id: JointId, joint: Joint<V>, report: &mut Report<V>) {
    joints::set_laws(&mut scene.core.context(), id, joint.laws());
    if let Some(party) = scene.registry.joints.party(id) {
        note(&scene.core.context(), &party, Some(&joint), report);
        scene.registry.joints.known.insert(id, (party, joint));
    }
}

/// Returns the joint's entity and component, unless it is a lock.
fn forget<V: Vector>(
    scene: &mut Scene<V>,
    id: JointId,
    report: &mut Report<V>,
) -> Option<(Entity, Joint<V>)> {
    let (party, joint) = scene.registry.joints.known.remove(&id)?;
    scene.registry.joints.by_entity.remove(&party.entity);
    note(&scene.core.context(), &party, None, report);
    Some((party.entity, joint))
}

fn note<V: Vector>(cx: &Context<'_, V>, party: &Party, joint: Option<&Joint<V>>, report: &mut Report<V>) {
    if cx.journal.legs.is_some() {
        let time = cx.state.clock.since_run_began(cx.now);
        report.joints.push(JointChange { time, party: party.clone(), joint: joint.cloned() });
    }
}

/// Despawns the joints that have broken, or have gone with a body. The journal must be empty.
pub(super) fn despawn_removed<V: Vector>(scene: &mut Scene<V>, world: &mut World, report: &mut Report<V>) {
    for id in scene.core.state.joints.recycle() {
        let Some((entity, known)) = forget(scene, id, report) else { continue };
        // The user may have given it other bodies, and then it is made anew.
        if world.get::<&Joint<V>>(entity).is_ok_and(|joint| (joint.a, joint.b) == (known.a, known.b)) {
            let _ = world.despawn(entity);
        }
    }
}

/// Makes the joints that waited for a body which has just been spawned.
pub(super) fn greet<V: Vector>(scene: &mut Scene<V>, id: BodyId, world: &mut World, report: &mut Report<V>) {
    let name = &scene.registry.identities[id as usize].name;
    for named in scene.registry.joints.waiting.remove(name).unwrap_or_default() {
        match named.resolve(|name| Some(scene.registry.of(scene.registry.named(name)?).entity)) {
            Ok(joint) => {
                let party =
                    Party { entity: world.spawn((named.name.clone(), joint.clone())), name: named.name };
                // Its scenario has checked it.
                let _ = make(scene, party, joint, report);
            }
            Err(absent) => scene.registry.joints.wait_for(absent, named),
        }
    }
}

/// Gives a motor to the hinges and sliders that match. If it has no force, each keeps its own. Returns whether there are any.
pub(super) fn set_motor<V: Vector>(
    scene: &mut Scene<V>,
    (pattern, motor): (&Pattern, Motor),
    world: &World,
    report: &mut Report<V>,
) -> bool {
    let mut ids =
        scene.registry.joints.in_order(|party, joint| joint.has_coordinate() && pattern.chooses(party));
    ids.retain(|&id| scene.core.state.joints.contains(id));
    for &id in &ids {
        let (party, known) = scene.registry.joints.known[&id].clone();
        let force = motor.force.or(known.motor.and_then(|known| known.force));
        let joint = known.motor(motor.speed, force);
        world
            .get::<&mut Joint<V>>(party.entity)
            .into_iter()
            .for_each(|mut component| component.motor = joint.motor);
        change(scene, id, joint, report);
    }
    !ids.is_empty()
}
