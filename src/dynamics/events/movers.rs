//! The bodies as the broad phase sees them.

use crate::broad_phase::{Bodies, Mover};
use crate::dynamics::state::{BodyId, BodySet, Kind, RigidBody};
use crate::geometry::{OrientedBox, Path, Vector};

impl<V: Vector> Bodies<V> for BodySet<V> {
    fn count(&self) -> usize {
        self.all().len()
    }

    fn active(&self) -> &[BodyId] {
        self.active()
    }

    #[inline(always)]
    fn mover(&self, id: BodyId, duration: f64) -> Option<Mover<V>> {
        let body = &self[id];
        (body.present && !body.is_wall()).then(|| mover(body, body.path, duration))
    }

    #[inline(always)]
    fn prefetch(&self, id: BodyId) {
        self.prefetch(id);
    }

    #[inline]
    fn slant(&self, id: BodyId) -> Option<(OrientedBox<V>, bool)> {
        let body = &self[id];
        let stands = body.present && body.kind == Kind::Static;
        Some((stands.then(|| OrientedBox::of_slanted(&body.collider, body.path.position))??, body.placed))
    }
}

/// A body that goes on along a `path` for some `duration`.
#[inline(always)]
pub(super) fn mover<V: Vector>(body: &RigidBody<V>, path: Path<V>, duration: f64) -> Mover<V> {
    Mover::on_path(body.collider.bounds(), path, duration, body.placed || body.spins())
}
