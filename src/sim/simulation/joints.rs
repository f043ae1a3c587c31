//! Making joints, and reading them.

use glam::DVec3;
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::Simulation;
use crate::geometry::{Vector, VectorExt};
use crate::sim::{Joint, JointChange, JointState, Name, NamedJoint};

impl<V: Vector> Simulation<V> {
    /// Spawns an entity with a [`Name`] and a [`Joint`]. The next step checks it and makes the joint.
    pub fn join(&mut self, name: impl Into<Name>, joint: Joint<V>) -> Entity {
        self.world_mut().spawn((name.into(), joint))
    }

    /// A joint's coordinate and force, once a step has made it.
    pub fn joint(&self, entity: Entity) -> Option<JointState<V>> {
        let (state, known) = (&self.scene.core.state, &self.scene.registry.joints);
        let id = known.id_of(entity).filter(|_| self.world.contains(entity))?;
        let joint = &state.joints[id];
        let [force, torque] = joint.wrench(&joint.load.forces, &joint.load.pose);
        let torque = if V::DIM == 2 { DVec3::Z * torque[0] } else { torque.to_3d() };
        Some(JointState {
            coordinate: state.joint_pose(joint, 0.0).coordinate / known.unit(id),
            force,
            torque,
        })
    }

    /// Makes each of some `joints` as soon as its bodies are both there.
    pub(crate) fn join_by_name(&mut self, joints: &[NamedJoint<V>]) {
        if joints.is_empty() {
            return;
        }
        let bodies: FxHashMap<Name, Entity> = self.bodies().map(|body| (body.name, body.entity)).collect();
        for named in joints {
            match named.resolve(|name| bodies.get(name).copied()) {
                Ok(joint) => _ = self.join(named.name.clone(), joint),
                Err(absent) => self.scene.registry.joints.wait_for(absent, named.clone()),
            }
        }
    }

    /// The joints that the last tick made, changed or lost, if legs are recorded.
    pub(crate) fn joint_changes(&self) -> &[JointChange<V>] {
        &self.report.joints
    }

    /// The energy that springs hold, also those that the next step will make.
    pub(crate) fn spring_energy(&self) -> f64 {
        let of_joint = |(entity, joint): (Entity, &Joint<V>)| {
            let ([from, to], _) = joint.geometry(V::ZERO);
            let coordinate = self.joint(entity).map_or((from - to).length(), |state| state.coordinate);
            0.5 * joint.spring.map_or(0.0, |it| it.stiffness)
                * (coordinate * joint.unit() - joint.length()).powi(2)
        };
        self.world.query::<(Entity, &Joint<V>)>().iter().map(of_joint).sum()
    }
}
