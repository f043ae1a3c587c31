//! The least moves that take some pairs apart, and none further together than it may go.

use super::methods::{EXACT, Methods};
use super::problem::{Constraint, Problem, SolverBody};
use crate::geometry::Vector;

/// The error allowed in a move, as a share of the depth that its pair has left to sink.
const ERROR: f64 = 0.05;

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
    let mut problem = Problem::default();
    problem.bodies.extend(inverse_masses.map(|inverse_mass| SolverBody::sliding(V::ZERO, inverse_mass)));
    for &Spacing { bodies, normal, gap, depth, parts } in spacings {
        let target = if parts { stride.min(-gap) } else { -gap.max(0.0) };
        let room = if parts { depth } else { (depth + gap.min(0.0)).max(0.0) };
        let (small_speed, least_rate) =
            (ERROR * depth.min(stride), target.min(0.0) - ERROR * room - EXACT * depth);
        problem.add(Constraint { bodies, normal, target, small_speed, least_rate, ..Constraint::default() });
    }
    let (mut methods, mut tried) = (Methods::default(), Problem::default());
    tried.copy_from(&problem);
    let solved = match methods.exact(&mut tried, EXACT) {
        true => tried,
        false if methods.approximate(&mut problem, false, |_| false) => problem,
        false => return Vec::new(),
    };
    let longest = solved.bodies.iter().map(|body| body.velocity.length()).fold(stride, f64::max);
    solved.bodies.iter().map(|body| body.velocity * (stride / longest)).collect()
}
