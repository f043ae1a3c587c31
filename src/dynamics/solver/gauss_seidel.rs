//! Finds the impulses that keep contacts from closing, with Coulomb friction.
//!
//! Each iteration solves one contact at a time, exactly (projected Gauss-Seidel). Alone that needs as
//! many iterations as the square of a stack's height, or the ratio of its masses, so each is followed
//! by a conjugate step along the way the impulses have been going. See Silcowitz-Hansen, Niebe and
//! Erleben, "A nonsmooth nonlinear conjugate gradient method for interactive contact force
//! problems" (2010).

use crate::geometry::Vector;

/// One contact between two bodies, as places in a [`Solution`].
#[derive(Clone, Copy)]
pub(crate) struct Constraint<V> {
    pub ends: [usize; 2],
    pub inverse_masses: [f64; 2],
    /// The mass that an impulse between the two feels.
    pub mass: f64,
    pub normal: V,
    pub friction: f64,
    /// The least rate at which the gap should open; negative where it may close.
    pub target: f64,
    /// The least rate that is acceptable if iterations run short.
    pub worst: f64,
    /// The greatest rate that is acceptable while the contact pushes. More would make energy.
    pub wildest: f64,
    /// A change of rate too small to matter.
    pub negligible: f64,
}

impl<V: Vector> Constraint<V> {
    #[inline]
    pub fn is_acceptable(&self, impulse: V, velocities: &[V]) -> bool {
        let rate = (velocities[self.ends[1]] - velocities[self.ends[0]]).dot(self.normal);
        rate >= self.worst && (rate <= self.wildest || impulse == V::ZERO)
    }

    #[inline]
    fn apply(&self, impulse: V, velocities: &mut [V]) {
        velocities[self.ends[0]] -= impulse * self.inverse_masses[0];
        velocities[self.ends[1]] += impulse * self.inverse_masses[1];
    }

    /// The total impulse that would satisfy this contact if the others held still.
    #[inline]
    fn best_impulse(&self, impulse: V, velocities: &[V]) -> V {
        let error = velocities[self.ends[1]] - velocities[self.ends[0]] - self.normal * self.target;
        let wanted = impulse - error * self.mass;
        let pressure = wanted.dot(self.normal);
        if pressure <= 0.0 {
            return V::ZERO;
        }
        self.normal * pressure + limit_friction(wanted - self.normal * pressure, self.friction * pressure)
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
pub(crate) struct Solution<V> {
    pub velocities: Vec<V>,
    /// For each constraint, the momentum given to its second body.
    pub impulses: Vec<V>,
    /// Whether the last solve ended because nothing changed any more.
    pub converged: bool,
    /// For each constraint, the last iteration's change and the direction of conjugate steps.
    trends: Vec<[V; 2]>,
}

impl<V: Vector> Solution<V> {
    /// Iterates until nothing changes, or at least `wanted` times and until every constraint is acceptable.
    /// Returns false if that has not come after `most`.
    pub fn solve(&mut self, constraints: &[Constraint<V>], [wanted, most]: [usize; 2]) -> bool {
        self.trends.clear();
        self.trends.resize(constraints.len(), [V::ZERO; 2]);
        let mut last_effort = f64::INFINITY;
        for iterations in 1..=most {
            let (effort, converged) = self.iterate(constraints);
            self.converged = converged;
            if (converged || iterations >= wanted) && self.is_acceptable(constraints) {
                return true;
            }
            if effort == 0.0 || iterations == most {
                break;
            }
            self.step_on(constraints, effort / last_effort);
            last_effort = effort;
        }
        false
    }

    fn is_acceptable(&self, constraints: &[Constraint<V>]) -> bool {
        constraints
            .iter()
            .zip(&self.impulses)
            .all(|(constraint, &impulse)| constraint.is_acceptable(impulse, &self.velocities))
    }

    /// Takes every impulse back.
    pub fn unwind(&mut self, constraints: &[Constraint<V>]) {
        for (constraint, impulse) in constraints.iter().zip(&mut self.impulses) {
            constraint.apply(-std::mem::take(impulse), &mut self.velocities);
        }
    }

    /// Returns the energy of the changes made, and whether all were negligible.
    fn iterate(&mut self, constraints: &[Constraint<V>]) -> (f64, bool) {
        let (mut effort, mut converged) = (0.0, true);
        for ((constraint, impulse), [change, _]) in
            constraints.iter().zip(&mut self.impulses).zip(&mut self.trends)
        {
            let best = constraint.best_impulse(*impulse, &self.velocities);
            (*change, *impulse) = (best - *impulse, best);
            constraint.apply(*change, &mut self.velocities);
            let inverse_mass = constraint.inverse_masses[0] + constraint.inverse_masses[1];
            let energy = change.length_squared() * inverse_mass;
            effort += energy;
            converged &= energy * inverse_mass <= constraint.negligible * constraint.negligible;
        }
        (effort, converged)
    }

    /// Carries on in the direction of earlier iterations, unless the last one was a step back.
    fn step_on(&mut self, constraints: &[Constraint<V>], ratio: f64) {
        if ratio > 1.0 {
            return self.trends.fill([V::ZERO; 2]);
        }
        for ((constraint, impulse), [change, direction]) in
            constraints.iter().zip(&mut self.impulses).zip(&mut self.trends)
        {
            let step = *direction * ratio;
            *impulse += step;
            constraint.apply(step, &mut self.velocities);
            *direction = step + *change;
        }
    }
}
