//! The rows of a contact point: one along the normal, then those of friction, then those of rolling resistance.

use super::body::SolverBody;
use super::problem::{Bound, Constraints, Problem, Row};
use crate::dynamics::state::{BodyId, Contact, ManifoldPoint, State, planned_depth};
use crate::geometry::{Angular, Vector, VectorExt};

/// What two surfaces resist with.
#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub friction: f64,
    /// The rolling resistance, and the radius that it acts at. Both are zero unless a round body can turn.
    pub rolling: [f64; 2],
}

/// What the points of one contact share.
pub(super) struct ContactRows<'a, V> {
    /// Their places in the problem, and the bodies themselves.
    pub places: [u32; 2],
    pub bodies: [&'a SolverBody<V>; 2],
    pub axes: Axes<V>,
    pub surface: Surface,
}

/// A normal, and then the tangents.
#[derive(Clone, Copy)]
pub(super) struct Axes<V>([V; 3]);

/// What one point asks of a solve.
#[derive(Clone, Copy, Default)]
pub(super) struct Aim<V> {
    /// The least rate at which the point should open. It is negative where a gap may close.
    pub rate: f64,
    /// The least rate that is harmless.
    pub least_rate: f64,
    pub tolerance: f64,
    /// Added to the velocity of the second body as the first sees it.
    pub bias: V,
    /// The impulse, and the moment of rolling resistance, to warm start from.
    pub guess: [V; 2],
}

impl Surface {
    /// Of a pair whose `radii` of rounding at the contact are known, if they are asked for.
    #[inline]
    pub fn of<V: Vector>(state: &State<V>, pair: [BodyId; 2], radii: impl FnOnce() -> [f64; 2]) -> Self {
        let resistance = if state.bodies.have_extras() { state.rolling_resistance(pair) } else { 0.0 };
        let rolls = |&(id, radius): &(BodyId, f64)| {
            radius > 0.0 && state.bodies[id].is_movable() && state.bodies[id].can_turn()
        };
        let rolling = (resistance > 0.0).then(|| pair.into_iter().zip(radii()).filter(rolls).map(|it| it.1));
        let radius = rolling.and_then(|radii| radii.reduce(f64::min));
        Self {
            friction: state.friction(pair),
            rolling: radius.map_or([0.0; 2], |radius| [resistance, radius]),
        }
    }

    /// How many constraints each point makes.
    #[inline]
    pub fn constraints(&self) -> usize {
        1 + usize::from(self.friction > 0.0) + usize::from(self.rolling[0] > 0.0)
    }
}

impl<V: Vector> Axes<V> {
    #[inline(always)]
    pub fn around(normal: V) -> Self {
        let [first, second] = match V::DIM {
            2 => [V::along_axis(0, 1.0).at_arm(normal), V::ZERO],
            _ => <[_; 2]>::from(normal.to_3d().any_orthonormal_pair()).map(V::from_3d),
        };
        Self([normal, first, second])
    }

    #[inline(always)]
    pub fn tangents(&self) -> &[V] {
        &self.0[1..V::DIM]
    }

    /// Those that a body can turn about.
    #[inline(always)]
    fn angular(&self) -> impl Iterator<Item = V> {
        (0..2 * V::DIM - 3).map(|axis| V::along_axis(axis, 1.0))
    }

    /// Adds to the [bias](Aim::bias) of a point whose `rows` come first.
    #[inline]
    pub fn add_bias<const N: usize>(&self, surface: &Surface, rows: &mut [Row<N>], bias: V) {
        let count = if surface.friction > 0.0 { V::DIM } else { 1 };
        rows.iter_mut().zip(&self.0[..count]).for_each(|(row, &axis)| row.bias += bias.dot(axis));
    }

    /// The impulse and the moment of rolling resistance, from the impulses of a point's rows.
    #[inline(always)]
    pub fn wrench(&self, surface: &Surface, impulses: &mut impl Iterator<Item = f64>) -> [V; 2] {
        let count = if surface.friction > 0.0 { V::DIM } else { 1 };
        let mut along = |sum: V, axis: V| sum + axis * impulses.next().unwrap_or(0.0);
        let impulse = self.0[..count].iter().copied().fold(V::ZERO, &mut along);
        [
            impulse,
            if surface.rolling[0] > 0.0 {
                self.angular().fold(V::ZERO, along) * surface.rolling[1]
            } else {
                V::ZERO
            },
        ]
    }
}

impl<V: Vector> ContactRows<'_, V> {
    /// The velocity of the second body as the first sees it, at the ends of some `arms`.
    #[inline(always)]
    pub fn relative(&self, arms: [V; 2]) -> V {
        self.bodies[1].velocity_at(arms[1]) - self.bodies[0].velocity_at(arms[0])
    }

    /// About the greatest speed with which the curves of two paths can close a point over its `allowed` depth.
    #[inline]
    pub fn curving_speed(&self, contact: &Contact<V>, allowed: f64) -> f64 {
        if !contact.turns() {
            return 0.0;
        }
        let [a, b] = self.bodies;
        let [of_a, of_b] = self.bodies.map(|body| body.angular_velocity.length());
        let speed = (b.velocity - a.velocity).length() + of_a * a.reach + of_b * b.reach;
        (2.0 * (of_a + of_b) * speed * allowed).sqrt()
    }

    /// The rate at which a point that turns should open, if it has used most of its `allowed` depth.
    ///
    /// Curves can close a point again as soon as it is stopped, and leave it a little deeper at each solve. So such a point
    /// is elastic, up to their speed. That adds no energy, even in a wedge.
    #[inline]
    pub fn rebound(&self, contact: &Contact<V>, point: &ManifoldPoint<V>, allowed: f64) -> f64 {
        if point.gap > -planned_depth(allowed) {
            return 0.0;
        }
        let closing = -self.relative(contact.arms(point, [0.0; 2])).dot(contact.normal);
        closing.max(0.0).min(self.curving_speed(contact, allowed))
    }

    #[inline(always)]
    pub fn add<const N: usize>(&self, to: &mut impl Constraints<N>, arms: [V; 2], aim: &Aim<V>) {
        let (Self { places, bodies: [a, b], axes, surface }, load) = (self, to.next_row());
        let (relative, normal) = (self.relative(arms) + aim.bias, axes.0[0]);
        let scales = [a.mobility().powi(2) + b.mobility().powi(2), aim.tolerance];
        let pressure = aim.guess[0].dot(normal).max(0.0);
        let [guess, moment] = if pressure > 0.0 { aim.guess } else { [V::ZERO; 2] };
        let push = Row {
            impulse: pressure,
            bias: relative.dot(normal) - aim.rate,
            jacobian: self.jacobian(arms, normal),
        };
        let bound =
            Bound::Push { least: aim.least_rate - aim.rate, most: (-aim.rate).max(0.0) + aim.tolerance };
        to.add(*places, [push], bound, scales);
        if surface.friction > 0.0 {
            let rows = axes.tangents().iter().map(
                #[inline(always)]
                |&axis| Row {
                    jacobian: self.jacobian(arms, axis),
                    bias: relative.dot(axis),
                    impulse: guess.dot(axis),
                },
            );
            to.add(*places, rows, Bound::Cone { load, coefficient: surface.friction }, scales);
        }
        // Its rates are those of the rim, so that it has the units of the other rows.
        let [coefficient, radius] = surface.rolling;
        if coefficient > 0.0 {
            let turning = b.angular_velocity - a.angular_velocity;
            let rows = axes.angular().map(|axis| Row {
                jacobian: [a.jacobian(V::ZERO, axis * -radius), b.jacobian(V::ZERO, axis * radius)],
                bias: turning.dot(axis) * radius,
                impulse: moment.dot(axis) / radius,
            });
            to.add(*places, rows, Bound::Cone { load, coefficient }, scales);
        }
    }

    /// Of a push along `axis`, at the ends of some `arms`.
    #[inline(always)]
    fn jacobian<const N: usize>(&self, arms: [V; 2], axis: V) -> [[f64; N]; 2] {
        let [a, b] = self.bodies;
        [a.jacobian(-axis, axis.moment(arms[0])), b.jacobian(axis, arms[1].moment(axis))]
    }
}

/// Adds a contact with no friction between two of some `bodies` that cannot turn.
pub(super) fn add_sliding<V: Vector>(
    problem: &mut Problem<3>,
    bodies: &[SolverBody<V>],
    places: [u32; 2],
    normal: V,
    aim: &Aim<V>,
) {
    let (bodies, axes) = (places.map(|place| &bodies[place as usize]), Axes::around(normal));
    ContactRows { places, bodies, axes, surface: Surface::default() }.add(problem, [V::ZERO; 2], aim);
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
