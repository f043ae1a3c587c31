//! `Inside`: bodies stay in a box.

use std::io;

use glam::DVec3;
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::{DIGITS, Shortfall};
use crate::files::{printable, rounded, rounded_vector};
use crate::geometry::{Aabb, Vector, VectorExt};
use crate::log::Observer;
use crate::sim::{BodyState, Pattern, PatternMap, Simulation};

/// Every `Inside` of a run. However many there are, a body costs one test a tick.
#[derive(Default)]
pub(super) struct Fences<V: Vector> {
    pens: PatternMap<Pen<V>>,
    unbroken: usize,
    /// By entity number: a box in which that body breaks no fence.
    leeways: Vec<Option<(Entity, Aabb<V>)>>,
    /// By the expectation's number: the first body found outside, and when and where.
    escapes: FxHashMap<usize, String>,
}

/// The unbroken fences around the bodies of one pattern.
struct Pen<V> {
    /// Each with its expectation's number.
    fences: Vec<(usize, Aabb<V>)>,
    /// What they all enclose.
    shared: Aabb<V>,
}

impl<V: Vector> Default for Pen<V> {
    fn default() -> Self {
        Self { fences: Vec::new(), shared: shared([]) }
    }
}

impl<V: Vector> Fences<V> {
    /// Adds the expectation of this `number`, before the run.
    pub fn add(&mut self, number: usize, bodies: &Pattern, bounds: &Aabb<DVec3>) {
        let (pen, bounds) = (self.pens.entry(bodies), in_space(bounds));
        pen.fences.push((number, bounds));
        pen.shared = shared([pen.shared, bounds]);
        self.unbroken += 1;
    }

    pub fn judge(&self, number: usize, bodies: &Pattern, bounds: &Aabb<DVec3>) -> Option<Shortfall> {
        let evidence = Some(self.escapes.get(&number)?.clone());
        let Aabb { min, max } = in_space::<V>(bounds);
        let [min, max] = [min, max].map(|corner| rounded_vector(corner.components(), DIGITS));
        Some(Shortfall { headline: format!("wanted `{bodies}` to stay inside {min} to {max}"), evidence })
    }

    /// Notes the fences that `body` is outside, and returns what its others all enclose.
    fn inspect(&mut self, body: &BodyState<V>, simulation: &Simulation<V>) -> Aabb<V> {
        let patterns = self.pens.matching(&body.name);
        for &pattern in &patterns {
            let pen = &mut self.pens[pattern];
            if !pen.shared.contains(body.position) {
                for (number, _) in pen.fences.extract_if(.., |(_, bounds)| !bounds.contains(body.position)) {
                    self.escapes.insert(number, whereabouts(body, simulation));
                    self.unbroken -= 1;
                }
                pen.shared = shared(pen.fences.iter().map(|&(_, bounds)| bounds));
            }
        }
        shared(patterns.into_iter().map(|pattern| self.pens[pattern].shared))
    }
}

impl<V: Vector> Observer<V> for Fences<V> {
    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        if self.unbroken == 0 {
            return Ok(());
        }
        for body in simulation.bodies() {
            let slot = body.entity.id() as usize;
            self.leeways.resize(self.leeways.len().max(slot + 1), None);
            let is_safe =
                |(entity, leeway): (Entity, Aabb<V>)| entity == body.entity && leeway.contains(body.position);
            if !self.leeways[slot].is_some_and(is_safe) {
                self.leeways[slot] = Some((body.entity, self.inspect(&body, simulation)));
            }
        }
        Ok(())
    }
}

fn in_space<V: Vector>(bounds: &Aabb<DVec3>) -> Aabb<V> {
    Aabb::new(V::from_3d(bounds.min), V::from_3d(bounds.max))
}

/// What all of `boxes` enclose; with none, everything.
fn shared<V: Vector>(boxes: impl IntoIterator<Item = Aabb<V>>) -> Aabb<V> {
    let everything = Aabb::new(V::splat(f64::NEG_INFINITY), V::splat(f64::INFINITY));
    boxes
        .into_iter()
        .fold(everything, |all, next| Aabb::new(all.min.upper(next.min), all.max.lower(next.max)))
}

fn whereabouts<V: Vector>(body: &BodyState<V>, simulation: &Simulation<V>) -> String {
    let (name, place) = (body.name.to_string(), rounded_vector(body.position.components(), DIGITS));
    let (tick, time) = (simulation.tick(), rounded(simulation.time(), DIGITS));
    format!("`{}` was at {place} at the end of tick {tick}, time {time}.", printable(&name))
}
