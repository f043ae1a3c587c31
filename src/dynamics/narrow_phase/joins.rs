//! Ghost collisions: flush pieces act as one surface, and nothing catches on the join between them.
//!
//! This looks at a third body, so it is asked when an event comes up, never in a prediction.

use smallvec::SmallVec;

use super::prediction::Meeting;
use super::tolerances::Tolerances;
use crate::broad_phase::{Bounds, BroadPhase};
use crate::dynamics::state::{BodyId, Footing, Open, State, Turning};
use crate::geometry::{Collider, Normals, PairQuery, Path, Separation, SubShape, Vector, VectorExt};

/// Normals whose dot product is this near 1 are the same but for rounding.
const SAME_DIRECTION: f64 = 1e-14;

/// A touch of corners is found a rounding deep on one face, when on a steeper one it may be this many.
const CORNER_ROUNDINGS: f64 = 64.0;

/// A face is probed along itself, tilted outwards by this angle in radians: far more than rounding,
/// and less than any kink that matters.
const PROBE_TILT: f64 = 1e-6;

/// A piece can cover a face only this many depths from where the face is met: one for the body's sinking,
/// and one for the gap between the pieces.
const COVER_REACH: f64 = 2.0;

/// A convex solid, or one edge of a concave one.
type Piece = (BodyId, SubShape);

/// The solids around the bodies at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a, V: Vector> {
    pub state: &'a State<V>,
    pub broad_phase: &'a BroadPhase<V>,
    pub now: f64,
}

impl<V: Vector> Surroundings<'_, V> {
    /// Visits each sub-shape of each solid that is `within` a distance of a body, in rank order. The
    /// query has the solid first, so that its normals point at the body.
    pub fn for_touching(
        &self,
        id: BodyId,
        within: f64,
        mut visit: impl FnMut(BodyId, &PairQuery<'_, V>, SubShape),
    ) {
        let (Self { state, now, .. }, mut nearby) = (*self, Vec::new());
        let (bodies, body) = (&state.bodies, &state.bodies[id]);
        let reach = body.collider.bounds().moved(body.path_from(now).position).grown(within);
        self.broad_phase.query(&Bounds::around(&reach), &mut nearby);
        nearby.extend((0..).zip(bodies.all()).take_while(|(_, body)| body.is_wall()).map(|(wall, _)| wall));
        nearby.retain(|&other| {
            other != id && state.interact([other, id]) && !body.passes_through(&bodies[other])
        });
        nearby.sort_unstable_by_key(|&other| bodies[other].rank);
        nearby.dedup();
        for other in nearby {
            let query = state.query([other, id], now);
            query.for_subshapes_near(0.0, 0.0, within, |subshape| {
                if query.separation(subshape, 0.0).gap <= within {
                    visit(other, &query, subshape);
                }
            });
        }
    }

    /// The normal of a meeting, taken from the surface as a whole.
    #[inline]
    pub fn normal_of(&self, pair: [BodyId; 2], meeting: &Meeting<V>) -> V {
        let bodies = self.state.bodies.pair(pair);
        if bodies.iter().all(|body| body.is_ball()) || bodies.iter().any(|body| body.is_wall()) {
            return meeting.normal;
        }
        let query = self.state.query(pair, self.now);
        let (leeway, depth) =
            (CORNER_ROUNDINGS * query.rounding.distance, Tolerances::of(self.state, pair, &query).depth);
        // A body that rests glides over whatever lies within its allowed depth. One that is free is exact,
        // unless it has yet to come out of something that it sank into.
        let within = if bodies.iter().any(|body| body.supported && body.is_movable()) {
            depth.max(leeway)
        } else if meeting.already || query.corner_normals(meeting.subshape, depth.max(leeway)).len() > 1 {
            leeway + self.sinking(pair).min(depth)
        } else {
            return meeting.normal;
        };
        let sides = pair.into_iter().zip([-1.0, 1.0]).filter(|&(id, _)| self.state.bodies[id].is_movable());
        let mut better = sides.filter_map(|(id, sign)| {
            let piece = (pair[usize::from(sign < 0.0)], meeting.subshape);
            let (query, normal) = (self.state.query([piece.0, id], self.now), meeting.normal * sign);
            let mut faces = query.corner_normals(piece.1, within);
            // The far side of a thin wall is near too.
            faces.retain(|face| face.dot(normal) > SAME_DIRECTION - 1.0);
            let found = match faces.len() {
                2.. => self.instead_of_buried_face(id, piece, &query, normal, faces, within),
                _ => self.instead_of_buried_corner(id, piece, &query, normal, within),
            };
            Some(found? * sign)
        });
        better.next().unwrap_or(meeting.normal)
    }

    /// Twice the greatest depth to which either body is inside anything.
    pub fn sinking(&self, pair: [BodyId; 2]) -> f64 {
        let mut deepest: f64 = 0.0;
        for id in pair.into_iter().filter(|&id| self.state.bodies[id].is_movable()) {
            self.for_touching(id, 0.0, |_, query, subshape| {
                deepest = deepest.max(-query.separation(subshape, 0.0).gap)
            });
        }
        2.0 * deepest
    }

    /// If `other` makes one surface with `piece`, the normals of the planes that part them. What may move
    /// away covers nothing that stays.
    fn join(&self, other: Piece, piece: Piece, within: f64) -> Option<Normals<V>> {
        let bodies = self.state.bodies.pair([other.0, piece.0]);
        let moves_away = bodies[0].is_movable()
            || bodies[0].path.velocity != bodies[1].path.velocity
            || (other.0 != piece.0 && bodies.iter().any(|body| body.turning == Turning::Spinning));
        if other == piece || (moves_away && !bodies[1].is_movable()) {
            return None;
        }
        // Two outlines or walls are taken to adjoin, as both touch the same body.
        if bodies.iter().all(|body| body.collider.is_concave() || body.is_wall()) {
            return Some(Normals::new());
        }
        let subshape = if bodies[0].collider.is_concave() { other.1 } else { piece.1 };
        let query = self.state.query([other.0, piece.0], self.now);
        (query.separation(subshape, 0.0).gap <= within).then(|| query.corner_normals(subshape, within))
    }

    /// Whether a piece comes `within` a distance of a point.
    fn reaches(&self, (id, subshape): Piece, point: V, within: f64) -> bool {
        let (body, dot) = (&self.state.bodies[id], Collider::default());
        let [at, point] =
            [body.path_from(self.now).position, point].map(|place| Path::straight(place, V::ZERO));
        let query =
            PairQuery::between(self.state.bodies.posed(id, self.now), at, (&dot).into(), point, [0.0; 2]);
        query.separation(subshape, 0.0).gap <= within + query.rounding.distance
    }

    /// Of the `faces` that meet where a body touches a `piece`, those that no other piece covers there.
    pub fn exposed(&self, id: BodyId, piece: Piece, faces: &[V], within: f64) -> Normals<V> {
        // Close up, each other piece is the cone behind its own faces.
        let (mut cones, mut flats) = (SmallVec::<[(Piece, [Normals<V>; 2]); 4]>::new(), Normals::new());
        self.for_touching(id, within, |other, query, subshape| {
            if let Some(join) = self.join((other, subshape), piece, within) {
                let cone = query.corner_normals(subshape, within);
                flats.extend(
                    cone.iter()
                        .copied()
                        .filter(|&face| cone.len() == 1 && query.first_has_face(subshape, face)),
                );
                cones.push(((other, subshape), [cone, join]));
            }
        });
        if cones.is_empty() {
            return faces.into();
        }
        let own = self.state.query([piece.0, id], self.now);
        let is_covered = |face: V, way: V| {
            let probe = way + face * PROBE_TILT;
            // In 3D a piece may stand to one side of the probe, further along the same edge.
            let is_aside = |plane: &V| plane.dot(face).abs() + plane.dot(way).abs() < PROBE_TILT;
            cones.iter().any(|(other, [cone, join])| {
                cone.iter().all(|side| side.dot(probe) < -0.5 * PROBE_TILT)
                    && !join.iter().any(is_aside)
                    && self.reaches(*other, own.contact_point(piece.1, face), COVER_REACH * within)
            })
        };
        let is_exposed = |&face: &V| {
            let away_from =
                |other: &V| (face * other.dot(face) - *other).direction().filter(|_| *other != face);
            let inwards = faces.iter().filter_map(away_from).fold(V::ZERO, |sum, way| sum + way);
            let is_open = faces.iter().filter_map(away_from).all(|way| way.dot(inwards) > PROBE_TILT);
            match inwards.direction().filter(|_| is_open) {
                Some(way) => !is_covered(face, way),
                // It is so small that other faces are near on both sides, and it is covered if either is.
                None => !faces.iter().filter_map(away_from).any(|way| is_covered(face, way)),
            }
        };
        // If the body has no way out along any face, it meets a flat beside the piece, or one of its own.
        let is_beside = |face: &V| flats.iter().any(|flat| flat.dot(*face) > 1.0 - SAME_DIRECTION);
        let is_own = |face: &V| own.first_has_face(piece.1, *face);
        let tests: [&dyn Fn(&V) -> bool; 3] = [&is_exposed, &is_beside, &is_own];
        let passing =
            tests.into_iter().map(|test| faces.iter().copied().filter(test).collect::<Normals<V>>());
        passing.into_iter().find(|faces| !faces.is_empty()).unwrap_or_default()
    }

    /// Where several `faces` meet, if the one that was met is covered: the exposed one that least hinders the body.
    fn instead_of_buried_face(
        &self,
        id: BodyId,
        piece: Piece,
        query: &PairQuery<'_, V>,
        normal: V,
        mut faces: Normals<V>,
        within: f64,
    ) -> Option<V> {
        let exposed = self.exposed(id, piece, &faces, within);
        if exposed.iter().any(|face| face.dot(normal) > 1.0 - SAME_DIRECTION) {
            return None;
        }
        let arm = if query.turns() { query.contact_point(piece.1, normal) - query.origin() } else { V::ZERO };
        let opening = |face: &V| query.opening_at(arm, *face);
        faces.retain(|face| opening(face) > opening(&normal) + query.rounding.speed);
        (if exposed.is_empty() { faces } else { exposed })
            .into_iter()
            .max_by(|a, b| opening(a).total_cmp(&opening(b)))
    }

    /// A body that has sunk into a flat meets the corner of the next piece. If that piece lies behind the
    /// flat, this gives the flat's normal; if it rises from it, that of its own face.
    fn instead_of_buried_corner(
        &self,
        id: BodyId,
        piece: Piece,
        query: &PairQuery<'_, V>,
        normal: V,
        within: f64,
    ) -> Option<V> {
        let is_on_face = if query.is_sharp(piece.1) {
            query.first_has_face(piece.1, normal)
        } else {
            query.is_flat(piece.1)
        };
        // A piece that tumbles is level with another only by chance.
        let body = &self.state.bodies[piece.0];
        if is_on_face || body.is_ball() || (body.is_movable() && body.turning == Turning::Spinning) {
            return None;
        }
        let (gap, leeway) = (query.separation(piece.1, 0.0).gap, CORNER_ROUNDINGS * query.rounding.distance);
        let mut found = None;
        self.for_touching(id, within, |other, beside, subshape| {
            let Some(flat) = found.is_none().then(|| face_near(beside, subshape, normal, within)).flatten()
            else {
                return;
            };
            if query.gap_along(piece.1, flat.normal, 0.0) >= (flat.gap - leeway).max(-within) {
                found = Some(flat.normal);
            } else if flat.gap < gap - leeway && self.join((other, subshape), piece, leeway).is_some() {
                let level = |face: &V| face.dot(flat.normal);
                found = query
                    .faces_within(piece.1, within)
                    .into_iter()
                    .max_by(|a, b| level(a).total_cmp(&level(b)));
            }
        });
        found
    }
}

/// A flat of a query's first body that the second is on, and that faces more or less along `normal`.
fn face_near<V: Vector>(
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    normal: V,
    within: f64,
) -> Option<Separation<V>> {
    let faces = |flat: &Separation<V>| flat.normal.dot(normal) > 0.0;
    if !query.is_sharp(subshape) {
        return Some(query.separation(subshape, 0.0)).filter(|flat| faces(flat) && query.is_flat(subshape));
    }
    let own =
        query.faces_within(subshape, within).into_iter().filter(|&face| query.first_has_face(subshape, face));
    own.map(|normal| Separation { gap: query.gap_along(subshape, normal, 0.0), normal }).find(faces)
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
                bearing
                    .into_iter()
                    .any(|it| it.normal.dot(normal) * sign * beside.sign_for(id) > 1.0 - SAME_DIRECTION)
            })
    };
    let slides = query.relative.velocity.dot(normal).abs() <= tolerances.rest_speed;
    (slides && pair.into_iter().zip([-1.0, 1.0]).any(is_level)).then_some(normal)
}
