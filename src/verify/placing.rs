//! A solid that is loaded, spawned or teleported into another by less than `slop` only touches it.

use hecs::Entity;
use rustc_hash::FxHashSet;

use super::Finding;
use super::couple::Couple;
use super::links::Links;
use super::report::Faults;
use super::scene::Scene;
use super::stretch::Tally;
use super::track::{Track, is_push};
use super::tree::Tree;
use crate::files::counted;
use crate::geometry::Vector;
use crate::sim::EventKind;

/// An overlap is too shallow for an `enter` below this share of `slop`. Nearer the mark, two ways to
/// measure the depth in a concave polygon may disagree.
const SURELY_SHALLOW: f64 = 0.5;

/// However large `slop` is set, a body sinks by at most this share of its width.
const DEEPEST_OF_WIDTH: f64 = 0.25;

/// An overlap counts from this share of a distance's allowed error, which shrinks as bodies slow down.
const LEAST_OVERLAP: f64 = 0.5;

#[derive(Default)]
pub(super) struct Placing {
    sunk: u64,
    faults: Faults,
}

impl Placing {
    /// Also tells `links` which bodies were placed overlapping, and so may stay sunk.
    pub fn see<V: Vector>(&mut self, scene: &Scene<'_, V>, links: &mut Links) {
        for event in &scene.tick.events {
            if let EventKind::Enter { pair, initial: true, .. } = &event.kind
                && let Some(tracks) = scene.pair([pair.a.entity, pair.b.entity]).filter(|&pair| is_push(pair))
                && is_shallow(&Couple::new(tracks, scene, links), event.time)
            {
                let what = "they overlap by less than slop, and the log has an enter";
                self.faults.add_for_pair(event.tick, event.time, [&pair.a.name, &pair.b.name], what);
            }
        }
        let sunk = sunk_by_placing(scene, links);
        self.sunk += sunk.len() as u64;
        links.allow_to_sink(sunk);
    }

    pub fn finish(self) -> Finding {
        let checked = format!("{} placed in a solid, with an enter only if deep", counted(self.sunk, "body"));
        Finding { check: "placing", checked, skipped: None, faults: self.faults }
    }
}

fn is_shallow<V: Vector>(couple: &Couple<'_, V>, time: f64) -> bool {
    let widths = couple.dynamic_figures().map(|figure| figure.width());
    let slop = widths.map(|width| DEEPEST_OF_WIDTH * width).fold(couple.slop(), f64::min);
    couple.stretch(time, time).is_some_and(|stretch| {
        let depth = SURELY_SHALLOW * slop - stretch.noise;
        depth > 0.0 && stretch.sinks_beyond(depth, &mut Tally::default()).is_none()
    })
}

/// The dynamic solids that overlap another solid when one of the two is placed.
fn sunk_by_placing<V: Vector>(scene: &Scene<'_, V>, links: &Links) -> FxHashSet<Entity> {
    let solids = || scene.tracks.iter().filter(|track| track.is_solid());
    let loading = (scene.tick.number == 1).then_some(0.0);
    let placings: Vec<(&Track<'_, V>, f64)> = solids()
        .flat_map(|track| {
            loading.into_iter().chain(track.jumps.iter().copied()).map(move |time| (track, time))
        })
        .collect();
    let mut sunk = FxHashSet::default();
    let Some(latest) = placings.iter().map(|placing| placing.1).reduce(f64::max) else { return sunk };

    let tree = Tree::new(placings.iter().map(|(track, time)| track.bounds(*time)).enumerate());
    for other in solids() {
        for (placed, time) in tree.overlapping(other.bounds(latest)).map(|found| placings[found]) {
            let pair = [placed, other];
            let movable = pair.iter().filter(|track| track.is_movable()).map(|track| track.entity);
            if placed.entity != other.entity
                && movable.clone().any(|entity| !sunk.contains(&entity))
                && is_push(pair)
                && overlaps(&Couple::new(pair, scene, links), time)
            {
                sunk.extend(movable);
            }
        }
    }
    sunk
}

fn overlaps<V: Vector>(couple: &Couple<'_, V>, time: f64) -> bool {
    couple.stretch(time, time).is_some_and(|mut stretch| {
        stretch.noise *= LEAST_OVERLAP;
        stretch.sinks_beyond(0.0, &mut Tally::default()).is_some()
    })
}
