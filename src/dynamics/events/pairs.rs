//! Overlaps and lasting contacts begin and end. Every `enter` and `rest` gets exactly one ending here.

use super::approach::Approach;
use super::context::Context;
use super::journal::{EndCause, Entry, LegStart};
use super::{jams, overlaps};
use crate::dynamics::narrow_phase::{
    Meeting, exposure_of, is_passed, new_contact, next_part, part_ahead, parts_placed_inside, place_of,
    surviving_contacts,
};
use crate::dynamics::state::{BodyId, Contact, ContactKind, Kind, Open, PairId, Unsettled};
use crate::dynamics::work;
use crate::geometry::{Path, Separation, SubShape, Vector, VectorExt, penetration};

/// A body has just been put into a one-way body, and passes through the parts that it is in.
pub(super) fn placed_in_one_way<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let inside = parts_placed_inside(cx.state, pair, &cx.query(pair));
    edit_passing(cx, pair, |passing| *passing = inside);
}

/// Where a body that has just been put in place overlaps another, and how deeply.
pub(super) fn way_out<V: Vector>(cx: &Context<'_, V>, pair: [BodyId; 2]) -> (Meeting<V>, f64) {
    let (query, pushes) =
        (cx.query(pair), !cx.state.bodies[pair[0]].passes_through(&cx.state.bodies[pair[1]]));
    let (subshape, mut found) = query.nearest(0.0);
    if pushes && query.has_parts() {
        let way_out = penetration(&[query], found.normal);
        found = way_out.direction().map_or(found, |normal| Separation { gap: -way_out.length(), normal });
    }
    (Meeting::at(subshape, found.normal, true), -found.gap)
}

/// Opens such an overlap.
pub(super) fn placed_inside<V: Vector>(cx: &mut Context<'_, V>, id: PairId, meeting: Meeting<V>, depth: f64) {
    let (pair, pushes) = (cx.state.contacts[id].bodies, !cx.state.contacts[id].passes_through);
    if pushes && cx.state.laws.push_out == 0.0 {
        cx.report(Entry::Overlap(pair, depth));
    }
    enter(cx, pair, meeting, true);
    if pushes {
        overlaps::measure(cx, pair);
    }
}

pub(super) fn enter<V: Vector>(
    cx: &mut Context<'_, V>,
    pair: [BodyId; 2],
    meeting: Meeting<V>,
    initial: bool,
) {
    let (query, normal) = (cx.query(pair), meeting.normal);
    let (point, speed) = Approach::of(&query, meeting.subshape, normal, 0.0).place(&query, meeting.subshape);
    let (speed, tunnel) = (speed.max(0.0), cx.would_tunnel(&query));
    cx.report(Entry::Enter { pair, point, normal, speed, tunnel, initial });

    let id = cx.revise(pair);
    cx.state.contacts[id].open = Some(Open::Enter);
    cx.predict_pair(id);
}

/// Has a sub-shape pass in silence if it meets a one-way body from a side that is not solid, and says whether it does.
#[inline]
pub(super) fn lets_pass<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], meeting: &Meeting<V>) -> bool {
    if !cx.state.is_one_way(pair) {
        return false;
    }
    let contacts = cx.state.record(pair).map_or(&[][..], |known| &known.contacts);
    let bears = contacts.iter().find(|it| it.subshape == meeting.subshape).map(Contact::bears);
    let passes = bears != Some(true)
        && is_passed(
            cx.state,
            pair,
            meeting.subshape,
            exposure_of(cx.surroundings(), pair, meeting).normal,
            cx.now,
        );
    if passes {
        bears.into_iter().for_each(|_| separate(cx, pair, meeting.subshape));
        edit_passing(cx, pair, |passing| passing.push(meeting.subshape));
    }
    passes
}

/// A sub-shape has passed through.
pub(crate) fn clear<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], subshape: SubShape) {
    edit_passing(cx, pair, |passing| passing.retain(|&other| other != subshape));
}

fn edit_passing<V: Vector>(
    cx: &mut Context<'_, V>,
    pair: [BodyId; 2],
    edit: impl FnOnce(&mut Vec<SubShape>),
) {
    let id = cx.revise(pair);
    edit(&mut cx.state.contacts[id].passing);
    cx.predict_pair(id);
}

/// Ends an overlap or a crush, because the bodies have moved apart.
pub(crate) fn exit<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let id = cx.revise(pair);
    if !cx.state.contacts[id].contacts.is_empty() {
        cx.unsettle(pair);
    }
    close(cx, id, EndCause::Moved);
    cx.predict_pair(id);
}

/// Starts a lasting contact, or renews one that has slid over an edge. The pair's first is logged.
pub(super) fn rest<'a, V: Vector>(
    cx: &'a mut Context<'_, V>,
    pair: [BodyId; 2],
    subshape: SubShape,
    normal: V,
) -> &'a mut Contact<V> {
    let id = cx.revise(pair);
    let (query, known) = (cx.query(pair), &cx.state.contacts[id]);
    let index = place_of(&known.contacts, &query, subshape).unwrap_or(known.contacts.len());
    let is_new = known.contacts.get(index).is_none_or(|old| !old.bears());
    let new = is_new.then(|| new_contact(cx.state, pair, &query, subshape, normal));
    if known.open.is_none() {
        cx.report(Entry::Rest { pair, point: query.whole_contact_point(subshape, normal), normal });
        cx.state.contacts[id].open = Some(Open::Rest);
    }
    if let Some(new) = new {
        cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, |contacts| match contacts.get_mut(index) {
            Some(old) => *old = Contact { slide_offs: old.slide_offs, carried: old.carried, ..new },
            None => {
                contacts.reserve_exact(1);
                contacts.push(new);
            }
        });
    }
    cx.predictor.defer_pair(cx.state, pair, cx.now);
    &mut cx.state.contacts[id].contacts[index]
}

/// A contact slides over the edge of its face. Unless another part carries it on, it bears nothing more.
pub(crate) fn slide_off<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], subshape: SubShape) {
    if pass_on(cx, pair, subshape, |cx, contact| part_ahead(&cx.query(pair), contact)) {
        return;
    }
    refine(cx, pair, subshape, |contact| {
        (contact.kind, contact.wedged, contact.slide_offs) =
            (ContactKind::Lost, false, contact.slide_offs + 1);
        contact.unload();
    });
}

/// Friction has stopped a contact's slip.
pub(crate) fn stick<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], subshape: SubShape) {
    refine(cx, pair, subshape, |contact| contact.stops = contact.stops.saturating_add(1));
}

fn refine<V: Vector>(
    cx: &mut Context<'_, V>,
    pair: [BodyId; 2],
    subshape: SubShape,
    edit: impl Fn(&mut Contact<V>),
) {
    let id = cx.revise(pair);
    cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, |contacts| {
        for contact in contacts.iter_mut().filter(|contact| contact.subshape == subshape) {
            contact.points.iter_mut().for_each(|point| point.slips = false);
            edit(contact);
        }
    });
    cx.unsettle(pair);
    cx.predictor.defer_pair(cx.state, pair, cx.now);
}

/// A pair's contacts no longer stand for it, since it has sunk or turned too far. They are found and solved again.
pub(crate) fn look_again<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], why: Unsettled) {
    let id = cx.revise(pair);
    let frames = cx.state.contacts[id].contacts.iter_mut().flat_map(|contact| &mut contact.frame);
    frames.for_each(|frame| frame.is_stale = true);
    pair.into_iter().for_each(|id| cx.require_solve(id, why));
    cx.predictor.defer_pair(cx.state, pair, cx.now);
}

/// A contact has moved away from its part.
pub(crate) fn move_apart<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], subshape: SubShape) {
    if !pass_on(cx, pair, subshape, |cx, contact| {
        next_part(cx.surroundings(), pair, &cx.query(pair), contact)
    }) {
        separate(cx, pair, subshape);
    }
}

/// Moves a contact to the `next` of its parts, if there is one that has no contact yet, and says whether it did.
fn pass_on<V: Vector>(
    cx: &mut Context<'_, V>,
    pair: [BodyId; 2],
    subshape: SubShape,
    next: impl FnOnce(&Context<'_, V>, &Contact<V>) -> Option<SubShape>,
) -> bool {
    let contacts = cx.state.record(pair).map_or(&[][..], |known| &known.contacts);
    let contact_of = |part: SubShape| contacts.iter().find(|it| it.subshape == part);
    let is_vacant = |&next: &SubShape| next != subshape && contact_of(next).is_none_or(|it| !it.bears());
    let Some(next) = contact_of(subshape).and_then(|it| next(cx, it)).filter(is_vacant) else {
        return false;
    };
    let id = cx.revise(pair);
    cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, |contacts| {
        contacts.retain(|it| it.subshape != next);
        for contact in contacts.iter_mut().filter(|it| it.subshape == subshape) {
            contact.subshape = next;
        }
    });
    cx.predict_pair(id);
    true
}

/// Goes on with the sweep of a pair that turns very fast. That counts towards the work limit.
pub(crate) fn resume<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    for id in pair {
        if cx.state.bodies[id].is_movable() && cx.state.bodies[id].spins() {
            work::charge_solve(cx.state, id, false, false);
        }
    }
    if !jams::hold_if_exhausted(cx, &pair) {
        let id = cx.revise(pair);
        cx.predict_pair(id);
    }
}

/// Ends one contact. The pair's last is logged.
pub(super) fn separate<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], subshape: SubShape) {
    let were_stepped = pair.map(|id| cx.state.regime_of(id).is_stepped());
    let (id, contacts) = (cx.revise(pair), &mut cx.state.contacts);
    let force =
        contacts[id].contacts.iter().find(|it| it.subshape == subshape).map_or(V::ZERO, Contact::force);
    contacts.edit_contacts(id, &mut cx.state.bodies, |known| known.retain(|it| it.subshape != subshape));
    if contacts[id].contacts.is_empty() && contacts[id].open == Some(Open::Rest) {
        contacts[id].left = Some(cx.now);
        close(cx, id, EndCause::Moved);
    }
    for (id, was_stepped) in pair.into_iter().zip(were_stepped) {
        if cx.state.bodies[id].rests() && !cx.state.has_contact(id) {
            // It hangs by its joints, and a thin wall has lost its margin.
            cx.predict_body_anew(id);
        }
        let body = &cx.state.bodies[id];
        if !body.is_movable() || (was_stepped && body.supported) {
            continue;
        } else if !body.supported && (was_stepped || body.can_turn()) {
            set_free(cx, id);
        } else if force != V::ZERO
            || (!body.supported && body.path.acceleration != cx.state.free_acceleration(id))
        {
            cx.require_solve(id, Unsettled::Supports);
        }
    }
    cx.predict_pair(id);
}

/// Puts a body that rests on nothing into flight. One that was stepped gets what its contacts had yet to give it, and keeps
/// only as much of gravity's pull as has acted so far.
pub(super) fn set_free<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    let (path, acceleration) = (cx.path(id), cx.state.free_acceleration(id));
    let gain = cx.state.contacts.take_step(id).map_or([V::ZERO; 2], |step| {
        let to_come = acceleration * (step.share_of(acceleration) * (step.until - cx.now).max(0.0));
        [step.last_lag[0] - to_come, step.last_lag[1]]
    });
    let path = Path { velocity: path.velocity + gain[0], acceleration, ..path };
    cx.set_path_and_turning(id, path, [cx.turning(id)[0] + gain[1], V::ZERO], LegStart::Other);
    cx.predict_body(id);
}

/// Logs the ending of whatever a pair has open, and empties it.
pub(super) fn close<V: Vector>(cx: &mut Context<'_, V>, id: PairId, cause: EndCause) {
    let pair = cx.state.contacts[id].bodies;
    cx.state.contacts[id].is_pierced = false;
    cx.revise(pair);
    cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, Vec::clear);
    cx.state.penetrations.remove(&pair);
    cx.state.verdicts.strengths.remove(&pair);
    let was_crushed = std::mem::take(&mut cx.state.contacts[id].crushed);
    match cx.state.contacts[id].open.take() {
        Some(Open::Enter) => cx.report(Entry::Exit(pair, cause)),
        Some(Open::Rest) => cx.report(Entry::Leave(pair, cause)),
        None => {}
    }
    if was_crushed {
        // The tick in which a body gets free still names it.
        let victim = cx.predictor.is_running.then(|| cx.state.bodies.dynamic_of(pair));
        cx.state.jams.crushed.extend(victim);
        pair.into_iter().for_each(|id| release(cx, id));
    }
}

/// Lets a body that was crushed move again, unless something else holds it.
fn release<V: Vector>(cx: &mut Context<'_, V>, id: BodyId) {
    let is_at_limit = cx.state.jams.held.iter().any(|&(held, _)| held == id);
    if cx.state.bodies[id].held && !is_at_limit && !cx.state.is_crushed(id) {
        cx.state.bodies[id].held = false;
        cx.set_path(
            id,
            Path { acceleration: cx.state.free_acceleration(id), ..cx.path(id) },
            LegStart::Other,
        );
        cx.unsettle([id]);
        cx.predict_body_anew(id);
    }
}

/// After one of its bodies was moved or edited, keeps as much of a pair as still holds.
pub(super) fn review<V: Vector>(cx: &mut Context<'_, V>, id: PairId, cause: EndCause) {
    // What is still inside a one-way body will be found there again.
    cx.state.contacts[id].passing.clear();
    let pair = &cx.state.contacts[id];
    let [a, b] = cx.state.bodies.pair(pair.bodies);
    let is_alike =
        cx.state.interact(pair.bodies) && pair.passes_through == (pair.is_pierced || a.passes_through(b));
    if !is_alike || (pair.crushed && ![a.kind, b.kind].contains(&Kind::Kinematic)) {
        return close(cx, id, cause);
    }
    let query = cx.state.true_query(pair.bodies, cx.now);
    if pair.crushed || pair.open == Some(Open::Enter) {
        match query.overlap_exceeds(-query.rounding.distance, 0.0) {
            false => close(cx, id, cause),
            true if pair.is_stuck() => overlaps::measure(cx, pair.bodies),
            true => {}
        }
        return;
    }
    match surviving_contacts(cx.state, pair, &query) {
        kept if kept.is_empty() => close(cx, id, cause),
        kept => cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, |contacts| *contacts = kept),
    }
}
