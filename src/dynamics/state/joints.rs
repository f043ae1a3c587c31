//! All the joints, and which each body has.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{BodyId, Freedom, Joint, JointPose, State, Tolerances};
use crate::geometry::Vector;

pub(crate) type JointId = u32;

#[derive(Clone, Default)]
pub(crate) struct JointSet<V> {
    joints: Vec<Joint<V>>,
    /// By body id, as far as the highest that ever had one. Each list is in the order of making.
    of_body: Vec<SmallVec<[JointId; 4]>>,
    /// Those that have been removed. Their ids are not used again until they are [recycled](Self::recycle).
    removed: Vec<JointId>,
    vacant: Vec<JointId>,
}

impl<V: Vector> JointSet<V> {
    /// Whether there has never been one.
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.joints.is_empty()
    }

    #[inline]
    pub fn of_body(&self, id: BodyId) -> &[JointId] {
        self.of_body.get(id as usize).map_or(&[], |joints| joints)
    }

    /// Whether any of some bodies has one.
    #[inline]
    pub fn join_any(&self, ids: &[BodyId]) -> bool {
        !self.is_unused() && ids.iter().any(|&id| !self.of_body(id).is_empty())
    }

    pub fn contains(&self, id: JointId) -> bool {
        self.of_body(self[id].a).contains(&id)
    }

    /// Those between a pair, in either order. A body twice stands for it and the world.
    #[inline]
    pub fn between(&self, [a, b]: [BodyId; 2]) -> impl Iterator<Item = &Joint<V>> {
        let fewer = if self.of_body(a).len() <= self.of_body(b).len() { a } else { b };
        self.of_body(fewer)
            .iter()
            .map(|&id| &self[id])
            .filter(move |it| it.pair() == [a, b] || it.pair() == [b, a])
    }

    /// Whether one keeps a pair from touching.
    #[inline]
    pub fn part(&self, pair: [BodyId; 2]) -> bool {
        !self.is_unused() && self.between(pair).any(|joint| !joint.laws.collide)
    }

    pub(in crate::dynamics) fn insert(&mut self, joint: Joint<V>) -> JointId {
        let id = self.vacant.pop().unwrap_or(self.joints.len() as JointId);
        for body in joint.bodies().map(|body| body as usize) {
            self.of_body.resize_with(self.of_body.len().max(body + 1), SmallVec::new);
            self.of_body[body].push(id);
        }
        match self.joints.get_mut(id as usize) {
            Some(vacant) => *vacant = joint,
            None => self.joints.push(joint),
        }
        id
    }

    pub(in crate::dynamics) fn remove(&mut self, id: JointId) {
        self[id].bodies().for_each(|body| self.of_body[body as usize].retain(|other| *other != id));
        self.removed.push(id);
    }

    /// Frees the ids of those that have been removed, and returns them.
    pub fn recycle(&mut self) -> Vec<JointId> {
        self.vacant.extend(&self.removed);
        std::mem::take(&mut self.removed)
    }
}

impl<V> Index<JointId> for JointSet<V> {
    type Output = Joint<V>;

    #[inline]
    fn index(&self, id: JointId) -> &Joint<V> {
        &self.joints[id as usize]
    }
}

impl<V> IndexMut<JointId> for JointSet<V> {
    #[inline]
    fn index_mut(&mut self, id: JointId) -> &mut Joint<V> {
        &mut self.joints[id as usize]
    }
}

impl<V: Vector> State<V> {
    /// About what a hinge's angle is at `now`.
    #[inline]
    pub(in crate::dynamics) fn angle_near(&self, joint: &Joint<V>, now: f64) -> f64 {
        joint.angle_after((self.clock.start() + now - joint.load.time).clamp(0.0, self.clock.dt))
    }

    pub fn joint_pose(&self, joint: &Joint<V>, now: f64) -> JointPose<V> {
        joint.pose(&joint.frames(&self.bodies, now), Some(self.angle_near(joint, now)))
    }

    #[inline]
    pub(in crate::dynamics) fn joint_tolerances(&self, joint: &Joint<V>) -> Tolerances {
        Tolerances::at_least(self, joint.pair(), 0.0)
    }

    /// The velocity and the angular velocity of each of a joint's bodies along its leg, and then the same for accelerations.
    #[inline]
    pub(in crate::dynamics) fn joint_motions(&self, joint: &Joint<V>, now: f64) -> [[[V; 2]; 2]; 2] {
        let motion = |id: BodyId| {
            let (body, spin) = (&self.bodies[id], self.bodies.rotor(id).map(|rotor| &rotor.spin));
            let turning =
                spin.map_or([V::ZERO; 2], |spin| [spin.rate_at(now - body.since), spin.acceleration]);
            [[body.path.velocity_at(now - body.since), turning[0]], [body.path.acceleration, turning[1]]]
        };
        let (a, b) = (motion(joint.a), joint.b.map_or([[V::ZERO; 2]; 2], motion));
        [[a[0], b[0]], [a[1], b[1]]]
    }

    /// Whether a body has any lasting contact, as against only joints.
    #[inline]
    pub(in crate::dynamics) fn has_contact(&self, id: BodyId) -> bool {
        self.bodies[id].supported
            && (self.joints.is_unused()
                || self.contacts.nodes[id as usize].supports as usize > self.joints.of_body(id).len())
    }

    /// A body's lock, which is a joint to the world.
    pub(in crate::dynamics) fn lock_of(&self, id: BodyId) -> Option<JointId> {
        self.joints
            .of_body(id)
            .iter()
            .copied()
            .find(|&it| matches!(self.joints[it].freedom, Freedom::Lock(_)))
    }

    /// The part of a linear and an angular quantity that a body's locks allow. A solve leaves its rounding in the rest.
    #[inline]
    pub(in crate::dynamics) fn unlocked(&self, id: BodyId, parts: [V; 2]) -> [V; 2] {
        let locks = self.bodies.extras(id).locks;
        [0, 1].map(|part| V::from_fn(|axis| if locks[part][axis] { 0.0 } else { parts[part][axis] }))
    }

    /// The bodies that one rests on or is joined to, and then that one.
    pub(in crate::dynamics) fn with_neighbours(&self, id: BodyId) -> SmallVec<[BodyId; 16]> {
        let joined = self.joints.of_body(id).iter().flat_map(|&joint| self.joints[joint].bodies());
        let touching = self.contacts.of_body(id).filter(|pair| !pair.contacts.is_empty());
        touching.map(|pair| pair.other(id)).chain(joined.filter(|&other| other != id)).chain([id]).collect()
    }
}
