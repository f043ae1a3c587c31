//! The points of a contact that turns. They are kept while the pair has hardly moved, and else found anew.

use smallvec::SmallVec;

use super::manifolds::{follow, place_of, plane_through};
use super::surroundings::Surroundings;
use crate::dynamics::state::{
    BodyId, Contact, ManifoldPoint, PRECISION, Placement, ReferenceFrame, SMALL_DEPTH, State, Tolerances,
};
use crate::geometry::{Collider, ContactPoint, Manifold, PairQuery, Separation, Vector, manifold, reduce};

type Points<V> = SmallVec<[ManifoldPoint<V>; 2]>;

/// Brings a turning pair's `contacts` up to date. Those that have come to share a plane become one.
#[inline]
pub(super) fn measure_points<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contacts: &mut Vec<Contact<V>>,
    placement: &Placement<'_, V>,
    now: f64,
) {
    if !contacts
        .iter_mut()
        .fold(true, |all, contact| move_points(contact, placement, state.clock.start() + now) & all)
    {
        find_contacts(state, pair, contacts, placement, now);
    }
    // A point that rises by no more than a soft contact gives is not lifted.
    let risen = if state.regime(pair).is_stepped() { SMALL_DEPTH } else { PRECISION };
    for Contact { points, depth, .. } in contacts {
        points
            .iter_mut()
            .for_each(|point| point.is_lifted |= point.gap > risen * *depth && point.force == V::ZERO);
    }
}

/// Moves a contact's points with its bodies, and says whether they still stand for it: whether neither body has moved by more
/// than a small depth, as the other sees it.
#[inline]
fn move_points<V: Vector>(contact: &mut Contact<V>, placement: &Placement<'_, V>, time: f64) -> bool {
    contact.offset = placement.offset;
    let Some(frame) = &mut contact.frame else { return false };
    frame.measured = [frame.drift(placement), time];
    contact.normal = frame.normal_at(placement).unwrap_or(contact.normal);
    for point in &mut contact.points {
        (point.arm, point.gap) = frame.locate(point, contact.normal, placement);
    }
    frame.normal.is_some() && !frame.is_stale && frame.measured[0] <= SMALL_DEPTH * contact.depth
}

fn find_contacts<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contacts: &mut Vec<Contact<V>>,
    placement: &Placement<'_, V>,
    now: f64,
) {
    let (query, mut done) = (state.query(pair, now), 0);
    while done < contacts.len() {
        let (subshape, Separation { gap, normal }) =
            follow(Surroundings::in_solve(state, now), pair, &query, &contacts[done], &contacts[..done]);
        if let Some(heir) = place_of(&contacts[..done], &query, subshape) {
            let merged = contacts.remove(done);
            warm_start(&mut contacts[heir].points, &merged.points, merged.depth);
            contacts[heir].wedged |= merged.wedged;
            continue;
        }
        let contact = &mut contacts[done];
        (contact.subshape, contact.normal) = (subshape, normal);
        let height = true_gap(&query, contact, gap, state.regime(pair).is_heap()) - contact.surface;
        let frame = reference_frame(&query, contact, placement, [height, state.clock.start() + now]);
        // A corner that has only now come into the manifold has yet to land, however near it is.
        let rest_speed = Tolerances::of(state, pair, &query).rest_speed;
        let lands = |arm: V| contact.frame.is_some() && -query.opening_at(arm, normal) > rest_speed;
        let anchored = |found: &ContactPoint<V>| {
            let point = anchored(found, &frame, contact, placement);
            ManifoldPoint { is_lifted: lands(point.arm), ..point }
        };
        let mut points: Points<V> = corners(&query, contact, gap).iter().map(anchored).collect();
        warm_start(&mut points, &contact.points, contact.depth);
        let least_gap = points.iter().map(|point| point.gap).fold(height, f64::min);
        (contact.points, contact.frame, done) =
            (points, Some(ReferenceFrame { least_gap, ..frame }), done + 1);
    }
}

/// The gap by which a contact ends, given the one that it has on its own side.
fn true_gap<V: Vector>(query: &PairQuery<'_, V>, contact: &Contact<V>, own: f64, is_in_heap: bool) -> f64 {
    let Contact { subshape, surface, depth, .. } = *contact;
    // A thin wall may have slid off a sharp corner, to a face that looks back. It cannot have sunk through to that face
    // by more than it is deep.
    let either = query.has_sliver().then(|| query.separation(subshape, 0.0).gap);
    let gap = either.filter(|gap| gap - surface > (own - surface).abs() + PRECISION * depth).unwrap_or(own);
    // Past edges that are nearly parallel, the gap along the best axis can leap. The true distance cannot.
    let may_leap = V::DIM == 3 && gap - surface > SMALL_DEPTH * depth && !is_in_heap;
    if may_leap { gap.max(query.distance_of(subshape, 0.0).gap - query.rounding.margin) } else { gap }
}

/// The corners of a contact's patch: four at most of those that are near, and as many of those that are not. Once the pair
/// is apart, none is nearer than the true `gap`, so that nothing bears on a face which it has slid off.
fn corners<V: Vector>(query: &PairQuery<'_, V>, contact: &Contact<V>, gap: f64) -> Manifold<V> {
    let (plane, depth) = (plane_through(query, contact, contact.subshape, contact.normal), contact.depth);
    let mut near = manifold(&plane, PRECISION * depth, depth);
    let lack = gap - near.iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
    if gap > 0.0 && lack > PRECISION * depth {
        near.iter_mut().for_each(|point| point.gap += lack);
    }
    if near.len() <= 2 {
        return near;
    }
    let (level, mut far) = (contact.surface + depth, Manifold::new());
    near.retain(|point| {
        far.extend((point.gap > level).then_some(*point));
        point.gap <= level
    });
    reduce(&mut near, contact.normal);
    reduce(&mut far, contact.normal);
    near.extend(far);
    near
}

/// The reference body is one that has a face across the normal, or else one that is sharp there. The larger is tried first.
fn reference_frame<V: Vector>(
    query: &PairQuery<'_, V>,
    contact: &Contact<V>,
    placement: &Placement<'_, V>,
    [gap, time]: [f64; 2],
) -> ReferenceFrame<V> {
    let colliders = query.sides().map(|side| side.collider);
    let spreads = colliders.map(|collider| match collider {
        Collider::Ball(_) => 0.0,
        Collider::Wall(_) => f64::INFINITY,
        Collider::Turning { reach, .. } => *reach,
        _ => collider.bounds().min.length().max(collider.bounds().max.length()) * (V::DIM as f64).sqrt(),
    });
    let viewer = usize::from(spreads[1] > spreads[0]);
    let radius = |side: usize| colliders[side].unturned().radius(query.part_of(side, contact.subshape));
    let sides = [viewer, 1 - viewer].into_iter();
    let carrier = (sides.clone().find(|&side| query.has_face(side, contact.subshape, contact.normal)))
        .or_else(|| sides.clone().find(|&side| radius(side) == 0.0));
    ReferenceFrame {
        side: carrier.unwrap_or(viewer),
        normal: carrier.map(|side| placement.rotations[side].undo(contact.normal)),
        gap,
        least_gap: gap,
        viewer,
        view: placement.view_from(viewer),
        spread: spreads[1 - viewer],
        measured: [0.0, time],
        is_stale: false,
    }
}

/// A point that has been `found`, fixed in the incident body.
fn anchored<V: Vector>(
    found: &ContactPoint<V>,
    frame: &ReferenceFrame<V>,
    contact: &Contact<V>,
    placement: &Placement<'_, V>,
) -> ManifoldPoint<V> {
    let (incident, up) = (1 - frame.side, contact.normal * [1.0, -1.0][frame.side]);
    let (core, centres) = (found.core(incident, contact.normal), [V::ZERO, placement.offset]);
    let (gap, radius) = (found.gap - contact.surface, found.radii[incident]);
    ManifoldPoint {
        arm: core - up * radius,
        gap,
        anchor: placement.rotations[incident].undo(core - centres[incident]),
        radius,
        height: (core - centres[frame.side]).dot(up) - gap,
        feature: found.feature,
        ..ManifoldPoint::default()
    }
}

/// Gives the force of each `old` point that has landed to the `new` one with the same features, or else to the nearest.
/// That one has then landed too. Points more than `depth` apart take no part.
fn warm_start<V: Vector>(new: &mut [ManifoldPoint<V>], old: &[ManifoldPoint<V>], depth: f64) {
    for old in old.iter().filter(|old| !old.is_lifted) {
        let level = old.gap.max(0.0) + PRECISION * depth;
        let key = |new: &ManifoldPoint<V>| (new.feature != old.feature, (new.arm - old.arm).length_squared());
        let touching =
            new.iter_mut().filter(|new| new.gap <= if new.feature == old.feature { depth } else { level });
        if let Some(new) = touching.min_by(|a, b| key(a).0.cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)))
        {
            (new.force, new.torque, new.is_lifted) = (new.force + old.force, new.torque + old.torque, false);
        }
    }
}
