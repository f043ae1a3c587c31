//! Dead hits at the end of a long row, such as a ram makes as it takes up one flush crate after another.
//!
//! A row that ends on something immovable cannot give way, so a solve would only bring the newcomer to its speed. That much is
//! done at once, and the next hit follows. The row's share is passed back by one solve at the end, and not by one for each hit.
//! This is shock propagation (Guendelman, Bridson and Fedkiw, 2003), where it is exact.

use super::context::Context;
use super::impulse::push;
use super::journal::LegStart;
use crate::dynamics::solver::SMALL;
use crate::dynamics::state::{BodyId, ContactPair, State};
use crate::geometry::{Vector, are_aligned};

/// A pair has just had a dead hit along `normal`. If that was at the end of such a row, the other body joins it.
pub(super) fn extend<V: Vector>(cx: &mut Context<'_, V>, pair @ [a, b]: [BodyId; 2], normal: V) {
    if !pair.iter().all(|&id| passes_on_whole(cx.state, id)) {
        return;
    }
    for (end, newcomer, along, sign) in [(a, b, normal, 1.0), (b, a, -normal, -1.0)] {
        let Some(speed) = speed_of_row(cx, end, along) else { continue };
        let impulse =
            along * (cx.state.bodies.mass(newcomer) * (speed - cx.path(newcomer).velocity.dot(along)));
        if impulse.dot(along) > 0.0 {
            push(cx, end, [-impulse, V::ZERO], LegStart::Other);
            push(cx, newcomer, [impulse, V::ZERO], LegStart::Other);
            cx.add_to_hit(pair, normal, impulse * sign);
            cx.carry(pair, normal, impulse * sign);
            cx.predictor.row_ends.insert(newcomer, (along, speed));
            return cx.predictor.predict_now(cx.state, newcomer, cx.now);
        }
    }
}

/// The speed of what holds up the row behind `end`, if that row is too long to be worth a solve.
fn speed_of_row<V: Vector>(cx: &Context<'_, V>, end: BodyId, along: V) -> Option<f64> {
    if let Some(&(known, speed)) = cx.predictor.row_ends.get(&end) {
        return are_aligned(known, along).then_some(speed);
    }
    let state = &*cx.state;
    let behind = |&id: &BodyId| {
        let pushes = |pair: &&ContactPair<V>| {
            pair.contacts.iter().any(|it| it.bears() && are_aligned(it.normal * pair.sign_for(id), along))
        };
        passes_on_whole(state, id).then(|| state.contacts.of_body(id).find(pushes))?.map(|it| it.other(id))
    };
    // Hooked shapes can make a ring, so no row is followed for longer than there are bodies.
    let row = std::iter::successors(Some(end), behind).take(state.bodies.all().len());
    let (length, last) = row.enumerate().last()?;
    let is_held = !state.bodies[last].is_movable() && !state.bodies[last].can_turn();
    (length > SMALL && is_held).then(|| cx.path(last).velocity.dot(along))
}

/// Whether a body can only slide with a blow: it neither turns, bounces, breaks nor sinks. One with a great many contacts
/// would take too long to ask.
fn passes_on_whole<V: Vector>(state: &State<V>, id: BodyId) -> bool {
    let is_dead =
        |pair: &ContactPair<V>| state.restitution(pair.bodies) == 0.0 && !state.needs_verdict(pair.bodies);
    state.bodies[id].is_movable()
        && !state.bodies[id].can_turn()
        && !state.regime_of(id).is_stepped()
        && state.contacts.of_body(id).enumerate().all(|(count, pair)| count < SMALL && is_dead(pair))
}
