//! The least moves that take some pairs apart, and none further together than it may go.

use super::body::SolverBody;
use super::contact_rows::{Aim, add_sliding};
use super::convergence::{EXACT, Solution, Workspace};
use crate::dynamics::state::SINKING;
use crate::geometry::Vector;

/// Two pieces that are near each other.
pub(crate) struct Spacing<V> {
    pub bodies: [u32; 2],
    pub normal: V,
    pub gap: f64,
    /// How far they may overlap.
    pub depth: f64,
    /// Whether their overlap is to be undone.
    pub parts: bool,
}

/// The move of each body. None is longer than `stride`, nor parts a pair by more. If there is no room, nothing moves.
///
/// It is a problem of contacts with no friction, in which moves stand for velocities.
pub(crate) fn shifts<V: Vector>(
    inverse_masses: impl Iterator<Item = f64>,
    spacings: &[Spacing<V>],
    stride: f64,
) -> Vec<V> {
    let (bodies, mut work) =
        (Vec::from_iter(inverse_masses.map(SolverBody::<V>::sliding)), Workspace::<3>::default());
    work.problem.reset(bodies.iter().map(SolverBody::mobility));
    for &Spacing { bodies: places, normal, gap, depth, parts } in spacings {
        let rate = if parts { stride.min(-gap) } else { -gap.max(0.0) };
        let room = if parts { depth } else { (depth + gap.min(0.0)).max(0.0) };
        let (tolerance, least_rate) =
            (SINKING * depth.min(stride), rate.min(0.0) - SINKING * room - EXACT * depth);
        add_sliding(
            &mut work.problem,
            &bodies,
            places,
            normal,
            &Aim { rate, least_rate, tolerance, ..Aim::default() },
        );
    }
    if work.solve() == Solution::None {
        return Vec::new();
    }
    let moves: Vec<V> =
        bodies.iter().zip(&work.problem.changes).map(|(body, change)| body.gain(change)[0]).collect();
    let longest = moves.iter().map(|shift| shift.length()).fold(stride, f64::max);
    moves.into_iter().map(|shift| shift * (stride / longest)).collect()
}
