//! A direct step on all constraints at once, whose cost does not depend on heights or mass ratios.
//!
//! This is one step of the augmented Lagrangian method (Hestenes, 1969). Each row becomes a very stiff spring that is
//! preloaded with its impulse, and friction keeps the limit that it has. The velocities that balance those springs
//! minimise a convex function, so Newton's method with a line search finds them. What the springs then carry is the
//! new impulse.

use super::cholesky::Cholesky;
use super::problem::{Constraint, MAX_ROWS, Problem, add_scaled, apply, dot};
use crate::dynamics::state::MAX_ITERATIONS;

/// The springs' usual stiffness, as a multiple of all the mass. A step divides the error by about this,
/// and loses as much of the precision that is left to the lightest body.
pub(super) const STIFFNESS: f64 = 1e7;

/// A step is done when the bodies are out of balance by this share of the error that it began with. A line search
/// is done when its slope has fallen as far.
pub(super) const BALANCE: f64 = 1e-3;

/// Friction may shift a load to and fro without end, as may turning. A search is given up after this many rounds that
/// do not settle.
pub(super) const MAX_STALLS: usize = 6;

/// A value for each of a constraint's rows, and zero for those that it lacks.
type PerRow = [f64; MAX_ROWS];

/// One constraint's spring.
#[derive(Clone, Copy)]
struct Spring {
    /// The impulses that it is preloaded with, and what it would add to them if it had no bound.
    preload: PerRow,
    stretch: PerRow,
    /// The longest impulse, unless it can only push.
    limit: Option<f64>,
    /// Its share of the stiffness, which is all unless its constraint gives.
    share: f64,
    /// Its block in the matrix, if both of its bodies move.
    block: Option<u32>,
}

/// How a spring's impulse answers a change of its rates.
#[derive(Clone, Copy, Default, PartialEq)]
struct Slope {
    /// As a share of the stiffness.
    share: f64,
    /// The unit direction in which it slips, and so does not answer at all; or zero.
    slipping: PerRow,
}

impl Spring {
    /// Its response while it is within its bound.
    #[inline]
    fn held(&self) -> (PerRow, Slope) {
        (self.stretch, Slope { share: self.share, ..Slope::default() })
    }

    /// The spring once its rates have grown by `gain` times some `rates`, where the gain includes the stiffness.
    #[inline]
    fn strained(mut self, rates: &PerRow, gain: f64) -> Self {
        add_scaled(&mut self.stretch, rates, -gain * self.share);
        self
    }

    /// What it adds to the impulses, and its slope there.
    #[inline]
    fn response(&self, constraint: &Constraint) -> (PerRow, Slope) {
        let (unloaded, mut wanted) = ((self.preload.map(|it| -it), Slope::default()), self.preload);
        add_scaled(&mut wanted, &self.stretch, 1.0);
        let Some(limit) = self.limit else {
            return if wanted[0] >= 0.0 { self.held() } else { unloaded };
        };
        let length = dot(&wanted, &wanted).sqrt();
        if limit == 0.0 {
            unloaded
        } else if length <= limit {
            self.held()
        } else {
            let slope = Slope { share: limit / length, slipping: wanted.map(|it| it / length) };
            let added = std::array::from_fn(|row| limit * slope.slipping[row] - self.preload[row]);
            // A single row has no direction across its slip.
            (added, if constraint.rows().len() > 1 { slope } else { Slope::default() })
        }
    }

    /// Its response if it stayed as the constraint is, and closed if it pulls by no more than `closed`.
    #[inline]
    fn as_guessed(&self, constraint: &Constraint, closed: f64) -> (PerRow, Slope) {
        let is_held = match self.limit {
            None => self.preload[0] > 0.0 || self.stretch[0] >= -closed,
            Some(_) => constraint.holds,
        };
        if is_held { self.held() } else { self.response(constraint) }
    }
}

#[derive(Default)]
pub(super) struct Newton<const N: usize> {
    matrix: Cholesky<N>,
    /// The generation and the size of the problem that it has the pattern of, and whether that can be factored.
    analysed: Option<((u64, usize), bool)>,
    stiffness: f64,
    /// The error before the first step.
    first_error: f64,
    /// The least error that any step has halved its way to, and how many have failed to since.
    least_error: f64,
    stalls: usize,
    /// The iterations that are left to all its steps.
    budget: usize,
    springs: Vec<Spring>,
    /// Each spring's slope where it stands, and that with which the matrix was last factored.
    slopes: Vec<Slope>,
    factored: Vec<Slope>,
    /// For each body: the velocity gained in this step, the impulse that is out of balance, and the direction of search.
    gains: Vec<[f64; N]>,
    imbalance: Vec<[f64; N]>,
    direction: Vec<[f64; N]>,
    /// For each constraint, what that direction does to its rates.
    rates: Vec<PerRow>,
}

impl<const N: usize> Newton<N> {
    /// Makes ready for steps on `problem`, with a `budget` of iterations and a [`stiffness`](STIFFNESS). Returns false if they would cost too much.
    pub fn prepare(&mut self, problem: &Problem<N>, budget: usize, stiffness: f64) -> bool {
        let masses = problem.mobilities.iter().filter(|&&it| it > 0.0).map(|it| 1.0 / (it * it));
        (self.stiffness, self.first_error) = (stiffness * masses.sum::<f64>(), problem.residual());
        (self.least_error, self.stalls, self.budget) = (f64::INFINITY, 0, budget);
        let key = (problem.generation, problem.constraints.len());
        if let Some((_, is_cheap)) = self.analysed.filter(|known| known.0 == key) {
            return is_cheap;
        }
        self.matrix.reset(problem.mobilities.len());
        self.factored.clear();
        self.springs.clear();
        for run in problem.constraints.chunk_by(|a, b| a.bodies == b.bodies) {
            let [a, b] = run[0].bodies;
            let both_move = a != b && [a, b].iter().all(|&body| problem.mobilities[body as usize] > 0.0);
            let (block, none) = (both_move.then(|| self.matrix.link(run[0].bodies)), PerRow::default());
            self.springs.extend(run.iter().map(|constraint| Spring {
                preload: none,
                stretch: none,
                limit: None,
                share: 1.0 / (1.0 + self.stiffness * constraint.bound.compliance()),
                block,
            }));
        }
        self.analysed.insert((key, self.matrix.analyse())).1
    }

    /// Takes a step. Returns false, and changes nothing, if it finds no balance or steps have stalled.
    pub fn step(&mut self, problem: &mut Problem<N>) -> bool {
        let error = problem.residual();
        (self.least_error, self.stalls) =
            if error < 0.5 * self.least_error { (error, 0) } else { (self.least_error, self.stalls + 1) };
        if self.stalls >= MAX_STALLS || self.budget == 0 {
            return false;
        }
        self.preload(problem);

        // The springs are so stiff that any error puts them out of their working range. So the first move
        // takes Gauss-Seidel's word for what sticks, and holds every contact that is all but closed.
        let closed = BALANCE * error * self.stiffness;
        self.weigh(problem, |spring, constraint| spring.as_guessed(constraint, closed));
        self.find_direction(problem);
        self.advance(1.0);

        let mut imbalance = self.weigh(problem, Spring::response);
        for _ in 0..MAX_ITERATIONS {
            if imbalance <= BALANCE * error || self.budget == 0 {
                break;
            }
            self.find_direction(problem);
            self.advance(self.search(problem));
            imbalance = self.weigh(problem, Spring::response);
        }
        let most = if self.budget == 0 { error } else { error.min(self.first_error) / BALANCE };
        let is_sound = imbalance <= most;
        for (spring, constraint) in self.springs.iter().zip(&problem.constraints).filter(|_| is_sound) {
            for (row, added) in problem.rows[constraint.rows()].iter_mut().zip(spring.response(constraint).0)
            {
                row.impulse += added;
                apply(&mut problem.changes, constraint.bodies, row, added);
            }
        }
        is_sound
    }

    fn preload(&mut self, problem: &Problem<N>) {
        for (spring, constraint) in self.springs.iter_mut().zip(&problem.constraints) {
            for (place, row) in constraint.rows().enumerate() {
                spring.preload[place] = problem.rows[row].impulse;
                let error =
                    problem.error(constraint, row) + constraint.bound.compliance() * spring.preload[place];
                spring.stretch[place] = -self.stiffness * spring.share * error;
            }
            spring.limit = constraint.bound.limit(&problem.rows);
        }
        self.gains.clear();
        self.gains.resize(problem.mobilities.len(), [0.0; N]);
    }

    /// Finds each spring's slope and each body's imbalance, and returns the greatest imbalance as a speed.
    fn weigh(
        &mut self,
        problem: &Problem<N>,
        response: impl Fn(&Spring, &Constraint) -> (PerRow, Slope),
    ) -> f64 {
        self.imbalance.clear();
        self.imbalance.extend(self.gains.iter().map(|gain| gain.map(|it| -it)));
        self.slopes.clear();
        for (spring, constraint) in self.springs.iter().zip(&problem.constraints) {
            let (added, slope) = response(spring, constraint);
            self.slopes.push(slope);
            for (row, added) in problem.rows[constraint.rows()].iter().zip(added) {
                apply(&mut self.imbalance, constraint.bodies, row, added);
            }
        }
        let speeds = self
            .imbalance
            .iter()
            .zip(&problem.mobilities)
            .map(|(it, mobility)| dot(it, it).sqrt() * mobility);
        // NaN must win.
        speeds.fold(0.0, |worst, speed| if speed > worst || speed.is_nan() { speed } else { worst })
    }

    fn find_direction(&mut self, problem: &Problem<N>) {
        self.budget -= 1;
        if self.slopes != self.factored {
            self.factor(problem);
        }
        self.direction.clone_from(&self.imbalance);
        self.matrix.solve(&mut self.direction);
        self.rates.clear();
        self.rates.extend(problem.constraints.iter().map(|constraint| {
            let (rows, steps) =
                (&problem.rows[constraint.rows()], constraint.bodies.map(|it| &self.direction[it as usize]));
            std::array::from_fn(|row| rows.get(row).map_or(0.0, |row| row.rate(steps)))
        }));
    }

    fn factor(&mut self, problem: &Problem<N>) {
        self.factored.clone_from(&self.slopes);
        self.matrix.set_identity();
        let all = self.slopes.iter().zip(&self.springs).zip(&problem.constraints);
        for ((slope, spring), constraint) in all.filter(|it| it.0.0.share > 0.0) {
            let (rows, mut of_slip) = (&problem.rows[constraint.rows()], [[0.0; N]; 2]);
            for (row, part) in rows.iter().zip(slope.slipping) {
                (0..2).for_each(|side| add_scaled(&mut of_slip[side], &row.jacobian[side], part));
            }
            for (row, part) in rows.iter().zip(slope.slipping) {
                let mut across = row.jacobian;
                (0..2).for_each(|side| add_scaled(&mut across[side], &of_slip[side], -part));
                self.matrix.add_spring(
                    constraint.bodies,
                    spring.block,
                    &across,
                    slope.share * self.stiffness,
                );
            }
        }
        self.matrix.factor();
    }

    /// How far to go in the direction of search: to where the function stops falling, or all the way.
    fn search(&self, problem: &Problem<N>) -> f64 {
        let descent: f64 =
            self.direction.iter().zip(&self.imbalance).map(|(step, pull)| dot(step, pull)).sum();
        let (mut low, mut high, mut share) = (0.0, 1.0, 1.0);
        for _ in 0..MAX_ITERATIONS {
            let [slope, curvature] = self.derivatives(problem, share);
            if slope.abs() <= BALANCE * descent || (slope < 0.0 && share == 1.0) {
                break;
            }
            *if slope < 0.0 { &mut low } else { &mut high } = share;
            let next = share - slope / curvature;
            share = if low < next && next < high { next } else { 0.5 * (low + high) };
        }
        share
    }

    /// The function's first two derivatives along the direction of search, at `share` of it.
    fn derivatives(&self, problem: &Problem<N>, share: f64) -> [f64; 2] {
        let (mut first, mut second) = (0.0, 0.0);
        for (step, gain) in self.direction.iter().zip(&self.gains) {
            (first, second) = (first + dot(step, gain) + share * dot(step, step), second + dot(step, step));
        }
        for ((spring, constraint), rates) in self.springs.iter().zip(&problem.constraints).zip(&self.rates) {
            let (added, slope) = spring.strained(rates, share * self.stiffness).response(constraint);
            first -= dot(rates, &added);
            second +=
                self.stiffness * slope.share * (dot(rates, rates) - dot(rates, &slope.slipping).powi(2));
        }
        [first, second]
    }

    fn advance(&mut self, share: f64) {
        for (spring, rates) in self.springs.iter_mut().zip(&self.rates) {
            *spring = spring.strained(rates, share * self.stiffness);
        }
        self.gains.iter_mut().zip(&self.direction).for_each(|(gain, step)| add_scaled(gain, step, share));
    }
}
