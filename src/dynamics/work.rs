//! The work limit: what each body may cost in one tick.

use super::state::{BodyId, Kind, State, Work};
use crate::geometry::Vector;

/// The effort that one body may cost in one tick. An elastic hit costs 1.
const WORK_LIMIT: u32 = 1 << 20;

/// An inelastic hit, or a solve of lasting contacts. These can come without end in a finite time.
const INELASTIC_EFFORT: u32 = 1 << 6;

/// A hit from a kinematic body on one that has no room left. Each adds speed and gains no time.
const SQUEEZE_EFFORT: u32 = 1 << 10;

/// After this many inelastic hits in a tick with no room between them, a body stops bouncing.
const MAX_CRAMPED_HITS: u32 = 32;

#[inline]
fn work<V: Vector>(state: &State<V>, id: BodyId) -> Work {
    let (work, tick) = (state.bodies.details(id).work, state.clock.ticks as u32);
    if work.tick == tick { work } else { Work { tick, ..Work::default() } }
}

#[inline]
fn charge<V: Vector>(state: &mut State<V>, id: BodyId, effort: u32, is_cramped: bool) {
    let work = work(state, id);
    let cramped_hits = work.cramped_hits + u32::from(is_cramped);
    *state.bodies.work_mut(id) = Work { effort: work.effort.saturating_add(effort), cramped_hits, ..work };
}

/// Counts a hit, before it changes the paths. A body is cramped if it has moved less than `slop`.
#[inline]
pub fn charge_hit<V: Vector>(state: &mut State<V>, pair: [BodyId; 2], elastic: bool, slop: f64, now: f64) {
    for ids @ [id, _] in [pair, [pair[1], pair[0]]] {
        let [body, other] = state.bodies.pair(ids);
        let elapsed = now - body.since;
        let is_cramped = body.path.velocity.length_squared() * (elapsed * elapsed) <= slop * slop;
        let is_squeezed = is_cramped && other.kind == Kind::Kinematic && !other.path.is_still();
        let effort = match (elastic, is_squeezed) {
            (true, true) => SQUEEZE_EFFORT,
            (true, false) => 1,
            (false, _) => INELASTIC_EFFORT,
        };
        if body.is_movable() {
            charge(state, id, effort, is_cramped && !elastic);
        }
    }
}

pub fn charge_solve<V: Vector>(state: &mut State<V>, id: BodyId) {
    charge(state, id, INELASTIC_EFFORT, false);
}

/// Whether either body is in an inelastic collapse, so that the pair must stop bouncing.
pub fn is_collapsing<V: Vector>(state: &State<V>, pair: [BodyId; 2]) -> bool {
    pair.iter().any(|&id| work(state, id).cramped_hits > MAX_CRAMPED_HITS)
}

#[inline]
pub fn is_exhausted<V: Vector>(state: &State<V>, id: BodyId) -> bool {
    work(state, id).effort >= WORK_LIMIT && state.bodies[id].is_movable()
}
