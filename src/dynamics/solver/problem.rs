//! Bodies and contact constraints as plain numbers, and projected Gauss-Seidel on them.

use crate::geometry::{Vector, VectorExt};

/// The error of a few operations, as a share of their operands.
const FEW_ULPS: f64 = 16.0 * f64::EPSILON;

/// Rounding excuses at most this share of a small speed, or a solve that had blown up would pass.
const MOST_NOISE: f64 = 1e-2;

/// In a problem with more contacts than this, a change has far to spread. Overdoing each by a factor
/// between 1 and 2 spreads it sooner.
const LARGE: usize = 32;
const OVER_RELAXATION: f64 = 1.4;

/// A body as the solver sees it. One that it cannot move has no inverse mass.
#[derive(Clone, Copy)]
pub(super) struct SolverBody<V> {
    pub velocity: V,
    pub inverse_mass: f64,
}

/// One contact, with Coulomb friction. Rates are those at which its gap opens.
#[derive(Clone, Copy, Default)]
pub(super) struct Constraint<V> {
    /// Places in [`Problem::bodies`].
    pub bodies: [u32; 2],
    /// Unit vector from the first body towards the second.
    pub normal: V,
    pub friction: f64,
    /// The least rate that the solve aims for; negative where a gap may close.
    pub target: f64,
    /// Added to the slip that friction opposes.
    pub extra_slip: V,
    /// The mass that an impulse between the two feels.
    pub mass: f64,
    /// The impulse on the second body: along the normal, and across it.
    pub pressure: f64,
    pub drag: V,
    /// Whether friction held, when it was last looked at.
    pub sticks: bool,
    /// An error of velocity that would hardly show within a tick. Every tolerance is a share of it.
    pub small_speed: f64,
    /// The least rate at which the pair stays within its allowed depth.
    pub least_rate: f64,
}

impl<V: Vector> Constraint<V> {
    pub fn impulse(&self) -> V {
        self.normal * self.pressure + self.drag
    }

    /// The second body's velocity as the first sees it.
    #[inline]
    pub fn relative(&self, bodies: &[SolverBody<V>]) -> V {
        bodies[self.bodies[1] as usize].velocity - bodies[self.bodies[0] as usize].velocity
    }

    #[inline]
    pub fn apply(&self, impulse: V, bodies: &mut [SolverBody<V>]) {
        let first = &mut bodies[self.bodies[0] as usize];
        first.velocity -= impulse * first.inverse_mass;
        let second = &mut bodies[self.bodies[1] as usize];
        second.velocity += impulse * second.inverse_mass;
    }

    /// Whether the contact neither sinks too far, nor pushes while it opens, which would make energy.
    #[inline]
    pub fn is_safe(&self, bodies: &[SolverBody<V>]) -> bool {
        let rate = self.relative(bodies).dot(self.normal);
        rate >= self.least_rate && (self.pressure == 0.0 || rate <= self.target.max(0.0) + self.small_speed)
    }

    /// Satisfies this contact as if the others held still, `boost` times over, and returns the change
    /// of impulse.
    ///
    /// Each contact waits for the one before it. Few change between opening, sticking and slipping, so
    /// the processor predicts these branches, and waits only for the short sum inside one.
    #[inline(always)]
    fn relax(&mut self, bodies: &mut [SolverBody<V>], boost: f64) -> V {
        let (mass, relative) = (self.mass * boost, self.relative(bodies));
        let rate = relative.dot(self.normal);
        // Changes are found directly, since one too small to alter a huge impulse still matters to a light body.
        let push = (self.target - rate) * mass;
        let (pressure, limit) = (self.pressure + push, self.friction * (self.pressure + push));
        let wanted = self.drag + (self.normal * rate - relative - self.extra_slip) * mass;
        let change;
        if pressure <= 0.0 {
            change = -self.impulse();
            (self.pressure, self.drag, self.sticks) = (0.0, V::ZERO, false);
        } else if wanted.length_squared() < limit * limit {
            change = (self.normal * self.target - self.extra_slip - relative) * mass;
            (self.pressure, self.drag, self.sticks) = (pressure, wanted, true);
        } else {
            let drag = self.slipping(wanted, limit);
            change = self.normal * push + (drag - self.drag);
            (self.pressure, self.drag, self.sticks) = (pressure, drag, false);
        }
        self.apply(change, bodies);
        change
    }

    /// Friction of length `limit`, the way that is `wanted`. In 2D there are just two ways.
    #[inline(always)]
    fn slipping(&self, wanted: V, limit: f64) -> V {
        if V::DIM == 2 {
            let tangent = V::from_fn(|axis| [-self.normal[1], self.normal[0]][axis]);
            tangent * limit.copysign(tangent.dot(wanted))
        } else {
            wanted * (limit / (wanted.length_squared() + f64::MIN_POSITIVE).sqrt())
        }
    }
}

/// `wanted`, shortened if need be to `limit`.
#[inline]
pub(crate) fn limit_friction<V: Vector>(wanted: V, limit: f64) -> V {
    if limit == 0.0 {
        return V::ZERO;
    }
    let squared = wanted.length_squared();
    if squared <= limit * limit { wanted } else { wanted * (limit / squared.sqrt()) }
}

/// Velocities, and the impulses that they already include.
#[derive(Default)]
pub(super) struct Problem<V> {
    pub bodies: Vec<SolverBody<V>>,
    pub constraints: Vec<Constraint<V>>,
    /// Buffers: which bodies the last iteration changed, and the constraints that the next must look at.
    stirred: Vec<bool>,
    due: Vec<u32>,
}

impl<V: Vector> Problem<V> {
    pub fn copy_from(&mut self, other: &Self) {
        self.bodies.clone_from(&other.bodies);
        self.constraints.clone_from(&other.constraints);
    }

    /// The mass that an impulse between two bodies feels.
    #[inline]
    pub fn mass_between(&self, bodies: [u32; 2]) -> f64 {
        1.0 / bodies.iter().map(|&place| self.bodies[place as usize].inverse_mass).sum::<f64>()
    }

    pub fn is_large(&self) -> bool {
        self.constraints.len() > LARGE
    }

    pub fn is_safe(&self) -> bool {
        self.constraints.iter().all(|constraint| constraint.is_safe(&self.bodies))
    }

    /// The work that the impulses do at these velocities. A true answer does none, or takes some away.
    pub fn work(&self) -> f64 {
        self.constraints
            .iter()
            .map(|constraint| constraint.impulse().dot(constraint.relative(&self.bodies)))
            .sum()
    }

    pub fn fastest(&self) -> f64 {
        self.bodies.iter().map(|body| body.velocity.max_norm()).fold(0.0, f64::max)
    }

    /// Relaxes each contact in turn, up to `most` times, until none changes by more than `share` of
    /// its small speed. Returns whether that came.
    pub fn relax(&mut self, most: usize, share: f64) -> bool {
        (0..most).any(|_| {
            let mut converged = true;
            for constraint in &mut self.constraints {
                let change = constraint.relax(&mut self.bodies, 1.0);
                // Friction that slips is found anew each time, with the rounding of the whole impulse.
                let noise = FEW_ULPS * constraint.drag.max_norm() * f64::from(!constraint.sticks);
                let small = constraint.small_speed * constraint.mass;
                converged &= change.max_norm() <= share * small + noise.min(MOST_NOISE * small);
            }
            converged
        })
    }

    /// As [`relax`](Self::relax), but passes over a contact while its bodies change by less than that.
    /// The calm part of a large pile then costs next to nothing.
    pub fn relax_where_needed(&mut self, most: usize, share: f64) -> bool {
        if !self.is_large() {
            return self.relax(most, share);
        }
        let Self { bodies, constraints, stirred, due } = self;
        due.clear();
        due.extend(0..constraints.len() as u32);
        let mut count = due.len();
        (0..most).any(|_| {
            stirred.clear();
            stirred.resize(bodies.len(), false);
            for &index in &due[..count] {
                let constraint = &mut constraints[index as usize];
                let least = share * constraint.small_speed * constraint.mass;
                let has_changed = constraint.relax(bodies, OVER_RELAXATION).length_squared() > least * least;
                for body in constraint.bodies {
                    stirred[body as usize] |= has_changed & (bodies[body as usize].inverse_mass > 0.0);
                }
            }
            count = 0;
            for (index, Constraint { bodies: [a, b], .. }) in (0..).zip(&*constraints) {
                due[count] = index;
                count += usize::from(stirred[*a as usize] | stirred[*b as usize]);
            }
            count == 0
        })
    }

    /// The greatest change of velocity that any one contact asks for.
    pub fn residual(&self) -> f64 {
        let asked = |constraint: &Constraint<V>| {
            let mut bodies = constraint.bodies.map(|place| self.bodies[place as usize]);
            Constraint { bodies: [0, 1], ..*constraint }.relax(&mut bodies, 1.0).max_norm() / constraint.mass
        };
        self.constraints.iter().map(asked).fold(0.0, f64::max)
    }
}
