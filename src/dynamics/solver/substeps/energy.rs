//! Contacts may not add energy. A wedge can, as it lets go of the great forces with which it was warm started.
//! So can a blow, since it changes a body's leg and leaves the forces that were planned for the old one. The next step
//! takes that back.

use super::batches::Units;
use super::lanes::BodyState;
use super::slab::GIVE;
use super::span::Span;
use crate::dynamics::solver::island::{Island, Member};
use crate::dynamics::solver::joint_rows::{JointRows, Law};
use crate::dynamics::solver::problem::{add_scaled, dot};
use crate::dynamics::state::{BodyId, SETTLING_SECONDS, State};
use crate::geometry::Vector;

/// The share of what contacts have done in `count` substeps that keeps an island's energy within bounds, and the `surplus`
/// that it then has. `free` has what each body gains in a substep of flight. It begins with a `surplus`, less any work that it may be given.
///
/// Soft contacts may lift a small island by their give. In a heap those add up, so it may rise by its allowed depth in
/// each [`SETTLING_SECONDS`], and a net by that for each joint across it. Nor may legs be faster than free flight would make them, since hits act on those.
pub(super) fn passive_share<V: Vector, const N: usize>(
    state: &State<V>,
    island: &Island<V>,
    [free, ended]: [&[BodyState<N>]; 2],
    (units, count): (Units, f64),
    surplus: f64,
) -> [f64; 2] {
    // Each gain is a quadratic in the share.
    let (scale, middle) = (units.root_of_mass * units.speed, 0.5 * (count + 1.0));
    let (mut at_end, mut of_legs) = ([surplus, 0.0, 0.0], [surplus.min(0.0), 0.0, 0.0]);
    for (place, _) in island.moving() {
        let (body, BodyState { velocity, shift, .. }) = (&island.members[place].body, &ended[place]);
        let start: [f64; N] = body.weighted([body.velocity, body.angular_velocity]);
        let pull = free[place].velocity.map(|it| f64::from(it) * scale);
        let pushed = std::array::from_fn(|it| f64::from(velocity[it]) * scale - pull[it] * count);
        let mean = std::array::from_fn(|it| f64::from(shift[it]) * scale / count - pull[it] * middle);
        let of_end = dot(&start, &pushed) + count * (dot(&pull, &pushed) - dot(&pull, &mean));
        add_scaled(&mut at_end, &[-0.5 * count * dot(&pull, &pull), of_end, dot(&pushed, &pushed)], 1.0);
        add_scaled(
            &mut of_legs,
            &[0.0, dot(&start, &mean) + middle * dot(&pull, &mean), dot(&mean, &mean)],
            1.0,
        );
    }
    let gains = [at_end, of_legs];
    let gain_at =
        |[constant, linear, square]: [f64; 3], share: f64| constant + (linear + 0.5 * square * share) * share;
    let mut members = island.roster.iter().zip(&island.members);
    if gains.iter().all(|&gain| gain_at(gain, 1.0) <= 0.0)
        || members.any(|(entry, member)| drives(state, entry.0, member))
    {
        return [1.0, gain_at(at_end, 1.0).min(0.0)];
    }
    let lift = island.lifting_energy(state);
    let in_series = if island.is_small() { 1.0 } else { (island.joints.len() as f64).sqrt().max(1.0) };
    let rise = in_series * lift * (units.time * count / SETTLING_SECONDS).min(1.0);
    let held = if island.is_small() { GIVE * lift } else { 0.0 };
    // If no share loses enough, this is the one that loses most.
    let share = |([constant, linear, square], allowed): ([f64; 3], f64)| {
        ((linear * linear + 2.0 * square * (allowed - constant)).max(0.0).sqrt() - linear) / square
    };
    let bounded = gains.into_iter().zip([if island.is_small() { held } else { rise }, rise]);
    let excessive = bounded.filter(|&(gain, allowed)| gain_at(gain, 1.0) > allowed);
    let share = excessive.map(share).fold(1.0, f64::min).max(0.0);
    [share, gain_at(at_end, share).min(held)]
}

/// What an island is still held to, of the `surplus` that it had. A loss is written off, since a wedge would fling it with that.
/// But joints make levers, by which a small give lets a few bodies sink far. They may win some back, or they would twitch
/// without end: as much as keeps their gain, from any moment on, within their [lifting energy](Island::lifting_energy).
pub(super) fn carried_over<V: Vector>(state: &State<V>, island: &Island<V>, surplus: f64) -> f64 {
    let may_regain = !island.joints.is_empty() && island.is_small();
    surplus.max(if may_regain { (GIVE - 1.0) * island.lifting_energy(state) } else { 0.0 })
}

/// At least the work that an island's motors and springs can do in a step. A torn joint may do any.
pub(super) fn most_work<V: Vector>(state: &State<V>, island: &Island<V>, span: Span) -> f64 {
    if span.mending > 0.0 {
        return f64::INFINITY;
    }
    let Span { length, bulk, .. } = &span;
    let work = |rows: JointRows<'_, V>| {
        let row = rows.along(Law::Spring);
        let pull = rows.spring()[0] * rows.distance(&row).abs();
        let of_spring = pull * (rows.rate(&row).abs() + pull * rows.inverse_mass(&row) * length);
        (of_spring + rows.motor_force(bulk, state.clock.dt) * rows.motor()[0].abs()) * length
    };
    let driving = island.joints.iter().filter(|link| state.joints[link.id].laws.drives());
    driving.map(|link| work(link.rows(state, |place| island.members[place].body))).sum()
}

/// Whether it has a motion that contacts cannot change, and so can do work.
fn drives<V: Vector>(state: &State<V>, id: BodyId, Member { body, .. }: &Member<V>) -> bool {
    (body.mobility() == 0.0 && body.velocity != V::ZERO)
        || (!body.is_turned() && body.angular_velocity != V::ZERO)
        || state.bodies.extras(id).surface_velocity.length_squared() > 0.0
}
