//! Each contact does to its bodies what the rules of `pairs` say, and nothing else despawns by a rule.

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::Finding;
use super::hits::{DIGITS, ROUNDING};
use super::report::Faults;
use super::scene::Scene;
use super::track::{Track, is_push};
use crate::files::{counted, rounded};
use crate::geometry::Vector;
use crate::joined::Joining;
use crate::sim::{Event, EventKind, LegStart, OnHit};

#[derive(Default)]
pub(super) struct Rules {
    /// How often each body has pierced, by the number of the rule.
    piercings: FxHashMap<(Entity, usize), u32>,
    count: u64,
    faults: Faults,
}

/// What must become of one body of a contact.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stays,
    Passes,
    Sticks,
    Goes,
    /// It goes if the hit is as hard as it survives, or would have been.
    MayBreak(f64),
}

impl Rules {
    pub fn see<V: Vector>(&mut self, scene: &Scene<'_, V>) {
        let events = &scene.tick.events;
        // The bodies that the contacts since the last despawn may have removed.
        let mut doomed: Vec<Entity> = Vec::new();
        for (place, event) in events.iter().enumerate() {
            if let EventKind::Despawn { body } = &event.kind {
                if !doomed.contains(&body.entity) || !has_gone(scene, body.entity, event.time) {
                    self.faults.add_for_body(
                        event.tick,
                        event.time,
                        &body.name,
                        "has a despawn that no rule explains",
                    );
                }
                continue;
            }
            if place > 0 && events[place - 1].time != event.time {
                doomed.clear();
            }
            let Some((pair, tracks)) = event
                .pair()
                .filter(|_| begins_contact(events, place))
                .and_then(|pair| Some((pair, scene.pair([pair.a.entity, pair.b.entity])?)))
            else {
                continue;
            };
            let fates = [tracks, [tracks[1], tracks[0]]].map(|tracks| self.fate(scene, tracks));
            if fates != [Fate::Stays; 2] {
                doomed.extend(
                    (0..2)
                        .filter(|&side| matches!(fates[side], Fate::Goes | Fate::MayBreak(_)))
                        .map(|side| tracks[side].entity),
                );
                if let Err(what) = check(scene, event, tracks, fates) {
                    self.faults.add_for_pair(event.tick, event.time, [&pair.a.name, &pair.b.name], what);
                }
                self.count += 1;
            }
        }
    }

    /// That of the first of two that meet.
    fn fate<V: Vector>(&mut self, scene: &Scene<'_, V>, [own, other]: [&Track<'_, V>; 2]) -> Fate {
        let Some((number, rule)) = scene.laws.rule_for(own.actor, other.actor) else { return Fate::Stays };
        let fate = match rule.on_hit {
            None => Fate::Stays,
            Some(OnHit::Stick) => Fate::Sticks,
            Some(OnHit::Despawn) => Fate::Goes,
            Some(OnHit::Break { impulse }) => Fate::MayBreak(impulse),
            Some(OnHit::Pierce { times }) => {
                let count = self.piercings.entry((own.entity, number)).or_default();
                if std::mem::replace(count, count.saturating_add(1)) < times {
                    Fate::Passes
                } else {
                    Fate::Goes
                }
            }
        };
        let is_spared = own.actor.inwards.is_some() && matches!(fate, Fate::Goes | Fate::MayBreak(_));
        if is_spared { Fate::Stays } else { fate }
    }

    pub fn finish(self) -> Finding {
        let checked = format!("{} that a rule acts on", counted(self.count, "contact"));
        Finding { check: "rules", checked, skipped: None, faults: self.faults }
    }
}

/// Whether an event is a `hit`, an `enter`, or a `rest` that no hit has led to.
fn begins_contact<V>(events: &[Event<V>], place: usize) -> bool {
    let mut earlier = events[..place].iter().rev().take_while(|it| it.time == events[place].time);
    match &events[place].kind {
        EventKind::Hit { .. } | EventKind::Enter { .. } => true,
        EventKind::Rest { pair, .. } => {
            !earlier.any(|it| matches!(&it.kind, EventKind::Hit { pair: known, .. } if known == pair))
        }
        _ => false,
    }
}

/// Whether a body is despawned at `time`.
pub(super) fn has_gone<V: Vector>(scene: &Scene<'_, V>, body: Entity, time: f64) -> bool {
    let last = scene.track(body).and_then(|track| track.legs.last());
    last.is_some_and(|leg| leg.start == LegStart::Gone && leg.time == time)
}

fn check<V: Vector>(
    scene: &Scene<'_, V>,
    event: &Event<V>,
    tracks: [&Track<'_, V>; 2],
    fates: [Fate; 2],
) -> Result<(), String> {
    let gone = tracks.map(|track| has_gone(scene, track.entity, event.time));
    let is_anchor = |body: Entity| scene.track(body).is_none_or(|track| !track.is_dynamic());
    // A body sticks to only one that is immovable.
    let joins = |(_, it): &(usize, &Joining<V>)| {
        let holds = |track: &&Track<'_, V>| {
            it.ends().contains(&Some(track.entity))
                || (!track.is_dynamic() && it.ends().into_iter().flatten().any(is_anchor))
        };
        tracks.iter().all(holds)
    };
    let is_loose = fates.contains(&Fate::Sticks)
        && tracks.iter().any(|track| track.is_dynamic())
        && !scene.joints.iter().any(joins);
    if fates.contains(&Fate::Passes) && !matches!(event.kind, EventKind::Enter { .. }) && is_push(tracks) {
        return Err("one should pierce the other, and they touch as solids".into());
    } else if is_loose && !fates.contains(&Fate::Passes) && gone == [false; 2] {
        return Err("they should stick, and no joint holds them".into());
    }
    for (track, (fate, is_gone)) in tracks.iter().zip(fates.into_iter().zip(gone)) {
        match (fate, &event.kind) {
            (Fate::Goes, _) if !is_gone => return Err(format!("{} should be gone", track.actor.name)),
            (Fate::MayBreak(strength), EventKind::Hit { impulse, .. })
                if *impulse > strength * (1.0 + ROUNDING) =>
            {
                let [impulse, strength] = [*impulse, strength].map(|it| rounded(it, DIGITS));
                return Err(format!(
                    "{} takes an impulse of {impulse}, and breaks at {strength}",
                    track.actor.name
                ));
            }
            _ => {}
        }
    }
    Ok(())
}
