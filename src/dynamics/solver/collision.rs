//! The impulses of one hit on a body that can turn. Where flats meet, it acts at several points at once.

use super::lever::{Lever, Wheel};
use super::methods::{EXACT, Methods};
use super::problem::{Constraint, Problem, SolverBody};
use crate::dynamics::state::{BodyId, State};
use crate::geometry::{Path, Tensor, Vector};

/// The small speed of a hit, as a share of its fastest point's. The answer is then good to 1e-13.
const SMALL_OF_FASTEST: f64 = 1e-4;

/// A hit keeps the energy if it changes it by less than this share of what it exchanges.
const ROUNDING: f64 = 1e-12;

/// Iterations before direct steps are tried. One point seldom needs a fifth of them.
const RELAXATIONS: usize = 400;

/// Halvings of the search for a bounce that adds no energy.
const HALVINGS: u32 = 24;

/// What a hit does.
pub(crate) struct Collision<V> {
    /// The momentum that the second body gains.
    pub impulse: V,
    /// Each body's angular velocity after it.
    pub angular_velocities: [V; 2],
    /// The energy that it loses, beyond rounding, if a body can turn.
    pub loss: f64,
}

impl<V: Vector, const TURNS: usize> SolverBody<V, TURNS> {
    /// A body on `path` at `now`, which the solve `moves` or must take as it is.
    #[inline]
    pub(super) fn of(
        State { bodies, .. }: &State<V>,
        id: BodyId,
        path: &Path<V>,
        now: f64,
        moves: bool,
    ) -> Self {
        let wheel = std::array::from_fn(|_| {
            let (body, rotor) = (&bodies[id], bodies.rotor(id));
            let turned = rotor.filter(|_| moves && body.is_movable());
            Wheel {
                velocity: bodies.angular_velocity(id, now),
                inverse_inertia: turned
                    .map_or(Tensor::ZERO, |rotor| rotor.inverse_inertia_at(now - body.since)),
                centre: path.position,
                reach: if body.can_turn() { body.collider.reach() } else { 0.0 },
            }
        });
        Self {
            velocity: path.velocity,
            inverse_mass: if moves { bodies.inverse_mass(id) } else { 0.0 },
            wheel,
        }
    }
}

/// Each point, given by its `arms`, parts with the share `bounce` of its closing speed, or less if that would
/// add energy. `None` if nothing can stop the pair closing, as when a push goes through a pivot.
pub(crate) fn collide<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    (normal, arms): (V, impl Iterator<Item = [V; 2]>),
    bounce: f64,
    now: f64,
) -> Option<Collision<V>> {
    let mut before = Problem::<V, 1>::default();
    before
        .bodies
        .extend(pair.map(|id| SolverBody::of(state, id, &state.bodies[id].path_from(now), now, true)));
    let small_speed = SMALL_OF_FASTEST * before.fastest();
    for arms in arms {
        let lever = [Lever { arms, ..Lever::default() }];
        before.add(Constraint { bodies: [0, 1], normal, small_speed, lever, ..Constraint::default() });
    }
    let (mut methods, mut after) = (Methods::default(), Problem::default());
    let mut attempt = |bounce: f64, friction: f64| {
        after.copy_from(&before);
        for constraint in &mut after.constraints {
            let target = -bounce * constraint.relative(&before.bodies).dot(normal);
            *constraint = Constraint { friction, target, least_rate: target - small_speed, ..*constraint };
        }
        let is_solved = after.relax(RELAXATIONS, EXACT) || methods.exact(&mut after, EXACT);
        let loss = energy_lost(&before, &after);
        ((is_solved || after.is_safe()) && loss >= 0.0).then(|| Collision {
            loss,
            impulse: after.constraints.iter().fold(V::ZERO, |sum, constraint| sum + constraint.impulse()),
            angular_velocities: [0, 1].map(|side| after.bodies[side].angular_velocity()),
        })
    };
    let friction = state.friction(pair);
    attempt(bounce, friction).or_else(|| {
        // Friction may have no answer at all, which is Painlevé's paradox.
        let Some(mut best) = attempt(0.0, friction) else { return attempt(bounce, 0.0) };
        let (mut sound, mut unsound) = (0.0, bounce);
        for _ in 0..HALVINGS {
            let middle = 0.5 * (sound + unsound);
            match attempt(middle, friction) {
                Some(better) => (best, sound) = (better, middle),
                None => unsound = middle,
            }
        }
        Some(best)
    })
}

/// An impulse does work at the mean of the velocities before and after it.
fn energy_lost<V: Vector>(before: &Problem<V, 1>, after: &Problem<V, 1>) -> f64 {
    let (mut work, mut pressure) = (after.work(), 0.0);
    for constraint in &after.constraints {
        work += constraint.impulse().dot(constraint.relative(&before.bodies));
        pressure += constraint.impulse().length();
    }
    if work.abs() <= ROUNDING * pressure * before.fastest() { 0.0 } else { -0.5 * work }
}
