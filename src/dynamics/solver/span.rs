//! How long one step of an island may be, and what its bodies would gain in it if nothing touched them.

use super::body::SolverBody;
use super::island::Island;
use super::joint_steps::{MAX_STIFF_STEPS, TIMING_STEPS};
use crate::dynamics::narrow_phase::turn_a_step;
use crate::dynamics::pendulum;
use crate::dynamics::state::{
    BodyId, Contact, DECAY_A_STEP, Freedom, HEAP_SLOPS, MAX_STEPS_A_TICK, SLOP_OF_WIDTH, State, width_of,
};
use crate::geometry::{Vector, VectorExt};

/// A shorter tick than this does not loosen a solve's tolerance, and a longer one does not soften its joints.
pub(super) const USUAL_TICK: f64 = 1.0 / 60.0;

/// Contacts keep their normals and arms through a step. So it ends before a body could fall, from rest, by this share of its width.
const FALL_A_STEP: f64 = 0.025;

/// A body that swings alone towards a limit has this many times the steps. Its time of arrival is then right to about a millionth.
const FINER_ALONE: f64 = 16.0;

/// The length of a direct step. Where nothing turns or is strongly damped, its forces hold for as long as its contacts do,
/// and are found over a whole tick.
pub(super) fn direct_length<V: Vector>(state: &State<V>, island: &Island<V>) -> f64 {
    let mut rate = island
        .moving()
        .map(|(_, id)| damping_rate(state, id))
        .fold(joint_rates(state, island, |place| island.members[place].body)[0], f64::max);
    for link in island.links.iter().filter(|link| link.contacts.first().is_some_and(Contact::turns)) {
        let (mut speed, mut reach): (f64, f64) = (0.0, 0.0);
        for (id, place) in
            link.bodies.into_iter().zip(link.members).filter(|it| state.bodies[it.0].collider.turns())
        {
            let body = &island.members[place as usize].body;
            (speed, reach) = (speed + body.angular_velocity.length(), reach.max(body.reach));
            rate = rate.max(falling_rate(state, id, 2.0 * body.reach));
        }
        if speed > 0.0 {
            rate = rate.max(speed / turn_a_step(link.contacts[0].depth, reach));
        }
    }
    let is_steady = rate * state.clock.dt <= 1.0 && !island.has_turning_contact() && island.joints.is_empty();
    if is_steady { state.clock.dt } else { length_at(rate, state.clock.dt, island.now) }
}

/// The direct steps a second that an island's joints need, and of those, that their loads do. `body` gives a member as it moves.
pub(super) fn joint_rates<V: Vector>(
    state: &State<V>,
    island: &Island<V>,
    body: impl Fn(usize) -> SolverBody<V>,
) -> [f64; 2] {
    let (dt, is_free) = (state.clock.dt, island.links.is_empty());
    let is_alone = is_free && island.moving().nth(1).is_none();
    let (mut rate, mut of_loads): (f64, f64) = (0.0, 0.0);
    for rows in island.joints.iter().map(|link| link.rows(state, &body)) {
        let nears_limit =
            is_alone && rows.joint.freedom != Freedom::Distance && rows.joint.open_limits().next().is_some();
        let turning = rows.turning_rate(state) * if nears_limit { FINER_ALONE } else { 1.0 };
        // Steps keep the energy of a swing only if their length does not change with it.
        let kept = if is_free { rows.link.load.step_rate.min(TIMING_STEPS / dt) } else { 0.0 };
        rate = rate.max(turning).max(kept).max(rows.spring_rate(dt)).max(rows.breaking_rate(dt));
        of_loads = of_loads.max(rows.load_rate(state, f64::INFINITY, 1.0));
    }
    [rate.max(of_loads.min(MAX_STIFF_STEPS / dt)), of_loads]
}

/// The steps a second that a body needs, if they are made in substeps.
#[inline]
pub(super) fn stepping_rate<V: Vector>(state: &State<V>, id: BodyId, is_heap: bool) -> f64 {
    let width = state.bodies[id].collider.bounds().size().least().max(width_of(&state.bodies[id]));
    // A blow early in a step can lift a body by that fall for free, so the fall must be within its allowed depth.
    let finer = state.laws.slop.map_or(1.0, |slop| (slop / (SLOP_OF_WIDTH * width)).min(1.0))
        / if is_heap { 1.0 } else { HEAP_SLOPS };
    damping_rate(state, id).max(falling_rate(state, id, width * finer))
}

/// What is left of the tick, in equal steps at no less than some `rate`. A step that would be very short is planned
/// longer, and the tick's end cuts it, since its forces would be all rounding.
pub(super) fn length_at(rate: f64, dt: f64, now: f64) -> f64 {
    let longest = (1.0 / rate).clamp(dt / MAX_STEPS_A_TICK, dt);
    let left = (dt - now).max(0.25 * longest);
    left / (left / longest).ceil()
}

#[inline]
fn damping_rate<V: Vector>(state: &State<V>, id: BodyId) -> f64 {
    dampings(state, id).into_iter().fold(0.0, f64::max) / DECAY_A_STEP
}

#[inline]
fn falling_rate<V: Vector>(state: &State<V>, id: BodyId, width: f64) -> f64 {
    (state.free_acceleration(id).max_norm() / (2.0 * FALL_A_STEP * width)).sqrt()
}

/// The rates at which a body's velocity and its angular velocity decay.
#[inline]
pub(super) fn dampings<V: Vector>(state: &State<V>, id: BodyId) -> [f64; 2] {
    [state.bodies.extras(id).damping, state.bodies.rotor(id).map_or(0.0, |rotor| rotor.mounting.damping)]
}

/// The share of a steady push that damping leaves, by the end of a step in which it has this `decay`.
#[inline]
pub(super) fn share_left(decay: f64) -> f64 {
    if decay == 0.0 { 1.0 } else { -libm::expm1(-decay) / decay }
}

/// The mean acceleration and angular acceleration that weight and damping give a body over a step of some `length` from `now`.
#[inline]
pub(super) fn free_accelerations<V: Vector>(
    state: &State<V>,
    (id, body): (BodyId, &SolverBody<V>),
    [now, length]: [f64; 2],
) -> [V; 2] {
    let linear = if state.bodies.translates(id) {
        state.mean_acceleration(id, body.velocity, length)
    } else {
        V::ZERO
    };
    let Some(rotor) = state.bodies.rotor(id) else { return [linear, V::ZERO] };
    let (mut angular, weight) = (body.angular_velocity * -rotor.mounting.damping, state.swinging_weight(id));
    if rotor.has_torque(weight) {
        let rotation = rotor.spin.rotation_at(now - state.bodies[id].since);
        let halfway = rotation.turned(body.angular_velocity * (0.5 * length));
        angular += body.response(V::ZERO, pendulum::torque(rotor, &halfway, weight))[1];
    }
    [linear, angular * share_left(rotor.mounting.damping * length)]
}
