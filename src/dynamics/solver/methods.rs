//! The two ways to solve a problem: exactly, and well enough for a pile.

use super::clusters::Clusters;
use super::newton::Newton;
use super::problem::{Constraint, Problem, SolverBody};
use crate::geometry::Vector;

// Tolerances here are shares of a contact's small speed.

/// An exact solve has converged when nothing changes by more than this.
pub(super) const EXACT: f64 = 1e-9;

/// Direct steps in an exact solve. Two or three are usual, and more only where friction shifts the loads.
const MAX_STEPS: usize = 40;

/// Before each direct step, Gauss-Seidel relaxes about this many contacts, in at most this many
/// iterations. That finishes the simplest problems alone.
const RELAXATIONS_A_STEP: usize = 32;
const MOST_ITERATIONS_A_STEP: usize = 8;

/// To a looser tolerance, it gets this many iterations, and a step is taken only if a contact is then unsafe,
/// or they do work.
const ITERATIONS_WHEN_LOOSE: usize = 32;

/// The least and most iterations on a pile, which stop when nothing changes by a whole small speed.
const PILE_ITERATIONS: [usize; 2] = [4, 64];

/// The same for a second try, where a kinematic body drives into the pile and it has to shear.
const PATIENT_ITERATIONS: usize = 2000;

/// The same for a small problem of bodies that turn, on which direct steps have stalled.
const SETTLING_ITERATIONS: usize = 400;

/// The tolerance of a pile's first iterations, after which a calm one is done.
const CLOSE: f64 = 1e-2;

/// The most iterations between merges, and their tolerance. A change has far to spread among many clusters:
/// with fewer iterations, merges would do their work, and a pile would end looser than it truly does.
const MANY_CLUSTERS: (usize, f64) = (64, 0.15);
const FEW_CLUSTERS: (usize, f64) = (8, CLOSE);

/// Iterations leave many of a pile's contacts at the very limit of friction. One that slips slower than
/// this, times its friction, is taken to hold.
const CREEP: f64 = 0.25;

/// Two bodies that stick may yet roll. They are as one if that is slower than this share of what counts as stuck.
const ROLL: f64 = 0.1;

#[derive(Default)]
pub(super) struct Methods<V, const TURNS: usize> {
    newton: Newton<V, TURNS>,
    pub clusters: Clusters<V, TURNS>,
}

impl<V: Vector, const TURNS: usize> Methods<V, TURNS> {
    /// Solves to rounding, at any mass ratio. Returns false if it finds no answer, as when there is none.
    pub fn exact(&mut self, problem: &mut Problem<V, TURNS>, tolerance: f64) -> bool {
        exact(&mut self.newton, problem, tolerance)
    }

    /// Finds velocities at which every contact is safe. Returns false if there are none, and the
    /// clusters' pressures then show which contacts are in conflict. Unless it `is_patient`, it also
    /// returns false if they are hard to find.
    pub fn approximate(
        &mut self,
        problem: &mut Problem<V, TURNS>,
        is_patient: bool,
        was_stuck: impl Fn(usize) -> bool,
    ) -> bool {
        let [least, most] = PILE_ITERATIONS;
        _ = problem.relax_where_needed(least, CLOSE) || problem.relax_where_needed(most, 1.0);
        self.clusters.start(problem);
        for (index, constraint) in self.clusters.problem.constraints.iter_mut().enumerate() {
            constraint.sticks |= was_stuck(index);
        }
        let solved = self.merge_until_safe(is_patient, is_stuck)
            || is_patient && {
                _ = (0..PATIENT_ITERATIONS / least).any(|_| problem.relax(least, 0.0) || problem.is_safe());
                self.clusters.start(problem);
                self.merge_until_safe(true, |_, _| false)
            };
        if solved {
            self.clusters.write_to(problem);
        }
        solved
    }

    fn merge_until_safe(
        &mut self,
        is_patient: bool,
        is_stuck: impl Fn(&Constraint<V, TURNS>, &[SolverBody<V, TURNS>]) -> bool,
    ) -> bool {
        let Self { newton, clusters } = self;
        clusters.merge(&is_stuck);
        loop {
            let (iterations, tolerance) =
                if clusters.problem.is_large() { MANY_CLUSTERS } else { FEW_CLUSTERS };
            clusters.problem.relax_where_needed(iterations, tolerance);
            clusters.anchor(|constraint, bodies| {
                let is_slow = constraint.relative(bodies).length() <= tolerance * constraint.small_speed;
                is_slow && is_stuck(constraint, bodies)
            });
            if clusters
                .merge(|constraint, bodies| is_stuck(constraint, bodies) || !constraint.is_safe(bodies))
            {
                continue;
            }
            let is_safe = clusters.problem.is_safe();
            if is_safe || !is_patient {
                return is_safe;
            }
            // Only immovable bodies are left to blame. Without friction, there is an answer if there is room.
            clusters.problem.constraints.iter_mut().for_each(Constraint::make_plain);
            exact(newton, &mut clusters.problem, EXACT);
            if !clusters.merge(|constraint, bodies| !constraint.is_safe(bodies)) {
                return clusters.problem.is_safe();
            }
        }
    }
}

/// Whether a contact is as good as stuck: friction holds it, or all but does.
fn is_stuck<V: Vector, const TURNS: usize>(
    constraint: &Constraint<V, TURNS>,
    bodies: &[SolverBody<V, TURNS>],
) -> bool {
    let creep = if constraint.pressure > 0.0 { CREEP * constraint.friction.min(1.0) } else { 0.0 };
    let speed = constraint.small_speed * if constraint.sticks { 1.0 } else { creep };
    constraint.belt == V::ZERO
        && constraint.relative(bodies).length_squared() < speed * speed
        && constraint.rolling(bodies) <= ROLL * speed
}

fn exact<V: Vector, const TURNS: usize>(
    newton: &mut Newton<V, TURNS>,
    problem: &mut Problem<V, TURNS>,
    tolerance: f64,
) -> bool {
    let for_precision =
        (RELAXATIONS_A_STEP / problem.constraints.len().max(1)).clamp(1, MOST_ITERATIONS_A_STEP);
    let iterations = if tolerance > EXACT { ITERATIONS_WHEN_LOOSE } else { for_precision };
    // Velocities that are safe, from impulses that do no work, are true to within the small speed.
    let is_near = |problem: &Problem<V, TURNS>| problem.is_safe() && problem.work() <= 0.0;
    let is_solved =
        |problem: &mut Problem<V, TURNS>, iterations: usize| match problem.relax(iterations, tolerance) {
            true => problem.is_safe(),
            false => tolerance > EXACT && is_near(problem),
        };
    if is_solved(problem, iterations) {
        return true;
    }
    let has_converged = if newton.prepare(problem) {
        let mut steps =
            (0..MAX_STEPS).map_while(|_| newton.step(problem).then(|| is_solved(problem, iterations)));
        steps.any(|solved| solved)
    } else {
        is_solved(problem, PATIENT_ITERATIONS)
    };
    // Gentle iterations are slow to share a load among points, but do not shift it to and fro.
    let may_settle = TURNS > 0 && !problem.is_large();
    let settles = |problem: &mut Problem<V, TURNS>| {
        problem.relax_gently(SETTLING_ITERATIONS, tolerance) && problem.is_safe()
    };
    has_converged || (may_settle && settles(problem)) || is_near(problem)
}
