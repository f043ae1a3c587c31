//! Contacts that hold each other shut: no motion opens any of them without closing another.

use super::methods::{EXACT, Methods};
use super::problem::{Constraint, Problem, SolverBody};
use crate::geometry::Vector;

/// Impulses balance if what is left on each body is below this share of the greatest. It is also the
/// angle, in radians, of the narrowest wedge that is told from a corridor.
const BALANCED: f64 = 1e-6;

/// Impulses below this share of the greatest play no part.
const BYSTANDER: f64 = 1e-3;

/// Which of some contacts can all press with no net force on any body. Each is given as its two bodies,
/// numbered up to `movable.len()`, and its normal.
///
/// It asks every contact to open. Just those contacts cannot, and their impulses grow without end.
pub(crate) fn self_stress<V: Vector>(
    movable: &[bool],
    contacts: impl Iterator<Item = ([u32; 2], V)>,
) -> Vec<bool> {
    let bodies = movable.iter().map(|&moves| SolverBody::sliding(V::ZERO, f64::from(moves)));
    let mut problem = Problem::default();
    problem.bodies.extend(bodies);
    for (bodies, normal) in contacts {
        problem.add(Constraint { bodies, normal, target: 1.0, small_speed: 1.0, ..Constraint::default() });
    }
    Methods::default().exact(&mut problem, EXACT);
    let greatest = problem.constraints.iter().map(|constraint| constraint.pressure).fold(0.0, f64::max);
    let balances = problem.fastest() < BALANCED * greatest;
    problem
        .constraints
        .iter()
        .map(|constraint| balances && constraint.pressure > BYSTANDER * greatest)
        .collect()
}
