//! Contacts that hold each other shut: no motion opens any of them without closing another.

use super::body::SolverBody;
use super::contact_rows::{Aim, add_sliding};
use super::convergence::Workspace;
use super::crush::BYSTANDER;
use crate::geometry::{NEGLIGIBLE, Vector};

/// Which of some contacts can press with the first, and leave no net force on any body. Each is given as its two bodies,
/// numbered up to `movable.len()`, and its normal.
///
/// It asks the first to open, and no other to close. If that cannot be, their impulses grow without end. A wedge of a
/// [negligible](NEGLIGIBLE) angle, in radians, counts as a corridor.
pub(crate) fn self_stress<V: Vector>(
    movable: &[bool],
    contacts: impl Iterator<Item = ([u32; 2], V)>,
) -> Vec<bool> {
    let bodies: Vec<SolverBody<V>> =
        movable.iter().map(|&moves| SolverBody::sliding(f64::from(moves))).collect();
    let mut work = Workspace::<3>::default();
    work.problem.reset(bodies.iter().map(SolverBody::mobility));
    for (index, (places, normal)) in contacts.enumerate() {
        add_sliding(
            &mut work.problem,
            &bodies,
            places,
            normal,
            &Aim { rate: f64::from(index == 0), tolerance: 1.0, ..Aim::default() },
        );
    }
    work.solve();
    let impulses = work.problem.rows.iter().map(|row| row.impulse);
    let greatest = impulses.clone().fold(0.0, f64::max);
    let balances =
        work.problem.changes.as_flattened().iter().all(|speed| speed.abs() < NEGLIGIBLE * greatest);
    impulses.map(|impulse| balances && impulse > BYSTANDER * greatest).collect()
}
