//! Two bodies through one tick: how near they may come, and how far they may part.

use std::rc::Rc;

use super::figure::Figure;
use super::links::{Links, Open};
use super::scene::Scene;
use super::stretch::{STEP_WORK, Stretch, Tally};
use super::track::{Track, spans_between};
use super::turning::Turning;
use crate::geometry::{Path, Vector, VectorExt};
use crate::sim::{Kind, LegStart};

/// The error that a long run can leave in a distance, as a share of the coordinates.
const DRIFT: f64 = 1e-10;

/// Far from the origin, that could hide a whole small body. It may claim this share of its size.
const DRIFT_OF_SIZE: f64 = 1e-2;

/// The least error of a distance, as a share of the coordinates and of the way travelled.
const ROUNDING: f64 = 1024.0 * f64::EPSILON;

/// A turning pair may part unseen while it moves by this share of the smaller body.
const UNSEEN_PARTING: f64 = 1e-5;

/// An open contact is looked at twice a leg, or else each time that the pair has turned by these radians.
const TURN_A_LOOK: f64 = 0.1;

/// However many turns a leg holds, this many looks are spread over it.
const MAX_LOOKS: f64 = 1024.0;

/// A normal that is measured a little inside a one-way body is surely on its solid side above this cosine.
const SURELY_SOLID: f64 = 1e-3;

/// Bodies in a heap may overlap by this many times `slop`.
const HEAP_SLOPS: f64 = 3.0;

/// Hits that would come within this share of a tick are solved together.
const INSTANT: f64 = 1e-7;

/// When something is wrong, and what.
pub(super) type Fault = (f64, &'static str);

pub(super) struct Couple<'a, V> {
    /// A static body comes first, and a dynamic one last.
    pub tracks: [&'a Track<'a, V>; 2],
    /// Those of bodies that can turn are in their own axes.
    figures: [Rc<Figure<V>>; 2],
    pub scene: &'a Scene<'a, V>,
    links: &'a Links,
}

/// A time through which neither body changes its path, and the log has the same thing open.
pub(super) struct Spell {
    pub from: f64,
    pub until: f64,
    pub open: Open,
}

impl<'a, V: Vector> Couple<'a, V> {
    pub fn new(mut tracks: [&'a Track<'a, V>; 2], scene: &'a Scene<'a, V>, links: &'a Links) -> Self {
        tracks.sort_by_key(|track| {
            [Kind::Kinematic, Kind::Dynamic].iter().position(|&kind| kind == track.actor.body.kind)
        });
        Self { tracks, figures: tracks.map(|track| scene.figure(track)), scene, links }
    }

    /// The whole tick, in time order.
    pub fn spells(&self) -> Vec<Spell> {
        let states = self.links.states(self.tracks.map(|track| track.entity));
        let turns = self.tracks.iter().flat_map(|track| &track.legs).map(|leg| leg.time);
        let changes = states[1..].iter().map(|state| state.0);
        let spans = spans_between(turns.chain(changes).chain([*self.scene.tick.span.end()]));
        let open_at = |time: f64| states[states.partition_point(|state| state.0 <= time) - 1].1;
        spans.into_iter().map(|[from, until]| Spell { from, until, open: open_at(from) }).collect()
    }

    /// Whether they rest until `time` and one can turn, so that it may have rolled round any corner of the other.
    pub fn rolls_until(&self, time: f64) -> bool {
        self.open_before(time) == Open::Rest && self.tracks.iter().any(|track| track.actor.can_turn())
    }

    /// Whether two solids that were placed overlapping have yet to part at `time`.
    pub fn is_stuck_at(&self, time: f64) -> bool {
        self.open_before(time) == Open::Enter
    }

    fn open_before(&self, time: f64) -> Open {
        let states = self.links.states(self.tracks.map(|track| track.entity));
        states[states.partition_point(|state| state.0 < time).saturating_sub(1)].1
    }

    /// The first time at which the two are not as the log says: apart, resting or overlapping.
    pub fn first_fault(&self, tally: &mut Tally) -> Option<Fault> {
        let spells = self.spells();
        tally.work += STEP_WORK * (spells.len() as u64 + 1);
        spells.into_iter().find_map(|Spell { from, until, open }| {
            let (delay, what) = self.judge(&self.stretch(from, until)?, open, tally)?;
            Some((from + delay, what))
        })
    }

    /// Whether either is spawned or teleported at `time`, which then does not say where it was.
    pub fn jumps_at(&self, time: f64) -> bool {
        self.tracks.iter().any(|track| track.jumps.contains(&time))
    }

    /// Checks that the two touch at the time of their `hit`, `enter` or `rest`.
    pub fn fault_at_meeting(&self, time: f64, tally: &mut Tally) -> Option<Fault> {
        tally.work += STEP_WORK;
        let leeway = self.leeway() + self.travel_in_instant(time);
        let touches = self.jumps_at(time) || self.stretch(time, time)?.is_within(leeway, 0.0, tally);
        (!touches).then_some((time, "the log has a contact, but they are apart"))
    }

    /// If either has hits at `time` that were solved together: how far the two could close within that instant.
    pub fn travel_in_instant(&self, time: f64) -> f64 {
        let (mut speed, mut is_shared) = (0.0, false);
        for track in self.tracks {
            let first = track.legs.partition_point(|leg| leg.time < time);
            let of_instant = || track.legs[first..].iter().take_while(|leg| leg.time == time);
            let speeds = of_instant()
                .map(|leg| leg.before.length() + leg.turning_before.length() * track.actor.reach());
            speed += speeds.fold(0.0, f64::max);
            is_shared |= of_instant()
                .any(|leg| matches!(leg.start, LegStart::Hit { together: [from, to], .. } if to - from > 1));
        }
        if is_shared { speed * INSTANT * self.scene.laws.dt() } else { 0.0 }
    }

    fn judge(&self, stretch: &Stretch<V>, open: Open, tally: &mut Tally) -> Option<Fault> {
        let leeway = self.leeway();
        let is_one_way = self.tracks.iter().any(|track| track.one_way().is_some());
        let mut sinks = |what| {
            let sunk = match is_one_way {
                true => stretch.sinks_from(|normal| self.is_solid_along(normal, SURELY_SOLID), leeway, tally),
                false => stretch.sinks_beyond(leeway, tally),
            };
            sunk.filter(|_| !self.is_crush()).zip(Some(what))
        };
        let sunk = match open {
            Open::Nothing => return sinks("they overlap, and the log has no contact"),
            Open::Rest => sinks("they rest, and overlap by more than slop"),
            Open::Enter => None,
        };
        let looks = (stretch.angle() / TURN_A_LOOK).ceil().clamp(2.0, MAX_LOOKS);
        let times = (1..=looks as u32).map(|look| f64::from(look) / looks * stretch.duration);
        let furthest = if stretch.turns() { leeway.max(UNSEEN_PARTING * self.least_size()) } else { leeway };
        let mut apart = times.filter(|&time| !stretch.is_within(furthest, time, tally));
        sunk.or_else(|| apart.next().zip(Some("they are apart, and their contact has not ended")))
    }

    /// Whether each that is one-way faces the other, along `normal`, with a cosine above `least` to its solid side.
    pub fn is_solid_along(&self, normal: V, least: f64) -> bool {
        let mut sides = self.tracks.iter().zip([normal, -normal]);
        sides.all(|(track, outwards)| {
            track.one_way().is_none_or(|side| side.dot(outwards) > least * side.length())
        })
    }

    /// The diagonal of the smaller body's box.
    pub fn least_size(&self) -> f64 {
        let bodies = self.figures.iter().filter(|figure| !figure.pieces[0].is_wall);
        bodies.map(|figure| figure.bounds.size().length()).fold(f64::INFINITY, f64::min)
    }

    /// Whether one may have crushed the other, and so overlap it.
    pub fn is_crush(&self) -> bool {
        self.tracks.iter().any(|track| track.actor.body.kind == Kind::Kinematic)
            && self.tracks.iter().any(|track| self.links.is_crushed(track.entity))
    }

    /// How far from touching a contact may be. A solid that has rested, or was placed a little inside
    /// another, may be sunk by `slop`, also into the next tile or as it leaves, and in a heap by more. For any other pair
    /// there is only rounding.
    pub fn leeway(&self) -> f64 {
        let may_sink = self.tracks.iter().all(|track| track.is_solid())
            && self.tracks.iter().any(|track| track.is_movable() && self.links.may_sink(track.entity));
        let is_heaped =
            self.tracks.iter().any(|it| self.links.is_heaped(it.entity, *self.scene.tick.span.start()));
        if may_sink { self.slop() * if is_heaped { HEAP_SLOPS } else { 1.0 } } else { 0.0 }
    }

    pub fn slop(&self) -> f64 {
        self.dynamic_figures().map(|figure| self.scene.laws.slop(figure)).fold(f64::INFINITY, f64::min)
    }

    pub fn dynamic_figures(&self) -> impl Iterator<Item = &Figure<V>> {
        (0..2).filter(|&side| self.tracks[side].is_movable()).map(|side| &*self.figures[side])
    }

    /// The two from one time to another, if both are there.
    pub fn stretch(&self, from: f64, until: f64) -> Option<Stretch<V>> {
        let paths @ [anchor, mover] = [self.tracks[0].path_from(from)?, self.tracks[1].path_from(from)?];
        let turnings = self.tracks.map(|track| track.outline_turning_from(from).unwrap_or(Turning::NONE));
        Some(Stretch {
            figures: self.tracks.map(|track| self.scene.figure_at(track, from)),
            turnings,
            path: mover.seen_from(&anchor),
            duration: until - from,
            noise: self.noise(&paths, &turnings),
        })
    }

    /// The error that a distance between the two may have.
    fn noise(&self, paths: &[Path<V>; 2], turnings: &[Turning; 2]) -> f64 {
        let dt = self.scene.tick.span.end() - self.scene.tick.span.start();
        let (mut coordinates, mut size, mut speed) = (0.0, 0.0, 0.0);
        for (path, figure) in paths.iter().zip(&self.figures) {
            coordinates += path.position.max_norm() + figure.bounds.max_norm();
            size += figure.bounds.size().max_norm();
            speed += path.velocity.length() + path.acceleration.length() * dt;
        }
        for (turning, track) in turnings.iter().zip(self.tracks).filter(|(turning, _)| !turning.is_still()) {
            speed += turning.top_speed(dt) * track.actor.reach();
        }
        let drift = (DRIFT * coordinates).min(DRIFT_OF_SIZE * size);
        drift + ROUNDING * (coordinates + speed * dt) + speed * self.scene.tick.time_noise()
    }
}
