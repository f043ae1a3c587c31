//! One body's way through one tick.

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::Tick;
use crate::actors::{Actor, Actors};
use crate::geometry::{Aabb, Path, Vector, VectorExt};
use crate::sim::{Kind, Layer, Leg, LegStart};

pub(super) struct Track<'a, V> {
    pub entity: Entity,
    pub actor: &'a Actor<V>,
    /// In time order. A wall has one, on which it stands still.
    pub legs: Vec<Leg<V>>,
}

impl<'a, V: Vector> Track<'a, V> {
    /// The track of every wall and body, in a repeatable order.
    pub fn all(tick: &Tick<V>, actors: &'a Actors<V>) -> Vec<Self> {
        let standing = |(entity, wall): (Entity, &Actor<V>)| {
            let path = Path::straight(wall.body.position, V::ZERO);
            Leg { body: entity, time: *tick.span.start(), path, before: V::ZERO, start: LegStart::Tick }
        };
        let (mut tracks, mut places) = (Vec::<Self>::new(), FxHashMap::default());
        for leg @ Leg { body: entity, .. } in actors.walls().map(standing).chain(tick.legs.iter().copied()) {
            let Some(actor) = actors.get(entity) else { continue };
            match *places.entry(entity).or_insert(tracks.len()) {
                place if place < tracks.len() => tracks[place].add(leg),
                _ => tracks.push(Self { entity, actor, legs: vec![leg] }),
            }
        }
        tracks
    }

    /// A despawn is the last word, though the body's contacts may be solved once more at that instant.
    fn add(&mut self, leg: Leg<V>) {
        if self.legs.last().is_none_or(|last| last.start != LegStart::Gone) {
            self.legs.push(leg);
        }
    }

    /// The path that the body follows from `time` on, unless it is not there.
    pub fn path_from(&self, time: f64) -> Option<Path<V>> {
        let leg = self.legs[..self.legs.partition_point(|leg| leg.time <= time)].last()?;
        (leg.start != LegStart::Gone).then(|| leg.path.after(time - leg.time))
    }

    /// Whether the body is spawned or teleported at `time`.
    pub fn jumps_at(&self, time: f64) -> bool {
        let from_then = &self.legs[self.legs.partition_point(|leg| leg.time < time)..];
        from_then.iter().take_while(|leg| leg.time == time).any(|leg| leg.start == LegStart::Placed)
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
        let ends = self.legs[1..].iter().map(|leg| leg.time).chain([end]);
        let places = self.legs.iter().zip(ends).map(|(leg, end)| places(&leg.path, end - leg.time));
        let places = places.fold(Aabb::around([]), |all, next| all.union(&next));
        body.shape.bounds(&body.rotation.unwrap_or_default()).swept(&places)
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
            && (has_wall || !(ignores(a, b) || ignores(b, a)))
    }
}

/// A box around the first `duration` seconds of a path: the straight line, and the most that it bends.
pub(super) fn places<V: Vector>(path: &Path<V>, duration: f64) -> Aabb<V> {
    let bend = path.acceleration.max_norm() * duration * duration / 8.0;
    Aabb::around([path.position, path.position_at(duration)]).grown(bend)
}
