//! The bodies that vigils watch, and how each moved through the tick.

use std::sync::Arc;

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::Vigil;
use crate::broad_phase::BroadPhase;
use crate::dynamics::state::{BodyId, Kind};
use crate::geometry::{Aabb, PairQuery, Path, Posed, Spin, Vector};
use crate::sim::scene::Scene;
use crate::sim::{Leg, LegStart, Pattern};

/// A body's motion from a time in the tick.
#[derive(Clone)]
struct Stretch<V> {
    since: f64,
    /// Its place among all that began in the tick, which tells apart those of one instant.
    number: usize,
    /// `None` while the body does not exist.
    motion: Option<(Path<V>, Spin<V>)>,
}

#[derive(Clone, Default)]
pub(super) struct Members<V> {
    /// The registry's, when they were listed.
    revision: Option<u64>,
    /// In name order. A member is a place in this.
    ids: Vec<BodyId>,
    /// For each vigil, the members that match each of its sides.
    sides: Vec<[Vec<usize>; 2]>,
    /// Only where there are inquiries.
    by_name: FxHashMap<String, usize>,
    /// Of each member, from time 0.
    stretches: Vec<Vec<Stretch<V>>>,
}

impl<V: Vector> Members<V> {
    pub fn id(&self, member: usize) -> BodyId {
        self.ids[member]
    }

    pub fn called(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn are_present(&self, scene: &Scene<V>, members: [usize; 2]) -> bool {
        members.iter().all(|&member| scene.core.state.bodies[self.ids[member]].present)
    }

    pub fn begin_tick(&mut self, scene: &Scene<V>, vigils: &[Arc<Vigil>]) {
        let (registry, bodies) = (&scene.registry, &scene.core.state.bodies);
        if self.revision.replace(registry.revision) != Some(registry.revision) {
            let name = |id: BodyId| &registry.of(id).name;
            let is_watched =
                |&id: &BodyId| vigils.iter().flat_map(|it| &it.sides).any(|side| side.matches(name(id)));
            self.ids = registry.admitted().filter(is_watched).collect();
            let matching =
                |side: &Pattern| (0..self.ids.len()).filter(|&it| side.matches(name(self.ids[it]))).collect();
            self.sides = vigils.iter().map(|vigil| vigil.sides.each_ref().map(matching)).collect();
            let asked = self.ids.iter().filter(|_| vigils.iter().any(|it| !it.inquiries.is_empty()));
            self.by_name = asked.map(|&id| name(id).to_string()).zip(0..).collect();
            self.stretches.resize_with(self.ids.len(), Vec::new);
        }
        for (&id, stretches) in self.ids.iter().zip(&mut self.stretches) {
            stretches.clear();
            let motion = || (bodies[id].path, bodies.spin_from(id, 0.0).unwrap_or_default());
            stretches.push(Stretch { since: 0.0, number: 0, motion: bodies[id].present.then(motion) });
        }
    }

    pub fn add_legs(&mut self, scene: &Scene<V>, legs: &[Leg<V>]) {
        let entities = self.ids.iter().map(|&id| scene.registry.of(id).entity);
        let (members, clock) =
            (FxHashMap::<Entity, usize>::from_iter(entities.zip(0..)), &scene.core.state.clock);
        for (leg, number) in legs.iter().zip(1..).filter(|(leg, _)| leg.start != LegStart::Tick) {
            if let Some(&member) = members.get(&leg.body) {
                let since = if leg.time == clock.end() {
                    clock.dt
                } else {
                    (leg.time - clock.start()).clamp(0.0, clock.dt)
                };
                let motion = (leg.start != LegStart::Gone).then(|| (leg.path, leg.spin.unwrap_or_default()));
                self.stretches[member].push(Stretch { since, number, motion });
            }
        }
    }

    /// The pairs of a vigil that may have come `within` a distance, each once and in name order.
    pub fn pairs(&self, scene: &Scene<V>, vigil: usize, within: f64) -> Vec<[usize; 2]> {
        let body = |member: usize| &scene.core.state.bodies[self.ids[member]];
        let boxes = |side: &[usize]| {
            Vec::from_iter(side.iter().filter_map(|&it| Some((it, self.bounds(scene, it)?))))
        };
        let (sides, mut pairs) = (&self.sides[vigil], Vec::new());
        let [ours, theirs] = sides.each_ref().map(|side| boxes(side));
        let index = BroadPhase::standing_in(theirs.iter().map(|(_, bounds)| *bounds));
        for (member, bounds) in ours {
            let near = index.along([V::ZERO; 2], &bounds.grown(within.max(0.0)));
            pairs.extend(near.into_iter().map(|place| [member, theirs[place as usize].0]));
        }
        for (walls, others) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            let walls = walls.iter().filter(|&&it| body(it).is_wall());
            pairs.extend(walls.flat_map(|&wall| others.iter().map(move |&other| [wall, other])));
        }
        pairs.retain(|&[a, b]| a != b && (body(a).kind != Kind::Static || body(b).kind != Kind::Static));
        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Around all that a member covered, unless it is a wall or never existed.
    fn bounds(&self, scene: &Scene<V>, member: usize) -> Option<Aabb<V>> {
        let (body, stretches) = (&scene.core.state.bodies[self.ids[member]], &self.stretches[member]);
        let ends = stretches[1..].iter().map(|next| next.since).chain([scene.core.state.clock.dt]);
        let paths = stretches
            .iter()
            .zip(ends)
            .filter_map(|(it, end)| Some(it.motion.as_ref()?.0.bounds(end - it.since)));
        let (path, shape) = (paths.reduce(|all, next| all.union(&next))?, body.collider.bounds());
        (!body.is_wall()).then(|| Aabb::new(path.min + shape.min, path.max + shape.max))
    }

    /// Visits each part of a `span` in which both exist and neither changes its motion, with when that begins and
    /// which of them move. Where one comes as the other goes, or as the span ends, the part is an instant.
    pub fn for_stretches(
        &self,
        scene: &Scene<V>,
        members: [usize; 2],
        [from, until]: [f64; 2],
        mut visit: impl FnMut(f64, PairQuery<'_, V>, [bool; 2]),
    ) {
        let colliders = members.map(|member| &scene.core.state.bodies[self.ids[member]].collider);
        let mut rest = members.map(|member| &self.stretches[member][..]);
        // Whether the two have existed together without a visit.
        let mut is_unseen = true;
        loop {
            let [a, b] = rest.map(|it| &it[0]);
            let changes = (0..2).filter_map(|side| Some((side, rest[side].get(1)?)));
            let next = changes.min_by_key(|(_, next)| next.number).filter(|(_, next)| next.since <= until);
            let (now, end) = (a.since.max(b.since).max(from), next.map_or(until, |(_, next)| next.since));
            match (&a.motion, &b.motion) {
                (Some((a_path, a_spin)), Some((b_path, b_spin))) => {
                    let is_last = next.is_none_or(|(_, next)| next.motion.is_none());
                    if now < end || (now == end && is_unseen && is_last) {
                        let moving = [(a_path, a_spin), (b_path, b_spin)]
                            .map(|it| !(it.0.is_still() && it.1.is_still()));
                        let (a_path, b_path) = (a_path.after(now - a.since), b_path.after(now - b.since));
                        let a = Posed::new(colliders[0], || (a_spin, now - a.since));
                        let b = Posed::new(colliders[1], || (b_spin, now - b.since));
                        visit(now, PairQuery::between(a, a_path, b, b_path, [now, end]), moving);
                        is_unseen = false;
                    }
                }
                _ => is_unseen = true,
            }
            let Some((side, _)) = next else { return };
            rest[side] = &rest[side][1..];
        }
    }
}
