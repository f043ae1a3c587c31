//! Overlaps and lasting contacts begin and end. Every `enter` and `rest` gets exactly one ending here.

use smallvec::SmallVec;

use super::context::Context;
use super::journal::{EndCause, Entry};
use crate::dynamics::narrow_phase::{Meeting, Tolerances, slides_onto, surviving_contacts};
use crate::dynamics::state::{BodyId, Contact, Kind, Open, PairId};
use crate::geometry::{SubShape, Vector};

/// Opens the overlap of a body that has just been put in place.
pub(crate) fn placed_inside<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let (subshape, found) = cx.query(pair).nearest(0.0);
    if !cx.state.bodies[pair[0]].passes_through(&cx.state.bodies[pair[1]]) {
        cx.report(Entry::Overlap(pair, -found.gap));
    }
    enter(cx, pair, Meeting::at(subshape, found.normal, true), true);
}

pub(crate) fn enter<V: Vector>(
    cx: &mut Context<'_, V>,
    pair: [BodyId; 2],
    meeting: Meeting<V>,
    initial: bool,
) {
    let (query, normal) = (cx.query(pair), meeting.normal);
    let (point, tunnel) = (query.contact_point(meeting.subshape, normal), cx.would_tunnel(&query));
    let speed = (-query.relative.velocity.dot(normal)).max(0.0);
    cx.report(Entry::Enter { pair, point, normal, speed, tunnel, initial });

    let id = cx.revise(pair);
    cx.state.contacts[id].open = Some(Open::Enter);
    cx.predict_pair(id);
}

/// Ends an overlap or a crush, because the bodies have moved apart.
pub(crate) fn exit<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2]) {
    let id = cx.revise(pair);
    if !cx.state.contacts[id].contacts.is_empty() {
        cx.unsettle(pair);
    }
    if cx.state.contacts[id].crushed {
        cx.state.jams.crushed.push(cx.state.bodies.dynamic_of(pair));
    }
    close(cx, id, EndCause::Moved);
    cx.predict_pair(id);
}

/// Starts a lasting contact, unless that sub-shape has one. The pair's first is logged.
pub(super) fn rest<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], subshape: SubShape, normal: V) {
    let id = cx.revise(pair);
    let (query, known) = (cx.query(pair), &cx.state.contacts[id]);
    if known.contacts.iter().any(|contact| contact.subshape == subshape) {
        return;
    }
    let (gap, point) = (query.gap_along(subshape, normal, 0.0), query.contact_point(subshape, normal));
    let overlaps = known.open == Some(Open::Enter) || gap < -Tolerances::of(cx.state, pair, &query).depth;
    let contact =
        Contact { subshape, normal, surface: if overlaps { gap.min(0.0) } else { 0.0 }, force: V::ZERO };
    cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, |contacts| contacts.push(contact));
    if cx.state.contacts[id].open.is_none() {
        cx.state.contacts[id].open = Some(Open::Rest);
        cx.report(Entry::Rest { pair, point, normal });
    }
}

/// Starts a contact with something that a body has slid onto, if it is level with a support.
pub(crate) fn slide_onto<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], subshape: SubShape) {
    if let Some(normal) = slides_onto(cx.state, pair, subshape, cx.now) {
        rest(cx, pair, subshape, normal);
        cx.unsettle(pair);
    }
}

/// Ends one contact. The pair's last is logged.
pub(crate) fn separate<V: Vector>(cx: &mut Context<'_, V>, pair: [BodyId; 2], subshape: SubShape) {
    cx.unsettle(pair);
    let (id, contacts) = (cx.revise(pair), &mut cx.state.contacts);
    contacts.edit_contacts(id, &mut cx.state.bodies, |known| known.retain(|it| it.subshape != subshape));
    if contacts[id].contacts.is_empty() && contacts[id].open == Some(Open::Rest) {
        close(cx, id, EndCause::Moved);
    }
    cx.predict_pair(id);
}

/// Logs the ending of whatever a pair has open, and empties it.
pub(super) fn close<V: Vector>(cx: &mut Context<'_, V>, id: PairId, cause: EndCause) {
    let pair = cx.state.contacts[id].bodies;
    cx.revise(pair);
    cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, SmallVec::clear);
    cx.state.contacts[id].crushed = false;
    match cx.state.contacts[id].open.take() {
        Some(Open::Enter) => cx.report(Entry::Exit(pair, cause)),
        Some(Open::Rest) => cx.report(Entry::Leave(pair, cause)),
        None => {}
    }
}

/// After one of its bodies was moved or edited, keeps as much of a pair as still holds.
pub(super) fn review<V: Vector>(cx: &mut Context<'_, V>, id: PairId) {
    let pair = &cx.state.contacts[id];
    let [a, b] = cx.state.bodies.pair(pair.bodies);
    let is_alike = cx.state.interact(pair.bodies) && pair.passes_through == a.passes_through(b);
    if !is_alike || (pair.crushed && ![a.kind, b.kind].contains(&Kind::Kinematic)) {
        return close(cx, id, EndCause::Teleport);
    }
    let (query, overlaps) = (cx.query(pair.bodies), pair.crushed || pair.open == Some(Open::Enter));
    let kept = if overlaps { SmallVec::new() } else { surviving_contacts(cx.state, pair, &query) };
    let holds =
        if overlaps { query.overlap_exceeds(-query.rounding.distance, 0.0) } else { !kept.is_empty() };
    cx.state.contacts.edit_contacts(id, &mut cx.state.bodies, |contacts| *contacts = kept);
    if !holds {
        close(cx, id, EndCause::Teleport);
    }
}
