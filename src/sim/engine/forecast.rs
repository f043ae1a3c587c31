//! The next thing that will happen to a pair.
//!
//! A forecast depends on the state of the two bodies and their link alone, never on when or how the pair was
//! proposed. That is what makes the log the same for every broad phase and thread count.

use super::Engine;
use super::links::{Link, Open};
use super::queue::{Forecast, Happening, Meeting};
use super::roster::{Id, Slot};
use crate::geometry::{PairQuery, SubShape, Touch, Vector};
use crate::sim::Kind;

/// A happening, and how long after the start of an encounter it comes.
pub(super) type Prospect<V> = (f64, Happening<V>);

impl<V: Vector> Engine<V> {
    /// Forecasts a pair from the broad phase. One with a link is forecast through that instead.
    #[inline]
    pub(super) fn forecast_proposed(&self, pair: [Id; 2]) -> Option<Forecast<V>> {
        let pair = self.roster.in_name_order(pair);
        if self.links.find(pair, &self.roster).is_some() { None } else { self.forecast(pair, None) }
    }

    pub(super) fn forecast_linked(&self, link: &Link<V>) -> Option<Forecast<V>> {
        self.forecast(link.pair, Some(link))
    }

    #[inline]
    fn forecast(&self, pair: [Id; 2], link: Option<&Link<V>>) -> Option<Forecast<V>> {
        let slots @ [a, b] = pair.map(|id| &self.roster[id]);
        let start = a.since.max(b.since).max(link.map_or(0.0, |link| link.since));
        let just_placed = slots.iter().any(|slot| slot.fresh && slot.since == start);
        let nothing_moves =
            a.path.is_still() && b.path.is_still() && link.is_none_or(|link| link.since == 0.0);
        if (nothing_moves && !just_placed) || !self.interact(pair) {
            return None;
        }
        let encounter = self.encounter_from(pair, start);
        let is_open = link.is_some_and(|link| link.open.is_some() || link.crushed);
        let (delay, happening) = if just_placed && !is_open && encounter.starts_overlapping() {
            (0.0, Happening::Appear)
        } else if let Some(link) = link.filter(|_| is_open) {
            self.next_while_linked(link, &encounter)?
        } else if is_ghostly(slots) {
            encounter.first_touch().map(|found| meeting(found, Happening::Enter))?
        } else {
            let touch = encounter.first_touch().map(|found| meeting(found, Happening::Meet));
            touch.or_else(|| self.brush_at_end(slots, &encounter, start, |_| true))?
        };
        Some(Forecast::new(
            self.clock.moment(start + delay),
            happening,
            pair,
            slots,
            link.map_or(0, |link| link.revision),
        ))
    }

    fn next_while_linked(&self, link: &Link<V>, encounter: &PairQuery<'_, V>) -> Option<Prospect<V>> {
        let overlaps = link.crushed || link.open == Some(Open::Enter);
        let exit = overlaps.then(|| encounter.first_exit()).flatten().map(|time| (time, Happening::Exit));
        if link.ghostly || link.crushed {
            return exit;
        }
        let is_free = |subshape: SubShape| link.contacts.iter().all(|contact| contact.subshape != subshape);
        let touch =
            encounter.first_touch_among(is_free, overlaps).map(|found| meeting(found, Happening::Meet));
        let changes =
            link.contacts.iter().filter_map(|contact| self.next_of_contact(link, contact, encounter));
        let first = changes
            .chain(touch)
            .chain(exit)
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.precedence().cmp(&b.1.precedence())));
        let (slots, start) =
            (link.pair.map(|id| &self.roster[id]), self.clock.horizon() - encounter.duration);
        first.or_else(|| self.brush_at_end(slots, encounter, start, is_free).filter(|_| !overlaps))
    }

    /// A body that slides over flush supports never closes on the next one, so no cast finds it.
    #[inline]
    fn brush_at_end(
        &self,
        [a, b]: [&Slot<V>; 2],
        encounter: &PairQuery<'_, V>,
        start: f64,
        is_free: impl Fn(SubShape) -> bool,
    ) -> Option<Prospect<V>> {
        let may_slide_onto =
            |slider: &Slot<V>, other: &Slot<V>| slider.supported && slider.is_movable() && !other.is_ball();
        if !may_slide_onto(a, b) && !may_slide_onto(b, a) {
            return None;
        }
        let (end, mut touching) = ((self.clock.dt - start).max(0.0), None);
        encounter.for_subshapes_near(end, end, 0.0, |subshape| {
            if touching.is_none()
                && is_free(subshape)
                && encounter.separation(subshape, end).gap <= encounter.rounding.distance
            {
                touching = Some((end, Happening::Brush(subshape)));
            }
        });
        touching
    }

    /// Whether nothing has changed since a forecast was made.
    #[inline]
    pub(super) fn still_holds(&self, forecast: &Forecast<V>) -> bool {
        let pair = forecast.pair;
        match forecast.happening {
            Happening::Act => true,
            Happening::Settle => self.links.is_unsettled(pair[0]),
            _ => {
                let revision =
                    || self.links.find(pair, &self.roster).map_or(0, |link| self.links[link].revision);
                pair.map(|id| self.roster[id].version) == forecast.versions && revision() == forecast.revision
            }
        }
    }

    /// Whether a pair makes events at all.
    #[inline]
    pub(super) fn interact(&self, pair: [Id; 2]) -> bool {
        let [a, b] = pair.map(|id| &self.roster[id]);
        a.present
            && b.present
            && (a.kind != Kind::Static || b.kind != Kind::Static)
            && self.layers_collide(pair)
    }

    #[inline]
    pub(super) fn layers_collide(&self, pair: [Id; 2]) -> bool {
        let [a, b] = pair.map(|id| &self.roster[id]);
        let has_no_say = !(a.filtered || b.filtered) || a.is_wall() || b.is_wall();
        has_no_say || self.layers.collide(pair.map(|id| self.roster.details(id).filter))
    }

    /// The pair on its paths, from `start` to the tick's end.
    #[inline(always)]
    pub(super) fn encounter_from(&self, pair: [Id; 2], start: f64) -> PairQuery<'_, V> {
        let [a, b] = pair.map(|id| &self.roster[id]);
        PairQuery::between(
            &a.collider,
            a.path_from(start),
            &b.collider,
            b.path_from(start),
            [start, self.clock.horizon()],
        )
    }

    #[inline]
    pub(super) fn encounter(&self, pair: [Id; 2]) -> PairQuery<'_, V> {
        self.encounter_from(pair, self.clock.now)
    }
}

/// Whether two bodies pass through each other, with nobody pushed.
#[inline]
pub(super) fn is_ghostly<V: Vector>([a, b]: [&Slot<V>; 2]) -> bool {
    a.sensor || b.sensor || (a.kind != Kind::Dynamic && b.kind != Kind::Dynamic)
}

#[inline]
fn meeting<V>(
    (subshape, touch): (SubShape, Touch<V>),
    happening: fn(Meeting<V>) -> Happening<V>,
) -> Prospect<V> {
    (
        touch.time,
        happening(Meeting {
            subshape,
            normal: touch.normal,
            already: touch.time == 0.0,
            corner: touch.corner,
        }),
    )
}
