//! Spatial questions about the bodies at one moment.

use std::sync::OnceLock;

use hecs::Entity;

use super::shapes::{Shapes, Standing, along, containing};
use super::{AngularVelocity, Name, Party, Question, SimError};
use crate::broad_phase::BroadPhase;
use crate::geometry::{Aabb, Collider, Rotation, Spin, Vector};
use crate::index::{Handle, IndexError, PointIndex, Radius};

/// A body between two ticks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState<V> {
    /// Its entity.
    pub entity: Entity,
    /// Its name.
    pub name: Name,
    /// Its position.
    pub position: V,
    /// Its velocity; of a free body that can turn, that of its centre of mass.
    pub velocity: V,
    /// Its rotation, if it can turn.
    pub rotation: Option<Rotation<V>>,
    /// Its angular velocity, if it can turn.
    pub angular_velocity: Option<AngularVelocity<V>>,
}

impl<V: Vector> BodyState<V> {
    pub(crate) fn new(
        entity: Entity,
        name: &Name,
        [position, velocity]: [V; 2],
        spin: Option<Spin<V>>,
    ) -> Self {
        let (rotation, angular_velocity) =
            spin.map(|spin| (spin.rotation, AngularVelocity(spin.velocity))).unzip();
        Self { entity, name: name.clone(), position, velocity, rotation, angular_velocity }
    }
}

/// Some bodies as they stood at one moment, ready for any number of questions.
///
/// It borrows nothing, so a system can ask it while editing the world, from any number of threads.
#[derive(Debug)]
pub struct Snapshot<V: Vector> {
    /// In name order.
    bodies: Vec<Placed<V>>,
    /// Each is built by the first question that needs it, and never changed.
    positions: OnceLock<Result<PointIndex<V>, IndexError>>,
    shapes: OnceLock<BroadPhase<V>>,
}

#[derive(Debug)]
pub(super) struct Placed<V> {
    pub party: Party,
    /// Of its shape, and of its collider.
    pub origin: V,
    pub position: V,
    pub rotation: Option<Box<Rotation<V>>>,
    pub collider: Collider<V>,
}

/// The bodies that answer a [`Question`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// Nearest first where there are distances; otherwise, and among equals, in name order.
    pub bodies: Vec<Party>,
    /// Each body's distance, for [`Nearest`](Question::Nearest) and [`Ray`](Question::Ray).
    pub distances: Option<Vec<f64>>,
}

impl<V: Vector> Snapshot<V> {
    pub(super) fn new(bodies: Vec<Placed<V>>) -> Self {
        Self { bodies, positions: OnceLock::new(), shapes: OnceLock::new() }
    }

    /// Answers a question.
    ///
    /// # Errors
    /// If a number in it is not finite, a radius is negative or a box is inside out.
    pub fn ask(&self, question: Question<V>) -> Result<Answer, SimError> {
        question.check().map_err(SimError::InvalidInput)?;
        self.answer(question).map_err(|error| SimError::InvalidInput(error.to_string()))
    }

    fn answer(&self, question: Question<V>) -> Result<Answer, IndexError> {
        let parties = |handles: Vec<Handle>| handles.iter().map(|it| self.party(it.index() as u32)).collect();
        let listed = |handles: Vec<Handle>| Answer { bodies: parties(handles), distances: None };
        Ok(match question {
            Question::Nearest { point, k } => {
                let mut nearest = self.positions()?.k_nearest(point, k)?;
                nearest.sort_by(|a, b| {
                    a.distance.total_cmp(&b.distance).then(a.handle.index().cmp(&b.handle.index()))
                });
                let (handles, distances) = nearest.iter().map(|found| (found.handle, found.distance)).unzip();
                Answer { bodies: parties(handles), distances: Some(distances) }
            }
            Question::Within { point, radius } => {
                listed(self.positions()?.within(point, Radius::new(radius)?)?)
            }
            Question::InBox { min, max } => listed(self.positions()?.in_box(Aabb::new(min, max))?),
            Question::Containing { point } => containing(self, point),
            Question::Ray { from, to } => along(self, from, to),
        })
    }

    fn positions(&self) -> Result<&PointIndex<V>, IndexError> {
        let build = || PointIndex::build(self.bodies.iter().map(|body| body.origin));
        self.positions.get_or_init(build).as_ref().map_err(Clone::clone)
    }
}

impl<V: Vector> Shapes<V> for Snapshot<V> {
    fn index(&self) -> &BroadPhase<V> {
        let boxes = self.bodies.iter().map(|body| body.collider.bounds().moved(body.position));
        self.shapes.get_or_init(|| BroadPhase::standing_in(boxes))
    }

    fn standing(&self, rank: u32) -> Option<Standing<'_, V>> {
        let Placed { position, rotation, collider, .. } = &self.bodies[rank as usize];
        Some(Standing { rank, position: *position, rotation: rotation.as_deref().copied(), collider })
    }

    fn party(&self, rank: u32) -> Party {
        self.bodies[rank as usize].party.clone()
    }
}
