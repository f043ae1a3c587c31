//! Where two solids meet, how fast they close there, and the impulse that answers it.

use smallvec::smallvec;

use crate::dynamics::solver::{Collision, Strike, limit_friction};
use crate::dynamics::state::{BodyId, NO_GAP, State};
use crate::geometry::{CORNER_ROUNDINGS, ContactPoint, NEGLIGIBLE, PairQuery, SubShape, Vector};

pub(super) struct Approach<V> {
    pub normal: V,
    /// The speed and the acceleration of closing, where that is fastest.
    pub closing: f64,
    pub pressing: f64,
    /// The part of that acceleration that is not from turning.
    pub falling: f64,
    /// If a collider turns: the points that touch, fastest first.
    points: Vec<ContactPoint<V>>,
}

impl<V: Vector> Approach<V> {
    /// Points with a gap of no more than `leeway` touch, as do those level with the lowest.
    #[inline]
    pub fn of(query: &PairQuery<'_, V>, subshape: SubShape, normal: V, leeway: f64) -> Self {
        Self::across_seam(query, subshape, [normal; 2], leeway)
    }

    /// The same for a pair that touches along a normal of its `own`, and is pushed along that of the surface as a whole.
    #[inline]
    pub fn across_seam(
        query: &PairQuery<'_, V>,
        subshape: SubShape,
        [own, normal]: [V; 2],
        leeway: f64,
    ) -> Self {
        let falling = -query.relative.acceleration.dot(normal);
        if !query.turns() {
            let closing = -query.relative.velocity.dot(normal);
            return Self { normal, closing, pressing: falling, falling, points: Vec::new() };
        }
        // Each of two points that are level may be found that much too deep, or too high.
        let level = 2.0 * CORNER_ROUNDINGS * query.rounding.distance;
        let gap = |normal: V| query.gap_along(subshape, normal, 0.0);
        // Below a neighbour's plane, the faces that look along its normal are not those that touch.
        let mut points = match own != normal && gap(normal) < gap(own) - level {
            true => smallvec![query.point_across_seam(subshape, normal)],
            false => query.touching_points(subshape, normal, level, leeway),
        };
        points.sort_by(|a, b| query.opening_at(a.arm, normal).total_cmp(&query.opening_at(b.arm, normal)));
        // A solve works with the square of two points' distance, so it cannot share a hit between those that all but coincide.
        let near = NEGLIGIBLE.sqrt() * query.least_turning_reach();
        let mut distinct = Vec::<ContactPoint<V>>::with_capacity(points.len());
        for point in points {
            if distinct.iter().all(|faster| (faster.arm - point.arm).length() > near) {
                distinct.push(point);
            }
        }
        let points = distinct;
        let fastest = points.first().copied().unwrap_or_default();
        let (closing, pressing) =
            (-query.opening_at(fastest.arm, normal), -query.acceleration_at(&fastest, normal));
        Self { normal, closing, pressing, falling, points }
    }

    /// Whether the pair closes faster than it would by being pressed across a gap of `fall`, or of rounding.
    /// If not, it was touching already.
    #[inline]
    pub fn arrives(&self, query: &PairQuery<'_, V>, fall: f64) -> bool {
        let fall = fall.max(NO_GAP * query.rounding.distance);
        self.closing > query.rounding.speed && self.closing * self.closing >= 2.0 * self.pressing * fall
    }

    /// The place to log, and the closing speed there: the middle of the patch, or of the part of it that closes.
    #[inline]
    pub fn place(&self, query: &PairQuery<'_, V>, subshape: SubShape) -> (V, f64) {
        if self.points.is_empty() {
            return (query.whole_contact_point(subshape, self.normal), self.closing);
        }
        let closes = |arm: V| -query.opening_at(arm, self.normal);
        let count =
            self.points.iter().filter(|point| closes(point.arm) > query.rounding.speed).count().max(1);
        let arm = self.points[..count].iter().fold(V::ZERO, |sum, point| sum + point.arm) / count as f64;
        (query.origin() + arm, closes(arm))
    }

    /// The hit that parts a pair which can turn with the share `bounce` of its speed.
    #[inline]
    pub fn strike(
        &self,
        state: &State<V>,
        pair: [BodyId; 2],
        [bounce, friction]: [f64; 2],
        now: f64,
    ) -> Strike<V> {
        let (normal, [a, b], radii) = (self.normal, state.bodies.pair(pair), state.radii(pair));
        let offset = state.offset(pair, b.path_from(now).position - a.path_from(now).position);
        let arms = |point: &ContactPoint<V>| [point.arm, point.arm - offset];
        let of_balls = self.points.is_empty().then_some([normal * radii[0], normal * -radii[1]]);
        Strike {
            pair,
            normal,
            arms: self.points.iter().map(arms).chain(of_balls).collect(),
            bounce,
            friction,
        }
    }

    /// What that hit does to a pair which cannot.
    #[inline]
    pub fn collision(
        &self,
        state: &State<V>,
        pair: [BodyId; 2],
        [bounce, friction]: [f64; 2],
        now: f64,
    ) -> Collision<V> {
        let (normal, [a, b]) = (self.normal, state.bodies.pair(pair));
        let relative = b.path_from(now).seen_from(&a.path_from(now));
        let mass = 1.0 / (state.bodies.inverse_mass(pair[0]) + state.bodies.inverse_mass(pair[1]));
        let rate = relative.velocity.dot(normal);
        let push = (-(1.0 + bounce) * rate * mass).max(0.0);
        let stop = normal * rate - relative.velocity - state.belt(pair, normal);
        let friction = limit_friction(stop * mass, friction * push);
        Collision { impulse: normal * push + friction, ..Collision::default() }
    }
}
