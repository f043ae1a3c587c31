//! Bodies and contact constraints as plain numbers, and projected Gauss-Seidel on them.
//!
//! `TURNS` is 1 in a world where any body can turn, and otherwise 0, which leaves no trace of turning.

use super::lever::{Lever, Wheel};
use crate::geometry::{Angular, Vector, VectorExt};

/// The error of a few operations, as a share of their operands.
const FEW_ULPS: f64 = 16.0 * f64::EPSILON;

/// Rounding excuses at most this share of a small speed, or a solve that had blown up would pass.
const MOST_NOISE: f64 = 1e-2;

/// In a problem with more contacts than this, a change has far to spread. Overdoing each by a factor
/// between 1 and 2 spreads it sooner.
const LARGE: usize = 32;
const OVER_RELAXATION: f64 = 1.4;

/// The share of each change that is made where whole ones do not converge.
const UNDER_RELAXATION: f64 = 0.4;

/// A body as the solver sees it. One that it cannot move has no inverse mass.
#[derive(Clone, Copy)]
pub(super) struct SolverBody<V, const TURNS: usize> {
    pub velocity: V,
    pub inverse_mass: f64,
    pub wheel: [Wheel<V>; TURNS],
}

impl<V: Vector> SolverBody<V, 0> {
    pub fn sliding(velocity: V, inverse_mass: f64) -> Self {
        Self { velocity, inverse_mass, wheel: [] }
    }
}

impl<V: Vector, const TURNS: usize> SolverBody<V, TURNS> {
    /// Whether an impulse changes it. One that is pinned only turns.
    #[inline(always)]
    pub fn yields(&self) -> bool {
        self.inverse_mass > 0.0 || self.wheel.iter().any(|wheel| !wheel.inverse_inertia.is_zero())
    }

    /// About the greatest speed of any of its points.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.wheel.iter().fold(self.velocity.max_norm(), |sum, it| sum + it.velocity.max_norm() * it.reach)
    }

    #[inline]
    pub fn angular_velocity(&self) -> V {
        self.wheel.first().map_or(V::ZERO, |wheel| wheel.velocity)
    }

    #[inline(always)]
    fn take(&mut self, impulse: V, arm: Option<V>) {
        self.velocity += impulse * self.inverse_mass;
        if let (Some(wheel), Some(arm)) = (self.wheel.first_mut(), arm) {
            wheel.velocity += wheel.inverse_inertia.times(arm.moment(impulse));
        }
    }

    /// Takes on the motion of a rigid `other`, as far as it is free to.
    #[inline]
    pub fn move_with(&mut self, other: &Self) {
        self.velocity = other.velocity;
        for (own, other) in self.wheel.iter_mut().zip(&other.wheel) {
            self.velocity += other.velocity.at_arm(own.centre - other.centre);
            own.velocity = if own.inverse_inertia.is_zero() { own.velocity } else { other.velocity };
        }
    }
}

/// One contact, with Coulomb friction. Rates are those at which its gap opens.
#[derive(Clone, Copy)]
pub(super) struct Constraint<V, const TURNS: usize> {
    /// Places in [`Problem::bodies`].
    pub bodies: [u32; 2],
    /// Unit vector from the first body towards the second.
    pub normal: V,
    pub friction: f64,
    /// The least rate that the solve aims for; negative where a gap may close.
    pub target: f64,
    /// Added to the slip that friction opposes.
    pub extra_slip: V,
    /// The slip that there is when neither body moves, from their surface velocities.
    pub belt: V,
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
    pub lever: [Lever<V>; TURNS],
}

impl<V: Vector, const TURNS: usize> Default for Constraint<V, TURNS> {
    fn default() -> Self {
        let (
            bodies,
            normal,
            friction,
            target,
            extra_slip,
            mass,
            pressure,
            drag,
            sticks,
            small_speed,
            least_rate,
        ) = Default::default();
        let lever = [Lever::default(); TURNS];
        Self {
            bodies,
            normal,
            friction,
            target,
            extra_slip,
            belt: V::ZERO,
            mass,
            pressure,
            drag,
            sticks,
            small_speed,
            least_rate,
            lever,
        }
    }
}

impl<V: Vector, const TURNS: usize> Constraint<V, TURNS> {
    /// Sets the masses that its impulses feel.
    #[inline]
    pub fn weigh(&mut self, bodies: &[SolverBody<V, TURNS>]) {
        let [a, b] = self.bodies.map(|place| &bodies[place as usize]);
        self.mass = match (self.lever.first_mut(), a.wheel.first().zip(b.wheel.first())) {
            (Some(lever), Some(wheels)) => {
                lever.weigh(wheels.into(), a.inverse_mass + b.inverse_mass, self.normal)
            }
            _ => 1.0 / (a.inverse_mass + b.inverse_mass),
        };
    }

    /// No longer asks the contact to open. Returns whether it did.
    pub fn stop_lifting(&mut self) -> bool {
        let target = self.target.min(0.0);
        std::mem::replace(&mut self.target, target) > 0.0
    }

    /// No longer allows for how its point moves. Returns whether it did.
    pub fn stop_following(&mut self) -> bool {
        self.lever.iter_mut().any(|lever| std::mem::take(&mut lever.swerve) != V::ZERO)
    }

    /// Forgets its impulse and its friction too.
    pub fn make_plain(&mut self) {
        _ = (self.stop_lifting(), self.stop_following());
        *self = Self { friction: 0.0, pressure: 0.0, drag: V::ZERO, extra_slip: V::ZERO, ..*self };
    }

    /// What friction opposes, beyond the bodies' own slip.
    #[inline(always)]
    pub fn added_slip(&self) -> V {
        self.extra_slip + self.belt
    }

    pub fn impulse(&self) -> V {
        self.normal * self.pressure + self.drag
    }

    /// The second body's velocity as the first sees it.
    #[inline(always)]
    pub fn relative(&self, bodies: &[SolverBody<V, TURNS>]) -> V {
        let (a, b) = (&bodies[self.bodies[0] as usize], &bodies[self.bodies[1] as usize]);
        match (self.lever.first(), a.wheel.first(), b.wheel.first()) {
            (Some(lever), Some(first), Some(second)) => {
                b.velocity - a.velocity + lever.relative([first, second])
            }
            _ => b.velocity - a.velocity,
        }
    }

    /// The greatest speed at which any points of the two pass each other because they turn differently.
    #[inline]
    pub fn rolling(&self, bodies: &[SolverBody<V, TURNS>]) -> f64 {
        let [a, b] = self.bodies.map(|place| &bodies[place as usize]);
        let yielding = [a, b].into_iter().filter(|body| body.yields()).flat_map(|body| &body.wheel);
        yielding.map(|wheel| wheel.reach).fold(0.0, f64::max)
            * (b.angular_velocity() - a.angular_velocity()).max_norm()
    }

    #[inline(always)]
    pub fn apply(&self, impulse: V, bodies: &mut [SolverBody<V, TURNS>]) {
        let lever = self.lever.first();
        bodies[self.bodies[0] as usize].take(-impulse, lever.map(|lever| lever.arms[0]));
        bodies[self.bodies[1] as usize].take(impulse, lever.map(|lever| lever.arms[1]));
    }

    /// Whether the contact neither sinks too far, nor pushes while it opens, which would make energy.
    #[inline]
    pub fn is_safe(&self, bodies: &[SolverBody<V, TURNS>]) -> bool {
        let rate = self.relative(bodies).dot(self.normal);
        rate >= self.least_rate && (self.pressure == 0.0 || rate <= self.target.max(0.0) + self.small_speed)
    }

    /// Satisfies this contact as if the others held still, `boost` times over, and returns the change
    /// of impulse.
    ///
    /// Each contact waits for the one before it. Few change between opening, sticking and slipping, so
    /// the processor predicts these branches, and waits only for the short sum inside one.
    #[inline(always)]
    pub fn relax(&mut self, bodies: &mut [SolverBody<V, TURNS>], boost: f64) -> V {
        if let Some(&Lever { mass_across, give, .. }) = self.lever.first() {
            return self.relax_off_centre(bodies, boost, mass_across, give);
        }
        let (mass, relative) = (self.mass * boost, self.relative(bodies));
        let rate = relative.dot(self.normal);
        // Changes are found directly, since one too small to alter a huge impulse still matters to a light body.
        let push = (self.target - rate) * mass;
        let (pressure, limit) = (self.pressure + push, self.friction * (self.pressure + push));
        let wanted = self.drag + (self.normal * rate - relative - self.added_slip()) * mass;
        let change;
        if pressure <= 0.0 {
            change = -self.impulse();
            (self.pressure, self.drag, self.sticks) = (0.0, V::ZERO, false);
        } else if wanted.length_squared() < limit * limit {
            change = (self.normal * self.target - self.added_slip() - relative) * mass;
            (self.pressure, self.drag, self.sticks) = (pressure, wanted, true);
        } else {
            let drag = self.slipping(wanted, limit);
            change = self.normal * push + (drag - self.drag);
            (self.pressure, self.drag, self.sticks) = (pressure, drag, false);
        }
        self.apply(change, bodies);
        change
    }

    /// Off centre, a push changes the slip and friction changes the rate, so they take turns.
    #[inline(always)]
    fn relax_off_centre(
        &mut self,
        bodies: &mut [SolverBody<V, TURNS>],
        boost: f64,
        mass_across: f64,
        give: V,
    ) -> V {
        let relative = self.relative(bodies);
        let push = (self.target - relative.dot(self.normal)) * self.mass * boost;
        if self.pressure + push <= 0.0 {
            let change = -self.impulse();
            (self.pressure, self.drag, self.sticks) = (0.0, V::ZERO, false);
            if change != V::ZERO {
                self.apply(change, bodies);
            }
            return change;
        }
        self.pressure += push;
        let (limit, relative) = (self.friction * self.pressure, relative + give * push);
        let stop =
            (self.normal * relative.dot(self.normal) - relative - self.added_slip()) * (mass_across * boost);
        let wanted = self.drag + stop;
        self.sticks = wanted.length_squared() < limit * limit;
        let (drag, pull) = match self.sticks {
            true => (wanted, stop),
            false => (self.slipping(wanted, limit), self.slipping(wanted, limit) - self.drag),
        };
        self.drag = drag;
        self.apply(self.normal * push + pull, bodies);
        self.normal * push + pull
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
pub(super) struct Problem<V, const TURNS: usize> {
    pub bodies: Vec<SolverBody<V, TURNS>>,
    pub constraints: Vec<Constraint<V, TURNS>>,
    /// Buffers: which bodies the last iteration changed, and the constraints that the next must look at.
    stirred: Vec<bool>,
    due: Vec<u32>,
}

impl<V: Vector, const TURNS: usize> Problem<V, TURNS> {
    pub fn copy_from(&mut self, other: &Self) {
        self.bodies.clone_from(&other.bodies);
        self.constraints.clone_from(&other.constraints);
    }

    /// Adds a constraint, and sets its masses.
    #[inline]
    pub fn add(&mut self, mut constraint: Constraint<V, TURNS>) {
        constraint.weigh(&self.bodies);
        self.constraints.push(constraint);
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
            .map(|constraint| constraint.impulse().dot(constraint.relative(&self.bodies) + constraint.belt))
            .sum()
    }

    /// The kinetic energy of the bodies that yield, unless a belt, or one that does not yield and moves, may do work on them.
    pub fn energy(&self) -> Option<f64> {
        let energy = |body: &SolverBody<V, TURNS>| {
            let turning =
                body.wheel.iter().map(|it| it.velocity.dot(it.inverse_inertia.inverse().times(it.velocity)));
            let moving = if body.inverse_mass > 0.0 {
                body.velocity.length_squared() / body.inverse_mass
            } else {
                0.0
            };
            let is_motor = body.wheel.iter().any(|it| it.inverse_inertia.is_zero() && it.velocity != V::ZERO);
            (!is_motor && (body.yields() || body.speed() == 0.0))
                .then(|| 0.5 * (moving + turning.sum::<f64>()))
        };
        self.constraints.iter().all(|it| it.belt == V::ZERO).then(|| self.bodies.iter().map(energy).sum())?
    }

    /// Takes back every impulse, and asks only that no contact closes as it stands. The answer to that can add
    /// no energy, however the bodies are wedged.
    pub fn make_plain(&mut self) {
        for constraint in &mut self.constraints {
            constraint.apply(-constraint.impulse(), &mut self.bodies);
            constraint.make_plain();
        }
    }

    pub fn fastest(&self) -> f64 {
        self.bodies.iter().map(|body| body.speed()).fold(0.0, f64::max)
    }

    /// Relaxes each contact in turn, up to `most` times, until none changes by more than `share` of
    /// its small speed. Returns whether that came.
    pub fn relax(&mut self, most: usize, share: f64) -> bool {
        self.relax_by(1.0, most, share)
    }

    /// The same in shorter steps. Off centre, whole ones can shift a load and its friction to and fro without end.
    pub fn relax_gently(&mut self, most: usize, share: f64) -> bool {
        self.relax_by(UNDER_RELAXATION, most, UNDER_RELAXATION * share)
    }

    #[inline(always)]
    fn relax_by(&mut self, boost: f64, most: usize, share: f64) -> bool {
        (0..most).any(|_| {
            let mut converged = true;
            for constraint in &mut self.constraints {
                let change = constraint.relax(&mut self.bodies, boost);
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
                    stirred[body as usize] |= has_changed & bodies[body as usize].yields();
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
        let asked = |constraint: &Constraint<V, TURNS>| {
            let mut bodies = constraint.bodies.map(|place| self.bodies[place as usize]);
            Constraint { bodies: [0, 1], ..*constraint }.relax(&mut bodies, 1.0).max_norm() / constraint.mass
        };
        self.constraints.iter().map(asked).fold(0.0, f64::max)
    }
}
