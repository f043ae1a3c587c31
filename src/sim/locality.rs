//! Storing moving bodies in the order of space, so that neighbours are near each other in memory.
//!
//! Ties are settled by rank and never by id, so no log shows this.

use fixedbitset::FixedBitSet;

use super::scene::Scene;
use crate::broad_phase::CROWD;
use crate::dynamics::state::BodyId;
use crate::geometry::Vector;

/// Bodies are renumbered once in this many ticks. That costs about one, and few stray far in the time.
const TICKS_AN_ORDER: u64 = 128;

/// Deals the ids of a crowd out anew, in the order in which the last tick's sweep read them.
pub(super) fn renumber<V: Vector>(Scene { core, registry, .. }: &mut Scene<V>) {
    if core.state.clock.ticks % TICKS_AN_ORDER != 1 || core.state.bodies.active().len() < CROWD {
        return;
    }
    let (mut wanted, bodies) = (core.index().in_spatial_order(), &mut core.state.bodies);
    let mut chosen = FixedBitSet::with_capacity(bodies.all().len());
    wanted.retain(|&id| !chosen.contains(id as usize) && bodies.may_renumber(id) && !chosen.put(id as usize));

    // By id, the body that is to have it.
    let mut heirs: Vec<BodyId> = (0..bodies.all().len() as BodyId).collect();
    chosen.ones().zip(wanted).for_each(|(id, heir)| heirs[id] = heir);
    for first in chosen.ones().map(|id| id as BodyId) {
        // Each exchange gives one id its heir, and passes the first body on round the cycle.
        let mut id = first;
        loop {
            let heir = std::mem::replace(&mut heirs[id as usize], id);
            if heir == first {
                break;
            }
            registry.swap([id, heir], bodies);
            id = heir;
        }
    }
}
