//! A pair has one lasting contact for each normal, however many of its parts share that.
//!
//! The contact's `subshape` is the nearest of them. The others are not swept while it lasts, since they lie
//! behind its plane, and it passes from one to the next with no event in the log.

use super::surroundings::Surroundings;
use crate::dynamics::state::{
    BodyId, Contact, ContactKind, ContactPair, PRECISION, SMALL_DEPTH, State, TOUCHING,
};
use crate::geometry::{
    CORNER_ROUNDINGS, ContactPlane, PairQuery, SAME_FACE, SAME_NORMAL, Separation, SubShape, Vector,
    VectorExt, Witness,
};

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

/// The pair as one sub-shape should see it. A thin wall that rests may have sunk right through a part that none of its
/// `contacts` holds any more. It is still on the side that they show.
#[inline]
pub(crate) fn on_known_side<'a, V: Vector>(
    query: &PairQuery<'a, V>,
    contacts: &[Contact<V>],
    subshape: SubShape,
) -> PairQuery<'a, V> {
    let if_sunk = |contact: &Contact<V>| {
        let sided = query.touching_along(contact.normal);
        let Separation { gap, normal } = sided.separation(subshape, 0.0);
        let is_sunk = (contact.surface - contact.depth..=0.0).contains(&gap);
        (is_sunk && normal.dot(contact.normal) >= SAME_FACE).then_some(sided)
    };
    contacts.iter().filter(|_| query.rounding.margin > 0.0).find_map(if_sunk).unwrap_or(*query)
}

/// Where a contact whose normal may change is at time 0: its nearest part, with that one's gap and the normal.
///
/// `others` are the pair's contacts that are up to date. It leaves a part that still touches only if the plane that it then
/// belongs to holds that part, or the two would meet again at once.
pub(crate) fn follow<'a, V: Vector>(
    around: Surroundings<'a, V>,
    pair: [BodyId; 2],
    query: &PairQuery<'a, V>,
    contact: &Contact<V>,
    others: &[Contact<V>],
) -> Witness<V> {
    let query = query.touching_along(contact.normal);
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
        gap > TOUCHING * contact.depth || plane.holds(contact.subshape)
    };
    nearest.filter(leaves_nothing).unwrap_or(own)
}

/// The normal that a contact has on one sub-shape, as part of the surface as a whole.
fn normal_on<'a, V: Vector>(
    around: Surroundings<'a, V>,
    pair: [BodyId; 2],
    query: &PairQuery<'a, V>,
    contact: &Contact<V>,
    (subshape, found): Witness<V>,
) -> V {
    let (state, old) = (around.state, contact.normal);
    let depth = contact.allowed_depth(contact.is_deep() || state.regime(pair).is_heap());
    if around.is_in_solve() && (found.normal == old || is_above_ground(state, pair, query, contact, subshape))
    {
        return old;
    }
    let is_same_face = |normal: &V| normal.dot(old) >= SAME_FACE;
    let has_jumped = query.turns() && !is_same_face(&found.normal);
    let normal =
        has_jumped.then(|| own_face(query, contact, subshape, depth)).flatten().unwrap_or(found.normal);

    let has_seams = query.has_parts() || (query.turns() && state.has_ground(pair));
    if !has_seams || (around.is_in_solve() && (normal - old).max_norm() <= SAME_NORMAL) {
        return normal;
    }
    let within =
        if around.is_in_solve() { depth } else { around.depth_at_seams(pair, [depth, contact.heap_depth]) };
    let junction = around.junction((pair, query), subshape, normal, within);
    if !junction.is_buried() {
        return normal;
    }
    // A thin wall that left its face could come out behind a neighbour.
    let may_leave = !query.has_sliver() || !is_same_face(&normal);
    let exposed = junction.exposed(|other| may_leave || is_same_face(other));
    exposed.into_iter().min_by(|a, b| b.dot(old).total_cmp(&a.dot(old))).unwrap_or(normal)
}

/// Whether a body that turns has yet to dip below the face of the ground that it rests on. A solve cannot tell until then
/// whether other ground goes on past the rim, since the body is not paired with that.
fn is_above_ground<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    contact: &Contact<V>,
    subshape: SubShape,
) -> bool {
    let is_ground =
        |side: usize| !state.bodies[pair[side]].is_movable() && query.sides()[side].spin.is_none();
    query.turns()
        && (0..2).any(|side| is_ground(side) && query.has_face(side, subshape, contact.normal))
        && query.gap_along(subshape, contact.normal, 0.0) >= contact.surface - PRECISION * contact.depth
}

/// At a corner several normals are as good. This is that of the contact's own face, unless it is more than `depth` deep.
fn own_face<V: Vector>(
    query: &PairQuery<'_, V>,
    contact: &Contact<V>,
    subshape: SubShape,
    depth: f64,
) -> Option<V> {
    let gap = |normal: V| query.gap_along(subshape, normal, 0.0) - contact.surface;
    // The pair may be sunk along that face, and as far apart along another.
    let faces = query.corner_normals(subshape, 2.0 * depth).into_iter();
    let own = faces.filter(|&face| face.dot(contact.normal) >= SAME_FACE && gap(face) >= -depth);
    own.max_by(|&a, &b| gap(a).total_cmp(&gap(b)))
}

/// The part that carries on a contact which has moved away from its own, if any does.
pub(crate) fn next_part<'a, V: Vector>(
    around: Surroundings<'a, V>,
    pair: [BodyId; 2],
    query: &PairQuery<'a, V>,
    contact: &Contact<V>,
) -> Option<SubShape> {
    // It must not end there at once.
    let within = contact.surface + (1.0 - TOUCHING) * contact.depth;
    let (subshape, found) = match contact.kind {
        _ if !query.has_parts() => None,
        ContactKind::Lost => None,
        // Past a sharp corner, a part's own gap may be less than that along the normal.
        ContactKind::Flat if contact.gap(query.relative.position) > within - contact.surface => None,
        ContactKind::Flat => plane_of(query, contact).nearest(within),
        _ => Some(follow(around, pair, query, contact, &[])),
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
