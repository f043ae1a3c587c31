//! A body as the solver sees it: its velocities, and the weights that its rows take.

use crate::dynamics::state::{BodyId, State};
use crate::geometry::{Angular, Tensor, Vector, VectorExt};

#[derive(Clone, Copy, Default)]
pub(super) struct SolverBody<V> {
    pub velocity: V,
    pub angular_velocity: V,
    /// The square root of its inverse mass. It is zero if the solve cannot move the body along.
    linear: f64,
    /// Likewise, the columns of the Cholesky factor of its inverse inertia, in the world's axes.
    angular: [V; 3],
    /// The distance of its farthest point, if it can turn.
    pub reach: f64,
}

/// How many ways there are to turn.
const fn turns_in<V: Vector>() -> usize {
    2 * V::DIM - 3
}

impl<V: Vector> SolverBody<V> {
    /// A body at `now`, with the velocities of its leg.
    #[inline]
    pub fn of(State { bodies, .. }: &State<V>, id: BodyId, now: f64) -> Self {
        let (body, rotor) = (&bodies[id], bodies.rotor(id));
        let turned = rotor.filter(|rotor| body.is_movable() && !rotor.inverse_inertia.is_zero());
        Self {
            velocity: body.path.velocity_at(now - body.since),
            angular_velocity: bodies.angular_velocity(id, now),
            linear: bodies.inverse_mass(id).sqrt(),
            angular: turned.map_or([V::ZERO; 3], |rotor| factor(&rotor.inverse_inertia_at(now - body.since))),
            reach: if body.can_turn() { body.collider.reach() } else { 0.0 },
        }
    }

    /// One that stands still and cannot turn.
    pub fn sliding(inverse_mass: f64) -> Self {
        Self { linear: inverse_mass.sqrt(), ..Self::default() }
    }

    #[inline]
    pub fn is_turned(&self) -> bool {
        self.angular[0][0] > 0.0
    }

    /// About the square root of the inverse mass that a push feels. It is zero if nothing can move the body.
    #[inline]
    pub fn mobility(&self) -> f64 {
        if self.linear > 0.0 { self.linear } else { self.angular[0][0] * self.reach }
    }

    /// Its inverse mass, and at least its greatest inverse moment of inertia.
    #[inline]
    pub fn inverse_masses(&self) -> [f64; 2] {
        [self.linear * self.linear, self.angular.iter().map(|axis| axis.length_squared()).sum()]
    }

    /// About the greatest speed of any of its points.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.velocity.max_norm() + self.angular_velocity.max_norm() * self.reach
    }

    #[inline(always)]
    pub fn velocity_at(&self, arm: V) -> V {
        self.velocity + self.angular_velocity.at_arm(arm)
    }

    /// The same body, with more velocity and angular velocity.
    #[inline]
    pub fn sped_up(&self, [linear, angular]: [V; 2]) -> Self {
        Self { velocity: self.velocity + linear, angular_velocity: self.angular_velocity + angular, ..*self }
    }

    /// The same body, of which damping leaves only these shares of what an impulse and a moment would give.
    pub fn damped(&self, [linear, angular]: [f64; 2]) -> Self {
        Self {
            linear: self.linear * linear.sqrt(),
            angular: self.angular.map(|it| it * angular.sqrt()),
            ..*self
        }
    }

    /// Its part of a row that gives it this `force` and `torque`. With `N` of just its axes, it cannot turn.
    #[inline(always)]
    pub fn jacobian<const N: usize>(&self, force: V, torque: V) -> [f64; N] {
        let mut jacobian = [0.0; N];
        for (index, part) in jacobian.iter_mut().enumerate() {
            *part = match index.checked_sub(V::DIM) {
                None => force[index] * self.linear,
                Some(_) if V::DIM == 2 => torque[0] * self.angular[0][0],
                Some(axis) => torque.dot(self.angular[axis]),
            };
        }
        jacobian
    }

    /// The velocity and the angular velocity that a weighted `change` adds.
    #[inline(always)]
    pub fn gain<const N: usize>(&self, change: &[f64; N]) -> [V; 2] {
        let angular =
            (V::DIM..N).fold(V::ZERO, |sum, index| sum + self.angular[index - V::DIM] * change[index]);
        [V::from_fn(|axis| change[axis] * self.linear), angular]
    }

    /// The other way, as far as the body is free to move.
    #[inline]
    pub fn weighted<const N: usize>(&self, [linear, mut angular]: [V; 2]) -> [f64; N] {
        std::array::from_fn(|index| match index.checked_sub(V::DIM) {
            None if self.linear > 0.0 => linear[index] / self.linear,
            Some(axis) if self.is_turned() => {
                let part = angular[axis] / self.angular[axis][axis];
                angular -= self.angular[axis] * part;
                part
            }
            _ => 0.0,
        })
    }

    /// What an impulse and a moment add to its velocities.
    #[inline]
    pub fn response(&self, impulse: V, moment: V) -> [V; 2] {
        let angular =
            self.angular[..turns_in::<V>()].iter().fold(V::ZERO, |sum, &axis| sum + axis * axis.dot(moment));
        [impulse * (self.linear * self.linear), angular]
    }
}

/// The columns of a tensor's lower Cholesky factor.
#[inline]
fn factor<V: Vector>(tensor: &Tensor) -> [V; 3] {
    let mut columns = [V::ZERO; 3];
    for axis in 0..turns_in::<V>() {
        let whole = tensor.times(V::along_axis(axis, 1.0));
        let rest = columns[..axis].iter().fold(whole, |rest, &earlier| rest - earlier * earlier[axis]);
        // Rounding can leave nothing of a needle's last pivot.
        let scale = 1.0 / rest[axis].max(f64::EPSILON * whole[axis]).sqrt();
        columns[axis] = V::from_fn(|row| if row < axis { 0.0 } else { rest[row] * scale });
    }
    columns
}
