//! The motion of bodies that touch nothing, where it has to be followed step by step.

use super::context::Context;
use super::journal::LegStart;
use crate::dynamics::precession::stepped;
use crate::dynamics::state::{BodyId, Rotor, State, Turning};
use crate::geometry::Vector;

/// Begins the tick's first step for each free body that precesses, swings or is damped.
pub(crate) fn begin_steps<V: Vector>(state: &mut State<V>) {
    let may_step = state.bodies.have_rotors() || state.bodies.have_extras();
    for turn in 0..if may_step { state.bodies.active().len() } else { 0 } {
        let id = state.bodies.active()[turn];
        let body = &state.bodies[id];
        // A steady spin feels no torque, so its rotor need not be read.
        if body.present && body.is_movable() && !body.supported && body.turning != Turning::Steady {
            let weight = state.swinging_weight(id);
            let changes = |rotor: &&Rotor<V>| body.turning == Turning::Changing || rotor.has_torque(weight);
            if let Some(rotor) = state.bodies.rotor(id).filter(changes) {
                state.bodies.set_rotor(id, Some(stepped(rotor, weight, [0.0, state.clock.dt])));
            }
        }
        if state.is_damped_in_flight(id) {
            state.bodies[id].path.acceleration = state.acceleration_in_flight(id);
        }
    }
}

/// Begins a free body's next step. One that has since come to rest is solved instead.
pub(crate) fn step<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    if cx.state.bodies[id].supported {
        return cx.unsettle([id]);
    }
    let (weight, span) = (cx.state.swinging_weight(id), [cx.now, cx.state.clock.dt]);
    let path =
        if cx.state.is_damped_in_flight(id) { cx.state.path_after_flight(id, cx.now) } else { cx.path(id) };
    cx.set_motion(id, path, |rotor| *rotor = stepped(rotor, weight, span), LegStart::Other);
    cx.predict_body(id);
}

/// Has each damped body's path reach the tick's end with its true velocity.
pub(crate) fn end_tick<V: Vector>(state: &mut State<V>) {
    for turn in 0..if state.bodies.have_extras() { state.bodies.active().len() } else { 0 } {
        let id = state.bodies.active()[turn];
        if state.bodies[id].present && state.is_damped_in_flight(id) {
            state.bodies.set_path(id, state.path_after_flight(id, state.clock.dt), state.clock.dt);
        }
    }
}

/// Gives each of a pair that is inside a step its true angular velocity, which a hit acts on. Returns those.
pub(super) fn end_steps<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) -> [Option<BodyId>; 2] {
    pair.map(|id| {
        cx.state.bodies.rotor(id)?.precession.filter(|step| step.is_aimed || step.began < cx.now)?;
        cx.set_path_and_turning(id, cx.path(id), cx.turning(id), LegStart::Other);
        Some(id)
    })
}

/// The energy of a body that was hit inside a step is a little off. A hit that loses energy anyway can hide
/// up to `loss` of that, which spares later steps making it good.
pub(super) fn write_off<V: Vector>(cx: &mut Context<'_, V>, id: BodyId, loss: f64) {
    if let Some(mut rotor) =
        cx.state.bodies.rotor(id).filter(|it| loss > 0.0 && it.precession.is_some()).copied()
    {
        let actual = rotor.energy(rotor.spin.velocity, 0.0);
        rotor.precession.iter_mut().for_each(|step| step.energy = actual.min(step.energy + loss));
        cx.state.bodies.set_rotor(id, Some(rotor));
    }
}

/// Takes what a step has left on them out of the axes on which bodies are locked, once the tick is over.
pub(crate) fn keep_locks<V: Vector>(state: &mut State<V>) {
    for turn in 0..if state.bodies.have_extras() && !state.joints.is_unused() {
        state.bodies.active().len()
    } else {
        0
    } {
        let id = state.bodies.active()[turn];
        let motion = [state.bodies[id].path.velocity, state.bodies.angular_velocity(id, 0.0)];
        let allowed = state.unlocked(id, motion);
        if allowed != motion && state.bodies[id].is_movable() {
            state.bodies.speed_up(id, [allowed[0] - motion[0], allowed[1] - motion[1]]);
        }
    }
}
