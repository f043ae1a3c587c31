//! Motion that is given as places at times, and the bodies that follow it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use hecs::Entity;

use super::scene::Scene;
use super::{Name, Pattern};
use crate::dynamics::events::edits;
use crate::dynamics::state::{BodyId, Clock};
use crate::geometry::{Path, Rotation, Spin, Vector};

/// What a body does at the last key of its route.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    Stays,
    Repeats,
    /// It is despawned once all else at that instant has happened.
    Leaves,
}

/// A body goes from key to key at a steady rate. A *step* counts keys on through every lap of a route that repeats.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    /// Key after key, since there may be millions: a time, a position, and perhaps a rotation's numbers.
    numbers: Arc<[f64]>,
    stride: usize,
    ending: Ending,
}

impl Route {
    /// There is a key, and two if it repeats. Their times rise.
    pub fn new(numbers: Vec<f64>, stride: usize, repeats: bool) -> Self {
        Self {
            numbers: numbers.into(),
            stride,
            ending: if repeats { Ending::Repeats } else { Ending::Stays },
        }
    }

    /// The same route, at whose last key the body leaves, or else stays.
    pub fn leaving(&self, leaves: bool) -> Self {
        Self { ending: if leaves { Ending::Leaves } else { Ending::Stays }, ..self.clone() }
    }

    fn repeats(&self) -> bool {
        self.ending == Ending::Repeats
    }

    fn last(&self) -> usize {
        self.numbers.len() / self.stride - 1
    }

    /// How many keys it has.
    pub fn keys(&self) -> usize {
        self.last() + 1
    }

    /// The same route, with each key's position changed by `place`.
    pub fn moved<V: Vector>(&self, place: impl Fn(V) -> V) -> Self {
        let mut numbers = self.numbers.to_vec();
        for key in numbers.chunks_mut(self.stride) {
            let position = place(V::from_fn(|axis| key[1 + axis]));
            key[1..=V::DIM].copy_from_slice(position.components());
        }
        Self { numbers: numbers.into(), ..*self }
    }

    fn time(&self, key: usize) -> f64 {
        self.numbers[key * self.stride]
    }

    /// Whether its keys have rotations.
    pub fn turns<V: Vector>(&self) -> bool {
        self.stride > 1 + V::DIM
    }

    /// The times of its first and its last key.
    pub fn span(&self) -> [f64; 2] {
        [self.time(0), self.time(self.last())]
    }

    fn pose<V: Vector>(&self, key: usize) -> (V, Option<Rotation<V>>) {
        let (position, turn) = self.numbers[key * self.stride..][1..self.stride].split_at(V::DIM);
        (V::from_fn(|axis| position[axis]), (!turn.is_empty()).then(|| Rotation::from_numbers(turn)))
    }

    /// The key that a step starts from, and when.
    fn key_of(&self, step: u64) -> Option<(usize, f64)> {
        let ([first, last], count) = (self.span(), self.last() as u64);
        let (lap, key) = if self.repeats() { (step / count, step % count) } else { (0, step) };
        (key <= count).then(|| (key as usize, self.time(key as usize) + lap as f64 * (last - first)))
    }

    /// The first step that starts after `time`.
    fn step_after(&self, time: f64) -> u64 {
        let [first, last] = self.span();
        let laps = if self.repeats() { ((time - first) / (last - first)).max(0.0) as u64 } else { 0 };
        let (mut low, mut high) = (0, (self.last() as u64 + 1).saturating_mul(laps.saturating_add(2)));
        while low < high {
            let middle = low + (high - low) / 2;
            match self.key_of(middle).is_some_and(|(_, start)| start <= time) {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        low
    }

    /// The motion from a key to the next, or at rest on the last.
    pub fn leg<V: Vector>(&self, key: usize) -> (Path<V>, Option<Spin<V>>) {
        let next = self.last().min(key + 1);
        let ((from, turned), (to, to_turn)) = (self.pose::<V>(key), self.pose::<V>(next));
        let duration = if next == key { 1.0 } else { self.time(next) - self.time(key) };
        let spin = turned.zip(to_turn).map(|(from, to)| Spin::steady(from, from.turn_to(&to) / duration));
        (Path::straight(from, (to - from) / duration), spin)
    }

    /// The motion from `time` on.
    pub fn motion_at<V: Vector>(&self, time: f64) -> (Path<V>, Option<Spin<V>>) {
        let Some((key, start)) = self.step_after(time).checked_sub(1).and_then(|step| self.key_of(step))
        else {
            let (position, rotation) = self.pose(0);
            return (Path::straight(position, V::ZERO), rotation.map(|it| Spin::steady(it, V::ZERO)));
        };
        let (path, spin) = self.leg(key);
        (path.after(time - start), spin.map(|spin| spin.after(time - start)))
    }

    /// The longest way from one key to the next, of those that are under way between two times and those on
    /// either side. A way that cuts the corner of a bounce may itself have no length.
    pub fn travel<V: Vector>(&self, [from, until]: [f64; 2]) -> f64 {
        let steps = self.step_after(from).saturating_sub(2)..self.step_after(until) + 1;
        let keys = steps.take(self.last() + 1).filter_map(|step| Some(self.key_of(step)?.0));
        keys.map(|key| (self.pose::<V>(self.last().min(key + 1)).0 - self.pose(key).0).length())
            .fold(0.0, f64::max)
    }

    /// The first key from which the motion `is_faulty`.
    pub fn find_leg<V: Vector>(
        &self,
        is_faulty: impl Fn(&(Path<V>, Option<Spin<V>>)) -> bool,
    ) -> Option<usize> {
        (0..self.last()).find(|&key| is_faulty(&self.leg(key)))
    }
}

#[derive(Clone)]
struct Follower {
    name: Name,
    /// As it was last found.
    entity: Entity,
    route: Arc<Route>,
    step: u64,
}

/// The bodies that follow routes.
#[derive(Clone, Default)]
pub(super) struct Followers {
    all: Vec<Follower>,
    /// The bits of the time of each one's next step, which sort as it does, and its place in `all`.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    /// Those that have reached the key at which they leave, and wait for this instant's events.
    leavers: Vec<BodyId>,
}

impl Followers {
    /// The body has the route's motion at `since`.
    pub fn add(&mut self, name: Name, route: Arc<Route>, since: f64) {
        // One that leaves as it comes has yet to take its last step.
        let latest = if route.ending == Ending::Leaves { route.last() as u64 } else { u64::MAX };
        let step = route.step_after(since).min(latest);
        self.all.push(Follower { name, entity: Entity::DANGLING, step, route });
        self.enqueue(self.all.len() - 1);
    }

    fn enqueue(&mut self, place: usize) {
        let Follower { route, step, .. } = &self.all[place];
        self.queue.extend(route.key_of(*step).map(|(_, time)| Reverse((time.to_bits(), place))));
    }

    /// When the next step is due, if in this tick.
    pub fn next_time(&self, clock: &Clock) -> Option<f64> {
        clock.within_tick(f64::from_bits(self.queue.peek()?.0.0))
    }

    pub fn has_leavers(&self) -> bool {
        !self.leavers.is_empty()
    }

    /// The bodies to despawn, now that their last instant is over.
    pub fn take_leavers(&mut self) -> Vec<BodyId> {
        std::mem::take(&mut self.leavers)
    }

    /// Takes that step. A body that has gone takes no more.
    pub fn step<V: Vector>(&mut self, scene: &mut Scene<V>) {
        let Some(Reverse((_, place))) = self.queue.pop() else { return };
        let (Follower { name, entity, route, step }, registry) = (&mut self.all[place], &scene.registry);
        let id = registry.id_of(*entity).or_else(|| registry.matching(&Pattern::new(name.stem())).pop());
        let Some((id, (key, _))) = id.zip(route.key_of(*step)) else { return };
        if route.ending == Ending::Leaves && key == route.last() {
            return self.leavers.push(id);
        }
        let (cx, (path, spin)) = (&mut scene.core.context(), route.leg::<V>(key));
        if key == 0 && *step > 0 && route.pose::<V>(0) != route.pose(route.last()) {
            edits::teleport(cx, &[id], path.position, spin.map(|spin| spin.rotation));
        }
        edits::pass_key(cx, id, path, spin);
        (*entity, *step) = (registry.of(id).entity, *step + 1);
        self.enqueue(place);
    }
}
