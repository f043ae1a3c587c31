//! Dynamic solids that are joined, or in lasting contact with each other, at some time in a tick.

use std::collections::BTreeMap;

use super::couple::Couple;
use super::links::Links;
use super::scene::Scene;
use super::track::{Track, is_push, spans_between};
use crate::geometry::Vector;

/// A heap has more bodies than this.
const LARGEST_SMALL: usize = 32;

pub(super) struct Group<'a, V> {
    pub members: Vec<&'a Track<'a, V>>,
    /// Each immovable body that a member has a contact with, and that member.
    pub supports: Vec<[&'a Track<'a, V>; 2]>,
}

impl<'a, V: Vector> Group<'a, V> {
    /// Every group with a contact, in a repeatable order.
    pub fn all(scene: &'a Scene<'a, V>, links: &Links) -> Vec<Self> {
        let mut partners = partners(scene, links);
        let mut groups = Vec::new();
        while let Some(first) = partners.pop_first() {
            let (mut members, mut supports) = (Vec::new(), Vec::new());
            let mut pending = vec![first];
            while let Some((member, others)) = pending.pop() {
                members.push(&scene.tracks[member]);
                for other in others {
                    if scene.tracks[other].is_movable() {
                        pending.extend(partners.remove_entry(&other));
                    } else {
                        supports.push([other, member].map(|place| &scene.tracks[place]));
                    }
                }
            }
            groups.push(Self { members, supports });
        }
        groups
    }

    /// Whether its legs have only the mean velocities of their steps, and so show no forces.
    pub fn is_stepped(&self) -> bool {
        self.members.iter().any(|track| track.legs.iter().any(|leg| leg.is_chord))
    }

    pub fn is_heap(&self) -> bool {
        self.members.len() > LARGEST_SMALL && self.is_stepped()
    }

    pub fn couples(&self, scene: &'a Scene<'a, V>, links: &'a Links) -> Vec<Couple<'a, V>> {
        self.supports.iter().map(|&pair| Couple::new(pair, scene, links)).collect()
    }

    /// The stretches of the tick in which no member and no support changes its path.
    pub fn spells(&self, end: f64) -> Vec<[f64; 2]> {
        let tracks = self.members.iter().chain(self.supports.iter().map(|[support, _]| support));
        spans_between(tracks.flat_map(|track| &track.legs).map(|leg| leg.time).chain([end]))
    }
}

/// For the place of each dynamic solid, those of the solids that it has anything open with, or is joined to.
fn partners<V: Vector>(scene: &Scene<'_, V>, links: &Links) -> BTreeMap<usize, Vec<usize>> {
    let mut partners: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let pairs = links.pairs().filter_map(|[a, b]| Some([scene.place(a)?, scene.place(b)?]));
    for [a, b] in pairs.filter(|pair| is_push(pair.map(|place| &scene.tracks[place]))) {
        for (one, other) in [(a, b), (b, a)].into_iter().filter(|&(one, _)| scene.tracks[one].is_movable()) {
            partners.entry(one).or_default().push(other);
        }
    }
    for (_, joining) in &scene.joints {
        let ends = joining.joint.b.and_then(|b| Some([scene.place(joining.joint.a)?, scene.place(b)?]));
        for [a, b] in ends
            .filter(|ends| ends.iter().all(|&end| scene.tracks[end].is_movable()))
            .into_iter()
            .flat_map(|[a, b]| [[a, b], [b, a]])
        {
            partners.entry(a).or_default().push(b);
        }
    }
    partners.values_mut().for_each(|others| others.sort_unstable());
    partners
}
