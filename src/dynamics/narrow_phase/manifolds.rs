//! A pair has one lasting contact for each normal, however many of its parts share that.
//!
//! The contact's `subshape` is the nearest of them. The others are not swept while it lasts, since they lie
//! behind its plane, and it passes from one to the next with no event in the log.

use super::surroundings::Surroundings;
use super::tolerances::{SMALL_DEPTH, TOUCHING};
use crate::dynamics::state::{BodyId, Contact, ContactKind, ContactPair, State};
use crate::geometry::{
    CORNER_ROUNDINGS, ContactPlane, Junction, PairQuery, SAME_NORMAL, Separation, SubShape, Vector,
    VectorExt, Witness,
};

/// Normals with a greater dot product than this are of one face, as it turns from solve to solve.
pub(crate) const SAME_FACE: f64 = 0.9;

/// The plane of a contact, with the parts that belong to it.
#[inline]
pub(crate) fn plane_of<'q, V: Vector>(
    query: &'q PairQuery<'q, V>,
    contact: &Contact<V>,
) -> ContactPlane<'q, V> {
    plane_through(query, contact, contact.subshape, contact.normal)
}

/// The same, once it has moved to another part and normal.
#[inline]
pub(super) fn plane_through<'q, V: Vector>(
    query: &'q PairQuery<'q, V>,
    &Contact { surface, depth, kind, .. }: &Contact<V>,
    subshape: SubShape,
    normal: V,
) -> ContactPlane<'q, V> {
    let plane = ContactPlane::new(query, subshape, normal, CORNER_ROUNDINGS * query.rounding.distance);
    match kind {
        ContactKind::Flat | ContactKind::Lost => plane,
        ContactKind::Curved => plane.widened([f64::INFINITY, surface + depth]),
        ContactKind::Turning => plane.widened([surface - SMALL_DEPTH * depth, surface + depth]),
    }
}

/// The place, among a pair's `contacts`, of the first that a sub-shape belongs to.
pub(crate) fn place_of<V: Vector>(
    contacts: &[Contact<V>],
    query: &PairQuery<'_, V>,
    subshape: SubShape,
) -> Option<usize> {
    let holds = |it: &Contact<V>| it.bears() && plane_of(query, it).holds(subshape);
    contacts.iter().position(|it| it.subshape == subshape).or_else(|| contacts.iter().position(holds))
}

/// The contact of a `pair` that a sub-shape belongs to.
pub(crate) fn contact_of<'a, V: Vector>(
    pair: &'a ContactPair<V>,
    query: &PairQuery<'_, V>,
    subshape: SubShape,
) -> Option<&'a Contact<V>> {
    Some(&pair.contacts[place_of(&pair.contacts, query, subshape)?])
}

/// Where a contact whose normal may change is at time 0: its nearest part, with that one's gap and the normal.
pub(crate) fn follow<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    contact: &Contact<V>,
    now: f64,
) -> Witness<V> {
    follow_among(state, pair, query, contact, &[], now)
}

/// The same, among the `others` that the pair has so far. It leaves a part that still touches only if the plane that it then
/// belongs to holds that part, or the two would meet again at once.
pub(super) fn follow_among<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    contact: &Contact<V>,
    others: &[Contact<V>],
    now: f64,
) -> Witness<V> {
    let (query, around) =
        (query.touching_along(contact.normal), Surroundings { state, broad_phase: None, now });
    let on = |(subshape, found): Witness<V>| {
        (
            subshape,
            Separation { normal: normal_on(around, pair, &query, contact, (subshape, found)), ..found },
        )
    };
    let own @ (_, Separation { gap, normal }) =
        on((contact.subshape, query.separation(contact.subshape, 0.0)));
    if !query.has_parts() {
        return own;
    }
    let nearer = gap - CORNER_ROUNDINGS * query.rounding.distance;
    let nearest = plane_through(&query, contact, contact.subshape, normal).nearest(nearer).map(on);
    let leaves_nothing = |&(subshape, Separation { normal, .. }): &Witness<V>| {
        let plane = match place_of(others, &query, subshape) {
            Some(place) => plane_of(&query, &others[place]),
            None => plane_through(&query, contact, subshape, normal),
        };
        gap > contact.surface + TOUCHING * contact.depth || plane.holds(contact.subshape)
    };
    nearest.filter(leaves_nothing).unwrap_or(own)
}

/// The normal that a contact has on one sub-shape. At a corner several are as good, and it keeps its reference face.
fn normal_on<'a, V: Vector>(
    around: Surroundings<'a, V>,
    pair: [BodyId; 2],
    query: &PairQuery<'a, V>,
    contact: &Contact<V>,
    (subshape, found): Witness<V>,
) -> V {
    if found.normal == contact.normal {
        return contact.normal;
    }
    let gap = |normal: V| query.gap_along(subshape, normal, 0.0) - contact.surface;
    let depth = contact.allowed_depth(around.state.regime(pair).is_heap());
    let has_seams = query.has_parts() || (query.turns() && around.state.has_ground(pair));
    let may_be_buried = has_seams && (found.normal - contact.normal).max_norm() > SAME_NORMAL;
    let junction = may_be_buried.then(|| around.junction((pair, query), subshape, found.normal, depth));
    if let Some(junction) = junction.filter(Junction::is_buried) {
        let nearest = |a: &V, b: &V| b.dot(contact.normal).total_cmp(&a.dot(contact.normal));
        return junction.exposed().into_iter().min_by(nearest).unwrap_or(found.normal);
    }
    if !query.turns() || found.normal.dot(contact.normal) >= SAME_FACE {
        return found.normal;
    }
    let faces = query.corner_normals(subshape, depth).into_iter();
    let same = faces.filter(|&face| face.dot(contact.normal) >= SAME_FACE && gap(face) >= -depth);
    same.max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(found.normal)
}

/// The part that carries on a contact which has moved away from its own, if any does.
pub(crate) fn next_part<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    contact: &Contact<V>,
    now: f64,
) -> Option<SubShape> {
    // It must not end there at once.
    let within = contact.surface + (1.0 - TOUCHING) * contact.depth;
    let (subshape, found) = match contact.kind {
        _ if !query.has_parts() => None,
        ContactKind::Lost => None,
        ContactKind::Flat => plane_of(query, contact).nearest(within),
        _ => Some(follow(state, pair, query, contact, now)),
    }?;
    (found.gap <= within).then_some(subshape)
}

/// The same for one that has just slid over the edge of its face: of the parts that it is over, that which reaches
/// farthest ahead.
pub(crate) fn part_ahead<V: Vector>(query: &PairQuery<'_, V>, contact: &Contact<V>) -> Option<SubShape> {
    if !query.has_parts() {
        return None;
    }
    let plane = plane_of(query, contact);
    let height = plane.gap(contact.subshape);
    let mut others = Vec::from_iter(
        plane
            .others(0.0, height.max(0.0))
            .into_iter()
            .map(|it| (query.gap_along(it, query.relative.velocity, 0.0), it)),
    );
    others.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    // An edge is passed by a whole rounding, and inside a sharp corner the gap rises before the edge.
    let is_over = |&subshape: &SubShape| {
        let height =
            if query.is_sharp(subshape) { plane.gap(subshape).max(0.0) } else { plane.gap(subshape) };
        query.separation(subshape, 0.0).gap <= height + 0.5 * query.rounding.distance
    };
    others.into_iter().map(|(_, subshape)| subshape).find(is_over)
}
