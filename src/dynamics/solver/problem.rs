//! Constraints as scalar rows, and projected Gauss-Seidel on them.
//!
//! Each body has `N` degrees of freedom, and the unknowns are the changes of its velocities. These are weighted by the
//! square root of its mass and inertia. So one Jacobian both reads a row's rate and applies its impulse, and the
//! row's effective mass is one over that Jacobian's squared length. A body that cannot be moved has a zero Jacobian.

use std::ops::Range;

use crate::geometry::{FEW_ULPS, NEGLIGIBLE};

/// A solve is close, though not exact, within this share of its tolerances. Rounding excuses no more than that, or a solve
/// that had blown up would pass.
pub(super) const CLOSE: f64 = 1e-2;

/// A tolerance is at least this share of the fastest speed that its solve deals with.
pub(super) const LEAST_TOLERANCE: f64 = 1e-4;

/// An island is all but locked if a contact's impulse would give the whole of it this many times its fastest speed. Such
/// forces balance only until it has moved. At the square of this, it has no room at all.
pub(super) const LOCKED: f64 = 30.0;

/// Stands in for a body's place, when it has none.
pub(super) const NOWHERE: u32 = u32::MAX;

/// The most rows in one constraint.
pub(super) const MAX_ROWS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Row<const N: usize> {
    pub jacobian: [[f64; N]; 2],
    /// Its rate while neither body's velocity has changed, less the rate that it aims for.
    pub bias: f64,
    pub impulse: f64,
}

/// What limits a constraint's impulses.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    /// One row that can only push. Its error is harmless from `least` up, and while it pushes, up to `most`.
    Push { least: f64, most: f64 },
    /// Friction: rows whose impulses together are no longer than `coefficient` times that of the row `load`.
    Cone { load: u32, coefficient: f64 },
    /// One row with no bound. It gives by `compliance` times its impulse, which is next to nothing.
    Fixed { compliance: f64 },
    /// One row whose impulse is no greater than `limit`, either way.
    Motor { limit: f64 },
    /// One row that gives. Its error is `compliance` times its impulse, the other way.
    Spring { compliance: f64 },
}

impl Bound {
    #[inline(always)]
    pub fn compliance(self) -> f64 {
        if let Self::Fixed { compliance } | Self::Spring { compliance } = self { compliance } else { 0.0 }
    }

    /// The longest impulse, unless it is a push. `rows` are those of the whole problem.
    #[inline(always)]
    pub fn limit<const N: usize>(self, rows: &[Row<N>]) -> Option<f64> {
        match self {
            Self::Push { .. } => None,
            Self::Cone { load, coefficient } => Some(coefficient * rows[load as usize].impulse),
            Self::Motor { limit } => Some(limit),
            Self::Fixed { .. } | Self::Spring { .. } => Some(f64::INFINITY),
        }
    }
}

/// A few rows between two bodies, which are solved together.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub bodies: [u32; 2],
    first: u32,
    count: u32,
    pub bound: Bound,
    /// The least effective mass of any combination of its rows.
    pub mass: f64,
    /// An error of velocity that would hardly show within a step. Every tolerance is a share of it.
    pub tolerance: f64,
    /// Whether its impulse was within its bound, when it was last relaxed.
    pub holds: bool,
}

#[derive(Default)]
pub(super) struct Problem<const N: usize> {
    /// For each body: the weighted change of its velocities, which includes every row's impulse.
    pub changes: Vec<[f64; N]>,
    /// And about the square root of its inverse mass, which turns such a change into a speed.
    pub mobilities: Vec<f64>,
    pub rows: Vec<Row<N>>,
    pub constraints: Vec<Constraint>,
    /// The first of the constraints that [share their load](Self::share_from_here), if any do.
    pub first_shared: Option<usize>,
    /// How often it has been reset.
    pub generation: u64,
}

/// Where constraints are put as they are made: in a [`Problem`], or in a vector lane.
pub(super) trait Constraints<const N: usize> {
    /// The number of the row that will be added next.
    fn next_row(&self) -> u32;

    /// Adds one. `scales` has the sum of its bodies' squared mobilities, and its tolerance.
    fn add(
        &mut self,
        bodies: [u32; 2],
        rows: impl IntoIterator<Item = Row<N>>,
        bound: Bound,
        scales: [f64; 2],
    );
}

impl<const N: usize> Constraints<N> for Problem<N> {
    #[inline(always)]
    fn next_row(&self) -> u32 {
        self.rows.len() as u32
    }

    #[inline(always)]
    fn add(
        &mut self,
        bodies: [u32; 2],
        rows: impl IntoIterator<Item = Row<N>>,
        bound: Bound,
        [mobility, tolerance]: [f64; 2],
    ) {
        let first = self.next_row();
        for row in rows {
            self.rows.push(row);
        }
        // Gershgorin's bound on the greatest eigenvalue. A push through a pinned body's pivot moves nothing, and has none.
        let (rows, mut greatest) = (&self.rows[first as usize..], NEGLIGIBLE * mobility);
        for row in rows {
            greatest = rows.iter().map(|other| row.coupling(other).abs()).sum::<f64>().max(greatest);
        }
        let (count, mass) = (rows.len() as u32, 1.0 / (greatest + bound.compliance()));
        self.constraints.push(Constraint { bodies, first, count, bound, mass, tolerance, holds: false });
    }
}

#[inline(always)]
pub(super) fn dot<const N: usize>(a: &[f64; N], b: &[f64; N]) -> f64 {
    (1..N).fold(a[0] * b[0], |sum, index| sum + a[index] * b[index])
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sum: &mut [f64; N], term: &[f64; N], factor: f64) {
    (0..N).for_each(|index| sum[index] += term[index] * factor);
}

impl<const N: usize> Row<N> {
    /// What some `changes` of its two bodies add to its rate.
    #[inline(always)]
    pub fn rate(&self, changes: [&[f64; N]; 2]) -> f64 {
        dot(&self.jacobian[0], changes[0]) + dot(&self.jacobian[1], changes[1])
    }

    /// One over its effective mass.
    pub fn inverse_mass(&self) -> f64 {
        self.coupling(self)
    }

    /// What a unit impulse of the `other` adds to it.
    #[inline(always)]
    fn coupling(&self, other: &Self) -> f64 {
        self.rate([&other.jacobian[0], &other.jacobian[1]])
    }
}

impl Constraint {
    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

impl<const N: usize> Problem<N> {
    /// Starts anew with these bodies, and no constraints.
    pub fn reset(&mut self, mobilities: impl Iterator<Item = f64>) {
        self.mobilities.clear();
        self.changes.clear();
        self.rows.clear();
        self.constraints.clear();
        self.first_shared = None;
        self.generation += 1;
        mobilities.for_each(|mobility| self.add_body(mobility));
    }

    #[inline]
    pub fn add_body(&mut self, mobility: f64) {
        self.mobilities.push(mobility);
        self.changes.push([0.0; N]);
    }

    /// If the constraints that are added from now on `may_be_redundant`, has them share a load as equally stiff springs would.
    pub fn share_from_here(&mut self, may_be_redundant: bool) {
        self.first_shared = self.first_shared.or(may_be_redundant.then_some(self.constraints.len()));
    }

    /// Gives the constraints that share their load their `known` impulses back, unless none has changed by more than the share
    /// `enough` of its tolerance. Returns whether it did.
    pub fn take_back_shared(&mut self, known: &[f64], enough: f64) -> bool {
        let shared = &self.constraints[self.first_shared.unwrap_or(self.constraints.len())..];
        let has_changed = shared.iter().any(|it| {
            it.rows().any(|row| (self.rows[row].impulse - known[row]).abs() > enough * it.mass * it.tolerance)
        });
        for constraint in shared.iter().filter(|_| has_changed) {
            for (row, &known) in self.rows[constraint.rows()].iter_mut().zip(&known[constraint.rows()]) {
                apply(&mut self.changes, constraint.bodies, row, known - row.impulse);
                row.impulse = known;
            }
        }
        has_changed
    }

    /// That of all the bodies that can be moved.
    pub fn mass(&self) -> f64 {
        self.mobilities.iter().filter(|&&it| it > 0.0).map(|it| it.powi(-2)).sum()
    }

    /// Applies the impulses that the rows were given, to bodies that have had none.
    pub fn warm_start(&mut self) {
        for constraint in &self.constraints {
            for row in self.rows[constraint.rows()].iter().filter(|row| row.impulse != 0.0) {
                apply(&mut self.changes, constraint.bodies, row, row.impulse);
            }
        }
    }

    /// How far one of a constraint's rows is above the rate that it aims for.
    #[inline(always)]
    pub fn error(&self, &Constraint { bodies: [a, b], .. }: &Constraint, row: usize) -> f64 {
        self.rows[row].bias + self.rows[row].rate([&self.changes[a as usize], &self.changes[b as usize]])
    }

    /// Whether a constraint neither sinks too far, nor pushes while it opens, which would make energy.
    #[inline]
    pub fn is_harmless(&self, constraint: &Constraint) -> bool {
        let error = || self.error(constraint, constraint.first as usize);
        match constraint.bound {
            Bound::Push { least, most } => {
                let error = error();
                error >= least && (error <= most || self.rows[constraint.first as usize].impulse == 0.0)
            }
            Bound::Fixed { compliance } => {
                (error() + compliance * self.rows[constraint.first as usize].impulse).abs()
                    <= constraint.tolerance
            }
            _ => true,
        }
    }

    /// What the impulses add to the energy, beyond what the rows' aims ask for; and the size of the terms in that.
    pub fn energy(&self) -> [f64; 2] {
        let of_changes: f64 = self.changes.iter().map(|change| 0.5 * dot(change, change)).sum();
        let of_biases = self.rows.iter().map(|row| row.impulse * row.bias);
        let [sum, size] = of_biases.fold([0.0; 2], |[sum, size], it| [sum + it, size + it.abs()]);
        [of_changes + sum, size]
    }

    /// Whether all are harmless, and the impulses together add no such energy.
    pub fn is_safe(&self) -> bool {
        let [gain, size] = self.energy();
        let least: f64 = self.constraints.iter().map(|it| it.mass * (CLOSE * it.tolerance).powi(2)).sum();
        gain <= FEW_ULPS * size + least && self.constraints.iter().all(|it| self.is_harmless(it))
    }

    /// Pushes each of some `constraints` that sinks too far, with the friction that goes with it. Returns whether any did.
    ///
    /// No push is taken back, so unless a row is asked to open, each takes energy away. Repeated, this always comes to an
    /// end where there is room (Agmon, 1954), though not quite where Coulomb's law would.
    #[inline]
    pub fn push_where_needed(&mut self, constraints: Range<usize>) -> bool {
        let (mut pushes, mut has_pushed) = (false, false);
        for index in constraints {
            let constraint = &self.constraints[index];
            match constraint.bound {
                Bound::Push { least, .. } => {
                    pushes = self.error(constraint, constraint.first as usize) < least
                }
                Bound::Fixed { .. } => pushes = !self.is_harmless(constraint),
                _ => {}
            }
            if pushes {
                self.relax(index, 1.0);
                has_pushed = true;
            }
        }
        has_pushed
    }

    /// Relaxes each constraint in turn, up to `most` times, until none changes by more than `share` of its
    /// tolerance. Returns the greatest share by which one last did.
    pub fn iterate(&mut self, most: usize, share: f64, relaxation: f64) -> f64 {
        let mut worst = f64::INFINITY;
        for _ in 0..most {
            worst = 0.0;
            for index in 0..self.constraints.len() {
                let (change, Constraint { mass, tolerance, .. }) =
                    (self.relax(index, relaxation) / relaxation, self.constraints[index]);
                // NaN must win.
                if change > worst * mass * tolerance || change.is_nan() {
                    worst = change / (mass * tolerance);
                }
            }
            if worst <= share {
                break;
            }
        }
        worst
    }

    /// Goes the share `relaxation` of the way to satisfy one constraint, as if the others held still. Returns the change
    /// of its impulse, beyond rounding.
    #[inline(always)]
    pub fn relax(&mut self, index: usize, relaxation: f64) -> f64 {
        let (constraint, mut steps) = (&self.constraints[index], [0.0; MAX_ROWS]);
        let (holds, change) = match constraint.count {
            1 => self.steps::<1>(constraint, relaxation, &mut steps),
            2 => self.steps::<2>(constraint, relaxation, &mut steps),
            _ => self.steps::<3>(constraint, relaxation, &mut steps),
        };
        for (row, step) in self.rows[constraint.rows()].iter_mut().zip(steps).filter(|it| it.1 != 0.0) {
            row.impulse += step;
            apply(&mut self.changes, constraint.bodies, row, step);
        }
        self.constraints[index].holds = holds;
        change
    }

    /// Leaves each row with just what a second round of `iterations` adds to its impulse. If there is no answer, those that are
    /// to blame go on growing, and the others have settled in the first.
    pub fn keep_growth(&mut self, iterations: usize) {
        self.iterate(iterations, 0.0, 1.0);
        let known = self.rows.clone();
        self.iterate(iterations, 0.0, 1.0);
        self.rows.iter_mut().zip(known).for_each(|(row, known)| row.impulse -= known.impulse);
    }

    /// The greatest change of velocity that any one constraint asks for.
    pub fn residual(&self) -> f64 {
        self.constraints.iter().map(|it| self.asked_by(it)).fold(0.0, f64::max)
    }

    /// Whether none asks for more than a `share` of its tolerance.
    pub fn is_within(&self, share: f64) -> bool {
        self.constraints.iter().all(|it| self.asked_by(it) <= share * it.tolerance)
    }

    #[inline]
    fn asked_by(&self, constraint: &Constraint) -> f64 {
        let (_, change) = match constraint.count {
            1 => self.steps::<1>(constraint, 1.0, &mut [0.0; MAX_ROWS]),
            2 => self.steps::<2>(constraint, 1.0, &mut [0.0; MAX_ROWS]),
            _ => self.steps::<3>(constraint, 1.0, &mut [0.0; MAX_ROWS]),
        };
        change / constraint.mass
    }

    /// Finds the changes of impulse that would satisfy a constraint of `K` rows. Returns whether it would then hold,
    /// and the greatest change.
    ///
    /// They are found directly, since one too small to alter a huge impulse still matters to a light body.
    #[inline(always)]
    fn steps<const K: usize>(
        &self,
        constraint: &Constraint,
        relaxation: f64,
        steps: &mut [f64; MAX_ROWS],
    ) -> (bool, f64) {
        let first = constraint.first as usize;
        let free = |row: usize| -self.error(constraint, first + row) * (constraint.mass * relaxation);
        let known: [f64; K] = std::array::from_fn(|row| self.rows[first + row].impulse);
        let Some(limit) = constraint.bound.limit(&self.rows) else {
            let step = free(0);
            steps[0] = if known[0] + step > 0.0 { step } else { -known[0] };
            return (known[0] + step > 0.0, steps[0].abs());
        };
        if K == 1 && limit == f64::INFINITY {
            steps[0] = free(0) - constraint.bound.compliance() * known[0] * (constraint.mass * relaxation);
            return (true, steps[0].abs());
        }
        let mut wanted = known;
        for row in 0..if limit > 0.0 { K } else { 0 } {
            steps[row] = free(row);
            wanted[row] += steps[row];
        }
        let (squared, mut noise) = (dot(&wanted, &wanted), 0.0);
        if squared >= limit * limit {
            let scale = if K == 1 { 0.0 } else { limit / (squared + f64::MIN_POSITIVE).sqrt() };
            let slipping = |row: usize| if K == 1 { limit.copysign(wanted[0]) } else { wanted[row] * scale };
            (0..K).for_each(|row| steps[row] = slipping(row) - known[row]);
            // Friction that slips is found anew each time, with the rounding of the whole impulse.
            noise = (FEW_ULPS * limit).min(CLOSE * constraint.tolerance * constraint.mass);
        }
        (squared < limit * limit, steps[..K].iter().map(|step| step.abs()).sum::<f64>() - noise)
    }
}

#[inline(always)]
pub(super) fn apply<const N: usize>(changes: &mut [[f64; N]], bodies: [u32; 2], row: &Row<N>, impulse: f64) {
    (0..2).for_each(|side| add_scaled(&mut changes[bodies[side] as usize], &row.jacobian[side], impulse));
}
