//! Bodies that are drawn to the nearest of some others.

use std::collections::BTreeMap;

use super::Pattern;
use super::scene::Scene;
use crate::dynamics::state::BodyId;
use crate::geometry::{Vector, VectorExt};
use crate::index::PointIndex;

/// Points each attracted body at its nearest target, for this tick. It aims from where both would be halfway
/// through, which is the position form of Verlet's method: second order, and with no drift in an orbit's energy.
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
            let (path, halfway) = (state.bodies[id].path, 0.5 * state.clock.dt);
            let nearest =
                index.nearest_where(path.position, |handle| targets[handle.index()] != id).ok().flatten();
            let relative =
                nearest.map(|found| state.bodies[targets[found.handle.index()]].path.seen_from(&path));
            let towards = relative.map(|it| it.position + it.velocity * halfway);
            state.bodies.set_pull(id, towards.and_then(V::direction).map_or(V::ZERO, |unit| unit * strength));
            state.bodies[id].path.acceleration = state.free_acceleration(id);
        }
    }
}
