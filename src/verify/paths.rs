//! Paths have no breaks, so the other checks see all of a body's motion.

use hecs::Entity;
use rustc_hash::FxHashMap;

use super::report::Faults;
use super::{Finding, Tick};
use crate::actors::Actors;
use crate::files::{counted, rounded};
use crate::geometry::{Path, Vector, VectorExt};
use crate::sim::{BodyState, Leg, LegStart};

/// The error of following a path, as a share of the coordinates involved.
const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// Checks that each leg starts where the last one led, and that each tick ends there.
pub(super) struct Paths<V> {
    /// Each body's path, with the time at which its clock started.
    latest: FxHashMap<Entity, (f64, Path<V>)>,
    legs: u64,
    faults: Faults,
}

impl<V: Vector> Paths<V> {
    pub fn new(bodies: &[BodyState<V>]) -> Self {
        let latest = bodies.iter().map(|body| (body.entity, (0.0, Path::straight(body.position, V::ZERO))));
        Self { latest: latest.collect(), legs: 0, faults: Faults::default() }
    }

    pub fn see(&mut self, tick: &Tick<V>, actors: &Actors<V>) {
        for &Leg { body: entity, time, path, start, .. } in &tick.legs {
            if start != LegStart::Placed {
                self.check_arrival(tick, actors, entity, time, path.position);
            }
            match start {
                LegStart::Gone => self.latest.remove(&entity),
                _ => self.latest.insert(entity, (time, path)),
            };
        }
        for body in &tick.bodies {
            self.check_arrival(tick, actors, body.entity, *tick.span.end(), body.position);
        }
        self.legs += tick.legs.len() as u64;
    }

    fn check_arrival(&mut self, tick: &Tick<V>, actors: &Actors<V>, entity: Entity, time: f64, position: V) {
        let (Some((since, path)), Some(actor)) = (self.latest.get(&entity), actors.get(entity)) else {
            return;
        };
        let elapsed = time - since;
        let speed = path.velocity.max_norm() + path.acceleration.max_norm() * elapsed;
        let noise = ROUNDING * (position.max_norm() + speed * elapsed) + 2.0 * speed * tick.time_noise();
        let jump = (position - path.position_at(elapsed)).length();
        if jump > noise || jump.is_nan() {
            self.faults.add_for_body(
                tick.number,
                time,
                &actor.name,
                format_args!("jumps by {}", rounded(jump, 3)),
            );
        }
    }

    pub fn finish(self) -> Finding {
        let checked = format!("{} of motion, each joined to the last", counted(self.legs, "leg"));
        Finding { check: "paths", checked, skipped: None, faults: self.faults }
    }
}
