//! The bodies as casts see them: those of the core, and over them the edits that it has yet to read.

use std::borrow::Cow;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use hecs::{Entity, World};

use super::scene::Scene;
use super::{Layer, Name, OneWay, Position, Sensor, Solid};
use crate::broad_phase::BroadPhase;
use crate::dynamics::state::{BodyId, Extras};
use crate::geometry::{
    Aabb, Collider, PairQuery, Path, Posed, Rotation, Shape, Shell, Spin, Vector, VectorExt, in_range,
};

/// A body that stands still to be cast at.
pub(super) struct Target<'a, V: Vector> {
    pub entity: Entity,
    pub name: Cow<'a, Name>,
    pub sensor: bool,
    pub layer: Cow<'a, str>,
    pub extras: Extras,
    position: V,
    /// It counts only for a collider that turns.
    spin: Spin<V>,
    collider: Cow<'a, Collider<V>>,
}

impl<'a, V: Vector> Target<'a, V> {
    fn in_core(scene: &'a Scene<V>, id: BodyId) -> Self {
        let (bodies, identity) = (&scene.core.state.bodies, scene.registry.of(id));
        Self {
            entity: identity.entity,
            name: Cow::Borrowed(&identity.name),
            sensor: bodies[id].sensor,
            layer: scene.layers.name(bodies.traits(id).filter).into(),
            extras: *bodies.extras(id),
            position: bodies[id].path.position,
            spin: Spin::steady(
                bodies.rotor(id).map(|rotor| rotor.spin.rotation).unwrap_or_default(),
                V::ZERO,
            ),
            collider: Cow::Borrowed(&bodies[id].collider),
        }
    }

    fn owned(self) -> Target<'static, V> {
        let Self { entity, sensor, extras, position, spin, .. } = self;
        let (name, collider) = (Cow::Owned(self.name.into_owned()), Cow::Owned(self.collider.into_owned()));
        Target {
            entity,
            name,
            sensor,
            layer: self.layer.into_owned().into(),
            extras,
            position,
            spin,
            collider,
        }
    }

    /// Itself, and second a `collider` that goes along a `path` for a time of 1.
    pub fn query<'q>(&'q self, collider: &'q Collider<V>, path: Path<V>) -> PairQuery<'q, V> {
        let (posed, standing) =
            (Posed::new(&self.collider, || (&self.spin, 0.0)), Path::straight(self.position, V::ZERO));
        PairQuery::between(posed, standing, collider.into(), path, [0.0, 1.0])
    }
}

/// All that casts read of an entity. A system may be writing its other components meanwhile.
type Seen<'a, V> = (
    (Entity, &'a Shape<V>, &'a Position<V>, Option<&'a Solid>),
    (Option<&'a Rotation<V>>, Option<&'a Name>, Option<&'a Sensor>, Option<&'a Layer>, Option<&'a OneWay<V>>),
);

/// The bodies that the core's index does not have where they are.
pub(super) struct Overlay<V: Vector> {
    /// The core's other bodies.
    kept: FixedBitSet,
    targets: Vec<Target<'static, V>>,
    index: BroadPhase<V>,
}

impl<V: Vector> Overlay<V> {
    /// `edited` is the world, if it may differ from the core.
    pub fn new(scene: &Scene<V>, edited: Option<&World>) -> Self {
        let bodies = &scene.core.state.bodies;
        let (mut kept, mut targets) = (FixedBitSet::with_capacity(bodies.all().len()), Vec::new());
        match edited {
            None => kept.extend(scene.registry.present().map(|id| id as usize)),
            Some(world) => {
                for seen in &mut world.query::<Seen<'_, V>>() {
                    match look(scene, seen) {
                        Look::Same(id) => kept.insert(id as usize),
                        Look::Edited(target) => targets.push(*target),
                        Look::Invalid => {}
                    }
                }
            }
        }
        for &id in bodies.active().iter().filter(|_| !scene.is_indexed) {
            targets.extend(kept.contains(id as usize).then(|| Target::in_core(scene, id).owned()));
            kept.remove(id as usize);
        }
        let index = BroadPhase::standing_in(targets.iter().map(|it| it.collider.bounds().moved(it.position)));
        Self { kept, targets, index }
    }
}

enum Look<V: Vector> {
    Same(BodyId),
    Edited(Box<Target<'static, V>>),
    /// The next step will say why.
    Invalid,
}

fn look<V: Vector>(scene: &Scene<V>, seen: Seen<'_, V>) -> Look<V> {
    let ((entity, shape, &Position(position), solid), (rotation, name, sensor, layer, one_way)) = seen;
    let (sensor, layer) = (sensor.is_some(), layer.map_or(Layer::DEFAULT, |layer| &layer.0));
    let extras = Extras { one_way: one_way.map(|side| side.0.to_3d()), ..Extras::NONE };
    let is_filled = Solid::fills(solid, shape, sensor);
    let has_shape = |&id: &BodyId| {
        let (bodies, source) = (&scene.core.state.bodies, scene.registry.source(id));
        let turned = bodies.rotor(id).map(|rotor| rotor.spin.rotation).or(source.and_then(|source| source.1));
        turned.as_ref() == rotation
            && scene.registry.is_filled(id) == is_filled
            && source.map_or(bodies[id].collider.is_plainly(shape), |source| source.0.is_same(shape))
    };
    let known = scene.registry.id_of(entity).filter(has_shape).map(|id| (id, Target::in_core(scene, id)));
    let turned = rotation.copied().unwrap_or_default();
    let (position, spin, collider) = match known {
        _ if !position.all(in_range) => return Look::Invalid,
        Some((id, it))
            if (
                scene.core.state.bodies.origin(id),
                it.sensor,
                &*it.layer,
                it.extras.one_way,
                Some(&*it.name),
            ) == (position, sensor, layer, extras.one_way, name) =>
        {
            return Look::Same(id);
        }
        Some((id, it)) => {
            let pivot = scene.core.state.bodies.turned_pivot(id);
            (pivot.map_or(position, |pivot| position + pivot), it.spin, it.collider)
        }
        None => {
            let Ok(collider) = Collider::new(shape, &turned) else { return Look::Invalid };
            let shell = is_filled.then(|| Shell::of(shape, &turned)).flatten();
            (position, Spin::default(), Cow::Owned(collider.filled(shell)))
        }
    };
    let name = name.map_or_else(|| Cow::Owned(Name::new("")), Cow::Borrowed);
    Look::Edited(
        Target { entity, name, sensor, layer: layer.into(), extras, position, spin, collider }.owned().into(),
    )
}

/// Every body and wall, as it stands.
pub(super) struct Targets<'a, V: Vector> {
    pub scene: &'a Scene<V>,
    /// `None` if the core's index has everything.
    pub overlay: Option<Arc<Overlay<V>>>,
}

impl<V: Vector> Targets<'_, V> {
    /// Visits all that a box may touch on its way along a segment.
    pub fn for_each_along(&self, ends: [V; 2], carried: &Aabb<V>, mut visit: impl FnMut(&Target<'_, V>)) {
        let (scene, overlay) = (self.scene, self.overlay.as_deref());
        let is_kept = |&id: &BodyId| match overlay {
            Some(overlay) => overlay.kept.contains(id as usize),
            None => scene.core.state.bodies[id].present,
        };
        let near = scene.core.index().along(ends, carried).into_iter().filter(is_kept);
        near.chain(scene.walls()).for_each(|id| visit(&Target::in_core(scene, id)));
        if let Some(Overlay { targets, index, .. }) = overlay {
            index.along(ends, carried).into_iter().for_each(|place| visit(&targets[place as usize]));
        }
    }
}
