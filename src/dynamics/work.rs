//! Counting each body's hits in a tick, to end those that would otherwise never end.

use super::state::{BodyId, Kind, State};
use crate::geometry::Vector;

/// The effort that one body may cost in one tick before it is held. An elastic hit costs 1.
const WORK_LIMIT: u32 = 1 << 20;

/// An inelastic hit, or a solve of lasting contacts. These can come without end in a finite time.
const INELASTIC_EFFORT: u32 = 1 << 6;

/// A body is cramped while it moves less than `slop` from hit to hit. It has collapsed once this much
/// has been counted against it in that state: 1 for a hit from a kinematic body, which adds speed and
/// gains no time; 1 for a hit passed on by a lasting contact or a joint, or that friction will brake or may lock; and [`LOSS`] for
/// one that loses energy at once.
const COLLAPSE: u16 = 1024;
const LOSS: u16 = COLLAPSE / 32;

/// After this many elastic hits with no gap between them, and at each doubling, a body may have no room.
const FIRST_STALL: u16 = 16;

/// One hit, as it counts.
pub struct Hit {
    pub is_elastic: bool,
    /// Whether the pair was at rest together, so that the hit crosses no gap.
    pub was_resting: bool,
    pub slop: f64,
    /// Seconds in which the pair closes by no more than rounding.
    pub no_time: f64,
}

#[inline]
fn is_cramped<V: Vector>(state: &State<V>, id: BodyId, slop: f64, now: f64) -> bool {
    let elapsed = now - state.work.of(id).last_hit;
    let body = &state.bodies[id];
    let rim = if body.collider.turns() {
        state.bodies.angular_velocity(id, now) * body.collider.reach()
    } else {
        V::ZERO
    };
    (body.path.velocity.length_squared() + rim.length_squared()) * (elapsed * elapsed) <= slop * slop
}

/// Counts a hit, before it changes the paths. If it is time to see whether the pair has room, returns
/// how many hits it has made with none.
#[inline]
pub fn charge_hit<V: Vector>(state: &mut State<V>, pair: [BodyId; 2], hit: &Hit, now: f64) -> Option<u16> {
    let mut stalls = None;
    for ids @ [id, _] in [pair, [pair[1], pair[0]]] {
        let [body, other] = state.bodies.pair(ids);
        if !body.is_movable() {
            continue;
        }
        let mut work = state.work.of(id);
        let is_driven = other.kind == Kind::Kinematic && !other.is_still();
        let has_stalled = now - work.last_hit <= hit.no_time;
        let (effort, collapse) = if hit.is_elastic {
            let may_lock = has_stalled && state.friction(pair) > 0.0;
            (1, u16::from(is_driven || may_lock || hit.was_resting || state.joints.join_any(&pair)))
        } else {
            (INELASTIC_EFFORT, LOSS)
        };
        work.effort = work.effort.saturating_add(effort);
        work.collapse =
            if is_cramped(state, id, hit.slop, now) { work.collapse.saturating_add(collapse) } else { 0 };
        work.stalls = if has_stalled { work.stalls.saturating_add(1) } else { 0 };
        work.last_hit = now;
        if hit.is_elastic && work.stalls >= FIRST_STALL && work.stalls.is_power_of_two() {
            stalls = stalls.max(Some(work.stalls));
        }
        state.work.set(id, work);
    }
    stalls
}

/// Counts a solve of a body's contacts, which may have `absorbed` a blow, or be left to `brake` it.
pub fn charge_solve<V: Vector>(state: &mut State<V>, id: BodyId, absorbed: bool, brake: bool) {
    let mut work = state.work.of(id);
    work.effort = work.effort.saturating_add(INELASTIC_EFFORT);
    work.collapse = work.collapse.saturating_add(if absorbed { LOSS } else { u16::from(brake) });
    state.work.set(id, work);
}

/// Whether a pair is caught in a collapse, so that it must stop bouncing.
#[inline]
pub fn has_collapsed<V: Vector>(state: &State<V>, pair: [BodyId; 2], slop: f64, now: f64) -> bool {
    pair.iter().any(|&id| state.work.of(id).collapse > COLLAPSE)
        && pair.iter().all(|&id| !state.bodies[id].is_movable() || is_cramped(state, id, slop, now))
}

#[inline]
pub fn is_exhausted<V: Vector>(state: &State<V>, id: BodyId) -> bool {
    state.work.of(id).effort >= WORK_LIMIT && state.bodies[id].is_movable()
}
