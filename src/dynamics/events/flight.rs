//! The motion of bodies that touch nothing, where it has to be followed step by step.

use super::context::Context;
use super::journal::LegStart;
use crate::dynamics::precession::stepped;
use crate::dynamics::state::{BodyId, Turning};
use crate::geometry::Vector;

/// Begins the tick's first step for each free body that precesses or is damped.
pub(crate) fn begin_steps<V: Vector>(cx: &mut Context<'_, V>) {
    for turn in 0..if cx.state.bodies.have_extras() { cx.state.bodies.active().len() } else { 0 } {
        let id = cx.state.bodies.active()[turn];
        if cx.state.is_damped_in_flight(id) {
            cx.state.bodies[id].path.acceleration =
                cx.state.damped_acceleration(id, cx.state.bodies[id].path.velocity);
        }
    }
    let bodies = &mut cx.state.bodies;
    for turn in 0..if bodies.have_rotors() { bodies.active().len() } else { 0 } {
        let id = bodies.active()[turn];
        let body = &bodies[id];
        let is_free = body.present && body.is_movable() && !body.supported;
        let changing = bodies.rotor(id).filter(|_| is_free && body.turning == Turning::Changing);
        if let Some(rotor) = changing.map(|rotor| stepped(rotor, [0.0, cx.state.clock.dt])) {
            bodies.set_rotor(id, Some(rotor));
        }
    }
}

/// Begins a body's next step.
pub(crate) fn precess<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    let span = [cx.now, cx.state.clock.dt];
    cx.set_motion(id, cx.path(id), |rotor| *rotor = stepped(rotor, span), LegStart::Other);
    cx.predict_body(id);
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
    if let Some(mut rotor) = cx.state.bodies.rotor(id).copied().filter(|_| loss > 0.0) {
        let actual = rotor.energy(rotor.spin.velocity, 0.0);
        rotor.precession.iter_mut().for_each(|step| step.energy = actual.min(step.energy + loss));
        cx.state.bodies.set_rotor(id, Some(rotor));
    }
}
