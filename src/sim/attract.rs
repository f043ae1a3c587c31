//! Bodies that are drawn to the nearest of some others.

use std::collections::BTreeMap;

use super::Pattern;
use super::scene::Scene;
use crate::dynamics::state::BodyId;
use crate::geometry::{Vector, VectorExt};
use crate::index::PointIndex;

/// Points each attracted body at its nearest target, for this tick.
pub(super) fn aim<V: Vector>(scene: &mut Scene<V>) {
    if !scene.attracting {
        return;
    }
    let (registry, state) = (&scene.registry, &mut scene.core.state);
    let mut seekers: BTreeMap<&Pattern, Vec<(BodyId, f64)>> = BTreeMap::new();
    for (id, attract) in registry.present().filter_map(|id| Some((id, registry.attract(id)?))) {
        seekers.entry(&attract.to).or_default().push((id, attract.strength));
    }
    for (pattern, seekers) in seekers {
        let targets = registry.matching(pattern);
        // The index refuses only what is not finite, which a position always is.
        let Ok(index) = PointIndex::build(targets.iter().map(|&id| state.bodies[id].path.position)) else {
            continue;
        };
        for (id, strength) in seekers {
            let position = state.bodies[id].path.position;
            let nearest =
                index.nearest_where(position, |handle| targets[handle.index()] != id).ok().flatten();
            let towards =
                nearest.map(|found| state.bodies[targets[found.handle.index()]].path.position - position);
            state.bodies.set_pull(id, towards.and_then(V::direction).map_or(V::ZERO, |unit| unit * strength));
            state.bodies[id].path.acceleration = state.free_acceleration(id);
        }
    }
}
