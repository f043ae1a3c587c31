//! One lasting contact: how it is made and measured, and what next happens to it.

use smallvec::smallvec;

use super::manifolds::follow;
use super::points::measure_points;
use super::prediction::{Change, Delayed, Meeting};
use super::surroundings::Surroundings;
use crate::dynamics::state::{
    BodyId, Contact, ContactKind, ContactPair, LEAST_SINKING, ManifoldPoint, Placement, Regime, SINK_DEPTH,
    SMALL_DEPTH, State, Tolerances,
};
use crate::dynamics::work;
use crate::geometry::{PairQuery, Path, SAME_NORMAL, Separation, SubShape, Vector, VectorExt, fall_time};

/// A contact along `normal`, with no force yet. A pair that is too deep even for a heap is held where it is.
pub(crate) fn new_contact<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    subshape: SubShape,
    normal: V,
) -> Contact<V> {
    let Tolerances { depth, heap_depth, .. } = Tolerances::of(state, pair, query);
    // A thin wall has its margin once it rests, so the `query` may lack it yet. It sinks by no more, even in a heap.
    let margin = if query.has_turning_sliver() { state.margin(pair) } else { 0.0 };
    let heap_depth = if margin > 0.0 { depth } else { heap_depth };
    let padded = if query.turns() {
        query.separation(subshape, 0.0).gap
    } else {
        query.gap_along(subshape, normal, 0.0)
    };
    let gap = padded + query.rounding.margin;
    let surface = if gap < -heap_depth { gap } else { 0.0 };
    // A normal that was taken from a flush neighbour is that of the flat surface that the two make.
    let is_borrowed = || (query.separation(subshape, 0.0).normal - normal).max_norm() > SAME_NORMAL;
    let kind = if query.turns() {
        ContactKind::Turning
    } else if !query.is_between_balls() && (query.is_flat(subshape) || is_borrowed()) {
        ContactKind::Flat
    } else {
        ContactKind::Curved
    };

    // What has sunk deeper in a heap must come out again.
    let first_gap =
        if gap - surface < -depth { (SMALL_DEPTH - 1.0) * depth } else { (gap - surface).min(0.0) };
    let (offset, (frame, solved_at, wedged, slide_offs, stops, carried)) =
        (query.relative.position, Default::default());
    Contact {
        subshape,
        kind,
        normal,
        reach: offset.dot(normal) - gap + surface,
        offset,
        points: smallvec![ManifoldPoint { gap: gap - surface, ..ManifoldPoint::default() }],
        frame,
        surface: surface - margin,
        first_gap,
        depth,
        heap_depth,
        may_sink: query.turns() || !(query.has_sliver() && state.may_cross(pair, heap_depth)),
        solved_at,
        wedged,
        slide_offs,
        stops,
        carried,
    }
}

/// Brings the normals and the points of a pair's `contacts` up to date.
#[inline]
pub(crate) fn measure<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contacts: &mut Vec<Contact<V>>,
    placement: &Placement<'_, V>,
    now: f64,
) {
    if contacts.first().is_some_and(Contact::turns) {
        return measure_points(state, pair, contacts, placement, now);
    }
    let offset = placement.offset;
    for index in 0..contacts.len() {
        if contacts[index].kind == ContactKind::Curved {
            match state.bodies.pair(pair).iter().all(|body| body.is_ball()) {
                true => contacts[index].normal = offset.direction().unwrap_or(contacts[index].normal),
                false => follow_curve(state, pair, contacts, index, now),
            }
        }
        let contact = &mut contacts[index];
        (contact.offset, contact.points[0].gap, contact.points[0].is_lifted) =
            (offset, contact.gap(offset), false);
    }
}

fn follow_curve<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contacts: &mut [Contact<V>],
    index: usize,
    now: f64,
) {
    let query = state.query(pair, now);
    let (nearest, Separation { gap, normal }) =
        follow(Surroundings::in_solve(state, now), pair, &query, &contacts[index], &[]);
    if contacts.iter().all(|known| known.subshape != nearest) {
        contacts[index].subshape = nearest;
    }
    let contact = &mut contacts[index];
    contact.kind = if query.is_flat(contact.subshape) { ContactKind::Flat } else { ContactKind::Curved };
    (contact.normal, contact.reach) = (normal, query.relative.position.dot(normal) - gap + contact.surface);
}

/// Whether a contact over a curve surely lasts for `duration`, and does not sink too far. `path` is that of the second body.
#[inline]
pub(super) fn curved_contact_persists<V: Vector>(
    contact: &Contact<V>,
    regime: Regime,
    path: &Path<V>,
    duration: f64,
) -> bool {
    let (allowed, point) = (contact.allowed_depth(regime.is_heap()), &contact.points[0]);
    let fall = |motion: V| (-motion.dot(contact.normal)).max(0.0);
    let sinking = (fall(path.velocity) + fall(path.acceleration) * duration) * duration;
    cannot_separate(contact, allowed, path, duration)
        && !point.slips
        && sinking < contact.gap(path.position) + contact.sinking_limit(allowed)
}

/// In a heap, the next solve ends a contact that has drifted only a little too far.
#[inline]
fn cannot_separate<V: Vector>(contact: &Contact<V>, allowed: f64, path: &Path<V>, duration: f64) -> bool {
    let speed = path.velocity.length() + path.acceleration.sum_norm() * duration;
    let travel = (path.position - contact.offset).sum_norm() + speed * duration;
    contact.kind == ContactKind::Curved && contact.points[0].gap + travel < SINK_DEPTH * allowed
}

/// What comes next for a contact that does not turn.
pub(super) fn next_of_contact<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    query: &PairQuery<'_, V>,
) -> Option<Delayed<V>> {
    let Contact { subshape, kind, normal, surface, depth, .. } = *contact;
    let (path, allowed) = (&query.relative, contact.allowed_depth(state.regime(pair).is_heap()));
    let (rate, acceleration) = (path.velocity.dot(normal), path.acceleration.dot(normal));

    let room = (contact.gap(path.position) + contact.sinking_limit(allowed)).max(LEAST_SINKING * depth);
    let sinks = contact.bears().then(|| fall_time(room, rate, acceleration)).flatten();

    let stops = contact.points[0].slips.then(|| {
        let arms = contact.arms(&contact.points[0], state.radii(pair));
        end_of_slip(state, pair, query, (normal, arms), V::ZERO)
    });
    let edge =
        (kind == ContactKind::Flat && contact.may_slide_off()).then(|| query.first_edge(subshape, normal));

    let stays = cannot_separate(contact, allowed, path, query.duration);
    let parts = (!stays).then(|| query.first_gap_of(subshape, surface + depth, 0.0));
    let changes = [
        (parts.flatten(), Change::Separate(subshape)),
        (sinks, sinking(state, pair, contact)),
        (stops.flatten(), Change::Stick(subshape)),
        (edge.flatten(), Change::SlideOff(subshape)),
    ];
    earliest(changes, query.duration)
}

/// The first of some `changes` that comes within `duration`. The one that is listed first wins a tie.
#[inline]
pub(super) fn earliest<V, const N: usize>(
    changes: [(Option<f64>, Change<V>); N],
    duration: f64,
) -> Option<Delayed<V>> {
    let due = changes
        .into_iter()
        .filter_map(|(time, change)| Some((time.filter(|&time| time <= duration)?, change)));
    due.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// When friction stops the slip that it is braking at the end of some `arms`. The point's own motion adds a
/// `convective` acceleration.
pub(super) fn end_of_slip<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    query: &PairQuery<'_, V>,
    (normal, arms): (V, [V; 2]),
    convective: V,
) -> Option<f64> {
    let Path { mut velocity, mut acceleration, .. } = query.relative;
    if state.can_turn(pair) {
        let [rim, gain] = state.turning_at(pair, arms, state.clock.horizon() - query.duration);
        (velocity, acceleration) = (velocity + rim, acceleration + convective + gain);
    }
    let slip = velocity - normal * velocity.dot(normal) + state.belt(pair, normal);
    let braking = -slip.dot(acceleration);
    (braking > 0.0).then(|| slip.length_squared() / braking)
}

/// What comes of sinking too deep. Between a held body and a kinematic one, it is a crush.
#[inline]
pub(super) fn sinking<V: Vector>(state: &State<V>, pair: [BodyId; 2], contact: &Contact<V>) -> Change<V> {
    let can_yield = pair.iter().any(|&id| state.bodies[id].is_movable());
    if can_yield { Change::Sink } else { Change::Meet(Meeting::at(contact.subshape, contact.normal, true)) }
}

/// Whether a resting pair that opens at `speed` would rise clear of its `slop`.
pub(super) fn bounces<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    speed: f64,
    now: f64,
) -> bool {
    let Tolerances { slop, rest_speed, .. } = Tolerances::at_least(state, pair, contact.depth);
    let load = contact.force().dot(contact.normal)
        * pair.iter().map(|&id| state.bodies.inverse_mass(id)).sum::<f64>();
    speed > rest_speed
        && speed * speed > 2.0 * load.max(state.laws.gravity.length()) * slop
        && !work::has_collapsed(state, pair, slop, now)
}

/// Whether a blow that closes a contact at `speed` is more than it absorbs, and so passes on as a hit.
pub(crate) fn passes_on<V: Vector>(
    state: &State<V>,
    pair: [BodyId; 2],
    contact: &Contact<V>,
    speed: f64,
    now: f64,
) -> bool {
    !contact.wedged && bounces(state, pair, contact, speed * state.restitution(pair), now)
}

/// Whether a contact that opens at `speed` ends now, and not when it has drifted apart. A pair does so
/// only once at an instant, or it could rest and leave without end. A thin wall must not have sunk, since it will lose its margin.
pub(crate) fn parts_at_once<V: Vector>(
    state: &State<V>,
    pair: &ContactPair<V>,
    contact: &Contact<V>,
    speed: f64,
    now: f64,
) -> bool {
    let is_thin = state.bodies.pair(pair.bodies).iter().any(|it| it.collider.is_turning_sliver());
    (!is_thin || contact.points.iter().all(|it| it.gap >= 0.0))
        && pair.left.is_none_or(|left| now - left > state.clock.noise())
        && bounces(state, pair.bodies, contact, speed, now)
}

/// The contacts that outlast a teleport or an edit: none if the pair now overlaps too deeply.
pub(crate) fn surviving_contacts<V: Vector>(
    state: &State<V>,
    pair: &ContactPair<V>,
    query: &PairQuery<'_, V>,
) -> Vec<Contact<V>> {
    let (tolerances, mut kept) = (Tolerances::of(state, pair.bodies, query), Vec::new());
    let depth = if state.regime(pair.bodies).is_heap() { tolerances.heap_depth } else { tolerances.depth };
    if !query.overlap_exceeds(tolerances.slop.max(depth), 0.0) {
        // An edited shape may no longer have the sub-shape, so ask for those that are near.
        query.for_subshapes_near(0.0, 0.0, depth, |subshape| {
            let Separation { gap, normal } = query.separation(subshape, 0.0);
            let Some(old) = pair.contacts.iter().find(|it| it.subshape == subshape && gap <= depth) else {
                return;
            };
            // At a corner several normals are as good, and the one in use was chosen with care.
            let is_as_good = query.gap_along(subshape, old.normal, 0.0) >= gap - query.rounding.distance;
            let mut new = new_contact(
                state,
                pair.bodies,
                query,
                subshape,
                if is_as_good { old.normal } else { normal },
            );
            (new.kind, new.points[0].force) = (if old.bears() { new.kind } else { old.kind }, old.force());
            kept.extend(state.is_solid_along(pair.bodies, new.normal).then_some(new));
        });
    }
    kept
}
