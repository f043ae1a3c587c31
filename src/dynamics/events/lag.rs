//! An impact on a stepped island acts on chords, whose velocities lag behind the true ones. Joints can swing a light body so hard
//! that its lag is large. If it truly closed more slowly than its chord, it would rebound too fast, so its true velocity takes less of the impulse.

use smallvec::SmallVec;

use super::context::Context;
use crate::dynamics::state::{BodyId, Regime, Tolerances};
use crate::geometry::Vector;

/// The velocity and the angular velocity of each body of a small such island, before an impact.
pub(super) struct Chords<V>(SmallVec<[(BodyId, [V; 2]); 2]>);

impl<V: Vector> Chords<V> {
    #[inline]
    pub fn of(cx: &Context<'_, V>, ids: impl Iterator<Item = BodyId>) -> Self {
        let mut chords = Self(SmallVec::new());
        for id in ids.filter(|&id| cx.state.bodies[id].rests()) {
            let may_lag =
                matches!(cx.state.regime_of(id), Regime::Stepped { is_heap: false, has_joints: true, .. });
            if may_lag && chords.0.iter().all(|it| it.0 != id) {
                chords.0.push((id, velocities(cx, id)));
            }
        }
        chords
    }

    /// Takes back the energy that the lags have gained by the impact, if that is more than `slop` accounts for.
    pub fn keep_energy(self, cx: &mut Context<'_, V>) {
        let (mut gain, mut size, mut allowed, mut changes) = (0.0, 0.0, 0.0, Vec::new());
        for (id, before) in self.0 {
            let Some(step) = cx.state.contacts.step(id) else { continue };
            let (after, bodies) = (velocities(cx, id), &cx.state.bodies);
            let change = [after[0] - before[0], after[1] - before[1]];
            let turning = bodies.rotor(id).map_or(V::ZERO, |it| it.momentum(&it.spin.rotation, change[1]));
            let work =
                |[linear, angular]: [V; 2]| bodies.mass(id) * change[0].dot(linear) + turning.dot(angular);
            let fall = cx.state.free_acceleration(id) * (step.until - cx.now).max(0.0);
            gain += work([step.last_lag[0] - fall, step.last_lag[1]]);
            size += work(change);
            allowed += cx.state.weight(id) * Tolerances::at_least(cx.state, [id; 2], 0.0).depth;
            changes.push((id, change));
        }
        // This share gives the true velocities the bounce that they would have had by themselves.
        let share = (2.0 * gain / size).min(1.0);
        for (id, change) in changes.into_iter().filter(|_| gain > allowed) {
            cx.state
                .contacts
                .node(id)
                .step
                .iter_mut()
                .for_each(|step| step.leave_behind(change.map(|it| it * share)));
        }
    }
}

fn velocities<V: Vector>(cx: &Context<'_, V>, id: BodyId) -> [V; 2] {
    [cx.path(id).velocity, cx.turning(id)[0]]
}
