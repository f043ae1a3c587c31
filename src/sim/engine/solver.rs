//! Finds the pushes that keep contacts from closing, with Coulomb friction.
//!
//! Each sweep solves one contact at a time, exactly (projected Gauss-Seidel). Alone that needs as
//! many sweeps as the square of a stack's height, or the ratio of its masses, so each is followed
//! by a conjugate step along the way the pushes have been going. See Silcowitz-Hansen, Niebe and
//! Erleben, "A nonsmooth nonlinear conjugate gradient method for interactive contact force
//! problems" (2010).

use crate::geometry::Vector;

/// One contact between two bodies, as places in a [`Motion`].
#[derive(Clone, Copy)]
pub(super) struct Row<V> {
    pub ends: [usize; 2],
    pub inverse_masses: [f64; 2],
    /// The mass that a push between the two feels.
    pub mass: f64,
    pub normal: V,
    pub friction: f64,
    /// The least rate at which the gap should open; negative where it may close.
    pub target: f64,
    /// The least rate that is acceptable if sweeps run short.
    pub worst: f64,
    /// The greatest rate that is acceptable while the contact pushes. More would make energy.
    pub wildest: f64,
    /// A change of rate too small to matter.
    pub negligible: f64,
}

impl<V: Vector> Row<V> {
    #[inline]
    pub fn is_acceptable(&self, push: V, velocities: &[V]) -> bool {
        let rate = (velocities[self.ends[1]] - velocities[self.ends[0]]).dot(self.normal);
        rate >= self.worst && (rate <= self.wildest || push == V::ZERO)
    }

    #[inline]
    fn apply(&self, push: V, velocities: &mut [V]) {
        velocities[self.ends[0]] -= push * self.inverse_masses[0];
        velocities[self.ends[1]] += push * self.inverse_masses[1];
    }

    /// The total push that would satisfy this contact if the others held still.
    #[inline]
    fn best_push(&self, push: V, velocities: &[V]) -> V {
        let error = velocities[self.ends[1]] - velocities[self.ends[0]] - self.normal * self.target;
        let wanted = push - error * self.mass;
        let pressure = wanted.dot(self.normal);
        if pressure <= 0.0 {
            return V::ZERO;
        }
        self.normal * pressure + limit_friction(wanted - self.normal * pressure, self.friction * pressure)
    }
}

/// `wanted`, shortened if need be to `limit`.
#[inline]
pub(super) fn limit_friction<V: Vector>(wanted: V, limit: f64) -> V {
    if limit == 0.0 {
        return V::ZERO;
    }
    let squared = wanted.length_squared();
    if squared <= limit * limit { wanted } else { wanted * (limit / squared.sqrt()) }
}

/// Velocities, and the pushes that they already include.
#[derive(Default)]
pub(super) struct Motion<V> {
    pub velocities: Vec<V>,
    /// For each row, the momentum given to its second body.
    pub pushes: Vec<V>,
    /// Whether the last solve ended because nothing changed any more.
    pub converged: bool,
    /// For each row, the last sweep's change and the direction of conjugate steps.
    trends: Vec<[V; 2]>,
}

impl<V: Vector> Motion<V> {
    /// Sweeps until nothing changes, or at least `wanted` times and until every row is acceptable.
    /// Returns false if that has not come after `most`.
    pub fn solve(&mut self, rows: &[Row<V>], [wanted, most]: [usize; 2]) -> bool {
        self.trends.clear();
        self.trends.resize(rows.len(), [V::ZERO; 2]);
        let mut last_effort = f64::INFINITY;
        for sweeps in 1..=most {
            let (effort, converged) = self.sweep(rows);
            self.converged = converged;
            if (converged || sweeps >= wanted) && self.is_acceptable(rows) {
                return true;
            }
            if effort == 0.0 || sweeps == most {
                break;
            }
            self.step_on(rows, effort / last_effort);
            last_effort = effort;
        }
        false
    }

    fn is_acceptable(&self, rows: &[Row<V>]) -> bool {
        rows.iter().zip(&self.pushes).all(|(row, &push)| row.is_acceptable(push, &self.velocities))
    }

    /// Takes every push back.
    pub fn unwind(&mut self, rows: &[Row<V>]) {
        for (row, push) in rows.iter().zip(&mut self.pushes) {
            row.apply(-std::mem::take(push), &mut self.velocities);
        }
    }

    /// Returns the energy of the changes made, and whether all were negligible.
    fn sweep(&mut self, rows: &[Row<V>]) -> (f64, bool) {
        let (mut effort, mut converged) = (0.0, true);
        for ((row, push), [change, _]) in rows.iter().zip(&mut self.pushes).zip(&mut self.trends) {
            let best = row.best_push(*push, &self.velocities);
            (*change, *push) = (best - *push, best);
            row.apply(*change, &mut self.velocities);
            let inverse_mass = row.inverse_masses[0] + row.inverse_masses[1];
            let energy = change.length_squared() * inverse_mass;
            effort += energy;
            converged &= energy * inverse_mass <= row.negligible * row.negligible;
        }
        (effort, converged)
    }

    /// Carries on in the direction of earlier sweeps, unless the last one was a step back.
    fn step_on(&mut self, rows: &[Row<V>], ratio: f64) {
        if ratio > 1.0 {
            return self.trends.fill([V::ZERO; 2]);
        }
        for ((row, push), [change, direction]) in rows.iter().zip(&mut self.pushes).zip(&mut self.trends) {
            let step = *direction * ratio;
            *push += step;
            row.apply(step, &mut self.velocities);
            *direction = step + *change;
        }
    }
}
