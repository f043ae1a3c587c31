//! Storing moving bodies in the order of space, so that neighbours are near each other in memory.
//!
//! Ties are settled by rank and never by id, so no log shows this.

use fixedbitset::FixedBitSet;

use super::scene::Scene;
use crate::broad_phase::CROWD;
use crate::dynamics::state::BodyId;
use crate::geometry::Vector;

/// Bodies are renumbered once in this many ticks. That costs a few, and few stray far in the time.
const TICKS_AN_ORDER: u64 = 256;

/// Deals the ids of a crowd out anew, in the order in which the last sweep read them.
pub(super) fn renumber<V: Vector>(Scene { core, registry, .. }: &mut Scene<V>) {
    if core.state.clock.ticks % TICKS_AN_ORDER != 1 || core.state.bodies.active().len() < CROWD {
        return;
    }
    let bodies = &core.state.bodies;
    let mut chosen = FixedBitSet::with_capacity(bodies.all().len());
    core.index().in_spatial_order(|id| chosen.insert(id as usize));
    (0..bodies.all().len()).filter(|&id| !bodies.may_renumber(id as BodyId)).for_each(|id| chosen.remove(id));

    let mut new_ids: Vec<BodyId> = (0..bodies.all().len() as BodyId).collect();
    let (mut waiting, mut ids) = (chosen.clone(), chosen.ones());
    core.index().in_spatial_order(|old| {
        if waiting.contains(old as usize)
            && let Some(new) = ids.next()
        {
            waiting.remove(old as usize);
            new_ids[old as usize] = new as BodyId;
        }
    });
    registry.renumber(new_ids, &mut core.state.bodies);
    core.expire_index();
}
