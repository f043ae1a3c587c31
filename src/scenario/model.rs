//! A scenario's world, checked and not yet built.

use std::sync::Arc;

use super::Place;
use crate::geometry::{Aabb, Rotation, Vector};
use crate::sim::{Action, Body, Name, NamedJoint, Probe, Route, Settings, Vigil};

/// The part of a scenario that depends on its number of dimensions.
#[derive(Clone, Debug)]
pub(super) struct Model<V> {
    pub(super) settings: Settings<V>,
    /// In name order, so that nothing depends on how they were listed.
    pub(super) entries: Vec<Entry<V>>,
    /// Likewise.
    pub(super) joints: Vec<NamedJoint<V>>,
    /// As listed.
    pub(super) script: Vec<Cue<V>>,
    pub(super) probes: Vec<Probe<V>>,
    pub(super) near: Vec<Arc<Vigil>>,
}

impl<V> Model<V> {
    pub(super) fn census(&self) -> Census {
        Census {
            listed: (self.entries.len() - self.swarms().count()) as u64,
            in_swarms: self.swarms().map(|(_, swarm)| u64::from(swarm.count)).sum(),
        }
    }

    /// The entry that makes the body called `name`.
    pub(super) fn entry_of(&self, name: &Name) -> Option<&Entry<V>> {
        let found = self.entries.binary_search_by(|entry| entry.name.stem().cmp(name.stem()));
        Some(&self.entries[found.ok()?])
    }

    pub(super) fn swarms(&self) -> impl Iterator<Item = (&Entry<V>, &Swarm<V>)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.swarm.as_deref()?)))
    }
}

/// One line of `script`.
#[derive(Clone, Debug)]
pub(super) struct Cue<V> {
    pub(super) place: Place,
    pub(super) time: f64,
    pub(super) action: Action<V>,
}

/// How many bodies a scenario makes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Census {
    pub(crate) listed: u64,
    pub(crate) in_swarms: u64,
}

/// One entry of `bodies`: a body, or the template of a swarm.
#[derive(Clone, Debug)]
pub(super) struct Entry<V> {
    pub(super) name: Name,
    /// Where the name is written.
    pub(super) place: Place,
    /// Still without its name.
    pub(super) body: Body<V>,
    /// Infinite for a track that is over before the run begins.
    pub(super) spawn: f64,
    pub(super) despawn: Option<f64>,
    pub(super) swarm: Option<Box<Swarm<V>>>,
    /// The body has its motion at the time of the spawn.
    pub(super) route: Option<Arc<Route>>,
}

impl<V> Entry<V> {
    /// How many bodies the entry makes.
    pub(super) fn count(&self) -> u32 {
        self.swarm.as_ref().map_or(1, |swarm| swarm.count)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Swarm<V> {
    pub(super) place: Place,
    /// At least 1.
    pub(super) count: u32,
    pub(super) region: Aabb<V>,
    pub(super) layout: Layout,
    pub(super) speed: f64,
    /// The least and the greatest size factor.
    pub(super) scale: [f64; 2],
    /// Seconds from one member's spawn to the next; zero when they come together.
    pub(super) every: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    Random,
    Grid,
    /// Gaussian clusters, whose standard deviation on each axis is `spread`.
    Clusters {
        count: u32,
        spread: f64,
    },
}

pub(super) fn rotation_of<V: Vector>(body: &Body<V>) -> Rotation<V> {
    body.rotation.unwrap_or_default()
}
