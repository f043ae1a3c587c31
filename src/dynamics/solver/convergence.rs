//! Solving a problem to convergence: Gauss-Seidel guesses what presses and what sticks, and Newton steps finish.

use super::newton::{BALANCE, Newton, STIFFNESS};
use super::problem::{Bound, Problem};
use crate::dynamics::state::MAX_ITERATIONS;

/// A solve is exact when nothing changes by more than this share of its tolerance.
pub(super) const EXACT: f64 = 1e-9;

/// Gauss-Seidel first relaxes about this many constraints, which finishes the simplest problems alone. Later it goes this
/// many iterations at a time.
pub(super) const RELAXATIONS: usize = 200;
const ITERATIONS: usize = 16;

/// Off centre, whole steps can shift a load and its friction to and fro without end. Such a problem, or one that is too
/// large to factor, is left to iterations that go only this share of the way.
const UNDER_RELAXATION: f64 = 0.4;

/// What a solve has reached.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Solution {
    /// Some constraint is not satisfied, as when it cannot be.
    None,
    /// No constraint sinks too far or makes energy.
    Safe,
    Exact,
}

/// How long a solve may search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// For as long as it gets anywhere.
    Full,
    /// For far longer. A dead hit has an answer (Anitescu and Potra, 1997), but where friction locks it, its loads climb slowly.
    Patient,
    /// For so many Newton iterations. It has no answer unless it has then converged.
    Budget(usize),
    /// Where many points are about to slip, friction may never settle. So this takes a Newton step as it is, with the limits
    /// that the last one's loads gave, once those are near enough. What is near enough doubles with each step.
    Lagging,
}

/// A problem, and the buffers in which it is solved.
#[derive(Default)]
pub(super) struct Workspace<const N: usize> {
    pub problem: Problem<N>,
    newton: Newton<N>,
}

impl<const N: usize> Workspace<N> {
    /// Solves to rounding, at any mass ratio, if there is an answer.
    pub fn solve(&mut self) -> Solution {
        self.solve_within(EXACT, Effort::Full)
    }

    /// Solves until changes are within `enough`, or else leaves the problem as it was.
    pub fn try_to_solve(&mut self, enough: f64) -> Solution {
        let known = (self.problem.rows.clone(), self.problem.changes.clone());
        let solution = self.solve_within(enough, Effort::Full);
        if solution == Solution::None {
            (self.problem.rows, self.problem.changes) = known;
        }
        solution
    }

    /// Where an exact answer would be costly, this stops once nothing changes by more than the share `enough` of its
    /// tolerance.
    pub fn solve_within(&mut self, enough: f64, effort: Effort) -> Solution {
        let Self { problem, newton } = self;
        // Where joints come first there are no contacts, and little to guess.
        let has_only_joints =
            problem.constraints.first().is_some_and(|it| !matches!(it.bound, Bound::Push { .. }));
        let iterations = (RELAXATIONS / problem.constraints.len().max(1))
            .clamp(1, if has_only_joints { 2 } else { usize::MAX });
        let is_done = |problem: &Problem<N>, error: f64| error <= enough && problem.is_safe();
        let known = problem.first_shared.map(|_| Vec::from_iter(problem.rows.iter().map(|row| row.impulse)));
        let mut error = problem.iterate(iterations, EXACT.max(enough * enough), 1.0);
        // Of redundant rows, Gauss-Seidel loads the first most. A Newton step loads them evenly, so only the guess is kept.
        if known.is_some_and(|known| problem.take_back_shared(&known, enough)) {
            error = f64::INFINITY;
        }
        let (budget, stiffness) = match effort {
            Effort::Full | Effort::Patient => (usize::MAX, STIFFNESS),
            Effort::Budget(budget) => (budget, STIFFNESS),
            // Friction converges more slowly than this anyway, and softer springs find what sticks in fewer iterations.
            Effort::Lagging => (usize::MAX, 1.0 / BALANCE),
        };
        if !is_done(problem, error) && newton.prepare(problem, budget, stiffness) {
            for step in 0..MAX_ITERATIONS {
                if is_done(problem, error) || !newton.step(problem) {
                    break;
                }
                let lag = enough * (1_u64 << step) as f64;
                if effort == Effort::Lagging && problem.is_within(lag) && problem.is_safe() {
                    return Solution::Safe;
                }
                error = problem.iterate(iterations.min(ITERATIONS), EXACT, 1.0);
            }
        }
        let rounds = match effort {
            Effort::Full => MAX_ITERATIONS,
            Effort::Patient => MAX_ITERATIONS * MAX_ITERATIONS,
            _ => usize::from(iterations >= ITERATIONS),
        };
        for _ in 0..if is_done(problem, error) { 0 } else { rounds } {
            error = problem.iterate(iterations.max(ITERATIONS), enough, UNDER_RELAXATION);
            if problem.is_safe() && (error <= enough || iterations < RELAXATIONS / ITERATIONS) {
                break;
            }
        }
        let must_converge = matches!(effort, Effort::Budget(_) | Effort::Lagging);
        match error {
            _ if !problem.is_safe() || (must_converge && error > enough) => Solution::None,
            ..=EXACT => Solution::Exact,
            _ => Solution::Safe,
        }
    }
}
