//! The impulses of one hit on a body that can turn. Where flats meet, it acts at several points at once.

use smallvec::SmallVec;

use super::lever::{Lever, Wheel};
use super::methods::{EXACT, Methods};
use super::problem::{Constraint, Problem, SolverBody};
use crate::dynamics::state::{BodyId, State};
use crate::geometry::{Path, Tensor, Vector, VectorExt};

/// The small speed of a hit, as a share of its fastest point's. The answer is then good to 1e-13.
const SMALL_OF_FASTEST: f64 = 1e-4;

/// A hit keeps the energy if it changes it by less than this share of what it exchanges.
const ROUNDING: f64 = 1e-12;

/// Iterations before direct steps are tried, and after those have failed. One point seldom needs a fifth of the first.
const RELAXATIONS: [usize; 2] = [400, 2_000];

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
    let body = |id: BodyId| SolverBody::of(state, id, &state.bodies[id].path_from(now), now, true);
    let (before, friction) = ([body(pair[0]), body(pair[1])], state.friction(pair));
    let belt = state.belt(pair, normal);
    let small_speed = SMALL_OF_FASTEST * before[0].speed().max(before[1].speed()).max(belt.max_norm());
    let point = |arms: [V; 2]| {
        let lever = [Lever { arms, ..Lever::default() }];
        let mut point =
            Constraint { bodies: [0, 1], normal, belt, small_speed, lever, ..Constraint::default() };
        point.weigh(&before);
        point
    };
    let aimed = |point: &Constraint<V, 1>, bounce: f64, friction: f64| {
        let target = -bounce * point.relative(&before).dot(normal);
        Constraint { friction, target, least_rate: target - small_speed, ..*point }
    };
    let points: SmallVec<[Constraint<V, 1>; 1]> = arms.map(point).collect();
    // One smooth point is solved at once, unless it is on a pivot.
    if let ([point], 0.0) = (&points[..], friction) {
        let (mut point, mut after) = (aimed(point, bounce, friction), before);
        point.relax(&mut after, 1.0);
        if point.relative(&after).dot(normal) >= point.target - EXACT * small_speed {
            return Some(Collision::of(&[point], &before, &after));
        }
    }
    let (mut methods, mut after) = (Methods::default(), Problem::default());
    let mut attempt = |bounce: f64, friction: f64| {
        after.bodies = before.into();
        after.constraints = points.iter().map(|point| aimed(point, bounce, friction)).collect();
        let [hasty, patient] = RELAXATIONS;
        let is_solved = after.relax(hasty, EXACT)
            || methods.exact(&mut after, EXACT)
            || after.relax_gently(patient, EXACT);
        let collision = Collision::of(&after.constraints, &before, &after.bodies);
        ((is_solved || after.is_safe()) && collision.loss >= 0.0).then_some(collision)
    };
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

impl<V: Vector> Collision<V> {
    fn of(points: &[Constraint<V, 1>], before: &[SolverBody<V, 1>], after: &[SolverBody<V, 1>]) -> Self {
        let (mut impulse, mut work, mut pressure) = (V::ZERO, 0.0, 0.0);
        for point in points {
            // An impulse does work at the mean of the velocities before and after it.
            work += point.impulse().dot(point.relative(before) + point.relative(after) + point.belt * 2.0);
            (impulse, pressure) = (impulse + point.impulse(), pressure + point.impulse().length());
        }
        let speed = points
            .iter()
            .map(|it| it.belt.max_norm())
            .fold(before[0].speed().max(before[1].speed()), f64::max);
        let is_rounding = work.abs() <= ROUNDING * pressure * speed;
        let angular_velocities = [after[0].angular_velocity(), after[1].angular_velocity()];
        Self { impulse, angular_velocities, loss: if is_rounding { 0.0 } else { -0.5 * work } }
    }
}
