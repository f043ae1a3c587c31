//! A direct step on all contacts at once, whose cost does not depend on heights or mass ratios.
//!
//! This is one step of the augmented Lagrangian method. Each contact becomes a very stiff one-sided
//! spring that is preloaded with its impulse, and friction keeps the limit that it has. The velocities
//! that balance those springs minimise a convex function, so Newton's method with a line search finds
//! them. What the springs then carry is the new impulse.

use super::cholesky::{Block, Cholesky};
use super::problem::{Constraint, Problem};
use crate::geometry::{Angular, Tensor, Vector, VectorExt};

/// The springs' stiffness, as a multiple of all the mass. A step divides the error by about this,
/// and loses as much of the precision that is left to the lightest body.
const STIFFNESS: f64 = 1e7;

/// A step is done when the bodies are out of balance by this share of the error that it began with.
const BALANCE: f64 = 1e-3;

/// Newton iterations in a step. Each finds at least one contact that opens, closes, slips or sticks.
const MAX_ITERATIONS: usize = 48;

/// Where several points of a face share a load, friction may shift it to and fro without end. Steps are given
/// up after this many that gain little.
const MAX_STALLS: usize = 3;

/// A line search ends when the slope has fallen to this share, or after this many tries, which is
/// enough to halve its way down to the stiffness.
const FLAT_SLOPE: f64 = 1e-3;
const MAX_TRIES: usize = 64;

/// One contact's spring.
#[derive(Clone, Copy)]
struct Spring<V> {
    /// What it would add to the impulse if it could pull, and never slipped.
    push: f64,
    drag: V,
    /// Its block in the matrix, if both of its bodies move.
    block: Option<u32>,
}

/// How a spring's impulse answers a change of velocity, in shares of the stiffness.
#[derive(Clone, Copy, Default, PartialEq)]
struct Slope<V> {
    normal: f64,
    across: f64,
    /// The direction in which it slips, and so does not answer at all; or zero.
    slipping: V,
}

/// What a spring adds to the pressure and to the drag, and its slope there.
type Response<V> = (f64, V, Slope<V>);

impl<V: Vector> Slope<V> {
    #[inline]
    fn times(&self, normal: V, change: V) -> V {
        let along = normal * normal.dot(change);
        along * self.normal + (change - along - self.slipping * self.slipping.dot(change)) * self.across
    }
}

impl<V: Vector> Spring<V> {
    /// The spring once its second body has gained `strain` over the stiffness on the first.
    #[inline]
    fn strained(&self, normal: V, strain: V) -> Self {
        let along = strain.dot(normal);
        Self { push: self.push - along, drag: self.drag - (strain - normal * along), ..*self }
    }

    /// Its response if it stayed as the constraint is, and closed if it pulls by no more than `closed`.
    #[inline]
    fn as_guessed<const TURNS: usize>(&self, constraint: &Constraint<V, TURNS>, closed: f64) -> Response<V> {
        let (_, drag, slope) = self.response(constraint);
        let (push, normal) =
            if constraint.pressure > 0.0 || self.push >= -closed { (self.push, 1.0) } else { (0.0, 0.0) };
        match constraint.sticks {
            true => (push, self.drag, Slope { normal, across: 1.0, slipping: V::ZERO }),
            false => (push, drag, Slope { normal, ..slope }),
        }
    }

    #[inline]
    fn response<const TURNS: usize>(&self, constraint: &Constraint<V, TURNS>) -> Response<V> {
        let (push, normal) =
            (self.push.max(-constraint.pressure), f64::from(self.push >= -constraint.pressure));
        let (wanted, limit) = (constraint.drag + self.drag, constraint.friction * constraint.pressure);
        if limit == 0.0 {
            return (push, -constraint.drag, Slope { normal, ..Slope::default() });
        }
        let length = wanted.length();
        if length <= limit {
            return (push, self.drag, Slope { normal, across: 1.0, slipping: V::ZERO });
        }
        // In 2D there is no direction across both the normal and the slip.
        let (across, slipping) = if V::DIM == 3 { (limit / length, wanted / length) } else { (0.0, V::ZERO) };
        (push, wanted * (limit / length) - constraint.drag, Slope { normal, across, slipping })
    }
}

/// One of the unknowns that a constraint depends on: a body's velocity, or its angular velocity.
#[derive(Clone, Copy)]
struct Unknown<V> {
    /// The velocities come first, by body, and then any angular ones.
    place: u32,
    /// -1 for the first body.
    sign: f64,
    arm: Option<V>,
}

impl<V: Vector> Unknown<V> {
    /// The angular ones of a constraint among `count` bodies.
    #[inline(always)]
    fn angular<const TURNS: usize>(
        constraint: &Constraint<V, TURNS>,
        count: usize,
    ) -> impl Iterator<Item = Self> {
        constraint.lever.iter().flat_map(move |lever| {
            [0, 1].map(|side| Self {
                place: count as u32 + constraint.bodies[side],
                sign: [-1.0, 1.0][side],
                arm: Some(lever.arms[side]),
            })
        })
    }

    /// What a change of it does to the pair's velocity.
    #[inline(always)]
    fn moves(&self, change: V) -> V {
        self.arm.map_or(change, |arm| change.at_arm(arm)) * self.sign
    }

    /// What it feels of an impulse on the second body.
    #[inline(always)]
    fn feels(&self, impulse: V) -> V {
        self.arm.map_or(impulse, |arm| arm.moment(impulse)) * self.sign
    }
}

#[derive(Default)]
pub(super) struct Newton<V, const TURNS: usize> {
    matrix: Cholesky<V>,
    stiffness: f64,
    /// The error before the first step.
    first_error: f64,
    /// The least error that any step has halved its way to, and how many have failed to since.
    least_error: f64,
    stalls: usize,
    /// Zero for a body that does not move.
    masses: Vec<f64>,
    /// The same for turning, where any body can.
    inertias: Vec<Tensor>,
    springs: Vec<Spring<V>>,
    /// Those with which the matrix was last factored.
    slopes: Vec<Slope<V>>,
    /// For each [`Unknown`]: the velocity gained in this step, the impulse that is out of balance, and
    /// the direction of search.
    gains: Vec<V>,
    imbalance: Vec<V>,
    direction: Vec<V>,
    /// For each constraint, what that direction does to the pair's velocity.
    direction_across: Vec<V>,
}

impl<V: Vector, const TURNS: usize> Newton<V, TURNS> {
    /// Makes ready for steps on `problem`. Returns false if they would cost too much.
    pub fn prepare(&mut self, problem: &Problem<V, TURNS>) -> bool {
        self.masses.clear();
        self.masses.extend(
            problem.bodies.iter().map(|it| if it.inverse_mass > 0.0 { 1.0 / it.inverse_mass } else { 0.0 }),
        );
        let wheels = || problem.bodies.iter().flat_map(|body| &body.wheel);
        self.inertias.clear();
        self.inertias.extend(wheels().map(|wheel| wheel.inverse_inertia.inverse()));
        let turning = self.inertias.iter().zip(wheels()).filter(|(inertia, _)| !inertia.is_zero());
        let at_rims = turning.map(|(inertia, wheel)| inertia.mean() / (wheel.reach * wheel.reach));
        self.stiffness = STIFFNESS * self.masses.iter().copied().chain(at_rims).sum::<f64>();
        self.first_error = problem.residual();
        (self.least_error, self.stalls) = (f64::INFINITY, 0);
        self.matrix.reset(self.masses.len() + self.inertias.len());
        self.slopes.clear();
        self.springs.clear();
        self.springs.extend(problem.constraints.iter().map(|&Constraint { bodies, .. }| {
            let both_move = bodies.iter().all(|&body| self.masses[body as usize] > 0.0);
            Spring { push: 0.0, drag: V::ZERO, block: both_move.then(|| self.matrix.link(bodies)) }
        }));
        for constraint in &problem.constraints {
            let couplings = couplings(constraint, &self.masses, &self.inertias);
            couplings
                .filter(|[a, b]| a.place != b.place)
                .for_each(|[a, b]| _ = self.matrix.link([a.place, b.place]));
        }
        self.matrix.analyse()
    }

    /// Takes a step. Returns false, and changes nothing, if it finds no balance.
    pub fn step(&mut self, problem: &mut Problem<V, TURNS>) -> bool {
        let error = problem.residual();
        (self.least_error, self.stalls) =
            if error < 0.5 * self.least_error { (error, 0) } else { (self.least_error, self.stalls + 1) };
        if TURNS > 0 && self.stalls >= MAX_STALLS {
            return false;
        }
        for (spring, constraint) in self.springs.iter_mut().zip(&problem.constraints) {
            let excess = constraint.relative(&problem.bodies) - constraint.normal * constraint.target;
            let unstrained = Spring { push: 0.0, drag: -constraint.added_slip() * self.stiffness, ..*spring };
            *spring = unstrained.strained(constraint.normal, excess * self.stiffness);
        }
        self.gains.clear();
        self.gains.resize(self.masses.len() + self.inertias.len(), V::ZERO);

        // The springs are so stiff that any error puts them out of their working range. So the first move
        // takes Gauss-Seidel's word for what sticks, and holds every contact that is all but closed.
        let closed = BALANCE * error * self.stiffness;
        let guess =
            |spring: &Spring<V>, constraint: &Constraint<V, TURNS>| spring.as_guessed(constraint, closed);
        self.weigh(problem, guess);
        self.factor(problem, guess);
        self.find_direction(problem);
        self.advance(problem, 1.0);

        let mut imbalance = self.weigh(problem, Spring::response);
        for _ in 0..MAX_ITERATIONS {
            if imbalance <= BALANCE * error {
                break;
            }
            self.factor(problem, Spring::response);
            self.find_direction(problem);
            self.advance(problem, self.search(problem));
            imbalance = self.weigh(problem, Spring::response);
        }
        let is_sound = imbalance <= error.min(self.first_error) / BALANCE;
        if is_sound {
            for (spring, constraint) in self.springs.iter().zip(&mut problem.constraints) {
                let (push, drag, _) = spring.response(constraint);
                (constraint.pressure, constraint.drag) = (constraint.pressure + push, constraint.drag + drag);
                constraint.apply(constraint.normal * push + drag, &mut problem.bodies);
            }
        }
        is_sound
    }

    /// Finds each body's imbalance, and returns the greatest as a velocity.
    fn weigh(
        &mut self,
        problem: &Problem<V, TURNS>,
        response: impl Fn(&Spring<V>, &Constraint<V, TURNS>) -> Response<V>,
    ) -> f64 {
        self.imbalance.clear();
        self.imbalance.extend(self.gains.iter().zip(&self.masses).map(|(&gain, &mass)| gain * -mass));
        let count = self.masses.len();
        self.imbalance
            .extend(self.gains[count..].iter().zip(&self.inertias).map(|(&gain, it)| -it.times(gain)));
        for (spring, constraint) in self.springs.iter().zip(&problem.constraints) {
            let (push, drag, _) = response(spring, constraint);
            self.imbalance[constraint.bodies[0] as usize] -= constraint.normal * push + drag;
            self.imbalance[constraint.bodies[1] as usize] += constraint.normal * push + drag;
            for unknown in Unknown::angular(constraint, count) {
                self.imbalance[unknown.place as usize] += unknown.feels(constraint.normal * push + drag);
            }
        }
        // NaN must win.
        let (mut worst, worse) =
            (0.0, |worst: f64, speed: f64| if speed > worst || speed.is_nan() { speed } else { worst });
        let (linear, angular) = self.imbalance.split_at_mut(count);
        for (imbalance, body) in linear.iter_mut().zip(&problem.bodies) {
            *imbalance = if body.inverse_mass > 0.0 { *imbalance } else { V::ZERO };
            worst = worse(worst, imbalance.max_norm() * body.inverse_mass);
        }
        for (imbalance, wheel) in angular.iter_mut().zip(problem.bodies.iter().flat_map(|body| &body.wheel)) {
            *imbalance = if wheel.inverse_inertia.is_zero() { V::ZERO } else { *imbalance };
            worst = worse(worst, wheel.inverse_inertia.times(*imbalance).max_norm() * wheel.reach);
        }
        worst
    }

    /// Factors the matrix of the springs' slopes, unless none has changed.
    fn factor(
        &mut self,
        problem: &Problem<V, TURNS>,
        response: impl Fn(&Spring<V>, &Constraint<V, TURNS>) -> Response<V>,
    ) {
        let slopes = self
            .springs
            .iter()
            .zip(&problem.constraints)
            .map(|(spring, constraint)| response(spring, constraint).2);
        if slopes.clone().eq(self.slopes.iter().copied()) {
            return;
        }
        self.slopes.clear();
        self.slopes.extend(slopes);
        let masses =
            self.masses.iter().map(|&mass| Block::of(|axis| axis * if mass > 0.0 { mass } else { 1.0 }));
        let inertias =
            self.inertias.iter().map(|it| Block::of(|axis| if it.is_zero() { axis } else { it.times(axis) }));
        self.matrix.set_masses(masses.chain(inertias));
        for ((slope, spring), constraint) in self.slopes.iter().zip(&self.springs).zip(&problem.constraints) {
            let block = Block::of(|axis| slope.times(constraint.normal, axis) * self.stiffness);
            let moving = constraint.bodies.into_iter().filter(|&body| self.masses[body as usize] > 0.0);
            moving.for_each(|body| self.matrix.add_to_body(body, &block));
            spring.block.into_iter().for_each(|link| self.matrix.add_to_link(link, &block));
            for pair @ [a, b] in couplings(constraint, &self.masses, &self.inertias) {
                let between = |rows: usize, columns: usize| {
                    let answer =
                        |axis: V| slope.times(constraint.normal, pair[columns].moves(axis)) * self.stiffness;
                    Block::of(|axis| pair[rows].feels(answer(axis)))
                };
                match a.place == b.place {
                    true => self.matrix.add_to_body(a.place, &between(0, 0)),
                    false => self.matrix.add_between([a.place, b.place], between),
                }
            }
        }
        self.matrix.factor();
    }

    fn find_direction(&mut self, problem: &Problem<V, TURNS>) {
        self.direction.clone_from(&self.imbalance);
        self.matrix.solve(&mut self.direction);
        let of = |place: u32| self.direction[place as usize];
        self.direction_across.clear();
        self.direction_across.extend(problem.constraints.iter().map(|constraint| {
            let linear = of(constraint.bodies[1]) - of(constraint.bodies[0]);
            let angular = Unknown::angular(constraint, self.masses.len());
            angular.fold(linear, |sum, unknown| sum + unknown.moves(of(unknown.place)))
        }));
    }

    /// How far to go in the direction of search: to where the function stops falling, or all the way.
    fn search(&self, problem: &Problem<V, TURNS>) -> f64 {
        let descent: f64 =
            self.direction.iter().zip(&self.imbalance).map(|(step, &pull)| step.dot(pull)).sum();
        let (mut low, mut high, mut share) = (0.0, 1.0, 1.0);
        for _ in 0..MAX_TRIES {
            let [slope, curvature] = self.derivatives(problem, share);
            if slope.abs() <= FLAT_SLOPE * descent || (slope < 0.0 && share == 1.0) {
                break;
            }
            *if slope < 0.0 { &mut low } else { &mut high } = share;
            let next = share - slope / curvature;
            share = if low < next && next < high { next } else { 0.5 * (low + high) };
        }
        share
    }

    /// The function's first two derivatives along the direction of search, at `share` of it.
    fn derivatives(&self, problem: &Problem<V, TURNS>, share: f64) -> [f64; 2] {
        let (mut first, mut second) = (0.0, 0.0);
        for ((&step, &gain), &mass) in self.direction.iter().zip(&self.gains).zip(&self.masses) {
            first += mass * step.dot(gain + step * share);
            second += mass * step.length_squared();
        }
        for (place, inertia) in (self.masses.len()..).zip(&self.inertias) {
            let (step, momentum) = (self.direction[place], inertia.times(self.direction[place]));
            first += momentum.dot(self.gains[place] + step * share);
            second += momentum.dot(step);
        }
        for ((spring, constraint), &step) in
            self.springs.iter().zip(&problem.constraints).zip(&self.direction_across)
        {
            let normal = constraint.normal;
            let (push, drag, slope) =
                spring.strained(normal, step * (share * self.stiffness)).response(constraint);
            first -= step.dot(normal * push + drag);
            second += self.stiffness * step.dot(slope.times(normal, step));
        }
        [first, second]
    }

    fn advance(&mut self, problem: &Problem<V, TURNS>, share: f64) {
        for ((spring, constraint), &step) in
            self.springs.iter_mut().zip(&problem.constraints).zip(&self.direction_across)
        {
            *spring = spring.strained(constraint.normal, step * (share * self.stiffness));
        }
        self.gains.iter_mut().zip(&self.direction).for_each(|(gain, &step)| *gain += step * share);
    }
}

/// Each two unknowns of a constraint that are free to change, and of which the first is angular. That is
/// also paired with itself.
#[inline]
fn couplings<'a, V: Vector, const TURNS: usize>(
    constraint: &'a Constraint<V, TURNS>,
    masses: &'a [f64],
    inertias: &'a [Tensor],
) -> impl Iterator<Item = [Unknown<V>; 2]> {
    let linear = move || {
        let sides =
            constraint.bodies.into_iter().zip([-1.0, 1.0]).filter(|side| masses[side.0 as usize] > 0.0);
        sides.map(|(place, sign)| Unknown { place, sign, arm: None })
    };
    let angular = move || {
        Unknown::angular(constraint, masses.len())
            .filter(|it| !inertias[it.place as usize - masses.len()].is_zero())
    };
    angular()
        .enumerate()
        .flat_map(move |(index, one)| linear().chain(angular().skip(index)).map(move |other| [one, other]))
}
