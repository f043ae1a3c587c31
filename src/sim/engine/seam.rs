//! Flush pieces act as one surface: nothing catches on the seam between them.
//!
//! This takes a third body into account, so it is decided when an event comes up, never in a forecast.

use super::Engine;
use super::contact::Margins;
use super::forecast::is_ghostly;
use super::links::{Contact, Link, Open};
use super::queue::Meeting;
use super::roster::Id;
use crate::broad_phase::Bounds;
use crate::geometry::{PairQuery, SubShape, Vector};

/// Normals whose dot product is this near 1 are the same but for rounding.
const SAME_DIRECTION: f64 = 1e-14;

/// Normals whose dot product is this far below 1 are on opposite sides of a body.
const OPPOSING: f64 = 1.5;

/// A touch of corners is put off until it is a rounding deep on one face, when on a steeper one it
/// may be this many.
const CORNER_ROUNDINGS: f64 = 1024.0;

impl<V: Vector> Engine<V> {
    /// Where a corner meets a seam, the normal of the surface that the pieces there make together.
    pub(super) fn seam_normal(&mut self, pair: [Id; 2], meeting: &Meeting<V>) -> Option<V> {
        let encounter = self.encounter(pair);
        let depth = CORNER_ROUNDINGS * encounter.rounding.distance;
        let normals = encounter.corner_normals(meeting.subshape, depth);
        [(pair[0], 1.0), (pair[1], -1.0)].into_iter().find_map(|(id, sign)| {
            if !self.roster[id].is_movable() {
                return None;
            }
            let reach = self.roster[id].collider.bounds().moved(self.path_now(id).position).grown(depth);
            self.broad_phase.query(&Bounds::around(&reach), &mut self.nearby);
            let serves_better = |normal: &V| {
                let outwards = [meeting.normal * sign, *normal * sign];
                self.nearby.iter().any(|&other| self.is_behind_only_second([id, other], outwards, depth))
            };
            normals.iter().copied().find(serves_better)
        })
    }

    /// Whether a solid that a body touches lies behind the second of two planes, and not the first.
    fn is_behind_only_second(&self, pair: [Id; 2], normals: [V; 2], depth: f64) -> bool {
        if pair[0] == pair[1] || !self.interact(pair) || is_ghostly(pair.map(|id| &self.roster[id])) {
            return false;
        }
        let (encounter, mut found) = (self.encounter(pair), false);
        encounter.for_subshapes_near(0.0, 0.0, depth, |subshape| {
            let is_behind = normals.map(|normal| encounter.gap_along(subshape, normal, 0.0) >= -depth);
            found |= is_behind == [false, true] && encounter.separation(subshape, 0.0).gap <= depth;
        });
        found
    }

    /// The normal of a support that this sub-shape lies flush with, where that differs from `normal`.
    ///
    /// A body that has sunk a little into one tile would otherwise catch on the side of the next,
    /// and a ball would be pushed along by the corner of the last.
    #[inline]
    pub(super) fn flush_normal(
        &self,
        pair: [Id; 2],
        subshape: SubShape,
        normal: V,
        encounter: &PairQuery<'_, V>,
        margins: &Margins,
    ) -> Option<V> {
        self.contacts_beside(pair, subshape).find_map(|(link, contact, sign)| {
            let support = self.encounter(link.pair).separation(contact.subshape, 0.0);
            let (level, tilt) = (support.normal * sign, 1.0 - support.normal.dot(normal) * sign);
            // The more the normals differ, the more a small step would do harm, and is forgiven.
            let step = encounter.rounding.distance + margins.depth * tilt.min(1.0);
            let is_flush = || {
                encounter.gap_along(subshape, level, 0.0) >= (support.gap.min(0.0) - step).max(-margins.depth)
            };
            (tilt > SAME_DIRECTION && tilt < OPPOSING && is_flush()).then_some(level)
        })
    }

    /// The other contacts that a pair's dynamic bodies have with flat things, if the body across
    /// this pair has edges. Each comes with the sign that turns its normal into this pair's sense.
    fn contacts_beside(
        &self,
        pair: [Id; 2],
        subshape: SubShape,
    ) -> impl Iterator<Item = (&Link<V>, &Contact<V>, f64)> {
        let is_ball = |id: Id| self.roster[id].is_ball();
        let sliders =
            [(pair[0], pair[1], -1.0), (pair[1], pair[0], 1.0)].into_iter().filter(move |&(id, other, _)| {
                self.roster[id].supported && self.roster[id].is_movable() && !is_ball(other)
            });
        sliders.flat_map(move |(id, _, sign)| {
            let links = self.links.of_body(id).iter().map(|&link| &self.links[link]);
            links.filter(move |link| !is_ball(link.other(id))).flat_map(move |link| {
                let others = link
                    .contacts
                    .iter()
                    .filter(move |contact| (link.pair, contact.subshape) != (pair, subshape));
                others.map(move |contact| (link, contact, sign * link.sign_for(id)))
            })
        })
    }

    /// Starts a contact with something that a body has slid onto, if it is level with a support.
    pub(super) fn brush(&mut self, pair: [Id; 2], subshape: SubShape) {
        let encounter = self.encounter(pair);
        let margins = self.margins(pair, &encounter);
        let normal = encounter.separation(subshape, 0.0).normal;
        let is_level = |(link, contact, sign): (&Link<V>, &Contact<V>, f64)| {
            let bears_weight = contact.force.dot(contact.normal) > 0.0 && link.open == Some(Open::Rest);
            bears_weight && contact.normal.dot(normal) * sign > 1.0 - SAME_DIRECTION
        };
        let slides = encounter.relative.velocity.dot(normal).abs() <= margins.rest_speed;
        if slides && self.contacts_beside(pair, subshape).any(is_level) {
            self.rest(pair, subshape, normal);
            self.unsettle_pair(pair);
        }
    }
}
