//! Solids that were placed overlapping.
//!
//! Their contacts see them as moved apart by their penetration, which is measured in the whole shapes. So they
//! sink no further, slide over seams and hit walls like any others. The penetration shrinks as they come out.

use smallvec::SmallVec;

use super::context::Context;
use crate::dynamics::narrow_phase::surviving_contacts;
use crate::dynamics::state::{BodyId, State};
use crate::geometry::{Vector, penetration};

/// Pairs that share one penetration: all that hold a body and cannot give way, or else just one.
struct Group<V> {
    pairs: SmallVec<[[BodyId; 2]; 2]>,
    mover: BodyId,
    /// The move that would take it clear.
    way_out: V,
}

impl<V: Vector> Group<V> {
    fn around(state: &State<V>, pair: [BodyId; 2], now: f64) -> Self {
        let (bodies, contacts) = (&state.bodies, &state.contacts);
        let mover = bodies.dynamic_of(pair);
        let solid = |pair: [BodyId; 2]| pair[usize::from(pair[0] == mover)];
        let query = |pair: [BodyId; 2]| state.true_query([solid(pair), mover], now);
        let is_ground =
            |pair: [BodyId; 2]| bodies.dynamic_of(pair) == mover && !bodies[solid(pair)].is_movable();
        let mut pairs = SmallVec::from_elem(pair, 1);
        if is_ground(pair) {
            let known = contacts.in_rank_order(mover, bodies).into_iter().map(|id| &contacts[id]);
            let stuck = known.filter(|known| known.is_stuck()).map(|known| known.bodies);
            pairs =
                stuck.filter(|&it| it == pair || (is_ground(it) && query(it).starts_overlapping())).collect();
        }
        let queries: SmallVec<[_; 2]> = pairs.iter().map(|&pair| query(pair)).collect();
        // Halfway through a floor, a body is on top of it. With no floor, it is on the side that it moves to.
        let lift = state.free_acceleration(solid(pair)) - state.free_acceleration(mover);
        let preferred = if lift == V::ZERO { query(pair).relative.velocity } else { lift };
        Self { way_out: penetration(&queries, preferred), pairs, mover }
    }

    /// Gives it to each pair, which keeps the contacts that still hold.
    fn adopt(self, cx: &mut Context<'_, V>) {
        for pair in self.pairs {
            let id = cx.revise(pair);
            cx.state.penetrations.insert(pair, self.way_out * cx.state.contacts[id].sign_for(self.mover));
            let kept = surviving_contacts(cx.state, &cx.state.contacts[id], &cx.query(pair));
            if !cx.state.contacts[id].contacts.is_empty() {
                cx.unsettle(pair);
            }
            cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, |contacts| *contacts = kept);
            cx.predict_pair(id);
        }
    }
}

/// Measures the penetration of a pair that has just been put in place.
pub(super) fn measure<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    Group::around(cx.state, pair, cx.now).adopt(cx);
}

/// The pairs, in rank order.
pub(super) fn all<V: Vector>(state: &State<V>) -> Vec<[BodyId; 2]> {
    let mut pairs: Vec<[BodyId; 2]> = state.penetrations.keys().copied().collect();
    pairs.sort_unstable_by_key(|pair| pair.map(|id| state.bodies[id].rank));
    pairs
}

/// Keeps each pair that has come some way out in this tick from going back in.
pub(crate) fn end_tick<V: Vector>(cx: &mut Context<'_, V>) {
    for pair in all(cx.state) {
        if cx.state.bodies.pair(pair).iter().any(|body| body.since > 0.0 || !body.is_still()) {
            let group = Group::around(cx.state, pair, cx.now);
            let gain = cx.state.penetration(pair).length() - group.way_out.length();
            if gain > cx.query(pair).rounding.clearance() {
                group.adopt(cx);
            }
        }
    }
}
