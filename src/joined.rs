//! The joints of a run, remembered after they have gone. Each is placed in its bodies from their legs alone.

use hecs::Entity;
use rustc_hash::FxHashMap;

use crate::geometry::{Rotation, Vector};
use crate::sim::{EventKind, Joint, JointChange, Leg, LegStart, Name, Simulation};

/// Where a body is: the point that its legs follow, and how it is turned if it can turn. The default is the world's.
pub(crate) type Placing<V> = (V, Rotation<V>);

/// One joint, from when it was made.
pub(crate) struct Joining<V> {
    pub name: Name,
    /// As it was last changed. A wall of the arena that it holds a body to counts as the world.
    pub joint: Joint<V>,
    wall: Option<Entity>,
    /// When it was made, last changed, and removed.
    pub made: f64,
    pub changed: f64,
    pub gone: Option<f64>,
    /// Where each end was as it was made.
    pub placings: [Placing<V>; 2],
}

#[derive(Default)]
pub(crate) struct Joined<V> {
    pub all: Vec<Joining<V>>,
    /// The places of those that have not gone.
    present: FxHashMap<Entity, usize>,
}

impl<V: Vector> Joining<V> {
    /// The bodies or the wall that it joins.
    pub fn ends(&self) -> [Option<Entity>; 2] {
        [Some(self.joint.a), self.joint.b.or(self.wall)]
    }

    /// Each end's anchor, in the axes of the body that has it.
    pub fn anchors(&self) -> [V; 2] {
        let (anchors, _) = self.joint.geometry(self.placings[0].0);
        [0, 1].map(|side| self.placings[side].1.undo(anchors[side] - self.placings[side].0))
    }
}

impl<V: Vector> Joined<V> {
    /// Takes in what the last tick has made, changed and removed.
    pub fn see(&mut self, simulation: &Simulation<V>, walls: &[Entity]) {
        if simulation.joint_changes().is_empty() {
            return;
        }
        let mut legs: FxHashMap<Entity, Vec<&Leg<V>>> = FxHashMap::default();
        simulation.legs().iter().for_each(|leg| legs.entry(leg.body).or_default().push(leg));
        let of_body =
            |body: Option<Entity>| body.and_then(|body| legs.get(&body)).map_or(&[][..], |legs| legs);
        let breaks = simulation.events().iter().filter_map(|event| match &event.kind {
            EventKind::Break { joint } => Some((joint.entity, event.time)),
            _ => None,
        });
        let breaks: FxHashMap<Entity, f64> = breaks.collect();
        for JointChange { time, party, joint } in simulation.joint_changes().iter().cloned() {
            match (self.present.get(&party.entity).map(|&place| &mut self.all[place]), joint) {
                (Some(known), Some(joint)) => (known.joint, known.changed) = (joint, time),
                (Some(known), None) => {
                    // A tick tells of those that it has lost only as it ends.
                    let last_legs = [Some(known.joint.a), known.joint.b].into_iter().flat_map(of_body);
                    let despawns = last_legs.filter(|leg| leg.start == LegStart::Gone).map(|leg| leg.time);
                    known.gone =
                        Some(despawns.chain(breaks.get(&party.entity).copied()).fold(time, f64::min));
                    self.present.remove(&party.entity);
                }
                (None, Some(mut joint)) => {
                    let wall = joint.b.take_if(|body| walls.contains(body));
                    // A body that stands still may have no leg in this tick.
                    let standing = |body: Option<Entity>| {
                        simulation.body(body?).map(|it| (it.position, it.rotation.unwrap_or_default()))
                    };
                    let placings = [Some(joint.a), joint.b].map(|body| {
                        placing_at(of_body(body), time).or_else(|| standing(body)).unwrap_or_default()
                    });
                    self.present.insert(party.entity, self.all.len());
                    self.all.push(Joining {
                        name: party.name,
                        joint,
                        wall,
                        made: time,
                        changed: time,
                        gone: None,
                        placings,
                    });
                }
                (None, None) => {}
            }
        }
    }
}

/// From the first of a body's `legs` that reaches `time`, since a teleport at that instant comes after the joint.
fn placing_at<V: Vector>(legs: &[&Leg<V>], time: f64) -> Option<Placing<V>> {
    legs.get(legs.partition_point(|leg| leg.time < time).saturating_sub(1)).map(|leg| placing(leg, time))
}

pub(crate) fn placing<V: Vector>(leg: &Leg<V>, time: f64) -> Placing<V> {
    let elapsed = time - leg.time;
    (leg.path.position_at(elapsed), leg.spin.map(|spin| spin.rotation_at(elapsed)).unwrap_or_default())
}
