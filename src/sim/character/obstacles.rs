//! The solids around a character. Each stands still to be cast at, where the tick begins or where it will end.

use smallvec::SmallVec;

use super::Surface;
use crate::dynamics::state::{BodyId, Kind};
use crate::geometry::{
    Aabb, Collider, Face, PairQuery, Path, Posed, Rotation, Spin, SubShape, Vector, penetration,
};
use crate::sim::scene::Scene;

/// Which of them count, and where they are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// All, as the tick begins.
    Start,
    /// Only those that stay put.
    Still,
    /// All, as it ends.
    End,
}

pub(super) struct Obstacles<'a, V: Vector> {
    pub scene: &'a Scene<V>,
    pub character: BodyId,
    pub stage: Stage,
    /// What the character stands on as the tick begins.
    pub ground: Option<BodyId>,
}

/// What a cast has met, and the share of its way that it had gone.
#[derive(Clone, Copy)]
pub(super) struct Blocked<V> {
    pub id: BodyId,
    pub surface: Surface<V>,
    pub share: f64,
}

/// A collider that is held in one pose.
struct Standing<'a, V: Vector> {
    id: BodyId,
    collider: &'a Collider<V>,
    position: V,
    spin: Spin<V>,
}

impl<'a, V: Vector> Standing<'a, V> {
    fn of(scene: &'a Scene<V>, id: BodyId, time: f64) -> Self {
        let bodies = &scene.core.state.bodies;
        let spin = Spin::steady(bodies.rotation_at(id, time), V::ZERO);
        Self { id, collider: &bodies[id].collider, position: bodies[id].path_from(time).position, spin }
    }

    /// Itself, and second a `mover` that makes some `motion` in a time of 1.
    fn query<'q>(&'q self, mover: &'q Self, motion: V) -> PairQuery<'q, V> {
        let [own, other] = [self, mover].map(|it| Posed::new(it.collider, || (&it.spin, 0.0)));
        PairQuery::between(
            own,
            Path::straight(self.position, V::ZERO),
            other,
            Path::straight(mover.position, motion),
            [0.0, 1.0],
        )
    }
}

impl<'a, V: Vector> Obstacles<'a, V> {
    /// The first that the character would meet in some `motion` from a place.
    pub fn cast(&self, from: V, motion: V) -> Option<Blocked<V>> {
        self.cast_among(&self.character_at(from), motion, |_| true)
    }

    /// The same for a point, and one of them.
    pub fn cast_ray(&self, id: BodyId, from: V, motion: V) -> Option<Blocked<V>> {
        let dot = Standing { collider: &Collider::default(), ..self.character_at(from) };
        self.cast_among(&dot, motion, |other| other == id)
    }

    /// How far the surface of a body moves in the tick, at a `point`.
    pub fn shift_at(&self, id: BodyId, point: V) -> V {
        let (bodies, dt) = (&self.scene.core.state.bodies, self.scene.core.state.clock.dt);
        let [start, end] = [0.0, dt].map(|time| bodies[id].path_from(time).position);
        let turn = bodies.angular_velocity(id, 0.5 * dt) * dt;
        let turned = Rotation::default().turned(turn).apply(point - start);
        (end - start) + if turn == V::ZERO { V::ZERO } else { turned - (point - start) }
    }

    /// How far the kinematic bodies that run into the character push it from a place. Its ground carries it instead.
    pub fn shove(&self, at: V) -> V {
        let (bodies, mover) = (&self.scene.core.state.bodies, self.character_at(at));
        let is_driven =
            |id: BodyId| self.moves(id) && Some(id) != self.ground && !bodies.traits(id).is_character;
        let shoves = self.near(&mover, V::ZERO, 0.0).filter(|it| is_driven(it.id)).filter_map(|obstacle| {
            let shift = self.shift_at(obstacle.id, at);
            let Blocked { surface: Surface { normal, .. }, share, .. } =
                self.first_touch(&obstacle, &mover, -shift)?;
            Some(normal * (shift.dot(normal) * (1.0 - share)))
        });
        shoves.fold(V::ZERO, |sum, shove| sum + shove)
    }

    /// The move that takes the character out of the solids that it is in, as far as the others allow.
    pub fn way_out(&self, at: V, up: V) -> V {
        let mover = self.character_at(at);
        let around = self.near(&mover, V::ZERO, 0.0).filter(|it| self.pushes_back(it.id));
        let inside = Vec::from_iter(around.filter(|it| it.query(&mover, V::ZERO).starts_overlapping()));
        if inside.is_empty() {
            return V::ZERO;
        }
        let shift = penetration(&Vec::from_iter(inside.iter().map(|it| it.query(&mover, V::ZERO))), up);
        let blocked = self.cast_among(&mover, shift, |id| inside.iter().all(|it| it.id != id));
        shift * blocked.map_or(1.0, |it| it.share)
    }

    /// For each part that is nearer than some `gap`, the plane that a move must pass to open that gap.
    pub fn planes_within(&self, at: V, gap: f64) -> SmallVec<[Face<V>; 4]> {
        let (mover, mut planes) = (self.character_at(at), SmallVec::new());
        for obstacle in self.near(&mover, V::ZERO, gap).filter(|it| self.pushes_back(it.id)) {
            let query = obstacle.query(&mover, V::ZERO);
            query.for_subshapes_near(0.0, 0.0, gap, |subshape| {
                let found = query.distance_of(subshape, 0.0);
                planes.extend(
                    (found.gap < gap).then_some(Face { normal: found.normal, height: gap - found.gap }),
                );
            });
        }
        planes
    }

    fn character_at(&self, position: V) -> Standing<'a, V> {
        Standing { position, ..Standing::of(self.scene, self.character, 0.0) }
    }

    /// A dynamic body that leans on the character would otherwise push it along, and a ledge would throw it off.
    fn pushes_back(&self, id: BodyId) -> bool {
        let bodies = &self.scene.core.state.bodies;
        (bodies[id].kind != Kind::Dynamic && bodies.extras(id).one_way.is_none()) || Some(id) == self.ground
    }

    /// Whether it counts as ending the tick elsewhere. A character that has yet to have its turn does not, nor does a
    /// dynamic body, whose hits are still to come, unless it is the ground.
    fn moves(&self, id: BodyId) -> bool {
        let bodies = &self.scene.core.state.bodies;
        let has_path = match bodies.traits(id).is_character {
            true => bodies[id].rank < bodies[self.character].rank,
            false => bodies[id].kind == Kind::Kinematic || Some(id) == self.ground,
        };
        has_path && !bodies[id].is_still()
    }

    /// Those that may come within a `margin` of a `mover` in some `motion`, in name order.
    fn near(
        &self,
        mover: &Standing<'_, V>,
        motion: V,
        margin: f64,
    ) -> impl Iterator<Item = Standing<'a, V>> + use<'a, '_, V> {
        let (scene, state) = (self.scene, &self.scene.core.state);
        let carried: Aabb<V> = mover.collider.bounds().grown(margin);
        let mut ids = scene.core.index().along([mover.position, mover.position + motion], &carried);
        ids.extend(scene.walls());
        ids.retain(|&id| {
            let body = &state.bodies[id];
            body.present
                && !body.sensor
                && id != self.character
                && state.collide([id, self.character])
                && !(self.stage == Stage::Still && self.moves(id))
        });
        ids.sort_unstable_by_key(|&id| state.bodies[id].rank);
        let time =
            move |id: BodyId| if self.stage == Stage::End && self.moves(id) { state.clock.dt } else { 0.0 };
        ids.into_iter().map(move |id| Standing::of(scene, id, time(id)))
    }

    fn cast_among(
        &self,
        mover: &Standing<'_, V>,
        motion: V,
        counts: impl Fn(BodyId) -> bool,
    ) -> Option<Blocked<V>> {
        let touches = self
            .near(mover, motion, 0.0)
            .filter(|it| counts(it.id))
            .filter_map(|it| self.first_touch(&it, mover, motion));
        touches.min_by(|a, b| a.share.total_cmp(&b.share))
    }

    /// The parts of a one-way body are passed if they are met from another side, or the mover is in them.
    fn first_touch(
        &self,
        obstacle: &Standing<'_, V>,
        mover: &Standing<'_, V>,
        motion: V,
    ) -> Option<Blocked<V>> {
        let (query, extras) =
            (obstacle.query(mover, motion), self.scene.core.state.bodies.extras(obstacle.id));
        let mut passed: Vec<SubShape> = Vec::new();
        let (subshape, touch) = loop {
            let (subshape, touch) = query.first_touch_from(0.0, |it| !passed.contains(&it))?;
            let is_outside = || query.separation(subshape, 0.0).gap >= -query.least_overlap();
            if extras.one_way.is_none() || (extras.is_solid(touch.normal) && is_outside()) {
                break (subshape, touch);
            }
            passed.push(subshape);
        };
        let point = query.displaced(1, motion * touch.time).contact_point(subshape, touch.normal);
        let surface =
            Surface { entity: self.scene.registry.of(obstacle.id).entity, point, normal: touch.normal };
        Some(Blocked { id: obstacle.id, surface, share: touch.time })
    }
}
