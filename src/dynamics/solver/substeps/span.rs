//! How long a step is, and the forces that its rows may reach.

use super::batches::Units;
use super::survey::Survey;
use super::{SLAB, SUBSTEPS};
use crate::dynamics::solver::bulk::{Bulk, Drive};
use crate::dynamics::solver::island::Island;
use crate::dynamics::solver::joint_steps::MAX_STIFF_STEPS;
use crate::dynamics::solver::problem::LOCKED;
use crate::dynamics::solver::span::{USUAL_TICK, length_at};
use crate::dynamics::state::State;
use crate::geometry::{Vector, VectorExt};

/// What the rows of a step depend on, beyond their own bodies.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub now: f64,
    pub length: f64,
    pub is_heap: bool,
    /// A force beyond this is no weight of the island's, but comes of a wedge. Shorter substeps would only stiffen that.
    pub wedging: f64,
    /// The same for a joint, which also bears the island's swings and what drives it.
    pub tearing: f64,
    /// The speed at which the worst torn joint draws together, or zero.
    pub mending: f64,
    pub bulk: Bulk,
}

impl Span {
    /// Of an island's next step, with the units of its lanes. It measures the joints.
    pub fn of<V: Vector>(state: &State<V>, island: &mut Island<V>, survey: &Survey) -> (Self, Units) {
        let (now, dt) = (island.now, state.clock.dt);
        let driving: f64 = island.joints.iter().map(|link| link.load.forces.driving()).sum();
        let tearing = LOCKED * survey.weight + 2.0 * driving + survey.momentum / dt;
        let rate = survey.rate.max(measure_joints(state, island, tearing));
        let mending = island.mending_speed(state);
        let dragged =
            island.joints.iter().take_while(|_| mending > 0.0).filter(|link| link.load.tear.is_none());
        let length =
            length_at(dragged.map(|link| link.dragging_rate(state, mending)).fold(rate, f64::max), dt, now);
        let units = survey.units(state, island, length);
        let bulk = Bulk::of(
            (state, now),
            (&island.joints, false),
            island.roster.iter().map(|it| it.0),
            units.speed + state.laws.gravity.max_norm() * dt + mending * dt / length,
        );
        let bulk = bulk.with(if mending > 0.0 { Drive::Full } else { Drive::Stalling });
        let (wedging, tearing) = (2.0 * survey.weight, tearing + bulk.mass * mending / length);
        (Self { now, length, is_heap: !island.is_small(), wedging, tearing, mending, bulk }, units)
    }
}

/// Measures an island's joints. Returns the steps a second that they need, under loads of up to a `tearing` force.
fn measure_joints<V: Vector>(state: &State<V>, island: &mut Island<V>, tearing: f64) -> f64 {
    let (workers, dt, is_heap) = (island.workers(), state.clock.dt, !island.is_small());
    let (Island { joints, members, now, .. }, most) = (island, MAX_STIFF_STEPS / dt.min(USUAL_TICK));
    let mut rates = vec![0.0; joints.len().div_ceil(SLAB)];
    workers.run(joints.chunks_mut(SLAB).zip(&mut rates), |(joints, rate)| {
        for link in joints {
            link.measure(state, *now);
            let rows = link.rows(state, |place| members[place].body);
            // A few bodies can afford steps that follow their springs and their tension. A heap leaves those to its substeps.
            let of_forces = match is_heap {
                true => rows.load_rate(state, tearing, SUBSTEPS[0]),
                false => rows.load_rate(state, tearing, 1.0).max(rows.spring_rate(dt)),
            };
            *rate = of_forces.min(most).max(rows.chord_rate(state)).max(rows.breaking_rate(dt)).max(*rate);
        }
    });
    rates.into_iter().fold(0.0, f64::max)
}
