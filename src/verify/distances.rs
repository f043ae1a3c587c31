//! Bodies touch when the log says so, and only then.
//!
//! A body is compared with every other through its whole path. Where that is too much work, bodies
//! take turns, so that a large scene is sampled over its bodies and its ticks.

use super::Finding;
use super::couple::{Couple, Fault};
use super::links::Links;
use super::report::Faults;
use super::scene::Scene;
use super::stretch::{STEP_WORK, Tally};
use super::track::Track;
use crate::files::{counted, rounded};
use crate::geometry::{Aabb, Vector};
use crate::joined::Joining;
use crate::sim::EventKind;

pub(super) struct Distances {
    /// The work allowed so far: half the budget at once, and the rest evenly over the ticks.
    allowance: u64,
    allowance_a_tick: u64,
    tally: Tally,
    /// The place of the track whose turn is next.
    turn: usize,
    /// Bodies times ticks.
    checked: u64,
    skipped: u64,
    faults: Faults,
}

/// One tick's tracks, in the order of their turns.
struct Round<'a, V> {
    scene: &'a Scene<'a, V>,
    links: &'a Links,
    tracks: Vec<&'a Track<'a, V>>,
    boxes: Vec<Aabb<V>>,
    /// For each track, the later ones that the log pairs it with, and the time if it is a meeting.
    logged: Vec<Vec<(usize, Option<f64>)>>,
}

impl Distances {
    pub fn new(ticks: u64, budget: u64) -> Self {
        let (allowance, allowance_a_tick) = (budget / 2, budget / 2 / ticks.max(1));
        let (tally, turn, checked, skipped, faults) = Default::default();
        Self { allowance, allowance_a_tick, tally, turn, checked, skipped, faults }
    }

    pub fn see<V: Vector>(&mut self, scene: &Scene<'_, V>, links: &Links) {
        let tick = scene.tick;
        self.allowance += self.allowance_a_tick;
        let listing = STEP_WORK * tick.legs.len() as u64;
        if self.tally.work + 2 * listing > self.allowance {
            self.skipped += tick.bodies.len() as u64;
            return;
        }
        self.tally.work += listing;
        self.turn %= scene.tracks.len().max(1);

        let round = Round::new(scene, links, self.turn);
        for (place, track) in round.tracks.iter().enumerate() {
            let is_body = u64::from(track.actor.inwards.is_none());
            if self.tally.work > self.allowance {
                self.skipped += is_body;
            } else {
                self.check_against_later(place, &round);
                (self.checked, self.turn) = (self.checked + is_body, self.turn + 1);
            }
        }
    }

    /// Earlier tracks have been checked against this one already.
    fn check_against_later<V: Vector>(&mut self, place: usize, round: &Round<'_, V>) {
        let Round { scene, tracks, boxes, logged, .. } = round;
        self.tally.work += (tracks.len() - place) as u64;
        let near = (place + 1..tracks.len()).filter(|&other| boxes[place].overlaps(&boxes[other]));
        let mut others: Vec<usize> = near.chain(logged[place].iter().map(|&(other, _)| other)).collect();
        others.sort_unstable();
        others.dedup();

        for other in others {
            let pair = [tracks[place], tracks[other]];
            if let Some((time, what)) = self.first_fault(pair, round.meetings(place, other), round) {
                self.faults.add_for_pair(scene.tick.number, time, pair.map(|track| &track.actor.name), what);
            }
        }
    }

    fn first_fault<V: Vector>(
        &mut self,
        tracks: [&Track<'_, V>; 2],
        mut meetings: impl Iterator<Item = f64>,
        round: &Round<'_, V>,
    ) -> Option<Fault> {
        if !tracks[0].interacts(tracks[1]) {
            // A joint parts them for only some of the tick in which it comes or goes.
            let (span, pair) = (&round.scene.tick.span, tracks.map(|track| Some(track.entity)));
            let is_passing = |(_, it): &(usize, &Joining<V>)| {
                it.ends().iter().all(|end| pair.contains(end))
                    && (it.gone.is_some() || it.made >= *span.start())
            };
            if round.scene.joints.iter().any(is_passing) {
                return None;
            }
            return meetings.next().zip(Some("they have an event, and should ignore each other"));
        }
        let couple = Couple::new(tracks, round.scene, round.links);
        let false_meeting = meetings.find_map(|time| couple.fault_at_meeting(time, &mut self.tally));
        false_meeting.or_else(|| couple.first_fault(&mut self.tally))
    }

    pub fn finish(self) -> Finding {
        let (paths, samples) = (counted(self.checked, "path"), counted(self.tally.samples, "sample"));
        let share = rounded(100.0 * self.skipped as f64 / (self.checked + self.skipped).max(1) as f64, 4);
        let skipped = format!("{} ({share}%); the bodies took turns", counted(self.skipped, "path"));
        let unfinished = format!("the rest of {} of a turning pair", counted(self.tally.unfinished, "leg"));
        let skipped =
            [(self.skipped > 0).then_some(skipped), (self.tally.unfinished > 0).then_some(unfinished)];
        Finding {
            check: "distances",
            checked: format!("{paths} through a tick, against every other body, in {samples}"),
            skipped: skipped.into_iter().flatten().reduce(|one, other| format!("{one}, and {other}")),
            faults: self.faults,
        }
    }
}

impl<'a, V: Vector> Round<'a, V> {
    fn new(scene: &'a Scene<'a, V>, links: &'a Links, first: usize) -> Self {
        let (tick, count) = (scene.tick, scene.tracks.len());
        let tracks: Vec<_> = scene.tracks.iter().cycle().skip(first).take(count).collect();
        let meetings = tick.events.iter().filter_map(|event| match &event.kind {
            EventKind::Hit { pair, .. } | EventKind::Enter { pair, .. } | EventKind::Rest { pair, .. } => {
                Some(([pair.a.entity, pair.b.entity], Some(event.time)))
            }
            _ => None,
        });
        let turn_of = |entity| Some((scene.place(entity)? + count - first) % count);
        let mut logged = vec![Vec::new(); tracks.len()];
        for (pair, time) in meetings.chain(links.pairs().map(|pair| (pair, None))) {
            if let [Some(a), Some(b)] = pair.map(turn_of) {
                logged[a.min(b)].push((a.max(b), time));
            }
        }
        // Sorted, so that a wall with a million partners finds each one's entries quickly.
        logged.iter_mut().for_each(|entries| entries.sort_by_key(|entry| entry.0));
        let boxes = tracks.iter().map(|track| track.bounds(*tick.span.end())).collect();
        Self { scene, links, tracks, boxes, logged }
    }

    /// The times at which the log says that one track met a later one.
    fn meetings(&self, place: usize, other: usize) -> impl Iterator<Item = f64> {
        let entries = &self.logged[place];
        let from_other = &entries[entries.partition_point(|entry| entry.0 < other)..];
        from_other.iter().take_while(move |entry| entry.0 == other).filter_map(|entry| entry.1)
    }
}
