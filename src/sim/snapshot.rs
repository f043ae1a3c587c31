//! Spatial questions about the bodies at one moment.

use std::sync::OnceLock;

use hecs::Entity;

use super::{Name, Party, Question, SimError};
use crate::broad_phase::Bounds;
use crate::geometry::{Aabb, Collider, PairQuery, Path, Vector};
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
    /// Its velocity.
    pub velocity: V,
}

/// Some bodies as they stood at one moment, ready for any number of questions.
///
/// It borrows nothing, so a system can ask it while editing the world, from any number of threads.
#[derive(Debug)]
pub struct Snapshot<V: Vector> {
    /// In name order.
    bodies: Vec<Placed<V>>,
    /// Built by the first question that needs it.
    positions: OnceLock<Result<PointIndex<V>, IndexError>>,
}

#[derive(Debug)]
pub(super) struct Placed<V> {
    pub party: Party,
    pub position: V,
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
        Self { bodies, positions: OnceLock::new() }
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
        let listed = |handles: Vec<Handle>| self.in_name_order(handles.into_iter().map(Handle::index));
        Ok(match question {
            Question::Nearest { point, k } => {
                let nearest = self.positions()?.k_nearest(point, k)?;
                self.by_distance(nearest.iter().map(|found| (found.handle.index(), found.distance)).collect())
            }
            Question::Within { point, radius } => {
                listed(self.positions()?.within(point, Radius::new(radius)?)?)
            }
            Question::InBox { min, max } => listed(self.positions()?.in_box(Aabb::new(min, max))?),
            Question::Containing { point } => {
                self.in_name_order(self.along(point, point).map(|(index, _)| index))
            }
            Question::Ray { from, to } => self.by_distance(self.along(from, to).collect()),
        })
    }

    fn positions(&self) -> Result<&PointIndex<V>, IndexError> {
        let build = || PointIndex::build(self.bodies.iter().map(|body| body.position));
        self.positions.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    /// The bodies that a segment touches, each with the distance along it.
    fn along(&self, from: V, to: V) -> impl Iterator<Item = (usize, f64)> {
        let (ray, reach) = (Path::straight(from, to - from), Bounds::around(&Aabb::around([from, to])));
        let is_near = move |body: &Placed<V>| {
            Bounds::around(&body.collider.bounds().moved(body.position)).overlaps(&reach)
        };
        self.bodies.iter().enumerate().filter(move |(_, body)| is_near(body)).filter_map(
            move |(index, body)| {
                let standing = Path::straight(body.position, V::ZERO);
                let share =
                    PairQuery::new(&body.collider, standing, &Collider::Ball(0.0), ray, 1.0).first_reach()?;
                Some((index, share * ray.velocity.length()))
            },
        )
    }

    fn in_name_order(&self, found: impl Iterator<Item = usize>) -> Answer {
        Answer { bodies: found.map(|index| self.bodies[index].party.clone()).collect(), distances: None }
    }

    fn by_distance(&self, mut found: Vec<(usize, f64)>) -> Answer {
        found.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        let distances = Some(found.iter().map(|&(_, distance)| distance).collect());
        Answer { distances, ..self.in_name_order(found.into_iter().map(|(index, _)| index)) }
    }
}
