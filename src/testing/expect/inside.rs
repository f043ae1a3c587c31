//! `Inside`: bodies stay in a box.

use std::io;

use glam::DVec3;

use super::{Check, DIGITS, Shortfall};
use crate::files::{printable, rounded, rounded_vector};
use crate::geometry::{Aabb, Vector, VectorExt};
use crate::log::Observer;
use crate::sim::{Pattern, Simulation};

pub(super) struct Inside<'a, V> {
    bodies: &'a Pattern,
    bounds: Aabb<V>,
    /// The first body found outside, and when and where.
    escape: Option<String>,
}

impl<'a, V: Vector> Inside<'a, V> {
    pub(super) fn new(bodies: &'a Pattern, bounds: &Aabb<DVec3>) -> Self {
        Self { bodies, bounds: Aabb::new(V::from_3d(bounds.min), V::from_3d(bounds.max)), escape: None }
    }

    fn find_escape(&self, simulation: &Simulation<V>) -> Option<String> {
        // The box comes first, since it is far cheaper to test than a pattern.
        let body = simulation
            .bodies()
            .find(|body| !self.bounds.contains(body.position) && self.bodies.matches(&body.name))?;
        let (name, place) = (body.name.to_string(), rounded_vector(body.position.components(), DIGITS));
        let (tick, time) = (simulation.tick(), rounded(simulation.time(), DIGITS));
        Some(format!("`{}` was at {place} at the end of tick {tick}, time {time}.", printable(&name)))
    }
}

impl<V: Vector> Observer<V> for Inside<'_, V> {
    fn see_tick(&mut self, simulation: &Simulation<V>) -> io::Result<()> {
        self.escape = self.escape.take().or_else(|| self.find_escape(simulation));
        Ok(())
    }
}

impl<V: Vector> Check<V> for Inside<'_, V> {
    fn shortfall(&self) -> Option<Shortfall> {
        let [min, max] =
            [self.bounds.min, self.bounds.max].map(|corner| rounded_vector(corner.components(), DIGITS));
        let headline = format!("wanted `{}` to stay inside {min} to {max}", self.bodies);
        self.escape.clone().map(|escape| Shortfall { headline, evidence: Some(escape) })
    }
}
