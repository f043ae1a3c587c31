//! Bodies and contact constraints as plain numbers, and projected Gauss-Seidel on them.

use crate::geometry::{Vector, VectorExt};

/// The error of a few operations, as a share of their operands.
const FEW_ULPS: f64 = 16.0 * f64::EPSILON;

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
        for (place, sign) in self.bodies.into_iter().zip([-1.0, 1.0]) {
            let body = &mut bodies[place as usize];
            body.velocity += impulse * (sign * body.inverse_mass);
        }
    }

    /// Whether the contact neither sinks too far, nor pushes while it opens, which would make energy.
    #[inline]
    pub fn is_safe(&self, bodies: &[SolverBody<V>]) -> bool {
        let rate = self.relative(bodies).dot(self.normal);
        rate >= self.least_rate && (self.pressure == 0.0 || rate <= self.target.max(0.0) + self.small_speed)
    }

    /// Satisfies this contact as if the others held still. Returns the change of impulse.
    #[inline(always)]
    fn relax(&mut self, bodies: &mut [SolverBody<V>]) -> V {
        let relative = self.relative(bodies);
        let rate = relative.dot(self.normal);
        // Changes are found directly, since one too small to alter a huge impulse still matters to a light body.
        let push = (self.target - rate) * self.mass;
        let push = if push > -self.pressure { push } else { -self.pressure };
        self.pressure += push;
        let mut drag = (self.normal * rate - relative - self.extra_slip) * self.mass;
        let (wanted, limit) = (self.drag + drag, self.friction * self.pressure);
        self.sticks = wanted.length_squared() < limit * limit;
        if !self.sticks {
            drag = limit_friction(wanted, limit) - self.drag;
            drag = if drag.max_norm() > FEW_ULPS * limit { drag } else { V::ZERO };
        }
        self.drag += drag;
        let change = self.normal * push + drag;
        self.apply(change, bodies);
        change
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
    /// For each body, the last iteration that must look at its contacts.
    stirred: Vec<u16>,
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

    pub fn is_safe(&self) -> bool {
        self.constraints.iter().all(|constraint| constraint.is_safe(&self.bodies))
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
                let change = constraint.relax(&mut self.bodies);
                converged &= change.max_norm() <= share * constraint.small_speed * constraint.mass;
            }
            converged
        })
    }

    /// As [`relax`](Self::relax), but passes over a contact while its bodies change by less than that.
    /// The calm part of a pile then costs next to nothing.
    pub fn relax_where_needed(&mut self, most: usize, share: f64) -> bool {
        self.stirred.clear();
        self.stirred.resize(self.bodies.len(), 0);
        (0..most as u16).any(|turn| {
            let mut converged = true;
            for constraint in &mut self.constraints {
                let ends = [constraint.bodies[0] as usize, constraint.bodies[1] as usize];
                if self.stirred[ends[0]].max(self.stirred[ends[1]]) >= turn {
                    let change = constraint.relax(&mut self.bodies);
                    if change.max_norm() > share * constraint.small_speed * constraint.mass {
                        let moving = ends.into_iter().filter(|&end| self.bodies[end].inverse_mass > 0.0);
                        moving.for_each(|end| self.stirred[end] = turn + 1);
                        converged = false;
                    }
                }
            }
            converged
        })
    }

    /// The greatest change of velocity that any one contact asks for.
    pub fn residual(&self) -> f64 {
        let asked = |constraint: &Constraint<V>| {
            let mut bodies = constraint.bodies.map(|place| self.bodies[place as usize]);
            Constraint { bodies: [0, 1], ..*constraint }.relax(&mut bodies).max_norm() / constraint.mass
        };
        self.constraints.iter().map(asked).fold(0.0, f64::max)
    }
}
