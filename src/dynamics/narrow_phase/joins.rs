//! Ghost collisions: pieces that adjoin act as one surface, and nothing catches on the join between them.
//!
//! Where a body meets the rim of a piece, several normals are as good for that piece alone. One of them is buried
//! if a neighbouring piece reaches past its plane there, and another is more like the neighbour's own.

use smallvec::SmallVec;

use super::prediction::Meeting;
use super::resting::bounces;
use super::surroundings::Surroundings;
use super::tolerances::Tolerances;
use crate::dynamics::state::{BodyId, Contact, Footing, Open, RigidBody, State};
use crate::geometry::{FLUSH, Normals, PairQuery, Separation, SubShape, Vector};

/// Normals that are this near each other are the same but for rounding.
const SAME_NORMAL: f64 = 1e-12;

/// Normals whose dot product is this near 1 are level with each other.
const LEVEL: f64 = 1e-14;

/// A touch of corners is found a rounding deep on one face, when on a steeper one it may be this many.
const CORNER_ROUNDINGS: f64 = 64.0;

/// A piece is a neighbour only this many depths from where the body touches: one for the body's sinking,
/// and one for the gap between the pieces.
const NEIGHBOURHOOD: f64 = 2.0;

/// A contact is handed on to a piece within this share of its allowed depth, so that it does not end there at once.
const HANDED_ON: f64 = 0.9;

/// A convex solid, or one sub-shape of another, as a body touches it. Normals point at the body.
pub(crate) struct Piece<'a, V> {
    id: BodyId,
    subshape: SubShape,
    query: PairQuery<'a, V>,
    gap: f64,
    /// Those along which the body is all but clear of it.
    normals: Normals<V>,
}

impl<'a, V: Vector> Piece<'a, V> {
    /// `query` has the solid `id` first.
    pub fn new(id: BodyId, query: &PairQuery<'a, V>, subshape: SubShape, within: f64) -> Self {
        let (gap, normals) = (query.separation(subshape, 0.0).gap, query.normals_within(subshape, within));
        Self { id, subshape, query: *query, gap, normals }
    }

    fn gap_along(&self, normal: V) -> f64 {
        self.query.gap_along(self.subshape, normal, 0.0)
    }

    fn leeway(&self) -> f64 {
        CORNER_ROUNDINGS * self.query.rounding.distance
    }

    /// How far a normal is from the nearest of its own.
    fn distance(&self, normal: V) -> f64 {
        self.normals.iter().map(|&own| (own - normal).length()).fold(f64::INFINITY, f64::min)
    }

    /// Whether it buries a `neighbour`'s `normal`, which is one of some `choices`.
    fn buries(&self, neighbour: &Self, normal: V, choices: &[V]) -> bool {
        let distance = self.distance(normal) - SAME_NORMAL;
        choices.iter().any(|&other| self.distance(other) < distance)
            && self.gap_along(normal) < self.gap.min(neighbour.gap_along(normal)).min(0.0) - self.leeway()
    }

    /// The pieces that make one surface with it where body `id` touches it along `normal`.
    pub fn neighbours(
        &self,
        around: Surroundings<'a, V>,
        id: BodyId,
        normal: V,
        within: f64,
    ) -> SmallVec<[Self; 2]> {
        let (point, mut neighbours) = (self.query.contact_point(self.subshape, normal), SmallVec::new());
        // A round body that has sunk touches all over a disc.
        let reach = NEIGHBOURHOOD * within + (2.0 * within * self.query.radius(self.subshape)).sqrt();
        let visit = |other: BodyId, query: &PairQuery<'a, V>, subshape: SubShape| {
            let stays = match other == self.id {
                true => subshape != self.subshape,
                false => stays_with(&around.state.bodies[other], &around.state.bodies[self.id]),
            };
            let has_same_mover = query.second_part(subshape) == self.query.second_part(self.subshape);
            if stays && has_same_mover && query.reaches(0, subshape, point, reach) {
                // Both sides of a thin wall are near another, but a contact knows which it is on.
                let (pair, ranked) = around.in_rank_order([other, id], query, subshape);
                let side = around.state.record(pair).and_then(|known| {
                    Some(known.contacts.iter().find(|it| it.subshape == ranked)?.normal * known.sign_for(id))
                });
                let query = side.map_or(*query, |it| query.touching_along(it));
                neighbours.push(Self::new(other, &query, subshape, within));
            }
        };
        // Ground may have countless bodies on it, and can catch only on the joins within one.
        match around.state.bodies[id].is_movable() {
            true => around.for_touching(id, within, visit),
            false => around.for_touching_parts([self.id, id], within, visit),
        }
        neighbours
    }

    /// Those of some `choices` of normal that no neighbour buries. If the piece is buried altogether, they are
    /// those that are exposed beside it, or else of its own faces.
    pub fn exposed(&self, choices: &[V], neighbours: &[Self]) -> Normals<V> {
        let is_open =
            |normal: V, choices: &[V]| !neighbours.iter().any(|it| it.buries(self, normal, choices));
        let is_exposed = |normal: V| is_open(normal, choices);
        let is_beside = |normal: V| {
            neighbours.iter().any(|it| it.distance(normal) < SAME_NORMAL && is_open(normal, &it.normals))
        };
        let is_own = |normal: V| self.query.first_has_face(self.subshape, normal);
        let tests: [&dyn Fn(V) -> bool; 3] = [&is_exposed, &is_beside, &is_own];
        let mut passing =
            tests.into_iter().map(|test| choices.iter().copied().filter(|&it| test(it)).collect());
        passing.find(|normals: &Normals<V>| !normals.is_empty()).unwrap_or_default()
    }

    /// If body `id` meets it along a `normal` that is buried: the exposed one that least hinders the body.
    pub fn instead_of(&self, normal: V, around: Surroundings<'a, V>, id: BodyId, within: f64) -> Option<V> {
        let is_same = |one: V, other: V| (one - other).length() < SAME_NORMAL;
        let is_plain = self.normals.iter().all(|&own| is_same(own, normal));
        if is_plain && self.query.first_has_face(self.subshape, normal) {
            return None;
        }
        let (neighbours, mut choices) =
            (self.neighbours(around, id, normal, within), Normals::from_elem(normal, 1));
        // A neighbour lends the normal of a plane that this piece does not rise above.
        let lent = neighbours.iter().flat_map(|it| {
            it.normals
                .iter()
                .filter(move |&&plane| self.gap_along(plane) >= it.gap_along(plane) - self.leeway())
        });
        for &other in self.normals.iter().chain(lent) {
            // The far side of a thin wall is near too.
            let is_new = !is_same(other, -normal) && !choices.iter().any(|&known| is_same(known, other));
            choices.extend((is_new && self.gap_along(other) >= -within).then_some(other));
        }
        let exposed = self.exposed(&choices, &neighbours);
        if let Some(&flush) = exposed.iter().find(|other| other.dot(normal) > FLUSH) {
            return (flush != normal).then_some(flush);
        }
        let arm = self.query.contact_point(self.subshape, normal) - self.query.origin();
        let opening = |normal: &V| self.query.opening_at(arm, *normal);
        let exposed = if exposed.is_empty() { choices } else { exposed };
        exposed.into_iter().max_by(|a, b| opening(a).total_cmp(&opening(b)))
    }
}

/// Whether `other` can make one surface with `solid`. What may move away covers nothing that stays.
fn stays_with<V: Vector>(other: &RigidBody<V>, solid: &RigidBody<V>) -> bool {
    let moves_alike = other.path.velocity == solid.path.velocity && !other.spins() && !solid.spins();
    solid.is_movable() || (!other.is_movable() && moves_alike)
}

/// The normal of a meeting, taken from the surface as a whole.
#[inline]
pub(crate) fn normal_of<V: Vector>(
    around: Surroundings<'_, V>,
    pair: [BodyId; 2],
    meeting: &Meeting<V>,
) -> V {
    let (Surroundings { state, now, .. }, bodies) = (around, around.state.bodies.pair(pair));
    // What tumbles through the air is level with another piece only by chance.
    let has_joins = |solid: &RigidBody<V>| {
        !(solid.is_ball() || solid.is_wall() || (solid.is_movable() && solid.spins() && !solid.supported))
    };
    let may_catch = [0, 1].map(|side| match (bodies[side], bodies[1 - side]) {
        (body, solid) if solid.collider.has_parts() => !body.is_wall(),
        (body, solid) => body.is_movable() && has_joins(solid),
    });
    if may_catch == [false; 2] {
        return meeting.normal;
    }
    let query = state.query(pair, now);
    let (leeway, depth) =
        (CORNER_ROUNDINGS * query.rounding.distance, Tolerances::of(state, pair, &query).depth);
    // A flat side that rests glides over whatever lies within its allowed depth. Anything else is exact, unless
    // it has yet to come out of something that it sank into.
    let rests = bodies.iter().any(|body| body.supported && body.is_movable());
    let is_at_rim = || {
        query.corner_normals(meeting.subshape, depth.max(leeway)).len() > 1
            || (query.has_parts() && !query.is_flat(meeting.subshape))
    };
    let within = if rests && query.is_sharp(meeting.subshape) {
        depth.max(leeway)
    } else if rests || meeting.already || is_at_rim() {
        leeway + around.sinking(pair).min(depth)
    } else {
        return meeting.normal;
    };
    let better = (0..2).filter(|&side| may_catch[side]).find_map(|side| {
        let (solid, id, sign) = (pair[1 - side], pair[side], [-1.0, 1.0][side]);
        let subshape = if side == 0 { query.swapped(meeting.subshape) } else { meeting.subshape };
        let piece = Piece::new(solid, &state.query([solid, id], now), subshape, within);
        Some(piece.instead_of(meeting.normal * sign, around, id, within)? * sign)
    });
    better.unwrap_or(meeting.normal)
}

/// The normal of a sub-shape that a body has slid onto, if it is level with one that bears its weight.
pub(crate) fn slides_onto<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    subshape: SubShape,
    now: f64,
) -> Option<V> {
    let query = state.query(pair, now);
    let tolerances = Tolerances::of(state, pair, &query);
    // A body that has only reached the edge is not on it yet.
    let [normal] = query.corner_normals(subshape, tolerances.depth)[..] else {
        return None;
    };
    let is_level = |(id, sign): (BodyId, f64)| {
        let mut resting = state.contacts.of_body(id).filter(|beside| beside.open == Some(Open::Rest));
        state.bodies[id].is_movable()
            && resting.any(|beside| {
                let bearing =
                    beside.contacts.iter().filter(|it| it.footing == Footing::Flat && it.force != V::ZERO);
                bearing.into_iter().any(|it| it.normal.dot(normal) * sign * beside.sign_for(id) > 1.0 - LEVEL)
            })
    };
    let slides = query.relative.velocity.dot(normal).abs() <= tolerances.rest_speed;
    (slides && state.is_solid_along(pair, normal) && pair.into_iter().zip([-1.0, 1.0]).any(is_level))
        .then_some(normal)
}

/// Whether a pair that turns, and meets along `normal` at a `speed`, has only come to the next piece of a surface
/// that it rests on. Its points there close a little too, since they are followed only solve by solve.
pub(crate) fn crosses_join<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    normal: V,
    speed: f64,
    now: f64,
) -> bool {
    let sides = [(pair, -normal), ([pair[1], pair[0]], normal)];
    sides.into_iter().filter(|([id, _], _)| state.bodies[*id].is_movable()).any(|([id, solid], towards)| {
        let is_of_surface = |other: BodyId| {
            other == solid || !(state.bodies[other].is_movable() || state.bodies[solid].is_movable())
        };
        state.contacts.of_body(id).filter(|known| is_of_surface(known.other(id))).any(|known| {
            let mut points = known.contacts.iter().filter(|it| it.footing == Footing::Point);
            points.any(|it| {
                is_level(&state.query(known.bodies, now), it, towards * known.sign_for(id))
                    && !bounces(state, known.bodies, it, speed, now)
            })
        })
    })
}

/// Whether the plane with this `normal` is the one that a turning `contact` is on. A rounded body may have begun
/// to go round the rim of its piece.
fn is_level<V: Vector>(query: &PairQuery<'_, V>, contact: &Contact<V>, normal: V) -> bool {
    let (cosine, radius) = (contact.normal.dot(normal), query.radius(contact.subshape));
    let is_round_rim = || {
        (1.0 - cosine) * radius < contact.depth
            && query.gap_along(contact.subshape, normal, 0.0).abs() < contact.depth
    };
    cosine > FLUSH || (radius > contact.depth && is_round_rim())
}

/// The other sub-shapes of a turning pair that carry on the surface that a `contact` is leaving, with their normals.
pub(crate) fn successors<V: Vector>(
    around: Surroundings<'_, V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
) -> SmallVec<[(SubShape, V); 2]> {
    let (query, mut found) = (around.state.query(pair, around.now), SmallVec::new());
    let is_known = |subshape: SubShape| {
        let known = around.state.record(pair);
        known.is_some_and(|it| {
            it.passing.contains(&subshape) || it.contacts.iter().any(|it| it.subshape == subshape)
        })
    };
    let within = HANDED_ON * contact.depth;
    query.for_subshapes_near(0.0, 0.0, within, |subshape| {
        let touch = (!is_known(subshape)).then(|| query.separation(subshape, 0.0));
        let opening =
            |normal: V| query.opening_at(query.contact_point(subshape, normal) - query.origin(), normal);
        let goes_on = |it: &Separation<V>| {
            it.gap.abs() <= within
                && is_level(&query, contact, it.normal)
                && !bounces(around.state, pair, contact, opening(it.normal), around.now)
        };
        found.extend(touch.filter(goes_on).map(|it| (subshape, it.normal)));
    });
    found
}
