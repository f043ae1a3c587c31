//! One body's way through one tick.

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::Tick;
use super::laws::Laws;
use super::turning::Turning;
use crate::actors::{Actor, Actors};
use crate::geometry::{Aabb, Path, Shape, Vector, VectorExt};
use crate::sim::{Kind, Layer, Leg, LegStart};

pub(super) struct Track<'a, V> {
    pub entity: Entity,
    pub actor: &'a Actor<V>,
    laws: &'a Laws<V>,
    /// In time order. A wall has one, on which it stands still.
    pub legs: Vec<Leg<V>>,
    /// When the body is spawned or teleported.
    pub jumps: Vec<f64>,
    /// The other end of each joint that it has in the tick, where `None` is the world, and whether the two may touch.
    pub joined: Vec<(Option<Entity>, bool)>,
}

impl<'a, V: Vector> Track<'a, V> {
    /// The track of every wall and body, in a repeatable order, and the place of each in that order.
    pub fn all(
        tick: &Tick<V>,
        actors: &'a Actors<V>,
        laws: &'a Laws<V>,
    ) -> (Vec<Self>, FxHashMap<Entity, usize>) {
        let standing = |(entity, wall): (Entity, &Actor<V>)| {
            let leg =
                Leg::placed(entity, *tick.span.start(), Path::straight(wall.body.position, V::ZERO), None);
            Leg { start: LegStart::Tick, ..leg }
        };
        let (mut tracks, mut places) = (Vec::<Self>::new(), FxHashMap::default());
        for leg @ Leg { body: entity, .. } in actors.walls().map(standing).chain(tick.legs.iter().copied()) {
            let Some(actor) = actors.get(entity) else { continue };
            let place = *places.entry(entity).or_insert(tracks.len());
            if place == tracks.len() {
                tracks.push(Self {
                    entity,
                    actor,
                    laws,
                    legs: Vec::with_capacity(1),
                    jumps: Vec::new(),
                    joined: Vec::new(),
                });
            }
            tracks[place].add(leg);
        }
        (tracks, places)
    }

    /// A despawn is the last word, though the body's contacts may be solved once more at that instant.
    fn add(&mut self, leg: Leg<V>) {
        if self.legs.last().is_none_or(|last| last.start != LegStart::Gone) {
            self.legs.push(leg);
            self.jumps.extend((leg.start == LegStart::Placed).then_some(leg.time));
        }
    }

    pub fn is_solid(&self) -> bool {
        self.actor.body.sensor.is_none()
    }

    pub fn is_dynamic(&self) -> bool {
        self.actor.body.kind == Kind::Dynamic
    }

    /// Whether it may not move along each axis, and may not turn about each, if it has any locks.
    pub fn locks(&self) -> Option<[[bool; 3]; 2]> {
        Some(self.actor.body.locked.as_ref().filter(|_| self.is_dynamic())?.axes())
    }

    /// Whether it is despawned in this tick.
    pub fn ends_gone(&self) -> bool {
        self.legs.last().is_some_and(|leg| leg.start == LegStart::Gone)
    }

    /// Whether a joint or a lock acts on it, with a force that nothing shows.
    pub fn is_jointed(&self) -> bool {
        self.is_dynamic() && (!self.joined.is_empty() || self.locks().is_some())
    }

    /// Whether it is a solid that contacts can move.
    pub fn is_movable(&self) -> bool {
        self.is_solid() && self.actor.body.kind == Kind::Dynamic
    }

    /// Whether it is a solid that they cannot.
    pub fn is_immovable(&self) -> bool {
        self.is_solid() && self.actor.body.kind != Kind::Dynamic
    }

    pub fn can_turn(&self) -> bool {
        self.legs[0].spin.is_some()
    }

    pub fn is_pinned(&self) -> bool {
        self.actor.body.pinned.is_some() && self.actor.body.kind == Kind::Dynamic
    }

    /// The side from which it is solid, if not from all.
    pub fn one_way(&self) -> Option<V> {
        self.actor.body.one_way.map(|side| side.0)
    }

    /// The radius, if it is a ball.
    pub fn radius(&self) -> Option<f64> {
        if let Shape::Ball { radius } = self.actor.body.shape { Some(radius) } else { None }
    }

    /// The path that the body follows from `time` on, unless it is not there.
    pub fn path_from(&self, time: f64) -> Option<Path<V>> {
        self.leg_at(time).map(|leg| leg.path.after(time - leg.time))
    }

    /// How it turns from `time` on, if it is there and can.
    pub fn turning_from(&self, time: f64) -> Option<Turning> {
        Turning::of(self.leg_at(time)?, time)
    }

    /// The same, unless it is a ball, which fills the same space however it is turned.
    pub fn outline_turning_from(&self, time: f64) -> Option<Turning> {
        self.radius().is_none().then(|| self.turning_from(time))?
    }

    pub fn turns_at(&self, time: f64) -> bool {
        self.turning_from(time).is_some_and(|turning| !turning.is_still())
    }

    pub fn leg_at(&self, time: f64) -> Option<&Leg<V>> {
        let leg = self.legs[..self.legs.partition_point(|leg| leg.time <= time)].last()?;
        (leg.start != LegStart::Gone).then_some(leg)
    }

    /// A box around all that the body touches up to the time `end`. A wall's has no end.
    pub fn bounds(&self, end: f64) -> Aabb<V> {
        let Actor { body, inwards, .. } = self.actor;
        if let Some(inwards) = inwards {
            let limit = |side: f64| {
                V::from_fn(
                    |axis| if inwards[axis] == side { body.position[axis] } else { side * f64::INFINITY },
                )
            };
            return Aabb::new(limit(-1.0), limit(1.0));
        }
        let legs = &self.legs[..self.legs.partition_point(|leg| leg.time <= end)];
        let ends = legs.iter().skip(1).map(|leg| leg.time).chain([end]);
        if self.can_turn() && self.radius().is_none() {
            let boxes = legs.iter().zip(ends).filter_map(|(leg, end)| self.swung(leg, end - leg.time));
            return boxes.fold(Aabb::around([]), |all, next| all.union(&next));
        }
        let places = legs.iter().zip(ends).map(|(leg, end)| places(&leg.path, end - leg.time));
        let places = places.fold(Aabb::around([]), |all, next| all.union(&next));
        self.actor.bounds.swept(&places)
    }

    /// A box around all that a turning body touches in the first `duration` of a leg.
    fn swung(&self, leg: &Leg<V>, duration: f64) -> Option<Aabb<V>> {
        let (reach, swing) = (self.actor.reach(), Turning::of(leg, leg.time)?.swing(duration));
        let Aabb { min, max } = self.actor.body.shape.bounds(&leg.spin?.rotation).grown(reach * swing);
        let within_reach = Aabb::new(min.upper(V::splat(-reach)), max.lower(V::splat(reach)));
        Some(within_reach.swept(&places(&leg.path, duration)))
    }

    /// Whether the two make events at all.
    pub fn interacts(&self, other: &Self) -> bool {
        let pair @ [a, b] = [self.actor, other.actor];
        let ignores = |one: &Actor<V>, other: &Actor<V>| {
            let layer = other.body.layer.as_ref().map_or(Layer::DEFAULT, |layer| &layer.0);
            one.body.ignores.iter().flat_map(|ignores| &ignores.0).any(|ignored| ignored == layer)
        };
        let has_wall = pair.iter().any(|actor| actor.inwards.is_some());
        pair.iter().any(|actor| actor.body.kind != Kind::Static)
            && !self.joined.contains(&(Some(other.entity), false))
            && (has_wall || !(ignores(a, b) || ignores(b, a)))
            && self.laws.rules(pair).all(|rule| rule.ignore != Some(true))
    }
}

/// The stretches between some times, in order.
pub(super) fn spans_between(times: impl Iterator<Item = f64>) -> Vec<[f64; 2]> {
    let mut cuts: Vec<f64> = times.collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    cuts.windows(2).map(|ends| [ends[0], ends[1]]).collect()
}

/// Whether one of the two can push the other.
pub(super) fn is_push<V: Vector>([a, b]: [&Track<'_, V>; 2]) -> bool {
    a.is_solid() && b.is_solid() && (a.is_movable() || b.is_movable()) && a.interacts(b)
}

/// A box around the first `duration` seconds of a path: the straight line, and the most that it bends.
pub(super) fn places<V: Vector>(path: &Path<V>, duration: f64) -> Aabb<V> {
    let bend = path.acceleration.max_norm() * duration * duration / 8.0;
    Aabb::around([path.position, path.position_at(duration)]).grown(bend)
}
