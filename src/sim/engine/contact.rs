//! The life of one lasting contact: how it starts, which way it pushes, and when it ends.

use smallvec::SmallVec;

use super::Engine;
use super::forecast::Prospect;
use super::links::{Contact, Link, Open};
use super::queue::{Happening, Meeting};
use super::roster::{Id, Slot};
use crate::geometry::{PairQuery, Separation, SubShape, Vector, VectorExt, fall_time};
use crate::sim::{EndCause, EventKind, Kind};

/// The default `slop`, as a share of the least width of a pair's dynamic bodies.
const SLOP_OF_WIDTH: f64 = 0.01;

/// The default `rest_speed`, in default slops a second.
const REST_SLOPS_A_SECOND: f64 = 0.1;

/// However large `slop` is, a body sinks no more than this share of its width.
const DEEPEST_OF_WIDTH: f64 = 0.25;

/// However small `slop` is, it is this many roundings, or touching could not be told from sinking.
const LEAST_ROUNDINGS: f64 = 64.0;

/// A dynamic thin wall has no width, and counts as having this share of its length.
const THIN_WIDTH_OF_LENGTH: f64 = 1e-3;

/// The share of the allowed depth at which a sinking contact is solved again.
const STRAIN_DEPTH: f64 = 0.95;

/// The share of the allowed depth that a contact found beyond that may sink before the next solve.
const STRAIN_STEP: f64 = 0.01;

/// The tolerances of lasting contact for one pair.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    /// The least bounce of a pair pressed together.
    pub slop: f64,
    /// How far the pair may sink, or drift apart, and still rest.
    pub depth: f64,
    pub rest_speed: f64,
}

/// The width that a dynamic body's tolerances follow.
#[inline]
pub(super) fn width_of<V: Vector>(slot: &Slot<V>) -> f64 {
    match slot.collider.width() {
        _ if slot.kind != Kind::Dynamic => f64::INFINITY,
        0.0 => THIN_WIDTH_OF_LENGTH * slot.collider.bounds().size().max_norm(),
        width => width,
    }
}

impl<V: Vector> Engine<V> {
    #[inline]
    pub(super) fn margins(&self, pair: [Id; 2], encounter: &PairQuery<'_, V>) -> Margins {
        let width = width_of(&self.roster[pair[0]]).min(width_of(&self.roster[pair[1]]));
        let least = LEAST_ROUNDINGS * encounter.rounding.distance;
        let slop = self.settings.slop.unwrap_or(SLOP_OF_WIDTH * width).max(least);
        let rest_speed = self.settings.rest_speed.unwrap_or(REST_SLOPS_A_SECOND * SLOP_OF_WIDTH * width);
        Margins { slop, depth: slop.min(DEEPEST_OF_WIDTH * width).max(least), rest_speed }
    }

    /// Starts a lasting contact, unless there is one at that sub-shape. The pair's first is logged.
    pub(super) fn rest(&mut self, pair: [Id; 2], subshape: SubShape, normal: V) {
        let link = self.revise_link(pair);
        if self.links[link].contacts.iter().any(|contact| contact.subshape == subshape) {
            return;
        }
        let encounter = self.encounter(pair);
        let (gap, point) =
            (encounter.gap_along(subshape, normal, 0.0), encounter.contact_point(subshape, normal));
        let overlaps =
            self.links[link].open == Some(Open::Enter) || gap < -self.margins(pair, &encounter).depth;
        let contact =
            Contact { subshape, normal, surface: if overlaps { gap.min(0.0) } else { 0.0 }, force: V::ZERO };
        self.links.edit_contacts(link, &mut self.roster, |contacts| contacts.push(contact));
        if self.links[link].open.is_none() {
            self.links[link].open = Some(Open::Rest);
            self.report(EventKind::Rest { pair: self.named(pair), point, normal });
        }
    }

    /// Ends one contact. The pair's last is logged.
    pub(super) fn let_go(&mut self, pair: [Id; 2], subshape: SubShape) {
        self.unsettle_pair(pair);
        let link = self.revise_link(pair);
        self.links.edit_contacts(link, &mut self.roster, |contacts| {
            contacts.retain(|contact| contact.subshape != subshape)
        });
        if self.links[link].contacts.is_empty() && self.links[link].open == Some(Open::Rest) {
            self.close(link, EndCause::Moved);
        }
        self.forecast_link_again(link);
    }

    /// What comes next for one contact.
    pub(super) fn next_of_contact(
        &self,
        link: &Link<V>,
        contact: &Contact<V>,
        encounter: &PairQuery<'_, V>,
    ) -> Option<Prospect<V>> {
        let margins = self.margins(link.pair, encounter);
        if link.pair.iter().any(|&id| self.links.is_unsettled(id)) {
            return self.answer_to_blow(link, contact, encounter, &margins).map(|happening| (0.0, happening));
        }
        let Contact { subshape, normal, surface, .. } = *contact;
        let gap = encounter.gap_along(subshape, normal, 0.0) - surface;
        let room = (gap + STRAIN_DEPTH * margins.depth).max(STRAIN_STEP * margins.depth);
        let (rate, acceleration) =
            (encounter.relative.velocity.dot(normal), encounter.relative.acceleration.dot(normal));
        let strain = fall_time(room, rate, acceleration).filter(|&time| time <= encounter.duration);
        match (strain, encounter.first_gap_of(subshape, surface + margins.depth)) {
            (Some(time), parting) if parting.is_none_or(|parting| time < parting) => {
                // Between a held body and a kinematic one, the meeting is a crush.
                let can_yield = link.pair.iter().any(|&id| self.roster[id].is_movable());
                Some((
                    time,
                    if can_yield {
                        Happening::Strain
                    } else {
                        Happening::Meet(Meeting::at(subshape, normal, true))
                    },
                ))
            }
            (_, parting) => parting.map(|time| (time, Happening::LetGo(subshape))),
        }
    }

    /// A body has just been struck or thrown. If that is more than the contact absorbs, it passes
    /// the hit on or lets go at once.
    fn answer_to_blow(
        &self,
        link: &Link<V>,
        contact: &Contact<V>,
        encounter: &PairQuery<'_, V>,
        margins: &Margins,
    ) -> Option<Happening<V>> {
        let Contact { subshape, normal, force, .. } = *contact;
        let load = force.dot(normal) * link.pair.iter().map(|&id| self.roster.inverse_mass(id)).sum::<f64>();
        let pressing = load.max(self.settings.gravity.dot(normal).abs());
        let bounces =
            |speed: f64| speed > margins.rest_speed && speed * speed > 2.0 * pressing * margins.slop;
        let rate = encounter.relative.velocity.dot(normal);
        if rate.abs() <= encounter.rounding.speed {
            None
        } else if bounces(rate) {
            Some(Happening::LetGo(subshape))
        } else {
            let passes_on = bounces(-rate * self.restitution(link.pair)) && !self.is_weary(link.pair);
            passes_on.then_some(Happening::Meet(Meeting::at(subshape, normal, false)))
        }
    }

    /// The direction that a contact pushes in now, and its gap that way, counted from its surface.
    pub(super) fn measure(
        &self,
        pair: [Id; 2],
        contact: &Contact<V>,
        encounter: &PairQuery<'_, V>,
        margins: &Margins,
    ) -> Separation<V> {
        let Contact { subshape, surface, .. } = *contact;
        let along =
            |normal: V| Separation { gap: encounter.gap_along(subshape, normal, 0.0) - surface, normal };
        let found = encounter.separation(subshape, 0.0);
        let has_round_side = pair.iter().any(|&id| self.roster[id].is_ball());
        let old = along(contact.normal);
        // At a corner several normals are as good, and the one in use was chosen with care.
        let is_as_good = !has_round_side && old.gap >= found.gap - surface - encounter.rounding.distance;
        // Shapes thinner than the allowed depth can sink right through each other.
        let has_sunk_through = found.normal.dot(old.normal) < 0.0 && old.gap >= -margins.depth;
        if is_as_good || has_sunk_through {
            return old;
        }
        let flush = self.flush_normal(pair, subshape, found.normal, encounter, margins);
        flush.map_or(Separation { gap: found.gap - surface, ..found }, along)
    }

    /// The contacts that outlast a teleport or an edit: none if the pair now overlaps too deeply.
    pub(super) fn surviving_contacts(
        &self,
        link: &Link<V>,
        encounter: &PairQuery<'_, V>,
    ) -> SmallVec<[Contact<V>; 1]> {
        let depth = self.margins(link.pair, encounter).depth;
        let mut kept = SmallVec::new();
        if !encounter.overlap_exceeds(depth, 0.0) {
            // An edited polygon may no longer have the sub-shape, so ask for those that are near.
            encounter.for_subshapes_near(0.0, 0.0, depth, |subshape| {
                let Separation { gap, normal } = encounter.separation(subshape, 0.0);
                let known = link.contacts.iter().find(|contact| contact.subshape == subshape && gap <= depth);
                kept.extend(known.map(|contact| Contact { normal, ..*contact }));
            });
        }
        kept
    }
}
