//! One tick, arranged for asking who was where.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::Tick;
use super::figure::Figure;
use super::laws::Laws;
use super::track::Track;
use super::tree::Tree;
use crate::actors::Actors;
use crate::geometry::{Aabb, Vector};
use crate::joined::Joining;

/// Each body's figure, built when first needed and kept for the run.
pub(super) type Figures<V> = RefCell<FxHashMap<Entity, Rc<Figure<V>>>>;

pub(super) struct Scene<'a, V> {
    pub tick: &'a Tick<V>,
    pub laws: &'a Laws<V>,
    /// Of every wall and body, in a repeatable order.
    pub tracks: Vec<Track<'a, V>>,
    /// Those that are there at any time in the tick, each with its place among all of the run's.
    pub joints: Vec<(usize, &'a Joining<V>)>,
    places: FxHashMap<Entity, usize>,
    figures: &'a Figures<V>,
    immovables: OnceCell<Tree<V>>,
}

impl<'a, V: Vector> Scene<'a, V> {
    pub fn new(tick: &'a Tick<V>, actors: &'a Actors<V>, laws: &'a Laws<V>, figures: &'a Figures<V>) -> Self {
        let (mut tracks, places) = Track::all(tick, actors, laws);
        let is_there = |joining: &Joining<V>| joining.gone.is_none_or(|gone| gone >= *tick.span.start());
        let joints =
            Vec::from_iter(actors.joints.all.iter().enumerate().filter(|(_, joining)| is_there(joining)));
        for (_, joining @ Joining { joint, .. }) in &joints {
            let [a, b] = joining.ends();
            for [own, other] in [[a, b], [b, a]] {
                let track = own.and_then(|own| places.get(&own)).map(|&place| &mut tracks[place]);
                track.into_iter().for_each(|track| track.joined.push((other, joint.collide)));
            }
        }
        Self { tick, laws, tracks, joints, places, figures, immovables: OnceCell::new() }
    }

    /// Where a body's track is among the [`tracks`](Self::tracks).
    pub fn place(&self, entity: Entity) -> Option<usize> {
        self.places.get(&entity).copied()
    }

    pub fn track(&self, entity: Entity) -> Option<&Track<'a, V>> {
        Some(&self.tracks[self.place(entity)?])
    }

    pub fn pair(&self, [a, b]: [Entity; 2]) -> Option<[&Track<'a, V>; 2]> {
        Some([self.track(a)?, self.track(b)?])
    }

    /// The tracks of a joint's one or two bodies, if both have any.
    pub fn ends(&self, Joining { joint, .. }: &Joining<V>) -> Option<Vec<&Track<'a, V>>> {
        std::iter::once(joint.a).chain(joint.b).map(|body| self.track(body)).collect()
    }

    /// Whether a line of the script acts in the tick.
    pub fn is_scripted(&self) -> bool {
        let (span, noise) = (&self.tick.span, self.tick.time_noise());
        self.laws.next_action(span.start() - noise).is_some_and(|time| time <= span.end() + noise)
    }

    /// A body's figure as it stands at `time`.
    pub fn figure_at(&self, track: &Track<'_, V>, time: f64) -> Rc<Figure<V>> {
        let figure = self.figure(track);
        track.outline_turning_from(time).map_or(figure.clone(), |it| figure.turned(it.pose_at(0.0)).into())
    }

    /// That of a body that can turn is in its own axes.
    pub fn figure(&self, track: &Track<'_, V>) -> Rc<Figure<V>> {
        self.figures
            .borrow_mut()
            .entry(track.entity)
            .or_insert_with(|| Figure::of(track.actor).into())
            .clone()
    }

    /// The walls, and the static and kinematic solids, that may be in `bounds` at some time in the tick.
    pub fn immovables_near(&self, bounds: Aabb<V>) -> impl Iterator<Item = &Track<'a, V>> {
        let tree = self.immovables.get_or_init(|| {
            let solids = self.tracks.iter().enumerate().filter(|(_, track)| track.is_immovable());
            Tree::new(solids.map(|(place, track)| (place, track.bounds(*self.tick.span.end()))))
        });
        tree.overlapping(bounds).map(|place| &self.tracks[place])
    }
}
