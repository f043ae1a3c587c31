//! Questions about shapes, which an index of their boxes narrows down.

use smallvec::SmallVec;

use super::{Answer, Party};
use crate::broad_phase::BroadPhase;
use crate::geometry::{Aabb, Collider, Rotation, Vector};

/// A body as a question sees it.
pub(super) struct Standing<'a, V> {
    /// Its place in name order.
    pub rank: u32,
    pub position: V,
    /// Of a collider that turns.
    pub rotation: Option<Rotation<V>>,
    pub collider: &'a Collider<V>,
}

impl<V: Vector> Standing<'_, V> {
    /// Where its unturned shape must stand, and some `points` with it, for them to be as they are.
    fn unturned<const N: usize>(&self, points: [V; N]) -> (V, [V; N]) {
        match self.rotation {
            Some(rotation) => (V::ZERO, points.map(|point| rotation.undo(point - self.position))),
            None => (self.position, points),
        }
    }
}

/// Bodies at one moment, by the ids that their index knows.
pub(super) trait Shapes<V: Vector> {
    fn index(&self) -> &BroadPhase<V>;

    /// `None` for a body that is not to answer.
    fn standing(&self, id: u32) -> Option<Standing<'_, V>>;

    fn party(&self, id: u32) -> Party;
}

/// The bodies whose shapes hold a point.
pub(super) fn containing<V: Vector>(shapes: &impl Shapes<V>, point: V) -> Answer {
    let holds = |body: &Standing<'_, V>| {
        let (position, [point]) = body.unturned([point]);
        body.collider.unturned().contains(position, point).then_some(0.0)
    };
    Answer { distances: None, ..nearest_first(shapes, [point; 2], holds) }
}

/// The bodies whose shapes a segment touches.
pub(super) fn along<V: Vector>(shapes: &impl Shapes<V>, from: V, to: V) -> Answer {
    nearest_first(shapes, [from, to], |body| {
        let (position, ends) = body.unturned([from, to]);
        body.collider.unturned().distance_along(position, ends)
    })
}

/// The bodies near a segment that have a `distance`.
fn nearest_first<V: Vector>(
    shapes: &impl Shapes<V>,
    [from, to]: [V; 2],
    distance: impl Fn(&Standing<'_, V>) -> Option<f64>,
) -> Answer {
    let measured = |id: u32| shapes.standing(id).and_then(|body| Some((distance(&body)?, body.rank, id)));
    let mut found: SmallVec<[(f64, u32, u32); 8]> =
        shapes.index().along([from, to], &Aabb::around([V::ZERO])).into_iter().filter_map(measured).collect();
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let bodies = found.iter().map(|&(.., id)| shapes.party(id)).collect();
    Answer { bodies, distances: Some(found.iter().map(|&(distance, ..)| distance).collect()) }
}
