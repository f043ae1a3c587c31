//! The normal of each hit and rest is one that an exposed surface has there.

use super::Finding;
use super::couple::Couple;
use super::links::Links;
use super::report::Faults;
use super::scene::Scene;
use super::touch::Touch;
use crate::files::counted;
use crate::geometry::Vector;
use crate::sim::EventKind;

#[derive(Default)]
pub(super) struct Normals {
    count: u64,
    faults: Faults,
}

impl Normals {
    pub fn see<V: Vector>(&mut self, scene: &Scene<'_, V>, links: &Links) {
        for event in &scene.tick.events {
            let (EventKind::Hit { pair, normal, .. } | EventKind::Rest { pair, normal, .. }) = &event.kind
            else {
                continue;
            };
            let Some(tracks) = scene.pair([pair.a.entity, pair.b.entity]) else { continue };
            let couple = Couple::new(tracks, scene, links);
            if couple.jumps_at(event.time) || couple.is_crush() || couple.is_stuck_at(event.time) {
                continue;
            }
            let normal = if couple.tracks[0].entity == pair.a.entity { *normal } else { -*normal };
            if let Some(what) = fault(&couple, event.time, normal) {
                self.faults.add_for_pair(event.tick, event.time, [&pair.a.name, &pair.b.name], what);
            }
            self.count += 1;
        }
    }

    pub fn finish(self) -> Finding {
        let checked = format!("{}, each of an exposed surface", counted(self.count, "normal"));
        Finding { check: "normals", checked, skipped: None, faults: self.faults }
    }
}

fn fault<V: Vector>(couple: &Couple<'_, V>, time: f64, normal: V) -> Option<&'static str> {
    if !couple.is_solid_along(normal, 0.0) && !couple.rolls_until(time) {
        return Some("a one-way body is met from a side that is not solid");
    }
    let touch = Touch::new(couple, time)?;
    let mut owners = touch.pieces().filter(|&pieces| touch.separates(pieces, normal)).peekable();
    if owners.peek().is_none() {
        // If they do not touch at all, that is for `distances` to say.
        return touch.pieces().next().and(Some("the normal does not separate them"));
    }
    let is_ghost = couple.tracks[0].is_immovable() && owners.all(|piece| touch.is_buried(piece, normal));
    is_ghost.then_some("the normal is that of a buried surface")
}
