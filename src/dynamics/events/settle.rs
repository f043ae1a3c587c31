//! When lasting contacts are solved, and what the answer does to paths.

use smallvec::{SmallVec, smallvec};

use super::context::Context;
use super::jams;
use super::journal::LegStart;
use crate::dynamics::solver::{Care, Island, sleep_if_calm};
use crate::dynamics::state::{BodyId, Kind, State};
use crate::dynamics::work;
use crate::geometry::{Path, Vector};

/// An island of at most this many bodies is solved thoroughly even inside a tick.
const SMALL_ISLAND: usize = 16;

/// The same for a body that has just been placed, so that a stack stands from its first instant.
const PLACED_ISLAND: usize = 256;

/// Solves every island that is not asleep, as the tick begins.
pub(crate) fn solve_awake<V: Vector>(cx: &mut Context<'_, V>, island: &mut Island<V>) {
    for (node, body) in cx.state.contacts.nodes.iter_mut().zip(cx.state.bodies.all()) {
        node.unsettled = body.supported && body.is_movable() && !node.asleep;
    }
    for id in 0..cx.state.contacts.nodes.len() as BodyId {
        while cx.state.contacts.is_unsettled(id) {
            if island.solve_around(cx.state, id, Care::Thorough, cx.now) {
                sleep_if_calm(cx.state, island);
                follow(cx, island);
            } else {
                give_way(cx, island);
            }
        }
    }
}

/// Solves the contacts around a body that has been disturbed inside the tick.
pub(crate) fn solve_around<V: Vector>(cx: &mut Context<'_, V>, island: &mut Island<V>, id: BodyId) {
    work::charge_solve(cx.state, id);
    if jams::hold_if_exhausted(cx, &[id]) {
        return;
    }
    let care = if is_in_small_island(cx.state, id) { Care::Thorough } else { Care::Hurried };
    while cx.state.contacts.is_unsettled(id) {
        let solved = island.solve_around(cx.state, id, care, cx.now);
        island.active().for_each(|(_, id)| cx.state.contacts.wake(id));
        if solved {
            follow(cx, island)
        } else {
            give_way(cx, island)
        }
        island.active().for_each(|(_, id)| cx.predict_body(id));
    }
}

fn is_in_small_island<V: Vector>(state: &State<V>, seed: BodyId) -> bool {
    let mut found: SmallVec<[BodyId; 2 * SMALL_ISLAND]> = smallvec![seed];
    let (most, mut visited) = (if state.bodies[seed].placed { PLACED_ISLAND } else { SMALL_ISLAND }, 0);
    while let Some(&id) = found.get(visited).filter(|_| found.len() <= most) {
        for other in state.contacts.with_touching(id) {
            if state.bodies[other].is_movable() && !found.contains(&other) {
                found.push(other);
            }
        }
        visited += 1;
    }
    found.len() <= most
}

/// Puts the island's bodies on the paths that the solve found.
fn follow<V: Vector>(cx: &mut Context<'_, V>, island: &Island<V>) {
    let dt = cx.state.clock.dt;
    for (origin, &impulse) in island.origins.iter().zip(&island.later.impulses) {
        cx.state.contacts[origin.pair].contacts[origin.contact].force = impulse / dt;
    }
    for (place, id) in island.active() {
        let is_free = !cx.state.bodies[id].supported;
        let acceleration =
            if is_free { cx.state.free_acceleration(id) } else { island.members[place].gain / dt };
        cx.set_path(
            id,
            Path { velocity: island.now.velocities[place], acceleration, ..cx.path(id) },
            LegStart::Other,
        );
        cx.state.contacts.mark_settled(id);
    }
}

/// Deals with an island that has no answer. Kinematic bodies that push into it crush what they
/// touch, and it must be solved again; if there are none, it is held.
fn give_way<V: Vector>(cx: &mut Context<'_, V>, island: &Island<V>) {
    let mut crushing: Vec<[BodyId; 2]> = Vec::new();
    for (index, (constraint, origin)) in island.constraints.iter().zip(&island.origins).enumerate() {
        let (pair, normal) = (&mut cx.state.contacts[origin.pair], constraint.normal);
        pair.contacts[origin.contact].force = V::ZERO;
        let is_loaded = (island.now.impulses[index] + island.later.impulses[index]).dot(normal) > 0.0;
        let advances = |&id: &BodyId| {
            let body = &cx.state.bodies[id];
            body.kind == Kind::Kinematic && body.path.velocity.dot(normal) * pair.sign_for(id) < 0.0
        };
        crushing.extend((is_loaded && pair.bodies.iter().any(advances)).then_some(pair.bodies));
    }
    // What the impulses did achieve is kept if it is sane, so that the next tick has less to do.
    let gained = |(place, id): (usize, BodyId)| {
        let energy = |velocity: V| cx.state.bodies.details(id).material.mass * velocity.length_squared();
        energy(island.now.velocities[place]) - energy(cx.path(id).velocity)
    };
    let is_calmer = island.active().map(gained).sum::<f64>() <= 0.0;
    for (place, id) in island.active() {
        let velocity = if is_calmer { island.now.velocities[place] } else { cx.path(id).velocity };
        if crushing.is_empty() { jams::hold(cx, id, velocity) } else { cx.require_solve(id) }
    }
    crushing.into_iter().for_each(|pair| jams::crush(cx, pair));
}
