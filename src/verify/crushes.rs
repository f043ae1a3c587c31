//! A crushed body stands still until it is free.
//!
//! The log has no time for a crush, so the shapes decide: a body is crushed at least for as long as
//! a kinematic solid is inside it. That each such tick has a `jam` is part of `distances`.

use super::Finding;
use super::couple::{Couple, Fault};
use super::links::{Links, Open};
use super::report::Faults;
use super::scene::Scene;
use super::stretch::Tally;
use super::track::Track;
use crate::files::counted;
use crate::geometry::Vector;
use crate::sim::{JamCause, Leg};

#[derive(Default)]
pub(super) struct Crushes {
    /// Bodies times ticks.
    count: u64,
    faults: Faults,
}

impl Crushes {
    pub fn see<V: Vector>(&mut self, scene: &Scene<'_, V>, links: &Links) {
        let crushed = scene.tick.jammed().filter(|jam| jam.1 == JamCause::Crush);
        for victim in crushed.filter_map(|jam| scene.track(jam.0)) {
            if let Some((time, what)) = fault(victim, scene, links) {
                self.faults.add_for_body(scene.tick.number, time, &victim.actor.name, what);
            }
            self.count += 1;
        }
    }

    pub fn finish(self) -> Finding {
        let checked = format!("{} of a crushed body, which stands still", counted(self.count, "tick"));
        Finding { check: "crushes", checked, skipped: None, faults: self.faults }
    }
}

fn fault<V: Vector>(victim: &Track<'_, V>, scene: &Scene<'_, V>, links: &Links) -> Option<Fault> {
    let end = *scene.tick.span.end();
    let moves =
        |leg: &Leg<V>| leg.path.velocity != V::ZERO || leg.spin.is_some_and(|it| it.velocity != V::ZERO);
    if victim.legs.iter().all(moves) {
        return Some((end, "is crushed, and never stops"));
    }
    let near = scene.immovables_near(victim.bounds(end));
    let couples =
        near.filter(|other| other.interacts(victim)).map(|other| Couple::new([other, victim], scene, links));
    let time = couples.filter(Couple::is_crush).find_map(|couple| moves_inside(&couple))?;
    Some((time, "moves while it is crushed"))
}

/// A time at which the couple's dynamic body moves with the kinematic one inside it.
fn moves_inside<V: Vector>(couple: &Couple<'_, V>) -> Option<f64> {
    let mut spells = couple.spells().into_iter().filter(|spell| spell.open != Open::Enter);
    spells.find_map(|spell| {
        let victim = couple.tracks[1];
        victim.path_from(spell.from).filter(|path| !path.is_still() || victim.turns_at(spell.from))?;
        let stretch = couple.stretch(spell.from, spell.until)?;
        Some(spell.from + stretch.sinks_beyond(couple.leeway(), &mut Tally::default())?)
    })
}
